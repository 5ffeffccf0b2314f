//! A GM's changes to a unit that is at the table.

use volley_dice::Expr;
use volley_rules::{Effect, Fit, Line, Play, Refusal, Unit, UnitId, Viewer};

use super::{stats, subject};
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{any_unit, finish_with, ids, owned, unit_words};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::grammar::name::{self, Of};
use crate::grammar::settings::Keys;
use crate::names::{DAMAGE, EFFECT, GIVE, HEAL, REMOVE, SET};
use crate::outcome::Completion;
use volley_rules::internal::keys::{self as key, ROUNDS};

const FULL: &str = "full";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(REMOVE, remove, "Take a unit off the table")
            .access(Access::Gm)
            .takes("unit", "UNIT")
            .completes(any_unit)
            .example("unit to remove, such as: stompa"),
        Command::rolls(SET, set, "Correct anything about a unit")
            .access(Access::Gm)
            .takes("changes", "UNIT stat=value …")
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
            .takes("gift", "UNIT THING [on GEAR] [stat=+N …] [off]")
            .completes(complete_give)
            .example("unit and gear, such as: stompa rokkits")
            .details("In DestinyQuest, an unknown name with bonuses or abilities is new gear.")
            .amendable(Amendable::Change),
        Command::rolls(DAMAGE, damage, "Deal damage, through shields and armour unless direct")
            .access(Access::Gm)
            .takes("damage", "UNIT EXPR [direct]")
            .completes(|cx, text| complete_amount(cx, text, &["direct"]))
            .example("unit and how much, such as: stompa 2d6")
            .amendable(Amendable::Change),
        Command::rolls(HEAL, heal, "Restore health")
            .access(Access::Gm)
            .takes("healing", "UNIT EXPR or full")
            .completes(|cx, text| complete_amount(cx, text, &[]))
            .example("unit and how much, such as: stompa 5")
            .amendable(Amendable::Change),
        Command::rolls(EFFECT, effect, "Put a condition on a unit, or take it off")
            .access(Access::Gm)
            .takes("effect", "UNIT NAME [rounds=N] [damage=EXPR] [stat=+N …] [off]")
            .completes(complete_effect)
            .example("unit and condition, such as: stompa burning rounds=2 damage=1d4")
            .details(
                "Its damage is direct, at the end of each round. One with rounds also ends with \
                 the fight.",
            )
            .amendable(Amendable::Change),
    ]
}

fn remove(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (mut words, names) = (Words::new(text), tx.unit_names());
    let unit = match names.pick(words.text()) {
        Err(_) => subject::take(&mut words, &names, 0)?,
        picked => picked.inspect(|_| drop(words.take(usize::MAX)))?,
    };
    words.finish()?;
    change(tx, unit, Secrecy::of_name, |play| play.remove(unit))
}

fn set(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (id, words) = subject::leading(tx, Words::new(text), "what to set, such as hp=3")?;
    let typed = Keys::new(tx.game().rules(), &[]).take_all(words.clone())?;
    let (settings, library) = (stats::with_owner(tx, typed.clone())?, tx.library()?);
    let (before, firsts) = (tx.game().unit(id)?.clone(), stats::names(tx));
    let done = change(tx, id, Secrecy::of_stats, |play| play.set(id, &settings, &library))?;
    stats::tell_renumbered(tx, firsts, Some(id));
    let after = tx.cx.game().unit(id)?;
    let note = stats::note_on_signs(&words, &typed, [&before, after]);
    let score = typed
        .iter()
        .find(|(key, value)| key.eq_ignore_ascii_case("initiative") && value.starts_with('+'));
    let score = score.map(|(_, value)| {
        format!("Read as initiative={}: a new score, not a change.", &value[1..])
    });
    tx.reply.extend(
        note.into_iter()
            .chain(score.map(Line::from))
            .map(|note| after.if_seen(before.veil(after.veil(note, ""), ""))),
    );
    Ok(done)
}

