//! What a front end gets back. Secrets are filtered out before anything here is built.

use serde::Serialize;
use volley_rules::Tone;

use crate::form::Form;
use crate::message::Message;
use crate::view::Write;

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
    pub(crate) exported: Option<u64>,
    pub(crate) simulation: Option<SimulationSummary>,
    pub(crate) form: Option<Form>,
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

    /// The present content of each [`Board`](crate::Board) that changed. Only the newest of
    /// each matters.
    pub fn boards(&self) -> &[Message] {
        &self.boards
    }

    /// For `/roll`: a number for each roll, each d20 of a volley, or each side of `vs`.
    pub fn totals(&self) -> Option<&[i64]> {
        self.totals.as_deref()
    }

    /// A form to open, in place of the private reply. Only a request that was made
    /// [`with_forms`](crate::Request::with_forms) has one.
    pub fn form(&self) -> Option<&Form> {
        self.form.as_ref()
    }

    /// For `/export`: its last entry, to hand to [`Request::note_export`](crate::Request::note_export).
    pub fn exported(&self) -> Option<u64> {
        self.exported
    }

    /// For `/odds`: the mean and the range.
    pub fn odds(&self) -> Option<&OddsSummary> {
        self.odds.as_ref()
    }

    /// For `/simulate`: how the fights went.
    pub fn simulation(&self) -> Option<&SimulationSummary> {
        self.simulation.as_ref()
    }
}

/// The counts of a simulation. It serialises as `{"fights", "wins", "draws", "mean_rounds"}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimulationSummary {
    pub(crate) fights: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) mean_rounds: f64,
}

/// The mean and range of a roll. It serialises as `{"mean", "min", "max"}`, null where unbounded.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OddsSummary {
    pub(crate) mean: f64,
    pub(crate) min: Option<i64>,
    pub(crate) max: Option<i64>,
}

/// A way to finish the text typed after a command's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub(crate) text: String,
}

impl Completion {
    /// What to show. It is the text itself, since Discord may submit a label in its text's place.
    pub fn label(&self) -> &str {
        &self.text
    }

    /// All of the text after the command's name, never shortened: 1 to 100 characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}
