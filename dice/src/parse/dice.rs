//! A pool: its count, its sides and its modifiers.

use super::Parser;
use super::suffix::{Counting, Target};
use crate::Error;
use crate::limits::{self, SIDES};
use crate::tree::Node;
use crate::tree::pool::{Amount, Computed, Pool, Sides};

impl Parser<'_, '_> {
    /// Dice whose count is a plain number, or is left out.
    pub(super) fn plain_dice(&mut self) -> Result<Node, Error> {
        let start = self.cursor.position();
        let (count, after) = self.cursor.integer().unwrap_or((1, self.cursor));
        self.cursor = after;
        let count = limits::check_count(count).map_err(|error| error.at(self.span_from(start)))?;
        if count == 1
            && let Some((sides @ (66 | 666), after)) = after.next().integer()
        {
            let die = std::mem::replace(&mut self.cursor, after);
            self.doubt_digit_dice(start, sides);
            self.cursor = die;
        }
        self.pool(Amount::Fixed(count))
    }

    /// Dice whose count has just been read.
    pub(super) fn computed_dice(&mut self, count: Node, start: usize) -> Result<Node, Error> {
        let count = self.amount(count, start, limits::check_count, 0)?;
        self.pool(count)
    }

    fn pool(&mut self, count: Amount) -> Result<Node, Error> {
        self.cursor = self.cursor.next();
        let mut pool = Pool { count, sides: self.sides()?, modifiers: None };
        if !self.may_have_suffix() {
            self.last_pool_end = Some(self.cursor.position());
            return Ok(Node::Pool(pool));
        }
        let target = Target {
            top_face: pool.sides.fixed().map(|faces| *faces.end()),
            size: pool.count.most().unwrap_or(u32::MAX),
            counting: Counting::IfItSplits(pool.sides.most(SIDES.most().into())),
        };
        let suffix = self.suffix(&target)?;
        self.last_pool_end = Some(self.cursor.position());
        self.modify(&mut pool, &suffix.modifiers)?;
        Ok(suffix.labelling(Node::Pool(pool)))
    }

    fn sides(&mut self) -> Result<Sides, Error> {
        let start = self.cursor.position();
        if let Some((sides, after)) = self.cursor.integer() {
            // A pair of percentile dice is marked 00.
            let is_percentile = self.cursor.past("00").is_some_and(|it| !it.is_at_digit());
            let sides = if is_percentile { 100 } else { sides };
            self.cursor = after;
            let sides =
                limits::check_sides(sides).map_err(|error| error.at(self.span_from(start)))?;
            return Ok(Sides::Numbered(Amount::Fixed(sides)));
        }
        if self.cursor.peek() == '(' {
            let Ok([sides]) = <[Node; 1]>::try_from(self.list()?.members) else {
                return Err(Error::new("A die has one number of sides.", self.span_from(start)));
            };
            return self.amount(sides, start, limits::check_sides, 1).map(Sides::Numbered);
        }
        let is_fudge = self.cursor.peek() == 'f';
        let name = self.cursor.past("fate").or(self.cursor.past("fudge"));
        self.cursor = name.unwrap_or(self.cursor.next());
        Ok(if is_fudge { Sides::Fudge } else { Sides::Numbered(Amount::Fixed(100)) })
    }

    /// A computed count or number of sides, every value of which must pass `check`.
    fn amount(
        &mut self,
        node: Node,
        start: usize,
        check: fn(i64) -> Result<u32, Error>,
        smallest: i64,
    ) -> Result<Amount, Error> {
        let (least, most) = self.bounds(&node, start)?.rounded_down();
        let span = self.span_from(start);
        let refuse = |error: Error| {
            let hint = if node.has_dice() && least.is_none_or(|least| least < smallest) {
                format!(" Put it inside max({smallest}, …) to rule that out.")
            } else {
                String::new()
            };
            Error::new(format!("{error}{hint}"), span.clone())
        };
        let least = check(least.unwrap_or(i64::MIN)).map_err(refuse)?;
        let most = most.map(check).transpose().map_err(refuse)?;
        if !node.has_dice() {
            return Ok(Amount::Fixed(least));
        }
        Ok(Amount::Computed(Box::new(Computed { node, least, most })))
    }
}
