//! `balance goblin 75%`: the number that brings the players' chance nearest to that.

use std::collections::BTreeMap;

use volley_rules::internal::Results;
use volley_rules::{Line, Side};

use super::dials::{self, Dial};
use super::line::{Goal, Plan};
use super::report::{self, percent};
use super::trials::Trials;
use crate::command::Answer;
use crate::context::Context;
use crate::error::{Failure, Result, refuse};
use crate::reply::Reply;
use crate::table::Table;

/// The fights that tell whether a number is too few or too many, and the share of the time that
/// is left which they may take.
const PROBE: (u64, f64) = (1_000, 0.08);

pub(super) fn find(
    cx: &Context<'_>,
    plan: &Plan,
    goal: &Goal,
    trials: &Trials<'_>,
) -> Result<Answer> {
    let dial = dials::of(cx, plan, goal)?;
    let (fewest, mut most) = dial.range();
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
        let table = match dial.table_with(count) {
            // Units that wait for another system also take up room.
            Err(Failure::Refused(_)) => {
                most = count.saturating_sub(1);
                continue;
            }
            table => table?,
        };
        let results = trials.play(&table, plan.fights.min(PROBE.0), PROBE.1)?;
        let is_enough = match dial.side() {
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
        let table = dial.table_with(count)?;
        let results = trials.play(&table, plan.fights, share)?;
        tried.insert(count, results.clone());
        if best.as_ref().is_none_or(|(.., so_far)| miss(&results) < miss(so_far)) {
            best = Some((count, table, results));
        }
    }
    let Some((count, table, results)) = best else {
        refuse!("The table has no room for another unit.")
    };
    let lead = verdict(&*dial, goal, count, &tried);
    let mut answer = report::answer(&table, plan, &results, Some(lead))?;
    // After other changes, the line would not make the fight that was simulated.
    let change = dial.change(count).filter(|_| plan.changes.is_empty());
    let button = |(label, line): (String, String)| cx.this_turn().button(&label, &line, &line);
    answer.reply.buttons.extend(change.and_then(button));
    Ok(answer)
}

/// The card that gives the number, and the chances at the numbers round it.
fn verdict(dial: &dyn Dial, goal: &Goal, count: usize, tried: &BTreeMap<usize, Results>) -> Reply {
    let mut reply = Reply::titled(format!(
        "Nearest to {}: {} {}",
        percent(goal.chance),
        dial.name(),
        dial.spelt(count)
    ));
    match dial.now() {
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
        Line::from(format!("{}:\u{a0}{}", dial.spelt(*count), percent(results.chance())))
    });
    reply.say(Line::join(each, " · "));
    reply
}
