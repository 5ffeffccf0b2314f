//! Calls: asking the channel for dice, and playing an action with them.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use volley_dice::{Roll, Source};
use volley_rules::{Action, Line, MemberId, Refusal, Role, UnitId, Viewer};

use super::{clock, votes};
use crate::grammar::spelling;
use crate::handlers::{actions, roll};
use crate::refuse;
use crate::run::Context;
use crate::table::Taking;
use crate::table::log::{Die, Kind};

const MAX_CALLED: usize = 80;

static CALL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)^(.+?)(?:\s+(first|(?:best|median)(?:\s*of)?\s*[0-9]+))?(?:\s+for\s+(.+))?$")
        .ok()
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    /// The entry that opened it.
    pub(super) opened: u64,
    pub(crate) dice: String,
    pub(super) taking: Taking,
    /// What it is for, in words.
    pub(super) purpose: Option<String>,
    pub(super) deed: Option<Deed>,
    pub(super) answers: Vec<Answer>,
}

/// An action that a vote or a call has a unit take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Deed {
    pub(super) unit: UnitId,
    pub(super) line: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Answer {
    /// `None` for a roll from elsewhere.
    pub(super) member: Option<MemberId>,
    pub(super) name: String,
    /// Each die's sides and face.
    pub(super) dice: Vec<(u32, u32)>,
}

pub(crate) fn call(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let found = CALL.as_ref().and_then(|pattern| pattern.captures(text));
    let part = |index: usize| Some(found.as_ref()?.get(index)?.as_str());
    let dice = part(1).unwrap_or(text);
    let roll = Roll::parse(dice).map_err(|error| roll::refusal(&error, dice, Some("call")))?;
    let words = dice.to_lowercase();
    if words.contains("best") || words.contains("median") {
        refuse!("Say how many rolls count, as in best of 3 or median of 5.");
    }
    let mut sides = Sides::default();
    roll.roll(&mut sides).ok();
    if sides.0.is_empty() || dice.chars().count() > MAX_CALLED {
        refuse!("A call is for dice, typed in at most {MAX_CALLED} characters.");
    }
    let taking = part(2).map_or(Ok(cx.table.record.config.call), str::parse)?;
    let (mut purpose, mut deed) = (part(3).map(|words| crate::shortened(words, 100)), None);
    if let Some(line) = part(3).filter(|line| crate::grammar::action::is_action(line)) {
        let (found, _) = Deed::read(cx, line, votes::shared_unit(cx).map(|unit| unit.id()))?;
        let needed: Vec<u32> = dice_of(cx, &found)?.into_iter().map(|(_, sides)| sides).collect();
        if !needed.starts_with(&sides.0) {
            let first =
                needed.first().map_or("no dice".to_owned(), |sides| format!("a d{sides} first"));
            refuse!(
                "Those are not the dice that the action starts with: it takes {first}, and {} in all.",
                needed.len()
            );
        }
        purpose = spelling::with_names(&found.line, cx.game(), &Viewer::Public);
        deed = Some(found);
    }
    open(cx, Call { opened: 0, dice: dice.to_owned(), taking, purpose, deed, answers: Vec::new() });
    clock::wake(cx);
    Ok(())
}

/// Plays a vote's winner: at once if it needs no dice, and otherwise when a call has gathered them.
pub(super) fn call_for(cx: &mut Context<'_>, deed: Deed) -> Result<(), Refusal> {
    // The channel rolls the unit's own dice, which come first. A defence or the damage is Volley's.
    let needed = dice_of(cx, &deed).unwrap_or_default();
    let Some(own @ [(_, sides), ..]) = needed.chunk_by(|left, right| left == right).next() else {
        return play(cx, &deed, Vec::new());
    };
    let (dice, taking) = (format!("{}d{sides}", own.len()), cx.table.record.config.call);
    let purpose = spelling::with_names(&deed.line, cx.game(), &Viewer::Public);
    open(cx, Call { opened: 0, dice, taking, purpose, deed: Some(deed), answers: Vec::new() });
    Ok(())
}

/// Counts a public roll toward the open call, if it is of the call's dice. Its dice start at `first`.
pub(crate) fn answer(
    cx: &mut Context<'_>,
    roll: &Roll,
    first: usize,
    entered: bool,
) -> Result<(), Refusal> {
    let member = cx.member()?;
    let is_called =
        |call: &&mut Call| Roll::parse(&call.dice).is_ok_and(|called| called.same_dice(roll));
    let Some(call) =
        cx.table.state.call.as_mut().filter(is_called).filter(|_| cx.notes.amends.is_none())
    else {
        return Ok(());
    };
    if !entered && call.answers.iter().any(|answer| answer.member.as_ref() == Some(&member.id)) {
        cx.draft.say(Line::new().faint("Only your first roll counts for the call."));
        return Ok(());
    }
    let dice =
        cx.dice.rolled.iter().skip(first).map(|Die(sides, face, ..)| (*sides, *face)).collect();
    call.answers.push(match entered {
        true => Answer { member: None, name: "Entered".to_owned(), dice },
        false => Answer { member: Some(member.id.clone()), name: member.name.clone(), dice },
    });
    let (have, need) = (call.answers.len(), call.taking.people());
    if have < need {
        cx.draft.say(format!("It counts for the call: {have} of {need}."));
        return Ok(());
    }
    close(cx)
}

