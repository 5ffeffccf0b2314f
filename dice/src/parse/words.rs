//! The user's own words: titles and comments.

use std::sync::Arc;

use super::Parser;
use super::cursor::{Cursor, END, is_word_character};
use super::expression::call_at;
use super::markup::{is_at_emoji, without_tags};
use super::spelling::Argument;
use super::suffix::Target;
use super::telling::says_secret;
use crate::Error;
use crate::line::Part;

/// Whether `text` is read as a title when a colon and a roll follow it.
pub(crate) fn is_colon_title(text: &str, roll_has_dice: bool) -> bool {
    let is_clear = if begins_roll(Cursor::new(text)) {
        roll_has_dice
            && !mentions(text, Cursor::is_at_plain_dice)
            && !text.contains(['#', '[', '!'])
    } else {
        roll_has_dice || !mentions_dice(text)
    };
    is_clear && Cursor::new(text).after(|it| !matches!(it, ':' | ';')).is_at_end()
}

/// Whether `text` is read as a title when it is in brackets before a roll.
pub(crate) fn is_bracket_title(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && Cursor::new(text).after(|it| !matches!(it, '(' | ')')).is_at_end()
        && !begins_roll(Cursor::new(text))
}

impl Parser<'_, '_> {
    pub(super) fn title(&mut self) -> Option<Arc<str>> {
        let (title, roll) = self.bracket_title().or_else(|| self.colon_title())?;
        self.cursor = self.cursor.moved_to(roll);
        non_empty(title)
    }

    /// Reads to the end of the part, which must be a comment or nothing.
    pub(super) fn comment(
        &mut self,
        parts: &[Part],
        start: Cursor,
    ) -> Result<Option<Arc<str>>, Error> {
        let first = self.cursor.after_spaces();
        let is_apart = first.position() > self.cursor.position()
            || first.before().ends_with([']', '］', '】']);
        let has_dice = parts.iter().any(|part| part.expr.has_dice());
        let (text, is_marked) = match first.peek() {
            END | ';' => return Ok(None),
            ',' if has_dice && self.is_at_next_roll(first) => return Ok(None),
            ',' if has_dice && !is_apart && self.is_at_words(first.next()) => (first.next(), false),
            ':' if is_at_emoji(first) => (first, true),
            '#' | ':' => (first.next(), true),
            '!' if is_apart && first.comparison().is_none() => (first.next(), true),
            _ if is_apart && !self.is_at_notation(first) => (first, false),
            _ if has_dice && (first.past_tag().is_some() || is_at_emoji(first)) => (first, false),
            _ => return Err(self.unexpected()),
        };
        let comment = self.to_next_roll(text);
        if !has_dice {
            let is_count = start.after_digits().position() == self.cursor.position()
                && !(is_marked && is_apart);
            if is_count || mentions_dice(comment) {
                return Err(self.no_dice(start.position()));
            }
        }
        if !is_marked {
            self.doubt_words(comment, parts.iter().any(|part| part.expr.node().dice_asked() > 1));
        }
        self.context.is_secret |= says_secret(comment);
        self.cursor = text.forward(comment.len());
        Ok(non_empty(comment))
    }

    /// Whether what follows a roll and a space is a mistake in the notation, not a comment.
    pub(super) fn is_at_notation(&self, start: Cursor) -> bool {
        if self.is_at_markup(start) {
            return false;
        }
        let value = start.after(|it| it.is_ascii_punctuation() && it != '<' || it == ' ');
        let is_number = value.is_at_digit() && !value.after_digits().peek().is_alphabetic();
        let modifier = self.modifier_word(start, &Target::total());
        matches!(start.peek(), ')' | '}' | ']' | '^' | '+' | '-' | '*' | '/' | '%')
            || start.comparison().is_some()
            || is_number
            || value.is_at_plain_dice()
            || start.past_word("d").is_some_and(|sides| sides.after_spaces().is_at_digit())
            || call_at(start).is_some()
            || modifier.is_some_and(|spelling| spelling.argument != Argument::None)
    }

    /// Whether a space and then a comment with no dice in it come next.
    fn is_at_words(&self, space: Cursor) -> bool {
        let start = space.after_spaces();
        space.peek() == ' '
            && !start.is_at_end()
            && !self.is_at_notation(start)
            && !self.is_at_operand(start)
            && !mentions_dice(self.to_next_roll(start))
    }

