//! Finds the modifiers and labels after dice or a group, and tells them from what comes next.

use std::ops::Range;

use smallvec::SmallVec;

use super::Parser;
use super::cursor::{Cursor, END, is_word_character};
use super::spelling::{Argument, Modifier, Spelling, condition_at};
use super::telling::says_secret;
use crate::Error;
use crate::limits::MODIFIER_NUMBER;
use crate::tree::pool::{Faces, Scoring, Selection, Style};
use crate::tree::{End, Node};

/// What the modifiers are attached to.
pub(super) struct Target {
    /// `None` for a group, and for computed sides.
    pub(super) top_face: Option<i64>,
    /// The most dice or members that it starts with.
    pub(super) size: u32,
    pub(super) counting: Counting,
}

/// Whether a comparison that touches the target counts, instead of testing the total.
pub(super) enum Counting {
    Never,
    Always,
    /// If two or more dice are kept, and some of these faces pass and some fail.
    IfItSplits(Faces),
}

#[derive(Default)]
pub(super) struct Suffix {
    pub(super) modifiers: SmallVec<[Placed; 2]>,
    label: String,
}

pub(super) struct Placed {
    pub(super) modifier: Modifier,
    pub(super) span: Range<usize>,
}

impl Target {
    pub(super) fn total() -> Self {
        Self { top_face: None, size: 1, counting: Counting::Never }
    }
}

impl Suffix {
    pub(super) fn labelling(self, node: Node) -> Node {
        match node {
            _ if self.label.is_empty() => node,
            Node::Labelled(node, label) => {
                Node::Labelled(node, format!("{label}, {}", self.label).into())
            }
            _ => Node::Labelled(Box::new(node), self.label.into()),
        }
    }
}

