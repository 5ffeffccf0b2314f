//! A rule system as a value: a schema and its procedures.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::game::{Game, Settings};
use super::{Resolver, movement};
use crate::budget::Budget;
use crate::dice::{Dice, Role};
use crate::ids::Name;
use crate::model::action::{Action, Aim, Means, Verb};
use crate::model::event::{Scene, Why};
use crate::model::field::{Category, Slot};
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, Phrase};
use crate::model::props::Props;
use crate::model::roll::Score;
use crate::model::rulebook::Hook;
use crate::model::schema::Schema;
use crate::model::thing::{Belonging, Thing};
use crate::model::unit::{Side, Unit};
use crate::model::value::Value;
use crate::{Refusal, UnitId};

/// A rule system. It is owned, and cheap to clone.
#[derive(Clone)]
pub struct System(Arc<Parts>);

/// What a [`System`] is made of.
#[doc(hidden)]
pub struct Parts {
    pub(crate) schema: Arc<Schema>,
    pub(crate) rules: Arc<dyn Rules>,
}

impl System {
    pub(crate) fn new(schema: Schema, rules: impl Rules + 'static) -> Self {
        Self::of_parts(Arc::new(schema.with_gear()), Arc::new(rules))
    }

    pub(crate) fn of_parts(schema: Arc<Schema>, rules: Arc<dyn Rules>) -> Self {
        Self(Arc::new(Parts { schema, rules }))
    }

    /// The word by which it is typed and stored.
    pub fn id(&self) -> &str {
        &self.schema.id
    }

    /// Its name.
    pub fn title(&self) -> &str {
        &self.schema.title
    }
}

impl std::ops::Deref for System {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl PartialEq for System {
    fn eq(&self, other: &Self) -> bool {
        self.schema == other.schema
    }
}

impl std::fmt::Debug for System {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.schema.fmt(formatter)
    }
}

/// How one attack went for its first target.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub(crate) hit: bool,
    pub(crate) out: bool,
    pub(crate) damage: i64,
}

/// Each with its chance.
pub(crate) type Endings = Vec<(Ending, f64)>;

/// Steps that run by themselves.
pub(crate) trait Hooks {
    /// Runs the system's hook for a unit, and then those of its conditions.
    ///
    /// `scene` is begun, and taken, by the first that has something to show.
    fn run(
        &self,
        play: &mut Resolver<'_>,
        unit: UnitId,
        hook: Hook,
        scene: &mut Option<Scene>,
    ) -> Result<(), Illegal>;

    /// Whether the system has this hook for every unit.
    fn has(&self, hook: Hook) -> bool;

    /// Whether each unit must know which round it is.
    fn reads_round(&self) -> bool;
}

/// What a mind looks at when it weighs an attack, beside the sheets and tallies of its two units.
///
/// The less that is, the more seldom a simulation has to weigh the attack again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bearings {
    /// Every other pool is taken to be at its start.
    pub(crate) own_pools: Vec<Slot>,
    pub(crate) target_pools: Vec<Slot>,
    /// Those that count, for either unit, once they are empty.
    pub(crate) empty_pools: Vec<Slot>,
    pub(crate) round: bool,
    /// To the nearest whole number.
    pub(crate) distance: bool,
}

