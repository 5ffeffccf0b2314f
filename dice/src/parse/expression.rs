//! Arithmetic, from the loosest operator to the tightest.

use super::Parser;
use super::cursor::Cursor;
use crate::Error;
use crate::limits::DICE_ASKED;
use crate::odds::{Bounds, Budget, Survey};
use crate::ratio::Ratio;
use crate::tree::{End, Function, Node, Operator, Term};

#[derive(Clone, Copy)]
pub(super) enum Callee {
    One(Function),
    Many(End),
}

pub(super) const FUNCTIONS: [(&str, Callee); 6] = [
    ("floor", Callee::One(Function::Floor)),
    ("ceil", Callee::One(Function::Ceil)),
    ("round", Callee::One(Function::Round)),
    ("abs", Callee::One(Function::Abs)),
    ("min", Callee::Many(End::Lowest)),
    ("max", Callee::Many(End::Highest)),
];

/// The function that is called here, and the place of its opening bracket.
pub(super) fn call_at(cursor: Cursor) -> Option<(Callee, Cursor)> {
    FUNCTIONS.into_iter().find_map(|(name, callee)| {
        let bracket = cursor.past(name)?.after_spaces();
        (bracket.peek() == '(').then_some((callee, bracket))
    })
}

impl Parser<'_, '_> {
    /// One side of a roll, within the limits.
    pub(super) fn checked_expression(&mut self) -> Result<Node, Error> {
        let start = self.cursor.after_spaces().position();
        if self.operand_read_ahead.is_none() {
            self.doubt_opening_sign();
        }
        let mut node = self.expression()?;
        self.apply_spelt_advantage(&mut node);
        let span = self.span_from(start);
        let refuse = |error: Error| error.at(span.clone());
        DICE_ASKED.check(node.dice_asked()).map_err(refuse)?;
        if self.context.may_overflow {
            let mut survey = Survey { budget: &mut Budget::none(), known: &mut self.context.known };
            Bounds::find(&node, &mut survey).map_err(refuse)?;
        }
        Ok(node)
    }

    pub(super) fn expression(&mut self) -> Result<Node, Error> {
        let outer_advantage = self.advantage.take();
        let mut node = self.sum()?;
        if let Some((comparison, after)) = self.cursor.after_spaces().comparison() {
            self.doubt_strict(self.cursor.after_spaces());
            self.cursor = after;
            node = Node::Test(Box::new(node), comparison, Box::new(self.target()?));
        }
        self.apply_advantage(&mut node)?;
        self.advantage = outer_advantage;
        Ok(node)
    }

    /// A sum that a roll is compared with. Words after it start a comment.
    pub(super) fn target(&mut self) -> Result<Node, Error> {
        let took_word_labels = std::mem::take(&mut self.takes_word_labels);
        let node = self.sum();
        self.takes_word_labels = took_word_labels;
        node
    }

    fn sum(&mut self) -> Result<Node, Error> {
        let was_later_term = std::mem::take(&mut self.is_later_term);
        let followed_count = std::mem::take(&mut self.follows_count);
        let mut node = self.product()?;
        let mut terms: Vec<Term> = Vec::new();
        let (mut may_count_total, mut has_labels) = (true, false);
        loop {
            let ahead = self.cursor.after_spaces();
            let last = terms.last_mut().map_or(&mut node, |term| &mut term.node);
            let operator = match ahead.peek() {
                '+' => Operator::Add,
                '-' if !self.is_at_markup(ahead) => Operator::Subtract,
                _ if self.word_label(last, has_labels) => {
                    has_labels = true;
                    self.read_advantage()?;
                    continue;
                }
                't' | 'f' if std::mem::take(&mut may_count_total) => {
                    let total = chain(Node::Sum, Operator::Add, std::mem::take(&mut terms), node);
                    node = self.count_total(total)?;
                    self.read_advantage()?;
                    continue;
                }
                _ => break,
            };
            self.doubt_doubled_sign(ahead, last);
            self.follows_count |= counts(last);
            let sums_dice = !self.follows_count && matches!(last, Node::Pool(_));
            let end_of_last = self.cursor.position();
            self.cursor = ahead.next();
            self.is_later_term = true;
            let node = self.product()?;
            if sums_dice && let Some(pool) = node.as_pool().filter(|_| counts(&node)) {
                self.doubt_half_counted(end_of_last, pool);
            }
            push(&mut terms, Term { operator, node });
        }
        (self.is_later_term, self.follows_count) = (was_later_term, followed_count);
        Ok(chain(Node::Sum, Operator::Add, terms, node))
    }

    fn product(&mut self) -> Result<Node, Error> {
        let first = self.signed()?;
        let mut terms = Vec::new();
        loop {
            self.read_advantage()?;
            let ahead = self.cursor.after_spaces();
            let after = ahead.next();
            let (operator, after) = match ahead.peek() {
                '*' if self.is_at_markup(ahead) => break,
                '*' if after.peek() == '*' => return Err(self.unexpected()),
                '*' => (Operator::Multiply, after),
                '/' if after.peek() == '/' => (Operator::FloorDivide, after.next()),
                '/' => (Operator::Divide, after),
                '%' => (Operator::Remainder, after),
                'x' if self.is_at_operand(after.after_spaces()) => (Operator::Multiply, after),
                _ => break,
            };
            let sign = ahead.position()..after.position();
            match ahead.peek() {
                '/' if operator == Operator::Divide => {
                    self.doubt_or("rounding at once", sign, "//")
                }
                'x' if self.last_pool_end == Some(sign.start) && after.is_at_digit() => {
                    self.doubt_or("an explosion on that face", sign, "x=");
                }
                'x' | '/' => self.doubt(),
                _ => {}
            }
            self.context.may_overflow = true;
            self.cursor = after;
            let node = self.signed()?;
            if operator != Operator::Multiply {
                self.check_divisor(&node, after.after_spaces().position())?;
            }
            push(&mut terms, Term { operator, node });
        }
        Ok(chain(Node::Product, Operator::Multiply, terms, first))
    }

