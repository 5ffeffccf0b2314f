//! What a reply says about a spelling with two likely meanings.

/// One short line on how a roll was read, and how to write what else it may have meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(crate) words: String,
    pub(crate) spelling: Option<String>,
}

/// The meaning that a spelling was not given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OtherMeaning {
    /// As in "For *advantage*, write".
    pub(crate) name: &'static str,
    pub(crate) spelling: String,
}

impl Note {
    /// The reading, and the words that lead up to the spelling. None of it is the user's own text.
    pub fn words(&self) -> &str {
        &self.words
    }

    /// The other meaning in notation, if there is one for it. It may quote the user.
    pub fn spelling(&self) -> Option<&str> {
        self.spelling.as_deref()
    }
}
