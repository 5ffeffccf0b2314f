//! The range of a pool, found by scoring its most extreme outcomes.
//!
//! Whatever has no limit (explosions, or a count or sides that explode) is given a huge one and
//! then twice that. An end that moves between the two is no end.

use super::Bounds;
use super::edge::Edge;
use crate::Error;
use crate::pool::{Faces, Pool, Scoring, Style};
use crate::ratio::Ratio;

/// More than all the numbers in a line's modifiers can add up to.
const HUGE: i64 = 1 << 28;

/// `outer` keeps and drops among the dice of all the pools, and `scoring` scores those left.
pub(super) fn bounds(pools: &[&Pool], outer: &Scoring, scoring: &Scoring) -> Result<Bounds, Error> {
    if let ([pool], true) = (pools, outer.is_plain())
        && let Some(bounds) = simple(pool)
    {
        return Ok(bounds);
    }
    let (near, far) =
        (extremes(pools, outer, scoring, HUGE), extremes(pools, outer, scoring, 2 * HUGE));
    let edge = |near, far, endless| {
        if near == far { Ratio::new(near, 1).map(Edge::At) } else { Ok(endless) }
    };
    Ok(Bounds {
        low: edge(near.0, far.0, Edge::Bottomless)?,
        high: edge(near.1, far.1, Edge::Topless)?,
    })
}

/// The common case: every face can be kept, and the kept dice are added up.
fn simple(pool: &Pool) -> Option<Bounds> {
    let modifiers = pool.modifiers();
    if modifiers.explosion.is_some()
        || modifiers.scoring.tally.is_some()
        || !modifiers.reroll_always.is_empty()
    {
        return None;
    }
    let kept = modifiers.scoring.kept_count(pool.count.fixed()?.into()) as i64;
    let faces = pool.sides.fixed()?;
    let total = |face: &i64| kept.checked_mul(modifiers.clamp(*face));
    Some(Bounds::between(total(faces.start())?, total(faces.end())?))
}

/// A few of the values, ascending, that each kind of die in a pool can have.
#[derive(Default)]
struct Reach {
    first_calm: Vec<i64>,
    first_exploding: Vec<i64>,
    added_calm: Vec<i64>,
    added_exploding: Vec<i64>,
}

/// Which of its values each kind of die takes.
#[derive(Clone, Copy)]
enum Pick {
    Worst,
    Best,
    AtMost(i64),
    AtLeast(i64),
}

/// Dice of one value, and how many there are.
type Run = (i64, u64);

fn extremes(pools: &[&Pool], outer: &Scoring, scoring: &Scoring, huge: i64) -> (i128, i128) {
    let mut picks = vec![Pick::Worst, Pick::Best];
    if !outer.selections.is_empty()
        || pools.iter().any(|it| !it.modifiers().scoring.selections.is_empty())
    {
        let turns = scoring.conditions().flat_map(|it| it.number - 1..=it.number + 1);
        picks.extend(turns.flat_map(|value| [Pick::AtMost(value), Pick::AtLeast(value)]));
    }
    let explodes = pools.iter().any(|pool| pool.modifiers().explosion.is_some());
    // How many of the first dice explode, and how many added dice do.
    let bursts = [(0, 0), (1, 0), (1, huge as u64), (u64::MAX, 0), (u64::MAX, huge as u64)];
    let bursts = &bursts[..if explodes { bursts.len() } else { 1 }];
    let choices = |varies: fn(&Pool) -> bool| {
        [false, true].into_iter().take(1 + usize::from(pools.iter().any(|pool| varies(pool))))
    };

    let (mut low, mut high) = (i128::MAX, i128::MIN);
    for most_sides in choices(|pool| pool.sides.fixed().is_none()) {
        let faces =
            |pool: &Pool| if most_sides { pool.sides.most(huge) } else { pool.sides.fewest() };
        let reaches: Vec<_> =
            pools.iter().map(|it| Reach::of(it, &faces(it), scoring, huge)).collect();
        for most_dice in choices(|pool| pool.count.fixed().is_none()) {
            for (&burst, &pick) in
                bursts.iter().flat_map(|it| picks.iter().map(move |pick| (it, pick)))
            {
                let mut runs = Vec::new();
                for (pool, reach) in pools.iter().zip(&reaches) {
                    let most = pool.count.most().map_or(huge as u64, u64::from);
                    let count = if most_dice { most } else { pool.count.least().into() };
                    let own = reach.runs(pool, count, burst, |values| pick.among(values, scoring));
                    runs.extend(kept(own, &pool.modifiers().scoring));
                }
                let score =
                    |(value, count): Run| i128::from(scoring.score_die(value)) * i128::from(count);
                let total = kept(runs, outer).map(score).sum();
                (low, high) = (low.min(total), high.max(total));
            }
        }
    }
    (low, high)
}

