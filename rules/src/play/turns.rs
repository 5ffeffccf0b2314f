//! The order, and who is up. There is no index: it follows from who is done this round.

use std::cmp::Reverse;

use super::Play;
use crate::refusal::refuse;
use crate::systems::Order;
use crate::unit::{Place, RoundState, Turn};
use crate::{Game, Line, Refusal, Role, Settings, Side, Unit, UnitId};

impl Play<'_> {
    /// Sets the order and begins round 1.
    pub fn begin(&mut self) -> Result<(), Refusal> {
        if self.game.is_running() {
            refuse!("The fight has already begun.");
        }
        self.heading("Initiative".to_owned());
        self.open_first_round()?;
        self.settle()
    }

    /// Ends the turn of all who are up.
    pub fn skip(&mut self) -> Result<(), Refusal> {
        self.game.require_running()?;
        let names: Vec<&str> = self.game.up().into_iter().map(Unit::name).collect();
        self.heading(format!("The turn of {} ends", names.join(", ")));
        for unit in self.ids(Unit::is_up) {
            self.end_turn(unit)?;
        }
        self.settle()
    }

    /// Brings the fight up to date with whatever has changed: it ends, or someone is up.
    pub fn settle(&mut self) -> Result<(), Refusal> {
        if self.end_if_decided()? || !self.game.is_running() {
            return Ok(());
        }
        if self.game.groups(self.settings).iter().flatten().all(|unit| unit.is_out()) {
            self.say("No one is left to take a turn, so the fight waits in round 0.");
            self.set_round(0);
            return Ok(());
        }
        self.place_arrivals()?;
        if self.raise_group() {
            return Ok(());
        }
        self.game.rules().close_round(self)?;
        if !self.is_decided() {
            self.tick_effects()?;
        }
        if self.end_if_decided()? {
            return Ok(());
        }
        self.set_round(self.game.round().saturating_add(1));
        if !self.raise_group() {
            self.set_round(0);
        }
        Ok(())
    }

    /// Begins the fight for its first attack, without a word of the order.
    pub(super) fn begin_quietly(&mut self) -> Result<(), Refusal> {
        let said = self.report.lines.len();
        self.open_first_round()?;
        self.report.lines.truncate(said);
        self.raise_group();
        Ok(())
    }

    fn open_first_round(&mut self) -> Result<(), Refusal> {
        let rules = self.game.rules();
        if !self.game.has_fight() {
            return self.game.require_running();
        }
        if !self.game.units.iter().any(|unit| unit.is_active() && rules.takes_turns(unit)) {
            return Err(Refusal::new("No one here can take a turn yet.").with_example("/join"));
        }
        let has_players = self.game.units.iter().any(|unit| unit.side == Side::Players);
        if has_players && !self.game.stands(Side::Players) {
            return Err(
                Refusal::new("None of the players' units is standing.").with_example("/rest")
            );
        }
        self.game.units.iter_mut().for_each(Unit::note_opening);
        self.set_order()?;
        self.set_round(1);
        Ok(())
    }

    /// Gives every unit on the field its place, and reports the order.
    pub(crate) fn set_order(&mut self) -> Result<(), Refusal> {
        let Order::Scores { roll_off } = self.outline().order else {
            for side in [Side::Players, Side::Enemies] {
                let units =
                    self.game.units.iter().filter(|unit| unit.side == side && unit.is_active());
                let names: Vec<&str> = units.map(Unit::name).collect();
                if !names.is_empty() {
                    let side = crate::text::capitalised(side.name());
                    self.say(Line::new().strong(side).text(format!(": {}", names.join(", "))));
                }
            }
            return Ok(());
        };
        let mut entrants: Vec<Entrant> = Vec::new();
        for unit in self.game.units.iter().filter(|unit| unit.is_active()) {
            let (score, shown) = self.game.rules().initiative(unit, self.dice)?;
            entrants.push(Entrant { id: unit.id, score, shown, rerolls: Vec::new() });
        }
        entrants.sort_by_key(|entrant| Reverse(entrant.score));
        if roll_off {
            for tied in entrants.chunk_by_mut(|left, right| left.score == right.score) {
                self.roll_off(tied)?;
            }
        }
        for (tiebreak, Entrant { id, score, shown, rerolls }) in entrants.into_iter().enumerate() {
            let unit = self.game.unit_mut(id)?;
            unit.fight.place = Some(Place { score, tiebreak });
            let line = Line::from(format!("{}. ", tiebreak + 1)).strong(&unit.name);
            let line = line.then(unit.veil(Line::from(" ").then(shown), ""));
            self.say(rerolls.iter().fold(line, |line, face| line.text(format!(", tie [{face}]"))));
        }
        Ok(())
    }

    /// Those who tie roll again. Each new tie is settled fully before the next, from the top down.
    fn roll_off(&mut self, tied: &mut [Entrant]) -> Result<(), Refusal> {
        let mut unsettled: Vec<&mut [Entrant]> = vec![tied];
        while let Some(tied) = unsettled.pop() {
            if tied.len() < 2 {
                continue;
            }
            for entrant in tied.iter_mut() {
                entrant.rerolls.push(self.dice.die(Role::INITIATIVE, 20)?);
            }
            tied.sort_by_key(|entrant| Reverse(entrant.rerolls.last().copied()));
            unsettled.extend(tied.chunk_by_mut(|left, right| left.rerolls == right.rerolls).rev());
        }
        Ok(())
    }

    /// Gives a place to each unit that has entered the running fight. It loses ties.
    fn place_arrivals(&mut self) -> Result<(), Refusal> {
        if !matches!(self.outline().order, Order::Scores { .. }) {
            return Ok(());
        }
        for id in self.ids(|unit| unit.is_active() && unit.fight.place.is_none()) {
            let unit = self.game.unit(id)?;
            let (score, shown) = self.game.rules().initiative(unit, self.dice)?;
            let line = Line::new().strong(&unit.name).text(" enters the order");
            self.say(line.then(unit.veil(Line::from(" · ").then(shown), "")));
            self.place(id, score)?;
        }
        Ok(())
    }

    /// Puts a unit in the order, after all others with its score.
    pub(super) fn place(&mut self, id: UnitId, score: i64) -> Result<(), Refusal> {
        let places = self.game.units.iter().filter_map(|unit| unit.fight.place);
        let tiebreak = places.map(|place| place.tiebreak + 1).max().unwrap_or(0);
        self.game.unit_mut(id)?.fight.place = Some(Place { score, tiebreak });
        Ok(())
    }

    /// Begins the turns of the group that is up. False when everyone is done.
    fn raise_group(&mut self) -> bool {
        let rules = self.game.rules();
        for unit in &mut self.game.units {
            if unit.is_up() && !(unit.is_active() && rules.takes_turns(unit)) {
                unit.round.turn = Turn::Waiting;
            }
        }
        let waits = |unit: &&Unit| unit.is_active() && unit.round.turn == Turn::Waiting;
        let groups = self.game.groups(self.settings);
        let begun = groups.iter().find(|group| group.iter().any(|unit| unit.is_up()));
        let Some(group) = begun.or_else(|| groups.iter().find(|group| group.iter().any(waits)))
        else {
            return false;
        };
        let raised: Vec<UnitId> = group.iter().copied().filter(waits).map(Unit::id).collect();
        for unit in self.game.units.iter_mut().filter(|unit| raised.contains(&unit.id)) {
            unit.round.turn = Turn::Up;
        }
        self.report.came_up.extend(raised);
        true
    }

    pub(super) fn set_round(&mut self, round: u32) {
        if let Some(fight) = &mut self.game.fight {
            fight.round = round;
        }
        self.game.units.iter_mut().for_each(|unit| unit.round = RoundState::default());
    }
}

struct Entrant {
    id: UnitId,
    score: i64,
    shown: Line,
    rerolls: Vec<u32>,
}

impl Game {
    /// The groups of a round, in order. The units of a group are up together.
    fn groups(&self, settings: &Settings) -> Vec<Vec<&Unit>> {
        let rules = self.rules();
        let together = settings.block_turns || matches!(rules.outline().order, Order::Sides);
        let mut units = self.units();
        units.retain(|unit| !unit.reserve && rules.takes_turns(unit));
        let groups = units.chunk_by(|left, right| together && left.side == right.side);
        groups.map(<[&Unit]>::to_vec).collect()
    }
}
