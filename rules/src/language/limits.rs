//! What keeps a file from running away: no cycles, no dice outside a roll, and a bound on the steps
//! and dice of each action and hook.

use std::collections::HashMap;

use super::code::{BlockId, Op, Text};
use super::gear::Gear;
use super::load::{Cost, Held, Load, MAX_DEPTH};
use super::mistake::{Mistakes, Place};
use super::parse::Unrolled;
use super::program::{ActionCode, Holding, Program};
use super::tree::Node;
use crate::model::field::Slot;
use crate::model::rulebook::Hook;

/// The most steps, dice and terms of one action. One unit's hooks have a tenth of each.
const MAX_STEPS: u64 = 20_000;
const MAX_DICE: u64 = 100_000;
const MAX_TERMS: u64 = 5_000_000;

/// The most terms of one stat or field with all that it reads, and of all a unit's stats together.
const MAX_HELD_TERMS: u64 = 2_000;
const MAX_SHEET_TERMS: u64 = 10_000;

/// The most terms of `out`, `down` or `speed`, which are asked of every unit at every turn.
const MAX_STATE_TERMS: u64 = 400;

/// What it takes to say a list, in terms.
const LIST_TERMS: u64 = 200;

/// The most lists of steps that can be running inside one another.
const MAX_CALLS: usize = 100;

/// Checks a program, and notes in it what was learnt on the way.
pub(super) fn check(program: &mut Program, mistakes: &mut Mistakes) {
    let mut load = Load::new(program, &[]);
    check_held(program, &mut load, mistakes);
    for read in &program.unrolled {
        if holds_dice(read, &mut load, None) {
            mistakes.place = read.place.clone();
            let source = dice_source(program, read).map(|line| format!(", from line {line}"));
            unrolled(
                mistakes,
                &format!("“{}” holds dice{}", read.name, source.unwrap_or_default()),
                read,
            );
        }
    }
    let order = std::mem::take(&mut load.order);
    Bounds::new(program, load, mistakes).check_all();
    let is_enough = |assumed: &u64| {
        let (mut load, mut found) = (Load::new(program, &[]), Mistakes::default());
        load.assumed = Some(*assumed);
        Bounds::new(program, load, &mut found).check_all();
        found.found.is_empty()
    };
    let allowance = [100, 20].into_iter().find(is_enough).unwrap_or(0);
    (program.working_order, program.allowance) = (order, allowance);
}

/// Checks a piece of gear. `own` is what its own formulas read where nothing can be rolled.
pub(super) fn check_gear(
    program: &Program,
    gear: &Gear,
    own: &[Unrolled],
    mistakes: &mut Mistakes,
) {
    let worn = [gear];
    let mut load = Load::new(program, &worn);
    let is_simple = gear.adds.iter().all(|(_, node)| node.constant().is_some());
    let mut most = Cost::default();
    for (index, (name, _)) in program.vocabulary.fields.iter().enumerate() {
        mistakes.go_to(0, name);
        let cost = load.of(Held::Field { index, gear: Some(0) });
        check_size(program, &mut load, cost, mistakes);
        most = most.or(cost);
    }
    mistakes.go_to(0, super::ADDS);
    for slot in (0..program.stats.len()).filter(|_| !is_simple).map(Slot) {
        let cost = load.of(Held::Stat { slot, is_bare: false });
        check_size(program, &mut load, cost, mistakes);
    }
    for read in program.unrolled.iter().chain(own) {
        let key = match read.node {
            Node::Field(index)
                if gear.action.is_some()
                    && read.action.is_none_or(|it| Some(it) == gear.action) =>
            {
                program.vocabulary.fields[index].0.as_str()
            }
            Node::Stat(..) if !is_simple || read.place.line == 0 => super::ADDS,
            _ => continue,
        };
        if holds_dice(read, &mut load, Some(0)) {
            let Place { line, path } = &read.place;
            let reader = if *line > 0 { format!("line {line}") } else { path.clone() };
            mistakes.go_to(0, key);
            unrolled(
                mistakes,
                &format!("This puts dice in “{}”, which {reader} reads", read.name),
                read,
            );
        }
    }
    if !is_simple || most.terms.max(most.dice) > program.allowance {
        let mut found = Mistakes::default();
        Bounds::new(program, load, &mut found).check_all();
        if let Some(first) = found.found.into_iter().next().filter(|_| mistakes.found.is_empty()) {
            mistakes.go_to(0, "");
            mistakes.add(
                format!("With this gear, {}: {}", first.place.path, first.cause),
                "dice = \"2d6\"",
            );
        }
    }
}

