//! The gateway's events, in types that hold only what Volley needs.
//!
//! Discord adds fields, kinds and flags without notice. What is not named here is skipped unread,
//! so nothing in it can make an event unreadable.

mod interaction;
mod lenient;
mod post;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serenity::all::{ApplicationId, GuildId};

pub use self::interaction::{Attachment, Channel, CommandOption, Data, Interaction};
pub use self::post::{Post, User};
use super::rest::Address;

/// Something that happened on Discord.
pub enum Event {
    /// A shard has begun a new session.
    Ready(Ready),
    /// The bot was added to a server, or one that it is in has become available.
    GuildCreate(Guild),
    /// The bot was removed from a server, unless that is only unavailable.
    GuildDelete(Guild),
    Interaction {
        interaction: Box<Interaction>,
        /// Whether it came while a session was being resumed.
        is_replayed: bool,
    },
    /// A command or a press of which only the address could be read.
    Unreadable(Address),
    /// A post, new or edited.
    Post(Post),
}

/// What a new session is told. A part that could not be read is `None`.
pub struct Ready {
    pub application: Option<ApplicationId>,
    /// The servers of this shard that the bot is in.
    pub guilds: Option<Vec<GuildId>>,
    /// The shard's number, and how many there are.
    pub shard: (u32, u32),
}

/// A server, without the roles, channels and members that come with it.
#[derive(Deserialize)]
pub struct Guild {
    pub id: GuildId,
    #[serde(default, deserialize_with = "lenient::or_default")]
    pub unavailable: bool,
}

impl Event {
    /// Reads the dispatch called `name` from its whole frame, if Volley has a use for it.
    pub fn read(name: &str, frame: &str, is_replayed: bool) -> Option<Self> {
        match name {
            "INTERACTION_CREATE" => match read(name, frame) {
                Some(interaction) => Some(Self::Interaction { interaction, is_replayed }),
                None => interaction::address_of_unreadable(frame).map(Self::Unreadable),
            },
            "MESSAGE_CREATE" | "MESSAGE_UPDATE" => read(name, frame).map(Self::Post),
            "GUILD_CREATE" => read(name, frame).map(Self::GuildCreate),
            "GUILD_DELETE" => read(name, frame).map(Self::GuildDelete),
            _ => None,
        }
    }
}

impl Ready {
    /// Reads each part by itself, so that a fault in one does not cost the other.
    pub fn read(frame: &str, shard: (u32, u32)) -> Self {
        #[derive(Deserialize)]
        struct Application {
            id: ApplicationId,
        }
        #[derive(Deserialize)]
        struct WithApplication {
            application: Application,
        }
        #[derive(Deserialize)]
        struct WithGuilds {
            guilds: Vec<Guild>,
        }
        let ids = |it: WithGuilds| it.guilds.iter().map(|guild| guild.id).collect();
        Self {
            application: read("READY", frame).map(|it: WithApplication| it.application.id),
            guilds: read("READY", frame).map(ids),
            shard,
        }
    }
}

#[derive(Deserialize)]
struct Frame<T> {
    d: T,
}

/// The data of a frame. If that cannot be read, the log names the field.
pub fn read<T: DeserializeOwned>(event: &str, frame: &str) -> Option<T> {
    if let Ok(Frame { d }) = serde_json::from_str(frame) {
        return Some(d);
    }
    // Keeping track of the path costs time, so only a second reading does it.
    let mut json = serde_json::Deserializer::from_str(frame);
    let error = serde_path_to_error::deserialize::<_, Frame<T>>(&mut json).err()?;
    let (field, problem) = describe(&error.path().to_string(), &error.inner().to_string());
    tracing::warn!(event, field, problem, "Discord sent an event that cannot be read");
    None
}

/// The field and its problem, without the value that serde quotes: that could be a token.
fn describe(path: &str, error: &str) -> (String, String) {
    let error = error.rsplit_once(" at line ").map_or(error, |(words, _)| words);
    let (path, problem) = match error.strip_prefix("missing field ") {
        Some(name) => (format!("{path}.{}", name.trim_matches('`')), "it is missing".to_owned()),
        None => match error.rsplit_once(", expected ") {
            Some((_, expected)) => (path.to_owned(), format!("expected {expected}")),
            None => (path.to_owned(), "it is malformed".to_owned()),
        },
    };
    (path.strip_prefix("d.").unwrap_or(&path).to_owned(), problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_described_by_its_field_and_not_its_value() {
        let error = r#"invalid type: string "a, expected token", expected u64 at line 1 column 9"#;
        assert_eq!(describe("d.data.type", error), ("data.type".into(), "expected u64".into()));
        let error = "missing field `id` at line 1 column 9";
        assert_eq!(describe("d.user", error), ("user.id".into(), "it is missing".into()));
    }

    #[test]
    fn ready_keeps_the_part_that_can_be_read() {
        let ready = Ready::read(r#"{"d":{"application":7,"guilds":[{"id":"5"}]}}"#, (1, 2));
        assert_eq!((ready.application, ready.shard), (None, (1, 2)));
        assert_eq!(ready.guilds, Some(vec![GuildId::new(5)]));
    }

    #[test]
    fn a_removal_is_told_from_an_outage() {
        let is_outage = |frame| match Event::read("GUILD_DELETE", frame, false) {
            Some(Event::GuildDelete(Guild { id, unavailable })) if id == 5 => unavailable,
            _ => panic!("{frame} was not read"),
        };
        assert!(!is_outage(r#"{"d":{"id":"5"}}"#));
        assert!(is_outage(r#"{"d":{"id":"5","unavailable":true}}"#));
    }
}
