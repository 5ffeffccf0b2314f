//! Text from a pack that is compiled later.

use serde::{Deserialize, Serialize};

/// A formula, some steps or a sentence. It knows its lines in the file only until it is stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Source {
    pub(crate) text: String,
    /// The file's line for each of its own. The last one stands for any after it.
    #[serde(skip)]
    pub(crate) lines: Vec<usize>,
}

impl Source {
    pub(crate) fn new(text: impl Into<String>, line: usize) -> Self {
        Self { text: text.into(), lines: vec![line] }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The file's line for the one with this index, or 0 if that is not known.
    pub(crate) fn line(&self, index: usize) -> usize {
        self.lines.get(index).or(self.lines.last()).copied().unwrap_or(0)
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
