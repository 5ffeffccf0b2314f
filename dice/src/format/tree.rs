//! Walks a tree, writing the brackets that it needs and no others.

use super::{Dialect, Sink, dice, modifiers, words};
use crate::Mark;
use crate::ratio::Ratio;
use crate::rolled::{Outcome, Record};
use crate::tree::pool::{Amount, Pool, Scoring, Sides};
use crate::tree::{End, Function, Group, Node, Operator, Term};

pub(super) struct Writer<'a, S: ?Sized> {
    sink: &'a mut S,
    dialect: Dialect,
    record: &'a Record,
    pool_ends: std::slice::Iter<'a, usize>,
    members: std::slice::Iter<'a, Outcome>,
    dice_written: usize,
    is_dropped: bool,
}

/// How tightly a node holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Test,
    Sum,
    Product,
    Negative,
    Labelled,
    Atom,
}

impl<'a, S: Sink + ?Sized> Writer<'a, S> {
    pub(super) fn new(sink: &'a mut S, dialect: Dialect, record: &'a Record) -> Self {
        let (pool_ends, members) = (record.pool_ends.iter(), record.members.iter());
        Self { sink, dialect, record, pool_ends, members, dice_written: 0, is_dropped: false }
    }

    pub(super) fn node(&mut self, node: &Node) {
        match self.shown(node) {
            Node::Number(number) => self.number(*number),
            Node::Pool(pool) => self.pool(pool),
            Node::Negate(node) => {
                self.sink.plain("-");
                self.operand(node, Binding::Labelled);
            }
            Node::Sum(terms) => self.terms(terms, Binding::Sum, Binding::Product),
            Node::Product(terms) => self.terms(terms, Binding::Product, Binding::Negative),
            Node::Test(left, comparison, right) => {
                self.operand(left, Binding::Sum);
                self.sink.plain(" ");
                self.sink.plain(match self.dialect {
                    Dialect::Words => words::comparison(*comparison),
                    _ => modifiers::symbol(*comparison),
                });
                self.sink.plain(" ");
                self.operand(right, Binding::Sum);
                if self.dialect == Dialect::Words {
                    self.sink.plain(" (1 if so, else 0)");
                }
            }
            Node::Call(function, node) => {
                let name = match function {
                    Function::Floor => "floor(",
                    Function::Ceil => "ceil(",
                    Function::Round => "round(",
                    Function::Abs => "abs(",
                };
                self.list(name, std::slice::from_ref(node), ", ", ")");
            }
            Node::Extreme(End::Lowest, nodes) => self.list("min(", nodes, ", ", ")"),
            Node::Extreme(End::Highest, nodes) => self.list("max(", nodes, ", ", ")"),
            Node::Totals(group) => self.totals(group),
            Node::Merged(group) => {
                self.list("{", &group.members, " + ", "}");
                self.scoring(&group.scoring, "dice");
            }
            Node::Labelled(node, label) => {
                self.operand(node, Binding::Labelled);
                self.sink.plain(if self.dialect == Dialect::Working { " [" } else { "[" });
                self.sink.piece(Mark::Label, label);
                self.sink.plain("]");
            }
        }
    }

