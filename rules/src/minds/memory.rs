//! What attacks were found to be worth, kept so that many fights need not work each out again.
//!
//! A worth is worked out from nothing but its situation, and costs the same thought each time. So a
//! fight goes the same way whatever the memory has seen before it.

use std::hash::Hash;

use smallvec::SmallVec;

use super::situation::{Circumstances, Situation};
use super::weighing::Question;
use crate::UnitId;
use crate::budget::Budget;
use crate::hash::{QuickHasher, QuickMap};
use crate::ids::Name;
use crate::model::action::Verb;
use crate::model::unit::Unit;
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::Bearings;

/// The most that it holds, counting each entry, and each stat and effect of a sheet that only it
/// may be keeping. Then it starts again.
const CAPACITY: usize = 400_000;
const ENTRY: usize = 20;

pub(crate) struct Memory {
    /// For each unit, the first that began the fight as it did. What holds of one holds of all.
    kinds: QuickMap<UnitId, UnitId>,
    /// By the attacker's kind and its first arm.
    bearings: QuickMap<(UnitId, Option<Name>), Bearings>,
    /// By fingerprint. Entries that collide only take each other's place.
    entries: QuickMap<u64, Entry>,
    size: usize,
    /// The thought that was really spent, since [`Memory::take_work`].
    work: u64,
}

/// Those of an attack's strikes, each with whether it is at the target, and then its abilities.
type Arms = SmallVec<[(Option<Name>, bool); 2]>;

struct Entry {
    /// The attacker and its target, and then their kinds.
    units: [UnitId; 2],
    kinds: [UnitId; 2],
    arms: Arms,
    circumstances: Circumstances,
    duel: Game,
    worth: f64,
    thought: u64,
}

impl Memory {
    /// For the fights that start from `game`.
    pub(crate) fn new(game: &Game) -> Self {
        let kind = |unit: &Unit| {
            let is_like = |it: &&Unit| {
                (it.side, &it.sheet, &it.lasting) == (unit.side, &unit.sheet, &unit.lasting)
            };
            (unit.id, game.units.iter().find(is_like).unwrap_or(unit).id)
        };
        let (bearings, entries) = (QuickMap::default(), QuickMap::default());
        Self { kinds: game.units.iter().map(kind).collect(), bearings, entries, size: 0, work: 0 }
    }

    /// What an attack is worth, if `budget` has the thought that finding it out once took.
    pub(super) fn worth(
        &mut self,
        (game, settings): (&Game, &Settings),
        question: &Question<'_>,
        budget: &mut Budget,
    ) -> Option<f64> {
        let Question { by, at, action, .. } = *question;
        let (unit, Verb::Attack(strikes)) = (game.get(by).ok()?, &action.verb) else { return None };
        let (units, kinds) = ([by, at], [*self.kinds.get(&by)?, *self.kinds.get(&at)?]);
        let bearings = self.bearings.entry((kinds[0], strikes.first()?.arm.clone()));
        let bearings = bearings.or_insert_with(|| game.system.rules.bearings(unit, action));
        let situation = Situation::of(game, question, bearings)?;
        let kinds = if situation.is_personal() { units } else { kinds };
        let abilities = action.using.iter().map(|usage| (Some(usage.id.clone()), false));
        let arms = strikes.iter().map(|strike| (strike.arm.clone(), strike.target == at));
        let arms: Arms = arms.chain(abilities).collect();
        let (circumstances, mut hasher) = (situation.circumstances, QuickHasher::default());
        (kinds, &arms).hash(&mut hasher);
        let key = situation.fingerprint(hasher);
        let is_it = |it: &&Entry| {
            let [Ok(by), Ok(at)] = it.units.map(|id| it.duel.get(id)) else { return false };
            (it.kinds, it.circumstances, &it.arms) == (kinds, circumstances, &arms)
                && situation.has_units_like([by, at])
        };
        if let Some(known) = self.entries.get(&key).filter(is_it) {
            return budget.think(known.thought).then_some(known.worth);
        }

        let (duel, mut spare) = (situation.duel(game), Budget::default());
        let worth = question.answer(&duel, settings, &mut spare);
        let thought = Budget::default().thought() - spare.thought();
        self.keep(key, Entry { units, kinds, arms, circumstances, duel, worth, thought });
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
