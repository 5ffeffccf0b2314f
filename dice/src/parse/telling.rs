//! Words that tell something: that a roll is secret, or that they were meant to change it.

use super::Parser;
use super::cursor::Cursor;
use super::markup::without_tags;
use super::spelling::{Argument, Spelling};
use super::words::words;
use crate::misplaced::MisplacedRule;

const ADVANTAGES: [&str; 5] = ["adv", "dis", "disadv", "advantage", "disadvantage"];
const RANKS: [&str; 8] = ["highest", "lowest", "high", "low", "best", "worst", "top", "bottom"];
const NUMBERS: [&str; 8] = ["one", "two", "three", "four", "five", "six", "ones", "sixes"];
const BOUNDS: [&str; 6] = ["more", "less", "higher", "lower", "better", "above"];
const TARGETS: [&str; 6] = ["ac", "dc", "tn", "passive", "least", "most"];
const BONUSES: [&str; 9] = ["str", "dex", "con", "int", "wis", "cha", "prof", "mod", "bonus"];
/// Words that start a tail to a comment, and so leave `secret` the last of its own.
const TAILS: [&str; 12] = [
    "vs", "versus", "against", "under", "at", "for", "with", "w", "roll", "rolled", "check",
    "please",
];

/// Whether `secret` is the first or the last of these words, other than as a noun, or stands in
/// brackets of its own.
pub(crate) fn says_secret(text: &str) -> bool {
    let starts_tail = |word: Cursor| {
        word.is_at_digit()
            || word.before().ends_with('@')
            || is_any(word, &TAILS)
            || is_any(word, &ADVANTAGES)
            || is_target(word)
    };
    without_tags(text).split(['#', ';']).any(|piece| {
        let words: Vec<Cursor> = words(piece).collect();
        words.iter().enumerate().any(|(index, word)| {
            let Some(before) = index.checked_sub(1).map(|index| words[index]) else {
                return is_secret(*word);
            };
            let is_bracketed = word.before().ends_with(['(', '['])
                && matches!(word.after_word().peek(), ')' | ']');
            let is_last = words.get(index + 1).is_none_or(|next| starts_tail(*next));
            (is_bracketed || is_last && !is_any(before, &["a", "the"])) && is_secret(*word)
        })
    })
}

/// `dc`, `AC15` or the like.
fn is_target(word: Cursor) -> bool {
    TARGETS.iter().any(|name| word.past(name).is_some_and(|it| !it.peek().is_alphabetic()))
}

/// A roll that was posted cannot be hidden again, so a slip counts too. `secrets` is no slip.
fn is_secret(word: Cursor) -> bool {
    match word.past("secret") {
        Some(_) => is_any(word, &["secret", "secretly"]),
        None => is_slip(word, "secret"),
    }
}

/// `adv` or the like, or a slip for one that is no other word, as `Ada` and `die` are.
fn is_like_advantage(word: Cursor) -> bool {
    is_any(word, &ADVANTAGES)
        || is_any(word, &["ad", "dsi", "diss"])
        || word.word().contains(['v', 'V']) && ADVANTAGES.iter().any(|name| is_slip(word, name))
}

/// Whether the word is `name` with one letter added, dropped, changed or swapped with the next.
fn is_slip(word: Cursor, name: &str) -> bool {
    if word.word().len().abs_diff(name.len()) > 1 {
        return false;
    }
    let typed = word.word().to_ascii_lowercase();
    let same = typed.bytes().zip(name.bytes()).take_while(|(left, right)| left == right).count();
    match (&typed.as_bytes()[same..], &name.as_bytes()[same..]) {
        ([a, b, typed @ ..], [c, d, name @ ..]) if (a, b) == (d, c) && typed == name => true,
        (typed, name) => [(1, 0), (0, 1), (1, 1)].into_iter().any(|(left, right)| {
            typed.get(left..).is_some_and(|rest| Some(rest) == name.get(right..))
        }),
    }
}

impl Parser<'_, '_> {
    /// Notes plain words that seem to ask something of the roll.
    pub(super) fn doubt_words(&mut self, text: &str, has_several_dice: bool) {
        if self.context.misplaced.is_some() {
            return;
        }
        let text = without_tags(text);
        // One die leaves nothing to choose from, so `d20 highest tower` asks for nothing.
        let applies = |rule: &MisplacedRule| has_several_dice || *rule != MisplacedRule::Selection;
        let rule = words(&text).filter_map(|word| self.rule_at(word)).find(applies);
        self.context.misplaced = rule.or(self.has_sum(&text).then_some(MisplacedRule::Arithmetic));
    }

    /// Notes a title that seems to ask for advantage.
    pub(super) fn doubt_title(&mut self, title: &str) {
        let ends = words(title).take(1).chain(words(title).last());
        if ends.into_iter().any(is_like_advantage) {
            self.context.misplaced.get_or_insert(MisplacedRule::Advantage);
        }
    }

