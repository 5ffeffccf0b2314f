//! Compiling a rulebook.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::code::{BlockId, Op};
use super::declare::{self, NO_ORDER, SIDES};
use super::eval::Variables;
use super::flat::Test;
use super::mistake::{Mistake, Mistakes};
use super::parse::{self, Assembler, Findings, Setting};
use super::program::{ActionCode, Condition, Entry, Holding, Hooks, Program, Reaction, Table};
use super::stats::FromFile;
use super::tree::Node;
use super::value::{Val, hash};
use super::vocabulary::{Meaning, STAT, STAT_NAME, Sort, Vocabulary, option_slot, place_of, spelt};
use super::{gear, limits};
use crate::ids::Name;
use crate::model::event::Verdict;
use crate::model::field::Slot;
use crate::model::rulebook::{self, ActionRule, Named, Preset, Rulebook};
use crate::model::schema::Schema;
use crate::model::source::Source;
use crate::model::table::DrawTable;
use crate::names::id_of;
use crate::resolve::system::System;
use crate::text::capitalised;

pub(super) const MAX_VARIABLES: usize = 200;

/// What a name comes to may depend on a later line, so all is read until no more is learnt.
const MOST_PASSES: usize = 5;

/// A system, and whatever is wrong with its rules. With any mistake, it must not be played.
pub(crate) fn compile(book: Rulebook) -> (System, Vec<Mistake>) {
    let (book, mut mistakes) = (Arc::new(book), Mistakes::default());
    let mut vocabulary = declare::vocabulary(&book, &mut mistakes);
    let mut passes = 1;
    let (mut program, findings) = loop {
        let (program, findings) = Pass::run(&book, &vocabulary);
        let next = learn(&program, &findings);
        if next == vocabulary || passes == MOST_PASSES {
            break (program, findings);
        }
        (vocabulary, passes) = (next, passes + 1);
    };
    mistakes.found.extend(findings.mistakes.found);
    if let Some((extra, ..)) =
        findings.variables.iter().find(|it| vocabulary.meaning(&it.0).is_none())
    {
        mistakes.go_to(1, extra);
        let cause =
            format!("A system has at most {MAX_VARIABLES} variables. Use some names again.");
        mistakes.add(cause, "let total = 0");
    }
    limits::check(&mut program, &mut mistakes);
    program.moving_pools = program.find_moving_pools();
    program.follow_conditions = program.find_what_follows_conditions();
    for index in 0..program.actions.len() {
        let ActionCode { first, steps, .. } = program.actions[index];
        let ops = program.own_ops(first.into_iter().chain([steps]).collect());
        let names_hits =
            ops.iter().any(|op| matches!(op, Op::Result(Verdict::Hit | Verdict::Crit, _)));
        let (is_stat, mut reads_stat) =
            (|it: &Node| matches!(it, Node::Variable(STAT | STAT_NAME)), false);
        ops.iter().for_each(|op| op.formulas(&mut |node| reads_stat |= node.any(is_stat)));
        let action = &mut program.actions[index];
        (action.names_hits, action.reads_stat) = (names_hits, reads_stat);
    }
    let program = Arc::new(program);
    let formulas = Box::new(FromFile(Arc::clone(&program)));
    let schema = Schema { formulas: Some(formulas), ..declare::schema(&program) };
    (System::of_parts(Arc::new(schema), program), mistakes.found)
}

/// A program's vocabulary, with what reading it showed of its variables, stats and fields.
fn learn(program: &Program, findings: &Findings) -> Vocabulary {
    let mut names = program.vocabulary.clone();
    for (name, sort, is_roll) in &findings.variables {
        let (slot, is_rolled) = (names.variables, *is_roll);
        match names.meanings.get_mut(name) {
            Some(Meaning::Variable { sort: known, is_roll, .. }) => {
                *known = known.or(*sort);
                *is_roll |= is_rolled;
            }
            None if slot < option_slot(program.book.options.len() + MAX_VARIABLES) => {
                let meaning = Meaning::Variable { slot, sort: *sort, is_roll: is_rolled };
                names.meanings.insert(name.clone(), meaning);
                names.variables += 2;
            }
            _ => {}
        }
    }
    let sort = |holding: &Holding| match holding {
        Holding::Word(_) => Sort::WORD,
        Holding::List(_) => Sort::LIST,
        _ => Sort::NUMBER,
    };
    for meaning in names.meanings.values_mut() {
        if let Meaning::Stat(slot, known) = meaning {
            *known = sort(&program.stats[slot.0]);
        }
    }
    names.fields.iter_mut().zip(&program.fields).for_each(|(field, it)| field.1 = sort(it));
    names
}

