//! Expressions that are only some like dice and a number, which can be summed with no record.

use crate::Expr;
use crate::limits;
use crate::ratio::Ratio;
use crate::tree::pool::{Amount, Pool, Sides};
use crate::tree::{Node, Operator};

/// The most dice that count as plain. More may be past a limit, which only a real roll reports.
const MOST_DICE: u32 = 100;

impl Expr {
    /// Its number of dice, their sides and what is added, if it is no more than `2d6 + 3`.
    #[doc(hidden)]
    pub fn plain(&self) -> Option<(u32, u32, i64)> {
        match self.node() {
            Node::Number(number) => Some((0, 1, number.floor())),
            Node::Sum(terms) => {
                let [dice, bonus] = terms.as_slice() else { return None };
                let ((count, sides), Node::Number(number)) = (like_dice(&dice.node)?, &bonus.node)
                else {
                    return None;
                };
                let whole = Some(number.floor()).filter(|it| Ratio::whole(*it) == *number)?;
                let sign = if bonus.operator == Operator::Subtract { -1 } else { 1 };
                Some((count, sides, whole.checked_mul(sign)?))
            }
            node => like_dice(node).map(|(count, sides)| (count, sides, 0)),
        }
    }
}

fn like_dice(node: &Node) -> Option<(u32, u32)> {
    match node {
        Node::Pool(Pool {
            count: Amount::Fixed(count @ ..=MOST_DICE),
            sides: Sides::Numbered(Amount::Fixed(sides)),
            modifiers: None,
        }) => Some((*count, limits::check_sides((*sides).into()).ok()?)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::Expr;

    #[test]
    fn only_like_dice_and_a_whole_number_are_plain() {
        let plain = |text: &str| Expr::parse(text).unwrap().plain();
        assert_eq!(plain("2d6"), Some((2, 6, 0)));
        assert_eq!(plain("1d8+3"), Some((1, 8, 3)));
        assert_eq!(plain("1d8-3"), Some((1, 8, -3)));
        assert_eq!(plain("100"), Some((0, 1, 100)));
        for text in ["4d6k3", "1d6!", "1d6+1d4", "1d6*2", "4dF", "-1d6+2", "1d6+0.5", "1d6+1+1"] {
            assert_eq!(plain(text), None, "{text}");
        }
    }
}
