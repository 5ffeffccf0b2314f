//! Rolls a tree, and records every die.

use std::ops::Range;

use smallvec::SmallVec;

use crate::limits::{self, DICE_ASKED, DICE_ROLLED};
use crate::ratio::Ratio;
use crate::rolled::{Die, Outcome, Record};
use crate::tree::pool::{
    Amount, Condition, FUDGE_FACES, Faces, Modifiers, Pool, Scoring, Sides, Style,
};
use crate::tree::{Group, Node, Term};
use crate::{Error, Expr, Handful, Mark, Rolled, Source};

/// Room for most rolls, which then allocate only once.
const USUAL_DICE: usize = 12;

/// Rolls the expressions of one command, which share the limit on dice.
pub(crate) struct Roller<'a> {
    source: &'a mut dyn Source,
    dice_rolled: usize,
    dice_asked: u32,
    record: Record,
    /// The most times that a die explodes or is rerolled. With one, dice need no other limit.
    chain: Option<u32>,
}

impl<'a> Roller<'a> {
    pub(crate) fn new(source: &'a mut dyn Source) -> Self {
        Self { source, dice_rolled: 0, dice_asked: 0, record: Record::default(), chain: None }
    }

    pub(crate) fn bounded(source: &'a mut dyn Source) -> Self {
        Self { chain: Some(Handful::CHAIN), ..Self::new(source) }
    }

    pub(crate) fn roll(&mut self, expr: &Expr) -> Result<Rolled, Error> {
        self.dice_asked = 0;
        self.record.dice = Vec::with_capacity(USUAL_DICE);
        let total = self.value(expr.node())?.floor();
        Ok(Rolled { expr: expr.clone(), total, record: std::mem::take(&mut self.record) })
    }

    /// Rolls as if for a new command. Gives only the total and the number of dice it took.
    pub(crate) fn sample(&mut self, node: &Node) -> Result<(i64, usize), Error> {
        (self.dice_asked, self.dice_rolled) = (0, 0);
        self.record.dice.clear();
        self.record.pool_ends.clear();
        self.record.members.clear();
        Ok((self.value(node)?.floor(), self.dice_rolled))
    }

    fn value(&mut self, node: &Node) -> Result<Ratio, Error> {
        match node {
            Node::Number(number) => Ok(*number),
            Node::Pool(pool) => self.pool(pool).map(Ratio::whole),
            Node::Negate(node) => self.value(node)?.negated(),
            Node::Sum(terms) => self.fold(Ratio::ZERO, terms),
            Node::Product(terms) => self.fold(Ratio::ONE, terms),
            Node::Test(left, comparison, right) => {
                let ordering = self.value(left)?.cmp(&self.value(right)?);
                Ok(Ratio::whole(comparison.holds(ordering).into()))
            }
            Node::Call(function, node) => function.apply(self.value(node)?),
            Node::Extreme(end, nodes) => {
                let values: Result<Vec<_>, _> = nodes.iter().map(|node| self.value(node)).collect();
                Ok(values?.into_iter().reduce(|a, b| end.pick(a, b)).unwrap_or(Ratio::ZERO))
            }
            Node::Totals(group) => self.totals(group),
            Node::Merged(group) => {
                let start = self.record.dice.len();
                for pool in group.pools() {
                    self.pool(pool)?;
                }
                Ok(Ratio::whole(score(&mut self.record.dice[start..], &group.scoring)))
            }
            Node::Labelled(node, _) => self.value(node),
        }
    }

    fn fold(&mut self, start: Ratio, terms: &[Term]) -> Result<Ratio, Error> {
        terms
            .iter()
            .try_fold(start, |left, term| term.operator.apply(left, self.value(&term.node)?))
    }

    fn totals(&mut self, group: &Group) -> Result<Ratio, Error> {
        struct Member {
            value: Ratio,
            slot: usize,
            dice: Range<usize>,
        }
        let mut members = Vec::with_capacity(group.members.len());
        for node in &group.members {
            let (slot, start) = (self.record.members.len(), self.record.dice.len());
            self.record.members.push(Outcome::Dropped);
            let value = self.value(node)?;
            members.push(Member { value, slot, dice: start..self.record.dice.len() });
        }
        members.sort_by_key(|member| member.value);
        let kept = group.scoring.kept(members.len() as u64);
        let mut total = Ratio::ZERO;
        for (rank, member) in (0..).zip(members) {
            if kept.contains(&rank) {
                total = total.plus(group.scoring.score(member.value))?;
                self.record.members[member.slot] = outcome(member.value, &group.scoring);
            } else {
                let dice = &mut self.record.dice[member.dice];
                dice.iter_mut().for_each(|die| die.outcome = Outcome::Dropped);
            }
        }
        Ok(total)
    }

    fn amount(&mut self, amount: &Amount) -> Result<i64, Error> {
        match amount {
            Amount::Fixed(amount) => Ok((*amount).into()),
            Amount::Computed(computed) => Ok(self.value(&computed.node)?.floor()),
        }
    }

    fn pool(&mut self, pool: &Pool) -> Result<i64, Error> {
        let count = limits::check_count(self.amount(&pool.count)?)?;
        let faces = match &pool.sides {
            Sides::Numbered(sides) => 1..=limits::check_sides(self.amount(sides)?)?.into(),
            Sides::Fudge => FUDGE_FACES,
        };
        self.dice_asked = DICE_ASKED.check(self.dice_asked + count)?;
        self.dice(count, &faces, pool.modifiers())
    }

