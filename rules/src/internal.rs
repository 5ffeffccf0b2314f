//! What only Volley's own commands need.
//!
//! **Nothing here is a promise**, and neither is any method that is hidden from the documentation.
//! They may change or go in any release.

pub use crate::dice::Total;
pub use crate::model::event::Verdict;
pub use crate::narrate::{Card, Story};
pub use crate::refusal::Hint;
pub use crate::resolve::system::System;
pub use crate::storage::{StoredGame, StoredPack, StoredUnit};
use crate::{Action, Game, Pack, Refusal, Role, Settings, Unit, UnitId};

/// The names of the settings that commands treat specially.
pub mod keys {
    pub use crate::model::effect::ROUNDS;
    pub use crate::model::thing::{CHARGES, DAMAGE, HEALS};
    pub use crate::model::unit::{HIDDEN, NAME, OWNER, POS, RESERVE, SHARED, SIDE};

    /// The setting that lists a unit's weapons.
    pub const WEAPONS: &str = crate::model::field::Category::Weapon.section();
}

#[doc(hidden)]
impl Game {
    /// The table's rule system.
    pub fn rules(&self) -> &System {
        &self.system
    }

    /// Every unit, reserves too, in order of arrival. Unlike [`Game::units`], it costs nothing.
    pub fn arrivals(&self) -> &[Unit] {
        &self.units
    }

    /// Whether [`Game::check`] would pass. It spends no time on the reason.
    pub fn allows(&self, unit: &Unit, action: &Action) -> bool {
        self.check_action(unit, action).is_ok()
    }

    /// Its system's house rules: each name, the value in force, and what it does.
    pub fn house_rules(&self, settings: &Settings) -> Vec<(&str, String, &str)> {
        let schema = self.schema();
        let described = schema.house_rules.iter().filter_map(|rule| {
            let (field, value) = (&schema.options[*rule], settings.house_rule(self, *rule)?);
            Some((field.name.as_str(), value.to_string(), field.about.as_str()))
        });
        described.collect()
    }
}

#[doc(hidden)]
impl Unit {
    /// The id of its rule system.
    pub fn system_id(&self) -> &str {
        &self.schema().id
    }

    /// Whether its sheet and its line in the tracker read as `other`'s do, whoever's turn it is.
    pub fn stands_as(&self, other: &Self) -> bool {
        (&self.name, self.position, self.hidden, self.reserve, &self.lost, &self.sheet)
            == (&other.name, other.position, other.hidden, other.reserve, &other.lost, &other.sheet)
    }
}

#[doc(hidden)]
impl Pack {
    /// Its rule system.
    pub fn rules(&self) -> &System {
        &self.system
    }
}

#[doc(hidden)]
impl Refusal {
    /// What the rules suggest instead.
    pub fn hints(&self) -> &[Hint] {
        &self.advice.hints
    }

    /// The lines given to [`Refusal::with_example`].
    pub fn example_lines(&self) -> &[String] {
        &self.advice.lines
    }
}

#[doc(hidden)]
impl Role {
    /// The unit that rolls the die. The order's dice, an effect's and a GM's have none.
    pub fn roller(self) -> Option<UnitId> {
        self.roller
    }
}
