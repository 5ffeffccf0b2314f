//! Splits a pool's dice into kinds, within each of which the dice are alike and independent.

use super::budget::{Budget, Halt};
use super::dense::{Dense, NEGLIGIBLE, binomial};
use crate::tree::pool::{Faces, Modifiers, Style};

/// The steps that it costs to work out and hold one way in which a pool can split.
const CASE: u64 = 1_500;

/// The values of one die, by whether it was asked for or added, and by whether it explodes.
/// The chances of the two first kinds add up to 1, as do those of the two added kinds.
#[derive(Default)]
pub(super) struct Kinds {
    pub(super) first_calm: Dense,
    pub(super) first_exploding: Dense,
    pub(super) added_calm: Dense,
    pub(super) added_exploding: Dense,
    /// The whole pool adds at most one die.
    pub(super) adds_once: bool,
}

impl Kinds {
    /// With rerolls, compounding and clamps applied.
    pub(super) fn of(
        faces: &Faces,
        modifiers: &Modifiers,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let sides = (faces.end() - faces.start() + 1) as usize;
        let conditions = modifiers.reroll_once.len()
            + modifiers.reroll_always.len()
            + modifiers.explosion.as_ref().map_or(0, |explosion| 1 + explosion.on.len());
        budget.spend(sides + 20, 60 + 60 * conditions as u64)?;

        let standing = faces.clone().filter(|face| !modifiers.rerolls_always(*face));
        let each = (standing.clone().count() as f64).recip();
        let second_try =
            standing.clone().filter(|it| modifiers.rerolls_once(*it)).count() as f64 * each;
        let chance = move |face| each * (second_try + f64::from(!modifiers.rerolls_once(face)));
        let mut first = |explodes| {
            let faces =
                standing.clone().filter(|face| modifiers.explodes(*face, faces) == explodes);
            Dense::collect(faces.map(|face| (face, chance(face))), budget)
        };
        let mut kinds =
            Self { first_calm: first(false)?, first_exploding: first(true)?, ..Self::default() };

        if let Some(style) = modifiers.style() {
            let is_endless = matches!(style, Style::Endless { .. });
            let mut added = |explodes| {
                let goes_on = |face: &i64| is_endless && modifiers.explodes(*face, faces);
                let faces = faces.clone().filter(|face| goes_on(face) == explodes);
                let value = |face| (face - modifiers.penalty(), (sides as f64).recip());
                Dense::collect(faces.map(value), budget)
            };
            (kinds.added_calm, kinds.added_exploding) = (added(false)?, added(true)?);
            kinds.adds_once = style == Style::OncePerPool;
        }
        if modifiers.compounds() {
            kinds = Self { first_calm: kinds.chain(budget)?, ..Self::default() };
        }
        if modifiers.minimum.is_some() || modifiers.maximum.is_some() {
            kinds = kinds.map(|value| modifiers.clamp(value), budget)?;
        }
        Ok(kinds)
    }

    pub(super) fn all(&self) -> [&Dense; 4] {
        [&self.first_calm, &self.first_exploding, &self.added_calm, &self.added_exploding]
    }

    pub(super) fn map(
        &self,
        function: impl Fn(i64) -> i64 + Copy,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        Ok(Self {
            first_calm: self.first_calm.map(function, budget)?,
            first_exploding: self.first_exploding.map(function, budget)?,
            added_calm: self.added_calm.map(function, budget)?,
            added_exploding: self.added_exploding.map(function, budget)?,
            adds_once: self.adds_once,
        })
    }

    /// The sum of one die and all that it sets off.
    pub(super) fn chain(&self, budget: &mut Budget) -> Result<Dense, Halt> {
        let mut exploded = Dense::default();
        let mut going_on = self.first_exploding.clone();
        while going_on.mass() > NEGLIGIBLE {
            exploded.add(&going_on, 0, 1.0, budget)?;
            going_on = going_on.convolve(&self.added_exploding, budget)?;
        }
        let mut sum = exploded.convolve(&self.added_calm, budget)?;
        sum.add(&self.first_calm, 0, 1.0, budget)?;
        sum.trim();
        Ok(sum)
    }

    /// The chance that a die that was asked for explodes.
    pub(super) fn first_explodes(&self) -> f64 {
        let exploding = self.first_exploding.mass();
        exploding / (exploding + self.first_calm.mass())
    }

    /// How many dice of each kind a pool of `count` can end up with, and how likely that is.
    pub(super) fn cases(
        &self,
        count: u32,
        budget: &mut Budget,
    ) -> Result<Vec<(Vec<u32>, f64)>, Halt> {
        budget.spend(count as usize + 10, 30)?;
        let (goes_on, stops) = (self.added_exploding.mass(), self.added_calm.mass());
        let mut cases = Vec::new();
        for (exploding, chance) in (0..).zip(binomial(count, self.first_explodes())) {
            let added = if self.adds_once { exploding.min(1) } else { exploding };
            if chance < NEGLIGIBLE {
                continue;
            }
            if exploding == 0 || goes_on == 0.0 {
                budget.spend(1, CASE)?;
                cases.push((vec![count - exploding, exploding, added, 0], chance));
                continue;
            }
            // The added dice that explode are negative binomial. Logarithms keep off underflow.
            let mut log_chance = chance.ln() + f64::from(exploding) * stops.ln();
            for more in 0.. {
                budget.spend(1, CASE)?;
                let step = goes_on * f64::from(exploding + more) / f64::from(more + 1);
                if log_chance.exp() >= NEGLIGIBLE {
                    cases.push((vec![count - exploding, exploding, added, more], log_chance.exp()));
                } else if step < 1.0 {
                    break;
                }
                log_chance += step.ln();
            }
        }
        Ok(cases)
    }
}