    #[inline]
    pub(crate) fn dice(
        &mut self,
        count: u32,
        faces: &Faces,
        modifiers: &Modifiers,
    ) -> Result<i64, Error> {
        let start = self.record.dice.len();
        self.record.dice.reserve(count as usize);
        for _ in 0..count {
            let die = self.die(faces)?;
            self.record.dice.push(die);
        }
        if !modifiers.reroll_once.is_empty() || !modifiers.reroll_always.is_empty() {
            self.reroll(start, faces, modifiers)?;
        }
        if let Some(style) = modifiers.style() {
            self.explode(start, faces, modifiers, style)?;
        }
        self.record.pool_ends.push(self.record.dice.len());

        let dice = &mut self.record.dice[start..];
        if modifiers.minimum.is_some() || modifiers.maximum.is_some() {
            let counted = dice.iter_mut().filter(|die| die.counts());
            counted.for_each(|die| die.value = modifiers.clamp(die.value));
        }
        if *faces == (1..=20) {
            dice.iter_mut().for_each(|die| die.mark = d20_mark(die.face.into(), modifiers));
        }
        Ok(score(dice, &modifiers.scoring))
    }

    fn reroll(&mut self, start: usize, faces: &Faces, modifiers: &Modifiers) -> Result<(), Error> {
        for mut die in self.record.dice.split_off(start) {
            let (mut has_second_chance, mut left) = (true, self.chain.unwrap_or(u32::MAX));
            while left > 0
                && (modifiers.rerolls_always(die.value)
                    || (modifiers.rerolls_once(die.value)
                        && std::mem::take(&mut has_second_chance)))
            {
                left -= 1;
                self.record.dice.push(Die { outcome: Outcome::Dropped, ..die });
                die = self.die(faces)?;
            }
            self.record.dice.push(die);
        }
        Ok(())
    }

    fn explode(
        &mut self,
        start: usize,
        faces: &Faces,
        modifiers: &Modifiers,
        style: Style,
    ) -> Result<(), Error> {
        let mut may_explode = true;
        for mut die in self.record.dice.split_off(start) {
            may_explode |= style == Style::OncePerDie;
            let mut left = self.chain.unwrap_or(u32::MAX);
            while may_explode
                && left > 0
                && die.counts()
                && modifiers.explodes(die.face.into(), faces)
            {
                left -= 1;
                may_explode = matches!(style, Style::Endless { .. });
                let joins_next = modifiers.compounds();
                self.record.dice.push(Die { exploded: true, joins_next, ..die });
                let carried = if joins_next { die.value } else { 0 };
                die = self.die(faces)?;
                die.value += carried - modifiers.penalty();
            }
            self.record.dice.push(die);
        }
        Ok(())
    }

    #[inline]
    fn die(&mut self, faces: &Faces) -> Result<Die, Error> {
        self.dice_rolled += 1;
        if self.chain.is_none() {
            DICE_ROLLED.check(self.dice_rolled)?;
        }
        let value: i64 = if *faces.start() < 0 {
            self.source.fudge()?.into()
        } else {
            self.source.die(*faces.end() as u32)?.into()
        };
        if !faces.contains(&value) {
            return Err(no_such_face(value, faces));
        }
        Ok(Die {
            value,
            face: value as i32,
            outcome: Outcome::Kept,
            mark: Mark::Die,
            exploded: false,
            joins_next: false,
        })
    }
}

#[cold]
fn no_such_face(value: i64, faces: &Faces) -> Error {
    let (first, last) = (faces.start(), faces.end());
    Error::custom(format!("A die with faces from {first} to {last} cannot show {value}."))
}

fn d20_mark(face: i64, modifiers: &Modifiers) -> Mark {
    let meets = |conditions: &[Condition]| conditions.iter().any(|it| it.matches(face));
    match face {
        20 => Mark::Crit,
        1 => Mark::Fumble,
        _ if meets(&modifiers.crit) => Mark::Crit,
        _ if meets(&modifiers.fumble) => Mark::Fumble,
        _ => Mark::Die,
    }
}

/// Keeps, drops and counts `dice`, noting what becomes of each, and gives their result.
fn score(dice: &mut [Die], scoring: &Scoring) -> i64 {
    if !scoring.selections.is_empty() {
        let mut ranked: SmallVec<[&mut Die; USUAL_DICE]> =
            dice.iter_mut().filter(|die| die.counts()).collect();
        ranked.sort_by_key(|die| die.value);
        let kept = scoring.kept(ranked.len() as u64);
        for (_, die) in (0..).zip(ranked).filter(|(rank, _)| !kept.contains(rank)) {
            die.outcome = Outcome::Dropped;
        }
        // The parts of a compounded die go with it.
        let mut next = Outcome::Kept;
        for die in dice.iter_mut().rev() {
            die.outcome = if die.joins_next { next } else { die.outcome };
            next = die.outcome;
        }
    }
    let counted = dice.iter_mut().filter(|die| die.counts());
    if scoring.tally.is_none() {
        return counted.map(|die| die.value).sum();
    }
    counted.fold(0, |count, die| {
        die.outcome = outcome(Ratio::whole(die.value), scoring);
        count + scoring.score_die(die.value)
    })
}

fn outcome(kept: Ratio, scoring: &Scoring) -> Outcome {
    match scoring.tally.map(|tally| (tally.score(kept), tally.of_failures)) {
        Some((1, false)) => Outcome::Success,
        Some((1, true) | (-1, _)) => Outcome::Failure,
        _ => Outcome::Kept,
    }
}
