//! What a front end gets back. Secrets are filtered out before anything here is built.

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Span, Tone};

use crate::Write;

/// What a request came to. Nothing in it may be shown before its writes are stored.
///
/// The private [`reply`](Outcome::reply) answers the request if there is one, and otherwise the
/// first of the [`posts`](Outcome::posts). A timer or an ordinary post may come to nothing at all.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub(crate) refused: bool,
    pub(crate) by_gm: bool,
    pub(crate) writes: Vec<Write>,
    pub(crate) reply: Option<Message>,
    pub(crate) posts: Vec<Message>,
    pub(crate) boards: Vec<Message>,
    pub(crate) totals: Option<Vec<i64>>,
    pub(crate) odds: Option<OddsSummary>,
}

impl Outcome {
    /// A refusal by the host itself, such as for a full disk.
    pub fn refusal(reason: impl Into<String>) -> Self {
        let reply = Message { tone: Tone::Refusal, ..Message::notice(reason) };
        Self { refused: true, reply: Some(reply), ..Self::default() }
    }

    /// Whether the request was refused. If so, it has a private reply and no writes.
    pub fn is_refusal(&self) -> bool {
        self.refused
    }

    /// Whether the member who asked is a GM of the table.
    pub fn is_by_gm(&self) -> bool {
        self.by_gm
    }

    /// Takes the changes to store, in order, as one commit.
    pub fn take_writes(&mut self) -> Vec<Write> {
        std::mem::take(&mut self.writes)
    }

    /// The message for the member who asked, and no one else.
    pub fn reply(&self) -> Option<&Message> {
        self.reply.as_ref()
    }

    /// New messages for the channel, in order.
    pub fn posts(&self) -> &[Message] {
        &self.posts
    }

    /// The present content of each [`Board`] that changed. Only the newest of each matters.
    pub fn boards(&self) -> &[Message] {
        &self.boards
    }

    /// For `/roll`: a number for each roll, each d20 of a volley, or each side of `vs`.
    pub fn totals(&self) -> Option<&[i64]> {
        self.totals.as_deref()
    }

    /// For `/odds`: the mean and the range.
    pub fn odds(&self) -> Option<&OddsSummary> {
        self.odds.as_ref()
    }
}

/// The mean and range of a roll. It serialises as `{"mean", "min", "max"}`, null where unbounded.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OddsSummary {
    pub(crate) mean: f64,
    pub(crate) min: Option<i64>,
    pub(crate) max: Option<i64>,
}

/// One message. It can be stored until it is sent, all but its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub(crate) title: String,
    pub(crate) footer: String,
    pub(crate) tone: Tone,
    pub(crate) lines: Vec<Vec<Span>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) buttons: Vec<Button>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pings: Vec<MemberId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) board: Option<Board>,
    #[serde(skip)]
    pub(crate) files: Vec<File>,
}

impl Message {
    /// A message of one plain sentence, from the host itself.
    pub fn notice(words: impl Into<String>) -> Self {
        Self { lines: vec![vec![Span::Plain(words.into())]], ..Self::default() }
    }

    /// The heading, as plain text. It may be empty.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The round and the log number, such as `round 1 · #14`. It may be empty.
    pub fn footer(&self) -> &str {
        &self.footer
    }

    /// How it went, for the colour.
    pub fn tone(&self) -> Tone {
        self.tone
    }

    /// The body. An empty line parts paragraphs. A front end splits a body that is too long for it.
    pub fn lines(&self) -> &[Vec<Span>] {
        &self.lines
    }

    /// The likely next commands: at most 25, each with an id of its own.
    pub fn buttons(&self) -> &[Button] {
        &self.buttons
    }

    /// The only members whom this message may ping. The body mentions each of them too.
    pub fn pings(&self) -> &[MemberId] {
        &self.pings
    }

    /// The board that this message is, if it is one.
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// Pictures and exports. Only read-only requests have any.
    pub fn files(&self) -> &[File] {
        &self.files
    }
}

/// A message that is edited in place: a fight's tracker, or a vote's tally.
///
/// A host remembers which message shows each board, whether it first came among the
/// [`posts`](Outcome::posts) or the [`boards`](Outcome::boards), and posts anew where there is none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub(crate) key: String,
    pub(crate) pinned: bool,
    pub(crate) finished: bool,
}

impl Board {
    /// Tells the table's boards apart.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether to pin the message while the board is live.
    pub fn is_pinned(&self) -> bool {
        self.pinned
    }

    /// Whether this is its last state. The host then unpins and forgets it, and posts none anew.
    pub fn is_finished(&self) -> bool {
        self.finished
    }
}

/// A command that one press runs. All that it needs is in its id, so it outlives a restart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub(crate) label: String,
    pub(crate) id: String,
    pub(crate) typed: String,
}

impl Button {
    /// Plain text of at most 80 characters.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What to hand back in [`Input::Button`](crate::Input::Button): at most 100 characters.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The line that does the same.
    pub fn typed(&self) -> &str {
        &self.typed
    }
}

/// A file that comes with a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) alt_text: Option<String>,
}

impl File {
    /// A name of ASCII letters, digits, `-`, `_` and `.`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The content: at most 8 MiB.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What a picture shows, in at most 1,000 characters. Only pictures have it.
    pub fn alt_text(&self) -> Option<&str> {
        self.alt_text.as_deref()
    }
}

/// A way to finish the text typed after a command's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub(crate) label: String,
    pub(crate) text: String,
}

impl Completion {
    /// What to show: at most 100 characters.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// All of the text after the command's name, never shortened: 1 to 100 characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}
