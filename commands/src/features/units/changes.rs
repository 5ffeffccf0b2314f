//! A GM's changes to a unit that is at the table.

use volley_dice::Expr;
use volley_rules::internal::Joint;
use volley_rules::{Fit, Line, Play, Refusal, Unit, UnitId, Viewer};

use super::groups::{self, Fallen};
use super::subject::{self, Amount, DIRECT, Subject};
use super::{effects, stats};
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{finish_with, ids, owned, unit_words};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::grammar::name::{self, Of};
use crate::grammar::settings::Keys;
use crate::grammar::{Words, spelling};
use crate::names::{DAMAGE, EFFECT, GIVE, HEAL, REMOVE, SET};
use crate::outcome::Completion;
use crate::table::sight;
use volley_rules::internal::keys::{self as key};

const FULL: &str = "full";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(REMOVE, remove, "Take a unit off the table")
            .access(Access::Gm)
            .takes("unit", "UNITS")
            .completes(|cx, text| after_unit(cx, text, |_, _, _| Vec::new()))
            .example("unit to remove, such as: stompa"),
        Command::rolls(SET, set, "Correct anything about a unit")
            .access(Access::Gm)
            .takes("changes", "UNITS stat=value …")
            .completes(|cx, text| {
                after_unit(cx, text, |unit, _, head| stats::words(cx, unit, head))
            })
            .example("unit and what to change, such as: stompa hp=3")
            .details(
                "hp=3 sets what is left, max_hp=8 the maximum, and hp+=1 adds. Also takes name, \
                 side, owner, pos, hidden, shared, reserve and initiative.",
            )
            .amendable(Amendable::Change),
        Command::rolls(GIVE, give, "Hand out gear, or take it away")
            .access(Access::Gm)
            .takes("gift", "UNITS THING [on GEAR] [stat=+N …] [off]")
            .completes(complete_give)
            .example("unit and gear, such as: stompa rokkits")
            .details("In DestinyQuest, an unknown name with bonuses or abilities is new gear.")
            .amendable(Amendable::Change),
        Command::rolls(DAMAGE, damage, "Deal damage, through shields and armour unless direct")
            .access(Access::Gm)
            .takes("damage", "UNITS EXPR [LABEL] [direct]")
            .completes(|cx, text| complete_amount(cx, text, &[DIRECT]))
            .example("unit and how much, such as: stompa 2d6")
            .details("UNITS is one, or a list: “Ada and Dorn”, “all goblins”, “all enemies”.")
            .amendable(Amendable::Change),
        Command::rolls(HEAL, heal, "Restore health")
            .access(Access::Gm)
            .takes("healing", "UNITS EXPR [LABEL] or full")
            .completes(|cx, text| complete_amount(cx, text, &[]))
            .example("unit and how much, such as: stompa 5")
            .amendable(Amendable::Change),
        Command::rolls(EFFECT, effects::effect, "Put a condition on a unit, or take it off")
            .access(Access::Gm)
            .takes("effect", "UNITS NAME [turns=N or rounds=N] [skip] [stat=+N …] [off]")
            .completes(effects::complete)
            .example("unit and condition, such as: stompa burning rounds=2 damage=1d4")
            .details(
                "Also takes damage=EXPR, heal=EXPR, rolls=-2, temp=8 and blocks=WEAPON. One with \
                 turns or rounds also ends with the fight, unless it is lasting.",
            )
            .amendable(Amendable::Change),
    ]
}

fn remove(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (mut words, names) = (Words::new(text), tx.unit_names());
    let is_list =
        words.iter().any(|word| word.is_any(&[",", "&"])) || subject::starts_group(&words, &names);
    let whole = names.best(words.text()).filter(|(fit, _)| *fit == Fit::Exact || !is_list);
    let subject = match whole.and_then(|_| names.pick(words.text()).ok()) {
        Some(unit) => Subject { units: vec![unit], is_telling: false },
        None => {
            let subject = subject::take(tx, &mut words, 0, Fallen::Included)?;
            words.finish().map(|()| subject)?
        }
    };
    change_each(tx, &subject, Joint::Leave, Secrecy::of_name, |play, unit| play.remove(unit))
}

