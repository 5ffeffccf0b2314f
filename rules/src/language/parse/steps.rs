//! Lines of steps, with their guards, made into blocks.

use super::{Findings, Parser, Setting, is_name_letter, straightened};
use crate::language::code::{Block, BlockId, Op, Text};
use crate::language::flat::Test;
use crate::language::mistake::Noted;
use crate::language::tree::{Node, Operator};
use crate::language::vocabulary::{Sort, Vocabulary, spelt};
use crate::model::source::Source;
use crate::model::table::Band;

const MAX_REPEATS: u8 = 20;

/// Makes a program's blocks. The first are those of its shared steps, and then of its events.
pub(in crate::language) struct Assembler<'a> {
    pub(in crate::language) vocabulary: &'a Vocabulary,
    pub(in crate::language) findings: Findings,
    pub(in crate::language) blocks: Vec<Block>,
    /// The variable of the roll that a band would be about.
    pub(in crate::language) last_roll: Option<usize>,
}

enum Guard {
    None,
    If(Node),
    Band(Node),
    Else(Option<Node>),
    Repeat(Node, u8),
}

impl<'a> Assembler<'a> {
    pub(in crate::language) fn new(vocabulary: &'a Vocabulary) -> Self {
        let reserved = vocabulary.shared.len() + vocabulary.events.len();
        let blocks = std::iter::repeat_with(Block::default).take(reserved).collect();
        Self { vocabulary, findings: Findings::default(), blocks, last_roll: None }
    }

    pub(in crate::language) fn add(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub(in crate::language) fn block(&mut self, source: &Source, path: &str) -> Block {
        self.findings.mistakes.go_to(source.line(0), path);
        let mut block = Block { place: self.findings.mistakes.place.clone(), ..Block::default() };
        // The test of the line above, if an `else` may follow it, and the jumps past its `else`s.
        let (mut open, mut exits): (Option<usize>, Vec<usize>) = (None, Vec::new());
        for (index, line) in source.text.split('\n').enumerate() {
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.is_empty() {
                continue;
            }
            self.findings.mistakes.place.line = source.line(index);
            let (guard, steps) = self.guard(line);
            let (is_band, roll) = (matches!(guard, Guard::Band(_)), self.last_roll);
            match (&guard, open.take()) {
                (Guard::Else(_), Some(test)) => {
                    exits.push(self.push(&mut block, Op::Jump(0)));
                    aim(&mut block, test);
                }
                (Guard::Else(_), None) => {
                    let cause = "“else” needs an “if” on the line directly above it.";
                    self.findings.mistakes.add(cause, "if hits > 0: result hit");
                }
                _ => exits.clear(),
            }
            match guard {
                Guard::None | Guard::Else(None) => self.steps(steps, &mut block),
                Guard::If(test) | Guard::Band(test) | Guard::Else(Some(test)) => {
                    let test = self.push(&mut block, Op::Unless(Test::new(test), 0));
                    self.steps(steps, &mut block);
                    aim(&mut block, test);
                    open = Some(test);
                }
                Guard::Repeat(count, most) => {
                    let place = self.findings.mistakes.place.clone();
                    let mut body = Block { place, ..Block::default() };
                    self.steps(steps, &mut body);
                    let body = self.add(body);
                    self.push(&mut block, Op::Repeat(count, most, body));
                }
            }
            exits.iter().for_each(|exit| aim(&mut block, *exit));
            if is_band {
                self.last_roll = roll;
            }
        }
        block
    }

    /// A sentence, with its formulas.
    pub(in crate::language) fn text(&mut self, mut words: &str) -> Text {
        let mut text = Text::new();
        while let Some((before, rest)) = words.split_once('{') {
            let Some((inside, after)) = rest.split_once('}') else {
                self.findings.mistakes.add("A closing } is missing.", "say It costs {price} gold.");
                break;
            };
            let wanted = (Setting::Plain, Sort::ANY);
            let (node, _) = super::formula(inside, wanted, self.vocabulary, &mut self.findings);
            text.push((before.into(), Some(node)));
            words = after;
        }
        text.extend((!words.is_empty()).then(|| (words.into(), None)));
        text
    }

    fn push(&self, block: &mut Block, op: Op) -> usize {
        block.ops.push(op);
        block.lines.push(self.findings.mistakes.place.line);
        block.ops.len() - 1
    }

    fn steps(&mut self, steps: &str, block: &mut Block) {
        for step in steps.split(';').map(str::trim).filter(|step| !step.is_empty()) {
            if let Ok(Some(op)) = self.step(step) {
                self.push(block, op);
            }
        }
    }

    /// The guard of a line, and its steps.
    fn guard<'l>(&mut self, line: &'l str) -> (Guard, &'l str) {
        let keyword = spelt(line.split(|it| !is_name_letter(it)).next().unwrap_or_default());
        let is_band = line.starts_with(|it: char| it.is_ascii_digit() || "-−".contains(it));
        if !is_band && !["if", "else", "repeat"].contains(&keyword.as_str()) {
            return (Guard::None, line);
        }
        let broken = || match keyword == "else" {
            true => Guard::Else(Some(Node::whole(0))),
            false => Guard::If(Node::whole(0)),
        };
        let Some((head, steps)) = line.split_once(':') else {
            let example = match keyword.as_str() {
                _ if is_band => "7-9: result partial",
                "else" => "else: result miss",
                "repeat" => "repeat hits at most 10: do wound",
                _ => "if hits = 0: result miss",
            };
            let cause = match line.contains(" then ") {
                true => "Write a colon in place of “then”.",
                false => "A colon is missing, between the test and its steps on the same line.",
            };
            self.findings.mistakes.add(cause, example);
            return (broken(), "");
        };
        if steps.trim().is_empty() {
            let cause = "The steps go after the colon, on the same line, parted by semicolons.";
            self.findings.mistakes.add(cause, "if hits = 0: result miss; stop");
        }
        let guard = if is_band { self.band(head) } else { self.worded_guard(&straightened(head)) };
        (guard.unwrap_or_else(|Noted| broken()), steps)
    }

