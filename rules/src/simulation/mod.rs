//! Playing a fight to its end many times, by the real rules and minds, and telling none of it.

mod dice;
mod results;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::dice::QuickDice;
pub use self::results::{Fate, MOST_ROUNDS, Results};
use crate::budget::Budget;
use crate::minds::{Memory, Minds};
use crate::model::action::Action;
use crate::model::event::{Event, Scene};
use crate::model::phrase::Illegal;
use crate::model::thing::Belonging;
use crate::model::unit::{Side, Unit};
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::System;
use crate::resolve::{Detail, Resolver};
use crate::{Refusal, UnitId, narrate};

/// The steps of work after which a simulator asks whether to go on. A step is about one plain turn.
const STRETCH: u64 = 2_000;

/// The steps that reading one order takes.
const ORDER_STEPS: u64 = 5;

/// The default orders of a simulated fight's units.
pub trait Orders {
    /// How many orders `unit` has. With none, its mind plays it.
    fn count(&self, unit: UnitId) -> usize;

    /// What the order at this place in its list comes to now.
    fn read(&self, game: &Game, unit: UnitId, index: usize) -> Order;
}

/// What one order has its unit do.
pub enum Order {
    /// This action, which is legal.
    Act(Action),
    /// Its mind plays the rest of the turn.
    Mind,
    /// Nothing, and the next order is read.
    PassOver,
    /// Nothing, and the turn ends.
    Stop,
}

/// No orders, so that minds play every unit.
impl Orders for () {
    fn count(&self, _: UnitId) -> usize {
        0
    }

    fn read(&self, _: &Game, _: UnitId, _: usize) -> Order {
        Order::Mind
    }
}

/// Plays copies of one fight. Each thread has its own.
pub struct Simulator<'a> {
    start: Game,
    settings: &'a Settings,
    orders: &'a dyn Orders,
    seed: u64,
    /// The steps since it last asked whether to go on.
    steps: u64,
    /// The units whose orders have been illegal in this fight.
    halted: Vec<UnitId>,
    memory: Memory,
    results: Results,
}

/// How a fight stopped.
enum End {
    Over { winner: Option<Side>, round: u32 },
    Abandoned,
}

impl<'a> Simulator<'a> {
    /// For the fight in `start`, begun or not.
    pub fn new(start: &'a Game, settings: &'a Settings, orders: &'a dyn Orders, seed: u64) -> Self {
        Self {
            start: start.unshared(),
            settings,
            orders,
            seed,
            steps: 0,
            halted: Vec::new(),
            memory: Memory::new(start),
            results: Results::default(),
        }
    }

