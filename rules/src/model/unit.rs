//! A unit: its sheet, what its pools have lost, and its place in the round.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::action::Action;
use super::effect::Effect;
use super::field::Slot;
use super::is_default;
use super::marks::Marks;
use super::number::{Number, Sources, Term};
use super::rulebook::Refill;
use super::schema::{Mind, Schema};
use super::sheet::{Figure, Fitness, Outlook, Sheet, Written};
use super::tally::{Lasting, Tally, ThisFight, ThisRound};
use crate::ids::Name;
use crate::{MemberId, Position, UnitId, Viewer};

/// The setting that renames a unit.
pub const NAME: &str = "name";
/// The setting that puts a unit on a side.
pub const SIDE: &str = "side";
/// The setting that gives a unit to a member, by id.
pub const OWNER: &str = "owner";
/// The setting that places a unit.
pub const POS: &str = "pos";
/// The flag that keeps a unit's stats from the players.
pub const HIDDEN: &str = "hidden";
/// The flag by which a unit acts only by vote.
pub const SHARED: &str = "shared";
/// The flag that keeps a unit off the field.
pub const RESERVE: &str = "reserve";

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

    pub(crate) fn other(self) -> Self {
        if self == Self::Players { Self::Enemies } else { Self::Players }
    }
}

/// Anything that fights. Copies share their sheet until one of them changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub(crate) id: UnitId,
    pub(crate) name: Name,
    /// Whether it had no number until a copy came. Its name without one still means it.
    pub(crate) renumbered: bool,
    /// The id of its template, or the folded name of a blank unit.
    pub(crate) template: Name,
    pub(crate) side: Side,
    pub(crate) owner: Option<MemberId>,
    pub(crate) hidden: bool,
    pub(crate) shared: bool,
    pub(crate) reserve: bool,
    pub(crate) marks: Marks,
    pub(crate) position: Option<Position>,
    pub(crate) sheet: Arc<Sheet>,
    pub(crate) lost: Losses,
    pub(crate) round: RoundState,
    pub(crate) fight: FightState,
    pub(crate) lasting: Tally<Lasting>,
    /// How it entered its last fight, for a retry.
    pub(crate) opening: Option<Arc<Opening>>,
}

/// What each pool has lost, by slot. Kept so, a pool keeps its damage when its maximum changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Losses(SmallVec<[(Slot, i64); 4]>);

/// What is forgotten when a round ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RoundState {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) turn: TurnState,
    /// Whether it has used the one action that most systems allow a round.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) acted: bool,
    /// The length of each move that it has made.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) moves: Vec<f64>,
    /// An action that its system plays when the round closes.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) declared: Option<Arc<Action>>,
    /// How many of its effects have had their part in the end of this round.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) ticked: usize,
    /// How many have had their part in the end of its turn.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) turn_ticked: usize,
    /// How many of the last came after its turn began, and so do not count that turn.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) fresh: usize,
    /// Whether an effect took its turn.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) has_lost_turn: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tally: Tally<ThisRound>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) phase: Phase,
    /// The effects that it has gained or renewed since its hooks started this turn.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) renewed: Vec<Name>,
    /// Which round it is, in a system whose stats or states depend on that.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) number: u32,
}

/// Which of a unit's hooks have run this round, in a system that has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Fresh,
    Started,
    Ended,
    /// Those of the round's end too.
    Closed,
}

/// What is forgotten when a fight ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FightState {
    #[serde(rename = "place", skip_serializing_if = "is_default")]
    pub(crate) initiative: Option<Initiative>,
    /// The damage that it has dealt, which is its threat.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dealt: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) tally: Tally<ThisFight>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TurnState {
    #[default]
    Waiting,
    /// Its turn has begun, and no newcomer interrupts it.
    Up,
    Done,
}

/// A place in the order. A higher score goes first, and then a lower tiebreak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Initiative {
    pub(crate) score: i64,
    pub(crate) tiebreak: usize,
}

/// A unit as its fight began. `L` differs from [`Losses`] only in storage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, bound(serialize = "L: Serialize + Default + PartialEq"))]
pub(crate) struct Opening<L = Losses> {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lost: L,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) position: Option<Position>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) reserve: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
}

/// A unit's health in a word, which is all that players learn of a hidden unit's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Health {
    Unhurt,
    Hurt,
    BadlyHurt,
    Failing,
    Down,
    Out,
}

impl Sources {
    /// Whether `unit` is among them, and keeps its stats from the channel.
    pub(crate) fn are_kept_by(self, unit: &Unit) -> bool {
        match self {
            Self::Nobody => false,
            Self::Units(ids) => unit.is_secret() && ids.contains(&unit.id),
            Self::Anyone => unit.hidden && !unit.reserve,
        }
    }
}

impl Losses {
    #[inline]
    pub(crate) fn get(&self, pool: Slot) -> i64 {
        self.0.iter().find(|(slot, _)| *slot == pool).map_or(0, |(_, lost)| *lost)
    }

