//! A unit's stats, pools and state, as its system file has them.
//!
//! A sheet keeps each figure that follows from it alone. One that reads a pool, the round or dice
//! is live, and is worked out whenever it is read.

use std::sync::Arc;

use super::eval::{Eval, Scope, Who};
use super::gear::Gear;
use super::program::{Holding, Program};
use super::tree::Node;
use super::value::{Val, hash};
use super::vocabulary::{Meaning, spelt};
use crate::dice::bounded;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::field::Slot;
use crate::model::rulebook::Rulebook;
use crate::model::schema::Formulas;
use crate::model::sheet::{Figure, Sheet};
use crate::model::unit::Unit;
use crate::model::value::Value;
use crate::model::working::Working;

/// Among a sheet's conditions, an effect that is none of its system's.
const NO_CONDITION: u16 = u16::MAX;

/// A program as the formulas of its schema.
pub(super) struct FromFile(pub(super) Arc<Program>);

impl Eval<'_> {
    #[inline(always)]
    pub(super) fn stat(&mut self, who: Who<'_>, slot: Slot) -> Val {
        let figure = who.sheet.figure(slot);
        let is_number = matches!(self.program.stats[slot.0], Holding::Number(_));
        if is_number && !(figure.is_live | self.is_told | self.is_bare) {
            return Val::whole(figure.number);
        }
        self.any_stat(who, slot)
    }

    #[inline(never)]
    fn any_stat(&mut self, who: Who<'_>, slot: Slot) -> Val {
        self.note(who);
        let figure = who.sheet.figure(slot);
        match &self.program.stats[slot.0] {
            Holding::Number(_) if !figure.is_live => {
                Val::whole(if self.is_bare { figure.start } else { figure.number })
            }
            Holding::Number(node) => {
                Val::whole(self.opened(slot, |eval| eval.sum_up(who, slot, node)).unwrap_or(0))
            }
            Holding::Word(node) => match who.sheet.stats.given(slot) {
                Some(Value::Text(text)) => self.word(Val::word(hash(text)), text),
                _ => self
                    .opened(slot, |eval| eval.value(node, &Scope::alone(who, None)))
                    .unwrap_or(Val::ZERO),
            },
            Holding::Pool { .. } => self.left(who, slot),
            Holding::List(_) => Val::ZERO,
        }
    }

    #[inline(never)]
    pub(super) fn left(&mut self, who: Who<'_>, slot: Slot) -> Val {
        self.has_met_live = true;
        let (figure, lost) = (who.sheet.figure(slot), who.unit.map_or(0, |it| it.lost.get(slot)));
        if figure.is_live | self.is_told {
            return self.left_of_any(who, slot, lost);
        }
        Val::whole(figure.left(lost))
    }

    #[inline(never)]
    fn left_of_any(&mut self, who: Who<'_>, slot: Slot, lost: i64) -> Val {
        Val::whole(self.pool(who, slot).left(lost))
    }

    #[inline]
    pub(super) fn pool(&mut self, who: Who<'_>, slot: Slot) -> Figure {
        self.note(who);
        let figure = who.sheet.figure(slot);
        if figure.is_live { self.live_figure(who, slot).unwrap_or(figure) } else { figure }
    }

    #[inline(never)]
    fn live_figure(&mut self, who: Who<'_>, slot: Slot) -> Option<Figure> {
        self.opened(slot, |eval| eval.figure(who, slot))
    }

    /// Does some work on a stat, unless that has led back to it.
    fn opened<T>(&mut self, slot: Slot, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (word, bit) = (slot.0 / 64 % 4, 1 << (slot.0 % 64));
        self.fuel = self.fuel.checked_sub(1).filter(|_| self.open_stats[word] & bit == 0)?;
        let open_fields = std::mem::take(&mut self.open_fields);
        self.open_stats[word] |= bit;
        let result = work(self);
        self.open_stats[word] &= !bit;
        self.open_fields = open_fields;
        Some(result)
    }

    /// A stat's own number or its formula's, and then what gear and conditions add, in that order.
    fn sum_up(&mut self, who: Who<'_>, slot: Slot, node: &Node) -> i64 {
        let own = self.own_number(who, slot, node);
        if self.is_bare { own } else { bounded(own.saturating_add(self.added(who, slot))) }
    }

    fn own_number(&mut self, who: Who<'_>, slot: Slot, node: &Node) -> i64 {
        let given = who.sheet.stats.optional(slot).or(node.constant());
        bounded(given.unwrap_or_else(|| self.value(node, &Scope::alone(who, None)).floor()))
    }

    fn added(&mut self, who: Who<'_>, slot: Slot) -> i64 {
        let (program, sheet) = (self.program, who.sheet);
        let mut sum = sheet.figure(slot).boost;
        if !sheet.figure(slot).is_added_to {
            return sum;
        }
        for (adds, gear) in program.adders(sheet) {
            for (_, node) in adds.iter().filter(|(stat, _)| *stat == slot) {
                let had_met_dice = std::mem::take(&mut self.has_met_dice);
                let amount = self.value(node, &Scope::alone(who, gear)).floor();
                // Where nothing is rolled, as on a sheet, it is left out whole.
                if !self.has_met_dice || self.roller.is_some() {
                    sum = sum.saturating_add(amount);
                }
                self.has_met_dice |= had_met_dice;
            }
        }
        sum
    }

    fn bare<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_bare = std::mem::replace(&mut self.is_bare, true);
        let result = work(self);
        self.is_bare = was_bare;
        result
    }

    fn figure(&mut self, who: Who<'_>, slot: Slot) -> Figure {
        let old = who.sheet.figure(slot);
        match &self.program.stats[slot.0] {
            Holding::Number(node) => {
                let start = self.bare(|eval| eval.own_number(who, slot, node));
                Figure { number: self.sum_up(who, slot, node), start, ..old }
            }
            Holding::Pool { max: Some(max), start } => {
                let own = self.bare(|eval| eval.own_number(who, slot, max));
                let number = bounded(own + old.boost).max(0);
                Figure { number, start: start.map_or(number, |start| start.min(number)), ..old }
            }
            Holding::Pool { max: None, start } => {
                let start = who.sheet.stats.optional(slot).or(*start).unwrap_or(0);
                Figure { start, is_endless: true, ..old }
            }
            Holding::Word(_) | Holding::List(_) => old,
        }
    }
}