impl Program {
    /// The pools whose maximum reads a pool or a condition, each after those that it reads.
    fn find_moving_pools(&self) -> Vec<Slot> {
        let mut moving: Vec<Slot> = Vec::new();
        for slot in &self.working_order {
            let moves = |node: &Node| match node {
                Node::Stat(_, read) | Node::Maximum(_, read) => moving.contains(read),
                _ => matches!(node, Node::Pool(..) | Node::Has(..) | Node::Named(..)),
            };
            if self.stats[slot.0].formula().is_some_and(|it| it.any(moves)) {
                moving.push(*slot);
            }
        }
        moving.retain(|slot| matches!(self.stats[slot.0], Holding::Pool { .. }));
        moving
    }

    /// The stats and pools that a condition adds to, and those that read one of them or a condition.
    fn find_what_follows_conditions(&self) -> Vec<Slot> {
        let mut follows = vec![false; self.stats.len()];
        for (slot, _) in self.conditions.iter().flat_map(|condition| &condition.adds) {
            follows[slot.0] = true;
        }
        for slot in &self.working_order {
            let changes = |node: &Node| match node {
                Node::Stat(_, read) | Node::Maximum(_, read) | Node::Pool(_, read) => {
                    follows[read.0]
                }
                _ => matches!(node, Node::Has(..) | Node::Named(..)),
            };
            follows[slot.0] |= self.stats[slot.0].formula().is_some_and(|it| it.any(changes));
        }
        self.working_order.iter().copied().filter(|slot| follows[slot.0]).collect()
    }

    /// The operations of some blocks, and of the shared steps and the entries that those run.
    pub(super) fn own_ops(&self, mut blocks: Vec<BlockId>) -> Vec<&Op> {
        let (mut ops, mut seen) = (Vec::new(), HashSet::new());
        while let Some(id) = blocks.pop() {
            for op in self.blocks.get(id).filter(|_| seen.insert(id)).iter().flat_map(|it| &it.ops)
            {
                match op {
                    Op::Do(block) | Op::Repeat(.., block) => blocks.push(*block),
                    Op::Draw(table, _) => {
                        let entries =
                            self.tables.get(*table).into_iter().flat_map(|it| &it.entries);
                        blocks.extend(entries.filter_map(|entry| entry.steps));
                    }
                    _ => {}
                }
                ops.push(op);
            }
        }
        ops
    }
}

/// One reading of all of a rulebook.
struct Pass<'a> {
    book: &'a Rulebook,
    code: Assembler<'a>,
}

