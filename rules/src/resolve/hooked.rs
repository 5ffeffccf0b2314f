//! Turns and rounds in a system that has hooks. Each unit notes which of its own have run, so play
//! can stop between any two and carry on later.

use super::game::{Closing, Stage};
use super::system::Hooks;
use super::{Ids, Resolver};
use crate::UnitId;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Act, Event, Scene};
use crate::model::phrase::Illegal;
use crate::model::rulebook::{Hook, Refill};
use crate::model::schema::Order;
use crate::model::unit::{Phase, TurnState, Unit};

/// The next thing that the fight does by itself.
#[derive(Clone, Copy)]
enum Step {
    StartTurn(UnitId),
    EndTurn(UnitId),
    /// A unit's part in the end of the round.
    Close(UnitId),
    NextRound,
}

/// How much of a unit's round is left. The fight sees to the first of these first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Its turn is over, and not all of that turn's hooks have run.
    Unfinished,
    Up,
    /// Its turn is still to come.
    Due,
    /// Only its part in the end of the round is left.
    Open,
    Closed,
}

impl Unit {
    #[inline]
    fn claim(&self) -> Claim {
        use Claim::{Closed, Due, Open, Unfinished, Up};
        // By the state of its turn, and then by its phase. Every step asks this of every unit.
        const CLAIMS: [[Claim; 4]; 3] =
            [[Due, Open, Open, Closed], [Up; 4], [Unfinished, Unfinished, Open, Closed]];
        CLAIMS[self.round.turn as usize][self.round.phase as usize]
    }

    fn cannot_take_turn(&self) -> bool {
        self.skipping().is_some() || self.is_down()
    }

    fn has_round_pool_to_refill(&self) -> bool {
        self.lost.iter().any(|(pool, _)| self.schema().refill(pool) == Some(Refill::Round))
    }
}