    fn worded_guard(&mut self, head: &str) -> Result<Guard, Noted> {
        let mut parser = Parser::new(head, self.vocabulary, &mut self.findings)?;
        let test = |parser: &mut Parser<'_>| Ok(parser.formula(Setting::Plain, Sort::NUMBER)?.0);
        let guard = match spelt(parser.word()).as_str() {
            "if" => Guard::If(test(&mut parser)?),
            "else" if parser.eat_word("if") => Guard::Else(Some(test(&mut parser)?)),
            "else" => Guard::Else(None),
            _ => {
                let count = test(&mut parser)?;
                let has_limit = parser.eat_word("at") && parser.eat_word("most");
                let most = parser.word().parse().ok().filter(|it| has_limit && *it <= MAX_REPEATS);
                let Some(most) = most else {
                    let cause =
                        format!("“repeat” needs “at most” and a number up to {MAX_REPEATS}.");
                    return Err(parser.mistake(cause, "repeat hits at most 10: do wound"));
                };
                Guard::Repeat(count, most)
            }
        };
        parser.finish().map(|()| guard)
    }

    fn band(&mut self, head: &str) -> Result<Guard, Noted> {
        let Some(Band(least, most)) = Band::read(head) else {
            let cause =
                "A band is a number or a run of them, from low to high: 10+, 7-9, 6- or 20.";
            return Err(self.findings.mistakes.add(cause, "7-9: result partial"));
        };
        let Some(roll) = self.last_roll else {
            let cause = "A band needs a “roll” on a line above it.";
            return Err(self.findings.mistakes.add(cause, "roll way = 2d6 + wits"));
        };
        let end = |passes, number: Option<i64>| match number {
            Some(number) => Node::Pair(
                Operator::Order(passes),
                Box::new([Node::Variable(roll), Node::whole(number)]),
            ),
            None => Node::whole(1),
        };
        let ends = [end([false, true, true], least), end([true, true, false], most)];
        Ok(Guard::Band(Node::Pair(Operator::And, Box::new(ends))))
    }
}

/// Has a jump lead to whatever comes next.
fn aim(block: &mut Block, jump: usize) {
    let end = block.ops.len();
    if let Op::Unless(_, to) | Op::Jump(to) = &mut block.ops[jump] {
        *to = end;
    }
}