    /// Keeps the list sorted and free of zeros, so that equal losses compare equal.
    pub(crate) fn set(&mut self, pool: Slot, lost: i64) {
        let index = self.0.iter().take_while(|(slot, _)| *slot < pool).count();
        match (self.0.get_mut(index).filter(|(slot, _)| *slot == pool), lost) {
            (Some(_), 0) => _ = self.0.remove(index),
            (Some((_, old)), _) => *old = lost,
            (None, 0) => {}
            (None, _) => self.0.insert(index, (pool, lost)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Slot, i64)> {
        self.0.iter().copied()
    }
}

impl Unit {
    /// An enemy with its schema's default stats.
    pub(crate) fn new(id: UnitId, name: Name, template: Name, schema: Arc<Schema>) -> Self {
        Self {
            id,
            name,
            template,
            side: Side::Enemies,
            owner: None,
            hidden: false,
            renumbered: false,
            shared: false,
            reserve: false,
            marks: Marks::default(),
            position: None,
            sheet: Arc::new(Sheet::blank(schema)),
            lost: Losses::default(),
            round: RoundState::default(),
            fight: FightState::default(),
            lasting: Tally::default(),
            opening: None,
        }
    }

    /// A quick copy, to read its stats and things from while the game changes. It has no part in
    /// the fight.
    #[inline]
    pub(crate) fn likeness(&self) -> Self {
        Self {
            name: self.name.clone(),
            template: Name::default(),
            owner: None,
            sheet: Arc::clone(&self.sheet),
            lost: Losses(SmallVec::from_slice(&self.lost.0)),
            round: RoundState { number: self.round.number, ..RoundState::default() },
            fight: FightState::default(),
            lasting: Tally::default(),
            opening: None,
            ..*self
        }
    }

    /// Its id at its table.
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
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

    /// Whether it is one of the GM's enemies, which can play themselves.
    pub fn is_automatic(&self) -> bool {
        self.side == Side::Enemies && self.owner.is_none() && !self.shared
    }

    /// Whether it is out of the fight.
    #[inline]
    pub fn is_out(&self) -> bool {
        self.fitness() == Fitness::Out
    }

    /// Whether it cannot act, though it is not out.
    #[doc(hidden)]
    #[inline]
    pub fn is_down(&self) -> bool {
        self.fitness() == Fitness::Down
    }

    /// Whether it is out or down.
    #[doc(hidden)]
    #[inline]
    pub fn is_beaten(&self) -> bool {
        self.fitness() != Fitness::Standing
    }

    /// Turns ask this of every unit at every step, so the sheet has the answer ready where it can.
    #[inline]
    pub(crate) fn fitness(&self) -> Fitness {
        if self.marks.withdrawal.is_some() {
            return Fitness::Out;
        }
        let Outlook { health, start, fitness } = &self.sheet.outlook;
        let has_health = *start > self.lost.get(*health);
        fitness[usize::from(has_health)].unwrap_or_else(|| self.fitness_by_formula())
    }

    #[cold]
    fn fitness_by_formula(&self) -> Fitness {
        let formulas = self.schema().formulas.as_ref();
        let is_out = formulas.and_then(|it| it.is_out(self));
        if is_out.unwrap_or_else(|| self.left(self.schema().health).value == 0) {
            return Fitness::Out;
        }
        if formulas.is_some_and(|it| it.is_down(self)) { Fitness::Down } else { Fitness::Standing }
    }

    /// Whether it is on the field and able to fight.
    pub fn is_active(&self) -> bool {
        !self.reserve && !self.is_out()
    }

    /// Whether it is its turn.
    pub fn is_up(&self) -> bool {
        self.round.turn == TurnState::Up
    }

    /// Whether its turn in this round is over.
    pub fn is_done(&self) -> bool {
        self.round.turn == TurnState::Done
    }

    /// Whether `viewer` knows that it is there.
    pub fn is_seen_by(&self, viewer: &Viewer) -> bool {
        !self.reserve || viewer.shares(self.owner())
    }

    /// Whether `viewer` may know its stats.
    pub fn is_known_to(&self, viewer: &Viewer) -> bool {
        !self.is_secret() || viewer.shares(self.owner())
    }

    /// What is left of its health, and the maximum.
    pub fn health(&self) -> (i64, i64) {
        let pool = self.schema().health;
        let figure = self.figure(pool);
        let left = figure.left(self.lost.get(pool));
        (left, if figure.is_endless { figure.start.max(left) } else { figure.number })
    }

    /// Whether its stats are kept from the channel.
    pub(crate) fn is_secret(&self) -> bool {
        self.hidden || self.reserve
    }

    pub(crate) fn rough_health(&self) -> Health {
        match self.health() {
            _ if self.is_down() => Health::Down,
            _ if self.is_out() && !self.has_withdrawn() => Health::Out,
            (left, max) if left == max => Health::Unhurt,
            (left, max) if left * 2 > max => Health::Hurt,
            (left, max) if left * 4 > max => Health::BadlyHurt,
            _ => Health::Failing,
        }
    }

    pub(crate) fn schema(&self) -> &Schema {
        &self.sheet.schema
    }

    pub(crate) fn mind(&self) -> Mind {
        self.schema().mind.map_or(Mind::Instinct, |stat| self.sheet.stats.choice(stat))
    }

    /// A stat with its boosts. For a pool, this is the maximum.
    pub(crate) fn stat(&self, stat: Slot) -> Number {
        self.own(self.figure(stat).number)
    }

    #[inline]
    pub(crate) fn figure(&self, stat: Slot) -> Figure {
        let figure = self.sheet.figure(stat);
        let live = || self.schema().formulas.as_ref()?.live_figure(self, stat);
        if figure.is_live { live().unwrap_or(figure) } else { figure }
    }

    /// The most that a pool can hold.
    pub(crate) fn ceiling(&self, pool: Slot) -> i64 {
        self.figure(pool).ceiling()
    }

    /// Puts each pool whose time has come back to its start.
    pub(crate) fn refill(&mut self, is_due: impl Fn(Refill) -> bool) {
        let is_due = |schema: &Schema, pool: Slot| schema.refill(pool).is_some_and(&is_due);
        self.keeping_levels(is_due, |Self { lost, sheet, .. }| {
            lost.0.retain(|(pool, _)| !is_due(&sheet.schema, *pool));
        });
    }

    /// Makes a change that may move the maximum of a system file's pool, and keeps what is left of
    /// each such pool, unless it `is_changed` itself.
    #[inline]
    pub(super) fn keeping_levels<T>(
        &mut self,
        is_changed: impl Fn(&Schema, Slot) -> bool,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let schema = self.schema();
        let moving = schema.formulas.as_ref().map_or(&[][..], |it| it.moving_pools());
        if moving.is_empty() {
            return change(self);
        }
        let kept = moving.iter().filter(|pool| !is_changed(schema, **pool));
        let levels: Vec<(Slot, i64)> = kept.map(|pool| (*pool, self.left(*pool).value)).collect();
        let result = change(self);
        levels.into_iter().for_each(|(pool, left)| self.put_left(pool, left));
        result
    }

    /// Whether its owner has said that it always takes a reaction, or never does.
    pub(crate) fn standing_choice(&self, reaction: &Name) -> Option<bool> {
        Some(self.lasting.get(&Lasting::Reacts(reaction.clone())))
            .filter(|it| *it != 0)
            .map(|it| it > 0)
    }

    /// A stat as a part of a sum, under its own name.
    pub(crate) fn term(&self, stat: Slot) -> Term {
        Term::new(self.stat_name(stat), self.stat(stat))
    }

    pub(crate) fn stat_name(&self, stat: Slot) -> &Name {
        &self.schema().stats[stat].name
    }

    /// A number that comes from this unit, such as one of its weapon's.
    pub(crate) fn own(&self, value: i64) -> Number {
        Number::of(self.id, value)
    }

    #[inline]
    pub(crate) fn left(&self, pool: Slot) -> Number {
        self.own(self.figure(pool).left(self.lost.get(pool)))
    }

    /// Sets what is left of a pool, within its bounds.
    pub(crate) fn set_left(&mut self, pool: Slot, left: i64) {
        self.keeping_levels(|_, other| other == pool, |unit| unit.put_left(pool, left));
    }

    fn put_left(&mut self, pool: Slot, left: i64) {
        let figure = self.figure(pool);
        self.lost.set(pool, figure.start - left.clamp(0, figure.ceiling()));
    }

    /// Changes its stats, belongings or effects.
    pub(crate) fn change_sheet<T>(&mut self, change: impl FnOnce(&mut Written) -> T) -> T {
        Arc::make_mut(&mut self.sheet).change(change)
    }

    pub(crate) fn change_effects<T>(&mut self, change: impl FnOnce(&mut Vec<Effect>) -> T) -> T {
        Arc::make_mut(&mut self.sheet).change_effects(change)
    }

    /// Sets the rounds or the turns that one of its effects has left.
    pub(crate) fn set_time_left(&mut self, effect: usize, left: i64) {
        Arc::make_mut(&mut self.sheet).set_time_left(effect, left);
    }

    /// Drops the effects that end with a fight.
    pub(crate) fn end_passing_effects(&mut self) {
        if !self.sheet.effects.iter().all(Effect::outlasts_fight) {
            let was_out = self.health().0 == 0;
            let schema = Arc::clone(&self.sheet.schema);
            let formulas = schema.formulas.as_ref().filter(|_| self.is_out());
            let stays =
                |it: &Effect| it.outlasts_fight() || formulas.is_some_and(|all| all.keeps_out(it));
            self.keeping_levels(
                |_, _| false,
                |it| it.change_effects(|effects| effects.retain(stays)),
            );
            // One of them may have lowered its maximum, and that comes back as room, not health.
            if was_out {
                self.set_left(self.schema().health, 0);
            }
        }
    }

    /// What its belongings and effects add to the cost of playing it. For most units that is 0.
    pub(crate) fn weight(&self) -> u64 {
        // Past what real units hold, going through them costs more than all else.
        let size = self.sheet.size() as u64;
        size / 8 + size.saturating_sub(24)
    }

    /// How far away `other` is, where both are placed.
    #[doc(hidden)]
    pub fn distance(&self, other: &Self) -> Option<f64> {
        Some(self.position?.distance(other.position?))
    }
}
