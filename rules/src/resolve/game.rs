//! A table's units and its fight, and what can be asked of them.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Ids;
use super::system::System;
use crate::model::action::{Action, Aim, Arm};
use crate::model::field::{Category, Slot};
use crate::model::is_default;
use crate::model::number::Sources;
use crate::model::phrase::{Illegal, illegal};
use crate::model::props::{ByName, Props};
use crate::model::schema::{Order, Schema};
use crate::model::thing::Thing;
use crate::model::unit::{Side, Unit};
use crate::model::value::Value;
use crate::{Names, Position, UnitId, Viewer};

/// The units at one table, and at most one fight. It is plain data, which serde can store.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub(crate) system: System,
    /// In order of arrival.
    pub(crate) units: Vec<Unit>,
    /// Players' units of other systems, waiting for a fight in theirs.
    pub(crate) bench: Vec<Unit>,
    pub(crate) fight: Option<Fight>,
    /// The fight that ended last, while its enemies are still on show.
    pub(crate) last_fight: Option<Fight>,
}

/// `P` differs from [`Props`] only between reading storage and finding the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
pub(crate) struct Fight<P = Props> {
    #[serde(default)]
    pub(crate) round: u32,
    /// Its system's options, with the house rules of the packs when it started.
    #[serde(default)]
    pub(crate) options: Arc<P>,
    /// Where a scenario places the players.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) start: Option<Position>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) closing: Option<Closing>,
}

/// The end of a round or a turn, which ran out of budget before every effect had its part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closing {
    /// Whether someone has fallen so far, so that the fight may be over once the rest are done.
    pub(crate) has_fallen: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) stage: Stage,
}

/// Where the fight stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    #[default]
    RoundEnd,
    TurnEnd,
}

/// The settings of a table that bear on its rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) block_turns: bool,
    /// By name, since a table keeps those of every system.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) house_rules: ByName,
}

impl Fight {
    pub(crate) fn new(options: Props) -> Self {
        Self { round: 0, options: Arc::new(options), start: None, closing: None }
    }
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

    /// A house rule of `game`'s system: as the table set it, or else as the fight has it.
    pub(crate) fn house_rule(&self, game: &Game, rule: Slot) -> Option<Value> {
        let field = &game.schema().options[rule];
        let of_fight = || game.fight.as_ref()?.options.given(rule);
        self.house_rules.get(&field.name).or_else(of_fight).cloned().or_else(|| field.default())
    }
}

impl Game {
    /// An empty table of a system.
    pub(crate) fn new(system: System) -> Self {
        Self { system, units: Vec::new(), bench: Vec::new(), fight: None, last_fight: None }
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
        self.in_turn_order(|_| true)
    }

    /// The units that are up, in turn order.
    pub fn up(&self) -> Vec<&Unit> {
        self.in_turn_order(Unit::is_up)
    }

    /// The active units of the side that `unit` is not on, in order of arrival.
    pub fn foes(&self, unit: &Unit) -> Vec<&Unit> {
        self.units.iter().filter(|other| other.side != unit.side && other.is_active()).collect()
    }

    /// The names of the units that `viewer` knows of.
    pub fn unit_names(&self, viewer: &Viewer) -> Names<UnitId> {
        let mut names = Names::new("unit");
        for unit in self.units.iter().filter(|unit| unit.is_seen_by(viewer)) {
            // One of a cast keeps its name in reserve, though a unit on the field has taken it.
            let name = match unit.reserve && self.has_unit_called(&unit.name) {
                true => &smol_str::format_smolstr!("reserve {}", unit.name),
                false => &unit.name,
            };
            names.push(unit.id, name, &smol_str::format_smolstr!("{}", unit.id));
        }
        for unit in self.units.iter().filter(|unit| unit.renumbered && unit.is_seen_by(viewer)) {
            let former = unit.name.strip_suffix(" 1").filter(|name| !self.has_unit_called(name));
            former.into_iter().for_each(|name| names.also_call(&unit.id, name));
        }
        names
    }

    /// What `unit` can name in an attack. The first is what it uses when none is named.
    pub fn arms(&self, unit: &Unit) -> Vec<Arm> {
        self.system.rules.arms(unit).into_iter().map(Arm::from).collect()
    }

    /// The abilities, items and helpful spells of `unit`, by id.
    pub fn usable_names(&self, unit: &Unit) -> Names<String> {
        let things = unit.sheet.things(Category::Ability).chain(unit.sheet.things(Category::Item));
        let mut names = thing_names("ability or item", things);
        for arm in self.system.rules.arms(unit).iter().filter(|arm| arm.aim == Aim::Friend) {
            names.add(arm.id.to_string(), &arm.name, &arm.id);
        }
        names
    }

