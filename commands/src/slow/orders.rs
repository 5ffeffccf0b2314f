//! Orders: private lines that a unit carries out when it comes up, or when its time runs out.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use volley_rules::{Action, Game, Library, Line, MemberId, Refusal, Unit, UnitId, Verb, Viewer};

use super::clock;
use crate::catalogue::first_word;
use crate::grammar::action::Phrase;
use crate::grammar::spelling;
use crate::handlers::actions;
use crate::refuse;
use crate::run::{Context, Delivery};
use crate::stored::is_default;

const MAX_ORDERS: usize = 8;

static GUARD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)^if\s+(.*?)([a-z_]+)\s*(<=|>=|!=|==|=|<|>|≤|≥)\s*(-?[0-9]{1,10})(?:\s*[:,]|\s+then\s|\s)\s*(.+)$").ok()
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Orders {
    #[serde(skip_serializing_if = "is_default")]
    next: Vec<Order>,
    #[serde(skip_serializing_if = "is_default")]
    default: Vec<Order>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Order {
    /// Whose permission it runs with.
    by: MemberId,
    guard: Option<Guard>,
    line: String,
}

/// `if hull < 3`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Guard {
    /// Whose stat it is, if not the ordered unit's.
    unit: Option<UnitId>,
    stat: String,
    comparison: String,
    number: i64,
}