    /// A comment runs on past a `;` that no roll follows.
    fn to_next_roll<'t>(&self, comment: Cursor<'t>) -> &'t str {
        let mut end = comment.after(|it| it != ';');
        while !end.is_at_end() {
            let after = end.next().after(|it| it != ';');
            let next = after.since(end.next().position());
            let plain = without_tags(next);
            // A number among plain words, as in `hit; goblin 2`, is no roll.
            let is_prose =
                plain.trim_start().starts_with(char::is_alphabetic) && !plain.contains([':', '：']);
            if next.trim().is_empty()
                || !is_prose && plain.contains(char::is_numeric)
                || words(&plain).any(|word| self.is_at_operand(word) && !word.is_at_digit())
                || mentions_dice(&plain)
            {
                break;
            }
            end = after;
        }
        end.since(comment.position())
    }
}

impl<'a> Parser<'a, '_> {
    /// The title in `(Fireball) 8d6`, and where the roll starts.
    fn bracket_title(&self) -> Option<(&'a str, usize)> {
        let inside = self.cursor.past("(")?;
        let close = inside.after(|it| it != ')');
        let (title, after) = (close.since(inside.position()), close.past(")")?);
        let roll = after.after_spaces();
        let is_signed = after.peek() == ' ' && !words(title).any(|it| self.macro_at(it).is_some());
        let value = if is_signed { roll.past("-").unwrap_or(roll) } else { roll };
        (is_bracket_title(title) && !after.is_at_die() && self.is_at_operand(value))
            .then_some((title, roll.position()))
    }

    /// The title in `Punch: 1d20`, and where the roll starts.
    fn colon_title(&self) -> Option<(&'a str, usize)> {
        let rest = self.cursor.rest();
        if !rest.contains(':') && rest.is_ascii() {
            return None;
        }
        let colon = self.cursor.after(|it| !matches!(it, ':' | ';'));
        let (title, roll) = (colon.since(self.cursor.position()), colon.past(":")?.after_spaces());
        let body = roll.after(|it| it != ';').since(roll.position());
        let is_saved = |word| self.macro_at(word).is_some();
        let has_dice = (begins_roll(roll) || words(body).next().is_some_and(is_saved))
            && (mentions_dice(body) || words(body).any(is_saved));
        let is_saved_roll = words(title).next().is_some_and(is_saved)
            && (!has_dice || title.contains(['#', '[', '!']));
        (is_colon_title(title, has_dice) && !is_saved_roll).then_some((title, roll.position()))
    }
}

/// Whether the text starts as notation does. `2nd attack` and `3 arrows` do not.
fn begins_roll(start: Cursor) -> bool {
    let value = start.after(|it| matches!(it, '(' | '{' | '+' | '-' | ' '));
    if value.is_at_dice() || value.is_at_decimals() || call_at(value).is_some() {
        return true;
    }
    let next = value.after_digits().after_spaces();
    let is_notation = !next.peek().is_alphabetic()
        || next.peek() == 'x'
        || next.is_at_die()
        || ["dc", "vs"].iter().any(|word| next.past(word).is_some());
    value.is_at_digit() && is_notation
}

fn mentions_dice(text: &str) -> bool {
    mentions(text, Cursor::is_at_dice)
}

fn mentions<'t>(text: &'t str, is_at_dice: fn(Cursor<'t>) -> bool) -> bool {
    words(text).any(|word| {
        let repeated = word.after_digits().past("x").filter(|_| word.is_at_digit());
        is_at_dice(repeated.unwrap_or(word))
    })
}

/// The start of each run of letters and digits.
pub(super) fn words(text: &str) -> impl Iterator<Item = Cursor<'_>> {
    fn next_word(cursor: Cursor) -> Option<Cursor> {
        Some(cursor.after(|it| !is_word_character(it))).filter(|word| !word.is_at_end())
    }
    std::iter::successors(next_word(Cursor::new(text)), |word| next_word(word.after_word()))
}

fn non_empty(text: &str) -> Option<Arc<str>> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Arc::from)
}
