//! Replies as data: styled spans, each with its audience, and the one filter that hides secrets.

mod reading;

use std::fmt::{Display, Write};

use serde::{Deserialize, Serialize};
use volley_dice::{Mark, Rolled};

use crate::{MemberId, Timestamp};

/// More is usually added to a span, and growing a string costs more than these bytes.
const SPARE_ROOM: usize = 48;

/// A run of text in one style. Every string is plain text, which a renderer must escape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Span {
    /// A name or a total.
    Strong(String),
    /// An aside.
    Faint(String),
    /// A dropped die, or an entry that was undone.
    Struck(String),
    /// Something to type.
    Code(String),
    /// A hit, a success or a crit.
    Good(String),
    /// A miss, a failure or a fumble.
    Bad(String),
    /// A person. Showing one pings no one.
    Mention(MemberId),
    /// A link to the channel with this id.
    Channel(String),
    /// A moment, shown relative to now in the reader's own zone.
    Time(Timestamp),
    /// Ordinary text.
    #[serde(untagged)]
    Plain(String),
}

impl Span {
    /// The span's own words. A mention, a channel and a time have none.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Plain(words)
            | Self::Strong(words)
            | Self::Faint(words)
            | Self::Struck(words)
            | Self::Code(words)
            | Self::Good(words)
            | Self::Bad(words) => Some(words),
            Self::Mention(_) | Self::Channel(_) | Self::Time(_) => None,
        }
    }
}

/// Who is reading.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    /// The whole channel.
    Public,
    /// One member who is not a GM.
    Player(MemberId),
    /// A GM, who sees everything.
    Gm,
}

impl Viewer {
    /// Whether this reader is in on a secret of the GMs and `keeper`.
    pub fn shares(&self, keeper: Option<&MemberId>) -> bool {
        match self {
            Self::Public => false,
            Self::Player(member) => keeper == Some(member),
            Self::Gm => true,
        }
    }
}

/// One line of a reply, before its secrets are filtered. Only [`Line::show`] reads it.
///
/// ```
/// use volley_rules::{Line, Span, Viewer};
///
/// let line = Line::new().text("hit").secret(None, Line::new().text(" DC 10"), Line::new());
/// assert_eq!(line.show(&Viewer::Public), [Span::Plain("hit".into())]);
/// assert_eq!(line.show(&Viewer::Gm), [Span::Plain("hit DC 10".into())]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Part {
    Open(Span),
    Secret { keeper: Option<MemberId>, secret: Line, cover: Line },
}

