//! Who sent an event, and where.

use serenity::all::{ChannelId, GuildId, Permissions, UserId};
use volley_commands::{Input, Member, MemberId, Place, Request};

use crate::discord::Bot;
use crate::discord::channels::Access;
use crate::discord::events::{Interaction, User};
use crate::engine::{self, Account};

/// What a GM is told who asks for `inline=on` of a bot that does not see posts.
const POSTS_ADVICE: &str = "Its host must turn on the message content intent in Discord's developer \
    portal, and set VOLLEY_MESSAGE_CONTENT=on. Until then, use “Roll this post” and “Count this vote” in a \
    post's Apps menu.";

/// The `context` of an interaction in the bot's own direct message, and in any other.
const WITH_THE_BOT: u64 = 1;
const AMONG_OTHERS: u64 = 2;

/// The member and the table behind an event.
pub struct Author {
    pub user: UserId,
    pub channel: ChannelId,
    /// A direct message has none.
    pub server: Option<GuildId>,
    pub parent: Option<ChannelId>,
    /// What an interaction says of the bot's standing in the channel.
    pub access: Access,
    pub in_private_thread: bool,
    channel_name: Option<String>,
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
        let (parent, access, in_private_thread) = Default::default();
        Self {
            user: user.id,
            channel,
            server,
            parent,
            access,
            in_private_thread,
            channel_name: None,
            name,
            manages_server,
        }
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
        author.channel_name.clone_from(&channel.name);
        author.in_private_thread = channel.is_private_thread();

        let installs = it.authorizing_integration_owners.as_ref();
        let is_users_own = installs.is_some_and(|by| by.server.is_none() && by.user.is_some());
        let is_guest = match it.context {
            Some(WITH_THE_BOT) => false,
            Some(AMONG_OTHERS) => true,
            _ => is_users_own || channel.is_group(),
        };
        if is_guest && author.server.is_none() {
            // A manager is GM of a table that has none, and so would read the others' secrets.
            author.manages_server = channel.owner_id == Some(author.user);
        }
        author.access =
            Access::of(it.app_permissions, is_guest, it.guild_id.is_some(), channel.is_thread());
        Ok(author)
    }

    /// A direct message is a server of its own, which all who are in it share.
    pub fn place(&self) -> Place {
        let server = match self.server {
            Some(server) => server.to_string(),
            None if self.access.is_guest => format!("group-{}", self.channel),
            None => format!("dm-{}", self.user),
        };
        let place = Place::new(server, self.channel.to_string());
        match self.parent {
            Some(parent) => place.in_parent(parent.to_string()),
            None => place,
        }
    }

    /// The account that pays for this member's requests.
    pub fn account(&self) -> Account {
        Account::Member(self.user.get())
    }

    pub(super) fn request(&self, bot: &Bot, input: Input, sees_posts: bool) -> Request {
        let id = MemberId::new(self.user.to_string());
        let member = Member::new(id, &self.name, self.manages_server);
        let request = Request::new(self.place(), member, bot.now(), engine::entropy(), input);
        let request = self.channel_name.iter().fold(request, |it, name| it.with_channel_name(name));
        if sees_posts { request.with_posts_seen() } else { request.with_posts_unseen(POSTS_ADVICE) }
    }
}
