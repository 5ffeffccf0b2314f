//! A system file, compiled.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::code::{Block, BlockId, Text};
use super::eval::Variables;
use super::flat::Test;
use super::liveness::Liveness;
use super::parse::Unrolled;
use super::stats::FromFile;
use super::tree::Node;
use super::value::Val;
use super::vocabulary::Vocabulary;
use crate::hash::QuickMap;
use crate::ids::Name;
use crate::model::field::Slot;
use crate::model::rulebook::{Hook, Rulebook, Targeting};
use crate::model::schema::Schema;
use crate::model::table::Band;
use crate::resolve::system::System;

pub(crate) struct Program {
    pub(super) book: Arc<Rulebook>,
    pub(super) vocabulary: Vocabulary,
    /// A 0 for each variable, which is quicker to copy than to make.
    pub(super) zeros: Vec<Val>,
    /// The variables of an action with which nothing was typed.
    pub(super) untyped: Variables,
    /// Its pools and then its stats, by slot.
    pub(super) stats: Vec<Holding>,
    /// Those slots, each after the ones that it reads.
    pub(super) working_order: Vec<Slot>,
    /// The defaults of gear. The last is `range`, unless the file declares that.
    pub(super) fields: Vec<Holding>,
    /// What a word names, by its hash.
    pub(super) slots_by_word: QuickMap<i64, Slot>,
    pub(super) fields_by_word: QuickMap<i64, usize>,
    pub(super) health: Slot,
    pub(super) quiet: Vec<Slot>,
    /// Those whose maximum steps can change.
    pub(super) moving_pools: Vec<Slot>,
    /// The stats and pools that a condition can change, in working order.
    pub(super) follow_conditions: Vec<Slot>,
    /// The stat that lists a unit's reactions, if the system has any.
    pub(super) reactions_stat: Option<Slot>,
    pub(super) order: Node,
    pub(super) out: Option<Node>,
    pub(super) down: Option<Node>,
    pub(super) speed: Option<Node>,
    pub(super) actions: Vec<ActionCode>,
    pub(super) conditions: Vec<Condition>,
    pub(super) reactions: Vec<Reaction>,
    pub(super) tables: Vec<Table>,
    pub(super) hooks: Hooks,
    pub(super) blocks: Vec<Block>,
    /// The `.die` slot of each roll that `faces` looks at, and the face if it is always the same.
    pub(super) watched: Vec<(usize, Option<i64>)>,
    pub(super) unrolled: Vec<Unrolled>,
    /// Whether a unit's stats or state depend on the round.
    pub(super) reads_round: bool,
    /// Gear whose fields take no more than this, in terms and in dice, keeps within every limit.
    pub(super) allowance: u64,
    pub(super) liveness: OnceLock<Liveness>,
}

/// What a stat or a field is.
#[derive(Clone, Debug)]
pub(super) enum Holding {
    Number(Node),
    Word(Node),
    List(Vec<Name>),
    Pool { max: Option<Node>, start: Option<i64> },
}

/// A formula for each of some stats or pools.
pub(super) type Amounts = Vec<(Slot, Node)>;

/// The steps of each [`Hook`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hooks(pub(super) [Option<BlockId>; 5]);

pub(super) struct ActionCode {
    pub(super) id: Name,
    pub(super) name: Name,
    pub(super) target: Option<Targeting>,
    pub(super) targets: usize,
    pub(super) cost: Amounts,
    pub(super) needs: Option<Node>,
    pub(super) first: Option<BlockId>,
    pub(super) steps: BlockId,
    pub(super) ends_turn: Test,
    pub(super) is_through_gear: bool,
    /// Whether its own steps have a `hit` or a `crit`.
    pub(super) names_hits: bool,
    /// Whether they read `stat`.
    pub(super) reads_stat: bool,
}

pub(super) struct Condition {
    pub(super) name: Name,
    pub(super) adds: Amounts,
    pub(super) skips: bool,
    /// Whether the `out` formula names it.
    pub(super) is_fatal: bool,
    pub(super) hooks: Hooks,
}

pub(super) struct Reaction {
    pub(super) id: Name,
    pub(super) name: Name,
    pub(super) is_everyones: bool,
    pub(super) cost: Amounts,
    pub(super) auto: Node,
    pub(super) steps: BlockId,
}

pub(super) struct Table {
    pub(super) name: Name,
    pub(super) sides: u32,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) band: Band,
    /// Its text as a word.
    pub(super) word: Node,
    pub(super) say: Text,
    pub(super) steps: Option<BlockId>,
}

impl Hooks {
    pub(super) fn get(&self, hook: Hook) -> Option<BlockId> {
        self.0[hook as usize]
    }
}

impl Table {
    pub(super) fn entry(&self, number: i64) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.band.holds(number))
    }
}

impl Holding {
    pub(super) fn formula(&self) -> Option<&Node> {
        match self {
            Self::Number(node) | Self::Word(node) => Some(node),
            Self::Pool { max, .. } => max.as_ref(),
            Self::List(_) => None,
        }
    }
}

impl Program {
    /// The program behind a schema, if that came from a file.
    pub(crate) fn of(schema: &Schema) -> Option<&Arc<Self>> {
        let formulas: &dyn Any = schema.formulas.as_deref()?;
        formulas.downcast_ref::<FromFile>().map(|file| &file.0)
    }

    /// The whole system that a schema from a file belongs to.
    pub(crate) fn system(schema: &Arc<Schema>) -> Option<System> {
        Some(System::of_parts(Arc::clone(schema), Self::of(schema)?.clone()))
    }
}