    fn rule_at(&self, word: Cursor) -> Option<MisplacedRule> {
        let next = word.after(char::is_alphabetic).after(|it| matches!(it, ' ' | ':' | '=' | '.'));
        let next = next.past_word("the").map_or(next, Cursor::after_spaces);
        let has_number = next.is_at_digit() || next.is_at_dice() || is_any(next, &NUMBERS);
        let is = |names: &[&str]| {
            names.iter().any(|name| word.past(name).is_some_and(|it| !it.peek().is_alphabetic()))
        };
        let is_first = word.before().trim().is_empty();
        let modifier = Spelling::at(word).filter(|it| {
            it.argument != Argument::None
                && !is(&["v", "e", "f"])
                && !word.is_at_dice()
                && (!it.after.peek().is_alphanumeric() || Spelling::at(it.after).is_some())
        });
        let later = || words(word.after(char::is_alphabetic).rest());
        let is_alone = is_first && later().next().is_none();
        let has_target = is_first
            && later().take(2).last().is_some_and(Cursor::is_at_digit)
            && later().count() <= 2;
        // In `vs goblin 2` and `against 3 orcs`, the number is no target.
        let ends_in_target = || match later().take(3).collect::<Vec<Cursor>>()[..] {
            [number] => {
                number.is_at_digit()
                    || is_target(number) && number.word().ends_with(char::is_numeric)
            }
            [name, number] => number.is_at_digit() && is_any(name, &TARGETS),
            _ => false,
        };
        Some(if is(&ADVANTAGES) && !is_any(next, &["of"]) || is_alone && is_like_advantage(word) {
            MisplacedRule::Advantage
        } else if is(&["highest", "lowest"])
            || is(&["keep", "drop"]) && (has_number || is_any(next, &RANKS))
            || is(&RANKS) && has_number
        {
            MisplacedRule::Selection
        } else if is(&["reroll", "rerolling", "explode", "explodes", "exploding"])
            && (is_first || has_number || is_any(next, &["on"]))
        {
            MisplacedRule::Reroll
        } else if is(&["min", "max", "minimum", "maximum"]) && has_number {
            MisplacedRule::Clamp
        } else if is(&["dc", "vs", "tn", "under", "over", "below", "above"]) && has_number
            || is(&["vs", "versus", "against", "at"])
                && !(is(&["at"]) && has_number)
                && ends_in_target()
            || is(&["or"])
                && is_any(next, &BOUNDS)
                && word.before().trim_end().ends_with(char::is_numeric)
            || has_target && (is(&["dc", "under", "t"]) || is_slip(word, "under"))
        {
            MisplacedRule::Against
        } else if is(&["plus", "minus", "times", "x"]) && (has_number || is_any(next, &BONUSES)) {
            MisplacedRule::Arithmetic
        } else if is_first
            && is(&["rolled"])
            && next.is_at_digit()
            && later().filter(|it| !it.is_at_digit()).nth(2).is_none()
        {
            MisplacedRule::Entered
        } else if modifier.is_some() {
            MisplacedRule::Modifier
        } else {
            return None;
        })
    }

    /// Whether the words hold dice, or a sign with something to add, or are only a sign and digits.
    fn has_sum(&self, text: &str) -> bool {
        let places = std::iter::successors(Some(Cursor::new(text)), |at| Some(at.next()));
        let is_sum = |sign: Cursor| {
            let value = sign.comparison().map_or(sign.next(), |(_, after)| after).after_spaces();
            let is_number = value.is_at_digit() && !value.after_digits().peek().is_alphabetic();
            let is_in_word = sign.before().ends_with(char::is_alphanumeric);
            match sign.peek() {
                '+' => {
                    value.is_at_digit() || is_any(value, &BONUSES) || self.macro_at(value).is_some()
                }
                '-' if sign.position() == 0 => text.trim_end().ends_with(char::is_numeric),
                '-' | '/' => is_number && !is_in_word,
                '*' => {
                    is_number
                        && (text.matches('*').count() < 2
                            || sign.next().peek() == ' ' && sign.before().ends_with(' '))
                }
                '➕' | '➖' | '➗' | '✖' | '±' | '·' => {
                    value.after(|it| matches!(it, '\u{FE0F}' | ' ')).is_at_digit()
                }
                _ => is_number && sign.comparison().is_some() && sign.past("<3").is_none(),
            }
        };
        words(text).any(Cursor::is_at_dice) || places.take_while(|at| !at.is_at_end()).any(is_sum)
    }
}

pub(super) fn is_any(word: Cursor, names: &[&str]) -> bool {
    names.iter().any(|name| word.past_word(name).is_some())
}
