//! Playing on a game. Each method reads what was typed, has it resolved, and has the events told.

mod goods;
mod lists;
mod unattended;

use volley_dice::Expr;

use crate::budget::Budget;
use crate::dice::{Dice, MAX_NUMBER, Role};
use crate::minds::Minds;
use crate::model::action::Action;
use crate::model::effect::Effect;
use crate::model::event::{Change, Event};
use crate::model::phrase::Illegal;
use crate::model::tally::Lasting;
use crate::model::unit::{Side, Unit};
use crate::model::{field, value};
use crate::narrate::{self, Story};
use crate::odds::AttackOdds;
use crate::packs::edit::{self, When};
use crate::packs::settings::INITIATIVE;
use crate::packs::{Library, Setting};
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::System;
use crate::resolve::{Detail, Resolver};
use crate::{Refusal, UnitId};

/// One stretch of play on a [`Game`].
///
/// After a refusal the game may be half changed, so play on a copy and keep it only on success.
pub struct Play<'a> {
    resolver: Resolver<'a>,
    pub(crate) story: Story,
}

impl<'a> Play<'a> {
    /// Starts playing on `game`.
    pub fn new(game: &'a mut Game, settings: &'a Settings, dice: &'a mut dyn Dice) -> Self {
        let resolver = Resolver::new(game, settings, dice, Detail::Full);
        Self { resolver, story: Story::default() }
    }

    /// Starts a fight in round 0. The last fight's enemies go, and the players' units stay.
    pub fn start_fight(
        &mut self,
        system: &str,
        options: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        self.run(|play| start_fight(play, system, options, library))
    }

    /// Starts a fight from a scenario of `system`. `new_id` gives each of its units an id.
    pub fn start_scenario(
        &mut self,
        (system, scenario): (&str, &str),
        options: &[Setting],
        library: &Library,
        new_id: &mut dyn FnMut() -> UnitId,
    ) -> Result<(), Refusal> {
        self.run(|play| {
            play.game.check_not_running()?;
            let library = library.latest();
            let scenario = library.scenario(library.system(system)?, scenario)?;
            play.game.fight = None;
            start_fight(play, system, &[&scenario.options, options].concat(), library)?;
            play.emit(|| Event::Scenario {
                name: scenario.name.clone(),
                about: scenario.about.clone(),
            });
            play.place_players(scenario.start);
            for troop in &scenario.troops {
                let copies = (0..troop.count as usize).map(|copy| {
                    let mut unit =
                        library.recruit(system, &troop.template, new_id(), &troop.settings)?;
                    unit.position = unit.position.map(|first| play.game.beside(first, copy));
                    Ok(unit)
                });
                play.bring(copies.collect::<Result<Vec<Unit>, Refusal>>()?)?;
            }
            play.settle()
        })
    }

    /// Ends the fight with no winner.
    pub fn end_fight(&mut self) -> Result<(), Refusal> {
        self.run(|play| play.end_fight(None))
    }

    /// Sets the last fight up again, as it began. Spent charges stay spent.
    pub fn retry(&mut self) -> Result<(), Refusal> {
        self.run(Resolver::retry)
    }

    /// Sets the order and begins round 1.
    pub fn begin(&mut self) -> Result<(), Refusal> {
        self.run(Resolver::begin_fight)
    }

    /// Has a unit act, whoever's turn it is, and moves the fight on.
    pub fn act(&mut self, unit: UnitId, action: &Action) -> Result<(), Refusal> {
        self.run(|play| play.act(unit, action))
    }

    /// Plays the GM's enemies until none of them is up, or the round ends.
    pub fn enemies(&mut self) -> Result<(), Refusal> {
        self.run(|play| Minds::new(play).play_enemies())
    }

    /// Ends the turn of all who are up.
    pub fn skip(&mut self) -> Result<(), Refusal> {
        self.run(Resolver::skip)
    }

    /// Brings the fight up to date with whatever has changed: it ends, or someone is up.
    pub fn settle(&mut self) -> Result<(), Refusal> {
        self.run(Resolver::settle)
    }

    /// Brings a unit to the table. It is numbered if its name is taken.
    pub fn add(&mut self, unit: Unit) -> Result<(), Refusal> {
        self.add_copies(vec![unit])
    }

