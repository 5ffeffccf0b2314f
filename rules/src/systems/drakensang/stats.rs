//! A unit's attributes and talents, and the values that follow from them, each with its working.

use super::weapons::{self, AT_MOD, Form, PA_MOD};
use crate::Unit;
use crate::field::{Field, Kind, Working};
use crate::minds::MIND;
use crate::play::items::ITEMS;
use crate::thing::{Category, Thing};

pub(super) const COURAGE: Field = attribute("courage");
const CLEVERNESS: Field = attribute("cleverness");
pub(super) const INTUITION: Field = attribute("intuition");
const CHARISMA: Field = attribute("charisma");
const DEXTERITY: Field = attribute("dexterity");
pub(super) const AGILITY: Field = attribute("agility");
const CONSTITUTION: Field = attribute("constitution");
pub(super) const STRENGTH: Field = attribute("strength");
pub(super) const ATTRIBUTES: &[&str] = &[
    COURAGE.name,
    CLEVERNESS.name,
    INTUITION.name,
    CHARISMA.name,
    DEXTERITY.name,
    AGILITY.name,
    CONSTITUTION.name,
    STRENGTH.name,
];

pub(super) const ENCUMBRANCE: Field =
    Field::count("encumbrance", 0, "it lowers attack, parry, dodge and initiative");
pub(super) const ARMOUR: Field = Field::count("armour", 0, "taken off a weapon's damage");
pub(super) const CASTER: Field = Field::flag("caster", "only a caster has astral energy");

const DAGGERS: Field = talent("daggers");
const SWORDS: Field = talent("swords");
const BOWS: Field = talent("bows");
const AXES: Field = talent("axes");
const BRAWLING: Field = talent("brawling");
pub(super) const TALENTS: &[&str] =
    &[DAGGERS.name, SWORDS.name, BOWS.name, AXES.name, BRAWLING.name];
/// The encumbrance that each talent allows for.
const ALLOWANCES: [(&Field, i64); 5] =
    [(&DAGGERS, 1), (&SWORDS, 2), (&BOWS, 3), (&AXES, 4), (&BRAWLING, 0)];

const RANK: Kind = Kind::Number { default: 0, min: 0, max: 3 };
const POINTS_A_RANK: i64 = 2;
const VITALITY_MOD: Field = Field::number("vitality_mod", 0, "added to vitality");
const VITALITY_INCREASE: Field = Field::number("vitality_increase", 0, "vitality that was bought");
const ASTRAL_MOD: Field = Field::number("astral_mod", 0, "added to astral energy");
const ASTRAL_INCREASE: Field = Field::number("astral_increase", 0, "astral energy that was bought");
const ENDURANCE_MOD: Field = Field::number("endurance_mod", 0, "added to endurance");
const ENDURANCE_RANK: Field = Field::new("endurance_rank", RANK, "0 to 3, each adding 2 endurance");
const RESIST_MOD: Field = Field::number("resist_mod", 0, "added to resist");
const DODGE_RANK: Field = Field::new("dodge_rank", RANK, "0 to 3, each adding 2 to dodge");

pub(super) const VITALITY: Field = Field::new(
    "vitality",
    Kind::DerivedPool { formula: vitality, adjuster: &VITALITY_MOD },
    "out at 0",
);
pub(super) const ASTRAL: Field = Field::new(
    "astral",
    Kind::DerivedPool { formula: astral, adjuster: &ASTRAL_MOD },
    "the energy that a caster's spells cost",
);
pub(super) const ENDURANCE: Field = Field::new(
    "endurance",
    Kind::DerivedPool { formula: endurance, adjuster: &ENDURANCE_MOD },
    "what special attacks cost: 1 returns each round, and all after a fight",
);
pub(super) const RESIST: Field =
    Field::new("resist", Kind::Derived(resist), "taken off the skill of a hostile spell");
