//! `adv` and `dis`, and the whole words that they stand for.

use std::ops::Range;

use super::Parser;
use super::cursor::{Cursor, END};
use crate::Error;
use crate::line::Part;
use crate::pool::{Amount, Pool, Selection};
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
            if self.advantage.is_some() {
                let error = Error::new("A roll takes one adv or dis.", span);
                let with_spaces = self.cursor.position()..after.position();
                return Err(error.or_edit(self.cursor.text(), with_spaces, ""));
            }
            self.advantage = Some((end, span));
            self.cursor = after;
        }
        Ok(())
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
            self.doubt();
            self.cursor = after;
        }
    }

    /// Reads a closing `advantage` after a DC or a saved line, if it can apply to every part.
    pub(super) fn read_spelt_advantage(&mut self, parts: &[Part]) {
        if let Some((end, after)) = spelt_advantage(self.cursor)
            && self.advantage.is_none()
            && parts.iter().all(|part| roll_twice(&mut part.expr.node().clone(), end))
        {
            self.doubt();
            self.advantage = Some((end, self.cursor.position()..after.position()));
            self.cursor = after;
        }
    }

    fn no_d20_for_advantage(&self, node: &Node, end: End, span: Range<usize>) -> Error {
        let once = crate::Expr::new(node.clone());
        let keep = if end == End::Highest { "kh1" } else { "kl1" };
        let error = Error::new("adv and dis need a single d20 to roll twice.", span);
        match self.last_pool_end {
            Some(_) if node.sum_over_pools(|pool| pool.is_d20().into()) > 0 => {
                let text = once.to_string();
                error.or_try(text.replacen("d20", &format!("d20{keep}"), 1))
            }
            Some(_) => error.or_try(format!("{{{once}, {once}}}{keep}")),
            None => error,
        }
    }
}

/// `advantage` or `with disadvantage`, when no other plain words follow, and the place after it.
fn spelt_advantage(cursor: Cursor) -> Option<(End, Cursor)> {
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
