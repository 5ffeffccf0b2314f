//! Spellings that other tools read differently, and how their meaning is written here.

use std::ops::Range;

use super::Parser;
use super::cursor::Cursor;
use super::spelling::{Argument, Modifier, Spelling};
use super::suffix::{Placed, Target};
use crate::note::OtherMeaning;
use crate::tree::pool::{Condition, Pool, Selection, Style};
use crate::tree::{Comparison, Node};

/// The most characters in the spelling of another meaning.
const LONGEST_SPELLING: usize = 36;

impl Parser<'_, '_> {
    /// Notes a doubtful spelling whose other meaning has no notation here.
    pub(super) fn doubt(&mut self) {
        self.context.is_doubtful = true;
    }

    /// Notes a doubtful spelling, which would mean `name` with `span` replaced.
    #[cold]
    pub(super) fn doubt_or(&mut self, name: &'static str, span: Range<usize>, replacement: &str) {
        self.doubt();
        let text = self.cursor.text();
        let (None, Some(before), Some(after)) =
            (&self.context.other, text.get(..span.start), text.get(span.end..))
        else {
            return;
        };
        let near_before = before.rsplit([' ', ';']).next().unwrap_or_default();
        let near_after = after.split([' ', ';']).next().unwrap_or_default();
        self.context.other = [(before, after), (before, ""), (near_before, near_after), ("", "")]
            .into_iter()
            .map(|(before, after)| [before, replacement, after].concat().trim().to_owned())
            .find(|spelling| (1..=LONGEST_SPELLING).contains(&spelling.chars().count()))
            .map(|spelling| OtherMeaning { name, spelling });
    }

    /// Dice Maiden opens a roll with `+d20` for advantage, and `-d20` for disadvantage.
    pub(super) fn doubt_opening_sign(&mut self) {
        let sign = self.cursor.after_spaces();
        let is_plus = sign.peek() == '+';
        if !(is_plus || sign.peek() == '-') || !sign.next().is_at_die() {
            return;
        }
        let sides = sign.next().next();
        let (spelling, after) = match sides.integer() {
            Some((sides, after)) => {
                (format!("2d{sides}{}", if is_plus { "kh1" } else { "kl1" }), after)
            }
            // Percentile dice are rolled under, so the better tens die is the lower.
            None if sides.peek() == '%' => {
                (format!("2d10{}*10+1d10-10", if is_plus { "kl1" } else { "kh1" }), sides.next())
            }
            None => return,
        };
        let name = if is_plus { "advantage" } else { "disadvantage" };
        self.doubt_or(name, sign.position()..after.position(), &spelling);
    }

    /// In some tools `4d6--2` takes 2 off each die, and `4d6++2` adds 2 to each.
    pub(super) fn doubt_doubled_sign(&mut self, sign: Cursor, previous: &Node) {
        if sign.next().peek() == sign.peek()
            && let Some(count) = previous.as_pool().and_then(|pool| pool.count.fixed())
            && let Some((number, after)) = sign.next().next().after_spaces().integer()
            && !after.is_at_die()
            && (count > 1 || sign.peek() == '-')
        {
            let each = format!("{}{}", sign.peek(), number.saturating_mul(count.into()));
            let name =
                if sign.peek() == '-' { "that much off each die" } else { "that much on each die" };
            self.doubt_or(name, sign.position()..after.position(), &each);
        }
    }

    /// In `3d6 + 2d6 t4`, the count may be meant for the pool that ends at `first_end` too.
    pub(super) fn doubt_half_counted(&mut self, first_end: usize, counted: &Pool) {
        match counted.modifiers().scoring.tally.and_then(|tally| tally.add) {
            Some(Condition { number, comparison: Comparison::AtLeast }) => {
                self.doubt_or("a count of both", first_end..first_end, &format!(" t{number}"));
            }
            _ => self.doubt(),
        }
    }

    /// Tables are rolled on with a `d66` or a `d666`, in which each d6 is a digit.
    pub(super) fn doubt_digit_dice(&mut self, start: usize, sides: i64) {
        let spelling = match sides {
            66 => "(d6*10+d6)",
            666 => "(d6*100+d6*10+d6)",
            _ => return,
        };
        self.doubt_or("a d6 for each digit", self.span_from(start), spelling);
    }