fn set(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let wanted = "what to set, such as hp=3";
    let (subject, words) = subject::leading(tx, Words::new(text), wanted, Fallen::LeftOut)?;
    let typed = Keys::new(tx.game().rules(), &[]).take_all(words.clone())?;
    let (settings, library) = (stats::with_owner(tx, typed.clone())?, tx.library()?);
    let (was, firsts) = (tx.game().clone(), stats::names(tx));
    let done = change_each(tx, &subject, Joint::Change, Secrecy::of_stats, |play, id| {
        play.set(id, &settings, &library)
    })?;
    stats::tell_renumbered(tx, firsts, &subject.units);
    // A note spells the whole list, so it is as secret as the most secret of them.
    let pair = |id: &UnitId| Ok([was.unit(*id)?, tx.cx.game().unit(*id)?]);
    let pairs = subject.units.iter().map(pair).collect::<Result<Vec<[&Unit; 2]>, Refusal>>()?;
    let whom = match pairs[..] {
        [[only, _]] => spelling::name(only),
        _ => text[..words.span().start].trim().to_owned(),
    };
    let note = pairs.iter().find_map(|pair| stats::note_on_signs(&words, &typed, &whom, *pair));
    let score = typed
        .iter()
        .find(|(key, value)| key.eq_ignore_ascii_case("initiative") && value.starts_with('+'));
    let score = score.map(|(_, value)| {
        format!("Read as initiative={}: a new score, not a change.", &value[1..])
    });
    let keeper = pairs.iter().flatten().find(|unit| !unit.is_known_to(&Viewer::Public));
    let veiled = |note: Line| match (keeper, &pairs[..]) {
        (None, _) => note,
        (Some(unit), [_]) => unit.veil(note, ""),
        _ => Line::new().secret(None, note, Line::new()),
    };
    let notes: Vec<Line> = note.into_iter().chain(score.map(Line::from)).map(veiled).collect();
    tx.reply.extend(notes);
    Ok(done)
}

fn give(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (subject, mut words) = match receiver_after_gift(tx, Words::new(text))? {
        Some(found) => found,
        None => subject::leading(tx, Words::new(text), "what to give", Fallen::Included)?,
    };
    if words.len() > 1 && words.eat_last(&["off"]) {
        return change_each(tx, &subject, Joint::GiveUp, Secrecy::of_stats, |play, unit| {
            play.take(unit, words.text())
        });
    }
    let (library, keys) =
        (tx.library()?, Keys::new(tx.game().rules(), &[key::CHARGES, key::HEALS]));
    if words.get(1).is_some_and(|word| word.is("="))
        || words[0].is_signed() && keys.starts_setting(&words, 0)
    {
        refuse!("Name the thing before its numbers. {SET} changes a unit's own stats.");
    }
    let on = |words: &Words<'_>| words.iter().skip(1).position(|word| word.is_any(&["on", "onto"]));
    let length = keys.name_length(&words);
    let mut thing = words.take(on(&words).map_or(length, |on| length.min(on + 1)));
    let gear = words.eat(&["on", "onto"]).then(|| words.take(keys.name_length(&words)).text());
    let settings = keys.take_all(words)?;
    let gifts = library.gift_names(tx.game().rules().id());
    let is_known = gifts.best(thing.text()).is_some_and(|(fit, _)| fit == Fit::Exact);
    if !is_known && thing.len() > 1 && settings.is_empty() {
        thing.eat(&["a", "an", "the", "1", "one"]);
    }
    let is_new = !is_known && !settings.is_empty();
    let thing = if is_new { name::free(&thing, Of::Thing)? } else { thing.text() };
    change_each(tx, &subject, Joint::Receive, Secrecy::of_stats, |play, unit| {
        play.give(unit, thing, gear, &settings, &library)
    })
}

/// The unit of `potion to Dan`, and the other words. A line that starts with a unit has none.
fn receiver_after_gift<'t>(
    cx: &Context<'_>,
    mut words: Words<'t>,
) -> Result<Option<(Subject, Words<'t>)>, Refusal> {
    let names = cx.unit_names();
    let Some(to) =
        words.iter().rposition(|word| word.is("to")).filter(|to| (1..words.len() - 1).contains(to))
    else {
        return Ok(None);
    };
    if subject::starts_group(&words, &names) {
        return Ok(None);
    }
    let leader = words.longest(&names, 0, to).filter(|(length, _)| *length < to);
    if leader.map(|(_, fit)| fit)
        >= words.longest(&names, to + 1, words.len()).map(|(_, fit)| fit).or(Some(Fit::Prefix))
    {
        return Ok(None);
    }
    let mut rest = words.cut(to..usize::MAX);
    rest.take(1);
    let subject = subject::take(cx, &mut rest, 0, Fallen::Included)?;
    if !rest.first().is_none_or(|word| word.is_any(&["on", "onto", "with"]))
        && !Keys::new(cx.game().rules(), &[key::CHARGES, key::HEALS]).starts_setting(&rest, 0)
    {
        rest.finish()?;
    }
    words.append(rest);
    Ok(Some((subject, words)))
}

fn damage(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let is_last = words.len() > 1 && words.eat_last(&[DIRECT]);
    let (subject, Amount { dice, mut label }) = with_amount(tx, words, Fallen::LeftOut)?;
    let direct = is_last || label.eat(&[DIRECT]);
    labelled(tx, &subject, &label, |play| play.damage_each(&subject.units, &dice, direct))
}

fn heal(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    if words.len() > 1 && words.eat_last(&[FULL, "fully", "max", "all"]) {
        words.eat_last(&["to"]);
        let subject = subject::take(tx, &mut words, 0, Fallen::Included)?;
        words.finish()?;
        return heal_fully(tx, &subject);
    }
    let (subject, Amount { dice, label }) = with_amount(tx, words, Fallen::Included)?;
    labelled(tx, &subject, &label, |play| play.heal_each(&subject.units, &dice))
}

