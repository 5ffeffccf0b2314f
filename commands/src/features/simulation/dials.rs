//! What a fight can be balanced by: how many it has of one template, or some units' health.

use volley_rules::internal::{MAX_UNITS, listed};
use volley_rules::{Side, Unit, UnitId};

use super::line::{Goal, Plan};
use super::{require_fight, suppose, wording};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::names::{ADD, SET};
use crate::table::Table;

/// The most health that is tried, as a multiple of what a unit has.
const MOST_TIMES: usize = 20;

/// A number that makes one side stronger as it grows.
pub(super) trait Dial {
    fn name(&self) -> &str;

    fn side(&self) -> Side;

    fn now(&self) -> usize;

    /// The least and the most that the fight can have.
    fn range(&self) -> (usize, usize);

    fn spelt(&self, number: usize) -> String;

    fn table_with(&self, number: usize) -> Result<Table>;

    /// A button's label, and its line, that would give the real table that number.
    fn change(&self, number: usize) -> Option<(String, String)>;
}

/// The one that a goal names.
pub(super) fn of<'c>(cx: &'c Context<'_>, plan: &Plan, goal: &Goal) -> Result<Box<dyn Dial + 'c>> {
    let (units, rest) = wording::subject(&goal.template, cx.game());
    let Some(first) = units.first().filter(|_| cx.game().rules().is_health(rest)) else {
        return Ok(Box::new(Reinforcement::new(cx, plan, goal)?));
    };
    require_fight(cx, cx.game(), plan)?;
    let (name, now) = (listed(units.iter().map(|it| it.name())), first.health().1.max(1) as usize);
    Ok(Box::new(Toughness { cx, name, whom: wording::ids(&units), side: first.side(), now }))
}

/// How some units are given more or less health.
struct Toughness<'c, 'a> {
    cx: &'c Context<'a>,
    name: String,
    /// Their ids.
    whom: String,
    side: Side,
    now: usize,
}

impl Toughness<'_, '_> {
    fn line(&self, health: usize) -> String {
        SET.with(format!("{} max_hp={health} hp={health}", self.whom))
    }
}

impl Dial for Toughness<'_, '_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn side(&self) -> Side {
        self.side
    }

    fn now(&self) -> usize {
        self.now
    }

    fn range(&self) -> (usize, usize) {
        (1, self.now * MOST_TIMES)
    }

    fn spelt(&self, health: usize) -> String {
        format!("{health}\u{a0}hp")
    }

    fn table_with(&self, health: usize) -> Result<Table> {
        let mut copy = Transaction::rehearsal(self.cx);
        suppose(&mut copy, &self.line(health), |_| None)?;
        Ok(copy.cx.table)
    }

    fn change(&self, health: usize) -> Option<(String, String)> {
        (health != self.now).then(|| (format!("Set {}", self.spelt(health)), self.line(health)))
    }
}

/// How a fight is given more or fewer units of one template.
struct Reinforcement<'c, 'a> {
    cx: &'c Context<'a>,
    /// What follows `/add`, with a place if the fight has places.
    text: String,
    name: String,
    side: Side,
    /// Those that stand there already, which count towards the number.
    present: Vec<UnitId>,
}

impl<'c, 'a> Reinforcement<'c, 'a> {
    /// Refuses if even with them there would be no fight.
    fn new(cx: &'c Context<'a>, plan: &Plan, goal: &Goal) -> Result<Self> {
        let (mut copy, units) = (Transaction::rehearsal(cx), cx.game().arrivals());
        suppose(&mut copy, &format!("{} {}", ADD.as_str(), goal.template), |_| None)?;
        let mut added = copy.game().arrivals().iter().filter(|it| cx.game().unit(it.id()).is_err());
        let (Some(model), None) = (added.next(), added.next()) else {
            refuse!("Name one template to balance, with no count: the count is what it finds.");
        };
        let beside = || units.iter().filter(|it| it.side() == model.side() && !it.is_out());
        let is_like = |it: &&Unit| it.template() == model.template() && it.owner().is_none();
        // A unit with no place could strike from anywhere.
        let place = beside().filter(is_like).chain(beside()).find_map(Unit::position);
        let text = match place.filter(|_| model.position().is_none()) {
            Some(place) => format!("{} at {place}", goal.template),
            None => goal.template.clone(),
        };
        let (name, present) =
            (model.template().to_owned(), beside().filter(is_like).map(Unit::id).collect());
        let more = Self { cx, text, name, side: model.side(), present };
        require_fight(cx, &more.table_with(more.range().0)?.state.game, plan)?;
        Ok(more)
    }

    /// The line that brings their number up to `count`, if it is not that high yet.
    fn line(&self, count: usize) -> Option<String> {
        let more = count.checked_sub(self.present.len()).filter(|more| *more > 0)?;
        Some(format!("{} {} x{more}", ADD.as_str(), self.text))
    }
}

impl Dial for Reinforcement<'_, '_> {
    fn name(&self) -> &str {
        &self.name
    }

    fn side(&self) -> Side {
        self.side
    }

    fn now(&self) -> usize {
        self.present.len()
    }

    fn range(&self) -> (usize, usize) {
        let units = self.cx.game().arrivals();
        let is_other = |it: &Unit| {
            it.side() == self.side && it.is_active() && !self.present.contains(&it.id())
        };
        (
            usize::from(!units.iter().any(is_other)),
            MAX_UNITS.saturating_sub(units.len()) + self.present.len(),
        )
    }

    fn spelt(&self, count: usize) -> String {
        format!("×{count}")
    }

    fn table_with(&self, count: usize) -> Result<Table> {
        let mut copy = Transaction::rehearsal(self.cx);
        for &spare in self.present.iter().skip(count) {
            copy.play_quietly(|play| play.remove(spare))?;
        }
        self.line(count).map_or(Ok(()), |line| suppose(&mut copy, &line, |_| None))?;
        Ok(copy.cx.table)
    }

    fn change(&self, count: usize) -> Option<(String, String)> {
        let line = self.line(count)?;
        Some((format!("Add {} ×{}", self.name, count - self.present.len()), line))
    }
}
