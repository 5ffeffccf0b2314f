//! Telling a new stat or belonging from a slip for one that is known.

use volley_dice::Expr;
use volley_rules::internal::System;
use volley_rules::internal::keys::NEW;
use volley_rules::{Line, Names, Refusal, Setting, Unit, Viewer};

use crate::context::{Context, Transaction};
use crate::error::refuse;
use crate::grammar::{Word, Words, spelling};
use crate::names::CommandName;
use crate::text::excerpt;

/// The own stats and belongings of all the units whose stats the member may know.
pub(super) fn in_use(cx: &Context<'_>) -> Names<String> {
    let (viewer, mut names) = (cx.viewer(), Names::new("stat or belonging"));
    let mut seen = std::collections::HashSet::new();
    for unit in cx.game().arrivals().iter().filter(|unit| unit.is_known_to(&viewer)) {
        for (name, ..) in unit.own_names().iter().filter(|it| seen.insert(it.0.to_lowercase())) {
            names.push(name.clone(), name, name);
        }
    }
    names
}

/// Marks each key that the system lacks as a unit's own stat. `words` are the settings as typed.
pub(super) fn mark_new(
    cx: &Context<'_>,
    system: &System,
    mut settings: Vec<Setting>,
    words: &Words<'_>,
) -> Result<Vec<Setting>, Refusal> {
    let mut own = None;
    for (key, value) in &mut settings {
        let name = key.trim_end_matches(['+', '-']);
        if let Some(forced) = name.strip_prefix(NEW) {
            check_name(forced)?;
            check_text(value, words)?;
        } else if !system.is_setting(name) && !system.is_mark(name) {
            let own: &Names<String> = own.get_or_insert_with(|| in_use(cx));
            let stem = name.strip_prefix("max_").unwrap_or(name);
            if ![name, stem].iter().any(|it| is_among(own, it)) {
                if !is_assigned(words, key) {
                    return Err(system.setting_names().unknown(name));
                }
                if !system.is_freeform() {
                    refuse_slip(cx, name, &[&system.setting_names(), own])?;
                }
                check_name(name)?;
            }
            check_text(value, words)?;
            key.insert_str(0, NEW);
        }
    }
    Ok(settings)
}

pub(super) fn is_among(names: &Names<String>, typed: &str) -> bool {
    names.best(typed).is_some_and(|(fit, _)| fit == volley_rules::Fit::Exact)
}

fn is_assigned(words: &Words<'_>, key: &str) -> bool {
    key.ends_with(['+', '-'])
        || words.windows(2).any(|pair: &[Word<'_>]| pair[0].text == key && pair[1].is("="))
}

/// Refuses the `warrior gold 12` that would hide another stat in a text.
fn check_text(value: &str, typed: &Words<'_>) -> Result<(), Refusal> {
    let is_quoted = typed.iter().any(|word| word.quoted && word.text == value);
    let words = Words::new(value);
    if !is_quoted && words.len() > 2 && !words[0].is_numeric() && words.iter().any(Word::is_numeric)
    {
        refuse!(
            "“{}” looks like more stats. Give each with =, or put the whole text in quotes.",
            excerpt(value)
        );
    }
    Ok(())
}

fn check_name(name: &str) -> Result<(), Refusal> {
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-'’".contains(letter);
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_plain) {
        refuse!(
            "“{}” cannot be a stat's name. Use a letter, then letters or digits.",
            excerpt(name)
        );
    }
    Ok(())
}

/// Refuses a new name that is a likely slip for a `known` one, and offers both readings.
pub(super) fn refuse_slip(
    cx: &Context<'_>,
    typed: &str,
    known: &[&Names<String>],
) -> Result<(), Refusal> {
    let meant = known.iter().find_map(|names| names.slip_for(typed));
    meant.map_or(Ok(()), |meant| offer_both(cx, typed, meant))
}

/// Refuses `gold coins` as a new count, where there is `gold`.
pub(super) fn refuse_longer_name(
    cx: &Context<'_>,
    name: &Words<'_>,
    counts: &Names<String>,
) -> Result<(), Refusal> {
    let [first, last] = &name[..] else { return Ok(()) };
    let is_filler = last.is_any(&["coins", "pieces", "points", "crowns"]);
    match is_filler && is_among(counts, first.text) {
        true => offer_both(cx, name.text(), first.text),
        false => Ok(()),
    }
}

fn offer_both(cx: &Context<'_>, typed: &str, meant: &str) -> Result<(), Refusal> {
    let refusal = Refusal::new(format!(
        "There is no “{}” here. Did you mean {meant}? For something new, put “new” before it.",
        excerpt(typed)
    ));
    let Some((name, text)) = cx.line().and_then(CommandName::split) else { return Err(refusal) };
    let quoted = ["\"", typed, "\""].concat();
    let typed = if text.contains(&quoted) { &quoted } else { typed };
    let readings = [meant.to_owned(), [NEW, typed].concat()];
    let lines = readings.iter().filter_map(|it| spelling::swap(text, typed, it));
    Err(lines.map(|text| name.with(text)).fold(refusal, Refusal::with_example))
}

/// Says which of its own stats `unit` has only now been given, since each might be a mistake.
pub(super) fn note_new(unit: &Unit, was: Option<&Unit>) -> Option<Line> {
    let names = unit.own_names();
    let new = names.iter().map(|(name, ..)| name.as_str());
    let new: Vec<&str> = new.filter(|name| was.is_none_or(|was| !was.has_own(name))).collect();
    let note = Line::new().faint(format!("New, and no part of the rules: {}", new.join(", ")));
    (!new.is_empty()).then(|| unit.veil(note, ""))
}

/// Rolls an amount that may be dice, once for all of `units`. Gives it, and any working to show.
pub(super) fn roll(
    tx: &mut Transaction<'_>,
    amount: &Expr,
    units: &[volley_rules::UnitId],
) -> Result<(i64, Option<Line>), Refusal> {
    let units = units.iter().filter_map(|id| tx.cx.game().unit(*id).ok());
    let keepers: Vec<Unit> = units.filter(|it| !it.is_known_to(&Viewer::Public)).cloned().collect();
    let was_secret = std::mem::replace(&mut tx.dice.in_secret, !keepers.is_empty());
    let rolled = amount.roll(&mut tx.dice);
    tx.dice.in_secret = was_secret;
    let rolled = rolled?;
    let working = Line::from(&rolled).text(format_args!(" = {}", rolled.total()));
    let working = keepers.iter().fold(working.faint_where_plain(), |it, unit| unit.veil(it, ""));
    Ok((rolled.total(), amount.has_dice().then_some(working)))
}
