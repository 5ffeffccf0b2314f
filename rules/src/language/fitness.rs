//! Whether a unit is out or down, as far as its sheet can say in advance.
//!
//! Most games' `out` and `down` turn on nothing but the sheet and whether any health is left.

use super::program::{Holding, Program};
use super::tree::{Node, Operator};
use super::value::Val;
use crate::model::sheet::{Fitness, Sheet};

/// What a formula is sure to come to.
#[derive(Clone, Copy)]
enum Sure {
    Is(Val),
    /// A whole number above 0.
    Positive,
}

struct Foresight<'a> {
    program: &'a Program,
    sheet: &'a Sheet,
    has_health: bool,
}

impl Program {
    /// The state of any unit with this sheet. `None` if that may turn on more.
    pub(super) fn foreseen_fitness(&self, sheet: &Sheet, has_health: bool) -> Option<Fitness> {
        let foresight = Foresight { program: self, sheet, has_health };
        let holds = |node: &Node| foresight.value(node).map(|it| it.least().floor() != 0);
        if self.out.as_ref().map_or(Some(!has_health), holds)? {
            return Some(Fitness::Out);
        }
        let is_down = self.down.as_ref().map_or(Some(false), holds)?;
        Some(if is_down { Fitness::Down } else { Fitness::Standing })
    }
}

impl Sure {
    fn least(self) -> Val {
        if let Self::Is(value) = self { value } else { Val::whole(1) }
    }
}

impl Foresight<'_> {
    fn value(&self, node: &Node) -> Option<Sure> {
        let (program, sheet) = (self.program, self.sheet);
        Some(Sure::Is(match node {
            Node::Number(number) => *number,
            Node::Has(_, condition) => sheet.conditions.contains(condition).into(),
            Node::Pool(_, pool) if *pool == program.health => match self.has_health {
                true => return Some(Sure::Positive),
                false => Val::ZERO,
            },
            Node::Stat(_, stat) if matches!(program.stats[stat.0], Holding::Number(_)) => {
                Val::whole(Some(sheet.figure(*stat)).filter(|it| !it.is_live)?.number)
            }
            Node::Maximum(_, pool) => {
                Val::whole(Some(sheet.figure(*pool)).filter(|it| !it.is_live)?.number)
            }
            Node::Not(node) => (!self.is_true(node)?).into(),
            Node::Pair(operator, pair) => self.pair(*operator, pair)?,
            _ => return None,
        }))
    }

    fn is_true(&self, node: &Node) -> Option<bool> {
        Some(self.value(node)?.least().is_true())
    }

    fn pair(&self, operator: Operator, [left, right]: &[Node; 2]) -> Option<Val> {
        if let Operator::And | Operator::Or = operator {
            let (sides, decisive) =
                ([left, right].map(|it| self.is_true(it)), operator == Operator::Or);
            return match sides.contains(&Some(decisive)) {
                true => Some(decisive.into()),
                false => sides[0].and(sides[1]).map(Val::from),
            };
        }
        let compares = matches!(operator, Operator::Same | Operator::Other | Operator::Order(_));
        match (self.value(left)?, self.value(right)?) {
            (Sure::Is(left), Sure::Is(right)) => Some(operator.apply(left, right)),
            // Every number from 2 up compares alike with one that is below 2.
            (Sure::Positive, Sure::Is(right)) if compares && right.floor() < 2 => {
                let [one, more] = [1, 2].map(|left| operator.apply(Val::whole(left), right));
                (one == more).then_some(one)
            }
            _ => None,
        }
    }
}