fn give(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, mut words) = match receiver_after_gift(tx, Words::new(text))? {
        Some(found) => found,
        None => subject::leading(tx, Words::new(text), "what to give")?,
    };
    if words.len() > 1 && words.eat_last(&["off"]) {
        return change(tx, unit, Secrecy::of_stats, |play| play.take(unit, words.text()));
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
    change(tx, unit, Secrecy::of_stats, |play| play.give(unit, thing, gear, &settings, &library))
}

/// The unit of `potion to Dan`, and the other words. A line that starts with a unit has none.
fn receiver_after_gift<'t>(
    cx: &Context<'_>,
    mut words: Words<'t>,
) -> Result<Option<(UnitId, Words<'t>)>, Refusal> {
    let names = cx.unit_names();
    let Some(to) =
        words.iter().rposition(|word| word.is("to")).filter(|to| (1..words.len() - 1).contains(to))
    else {
        return Ok(None);
    };
    let leader = words.longest(&names, 0, to).filter(|(length, _)| *length < to);
    if leader.map(|(_, fit)| fit)
        >= words.longest(&names, to + 1, words.len()).map(|(_, fit)| fit).or(Some(Fit::Prefix))
    {
        return Ok(None);
    }
    let mut rest = words.cut(to..usize::MAX);
    rest.take(1);
    let unit = subject::take(&mut rest, &names, 0)?;
    if !rest.first().is_none_or(|word| word.is_any(&["on", "onto", "with"]))
        && !Keys::new(cx.game().rules(), &[key::CHARGES, key::HEALS]).starts_setting(&rest, 0)
    {
        rest.finish()?;
    }
    words.append(rest);
    Ok(Some((unit, words)))
}

fn effect(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, mut words) = subject::leading(tx, Words::new(text), "the effect's name")?;
    if words.len() > 1 && words.eat_last(&["off"]) {
        return change(tx, unit, Secrecy::of_name, |play| play.remove_effect(unit, words.text()));
    }
    name::refuse_turns(&words)?;
    refuse_second_unit(tx, unit, &words)?;
    refuse_lifting(tx.game().unit(unit)?, &words)?;
    let keys = Keys::new(tx.game().rules(), &[ROUNDS, key::DAMAGE]);
    if words.get(1).is_some_and(|word| word.is("="))
        || words[0].is_numeric() && keys.starts_setting(&words, 0)
    {
        refuse!("An effect needs a name before its numbers.");
    }
    if words.len() > 1 {
        words.eat(&["is"]);
    }
    // Two words are a name, though the second be a flag: `half hidden`.
    let is_pair = words.len() == 2 && words[1].bonus().is_none();
    let mut name = words.take(if is_pair { 2 } else { keys.name_length(&words) });
    if !words.is_empty() && name.len() > 1 {
        name.eat_last(&["for"]);
    }
    let name = name::free(&name, Of::Effect)?;
    let settings = keys.take_all(words)?;
    let effect = Effect::new(tx.game(), name, &settings)?;
    let secrecy = if settings.is_empty() { Secrecy::of_name } else { Secrecy::of_stats };
    change(tx, unit, secrecy, |play| play.add_effect(unit, effect))
}

/// Refuses `not prone` and `clear`, which would add an effect where one was to be taken off.
fn refuse_lifting(unit: &Unit, words: &Words<'_>) -> Result<(), Refusal> {
    const LIFTING: [&str; 10] =
        ["no", "not", "none", "clear", "cleared", "end", "cure", "cured", "lift", "stop"];
    let rest = match &words[..] {
        [first, ..] if first.is_any(&LIFTING) => words.text_of(1..words.len()),
        [.., last] if last.is_any(&LIFTING) => words.text_of(0..words.len() - 1),
        _ => return Ok(()),
    };
    let refusal = Refusal::new("To take an effect off, end the line with its name and “off”.");
    match unit.effect_names().pick(rest) {
        Ok(name) => Err(refusal.with_example(format!("{EFFECT} {} {name} off", unit.id()))),
        Err(_) if ["", "all"].contains(&rest) => Err(refusal),
        Err(_) => Ok(()),
    }
}

