//! Which variables may still be read, so that odds can forget the rest.

use super::code::{Assign, BlockId, Op};
use super::gear::Gear;
use super::machine::{Cause, Machine};
use super::program::{Holding, Program};
use super::tree::Node;
use super::vocabulary::{AMOUNT, KIND};
use crate::model::rulebook::Hook;

/// A set of variables, by slot.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Slots([u64; 8]);

/// For each operation of each block, and for its end.
pub(super) struct Liveness(Vec<Vec<Ahead>>);

/// What the rest of a block does with the variables.
#[derive(Clone, Copy, PartialEq)]
struct Ahead {
    /// Those that it may read before it sets them.
    reads: Slots,
    /// Those that it may leave as they are.
    keeps: Slots,
}

impl Slots {
    const ALL: Self = Self([u64::MAX; 8]);

    pub(super) fn has(self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn set(&mut self, slot: usize, is_in: bool) {
        let word = &mut self.0[slot / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    fn add_reads(&mut self, node: &Node) {
        node.walk(&mut |node| {
            if let Node::Variable(slot) | Node::Faces(slot, _) = node {
                self.set(*slot, true);
            }
        });
    }
}

impl Ahead {
    const END: Self = Self { reads: Slots([0; 8]), keeps: Slots::ALL };

    /// What is live before it, if `after` is afterwards.
    fn before(self, after: Slots) -> Slots {
        self.reads.or(after.and(self.keeps))
    }

    fn or(self, other: Self) -> Self {
        Self { reads: self.reads.or(other.reads), keeps: self.keeps.or(other.keeps) }
    }
}

impl Liveness {
    /// Blocks may lead back to themselves by way of a hook or a reaction, so it goes on until
    /// nothing changes.
    fn of(program: &Program) -> Self {
        let mut all =
            Self(program.blocks.iter().map(|it| vec![Ahead::END; it.ops.len() + 1]).collect());
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, block) in program.blocks.iter().enumerate() {
                for (index, op) in block.ops.iter().enumerate().rev() {
                    let ahead = all.from(program, op, &all.0[id], index);
                    has_changed |=
                        std::mem::replace(&mut all.0[id][index], ahead).reads != ahead.reads;
                }
            }
        }
        all
    }

    fn from(&self, program: &Program, op: &Op, block: &[Ahead], index: usize) -> Ahead {
        let mut ahead = match op {
            Op::Stop => Ahead::END,
            Op::Jump(to) => block[*to],
            Op::Unless(_, to) => block[*to].or(block[index + 1]),
            _ => block[index + 1],
        };
        let mut forget =
            |slot: usize| [&mut ahead.reads, &mut ahead.keeps].map(|it| it.set(slot, false));
        let (mut reads, called) = (Slots::default(), |block: BlockId| self.0[block][0].reads);
        match op {
            Op::Roll(roll) => _ = [roll.variable, roll.variable + 1].map(forget),
            Op::Let(slot, Assign::To, _) => _ = forget(*slot),
            Op::Let(slot, ..) => reads.set(*slot, true),
            Op::Do(block) | Op::Offer(_, block) => reads = called(*block),
            Op::Repeat(.., body) => {
                // A `stop` in it skips the rest of this block.
                (reads, ahead.keeps) = (called(*body), Slots::ALL);
            }
            Op::Hurt(..) => {
                reads = program.hooks.get(Hook::Hurt).map(called).unwrap_or_default();
                [AMOUNT, KIND].into_iter().for_each(|slot| reads.set(slot, false));
            }
            Op::React(index) => {
                let reaction = &program.reactions[*index];
                reads = called(reaction.steps);
                reaction
                    .cost
                    .iter()
                    .map(|it| &it.1)
                    .chain([&reaction.auto])
                    .for_each(|it| reads.add_reads(it));
            }
            Op::Draw(table, _) => {
                let steps = program.tables[*table].entries.iter().filter_map(|entry| entry.steps);
                reads = steps.map(called).fold(reads, Slots::or);
            }
            _ => {}
        }
        // What is only said changes no odds.
        if !matches!(op, Op::Say(_) | Op::Result(..)) {
            op.formulas(&mut |node| reads.add_reads(node));
        }
        Ahead { reads: ahead.reads.or(reads), ..ahead }
    }
}

impl Program {
    /// The variables that the fields of some gear read.
    pub(super) fn read_by_fields(&self, gear: Option<&Gear>) -> Slots {
        let mut slots = Slots::default();
        let fields = (0..self.fields.len()).map(|index| self.field(gear, index));
        fields.filter_map(Holding::formula).for_each(|node| slots.add_reads(node));
        slots
    }
}

impl Machine<'_> {
    /// The variables that may be read from here on, if it goes `back` so many operations first and
    /// `then` runs another block.
    pub(super) fn live(&self, back: usize, then: Option<BlockId>, always: Slots) -> Slots {
        let Liveness(blocks) = self.program.liveness.get_or_init(|| Liveness::of(self.program));
        let last = then.map(|block| blocks[block][0].reads).unwrap_or_default();
        let (mut live, mut beyond) = (last, last);
        for (depth, frame) in self.stack.iter().enumerate() {
            let (block, after) = (&blocks[frame.block], live);
            if let Cause::Repeat(left) = frame.cause {
                // It may run again, or stop the block that it stands in.
                live = live.or(beyond).or(if left > 0 { block[0].reads } else { Slots::default() });
            }
            let back = if depth + 1 == self.stack.len() { back } else { 0 };
            (live, beyond) = (block[frame.next - back].before(live), after);
        }
        live.or(always)
    }
}
