//! Works out what went wrong where the grammar has stopped, and what might have been meant.

use std::ops::Range;

use super::Parser;
use super::cursor::{Cursor, END};
use super::expression::FUNCTIONS;
use super::suffix::Target;
use super::words::words;
use crate::Error;

const LONGEST_QUOTE: usize = 24;
const PRIVATE: [&str; 7] = ["gm", "dm", "gmroll", "private", "hidden", "blind", "whisper"];

/// A word of the user's, cut short if need be.
pub(super) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(LONGEST_QUOTE).collect();
    format!("“{shown}{}”", if shown.len() < word.len() { "…" } else { "" })
}

impl Parser<'_, '_> {
    /// Explains why there is no value at the cursor.
    #[cold]
    pub(super) fn missing_operand(&self) -> Error {
        let (here, text) = (self.cursor, self.cursor.text());
        let before = here.before().trim_end();
        let span = token(here);
        if here.past_word("d").is_some() {
            return missing_sides(here);
        }
        if here.peek() == '@' {
            let end = here.next().after(|it| it.is_alphanumeric() || "._{}|".contains(it));
            let message = "There is no character sheet to read from. Type the number instead.";
            return Error::new(message, here.position()..end.position());
        }
        if FUNCTIONS.iter().any(|(name, _)| here.past_word(name).is_some()) {
            return Error::new("This function needs brackets, as in floor(1d6/2).", span);
        }
        let is_in_arithmetic = here.peek().is_alphabetic()
            && matches!(here.after_word().after_spaces().peek(), '+' | '*' | '/');
        if (before.is_empty() || before.ends_with([';', ':'])) && !is_in_arithmetic {
            return self.no_dice(here.position());
        }
        let operator =
            before.trim_end_matches(|it: char| !it.is_alphanumeric() && !")]}%!".contains(it));
        let dangling = operator.len()..here.position();
        match here.peek() {
            END | ';' | '#' | ')' | '}' | ',' => {
                let last = before.char_indices().next_back().map_or(0, |(at, _)| at);
                let error = Error::new("A number or dice should follow this.", last..before.len());
                error.or_edit(text, dangling, "")
            }
            letter if letter.is_alphabetic() => {
                let message = format!(
                    "{} is not a number, dice or a saved roll. Type the number, or save a roll \
                     of that name.",
                    quoted(here.word())
                );
                Error::new(message, span)
            }
            sign => {
                let error = Error::new("A number or dice should stand here.", span.clone());
                // Only a sign that was struck twice, or the other one on its key, is a sure slip.
                let is_slip = before.ends_with(sign) || sign == '=' && before.ends_with('+');
                if is_slip { error.or_edit(text, span, "") } else { error }
            }
        }
    }

    /// Refuses a part that does not start with a roll.
    #[cold]
    pub(super) fn no_dice(&self, start: usize) -> Error {
        let here = self.cursor.moved_to(start);
        let (text, rest) = (here.text(), here.rest().split(';').next().unwrap_or_default());
        let span = start..start + rest.trim_end().len();
        let Some(dice) = words(rest).find(|word| word.is_at_dice()) else {
            return Error::new("No dice found. Try something like 1d20+5 or 4d6k3.", span);
        };
        let lead = start..start + dice.position();
        let title = dice.before().trim().trim_start_matches('[').trim_end_matches([']', '-', ' ']);
        let error =
            Error::new("A roll starts with its dice, or with a title and a colon.", lead.clone());
        // As a title, another tool's word for a secret roll would post it openly.
        if PRIVATE.iter().any(|word| title.eq_ignore_ascii_case(word)) {
            Error::new("A secret roll starts with “secret”.", lead.clone())
                .or_edit(text, lead, "secret ")
        } else if title.starts_with(char::is_alphabetic)
            && !dice.before().contains(|it: char| it.is_numeric() || "+*/(".contains(it))
        {
            error.or_edit(text, lead, &format!("{title}: "))
        } else {
            error
        }
    }