/// Closes the call with the rolls that it has, or drops it if it has none.
pub(super) fn close_early(cx: &mut Context<'_>) -> Result<(), Refusal> {
    match &cx.table.state.call {
        None => refuse!("No vote or call is open here."),
        Some(call) if !call.answers.is_empty() => close(cx),
        Some(_) => {
            cx.table.state.call = None;
            cx.draft.heading("The call is dropped, with no rolls");
            Ok(())
        }
    }
}

fn open(cx: &mut Context<'_>, call: Call) {
    cx.draft
        .unposted
        .push(Line::new().strong(format!("A call for {} · {}", call.dice, call.taking)));
    cx.draft
        .unposted
        .extend(call.purpose.iter().map(|purpose| Line::from(format!("For: {purpose}"))));
    if cx.table.state.call.is_some() {
        cx.draft.say("The call before this one is dropped.");
    }
    cx.table.state.call = Some(Call { opened: cx.table.next_entry(), ..call });
}

fn close(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(call) = cx.table.state.call.take() else { return Ok(()) };
    let roll = Roll::parse(&call.dice)?;
    let faces = call.taken(&roll);
    cx.draft.heading(format!("The call closes: {}", call.taking));
    if call.answers.len() > 1 {
        cx.draft.extend(call.answers.iter().map(Answer::line));
    }
    match &call.deed {
        Some(deed) => play(cx, deed, faces),
        None => {
            let result = roll.roll(&mut Faces(faces.into_iter()))?;
            cx.draft
                .extend(call.purpose.iter().map(|purpose| Line::from(format!("For: {purpose}"))));
            cx.draft.extend(roll::lines(&result, roll::ROOM / 2));
            Ok(())
        }
    }
}

/// Has the unit act with `faces` and end its turn. If that is no longer legal, the GMs are told.
fn play(cx: &mut Context<'_>, deed: &Deed, faces: Vec<u32>) -> Result<(), Refusal> {
    let checked = dice_of(cx, deed).and_then(|_| action_of(cx, deed));
    match checked {
        Ok(mut action) => {
            action.done = true;
            (cx.notes.kind, cx.notes.unit) = (Kind::Game, Some(deed.unit));
            cx.dice.called = faces.into();
            let played = actions::perform(cx, deed.unit, &action);
            cx.dice.called.clear();
            played
        }
        Err(why) => {
            let gms = votes::ping_gms(cx);
            cx.draft.say(
                Line::from("It cannot be played. ")
                    .then(why.reason().clone())
                    .text(" ")
                    .then(gms)
                    .text(" decides what happens."),
            );
            Ok(())
        }
    }
}

fn action_of(cx: &Context<'_>, deed: &Deed) -> Result<Action, Refusal> {
    if spelling::with_names(&deed.line, cx.game(), &Viewer::Public).is_none() {
        refuse!("It names a unit that has left the field.");
    }
    Ok(Deed::read(cx, &deed.line, Some(deed.unit))?.1)
}

/// The dice that a deed takes, if it is legal now.
fn dice_of(cx: &Context<'_>, deed: &Deed) -> Result<Vec<(Role, u32)>, Refusal> {
    cx.game().dice_for(deed.unit, &action_of(cx, deed)?, &cx.table.record.config.rules)
}

impl Call {
    /// The faces that count. They are compared die by die where all rolled alike, and else by total.
    fn taken(&self, roll: &Roll) -> Vec<u32> {
        fn pick<T>(taking: Taking, mut ranked: Vec<T>) -> Option<T> {
            let index = if let Taking::Median(_) = taking {
                ranked.len().checked_sub(1)? / 2
            } else {
                ranked.len().checked_sub(1)?
            };
            Some(ranked.swap_remove(index))
        }
        let mut rolls: Vec<Vec<u32>> =
            self.answers.iter().map(|it| it.dice.iter().map(|die| die.1).collect()).collect();
        let count = rolls.first().map_or(0, Vec::len);
        let by_die = (0..count).filter_map(|index| {
            let mut faces: Vec<u32> =
                rolls.iter().filter_map(|faces| faces.get(index).copied()).collect();
            faces.sort_unstable();
            pick(self.taking, faces)
        });
        let by_die: Vec<u32> = by_die.collect();
        let total = |faces: &Vec<u32>| {
            let mut faces = Faces(faces.clone().into_iter());
            roll.roll(&mut faces).ok().filter(|_| faces.0.len() == 0).map(|report| report.totals())
        };
        if rolls.iter().all(|faces| faces.len() == count) && total(&by_die).is_some() {
            return by_die;
        }
        rolls.sort_by_cached_key(total);
        pick(self.taking, rolls).unwrap_or_default()
    }
}

impl Answer {
    pub(super) fn line(&self) -> Line {
        let faces: Vec<String> = self.dice.iter().map(|(_, face)| face.to_string()).collect();
        Line::new()
            .strong(&self.name)
            .text(format!(" [{}]", crate::shortened(&faces.join(", "), 80)))
    }
}

/// Dice that have already been rolled.
struct Faces(std::vec::IntoIter<u32>);

impl Source for Faces {
    fn die(&mut self, _: u32) -> Result<u32, volley_dice::Error> {
        self.0.next().ok_or_else(|| volley_dice::Error::custom("The call has too few dice."))
    }
}

/// Notes which dice are asked for, and gives each a middling face.
#[derive(Default)]
struct Sides(Vec<u32>);

impl Source for Sides {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        self.0.push(sides);
        Ok(sides.div_ceil(2))
    }
}
