//! A command, a press or an autocompletion.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serenity::all::{ApplicationId, ChannelId, GuildId, InteractionId, MessageId, UserId};

use super::post::{Member, User};
use super::{Frame, lenient};
use crate::discord::rest::Address;

/// It has no `Debug`, so that the token reaches no log.
#[derive(Deserialize)]
pub struct Interaction {
    pub id: InteractionId,
    pub application_id: ApplicationId,
    pub token: String,
    #[serde(rename = "type")]
    pub kind: u64,
    pub data: Data,
    pub guild_id: Option<GuildId>,
    pub channel_id: Option<ChannelId>,
    pub channel: Option<Channel>,
    /// In a server. Anywhere else there is a `user`.
    pub member: Option<Member>,
    pub user: Option<User>,
    /// The message whose button or menu was used.
    pub message: Option<Source>,
    /// What the bot may do in the channel.
    #[serde(default, deserialize_with = "lenient::bits")]
    pub app_permissions: Option<u64>,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub context: Option<u64>,
    pub authorizing_integration_owners: Option<Installs>,
}

/// The fields of a command, a component and a form, of which each has only its own.
#[derive(Deserialize)]
pub struct Data {
    pub name: Option<String>,
    pub options: Option<Vec<CommandOption>>,
    pub target_id: Option<String>,
    pub resolved: Option<Resolved>,
    pub custom_id: Option<String>,
    pub component_type: Option<u64>,
    pub values: Option<Vec<String>>,
    /// The rows of a form.
    pub components: Option<Vec<Filled>>,
}

/// A box of a form, or a row of them.
#[derive(Deserialize)]
pub struct Filled {
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub value: Option<String>,
    pub components: Option<Vec<Filled>>,
}

/// A subcommand, or what was given for an option.
#[derive(Deserialize)]
pub struct CommandOption {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: u64,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub value: Option<String>,
    pub options: Option<Vec<CommandOption>>,
}

/// What a command refers to, by id.
#[derive(Default, Deserialize)]
pub struct Resolved {
    pub messages: Option<BTreeMap<String, Target>>,
    pub attachments: Option<BTreeMap<String, Attachment>>,
}

/// The post that a message command was used on.
#[derive(Deserialize)]
pub struct Target {
    pub content: Option<String>,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub author: Option<User>,
}

/// A file that came with a command.
#[derive(Deserialize)]
pub struct Attachment {
    pub filename: String,
    pub url: String,
}

/// The message that holds a component.
#[derive(Deserialize)]
pub struct Source {
    pub id: MessageId,
    #[serde(default, deserialize_with = "lenient::bits")]
    pub flags: Option<u64>,
}

/// The installations that brought an interaction.
#[derive(Deserialize)]
pub struct Installs {
    #[serde(rename = "0")]
    pub server: Option<IgnoredAny>,
    #[serde(rename = "1")]
    pub user: Option<IgnoredAny>,
}

/// A channel, a thread or a conversation.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub id: Option<ChannelId>,
    #[serde(rename = "type", deserialize_with = "lenient::or_default")]
    kind: u64,
    #[serde(deserialize_with = "lenient::or_default")]
    parent_id: Option<ChannelId>,
    #[serde(deserialize_with = "lenient::or_default")]
    pub owner_id: Option<UserId>,
    #[serde(deserialize_with = "lenient::or_default")]
    pub name: Option<String>,
}

impl Interaction {
    pub const COMMAND: u64 = 2;
    pub const COMPONENT: u64 = 3;
    pub const AUTOCOMPLETE: u64 = 4;
    pub const FORM: u64 = 5;
}

impl Channel {
    pub fn is_group(&self) -> bool {
        self.kind == 3
    }

    /// A forum post is a thread too.
    pub fn is_thread(&self) -> bool {
        matches!(self.kind, 10..=12)
    }

    pub fn is_private_thread(&self) -> bool {
        self.kind == 12
    }

    /// The channel that a thread is in. Any other channel's parent is a category.
    pub fn thread_parent(&self) -> Option<ChannelId> {
        self.parent_id.filter(|_| self.is_thread())
    }
}

/// Where to refuse an interaction that could not be read. An autocompletion takes no refusal.
pub(super) fn address_of_unreadable(frame: &str) -> Option<Address> {
    #[derive(Deserialize)]
    struct Envelope {
        id: InteractionId,
        application_id: ApplicationId,
        token: String,
        #[serde(default, rename = "type", deserialize_with = "lenient::or_default")]
        kind: u64,
    }
    let it = serde_json::from_str::<Frame<Envelope>>(frame).ok()?.d;
    (it.kind != Interaction::AUTOCOMPLETE).then(|| Address::new(it.application_id, it.id, it.token))
}
