//! Refusals: what is wrong, where, and what would work.

use std::fmt;
use std::ops::Range;

const MOST_SUGGESTIONS: usize = 3;

/// Why a roll was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    span: Option<Range<usize>>,
    suggestions: Vec<String>,
}

impl Error {
    /// An error with only a message, for a [`Source`](crate::Source) that cannot give a die.
    #[cold]
    pub fn custom(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), span: None, suggestions: Vec::new() }))
    }

    /// The cause, in a sentence or two. Of the input it quotes only letters and digits.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes at fault in the text as typed. The range is empty where something is missing.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Whole corrected inputs, likeliest first: at most three, each of which parses, and means
    /// the same or mends a likely slip.
    pub fn suggestions(&self) -> &[String] {
        &self.0.suggestions
    }

    pub(crate) fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self::custom(message).at(span)
    }

    #[cold]
    pub(crate) fn overflow() -> Self {
        Self::custom("A number here is too large, or too fine a fraction, to work out exactly.")
    }

    pub(crate) fn division_by_zero() -> Self {
        Self::custom("This can divide by zero.")
    }

    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    /// Offers `text` with `span` replaced.
    pub(crate) fn or_edit(self, text: &str, span: Range<usize>, replacement: &str) -> Self {
        match (text.get(..span.start), text.get(span.end..)) {
            // Two numbers must never run together into a third.
            (Some(before), Some(after))
                if replacement.is_empty()
                    && before.ends_with(char::is_numeric)
                    && after.starts_with(char::is_numeric) =>
            {
                self
            }
            (Some(before), Some(after)) => self.or_try([before, replacement, after].concat()),
            _ => self,
        }
    }

    pub(crate) fn or_try(mut self, suggestion: String) -> Self {
        let suggestion = suggestion.trim().to_owned();
        if !self.0.suggestions.contains(&suggestion) {
            self.0.suggestions.push(suggestion);
        }
        self
    }

    pub(crate) fn keep_suggestions(mut self, works: impl Fn(&str) -> bool) -> Self {
        self.0.suggestions.retain(|suggestion| works(suggestion));
        self.0.suggestions.truncate(MOST_SUGGESTIONS);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}