/// Whether some gear keeps every action within its limits.
pub(super) fn is_light(program: &Program, gear: &Gear) -> bool {
    let (mut mistakes, mut size) = (Mistakes::default(), 0);
    let is_plain = |node: &Node| {
        node.walk(&mut |node| size += if let Node::Dice(dice) = node { dice.most() } else { 1 });
        !node.any(|node| matches!(node, Node::Field(_) | Node::Named(..)))
    };
    let formulas = gear.fields.iter().flatten().filter_map(|field| field.formula());
    let are_plain = formulas.chain(gear.adds.iter().map(|it| &it.1)).all(is_plain);
    if !are_plain || size > program.allowance {
        check_gear(program, gear, &[], &mut mistakes);
    }
    mistakes.found.is_empty()
}

/// Why one unit cannot have all of some gear, each piece of which is sound.
pub(super) fn clash(program: &Program, gear: &[&Gear]) -> Option<String> {
    let (mut load, mut mistakes) = (Load::new(program, gear), Mistakes::default());
    check_held(program, &mut load, &mut mistakes);
    Bounds::new(program, load, &mut mistakes).check_all();
    mistakes.found.into_iter().next().map(|mistake| mistake.cause)
}

fn check_held(program: &Program, load: &mut Load<'_>, mistakes: &mut Mistakes) {
    let book = &program.book;
    let pools = book.pools.iter().map(|it| ("pools", &it.id));
    let stats = pools.chain(book.stats.iter().map(|it| ("stats", &it.id))).enumerate();
    let stats =
        stats.map(|(index, named)| (Held::Stat { slot: Slot(index), is_bare: false }, named));
    let fields = book.fields.iter().enumerate();
    let fields = fields.map(|(index, it)| (Held::Field { index, gear: None }, ("fields", &it.id)));
    for (held, (section, id)) in stats.chain(fields) {
        mistakes.go_to(id.line(0), &format!("{section}.{}", id.text));
        let cost = load.of(held);
        check_size(program, load, cost, mistakes);
    }
    if load.sheet().terms > MAX_SHEET_TERMS && mistakes.found.is_empty() {
        let cause = format!(
            "With all that each reads, the stats and pools have more than {MAX_SHEET_TERMS} parts. \
             Make some simpler."
        );
        mistakes.add(cause, "defence = \"10 + dex\"");
    }
    let states = [
        ("out", &book.out, &program.out),
        ("down", &book.down, &program.down),
        ("speed", &book.speed, &program.speed),
    ];
    for (key, source, node) in states {
        if node.as_ref().is_some_and(|node| load.formula(node).terms > MAX_STATE_TERMS) {
            mistakes.go_to(source.line(0), &format!("system.{key}"));
            let cause = format!(
                "With all that it reads, this has more than {MAX_STATE_TERMS} parts. Make it simpler."
            );
            mistakes.add(cause, "out = \"hp = 0\"");
        }
    }
}

impl Program {
    /// The most terms that are worked out when a unit's sheet changes.
    pub(crate) fn sheet_terms(&self) -> u64 {
        Load::new(self, &[]).sheet().terms
    }
}

fn check_size(program: &Program, load: &mut Load<'_>, cost: Cost, mistakes: &mut Mistakes) {
    let book = &program.book;
    let name = |held: &Held| match *held {
        Held::Stat { slot: Slot(index), .. } => match index.checked_sub(book.pools.len()) {
            Some(index) => book.stats[index].key(),
            None => book.pools[index].key(),
        },
        Held::Field { index, .. } => program.vocabulary.fields[index].0.as_str(),
    };
    for cycle in std::mem::take(&mut load.cycles) {
        let mut names: Vec<&str> = cycle.iter().map(name).collect();
        let first = (0..names.len()).min_by_key(|index| names[*index]).unwrap_or(0);
        names.rotate_left(first);
        let cause = format!(
            "“{0}” depends on itself, so it can never be worked out: {1} → {0}.",
            names[0],
            names.join(" → ")
        );
        if mistakes.found.iter().all(|known| known.cause != cause) {
            mistakes.add(cause, format!("{} = 2", names[0]));
        }
    }
    if cost.terms > MAX_HELD_TERMS || cost.depth > MAX_DEPTH {
        let cause = format!(
            "With all that it reads, this has more than {MAX_HELD_TERMS} parts or {MAX_DEPTH} \
             levels. Make it simpler."
        );
        mistakes.add(cause, "defence = \"10 + dex\"");
    }
}

