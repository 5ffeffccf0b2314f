//! Reading formulas and steps. It reads on past a mistake wherever it can.

mod dice;
mod formula;
mod operands;
mod step;
mod steps;

use super::mistake::{Mistakes, Noted, Place};
use super::tree::Node;
use super::vocabulary::{Sort, Vocabulary};
use crate::ids::Name;
use crate::names::excerpt;

pub(super) use self::steps::Assembler;

/// The most characters in a formula, or in one step.
const MAX_LENGTH: usize = 1_000;

/// The most brackets and operators that a part of a formula can be inside.
const MAX_DEPTH: usize = 60;

/// Where a formula stands, which settles what it may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// Nothing in it is rolled.
    Plain,
    /// A `roll`, or a field.
    Rolled,
    /// A stat, or a pool's maximum. It is about one unit, outside any action.
    Stat,
    /// What is added to a stat, or the order.
    RolledStat,
    /// The `out`, `down` or `speed` of a unit.
    State,
    /// What is typed at a freeform table, in which an unknown name is a stat of the unit's own.
    Typed,
}

/// What reading has come across, besides the trees themselves.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) mistakes: Mistakes,
    /// Each variable that a step sets, with what it is set to and whether by a roll.
    pub(super) variables: Vec<(Name, Sort, bool)>,
    /// The `.die` slot of each roll that `faces` looks at, and the face if it is a plain number.
    pub(super) watched: Vec<(usize, Option<i64>)>,
    /// The stats and fields that are read where nothing can be rolled.
    pub(super) unrolled: Vec<Unrolled>,
    /// The action that is being read, if one is.
    pub(super) action: Option<usize>,
    pub(super) reads_round: bool,
}

pub(super) struct Unrolled {
    pub(super) node: Node,
    pub(super) name: Name,
    pub(super) place: Place,
    pub(super) action: Option<usize>,
}

/// A part of a formula, with what it comes to.
pub(super) type Sorted = (Node, Sort);

pub(super) struct Parser<'a> {
    text: &'a str,
    at: usize,
    vocabulary: &'a Vocabulary,
    findings: &'a mut Findings,
    setting: Setting,
    depth: usize,
    /// Whether an earlier term of the sum being read counts its dice.
    follows_count: bool,
}

/// Reads a text that is one formula. After a mistake it gives a 0.
pub(super) fn formula(
    text: &str,
    (setting, wanted): (Setting, Sort),
    vocabulary: &Vocabulary,
    findings: &mut Findings,
) -> Sorted {
    let text = straightened(text.split('#').next().unwrap_or_default());
    let read = Parser::new(&text, vocabulary, findings).and_then(|mut parser| {
        let formula = parser.formula(setting, wanted)?;
        parser.finish().map(|()| formula)
    });
    read.unwrap_or((Node::whole(0), Sort::UNKNOWN))
}

/// The signs that a phone puts in, as a keyboard has them.
fn straightened(text: &str) -> String {
    let mut straight = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '−' | '–' | '—' => straight.push('-'),
            '‘' | '’' | '“' | '”' | '"' => straight.push('\''),
            '×' => straight.push('*'),
            '÷' => straight.push('/'),
            '≥' => straight.push_str(">="),
            '≤' => straight.push_str("<="),
            '≠' => straight.push_str("!="),
            _ if letter.is_whitespace() => straight.push(' '),
            _ => straight.push(letter),
        }
    }
    straight
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether a formula would read a word as dice.
pub(super) fn is_dice(word: &str) -> bool {
    word.strip_prefix(['d', 'D']).is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
}

impl<'a> Parser<'a> {
    fn new(
        text: &'a str,
        vocabulary: &'a Vocabulary,
        findings: &'a mut Findings,
    ) -> Result<Self, Noted> {
        if text.chars().nth(MAX_LENGTH).is_some() {
            let cause =
                format!("A formula has at most {MAX_LENGTH} characters. Work it out in parts.");
            return Err(findings.mistakes.add(cause, "let bonus = might + skill"));
        }
        let (setting, follows_count) = (Setting::Plain, false);
        Ok(Self { text, at: 0, vocabulary, findings, setting, depth: 0, follows_count })
    }

    fn mistake(&mut self, cause: impl Into<String>, example: impl Into<String>) -> Noted {
        self.findings.mistakes.add(cause, example)
    }

    /// What is left, from right here.
    fn touching(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// What is left, after any spaces.
    fn rest(&self) -> &'a str {
        self.touching().trim_start()
    }

    fn skip_spaces(&mut self) -> usize {
        self.at = self.text.len() - self.rest().len();
        self.at
    }

    fn since(&self, start: usize) -> &'a str {
        self.text[start..self.at].trim()
    }

    fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.at = self.skip_spaces() + sign.len();
        }
        is_next
    }

    fn next_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|it| !is_name_letter(it)).unwrap_or(rest.len())]
    }

    fn word(&mut self) -> &'a str {
        let word = self.next_word();
        self.at = self.skip_spaces() + word.len();
        word
    }

    fn eat_word(&mut self, keyword: &str) -> bool {
        self.next_word().eq_ignore_ascii_case(keyword) && !self.word().is_empty()
    }

    fn close(&mut self, bracket: &str) -> Result<(), Noted> {
        if self.eat(bracket) {
            return Ok(());
        }
        self.finish()?;
        Err(self.mistake(format!("A closing {bracket} is missing."), "max(0, hits - soak)"))
    }

    /// Refuses whatever is left.
    fn finish(&mut self) -> Result<(), Noted> {
        if self.rest().is_empty() {
            return Ok(());
        }
        let (before, rest) = (excerpt(self.since(0)), excerpt(self.rest()));
        let verb = self.text.split(' ').next().unwrap_or_default().to_lowercase();
        let (advice, example) = match (verb.as_str(), self.next_word()) {
            _ if rest.starts_with(['&', '|']) => ("Write “and” or “or”.", "hits > 0 and not prone"),
            ("give", _) => ("A duration starts with “for”.", "give them dazed for 2 turns"),
            ("hurt", word) if word.starts_with(char::is_alphabetic) => (
                "A sign may be missing, or the “as” before a kind of damage.",
                "hurt them damage + 1 as 'fire'",
            ),
            _ => ("A sign such as + may be missing.", "2 * might + 1"),
        };
        Err(self.mistake(format!("“{rest}” cannot follow “{before}”. {advice}"), example))
    }

    fn descend(&mut self) -> Result<(), Noted> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let cause = format!("This is more than {MAX_DEPTH} levels deep. Work it out in parts.");
            return Err(self.mistake(cause, "let bonus = might + skill"));
        }
        Ok(())
    }
}
