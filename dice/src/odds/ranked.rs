//! The sum of the dice that keeping and dropping leave, by dynamic programming.
//!
//! It sweeps through the faces from one end, deciding at each how many of the dice not yet placed
//! show it. Dice are so placed in rank order, and all that matters of the past is how many of each
//! kind are left and how many are still to be skipped and kept.

use std::collections::BTreeMap;

use super::budget::{Budget, Halt};
use super::dense::{Dense, binomial};
use crate::ratio::Ratio;
use crate::tree::pool::Scoring;

/// A branch less likely than this is not followed.
const UNLIKELY: f64 = 1e-30;

/// The steps that it costs to copy and look up a state, before its length is counted.
const BRANCH: u64 = 1_000;

/// The steps that it costs to list a face and to sort it into the sweep.
pub(super) const FACE: u64 = 1_500;

/// The most memory that the states after one face can take, in words of 8 bytes.
const MOST_WORDS: usize = 1_500_000;

/// The words that a state takes, before its lengths are counted.
const STATE_WORDS: usize = 32;

/// Dice that are kept or dropped among themselves before they meet any others.
pub(super) struct Member<'a> {
    /// The faces of each kind of die, ascending. Their chances need only be in proportion.
    pub(super) kinds: Vec<Vec<Face>>,
    /// How many dice there are of each kind, and how likely that is.
    pub(super) cases: Vec<(Vec<u32>, f64)>,
    pub(super) scoring: &'a Scoring,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Face {
    pub(super) rank: Ratio,
    pub(super) score: i64,
    pub(super) chance: f64,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    unplaced: Vec<u32>,
    members: Vec<Window>,
    outer: Window,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Window {
    skip: u32,
    keep: u32,
}

/// The chances of the sums so far, for each state that the dice can be in.
#[derive(Default)]
struct States {
    sums: BTreeMap<State, Dense>,
    words: usize,
}

/// One face of one kind. Its chance is that of a die that shows none of the faces swept before.
struct Step {
    face: Face,
    kind: usize,
    member: usize,
}

/// `outer` keeps and drops among what the members keep.
pub(super) fn sum(
    mut members: Vec<Member>,
    outer: &Scoring,
    budget: &mut Budget,
) -> Result<Dense, Halt> {
    for member in &mut members {
        member.merge_like_kinds(budget)?;
    }
    let from_top = starts_from_top(&members, outer);
    let mut states = starting_states(&members, outer, from_top, budget)?;
    let mut finished = Dense::default();
    for step in steps(&members, from_top) {
        let mut next = States::default();
        for (state, sums) in states.sums {
            advance(&state, sums, &step, &mut next, &mut finished, budget)?;
        }
        states = next;
    }
    Ok(finished)
}

fn advance(
    state: &State,
    mut sums: Dense,
    step: &Step,
    next: &mut States,
    finished: &mut Dense,
    budget: &mut Budget,
) -> Result<(), Halt> {
    let unplaced = state.unplaced[step.kind];
    budget.spend(unplaced as usize + sums.len() / 4 + 20, 30)?;
    sums.trim();
    let mass = sums.mass();
    let chances = binomial(unplaced, step.face.chance);
    for (placed, &chance) in (0..).zip(&chances) {
        let (mut member, mut outer) = (state.members[step.member], state.outer);
        let shift = i128::from(outer.pass(member.pass(placed))) * i128::from(step.face.score);
        if outer.keep == 0 {
            // Any more dice on this face would be dropped.
            let at_least = chances[placed as usize..].iter().sum();
            return finished.add(&sums, shift, at_least, budget);
        }
        if chance * mass >= UNLIKELY {
            budget.spend(1, BRANCH + 40 * state.unplaced.len() as u64)?;
            let mut after = State { outer, ..state.clone() };
            after.unplaced[step.kind] -= placed;
            after.members[step.member] = member;
            next.add(after, &sums, shift, chance, budget)?;
        }
    }
    Ok(())
}

