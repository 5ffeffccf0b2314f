//! Calls: asking the channel for dice, and playing an action with them.

mod counting;
pub(super) mod planned;

use std::sync::LazyLock;

use regex::Regex;
use volley_dice::Roll;
use volley_rules::{Line, Refusal, Viewer, counted};

use self::counting::{Faces, Sides};
use super::actions::complete::{acting_unit, whole_line};
use super::roll_text;
use crate::command::{Act, Command, Done, Event};
use crate::completion::{finish_from, finish_with, owned};
use crate::context::{Context, Transaction};
use crate::controls::ButtonStyle;
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::grammar::{Words, duration, spelling};
use crate::names::{CALL, CommandName, ROLL, VOTE_CLOSE};
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::table::{Call, CallRoll, CallRule, Face, PlannedAction};
use crate::text::shortened;

const MAX_CALLED: usize = 80;

/// The most dice in a call. Every roll that answers it is kept until it closes.
const MAX_DICE: usize = 100;

/// The most dice that rerolls and explosions may add to a roll that answers a call.
const MAX_ADDED: usize = 300;

static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)^(.+?)(?:\s+(first|(?:best|median)(?:\s*of)?\s*[0-9]+))?(?:\s+for\s+(.+))?$")
        .ok()
});

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(CALL, call, "Ask the channel for rolls")
            .access(Access::Gm)
            .takes("dice", "EXPR [first or best of N or median of N] [for LINE]")
            .completes(complete)
            .example("dice and whose roll counts, such as: 1d100 best of 3")
            .details(
                "Each member's first public roll of those dice counts, and so does each that \
                 you enter with rolled.",
            ),
    ]
}

fn call(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let found = PATTERN.as_ref().and_then(|pattern| pattern.captures(text));
    let part = |index: usize| Some(found.as_ref()?.get(index)?.as_str());
    let dice = part(1).unwrap_or(text);
    let roll = Roll::parse(dice).map_err(|error| roll_text::refusal_for(CALL, &error, dice))?;
    if roll.is_secret() {
        refuse!("Only open rolls answer a call, so it cannot be secret.");
    }
    refuse_unread(dice, part(3))?;
    let sides = Sides::of(&roll);
    if sides.0.is_empty() || dice.chars().count() > MAX_CALLED {
        refuse!("A call is for dice, typed in at most {MAX_CALLED} characters.");
    }
    if sides.0.len() > MAX_DICE {
        refuse!("A call is for at most {MAX_DICE} dice, with those that it is likely to add.");
    }
    let rule = part(2).map_or(Ok(tx.table.record.config.call), str::parse)?;
    let (mut purpose, mut action) = (part(3).map(|words| shortened(words, 100)), None);
    if let Some(line) = part(3).filter(|line| CommandName::starts_action(line)) {
        let (found, _) = planned::read(tx, line, planned::shared_unit(tx).map(|unit| unit.id()))?;
        let needed: Vec<u32> =
            planned::dice_of(tx, &found)?.into_iter().map(|(_, sides)| sides).collect();
        if !needed.starts_with(&sides.0) {
            let first =
                needed.first().map_or("no dice".to_owned(), |sides| format!("a d{sides} first"));
            refuse!(
                "Those are not the dice that the action starts with: it takes {first}, and {} \
                 in all.",
                needed.len()
            );
        }
        purpose = spelling::with_names(&found.line, tx.game(), &Viewer::Public);
        action = Some(found);
    }
    open(tx, dice.to_owned(), rule, purpose, action);
    tx.reply.extend(roll_text::note(&roll));
    tx.end_unattended_pause();
    Ok(Done::openly(Event::Changed))
}

/// Refuses words after the dice that would be a comment, but were meant as a rule.
fn refuse_unread(dice: &str, purpose: Option<&str>) -> Result<(), Refusal> {
    let (words, lowered) = (Words::new(dice), dice.to_lowercase());
    let has_count = matches!(&words[..], [.., of, count] if of.is("of") && count.is_count());
    if has_count || lowered.contains("best") || lowered.contains("median") {
        refuse!("Say which rolls count: first, best of 3 or median of 5, with any number.");
    }
    let mut endings = (words.len().saturating_sub(2).max(1)..words.len())
        .map(|start| words.text_of(start..words.len()));
    // In `jump 10m` it is a distance.
    let is_time = |text: &str| duration::parse_duration(text).is_some() && !text.ends_with('m');
    if endings.any(is_time) || purpose.is_some_and(is_time) {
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
        1 => owned(&["first", "best of 3", "median of 3"]),
        _ => Vec::new(),
    })
}

/// Plays a vote's winner: at once if it needs no dice, and otherwise when a call has gathered them.
pub(super) fn call_for(
    tx: &mut Transaction<'_>,
    action: PlannedAction,
) -> Result<Option<Act>, Refusal> {
    // The channel rolls the unit's own dice, which come first. A defence or the damage is Volley's.
    let needed = planned::dice_of(tx, &action).unwrap_or_default();
    let Some(own @ [(_, sides), ..]) = needed.chunk_by(|left, right| left == right).next() else {
        return planned::play(tx, &action, Vec::new());
    };
    let (dice, rule) = (format!("{}d{sides}", own.len()), tx.table.record.config.call);
    let purpose = spelling::with_names(&action.line, tx.game(), &Viewer::Public);
    open(tx, dice, rule, purpose, Some(action));
    Ok(None)
}

