//! What a mind looks at when it weighs one of a file's attacks.
//!
//! It sees both units as if they had rested, but for the pools that the action, its gear or a stat
//! names. So it goes by what the attack deals, as in the built-in systems, and not by what is left
//! to take.

use super::actions::Choice;
use super::program::{Holding, Program};
use super::tree::{Node, Operator, Whose};
use super::value::Val;
use crate::model::field::Slot;
use crate::model::rulebook::Refill;
use crate::model::unit::Unit;
use crate::resolve::system::Bearings;

impl Program {
    pub(super) fn bearings_of(
        &self,
        unit: &Unit,
        Choice { code, gear, .. }: Choice<'_>,
    ) -> Bearings {
        let mut direct: Vec<&Node> = code.needs.iter().collect();
        let costs = code.cost.iter().chain(gear.iter().flat_map(|gear| &gear.cost));
        direct.extend(costs.clone().map(|(_, node)| node));
        direct.extend((0..self.fields.len()).filter_map(|it| self.field(gear, it).formula()));
        for op in self.own_ops(code.first.into_iter().chain([code.steps]).collect()) {
            op.formulas(&mut |node| direct.push(node));
        }
        let mut of_stats: Vec<&Node> = self.stats.iter().filter_map(Holding::formula).collect();
        let carried = unit.sheet.held.iter().filter_map(|held| Some(&self.gear(&held.thing)?.adds));
        let adds = self.conditions.iter().map(|condition| &condition.adds).chain(carried);
        of_stats.extend(adds.flatten().map(|(_, node)| node));

        let schema = unit.schema();
        let is_mended =
            |pool: &Slot| *pool == self.health || schema.refill(*pool) == Some(Refill::Rest);
        let mut own_pools: Vec<Slot> = schema.pools().filter(|it| !is_mended(it)).collect();
        let target_pools = own_pools.clone();
        own_pools.extend(costs.map(|(pool, _)| *pool));
        let mut bearings = Bearings { own_pools, target_pools, ..Bearings::default() };
        direct.iter().for_each(|node| note_pools(node, false, &mut bearings));
        of_stats.iter().for_each(|node| note_pools(node, true, &mut bearings));

        let mut all = [direct, of_stats].concat();
        for op in self.blocks.iter().flat_map(|block| &block.ops) {
            op.formulas(&mut |node| all.push(node));
        }
        for reaction in &self.reactions {
            all.extend(reaction.cost.iter().map(|(_, node)| node).chain([&reaction.auto]));
        }
        let reads = |test: fn(&Node) -> bool| all.iter().any(|node| node.any(test));
        let round = self.reads_round || reads(|it| matches!(it, Node::Round));
        Bearings { round, distance: reads(|it| matches!(it, Node::Distance)), ..bearings }
    }
}

/// Notes each pool that a formula reads. A stat's formula `is_for_both` units.
fn note_pools(node: &Node, is_for_both: bool, bearings: &mut Bearings) {
    let note = |pools: &mut Vec<Slot>, pool: &Slot| {
        if !pools.contains(pool) {
            pools.push(*pool);
        }
    };
    match node {
        Node::Pair(Operator::Same | Operator::Other | Operator::Order(_), pair) => {
            if let [Node::Pool(_, pool), Node::Number(Val::ZERO)] = &**pair {
                return note(&mut bearings.empty_pools, pool);
            }
        }
        Node::Pool(whose, pool) => {
            if is_for_both || *whose == Whose::Me {
                note(&mut bearings.own_pools, pool);
            }
            if is_for_both || *whose == Whose::Them {
                note(&mut bearings.target_pools, pool);
            }
        }
        _ => {}
    }
    node.children(&mut |child| note_pools(child, is_for_both, bearings));
}