/// A system's procedures. Each default is what most systems do.
pub(crate) trait Rules: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// What `unit` can name in an attack, its default first.
    fn arms(&self, unit: &Unit) -> Vec<Means>;

    /// Whether `unit` may take an action whose verb and clauses the schema declares.
    ///
    /// It reads the actor from `unit` and not from `game`, so that a mind can ask what it could do
    /// on a fresh turn. It passes the verbs that it leaves to [`check_common`](super::check_common).
    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal>;

    /// Resolves an action that passed [`Rules::check`]. Only the dice can still refuse it.
    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal>;

    /// A unit's score in an order of scores.
    fn initiative(&self, _unit: &Unit, dice: &mut dyn Dice) -> Result<Score, Illegal> {
        Ok(Score { face: Some(dice.die(Role::INITIATIVE, 20)?), terms: Vec::new() })
    }

    /// The same, where it depends on the fight or on the table's house rules.
    fn score(
        &self,
        _game: &Game,
        _settings: &Settings,
        unit: &Unit,
        dice: &mut dyn Dice,
    ) -> Result<Score, Illegal> {
        self.initiative(unit, dice)
    }

    /// What runs as turns and rounds begin and end, in a system that has such steps.
    fn hooks(&self) -> Option<&dyn Hooks> {
        None
    }

    fn takes_turns(&self, _unit: &Unit) -> bool {
        true
    }

    /// Whether turns only declare what [`Rules::close_round`] plays. Effects then count a turn
    /// for every unit as the round ends.
    fn turns_end_with_round(&self) -> bool {
        false
    }

    /// How far `unit` may go in its next move.
    fn stride(&self, unit: &Unit) -> Result<f64, Illegal> {
        movement::walk(unit)
    }

    /// Whether the move that `unit` has just made ends its turn.
    fn move_ends_turn(&self, unit: &Unit) -> bool {
        unit.round.moves.len() >= movement::WALKS
    }

    /// What damage must get through to reach `unit`, from the outside in.
    fn layers(&self, _unit: &Unit) -> Vec<Term> {
        Vec::new()
    }

    /// Takes damage that got through the layers off a unit's pools.
    fn take_damage(&self, play: &mut Resolver<'_>, on: UnitId, damage: i64) -> Result<(), Illegal> {
        play.wound(on, damage).map(drop)
    }

    /// The same for a GM's damage of some `kind`. Gives what the system's own rules kept off.
    fn take_damage_of(
        &self,
        play: &mut Resolver<'_>,
        on: UnitId,
        damage: Number,
        _kind: &str,
    ) -> Result<Option<Term>, Illegal> {
        self.take_damage(play, on, damage.value).map(|()| None)
    }

    /// How much more damage, after its layers, takes `unit` out.
    fn staying_power(&self, unit: &Unit) -> i64 {
        unit.health().0 + unit.temporary_health()
    }

    /// Plays what happens once the order is set, before anyone is up.
    fn open_fight(&self, _play: &mut Resolver<'_>) -> Result<(), Illegal> {
        Ok(())
    }

    /// Plays what happens once every unit is done, before effects deal their damage.
    fn close_round(&self, _play: &mut Resolver<'_>) -> Result<(), Illegal> {
        Ok(())
    }

    /// The after-fight rule. A fight that a GM ends has no winner.
    fn after_fight(&self, _play: &mut Resolver<'_>, _winner: Option<Side>) -> Result<(), Illegal> {
        Ok(())
    }

    /// Brings other stats into line with one that was just set.
    fn follow_up(&self, _stats: &mut Props, _set: Slot) {}

    /// Refuses a unit that breaks the system's limits.
    fn validate(&self, _unit: &Unit) -> Result<(), Illegal> {
        Ok(())
    }

    /// Says what the table should know of a unit that has come, or has changed from `before`.
    fn remark_on(&self, _unit: &Unit, _before: Option<&Unit>) -> Option<Phrase> {
        None
    }

    /// The id and name of each reaction that `unit` may take once the dice are down.
    fn reactions(&self, _unit: &Unit) -> Vec<(Name, Name)> {
        Vec::new()
    }

    /// What stands in for an unknown name in a typed list of a category, or with `None` of rewards.
    fn improviser(&self, _category: Option<Category>) -> Option<fn(&Schema, Name, Name) -> Thing> {
        None
    }

    /// The category of the things whose ids a stat of text lists.
    fn listed_by(&self, _stat: Slot) -> Option<Category> {
        None
    }

    /// Finishes a unit whose stats were typed. `finals` are the values given for derived stats.
    fn complete(
        &self,
        unit: &mut Unit,
        finals: &[(Slot, &str)],
        _is_new: bool,
    ) -> Result<(), Refusal> {
        finals
            .iter()
            .try_for_each(|(stat, typed)| unit.schema().stats[*stat].parse(typed).map(drop))
    }

    /// Refuses a pack's definition whose fields make no sense together.
    fn validate_thing(&self, _thing: &Thing) -> Result<(), Illegal> {
        Ok(())
    }

    /// Fills in what a GM would take for granted of a thing that was typed in a line.
    fn complete_thing(&self, _thing: &mut Thing) {}

    /// Refuses a value for one of a fight's options that its field cannot judge.
    fn validate_option(&self, _option: Slot, _value: &Value) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether a mind goes on attacking for as long as its turn lasts.
    fn attacks_again(&self, _game: &Game) -> bool {
        false
    }

    /// The odds of a legal attack, where the system can work them out without playing every branch.
    fn exact_endings(
        &self,
        _at: (&Game, &Settings),
        _unit: UnitId,
        _action: &Action,
        _budget: &mut Budget,
    ) -> Option<Result<Option<Endings>, Illegal>> {
        None
    }

    /// The rewards that `unit` may loot now.
    fn rewards<'a>(&self, _game: &'a Game, _unit: &Unit) -> Vec<&'a Belonging> {
        Vec::new()
    }

    /// The system's own choice of an enemy's target. `None` leaves it to the unit's mind.
    fn choose_target(
        &self,
        _play: &mut Resolver<'_>,
        _enemy: UnitId,
    ) -> Result<Option<(UnitId, Why)>, Illegal> {
        Ok(None)
    }

    /// The attacks worth offering or trying on `target`. Some may be illegal.
    fn attacks(&self, _game: &Game, unit: &Unit, target: &Unit) -> Vec<Action> {
        let arms = self.arms(unit).into_iter().filter(|arm| arm.aim == Aim::Foe);
        arms.map(|arm| Action::attack(Some(&arm.id), target.id)).collect()
    }

    /// The first of [`Rules::attacks`], where that is much quicker to make than all of them.
    fn first_attack(&self, _game: &Game, _unit: &Unit, _target: &Unit) -> Option<Action> {
        None
    }

    /// What the damage of one of [`Rules::attacks`] turns on. It follows from the unit's things.
    fn bearings(&self, _unit: &Unit, _attack: &Action) -> Bearings {
        Bearings::default()
    }

    /// The one attack on `target` that a vote offers.
    fn standard_attack(&self, game: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        self.attacks(game, unit, target).into_iter().next()
    }

    /// What one of [`Rules::attacks`] is called: by its ability, or else by its weapon.
    fn attack_name(&self, unit: &Unit, action: &Action) -> Option<Name> {
        if let Some(usage) = action.using.first() {
            return Some(unit.sheet.thing(Category::Ability, &usage.id)?.name.clone());
        }
        let Verb::Attack(strikes) = &action.verb else { return None };
        let id = strikes.first()?.arm.as_ref()?;
        self.arms(unit).into_iter().find(|arm| arm.id == *id).map(|arm| arm.name)
    }
}