fn holds_dice(read: &Unrolled, load: &mut Load<'_>, gear: Option<usize>) -> bool {
    match read.node {
        Node::Stat(_, slot) => load.of(Held::Stat { slot, is_bare: false }).holds_dice,
        Node::Field(index) => load.of(Held::Field { index, gear }).holds_dice,
        _ => false,
    }
}

/// The line that gives dice to what is read, if that does so directly.
fn dice_source(program: &Program, read: &Unrolled) -> Option<usize> {
    let line = match read.node {
        Node::Field(index) => program.book.fields.get(index)?.id.line(0),
        Node::Stat(_, slot) => {
            let mut conditions = program.conditions.iter().zip(&program.book.conditions);
            conditions.find_map(|(code, written)| {
                let index = code.adds.iter().position(|it| it.0 == slot && it.1.has_dice())?;
                Some(written.rule.adds.get(index)?.0.line(0))
            })?
        }
        _ => return None,
    };
    (line > 0).then_some(line)
}

fn unrolled(mistakes: &mut Mistakes, lead: &str, read: &Unrolled) {
    let cause = format!("{lead}. Dice can only be read in a “roll” step.");
    mistakes.add(cause, format!("roll total = {}", read.name));
}

/// Whether the `hurt` hook is running, and whether a reaction is. Neither starts inside itself.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Within {
    is_hurting: bool,
    is_reacting: bool,
}

struct Bounds<'a> {
    program: &'a Program,
    load: Load<'a>,
    /// What it takes to work a unit's sheet out again.
    sheet: Cost,
    /// Whether some pool's maximum may follow another pool.
    has_moving_pools: bool,
    mistakes: &'a mut Mistakes,
    known: HashMap<(BlockId, Within), Cost>,
    open: Vec<(BlockId, Within)>,
}

impl<'a> Bounds<'a> {
    fn new(program: &'a Program, mut load: Load<'a>, mistakes: &'a mut Mistakes) -> Self {
        let sheet = load.sheet();
        let mut maxima =
            program.stats.iter().enumerate().filter(|(_, it)| matches!(it, Holding::Pool { .. }));
        let has_moving_pools = maxima
            .any(|(slot, _)| load.of(Held::Stat { slot: Slot(slot), is_bare: true }).reads_pool);
        Self {
            program,
            load,
            sheet,
            has_moving_pools,
            mistakes,
            known: HashMap::new(),
            open: Vec::new(),
        }
    }

    fn check_all(&mut self) {
        let program = self.program;
        for action in &program.actions {
            let cost = self.action(action);
            self.limit(cost, action.steps, "One use of this action", 1);
        }
        for hook in Hook::ALL {
            let within = Within { is_hurting: hook == Hook::Hurt, is_reacting: false };
            let hooks =
                [&program.hooks].into_iter().chain(program.conditions.iter().map(|it| &it.hooks));
            let mut sum = Cost::default();
            for block in hooks.filter_map(|hooks| hooks.get(hook)) {
                sum = sum.plus(self.block(block, within));
                if !self.limit(sum, block, &format!("One unit's {} hooks", hook.word()), 10) {
                    break;
                }
            }
        }
        // Steps that nothing runs may still go round in a circle.
        (0..program.blocks.len()).for_each(|block| _ = self.block(block, Within::default()));
    }

    /// False if a mistake was noted.
    fn limit(&mut self, cost: Cost, block: BlockId, what: &str, share: u64) -> bool {
        let limits = [
            (cost.steps, MAX_STEPS / share, "steps"),
            (cost.dice, MAX_DICE / share, "dice"),
            (cost.terms, MAX_TERMS / share, "parts of formulas"),
        ];
        let Some((count, most, noun)) = limits.into_iter().find(|(count, most, _)| count > most)
        else {
            return true;
        };
        self.mistakes.place = self.program.blocks[block].place.clone();
        let cause = format!(
            "{what} could take {count} {noun}, and the limit is {most}. Lower an “at most” or the \
             “targets”."
        );
        self.mistakes.add(cause, "repeat hits at most 5: do wound");
        false
    }

    fn action(&mut self, action: &ActionCode) -> Cost {
        let first = action.first.map(|first| self.block(first, Within::default()));
        let needs = action.needs.iter().map(|needs| self.load.formula(needs)).next();
        let each = self.block(action.steps, Within::default()).plus(needs.unwrap_or_default());
        each.times(action.targets as u64).plus(first.unwrap_or_default())
    }

