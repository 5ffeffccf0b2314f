//! The most that working a formula out can take, through all the stats and fields that it reads.

use std::collections::HashMap;

use super::gear::Gear;
use super::program::{Holding, Program};
use super::tree::Node;
use crate::model::field::Slot;

/// How many lookups by a word can be inside one another. A deeper one gives 0.
pub(super) const LOOKUPS: u8 = 2;

/// The most levels of formulas, stats and fields that one formula can go through.
pub(super) const MAX_DEPTH: u64 = 240;

/// What it takes to look for a word in a list, in terms.
const AMONG: u64 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cost {
    pub(super) steps: u64,
    pub(super) terms: u64,
    pub(super) dice: u64,
    pub(super) depth: u64,
    /// Whether it surely reads dice, and not only by way of a lookup.
    pub(super) holds_dice: bool,
    /// Whether it may read what is left of a pool.
    pub(super) reads_pool: bool,
}

/// A stat with or without what is added to it, or a field of one piece of gear or of none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Held {
    Stat { slot: Slot, is_bare: bool },
    Field { index: usize, gear: Option<usize> },
}

/// How a formula is being read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Way {
    gear: Option<usize>,
    is_bare: bool,
    lookups: u8,
}

/// The costs for a unit that has every condition, and some gear.
pub(super) struct Load<'a> {
    program: &'a Program,
    gear: &'a [&'a Gear],
    /// What any field of the gear in use is taken to cost, in place of what it does.
    pub(super) assumed: Option<u64>,
    known: HashMap<(Held, u8), Cost>,
    lookups: HashMap<(bool, Way), Cost>,
    open: Vec<(Held, u8)>,
    depth: u64,
    /// Each run of stats or fields that was found to lead back to its first.
    pub(super) cycles: Vec<Vec<Held>>,
    /// The stats so far, each after those that it reads.
    pub(super) order: Vec<Slot>,
}

impl Cost {
    pub(super) const STEP: Self =
        Self { steps: 1, terms: 0, dice: 0, depth: 0, holds_dice: false, reads_pool: false };

    pub(super) fn plus(self, other: Self) -> Self {
        self.join(other, u64::saturating_add)
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.join(other, u64::max)
    }

    pub(super) fn times(self, times: u64) -> Self {
        self.join(self, |each, _| each.saturating_mul(times))
    }

    fn join(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            steps: join(self.steps, other.steps),
            terms: join(self.terms, other.terms),
            dice: join(self.dice, other.dice),
            depth: self.depth.max(other.depth),
            holds_dice: self.holds_dice || other.holds_dice,
            reads_pool: self.reads_pool || other.reads_pool,
        }
    }
}

