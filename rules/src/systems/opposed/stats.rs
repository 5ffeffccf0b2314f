//! The stats of a unit, the fields of a weapon, and the house rule.

use crate::model::effect::Infliction;
use crate::model::field::{Category, Choice, Field, Kind, choices, fields};
use crate::model::schema::{self, Mind};
use crate::model::thing;

/// The id of the basic magic attack, and the field of a weapon that can make it.
pub(super) const MAGIC_ID: &str = "magic";
const MAX_TARGETS: i64 = 100;

pub(super) const INFLICTS: Infliction =
    Infliction { name: EFFECT, damage: EFFECT_DAMAGE, rounds: EFFECT_ROUNDS };

choices! {
    pub(super) enum Attribute { Str = "str", Dex = "dex", Int = "int" }
}

choices! {
    pub(super) enum Size {
        Tiny = "tiny",
        Small = "small",
        Medium = "medium",
        Large = "large",
        Huge = "huge",
        Colossal = "colossal",
    }
}

/// The height under which a unit is of each size but the last.
pub(super) const HEIGHTS: [f64; 5] = [1.0, 1.5, 2.5, 10.0, 50.0];

choices! {
    pub(super) enum Clash { Both = "both", Cancel = "cancel" }
}

fields! {
    pub(super) fn stats() {
        HP = Field::pool(schema::HP, 10, "out at 0");
        STR = Attribute::Str.field("added to the damage of melee weapons and bare hands");
        DEX = Attribute::Dex.field("added to the damage of bows and light blades");
        INT = Attribute::Int.field("added to the damage of spells and magic weapons");
        ATTACK = Field::number("attack", 0, "added to its d20 when it attacks");
        DEFENCE = Field::number("defence", 0, "added to its d20 when it is attacked");
        SIZE = Field::word("size", Size::Medium, "bigger is easier to hit");
        HEIGHT = Field::new("height", Kind::Metres, "setting it sets the size");
        MIND = Mind::field();
        NATURAL = Field::new("natural", Kind::Dice, "the dice of its Natural Attack talent");
        _ = Field::things(Category::Weapon, "spells too");
        _ = thing::backpack();
    }
}

fields! {
    pub(super) fn weapon_fields() {
        DAMAGE = Field::new(thing::DAMAGE, Kind::Dice, "its dice");
        ATTRIBUTE = Field::word("attribute", Attribute::Str, "the bonus added to its damage");
        RANGE = Field::new(thing::RANGE, Kind::Metres, "how far it reaches, if beyond melee");
        MAGIC = Field::flag(MAGIC_ID, "it can make the basic magic attack");
        HEALS = Field::new(thing::HEALS, Kind::Dice, "the hp that it restores, with no d20");
        TARGETS = Field::new("targets", Kind::Number { default: 1, min: 1, max: MAX_TARGETS }, "the most units that it takes at once");
        EFFECT = Infliction::name_field();
        CHANCE = Field::new("chance", Kind::Number { default: 100, min: 1, max: 100 }, "the chance in 100 that a hit causes its effect");
        EFFECT_DAMAGE = Infliction::damage_field();
        EFFECT_ROUNDS = Infliction::rounds_field();
    }
}

fields! {
    pub(super) fn options() {
        CLASH = Field::word(
            "clash",
            Clash::Both,
            "two 20s or two 1s hurt both fighters; cancel makes them a miss",
        );
    }
}

impl Attribute {
    fn field(self, about: &str) -> Field {
        Field::number(self.word(), 0, about)
    }
}

impl Size {
    /// The attack bonus against it, and how much more there is from behind.
    pub(super) fn bonuses(self) -> (i64, i64) {
        match self {
            Self::Tiny => (-2, 0),
            Self::Small => (-1, 2),
            Self::Medium => (0, 2),
            Self::Large => (1, 2),
            Self::Huge => (2, 0),
            Self::Colossal => (3, 0),
        }
    }
}