impl Resolver<'_> {
    /// Plays on until the fight ends, someone is up, or the budget is spent.
    pub(super) fn advance_with(&mut self, hooks: &dyn Hooks) -> Result<(), Illegal> {
        self.game.fight.iter_mut().for_each(|fight| fight.closing = None);
        let (mut lost_rounds, mut must_wait, mut is_stirred) = (0, false, true);
        loop {
            if is_stirred && !self.take_stock(hooks)? {
                return Ok(());
            }
            let Some(step) = self.next_step() else {
                if must_wait {
                    self.emit(|| Event::Idle);
                }
                return Ok(());
            };
            if !self.may_tick() {
                self.stop_at(Closing { has_fallen: false, stage: Stage::TurnEnd });
                return Ok(());
            }
            self.budget.spend(1);
            self.has_swapped_effects = false;
            match step {
                Step::StartTurn(id) => must_wait &= !self.start_turn(hooks, id, must_wait)?,
                Step::EndTurn(id) => self.finish_turn(hooks, id)?,
                Step::Close(_) if self.close_idle(hooks) => {}
                Step::Close(id) => self.close_for(hooks, id)?,
                Step::NextRound => {
                    let mut playing = self.game.units.iter().filter(|unit| unit.is_active());
                    let was_lost = playing.clone().all(|unit| unit.round.has_lost_turn);
                    lost_rounds = if was_lost { lost_rounds + 1 } else { 0 };
                    must_wait = lost_rounds > 1 || was_lost && playing.all(Unit::cannot_take_turn);
                    self.next_round()?;
                }
            }
            is_stirred = self.has_stirred(step)?;
        }
    }

    /// Works out what follows from all that has changed. False if the fight does not go on.
    fn take_stock(&mut self, hooks: &dyn Hooks) -> Result<bool, Illegal> {
        if hooks.reads_round() {
            let round = self.game.round();
            self.game.units.iter_mut().for_each(|unit| unit.round.number = round);
        }
        self.end_loose_conditions()?;
        if self.end_if_decided()? || !self.game.is_running() {
            return Ok(false);
        }
        if !self.game.units.iter().any(Unit::is_active) {
            self.emit(|| Event::Stalled);
            self.set_round(0);
            return Ok(false);
        }
        self.place_arrivals()?;
        self.sort_order();
        self.judge_turns();
        Ok(true)
    }

    /// Whether anything can follow from a step. Most change only their own unit's pools.
    fn has_stirred(&mut self, step: Step) -> Result<bool, Illegal> {
        let (Step::StartTurn(id) | Step::EndTurn(id) | Step::Close(id)) = step else {
            return Ok(true);
        };
        if self.has_swapped_effects
            || !self.reported_fallen.is_empty()
            || !self.is_as_seen(self.game.get(id)?)
        {
            return Ok(true);
        }
        self.report_pools();
        Ok(false)
    }

    /// Puts some of a unit's pools back to their start, which is no news.
    pub(crate) fn refill_quietly(
        &mut self,
        id: UnitId,
        is_due: impl Fn(Refill) -> bool,
    ) -> Result<(), Illegal> {
        self.game.get_mut(id)?.refill(is_due);
        Ok(())
    }

    /// Ends each condition whose giver has lost what it depends on.
    pub(crate) fn end_loose_conditions(&mut self) -> Result<(), Illegal> {
        loop {
            let is_loose = |effect: &&Effect| {
                let holds =
                    |giver: &Unit, name| !giver.is_out() && giver.effect_index(name).is_some();
                effect
                    .tie()
                    .is_some_and(|(id, name)| !self.game.get(*id).is_ok_and(|it| holds(it, name)))
            };
            let loose = |unit: &Unit| {
                Some((unit.id, unit.sheet.effects.iter().find(is_loose)?.name.clone()))
            };
            match self.game.units.iter().find_map(loose) {
                Some((on, name)) => self.replace_effect(on, &name, None)?,
                None => return Ok(()),
            }
        }
    }

    /// A unit that is up and now down ends its turn, and one that is out loses it.
    fn judge_turns(&mut self) {
        for index in 0..self.game.units.len() {
            let unit = &mut self.game.units[index];
            if unit.round.phase != Phase::Started {
                continue;
            }
            match unit.round.has_lost_turn && unit.is_up() {
                _ if !unit.is_active() => {
                    (unit.round.turn, unit.round.phase) = (TurnState::Done, Phase::Ended);
                }
                // The fight was waiting at its lost turn, which it can now take after all.
                true if !unit.cannot_take_turn() => {
                    let id = unit.id;
                    unit.round.has_lost_turn = false;
                    self.emit(|| Event::TurnBegins(id));
                }
                false if unit.is_down() => unit.round.turn = TurnState::Done,
                _ => {}
            }
        }
    }

    fn next_step(&self) -> Option<Step> {
        let (units, style) = (&self.game.units[..], self.game.schema().order);
        let in_order = self.order.iter().map(|index| &units[*index]);
        let Some(first) = in_order.min_by_key(|unit| unit.claim()) else {
            return Some(Step::NextRound);
        };
        match (first.claim(), first.round.phase) {
            (Claim::Unfinished, Phase::Started) => return Some(Step::EndTurn(first.id)),
            // One that was done before it was up still has the start of its turn.
            (Claim::Unfinished | Claim::Due, _) => return Some(Step::StartTurn(first.id)),
            (Claim::Open, _) => return Some(Step::Close(first.id)),
            (Claim::Closed, _) => return Some(Step::NextRound),
            (Claim::Up, _) => {}
        }
        let by_side = self.settings.block_turns || style == Order::Sides;
        if !by_side && style != Order::Free {
            return (first.round.phase == Phase::Fresh).then_some(Step::StartTurn(first.id));
        }
        let mut groups = self.order.chunk_by(|left, right| {
            style == Order::Free || by_side && units[*left].side == units[*right].side
        });
        let group = groups.find(|group| group.iter().any(|index| units[*index].is_up()))?;
        let due =
            group.iter().map(|index| &units[*index]).find(|it| it.round.phase == Phase::Fresh);
        due.map(|unit| Step::StartTurn(unit.id))
    }

    /// True if the unit can take its turn. If it cannot and play `must_wait`, it stays up.
    fn start_turn(
        &mut self,
        hooks: &dyn Hooks,
        id: UnitId,
        must_wait: bool,
    ) -> Result<bool, Illegal> {
        let mut scene = Some(Scene::Unit(id, Act::StartTurn));
        if self.end_conditions(|_, giver| giver == id, &mut scene)? && self.end_if_decided()? {
            return Ok(false);
        }
        let unit = self.game.get_mut(id)?;
        if unit.is_out() {
            (unit.round.turn, unit.round.phase) = (TurnState::Done, Phase::Ended);
            return Ok(false);
        }
        let is_skipped = unit.is_done();
        unit.round.phase = Phase::Started;
        unit.round.turn = if is_skipped { TurnState::Done } else { TurnState::Up };
        unit.refill(|refill| refill == Refill::Turn);
        hooks.run(self, id, Hook::TurnStart, &mut scene)?;
        let unit = self.game.get(id)?;
        let may_be_decided = self.has_swapped_effects || unit.is_beaten();
        if is_skipped || unit.is_out() || may_be_decided && self.is_decided() {
            return Ok(false);
        }
        if !unit.cannot_take_turn() {
            self.emit(|| Event::TurnBegins(id));
            return Ok(true);
        }
        let cause = unit.skipping().filter(|_| !unit.is_down());
        let name = cause.map_or(Name::new_static("down"), |effect| effect.name.clone());
        let is_timed = cause.is_none_or(|it| it.time_left().is_some() || it.until().is_some());
        let round = &mut self.game.get_mut(id)?.round;
        round.has_lost_turn = true;
        if !must_wait {
            round.turn = TurnState::Done;
            self.begin(|| Scene::TurnPasses(id));
            self.emit(|| Event::TurnLost { unit: id, name, is_timed });
        }
        Ok(false)
    }

    fn finish_turn(&mut self, hooks: &dyn Hooks, id: UnitId) -> Result<(), Illegal> {
        let unit = self.game.get_mut(id)?;
        if unit.sheet.effects.is_empty() && !hooks.has(Hook::TurnEnd) {
            unit.round.phase = Phase::Ended;
            unit.round.renewed.clear();
            return Ok(());
        }
        let mut scene = Some(Scene::TurnPasses(id));
        hooks.run(self, id, Hook::TurnEnd, &mut scene)?;
        let round = &mut self.game.get_mut(id)?.round;
        round.phase = Phase::Ended;
        let renewed = std::mem::take(&mut round.renewed);
        self.count_down(id, |it| it.turns.is_some() && !renewed.contains(&it.name), &mut scene)
    }

    /// Ends the round for those next in the order to whom that does nothing. True if there were any.
    fn close_idle(&mut self, hooks: &dyn Hooks) -> bool {
        let (has_hook, mut has_closed) = (hooks.has(Hook::RoundEnd), false);
        for index in &self.order {
            let unit = &mut self.game.units[*index];
            if unit.round.phase == Phase::Closed {
                continue;
            }
            if (has_hook || !unit.sheet.effects.is_empty() || unit.has_round_pool_to_refill())
                && !unit.is_out()
            {
                break;
            }
            (unit.round.phase, has_closed) = (Phase::Closed, true);
        }
        has_closed
    }

    fn close_for(&mut self, hooks: &dyn Hooks, id: UnitId) -> Result<(), Illegal> {
        let mut scene = Some(Scene::RoundEnds(self.game.round()));
        self.game.get_mut(id)?.round.phase = Phase::Closed;
        hooks.run(self, id, Hook::RoundEnd, &mut scene)?;
        let works = |it: &Effect| it.rounds.is_some() || it.damage.is_some() || it.heal.is_some();
        self.count_down(id, |effect| effect.turns.is_none() && works(effect), &mut scene)?;
        if self.game.get(id)?.has_round_pool_to_refill() && !self.is_decided() {
            self.report_pools();
            self.refill_quietly(id, |refill| refill == Refill::Round)?;
        }
        Ok(())
    }

    /// Has some of a unit's effects do their work and count one down, unless a side is beaten.
    fn count_down(
        &mut self,
        id: UnitId,
        is_due: impl Fn(&Effect) -> bool,
        scene: &mut Option<Scene>,
    ) -> Result<(), Illegal> {
        let effects = &self.game.get(id)?.sheet.effects;
        if effects.is_empty() {
            return Ok(());
        }
        let due: Vec<Effect> = effects.iter().filter(|it| is_due(it)).cloned().collect();
        for effect in due {
            if !self.is_decided() && self.game.get(id)?.effect_index(&effect.name).is_some() {
                self.tick(id, &effect, scene)?;
            }
        }
        Ok(())
    }

    fn next_round(&mut self) -> Result<(), Illegal> {
        // No turn will come to end what was given by a unit that has left.
        let here: Ids = self.game.ids(|unit| !unit.reserve);
        self.end_conditions(|on, giver| !on.reserve && !here.contains(&giver), &mut None)?;
        self.set_round(self.game.round().saturating_add(1));
        self.bring_reserves(self.game.round())
    }

    /// Ends the conditions that last until some unit's turn and pass `test`. True if there were any.
    fn end_conditions(
        &mut self,
        test: impl Fn(&Unit, UnitId) -> bool,
        scene: &mut Option<Scene>,
    ) -> Result<bool, Illegal> {
        let mut ending: Vec<(UnitId, Name)> = Vec::new();
        for unit in self.game.units.iter().filter(|unit| !unit.sheet.effects.is_empty()) {
            let due =
                unit.sheet.effects.iter().filter(|it| it.until().is_some_and(|it| test(unit, it)));
            ending.extend(due.map(|effect| (unit.id, effect.name.clone())));
        }
        if let Some(scene) = scene.take_if(|_| !ending.is_empty()) {
            self.begin(|| scene);
        }
        ending.iter().try_for_each(|(on, name)| self.replace_effect(*on, name, None))?;
        Ok(!ending.is_empty())
    }
}
