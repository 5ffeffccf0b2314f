//! `/effect`: putting a condition on units, and taking it off.

use volley_rules::internal::keys::{
    BLOCKS, DAMAGE, HEAL, LASTING, NEW, ROLLS, ROUNDS, SKIP, TEMP, TURNS,
};
use volley_rules::internal::{Joint, listed};
use volley_rules::{
    Effect, Fit, Line, Names, Refusal, Setting, StatValue, Unit, UnitId, Viewer, fold,
};

use super::changes::{after_unit, change_each};
use super::own;
use super::subject::{self, Subject};
use crate::command::{Done, Secrecy};
use crate::completion::{ids, owned};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::groups::Fallen;
use crate::grammar::name::{self, Of};
use crate::grammar::settings::Keys;
use crate::grammar::{Word, Words, spelling};
use crate::names::{AMEND, EFFECT};
use crate::outcome::Completion;

const KEYS: [&str; 7] = [ROUNDS, TURNS, DAMAGE, HEAL, ROLLS, TEMP, BLOCKS];
/// The most units that each get a note of their own.
const MOST_NOTES: usize = 5;
const FLAGS: [&str; 2] = [SKIP, LASTING];
/// The keys that a name may end in, with a number: `fast heal 2`. They need a sign or `=`.
const WORDLIKE: [&str; 3] = [HEAL, ROLLS, TEMP];

pub(super) fn effect(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let wanted = "the effect's name";
    let (subject, mut words) = subject::leading(tx, Words::new(text), wanted, Fallen::LeftOut)?;
    if words.len() > 1 && words.eat_last(&["off"]) {
        return change_each(tx, &subject, Joint::LoseEffect, Secrecy::of_name, |play, unit| {
            play.remove_effect(unit, words.text())
        });
    }
    let (whom, rest) = text.split_at(words.span().start);
    let last = tx.game().unit(subject.units[subject.units.len() - 1])?;
    refuse_second_unit(tx, last.id(), &words)?;
    let spelt =
        if subject.units.len() > 1 { whom.trim().to_owned() } else { last.id().to_string() };
    refuse_lifting(last, &spelt, &words)?;
    let is_quoted = words.iter().any(|word| word.quoted);
    let turn = take_next_turn(&mut words).then(|| (TURNS.to_owned(), "1".to_owned()));
    let turn = turn.or_else(|| take_spelt_duration(&mut words));
    let (name, mut settings) = read(tx, last, words)?;
    settings.extend(turn);
    if !is_quoted {
        refuse_slip(tx, name, text)?;
    }
    let is_unknown =
        |id: &UnitId| tx.game().unit(*id).is_ok_and(|it| !it.is_known_to(&tx.viewer()));
    // Whether it has such a weapon is its secret.
    if subject.units.iter().any(is_unknown)
        && settings.iter().any(|it| it.0.eq_ignore_ascii_case(BLOCKS))
    {
        tx.require_gm("block a hidden unit's weapon")?;
    }
    let is_own = |(key, _): &&mut Setting| {
        last.is_known_to(&tx.viewer()) && last.has_own(key) && !tx.game().rules().is_stat(key)
    };
    let is_plain = |it: &&mut Setting| !KEYS.contains(&it.0.to_lowercase().as_str());
    settings.iter_mut().filter(is_own).filter(is_plain).for_each(|(key, _)| key.insert_str(0, NEW));
    let effect = Effect::new(tx.game(), name, &settings)?;

    let secrecy = if settings.is_empty() { Secrecy::of_name } else { Secrecy::of_stats };
    let notes = notes(tx, &subject, &effect, [whom, rest, name]);
    let card = tx.reply.next_card();
    let done = change_each(tx, &subject, Joint::GainEffect, secrecy, |play, unit| {
        play.add_effect(unit, effect.clone())
    })?;
    notes.into_iter().for_each(|note| tx.reply.say_on(card, note));
    Ok(done)
}

/// Takes off a closing `for two turns`.
fn take_spelt_duration(words: &mut Words<'_>) -> Option<Setting> {
    let [_, .., lead, count, unit] = &words[..] else { return None };
    let key = [TURNS, ROUNDS]
        .into_iter()
        .find(|key| unit.is(key) || unit.is(key.trim_end_matches('s')))?;
    let count = count.spelt_number().filter(|_| lead.is("for"))?;
    words.cut(words.len() - 3..usize::MAX);
    Some((key.to_owned(), count.to_string()))
}

/// Takes off a closing `until the end of its next turn`, and says whether there was one.
fn take_next_turn(words: &mut Words<'_>) -> bool {
    let Some(start) = words.iter().rposition(|word| word.is_any(&["until", "till"])) else {
        return false;
    };
    let said = words[start + 1..].iter().filter(|it| !it.is_article() && !it.is("their"));
    let is_it =
        start > 0 && said.map(|it| it.text.to_lowercase()).eq(["end", "of", "next", "turn"]);
    is_it && !words.cut(start..usize::MAX).is_empty()
}

