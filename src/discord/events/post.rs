//! A post, and the people behind posts and interactions.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serenity::all::{ChannelId, GuildId, MessageId, UserId};

use super::lenient;

/// A message in a channel. An edit may come without its author or its text.
#[derive(Deserialize)]
pub struct Post {
    pub id: MessageId,
    pub channel_id: ChannelId,
    pub guild_id: Option<GuildId>,
    pub author: Option<User>,
    pub member: Option<Member>,
    pub content: Option<String>,
    pub webhook_id: Option<IgnoredAny>,
}

/// An account.
#[derive(Deserialize)]
pub struct User {
    pub id: UserId,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub username: String,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub global_name: Option<String>,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub bot: bool,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub system: bool,
}

/// An account in one server. A post's has neither the user nor the permissions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub user: Option<User>,
    #[serde(deserialize_with = "lenient::or_default")]
    pub nick: Option<String>,
    #[serde(deserialize_with = "lenient::bits")]
    pub permissions: Option<u64>,
}
