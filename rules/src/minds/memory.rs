//! What attacks were found to be worth, kept so that many fights need not work each out again.
//!
//! A worth is worked out from nothing but what its entry holds, and costs the same thought each
//! time. So a fight goes the same way whatever the memory has seen before it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use super::weighing::{Measure, Question};
use crate::UnitId;
use crate::budget::Budget;
use crate::model::action::{Action, Verb};
use crate::model::effect::Effect;
use crate::model::field::Slot;
use crate::model::tally::{Tally, ThisFight, ThisRound};
use crate::model::unit::{RoundState, Unit};
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::Bearings;

/// The most that it holds, counting each entry and each effect in one. Then it starts again.
const CAPACITY: usize = 30_000;

#[derive(Default)]
pub(crate) struct Memory {
    entries: HashMap<u64, Entry, BuildHasherDefault<Mixer>>,
    size: usize,
    /// The thought that was really spent, since [`Memory::take_work`].
    work: u64,
}

struct Entry {
    action: Action,
    circumstances: Circumstances,
    units: [Standing; 2],
    worth: f64,
    thought: u64,
}

/// What bears on an attack, beside its two units.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Circumstances {
    measure: Measure,
    round: Option<u32>,
    /// The bits of the metres between them.
    distance: Option<u64>,
    has_acted: bool,
}

/// As much of a unit as can change in a fight and bear on an attack.
struct Standing {
    id: UnitId,
    lost: Vec<(Slot, i64)>,
    effects: Vec<Effect>,
    things: usize,
    round: Tally<ThisRound>,
    fight: Tally<ThisFight>,
}

/// A unit, and which parts of it count.
#[derive(Clone, Copy)]
struct View<'a> {
    unit: &'a Unit,
    counts_health: bool,
    counts_round: bool,
}

impl Memory {
    /// What an attack is worth, if `budget` has the thought that finding it out once took.
    pub(super) fn worth(
        &mut self,
        (game, settings): (&Game, &Settings),
        question: &Question<'_>,
        budget: &mut Budget,
    ) -> Option<f64> {
        let Question { by, at, action, measure, is_fresh } = *question;
        let (unit, target) = (game.get(by).ok()?, game.get(at).ok()?);
        let Bearings { own_health, target_health, round, distance } = game.system.rules.bearings();
        let circumstances = Circumstances {
            measure,
            round: round.then(|| game.round()),
            distance: unit.distance(target).filter(|_| distance && !is_fresh).map(f64::to_bits),
            has_acted: unit.round.acted && !is_fresh,
        };
        let counts_health = target_health || measure == Measure::Swiftness;
        let views = [
            View { unit, counts_health: own_health, counts_round: false },
            View { unit: target, counts_health, counts_round: !is_fresh },
        ];
        let key = fingerprint(action, circumstances, views);
        let is_it = |it: &&Entry| {
            (it.circumstances, &it.action) == (circumstances, action)
                && views.iter().zip(&it.units).all(|(view, standing)| view.is(standing))
        };
        if let Some(known) = self.entries.get(&key).filter(is_it) {
            return budget.think(known.thought).then_some(known.worth);
        }

        let mut duel = game.duel(by, at);
        for unit in &mut duel.units {
            views[usize::from(unit.id == at)].strip(unit, circumstances);
        }
        duel.fight.iter_mut().for_each(|fight| fight.round = circumstances.round.unwrap_or(1));
        let mut spare = Budget::default();
        let worth = question.answer(&duel, settings, &mut spare);
        let thought = Budget::default().thought() - spare.thought();
        self.keep(
            key,
            Entry {
                action: action.clone(),
                circumstances,
                units: views.map(View::standing),
                worth,
                thought,
            },
        );
        budget.think(thought).then_some(worth)
    }

    /// The steps of thought that it has spent since it was last asked.
    pub(crate) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn keep(&mut self, key: u64, entry: Entry) {
        if self.size >= CAPACITY {
            self.entries.clear();
            self.size = 0;
        }
        self.size += 1 + entry.units.iter().map(|it| it.effects.len()).sum::<usize>();
        self.work += entry.thought;
        self.entries.insert(key, entry);
    }
}

impl View<'_> {
    fn lost(self) -> impl Iterator<Item = (Slot, i64)> {
        let health = self.unit.schema().health;
        self.unit.lost.iter().filter(move |(pool, _)| self.counts_health || *pool != health)
    }

    fn is(self, standing: &Standing) -> bool {
        let unit = self.unit;
        (unit.id, unit.sheet.held.len()) == (standing.id, standing.things)
            && self.lost().eq(standing.lost.iter().copied())
            && unit.sheet.effects == standing.effects
            && unit.fight.tally == standing.fight
            && if self.counts_round {
                unit.round.tally == standing.round
            } else {
                standing.round.is_empty()
            }
    }

    fn standing(self) -> Standing {
        let unit = self.unit;
        Standing {
            id: unit.id,
            lost: self.lost().collect(),
            effects: unit.sheet.effects.clone(),
            things: unit.sheet.held.len(),
            round: if self.counts_round { unit.round.tally.clone() } else { Tally::default() },
            fight: unit.fight.tally.clone(),
        }
    }

    /// Takes from a copy of the unit all that does not count.
    fn strip(self, copy: &mut Unit, circumstances: Circumstances) {
        if !self.counts_health {
            copy.lost.set(self.unit.schema().health, 0);
        }
        copy.position = copy.position.filter(|_| circumstances.distance.is_some());
        let tally =
            if self.counts_round { self.unit.round.tally.clone() } else { Tally::default() };
        copy.round = RoundState { tally, acted: circumstances.has_acted, ..RoundState::default() };
    }
}

/// A number that tells nearly all entries apart.
fn fingerprint(action: &Action, circumstances: Circumstances, views: [View<'_>; 2]) -> u64 {
    let mut mixer = Mixer::default();
    circumstances.hash(&mut mixer);
    if let Verb::Attack(strikes) = &action.verb {
        strikes.iter().for_each(|strike| (&strike.arm, strike.target).hash(&mut mixer));
    }
    for view in views {
        let unit = view.unit;
        (unit.id, unit.fight.tally.sum(), view.counts_round.then(|| unit.round.tally.sum()))
            .hash(&mut mixer);
        view.lost().for_each(|(pool, lost)| (pool.0, lost).hash(&mut mixer));
        unit.sheet
            .effects
            .iter()
            .for_each(|it| (&it.name, it.time_left(), it.temp).hash(&mut mixer));
    }
    mixer.finish()
}

/// A quick hash. Entries that collide only take each other's place, so it need not be a safe one.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 =
            (self.0.rotate_left(26) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}
