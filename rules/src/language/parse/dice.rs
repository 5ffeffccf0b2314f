//! Dice, brackets and groups. The dice crate reads their modifiers.

use volley_dice::{Before, Handful};

use super::{Parser, Setting, Sorted, is_name_letter};
use crate::language::mistake::Noted;
use crate::language::tree::{Dice, Function, MAX_COUNT, Node};
use crate::language::vocabulary::Sort;

const MAX_SIDES: u32 = 1_000_000;
const MAX_GROUP: usize = 100;

impl<'a> Parser<'a> {
    pub(super) fn digits(&mut self) -> &'a str {
        let rest = self.touching();
        let digits = &rest[..rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len())];
        self.at += digits.len();
        digits
    }

    pub(super) fn within(&mut self, digits: &str, noun: &str, most: u32) -> Result<u32, Noted> {
        let number = digits.parse().ok().filter(|number| *number <= most);
        number.ok_or_else(|| self.mistake(format!("There can be at most {most} {noun}."), "3d6"))
    }

    /// Whether the `d` of some dice is right here.
    pub(super) fn is_at_die(&self) -> bool {
        let Some(sides) = self.touching().strip_prefix(['d', 'D', 'w', 'W']) else { return false };
        let is_fudge = sides.strip_prefix(['f', 'F']).is_some_and(|rest| {
            rest.starts_with("ate") || !rest.starts_with(is_name_letter) || rest.starts_with('k')
        });
        is_fudge || sides.starts_with(|it: char| it.is_ascii_digit() || "(%".contains(it))
    }

    /// Dice, from their `d` on. `fixed` is their count, unless that is in brackets.
    pub(super) fn dice(&mut self, count: Node, fixed: Option<u32>) -> Result<Sorted, Noted> {
        if !matches!(self.setting, Setting::Rolled | Setting::RolledStat | Setting::Typed) {
            let cause = match self.setting {
                Setting::Plain => {
                    "Dice can only be in a “roll” step. Roll them first, under a name."
                }
                _ => "Dice cannot be here, since this is never rolled. Put them in a “roll” step.",
            };
            self.mistake(cause, "roll damage = 1d6; hurt them damage");
        }
        self.at += 1;
        let numbered = |sides: u32| (Node::whole(sides.into()), Before::Dice(fixed, Some(sides)));
        let (sides, before) = match self.digits() {
            "" if self.eat("(") => {
                let (sides, _) = self.inner(Sort::NUMBER)?;
                self.close(")")?;
                (sides, Before::Dice(fixed, None))
            }
            "" if self.eat("%") => numbered(100),
            "" => {
                self.at += if self.touching()[1..].starts_with("ate") { 4 } else { 1 };
                (Node::whole(3), Before::Fudge(fixed))
            }
            "00" => numbered(100),
            digits => numbered(self.within(digits, "sides", MAX_SIDES)?.max(1)),
        };
        let text = self.touching();
        let handful = self.modifiers(&text[..before_count(text, fixed.is_none())], before)?;
        let is_counted =
            !handful.counts() && (fixed.is_none() || compares_with_formula(self.touching()));
        let sign =
            (is_counted && !self.touching().starts_with(' ')).then(|| self.comparison_sign());
        let against = match sign.flatten() {
            Some(passes) => {
                let start = self.skip_spaces();
                self.descend()?;
                let (number, sort) = self.operand()?;
                self.require(sort, Sort::NUMBER, start);
                self.depth -= 1;
                Some((passes, number))
            }
            None => None,
        };
        Ok((Node::Dice(Box::new(Dice { count, sides, handful, against })), Sort::NUMBER))
    }

    fn modifiers(&mut self, text: &str, before: Before) -> Result<Handful, Noted> {
        let is_name = |word: &str| self.vocabulary.meaning(word).is_some();
        match Handful::parse(text, before, self.follows_count, &is_name) {
            Ok((handful, length)) => {
                self.at += length;
                Ok(handful)
            }
            Err(why) => Err(self.mistake(why.message(), "4d6kh3")),
        }
    }

    /// A bracket or a call that began at `start`, or the dice whose count that is.
    pub(super) fn perhaps_count(&mut self, value: Sorted, start: usize) -> Result<Sorted, Noted> {
        if !self.is_at_die() {
            return Ok(value);
        }
        self.require(value.1, Sort::NUMBER, start);
        let count = value.0.constant().map(|count| Node::whole(count.clamp(0, MAX_COUNT)));
        self.dice(count.unwrap_or(value.0), None)
    }

    pub(super) fn brackets(&mut self) -> Result<Sorted, Noted> {
        let start = self.at;
        if self.eat("[[") {
            let (inner, _) = self.inner(Sort::NUMBER)?;
            self.close("]]")?;
            let rounded = Node::Call(Function::Floor, Box::new([inner]));
            return self.perhaps_count((rounded, Sort::NUMBER), start);
        }
        let closing = if self.eat("{") { "}" } else { ")" };
        self.at = start + 1;
        let (first, sort) = self.inner(Sort::ANY)?;
        let mut members = vec![first];
        while self.eat(",") {
            self.require(sort, Sort::NUMBER, start + 1);
            members.push(self.inner(Sort::NUMBER)?.0);
        }
        self.close(closing)?;
        let has_modifiers = closing == "}"
            && self.touching().starts_with(|it: char| it.is_alphabetic() || "<>=".contains(it));
        let is_alone = members.len() == 1;
        if let Some(only) = members.pop_if(|_| is_alone) {
            if !has_modifiers {
                return self.perhaps_count((only, sort), start);
            }
            members = self.each_die(only)?;
        }
        let handful = self.modifiers(self.touching(), Before::Group(members.len() as u32))?;
        Ok((Node::Group(members.into(), handful), Sort::NUMBER))
    }

    /// The single dice of `{2d8 + 3d4}`, whose modifiers work on all of them together.
    fn each_die(&mut self, sum: Node) -> Result<Vec<Node>, Noted> {
        let terms: Vec<(bool, Node)> = match sum {
            Node::Sum(terms) => terms.into_iter().map(|it| (it.is_taken_off, it.node)).collect(),
            only => vec![(false, only)],
        };
        let mut members = Vec::new();
        for term in terms {
            let count = match &term {
                (false, Node::Dice(dice)) if dice.handful.is_plain() => dice.count.constant(),
                _ => None,
            };
            let count = count.map(|it| it as usize).filter(|it| members.len() + it <= MAX_GROUP);
            let (Some(count), Node::Dice(dice)) = (count, term.1) else {
                let cause = format!(
                    "Curly brackets take up to {MAX_GROUP} plain dice, or totals parted by commas."
                );
                return Err(self.mistake(cause, "{1d8!, 1d6!}kh1"));
            };
            let one = Node::Dice(Box::new(Dice { count: Node::whole(1), ..*dice }));
            members.extend(std::iter::repeat_n(one, count));
        }
        Ok(members)
    }
}

/// Whether a text starts with a comparison with something other than a plain number.
fn compares_with_formula(text: &str) -> bool {
    let operand = text.trim_start_matches(['<', '>', '=']);
    operand.len() < text.len() && operand.starts_with(|it: char| it.is_alphabetic() || it == '(')
}

/// How much of the text after some dice may be their modifiers. In `(pool)d10!>=8` and `5d10!>=need`
/// the comparison counts the dice, where `5d10!>=8` explodes on it.
fn before_count(text: &str, is_bracketed: bool) -> usize {
    let comparison = text.trim_start_matches('!');
    let number = comparison.trim_start_matches(['<', '>', '=']);
    let after = number.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_last = !after.starts_with(|it: char| it.is_alphabetic() || "<>=!".contains(it));
    let counts = is_bracketed && is_last || compares_with_formula(comparison);
    if counts && comparison.starts_with(['<', '>']) && comparison.len() < text.len() {
        return text.len() - comparison.len();
    }
    text.len()
}
