//! The exact table of a pool, and of pools merged in braces.

use super::budget::{Budget, Halt};
use super::dense::Dense;
use super::kinds::Kinds;
use super::ranked::{self, Face, Member};
use super::solver::Solver;
use super::table::merged;
use crate::Error;
use crate::limits;
use crate::ratio::Ratio;
use crate::tree::Group;
use crate::tree::pool::{Amount, FUDGE_FACES, Faces, Pool, Scoring, Sides};

impl Solver<'_> {
    pub(super) fn pool(&mut self, pool: &Pool) -> Result<Dense, Halt> {
        let counts = self.amounts(&pool.count, limits::check_count)?;
        let sizes = self.faces(&pool.sides)?;
        if let (None, [(faces, _)], [(count, _)]) = (&pool.modifiers, &sizes[..], &counts[..]) {
            return Dense::uniform(faces, self.budget)?.power(*count, self.budget);
        }
        let scoring = &pool.modifiers().scoring;
        let mut mixture = Dense::default();
        for (faces, chance) in sizes {
            let mut kinds = Kinds::of(&faces, pool.modifiers(), self.budget)?;
            let sum = if scoring.selections.is_empty() {
                if scoring.tally.is_some() {
                    kinds = kinds.map(|value| scoring.score_die(value), self.budget)?;
                }
                sum_of_all(&kinds, &counts, self.budget)?
            } else {
                let member = member(pool, &kinds, &counts, scoring, self.budget)?;
                ranked::sum(vec![member], &Scoring::default(), self.budget)?
            };
            mixture.add(&sum, 0, chance, self.budget)?;
        }
        Ok(mixture)
    }

    pub(super) fn merged(&mut self, group: &Group) -> Result<Dense, Halt> {
        let mut members = Vec::new();
        for pool in group.pools() {
            let kinds = Kinds::of(&pool.sides.fewest(), pool.modifiers(), self.budget)?;
            members.push(member(
                pool,
                &kinds,
                &[(pool.count.least(), 1.0)],
                &group.scoring,
                self.budget,
            )?);
        }
        if !group.scoring.selections.is_empty() {
            return ranked::sum(members, &group.scoring, self.budget);
        }
        members.into_iter().try_fold(Dense::point(0, 1.0), |sum, member| {
            sum.convolve(&ranked::sum(vec![member], &group.scoring, self.budget)?, self.budget)
        })
    }

    /// The possible amounts, ascending. A computed one can pass the limit only in an endless tail.
    pub(super) fn amounts(
        &mut self,
        amount: &Amount,
        check: fn(i64) -> Result<u32, Error>,
    ) -> Result<Vec<(u32, f64)>, Halt> {
        let table = match amount {
            Amount::Fixed(amount) => return Ok(vec![(check((*amount).into())?, 1.0)]),
            Amount::Computed(computed) => self.table(&computed.node)?,
        };
        let amounts = table.entries().iter().map(|(value, chance)| {
            let amount = u32::try_from(value.floor()).map_err(|_| Halt::OverBudget)?;
            Ok((amount, *chance))
        });
        amounts.collect::<Result<_, _>>().map(merged)
    }

    pub(super) fn faces(&mut self, sides: &Sides) -> Result<Vec<(Faces, f64)>, Halt> {
        let Sides::Numbered(sides) = sides else { return Ok(vec![(FUDGE_FACES, 1.0)]) };
        let amounts = self.amounts(sides, limits::check_sides)?;
        Ok(amounts.into_iter().map(|(sides, chance)| (1..=sides.into(), chance)).collect())
    }
}

/// The sum of every die, for a count that is one of `counts`.
fn sum_of_all(kinds: &Kinds, counts: &[(u32, f64)], budget: &mut Budget) -> Result<Dense, Halt> {
    if kinds.adds_once {
        return sum_adding_once(kinds, counts, budget);
    }
    let die = kinds.chain(budget)?;
    let (mut mixture, mut sum, mut dice) = (Dense::default(), Dense::point(0, 1.0), 0);
    for &(count, chance) in counts {
        sum = sum.convolve(&die.power(count - dice, budget)?, budget)?;
        dice = count;
        mixture.add(&sum, 0, chance, budget)?;
    }
    Ok(mixture)
}

/// Follows two sums die by die: one where nothing has exploded yet, and one where something has.
fn sum_adding_once(
    kinds: &Kinds,
    counts: &[(u32, f64)],
    budget: &mut Budget,
) -> Result<Dense, Halt> {
    let mut any = kinds.first_calm.clone();
    any.add(&kinds.first_exploding, 0, 1.0, budget)?;
    let with_added = kinds.first_exploding.convolve(&kinds.added_calm, budget)?;
    let (mut calm, mut exploded) = (Dense::point(0, 1.0), Dense::default());
    let (mut mixture, mut dice) = (Dense::default(), 0);
    for &(count, chance) in counts {
        for _ in dice..count {
            budget.spend(1, 200)?;
            exploded = exploded.convolve(&any, budget)?;
            exploded.add(&calm.convolve(&with_added, budget)?, 0, 1.0, budget)?;
            calm = calm.convolve(&kinds.first_calm, budget)?;
        }
        dice = count;
        mixture.add(&calm, 0, chance, budget)?;
        mixture.add(&exploded, 0, chance, budget)?;
    }
    Ok(mixture)
}

fn member<'a>(
    pool: &'a Pool,
    kinds: &Kinds,
    counts: &[(u32, f64)],
    scoring: &Scoring,
    budget: &mut Budget,
) -> Result<Member<'a>, Halt> {
    budget.spend(kinds.all().iter().map(|kind| kind.len()).sum(), ranked::FACE)?;
    let face = |(value, chance)| Face {
        rank: Ratio::whole(value),
        score: scoring.score_die(value),
        chance,
    };
    let mut cases = Vec::new();
    for &(count, weight) in counts {
        let each = kinds.cases(count, budget)?.into_iter();
        cases.extend(each.map(|(dice, chance)| (dice, chance * weight)));
    }
    let kinds = kinds.all().map(|kind| kind.entries().map(face).collect()).to_vec();
    Ok(Member { kinds, cases, scoring: &pool.modifiers().scoring })
}
