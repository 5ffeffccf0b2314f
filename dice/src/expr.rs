//! One number, written in dice notation.

use std::sync::Arc;

use crate::tree::Node;
use crate::tree::pool::{Amount, Pool, Sides};

/// An expression with one total, such as `4d6kh3 + 2` or `100`. Cloning it is cheap.
///
/// It may have `[labels]`, but no title, comment, repeat, `;`, `dc` or `vs`: for those, see
/// [`Roll`](crate::Roll). It displays in a canonical spelling that parses to the same meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(Arc<Node>);

impl Expr {
    /// A number with no dice.
    pub fn constant(number: i64) -> Self {
        Self::new(Node::whole(number))
    }

    /// The sum of `count` like dice. Numbers past the limits are refused when it is used.
    pub fn dice(count: u32, sides: u32) -> Self {
        let sides = Sides::Numbered(Amount::Fixed(sides));
        Self::new(Node::Pool(Pool { count: Amount::Fixed(count), sides, modifiers: None }))
    }

    /// Whether it names any dice, as opposed to plain arithmetic.
    pub fn has_dice(&self) -> bool {
        self.0.has_dice()
    }

    pub(crate) fn new(node: Node) -> Self {
        Self(Arc::new(node))
    }

    pub(crate) fn node(&self) -> &Node {
        &self.0
    }

    pub(crate) fn into_node(self) -> Node {
        Arc::unwrap_or_clone(self.0)
    }
}
