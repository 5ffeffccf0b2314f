//! A message as its readers may see it, with its cards, buttons and files.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Span, Tone};

use crate::controls::{Button, Menu};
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
    /// Where among the lines are those that call on people.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) alerts: Range<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) names: BTreeMap<MemberId, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) menus: Vec<Menu>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) buttons: Vec<Button>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) spends_buttons: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_plain: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pings: Vec<MemberId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) board: Option<Board>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) portrait: Option<String>,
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

    /// The title and the body as cards, for a front end that has buttons and notifications.
    ///
    /// They leave out the [`alerts`](Message::alerts), and any line that only spells a button.
    pub fn cards(&self) -> impl Iterator<Item = Card<'_>> {
        // A notice, or a message that was stored with no outlines, is one card.
        let end = self.lines.len();
        let whole = (self.cards.is_empty() && self.alerts.is_empty()).then_some(CardOutline {
            tone: self.tone,
            headline: Some(Headline::Title),
            lines: 0..end,
            small_print: end..end,
        });
        self.cards.iter().cloned().chain(whole).map(|outline| Card { message: self, outline })
    }

    /// The card whose headline is the line at this index, if it is one.
    pub fn card_headed_by(&self, line: usize) -> Option<Card<'_>> {
        self.cards().find(|card| card.outline.headline == Some(Headline::Line(line)))
    }

    /// The buttons and then each choice of each menu, for a front end that lists them as lines.
    pub fn controls(&self) -> impl Iterator<Item = &Button> {
        let choices = self.menus.iter().flat_map(|menu| &menu.choices);
        self.buttons.iter().chain(choices.map(|choice| &choice.button))
    }

    /// The lines that say who must act, in words that make sense in a notification.
    pub fn alerts(&self) -> &[Vec<Span>] {
        self.lines.get(self.alerts.clone()).unwrap_or_default()
    }

    /// The name of a member whom a card mentions, if the table knows it.
    pub fn name_of(&self, member: &MemberId) -> Option<&str> {
        self.names.get(member).map(String::as_str)
    }

    /// Whether the table wants its cards as ordinary text.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether earlier messages' buttons are now of no use, but for those that
    /// [last](Button::is_lasting).
    pub fn spends_buttons(&self) -> bool {
        self.spends_buttons
    }

    /// At most four menus, which come before the buttons. With any, there are at most five of those.
    pub fn menus(&self) -> &[Menu] {
        &self.menus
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

    /// A web link to the picture of whoever speaks in it.
    pub fn portrait(&self) -> Option<&str> {
        self.portrait.as_deref()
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) has_result: bool,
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

    /// Whether the first post of the same outcome tells what came of it, and is worth a link.
    pub fn has_result(&self) -> bool {
        self.has_result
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