pub(crate) fn orders(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (is_default, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("default") => (true, rest),
        _ => (false, text),
    };
    let (word, rest) = first_word(text);
    let clears = word.eq_ignore_ascii_case("clear");
    if text.is_empty() || clears || word.eq_ignore_ascii_case("as") {
        let only_default = is_default || first_word(rest).0.eq_ignore_ascii_case("default");
        let rest = if clears { rest.trim_start_matches("default").trim() } else { text };
        let (unit, _) =
            actions::resolve(cx, Phrase::new("done", rest, cx.game(), &cx.viewer())?, true)?;
        if !clears {
            cx.delivery = Delivery::Whispered;
            return show(cx, unit);
        }
        let orders = cx.table.state.orders.entry(unit).or_default();
        *orders = Orders {
            next: if only_default { orders.next.clone() } else { Vec::new() },
            default: Vec::new(),
        };
        return confirm(cx, unit);
    }

    let lines: Vec<&str> =
        text.split(';').flat_map(steps).map(str::trim).filter(|line| !line.is_empty()).collect();
    if !(1..=MAX_ORDERS).contains(&lines.len()) {
        refuse!("Leave from 1 to {MAX_ORDERS} orders, parted by semicolons.");
    }
    let (mut unit, mut list) = (None, Vec::new());
    let phrases = lines.iter().map(|line| {
        let (guard, line) = Guard::read(cx, line)?;
        Ok((guard, Phrase::of_line(line, cx.game(), &cx.viewer())?))
    });
    let phrases = phrases.collect::<Result<Vec<(Option<Guard>, Phrase<'_>)>, Refusal>>()?;
    let named = phrases.iter().find_map(|(_, phrase)| phrase.actor);
    for (guard, mut phrase) in phrases {
        phrase.actor = phrase.actor.or(named);
        let (actor, parsed) = actions::resolve(cx, phrase, true)?;
        if *unit.get_or_insert(actor) != actor {
            refuse!("Orders are for one unit at a time.");
        }
        if let Some(guard) = &guard {
            guard.holds(cx.game(), actor, &cx.viewer())?;
        }
        list.push(Order { by: cx.member()?.id.clone(), guard, line: parsed.pinned });
    }
    let Some(unit) = unit else { return Ok(()) };
    let orders = cx.table.state.orders.entry(unit).or_default();
    *(if is_default { &mut orders.default } else { &mut orders.next }) = list;
    if !is_default {
        clock::note_return(cx);
    }
    confirm(cx, unit)
}

/// Runs the orders left for this turn, if there are any. An illegal one leaves the turn to the owner.
pub(super) fn carry_out(cx: &mut Context<'_>, unit: UnitId) -> Result<bool, Refusal> {
    let list = cx.table.state.orders.get_mut(&unit).map(|orders| std::mem::take(&mut orders.next));
    let Some(list) = list.filter(|list| !list.is_empty()) else { return Ok(false) };
    cx.draft.heading(format!("{} follows orders", cx.game().unit(unit)?.name()));
    let round = cx.game().round();
    if run(cx, unit, &list)? {
        end_turn(cx, unit, round)?;
    }
    Ok(true)
}

/// Plays a turn for someone who is not there: their default orders run, or it passes.
pub(super) fn stand_in(cx: &mut Context<'_>, unit: UnitId) -> Result<(), Refusal> {
    let list =
        cx.table.state.orders.get(&unit).map(|orders| orders.default.clone()).unwrap_or_default();
    cx.draft.say(if list.is_empty() { "The turn passes." } else { "Its default orders run." });
    let round = cx.game().round();
    run(cx, unit, &list)?;
    end_turn(cx, unit, round)
}

/// Runs orders until the turn ends. False if an illegal one stopped the rest.
fn run(cx: &mut Context<'_>, unit: UnitId, list: &[Order]) -> Result<bool, Refusal> {
    let round = cx.game().round();
    for order in list {
        if !is_in_turn(cx, unit, round) {
            break;
        }
        match legal(cx, unit, order) {
            Ok(None) => {}
            Ok(Some(action)) => actions::perform(cx, unit, &action)?,
            Err(refusal) => {
                let unit = cx.table.state.game.unit(unit)?;
                let owner = cx.draft.ping(unit.owner().unwrap_or(&order.by));
                // A GM's order may name what players do not know of.
                let reason = match cx.table.record.gms.contains(&order.by) && !is_public(cx, order)
                {
                    true => Line::new().secret(None, refusal.reason().clone(), Line::new()),
                    false => unit.veil(refusal.reason().clone(), ""),
                };
                cx.draft.say(
                    Line::from(owner)
                        .text(", an order was illegal, so the rest are dropped. ")
                        .then(reason),
                );
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The action of an order, unless its guard does not hold.
fn legal(cx: &Context<'_>, id: UnitId, order: &Order) -> Result<Option<Action>, Refusal> {
    let (game, record, unit) = (cx.game(), &cx.table.record, cx.game().unit(id)?);
    let by_gm = record.gms.contains(&order.by) || record.gms.is_empty();
    if !by_gm && (unit.owner() != Some(&order.by) || unit.is_shared()) {
        refuse!("Whoever left it no longer plays {}.", unit.name());
    }
    let viewer = Viewer::Player(order.by.clone());
    if let Some(guard) = &order.guard
        && !guard.holds(game, id, if by_gm { &Viewer::Gm } else { &viewer })?
    {
        return Ok(None);
    }
    if spelling::with_names(&order.line, game, &viewer).is_none() {
        refuse!("It names a unit that is not on the field.");
    }
    let action =
        Phrase::of_line(&order.line, game, &viewer)?.resolve(game, unit, &viewer, false)?.action;
    if let Some(deed) = actions::needs_trust(&action).filter(|_| record.config.wary && !by_gm) {
        refuse!("This table has trust=off, so only a GM can {deed}.");
    }
    game.check(id, &action, &record.config.rules)?;
    Ok(Some(action))
}

/// Parts `attack then shields` in two. After a guard, `then` only stands for the colon.
fn steps(line: &str) -> Vec<&str> {
    let is_guarded = first_word(line).0.eq_ignore_ascii_case("if");
    if is_guarded { vec![line] } else { line.split(" then ").collect() }
}

fn is_public(cx: &Context<'_>, order: &Order) -> bool {
    spelling::with_names(&order.line, cx.game(), &Viewer::Public).is_some()
}

fn is_in_turn(cx: &Context<'_>, unit: UnitId, round: u32) -> bool {
    cx.game().round() == round && cx.game().unit(unit).is_ok_and(Unit::is_up)
}

fn end_turn(cx: &mut Context<'_>, unit: UnitId, round: u32) -> Result<(), Refusal> {
    if is_in_turn(cx, unit, round) {
        let mut report = cx.play_quietly(|play| play.act(unit, &Action::new(Verb::Done)))?;
        cx.notes.actors.push(unit);
        // That the turn ends has been said. What follows from it has not.
        report.lines.iter_mut().take(1).for_each(|heading| *heading = Line::new());
        cx.draft.report(&mut report);
    }
    Ok(())
}

fn confirm(cx: &mut Context<'_>, unit: UnitId) -> Result<(), Refusal> {
    show(cx, unit)?;
    cx.confide();
    Ok(())
}

fn show(cx: &mut Context<'_>, id: UnitId) -> Result<(), Refusal> {
    let (game, viewer) = (&cx.table.state.game, cx.viewer());
    let (unit, orders) =
        (game.unit(id)?, cx.table.state.orders.get(&id).cloned().unwrap_or_default());
    cx.draft.heading(format!("Orders for {}", unit.name()));
    for (label, list) in [("Next turn", &orders.next), ("By default", &orders.default)] {
        let lines = list.iter().map(|order| {
            let guard = order.guard.as_ref().map(Guard::spelt).unwrap_or_default();
            let line = spelling::with_names(&format!("{guard}{}", order.line), game, &viewer);
            Line::new()
                .code(line.unwrap_or_else(|| "an order about a unit that has gone".to_owned()))
        });
        let lines = if list.is_empty() { Line::from("none") } else { Line::join(lines, "; ") };
        cx.draft.say(Line::new().strong(label).text(": ").then(lines));
    }
    if unit.is_up() && !orders.next.is_empty() {
        cx.draft.say(format!("{} is up now: they wait for the turn after this one.", unit.name()));
    }
    Ok(())
}

impl Orders {
    /// Takes back the orders that an amended entry ran, unless there are newer ones.
    pub(crate) fn reinstate(&mut self, old: Self) {
        if self.next.is_empty() {
            self.next = old.next;
        }
    }

    /// Drops what was meant for the next turn of a fight that has ended.
    pub(super) fn forget_next_turn(&mut self) {
        self.next.clear();
    }
}

impl Guard {
    /// The guard that `line` starts with, if any, and the rest of it.
    fn read<'t>(cx: &Context<'_>, line: &'t str) -> Result<(Option<Self>, &'t str), Refusal> {
        if !first_word(line).0.eq_ignore_ascii_case("if") {
            return Ok((None, line));
        }
        let Some(found) = GUARD.as_ref().and_then(|pattern| pattern.captures(line)) else {
            refuse!(
                "A guard is a stat, a comparison and a number, then a colon: if hull < 3: shields."
            );
        };
        let [whose, stat, comparison, number, rest] = found.extract().1;
        let whose =
            whose.trim().trim_end_matches('.').trim_end_matches("'s").trim_end_matches("’s");
        let is_own = whose.is_empty() || whose.eq_ignore_ascii_case("my");
        let unit = (!is_own).then(|| cx.game().unit_names(&cx.viewer()).pick(whose)).transpose()?;
        let (stat, comparison) = (stat.to_lowercase(), comparison.to_owned());
        Ok((Some(Self { unit, stat, comparison, number: number.parse().unwrap_or(0) }), rest))
    }

    fn holds(&self, game: &Game, ordered: UnitId, viewer: &Viewer) -> Result<bool, Refusal> {
        let unit = game.unit(self.unit.unwrap_or(ordered))?;
        if !unit.is_known_to(viewer) {
            refuse!("A guard cannot test a hidden unit's stats.");
        }
        let value = match unit.number_named(&self.stat) {
            Some(value) => value,
            None if self.stat == "round" => game.round().into(),
            None if Library::is_setting(game.system(), &self.stat) => {
                refuse!("{} is not a number.", self.stat)
            }
            None => return Err(Library::setting_names(game.system()).unknown(&self.stat)),
        };
        Ok(match self.comparison.as_str() {
            "<" => value < self.number,
            ">" => value > self.number,
            "<=" | "≤" => value <= self.number,
            ">=" | "≥" => value >= self.number,
            "!=" => value != self.number,
            _ => value == self.number,
        })
    }

    fn spelt(&self) -> String {
        let whose = self.unit.map(|unit| format!("{unit} ")).unwrap_or_default();
        format!("if {whose}{} {} {}: ", self.stat, self.comparison, self.number)
    }
}