/// Counts a public roll toward the open call, if it is of the call's dice. Its dice start
/// at `first`.
pub(super) fn count_roll(
    tx: &mut Transaction<'_>,
    roll: &Roll,
    first: usize,
    entered: bool,
) -> Result<Option<Act>, Refusal> {
    let (member, is_amendment) = (tx.member()?, tx.amending.is_some());
    let is_called =
        |call: &&mut Call| Roll::parse(&call.dice).is_ok_and(|called| called.same_dice(roll));
    let Some(call) = tx.cx.table.state.call.as_mut().filter(is_called).filter(|_| !is_amendment)
    else {
        return Ok(None);
    };
    if !entered && call.has_roll_of(&member.id) {
        tx.reply.say(Line::new().faint("Only your first roll counts for the call."));
        return Ok(None);
    }
    if tx.dice.rolled.len() - first > Sides::of(roll).0.len() + MAX_ADDED {
        let why = format!("A roll that adds over {MAX_ADDED} dice does not count for the call.");
        tx.reply.say(Line::new().faint(why));
        return Ok(None);
    }
    let dice = tx
        .dice
        .rolled
        .iter()
        .skip(first)
        .map(|die| Face { sides: die.sides, face: die.face })
        .collect();
    call.rolls.push(match entered {
        true => CallRoll { member: None, name: "Entered".to_owned(), dice },
        false => CallRoll { member: Some(member.id.clone()), name: member.name.clone(), dice },
    });
    let (have, need) = (call.rolls.len(), call.rule.people());
    if have < need {
        tx.reply.say(format!("It counts for the call: {have} of {need}."));
        return Ok(None);
    }
    close(tx)
}

/// Closes the call with the rolls that it has, or drops it if it has none.
pub(super) fn close_early(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    match &tx.table.state.call {
        None => refuse!("No vote or call is open here."),
        Some(call) if !call.rolls.is_empty() => close(tx),
        Some(_) => {
            tx.table.state.call = None;
            tx.reply.heading("The call is dropped, with no rolls");
            Ok(None)
        }
    }
}

/// What the channel sees of an open call.
pub(super) fn tally(call: &Call, is_open: bool) -> Reply {
    let mut reply = Reply::titled(title(call));
    reply.extend(purpose_line(call));
    if !is_open {
        return reply;
    }
    reply.extend(call.rolls.iter().map(roll_line));
    let line = ROLL.with(&call.dice);
    reply.say(format!("{} of {} so far. Anyone can roll.", call.rolls.len(), call.rule.people()));
    reply.spell_buttons(Line::new().code(&line));
    let roll = ValidFor::Always.button(&format!("Roll {}", call.dice), &line, &line);
    reply.buttons.extend(roll.map(|button| button.styled(ButtonStyle::Primary)));
    reply
}

fn open(
    tx: &mut Transaction<'_>,
    dice: String,
    rule: CallRule,
    purpose: Option<String>,
    action: Option<PlannedAction>,
) {
    let call =
        Call { opened: tx.table.next_entry(), dice, rule, purpose, action, rolls: Vec::new() };
    tx.reply.log_only([Line::new().strong(title(&call))].into_iter().chain(purpose_line(&call)));
    if tx.table.state.call.replace(call).is_some() {
        tx.reply.say("The call before this one is dropped.");
    }
}

fn close(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    let Some(call) = tx.table.state.call.take() else { return Ok(None) };
    let roll = Roll::parse(&call.dice)?;
    let faces = counting::faces_that_count(&call, &roll);
    let shown: Vec<String> = faces.iter().map(u32::to_string).collect();
    let rolls = counted(call.rolls.len(), "roll");
    tx.progress.call_result =
        Some(format!("Result: [{}], from {rolls}", shortened(&shown.join(", "), 80)));
    tx.reply.heading(format!("The call closes: {}", call.rule));
    if call.rolls.len() > 1 {
        tx.reply.extend(call.rolls.iter().map(roll_line));
    }
    if let Some(action) = &call.action {
        return planned::play(tx, action, faces);
    }
    let result = roll.roll(&mut Faces(faces.into_iter()))?;
    tx.reply.extend(purpose_line(&call));
    tx.reply.extend(roll_text::lines(&result, roll_text::ROOM / 2));
    Ok(None)
}

fn title(call: &Call) -> String {
    format!("A call for {} · {}", call.dice, call.rule)
}

fn purpose_line(call: &Call) -> Option<Line> {
    call.purpose.as_ref().map(|purpose| format!("For: {purpose}").into())
}

fn roll_line(roll: &CallRoll) -> Line {
    let faces: Vec<String> = roll.dice.iter().map(|die| die.face.to_string()).collect();
    Line::new().strong(&roll.name).text(format!(" [{}]", shortened(&faces.join(", "), 80)))
}