    /// Brings like units to the table. More than one are numbered.
    pub fn add_copies(&mut self, units: Vec<Unit>) -> Result<(), Refusal> {
        self.run(|play| play.add(units))
    }

    /// Takes a unit off the table.
    pub fn remove(&mut self, id: UnitId) -> Result<(), Refusal> {
        self.run(|play| play.remove(id))
    }

    /// Corrects a unit's stats. A pool's name sets what is left, and `max_` before it the maximum.
    pub fn set(
        &mut self,
        id: UnitId,
        settings: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        // Until a unit has a place in the order, its score is only a mark on it.
        let has_place = self.resolver.game.unit(id)?.fight.initiative.is_some();
        let system = self.resolver.system();
        let is_score =
            |(key, _): &Setting| has_place && field::key(key) == INITIATIVE && !system.is_stat(key);
        let (scores, stats): (Vec<Setting>, Vec<Setting>) =
            settings.iter().cloned().partition(is_score);
        self.run(|play| {
            let mut unit = play.game.get(id)?.clone();
            edit::apply(&mut unit, &stats, library, When::Later)?;
            play.correct(unit)?;
            for (_, typed) in scores {
                play.set_initiative(
                    id,
                    value::whole(INITIATIVE, &typed, -MAX_NUMBER, MAX_NUMBER)?,
                )?;
            }
            play.settle()
        })
    }

    /// Deals damage, through the system's shields and armour unless it is `direct`.
    pub fn damage(&mut self, unit: UnitId, amount: &Expr, direct: bool) -> Result<(), Refusal> {
        self.damage_each(&[unit], amount, direct)
    }

    /// Restores health. A unit that was out stands again, in its old place.
    pub fn heal(&mut self, unit: UnitId, amount: &Expr) -> Result<(), Refusal> {
        self.heal_each(&[unit], amount)
    }

    /// Puts an effect on a unit. One of the same name is renewed.
    pub fn add_effect(&mut self, unit: UnitId, effect: Effect) -> Result<(), Refusal> {
        self.run(|play| play.add_effect(unit, effect))
    }

    /// Takes the effect that `typed` names off a unit.
    pub fn remove_effect(&mut self, unit: UnitId, typed: &str) -> Result<(), Refusal> {
        self.run(|play| {
            let name = play.game.get(unit)?.effect_names().pick(typed)?;
            play.remove_effect(unit, &name.into())
        })
    }

    /// Takes back the damage, healing and effects of earlier play, and nothing else.
    pub fn reverse(&mut self, changes: &[Change]) -> Result<(), Refusal> {
        self.run(|play| play.reverse(changes))
    }

    /// Resolves something, and tells its events while the units are still as it left them.
    fn run(
        &mut self,
        step: impl FnOnce(&mut Resolver<'a>) -> Result<(), Illegal>,
    ) -> Result<(), Refusal> {
        let outcome = step(&mut self.resolver);
        let Resolver { game, events, .. } = &mut self.resolver;
        narrate::tell(events, game, &mut self.story);
        events.clear();
        game.in_words(outcome)
    }
}

/// What only Volley's own commands need. It is no promise.
#[doc(hidden)]
impl Play<'_> {
    /// Stops playing, and gives what happened.
    pub fn into_story(self) -> Story {
        self.story
    }

    /// Plays within what is left of a command's budget.
    ///
    /// Once that is spent, [`Play::enemies`] stops at the end of a turn, and the end of a round
    /// may stop between two effects: see [`Game::is_closing_round`].
    #[must_use]
    pub fn within(mut self, budget: Budget) -> Self {
        self.resolver.budget = budget;
        self
    }

    /// What is left of the budget.
    pub fn budget(&self) -> Budget {
        self.resolver.budget
    }

    /// Ends the fight with a winner.
    pub fn end_fight_for(&mut self, winner: Side) -> Result<(), Refusal> {
        self.run(|play| play.end_fight(Some(winner)))
    }

    /// Has a unit flee, whoever's turn it is and whatever holds it.
    pub fn flee(&mut self, unit: UnitId) -> Result<(), Refusal> {
        self.run(|play| play.flee(unit).and_then(|()| play.settle()))
    }

