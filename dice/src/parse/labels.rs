//! Plain words between the terms of a sum, as in `1d4 dagger + 1d6 sneak`.

use super::Parser;
use super::advantage::spelt_advantage;
use super::cursor::{Cursor, END, is_word_character};
use super::telling::{is_any, says_secret};
use super::words::words;
use crate::tree::Node;

impl<'a> Parser<'a, '_> {
    /// Labels `term` with the words that follow it, if more dice are added after them. Once a sum
    /// `has_labels`, its later words are labels too.
    pub(super) fn word_label(&mut self, term: &mut Node, has_labels: bool) -> bool {
        let start = self.cursor.after_spaces();
        let is_apart = start.position() > self.cursor.position();
        if !is_apart || !self.takes_word_labels || self.context.open_brackets > 0 {
            return false;
        }
        let end = end_of_words(start);
        let text = end.since(start.position()).trim_end();
        if text.is_empty() || self.is_at_notation(start) || spelt_advantage(self.cursor).is_some() {
            return false;
        }
        if !(self.leads_to_dice(end) || has_labels && self.may_follow_labels(end)) {
            return false;
        }
        self.context.is_secret |= says_secret(text);
        self.doubt_words(text, term.dice_asked() > 1);
        if end.peek() == '-' && !has_labels {
            // It may be a dash, as in `1d20 to hit - 2d6 if it lands`.
            self.doubt_or("a comment", start.position()..start.position(), "# ");
        }
        self.cursor = start.forward(text.len());
        let inner = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let label = inner.filter(|it| !it.trim().is_empty()).unwrap_or(text).trim();
        *term = match std::mem::replace(term, Node::whole(0)) {
            Node::Labelled(node, first) => Node::Labelled(node, format!("{first}, {label}").into()),
            node => Node::Labelled(Box::new(node), label.into()),
        };
        true
    }

    /// Whether signs, numbers and words lead from here to a sign with dice after it.
    fn leads_to_dice(&self, mut sign: Cursor) -> bool {
        while matches!(sign.peek(), '+' | '-') {
            let value = sign.next().after_spaces();
            let is_saved = sign.peek() == '+' && self.macro_at(value).is_some();
            if is_saved || value.after(|it| it == '(').is_at_dice() {
                return true;
            }
            if !value.is_at_digit() || is_word_character(value.after_digits().peek()) {
                return false;
            }
            sign = end_of_words(value.after_digits().after_spaces());
        }
        false
    }

    fn may_follow_labels(&self, end: Cursor) -> bool {
        let value = end.next().after_spaces();
        let rest = value.after_digits().after_spaces();
        let is_number = value.is_at_digit() && !is_word_character(value.after_digits().peek());
        match end.peek() {
            END | ';' | '#' => true,
            '+' => is_number,
            // A dash starts a remark, as in `- 2 goblins left`.
            '-' => is_number && words(end_of_words(rest).since(rest.position())).count() <= 1,
            ',' => value.is_at_dice(),
            _ => {
                is_any(end, &["adv", "dis"])
                    || is_any(end, &KEYWORDS) && self.is_at_operand(end.after_word().after_spaces())
                    || end.comparison().is_some_and(|(_, it)| self.is_at_operand(it.after_spaces()))
            }
        }
    }
}

const KEYWORDS: [&str; 5] = ["adv", "dis", "dc", "vs", "under"];

/// The first place that cannot be part of a label.
fn end_of_words(mut at: Cursor) -> Cursor {
    loop {
        let is_hyphen = at.before().ends_with(char::is_alphabetic)
            && at.next().peek().is_alphabetic()
            && !at.next().is_at_dice();
        let is_keyword = is_any(at, &KEYWORDS) || at.past("dc").is_some_and(Cursor::is_at_digit);
        at = match at.peek() {
            '-' if is_hyphen => at.next(),
            END | '+' | '-' | '#' | ';' | ':' | ',' | '[' | ']' | '{' | '}' | '!' => return at,
            _ if at.is_at_digit() || at.is_at_dice() || is_keyword || at.comparison().is_some() => {
                return at;
            }
            letter if is_word_character(letter) => at.after_word(),
            _ => at.next(),
        };
    }
}
