//! The stats of a unit, and the options of a fight.

use crate::model::field::{Category, Field, Kind, fields};
use crate::model::{schema, thing};

fields! {
    pub(super) fn stats() {
        HEALTH = Field::pool(schema::HEALTH, 30, "defeated at 0");
        SPEED = Field::number("speed", 0, "added to the 2d6 that decide who wins a round");
        BRAWN = Field::number("brawn", 0, "added to its damage score, unless magic is higher");
        MAGIC = Field::number("magic", 0, "added to its damage score, if higher than brawn");
        ARMOUR = Field::count("armour", 0, "taken off a damage score against it");
        _ = Field::things(Category::Ability, "each works once a fight");
        _ = Field::things(Category::Gear, "it adds attributes and abilities");
        _ = thing::backpack();
        _ = Field::new("rewards", Kind::Rewards, "a hero who first beats it may loot one");
        IMMUNE = Field::new("immune", Kind::Text, "the abilities that do nothing to it");
    }
}

fields! {
    pub(super) fn options() {
        RESTORE = Field::new(
            "restore",
            Kind::Flag { default: true },
            "the heroes recover after the fight",
        );
        ENTRY = Field::positive("entry", 0, "the book's entry for this fight");
        DEFEAT = Field::positive("defeat", 0, "the entry to turn to after a defeat");
    }
}
