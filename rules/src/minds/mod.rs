//! Units that play themselves: whom each attacks, with what, and why.

mod fulfilled;
pub(crate) mod marks;
mod memory;
mod situation;
mod targets;
mod weighing;

pub(crate) use self::memory::Memory;
use crate::UnitId;
use crate::budget::Budget;
use crate::model::action::{Action, Aim, Heading, Verb};
use crate::model::event::{Act, Event};
use crate::model::phrase::{Blank, Illegal, illegal, phrase};
use crate::model::schema::Mind;
use crate::model::unit::{Side, Unit};
use crate::position::within;
use crate::resolve::game::Game;
use crate::resolve::{Resolver, movement};

/// The most attacks that a mind makes in a turn that they do not end.
const MOST_ATTACKS: usize = 30;

/// Plays units by their minds, on a [`Resolver`].
pub(crate) struct Minds<'r, 'p> {
    play: &'r mut Resolver<'p>,
    memory: Option<&'r mut Memory>,
    /// The first legal attack on a foe, which was found while the target was being chosen.
    ready: Option<(UnitId, Action)>,
}

impl<'r, 'p> Minds<'r, 'p> {
    pub(crate) fn new(play: &'r mut Resolver<'p>) -> Self {
        Self { play, memory: None, ready: None }
    }

    /// Minds that play one fight many times, and keep what they work out in `memory`.
    pub(crate) fn remembering(play: &'r mut Resolver<'p>, memory: &'r mut Memory) -> Self {
        Self { memory: Some(memory), ..Self::new(play) }
    }
}

impl Minds<'_, '_> {
    /// Plays the GM's enemies until none of them is up, the round ends, or the budget is spent.
    pub(crate) fn play_enemies(&mut self) -> Result<(), Illegal> {
        self.play_enemies_until(&[])
    }

    /// The same, but it stops where one of `ordered` is next: those have orders of their own.
    pub(crate) fn play_enemies_until(&mut self, ordered: &[UnitId]) -> Result<(), Illegal> {
        self.play.game.check_running()?;
        let next = |game: &Game| game.up().into_iter().find(|it| it.is_automatic()).map(Unit::id);
        if next(self.play.game).is_none() {
            let up = Blank::Units(self.play.game.up().into_iter().map(Unit::id).collect());
            illegal!("No enemy of the GM's is up: it is the turn of {}.", up);
        }
        let round = self.play.game.round();
        // Each pass ends one unit's turn, so this stops.
        while let Some(enemy) = next(self.play.game).filter(|_| self.play.game.round() == round) {
            if ordered.contains(&enemy) {
                break;
            }
            self.play_turn(enemy)?;
            if self.play.budget.is_spent() {
                break;
            }
        }
        Ok(())
    }

    /// Plays what is left of any unit's turn by its mind, ends that turn, and moves the fight on.
    pub(crate) fn play_turn(&mut self, id: UnitId) -> Result<(), Illegal> {
        let round = self.play.game.round();
        for _ in 0..MOST_ATTACKS {
            // An attack that only says something would say it for ever.
            self.play.has_done_something = false;
            if !self.take_turn(id)?
                || !self.play.has_done_something
                || !self.play.game.system.rules.attacks_again(self.play.game)
            {
                break;
            }
            self.play.settle()?;
            let Resolver { game, budget, .. } = &mut *self.play;
            let unit = game.get(id)?;
            if game.round() != round || !unit.is_up() {
                return Ok(());
            }
            let is_spent = budget.is_spent();
            let mut foes = game.units.iter().filter(|it| it.side != unit.side && it.is_active());
            if is_spent || foes.all(|foe| game.first_legal_attack(unit, foe, budget).is_none()) {
                break;
            }
        }
        self.play.end_turn(id)?;
        self.play.settle()
    }

    /// True if it attacked.
    fn take_turn(&mut self, id: UnitId) -> Result<bool, Illegal> {
        if self.play.lose_turn(id) {
            return Ok(false);
        }
        self.ready = None;
        let by_rule = match self.play.game.get(id)?.side {
            Side::Enemies => self.play.system().rules.choose_target(self.play, id)?,
            Side::Players => None,
        };
        let Some((target, why)) =
            by_rule.map_or_else(|| self.choose_target(id), |it| Ok(Some(it)))?
        else {
            self.play.begin_act(id, Act::Wait);
            self.play.emit(|| Event::aside(id, phrase!("There is no one whom it can hurt.")));
            return Ok(false);
        };
        self.play.emit(|| Event::Chose { unit: id, target, why });
        if let Some((_, attack)) = self.ready.take().filter(|(foe, _)| *foe == target) {
            return self.play.perform_checked(id, &attack).map(|()| true);
        }

        let unit = self.play.game.get(id)?;
        let ((left, max), mind) = (unit.health(), unit.mind());
        let retreats = mind == Mind::Smart && left * 4 < max;
        let mut has_acted = mind.compares_weapons() && !retreats && self.close_in(id, target)?;
        let mut legal = self.legal_attacks(id, target)?;
        for _ in 0..movement::WALKS {
            let must_move = retreats && !has_acted || legal.is_empty();
            if !must_move || !self.step(id, target, retreats)? {
                break;
            }
            (has_acted, legal) = (true, self.legal_attacks(id, target)?);
        }
        if !self.play.game.get(id)?.is_done()
            && let Some(attack) = self.choose_attack(id, target, legal)?
        {
            return self.play.perform_checked(id, &attack).map(|()| true);
        }
        if !has_acted {
            self.play.begin_act(id, if retreats { Act::KeepBack } else { Act::FallShort });
        }
        Ok(false)
    }