    fn shown<'n>(&self, node: &'n Node) -> &'n Node {
        match self.dialect {
            Dialect::Canonical | Dialect::Working => node,
            Dialect::Bare | Dialect::Words => node.unlabelled(),
        }
    }

    fn operand(&mut self, node: &Node, needed: Binding) {
        let binding = match self.shown(node) {
            Node::Test(..) => Binding::Test,
            Node::Sum(_) => Binding::Sum,
            Node::Product(_) => Binding::Product,
            Node::Negate(_) => Binding::Negative,
            Node::Number(number) if *number < Ratio::ZERO => Binding::Negative,
            Node::Labelled(..) => Binding::Labelled,
            _ => Binding::Atom,
        };
        if binding < needed {
            self.list("(", std::slice::from_ref(node), "", ")");
        } else {
            self.node(node);
        }
    }

    fn terms(&mut self, terms: &[Term], first: Binding, others: Binding) {
        for (index, term) in terms.iter().enumerate() {
            if index > 0 {
                self.sink.plain(match (term.operator, self.dialect) {
                    (Operator::Add, _) => " + ",
                    (Operator::Subtract, _) => " - ",
                    (Operator::Multiply, Dialect::Words) => " times ",
                    (Operator::Multiply, Dialect::Working) => " × ",
                    (Operator::Multiply, _) => " * ",
                    (Operator::Divide, _) => " / ",
                    (Operator::FloorDivide, _) => " // ",
                    (Operator::Remainder, Dialect::Words) => " modulo ",
                    (Operator::Remainder, _) => " % ",
                });
            }
            self.operand(&term.node, if index == 0 { first } else { others });
        }
    }

    fn list(&mut self, open: &str, nodes: &[Node], separator: &str, close: &str) {
        for (index, node) in nodes.iter().enumerate() {
            self.sink.plain(if index == 0 { open } else { separator });
            self.node(node);
        }
        self.sink.plain(close);
    }

    #[inline]
    fn number(&mut self, number: Ratio) {
        let mark = if self.is_dropped { Mark::Dropped } else { Mark::Plain };
        match number.as_whole() {
            Some(whole) => self.sink.number(mark, whole),
            None => self.sink.piece(mark, &decimal(number)),
        }
    }

    fn totals(&mut self, group: &Group) {
        let was_dropped = self.is_dropped;
        for (index, member) in group.members.iter().enumerate() {
            self.sink.plain(if index == 0 { "{" } else { ", " });
            let outcome = self.members.next().copied().unwrap_or(Outcome::Kept);
            self.is_dropped = was_dropped || outcome == Outcome::Dropped;
            self.node(member);
            dice::tick(self.sink, outcome);
        }
        self.is_dropped = was_dropped;
        // Without the comma, the modifiers of a lone member would work on its dice.
        self.sink.plain(if group.members.len() == 1 { ",}" } else { "}" });
        self.scoring(&group.scoring, "totals");
    }

    fn scoring(&mut self, scoring: &Scoring, things: &str) {
        match self.dialect {
            Dialect::Words => self.sink.plain(&words::group(scoring, things)),
            _ => modifiers::scoring(self.sink, scoring, false),
        }
    }

    fn pool(&mut self, pool: &Pool) {
        self.amount(&pool.count);
        self.sink.plain("d");
        match &pool.sides {
            Sides::Numbered(sides) => self.amount(sides),
            Sides::Fudge => self.sink.plain("F"),
        }
        if pool.modifiers.is_some() {
            match self.dialect {
                Dialect::Words => self.sink.plain(&words::pool(pool)),
                dialect => modifiers::pool(self.sink, pool, dialect),
            }
        }
        if let Some(&end) = self.pool_ends.next() {
            let rolled = self.record.dice.get(self.dice_written..end).unwrap_or_default();
            dice::list(self.sink, rolled, pool.modifiers().sort);
            self.dice_written = end;
        }
    }

    fn amount(&mut self, amount: &Amount) {
        match amount {
            Amount::Fixed(amount) => self.sink.number(Mark::Plain, (*amount).into()),
            Amount::Computed(it) => self.list("(", std::slice::from_ref(&it.node), "", ")"),
        }
    }
}

/// The fractions in a tree were all typed as decimals, so their digits come to an end.
fn decimal(number: Ratio) -> String {
    let (numerator, denominator) = number.parts();
    let sign = if numerator < 0 { "-" } else { "" };
    let mut text = format!("{sign}{}.", numerator.abs() / denominator);
    let mut rest = numerator.abs() % denominator;
    while rest != 0 {
        text += itoa::Buffer::new().format(rest * 10 / denominator);
        rest = rest * 10 % denominator;
    }
    text
}
