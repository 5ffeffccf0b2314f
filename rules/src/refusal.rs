//! Why something cannot be done, and what could be done instead.

use std::fmt;
use std::sync::OnceLock;

use crate::{Line, Span, UnitId, Viewer};

/// A refusal, in the game's words. It displays as the public may read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    reason: Line,
    pub(crate) advice: Box<Advice>,
}

/// What could be done instead.
#[derive(Clone, Debug, Default)]
pub(crate) struct Advice {
    /// Typed words that were in doubt, with a label and a spelling for each candidate.
    doubt: Option<(String, Vec<(String, String)>)>,
    /// Lines that follow the reason.
    details: Vec<Line>,
    pub(crate) hints: Vec<Hint>,
    /// Lines that the caller added.
    pub(crate) lines: Vec<String>,
    /// The hints and the lines together, which only [`Refusal::examples`] works out.
    pub(crate) examples: OnceLock<Vec<String>>,
}

/// Something that the reader could do next. The caller knows the command for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// Start a fight.
    StartFight,
    /// Start the scenario with this id.
    StartScenario(String),
    /// End the fight.
    EndFight,
    /// Set the last fight up again.
    RetryFight,
    /// Roll the order.
    RollOrder,
    /// Bring a unit to the table.
    Join,
    /// Rest.
    Rest,
    /// Take a reward.
    Loot,
    /// End the turn of those who are up.
    Next,
    /// Attack, declaring the ability with this id if there is one.
    Attack(Option<String>),
    /// Check these stats, with this number.
    Check(Vec<String>, i64),
    /// Move to the origin, so as to be placed.
    MoveToOrigin,
    /// Move toward a unit.
    MoveToward(UnitId),
    /// Heal a unit by this amount, as it would be typed.
    Heal(UnitId, String),
    /// Set each of these stats of a unit.
    Set(UnitId, Vec<(String, String)>),
}

impl Refusal {
    /// A refusal for this reason: one or two whole sentences.
    pub fn new(reason: impl Into<Line>) -> Self {
        Self { reason: reason.into(), advice: Box::default() }
    }

    /// Adds a command line that would work.
    #[must_use]
    pub fn with_example(mut self, line: impl Into<String>) -> Self {
        self.advice.lines.push(line.into());
        self.advice.examples.take();
        self
    }

    #[must_use]
    pub(crate) fn with_hints(mut self, hints: impl IntoIterator<Item = Hint>) -> Self {
        self.advice.hints.extend(hints);
        self.advice.examples.take();
        self
    }

    /// Notes that the words `typed` were in doubt, with a label and a spelling for each candidate.
    #[must_use]
    pub(crate) fn with_candidates(
        mut self,
        typed: &str,
        candidates: Vec<(String, String)>,
    ) -> Self {
        self.advice.doubt = Some((typed.to_owned(), candidates));
        self
    }

    /// Adds lines that follow the reason, such as one for each fault of a file.
    #[doc(hidden)]
    #[must_use]
    pub fn with_details(mut self, details: Vec<Line>) -> Self {
        self.advice.details = details;
        self
    }

    /// The lines that follow the reason.
    #[doc(hidden)]
    pub fn details(&self) -> &[Line] {
        &self.advice.details
    }

    /// The reason.
    pub fn reason(&self) -> &Line {
        &self.reason
    }

    /// The typed words that were in doubt, if any, with a label and a spelling for each candidate.
    pub fn candidates(&self) -> Option<(&str, &[(String, String)])> {
        let doubt = self.advice.doubt.as_ref();
        doubt.map(|(typed, candidates)| (typed.as_str(), candidates.as_slice()))
    }
}

impl PartialEq for Advice {
    fn eq(&self, other: &Self) -> bool {
        (&self.doubt, &self.hints, &self.lines) == (&other.doubt, &other.hints, &other.lines)
            && self.details == other.details
    }
}

impl Eq for Advice {}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spans = self.reason.show(&Viewer::Public);
        spans.iter().filter_map(Span::words).try_for_each(|words| formatter.write_str(words))
    }
}

impl std::error::Error for Refusal {}

impl From<volley_dice::Error> for Refusal {
    fn from(error: volley_dice::Error) -> Self {
        Self::new(error.message())
    }
}

/// Returns a [`Refusal`] of something typed, whose reason is formatted from the arguments.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err($crate::Refusal::new(format!($($reason)+)))
    };
}
pub(crate) use refuse;