/// Refuses a name that is nearly a condition of a system file's, since it would do none of that.
fn refuse_slip(cx: &Context<'_>, name: &str, text: &str) -> Result<(), Refusal> {
    let (mut known, typed) = (Names::new("condition"), fold(name));
    cx.game().rules().condition_names().for_each(|it| known.push(it.to_owned(), it, it));
    if typed.contains(" and ") && typed.split(" and ").any(|part| own::is_among(&known, part)) {
        refuse!("Put on one condition at a time. If “{name}” is one effect, put it in quotes.");
    }
    // As `stun` and `exhaustion` have with `stunned` and `exhausted`.
    let has_stem = |it: &&str| {
        let shared = fold(it).chars().zip(typed.chars()).take_while(|(a, b)| a == b).count();
        !typed.contains(' ') && shared >= typed.chars().count().clamp(4, 6)
    };
    let meant = known.slip_for(name).or_else(|| known.iter().map(|(.., id)| id).find(has_stem));
    let Some(meant) = meant.filter(|_| !own::is_among(&known, name)) else { return Ok(()) };
    let refusal = Refusal::new(format!(
        "There is no condition “{name}”. Did you mean {meant}? For an effect of your own, put its \
         name in quotes."
    ));
    let readings = [meant.to_owned(), format!("\"{name}\"")];
    let lines = readings.iter().filter_map(|it| spelling::swap(text, name, it));
    Err(lines.map(|text| EFFECT.with(text)).fold(refusal, Refusal::with_example))
}

/// The name and the settings of an effect for `unit`.
fn read<'t>(
    cx: &Context<'_>,
    unit: &Unit,
    mut words: Words<'t>,
) -> Result<(&'t str, Vec<Setting>), Refusal> {
    let keys = Keys::new(cx.game().rules(), &[ROUNDS, TURNS, DAMAGE]);
    if words.get(1).is_some_and(|word| word.is("="))
        || words[0].is_numeric() && keys.starts_setting(&words, 0)
    {
        refuse!("An effect needs a name before its numbers.");
    }
    if words.len() > 1 {
        words.eat(&["is"]);
    }
    let starts_setting = |words: &Words<'_>, index: usize| {
        keys.starts_setting(words, index)
            || matches!(&words[index..], [key, value, ..] if key.is_any(&WORDLIKE) && value.is_signed())
    };
    // A flag is part of the name where more of that follows, or where the unit has such an effect.
    let known = words.longest(&unit.effect_names(), 0, words.len());
    let named = known.filter(|(_, fit)| *fit == Fit::Exact).map_or(1, |(length, _)| length);
    let (mut flags, mut most): (Vec<Setting>, usize) = (Vec::new(), usize::MAX);
    for index in (named..words.len()).rev() {
        let ends = words.get(index + 1).is_none_or(|it| it.is_any(&[",", "for", "and", "with"]))
            || index + 1 == most
            || words[index + 1].is_any(&WORDLIKE)
                && words.get(index + 2).is_some_and(Word::is_numeric)
            || starts_setting(&words, index + 1);
        if words[index].is_any(&FLAGS) && !words[index - 1].is("=") && ends {
            flags.push((words.cut(index..index + 1).text().to_owned(), "yes".to_owned()));
            most = index;
        }
    }
    // Two words are a name, though the second be a flag: `half hidden`.
    let is_pair = words.len() == 2 && words[1].bonus().is_none();
    let length = keys.name_length(&words);
    let length = (1..length).find(|index| starts_setting(&words, *index)).unwrap_or(length);
    let mut name = words.take(most.min(if is_pair { 2 } else { length }));
    if !words.is_empty() && name.len() > 1 {
        name.eat_last(&["for"]);
    }
    let name = name::free(&name, Of::Effect)?;
    Ok((name, [keys.take_all(words)?, flags].concat()))
}

