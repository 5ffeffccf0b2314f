//! Leaving a fight, and leaving the table.

use volley_rules::internal::Joint;
use volley_rules::{Fit, Line, Refusal};

use super::cast;
use super::changes::{after_unit, change_each};
use super::subject::{self, Subject};
use crate::command::{Command, Done, Secrecy};
use crate::completion::any_unit;
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::features::{actions, actor};
use crate::grammar::groups::{self, Fallen};
use crate::grammar::{Words, prose};
use crate::names::{FLEE, LEAVE, REMOVE, SET, UNDO};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(REMOVE, remove, "Take a unit off the table")
            .access(Access::Gm)
            .takes("unit", "UNITS [from the cast]")
            .details("One of a campaign's cast stays in that, unless it is removed from the cast.")
            .completes(|cx, text| after_unit(cx, text, |_, _, _| Vec::new()))
            .example("unit to remove, such as: stompa"),
        Command::rolls(FLEE, flee, "Take your unit out of the fight, unhurt")
            .takes("who", "[UNITS]")
            .completes(|cx, text| after_unit(cx, text, |_, _, _| Vec::new()))
            .hint("who flees, if not your own unit, such as: stompa")
            .details(format!(
                "It is done on your turn, and a GM names any. It counts as out until the fight \
                 ends. {SET} with out=no brings it back."
            )),
        Command::rolls(LEAVE, leave, "Take your unit off the table")
            .takes("unit", "[UNIT]")
            .completes(any_unit)
            .hint("which of your units leaves, such as: warhound"),
    ]
}

fn remove(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if let Some(name) = cast::to_dismiss(text).filter(|_| tx.campaign.is_some()) {
        return cast::dismiss(tx, name);
    }
    let fighter: Option<&str> = cast::to_release(text);
    if let Some(name) = fighter.filter(|_| tx.campaign.is_some())
        && let Some(done) = cast::release(tx, name)?
    {
        return Ok(done);
    }
    let subject = alone(tx, fighter.unwrap_or(text), Fallen::Included)?;
    if let Some(name) = fighter.filter(|_| tx.campaign.is_some() && !tx.game().is_running()) {
        let reason = "It is in no running fight. Without those words, it leaves this table.";
        return Err(Refusal::new(reason).with_example(REMOVE.with(name)).into());
    }
    change_each(tx, &subject, Joint::Leave, Secrecy::of_name, |play, unit| play.remove(unit))
}

/// The units of a text that names nothing else.
fn alone(cx: &Context<'_>, text: &str, fallen: Fallen) -> Result<Subject, Refusal> {
    let (mut words, names) = (Words::new(text), cx.unit_names());
    let is_list =
        words.iter().any(|word| word.is_any(&[",", "&"])) || groups::starts(&words, &names);
    let whole = names.best(words.text()).filter(|(fit, _)| *fit == Fit::Exact || !is_list);
    match whole.and_then(|_| names.pick(words.text()).ok()) {
        Some(unit) => Ok(Subject { units: vec![unit], is_telling: false }),
        None => {
            let subject = subject::take(cx, &mut words, 0, fallen)?;
            words.finish().map(|()| subject)
        }
    }
}

fn flee(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (named, story) = prose::split(text, &tx.unit_names());
    let words = Words::new(named);
    if words.first().is_none_or(|word| word.is_any(&["as", "done"])) {
        return actions::act(tx, FLEE, text);
    }
    if !tx.is_gm() {
        return actions::act(tx, FLEE, &format!("as {text}"));
    }
    let subject = alone(tx, named, Fallen::LeftOut)?;
    story.into_iter().for_each(|story| tx.reply.tell_prose(story));
    change_each(tx, &subject, Joint::Flee, Secrecy::of_name, |play, unit| play.flee(unit))
}

fn leave(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    words.eat(&["as"]);
    let named = (!words.is_empty()).then(|| tx.unit_names().pick(words.text())).transpose()?;
    if named.is_none() && tx.own_units().len() != 1 {
        match tx.own_units().len() {
            0 => refuse!("You have no unit at this table."),
            _ => refuse!("You play several units here. Name the one that leaves."),
        }
    }
    let unit = actor::choose(tx, named, LEAVE.as_str(), &tx.viewer())?;
    actor::check_control(tx, unit)?;
    let note = match unit.cast_id() {
        Some(_) => "It stays in the campaign's cast.".to_owned(),
        None => format!("A GM's {UNDO} brings it back."),
    };
    let note = unit.if_seen(Line::new().faint(note));
    let (subject, card) =
        (Subject { units: vec![unit.id()], is_telling: false }, tx.reply.next_card());
    let done =
        change_each(tx, &subject, Joint::Leave, Secrecy::of_name, |play, unit| play.remove(unit))?;
    tx.reply.small_print_on(card, note);
    Ok(done)
}