    /// Roll20's `>` and `<` include the number.
    pub(super) fn doubt_strict(&mut self, sign: Cursor) {
        if let Some((comparison @ (Comparison::Less | Comparison::Greater), after)) =
            sign.comparison()
        {
            let name = if comparison == Comparison::Less { "that or less" } else { "that or more" };
            self.doubt_or(name, after.position()..after.position(), "=");
        }
    }

    /// Looks at a modifier that starts at `start`, before the cursor moves past it.
    pub(super) fn doubt_modifier(&mut self, start: Cursor, spelling: &Spelling, target: &Target) {
        let (at, end) = (start.position(), spelling.after.position());
        let name_end = start.after(|it| it.is_ascii_alphabetic() || it == '!');
        let name_end = start.moved_to(name_end.position().min(end));
        let argument = name_end.position()..name_end.position();
        let is =
            |name: &str| start.past(name).is_some_and(|it| it.position() == name_end.position());
        let is_word = spelling.argument == Argument::None
            && start.peek() != '!'
            && at > self.cursor.position()
            && (start.next().position() == end
                || spelling.after.after_spaces().peek().is_alphabetic()
                    && self.modifier_word(spelling.after.after_spaces(), target).is_none());
        match (spelling.modifier, spelling.argument) {
            (Modifier::Select(_), _) if start.peek() == '-' => {}
            _ if is_word => {
                self.doubt_or("a comment", at..end, &format!("# {}", start.moved_to(end).since(at)))
            }
            (Modifier::Explode(..), Argument::Compared(_)) if start.past("!=").is_some() => {
                self.doubt_or("a test of the total", at..start.next().next().position(), " != ");
            }
            (Modifier::Explode(..), Argument::Compared(condition))
                if start.peek() == '!'
                    && target.size > 1
                    && condition.comparison == Comparison::AtLeast =>
            {
                self.doubt_or("a count of successes", argument, "cs");
            }
            (Modifier::Explode(Style::Endless { .. }, _), Argument::Number(face))
                if start.peek() == '!'
                    && target.top_face.is_some_and(|top| 1 < face && face < top) =>
            {
                self.doubt_or("that or more", argument, ">=");
            }
            (Modifier::Explode(..), Argument::Number(_)) if is("x") => {
                self.doubt_or("a product", at..argument.start, "*");
            }
            (Modifier::Explode(..), _) if is("e") => {
                self.doubt_or("one explosion a die", at..argument.start, "xo");
            }
            (Modifier::LooseReroll { number: 2.., .. }, _)
            | (Modifier::Subtract(_), Argument::Number(2..))
                if !is("df") =>
            {
                self.doubt_or("that face alone", argument, "=");
            }
            // With another modifier after it, it can only be a count.
            (Modifier::Succeed(_), Argument::Compared(condition))
                if !matches!(condition.comparison, Comparison::Less | Comparison::Greater)
                    && !spelling.after.peek().is_alphabetic() =>
            {
                let sign_end = start.comparison().map_or(start, |(_, after)| after);
                let spaced = format!(" {} ", sign_end.since(at));
                self.doubt_or("a test of the total", at..sign_end.position(), &spaced);
            }
            (Modifier::Select(Selection::Drop(_, sides)), Argument::Number(_))
                if is("d") && sides >= target.size.max(2) && at == self.cursor.position() =>
            {
                self.doubt_or("more dice", at..at, "+");
            }
            _ => {}
        }
        if matches!(spelling.argument, Argument::Compared(_)) {
            self.doubt_strict(name_end);
        }
        if is("r") {
            self.doubt_or("rerolling until it is gone", at..name_end.position(), "rr");
        }
        self.context.is_doubtful |= spelling.is_doubtful;
    }

    /// Dice Maiden drops before it keeps, whichever is typed first.
    pub(super) fn doubt_selections(&mut self, placed: &[Placed]) {
        let mut selections = placed.iter().filter(|it| matches!(it.modifier, Modifier::Select(_)));
        let (Some(first), Some(second)) = (selections.next(), selections.next()) else { return };
        let text = |span: Range<usize>| self.cursor.text().get(span).unwrap_or_default();
        match (first.modifier, second.modifier) {
            (Modifier::Select(Selection::Keep(..)), Modifier::Select(Selection::Drop(..))) => {
                let between = first.span.end..second.span.start;
                let swapped = [second.span.clone(), between, first.span.clone()].map(text).concat();
                self.doubt_or("dropping first", first.span.start..second.span.end, &swapped);
            }
            // Avrae keeps the dice of both.
            (Modifier::Select(Selection::Keep(..)), _) => self.doubt(),
            _ => {}
        }
    }
}
