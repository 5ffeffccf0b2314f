//! Calls: asking the channel for dice, and playing an action with them.

mod answers;
mod counting;
mod each;
pub(super) mod planned;

use std::sync::LazyLock;

use regex::Regex;
use volley_dice::Roll;
use volley_rules::{Line, Refusal, Span, fold};

pub(super) use self::answers::{
    Answered, UNCOUNTED, answer, close_early, close_overdue, count_roll, note_uncounted,
};
use self::counting::Sides;
use super::actions::complete::{acting_unit, whole_line};
use super::roll_text;
use crate::command::{Act, Command, Done, Event};
use crate::completion::{finish_from, finish_with, owned};
use crate::context::{Context, Transaction};
use crate::controls::ButtonStyle;
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::grammar::{Words, duration};
use crate::names::{CALL, ROLL, UNDO, VOTE_CLOSE};
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::table::{Call, CallRoll, PlannedAction};
use crate::text::{first_word, shortened};

const MAX_CALLED: usize = 80;
const MAX_PURPOSE: usize = 100;

/// The most dice in a call. Every roll that answers it is kept until it closes.
const MAX_DICE: usize = 100;

static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?i)^(.+?)(?:\s+(each|first|(?:bo|(?:best|median)(?:\s*of)?\s*)[0-9]+|(?:best|median) of [a-z]+))?(?:\s+for\s+(.+))?$",
    )
    .ok()
});

/// The `best of 3 dc 60` that means `dc 60 best of 3`.
static LATE_TARGET: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)(\s+(?:bo|(?:best|median) of )[0-9a-z]+)(\s+(?:dc|under)\s*[0-9]+)").ok()
});

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(CALL, call, "Ask the channel for rolls")
            .access(Access::Gm)
            .takes("dice", "EXPR [first or best of N or median of N or each] [for LINE]")
            .completes(complete)
            .example("dice and whose roll counts, such as: 1d100 best of 3")
            .details(
                "Each member's first public roll of those dice counts, and so does each that \
                 you enter with rolled. With each, every player's unit makes the roll with its own \
                 stats, and no one waits for it. A rule alone changes the open call's, and cancel drops it.",
            ),
    ]
}

fn call(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if let Some(done) = revise(tx, text)? {
        return Ok(done);
    }
    let ordered = LATE_TARGET.as_ref().map(|pattern| pattern.replace(text, "$2$1"));
    let text = ordered.as_deref().unwrap_or(text);
    let found = PATTERN.as_ref().and_then(|pattern| pattern.captures(text));
    let part = |index: usize| Some(found.as_ref()?.get(index)?.as_str());
    let dice = part(1).unwrap_or(text);
    if dice.chars().count() > MAX_CALLED {
        refuse!("A call is for dice, typed in at most {MAX_CALLED} characters.");
    }
    let (first, rest) = first_word(dice);
    let is_each = |word: &str| word.eq_ignore_ascii_case(each::EACH);
    let leads = is_each(first) && part(2).is_none();
    let mut call = Call {
        opened: tx.table.next_entry(),
        dice: if leads { rest } else { dice }.to_owned(),
        rule: tx.table.record.config.call,
        purpose: part(3).map(|words| shortened(words, MAX_PURPOSE)),
        action: None,
        rolls: Vec::new(),
        each: Vec::new(),
    };
    if leads || part(2).is_some_and(is_each) {
        refuse_unread(&call.dice, part(3))?;
        if let Some(turn) = tx.table.state.call.as_ref().filter(|it| it.action.is_some()) {
            let reason = format!(
                "A table has one call, and the one for {} plays a turn. Finish that first.",
                turn.dice
            );
            return Err(Refusal::new(reason).with_example(ROLL.with(&turn.dice)).into());
        }
        call.each = each::units(tx, &call.dice)?;
        open(tx, call)?;
        each::summon(tx);
        tx.end_unattended_pause();
        return Ok(Done::openly(Event::Changed));
    }
    let roll = Roll::parse(dice).map_err(|error| {
        // A roll that reads a stat is one for each unit.
        let line = CALL.with(format!("{dice} {}", each::EACH));
        roll_text::refusal_for(CALL, &error, dice).with_example(line)
    })?;
    if roll.is_secret() {
        refuse!("Only open rolls answer a call, so it cannot be secret.");
    }
    refuse_unread(dice, part(3))?;
    let sides = Sides::of(&roll);
    if sides.0.is_empty() {
        refuse!("A call is for dice, typed in at most {MAX_CALLED} characters.");
    }
    if sides.0.len() > MAX_DICE {
        refuse!("A call is for at most {MAX_DICE} dice, with those that it is likely to add.");
    }
    call.rule = part(2).map_or(Ok(call.rule), str::parse)?;
    if let Some(line) = part(3).filter(|line| planned::starts(line)) {
        let found = planned::read(tx, line, planned::shared_unit(tx).map(|unit| unit.id()))?;
        let needed = planned::callable_dice(tx, &found)?;
        if !needed.starts_with(&sides.0) {
            let first =
                needed.first().map_or("no dice".to_owned(), |sides| format!("a d{sides} first"));
            refuse!(
                "Those are not the dice that the action starts with: it takes {first}, and {} \
                 in all.",
                needed.len()
            );
        }
        (call.purpose, call.action) = (planned::spelt(tx, &found), Some(found));
    }
    open(tx, call)?;
    tx.reply.extend(roll_text::note(&roll));
    tx.end_unattended_pause();
    Ok(Done::openly(Event::Changed))
}

pub(super) fn has_no_dice(roll: &Roll) -> bool {
    Sides::of(roll).0.is_empty()
}