const BASE_ATTACK: Field = Field::new(
    "base_attack",
    Kind::Derived(|unit| Some(fifth(unit, [&COURAGE, &AGILITY, &STRENGTH]))),
    "where at starts from",
);
const BASE_PARRY: Field = Field::new(
    "base_parry",
    Kind::Derived(|unit| Some(fifth(unit, [&INTUITION, &AGILITY, &STRENGTH]))),
    "where pa and dodge start from",
);
const BASE_RANGED: Field = Field::new(
    "base_ranged",
    Kind::Derived(|unit| Some(fifth(unit, [&INTUITION, &DEXTERITY, &STRENGTH]))),
    "where rc starts from",
);
pub(super) const AT: Field = Field::new(
    "at",
    Kind::Derived(|unit| Some(attack(unit, first(unit, Form::Melee)?))),
    "its attack with its first melee weapon",
);
pub(super) const PA: Field = Field::new(
    "pa",
    Kind::Derived(|unit| Some(parry(unit, first(unit, Form::Melee)?))),
    "its parry with its first melee weapon",
);
pub(super) const RC: Field = Field::new(
    "rc",
    Kind::Derived(|unit| Some(ranged(unit, first(unit, Form::Missile)?))),
    "its attack with its first ranged weapon",
);
pub(super) const DODGE: Field =
    Field::new("dodge", Kind::Derived(dodge), "its defence against missiles, or when above its pa");

const WEAPONS: Field = Field::new("weapons", Kind::Things(Category::Weapon), "spells too");
const ABILITIES: Field =
    Field::new("abilities", Kind::Things(Category::Ability), "its special attacks");

pub(super) const ALL: &[&Field] = &[
    &VITALITY,
    &ASTRAL,
    &ENDURANCE,
    &COURAGE,
    &CLEVERNESS,
    &INTUITION,
    &CHARISMA,
    &DEXTERITY,
    &AGILITY,
    &CONSTITUTION,
    &STRENGTH,
    &ENCUMBRANCE,
    &ARMOUR,
    &CASTER,
    &DAGGERS,
    &SWORDS,
    &BOWS,
    &AXES,
    &BRAWLING,
    &VITALITY_MOD,
    &VITALITY_INCREASE,
    &ASTRAL_MOD,
    &ASTRAL_INCREASE,
    &ENDURANCE_MOD,
    &ENDURANCE_RANK,
    &RESIST_MOD,
    &DODGE_RANK,
    &MIND,
    &RESIST,
    &BASE_ATTACK,
    &BASE_PARRY,
    &BASE_RANGED,
    &AT,
    &PA,
    &RC,
    &DODGE,
    &WEAPONS,
    &ABILITIES,
    &ITEMS,
];

/// The first weapon of a form that a unit carries.
pub(super) fn first(unit: &Unit, form: Form) -> Option<&Thing> {
    unit.things(Category::Weapon).into_iter().map(AsRef::as_ref).find(|it| Form::of(it) == form)
}

/// A unit's `at` with one melee weapon, before effects.
pub(super) fn attack(unit: &Unit, weapon: &Thing) -> Working {
    let talent = Talent::of(unit, weapon);
    base(unit, &BASE_ATTACK)
        .plus(-(talent.encumbrance / 2), &format!("half of {}", talent.burden()))
        .plus(talent.attack, talent.name)
        .plus(weapon.props.number(&AT_MOD), &weapon.name)
}

/// A unit's `rc` with one ranged weapon, before effects.
pub(super) fn ranged(unit: &Unit, weapon: &Thing) -> Working {
    let talent = Talent::of(unit, weapon);
    base(unit, &BASE_RANGED)
        .plus(-talent.encumbrance, &talent.burden())
        .plus(talent.attack, talent.name)
}

/// A sum of attributes, each so many times, divided and rounded half up.
pub(super) fn share(unit: &Unit, terms: &[(i64, &Field)], divisor: i64) -> Working {
    let sum: i64 = terms.iter().map(|(times, attribute)| times * unit.number(attribute)).sum();
    let shown = terms.iter().map(|(times, attribute)| match times {
        1 => format!("{} {}", attribute.name, unit.number(attribute)),
        _ => format!("{times} × {} {}", attribute.name, unit.number(attribute)),
    });
    Working {
        value: (2 * sum + divisor).div_euclid(2 * divisor),
        how: format!("({}) / {divisor}", shown.collect::<Vec<String>>().join(" + ")),
    }
}

