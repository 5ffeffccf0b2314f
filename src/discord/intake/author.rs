//! Who sent an event, and where.

use serenity::all::{ChannelId, GuildId, Permissions, UserId};
use volley_commands::{Input, Member, MemberId, Place, Request};

use crate::discord::Bot;
use crate::discord::events::{Interaction, User};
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
    /// It prefers the name that the member goes by in this server.
    pub fn new(
        user: User,
        nickname: Option<String>,
        server: Option<GuildId>,
        channel: ChannelId,
    ) -> Self {
        let name = nickname.or(user.global_name).unwrap_or(user.username);
        let manages_server = server.is_none();
        Self { user: user.id, channel, server, parent: None, name, manages_server }
    }

    /// Takes the member out of an interaction, or names the field that is missing.
    pub fn of_interaction(it: &mut Interaction) -> Result<Self, &'static str> {
        let member = it.member.take().unwrap_or_default();
        let user = member.user.or(it.user.take()).ok_or("member.user")?;
        let channel = it.channel.take().unwrap_or_default();
        let id = it.channel_id.or(channel.id).ok_or("channel_id")?;
        let mut author = Self::new(user, member.nick, it.guild_id, id);
        let managing = Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR;
        author.manages_server |= member.permissions.unwrap_or(0) & managing.bits() != 0;
        author.parent = channel.thread_parent();
        Ok(author)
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
