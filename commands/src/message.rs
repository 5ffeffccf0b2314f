//! A message as its readers may see it, with its cards, buttons and files.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Span, Tone};

use crate::stored::is_default;
use crate::text::plain;

/// One message. It can be stored until it is sent, all but its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub(crate) title: String,
    pub(crate) footer: String,
    pub(crate) tone: Tone,
    pub(crate) lines: Vec<Vec<Span>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) cards: Vec<CardOutline>,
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

    /// The title and the body as cards, for a front end that lays them out in its own way.
    pub fn cards(&self) -> impl Iterator<Item = Card<'_>> {
        // A notice, or a message that was stored with no outlines, is one card.
        let end = self.lines.len();
        let whole = self.cards.is_empty().then_some(CardOutline {
            tone: self.tone,
            headline: Some(Headline::Title),
            lines: 0..end,
            small_print: end..end,
        });
        self.cards.iter().cloned().chain(whole).map(|outline| Card { message: self, outline })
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

/// One part of a [`Message`], such as one unit's action.
#[derive(Clone, Debug)]
pub struct Card<'a> {
    message: &'a Message,
    outline: CardOutline,
}

impl<'a> Card<'a> {
    /// How this part went.
    pub fn tone(&self) -> Tone {
        self.outline.tone
    }

    /// Its heading, as plain text. It may be empty.
    pub fn headline(&self) -> String {
        match self.outline.headline {
            Some(Headline::Title) => self.message.title.clone(),
            Some(Headline::Line(index)) => {
                self.message.lines.get(index).map(|it| plain(it)).unwrap_or_default()
            }
            None => String::new(),
        }
    }

    /// What it has to tell.
    pub fn lines(&self) -> &'a [Vec<Span>] {
        self.message.lines.get(self.outline.lines.clone()).unwrap_or_default()
    }

    /// What only a careful reader wants, which comes last.
    pub fn small_print(&self) -> &'a [Vec<Span>] {
        self.message.lines.get(self.outline.small_print.clone()).unwrap_or_default()
    }
}

/// Where the parts of a card stand among its message's lines, which are thus kept only once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CardOutline {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tone: Tone,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) headline: Option<Headline>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lines: Range<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) small_print: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Headline {
    Title,
    Line(usize),
}

/// A message that is edited in place: a fight's tracker, or a vote's tally.
///
/// A host remembers which message shows each board, whether it first came among the
/// [`posts`](crate::Outcome::posts) or the [`boards`](crate::Outcome::boards), and posts
/// anew where there is none.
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
