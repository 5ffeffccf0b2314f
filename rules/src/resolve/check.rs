//! Whether an action is legal, found with no dice and no copy of the game.

use super::game::Game;
use super::{items, movement};
use crate::UnitId;
use crate::model::action::{Action, Clause, Strike, Verb, VerbKind};
use crate::model::belongings::{MAX_HELD, MAX_THINGS};
use crate::model::field::{Category, Choice, Slot};
use crate::model::number::Number;
use crate::model::phrase::{Blank, Illegal, illegal};
use crate::model::schema::Schema;
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::refusal::Hint;

impl Game {
    /// Whether the rules let `unit` take `action` now, whoever's turn it is.
    pub(crate) fn check_action(&self, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        unit.require_on_field()?;
        if action.begins_fight() && !self.has_fight() {
            return self.check_running();
        }
        if unit.is_out() && !matches!(action.verb, Verb::Rest | Verb::Loot(..)) {
            let mend = if self.is_running() { Hint::Heal(unit.id, "1".into()) } else { Hint::Rest };
            illegal!("{} is {}.", unit, &self.schema().out; mend);
        }
        if unit.is_down() && !matches!(action.verb, Verb::Rest | Verb::Done) {
            illegal!("{} is down, and cannot act.", unit; Hint::Heal(unit.id, "1".into()));
        }
        check_clauses(self.schema(), action)?;
        check_verb(self.schema(), action.verb.kind())?;
        if !unit.sheet.effects.is_empty() {
            self.check_effects(unit, action)?;
        }
        if action.verb == Verb::Flee {
            return self.check_has_fight();
        }
        self.system.rules.check(self, unit, action).map_err(|why| why.of(unit.id))
    }

    /// Refuses what a unit's effects keep it from. A turn that had begun before `skip` goes on.
    fn check_effects(&self, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        let takes_turn = action.begins_fight()
            || self.is_running() && action.needs_turn() && action.verb != Verb::Done;
        let has_begun = unit.is_up() && !unit.round.has_lost_turn;
        if let Some(effect) = unit.skipping().filter(|_| takes_turn && !has_begun) {
            illegal!("{} loses its turns: {}.", unit, &effect.name);
        }
        let unblocked = |id: &str| unit.require_unblocked(id).map_err(|why| why.of(unit.id));
        match &action.verb {
            Verb::Attack(strikes) => {
                let first = || Some(self.system.rules.arms(unit).into_iter().next()?.id);
                let mut arms = strikes.iter().filter_map(|it| it.arm.clone().or_else(first));
                arms.try_for_each(|id| unblocked(&id))?;
            }
            Verb::Use(usage) => unblocked(&usage.id)?,
            Verb::Do(id, _) => unblocked(id)?,
            _ => {}
        }
        action.using.iter().try_for_each(|usage| unblocked(&usage.id))
    }

    pub(crate) fn check_running(&self) -> Result<(), Illegal> {
        match (self.has_fight(), self.is_running()) {
            (_, true) => Ok(()),
            (true, _) => illegal!("The fight has not begun."; Hint::RollOrder),
            _ => illegal!("There is no fight here."; Hint::StartFight),
        }
    }

    pub(crate) fn check_has_fight(&self) -> Result<(), Illegal> {
        if self.has_fight() { Ok(()) } else { self.check_running() }
    }

    /// A unit that is not in reserve, and has not left the fight.
    pub(crate) fn on_field(&self, id: UnitId) -> Result<&Unit, Illegal> {
        let unit = self.get(id)?;
        unit.require_on_field().map(|()| unit)
    }

    /// A unit that `attacker` may attack.
    pub(crate) fn target(&self, attacker: &Unit, id: UnitId) -> Result<&Unit, Illegal> {
        let target = self.on_field(id)?;
        if target.id == attacker.id {
            illegal!("{} cannot attack itself.", attacker);
        }
        if target.is_out() {
            illegal!("{} is already {}.", target, &self.schema().out);
        }
        Ok(target)
    }
}

impl super::system::System {
    /// Refuses a unit that breaks a limit of every system's, or of this one's.
    ///
    /// One that was stored with too many things can still be changed, if it `had` no fewer before.
    pub(crate) fn validate(&self, unit: &Unit, had: usize) -> Result<(), Illegal> {
        if unit.sheet.thing_count() > MAX_THINGS.max(had) {
            let most = Number::open(MAX_THINGS as i64);
            illegal!(
                "A unit has at most {} things, counting rewards and all that its gear grants.",
                most
            );
        }
        if unit.sheet.held.len().max(unit.sheet.rewards.len()) > MAX_HELD {
            illegal!("A unit holds at most {} things.", Number::open(MAX_HELD as i64));
        }
        self.rules.validate(unit)
    }
}

