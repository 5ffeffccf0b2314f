//! The user's own words: titles and comments.

use std::sync::Arc;

use super::Parser;
use super::cursor::{Cursor, END, is_word_character};
use super::expression::call_at;
use super::spelling::Argument;
use super::suffix::Target;
use crate::Error;
use crate::line::Part;
use crate::misplaced::MisplacedRule;

/// Words that would change the roll, or that seem to, had they not fallen into a comment.
const TELLING_WORDS: [(MisplacedRule, &[&str]); 6] = [
    (MisplacedRule::Advantage, &["adv", "dis", "advantage", "disadvantage"]),
    (MisplacedRule::Selection, &["keep", "drop", "highest", "lowest"]),
    (MisplacedRule::Reroll, &["reroll", "explode", "exploding"]),
    (MisplacedRule::Clamp, &["min", "max"]),
    (MisplacedRule::Against, &["dc", "vs"]),
    (MisplacedRule::Arithmetic, &["plus", "minus"]),
];

/// Whether `text` is read as a title when a colon and a roll follow it.
pub(crate) fn is_colon_title(text: &str, roll_has_dice: bool) -> bool {
    let is_clear = if begins_roll(Cursor::new(text)) {
        roll_has_dice && !mentions_dice(text) && !text.contains(['#', '[', '!'])
    } else {
        roll_has_dice || !mentions_dice(text)
    };
    is_clear && !text.contains([':', ';'])
}

/// Whether `text` is read as a title when it is in brackets before a roll.
pub(crate) fn is_bracket_title(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !text.contains(['(', ')'])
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
        let is_apart = first.position() > self.cursor.position() || first.before().ends_with(']');
        let (text, is_marked) = match first.peek() {
            END | ';' => return Ok(None),
            '#' | ':' => (first.next(), true),
            '!' if is_apart && first.comparison().is_none() => (first.next(), true),
            _ if is_apart && !self.is_at_notation(first) => (first, false),
            _ => return Err(self.unexpected()),
        };
        let comment = self.to_next_roll(text);
        if !parts.iter().any(|part| part.expr.has_dice()) {
            let is_count = start.after_digits().position() == self.cursor.position()
                && !(is_marked && is_apart);
            if is_count || mentions_dice(comment) {
                return Err(self.no_dice(start.position()));
            }
        }
        if !is_marked {
            self.context.misplaced =
                self.context.misplaced.or_else(|| misplaced_rule_in(comment, parts));
        }
        self.cursor = text.forward(comment.len());
        Ok(non_empty(comment))
    }

    /// Whether what follows a roll and a space is a mistake in the notation, not a comment.
    fn is_at_notation(&self, start: Cursor) -> bool {
        let value = start.after(|it| it.is_ascii_punctuation() || it == ' ');
        let is_number = value.is_at_digit() && !value.after_digits().peek().is_alphabetic();
        let modifier = self.modifier_word(start, &Target::total());
        matches!(start.peek(), ')' | '}' | ']' | '^' | '+' | '-' | '*' | '/' | '%')
            || start.comparison().is_some()
            || ((is_number || value.is_at_dice()) && !matches!(start.peek(), '"' | '\''))
            || start.past_word("d").is_some_and(|sides| sides.after_spaces().is_at_digit())
            || call_at(start).is_some()
            || modifier.is_some_and(|spelling| spelling.argument != Argument::None)
    }

    /// A comment runs on past a `;` that no roll follows.
    fn to_next_roll<'t>(&self, comment: Cursor<'t>) -> &'t str {
        let text = comment.rest();
        let end = text.match_indices(';').map(|(at, _)| at).find(|at| {
            let next = text[at + 1..].split(';').next().unwrap_or_default();
            next.trim().is_empty()
                || next.contains(|it: char| it.is_ascii_digit())
                || words(next).any(|word| self.is_at_operand(word))
        });
        &text[..end.unwrap_or(text.len())]
    }
}

impl<'a> Parser<'a, '_> {
    /// The title in `(Fireball) 8d6`, and where the roll starts.
    fn bracket_title(&self) -> Option<(&'a str, usize)> {
        let inside = self.cursor.past("(")?;
        let (title, _) = inside.rest().split_once(')')?;
        let after = inside.forward(title.len()).next();
        let roll = after.after_spaces();
        let is_signed = after.peek() == ' ' && !words(title).any(|it| self.macro_at(it).is_some());
        let value = if is_signed { roll.past("-").unwrap_or(roll) } else { roll };
        (is_bracket_title(title) && !after.is_at_die() && self.is_at_operand(value))
            .then_some((title, roll.position()))
    }

    /// The title in `Punch: 1d20`, and where the roll starts.
    fn colon_title(&self) -> Option<(&'a str, usize)> {
        let colon = self.cursor.rest().bytes().position(|byte| matches!(byte, b':' | b';'))?;
        let title = self.cursor.rest().get(..colon)?;
        let roll = self.cursor.forward(colon).past(":")?.after_spaces();
        let body = roll.rest().split(';').next().unwrap_or_default();
        let is_saved = |word| self.macro_at(word).is_some();
        let has_dice = (begins_roll(roll) || words(body).next().is_some_and(is_saved))
            && (mentions_dice(body) || words(body).any(is_saved));
        let is_saved_roll = words(title).next().is_some_and(is_saved)
            && (!has_dice || title.contains(['#', '[', '!']));
        (is_colon_title(title, has_dice) && !is_saved_roll).then_some((title, roll.position()))
    }
}

/// What a comment in plain words seems to ask of the roll, if anything.
fn misplaced_rule_in(comment: &str, parts: &[Part]) -> Option<MisplacedRule> {
    let says = |telling: &&str| words(comment).any(|word| word.past_word(telling).is_some());
    // One die leaves nothing to choose from, so `d20 keep watch` asks for nothing.
    let has_several_dice = parts.iter().any(|part| part.expr.node().dice_asked() > 1);
    let has_sum = comment.contains(|it: char| it.is_ascii_digit() || it == '+');
    TELLING_WORDS
        .into_iter()
        .filter(|(misplaced, _)| has_several_dice || *misplaced != MisplacedRule::Selection)
        .find_map(|(misplaced, telling)| telling.iter().any(says).then_some(misplaced))
        .or(has_sum.then_some(MisplacedRule::Arithmetic))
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
    let is_at_dice = |word: Cursor| {
        let repeated = word.after_digits().past("x").filter(|_| word.is_at_digit());
        repeated.unwrap_or(word).is_at_dice()
    };
    words(text).any(is_at_dice)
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