    fn check_divisor(&mut self, divisor: &Node, start: usize) -> Result<(), Error> {
        if self.bounds(divisor, start)?.may_be(divisor, Ratio::ZERO, &mut self.context.survey()) {
            let hint = if divisor.has_dice() {
                " Put it inside max(1, …) to rule that out."
            } else {
                ""
            };
            return Err(Error::new(
                format!("This divisor can be zero.{hint}"),
                self.span_from(start),
            ));
        }
        Ok(())
    }

    fn signed(&mut self) -> Result<Node, Error> {
        if let Some(node) = self.operand_read_ahead.take() {
            return self.bracketed_value(node, self.cursor.position());
        }
        let mut is_negative = false;
        loop {
            self.cursor = self.cursor.after_spaces();
            match self.cursor.peek() {
                '-' => is_negative = !is_negative,
                '+' => {}
                _ => break,
            }
            self.cursor = self.cursor.next();
        }
        Ok(match self.operand()? {
            node if !is_negative => node,
            Node::Number(number) => Node::Number(number.negated()?),
            node => Node::Negate(Box::new(node)),
        })
    }

    fn operand(&mut self) -> Result<Node, Error> {
        let start = self.cursor.position();
        match self.cursor.peek() {
            '(' | '{' => self.brackets(),
            '[' if self.cursor.next().peek() == '[' => self.double_brackets(),
            _ if self.cursor.is_at_dice() && self.macro_at(self.cursor).is_none() => {
                self.plain_dice()
            }
            _ if self.cursor.is_at_digit() || self.cursor.is_at_decimals() => self.number(),
            _ => {
                if let Some((callee, bracket)) = call_at(self.cursor) {
                    self.cursor = bracket;
                    self.call(callee, start)
                } else if let Some(node) = self.macro_operand()? {
                    self.bracketed_value(node, start)
                } else if self.cursor.is_at_die() {
                    self.plain_dice()
                } else {
                    Err(self.missing_operand())
                }
            }
        }
    }

    /// Whether a number, dice, a call or a saved roll starts here, perhaps in brackets.
    pub(super) fn is_at_operand(&self, cursor: Cursor) -> bool {
        let cursor = match cursor.peek() {
            '(' | '{' => cursor.after(|it| matches!(it, '(' | '{' | ' ' | '+' | '-')),
            _ => cursor.past("[[").map_or(cursor, Cursor::after_spaces),
        };
        cursor.is_at_digit()
            || cursor.is_at_decimals()
            || cursor.is_at_dice()
            || call_at(cursor).is_some()
            || self.macro_at(cursor).is_some()
    }

    fn number(&mut self) -> Result<Node, Error> {
        let start = self.cursor.position();
        self.cursor = self.cursor.after_digits();
        let number = if self.cursor.is_at_decimals() {
            let whole = self.cursor.plain_since(start);
            let point = self.cursor.next();
            self.cursor = point.after_digits();
            decimal(&whole, &self.cursor.plain_since(point.position()))
        } else {
            self.cursor.plain_since(start).parse().ok().map(Ratio::whole)
        };
        let number = number.ok_or_else(|| Error::overflow().at(self.span_from(start)))?;
        self.context.may_overflow |= number.as_whole().is_none_or(|it| it > i32::MAX.into());
        self.labelled(Node::Number(number))
    }

    fn call(&mut self, callee: Callee, start: usize) -> Result<Node, Error> {
        let arguments = self.list()?.members;
        let node = match callee {
            Callee::Many(end) => Node::Extreme(end, arguments),
            Callee::One(function) => match <[Node; 1]>::try_from(arguments) {
                Ok([argument]) => Node::Call(function, Box::new(argument)),
                Err(_) => {
                    return Err(Error::new(
                        "This function takes one value.",
                        self.span_from(start),
                    ));
                }
            },
        };
        if self.cursor.is_at_die() { self.computed_dice(node, start) } else { self.labelled(node) }
    }
}

/// Whether it is a pool that counts its dice.
fn counts(node: &Node) -> bool {
    node.as_pool().is_some_and(|pool| pool.modifiers().scoring.tally.is_some())
}

/// Starts with room for a usual sum, which is quicker than growing to it.
fn push(terms: &mut Vec<Term>, term: Term) {
    if terms.capacity() == 0 {
        *terms = Vec::with_capacity(4);
    }
    terms.push(term);
}

/// Puts `first` ahead of `terms`, if there are any.
fn chain(
    build: fn(Vec<Term>) -> Node,
    operator: Operator,
    mut terms: Vec<Term>,
    first: Node,
) -> Node {
    if terms.is_empty() {
        return first;
    }
    terms.insert(0, Term { operator, node: first });
    build(terms)
}

fn decimal(whole: &str, decimals: &str) -> Option<Ratio> {
    let decimals = decimals.trim_end_matches('0');
    let numerator: i64 = format!("0{whole}{decimals}").parse().ok()?;
    let denominator = 10_i64.checked_pow(decimals.len().try_into().ok()?)?;
    Ratio::new(numerator.into(), denominator.into()).ok()
}
