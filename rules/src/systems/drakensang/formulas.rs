//! The values that follow from a unit's attributes and talents.

use super::stats::{
    AGILITY, ARMOUR, ASTRAL, ASTRAL_INCREASE, ASTRAL_MOD, AT, AT_OFFSET, BASE_ATTACK, BASE_PARRY,
    BASE_RANGED, CASTER, CHARISMA, CLEVERNESS, CONSTITUTION, COURAGE, DEXTERITY, DODGE,
    DODGE_OFFSET, DODGE_RANK, ENCUMBRANCE, ENDURANCE, ENDURANCE_MOD, ENDURANCE_RANK, INTUITION,
    OWN_DAMAGE, PA, PA_OFFSET, RC, RC_OFFSET, RESIST, RESIST_MOD, STRENGTH, TALENTS, VITALITY,
    VITALITY_INCREASE, VITALITY_MOD,
};
use super::weapons::{self, AT_MOD, Form, PA_MOD, TALENT};
use crate::model::field::{Kind, Slot};
use crate::model::schema::Formulas;
use crate::model::sheet::Sheet;
use crate::model::thing::Thing;
use crate::model::working::{Step, Working};

const POINTS_A_RANK: i64 = 2;

pub(super) struct DarkEye;

impl Formulas for DarkEye {
    fn attack_value(&self, sheet: &Sheet, weapon: &Thing) -> Option<(&'static str, i64)> {
        Some((Form::of(weapon).attack_value_name()?, attack_value(sheet, weapon)))
    }

    /// Of a unit that was typed by its final values: what was left at its default, and the offsets.
    fn is_filler(&self, sheet: &Sheet, stat: Slot) -> bool {
        let offsets = [AT_OFFSET, PA_OFFSET, RC_OFFSET, DODGE_OFFSET];
        let is_untouched = !sheet.stats.has(stat) && sheet.boost(stat) == 0;
        let is_default = is_untouched && stat != ARMOUR && !sheet.schema.stats[stat].is_derived();
        let is_list = matches!(sheet.schema.stats[stat].kind, Kind::Things(_));
        offsets.iter().any(|offset| sheet.stats.has(*offset))
            && (is_default && !is_list
                || offsets.contains(&stat)
                || [VITALITY_MOD, OWN_DAMAGE].contains(&stat))
    }

    fn work_out(&self, sheet: &Sheet, stat: Slot, working: Working) -> Option<Working> {
        let sum = Sum { sheet, working };
        let Sum { working, .. } = match stat {
            VITALITY => {
                let share = sum.share(&[(2, CONSTITUTION), (1, STRENGTH)], 2);
                share.plus(VITALITY_MOD).plus(VITALITY_INCREASE)
            }
            ASTRAL if sheet.stats.flag(CASTER) => {
                let share = sum.share(&[(1, COURAGE), (1, INTUITION), (1, CHARISMA)], 2);
                share.plus(ASTRAL_MOD).plus(ASTRAL_INCREASE)
            }
            ENDURANCE => {
                let share = sum.share(&[(1, COURAGE), (1, CONSTITUTION), (1, AGILITY)], 2);
                share.plus(ENDURANCE_MOD).ranks(ENDURANCE_RANK)
            }
            RESIST => {
                sum.share(&[(1, COURAGE), (1, CLEVERNESS), (1, CONSTITUTION)], 5).plus(RESIST_MOD)
            }
            BASE_ATTACK => sum.share(&[(1, COURAGE), (1, AGILITY), (1, STRENGTH)], 5),
            BASE_PARRY => sum.share(&[(1, INTUITION), (1, AGILITY), (1, STRENGTH)], 5),
            BASE_RANGED => sum.share(&[(1, INTUITION), (1, DEXTERITY), (1, STRENGTH)], 5),
            AT => sum.attack(weapons::first(sheet, Form::Melee)?),
            PA => sum.parry(weapons::first(sheet, Form::Melee)?),
            RC => sum.ranged(weapons::first(sheet, Form::Missile)?),
            DODGE => sum
                .start(BASE_PARRY)
                .named(ENCUMBRANCE, -sheet.number(ENCUMBRANCE))
                .ranks(DODGE_RANK)
                .offset(DODGE_OFFSET),
            _ => return None,
        };
        Some(working)
    }
}

