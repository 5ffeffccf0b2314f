//! `adv` and `dis`, and the whole words that they stand for.

use std::ops::Range;

use super::Parser;
use super::cursor::{Cursor, END};
use super::telling::is_any;
use crate::Error;
use crate::line::Part;
use crate::tree::pool::{Amount, Pool, Selection};
use crate::tree::{End, Node};

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn read_advantage(&mut self) -> Result<(), Error> {
        while self.cursor.peek() == ' ' {
            let word = self.cursor.after_spaces();
            let (end, after) = match (word.past_word("adv"), word.past_word("dis")) {
                (Some(after), _) => (End::Highest, after),
                (_, Some(after)) => (End::Lowest, after),
                _ => break,
            };
            let span = word.position()..after.position();
            if let Some((first, _)) = self.advantage {
                let error = Error::new("A roll takes one adv or dis.", span);
                let with_spaces = self.cursor.position()..after.position();
                let text = self.cursor.text();
                return Err(if first == end {
                    error.or_edit(text, with_spaces, "")
                } else {
                    error
                });
            }
            self.advantage = Some((end, span));
            self.cursor = after;
        }
        Ok(())
    }

    /// Reads the `adv` of `adv 1d20+5`.
    pub(super) fn read_opening_advantage(&mut self) {
        let word = self.cursor;
        let end = match word.peek() {
            'a' if is_any(word, &["adv", "advantage"]) => End::Highest,
            'd' if is_any(word, &["dis", "disadv", "disadvantage"]) => End::Lowest,
            _ => return,
        };
        let roll = word.after_word().after_spaces();
        if self.is_at_operand(roll) && self.macro_at(word).is_none() {
            self.advantage = Some((end, word.position()..word.after_word().position()));
            self.cursor = roll;
        }
    }

    /// Rolls the first lone d20 twice.
    pub(super) fn apply_advantage(&mut self, node: &mut Node) -> Result<(), Error> {
        let Some((end, span)) = self.advantage.take() else { return Ok(()) };
        if roll_twice(node, end) { Ok(()) } else { Err(self.no_d20_for_advantage(node, end, span)) }
    }

    /// Reads and applies a closing `advantage`. With no lone d20, it is left to be a comment.
    pub(super) fn apply_spelt_advantage(&mut self, node: &mut Node) {
        if let Some((end, after)) = spelt_advantage(self.cursor)
            && roll_twice(node, end)
        {
            self.doubt_or("a comment", self.cursor.position()..self.cursor.position(), " #");
            self.cursor = after;
        }
    }

    /// Reads a closing `advantage` after a DC or a saved line, if it can apply to every part.
    pub(super) fn read_spelt_advantage(&mut self, parts: &[Part]) {
        if let Some((end, after)) = spelt_advantage(self.cursor)
            && self.advantage.is_none()
            && parts.iter().all(|part| roll_twice(&mut part.expr.node().clone(), end))
        {
            self.doubt_or("a comment", self.cursor.position()..self.cursor.position(), " #");
            self.advantage = Some((end, self.cursor.position()..after.position()));
            self.cursor = after;
        }
    }

    fn no_d20_for_advantage(&self, node: &Node, end: End, span: Range<usize>) -> Error {
        let once = crate::Expr::new(node.clone());
        let keep = if end == End::Highest { "kh1" } else { "kl1" };
        let text = self.cursor.text();
        // The offer is only the dice, so it must have nothing else to leave out.
        let rest = [text.get(..span.start), text.get(span.end..)].map(Option::unwrap_or_default);
        let is_all =
            rest.concat().replace(' ', "").eq_ignore_ascii_case(&once.to_string().replace(' ', ""));
        let error = Error::new("adv and dis need a single d20 to roll twice.", span);
        match self.last_pool_end.filter(|_| is_all) {
            Some(_) if node.sum_over_pools(|pool| pool.is_d20().into()) > 0 => {
                match once.to_string().strip_prefix("2d20") {
                    Some(rest) if rest.is_empty() || rest.starts_with(' ') => {
                        error.or_try(format!("2d20{keep}{rest}"))
                    }
                    _ => error,
                }
            }
            Some(_) => error.or_try(format!("{{{once}, {once}}}{keep}")),
            None => error,
        }
    }
}

/// `advantage` or `with disadvantage`, when no other plain words follow, and the place after it.
pub(super) fn spelt_advantage(cursor: Cursor) -> Option<(End, Cursor)> {
    let first = cursor.past(" ")?.after_spaces();
    let word = first.past_word("with").map_or(first, Cursor::after_spaces);
    [(End::Highest, "advantage"), (End::Lowest, "disadvantage")]
        .into_iter()
        .find_map(|(end, name)| Some((end, word.past_word(name)?)))
        .filter(|(_, after)| matches!(after.after_spaces().peek(), END | ';' | '#'))
}

/// Doubles the first lone d20 and keeps one end. Says whether there was such a die.
fn roll_twice(node: &mut Node, end: End) -> bool {
    let is_lone_d20 = |pool: &Pool| {
        pool.is_d20()
            && pool.count.fixed() == Some(1)
            && pool.modifiers().scoring.selections.is_empty()
    };
    let Some(pool) = node.find_pool(is_lone_d20) else { return false };
    pool.count = Amount::Fixed(2);
    pool.modifiers.get_or_insert_default().scoring.selections.push(Selection::Keep(end, 1));
    true
}