impl Program {
    /// The `adds` of a sheet's gear and then of its conditions, each in the order gained.
    fn adders<'a>(
        &'a self,
        sheet: &'a Sheet,
    ) -> impl Iterator<Item = (&'a [(Slot, Node)], Option<&'a Gear>)> {
        let gear = sheet.held.iter().filter_map(|held| self.gear(&held.thing));
        let conditions =
            sheet.conditions.iter().filter_map(|it| self.conditions.get(usize::from(*it)));
        gear.map(|gear| (&gear.adds[..], Some(gear)))
            .chain(conditions.map(|it| (&it.adds[..], None)))
    }

    /// The words of a stat that is a list.
    #[inline]
    pub(super) fn listed<'a>(&'a self, sheet: &'a Sheet, stat: Slot) -> &'a [Name] {
        match (sheet.stats.given(stat), &self.stats[stat.0]) {
            (Some(Value::List(words)), _) | (_, Holding::List(words)) => words,
            _ => &[],
        }
    }

    /// The condition of this name, in any spelling.
    pub(super) fn condition(&self, name: &str) -> Option<u16> {
        let meanings = &self.vocabulary.meanings;
        match meanings.get(name).or_else(|| meanings.get(&spelt(name)))? {
            Meaning::Condition(index) => Some(*index),
            _ => None,
        }
    }

    /// Works out these of a sheet's figures, and whether its unit can fight.
    fn settle(&self, sheet: &mut Sheet, slots: &[Slot]) {
        let condition =
            |effect: &Effect| effect.condition.as_ref().and_then(|_| self.condition(&effect.name));
        sheet.conditions =
            sheet.effects.iter().map(|it| condition(it).unwrap_or(NO_CONDITION)).collect();
        for slot in slots {
            let figure = sheet.figure_mut(*slot);
            *figure = Figure { boost: figure.boost, is_live: true, ..Figure::default() };
        }
        let added = self.adders(sheet).flat_map(|(adds, _)| adds).map(|(slot, _)| *slot);
        for slot in added.collect::<smallvec::SmallVec<[Slot; 16]>>() {
            sheet.figure_mut(slot).is_added_to = true;
        }
        for slot in slots {
            let old = sheet.figure(*slot);
            if let (Holding::Number(node), false) = (&self.stats[slot.0], old.is_added_to)
                && let Some(own) = sheet.stats.optional(*slot).or(node.constant()).map(bounded)
            {
                let number = bounded(own.saturating_add(old.boost));
                *sheet.figure_mut(*slot) = Figure { number, start: own, is_live: false, ..old };
                continue;
            }
            let (mut eval, who) = (Eval::new(self, None, 0), Who { sheet, unit: None });
            let figure = eval.live_figure(who, *slot).unwrap_or_default();
            *sheet.figure_mut(*slot) = Figure { is_live: eval.has_met_live, ..figure };
        }
        sheet.outlook.fitness =
            [false, true].map(|has_health| self.foreseen_fitness(sheet, has_health));
    }

    /// What one of a unit's own formulas comes to.
    #[inline]
    pub(super) fn work_out_for(&self, unit: &Unit, node: &Node) -> i64 {
        Eval::new(self, None, unit.round.number)
            .value(node, &Scope::alone(Who::unit(unit), None))
            .floor()
    }
}

