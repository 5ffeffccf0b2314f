//! Forms, for text that is too long for a line, or has paragraphs.

use crate::names::CommandName;
use crate::request::MAX_LINE;

/// What a front end lets one box hold, in characters.
const BOX_SIZE: usize = 4_000;

/// The boxes of a form whose text stands for a file.
const FILE_BOXES: usize = 3;

const LINE: &str = "line|";
const FILE: &str = "file|";

/// What a command asks for when it is given neither text nor a file.
///
/// All that its submission needs is in its id, so it outlives a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub(crate) command: CommandName,
    pub(crate) title: &'static str,
    pub(crate) label: &'static str,
    pub(crate) hint: &'static str,
    /// Whether the command gets the text as its file, and not on its line.
    pub(crate) is_file: bool,
}

/// One box of a [`Form`], for several lines of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormBox {
    /// At most 45 characters.
    pub label: &'static str,
    /// What it shows while it is empty: at most 100 characters.
    pub hint: &'static str,
    /// The most characters that it takes.
    pub size: usize,
    /// Whether it must be filled in.
    pub is_required: bool,
}

/// A form that was filled in, as the request that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// For [`Input::Line`](crate::Input::Line).
    pub line: String,
    /// For [`Request::with_file`](crate::Request::with_file), under [`Submission::FILE_NAME`].
    pub file: Option<Vec<u8>>,
}

impl Form {
    /// What to hand back to [`Submission::read`]: at most 100 characters.
    pub fn id(&self) -> String {
        [if self.is_file { FILE } else { LINE }, self.command.as_str()].concat()
    }

    /// At most 45 characters.
    pub fn title(&self) -> &'static str {
        self.title
    }

    /// From one to five.
    pub fn boxes(&self) -> Vec<FormBox> {
        let first =
            FormBox { label: self.label, hint: self.hint, size: BOX_SIZE, is_required: true };
        if !self.is_file {
            return vec![FormBox { size: MAX_LINE - self.command.with("x").len(), ..first }];
        }
        let more =
            FormBox { label: "More, if it did not fit", hint: "", is_required: false, ..first };
        [first].into_iter().chain([more; FILE_BOXES - 1]).collect()
    }
}

impl Submission {
    /// What pasted text is called where a file would be named.
    pub const FILE_NAME: &str = "Pasted text";

    /// Reads the texts of the boxes of the form with this id, unless Volley did not make it.
    pub fn read<'a>(id: &str, texts: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let texts: Vec<&str> = texts.into_iter().filter(|it| !it.trim().is_empty()).collect();
        let text = texts.join("\n");
        match id.strip_prefix(LINE) {
            Some(command) => Some(Self { line: format!("/{command} {}", text.trim()), file: None }),
            None => {
                let line = format!("/{}", id.strip_prefix(FILE)?);
                Some(Self { line, file: Some(text.into_bytes()) })
            }
        }
    }
}
