//! A call on each player's unit, for a roll that reads its own stats. It holds up no turn.

use volley_rules::internal::listed;
use volley_rules::{Line, MemberId, Refusal, Side, Span, Unit, UnitId, Viewer};

use super::counting::Sides;
use crate::command::{Done, Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::controls::ButtonStyle;
use crate::error::{Result, refuse};
use crate::features::macros::Macros;
use crate::features::unit_rolls::UnitRoll;
use crate::features::{actor, roll_text};
use crate::grammar::Words;
use crate::names::{CALL, JOIN, ROLL, VOTE_CLOSE};
use crate::reply::{Reply, ValidFor};
use crate::table::{Call, UnitCall, UnitResult, sight};

pub(super) const EACH: &str = "each";

/// The most dice for one unit. Volley may have to roll for a whole table at once.
const MAX_DICE: usize = 30;

/// The units that a call for `dice` is on. Each must be able to make that roll.
pub(super) fn units(cx: &Context<'_>, dice: &str) -> Result<Vec<UnitCall>> {
    let mut units = sight::side(cx.game(), Side::Players, &Viewer::Public);
    units.retain(|unit| unit.is_active() && (unit.owner().is_some() || unit.is_shared()));
    if units.is_empty() {
        let reason = "No player has a unit standing here, so there is no one to call on.";
        return Err(Refusal::new(reason).with_example(JOIN).into());
    }
    let macros = Macros::of_table(cx)?;
    for unit in &units {
        let (roll, _) = macros.parse_for(dice, units.len(), unit).map_err(|error| {
            let why = roll_text::refusal_for(CALL, &error, dice).reason().clone();
            Refusal::new(Line::from(format!("For {}: ", unit.name())).then(why))
        })?;
        if roll.is_secret() {
            refuse!("Only open rolls answer a call, so it cannot be secret.");
        }
        if !(1..=MAX_DICE).contains(&Sides::of(&roll).0.len()) {
            refuse!("A call on each unit is for 1 to {MAX_DICE} dice.");
        }
        if roll.roll(&mut Sides::default())?.totals().len() != 1 {
            refuse!("A call on each unit is for one roll, with one total.");
        }
    }
    Ok(units.iter().map(|unit| UnitCall { unit: unit.id(), result: None }).collect())
}

/// Pings the players whom the open call is on.
pub(super) fn summon(tx: &mut Transaction<'_>) {
    let Transaction { cx, reply, .. } = tx;
    let Some(call) = &cx.table.state.call else { return };
    let own = call.awaited(cx.game()).into_iter().filter(|unit| !unit.is_shared());
    let mut players: Vec<&MemberId> = own.filter_map(Unit::owner).collect();
    players.sort_unstable();
    players.dedup();
    players.retain(|player| Some(*player) != cx.player());
    if !players.is_empty() {
        let mentions = Line::join(players.into_iter().map(|it| reply.ping(it).into()), " ");
        let purpose = call.purpose.as_ref().map(|it| format!(" for {it}")).unwrap_or_default();
        reply.alert(mentions.text(format!(" roll {}{purpose}", call.dice)));
    }
}

/// Rolls for the member's units, if `text` asks for the call's roll: bare, or in the call's words.
pub(super) fn answer(tx: &mut Transaction<'_>, call: &Call, text: &str) -> Result<Option<Done>> {
    let mut words = Words::new(text);
    let named = words.iter().rposition(|word| word.is("as")).map(|at| words.cut(at..usize::MAX));
    if !is_its_roll(call, &text[words.span()]) {
        return Ok(None);
    }
    let named = named.map(|name| tx.unit_names().pick(name.text_of(1..name.len())));
    let units = match named.transpose().and_then(|named| rollers(tx, call, named)) {
        Ok(units) => units,
        // Typed in full it is a roll in its own right, which then says why it does not count.
        Err(_) if !words.is_empty() => return Ok(None),
        Err(why) => return Err(why.into()),
    };
    let names = listed(units.iter().map(Unit::name));
    tx.reply.heading(format!("{} rolls for {names}", tx.member()?.name));
    let (macros, mut totals, mut secrecy) = (Macros::of_table(tx)?, Vec::new(), Secrecy::Open);
    for unit in &units {
        let result = roll(tx, &macros, (&call.dice, units.len()), unit)?;
        totals.push(result.total);
        secrecy = if result.is_secret { Secrecy::Secret } else { secrecy };
    }
    let awaited = tx.table.state.call.as_ref().map(|call| call.awaited(tx.cx.game()).len());
    match awaited.unwrap_or(0) {
        0 => close(tx)?,
        left => tx.reply.small_print(Line::new().faint(format!("The call waits for {left} more."))),
    }
    Ok(Some(Done::logged(Event::Rolled { totals, act: None }, secrecy)))
}

/// Why a roll that was made beside the open call does not count for it.
pub(super) fn why_not(cx: &Context<'_>, call: &Call) -> Line {
    let is_awaited = cx.player().is_some_and(|member| call.waits_on(member, cx.game()));
    let line = Line::new().faint(format!("It does not count for the call for {}", call.dice));
    match is_awaited {
        true => line.faint(". Answer that with a bare ").code(ROLL).faint("."),
        false => line.faint(", which waits for no unit of yours."),
    }
}

/// Rolls for the units that have not, and lists who passed.
pub(super) fn close(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    let Some(call) = tx.table.state.call.clone() else { return Ok(()) };
    let late: Vec<Unit> = call.awaited(tx.game()).into_iter().cloned().collect();
    if !late.is_empty() {
        tx.reply.heading(format!("Volley rolls for {}", listed(late.iter().map(Unit::name))));
        let macros =
            Macros::of_table(tx).map_err(|_| Refusal::new("Volley could not read its store."))?;
        for unit in &late {
            let has_entered = tx.dice.has_entered();
            match roll(tx, &macros, (&call.dice, late.len()), unit) {
                Err(why) if has_entered => return Err(why),
                // A stat that has gone since must not keep the call open for ever.
                Err(why) => {
                    let cover = format!("{} cannot make this roll.", unit.name());
                    tx.reply.say(unit.veil(why.reason().clone(), cover));
                }
                Ok(_) => {}
            }
        }
    }
    let Some(call) = tx.table.state.call.take() else { return Ok(()) };
    let open = call.each.iter().filter_map(|it| it.result.as_ref().filter(|it| !it.is_secret));
    let passes: Vec<bool> = open.filter_map(|result| result.has_passed).collect();
    let verdict = match passes.len() {
        0 => "all have rolled".to_owned(),
        all => format!("{} of {all} passed", passes.iter().filter(|it| **it).count()),
    };
    tx.reply.heading(format!("The call closes: {verdict}"));
    tx.reply.extend(super::purpose_line(&call));
    tx.reply.extend(standings(&tx.cx, &call));
    tx.progress.results.push((call.opened, format!("Result: {verdict}")));
    Ok(())
}

/// What the board of an open call on each unit has below its title.
pub(super) fn tally(cx: &Context<'_>, call: &Call, reply: &mut Reply) {
    reply.extend(standings(cx, call));
    let awaited = call.awaited(cx.game());
    reply.say(format!("To roll: {}", listed(awaited.into_iter().map(Unit::name))));
    let closes = cx.table.record.clock.closes(call.opened);
    reply.extend(closes.map(|it| Line::from("Volley rolls for the rest ").span(Span::Time(it))));
    reply.spell_buttons(Line::new().code(ROLL).text(" rolls for your unit."));
    let valid_for = ValidFor::Vote(call.opened);
    let roll = valid_for.button("Roll", ROLL.as_str(), ROLL.as_str());
    reply.buttons.extend(roll.map(|button| button.styled(ButtonStyle::Primary)));
    let close = match cx.table.state.votes.is_empty() {
        true => VOTE_CLOSE.into(),
        false => VOTE_CLOSE.with(format!("#{}", call.opened)),
    };
    reply.buttons.extend(valid_for.button("Close", &close, &close));
}

/// Whether `typed` is nothing, or the call's roll, with or without the number to reach.
fn is_its_roll(call: &Call, typed: &str) -> bool {
    let packed = |text: &str| text.to_lowercase().replace(' ', "");
    let (typed, called) = (packed(typed), packed(&call.dice));
    let is_goal = |rest: &str| ["dc", "under"].iter().any(|word| rest.starts_with(word));
    typed.is_empty() || called.strip_prefix(&typed).is_some_and(|it| it.is_empty() || is_goal(it))
}

/// The units that the member rolls for: the one named, or all their own, or else a shared one.
fn rollers(cx: &Context<'_>, call: &Call, named: Option<UnitId>) -> Result<Vec<Unit>, Refusal> {
    let (awaited, member) = (call.awaited(cx.game()), &cx.member()?.id);
    if let Some(unit) = named.map(|id| cx.game().unit(id)).transpose()? {
        if !unit.is_shared() {
            actor::check_control(cx, unit)?;
        }
        if !awaited.iter().any(|it| it.id() == unit.id()) {
            refuse!("The call for {} does not wait for {}.", call.dice, unit.name());
        }
        return Ok(vec![unit.clone()]);
    }
    let own = awaited.iter().filter(|unit| unit.owner() == Some(member) && !unit.is_shared());
    let own: Vec<Unit> = own.map(|unit| (*unit).clone()).collect();
    match awaited.iter().find(|unit| unit.is_shared()) {
        _ if !own.is_empty() => Ok(own),
        Some(shared) => Ok(vec![(*shared).clone()]),
        None => {
            let names = listed(awaited.iter().map(|unit| unit.name()));
            let reason = format!("The call for {} waits only for {names}.", call.dice);
            let lines = awaited.iter().map(|it| ROLL.with(format!("as {}", it.name())));
            Err(lines
                .take(2)
                .fold(Refusal::new(reason), Refusal::with_example)
                .with_example(VOTE_CLOSE))
        }
    }
}

/// Makes one of so many rolls of `dice`, tells it, and keeps it in the call.
fn roll(
    tx: &mut Transaction<'_>,
    macros: &Macros,
    (dice, rolls): (&str, usize),
    unit: &Unit,
) -> Result<UnitResult, Refusal> {
    let roll = UnitRoll::new(tx, macros, dice, unit, rolls)?;
    let total = roll.report.totals().first().copied().unwrap_or(0);
    let result = UnitResult { total, has_passed: roll.has_passed(), is_secret: roll.is_secret };
    tx.reply.extend(roll.lines);
    let parts = tx.table.state.call.iter_mut().flat_map(|call| &mut call.each);
    parts.filter(|it| it.unit == unit.id()).for_each(|it| it.result = Some(result.clone()));
    Ok(result)
}

/// Who has passed and who has failed, with their totals.
fn standings(cx: &Context<'_>, call: &Call) -> Vec<Line> {
    let results = call.each.iter().filter_map(|part| {
        Some((sight::unit(cx.game(), part.unit, &Viewer::Public)?, part.result.as_ref()?))
    });
    let mut lines = Vec::new();
    for (label, has_passed) in [("Passed", Some(true)), ("Failed", Some(false)), ("Rolled", None)] {
        let those = results.clone().filter(|(_, it)| !it.is_secret && it.has_passed == has_passed);
        let names: Vec<String> =
            those.map(|(unit, it)| format!("{} ({})", unit.name(), it.total)).collect();
        let line = Line::new().strong(label).text(format!(": {}", names.join(", ")));
        lines.extend((!names.is_empty()).then_some(line));
    }
    for (unit, result) in results.filter(|(_, result)| result.is_secret) {
        let verdict = result.has_passed.map_or("rolled", |it| if it { "passed" } else { "failed" });
        let known = format!("{} {verdict} ({})", unit.name(), result.total);
        let cover = format!("{} rolled in secret", unit.name());
        lines.push(Line::new().secret(unit.owner(), known.into(), cover.into()));
    }
    lines
}
