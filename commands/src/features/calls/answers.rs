//! The rolls that answer a call, and closing it with them.

use volley_dice::Roll;
use volley_rules::{Line, Refusal, counted};

use super::counting::{self, Faces, Sides};
use super::{each, planned, purpose_line, roll_line};
use crate::command::{Act, Done};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::roll_text;
use crate::grammar::Words;
use crate::table::{Call, CallRoll, Face};
use crate::text::shortened;

/// How the note begins on a roll that the open call passes over.
pub(crate) const UNCOUNTED: &str = "It does not count";

/// The most dice that rerolls and explosions may add to a roll that answers a call.
const MAX_ADDED: usize = 300;

/// What the open call makes of the text of a `/roll`.
pub(crate) enum Answered {
    /// It was a unit's roll for a call on each, and has been made.
    Rolled(Done),
    /// This is to be rolled. For a bare `/roll`, it is the call's dice.
    Text(String),
}

pub(crate) fn answer(tx: &mut Transaction<'_>, text: &str) -> Result<Answered> {
    let call = tx.table.state.call.as_ref().filter(|_| tx.amending.is_none());
    Ok(match call.cloned() {
        Some(call) if call.is_for_each() => {
            each::answer(tx, &call, text)?.map_or(Answered::Text(text.to_owned()), Answered::Rolled)
        }
        Some(call) if text.is_empty() => Answered::Text(call.dice),
        _ => Answered::Text(text.to_owned()),
    })
}

/// Says that a roll does not count for the open call, if there is one, and why.
pub(crate) fn note_uncounted(tx: &mut Transaction<'_>, why: &str) {
    if let Some(call) = &tx.cx.table.state.call {
        let words = format!("{UNCOUNTED} for the call for {}: {why}.", call.dice);
        tx.reply.say(Line::new().faint(words));
    }
}

/// Counts a public roll toward the open call, or says why not. Its dice start at `first`.
pub(crate) fn count_roll(
    tx: &mut Transaction<'_>,
    roll: &Roll,
    first: usize,
    entered: bool,
) -> Result<Option<Act>, Refusal> {
    let (member, is_amendment) = (tx.member()?, tx.amending.is_some());
    let Some(call) = &tx.cx.table.state.call else { return Ok(None) };
    if call.is_for_each() {
        tx.reply.say(each::why_not(&tx.cx, call));
        return Ok(None);
    }
    // No one need type the call's DC again.
    let words = Words::new(&call.dice);
    let target = words.iter().find(|word| word.is_any(&["dc", "under"]));
    let spellings =
        [&call.dice[..]].into_iter().chain(target.map(|it| &call.dice[..it.span.start]));
    let is_called = spellings.flat_map(Roll::parse).any(|called| called.same_dice(roll));
    let has_grown = || tx.dice.rolled.len() - first > Sides::of(roll).0.len() + MAX_ADDED;
    let faults = [
        (!is_called, "these are other dice".to_owned()),
        (is_amendment, "it is an amended roll".to_owned()),
        (!entered && call.has_roll_of(&member.id), "only your first roll counts".to_owned()),
        (is_called && has_grown(), format!("it adds over {MAX_ADDED} dice")),
    ];
    if let Some((_, why)) = faults.into_iter().find(|(is_so, _)| *is_so) {
        note_uncounted(tx, &why);
        return Ok(None);
    }
    let dice = tx.dice.rolled.iter().skip(first);
    let dice = dice.map(|die| Face { sides: die.sides, face: die.face }).collect();
    let Some(call) = &mut tx.cx.table.state.call else { return Ok(None) };
    call.rolls.push(match entered {
        true => CallRoll { member: None, name: "Entered".to_owned(), dice },
        false => CallRoll { member: Some(member.id.clone()), name: member.name.clone(), dice },
    });
    let (have, need) = (call.rolls.len(), call.rule.people());
    if have < need {
        tx.reply.say(Line::new().faint(format!("It counts for the call: {have} of {need}.")));
        return Ok(None);
    }
    close(tx)
}

/// Closes the call with the rolls that it has, or drops it if it has none. In a call on each
/// unit, Volley rolls for the rest.
pub(crate) fn close_early(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    match &tx.table.state.call {
        None => refuse!("No vote or call is open here."),
        Some(call) if call.is_for_each() => each::close(tx).map(|()| None),
        Some(call) if !call.rolls.is_empty() => close(tx),
        Some(_) => {
            tx.table.state.call = None;
            tx.reply.heading("The call is dropped, with no rolls");
            Ok(None)
        }
    }
}

/// Closes a call whose time is up. If no one has rolled for its action, Volley does.
pub(crate) fn close_overdue(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    let unanswered = tx.table.state.call.take_if(|it| it.rolls.is_empty() && it.action.is_some());
    let Some(Call { opened, action: Some(action), .. }) = unanswered else {
        return close_early(tx);
    };
    tx.progress.results.push((opened, "No one rolled, so Volley did".to_owned()));
    tx.reply.heading("The call closes: no one rolled, so Volley does");
    planned::play(tx, &action, Vec::new())
}

fn close(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    let Some(call) = tx.table.state.call.take() else { return Ok(None) };
    let roll = Roll::parse(&call.dice)?;
    let faces = counting::faces_that_count(&call, &roll);
    let shown: Vec<String> = faces.iter().map(u32::to_string).collect();
    let rolls = counted(call.rolls.len(), "roll");
    let result = format!("Result: [{}], from {rolls}", shortened(&shown.join(", "), 80));
    tx.progress.results.push((call.opened, result));
    tx.reply.heading(format!("The call closes: {}", call.rule));
    if call.rolls.len() > 1 {
        tx.reply.extend(call.rolls.iter().map(roll_line));
    }
    if let Some(action) = &call.action {
        let alike = call.rolls.iter().find(|it| it.dice.len() == faces.len());
        let dice = alike.into_iter().flat_map(|roll| &roll.dice).zip(faces);
        return planned::play(tx, action, dice.map(|(die, face)| Face { face, ..*die }).collect());
    }
    let result = roll.roll(&mut Faces(faces.into_iter()))?;
    tx.reply.extend(purpose_line(&call));
    tx.reply.extend(roll_text::lines(&result, roll_text::ROOM / 2));
    Ok(None)
}