impl Formulas for FromFile {
    fn work_out(&self, _: &Sheet, _: Slot, _: Working) -> Option<Working> {
        None
    }

    fn settle(&self, sheet: &mut Sheet) -> bool {
        self.0.settle(sheet, &self.0.working_order);
        true
    }

    fn settle_conditions(&self, sheet: &mut Sheet) -> bool {
        let program = &*self.0;
        let gear = sheet.held.iter().filter_map(|held| program.gear(&held.thing));
        // What gear adds by a formula may follow a condition too.
        let is_enough = gear.flat_map(|it| &it.adds).all(|(_, node)| node.constant().is_some());
        if is_enough {
            program.settle(sheet, &program.follow_conditions);
        }
        is_enough
    }

    fn live_figure(&self, unit: &Unit, stat: Slot) -> Option<Figure> {
        Eval::new(&self.0, None, unit.round.number).live_figure(Who::unit(unit), stat)
    }

    fn is_out(&self, unit: &Unit) -> Option<bool> {
        self.0.out.as_ref().map(|out| self.0.work_out_for(unit, out) != 0)
    }

    fn is_down(&self, unit: &Unit) -> bool {
        self.0.down.as_ref().is_some_and(|down| self.0.work_out_for(unit, down) != 0)
    }

    fn keeps_out(&self, effect: &Effect) -> bool {
        let index = effect.condition.as_ref().and_then(|_| self.0.condition(&effect.name));
        index.is_some_and(|index| self.0.conditions[usize::from(index)].is_fatal)
    }

    fn define(&self, effect: &mut Effect) -> bool {
        let Some(index) = self.0.condition(&effect.name) else { return false };
        let condition = &self.0.conditions[usize::from(index)];
        (effect.name, effect.skip) = (condition.name.clone(), effect.skip || condition.skips);
        effect.condition.get_or_insert_default();
        true
    }

    fn deeds(&self, unit: &Unit) -> Vec<(Name, Vec<String>)> {
        self.0.describe_deeds(unit)
    }

    fn moving_pools(&self) -> &[Slot] {
        &self.0.moving_pools
    }

    fn is_quiet(&self, stat: Slot) -> bool {
        self.0.quiet.contains(&stat)
    }

    fn rulebook(&self) -> Option<&Rulebook> {
        Some(&self.0.book)
    }
}
