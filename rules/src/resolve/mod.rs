//! Checking an action, and resolving it: the game changes, and [`Event`]s say how. Nothing here
//! writes text.

mod actions;
mod check;
mod effects;
mod fight;
mod foresight;
pub(crate) mod game;
pub(crate) mod items;
pub(crate) mod movement;
mod order;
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
use self::system::System;
use crate::UnitId;
use crate::dice::{Dice, Faces, Role};
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::number::Number;
use crate::model::phrase::Illegal;
use crate::model::roll::Throw;

/// A short list of units.
pub(crate) type Ids = SmallVec<[UnitId; 8]>;

/// One stretch of play. After an error the game may be half changed.
pub(crate) struct Resolver<'a> {
    pub(crate) game: &'a mut Game,
    pub(crate) settings: &'a Settings,
    pub(crate) dice: &'a mut dyn Dice,
    pub(crate) events: Vec<Event>,
    detail: Detail,
    /// The pools that have been touched since the last report of them.
    touched: Vec<Touched>,
    /// Who stood when last seen, so that it is known who has fallen since.
    standing: Ids,
}

/// Which events are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// All of them, to be told.
    Full,
    /// Only [`Event::Blow`], for play that no one reads.
    Blows,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        game: &'a mut Game,
        settings: &'a Settings,
        dice: &'a mut dyn Dice,
        detail: Detail,
    ) -> Self {
        let standing = game.ids(|unit| !unit.is_out());
        Self { game, settings, dice, events: Vec::new(), detail, touched: Vec::new(), standing }
    }

    pub(crate) fn system(&self) -> System {
        self.game.system.clone()
    }

    /// Emits an event, which is not even made unless it will be told.
    pub(crate) fn emit<E: Into<Event>>(&mut self, event: impl FnOnce() -> E) {
        if self.detail == Detail::Full {
            self.events.push(event().into());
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

    /// Rolls dice that anyone may know of, such as those that the rules fix or a GM types.
    pub(crate) fn throw_open(&mut self, role: Role, dice: &Expr) -> Result<Throw, Illegal> {
        let total = self.dice.expression(role, dice)?;
        Ok(Throw { faces: total.faces, ..Throw::of(Number::open(total.value)) })
    }

    /// Rolls dice that are on `owner`'s sheet, and so are as secret as it is. None count as 0.
    pub(crate) fn throw_own(
        &mut self,
        owner: UnitId,
        role: Role,
        dice: Option<&Expr>,
    ) -> Result<Throw, Illegal> {
        let role = role.secret_if(self.game.get(owner)?.is_secret());
        let throw = dice.map(|dice| self.throw_open(role, dice)).transpose()?.unwrap_or_default();
        Ok(Throw { total: throw.total.chosen_by(owner), ..throw })
    }

    /// Rolls an amount, which is never negative. Its dice are `owner`'s, if they are a unit's.
    pub(crate) fn amount(
        &mut self,
        owner: Option<UnitId>,
        role: Role,
        dice: &Expr,
    ) -> Result<Throw, Illegal> {
        let throw = match owner {
            Some(owner) => self.throw_own(owner, role, Some(dice))?,
            None => self.throw_open(role, dice)?,
        };
        let faces = if dice.has_dice() { throw.faces } else { Faces::Unshown };
        Ok(Throw { faces, ..Throw::of(throw.total.at_least(0)) })
    }
}