    /// Explains why the text after a complete value cannot follow it.
    #[cold]
    pub(super) fn unexpected(&self) -> Error {
        let (here, text) = (self.cursor.after_spaces(), self.cursor.text());
        let (span, gap) = (token(here), self.cursor.position()..here.position());
        let follows_number = self.last_pool_end != Some(gap.start)
            && self.cursor.before().ends_with(|it: char| it.is_ascii_digit());
        match here.peek() {
            ')' | '}' | ']' => {
                let error = Error::new("This bracket closes nothing.", span.clone());
                // Before a product, it is the opening bracket that may be missing.
                let matters =
                    matches!(here.next().after_spaces().peek(), '*' | '/' | 'x' | '%' | 'd' | 'k');
                if matters || text.contains("[[") { error } else { error.or_edit(text, span, "") }
            }
            '^' | '*' => {
                let span = span.start..here.after(|it| matches!(it, '^' | '*')).position();
                let message = "This means a power in some tools and keep highest in others.";
                let error = Error::new(message, span.clone());
                match here.peek() {
                    '^' => error.or_edit(text, gap.start..span.end, "kh"),
                    _ => error.or_edit(text, span, "*"),
                }
            }
            ',' if gap.is_empty() && separates_thousands(here) => {
                let end = std::iter::successors(Some(here), |it| past_thousands(*it)).last();
                let digits = end.unwrap_or(here).since(span.start);
                Error::new("Write a number without commas.", span.clone()).or_edit(
                    text,
                    span.start..span.start + digits.len(),
                    &digits.replace(',', ""),
                )
            }
            ',' => {
                let message = "A comma parts two rolls only where both have dice.";
                let (error, next) = (Error::new(message, span.clone()), here.next());
                if follows_number && gap.is_empty() && next.is_at_digit() && !next.is_at_dice() {
                    error.or_edit(text, span, ".")
                } else if self.is_at_operand(next.after(|it| matches!(it, ' ' | '+' | '-'))) {
                    error
                } else if words(next.rest()).any(Cursor::is_at_dice) {
                    error.or_edit(text, span, ";")
                } else {
                    error.or_edit(text, span, if next.peek() == ' ' { "" } else { " " })
                }
            }
            _ if here.comparison().is_some() => {
                Error::new("This is a second comparison. Put the first in brackets.", span)
            }
            'd' if here.past_word("d").is_some() && follows_number => missing_sides(here),
            '.' if here.is_at_decimals() => {
                let span = span.start..here.next().after_digits().position();
                Error::new("This needs a whole number.", span)
            }
            'd' if gap.is_empty() && here.is_at_die() && follows_number => {
                Error::new("The number of dice must be a whole number.", span)
            }
            't' if gap.is_empty()
                && self.last_pool_end.is_none()
                && follows_number
                && here.next().is_at_digit() =>
            {
                let letter = span.start..here.next().position();
                Error::new("Dice are written with a d, as in 3d6.", span).or_edit(text, letter, "d")
            }
            _ if here.is_at_digit()
                && here.after_digits().after_spaces().past_word("times").is_some() =>
            {
                Error::new("To repeat a roll, put the count first, as in 6x 4d6.", span)
            }
            _ if here.is_at_digit()
                && here.after_digits().after_spaces().past_word("or").is_some() =>
            {
                Error::new("A target is written as in 1d20 dc 15 or 1d100 under 45.", span)
            }
            _ if self.is_at_operand(here) && !(gap.is_empty() && here.peek().is_alphabetic()) => {
                let error = Error::new("An operator is missing before this.", span);
                let is_factor = here.peek() == '(' && !matches!(here.next().peek(), '+' | '-');
                let error = if is_factor { error.or_edit(text, gap.clone(), "*") } else { error };
                let error = error.or_edit(text, gap.clone(), "+");
                if here.peek() == 'd' && follows_number {
                    error.or_edit(text, gap, "")
                } else {
                    error
                }
            }
            _ if self.modifier_word(here, &Target::total()).is_some()
                && self.last_pool_end != Some(gap.start) =>
            {
                let end = here.after(|it| it.is_alphanumeric() || "!<>=".contains(it));
                self.misplaced_modifier(
                    "A modifier goes right after its dice.",
                    span.start..end.position(),
                )
            }
            _ if gap.is_empty() => self.unknown_modifier(),
            _ => Error::new(
                "Words cannot stand here. Put a label in [square brackets].",
                span.clone(),
            )
            .or_edit(text, span.clone(), &format!("[{}]", here.word())),
        }
    }

    /// Offers to move the modifier at `span` to the last pool.
    #[cold]
    fn misplaced_modifier(&self, message: &str, span: Range<usize>) -> Error {
        let text = self.cursor.text();
        let error = Error::new(message, span.clone());
        let moved = self.last_pool_end.and_then(|pool_end| {
            // Of several pools, it could belong to any.
            words(text).filter(|word| word.is_at_dice()).nth(1).is_none().then_some(())?;
            let between = text.get(pool_end..span.start)?.trim_end();
            Some((pool_end..span.end, [text.get(span)?, between].concat()))
        });
        match moved {
            Some((span, moved)) => error.or_edit(text, span, &moved),
            None => error,
        }
    }

