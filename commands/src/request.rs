//! What a front end asks: who, where, when and what.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Timestamp};

use crate::crew::Crew;

/// The longest command line, in characters.
pub const MAX_LINE: usize = 2_000;

/// Every command that reads a file takes one of this many bytes.
pub const MAX_FILE: usize = 256 * 1024;

/// The largest file that any command takes, in bytes, which is a bestiary in JSON.
pub const MAX_IMPORT: usize = 4 << 20;

/// One thing for [`Referee::run`](crate::Referee::run) to do.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) place: Place,
    pub(crate) now: Timestamp,
    pub(crate) input: Input,
    pub(crate) member: Option<Member>,
    pub(crate) event: Option<String>,
    pub(crate) entropy: [u8; 32],
    pub(crate) file: Option<Attachment>,
    pub(crate) mentions_by_name: bool,
    pub(crate) posts: PostAccess,
    pub(crate) posting: Posting,
    pub(crate) restore: Option<u32>,
    pub(crate) shows_tracker: bool,
    pub(crate) crew: Option<Arc<dyn Crew>>,
    pub(crate) shows_forms: bool,
    pub(crate) channel_name: Option<String>,
}

/// A file that came with a request.
#[derive(Clone, Debug)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// Whether the front end sees ordinary posts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PostAccess {
    Seen,
    Unseen { advice: &'static str },
}

/// Whether the front end can post at a place unasked, as a reminder needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Posting {
    /// It can, as far as it knows.
    Works,
    /// Not until someone does what this sentence says. The table's clock stops, and starts afresh
    /// at the first [`Request::due`] for which posting works.
    Hindered(String),
    /// It is there only as a member's own app, and can do no more than answer.
    Impossible,
}

impl Request {
    /// A request from `member`. `entropy` must be fresh, secret and random: new seeds come from it.
    pub fn new(
        place: Place,
        member: Member,
        now: Timestamp,
        entropy: [u8; 32],
        input: Input,
    ) -> Self {
        Self { input, member: Some(member), ..Self::due(place, now, entropy) }
    }

    /// A request to do whatever has fallen due at a table that [`due`](crate::due) listed.
    pub fn due(place: Place, now: Timestamp, entropy: [u8; 32]) -> Self {
        Self {
            place,
            now,
            input: Input::Due,
            member: None,
            event: None,
            entropy,
            file: None,
            mentions_by_name: false,
            posts: PostAccess::Unseen { advice: "" },
            posting: Posting::Works,
            restore: None,
            shows_tracker: true,
            crew: None,
            shows_forms: false,
            channel_name: None,
        }
    }

    /// Names the event behind the request. Its dice then derive from that id, not the log number.
    #[must_use]
    pub fn with_event(mut self, id: impl Into<String>) -> Self {
        self.event = Some(id.into());
        self
    }

    /// Attaches a file. A front end need read no more than one byte past [`MAX_IMPORT`].
    #[must_use]
    pub fn with_file(mut self, name: impl Into<String>, bytes: Vec<u8>) -> Self {
        self.file = Some(Attachment { name: name.into(), bytes });
        self
    }

    /// Reads `@ann` as the member whose id is `ann`. Otherwise only `<@ID>` is a mention.
    #[must_use]
    pub fn with_mentions_by_name(mut self) -> Self {
        self.mentions_by_name = true;
        self
    }

    /// Says that the front end sees ordinary posts, so that `inline=on` can work.
    #[must_use]
    pub fn with_posts_seen(mut self) -> Self {
        self.posts = PostAccess::Seen;
        self
    }

    /// Says that the front end does not see ordinary posts, and what to tell a GM who sets
    /// `inline=on`.
    #[must_use]
    pub fn with_posts_unseen(mut self, advice: &'static str) -> Self {
        self.posts = PostAccess::Unseen { advice };
        self
    }

    /// Says whether the front end can post at the request's place. The default is that it can.
    #[must_use]
    pub fn with_posting(mut self, posting: Posting) -> Self {
        self.posting = posting;
        self
    }

    /// Lends threads and time to the request, in case it is a simulation.
    #[must_use]
    pub fn with_crew(mut self, crew: Arc<dyn Crew>) -> Self {
        self.crew = Some(crew);
        self
    }

    /// Gives the name of a channel whose id is not one. A link to a deleted thread shows none.
    #[must_use]
    pub fn with_channel_name(mut self, name: &str) -> Self {
        self.channel_name = Some(crate::text::excerpt(name));
        self
    }

    /// Says that the front end shows no live tracker, so that none is drawn.
    #[must_use]
    pub fn without_tracker(mut self) -> Self {
        self.shows_tracker = false;
        self
    }

    /// Says that the front end can answer with a [`Form`](crate::Form).
    #[must_use]
    pub fn with_forms(mut self) -> Self {
        self.shows_forms = true;
        self
    }

    /// Says that the store once came from a backup. `id` must differ for each restore.
    ///
    /// A seed may have been revealed since the backup was made, so each table then changes its own.
    #[must_use]
    pub fn with_restore(mut self, id: u32) -> Self {
        self.restore = Some(id);
        self
    }

    /// Where the request was made.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The id given to [`Request::with_event`].
    pub fn event(&self) -> Option<&str> {
        self.event.as_deref()
    }
}

/// What was typed, pressed or posted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A command line, with or without its slash: `/attack turbolaser stompa`.
    Line(String),
    /// The [`Button::id`](crate::Button::id) of a button that was pressed.
    Button(String),
    /// An ordinary post that may hold `[[dice]]` or an `[X]` vote. Each `id` is rolled once.
    Post {
        /// The post's own id, which edits keep.
        id: String,
        /// Its text.
        text: String,
        /// Whether the member asked for the roll. If not, it needs `inline=on`.
        asked: bool,
    },
    /// A post whose `[X]` lines the member asks to have counted. Only a GM may for another's.
    Vote {
        /// Its text.
        text: String,
        /// Whose vote it is.
        author: Member,
    },
    /// A timer ran out.
    Due,
}

/// A channel, thread or DM, which has a table of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub(crate) server: String,
    pub(crate) channel: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<String>,
}

impl Place {
    /// A channel of a server. A DM is a server of its own.
    pub fn new(server: impl Into<String>, channel: impl Into<String>) -> Self {
        Self { server: server.into(), channel: channel.into(), parent: None }
    }

    /// Makes this a thread, whose table starts with the GMs and settings of `parent`.
    #[must_use]
    pub fn in_parent(mut self, parent: impl Into<String>) -> Self {
        self.parent = Some(parent.into());
        self
    }

    /// The server's id.
    pub fn server(&self) -> &str {
        &self.server
    }

    /// The channel's id.
    pub fn channel(&self) -> &str {
        &self.channel
    }
}

/// The person behind a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub(crate) id: MemberId,
    pub(crate) name: String,
    pub(crate) manages_server: bool,
}

impl Member {
    /// A member with their display name. In a DM, everyone manages the server.
    pub fn new(id: MemberId, name: impl Into<String>, manages_server: bool) -> Self {
        Self { id, name: name.into(), manages_server }
    }
}
