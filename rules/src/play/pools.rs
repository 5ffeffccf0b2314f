//! Damage and healing.

use volley_dice::Expr;

use super::{Alteration, Blow, Change, Play};
use crate::field::Field;
use crate::sheet::bar;
use crate::{Line, Refusal, Role, Tone, UnitId};

impl Play<'_> {
    /// Deals damage, through the system's shields and armour unless it is `direct`.
    pub fn damage(&mut self, unit: UnitId, amount: &Expr, direct: bool) -> Result<(), Refusal> {
        self.heading_of(unit, |name| format!("{name} takes damage"))?;
        let (damage, shown) = self.amount(Role::DAMAGE, amount)?;
        let absorbed = match direct {
            true => self.wound(unit, damage).map(|_| Line::from(", direct"))?,
            false => self.game.rules().absorb(self, unit, damage)?,
        };
        let target = self.game.unit(unit)?;
        let line = shown.strong(format!("{damage} damage")).then(target.veil(absorbed, ""));
        self.say(target.if_seen(line));
        self.tone(Tone::Failure);
        self.settle()
    }

    /// Restores health. A unit that was out stands again, in its old place.
    pub fn heal(&mut self, unit: UnitId, amount: &Expr) -> Result<(), Refusal> {
        self.heading_of(unit, |name| format!("{name} is healed"))?;
        let (healing, shown) = self.amount(Role::HEALING, amount)?;
        self.restore(unit, self.outline().health, healing)?;
        self.say(self.game.unit(unit)?.if_seen(shown.strong(format!("{healing} healing"))));
        self.tone(Tone::Success);
        self.settle()
    }

    /// Takes back the damage, healing and effects of an earlier report, and nothing else.
    pub fn reverse(&mut self, changes: &[Change]) -> Result<(), Refusal> {
        let mut reversed = false;
        for Change(change) in changes.iter().rev() {
            match change {
                Alteration::Pool { unit, pool, by } if self.game.unit(*unit).is_ok() => {
                    self.shift(*unit, self.outline().stat(pool)?, -by)?;
                }
                Alteration::Effect { unit, name, before } if self.game.unit(*unit).is_ok() => {
                    self.replace_effect(*unit, name, before.clone())?;
                }
                _ => continue,
            }
            reversed = true;
        }
        if !reversed {
            return Err(Refusal::new(
                "That entry did no damage, healing or effect to a unit here.",
            ));
        }
        self.show_pools();
        self.reopen_if_undecided();
        self.settle()
    }

    /// Takes health, past all protection. Gives what was lost.
    pub(crate) fn wound(&mut self, unit: UnitId, damage: i64) -> Result<i64, Refusal> {
        self.drain(unit, self.outline().health, damage)
    }

    /// Damages a pool. Gives what was lost.
    pub(crate) fn drain(
        &mut self,
        unit: UnitId,
        pool: &'static Field,
        damage: i64,
    ) -> Result<i64, Refusal> {
        Ok(-self.shift(unit, pool, -damage.max(0))?)
    }

    /// Heals a pool. Gives what was gained.
    pub(crate) fn restore(
        &mut self,
        unit: UnitId,
        pool: &'static Field,
        amount: i64,
    ) -> Result<i64, Refusal> {
        self.shift(unit, pool, amount.max(0))
    }

    /// Fills a pool as a fight ends, which is no healing that an undo could reverse.
    pub(crate) fn refill(&mut self, unit: UnitId, pool: &'static Field) -> Result<(), Refusal> {
        self.adjust(unit, pool, i64::MAX).map(drop)
    }

    /// Changes a pool by what is neither damage nor healing, such as a cost. Gives the change.
    pub(crate) fn adjust(
        &mut self,
        id: UnitId,
        pool: &'static Field,
        by: i64,
    ) -> Result<i64, Refusal> {
        let unit = self.game.unit_mut(id)?;
        let before = unit.left(pool);
        let after = before.saturating_add(by).clamp(0, unit.number(pool));
        if after != before {
            unit.set_left(pool, after);
            if !self.unshown.iter().any(|(unit, shown, _)| *unit == id && shown.name == pool.name) {
                self.unshown.push((id, pool, before));
            }
        }
        Ok(after - before)
    }

    /// Notes a hit and its damage, for the attacker's threat and for the odds.
    pub(crate) fn record_hit(
        &mut self,
        by: UnitId,
        on: UnitId,
        damage: i64,
    ) -> Result<(), Refusal> {
        let dealt = &mut self.game.unit_mut(by)?.fight.dealt;
        *dealt = dealt.saturating_add(damage);
        self.blows.push(Blow { on, damage, is_hit: true });
        Ok(())
    }

    /// Notes damage that is no hit, such as a counter-attack's, for the odds.
    pub(crate) fn record_harm(&mut self, on: UnitId, damage: i64) {
        self.blows.push(Blow { on, damage, is_hit: false });
    }

    /// Pays a cost from a pool, or refuses what it is for.
    pub(crate) fn pay(
        &mut self,
        id: UnitId,
        pool: &'static Field,
        cost: i64,
        what: &str,
    ) -> Result<(), Refusal> {
        let unit = self.game.unit(id)?;
        if unit.left(pool) < cost {
            let reason =
                Line::from(format!("{what} costs {cost} {}, and {} has ", pool.name, unit.name));
            return Err(Refusal::new(
                reason.then(unit.veil(unit.left(pool).to_string(), "less")).text("."),
            ));
        }
        self.adjust(id, pool, -cost).map(drop)
    }

    /// Reports the pools that have changed: one line a unit.
    pub(crate) fn show_pools(&mut self) {
        let mut unshown = std::mem::take(&mut self.unshown);
        while let Some(&(id, ..)) = unshown.first() {
            let pools: Vec<(UnitId, &Field, i64)> =
                unshown.extract_if(.., |(unit, ..)| *unit == id).collect();
            let Ok(unit) = self.game.unit(id) else { continue };
            let changes = pools.iter().map(|(_, pool, before)| {
                let (left, max) = (unit.left(pool), unit.number(pool));
                Line::from(format!("{} {} {before} → {left}", pool.name, bar(left, max)))
            });
            let mut numbers = Line::join(changes, " · ");
            let health = self.outline().health.name;
            match pools.iter().find(|(_, pool, _)| pool.name == health) {
                Some(_) if unit.is_out() => numbers = numbers.text(" · ").bad(unit.condition()),
                Some((.., 0)) => numbers = numbers.text(" · ").good("stands again"),
                _ => {}
            }
            let state = unit.veil(numbers, format!("is {}", unit.condition()));
            self.say(unit.if_seen(Line::new().strong(&unit.name).text(" ").then(state)));
        }
    }

    fn shift(&mut self, unit: UnitId, pool: &'static Field, by: i64) -> Result<i64, Refusal> {
        let by = self.adjust(unit, pool, by)?;
        if by != 0 {
            let pool = pool.name.to_owned();
            self.report.changes.push(Change(Alteration::Pool { unit, pool, by }));
        }
        Ok(by)
    }

    /// Rolls an amount, which is never negative, and shows its dice if it has any.
    pub(crate) fn amount(&mut self, role: Role, amount: &Expr) -> Result<(i64, Line), Refusal> {
        let (total, shown) = self.dice.total(role, amount)?;
        Ok((total.max(0), if amount.has_dice() { shown.text(" · ") } else { Line::new() }))
    }
}
