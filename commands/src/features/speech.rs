//! `/say`: speaking in character.

use volley_rules::{Fit, Line, Refusal, Unit, UnitId, Viewer};

use super::actor;
use super::rolls::Filled;
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{finish_with, unit_words};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::names::{JOIN, SAY};

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(SAY, say, "Speak in character, or as a GM narrate")
            .takes("words", "TEXT [as UNIT]")
            .completes(|cx, text| {
                finish_with(
                    text,
                    |head| if head.ends_with(" as ") { unit_words(cx) } else { Vec::new() },
                )
            })
            .example("what your unit says or does, such as: Hold the gate!")
            .details(
                "It appears under your unit's name and portrait, with any [[dice]] rolled. On \
                 Discord, the bare command opens a form for paragraphs.",
            )
            .form(
                "Speak in character",
                "What is said or done",
                "To speak for another unit, end with: as NAME",
            ),
    ]
}

fn say(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    // Without dice, “I rolled 6” is only something that is said.
    let text = if text.contains("[[") && tx.is_gm() { tx.dice.enter(text) } else { text };
    let (text, named) = split_speaker(tx, text);
    if text.is_empty() {
        refuse!("After {SAY}, write what is said.");
    }
    let speaker = speaker(tx, named, text)?.cloned();
    let Filled { lines, workings, totals, has_secrets } = Filled::new(tx, text, speaker.as_ref())?;
    match &speaker {
        Some(unit) => {
            tx.reply.heading(unit.name());
            tx.reply.portrait = unit.portrait().map(str::to_owned);
            tx.progress.involved.push(unit.id());
        }
        None => tx.reply.paragraph(),
    }
    tx.reply.extend(lines);
    workings.into_iter().for_each(|line| tx.reply.small_print(line));
    if speaker.is_none() {
        tx.reply.small_print(Line::new().faint(format!("Told by {}", tx.member()?.name)));
    }
    let secrecy = if has_secrets { Secrecy::Secret } else { Secrecy::Open };
    Ok(Done::logged(Event::Told { totals }, secrecy))
}

/// A text without the `as Ogre` that ends it, and that unit.
fn split_speaker<'t>(cx: &Context<'_>, text: &'t str) -> (&'t str, Option<UnitId>) {
    let names = cx.unit_names();
    let starts = text.match_indices(['a', 'A']).map(|(at, _)| at).rev().filter(|at| {
        let (before, rest) = text.split_at(*at);
        let after = rest.get(..2).filter(|it| it.eq_ignore_ascii_case("as")).map(|_| &rest[2..]);
        (before.is_empty() || before.ends_with(char::is_whitespace))
            && after.is_some_and(|after| after.starts_with(char::is_whitespace))
    });
    let speaker = |at: usize| {
        let words = Words::new(&text[at + 2..]);
        let (fit, units) = names.best(words.text())?;
        let unit = cx.game().unit(*units.first().filter(|_| units.len() == 1)?).ok()?;
        // “As strong as Dorn.” ends a sentence, and “as a” begins many names.
        let is_whole = unit.name().to_lowercase() == words.text().to_lowercase();
        let is_bare = words.text().ends_with(char::is_alphanumeric) && words.text().len() > 1;
        let is_name = fit >= Fit::Word && !words.iter().all(|it| it.is_any(&["the", "of", "one"]));
        let is_speaker = (is_whole || is_bare && is_name) && !ends_in_comparison(&text[..at]);
        is_speaker.then(|| (text[..at].trim_end(), Some(unit.id())))
    };
    starts.take(3).find_map(speaker).or_else(|| split_leading(cx, text)).unwrap_or((text, None))
}

/// Whether the `as` after this text is the second of `as tall as`, or that of `known as`.
fn ends_in_comparison(text: &str) -> bool {
    let mut words = text.split_whitespace().rev();
    let is_open = |word: &&str| word.ends_with(char::is_alphabetic);
    words.next().filter(is_open).is_some_and(|last| {
        let before = words.next().unwrap_or_default().to_lowercase();
        let is_idiom = ["always", "ever", "usual", "promised"].contains(&last);
        ["such", "same", "known", "dressed", "disguised", "posing"].contains(&last)
            || ["as", "same"].contains(&before.as_str()) && !is_idiom
    })
}

/// The same for `as Ogre: None shall pass`. In “as Ogre falls”, the name is part of the text.
fn split_leading<'t>(cx: &Context<'_>, text: &'t str) -> Option<(&'t str, Option<UnitId>)> {
    let (words, names) = (Words::new(text), cx.unit_names());
    let (length, _) =
        words.longest(&names, 1, words.len().saturating_sub(1)).filter(|it| it.1 >= Fit::Word)?;
    let (name, rest) = (words.text_of(1..1 + length), &text[words.get(1 + length)?.span.start..]);
    let starts_speech = rest.starts_with(|it: char| it.is_uppercase() || "\"“*".contains(it));
    let is_meant =
        words[0].is("as") && (name.ends_with(':') || words[0].text == "as" && starts_speech);
    Some((rest, Some(names.pick(name).ok().filter(|_| is_meant)?)))
}

/// The unit that speaks. A GM who has none narrates.
fn speaker<'c>(
    cx: &'c Context<'_>,
    named: Option<UnitId>,
    text: &str,
) -> Result<Option<&'c Unit>, Refusal> {
    let mut own = cx.own_units();
    own.retain(|unit| unit.is_seen_by(&Viewer::Public));
    let unit = match (named, &own[..]) {
        (Some(id), _) => cx.game().unit(id)?,
        (None, [only]) => only,
        (None, _) if cx.is_gm() => return Ok(None),
        (None, []) => {
            return Err(Refusal::new("You have no unit here to speak as.").with_example(JOIN));
        }
        (None, _) => actor::choose(cx, None, &format!("{} {text}", SAY.as_str()), &Viewer::Public)?,
    };
    actor::check_control(cx, unit).map_err(|why| {
        let advice = " If its name is part of what is said, end that with a full stop.";
        Refusal::new(why.reason().clone().text(if named.is_some() { advice } else { "" }))
    })?;
    if !unit.is_seen_by(&Viewer::Public) {
        refuse!("{} is in reserve, and speaking would give that away.", unit.name());
    }
    Ok(Some(unit))
}
