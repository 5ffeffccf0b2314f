//! What is legal in a system file, but is likely not what its author meant.

use std::collections::BTreeSet;

use super::code::{Block, Op};
use super::mistake::nearest;
use super::program::{Holding, Program};
use super::tree::{Node, Whose};
use crate::ids::Name;

const MOST_WARNINGS: usize = 10;

impl Program {
    /// Each with its line, in the order of the file.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut found: Vec<(usize, String)> = self.second_health().into_iter().collect();
        for line in self.blocks.iter().filter_map(early_stop) {
            let words = "This “stop” always runs, so the steps after it never do. To stop only \
                         sometimes, put it on the line of its “if”, after a semicolon.";
            found.push((line, words.to_owned()));
        }
        for action in self.actions.iter().filter(|action| action.target.is_none()) {
            let blocks = action.first.into_iter().chain([action.steps]).map(|it| &self.blocks[it]);
            let mut ops = blocks.flat_map(|block| block.ops.iter().zip(&block.lines));
            if let Some((_, line)) = ops.find(|(op, _)| is_done_to_them(op)) {
                let words = format!(
                    "{} has no target, so “them” is whoever takes it. For an attack, add target = \
                     \"foe\".",
                    action.name
                );
                found.push((*line, words));
            }
        }
        let offer = |op: &Op| if let Op::Offer(_, event) = op { Some(*event) } else { None };
        let offered: BTreeSet<usize> =
            self.blocks.iter().flat_map(|block| &block.ops).filter_map(offer).collect();
        for (block, event) in (self.vocabulary.shared.len()..).zip(&self.vocabulary.events) {
            if let Some(line) =
                self.blocks[block].lines.first().filter(|_| !offered.contains(&block))
            {
                let words = format!(
                    "Nothing offers “{event}”, so this reaction is never taken. An action needs \
                     the step: offer them {event}"
                );
                found.push((*line, words));
            }
        }
        found.sort();
        let told = found.into_iter().take(MOST_WARNINGS);
        told.map(|(line, words)| format!("Warning, line {line}: {words}")).collect()
    }

    /// The words that its formulas and its defaults have, such as kinds of damage.
    pub(crate) fn words(&self) -> BTreeSet<Name> {
        let mut words = BTreeSet::new();
        let mut note = |node: &Node| {
            node.walk(&mut |node| {
                if let Node::Word(_, word) = node {
                    words.insert(word.clone());
                }
            });
        };
        self.blocks.iter().flat_map(|block| &block.ops).for_each(|op| op.formulas(&mut note));
        self.stats.iter().chain(&self.fields).filter_map(Holding::formula).for_each(note);
        words
    }

    /// A pool of health that was made up for a name which is a likely slip.
    fn second_health(&self) -> Option<(usize, String)> {
        let (health, (first, others)) = (&self.book.health, self.book.pools.split_first()?);
        let meant = nearest(&health.text, others.iter().map(|pool| pool.key()));
        let words = format!(
            "[pools] has no “{}”, so that is a new pool of 10. Did you mean “{}”?",
            health.text,
            meant.filter(|_| first.id == *health && health.text.len() > 2)?
        );
        Some((health.line(0), words))
    }
}

/// The line of a `stop` that no guard can pass over, and that has steps after it.
fn early_stop(block: &Block) -> Option<usize> {
    let mut reached = 0;
    for (index, op) in block.ops.iter().enumerate().take(block.ops.len().saturating_sub(1)) {
        match op {
            Op::Unless(_, to) | Op::Jump(to) => reached = reached.max(*to),
            Op::Stop if reached <= index => return Some(block.lines[index]),
            _ => {}
        }
    }
    None
}

fn is_done_to_them(op: &Op) -> bool {
    match op {
        Op::Give(gift) => gift.whose == Whose::Them,
        _ => matches!(op, Op::Hurt(Whose::Them, ..) | Op::Set(Whose::Them, ..)),
    }
}