impl<'a> Parser<'a, '_> {
    /// A quick look that spares plain dice the rest of this file.
    pub(super) fn may_have_suffix(&self) -> bool {
        let next = self.cursor.after_spaces();
        match next.peek() {
            '-' => matches!(next.next().after_spaces().peek(), 'l' | 'h'),
            other => !matches!(other, END | '+' | '*' | '/' | ')' | ','),
        }
    }

    /// Reads the labels of something that takes no modifiers.
    pub(super) fn labelled(&mut self, node: Node) -> Result<Node, Error> {
        if !self.may_have_suffix() {
            return Ok(node);
        }
        let mut suffix = Suffix::default();
        while self.label(&mut suffix)? {}
        Ok(suffix.labelling(node))
    }

    pub(super) fn suffix(&mut self, target: &Target) -> Result<Suffix, Error> {
        let mut suffix = Suffix::default();
        while self.may_have_suffix() {
            if self.label(&mut suffix)? {
                continue;
            }
            let start = self.cursor.after_spaces();
            let follows_label = self.cursor.before().ends_with(']') && start.peek() != '!';
            let is_apart = start.position() > self.cursor.position() || follows_label;
            let spelling = if start.peek() == '-' {
                self.minus_end(start, target)
            } else if is_apart {
                self.spaced_modifier(start, target)?
            } else {
                self.modifier_at(start, target)
                    .or_else(|| count_at(start, target, &suffix, self.follows_count))
            };
            let Some(spelling) = spelling else { break };
            let span = start.position()..spelling.after.position();
            MODIFIER_NUMBER
                .check(spelling.argument.number().unwrap_or(0).unsigned_abs())
                .map_err(|error| error.at(span.clone()))?;
            self.doubt_modifier(start, &spelling, target);
            self.cursor = spelling.after;
            suffix.modifiers.push(Placed { modifier: spelling.modifier, span });
        }
        if self.cursor.comparison().is_some() && target.size > 1 {
            self.doubt();
        }
        self.doubt_selections(&suffix.modifiers);
        Ok(suffix)
    }

    /// The `-L` of `4d6-L`, which drops the lowest die, or `-H`, unless a saved roll has that name.
    fn minus_end(&self, minus: Cursor<'a>, target: &Target) -> Option<Spelling<'a>> {
        let word = minus.next().after_spaces();
        let end = if word.peek() == 'l' { End::Lowest } else { End::Highest };
        let after = word.past("lowest").or(word.past("highest")).unwrap_or(word.next());
        let (amount, after) = after.integer().unwrap_or((1, after));
        let is_whole = !is_word_character(after.peek()) && !matches!(after.peek(), '\'' | '’');
        let dropped = u32::try_from(amount).ok().filter(|amount| *amount < target.size)?;
        (is_whole && self.macro_at(word).is_none()).then_some(Spelling {
            modifier: Modifier::Select(Selection::Drop(end, dropped)),
            argument: Argument::Number(amount),
            is_doubtful: false,
            after,
        })
    }

    /// The first modifier of a word that is made of nothing else: `k3` and `e6k8`, but not `dex`.
    pub(super) fn modifier_word(&self, start: Cursor<'a>, target: &Target) -> Option<Spelling<'a>> {
        let first = self.modifier_at(start, target)?;
        let (mut end, mut has_number) = (first.after, first.argument != Argument::None);
        while let Some(next) = self.modifier_at(end, target) {
            has_number |= next.argument != Argument::None;
            end = next.after;
        }
        let multiplies = end.peek() == 'x' && self.is_at_operand(end.next());
        let is_whole = if has_number {
            !is_word_character(end.peek()) || multiplies
        } else {
            let is_closed = matches!(end.peek(), END | ' ' | ';' | '#' | '[' | ')' | '}' | ',')
                || end.comparison().is_some()
                || (matches!(end.peek(), '+' | '-' | '*' | '/' | '%')
                    && self.is_at_operand(end.next().after_spaces()));
            let word = end.since(start.position());
            let is_punctuation =
                matches!(word, "!" | "d" | "D" | "ｄ" | "Ｄ") || word.starts_with('！');
            is_closed && !is_punctuation && end.position() == first.after.position()
        };
        is_whole.then_some(first)
    }

    fn spaced_modifier(
        &self,
        start: Cursor<'a>,
        target: &Target,
    ) -> Result<Option<Spelling<'a>>, Error> {
        if start.past("!=").is_some() {
            return Ok(None);
        }
        let Some(spelling) = self.modifier_word(start, target) else { return Ok(None) };
        match spelling.modifier {
            // In `1d20 + 1d4 t6` the target is for the total, but in `7d6 t4 + 1d6 t4` for the die.
            Modifier::Succeed(_)
                if self.is_later_term && !self.follows_count && target.size == 1 =>
            {
                Ok(None)
            }
            // In `2d6 d8` a sign is missing.
            Modifier::Select(Selection::Drop(_, amount))
                if start.is_at_dice() && amount >= target.size.max(2) =>
            {
                Err(self.unexpected())
            }
            _ => Ok(Some(spelling)),
        }
    }

    fn modifier_at(&self, start: Cursor<'a>, target: &Target) -> Option<Spelling<'a>> {
        let spelling = Spelling::at(start)?;
        let is_x = start.peek() == 'x' && start.next().peek() != 'o';
        let explodes = |spelling: &Spelling| match spelling.argument {
            Argument::Compared(_) => true,
            Argument::Number(face) => {
                Some(face) == target.top_face && !spelling.after.is_at_decimals()
            }
            Argument::None => {
                let next = spelling.after.after_spaces();
                let dropped = next.past("d").and_then(Cursor::integer);
                dropped.is_some_and(|(amount, _)| amount < target.size.into())
                    && !start.before().ends_with(' ')
                    || !self.is_at_operand(next)
            }
        };
        (!spells_a_word(start, &spelling) && (!is_x || explodes(&spelling))).then_some(spelling)
    }

    fn label(&mut self, suffix: &mut Suffix) -> Result<bool, Error> {
        let open = self.cursor.after_spaces();
        if open.peek() != '[' {
            return Ok(false);
        }
        let close = open.after(|it| it != ']');
        let label = close.since(open.next().position());
        if close.is_at_end() {
            let error =
                Error::new("This [ is never closed.", open.position()..open.next().position());
            // With more of the roll after it, there is no telling where the label ends.
            let is_last = !label.contains(|it: char| it.is_numeric() || "+;#".contains(it));
            let closed = format!("{}]", open.text().trim_end());
            return Err(if is_last { error.or_try(closed) } else { error });
        }
        self.cursor = close.next();
        self.context.is_secret |= says_secret(label);
        if !suffix.label.is_empty() && !label.trim().is_empty() {
            suffix.label.push_str(", ");
        }
        suffix.label.push_str(label.trim());
        Ok(true)
    }
}

/// Three lettered modifiers in a row without a number, as in `red` and `dex`, are a word.
fn spells_a_word(start: Cursor, first: &Spelling) -> bool {
    let is_bare = |at: Cursor, it: &Spelling| at.peek() != '!' && it.argument == Argument::None;
    is_bare(start, first)
        && Spelling::at(first.after).is_some_and(|second| {
            is_bare(first.after, &second)
                && Spelling::at(second.after).is_some_and(|third| is_bare(second.after, &third))
        })
}

/// Whether `+ 7d6>=4` or the like comes next.
fn adds_count(after: Cursor) -> bool {
    let dice = after.after_spaces().past("+").map(Cursor::after_spaces);
    let sides = dice.filter(|it| it.is_at_dice()).map(|it| it.after_digits().next());
    sides.is_some_and(|sides| condition_at(sides.after_digits()).is_some())
}

/// A comparison that touches the target, if it counts.
fn count_at<'a>(
    start: Cursor<'a>,
    target: &Target,
    suffix: &Suffix,
    follows_count: bool,
) -> Option<Spelling<'a>> {
    let (condition, after) = condition_at(start)?;
    let modifiers = || suffix.modifiers.iter().map(|placed| placed.modifier);
    let is_dice = after.is_at_die() && after.next().peek() != 'f';
    let subtracts = Spelling::at(after.after_spaces())
        .map(|next| next.modifier)
        .into_iter()
        .chain(modifiers())
        .any(|modifier| matches!(modifier, Modifier::Subtract(_)));
    let is_counted = modifiers().any(|modifier| match modifier {
        Modifier::Succeed(_) => true,
        Modifier::CountSuccesses(_) | Modifier::CountFailures(_) => target.size > 1,
        _ => false,
    });
    let counts = match &target.counting {
        _ if is_dice || is_counted => false,
        _ if subtracts => true,
        Counting::Never => false,
        Counting::Always => true,
        // One die is counted too, where it is added to a pool that is.
        Counting::IfItSplits(faces)
            if (follows_count || adds_count(after)) && condition.splits(faces) =>
        {
            true
        }
        Counting::IfItSplits(faces) => {
            let selections = modifiers().filter_map(|modifier| match modifier {
                Modifier::Select(selection) => Some(selection),
                _ => None,
            });
            let scoring = Scoring { selections: selections.collect(), tally: None };
            let compounds = modifiers().any(|modifier| {
                matches!(modifier, Modifier::Explode(Style::Endless { compounds: true, .. }, _))
            });
            let highest = if compounds { i64::MAX } else { *faces.end() };
            scoring.kept_count(target.size.into()) > 1
                && condition.splits(&(*faces.start()..=highest))
        }
    };
    let (modifier, argument) = (Modifier::Succeed(condition), Argument::Compared(condition));
    counts.then_some(Spelling { modifier, argument, is_doubtful: true, after })
}
