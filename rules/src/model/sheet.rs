//! The part of a unit that seldom changes: its stats, belongings and effects.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::effect::Effect;
use super::field::{Category, Kind, Slot};
use super::own::Own;
use super::props::Props;
use super::schema::Schema;
use super::thing::{Belonging, Thing};
use super::working::Working;
use crate::dice::MAX_NUMBER;
use crate::ids::{Name, PartId};

/// What a unit's player would write down.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    pub(crate) stats: Props,
    pub(crate) held: Vec<Belonging>,
    pub(crate) rewards: Vec<Belonging>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) own: Own,
}

/// What is [`Written`], with all that follows from it worked out, so that reading a stat is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    pub(crate) schema: Arc<Schema>,
    written: Written,
    /// All that it holds, in the order carried, each followed by its parts.
    things: Vec<Arc<Thing>>,
    /// By slot.
    figures: Vec<Figure>,
    /// For each of its effects, which of its system file's conditions that is.
    pub(crate) conditions: SmallVec<[u16; 8]>,
    pub(crate) outlook: Outlook,
    /// Known from when it is first stored or loaded, until it changes.
    pub(crate) parts: OnceLock<SheetParts>,
}

/// Whether a unit can fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fitness {
    Standing,
    /// It cannot act, but is still a target.
    Down,
    Out,
}

/// What a sheet can say in advance of its unit's [`Fitness`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    pub(crate) health: Slot,
    /// It has health until it has lost this much.
    pub(crate) start: i64,
    /// With no health and with some, where it turns on nothing else.
    pub(crate) fitness: [Option<Fitness>; 2],
}

/// What is [`Written`], as the ids of the parts in which it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SheetParts {
    pub(crate) system: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rulebook: Option<PartId>,
    pub(crate) stats: PartId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) held: Option<PartId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rewards: Option<PartId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) effects: Option<EffectParts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) own: Option<PartId>,
}

/// Stored effects. Their rounds or turns are apart from them, since those change in every round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EffectParts {
    pub(crate) list: PartId,
    pub(crate) rounds: Vec<Option<i64>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figure {
    /// With its boost. For a pool, the maximum.
    pub(crate) number: i64,
    /// What a pool holds when it has lost nothing. For a system file's stat, its number with
    /// nothing added.
    pub(crate) start: i64,
    /// What gear and effects add.
    pub(crate) boost: i64,
    /// Whether it is a derived stat that this unit does not have.
    pub(crate) is_lacking: bool,
    /// Whether it is a pool with no maximum.
    pub(crate) is_endless: bool,
    /// Whether it depends on more than the sheet, so that only its unit can say what it is.
    pub(crate) is_live: bool,
    /// Whether a system file's gear or conditions add to it.
    pub(crate) is_added_to: bool,
}

impl Figure {
    /// The most that a pool can hold.
    #[inline]
    pub(crate) fn ceiling(self) -> i64 {
        if self.is_endless { MAX_NUMBER } else { self.number.max(0) }
    }

    /// What a pool holds once it has lost so much. Less than nothing is a gain on its start.
    #[inline]
    pub(crate) fn left(self, lost: i64) -> i64 {
        (self.start - lost).min(self.ceiling()).max(0)
    }
}

impl Sheet {
    pub(crate) fn new(schema: Arc<Schema>, written: Written) -> Self {
        let (things, figures) = (Vec::new(), Vec::new());
        let (conditions, parts) = (SmallVec::new(), OnceLock::new());
        let fitness = [Some(Fitness::Out), Some(Fitness::Standing)];
        let outlook = Outlook { health: schema.health, start: 0, fitness };
        let mut sheet = Self { schema, written, things, figures, conditions, outlook, parts };
        sheet.work_out();
        sheet
    }

    /// Every stat at its default, and no belongings.
    pub(crate) fn blank(schema: Arc<Schema>) -> Self {
        let (stats, effects) = (Props::new(&schema.stats), Vec::new());
        let (held, rewards, own) = (Vec::new(), Vec::new(), Own::default());
        Self::new(schema, Written { stats, held, rewards, effects, own })
    }

    /// No figure follows from this, so none is worked out again.
    pub(crate) fn set_time_left(&mut self, effect: usize, left: i64) {
        self.written.effects[effect].set_time_left(Some(left));
        self.parts.take();
    }

    /// As [`Self::change`], and quicker where the effects boost nothing.
    pub(crate) fn change_effects<T>(&mut self, change: impl FnOnce(&mut Vec<Effect>) -> T) -> T {
        let boosts = |sheet: &Self| sheet.effects.iter().any(|effect| !effect.boosts.is_empty());
        let (had_boosts, result) = (boosts(self), change(&mut self.written.effects));
        self.parts.take();
        let schema = Arc::clone(&self.schema);
        let formulas = schema.formulas.as_ref().filter(|_| !had_boosts && !boosts(self));
        if !formulas.is_some_and(|formulas| formulas.settle_conditions(self)) {
            self.work_out_figures();
        }
        self.work_out_outlook();
        result
    }

