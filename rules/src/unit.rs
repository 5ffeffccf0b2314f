//! A unit: its stats, pools, belongings and place in the round.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::field::{Field, Kind, Props};
use crate::systems::{System, SystemId};
use crate::thing::{Category, Held, Thing};
use crate::{Action, Effect, Line, MemberId, Position, Refusal, UnitId, Viewer};

/// One of the two sides of a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The players and their allies.
    Players,
    /// Their foes.
    #[default]
    Enemies,
}

impl Side {
    /// `players` or `enemies`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Players => "players",
            Self::Enemies => "enemies",
        }
    }
}

/// Anything that fights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub(crate) id: UnitId,
    pub(crate) name: String,
    pub(crate) system: SystemId,
    /// The id of its template, or the folded name of a blank unit.
    pub(crate) template: String,
    pub(crate) side: Side,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) owner: Option<MemberId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) shared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reserve: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) position: Option<Position>,
    pub(crate) stats: Props,
    /// What each pool has lost. Kept so, a pool keeps its damage when its maximum changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) lost: BTreeMap<String, i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) held: Vec<Held>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rewards: Vec<Held>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) round: RoundState,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) fight: FightState,
    /// What its system remembers for good.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) lasting: Tally,
    /// How it entered its last fight, for a retry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) opening: Option<Opening>,
}

/// What is forgotten when a round ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RoundState {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) turn: Turn,
    /// Whether it has used the one action that most systems allow a round.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) acted: bool,
    /// The length of each move that it has made.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) moves: Vec<f64>,
    /// An action that its system plays when the round closes.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) declared: Option<Action>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tally: Tally,
}

/// What is forgotten when a fight ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FightState {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) place: Option<Place>,
    /// The damage that it has dealt, which is its threat.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dealt: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Turn {
    #[default]
    Waiting,
    /// Its turn has begun, and no newcomer interrupts it.
    Up,
    Done,
}

/// A higher score goes first, and then a lower tiebreak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) score: i64,
    pub(crate) tiebreak: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Opening {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lost: BTreeMap<String, i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) position: Option<Position>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reserve: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
}

/// Numbers that a system keeps under names of its own. A name that was never set counts 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally(BTreeMap<String, i64>);

impl Tally {
    pub(crate) fn get(&self, name: &str) -> i64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub(crate) fn set(&mut self, name: &str, number: i64) {
        self.0.insert(name.to_owned(), number);
    }

    pub(crate) fn add(&mut self, name: &str, number: i64) {
        self.set(name, self.get(name) + number);
    }
}

