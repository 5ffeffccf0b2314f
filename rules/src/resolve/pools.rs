//! Damage and healing.

use super::{Detail, Ids, Resolver};
use crate::UnitId;
use crate::ids::Name;
use crate::model::event::{Act, Change, Event, PoolChange, PoolChanges, Reversible, Verdict};
use crate::model::field::Slot;
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::{Healing, Throw};
use crate::model::unit::Unit;

/// A pool that something has tried to change.
pub(super) struct Touched {
    unit: UnitId,
    pool: Slot,
    before: Number,
}

impl Resolver<'_> {
    /// A GM deals damage, through the system's protection unless it is `direct`.
    pub(crate) fn deal(
        &mut self,
        on: UnitId,
        dice: Throw,
        direct: bool,
        kind: &str,
    ) -> Result<(), Illegal> {
        self.begin_act(on, Act::TakeDamage);
        let absorbed = match direct {
            true => self.wound(on, dice.total.value).map(|_| None)?,
            false => {
                let (left, mut absorbed) = self.through_layers(self.game.get(on)?, dice.total);
                absorbed.extend(self.system().rules.take_damage_of(self, on, left, kind)?);
                Some(absorbed)
            }
        };
        self.emit(|| Event::Dealt { on, dice, absorbed });
        self.verdict(Verdict::Failure);
        self.settle()
    }

    /// A GM restores health. A unit that was out stands again, in its old place.
    pub(crate) fn heal(&mut self, on: UnitId, throw: Throw) -> Result<(), Illegal> {
        self.begin_act(on, Act::TakeHealing);
        self.restore(on, self.game.schema().health, throw.total.value)?;
        let amount = Some((throw, Name::new_static("healing")));
        self.emit(|| Healing { on, cause: None, amount, charges: None });
        self.verdict(Verdict::Success);
        self.settle()
    }

    /// Takes back some damage, healing and effects, and nothing else.
    pub(crate) fn reverse(&mut self, changes: &[Change]) -> Result<(), Illegal> {
        let mut has_reversed = false;
        for Change(change) in changes.iter().rev() {
            match change {
                Reversible::Pool { unit, pool, by } if self.game.get(*unit).is_ok() => {
                    self.shift(*unit, self.game.schema().find_stat(pool)?, by.saturating_neg())?;
                }
                Reversible::Effect { unit, name, before } if self.game.get(*unit).is_ok() => {
                    self.replace_effect(*unit, name, before.as_deref().cloned())?;
                }
                Reversible::Temp { unit, name, taken } if self.unshield(*unit, name, *taken) => {}
                _ => continue,
            }
            has_reversed = true;
        }
        if !has_reversed {
            illegal!("That entry did no damage, healing or effect to a unit here.");
        }
        self.report_pools();
        self.reopen_if_undecided();
        self.settle()
    }

    /// What is left of some damage after a unit's layers, and what each of them absorbed.
    pub(crate) fn through_layers(&self, unit: &Unit, mut damage: Number) -> (Number, Vec<Term>) {
        let mut layers = self.game.system.rules.layers(unit);
        for layer in &mut layers {
            layer.amount = layer.amount.min(damage);
            damage = damage - layer.amount;
        }
        (damage, layers)
    }

    /// Takes health, past all protection but temporary health. Gives what was lost.
    pub(crate) fn wound(&mut self, unit: UnitId, damage: i64) -> Result<i64, Illegal> {
        let damage = self.shield(unit, damage)?;
        self.drain(unit, self.game.schema().health, damage)
    }

    /// Damages a pool. Gives what was lost.
    pub(crate) fn drain(&mut self, unit: UnitId, pool: Slot, damage: i64) -> Result<i64, Illegal> {
        Ok(-self.shift(unit, pool, -damage.max(0))?)
    }

    /// Heals a pool. Gives what was gained.
    pub(crate) fn restore(
        &mut self,
        unit: UnitId,
        pool: Slot,
        amount: i64,
    ) -> Result<i64, Illegal> {
        self.shift(unit, pool, amount.max(0))
    }

    /// Fills a pool as a fight ends, which is no healing that could be reversed.
    pub(crate) fn refill(&mut self, unit: UnitId, pool: Slot) -> Result<(), Illegal> {
        self.adjust(unit, pool, i64::MAX).map(drop)
    }

    /// Changes a pool by what is neither damage nor healing, such as a cost. Gives the change.
    pub(crate) fn adjust(&mut self, id: UnitId, pool: Slot, by: i64) -> Result<i64, Illegal> {
        let unit = self.game.get_mut(id)?;
        let before = unit.left(pool);
        let after = before.value.saturating_add(by).clamp(0, unit.ceiling(pool));
        if after != before.value {
            unit.set_left(pool, after);
        }
        self.touch(id, pool, before);
        Ok(after - before.value)
    }

    /// Notes a pool for the next report.
    pub(super) fn touch(&mut self, id: UnitId, pool: Slot, before: Number) {
        let is_noted = |touched: &Touched| touched.unit == id && touched.pool == pool;
        if self.detail == Detail::Full && !self.touched.iter().any(is_noted) {
            self.touched.push(Touched { unit: id, pool, before });
        }
    }

    /// Notes a hit and its damage, for the attacker's threat and for the odds.
    pub(crate) fn record_hit(
        &mut self,
        by: UnitId,
        on: UnitId,
        damage: i64,
    ) -> Result<(), Illegal> {
        let dealt = &mut self.game.get_mut(by)?.fight.dealt;
        *dealt = dealt.saturating_add(damage);
        self.record_blow(on, damage, true);
        Ok(())
    }

    /// Notes damage that is no hit, such as a counter-attack's, for the odds.
    pub(crate) fn record_harm(&mut self, on: UnitId, damage: i64) {
        self.record_blow(on, damage, false);
    }

    pub(crate) fn record_blow(&mut self, on: UnitId, damage: i64, is_hit: bool) {
        if self.detail != Detail::Outcome {
            self.events.push(Event::Blow { on, damage, is_hit });
        }
    }

    /// Emits what has become of the pools that were touched: one event for each unit. Then who fell.
    #[inline]
    pub(super) fn report_pools(&mut self) {
        if self.is_told() {
            self.tell_of_pools();
        }
    }

    fn tell_of_pools(&mut self) {
        self.events.append(&mut self.held_back);
        while let Some(&Touched { unit: id, .. }) = self.touched.first() {
            let touched: Vec<Touched> = self.touched.extract_if(.., |it| it.unit == id).collect();
            let Ok(unit) = self.game.get(id) else { continue };
            let is_health = |it: &Touched| it.pool == unit.schema().health;
            let health = touched.iter().any(is_health).then(|| unit.rough_health());
            let change = |Touched { pool, before, .. }: Touched| PoolChange {
                pool,
                before,
                after: unit.left(pool),
                max: unit.stat(pool),
            };
            let changed = touched.into_iter().map(change);
            let pools = changed.filter(|it| it.before.value != it.after.value).collect();
            self.events.push(Event::Pools(PoolChanges {
                unit: id,
                pools,
                health,
                left: unit.health(),
                was_beaten: !self.standing.contains(&id)
                    || self.down.contains(&id)
                    || self.reported_fallen.contains(&id),
            }));
        }
        if !self.is_amid_list() {
            let fallen = self.fallen().filter(|unit| !unit.has_withdrawn()).map(Unit::id);
            let fallen = fallen.filter(|id| !self.reported_fallen.contains(id));
            let fallen: Ids = fallen.collect();
            self.events.extend(fallen.iter().copied().map(Event::Fell));
            self.reported_fallen.extend(fallen);
            let downed =
                self.downed().map(Unit::id).filter(|id| !self.reported_fallen.contains(id));
            let downed: Ids = downed.collect();
            self.events.extend(downed.iter().copied().map(Event::Downed));
            self.reported_fallen.extend(downed);
        }
    }

    /// Changes a pool in a way that can be reversed. Gives the change.
    pub(crate) fn shift(&mut self, unit: UnitId, pool: Slot, by: i64) -> Result<i64, Illegal> {
        let by = self.adjust(unit, pool, by)?;
        if by != 0 && self.is_told() {
            let pool = self.game.schema().stats[pool].name.clone();
            self.emit(|| Event::Changed(Change(Reversible::Pool { unit, pool, by })));
        }
        Ok(by)
    }
}