    fn block(&mut self, id: BlockId, within: Within) -> Cost {
        let (program, key) = (self.program, (id, within));
        let Some(block) = program.blocks.get(id) else { return Cost::default() };
        if let Some(cost) = self.known.get(&key) {
            return *cost;
        }
        if self.open.contains(&key) || self.open.len() >= MAX_CALLS {
            self.endless(key);
            return Cost::default();
        }
        self.open.push(key);
        // The most that is left from each operation on.
        let mut from = vec![Cost::default(); block.ops.len() + 1];
        for (index, op) in block.ops.iter().enumerate().rev() {
            let mut cost = Cost::STEP;
            op.formulas(&mut |node| cost = cost.plus(self.load.formula(node)));
            self.mistakes.place =
                Place { line: block.lines[index], path: block.place.path.clone() };
            from[index] = cost.plus(self.called(op, within)).plus(match op {
                Op::Stop => Cost::default(),
                Op::Jump(to) => from[*to],
                Op::Unless(_, to) => from[*to].or(from[index + 1]),
                _ => from[index + 1],
            });
        }
        self.open.pop();
        self.known.insert(key, from[0]);
        from[0]
    }

    /// The cost of the steps that an operation sets off.
    fn called(&mut self, op: &Op, within: Within) -> Cost {
        let program = self.program;
        match (op, program.hooks.get(Hook::Hurt)) {
            (Op::Do(block), _) => self.block(*block, within),
            (Op::Give(_) | Op::Clear(..), _) => self.sheet,
            (Op::Say(text) | Op::Result(_, text), _) => self.text(text),
            (Op::Repeat(_, most, body), _) => {
                self.block(*body, within).plus(Cost::STEP).times((*most).into())
            }
            (Op::Hurt(..), Some(hook)) if !within.is_hurting => {
                self.block(hook, Within { is_hurting: true, ..within })
            }
            (Op::Offer(_, event), _) if !within.is_reacting => self.block(*event, within),
            (Op::React(index), _) => {
                let reaction = &program.reactions[*index];
                let formulas = reaction.cost.iter().map(|(_, node)| node).chain([&reaction.auto]);
                let formulas = formulas.chain(&program.out).chain(&program.down);
                let steps = self.block(reaction.steps, Within { is_reacting: true, ..within });
                formulas.fold(steps, |cost, node| cost.plus(self.load.formula(node)))
            }
            (Op::Draw(table, _), _) => {
                let mut most = Cost::default();
                for entry in program.tables.get(*table).iter().flat_map(|table| &table.entries) {
                    let steps =
                        entry.steps.map(|steps| self.block(steps, within)).unwrap_or_default();
                    let steps = steps.plus(self.text(&entry.say));
                    let said = entry.say.iter().filter_map(|(_, node)| node.as_ref());
                    most =
                        most.or(said.fold(steps, |cost, node| cost.plus(self.load.formula(node))));
                }
                let terms = program.tables.get(*table).map_or(0, |it| it.entries.len() as u64 / 8);
                most.plus(Cost { dice: 1, terms, ..Cost::default() })
            }
            (Op::Set(..) | Op::Hurt(..) | Op::Heal(..), _) if self.has_moving_pools => self.sheet,
            _ => Cost::default(),
        }
    }

    /// What it takes to put a text together, besides its formulas.
    fn text(&self, text: &Text) -> Cost {
        let program = self.program;
        let is_list = |node: &Node| match node {
            Node::Stat(_, slot) => matches!(program.stats[slot.0], Holding::List(_)),
            Node::Field(index) => matches!(program.fields[*index], Holding::List(_)),
            _ => matches!(node, Node::Named(..)),
        };
        let each =
            |node: &Option<Node>| if node.as_ref().is_some_and(is_list) { LIST_TERMS } else { 10 };
        Cost { terms: text.iter().map(|(_, node)| each(node)).sum(), ..Cost::default() }
    }

    fn endless(&mut self, key: (BlockId, Within)) {
        let name = |(block, _): &(BlockId, Within)| {
            self.program.blocks[*block].place.path.split('.').nth(1).unwrap_or_default()
        };
        let cause = match self.open.iter().position(|open| *open == key) {
            Some(first) => {
                let mut names: Vec<&str> = self.open[first..].iter().map(name).collect();
                names.dedup();
                format!(
                    "“{0}” leads back to itself, and would never end: {1} → {0}. To do something \
                     several times, use “repeat”.",
                    name(&key),
                    names.join(" → ")
                )
            }
            None => format!("Steps can be at most {MAX_CALLS} levels inside one another."),
        };
        self.mistakes.add(cause, "repeat 3 at most 3: say Again.");
    }
}