/// The sweep ends at the last die that is kept, so it starts from the nearer end.
fn starts_from_top(members: &[Member], outer: &Scoring) -> bool {
    let mut lean = 0;
    let mut keep = |scoring: &Scoring, count: u64| {
        let kept = scoring.kept(count);
        lean += kept.start as i64 - (count - kept.end) as i64;
        kept.end - kept.start
    };
    let most_dice = |member: &Member| member.cases.iter().map(|(dice, _)| total(dice)).max();
    let kept = members.iter().map(|it| keep(it.scoring, most_dice(it).unwrap_or(0))).sum();
    keep(outer, kept);
    lean >= 0
}

fn starting_states(
    members: &[Member],
    outer: &Scoring,
    from_top: bool,
    budget: &mut Budget,
) -> Result<States, Halt> {
    let mut cases = vec![(State::default(), 1.0)];
    for member in members {
        budget.spend(cases.len() * member.cases.len(), 5 * BRANCH + 400 * members.len() as u64)?;
        let pairs = cases.iter().flat_map(|case| member.cases.iter().map(move |own| (case, own)));
        let joined = pairs.filter(|(case, own)| case.1 * own.1 >= UNLIKELY).map(|(case, own)| {
            let mut state = case.0.clone();
            state.unplaced.extend(&own.0);
            state.members.push(Window::new(member.scoring, total(&own.0), from_top));
            (state, case.1 * own.1)
        });
        cases = joined.collect();
    }
    let mut states = States::default();
    for (mut state, chance) in cases {
        let kept = state.members.iter().map(|window| u64::from(window.keep)).sum();
        state.outer = Window::new(outer, kept, from_top);
        states.add(state, &Dense::point(0, chance), 0, 1.0, budget)?;
    }
    Ok(states)
}

fn steps(members: &[Member], from_top: bool) -> Vec<Step> {
    let kinds = members
        .iter()
        .enumerate()
        .flat_map(|(index, member)| member.kinds.iter().map(move |faces| (index, faces)));
    let mut steps = Vec::new();
    for (kind, (member, faces)) in kinds.enumerate() {
        steps.extend(faces.iter().map(|&face| Step { face, kind, member }));
    }
    // Backward through the sweep, so that the last face of each kind gets a chance of exactly 1.
    steps.sort_by_key(|step| step.face.rank);
    if !from_top {
        steps.reverse();
    }
    let mut ahead = vec![0.0; members.iter().map(|member| member.kinds.len()).sum()];
    for step in &mut steps {
        ahead[step.kind] += step.face.chance;
        step.face.chance /= ahead[step.kind];
    }
    steps.reverse();
    steps
}

fn total(dice: &[u32]) -> u64 {
    dice.iter().copied().map(u64::from).sum()
}

impl Member<'_> {
    /// Fewer kinds make fewer states.
    fn merge_like_kinds(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        for kind in (1..self.kinds.len()).rev() {
            budget.spend(kind * self.kinds[kind].len() + self.cases.len(), 5)?;
            if let Some(like) = self.kinds[..kind].iter().position(|it| *it == self.kinds[kind]) {
                self.kinds.remove(kind);
                for (dice, _) in &mut self.cases {
                    dice[like] += dice.remove(kind);
                }
            }
        }
        Ok(())
    }
}

impl States {
    /// Mixes `sums` into those of `state`, moved by `shift` and scaled by `weight`.
    fn add(
        &mut self,
        state: State,
        sums: &Dense,
        shift: i128,
        weight: f64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let own = self.sums.entry(state).or_insert_with_key(|state| {
            self.words += STATE_WORDS + state.unplaced.len() + state.members.len();
            Dense::default()
        });
        let before = own.len();
        own.add(sums, shift, weight, budget)?;
        self.words += own.len() - before;
        if self.words > MOST_WORDS { Err(Halt::OverBudget) } else { Ok(()) }
    }
}

impl Window {
    fn new(scoring: &Scoring, count: u64, from_top: bool) -> Self {
        let kept = scoring.kept(count);
        let skip = if from_top { count - kept.end } else { kept.start };
        Self { skip: skip as u32, keep: (kept.end - kept.start) as u32 }
    }

    /// Takes the next `dice` in rank order, and gives how many of them are kept.
    fn pass(&mut self, dice: u32) -> u32 {
        let skipped = dice.min(self.skip);
        let kept = (dice - skipped).min(self.keep);
        *self = Self { skip: self.skip - skipped, keep: self.keep - kept };
        kept
    }
}
