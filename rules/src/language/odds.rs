//! The exact odds of an action on its first target.
//!
//! Every branch runs until it next needs dice. There it forgets the variables that nothing reads
//! again, and merges with the branches that have reached the same state. The earliest goes on first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use super::code::{BlockId, Op, Roll};
use super::liveness::Slots;
use super::machine::{Cause, Change, Frame, Machine, Next};
use super::program::{ActionCode, Program};
use super::spread::{self, Known, Work};
use super::value::Val;
use crate::UnitId;
use crate::budget::Budget;
use crate::dice::NoDice;
use crate::model::action::Action;
use crate::model::event::Verdict;
use crate::model::number::Number;
use crate::model::phrase::Illegal;
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::{Ending, Endings};
use crate::resolve::{Detail, Resolver};

/// The [`Work`] in one step of thought, in following one branch, and in changing a game.
const THOUGHT: u64 = 1_500;
const BRANCH: u64 = 400;
const CHANGE: u64 = 2_000;
/// The same for each stat of a sheet that changes.
const STAT: u64 = 200;

/// The most branches that wait for dice, and the most games, which bound the memory that it takes.
const MOST_WAITING: usize = 60_000;
const MOST_WORLDS: usize = 10_000;

/// A branch that waits for dice. They sort by how far they have come.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct State {
    has_begun_steps: bool,
    progress: SmallVec<[(Reverse<u8>, usize); 4]>,
    world: usize,
    is_hit: bool,
    values: SmallVec<[(usize, Val); 6]>,
    faces: Vec<(usize, Vec<i64>)>,
    outside: Option<[Val; 2]>,
    stack: SmallVec<[Frame; 4]>,
}

#[derive(Clone)]
struct Branch<'p> {
    machine: Machine<'p>,
    has_begun_steps: bool,
    /// The game as it has left it.
    world: usize,
    is_hit: bool,
}

struct Search<'p> {
    program: &'p Program,
    code: &'p ActionCode,
    settings: &'p Settings,
    /// A machine with no variable set.
    blank: Machine<'p>,
    always_live: Slots,
    worlds: Vec<Game>,
    worlds_by_key: HashMap<Vec<i64>, usize>,
    changes: HashMap<(usize, Change), usize>,
    waiting: BTreeMap<State, f64>,
    endings: BTreeMap<(usize, bool), f64>,
    known: Known,
    work: Work,
}

impl Program {
    /// Each way that a legal action can end. `None` if there is too little thought left for that.
    pub(super) fn endings(
        &self,
        (game, settings): (&Game, &Settings),
        actor: UnitId,
        action: &Action,
        budget: &mut Budget,
    ) -> Result<Option<Endings>, Illegal> {
        let unit = game.get(actor)?;
        let (choice, targets) = self.plan((actor, &unit.sheet), action)?;
        let target = targets.first().copied().unwrap_or(actor);
        let duel = game.duel(actor, target);
        let mut machine = Machine::new(self, choice.gear, duel.index_of(actor)?, false);
        machine.take_typed(unit, &choice, action)?;
        machine.aim = duel.index_of(target)?;
        let (aim, payment) = (machine.aim, Self::payment(&mut machine, &choice, &duel));
        let mut blank = Machine::new(self, choice.gear, machine.holder, false);
        blank.aim = aim;
        let allowed = budget.thought().saturating_mul(THOUGHT);
        let mut search = Search {
            program: self,
            code: choice.code,
            settings,
            blank,
            always_live: self.read_by_fields(choice.gear),
            worlds: vec![duel],
            worlds_by_key: HashMap::new(),
            changes: HashMap::new(),
            waiting: BTreeMap::new(),
            endings: BTreeMap::new(),
            known: Known::default(),
            work: Work(allowed),
        };
        let paid = search.run(machine, payment, self.typed_roll(action)?);
        budget.think((allowed - search.work.0).div_ceil(THOUGHT));
        let health = |world: usize| search.worlds[world].units[aim].health().0;
        let ending = |paid: usize, (world, is_hit): (usize, bool)| {
            let damage = (health(paid) - health(world)).max(0);
            let hit = choice.code.is_hit(is_hit.then_some(Verdict::Hit), damage);
            Ending { hit, out: search.worlds[world].units[aim].is_beaten(), damage }
        };
        Ok(paid
            .map(|paid| search.endings.iter().map(|(key, it)| (ending(paid, *key), *it)).collect()))
    }
}

