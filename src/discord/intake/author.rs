//! Who sent an event, and where.

use serenity::all::{ChannelId, ChannelType, GuildId, PartialChannel, Permissions, User, UserId};
use volley_commands::{Input, Member, MemberId, Place, Request};

use crate::discord::Bot;
use crate::engine::{self, Account};

/// What a GM is told who asks for `inline=on` of a bot that does not see posts.
const POSTS_ADVICE: &str = "Its host must turn on the message content intent in Discord's developer \
    portal, and set VOLLEY_MESSAGE_CONTENT=on. Until then, use “Roll this post” in a post's Apps menu.";

/// The member and the table behind an event.
pub struct Author {
    pub user: UserId,
    pub channel: ChannelId,
    /// A direct message has none.
    pub server: Option<GuildId>,
    pub parent: Option<ChannelId>,
    name: String,
    manages_server: bool,
}

impl Author {
    pub fn new(user: &User, server: Option<GuildId>, channel: ChannelId) -> Self {
        let name = user.display_name().to_owned();
        Self {
            user: user.id,
            channel,
            server,
            parent: None,
            name,
            manages_server: server.is_none(),
        }
    }

    /// Prefers the name that the member goes by in this server.
    pub fn with_nickname(mut self, nickname: Option<String>) -> Self {
        self.name = nickname.unwrap_or(self.name);
        self
    }

    /// Adds what only an interaction tells.
    pub fn with_details(
        mut self,
        member: Option<&serenity::all::Member>,
        channel: Option<&PartialChannel>,
    ) -> Self {
        let permissions = member.and_then(|member| member.permissions).unwrap_or_default();
        self.manages_server |=
            permissions.intersects(Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR);
        self.parent = channel.and_then(thread_parent);
        self.with_nickname(member.and_then(|member| member.nick.clone()))
    }

    /// The account that pays for this member's requests.
    pub fn account(&self) -> Account {
        Account::Member(self.user.get())
    }

    pub(super) fn request(&self, bot: &Bot, input: Input, sees_posts: bool) -> Request {
        let server = self.server.map_or_else(|| format!("dm-{}", self.user), |id| id.to_string());
        let mut place = Place::new(server, self.channel.to_string());
        if let Some(parent) = self.parent {
            place = place.in_parent(parent.to_string());
        }
        let id = MemberId::new(self.user.to_string());
        let member = Member::new(id, &self.name, self.manages_server);
        let request = Request::new(place, member, bot.now(), engine::entropy(), input);
        if sees_posts { request.with_posts_seen() } else { request.with_posts_unseen(POSTS_ADVICE) }
    }
}

/// The channel that a thread or forum post is in. Any other channel's parent is a category.
pub fn thread_parent(channel: &PartialChannel) -> Option<ChannelId> {
    let threads = [ChannelType::NewsThread, ChannelType::PublicThread, ChannelType::PrivateThread];
    channel.parent_id.filter(|_| threads.contains(&channel.kind))
}