/// A unit's `at` or `rc` with one weapon, whichever that takes, with its effects.
pub(super) fn attack_value(sheet: &Sheet, weapon: &Thing) -> i64 {
    let sum = Sum { sheet, working: Working::without_steps() };
    match Form::of(weapon) {
        Form::Missile => sum.ranged(weapon).working.value + sheet.boost(RC),
        _ => sum.attack(weapon).working.value + sheet.boost(AT),
    }
}

/// A sum of attributes, each so many times, divided and rounded half up.
pub(super) fn share(sheet: &Sheet, terms: &[(i64, Slot)], divisor: i64) -> i64 {
    let sum: i64 = terms.iter().map(|(times, attribute)| times * sheet.number(*attribute)).sum();
    (2 * sum + divisor).div_euclid(2 * divisor)
}

/// A formula as it is being worked out for one sheet.
struct Sum<'a> {
    sheet: &'a Sheet,
    working: Working,
}

impl Sum<'_> {
    fn attack(self, weapon: &Thing) -> Self {
        let sum = self.start(BASE_ATTACK).burden(weapon, Some(|excess| excess / 2));
        sum.talent(weapon, |(attack, _)| attack).modifier(weapon, AT_MOD).offset(AT_OFFSET)
    }

    fn parry(self, weapon: &Thing) -> Self {
        let sum = self.start(BASE_PARRY).burden(weapon, Some(|excess| (excess + 1) / 2));
        sum.talent(weapon, |(_, parry)| parry).modifier(weapon, PA_MOD).offset(PA_OFFSET)
    }

    fn ranged(self, weapon: &Thing) -> Self {
        self.start(BASE_RANGED)
            .burden(weapon, None)
            .talent(weapon, |(attack, _)| attack)
            .offset(RC_OFFSET)
    }

    /// Takes off the encumbrance that the weapon's talent does not allow for, or `half` of it.
    fn burden(self, weapon: &Thing, half: Option<fn(i64) -> i64>) -> Self {
        let (_, allowance) = TALENTS[weapon.props.index(TALENT)];
        let excess = (self.sheet.number(ENCUMBRANCE) - allowance).max(0);
        let step = || Step::Excess { stat: ENCUMBRANCE, allowance, halved: half.is_some() };
        self.step(-half.map_or(excess, |half| half(excess)), step)
    }

    /// Adds one `part` of the weapon's talent.
    fn talent(self, weapon: &Thing, part: fn((i64, i64)) -> i64) -> Self {
        let (talent, _) = TALENTS[weapon.props.index(TALENT)];
        let amount = part(self.sheet.stats.split(talent)) + self.sheet.boost(talent);
        self.named(talent, amount)
    }

    fn modifier(self, weapon: &Thing, field: Slot) -> Self {
        self.step(weapon.props.number(field), || Step::Named(weapon.name.clone()))
    }

    fn start(self, stat: Slot) -> Self {
        let amount = self.sheet.number(stat);
        self.step(amount, || Step::Stat(stat))
    }

    fn share(self, terms: &'static [(i64, Slot)], divisor: i64) -> Self {
        let amount = share(self.sheet, terms, divisor);
        self.step(amount, || Step::Share { terms, divisor })
    }

    fn plus(self, stat: Slot) -> Self {
        let amount = self.sheet.number(stat);
        self.named(stat, amount)
    }

    /// Adds what brings the formula to a value that was typed, if one was.
    fn offset(self, stat: Slot) -> Self {
        if self.sheet.stats.has(stat) { self.plus(stat) } else { self }
    }

    fn named(self, stat: Slot, amount: i64) -> Self {
        let stats = &self.sheet.stats;
        self.step(amount, || Step::Named(stats.name(stat).clone()))
    }

    fn ranks(self, rank: Slot) -> Self {
        let amount = POINTS_A_RANK * self.sheet.number(rank);
        self.step(amount, || Step::Ranks(rank))
    }

    fn step(self, amount: i64, step: impl FnOnce() -> Step) -> Self {
        Self { working: self.working.plus(amount, step), ..self }
    }
}