    /// Every change goes through it or one of the two above, so that no figure can be stale.
    pub(crate) fn change<T>(&mut self, change: impl FnOnce(&mut Written) -> T) -> T {
        let result = change(&mut self.written);
        self.parts.take();
        self.work_out();
        result
    }

    /// A stat with its boosts. For a pool, this is the maximum.
    pub(crate) fn number(&self, stat: Slot) -> i64 {
        self.figures[stat.0].number
    }

    #[inline]
    pub(crate) fn figure(&self, stat: Slot) -> Figure {
        self.figures[stat.0]
    }

    /// Only for [`Formulas::settle`](super::schema::Formulas::settle).
    pub(crate) fn figure_mut(&mut self, stat: Slot) -> &mut Figure {
        &mut self.figures[stat.0]
    }

    /// What its gear and effects add to a stat.
    pub(crate) fn boost(&self, stat: Slot) -> i64 {
        self.figures[stat.0].boost
    }

    /// Whether a derived stat does not apply to it.
    pub(crate) fn lacks(&self, stat: Slot) -> bool {
        self.figures[stat.0].is_lacking
    }

    /// How a derived stat is reached, before its boosts.
    pub(crate) fn working(&self, stat: Slot) -> Option<Working> {
        self.schema.formulas.as_ref()?.work_out(self, stat, Working::with_steps())
    }

    /// What it has of a category, in the order carried, with all that its gear grants.
    pub(crate) fn things(&self, category: Category) -> impl Iterator<Item = &Arc<Thing>> + Clone {
        self.things.iter().filter(move |thing| thing.category == category)
    }

    pub(crate) fn thing(&self, category: Category, id: &str) -> Option<&Arc<Thing>> {
        self.things(category).find(|thing| thing.id == id)
    }

    /// How many things it has, counting its rewards and the parts of its gear.
    pub(crate) fn thing_count(&self) -> usize {
        self.things.len() + self.rewards.iter().map(|reward| 1 + reward.parts.len()).sum::<usize>()
    }

    /// How many things and effects it has.
    pub(crate) fn size(&self) -> usize {
        self.things.len() + self.effects.len()
    }

    /// Each boost of its effects and of what it wears, by the stat's name.
    pub(crate) fn boosts(&self) -> impl Iterator<Item = (&Name, &i64)> {
        let worn = self.things.iter().filter(|thing| thing.is_worn()).map(|thing| &thing.boosts);
        self.written.effects.iter().map(|effect| &effect.boosts).chain(worn).flatten()
    }

    fn work_out(&mut self) {
        self.work_out_figures();
        self.work_out_outlook();
    }

    fn work_out_outlook(&mut self) {
        let health = self.figure(self.schema.health);
        self.outlook.health = self.schema.health;
        self.outlook.start = if health.ceiling() > 0 { health.start } else { i64::MIN };
        if health.is_live {
            self.outlook.fitness = [None; 2];
        }
    }

    fn work_out_figures(&mut self) {
        let schema = Arc::clone(&self.schema);
        self.things.clear();
        self.written.held.iter().for_each(|held| held.gather(&mut self.things));
        let mut figures = vec![Figure::default(); schema.stats.iter().len()];
        for (name, by) in self.boosts() {
            if let Some(stat) = schema.stats.slot(name) {
                figures[stat.0].boost += by;
            }
        }
        self.figures = figures;
        if schema.formulas.as_ref().is_some_and(|formulas| formulas.settle(self)) {
            return;
        }
        for (stat, _) in schema.stats.iter().filter(|(_, field)| !field.is_derived()) {
            self.settle_figure(stat, Some(self.written.stats.number(stat)));
        }
        for (stat, _) in schema.stats.iter().filter(|(_, field)| field.is_derived()) {
            let formulas = schema.formulas.as_ref();
            let working = formulas.and_then(|it| it.work_out(self, stat, Working::without_steps()));
            self.settle_figure(stat, working.map(|working| working.value));
        }
    }

    fn settle_figure(&mut self, stat: Slot, base: Option<i64>) {
        let (field, figure) = (&self.schema.stats[stat], &mut self.figures[stat.0]);
        let is_count = field.is_pool() || matches!(field.kind, Kind::Number { min: 0, .. });
        let floor = if is_count { 0 } else { i64::MIN };
        figure.is_lacking = base.is_none();
        figure.number = base.map_or(0, |base| (base + figure.boost).max(floor));
        figure.start = figure.number;
    }
}

impl std::ops::Deref for Sheet {
    type Target = Written;

    fn deref(&self) -> &Written {
        &self.written
    }
}

impl PartialEq for Sheet {
    fn eq(&self, other: &Self) -> bool {
        self.schema == other.schema && self.written == other.written
    }
}

/// Distances are never NaN. This lets an `Arc` of a sheet be compared by its address first.
impl Eq for Sheet {}
