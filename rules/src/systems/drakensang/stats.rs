//! A unit's attributes, talents and derived values, as they are declared.

use crate::model::field::{Category, Field, Kind, Slot, fields};
use crate::model::schema::Mind;
use crate::model::thing;

const RANK: Kind = Kind::Number { default: 0, min: 0, max: 3 };

fields! {
    pub(super) fn stats() {
        VITALITY = pool("vitality", VITALITY_MOD, "out at 0");
        ASTRAL = pool("astral", ASTRAL_MOD, "the energy that a caster's spells cost");
        ENDURANCE = pool(
            "endurance",
            ENDURANCE_MOD,
            "what special attacks cost: 1 returns each round, and all after a fight",
        );
        COURAGE = attribute("courage");
        CLEVERNESS = attribute("cleverness");
        INTUITION = attribute("intuition");
        CHARISMA = attribute("charisma");
        DEXTERITY = attribute("dexterity");
        AGILITY = attribute("agility");
        CONSTITUTION = attribute("constitution");
        STRENGTH = attribute("strength");
        ENCUMBRANCE = Field::count("encumbrance", 0, "it lowers attack, parry, dodge and initiative");
        ARMOUR = Field::count("armour", 0, "taken off a weapon's damage");
        CASTER = Field::flag("caster", "only a caster has astral energy");
        DAGGERS = talent("daggers");
        SWORDS = talent("swords");
        BOWS = talent("bows");
        AXES = talent("axes");
        BRAWLING = talent("brawling");
        VITALITY_MOD = Field::number("vitality_mod", 0, "added to vitality");
        VITALITY_INCREASE = Field::number("vitality_increase", 0, "vitality that was bought");
        ASTRAL_MOD = Field::number("astral_mod", 0, "added to astral energy");
        ASTRAL_INCREASE = Field::number("astral_increase", 0, "astral energy that was bought");
        ENDURANCE_MOD = Field::number("endurance_mod", 0, "added to endurance");
        ENDURANCE_RANK = Field::new("endurance_rank", RANK, "0 to 3, each adding 2 endurance");
        RESIST_MOD = Field::number("resist_mod", 0, "added to resist");
        DODGE_RANK = Field::new("dodge_rank", RANK, "0 to 3, each adding 2 to dodge");
        MIND = Mind::field();
        RESIST = derived("resist", "taken off the skill of a hostile spell");
        BASE_ATTACK = derived("base_attack", "where at starts from");
        BASE_PARRY = derived("base_parry", "where pa and dodge start from");
        BASE_RANGED = derived("base_ranged", "where rc starts from");
        AT = derived("at", "its attack with its first melee weapon");
        PA = derived("pa", "its parry with its first melee weapon");
        RC = derived("rc", "its attack with its first ranged weapon");
        DODGE = derived("dodge", "its defence against missiles, or when above its pa");
        _ = Field::things(Category::Weapon, "spells too");
        _ = Field::things(Category::Ability, "its special attacks");
        _ = thing::backpack();
        OWN_DAMAGE = Field::new(thing::DAMAGE, Kind::Dice, "a foe's final damage, which becomes its first attack");
        AT_OFFSET = offset("at");
        PA_OFFSET = offset("pa");
        RC_OFFSET = offset("rc");
        DODGE_OFFSET = offset("dodge");
    }
}

pub(super) const ATTRIBUTES: [Slot; 8] =
    [COURAGE, CLEVERNESS, INTUITION, CHARISMA, DEXTERITY, AGILITY, CONSTITUTION, STRENGTH];

/// Each talent, with the encumbrance that it allows for. The last is a weapon's by default.
pub(super) const TALENTS: [(Slot, i64); 5] =
    [(DAGGERS, 1), (SWORDS, 2), (BOWS, 3), (AXES, 4), (BRAWLING, 0)];

fn pool(name: &str, adjuster: Slot, about: &str) -> Field {
    Field::new(name, Kind::DerivedPool { adjuster }, about)
}

fn attribute(name: &str) -> Field {
    Field::number(name, 10, "one of the eight attributes")
}

fn talent(name: &str) -> Field {
    Field::new(name, Kind::Split, "a weapon talent: 6 counts for attack and parry, 4/2 splits it")
}

fn derived(name: &str, about: &str) -> Field {
    Field::new(name, Kind::Derived, about)
}

fn offset(stat: &str) -> Field {
    let about = format!("added to {stat}: typing a foe's {stat} sets it");
    Field::new(&format!("{stat}_offset"), Kind::Optional, &about)
}