    /// All that an effect can keep `unit` from using, by id.
    #[doc(hidden)]
    pub fn blockable_names(&self, unit: &Unit) -> Names<String> {
        let things = unit.sheet.things(Category::Ability).chain(unit.sheet.things(Category::Item));
        let mut names = thing_names("weapon or ability", things);
        for arm in self.system.rules.arms(unit) {
            names.add(arm.id.to_string(), &arm.name, &arm.id);
        }
        names
    }

    /// The gear of `unit`, by id.
    pub fn gear_names(&self, unit: &Unit) -> Names<String> {
        thing_names("gear", unit.sheet.things(Category::Gear))
    }

    /// The rewards that `unit` may loot now, by id.
    pub fn reward_names(&self, unit: &Unit) -> Names<String> {
        thing_names("reward", self.system.rules.rewards(self, unit).into_iter().map(|it| &it.thing))
    }

    /// The attack on `target` that a vote offers for `unit`, if it has one.
    pub fn standard_attack(&self, unit: &Unit, target: &Unit) -> Option<Action> {
        self.system.rules.standard_attack(self, unit, target)
    }

    /// The first of the units that are up.
    pub(crate) fn first_up(&self) -> Option<&Unit> {
        let mut up = self.units.iter().filter(|unit| unit.is_up());
        match (up.next(), up.next()) {
            (only, None) => only,
            _ => self.units.iter().filter(|unit| unit.is_up()).min_by_key(|it| self.rank(it)),
        }
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.system.schema
    }

    #[inline]
    pub(crate) fn get(&self, id: UnitId) -> Result<&Unit, Illegal> {
        Ok(&self.units[self.index_of(id)?])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: UnitId) -> Result<&mut Unit, Illegal> {
        let index = self.index_of(id)?;
        Ok(&mut self.units[index])
    }

    /// The ids of the units that pass `test`, in order of arrival.
    pub(crate) fn ids(&self, test: impl Fn(&Unit) -> bool) -> Ids {
        let mut ids = Ids::new();
        self.units.iter().filter(|unit| test(unit)).for_each(|unit| ids.push(unit.id));
        ids
    }

    /// The units that pass `test`, in turn order.
    pub(crate) fn in_turn_order(&self, test: impl Fn(&Unit) -> bool) -> Vec<&Unit> {
        let mut units: Vec<&Unit> = self.units.iter().filter(|unit| test(unit)).collect();
        units.sort_by_key(|unit| self.rank(unit));
        units
    }

    /// The lowest goes first, and of equals the first to arrive.
    #[inline]
    pub(super) fn rank(&self, unit: &Unit) -> (Reverse<i64>, usize) {
        match (self.schema().order, unit.fight.initiative) {
            (Order::Sides, _) => (Reverse(0), unit.side as usize),
            (Order::Scores { .. }, Some(place)) => (Reverse(place.score), place.tiebreak),
            _ => (Reverse(i64::MIN), usize::MAX),
        }
    }

    /// Whether what follows from the stats of `sources` is kept from the channel.
    pub(crate) fn is_secret(&self, sources: Sources) -> bool {
        self.units.iter().any(|unit| sources.are_kept_by(unit))
    }

    /// Whether a side has a unit standing, in reserve or not.
    pub(crate) fn stands(&self, side: Side) -> bool {
        self.units.iter().any(|unit| unit.side == side && !unit.is_beaten())
    }

    /// The game with only two units in it, which is quick to copy.
    pub(crate) fn duel(&self, first: UnitId, second: UnitId) -> Self {
        let units = self.units.iter().filter(|unit| unit.id == first || unit.id == second);
        let (units, fight) = (units.cloned().collect(), self.fight.clone());
        Self { units, fight, ..Self::new(self.system.clone()) }
    }

    #[inline]
    pub(crate) fn index_of(&self, id: UnitId) -> Result<usize, Illegal> {
        match self.units.iter().position(|unit| unit.id == id) {
            Some(index) => Ok(index),
            None => gone(),
        }
    }
}

#[cold]
fn gone() -> Result<usize, Illegal> {
    illegal!("That unit is no longer at the table.")
}

fn thing_names<'a>(
    noun: &'static str,
    things: impl Iterator<Item = &'a Arc<Thing>>,
) -> Names<String> {
    let mut names = Names::new(noun);
    things.for_each(|thing| names.add(thing.id.to_string(), &thing.name, &thing.id));
    names
}