    #[cold]
    pub(super) fn unclosed(&self, open: Cursor, close: char) -> Error {
        let (text, end, ahead) = (open.text(), self.cursor.position(), self.cursor.after_spaces());
        let error = Error::new(format!("This {} is never closed.", open.peek()), token(open));
        let replaced = if matches!(ahead.peek(), ')' | '}') { token(ahead) } else { end..end };
        error.or_edit(text, replaced, &close.to_string()).or_edit(text, token(open), "")
    }

    /// Text that touches a value. The word may have begun like a modifier, as `xyz` does.
    fn unknown_modifier(&self) -> Error {
        let text = self.cursor.text();
        let letters = self.cursor.before().trim_end_matches(|it: char| it.is_ascii_alphabetic());
        let word =
            Some(self.cursor.moved_to(letters.len())).filter(|word| word.past("df").is_none());
        let word = word.unwrap_or(self.cursor);
        let span = word.position()..token(self.cursor).end;
        let number = word.after(char::is_alphabetic);
        let name = number.since(word.position()).to_lowercase();
        let refusal = |message: &str| Error::new(message, span.clone());
        match name.as_str() {
            "o" | "oo" => {
                let digits = name.replace('o', "0") + number.word();
                let error = refusal("This is a letter where a digit should be.");
                let is_likely = letters.ends_with(['1', '2']) || letters.ends_with("10");
                if is_likely { error.or_edit(text, span, &digits) } else { error }
            }
            "l" | "h" if self.last_pool_end == Some(span.start) => {
                refusal("Keep the highest with kh or the lowest with kl. Drop with dh or dl.")
            }
            "t" | "f" | "df" | "mi" | "min" | "ma" | "max" | "mil" | "mih" | "mal" | "mah" => {
                let name = name.trim_end_matches(['l', 'h']);
                refusal(&format!("{name} needs a plain number, as in {name}2.")).or_edit(
                    text,
                    span,
                    &format!("{name}{}", number.word()),
                )
            }
            "k" | "d" | "p" => {
                refusal("Dice are kept and dropped by rank, not by face, as in kh3 or dl1.")
            }
            "" => {
                let error = refusal("This means nothing here. A comment needs a space before it.");
                let rest = text.get(span.end..).unwrap_or_default();
                let is_stop = matches!(self.cursor.peek(), '.' | '?' | '…' | '。' | '\\');
                if is_stop && !rest.contains(char::is_numeric) {
                    error.or_edit(text, span, " ")
                } else {
                    error
                }
            }
            _ if number.is_at_digit() || number.comparison().is_some() => {
                refusal(&format!("{} is not a modifier that works here.", quoted(&name)))
            }
            _ => {
                let message = format!(
                    "{} is not a modifier. A comment needs a space before it.",
                    quoted(&name)
                );
                // A letter or two is more likely a mistyped modifier than a comment.
                let is_word = name.chars().count() > 2 && !name.starts_with('k');
                let error = refusal(&message);
                if is_word { error.or_edit(text, span.start..span.start, " ") } else { error }
            }
        }
    }
}

fn missing_sides(die: Cursor) -> Error {
    let (text, after) = (die.text(), die.next());
    let sides = after.after(|it| matches!(it, ' ' | '-'));
    let gap = after.position()..sides.position();
    if after.peek() == '-' && sides.is_at_digit() {
        let span = gap.start..sides.after_digits().position();
        let message = "A die cannot have a negative number of sides. To subtract, write 2d6-1.";
        return Error::new(message, span);
    }
    let error = Error::new("The number of sides is missing after d, as in 2d6.", token(die));
    if sides.is_at_digit() {
        error.or_edit(text, die.before().trim_end().len()..gap.end, "d")
    } else {
        error
    }
}

/// Whether this comma is inside a number, as in `1,000d6` but not `d6,100d6`.
pub(super) fn separates_thousands(comma: Cursor) -> bool {
    let lead = comma.before().trim_end_matches(|it: char| it.is_ascii_digit());
    let joins_dice = |after: Cursor| lead.ends_with(['d', 'D']) && after.is_at_die();
    (1..=3).contains(&(comma.position() - lead.len()))
        && past_thousands(comma).is_some_and(|after| !joins_dice(after))
}

/// The place after a comma and exactly three digits.
fn past_thousands(cursor: Cursor) -> Option<Cursor> {
    let digits = cursor.past(",")?;
    Some(digits.after_digits()).filter(|after| after.position() == digits.position() + 3)
}

/// The word that starts here, or else the character.
fn token(cursor: Cursor) -> Range<usize> {
    cursor.position()..cursor.after_word().position().max(cursor.next().position())
}