impl Line {
    /// An empty line.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it holds nothing, for any reader.
    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether some readers may get more of it than others.
    #[doc(hidden)]
    pub fn has_secrets(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Secret { .. }))
    }

    /// Whether [`Line::show`] would give `viewer` anything.
    #[doc(hidden)]
    pub fn is_seen_by(&self, viewer: &Viewer) -> bool {
        self.0.iter().any(|part| match part {
            Part::Open(_) => true,
            Part::Secret { keeper, secret, cover } => {
                if viewer.shares(keeper.as_ref()) { secret } else { cover }.is_seen_by(viewer)
            }
        })
    }

    /// About how many bytes of JSON store what the channel reads of it, and how many its secrets.
    ///
    /// The first depends on nothing that is secret, not even on where a secret stands.
    #[doc(hidden)]
    pub fn stored_size(&self) -> (usize, usize) {
        const PER_LINE: usize = 16;
        const PER_STYLE: usize = 16;
        const PER_SECRET: usize = 28;
        const PER_ID: usize = 20;
        let (mut open, mut secrets) = (0, 0);
        for part in &self.0 {
            match part {
                Part::Open(Span::Plain(words)) => open += words.len(),
                Part::Open(span) => open += PER_STYLE + span.words().map_or(PER_ID, str::len),
                Part::Secret { keeper, secret, cover } => {
                    let keeper = keeper.as_ref().map_or(0, |_| PER_ID);
                    let (secret, cover) = (secret.stored_size(), cover.stored_size());
                    open += cover.0.saturating_sub(PER_LINE);
                    secrets += PER_SECRET + keeper + secret.0 + secret.1 + cover.1;
                }
            }
        }
        (if open == 0 { 0 } else { PER_LINE + open }, secrets)
    }

    /// Adds a span that everyone sees.
    #[must_use]
    pub fn span(mut self, span: Span) -> Self {
        match (self.0.last_mut(), span) {
            (_, span) if span.words() == Some("") => {}
            (Some(Part::Open(Span::Plain(last))), Span::Plain(more)) => last.push_str(&more),
            (_, span) => self.0.push(Part::Open(span)),
        }
        self
    }

    /// Adds [`Span::Plain`] text.
    #[must_use]
    pub fn text(mut self, words: impl Display) -> Self {
        let Some(Part::Open(Span::Plain(last))) = self.0.last_mut() else {
            let mut text = String::with_capacity(SPARE_ROOM);
            write!(text, "{words}").unwrap_or_default();
            return self.span(Span::Plain(text));
        };
        // Writing to a string cannot fail.
        write!(last, "{words}").unwrap_or_default();
        self
    }

    /// [`Line::text`] for a string, which spares the formatter.
    #[doc(hidden)]
    #[must_use]
    pub fn plain(mut self, words: &str) -> Self {
        match self.0.last_mut() {
            Some(Part::Open(Span::Plain(last))) => last.push_str(words),
            _ if words.is_empty() => {}
            _ => {
                let mut text = String::with_capacity(words.len() + SPARE_ROOM);
                text.push_str(words);
                self.0.push(Part::Open(Span::Plain(text)));
            }
        }
        self
    }

    /// Adds [`Span::Strong`] text.
    #[must_use]
    pub fn strong(self, words: impl Display) -> Self {
        self.span(Span::Strong(words.to_string()))
    }

    /// Adds [`Span::Faint`] text.
    #[must_use]
    pub fn faint(self, words: impl Display) -> Self {
        self.span(Span::Faint(words.to_string()))
    }

    /// Adds [`Span::Code`] text.
    #[must_use]
    pub fn code(self, words: impl Display) -> Self {
        self.span(Span::Code(words.to_string()))
    }

    /// Adds [`Span::Good`] text.
    #[must_use]
    pub fn good(self, words: impl Display) -> Self {
        self.span(Span::Good(words.to_string()))
    }

    /// Adds [`Span::Bad`] text.
    #[must_use]
    pub fn bad(self, words: impl Display) -> Self {
        self.span(Span::Bad(words.to_string()))
    }

    /// Adds another line's content to the end of this one.
    #[must_use]
    pub fn then(self, more: impl Into<Line>) -> Self {
        if self.is_empty() {
            return more.into();
        }
        more.into().0.into_iter().fold(self, |mut line, part| match part {
            Part::Open(span) => line.span(span),
            Part::Secret { .. } => {
                line.0.push(part);
                line
            }
        })
    }

    /// Adds `secret` for the GMs and `keeper`, and `cover` in its place for everyone else.
    #[must_use]
    pub fn secret(mut self, keeper: Option<&MemberId>, secret: Line, cover: Line) -> Self {
        self.0.push(Part::Secret { keeper: keeper.cloned(), secret, cover });
        self
    }

    /// This line as an aside: its ordinary text is faint.
    #[doc(hidden)]
    #[must_use]
    pub fn faint_where_plain(mut self) -> Self {
        self.style_plain(Span::Faint);
        self
    }

    /// This line as a headline.
    pub(crate) fn strong_where_plain(mut self) -> Self {
        self.style_plain(Span::Strong);
        self
    }

    fn style_plain(&mut self, style: fn(String) -> Span) {
        for part in &mut self.0 {
            match part {
                Part::Open(Span::Plain(words)) => *part = Part::Open(style(std::mem::take(words))),
                Part::Open(_) => {}
                Part::Secret { secret, cover, .. } => {
                    secret.style_plain(style);
                    cover.style_plain(style);
                }
            }
        }
    }

    /// Strings `items` together with `separator` between them.
    pub fn join(items: impl IntoIterator<Item = Line>, separator: &str) -> Self {
        items.into_iter().reduce(|line, item| line.plain(separator).then(item)).unwrap_or_default()
    }

    /// What `viewer` may read of the line. It is empty where all of it is secret.
    pub fn show(&self, viewer: &Viewer) -> Vec<Span> {
        let mut spans = Vec::with_capacity(self.0.len());
        self.show_into(viewer, &mut spans);
        spans
    }

    fn show_into(&self, viewer: &Viewer, spans: &mut Vec<Span>) {
        for part in &self.0 {
            match (part, spans.last_mut()) {
                (Part::Open(Span::Plain(more)), Some(Span::Plain(last)))
                | (Part::Open(Span::Strong(more)), Some(Span::Strong(last)))
                | (Part::Open(Span::Faint(more)), Some(Span::Faint(last))) => last.push_str(more),
                (Part::Open(span), _) => spans.push(span.clone()),
                (Part::Secret { keeper, secret, cover }, _) => {
                    let shown = if viewer.shares(keeper.as_ref()) { secret } else { cover };
                    shown.show_into(viewer, spans);
                }
            }
        }
    }
}

impl From<&str> for Line {
    fn from(words: &str) -> Self {
        Self::new().plain(words)
    }
}

impl From<String> for Line {
    fn from(words: String) -> Self {
        Self::new().span(Span::Plain(words))
    }
}

impl From<Span> for Line {
    fn from(span: Span) -> Self {
        Self::new().span(span)
    }
}

impl From<&Rolled> for Line {
    fn from(rolled: &Rolled) -> Self {
        let mut line = Self::new();
        rolled.write(&mut |mark: Mark, piece: &str| {
            let so_far = std::mem::take(&mut line);
            line = match mark {
                Mark::Dropped => so_far.span(Span::Struck(piece.to_owned())),
                Mark::Crit => so_far.good(piece),
                Mark::Fumble => so_far.bad(piece),
                Mark::Label => so_far.faint(piece),
                _ => so_far.plain(piece),
            };
        });
        line
    }
}

/// How a result went for the players, for its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// Neither good nor bad.
    #[default]
    Neutral,
    /// A miss or a failure.
    Failure,
    /// A hit or a success.
    Success,
    /// Something that hurts the players' side, such as an enemy's hit.
    Harm,
    /// A natural 1, or a defeat.
    Fumble,
    /// A natural 20, or a victory.
    Crit,
    /// A command that was refused.
    Refusal,
}

/// A number with its noun: `1 degree`, `3 degrees`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match (count.to_string(), noun) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (count, "die") => format!("{count} dice"),
        (count, _) if noun.ends_with("entry") => {
            format!("{count} {}ies", noun.trim_end_matches('y'))
        }
        (count, _) => format!("{count} {noun}s"),
    }
}

/// A text with single spaces in the place of all its white space.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