/// Drops the open call, or gives it another rule, if that is all that `text` says.
fn revise(tx: &mut Transaction<'_>, text: &str) -> Result<Option<Done>> {
    let Some(call) = tx.cx.table.state.call.as_mut() else { return Ok(None) };
    if ["cancel", "off"].contains(&fold(text).as_str()) {
        tx.cx.table.state.call = None;
        tx.reply.heading("The call is dropped");
        return Ok(Some(Done::openly(Event::Changed)));
    }
    let Some(rule) = text.parse().ok().filter(|_| !call.is_for_each()) else { return Ok(None) };
    // Or a GM could pick the rule that suits the dice.
    if !call.rolls.is_empty() {
        refuse!("The call has rolls already, so its rule stays.");
    }
    call.rule = rule;
    tx.reply.heading(format!("The call for {} is now {rule}", call.dice));
    Ok(Some(Done::openly(Event::Changed)))
}

/// Refuses words after the dice that would be a comment, but were meant as a rule.
fn refuse_unread(dice: &str, purpose: Option<&str>) -> Result<(), Refusal> {
    let (words, lowered) = (Words::new(dice), dice.to_lowercase());
    let has_count =
        matches!(&words[..], [.., of, count] if of.is_any(&["of", "first"]) && count.is_count());
    if has_count || lowered.contains("best") || lowered.contains("median") {
        refuse!("Say which rolls count: first, best of 3 or median of 5, with any number.");
    }
    // In `jump 10m` it is a distance.
    let is_time = |text: &str| duration::parse_duration(text).is_some() && !text.ends_with('m');
    if duration::ending(dice).is_some_and(is_time) || purpose.is_some_and(is_time) {
        refuse!("A call takes no duration. It closes when it has its rolls, or with {VOTE_CLOSE}.");
    }
    Ok(())
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    if let Some(at) = text.find(" for ") {
        let unit = planned::shared_unit(cx).or_else(|| acting_unit(cx, ""));
        let could_be = |line: &str| planned::is_playable(cx, line, unit.map(|it| it.id()));
        return finish_from(text, at + " for".len(), |line| whole_line(cx, unit, line, could_be));
    }
    finish_with(text, |head| match head.split_whitespace().count() {
        0 => owned(&["1d20", "2d20", "1d100"]),
        1 => owned(&["first", "best of 3", "median of 3", each::EACH, "dc 15 each"]),
        3 => owned(&[each::EACH]),
        _ => Vec::new(),
    })
}

/// Plays a vote's winner: at once if it needs no dice, and otherwise when a call has gathered them.
pub(super) fn call_for(
    tx: &mut Transaction<'_>,
    action: PlannedAction,
) -> Result<Option<Act>, Refusal> {
    let own = planned::own_dice(tx, &action);
    if own.is_empty() {
        return planned::play(tx, &action, Vec::new());
    }
    let alike = own.chunk_by(|left, right| left == right);
    let dice: Vec<String> = alike.map(|dice| format!("{}d{}", dice.len(), dice[0])).collect();
    let call = Call {
        opened: tx.table.next_entry(),
        dice: dice.join("+"),
        rule: tx.table.record.config.call,
        purpose: planned::spelt(tx, &action),
        action: Some(action),
        rolls: Vec::new(),
        each: Vec::new(),
    };
    open(tx, call).map(|()| None)
}

/// What the channel sees of a call.
pub(super) fn tally(cx: &Context<'_>, call: &Call, is_open: bool) -> Reply {
    let mut reply = Reply::titled(title(call));
    reply.extend(purpose_line(call));
    if is_open && call.is_for_each() {
        each::tally(cx, call, &mut reply);
    } else if is_open {
        reply.extend(call.rolls.iter().map(roll_line));
        let (line, (have, need)) = (ROLL.with(&call.dice), (call.rolls.len(), call.rule.people()));
        reply.say(format!("{have} of {need} so far. Anyone can roll."));
        let closes = cx.table.record.clock.closes(call.opened);
        reply.extend(closes.map(|it| Line::from("Closes ").span(Span::Time(it))));
        reply.spell_buttons(Line::new().code(&line));
        let roll = ValidFor::Always.button(&format!("Roll {}", call.dice), &line, &line);
        reply.buttons.extend(roll.map(|button| button.styled(ButtonStyle::Primary)));
    }
    reply
}

/// A table has one call. One on each unit is finished first, since its rolls are still wanted.
fn open(tx: &mut Transaction<'_>, call: Call) -> Result<(), Refusal> {
    if tx.table.state.call.as_ref().is_some_and(Call::is_for_each) {
        each::close(tx)?;
    }
    tx.reply.log_only([Line::new().strong(title(&call))].into_iter().chain(purpose_line(&call)));
    match tx.table.state.call.replace(call) {
        Some(Call { action: Some(_), purpose: Some(action), .. }) => {
            let words = format!("The call before this one is dropped, with its action: {action}");
            let how = Line::from(". To keep that, ")
                .code(UNDO)
                .text(" this and give ")
                .code(CALL)
                .text(" a rule alone.");
            tx.reply.say(Line::from(words).then(how));
        }
        Some(_) => tx.reply.say(Line::new().faint("The call before this one is dropped.")),
        None => {}
    }
    Ok(())
}

fn title(call: &Call) -> String {
    match call.is_for_each() {
        true => format!("A call for {} · {}", call.dice, each::EACH),
        false => format!("A call for {} · {}", call.dice, call.rule),
    }
}

fn purpose_line(call: &Call) -> Option<Line> {
    call.purpose.as_ref().map(|purpose| format!("For: {purpose}").into())
}

fn roll_line(roll: &CallRoll) -> Line {
    let faces: Vec<String> = roll.dice.iter().map(|die| die.face.to_string()).collect();
    Line::new().strong(&roll.name).text(format!(" [{}]", shortened(&faces.join(", "), 80)))
}