impl Unit {
    /// Its id at its table.
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The id of its rule system.
    pub fn system(&self) -> &'static str {
        self.system.id()
    }

    /// The id of the template that it was made from, or a blank unit's folded name.
    pub fn template(&self) -> &str {
        &self.template
    }

    /// Its side.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The member who plays it. A GM plays a unit that has none.
    pub fn owner(&self) -> Option<&MemberId> {
        self.owner.as_ref()
    }

    /// Where it stands, if it is placed.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// Whether it acts only by vote or by a GM.
    pub fn is_shared(&self) -> bool {
        self.shared
    }

    /// Whether it is out of the fight.
    pub fn is_out(&self) -> bool {
        self.health().0 == 0
    }

    /// Whether it is on the field and able to fight.
    pub fn is_active(&self) -> bool {
        !self.reserve && !self.is_out()
    }

    /// Whether it is its turn.
    pub fn is_up(&self) -> bool {
        self.round.turn == Turn::Up
    }

    /// Whether its turn in this round is over.
    pub fn is_done(&self) -> bool {
        self.round.turn == Turn::Done
    }

    /// Whether `viewer` knows that it is there.
    pub fn is_seen_by(&self, viewer: &Viewer) -> bool {
        !self.reserve || viewer.shares(self.owner())
    }

    /// Whether `viewer` may know its stats.
    pub fn is_known_to(&self, viewer: &Viewer) -> bool {
        !(self.hidden || self.reserve) || viewer.shares(self.owner())
    }

    /// What is left of its health, and the maximum.
    pub fn health(&self) -> (i64, i64) {
        let pool = self.rules().outline().health;
        (self.left(pool), self.number(pool))
    }

    /// Its health in a word, which is all that players learn of a hidden unit's.
    pub fn condition(&self) -> &'static str {
        match self.health() {
            (0, _) => self.rules().outline().out,
            (left, max) if left == max => "unhurt",
            (left, max) if left * 2 > max => "hurt",
            (left, max) if left * 4 > max => "badly hurt",
            _ => "failing",
        }
    }

    /// `numbers` for those who may know its stats, and `cover` for the rest.
    pub fn veil(&self, numbers: impl Into<Line>, cover: impl Into<Line>) -> Line {
        match self.is_known_to(&Viewer::Public) {
            true => numbers.into(),
            false => Line::new().secret(self.owner(), numbers.into(), cover.into()),
        }
    }

    /// `line` for those who know that it is there, and nothing for the rest.
    pub fn if_seen(&self, line: impl Into<Line>) -> Line {
        match self.reserve {
            true => Line::new().secret(self.owner(), line.into(), Line::new()),
            false => line.into(),
        }
    }

    pub(crate) fn rules(&self) -> &'static dyn System {
        self.system.rules()
    }

    /// A stat with its boosts. For a pool, this is the maximum.
    pub(crate) fn number(&self, field: &Field) -> i64 {
        let base = match field.kind {
            Kind::Derived(formula) | Kind::DerivedPool { formula, .. } => match formula(self) {
                Some(working) => working.value,
                None => return 0,
            },
            _ => self.stats.number(field),
        };
        let floor = match field.kind {
            Kind::Number { min: 0, .. } => 0,
            _ if field.is_pool() => 0,
            _ => i64::MIN,
        };
        (base + self.boost(field)).max(floor)
    }

    /// What its gear and effects add to a stat.
    pub(crate) fn boost(&self, field: &Field) -> i64 {
        let effects = self.effects.iter().filter_map(|effect| effect.boosts.get(field.name));
        effects.sum::<i64>() + self.held.iter().map(|held| held.boost(field.name)).sum::<i64>()
    }

    pub(crate) fn left(&self, pool: &Field) -> i64 {
        (self.number(pool) - self.lost.get(pool.name).copied().unwrap_or(0)).max(0)
    }

    /// Sets what is left of a pool, within its bounds.
    pub(crate) fn set_left(&mut self, pool: &Field, left: i64) {
        let max = self.number(pool);
        match max - left.clamp(0, max) {
            0 => self.lost.remove(pool.name),
            lost => self.lost.insert(pool.name.to_owned(), lost),
        };
    }

    /// What it has of a category, in the order carried, with all that its gear grants.
    pub(crate) fn things(&self, category: Category) -> Vec<&Arc<Thing>> {
        let mut found = Vec::new();
        self.held.iter().for_each(|held| held.gather(category, &mut found));
        found
    }

    pub(crate) fn thing(&self, category: Category, id: &str) -> Option<&Arc<Thing>> {
        self.things(category).into_iter().find(|thing| thing.id == id)
    }

    /// The weapon with this id, or else its first.
    pub(crate) fn weapon(&self, id: Option<&str>) -> Result<&Arc<Thing>, Refusal> {
        let mut weapons = self.things(Category::Weapon).into_iter();
        let found = weapons.find(|weapon| id.is_none_or(|id| weapon.id == id));
        found.ok_or_else(|| {
            Refusal::new(format!("{} has no {}.", self.name, id.unwrap_or("weapon")))
        })
    }

    /// How far away `other` is, where both are placed.
    pub(crate) fn distance(&self, other: &Self) -> Option<f64> {
        Some(self.position?.distance(other.position?))
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