fn parry(unit: &Unit, weapon: &Thing) -> Working {
    let talent = Talent::of(unit, weapon);
    base(unit, &BASE_PARRY)
        .plus(-((talent.encumbrance + 1) / 2), &format!("half of {}", talent.burden()))
        .plus(talent.parry, talent.name)
        .plus(weapon.props.number(&PA_MOD), &weapon.name)
}

fn dodge(unit: &Unit) -> Option<Working> {
    let burdened = base(unit, &BASE_PARRY).plus(-unit.number(&ENCUMBRANCE), ENCUMBRANCE.name);
    Some(ranked(burdened, unit, &DODGE_RANK))
}

fn vitality(unit: &Unit) -> Option<Working> {
    let share = share(unit, &[(2, &CONSTITUTION), (1, &STRENGTH)], 2);
    Some(share.plus_stat(unit, &VITALITY_MOD).plus_stat(unit, &VITALITY_INCREASE))
}

fn astral(unit: &Unit) -> Option<Working> {
    unit.stats.flag(&CASTER).then(|| {
        let share = share(unit, &[(1, &COURAGE), (1, &INTUITION), (1, &CHARISMA)], 2);
        share.plus_stat(unit, &ASTRAL_MOD).plus_stat(unit, &ASTRAL_INCREASE)
    })
}

fn endurance(unit: &Unit) -> Option<Working> {
    let share = share(unit, &[(1, &COURAGE), (1, &CONSTITUTION), (1, &AGILITY)], 2);
    Some(ranked(share.plus_stat(unit, &ENDURANCE_MOD), unit, &ENDURANCE_RANK))
}

fn resist(unit: &Unit) -> Option<Working> {
    Some(fifth(unit, [&COURAGE, &CLEVERNESS, &CONSTITUTION]).plus_stat(unit, &RESIST_MOD))
}

fn fifth(unit: &Unit, attributes: [&Field; 3]) -> Working {
    share(unit, &attributes.map(|attribute| (1, attribute)), 5)
}

fn base(unit: &Unit, base: &Field) -> Working {
    let value = unit.number(base);
    Working { value, how: format!("{} {value}", base.name) }
}

fn ranked(working: Working, unit: &Unit, rank: &Field) -> Working {
    let ranks = unit.number(rank);
    working.plus(POINTS_A_RANK * ranks, &format!("for {} {ranks}", rank.name))
}

/// A unit's talent with one weapon.
struct Talent {
    name: &'static str,
    attack: i64,
    parry: i64,
    /// The effective encumbrance: what the talent does not allow for.
    encumbrance: i64,
    allowance: i64,
}

impl Talent {
    fn of(unit: &Unit, weapon: &Thing) -> Self {
        let named = weapon.props.word(&weapons::TALENT);
        let found = ALLOWANCES.into_iter().find(|(talent, _)| talent.name == named);
        let (talent, allowance) = found.unwrap_or((&BRAWLING, 0));
        let ((attack, parry), boost) = (unit.stats.split(talent), unit.boost(talent));
        let encumbrance = (unit.number(&ENCUMBRANCE) - allowance).max(0);
        Self {
            name: talent.name,
            attack: attack + boost,
            parry: parry + boost,
            encumbrance,
            allowance,
        }
    }

    fn burden(&self) -> String {
        format!("(encumbrance {} less {})", self.encumbrance + self.allowance, self.allowance)
    }
}

const fn attribute(name: &'static str) -> Field {
    Field::number(name, 10, "one of the eight attributes")
}

const fn talent(name: &'static str) -> Field {
    Field::new(name, Kind::Split, "a weapon talent: 6 counts for attack and parry, 4/2 splits it")
}
