//! The part of a rule system that is data.

use std::any::Any;
use std::sync::LazyLock;

use super::action::{Clause, VerbKind};
use super::effect::Effect;
use super::field::{self, Category, Choice, Field, Fields, Kind, Slot, choices};
use super::own::NEW;
use super::props::Props;
use super::rulebook::{Refill, Rulebook};
use super::sheet::{Figure, Sheet};
use super::thing::{Boosts, Thing};
use super::unit::Unit;
use super::value;
use super::working::Working;
use crate::Refusal;
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::position::Measure;
use crate::refusal::refuse;

/// Before a pool's name, this means its maximum.
pub(crate) const MAXIMUM: &str = "max_";

/// These mean the health pool in every system, whatever it calls that.
pub(crate) const HP: &str = "hp";
pub(crate) const HEALTH: &str = "health";

/// The stat of a system file that holds text for a unit's sheet.
pub(crate) const NOTES: &str = "notes";

/// What a system declares. Its units, and the system itself, share one.
pub(crate) struct Schema {
    pub(crate) id: Name,
    pub(crate) title: Name,
    /// A unit's stats, in the order of its sheet.
    pub(crate) stats: Fields,
    pub(crate) formulas: Option<Box<dyn Formulas>>,
    /// The pool at whose zero a unit is out.
    pub(crate) health: Slot,
    /// The stat that holds a [`Mind`], where enemies take turns of their own.
    pub(crate) mind: Option<Slot>,
    /// The word for a unit that is out.
    pub(crate) out: Name,
    /// The categories of things that it has, each with its fields.
    pub(crate) things: Vec<(Category, Fields)>,
    /// What a fight can be started with.
    pub(crate) options: Fields,
    /// Those of the options that a pack or a table can also set, for all its fights.
    pub(crate) house_rules: Vec<Slot>,
    pub(crate) order: Order,
    /// Its verbs, besides those that every system has.
    pub(crate) verbs: Vec<VerbKind>,
    /// The clauses that its attacks take, besides a modifier.
    pub(crate) clauses: Vec<Clause>,
    /// Melee reach, in metres.
    pub(crate) reach: f64,
}

/// Works out a system's derived stats.
pub(crate) trait Formulas:
    Any + Send + Sync + std::panic::RefUnwindSafe + std::panic::UnwindSafe
{
    /// Adds the steps of a stat to `working`, or gives `None` if the unit lacks that stat.
    ///
    /// It may read any plain stat, and the derived ones that come before this one.
    fn work_out(&self, sheet: &Sheet, stat: Slot, working: Working) -> Option<Working>;

    /// Whether a stat says so little of this unit that the front of its sheet leaves it out.
    fn is_filler(&self, _sheet: &Sheet, _stat: Slot) -> bool {
        false
    }

    /// The number that an attack with `weapon` rolls against, by name, where it is derived.
    fn attack_value(&self, _sheet: &Sheet, _weapon: &Thing) -> Option<(&'static str, i64)> {
        None
    }

    /// Works out all of a sheet's figures, whose boosts are known. False leaves that to the sheet.
    fn settle(&self, _sheet: &mut Sheet) -> bool {
        false
    }

    /// Works out again the figures that follow a sheet's conditions, when nothing else has changed.
    /// False if all must be.
    fn settle_conditions(&self, _sheet: &mut Sheet) -> bool {
        false
    }

    /// A figure that was settled as live, as it is now.
    fn live_figure(&self, _unit: &Unit, _stat: Slot) -> Option<Figure> {
        None
    }

    /// `None` if a unit is out when its health is gone.
    fn is_out(&self, _unit: &Unit) -> Option<bool> {
        None
    }

    /// Whether a unit cannot act, though it is still a target.
    fn is_down(&self, _unit: &Unit) -> bool {
        false
    }

    /// Whether a unit that is out keeps this effect when its fight ends.
    fn keeps_out(&self, _effect: &Effect) -> bool {
        false
    }

    /// Makes an effect the system's condition of that name. False if there is none.
    fn define(&self, _effect: &mut Effect) -> bool {
        false
    }

    /// What a sheet says of each thing that a unit has or can do, by name.
    fn deeds(&self, _unit: &Unit) -> Vec<(Name, Vec<String>)> {
        Vec::new()
    }

    /// The pools whose maximum follows other pools or conditions, each after those that it reads.
    fn moving_pools(&self) -> &[Slot] {
        &[]
    }

    /// Whether a stat or a pool is only bookkeeping.
    fn is_quiet(&self, _stat: Slot) -> bool {
        false
    }

    /// What it was compiled from, if it was.
    fn rulebook(&self) -> Option<&Rulebook> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// None: everyone is up at once, and may act at any time.
    Free,
    /// The players' side as one group, then the enemies.
    Sides,
    /// One unit at a time, highest score first.
    Scores {
        /// Whether a score takes dice.
        is_rolled: bool,
        /// Whether ties are rolled off. Otherwise they go to the first to arrive.
        rolls_off: bool,
    },
}