/// What a GM might not expect of an effect that is about to be put on.
fn notes(
    cx: &Context<'_>,
    subject: &Subject,
    effect: &Effect,
    [whom, rest, name]: [&str; 3],
) -> Vec<Line> {
    let game = cx.game();
    let units: Vec<&Unit> = subject.units.iter().filter_map(|id| game.unit(*id).ok()).collect();
    let those = |test: &dyn Fn(&Unit) -> bool| {
        let those = units.iter().filter(|unit| unit.is_active() && test(unit));
        Some(listed(those.map(|unit| unit.name()))).filter(|names| !names.is_empty())
    };
    // A note on the effect's settings is as secret as the line.
    let is_open = !subject.is_telling && units.iter().all(|it| it.is_known_to(&Viewer::Public));
    let veiled =
        |note: Line| if is_open { note } else { Line::new().secret(None, note, Line::new()) };
    let amendment = |rest: &str| format!("{AMEND} {} {whom}{rest}", EFFECT.as_str());

    let mut notes = Vec::new();
    if let Some(names) = those(&|unit| game.ends_before_turn(unit, effect)) {
        let note =
            format!("It ends with this round, before the next turn of {names}. To count turns: ");
        notes.push(veiled(Line::from(note).code(amendment(&in_turns(rest)))));
    } else if let Some(names) = those(&|unit| effect.skips() && unit.is_up()) {
        notes.push(veiled(format!("The turn of {names} has begun, and goes on.").into()));
    }
    // A file's own steps may heed such a list, as one of immunities. A GM's word does not.
    for unit in units
        .iter()
        .filter(|unit| game.rules().is_from_file() && unit.is_seen_by(&Viewer::Public))
        .take(MOST_NOTES)
    {
        for (stat, value) in unit.stats().into_iter().filter(|(stat, _)| stat != "gear") {
            if matches!(value, StatValue::List(words) if words.iter().any(|it| fold(it) == fold(name)))
            {
                let note = format!("{} has {name} under {stat}. It is put on anyway.", unit.name());
                notes.push(unit.veil(note, ""));
            }
        }
    }
    if effect.skips_by_name() {
        if let Some(names) = those(&|unit| unit.is_automatic()) {
            notes.push(veiled(Line::from(format!(
                "Played by Volley, {names} will skip turns while {name}."
            ))));
        }
        if let Some(names) = those(&|unit| !unit.is_automatic()) {
            let note = Line::from(format!("{names} can still act. To lose turns: "));
            notes.push(veiled(note.code(amendment(&format!("{rest} {SKIP}")))));
        }
    }
    if let [_, .., key, number] = &Words::new(name)[..]
        && key.is_any(&WORDLIKE)
        && number.is_numeric()
        && !rest.starts_with(['"', '“'])
    {
        let (key, number) = (key.text, number.text);
        let note = format!("Read as part of the name: “{key} {number}”. A setting is ");
        notes.push(veiled(Line::from(note).code(format!("{key}={number}"))));
    }
    notes
}

/// The same settings, counted in turns.
fn in_turns(text: &str) -> String {
    let words = Words::new(text);
    let is_rounds = |word: &&Word<'_>| word.is_any(&[ROUNDS, "round"]);
    let Some(Word { span, text: typed, .. }) = words.iter().rfind(is_rounds) else {
        return text.to_owned();
    };
    let turns = if typed.len() < ROUNDS.len() { "turn" } else { TURNS };
    [&text[..span.start], turns, &text[span.end..]].concat()
}

/// Refuses `not prone` and `clear`, which would add an effect where one was to be taken off.
fn refuse_lifting(unit: &Unit, whom: &str, words: &Words<'_>) -> Result<(), Refusal> {
    const LIFTING: [&str; 10] =
        ["no", "not", "none", "clear", "cleared", "end", "cure", "cured", "lift", "stop"];
    let rest = match &words[..] {
        [first, ..] if first.is_any(&LIFTING) => words.text_of(1..words.len()),
        [.., last] if last.is_any(&LIFTING) => words.text_of(0..words.len() - 1),
        _ => return Ok(()),
    };
    let refusal = Refusal::new("To take an effect off, end the line with its name and “off”.");
    match unit.effect_names().pick(rest) {
        Ok(name) => Err(refusal.with_example(format!("{EFFECT} {whom} {name} off"))),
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
        refuse!("That names several units. Put a comma or “and” between them.");
    }
    Ok(())
}

pub(super) fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, said, head| {
        if said == 0 {
            let lifted = ids(&unit.effect_names()).into_iter().map(|name| format!("{name} off"));
            let own: Vec<&str> = cx.game().rules().condition_names().collect();
            let names = if own.is_empty() { &["stunned", "burning", "prone"] } else { &own[..] };
            return lifted.chain(owned(names)).collect();
        }
        let mut blockable = ids(&cx.game().blockable_names(unit));
        blockable.retain(|_| unit.is_known_to(&cx.viewer()));
        let lengths =
            [ROUNDS, TURNS].into_iter().flat_map(|key| ["1", "2", "3"].map(|it| (key, it)));
        let amounts = [(DAMAGE, "1d4"), (HEAL, "1d4"), (ROLLS, "-2"), (TEMP, "5")];
        let settings =
            lengths.chain(amounts).chain(blockable.iter().map(|id| (BLOCKS, id.as_str())));
        let words = settings.filter_map(|(key, value)| match head.strip_suffix('=') {
            Some(head) => head.ends_with(key).then(|| value.to_owned()),
            None => (!head.contains(key)).then(|| format!("{key}={value}")),
        });
        let flags = FLAGS.into_iter().filter(|flag| !head.contains(flag) && !head.ends_with('='));
        flags.map(str::to_owned).chain(words).collect()
    })
}
