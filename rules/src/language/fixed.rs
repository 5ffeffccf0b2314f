//! What some gear's formulas come to whoever uses it, on whom and when. Most weapons' are fixed.

use super::gear::Gear;
use super::price::{Price, add_to};
use super::program::Program;
use super::tree::Node;
use super::value::Val;

pub(super) struct Fixed {
    pub(super) fields: Vec<Field>,
    /// What its action costs, if that is fixed and so is that its `needs` holds.
    pub(super) price: Option<Price>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Is(Val),
    /// It always meets dice.
    Rolled,
    Varies,
}

impl Program {
    #[inline]
    pub(super) fn fixed<'g>(&self, gear: &'g Gear) -> &'g Fixed {
        gear.fixed.get_or_init(|| self.find_fixed(gear))
    }

    fn find_fixed(&self, gear: &Gear) -> Fixed {
        let mut fields = vec![Field::Varies; self.fields.len()];
        // Fields read each other in any order. Each pass fixes one more at least, or is the last.
        loop {
            let next =
                (0..fields.len()).map(|index| match self.field(Some(gear), index).formula() {
                    Some(node) if always_rolls(node) => Field::Rolled,
                    node => node
                        .and_then(|node| value(node, &fields))
                        .map_or(Field::Varies, |value| Field::Is(value.settled())),
                });
            let next: Vec<Field> = next.collect();
            if next == fields {
                return Fixed { price: self.fixed_price(gear, &fields), fields };
            }
            fields = next;
        }
    }

    fn fixed_price(&self, gear: &Gear, fields: &[Field]) -> Option<Price> {
        let (code, mut price) = (&self.actions[gear.action?], Price::new());
        for (pool, node) in code.cost.iter().chain(&gear.cost) {
            add_to(&mut price, *pool, value(node, fields)?.floor());
        }
        let is_met = code.needs.as_ref().map_or(Some(1), |it| Some(value(it, fields)?.floor()))?;
        (is_met != 0).then_some(price)
    }
}

fn always_rolls(node: &Node) -> bool {
    match node {
        Node::Sum(terms) => terms.iter().any(|term| always_rolls(&term.node)),
        other => matches!(other, Node::Dice(_)),
    }
}

fn value(node: &Node, fields: &[Field]) -> Option<Val> {
    let of = |node: &Node| value(node, fields);
    match node {
        Node::Number(plain) | Node::Word(plain, _) => Some(*plain),
        Node::Field(index) => match fields.get(*index)? {
            Field::Is(value) => Some(*value),
            _ => None,
        },
        Node::Not(node) => Some((!of(node)?.is_true()).into()),
        Node::Sum(terms) => {
            terms.iter().try_fold(Val::ZERO, |sum, term| Some(term.added(of(&term.node)?, sum)))
        }
        Node::Pair(operator, pair) => Some(operator.apply(of(&pair[0])?, of(&pair[1])?)),
        Node::If(nodes) => of(if of(&nodes[0])?.is_true() { &nodes[1] } else { &nodes[2] }),
        _ => None,
    }
}