fn heal_fully(tx: &mut Transaction<'_>, subject: &Subject) -> Result<Done> {
    let (game, library) = (tx.game().clone(), tx.library()?);
    change_each(tx, subject, Joint::Healing, Secrecy::of_stats, |play, id| {
        let unit = game.unit(id)?;
        let (left, maximum) = unit.health();
        if unit.is_known_to(&Viewer::Public) {
            return play.heal(id, &Expr::parse(&(maximum - left).to_string())?);
        }
        // An amount is told to all, and this one would give a hidden unit's wounds away.
        play.set(id, &[("hp".to_owned(), maximum.to_string())], &library)
    })
}

/// Plays a change to each unit, all at the same moment.
pub(super) fn change_each(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    joint: Joint,
    secrecy: fn(&Unit) -> Secrecy,
    each: impl FnMut(&mut Play<'_>, UnitId) -> Result<(), Refusal>,
) -> Result<Done> {
    change(tx, subject, secrecy, |play| play.each(&subject.units, joint, each))
}

/// The line is secret if `secrecy` finds it so of any unit, before or after.
fn change(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    secrecy: fn(&Unit) -> Secrecy,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    let of_all = |cx: &Context<'_>| {
        let units = subject.units.iter().filter_map(|id| cx.game().unit(*id).ok());
        units.map(secrecy).fold(Secrecy::Open, Secrecy::max)
    };
    let before = if subject.is_telling { Secrecy::Secret } else { of_all(tx) };
    tx.play(play)?;
    Ok(Done::logged(Event::UnitChanged(subject.units.clone()), before.max(of_all(tx))))
}

/// Plays damage or healing, and ends its headline with the label.
fn labelled(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    label: &Words<'_>,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    let (label, card) = (subject::label(tx, label)?, tx.reply.next_card());
    let label = label.map(|label| Line::new().strong(format_args!(" ({label})")));
    let label = match tx.dice.in_secret {
        true => label.map(|label| Line::new().secret(None, label, Line::new())),
        false => label,
    };
    let done = change(tx, subject, Secrecy::of_name, play)?;
    label.into_iter().for_each(|label| tx.reply.extend_headline(card, label));
    Ok(done)
}

fn with_amount<'t>(
    tx: &mut Transaction<'_>,
    words: Words<'t>,
    fallen: Fallen,
) -> Result<(Subject, Amount<'t>), Refusal> {
    let (subject, amount) = subject::with_amount(tx, words, fallen)?;
    let is_seen = |id: &UnitId| sight::unit(tx.game(), *id, &Viewer::Public).is_some();
    tx.dice.in_secret = !subject.units.iter().any(is_seen);
    Ok((subject, amount))
}

fn complete_give(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, said, head| {
        let gear = ids(&cx.game().gear_names(unit));
        if head.ends_with(" on ") {
            return gear;
        }
        if said > 0 {
            return gear.iter().map(|id| format!("on {id}")).chain(["off".to_owned()]).collect();
        }
        let gifts = cx
            .library()
            .map(|library| ids(&library.gift_names(unit.system_id())))
            .unwrap_or_default();
        let taken = ids(&unit.belonging_names()).into_iter().map(|id| format!("{id} off"));
        // A unit whose hands are full is refused every gift, and can still give something up.
        let (first, rest) = gifts.split_at(gifts.len().min(3));
        first.iter().cloned().chain(taken).chain(rest.iter().cloned()).collect()
    })
}

fn complete_amount(cx: &Context<'_>, text: &str, endings: &[&str]) -> Vec<Completion> {
    after_unit(cx, text, |_, said, _| owned(if said == 0 { &["1", "1d6", "2d6"] } else { endings }))
}

/// Finishes a text that starts with a unit or a list. `words` is given the first unit, and how many
/// words follow the list so far.
pub(super) fn after_unit(
    cx: &Context<'_>,
    text: &str,
    words: impl Fn(&Unit, usize, &str) -> Vec<String>,
) -> Vec<Completion> {
    finish_with(text, |head| {
        let mut rest = Words::new(head);
        let wants_unit = rest.eat_last(&[",", "and"]);
        if rest.is_empty() {
            return unit_words(cx).into_iter().chain(groups::words(cx)).collect();
        }
        let Ok(Subject { units, .. }) = subject::take(cx, &mut rest, 0, Fallen::Included) else {
            return Vec::new();
        };
        if wants_unit && rest.is_empty() {
            let others = sight::units(cx.game(), &cx.viewer()).into_iter();
            return others.filter(|it| !units.contains(&it.id())).map(spelling::name).collect();
        }
        let first = units.first().and_then(|id| cx.game().unit(*id).ok());
        first.map(|unit| words(unit, rest.len(), head)).unwrap_or_default()
    })
}
