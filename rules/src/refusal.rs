//! Why something cannot be done, and what could be done instead.

use std::fmt;

use crate::{Line, Span, Viewer};

/// A refusal, in the game's words. It displays as the public may read it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    reason: Line,
    doubt: Option<(String, Vec<(String, String)>)>,
    examples: Vec<String>,
}

impl Refusal {
    /// A refusal for this reason: one or two whole sentences.
    pub fn new(reason: impl Into<Line>) -> Self {
        Self { reason: reason.into(), doubt: None, examples: Vec::new() }
    }

    /// Adds a command line that would work.
    #[must_use]
    pub fn with_example(mut self, line: impl Into<String>) -> Self {
        self.examples.push(line.into());
        self
    }

    /// Notes that the words `typed` were in doubt, with a label and a spelling for each candidate.
    #[must_use]
    pub(crate) fn with_candidates(
        mut self,
        typed: &str,
        candidates: Vec<(String, String)>,
    ) -> Self {
        self.doubt = Some((typed.to_owned(), candidates));
        self
    }

    /// The reason.
    pub fn reason(&self) -> &Line {
        &self.reason
    }

    /// Command lines that would work.
    pub fn examples(&self) -> &[String] {
        &self.examples
    }

    /// The typed words that were in doubt, if any, with a label and a spelling for each candidate.
    pub fn candidates(&self) -> Option<(&str, &[(String, String)])> {
        self.doubt.as_ref().map(|(typed, candidates)| (typed.as_str(), candidates.as_slice()))
    }
}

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

/// Returns a [`Refusal`] whose reason is formatted from the arguments.
macro_rules! refuse {
    ($($reason:tt)+) => {
        return Err($crate::Refusal::new(format!($($reason)+)))
    };
}
pub(crate) use refuse;
