//! What attacks were found to be worth, kept so that many fights need not work each out again.
//!
//! A worth is worked out from nothing but its situation, and costs the same thought each time. So a
//! fight goes the same way whatever the memory has seen before it.

use std::hash::Hash;

use super::situation::{Circumstances, Situation};
use super::weighing::Question;
use crate::UnitId;
use crate::budget::Budget;
use crate::hash::{QuickHasher, QuickMap};
use crate::ids::Name;
use crate::model::action::{Action, Verb};
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::Bearings;

/// The most that it holds, counting each entry, and each stat and effect of a sheet that only it
/// may be keeping. Then it starts again.
const CAPACITY: usize = 400_000;
const ENTRY: usize = 20;

#[derive(Default)]
pub(crate) struct Memory {
    /// By attacker and first arm.
    bearings: QuickMap<(UnitId, Option<Name>), Bearings>,
    /// By fingerprint. Entries that collide only take each other's place.
    entries: QuickMap<u64, Entry>,
    size: usize,
    /// The thought that was really spent, since [`Memory::take_work`].
    work: u64,
}

struct Entry {
    by: UnitId,
    action: Action,
    circumstances: Circumstances,
    duel: Game,
    worth: f64,
    thought: u64,
}

impl Memory {
    /// What an attack is worth, if `budget` has the thought that finding it out once took.
    pub(super) fn worth(
        &mut self,
        (game, settings): (&Game, &Settings),
        question: &Question<'_>,
        budget: &mut Budget,
    ) -> Option<f64> {
        let (by, action) = (question.by, question.action);
        let (unit, Verb::Attack(strikes)) = (game.get(by).ok()?, &action.verb) else { return None };
        let bearings = self.bearings.entry((by, strikes.first()?.arm.clone()));
        let bearings = bearings.or_insert_with(|| game.system.rules.bearings(unit, action));
        let situation = Situation::of(game, question, bearings)?;
        let (circumstances, mut hasher) = (situation.circumstances, QuickHasher::default());
        strikes.iter().for_each(|strike| (&strike.arm, strike.target).hash(&mut hasher));
        let key = situation.fingerprint(hasher);
        let is_it = |it: &&Entry| {
            (it.by, it.circumstances, &it.action) == (by, circumstances, action)
                && situation.has_units_of(&it.duel)
        };
        if let Some(known) = self.entries.get(&key).filter(is_it) {
            return budget.think(known.thought).then_some(known.worth);
        }

        let (duel, mut spare) = (situation.duel(game), Budget::default());
        let worth = question.answer(&duel, settings, &mut spare);
        let thought = Budget::default().thought() - spare.thought();
        self.keep(key, Entry { by, action: action.clone(), circumstances, duel, worth, thought });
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
        let sheets = entry.duel.units.iter().map(|unit| &unit.sheet);
        let changed = sheets.filter(|sheet| !sheet.effects.is_empty());
        let parts = changed.map(|sheet| sheet.schema.stats.iter().len() + 4 * sheet.size());
        self.size += ENTRY + parts.sum::<usize>();
        self.work += entry.thought;
        self.entries.insert(key, entry);
    }
}
