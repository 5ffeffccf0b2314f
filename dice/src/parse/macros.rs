//! Saved rolls. Each is parsed by itself, so none can change how the text around it is read.

use super::Parser;
use super::cursor::{Cursor, is_word_character};
use super::expression::{FUNCTIONS, call_at};
use super::refusals::quoted;
use crate::Error;
use crate::limits::{MACRO_CHARACTERS, MACRO_DEPTH};
use crate::line::Part;
use crate::tree::Node;

const KEYWORDS: [&str; 6] = ["adv", "dis", "dc", "vs", "x", "d"];

pub(crate) fn is_macro_name(name: &str) -> bool {
    let cursor = Cursor::new(name);
    let is_numbered = |word| cursor.past(word).is_some_and(Cursor::is_at_digit);
    let mut reserved = KEYWORDS.into_iter().chain(FUNCTIONS.map(|(name, _)| name));
    name.starts_with(char::is_alphabetic)
        && name.chars().all(is_word_character)
        && !reserved.any(|word| name.eq_ignore_ascii_case(word))
        && !["d", "x", "dc"].into_iter().any(is_numbered)
        && (!cursor.is_at_plain_dice() && cursor.is_at_dice() || super::expression(name).is_err())
}

impl Parser<'_, '_> {
    /// The text of the saved roll that is named here.
    pub(super) fn macro_at(&self, cursor: Cursor) -> Option<String> {
        if !cursor.peek().is_alphabetic() || cursor.is_at_plain_dice() || call_at(cursor).is_some()
        {
            return None;
        }
        (self.context.macros)(&cursor.word().to_lowercase())
    }

    /// Reads the name of a saved roll, if one is next, and gives its parts.
    pub(super) fn saved_line(&mut self) -> Result<Option<Vec<Part>>, Error> {
        let Some(text) = self.macro_at(self.cursor) else { return Ok(None) };
        let (start, name) = (self.cursor.position(), self.cursor.word().to_lowercase());
        self.cursor = self.cursor.after_word();
        let span = self.span_from(start);
        if self.context.open_macros.contains(&name) {
            return Err(Error::new(format!("{} uses itself.", quoted(&name)), span));
        }
        self.context.macro_characters += text.chars().count();
        MACRO_CHARACTERS
            .check(self.context.macro_characters)
            .and(MACRO_DEPTH.check(self.context.open_macros.len() + 1))
            .map_err(|error| error.at(span.clone()))?;

        self.context.open_macros.push(name);
        let parts = Parser::new(&text, self.context).and_then(|mut parser| parser.line());
        let name = self.context.open_macros.pop().unwrap_or_default();
        parts.map(Some).map_err(|error| match self.context.open_macros[..] {
            [] => Error::new(format!("In the saved roll {}: {error}", quoted(&name)), span),
            _ => error,
        })
    }

    pub(super) fn macro_operand(&mut self) -> Result<Option<Node>, Error> {
        let start = self.cursor.position();
        let Some(parts) = self.saved_line()? else { return Ok(None) };
        match <[Part; 1]>::try_from(parts) {
            Ok([part]) if part.is_plain() => Ok(Some(part.expr.into_node())),
            _ => Err(self.not_one_number(start)),
        }
    }

    /// Refuses arithmetic on the saved line that has just been read.
    pub(super) fn check_stands_alone(&self, start: usize) -> Result<(), Error> {
        let next = self.cursor.after_spaces();
        let multiplies = next.peek() == 'x' && self.is_at_operand(next.next().after_spaces());
        if multiplies
            || matches!(next.peek(), '+' | '-' | '*' | '/' | '%') && !self.is_at_markup(next)
            || next.comparison().is_some()
        {
            return Err(self.not_one_number(start));
        }
        Ok(())
    }

    fn not_one_number(&self, start: usize) -> Error {
        let name = quoted(self.cursor.since(start));
        let message =
            format!("{name} has a repeat, a ;, a target or a vs, so it must stand alone.");
        Error::new(message, self.span_from(start))
    }
}
