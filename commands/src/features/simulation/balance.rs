//! `balance goblin 75%`: the number of one template that brings the players' chance nearest to that.

use std::collections::BTreeMap;

use volley_rules::internal::{MAX_UNITS, Results};
use volley_rules::{Line, Side, Unit, UnitId};

use super::line::{Goal, Plan};
use super::report::{self, percent};
use super::trials::Trials;
use super::{require_fight, suppose};
use crate::command::Answer;
use crate::context::{Context, Transaction};
use crate::error::{Failure, Result, refuse};
use crate::names::ADD;
use crate::reply::Reply;
use crate::table::Table;

/// The fights that tell whether a number is too few or too many, and the share of the time that
/// is left which they may take.
const PROBE: (u64, f64) = (1_000, 0.08);

/// How a fight is given more or fewer units of one template.
pub(super) struct Reinforcement<'c, 'a> {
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
    pub(super) fn new(cx: &'c Context<'a>, plan: &Plan, goal: &Goal) -> Result<Self> {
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

    /// The fewest and the most that the fight can have.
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

    /// The line that brings their number up to `count`, if it is not that high yet.
    fn line(&self, count: usize) -> Option<String> {
        let more = count.checked_sub(self.present.len()).filter(|more| *more > 0)?;
        Some(format!("{} {} x{more}", ADD.as_str(), self.text))
    }

    fn table_with(&self, count: usize) -> Result<Table> {
        let mut copy = Transaction::rehearsal(self.cx);
        for &spare in self.present.iter().skip(count) {
            copy.play_quietly(|play| play.remove(spare))?;
        }
        self.line(count).map_or(Ok(()), |line| suppose(&mut copy, &line, |_| None))?;
        Ok(copy.cx.table)
    }
}

pub(super) fn find(
    cx: &Context<'_>,
    plan: &Plan,
    goal: &Goal,
    trials: &Trials<'_>,
) -> Result<Answer> {
    let more = Reinforcement::new(cx, plan, goal)?;
    let (fewest, mut most) = more.range();
    let mut tried: BTreeMap<usize, Results> = BTreeMap::new();
    // The most that were too few, and the fewest that were enough.
    let (mut low, mut high): (Option<usize>, Option<usize>) = (None, None);
    loop {
        let count = match (low, high) {
            (None, None) => fewest,
            (Some(low), None) if low < most => (low * 2).clamp(low + 1, most),
            (Some(low), Some(high)) if high > low + 1 => low.midpoint(high),
            _ => break,
        };
        let table = match more.table_with(count) {
            // Units that wait for another system also take up room.
            Err(Failure::Refused(_)) => {
                most = count.saturating_sub(1);
                continue;
            }
            table => table?,
        };
        let results = trials.play(&table, plan.fights.min(PROBE.0), PROBE.1)?;
        let is_enough = match more.side {
            Side::Enemies => results.chance() <= goal.chance,
            Side::Players => results.chance() >= goal.chance,
        };
        *if is_enough || results.fights == 0 { &mut high } else { &mut low } = Some(count);
        tried.insert(count, results);
    }

    let mut best: Option<(usize, Table, Results)> = None;
    let miss = |results: &Results| (results.fights == 0, (results.chance() - goal.chance).abs());
    for (count, share) in [(low, if high.is_some() { 0.5 } else { 1.0 }), (high, 1.0)] {
        let Some(count) = count else { continue };
        let table = more.table_with(count)?;
        let results = trials.play(&table, plan.fights, share)?;
        tried.insert(count, results.clone());
        if best.as_ref().is_none_or(|(.., so_far)| miss(&results) < miss(so_far)) {
            best = Some((count, table, results));
        }
    }
    let Some((count, table, results)) = best else {
        refuse!("The table has no room for another unit.")
    };
    let lead = verdict(&more, goal, count, &tried);
    let mut answer = report::answer(&table, plan, &results, Some(lead))?;
    // After other changes, the line would not make the fight that was simulated.
    let line = more.line(count).filter(|_| plan.changes.is_empty());
    let label = format!("Add {} ×{}", more.name, count.saturating_sub(more.present.len()));
    answer.reply.buttons.extend(line.and_then(|line| cx.this_turn().button(&label, &line, &line)));
    Ok(answer)
}

/// The card that gives the number, and the chances at the numbers round it.
fn verdict(
    more: &Reinforcement<'_, '_>,
    goal: &Goal,
    count: usize,
    tried: &BTreeMap<usize, Results>,
) -> Reply {
    let mut reply =
        Reply::titled(format!("Nearest to {}: {} ×{count}", percent(goal.chance), more.name));
    match more.present.len() {
        0 => {}
        now if now == count => reply.say("That is as many as there are now."),
        now if now < count => {
            reply.say(format!("That is {} more than there are now.", count - now))
        }
        now => reply.say(format!("That is {} fewer than there are now.", now - count)),
    }
    let near = tried.range(..count).next_back().into_iter().chain(tried.range(count..).take(2));
    let near = near.filter(|(_, results)| results.fights > 0);
    let each = near.map(|(count, results)| {
        Line::from(format!("×{count}:\u{a0}{}", percent(results.chance())))
    });
    reply.say(Line::join(each, " · "));
    reply
}