choices! {
    /// How a unit chooses when it plays itself.
    pub(crate) enum Mind {
        Instinct = "instinct",
        Feral = "feral",
        Rational = "rational",
        Smart = "smart",
        Omniscient = "omniscient",
    }
}

impl Mind {
    pub(crate) fn field() -> Field {
        Field::word("mind", Self::Instinct, "how it chooses a target when it plays itself")
    }

    pub(crate) fn name(self) -> Name {
        Name::new_static(self.word())
    }
}

impl Schema {
    /// The stat that `typed` names, if any.
    pub(crate) fn stat(&self, typed: &str) -> Option<Slot> {
        let key = field::key(typed);
        let by_short_name = || {
            let book = self.rulebook()?;
            let place = book.stats.iter().position(|it| it.short.as_deref() == Some(&key))?;
            Some(Slot(book.pools.len() + place))
        };
        let health = [HP, HEALTH].contains(&key.as_str()).then_some(self.health);
        self.stats.slot(&key).or(health).or_else(by_short_name)
    }

    /// The other name by which a system file's stat is typed.
    pub(crate) fn short_name(&self, stat: Slot) -> Option<&Name> {
        let book = self.rulebook()?;
        book.stats.get(stat.0.checked_sub(book.pools.len())?)?.short.as_ref()
    }

    pub(crate) fn rulebook(&self) -> Option<&Rulebook> {
        self.formulas.as_ref()?.rulebook()
    }

    pub(crate) fn measure(&self) -> Measure {
        if self.rulebook().is_some_and(|book| book.in_feet) {
            Measure::Feet
        } else {
            Measure::Metres
        }
    }

    /// When a pool goes back to its start by itself.
    pub(crate) fn refill(&self, pool: Slot) -> Option<Refill> {
        if let Kind::Gauge { refill, .. } = self.stats[pool].kind { refill } else { None }
    }

    pub(crate) fn is_quiet(&self, stat: Slot) -> bool {
        stat != self.health && self.formulas.as_ref().is_some_and(|it| it.is_quiet(stat))
    }

    /// Makes an effect the condition of that name. False if there is none.
    pub(crate) fn define(&self, effect: &mut Effect) -> bool {
        self.formulas.as_ref().is_some_and(|formulas| formulas.define(effect))
    }

    /// The stat that `typed` names, or a refusal with the nearest.
    pub(crate) fn find_stat(&self, typed: &str) -> Result<Slot, Refusal> {
        self.stat(typed).map_or_else(|| self.stats.find("stat", typed), Ok)
    }

    pub(crate) fn pools(&self) -> impl Iterator<Item = Slot> {
        self.stats.iter().filter(|(_, field)| field.is_pool()).map(|(slot, _)| slot)
    }

    pub(crate) fn fields(&self, category: Category) -> Option<&Fields> {
        static NONE: LazyLock<Fields> = LazyLock::new(Fields::default);
        let declared = self.things.iter().find(|(declared, _)| *declared == category);
        declared.map(|(_, fields)| fields).or((category == Category::Plain).then(|| &*NONE))
    }

    /// Lets its units wear gear that adds to their stats, if it has no gear of its own.
    pub(crate) fn with_gear(mut self) -> Self {
        let name = Category::Gear.section();
        if self.fields(Category::Gear).is_none() && self.stats.slot(name).is_none() {
            let list = Field::things(Category::Gear, "what it wears, which adds to its stats");
            self.stats = Fields::new(self.stats.iter().map(|(_, it)| it.clone()).chain([list]));
            self.things.push((Category::Gear, Fields::default()));
        }
        self
    }

    /// A thing whose fields are all at their defaults.
    pub(crate) fn new_thing(&self, id: Name, name: Name, category: Category) -> Thing {
        let props = Props::new(&self.fields(category).cloned().unwrap_or_default());
        Thing { id, name, category, props, boosts: Boosts::new(), abilities: Vec::new() }
    }

    pub(crate) fn has_verb(&self, verb: VerbKind) -> bool {
        verb.is_in_every_system() || self.verbs.contains(&verb)
    }

    /// Reads a typed boost, such as `brawn` and `+2`.
    pub(crate) fn add_boost(
        &self,
        boosts: &mut Boosts,
        stat: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        if let Some(own) = stat.strip_prefix(NEW) {
            boosts.insert(Name::new(own), value::whole(own, typed, -MAX_NUMBER, MAX_NUMBER)?);
            return Ok(());
        }
        let field = &self.stats[self.find_stat(field::key(stat).trim_start_matches(MAXIMUM))?];
        if !field.takes_boosts() {
            refuse!("{} is not a number, so nothing can add to it.", field.name);
        }
        let amount = value::whole(&field.name, typed, -MAX_NUMBER, MAX_NUMBER)?;
        boosts.insert(field.name.clone(), amount);
        Ok(())
    }
}

/// Two versions of a system file differ.
impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.id == other.id && self.rulebook() == other.rulebook()
    }
}

impl std::fmt::Debug for Schema {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.id)
    }
}