/// Refuses the rest of `Ada Dorn asleep`. A foe's name may well begin an effect's: `ogre grip`.
fn refuse_second_unit(cx: &Context<'_>, first: UnitId, words: &Words<'_>) -> Result<(), Refusal> {
    let names = cx.unit_names();
    if let Some((length, Fit::Exact)) = words.longest(&names, 0, words.len() - 1)
        && !words[0].quoted
        && let Ok(second) = names.pick(words.text_of(0..length))
        && second != first
        && (length > 1 || cx.game().unit(second)?.side() == cx.game().unit(first)?.side())
    {
        return Err(subject::one_at_a_time());
    }
    Ok(())
}

fn damage(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let direct = words.len() > 1 && words.eat_last(&["direct"]);
    let (unit, amount) = unit_and_amount(tx, words)?;
    change(tx, unit, Secrecy::of_name, |play| play.damage(unit, &amount, direct))
}

fn heal(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    if words.len() > 1 && words.eat_last(&[FULL, "fully", "max", "all"]) {
        words.eat_last(&["to"]);
        let unit = subject::take(&mut words, &tx.unit_names(), 0)?;
        words.finish()?;
        return heal_fully(tx, unit);
    }
    let (unit, amount) = unit_and_amount(tx, words)?;
    change(tx, unit, Secrecy::of_name, |play| play.heal(unit, &amount))
}

fn heal_fully(tx: &mut Transaction<'_>, id: UnitId) -> Result<Done> {
    let unit = tx.game().unit(id)?;
    let (left, maximum) = unit.health();
    if unit.is_known_to(&Viewer::Public) {
        let amount = Expr::parse(&(maximum - left).to_string())?;
        return change(tx, id, Secrecy::of_name, |play| play.heal(id, &amount));
    }
    // An amount is told to all, and this one would give a hidden unit's wounds away.
    let (settings, library) = ([("hp".to_owned(), maximum.to_string())], tx.library()?);
    change(tx, id, Secrecy::of_stats, |play| play.set(id, &settings, &library))
}

/// Plays a change to `unit`. The line is secret if `secrecy` finds it so before or after.
fn change(
    tx: &mut Transaction<'_>,
    unit: UnitId,
    secrecy: fn(&Unit) -> Secrecy,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    let before = secrecy(tx.game().unit(unit)?);
    tx.play(play)?;
    let after = tx.game().unit(unit).map_or(before, secrecy);
    Ok(Done::logged(Event::UnitChanged(unit), before.max(after)))
}

fn unit_and_amount(tx: &mut Transaction<'_>, words: Words<'_>) -> Result<(UnitId, Expr), Refusal> {
    let (unit, amount) = subject::with_amount(tx, words)?;
    tx.dice.in_secret = Secrecy::of_name(tx.game().unit(unit)?) == Secrecy::Secret;
    Ok((unit, amount))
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

fn complete_effect(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, said, head| {
        if said == 0 {
            let lifted = ids(&unit.effect_names()).into_iter().map(|name| format!("{name} off"));
            return lifted.chain(owned(&["stunned", "burning", "prone"])).collect();
        }
        let lengths = (1..=3).map(|rounds| (ROUNDS, rounds.to_string()));
        let settings = lengths.chain([(key::DAMAGE, "1d4".to_owned())]);
        let words = settings.filter_map(|(key, value)| match head.strip_suffix('=') {
            Some(head) => head.ends_with(key).then_some(value),
            None => (!head.contains(key)).then(|| format!("{key}={value}")),
        });
        words.collect()
    })
}

fn complete_amount(cx: &Context<'_>, text: &str, endings: &[&str]) -> Vec<Completion> {
    after_unit(cx, text, |_, said, _| owned(if said == 0 { &["1", "1d6", "2d6"] } else { endings }))
}

/// Finishes a text that starts with a unit. `words` is told how many words follow its name so far.
fn after_unit(
    cx: &Context<'_>,
    text: &str,
    words: impl Fn(&Unit, usize, &str) -> Vec<String>,
) -> Vec<Completion> {
    finish_with(text, |head| {
        if head.is_empty() {
            return unit_words(cx);
        }
        let mut rest = Words::new(head);
        let unit = rest.name(&cx.unit_names(), 0).and_then(|(unit, _)| cx.game().unit(unit));
        unit.map(|unit| words(unit, rest.len(), head)).unwrap_or_default()
    })
}