impl Unit {
    /// Refuses a unit that has spent the one action of its round.
    pub(crate) fn require_action(&self) -> Result<(), Illegal> {
        if self.round.acted {
            illegal!("{} has already acted this round.", self);
        }
        Ok(())
    }

    /// Refuses a unit that cannot pay `cost` from a pool for `what`.
    pub(crate) fn require_points(
        &self,
        pool: Slot,
        cost: i64,
        what: &Thing,
    ) -> Result<(), Illegal> {
        let (left, name) = (self.left(pool), self.stat_name(pool));
        if left.value < cost {
            illegal!(
                "{} costs {} {}, and {} has {}.",
                &what.name,
                self.own(cost),
                name,
                self,
                left
            );
        }
        Ok(())
    }

    /// The weapon with this id, or else its first.
    pub(crate) fn weapon(&self, id: Option<&str>) -> Result<&Thing, Illegal> {
        let mut weapons = self.sheet.things(Category::Weapon);
        match weapons.find(|weapon| id.is_none_or(|id| weapon.id == id)) {
            Some(weapon) => Ok(weapon),
            None => illegal!("{} has no {}.", self, Blank::Word(id.unwrap_or("weapon").into())),
        }
    }

    fn require_on_field(&self) -> Result<(), Illegal> {
        if self.reserve {
            illegal!("{} is in reserve.", self);
        }
        if let Some(withdrawal) = self.marks.withdrawal {
            illegal!("{} has {}.", self, withdrawal.word());
        }
        Ok(())
    }
}

/// Checks the actions that work alike in every system.
pub(crate) fn check_common(game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
    match &action.verb {
        Verb::Move(heading) => movement::plan(game, unit, *heading).map(drop),
        Verb::Use(usage) if game.is_running() => {
            unit.require_action()?;
            items::check(game, unit, usage, true).map(drop)
        }
        Verb::Use(usage) => items::check(game, unit, usage, false).map(drop),
        Verb::Rest if game.is_running() => illegal!("No one can rest while the fight is running."),
        Verb::Rest => Ok(()),
        Verb::Done => {
            game.check_running()?;
            if unit.is_done() || !game.system.rules.takes_turns(unit) {
                illegal!("{} has no turn left this round.", unit);
            }
            Ok(())
        }
        verb => lacking(game.schema(), verb.kind()),
    }
}

/// The one strike of an attack, in a system that allows no more.
pub(crate) fn only_strike(strikes: &[Strike]) -> Result<&Strike, Illegal> {
    match strikes {
        [only] => Ok(only),
        _ => illegal!("An attack takes one weapon and one target."),
    }
}

fn check_verb(schema: &Schema, verb: VerbKind) -> Result<(), Illegal> {
    if schema.has_verb(verb) { Ok(()) } else { lacking(schema, verb) }
}

pub(super) fn lacking(schema: &Schema, verb: VerbKind) -> Result<(), Illegal> {
    let what = match verb {
        VerbKind::Use => "items",
        VerbKind::Slots => "volleys",
        VerbKind::Shields => "shields",
        VerbKind::Support => "support heroes",
        VerbKind::Check => "checks",
        VerbKind::Loot => "loot",
        _ => "such action",
    };
    illegal!("{} has no {}.", &schema.title, what)
}

/// Refuses a clause that the system or the verb has no use for.
fn check_clauses(schema: &Schema, action: &Action) -> Result<(), Illegal> {
    let attacks = matches!(action.verb, Verb::Attack(_) | Verb::Slots(..));
    let supports = action.verb == Verb::Support;
    for (is_given, clause, word, fits) in [
        (action.behind, Clause::Behind, "behind", attacks),
        (action.lead, Clause::Lead, "lead", attacks),
        (!action.using.is_empty(), Clause::Using, "using", attacks || supports),
    ] {
        if is_given && !schema.clauses.contains(&clause) {
            illegal!("“{}” has no meaning in {}.", word, &schema.title);
        }
        if is_given && !fits {
            illegal!("“{}” goes with an attack.", word);
        }
    }
    if action.modifier != 0 && !attacks && !matches!(action.verb, Verb::Check(..) | Verb::Do(..)) {
        illegal!("A modifier applies only to an attack or a check.");
    }
    Ok(())
}