impl<'p> Search<'p> {
    /// Follows every branch. Gives the game as it was once the cost was paid.
    fn run(
        &mut self,
        mut machine: Machine<'p>,
        payment: Change,
        typed: Option<Roll>,
    ) -> Option<usize> {
        let world = self.changed(0, payment)?;
        machine.begin(self.code.first.unwrap_or(self.code.steps));
        let has_begun_steps = self.code.first.is_none();
        let branch = Branch { machine, has_begun_steps, world, is_hit: false };
        match typed {
            Some(roll) => self.fork_on(&roll, &branch, 1.0)?,
            None => self.follow(branch, 1.0)?,
        }
        while let Some((state, chance)) = self.waiting.pop_first() {
            self.fork(self.branch(state), chance)?;
        }
        Some(world)
    }

    /// Follows a branch that waits for dice, for each way that they can fall.
    fn fork(&mut self, branch: Branch<'p>, chance: f64) -> Option<()> {
        let (program, frame) = (self.program, branch.machine.stack.last()?);
        match &program.blocks[frame.block].ops[frame.next - 1] {
            Op::Roll(roll) => self.fork_on(roll, &branch, chance)?,
            Op::Draw(table, _) => {
                let table = &program.tables[*table];
                self.work.spend(u64::from(table.sides) * table.entries.len() as u64)?;
                let mut faces: BTreeMap<Option<BlockId>, (u32, f64)> = BTreeMap::new();
                for face in 1..=table.sides {
                    let steps = table.entry(face.into()).and_then(|entry| entry.steps);
                    faces.entry(steps).or_insert((face, 0.0)).1 += 1.0 / f64::from(table.sides);
                }
                for (face, also) in faces.into_values() {
                    let mut next = branch.clone();
                    table
                        .entry(face.into())
                        .map(|it| next.machine.enter(it, &self.worlds[next.world]));
                    self.follow(next, chance * also)?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn fork_on(&mut self, roll: &Roll, branch: &Branch<'p>, chance: f64) -> Option<()> {
        let live = branch.machine.live(0, self.steps_after(branch), self.always_live);
        let has_die = live.has(roll.variable + 1);
        let at = (&branch.machine, &self.worlds[branch.world]);
        for (outcome, also) in
            spread::of_roll(at, (roll, has_die, chance), &mut self.known, &mut self.work)?
        {
            let (mut next, die) = (branch.clone(), Number::open(outcome.die.unwrap_or(0)));
            let faces = Some(outcome.faces).filter(|faces| !faces.is_empty());
            next.machine.take_roll(roll, Number::open(outcome.total), die, faces);
            self.follow(next, chance * also)?;
        }
        Some(())
    }

    /// Runs a branch until it ends or needs dice.
    fn follow(&mut self, mut branch: Branch<'p>, chance: f64) -> Option<()> {
        self.work.spend(BRANCH)?;
        loop {
            let next = branch.machine.run(&self.worlds[branch.world]);
            self.work.spend(std::mem::take(&mut branch.machine.effort))?;
            match next {
                Next::Roll(_) | Next::Draw(_) => {
                    *self.waiting.entry(self.state(branch)).or_default() += chance;
                    return (self.waiting.len() < MOST_WAITING).then_some(());
                }
                Next::Change(change, _) => branch.world = self.changed(branch.world, change)?,
                Next::Offer { unit, reaction, price, is_wanted: true } => {
                    branch.world = self.changed(branch.world, Change::Pay(unit, price))?;
                    branch.machine.react(reaction);
                }
                Next::Result(verdict, _) => {
                    branch.is_hit = matches!(verdict, Verdict::Hit | Verdict::Crit)
                }
                Next::Finished { has_stopped: false } if !branch.has_begun_steps => {
                    branch.has_begun_steps = true;
                    branch.machine.begin(self.code.steps);
                }
                Next::Finished { .. } => {
                    *self.endings.entry((branch.world, branch.is_hit)).or_default() += chance;
                    return Some(());
                }
                _ => {}
            }
        }
    }

    fn steps_after(&self, branch: &Branch<'_>) -> Option<BlockId> {
        (!branch.has_begun_steps).then_some(self.code.steps)
    }

    fn state(&self, branch: Branch<'_>) -> State {
        let live = branch.machine.live(1, self.steps_after(&branch), self.always_live);
        let Branch { machine, has_begun_steps, world, is_hit } = branch;
        let Machine { stack, variables, outside, .. } = machine;
        let left = |frame: &Frame| if let Cause::Repeat(left) = frame.cause { left } else { 0 };
        let values = variables.values.into_iter().enumerate();
        let mut faces = variables.faces;
        faces.retain(|(slot, _)| live.has(*slot));
        faces.sort_unstable();
        State {
            has_begun_steps,
            progress: stack.iter().map(|frame| (Reverse(left(frame)), frame.next)).collect(),
            world,
            is_hit,
            values: values.filter(|(slot, value)| *value != Val::ZERO && live.has(*slot)).collect(),
            faces,
            outside: outside.map(|outside| outside.map(|(value, _)| value)),
            stack,
        }
    }

    fn branch(&self, state: State) -> Branch<'p> {
        let State { has_begun_steps, world, is_hit, values, faces, outside, stack, .. } = state;
        let outside = outside.map(|outside| outside.map(|value| (value, Default::default())));
        let mut machine = Machine { stack, outside, ..self.blank.clone() };
        values.into_iter().for_each(|(slot, value)| machine.variables.values[slot] = value);
        machine.variables.faces = faces;
        Branch { machine, has_begun_steps, world, is_hit }
    }

    /// The game that a change makes of another. Games that steps cannot tell apart are one.
    fn changed(&mut self, world: usize, change: Change) -> Option<usize> {
        let key = (world, change);
        if let Some(known) = self.changes.get(&key) {
            return Some(*known);
        }
        let is_of_sheet = matches!(key.1, Change::Give { .. } | Change::Clear(..));
        let stats = if is_of_sheet { self.program.stats.len() as u64 } else { 0 };
        self.work.spend(CHANGE + STAT * stats).filter(|()| self.worlds.len() < MOST_WORLDS)?;
        let mut game = self.worlds[world].clone();
        self.program
            .apply(&mut Resolver::new(&mut game, self.settings, &mut NoDice, Detail::Blows), &key.1)
            .ok()?;
        let mut marks = Vec::new();
        for unit in &game.units {
            marks.extend(unit.lost.iter().flat_map(|(pool, lost)| [pool.0 as i64, lost]));
            marks.extend([i64::MIN, unit.temporary_health()]);
            let is_tied = unit.sheet.effects.iter().map(|effect| effect.tie().is_some());
            let conditions = unit.sheet.conditions.iter().zip(is_tied);
            marks.extend(
                conditions.map(|(index, is_tied)| 2 * i64::from(*index) + i64::from(is_tied)),
            );
            marks.push(i64::MIN);
        }
        let next = *self.worlds_by_key.entry(marks).or_insert(self.worlds.len());
        self.worlds.extend((next == self.worlds.len()).then_some(game));
        self.changes.insert(key, next);
        Some(next)
    }
}
