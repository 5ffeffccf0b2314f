//! A GM's changes to a unit that is at the table.

use volley_dice::Expr;
use volley_rules::{Effect, Fit, Play, Refusal, Setting, Unit, UnitId};

use super::stats;
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{any_unit, finish_with, ids, owned, unit_words};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::features::roll_text;
use crate::grammar::Words;
use crate::grammar::settings::Keys;
use crate::names::{DAMAGE, EFFECT, GIVE, HEAL, REMOVE, SET};
use crate::outcome::Completion;
use volley_rules::internal::keys::{self as key, ROUNDS};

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
                "hull=3 changes what is left, and max_hull=8 the maximum. Also takes name, \
                 side, owner, pos, hidden, shared, reserve and initiative.",
            )
            .amendable(Amendable::Change),
        Command::rolls(GIVE, give, "Hand out gear, or take it away")
            .access(Access::Gm)
            .takes("gift", "UNIT THING [on GEAR] [stat=+N …] [off]")
            .completes(complete_give)
            .example("unit and gear, such as: stompa rokkits")
            .details(format!(
                "In DestinyQuest, an unknown name with stats is new gear: {GIVE} Hugo axe \
                 brawn=+2 abilities=cleave."
            ))
            .amendable(Amendable::Change),
        Command::rolls(DAMAGE, damage, "Deal damage, through shields and armour unless direct")
            .access(Access::Gm)
            .takes("damage", "UNIT EXPR [direct]")
            .completes(|cx, text| complete_amount(cx, text, &["direct"]))
            .example("unit and how much, such as: stompa 2d6")
            .amendable(Amendable::Change),
        Command::rolls(HEAL, heal, "Restore health")
            .access(Access::Gm)
            .takes("healing", "UNIT EXPR")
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
    let unit = tx.unit_names().pick(Words::new(text).text())?;
    change(tx, unit, Secrecy::of_name, |play| play.remove(unit))
}

fn set(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, words) = subject(tx, text, "what to set, such as hp=3")?;
    let settings = stats::with_owner(tx, Keys::new(tx.game().rules(), &[]).take_all(words)?)?;
    let library = tx.library()?;
    change(tx, unit, Secrecy::of_stats, |play| play.set(unit, &settings, &library))
}

fn give(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, mut words) = subject(tx, text, "what to give")?;

    if words.len() > 1 && words.eat_last(&["off"]) {
        return change(tx, unit, Secrecy::of_stats, |play| play.take(unit, words.text()));
    }
    let (library, keys) =
        (tx.library()?, Keys::new(tx.game().rules(), &[key::CHARGES, key::HEALS]));
    let on = |words: &Words<'_>| words.iter().skip(1).position(|word| word.is_any(&["on", "onto"]));
    let length = keys.name_length(&words);
    let thing = words.take(on(&words).map_or(length, |on| length.min(on + 1)));
    let gear = words.eat(&["on", "onto"]).then(|| words.take(keys.name_length(&words)).text());
    let settings = keys.take_all(words)?;
    change(tx, unit, Secrecy::of_stats, |play| {
        play.give(unit, thing.text(), gear, &settings, &library)
    })
}

fn effect(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, mut words) = subject(tx, text, "the effect's name")?;
    if words.len() > 1 && words.eat_last(&["off"]) {
        return change(tx, unit, Secrecy::of_name, |play| play.remove_effect(unit, words.text()));
    }
    let keys = Keys::new(tx.game().rules(), &[ROUNDS, key::DAMAGE]);
    if words.get(1).is_some_and(|word| word.is("=")) {
        refuse!("An effect needs a name before its numbers.");
    }
    // `stunned 2 rounds` is how people say it.
    let length = words
        .windows(2)
        .position(|pair| pair[0].is_numeric() && pair[1].is_any(&["round", "rounds"]));
    let length = length.filter(|at| {
        *at > 0 && words.get(at + 2).is_none_or(|next| !next.is("=") && !next.is_numeric())
    });
    let rounds =
        length.map(|at| (ROUNDS.to_owned(), words.cut(at..at + 2).text_of(0..1).to_owned()));
    words.eat_last(&["for"]);
    let name = words.take(keys.name_length(&words).max(usize::from(words.len() == 2) * 2));
    if name.iter().any(|word| !word.quoted && word.text.starts_with(['+', '-']))
        || name.first().is_some_and(|word| word.is("off"))
    {
        refuse!("An effect's name comes first, and then its numbers as stat=+N, or “off”.");
    }
    let settings: Vec<Setting> = keys.take_all(words)?.into_iter().chain(rounds).collect();
    let effect = Effect::new(tx.game(), name.text(), &settings)?;
    let secrecy = if settings.is_empty() { Secrecy::of_name } else { Secrecy::of_stats };
    change(tx, unit, secrecy, |play| play.add_effect(unit, effect))
}

fn damage(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let direct = words.len() > 1 && words.eat_last(&["direct"]);
    let (unit, amount) = unit_and_amount(tx, &text[words.span()])?;
    change(tx, unit, Secrecy::of_name, |play| play.damage(unit, &amount, direct))
}

fn heal(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (unit, amount) = unit_and_amount(tx, text)?;
    change(tx, unit, Secrecy::of_name, |play| play.heal(unit, &amount))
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

/// The unit that a line starts with, and the words that must follow it.
fn subject<'t>(
    cx: &Context<'_>,
    text: &'t str,
    wanted: &str,
) -> Result<(UnitId, Words<'t>), Refusal> {
    let (mut words, names) = (Words::new(text), cx.unit_names());
    // The key of a setting is no part of a name, though it may begin one's last word.
    let settings = words.iter().position(|word| word.is("=")).map_or(0, |at| words.len() + 1 - at);
    if let Some((Fit::Exact, _)) = names
        .best(words.text())
        .filter(|_| words.longest(&names, 0, words.len() - 1).is_none_or(|it| it.1 < Fit::Exact))
    {
        refuse!("After the unit, say {wanted}.");
    }
    let (unit, _) = words.name(&names, settings.max(1))?;
    if words.is_empty() {
        refuse!("After the unit, say {wanted}.");
    }
    Ok((unit, words))
}

fn unit_and_amount(tx: &mut Transaction<'_>, text: &str) -> Result<(UnitId, Expr), Refusal> {
    let (unit, mut words) = subject(tx, text, "how much, as a number or dice")?;
    words.eat(&["for", "by"]);
    let typed = &text[words.span()];
    let amount = Expr::parse(typed).map_err(|error| roll_text::refusal(&error, typed, None))?;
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