impl<'a> Pass<'a> {
    fn run(book: &'a Arc<Rulebook>, vocabulary: &'a Vocabulary) -> (Program, Findings) {
        let mut pass = Self { book, code: Assembler::new(vocabulary) };
        let stats = pass.stats();
        let fields = book.fields.iter().map(|it| pass.preset(it, "fields", Setting::Rolled));
        let mut fields: Vec<Holding> = fields.collect();
        fields.resize(vocabulary.fields.len(), Holding::Number(Node::whole(0)));
        let order = match spelt(&book.order.text).as_str() {
            SIDES | NO_ORDER => None,
            _ => pass.formula(&book.order, "system.order", Setting::RolledStat),
        };
        let [out, down, speed] = [(&book.out, "out"), (&book.down, "down"), (&book.speed, "speed")]
            .map(|(source, key)| pass.formula(source, &format!("system.{key}"), Setting::State));
        let actions = book.actions.iter().enumerate().map(|(at, it)| pass.action(at, it)).collect();
        let (conditions, reactions) = (pass.conditions(out.as_ref()), pass.reactions());
        let tables = book.tables.iter().map(|table| pass.table(table)).collect();
        let hooks = pass.hooks(&book.hooks, "on");
        for (index, steps) in book.shared.iter().enumerate() {
            pass.code.last_roll = None;
            pass.code.blocks[index] =
                pass.code.block(&steps.rule, &format!("steps.{}", steps.key()));
        }
        let quiet = pass.quiet();

        let Assembler { mut findings, blocks, .. } = pass.code;
        let names = book.pools.iter().map(Named::key).chain(book.stats.iter().map(Named::key));
        let health = book.pools.iter().position(|it| spelt(it.key()) == spelt(&book.health.text));
        let mut untyped = vec![Val::ZERO; vocabulary.variables];
        untyped[STAT_NAME] = Val::word(hash("none"));
        let program = Program {
            book: Arc::clone(book),
            vocabulary: vocabulary.clone(),
            zeros: vec![Val::ZERO; vocabulary.variables],
            untyped: Variables { values: untyped, ..Variables::default() },
            working_order: (0..stats.len()).map(Slot).collect(),
            slots_by_word: names.map(hash).zip((0..).map(Slot)).collect(),
            fields_by_word: vocabulary.fields.iter().map(|(name, _)| hash(name)).zip(0..).collect(),
            health: Slot(health.unwrap_or(0)),
            reactions_stat: declare::reactions_stat(book),
            order: order.unwrap_or(Node::whole(0)),
            watched: std::mem::take(&mut findings.watched),
            unrolled: std::mem::take(&mut findings.unrolled),
            reads_round: findings.reads_round,
            allowance: 0,
            moving_pools: Vec::new(),
            follow_conditions: Vec::new(),
            liveness: OnceLock::new(),
            quiet,
            stats,
            fields,
            out,
            down,
            speed,
            actions,
            conditions,
            reactions,
            tables,
            hooks,
            blocks,
        };
        (program, findings)
    }

    fn sorted(&mut self, source: &Source, path: &str, wanted: (Setting, Sort)) -> (Node, Sort) {
        self.code.findings.mistakes.go_to(source.line(0), path);
        parse::formula(&source.text, wanted, self.code.vocabulary, &mut self.code.findings)
    }

    fn formula(&mut self, source: &Source, path: &str, setting: Setting) -> Option<Node> {
        (!source.is_empty()).then(|| self.sorted(source, path, (setting, Sort::NUMBER)).0)
    }

    fn steps(&mut self, source: &Source, path: &str) -> BlockId {
        self.code.last_roll = None;
        let block = self.code.block(source, path);
        self.code.add(block)
    }

    fn stats(&mut self) -> Vec<Holding> {
        let (book, mut stats) = (self.book, Vec::new());
        for pool in &book.pools {
            let max = self.formula(&pool.rule.max, &format!("pools.{}", pool.key()), Setting::Stat);
            stats.push(Holding::Pool { max, start: pool.rule.start });
        }
        stats.extend(book.stats.iter().map(|stat| self.preset(stat, "stats", Setting::Stat)));
        stats
    }

    fn preset(&mut self, entry: &Named<Preset>, section: &str, setting: Setting) -> Holding {
        let wanted = (setting, Sort::NUMBER.or(Sort::WORD));
        match &entry.rule {
            Preset::Word(word) => Holding::Word(Node::word(word)),
            Preset::List(words) => Holding::List(words.clone()),
            Preset::Formula(it) | Preset::Within(it, ..) => {
                match self.sorted(it, &format!("{section}.{}", entry.key()), wanted) {
                    (node, Sort::WORD) => Holding::Word(node),
                    (node, _) => Holding::Number(node),
                }
            }
        }
    }

    fn action(&mut self, index: usize, action: &Named<ActionRule>) -> ActionCode {
        let (rule, id) = (&action.rule, id_of(action.key()));
        let path = |key: &str| format!("actions.{}.{key}", action.key());
        self.code.findings.action = Some(index);
        let first = (!rule.first.is_empty()).then(|| self.steps(&rule.first, &path("first")));
        self.code.last_roll = self.code.last_roll.filter(|_| first.is_some());
        let steps = self.code.block(&rule.steps, &path("steps"));
        let code = ActionCode {
            name: name_of(action),
            target: rule.target,
            targets: rule.targets,
            cost: gear::costs(
                &rule.cost,
                &path("cost"),
                self.code.vocabulary,
                &mut self.code.findings,
            ),
            needs: self.formula(&rule.needs, &path("needs"), Setting::Plain),
            first,
            steps: self.code.add(steps),
            ends_turn: Test::new(
                self.formula(&rule.ends_turn, &path("ends_turn"), Setting::Plain)
                    .unwrap_or(Node::whole(1)),
            ),
            names_hits: false,
            reads_stat: false,
            is_through_gear: self.book.through_gear.contains(&id),
            id,
        };
        self.code.findings.action = None;
        code
    }