    /// Plays and counts the fight with this number, which goes the same way whoever plays it.
    ///
    /// Now and then it tells `goes_on` the steps of work that it has done since it last did. If
    /// that says no, the fight is not counted and this is false.
    pub fn play(
        &mut self,
        fight: u64,
        goes_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool, Refusal> {
        self.play_with(&mut QuickDice::new(self.seed, fight), goes_on)
    }

    /// The counts of all that it has played.
    pub fn results(&self) -> &Results {
        &self.results
    }

    fn play_with(
        &mut self,
        dice: &mut QuickDice,
        goes_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool, Refusal> {
        let (mut game, first) = (self.start.clone(), self.start.round().max(1));
        let mut play = Resolver::new(&mut game, self.settings, dice, Detail::Outcome);
        self.halted.clear();
        match self.play_out(&mut play, first.saturating_add(MOST_ROUNDS - 1), goes_on) {
            Ok(End::Over { winner, round }) => {
                self.results.count(
                    winner,
                    round.saturating_sub(first) + 1,
                    &game.units,
                    &self.halted,
                );
                Ok(true)
            }
            Ok(End::Abandoned) => Ok(false),
            Err(why) => Err(narrate::refusal(why, &game.units)),
        }
    }

    fn play_out(
        &mut self,
        play: &mut Resolver<'_>,
        last: u32,
        goes_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<End, Illegal> {
        let has_reserves = play.game.units.iter().any(|unit| unit.reserve);
        if has_reserves {
            call_reserves(play.game);
        }
        if play.game.is_running() { play.settle() } else { play.begin_fight() }?;
        loop {
            // This comes first, since a fight may be over before anyone has had a turn.
            self.steps += 1
                + play.game.units.len() as u64 / 4
                + play.budget.events_paid()
                + self.memory.take_work();
            if self.steps >= STRETCH && !goes_on(std::mem::take(&mut self.steps)) {
                return Ok(End::Abandoned);
            }
            if let Some(Event::Begins(Scene::FightEnds { winner, round })) = play.events.pop() {
                return Ok(End::Over { winner: winner.filter(|_| round <= last), round });
            }
            play.events.clear();
            if has_reserves && call_reserves(play.game) {
                if play.game.is_running() { play.settle() } else { play.begin_fight() }?;
                continue;
            }
            let next = play.game.first_up().map(Unit::id).filter(|_| play.game.round() <= last);
            let Some(unit) = next else { return Ok(End::Over { winner: None, round: last }) };

            // Each turn has the thought of one command, as it would at the table.
            play.budget = Budget::unending();
            self.take_turn(play, unit)?;
        }
    }

    fn take_turn(&mut self, play: &mut Resolver<'_>, id: UnitId) -> Result<(), Illegal> {
        let (count, round) = (self.orders.count(id), play.game.round());
        if count == 0 || play.game.get(id)?.is_disabled() {
            return Minds::remembering(play, &mut self.memory).play_turn(id);
        }
        let is_in_turn = |game: &Game| game.round() == round && game.get(id).is_ok_and(Unit::is_up);
        for index in 0..count {
            self.steps += ORDER_STEPS;
            match self.orders.read(play.game, id, index) {
                Order::Act(action) => play.act(id, &action)?,
                Order::Mind => Minds::remembering(play, &mut self.memory).play_turn(id)?,
                Order::PassOver => {}
                Order::Stop => {
                    self.halted.extend((!self.halted.contains(&id)).then_some(id));
                    break;
                }
            }
            if !is_in_turn(play.game) {
                return Ok(());
            }
        }
        play.end_turn(id)?;
        play.settle()
    }
}

/// Brings on the reserves that wait for a GM's word, of a side that has no one else on the field.
/// Otherwise the fight could never end. True if any came.
fn call_reserves(game: &mut Game) -> bool {
    let mut has_called = false;
    for side in [Side::Players, Side::Enemies] {
        if !game.units.iter().any(|unit| unit.side == side && unit.is_active()) {
            for unit in game.units.iter_mut().filter(|it| it.side == side && it.waits_for_a_word())
            {
                (unit.reserve, has_called) = (false, true);
            }
        }
    }
    has_called
}

#[doc(hidden)]
impl Unit {
    /// Whether it stands in reserve with no round set for its arrival.
    pub fn waits_for_a_word(&self) -> bool {
        self.reserve && self.marks.arrival.is_none() && !self.is_out()
    }
}

impl Game {
    /// A copy of its fight, which shares with it nothing that play counts references to. Threads
    /// that kept the same counts would spend their time waiting for each other.
    fn unshared(&self) -> Self {
        let (schema, rules) = (Arc::clone(&self.system.schema), Arc::clone(&self.system.rules));
        let mut copy = Self::new(System::of_parts(schema, rules));
        (copy.units, copy.fight) = (self.units.clone(), self.fight.clone());
        copy.fight.iter_mut().for_each(|fight| _ = Arc::make_mut(&mut fight.options));
        for unit in &mut copy.units {
            unit.opening = None;
            unit.change_sheet(|sheet| sheet.held.iter_mut().for_each(unshare));
        }
        copy
    }
}

fn unshare(belonging: &mut Belonging) {
    Arc::make_mut(&mut belonging.thing);
    belonging.parts.iter_mut().for_each(unshare);
}