    /// Moves away from the target, or near enough to use a weapon on it. False if it cannot.
    fn step(&mut self, id: UnitId, at: UnitId, retreats: bool) -> Result<bool, Illegal> {
        let game = &*self.play.game;
        let (unit, rules) = (game.get(id)?, &game.system.rules);
        let (Some(gap), Ok(stride)) = (unit.distance(game.get(at)?), rules.stride(unit)) else {
            return Ok(false);
        };
        // The longest range that is still too short is the nearest place from which to attack.
        let arms = rules
            .arms(unit)
            .into_iter()
            .filter(|arm| arm.aim == Aim::Foe && unit.blocking(&arm.id).is_none());
        let ranges = arms.filter_map(|arm| arm.range).filter(|range| !within(gap, *range));
        let heading = match ranges.max_by(f64::total_cmp) {
            _ if retreats => Heading::Away(at, None),
            Some(range) => Heading::Toward(at, Some(stride.min(gap - range))),
            None => return Ok(false),
        };
        let action = Action::new(Verb::Move(heading));
        if game.check_action(unit, &action).is_err() {
            return Ok(false);
        }
        self.play.perform_checked(id, &action)?;
        if retreats {
            self.play.emit(|| Event::aside(id, phrase!("Badly hurt, it backs away.")));
        }
        Ok(true)
    }

    /// Moves into range of the best attack, if one move is enough. False if it did not move.
    fn close_in(&mut self, id: UnitId, at: UnitId) -> Result<bool, Illegal> {
        let unit = self.play.game.get(id)?;
        if unit.distance(self.play.game.get(at)?).is_none() || !unit.round.moves.is_empty() {
            return Ok(false);
        }
        let attacks = self.attacks_at_any_range(id, at);
        let best = self.best_attack(true, id, at, attacks)?;
        match best.and_then(|attack| self.shortfall(id, at, &attack)) {
            Some((short, stride)) if !within(short, 0.0) && within(short, stride) => {
                let approach = Action::new(Verb::Move(Heading::Toward(at, Some(short))));
                self.play.perform(id, &approach).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// The first of the legal attacks, or for a clever mind the best.
    fn choose_attack(
        &mut self,
        id: UnitId,
        at: UnitId,
        legal: Vec<Action>,
    ) -> Result<Option<Action>, Illegal> {
        if !self.play.game.get(id)?.mind().compares_weapons() {
            return Ok(legal.into_iter().next());
        }
        self.best_attack(false, id, at, legal)
    }

    /// The legal attacks that a unit's mind would choose among: for a simple one, only the first.
    fn legal_attacks(&mut self, id: UnitId, at: UnitId) -> Result<Vec<Action>, Illegal> {
        let Resolver { game, budget, .. } = &mut self.play;
        let (unit, target) = (game.get(id)?, game.get(at)?);
        Ok(match unit.mind().compares_weapons() {
            true => game.legal_attacks(unit, target, budget),
            false => game.first_legal_attack(unit, target, budget).into_iter().collect(),
        })
    }
}

impl Mind {
    fn compares_weapons(self) -> bool {
        matches!(self, Self::Smart | Self::Omniscient)
    }
}

impl Game {
    fn first_legal_attack(
        &self,
        unit: &Unit,
        target: &Unit,
        budget: &mut Budget,
    ) -> Option<Action> {
        budget.spend(unit.weight() * unit.weight());
        let (rules, is_legal) = (&self.system.rules, |it: &Action| self.mind_may_take(unit, it));
        match rules.first_attack(self, unit, target) {
            Some(first) if is_legal(&first) => Some(first),
            tried => rules
                .attacks(self, unit, target)
                .into_iter()
                .skip(tried.is_some().into())
                .find(is_legal),
        }
    }

    fn legal_attacks(&self, unit: &Unit, target: &Unit, budget: &mut Budget) -> Vec<Action> {
        // Each attack is checked against all that the unit carries. A mind cannot do without this.
        budget.spend(unit.weight() * unit.weight());
        let mut attacks = self.system.rules.attacks(self, unit, target);
        attacks.retain(|it| self.mind_may_take(unit, it));
        attacks
    }

    /// Abilities that are declared for a whole round work once a fight, and are their owner's to
    /// spend.
    fn mind_may_take(&self, unit: &Unit, attack: &Action) -> bool {
        (attack.using.is_empty() || !self.system.rules.turns_end_with_round())
            && self.check_action(unit, attack).is_ok()
    }
}
