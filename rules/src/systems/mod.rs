//! The rule systems, and the one trait behind which each keeps its stats, order and actions.

mod destiny;
mod drakensang;
mod opposed;
mod outline;
mod powerquest;
mod titan;

use serde::{Deserialize, Serialize};
use volley_dice::Expr;

pub(crate) use self::outline::{Clause, Order, Outline};
use crate::field::Field;
use crate::play::{items, movement};
use crate::refusal::refuse;
use crate::thing::{Held, Thing};
use crate::{
    Action, Aim, Arm, Dice, Game, Line, Names, Play, Refusal, Role, Side, Unit, UnitId, Verb,
};

/// Every system. The first is a new table's.
const SYSTEMS: &[&dyn System] = &[
    &titan::Titan,
    &opposed::Opposed,
    &destiny::Destiny,
    &powerquest::PowerQuest,
    &drakensang::Drakensang,
];

/// A rule system. Each default is what most systems do.
pub(crate) trait System: Sync {
    /// What it declares as data.
    fn outline(&self) -> &'static Outline;

    /// What `unit` can name in an attack, its default first.
    fn arms(&self, unit: &Unit) -> Vec<Arm>;

    /// Resolves an action of an active unit, passing the verbs that it leaves to [`common_action`].
    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal>;

    /// A unit's score in an order of [`Order::Scores`], and how it is shown.
    fn initiative(&self, _unit: &Unit, dice: &mut dyn Dice) -> Result<(i64, Line), Refusal> {
        let face = dice.die(Role::INITIATIVE, 20)?;
        Ok((face.into(), Line::from(format!("[{face}]"))))
    }

    fn takes_turns(&self, _unit: &Unit) -> bool {
        true
    }

    /// How far `unit` may go in its next move.
    fn stride(&self, unit: &Unit) -> Result<f64, Refusal> {
        movement::walk(unit)
    }

    /// Whether the move that `unit` has just made ends its turn.
    fn move_ends_turn(&self, unit: &Unit) -> bool {
        unit.round.moves.len() >= movement::WALKS
    }

    /// Puts damage through a unit's shields or armour, and says what they took.
    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        play.wound(target, damage)?;
        Ok(Line::new())
    }

    /// How much more damage, after armour, takes `unit` out.
    fn staying_power(&self, unit: &Unit) -> i64 {
        unit.health().0
    }

    /// Plays what happens once every unit is done, before effects deal their damage.
    fn close_round(&self, _play: &mut Play<'_>) -> Result<(), Refusal> {
        Ok(())
    }

    /// The after-fight rule. A fight that a GM ends has no winner.
    fn after_fight(&self, _play: &mut Play<'_>, _winner: Option<Side>) -> Result<(), Refusal> {
        Ok(())
    }

    /// Brings other stats into line with one that was just set.
    fn follow_up(&self, _unit: &mut Unit, _set: &Field) {}

    /// Refuses a unit that breaks the system's limits.
    fn validate(&self, _unit: &Unit) -> Result<(), Refusal> {
        Ok(())
    }

    /// Refuses a pack's definition whose fields make no sense together.
    fn validate_thing(&self, _thing: &Thing) -> Result<(), Refusal> {
        Ok(())
    }

    /// The rewards that `unit` may loot now.
    fn rewards<'a>(&self, _game: &'a Game, _unit: &Unit) -> Vec<&'a Held> {
        Vec::new()
    }

    /// The system's own choice of an enemy's target, and why. `None` leaves it to the unit's mind.
    fn choose_target(
        &self,
        _play: &mut Play<'_>,
        _enemy: UnitId,
    ) -> Result<Option<(UnitId, Line)>, Refusal> {
        Ok(None)
    }

    /// The one attack on `target` that a vote offers.
    fn standard_attack(&self, game: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        self.attacks(game, unit, target).into_iter().next().map(|(_, action)| action)
    }

    /// The attacks worth offering or trying on `target`, each with a label. Some may be illegal.
    fn attacks(&self, _game: &Game, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        let arms = self.arms(unit).into_iter().filter(|arm| arm.aim == Aim::Foe);
        arms.map(|arm| (arm.name, Action::attack(Some(&arm.id), target.id))).collect()
    }
}

/// The actions that work alike in every system, and the refusal of all others.
pub(crate) fn common_action(
    play: &mut Play<'_>,
    actor: UnitId,
    action: &Action,
) -> Result<(), Refusal> {
    let lacking = match &action.verb {
        Verb::Move(heading) => return movement::go(play, actor, *heading),
        Verb::Use(usage) if play.outline().has_items() => {
            return items::use_as_action(play, actor, usage);
        }
        Verb::Rest => return play.rest(actor),
        Verb::Done => return play.pass(actor),
        Verb::Use(_) => "items",
        Verb::Attack(_) | Verb::Slots(..) => "volleys",
        Verb::Shields => "shields",
        Verb::Support => "support heroes",
        Verb::Check(..) => "checks",
        Verb::Loot(..) => "loot",
    };
    refuse!("{} has no {lacking}.", play.outline().title)
}

/// Rolls dice that may be absent, as for a weapon that has none.
pub(crate) fn roll_or_zero(
    dice: &mut dyn Dice,
    role: Role,
    expression: Option<&Expr>,
) -> Result<(i64, Line), Refusal> {
    expression.map_or_else(|| Ok((0, Line::new())), |expression| dice.total(role, expression))
}

/// Takes a unit's `armour` off some damage, and says what it absorbed.
pub(crate) fn absorb_with_armour(
    play: &mut Play<'_>,
    target: UnitId,
    damage: i64,
    armour: &Field,
) -> Result<Line, Refusal> {
    let absorbed = play.game.unit(target)?.number(armour).min(damage);
    play.wound(target, damage - absorbed)?;
    Ok(match absorbed {
        0 => Line::new(),
        _ => format!(" · armour absorbs {absorbed}, leaving {}", damage - absorbed).into(),
    })
}

pub(crate) fn all() -> impl Iterator<Item = &'static dyn System> {
    SYSTEMS.iter().copied()
}

/// A system that exists. It is stored as its id.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub(crate) struct SystemId(&'static dyn System);

impl SystemId {
    pub(crate) fn names() -> Names<Self> {
        let mut names = Names::new("system");
        all().for_each(|system| {
            names.add(Self(system), system.outline().title, system.outline().id)
        });
        names
    }

    pub(crate) fn find(id: &str) -> Result<Self, Refusal> {
        let exact = all().find(|system| system.outline().id == id);
        exact.map_or_else(|| Self::names().pick(id), |system| Ok(Self(system)))
    }

    pub(crate) fn id(self) -> &'static str {
        self.0.outline().id
    }

    pub(crate) fn rules(self) -> &'static dyn System {
        self.0
    }
}

impl Default for SystemId {
    fn default() -> Self {
        Self(SYSTEMS[0])
    }
}

impl PartialEq for SystemId {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl std::fmt::Debug for SystemId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.id())
    }
}

impl From<SystemId> for &'static str {
    fn from(system: SystemId) -> Self {
        system.id()
    }
}

impl TryFrom<String> for SystemId {
    type Error = Refusal;

    fn try_from(id: String) -> Result<Self, Refusal> {
        Self::find(&id)
    }
}
