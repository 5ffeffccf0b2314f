//! The range of a pool, found by scoring its most extreme outcomes.
//!
//! Whatever has no limit (explosions, or a count or sides that explode) is given a huge one and
//! then twice that. An end that moves between the two is no end.

use smallvec::SmallVec;

use super::Bounds;
use super::edge::Edge;
use crate::Error;
use crate::ratio::Ratio;
use crate::tree::pool::{Faces, Pool, Scoring, Sides, Style};

/// More than all the numbers in a line's modifiers can add up to.
const HUGE: i64 = 1 << 28;

/// `outer` keeps and drops among the dice of all the pools, and `scoring` scores those left.
pub(super) fn bounds(pools: &[&Pool], outer: &Scoring, scoring: &Scoring) -> Result<Bounds, Error> {
    if let ([pool], true) = (pools, outer.is_plain())
        && let Some(bounds) = simple(pool)
    {
        return Ok(bounds);
    }
    let near = extremes(pools, outer, scoring, HUGE);
    let is_endless = pools.iter().any(|pool| is_endless(pool));
    let far = if is_endless { extremes(pools, outer, scoring, 2 * HUGE) } else { near };
    let edge = |near, far, endless| {
        if near == far { Ratio::new(near, 1).map(Edge::At) } else { Ok(endless) }
    };
    Ok(Bounds {
        low: edge(near.0, far.0, Edge::Bottomless)?,
        high: edge(near.1, far.1, Edge::Topless)?,
    })
}

fn is_endless(pool: &Pool) -> bool {
    matches!(pool.modifiers().style(), Some(Style::Endless { .. }))
        || pool.count.most().is_none()
        || matches!(&pool.sides, Sides::Numbered(sides) if sides.most().is_none())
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

/// The value that each kind of die takes, in the order of [`Reach`], if there is such a die.
type Hand = [Option<i64>; 4];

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

    let (mut low, mut high, mut runs) = (i128::MAX, i128::MIN, Vec::new());
    for most_sides in choices(|pool| pool.sides.fixed().is_none()) {
        let faces =
            |pool: &Pool| if most_sides { pool.sides.most(huge) } else { pool.sides.fewest() };
        let reaches: Vec<_> =
            pools.iter().map(|it| Reach::of(it, &faces(it), scoring, huge)).collect();
        // Many picks come to the same values, and need to be scored only once.
        let mut hands: Vec<SmallVec<[Hand; 2]>> = Vec::with_capacity(picks.len());
        for pick in &picks {
            let hand = reaches.iter().map(|reach| reach.hand(*pick, scoring)).collect();
            if !hands.contains(&hand) {
                hands.push(hand);
            }
        }
        for most_dice in choices(|pool| pool.count.fixed().is_none()) {
            for (&burst, hands) in
                bursts.iter().flat_map(|it| hands.iter().map(move |own| (it, own)))
            {
                runs.clear();
                for (pool, hand) in pools.iter().zip(hands) {
                    let most = pool.count.most().map_or(huge as u64, u64::from);
                    let count = if most_dice { most } else { pool.count.least().into() };
                    let start = runs.len();
                    runs.extend(runs_of(pool, hand, count, burst));
                    keep(&mut runs[start..], &pool.modifiers().scoring);
                }
                keep(&mut runs, outer);
                let score = |&(value, count): &Run| {
                    i128::from(scoring.score_die(value)) * i128::from(count)
                };
                let total = runs.iter().map(score).sum();
                (low, high) = (low.min(total), high.max(total));
            }
        }
    }
    (low, high)
}

/// Takes the dice that are dropped out of their runs.
fn keep(runs: &mut [Run], scoring: &Scoring) {
    if scoring.selections.is_empty() {
        return;
    }
    runs.sort_unstable();
    let (kept, mut rank) = (scoring.kept(runs.iter().map(|(_, count)| count).sum()), 0);
    for (_, count) in runs {
        let start = rank;
        rank += *count;
        *count = rank.min(kept.end).saturating_sub(start.max(kept.start));
    }
}

/// The dice of a pool of `count`, where up to `first` of those explode, and `added` of the added.
fn runs_of(
    pool: &Pool,
    hand: &Hand,
    count: u64,
    (first, added): (u64, u64),
) -> impl Iterator<Item = Run> {
    let exploding = match hand {
        [_, None, ..] => 0,
        [None, ..] => count,
        _ => first.min(count),
    };
    let is_once = pool.modifiers().style() == Some(Style::OncePerPool);
    let counts = [
        count - exploding,
        exploding,
        if is_once { exploding.min(1) } else { exploding },
        if exploding > 0 { added } else { 0 },
    ];
    hand.iter().zip(counts).filter_map(|(value, count)| value.zip(Some(count).filter(|it| *it > 0)))
}

impl Reach {
    fn of(pool: &Pool, faces: &Faces, scoring: &Scoring, huge: i64) -> Self {
        let modifiers = pool.modifiers();
        let goes_on = matches!(modifiers.style(), Some(Style::Endless { .. }));
        let mut reach = Self::default();
        for face in modifiers.landmarks(faces, scoring) {
            let explodes = modifiers.explodes(face, faces);
            if !modifiers.rerolls_always(face) {
                if explodes { &mut reach.first_exploding } else { &mut reach.first_calm }
                    .push(face);
            }
            if explodes && goes_on { &mut reach.added_exploding } else { &mut reach.added_calm }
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

    fn hand(&self, pick: Pick, scoring: &Scoring) -> Hand {
        [&self.first_calm, &self.first_exploding, &self.added_calm, &self.added_exploding]
            .map(|values| pick.among(values, scoring))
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
