//! Checking an action, and resolving it: the game changes, and [`Event`]s say how. Nothing here
//! writes text.

mod actions;
mod cast;
mod check;
mod comings;
mod effects;
mod fight;
mod foresight;
pub(crate) mod game;
mod hooked;
pub(crate) mod items;
pub(crate) mod movement;
mod order;
mod owners;
mod pools;
mod roster;
pub(crate) mod system;
mod turns;

use smallvec::SmallVec;
use volley_dice::Expr;

pub(crate) use self::actions::resolve_common;
pub(crate) use self::check::{check_common, only_strike};
use self::game::{Game, Settings};
use self::pools::Touched;
pub use self::roster::MAX_UNITS;
use self::system::System;
use crate::UnitId;
use crate::budget::Budget;
use crate::dice::{Dice, Faces, Role};
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::number::{Number, Sources};
use crate::model::phrase::Illegal;
use crate::model::roll::Throw;
use crate::model::unit::Side;

/// A short list of units.
pub(crate) type Ids = SmallVec<[UnitId; 8]>;

/// One stretch of play. After an error the game may be half changed.
pub(crate) struct Resolver<'a> {
    pub(crate) game: &'a mut Game,
    pub(crate) settings: &'a Settings,
    pub(crate) dice: &'a mut dyn Dice,
    pub(crate) events: Vec<Event>,
    pub(crate) budget: Budget,
    /// Whether a system file's steps have rolled or changed anything since this was last cleared.
    pub(crate) has_done_something: bool,
    detail: Detail,
    /// The pools that have been touched since the last report of them.
    touched: Vec<Touched>,
    /// Who stood when last seen, so that it is known who has fallen since.
    standing: Ids,
    /// Those of them who were down.
    down: Ids,
    /// Those of them whose fall has been emitted.
    reported_fallen: Ids,
    /// What is told with the next report of pools, after the blows that led to it.
    held_back: Vec<Event>,
    has_ticked: bool,
    /// Whether an effect has come or gone since this was last cleared.
    has_swapped_effects: bool,
    /// Where each unit on the field is among the game's, in turn order as last sorted.
    order: SmallVec<[usize; 12]>,
    /// While several units are changed at once: the sides that a standing unit has left.
    list: Option<Vec<Side>>,
}

/// Which events are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// All of them, to be told.
    Full,
    /// Only [`Event::Blow`], for play that no one reads.
    Blows,
    /// Only the scene of the fight's end, which leaves the units as they then stand.
    Outcome,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        game: &'a mut Game,
        settings: &'a Settings,
        dice: &'a mut dyn Dice,
        detail: Detail,
    ) -> Self {
        let (events, touched, budget) = (Vec::new(), Vec::new(), Budget::unending());
        let mut play = Self {
            game,
            settings,
            dice,
            events,
            budget,
            detail,
            touched,
            standing: Ids::new(),
            down: Ids::new(),
            reported_fallen: Ids::new(),
            held_back: Vec::new(),
            has_ticked: false,
            has_done_something: false,
            has_swapped_effects: false,
            order: SmallVec::new(),
            list: None,
        };
        play.note_who_stands();
        play
    }

    pub(crate) fn system(&self) -> System {
        self.game.system.clone()
    }

    pub(crate) fn is_told(&self) -> bool {
        self.detail == Detail::Full
    }

    pub(crate) fn wants_blows(&self) -> bool {
        self.detail == Detail::Blows
    }

    /// Emits an event, which is not even made unless it will be told.
    #[inline]
    pub(crate) fn emit<E: Into<Event>>(&mut self, event: impl FnOnce() -> E) {
        if self.detail == Detail::Full {
            self.budget.spend_on_event();
            self.events.push(event().into());
        }
    }

    fn emit_with_pools(&mut self, event: impl FnOnce() -> Event) {
        if self.detail == Detail::Full {
            self.budget.spend_on_event();
            self.held_back.push(event());
        }
    }

    /// Begins a scene.
    pub(crate) fn begin(&mut self, scene: impl FnOnce() -> Scene) {
        self.report_pools();
        self.emit(|| Event::Begins(scene()));
    }

    /// Begins a scene that is about one unit.
    pub(crate) fn begin_act(&mut self, unit: UnitId, act: Act) {
        self.begin(|| Scene::Unit(unit, act));
    }

    pub(crate) fn verdict(&mut self, verdict: Verdict) {
        self.emit(|| Event::Verdict(verdict));
    }

    /// Rolls dice that follow from the stats of `sources`, and so are as secret as those are.
    pub(crate) fn throw(
        &mut self,
        sources: Sources,
        role: Role,
        dice: &Expr,
    ) -> Result<Throw, Illegal> {
        let total = self.dice.expression(role.secret_if(self.game.is_secret(sources)), dice)?;
        self.budget.spend(total.dice as u64);
        Ok(Throw { faces: total.faces, ..Throw::of(Number { value: total.value, sources }) })
    }

    /// Rolls dice that are on `owner`'s sheet. None count as 0.
    pub(crate) fn throw_own(
        &mut self,
        owner: UnitId,
        role: Role,
        dice: Option<&Expr>,
    ) -> Result<Throw, Illegal> {
        let none = || Ok(Throw::of(Number::of(owner, 0)));
        dice.map_or_else(none, |dice| self.throw(Sources::of(owner), role, dice))
    }

    /// Rolls an amount, which is never negative. Its dice are `owner`'s, if they are a unit's.
    pub(crate) fn amount(
        &mut self,
        owner: Option<UnitId>,
        role: Role,
        dice: &Expr,
    ) -> Result<Throw, Illegal> {
        let throw = self.throw(owner.map(Sources::of).unwrap_or_default(), role, dice)?;
        // Typed dice can be typed again. Those on a sheet count as 0, or no turn could end.
        if let (Faces::TooMany(limit), None) = (&throw.faces, owner) {
            return Err(limit.clone().into());
        }
        let faces = if dice.has_dice() { throw.faces } else { Faces::Unshown };
        Ok(Throw { faces, ..Throw::of(throw.total.at_least(0)) })
    }
}