fn kept(mut runs: Vec<Run>, scoring: &Scoring) -> impl Iterator<Item = Run> + use<> {
    runs.sort_unstable();
    let kept = scoring.kept(runs.iter().map(|(_, count)| count).sum());
    runs.into_iter().scan(0, move |rank: &mut u64, (value, count)| {
        let start = std::mem::replace(rank, *rank + count);
        Some((value, (*rank).min(kept.end).saturating_sub(start.max(kept.start))))
    })
}

impl Reach {
    fn of(pool: &Pool, faces: &Faces, scoring: &Scoring, huge: i64) -> Self {
        let modifiers = pool.modifiers();
        let is_endless = matches!(modifiers.style(), Some(Style::Endless { .. }));
        let mut reach = Self::default();
        for face in modifiers.landmarks(faces, scoring) {
            let explodes = modifiers.explodes(face, faces);
            if !modifiers.rerolls_always(face) {
                if explodes { &mut reach.first_exploding } else { &mut reach.first_calm }
                    .push(face);
            }
            if explodes && is_endless { &mut reach.added_exploding } else { &mut reach.added_calm }
                .push(face - modifiers.penalty());
        }
        if modifiers.compounds() {
            reach = reach.compounded(scoring, huge);
        }
        let Self { first_calm, first_exploding, added_calm, added_exploding } = &mut reach;
        let values =
            [first_calm, first_exploding, added_calm, added_exploding].into_iter().flatten();
        values.for_each(|value| *value = modifiers.clamp(*value));
        reach
    }

    fn compounded(self, scoring: &Scoring, huge: i64) -> Self {
        let total = |end: fn(&[i64]) -> Option<&i64>, outward: fn(i64, i64) -> i64| {
            let chain = outward(0, end(&self.added_exploding)? * huge);
            Some(end(&self.first_exploding)? + chain + end(&self.added_calm)?)
        };
        let ends = total(<[i64]>::first, i64::min).zip(total(<[i64]>::last, i64::max));
        let mut values = self.first_calm;
        if let Some((low, high)) = ends {
            let turns = scoring.conditions().flat_map(|it| it.number - 1..=it.number + 1);
            values.extend(turns.filter(|value| (low..=high).contains(value)).chain([low, high]));
            values.sort_unstable();
        }
        Self { first_calm: values, ..Self::default() }
    }

    fn runs(
        &self,
        pool: &Pool,
        count: u64,
        (first, added): (u64, u64),
        pick: impl Fn(&[i64]) -> Option<i64>,
    ) -> Vec<Run> {
        let exploding = match (&self.first_calm[..], &self.first_exploding[..]) {
            (_, []) => 0,
            ([], _) => count,
            _ => first.min(count),
        };
        let is_once = pool.modifiers().style() == Some(Style::OncePerPool);
        let kinds = [
            (&self.first_calm, count - exploding),
            (&self.first_exploding, exploding),
            (&self.added_calm, if is_once { exploding.min(1) } else { exploding }),
            (&self.added_exploding, if exploding > 0 { added } else { 0 }),
        ];
        kinds.into_iter().filter_map(|(values, count)| Some((pick(values)?, count))).collect()
    }
}

impl Pick {
    fn among(self, values: &[i64], scoring: &Scoring) -> Option<i64> {
        let mut ascending = values.iter();
        match self {
            Self::Worst => ascending.min_by_key(|value| scoring.score_die(**value)),
            Self::Best => ascending.max_by_key(|value| scoring.score_die(**value)),
            Self::AtMost(most) => ascending.rfind(|value| **value <= most).or(values.first()),
            Self::AtLeast(least) => ascending.find(|value| **value >= least).or(values.last()),
        }
        .copied()
    }
}
