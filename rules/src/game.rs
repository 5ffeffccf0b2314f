//! A table's units and its fight, and what can be asked of them.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::field::{self, Field, Props};
use crate::systems::{self, Order, System, SystemId};
use crate::thing::Category;
use crate::unit::is_default;
use crate::{Action, Aim, Arm, Names, Position, Refusal, Side, Unit, UnitId, Viewer};

/// The units at one table, and at most one fight. It is plain data, which serde can store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Game {
    pub(crate) system: SystemId,
    /// In order of arrival.
    pub(crate) units: Vec<Unit>,
    /// Players' units of other systems, waiting for a fight in theirs.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) bench: Vec<Unit>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) fight: Option<Fight>,
    /// The fight that ended last, while its enemies are still on show.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) last_fight: Option<Fight>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fight {
    pub(crate) round: u32,
    /// Its system's options, and the house rules of the packs when it started.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) options: Props,
    /// Where a scenario places the players.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) start: Option<Position>,
}

/// The settings of a table that bear on its rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) block_turns: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) house_rules: Props,
}

impl Settings {
    /// Whether neighbours in the order who are on one side are a single group.
    pub fn block_turns(&self) -> bool {
        self.block_turns
    }

    /// Turns [`Settings::block_turns`] on or off.
    pub fn set_block_turns(&mut self, block: bool) {
        self.block_turns = block;
    }

    /// The names of every system's house rules.
    pub fn house_rule_names() -> Vec<&'static str> {
        all_house_rules().iter().map(|field| field.name).collect()
    }

    /// Sets a house rule of any system, and gives its value as it is shown.
    pub fn set_house_rule(&mut self, name: &str, typed: &str) -> Result<String, Refusal> {
        let field = field::find("house rule", &all_house_rules(), name)?;
        self.house_rules.set(field, typed)?;
        Ok(self.house_rules.value(field).map(|value| value.to_string()).unwrap_or_default())
    }

    /// The house rules of `game`'s system: each name, the value in force, and what it does.
    pub fn house_rules(&self, game: &Game) -> Vec<(&'static str, String, &'static str)> {
        let describe = |field: &&Field| {
            let value = self.rules_for(game, field).value(field)?;
            Some((field.name, value.to_string(), field.about))
        };
        game.rules().outline().house_rules.iter().filter_map(describe).collect()
    }

    /// Where a house rule is decided: at the table, or else by the packs.
    pub(crate) fn rules_for<'a>(&'a self, game: &'a Game, rule: &Field) -> &'a Props {
        match &game.fight {
            Some(fight) if self.house_rules.given(rule).is_none() => &fight.options,
            _ => &self.house_rules,
        }
    }
}

impl Game {
    /// An empty table of the system with this id.
    pub fn of_system(system: &str) -> Result<Self, Refusal> {
        Ok(Self { system: SystemId::find(system)?, ..Self::default() })
    }

    /// The name of the table's rule system.
    pub fn title(&self) -> &'static str {
        self.rules().outline().title
    }

    /// The id of the table's rule system.
    pub fn system(&self) -> &'static str {
        self.system.id()
    }

    /// Whether there is a fight, begun or not.
    pub fn has_fight(&self) -> bool {
        self.fight.is_some()
    }

    /// The round: 0 unless a fight is running.
    pub fn round(&self) -> u32 {
        self.fight.as_ref().map_or(0, |fight| fight.round)
    }

    /// Whether a fight has begun and not ended.
    pub fn is_running(&self) -> bool {
        self.round() > 0
    }

    /// Every unit, reserves too, in turn order.
    pub fn units(&self) -> Vec<&Unit> {
        let mut units: Vec<&Unit> = self.units.iter().collect();
        match self.rules().outline().order {
            Order::Sides => units.sort_by_key(|unit| unit.side),
            Order::Scores { .. } => units.sort_by_key(|unit| {
                let place = unit.fight.place;
                (Reverse(place.map(|place| place.score)), place.map(|place| place.tiebreak))
            }),
        }
        units
    }

    /// The units that are up, in turn order.
    pub fn up(&self) -> Vec<&Unit> {
        self.units().into_iter().filter(|unit| unit.is_up()).collect()
    }

    /// The unit with this id.
    pub fn unit(&self, id: UnitId) -> Result<&Unit, Refusal> {
        self.units.iter().find(|unit| unit.id == id).ok_or_else(gone)
    }

    /// The active units of the side that `unit` is not on, in order of arrival.
    pub fn foes(&self, unit: &Unit) -> Vec<&Unit> {
        self.units.iter().filter(|other| other.side != unit.side && other.is_active()).collect()
    }

    /// The names of the units that `viewer` knows of.
    pub fn unit_names(&self, viewer: &Viewer) -> Names<UnitId> {
        let mut names = Names::new("unit");
        for unit in self.units.iter().filter(|unit| unit.is_seen_by(viewer)) {
            names.add(unit.id, &unit.name, &unit.id.to_string());
        }
        names
    }

    /// What `unit` can name in an attack. The first is what it uses when none is named.
    pub fn arms(&self, unit: &Unit) -> Vec<Arm> {
        self.rules().arms(unit)
    }

    /// The abilities, items and helpful spells of `unit`, by id.
    pub fn usable_names(&self, unit: &Unit) -> Names<String> {
        let mut names = Names::new("ability or item");
        for thing in unit.things(Category::Ability).into_iter().chain(unit.things(Category::Item)) {
            names.add(thing.id.clone(), &thing.name, &thing.id);
        }
        for arm in self.arms(unit).iter().filter(|arm| arm.aim == Aim::Friend) {
            names.add(arm.id.clone(), &arm.name, &arm.id);
        }
        names
    }

    /// The gear of `unit`, by id.
    pub fn gear_names(&self, unit: &Unit) -> Names<String> {
        let mut names = Names::new("gear");
        for thing in unit.things(Category::Gear) {
            names.add(thing.id.clone(), &thing.name, &thing.id);
        }
        names
    }

    /// The rewards that `unit` may loot now, by id.
    pub fn reward_names(&self, unit: &Unit) -> Names<String> {
        let mut names = Names::new("reward");
        for held in self.rules().rewards(self, unit) {
            names.add(held.thing.id.clone(), &held.thing.name, &held.thing.id);
        }
        names
    }

    /// The attacks that `unit` would most likely make on `target` now, each with a short label.
    pub fn attacks(&self, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        self.rules().attacks(self, unit, target)
    }

    /// The attack on `target` that a vote offers for `unit`, if it has one.
    pub fn standard_attack(&self, unit: &Unit, target: &Unit) -> Option<Action> {
        self.rules().standard_attack(self, unit, target)
    }

    pub(crate) fn rules(&self) -> &'static dyn System {
        self.system.rules()
    }

    pub(crate) fn unit_mut(&mut self, id: UnitId) -> Result<&mut Unit, Refusal> {
        self.units.iter_mut().find(|unit| unit.id == id).ok_or_else(gone)
    }

    /// Whether a side has a unit standing, in reserve or not.
    pub(crate) fn stands(&self, side: Side) -> bool {
        self.units.iter().any(|unit| unit.side == side && !unit.is_out())
    }
}

fn gone() -> Refusal {
    Refusal::new("That unit is no longer at the table.")
}

fn all_house_rules() -> Vec<&'static Field> {
    systems::all().flat_map(|system| system.outline().house_rules).copied().collect()
}
