//! Starting, ending and retrying a fight.

use super::Play;
use crate::field;
use crate::game::Fight;
use crate::refusal::refuse;
use crate::systems::SystemId;
use crate::unit::{FightState, Opening};
use crate::{Effect, Game, Library, Refusal, Setting, Side, Tone, Unit, UnitId};

impl Play<'_> {
    /// Starts a fight in round 0. The last fight's enemies go, and the players' units stay.
    pub fn start_fight(
        &mut self,
        system: &str,
        options: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        self.refuse_if_running()?;
        let system = SystemId::find(system)?;
        let outline = system.rules().outline();
        let mut fight = Fight { options: library.house_rules(system), ..Fight::default() };
        let fields = [outline.options, outline.house_rules].concat();
        for (key, typed) in options {
            fight.options.set(field::find("option", &fields, key)?, typed)?;
        }
        // Enemies that were added to a fight that never began are still to be fought.
        if self.game.fight.take().is_none() || self.game.system != system {
            self.game.clear_for(system);
        }
        self.game.fight = Some(fight);
        self.heading(format!("A fight starts: {}", outline.title));
        self.note_who_stands();
        Ok(())
    }

    /// Starts a fight from a scenario of `system`. `new_id` gives each of its units an id.
    pub fn start_scenario(
        &mut self,
        (system, scenario): (&str, &str),
        options: &[Setting],
        library: &Library,
        new_id: &mut dyn FnMut() -> UnitId,
    ) -> Result<(), Refusal> {
        self.refuse_if_running()?;
        let scenario = library.scenario(SystemId::find(system)?, scenario)?;
        self.game.fight = None;
        self.start_fight(system, &[&scenario.options, options].concat(), library)?;
        self.say(crate::Line::new().strong(&scenario.name).text(format!(". {}", scenario.about)));
        if let Some(fight) = &mut self.game.fight {
            fight.start = scenario.start;
        }
        for unit in self.ids(|_| true) {
            self.game.unit_mut(unit)?.position = None;
        }
        for unit in self.ids(|_| true) {
            self.game.unit_mut(unit)?.position = self.game.starting_position();
        }
        for troop in &scenario.troops {
            let copies = (0..troop.count).map(|copy| {
                let mut unit =
                    library.recruit(system, &troop.template, new_id(), &troop.settings)?;
                let spacing = unit.rules().outline().reach * 2.0 * f64::from(copy);
                unit.position = unit.position.map(|position| position.shifted(0.0, spacing));
                Ok(unit)
            });
            self.enlist(copies.collect::<Result<Vec<Unit>, Refusal>>()?)?;
        }
        self.settle()
    }

    /// Makes `system` the table's, between fights.
    pub fn change_system(&mut self, system: &str) -> Result<(), Refusal> {
        let system = SystemId::find(system)?;
        if system != self.game.system {
            self.refuse_if_running()?;
            self.game.clear_for(system);
            self.game.fight = self.game.fight.take().map(|_| Fight::default());
            self.note_who_stands();
        }
        Ok(())
    }

    /// Ends the fight with no winner.
    pub fn end_fight(&mut self) -> Result<(), Refusal> {
        if !self.game.has_fight() {
            refuse!("There is no fight to end.");
        }
        self.conclude(None)
    }

    /// Sets the last fight up again, as it began. Spent charges stay spent.
    pub fn retry(&mut self) -> Result<(), Refusal> {
        self.refuse_if_running()?;
        let Some(fight) = self.game.last_fight.take() else {
            refuse!("There is no finished fight here to retry.");
        };
        self.game.fight = Some(fight);
        self.heading("The fight is set up again".to_owned());
        for unit in &mut self.game.units {
            let Some(Opening { lost, position, reserve, effects }) = unit.opening.take() else {
                continue;
            };
            if unit.side == Side::Enemies {
                (unit.lost, unit.effects) = (lost, effects);
            } else {
                for (pool, now) in &mut unit.lost {
                    *now = lost.get(pool).map_or(0, |then| *then.min(now));
                }
                unit.lost.retain(|_, lost| *lost > 0);
            }
            (unit.position, unit.reserve) = (position, reserve);
        }
        self.note_who_stands();
        self.report.lines.extend(self.game.units().into_iter().map(Unit::summary));
        Ok(())
    }

    /// Whether someone has just fallen and left at most one side standing.
    pub(crate) fn is_decided(&self) -> bool {
        let fell = |unit: &&Unit| unit.is_out() && self.standing.contains(&unit.id);
        let mut fallen = self.game.units.iter().filter(fell);
        let opposed = self.game.stands(Side::Players) && self.game.stands(Side::Enemies);
        match self.game.is_running() {
            true => !opposed && fallen.next().is_some(),
            // While a fight is being set up, one side may simply not have arrived.
            false => {
                let has_foes =
                    |unit: &Unit| self.game.units.iter().any(|foe| foe.side != unit.side);
                self.game.has_fight()
                    && fallen.any(|unit| !self.game.stands(unit.side) && has_foes(unit))
            }
        }
    }

    /// Shows what has changed, and ends the fight if that decided it.
    pub(super) fn end_if_decided(&mut self) -> Result<bool, Refusal> {
        self.show_pools();
        let decided = self.is_decided();
        if decided {
            self.end_with_winner()?;
        }
        self.note_who_stands();
        Ok(decided)
    }

    /// If the last units of both sides fell together, the players lose.
    pub(super) fn end_with_winner(&mut self) -> Result<(), Refusal> {
        let won = self.game.stands(Side::Players);
        self.tone(if won { Tone::Crit } else { Tone::Fumble });
        self.conclude(Some(if won { Side::Players } else { Side::Enemies }))
    }

    /// Opens the last fight again, in round 0, if both its sides now stand.
    pub(super) fn reopen_if_undecided(&mut self) {
        let opposed = self.game.stands(Side::Players) && self.game.stands(Side::Enemies);
        let revived = self.game.units.iter().any(|u| !u.is_out() && !self.standing.contains(&u.id));
        if opposed && revived && !self.game.has_fight() && self.game.last_fight.is_some() {
            self.game.fight = self.game.last_fight.take();
            self.say("Both sides stand again, so the fight is open, in round 0.");
        }
    }

    fn conclude(&mut self, winner: Option<Side>) -> Result<(), Refusal> {
        let verdict = match winner {
            Some(Side::Players) => "Victory: the players win",
            Some(Side::Enemies) => "Defeat: the players lose",
            None => "The fight ends",
        };
        self.heading(match self.game.round() {
            0 => verdict.to_owned(),
            round => format!("{verdict} in round {round}"),
        });
        for unit in &mut self.game.units {
            let (position, reserve) = (unit.position, unit.reserve);
            unit.opening.get_or_insert(Opening { position, reserve, ..Opening::default() });
            unit.effects.retain(Effect::outlasts_fight);
        }
        self.game.rules().after_fight(self, winner)?;
        self.show_pools();
        self.set_round(0);
        self.game.units.iter_mut().for_each(|unit| unit.fight = FightState::default());
        self.game.last_fight = self.game.fight.take();
        self.note_who_stands();
        Ok(())
    }

    fn note_who_stands(&mut self) {
        self.standing = self.ids(|unit| !unit.is_out());
    }

    fn refuse_if_running(&self) -> Result<(), Refusal> {
        match self.game.is_running() {
            true => {
                Err(Refusal::new("A fight is running here: end it first.")
                    .with_example("/fight end"))
            }
            false => Ok(()),
        }
    }
}

impl Game {
    /// Sends the enemies away, and leaves the players' units of `system` at the table.
    fn clear_for(&mut self, system: SystemId) {
        let mut kept = std::mem::take(&mut self.bench);
        kept.extend(self.units.drain(..).filter(|unit| unit.side == Side::Players));
        kept.sort_by_key(Unit::id);
        kept.iter_mut().for_each(|unit| unit.opening = None);
        (self.units, self.bench) = kept.into_iter().partition(|unit| unit.system == system);
        (self.system, self.last_fight) = (system, None);
    }

    /// Where a scenario puts the next of the players' units: beside the others.
    pub(super) fn starting_position(&self) -> Option<crate::Position> {
        let placed = |unit: &&Unit| unit.side == Side::Players && unit.position.is_some();
        let before = self.units.iter().filter(placed).count() as f64;
        Some(self.fight.as_ref()?.start?.shifted(0.0, before * self.rules().outline().reach * 2.0))
    }
}

impl Unit {
    pub(super) fn note_opening(&mut self) {
        let (lost, effects) = (self.lost.clone(), self.effects.clone());
        self.opening =
            Some(Opening { lost, position: self.position, reserve: self.reserve, effects });
    }
}
