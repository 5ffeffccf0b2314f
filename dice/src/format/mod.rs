//! Writes trees and results: as notation, as working, and in words.

mod dice;
mod modifiers;
mod tree;
mod words;

use crate::line::{Against, Part};
use crate::rolled::Record;
use crate::tree::Node;
use crate::{Mark, parse};
use tree::Writer;

pub(crate) use modifiers::symbol;
pub(crate) use words::{note, reading};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Notation that parses to the same meaning.
    Canonical,
    /// Canonical, without anything that only affects how a result is shown.
    Bare,
    /// Notation with the dice that were rolled.
    Working,
    /// Modifiers and operators spelt out.
    Words,
}

/// Takes the pieces of a text.
pub(crate) trait Sink {
    fn piece(&mut self, mark: Mark, text: &str);

    #[inline]
    fn plain(&mut self, text: &str) {
        self.piece(Mark::Plain, text);
    }

    #[inline]
    fn number(&mut self, mark: Mark, number: i64) {
        self.piece(mark, itoa::Buffer::new().format(number));
    }
}

pub(crate) fn notation(node: &Node, dialect: Dialect) -> String {
    let mut text = String::new();
    Writer::new(&mut text, dialect, &Record::default()).node(node);
    text
}

pub(crate) fn working(node: &Node, record: &Record, sink: &mut (impl Sink + ?Sized)) {
    Writer::new(sink, Dialect::Working, record).node(node);
}

pub(crate) fn line(parts: &[Part], dialect: Dialect) -> String {
    parts.iter().map(|each| part(each, dialect)).collect::<Vec<_>>().join("; ")
}

fn part(part: &Part, dialect: Dialect) -> String {
    let has_words = dialect == Dialect::Canonical;
    let mut text = match part.title.as_deref().filter(|_| has_words) {
        Some(title) if parse::is_colon_title(title, part.expr.has_dice()) => format!("{title}: "),
        Some(title) if parse::is_bracket_title(title) => format!("({title}) "),
        _ => String::new(),
    };
    if part.repeats > 1 {
        text += &format!("{}x ", part.repeats);
    }
    text += &notation(part.expr.node(), dialect);
    match &part.against {
        Some(Against::Dc(dc)) => text += &format!(" dc {dc}"),
        Some(Against::Under(target)) => text += &format!(" under {target}"),
        Some(Against::Opponent(other)) => {
            text += &format!(" vs {}", notation(other.node(), dialect))
        }
        None => {}
    }
    if let Some(comment) = part.comment.as_deref().filter(|_| has_words) {
        text += &format!(" # {comment}");
    }
    text
}

impl Sink for String {
    #[inline]
    fn piece(&mut self, mark: Mark, text: &str) {
        if mark == Mark::Dropped {
            self.push('~');
            self.push_str(text);
            self.push('~');
        } else {
            self.push_str(text);
        }
    }

    #[inline(always)]
    fn number(&mut self, mark: Mark, number: i64) {
        match u8::try_from(number) {
            Ok(small @ 0..100) if mark != Mark::Dropped => {
                if small >= 10 {
                    self.push(char::from(b'0' + small / 10));
                }
                self.push(char::from(b'0' + small % 10));
            }
            _ => self.piece(mark, itoa::Buffer::new().format(number)),
        }
    }
}

impl Sink for dyn FnMut(Mark, &str) + '_ {
    fn piece(&mut self, mark: Mark, text: &str) {
        self(mark, text);
    }
}