    fn conditions(&mut self, out: Option<&Node>) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (index, condition) in (0..).zip(&self.book.conditions) {
            let (rule, path) = (&condition.rule, format!("conditions.{}", condition.key()));
            let is_named = |node: &Node| matches!(node, Node::Has(_, named) if *named == index);
            conditions.push(Condition {
                name: condition.key().into(),
                adds: gear::adds(
                    &rule.adds,
                    &format!("{path}.adds"),
                    self.code.vocabulary,
                    &mut self.code.findings,
                ),
                skips: rule.skip,
                is_fatal: out.is_some_and(|out| out.any(is_named)),
                hooks: self.hooks(&rule.hooks, &path),
            });
        }
        conditions
    }

    fn reactions(&mut self) -> Vec<Reaction> {
        let (vocabulary, mut reactions) = (self.code.vocabulary, Vec::new());
        for (index, reaction) in self.book.reactions.iter().enumerate() {
            let (rule, path) =
                (&reaction.rule, |key: &str| format!("reactions.{}.{key}", reaction.key()));
            let event = place_of(&rule.when.text, &vocabulary.events).unwrap_or(0);
            let event = &mut self.code.blocks[vocabulary.shared.len() + event];
            event.ops.push(Op::React(index));
            event.lines.push(rule.when.line(0));
            reactions.push(Reaction {
                id: id_of(reaction.key()),
                name: name_of(reaction),
                is_everyones: rule.everyone,
                cost: gear::costs(&rule.cost, &path("cost"), vocabulary, &mut self.code.findings),
                auto: self
                    .formula(&rule.auto, &path("auto"), Setting::Plain)
                    .unwrap_or(Node::whole(1)),
                steps: self.steps(&rule.steps, &path("steps")),
            });
        }
        reactions
    }

    fn table(&mut self, table: &DrawTable) -> Table {
        let (path, mut entries) = (format!("tables.{}", table.id), Vec::new());
        for entry in &table.entries {
            self.code.findings.mistakes.go_to(entry.say.line(0), &path);
            entries.push(Entry {
                band: entry.band,
                word: Node::word(if entry.say.is_empty() { "none" } else { &entry.say.text }),
                say: self.code.text(&entry.say.text),
                steps: (!entry.steps.is_empty()).then(|| self.steps(&entry.steps, &path)),
            });
        }
        Table { name: table.id.replace('-', " ").into(), sides: table.sides(), entries }
    }

    fn hooks(&mut self, written: &rulebook::Hooks, path: &str) -> Hooks {
        let mut hooks = Hooks::default();
        for (hook, source) in written {
            hooks.0[*hook as usize] = Some(self.steps(source, &format!("{path}.{}", hook.word())));
        }
        hooks
    }

    fn quiet(&mut self) -> Vec<Slot> {
        let is_held = |meaning: Meaning| matches!(meaning, Meaning::Stat(..) | Meaning::Pool(_));
        let (vocabulary, mistakes) = (self.code.vocabulary, &mut self.code.findings.mistakes);
        for name in
            self.book.quiet.iter().filter(|it| !vocabulary.meaning(&it.text).is_some_and(is_held))
        {
            mistakes.go_to(name.line(0), "system.quiet");
            let example = format!("[stats] {} = 0", name.text);
            mistakes.unknown("stat or pool", &name.text, vocabulary.names(is_held), example);
        }
        let slots =
            self.book.quiet.iter().filter_map(|name| match vocabulary.meaning(&name.text)? {
                Meaning::Stat(slot, _) | Meaning::Pool(slot) => Some(slot),
                _ => None,
            });
        slots.collect()
    }
}

fn name_of<T>(entry: &Named<T>) -> Name {
    entry.name.clone().unwrap_or_else(|| capitalised(&entry.key().replace(['-', '_'], " ")).into())
}
