//! Writes trees and results: as notation, as working, and in words.

mod dice;
mod modifiers;
mod tree;
mod words;

use crate::Mark;
use crate::rolled::Record;
use crate::tree::Node;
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
