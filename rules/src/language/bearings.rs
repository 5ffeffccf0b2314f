//! What a mind looks at when it weighs one of a file's attacks.
//!
//! It sees both units as if they had rested, but for the pools that the action, its gear or a stat
//! names. So it goes by what the attack deals, as in the built-in systems, and not by what is left
//! to take.

use super::actions::Choice;
use super::program::{Holding, Program};
use super::tree::{Node, Whose};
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
        let mut target_pools = own_pools.clone();
        own_pools.extend(costs.map(|(pool, _)| *pool));
        for (nodes, is_for_both) in [(&direct, false), (&of_stats, true)] {
            let mut note = |node: &Node| {
                if let Node::Pool(whose, pool) = node {
                    own_pools.extend((is_for_both || *whose == Whose::Me).then_some(*pool));
                    target_pools.extend((is_for_both || *whose == Whose::Them).then_some(*pool));
                }
            };
            nodes.iter().for_each(|node| node.walk(&mut note));
        }
        for pools in [&mut own_pools, &mut target_pools] {
            pools.sort_unstable();
            pools.dedup();
        }

        let mut all = [direct, of_stats].concat();
        for op in self.blocks.iter().flat_map(|block| &block.ops) {
            op.formulas(&mut |node| all.push(node));
        }
        for reaction in &self.reactions {
            all.extend(reaction.cost.iter().map(|(_, node)| node).chain([&reaction.auto]));
        }
        let reads = |test: fn(&Node) -> bool| all.iter().any(|node| node.any(test));
        let round = self.reads_round || reads(|it| matches!(it, Node::Round));
        Bearings {
            own_pools,
            target_pools,
            round,
            distance: reads(|it| matches!(it, Node::Distance)),
        }
    }
}