    /// Has a unit always take a reaction, or never, or with `None` as its system file says.
    pub fn set_reaction(
        &mut self,
        unit: UnitId,
        id: &str,
        takes: Option<bool>,
    ) -> Result<(), Refusal> {
        self.run(|play| {
            let (lasting, key) =
                (&mut play.game.get_mut(unit)?.lasting, Lasting::Reacts(id.into()));
            match takes {
                Some(takes) => lasting.set(key, if takes { 1 } else { -1 }),
                None => lasting.forget(&key),
            }
            Ok(())
        })
    }

    /// Makes `system` the table's, between fights.
    pub fn switch_system(&mut self, system: &System) -> Result<(), Refusal> {
        self.run(|play| play.change_system(system))
    }

    /// Brings a unit to the table for a caller that will say so. Only what follows from it is told.
    pub fn add_unannounced(&mut self, unit: Unit) -> Result<(), Refusal> {
        self.run(|play| play.enlist(vec![unit]).and_then(|()| play.settle()))
    }

    /// Has a unit that is to play itself lose its turn, if an effect stops it.
    pub fn lose_turn(&mut self, unit: UnitId) -> Result<(), Refusal> {
        self.run(|play| if play.lose_turn(unit) { play.settle() } else { Ok(()) })
    }

    /// Ends a unit's turn for a caller that has said so. Only what follows from it is told.
    pub fn end_turn_unannounced(&mut self, unit: UnitId) -> Result<(), Refusal> {
        self.run(|play| play.end_turn(unit).and_then(|()| play.settle()))
    }
}

impl Game {
    /// The unit with this id.
    pub fn unit(&self, id: UnitId) -> Result<&Unit, Refusal> {
        self.in_words(self.get(id))
    }

    /// Refuses unless a fight is running.
    pub fn require_running(&self) -> Result<(), Refusal> {
        self.in_words(self.check_running())
    }

    /// Whether the rules let `unit` take `action` now, whoever's turn it is. Nothing is rolled.
    pub fn check(
        &self,
        unit: UnitId,
        action: &Action,
        _settings: &Settings,
    ) -> Result<(), Refusal> {
        self.in_words(self.get(unit).and_then(|unit| self.check_action(unit, action)))
    }

    /// The attacks that `unit` would most likely make on `target` now, each with a short label.
    pub fn attacks(&self, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        let rules = &self.system.rules;
        let label =
            |action: &Action| rules.attack_name(unit, action).map_or("Attack".into(), String::from);
        rules
            .attacks(self, unit, target)
            .into_iter()
            .map(|action| (label(&action), action))
            .collect()
    }

    /// The role and sides of each die that `action` would take if all showed their middle face.
    pub fn dice_for(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
    ) -> Result<Vec<(Role, u32)>, Refusal> {
        self.in_words(self.middling_dice(unit, action, settings))
    }

    /// The odds of `unit`'s attack, as on a fresh turn. `sampler` is used only past the work budget.
    pub fn attack_odds(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
        sampler: &mut dyn Dice,
    ) -> Result<AttackOdds, Refusal> {
        self.attack_odds_within(unit, action, settings, sampler, Budget::for_odds())
    }

    /// As [`Game::attack_odds`], for a command that shares its budget among several attacks.
    #[doc(hidden)]
    pub fn attack_odds_within(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
        sampler: &mut dyn Dice,
        budget: Budget,
    ) -> Result<AttackOdds, Refusal> {
        self.in_words(self.odds_of(unit, action, settings, sampler, budget))
    }

    fn in_words<T>(&self, outcome: Result<T, Illegal>) -> Result<T, Refusal> {
        outcome.map_err(|why| narrate::refusal(why, &self.units))
    }
}

fn start_fight(
    play: &mut Resolver<'_>,
    system: &str,
    typed: &[Setting],
    library: &Library,
) -> Result<(), Illegal> {
    play.game.check_not_running()?;
    // A table whose system's pack has gone can still go on with its own copy.
    let library =
        if library.latest().exactly(system).is_some() { library.latest() } else { library };
    let system = library.system(system)?;
    let mut options = library.options(system);
    for (key, value) in typed {
        options.set(system.schema.options.find("option", key)?, value)?;
    }
    options
        .all_given()
        .try_for_each(|(option, value)| system.rules.validate_option(option, value))?;
    let old = play.system();
    play.game.take_version(system, |thing| library.renewed(system, &old, thing));
    play.start_fight(system, options)
}