impl<'a> Load<'a> {
    pub(super) fn new(program: &'a Program, gear: &'a [&'a Gear]) -> Self {
        Self {
            program,
            gear,
            assumed: None,
            known: HashMap::new(),
            lookups: HashMap::new(),
            open: Vec::new(),
            depth: 0,
            cycles: Vec::new(),
            order: Vec::new(),
        }
    }

    /// That of a formula in a step, with the first piece of gear in use.
    pub(super) fn formula(&mut self, node: &Node) -> Cost {
        self.node(
            node,
            Way { gear: (!self.gear.is_empty()).then_some(0), is_bare: false, lookups: LOOKUPS },
        )
    }

    pub(super) fn of(&mut self, held: Held) -> Cost {
        self.held(held, LOOKUPS)
    }

    /// That of working out every stat and pool of a unit, which rolls nothing.
    pub(super) fn sheet(&mut self) -> Cost {
        let slots = (0..self.program.stats.len()).map(Slot);
        let each = slots.map(|slot| self.of(Held::Stat { slot, is_bare: false }).terms);
        Cost {
            terms: each.fold(0, |sum, it| it.saturating_add(sum).saturating_add(2)),
            ..Cost::default()
        }
    }

    fn node(&mut self, node: &Node, way: Way) -> Cost {
        if self.depth > MAX_DEPTH {
            return Cost { depth: self.depth, ..Cost::default() };
        }
        self.depth += 1;
        let mut cost = match node {
            Node::Stat(_, slot) | Node::Pool(_, slot) | Node::Maximum(_, slot) => {
                let cost = self.held(Held::Stat { slot: *slot, is_bare: way.is_bare }, way.lookups);
                Cost { reads_pool: cost.reads_pool || matches!(node, Node::Pool(..)), ..cost }
            }
            Node::Among(_) => Cost { terms: AMONG, ..Cost::default() },
            Node::Field(index) => {
                self.held(Held::Field { index: *index, gear: way.gear }, way.lookups)
            }
            Node::Named(whose, _) => self.lookup(whose.is_some(), way),
            Node::Dice(dice) => Cost { dice: dice.most(), holds_dice: true, ..Cost::default() },
            Node::Entry(table, _) => {
                let entries = self.program.tables.get(*table).map_or(0, |it| it.entries.len());
                Cost { terms: entries as u64 / 8, ..Cost::default() }
            }
            _ => Cost::default(),
        };
        if let Node::If(nodes) = node {
            let [test, yes, no] = [0, 1, 2].map(|index| self.node(&nodes[index], way));
            cost = test.plus(yes.or(no));
        } else {
            node.children(&mut |child| cost = cost.plus(self.node(child, way)));
        }
        self.depth -= 1;
        Cost { terms: cost.terms.saturating_add(1), depth: cost.depth + 1, ..cost }
    }

    /// The costliest stat, or else field, that a word could name.
    fn lookup(&mut self, is_stat: bool, way: Way) -> Cost {
        let Some(lookups) = way.lookups.checked_sub(1) else { return Cost::default() };
        if let Some(cost) = self.lookups.get(&(is_stat, way)) {
            return *cost;
        }
        let stats = (0..self.program.stats.len())
            .map(|it| Held::Stat { slot: Slot(it), is_bare: way.is_bare });
        let fields =
            (0..self.program.fields.len()).map(|index| Held::Field { index, gear: way.gear });
        let all: Vec<Held> = if is_stat { stats.collect() } else { fields.collect() };
        let most =
            all.into_iter().fold(Cost::default(), |most, it| most.or(self.held(it, lookups)));
        let cost = Cost { holds_dice: false, reads_pool: true, ..most };
        self.lookups.insert((is_stat, way), cost);
        cost
    }

    fn held(&mut self, held: Held, lookups: u8) -> Cost {
        let key = (held, lookups);
        if let Some(cost) = self.known.get(&key) {
            return *cost;
        }
        if let Some(first) = self.open.iter().position(|open| *open == key) {
            self.cycles.push(self.open[first..].iter().map(|(held, _)| *held).collect());
            return Cost::default();
        }
        self.open.push(key);
        let cost = match (held, self.assumed) {
            (Held::Stat { slot, is_bare }, _) => {
                self.stat(slot, Way { gear: None, is_bare, lookups })
            }
            (Held::Field { index, gear }, assumed) => {
                let field = self.program.field(gear.map(|index| self.gear[index]), index);
                let way = Way { gear, is_bare: false, lookups };
                let most = assumed.map(|it| Cost { terms: it, dice: it, ..Cost::default() });
                let cost = field.formula().map(|node| self.node(node, way));
                cost.unwrap_or_default().or(most.unwrap_or_default())
            }
        };
        self.open.pop();
        if let (Held::Stat { slot, .. }, LOOKUPS) = key
            && !self.order.contains(&slot)
        {
            self.order.push(slot);
        }
        self.known.insert(key, cost);
        cost
    }

    fn stat(&mut self, slot: Slot, way: Way) -> Cost {
        let (program, holding) = (self.program, &self.program.stats[slot.0]);
        let is_bare = way.is_bare || matches!(holding, Holding::Pool { .. });
        let own = holding.formula().map(|node| self.node(node, Way { is_bare, ..way }));
        let of_gear = self.gear.iter().enumerate().map(|(index, gear)| (&gear.adds, Some(index)));
        let of_conditions = program.conditions.iter().map(|condition| (&condition.adds, None));
        let mut cost = own.unwrap_or_default();
        for (adds, gear) in of_gear.chain(of_conditions).filter(|_| !is_bare) {
            for (_, node) in adds.iter().filter(|(stat, _)| *stat == slot) {
                cost = cost.plus(self.node(node, Way { gear, ..way }));
            }
        }
        cost
    }
}
