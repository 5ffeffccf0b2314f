//! Setting the order, and placing units that arrive later.

use std::cmp::Reverse;

use super::Resolver;
use super::game::{Game, Settings};
use crate::UnitId;
use crate::dice::{Dice, NoDice, Role};
use crate::model::event::{Entrant, Event};
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::Score;
use crate::model::schema::Order;
use crate::model::unit::{Initiative, Unit};

impl Game {
    /// Whether setting the order would take dice.
    pub fn order_needs_dice(&self) -> bool {
        let Order::Scores { is_rolled, rolls_off } = self.schema().order else { return false };
        let active = self.units.iter().filter(|unit| unit.is_active());
        if is_rolled && active.clone().any(|unit| unit.marks.initiative.is_none()) {
            return true;
        }
        let settings = Settings::default();
        let scores =
            active.map(|unit| Some(self.score(&settings, unit, &mut NoDice).ok()?.total().value));
        // What is added to a unit's stats may hold dice.
        let Some(mut scores) = scores.collect::<Option<Vec<i64>>>() else { return true };
        scores.sort_unstable();
        rolls_off && scores.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// A unit's score in the order, which takes no dice if a GM has set it.
    fn score(
        &self,
        settings: &Settings,
        unit: &Unit,
        dice: &mut dyn Dice,
    ) -> Result<Score, Illegal> {
        match unit.marks.initiative {
            Some(total) => {
                Ok(Score { face: None, terms: vec![Term::new(&"set to".into(), unit.own(total))] })
            }
            None => self.system.rules.score(self, settings, unit, dice),
        }
    }
}

impl Resolver<'_> {
    /// A GM corrects the score of a unit that has a place in the order.
    pub(crate) fn set_initiative(&mut self, unit: UnitId, score: i64) -> Result<(), Illegal> {
        self.place(unit, score)?;
        self.emit(|| Event::InitiativeSet { unit, score: Number::of(unit, score) });
        Ok(())
    }

    /// Brings `order` up to date. Where no one is told, no one can change it but by arriving.
    pub(super) fn sort_order(&mut self) {
        let (game, is_told) = (&*self.game, self.is_told());
        let on_field = (0..game.units.len()).filter(|index| !game.units[*index].reserve);
        if is_told || self.order.len() != on_field.clone().count() {
            self.order = on_field.collect();
            self.order.sort_by_key(|index| game.rank(&game.units[*index]));
        }
    }

    /// Gives every unit on the field its place, and gives the order as an event.
    pub(super) fn set_order(&mut self) -> Result<Event, Illegal> {
        self.order.clear();
        let Order::Scores { rolls_off, .. } = self.game.schema().order else {
            return Ok(Event::Sides(self.game.ids(Unit::is_active).to_vec()));
        };
        let mut entrants: Vec<Entrant> = Vec::with_capacity(self.game.units.len());
        for unit in self.game.units.iter().filter(|unit| unit.is_active()) {
            let score = self.game.score(self.settings, unit, self.dice)?;
            entrants.push(Entrant { unit: unit.id, score, ties: Vec::new() });
        }
        let total = |entrant: &Entrant| entrant.score.total().value;
        entrants.sort_by_cached_key(|entrant| Reverse(total(entrant)));
        if rolls_off {
            for tied in entrants.chunk_by_mut(|left, right| total(left) == total(right)) {
                if tied.len() > 1 {
                    self.roll_off(tied)?;
                }
            }
        }
        for (tiebreak, entrant) in entrants.iter().enumerate() {
            let place = Initiative { score: total(entrant), tiebreak };
            self.game.get_mut(entrant.unit)?.fight.initiative = Some(place);
        }
        Ok(Event::Order(entrants))
    }

    /// Gives a place to each unit that has entered the running fight. It loses ties.
    pub(super) fn place_arrivals(&mut self) -> Result<(), Illegal> {
        let is_new = |unit: &Unit| unit.fight.initiative.is_none() && unit.is_active();
        if !matches!(self.game.schema().order, Order::Scores { .. })
            || !self.game.units.iter().any(is_new)
        {
            return Ok(());
        }
        for unit in self.game.ids(is_new) {
            let score = self.game.score(self.settings, self.game.get(unit)?, self.dice)?;
            self.place(unit, score.total().value)?;
            self.emit(|| Event::Entered { unit, score });
        }
        Ok(())
    }

    /// Those who tie roll again. Each new tie is settled fully before the next, from the top down.
    fn roll_off(&mut self, tied: &mut [Entrant]) -> Result<(), Illegal> {
        let mut unsettled: Vec<&mut [Entrant]> = vec![tied];
        while let Some(tied) = unsettled.pop() {
            if tied.len() < 2 {
                continue;
            }
            for entrant in tied.iter_mut() {
                entrant.ties.push(self.dice.die(Role::INITIATIVE, 20)?);
            }
            tied.sort_by_key(|entrant| Reverse(entrant.ties.last().copied()));
            unsettled.extend(tied.chunk_by_mut(|left, right| left.ties == right.ties).rev());
        }
        Ok(())
    }

    /// Puts a unit in the order, after all others with its score.
    fn place(&mut self, unit: UnitId, score: i64) -> Result<(), Illegal> {
        let places = self.game.units.iter().filter_map(|unit| unit.fight.initiative);
        let tiebreak = places.map(|place| place.tiebreak + 1).max().unwrap_or(0);
        self.game.get_mut(unit)?.fight.initiative = Some(Initiative { score, tiebreak });
        self.order.clear();
        Ok(())
    }
}
