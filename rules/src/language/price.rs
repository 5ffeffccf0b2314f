//! What an action or a reaction costs.

use smallvec::SmallVec;

use super::eval::{Eval, Scope};
use super::program::Amounts;
use crate::model::field::Slot;
use crate::model::unit::Unit;

/// What is to be paid from each pool.
pub(super) type Price = SmallVec<[(Slot, i64); 2]>;

impl Eval<'_> {
    /// What some costs come to together. One that is 0 or less is left out.
    pub(super) fn price<'c>(
        &mut self,
        costs: impl IntoIterator<Item = &'c Amounts>,
        at: &Scope<'_>,
    ) -> Price {
        let mut price = Price::new();
        for (pool, node) in costs.into_iter().flatten() {
            add_to(&mut price, *pool, self.value(node, at).floor());
        }
        price
    }
}

pub(super) fn add_to(price: &mut Price, pool: Slot, amount: i64) {
    match price.iter_mut().find(|(known, _)| *known == pool) {
        _ if amount <= 0 => {}
        Some((_, sum)) => *sum = sum.saturating_add(amount),
        None => price.push((pool, amount)),
    }
}

/// The first part of a price that a unit cannot pay.
pub(super) fn shortfall(unit: &Unit, price: &Price) -> Option<(Slot, i64)> {
    price.iter().copied().find(|(pool, amount)| unit.left(*pool).value < *amount)
}
