//! Bringing units to the table, and a GM's changes to them.

use volley_dice::Expr;
use volley_rules::{Effect, Fit, Library, Line, Refusal, Setting, Unit, UnitId, fold};

use super::{setup, sheets};
use crate::grammar::Words;
use crate::grammar::settings::Keys;
use crate::refuse;
use crate::run::{Context, Delivery};

const MAX_COPIES: u64 = 100;

/// What a player cannot decide about their own unit.
const GM_SETTINGS: [&str; 5] = ["side", "owner", "hidden", "shared", "reserve"];

pub(crate) fn join(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (library, mut words) = (cx.library()?, Words::new(text));
    let keys = Keys::new(cx.game().system(), &[]);
    let is_bare = words.first().is_none_or(|word| word.is("as")) || keys.starts_setting(&words, 0);
    let typed = words.take(if is_bare { 0 } else { name_length(cx, &words) });
    let sheet = sheets::find(cx, typed.text(), &library)?;
    let (system, template) = match &sheet {
        Some(sheet) => (sheet.system(), sheet.template().to_owned()),
        None if is_bare => {
            let system = Library::system_names().pick(fight_system(cx))?;
            (system, library.default_template(system)?.to_owned())
        }
        None => template(cx, &library, typed.text()).map_err(|why| match why.candidates() {
            // With no template like it, the word was most likely meant as a name.
            Some((_, all)) if all.len() > 3 => why.with_example(format!("/join as {text}")),
            _ => why,
        })?,
    };
    let Recruit { settings, copies, name } = Recruit::read(cx, system, words)?;
    if copies > 1 {
        refuse!("/join brings one unit. A GM can /add more.");
    }
    if settings.iter().any(|(key, _)| GM_SETTINGS.contains(&key.to_lowercase().as_str())) {
        cx.require_gm("choose a unit's side, owner or secrecy")?;
    }
    if sheet.is_some() || settings.iter().any(|(key, _)| key != "name") {
        cx.require_trust("choose a unit's stats")?;
    }
    if cx.game().is_running() {
        cx.require_trust("bring a unit into a running fight")?;
    }
    if setup::may_start(cx) {
        setup::ensure_fight(cx, system)?;
    }
    // A GM who plays several units names each.
    if let Some(own) = cx.own_units().first().filter(|own| own.system() == system)
        && !(cx.is_gm() && name.is_some() && !cx.table.state.impromptu)
    {
        let reason = format!(
            "You already play {} here, and a player has one unit a table. A GM can /remove it.",
            own.name()
        );
        return Err(Refusal::new(reason).with_example(format!("/status {}", own.id())));
    }

    let (id, own) = (cx.table.new_unit_id(), setup::own(cx)?);
    let settings = [own.clone(), settings].concat();
    let unit = match &sheet {
        Some(sheet) => sheet.travelling(id, &settings, &library)?,
        None => library.recruit(system, &template, id, &settings)?,
    };
    let plain = [own, vec![("name".to_owned(), crate::shortened(unit.name(), 40))]].concat();
    let model = library
        .recruit(system, &template, id, &plain)
        .or_else(|_| library.blank(system, unit.name(), id, &plain))?;
    let differences = unit.differences(&model);
    refuse_namesake(cx, name.as_deref().or(sheet.as_ref().map(Unit::name)))?;
    cx.play(|play| play.add(unit))?;
    cx.mind_secrets_of(id, true);
    let unit = cx.game().unit(id)?;
    let mut lines = vec![Line::from("Played by ").strong(&cx.member()?.name)];
    if !differences.is_empty() {
        let listed = Line::from("Unlike the template: ").then(Line::join(differences, " · "));
        lines.push(unit.veil(listed, ""));
    }
    let lines: Vec<Line> = lines.into_iter().map(|line| unit.if_seen(line)).collect();
    cx.draft.extend(lines);
    Ok(())
}

pub(crate) fn add(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (library, mut words) = (cx.library()?, Words::new(text));
    // `/add 3 goblin` and `/add x3 goblin` say the same as `/add goblin x3`.
    let leading = words
        .first()
        .filter(|_| words.len() > 1)
        .and_then(|word| word.copies().or(word.text.parse().ok()));
    words.take(leading.is_some().into());
    let typed = words.take(name_length(cx, &words)).text();
    let has_stats = |system: &str| {
        let is_stat = |(key, _): &Setting| Library::is_stat(system, key);
        Recruit::read(cx, system, words.clone()).is_ok_and(|it| it.settings.iter().any(is_stat))
    };
    let here = Library::system_names().pick(fight_system(cx))?;
    // With stats, a book's Troll is a unit of its own, and not whichever template has the word in it.
    let is_meant = |(system, id): &(&str, String)| {
        let is_whole = fold(id) == fold(typed) || !id.contains('-') && id.starts_with(&fold(typed));
        !has_stats(here) || is_whole && (*system == here || !cx.game().has_fight())
    };
    let (system, template) = match template(cx, &library, typed) {
        Ok(found) if is_meant(&found) => (found.0, Some(found.1)),
        Err(unknown) if !has_stats(here) && !words.iter().any(|word| word.is_numeric()) => {
            return Err(unknown);
        }
        _ => (here, None),
    };
    let Recruit { settings, copies, name } = Recruit::read(cx, system, words)?;
    if template.is_none() && !settings.iter().any(|(key, _)| Library::is_stat(system, key)) {
        library.blank(system, typed, UnitId::new(0), &settings)?;
        return Err(library.template_names(Some(system)).unknown(typed));
    }
    let copies = leading.unwrap_or(copies);
    if !(1..=MAX_COPIES).contains(&copies) {
        refuse!("Add from 1 to {MAX_COPIES} copies at once.");
    }
    setup::ensure_fight(cx, system)?;
    cx.require_gm("use /add")?;
    let mut units: Vec<Unit> = Vec::new();
    for _ in 0..copies {
        let id = cx.table.new_unit_id();
        units.push(match &template {
            Some(template) => library.recruit(system, template, id, &settings)?,
            None => library.blank(system, typed, id, &settings)?,
        });
    }
    refuse_namesake(cx, name.as_deref().filter(|_| copies == 1))?;
    if units.iter().any(|unit| !unit.is_known_to(&volley_rules::Viewer::Public)) {
        cx.delivery = Delivery::Discreet;
    }
    let first = units.first().filter(|_| template.is_none()).map(Unit::id);
    cx.play(|play| play.add_copies(units))?;
    if let Some(blank) = first.and_then(|id| cx.table.state.game.unit(id).ok()) {
        cx.draft.say(
            blank.if_seen(
                Line::new().faint(
                    "No template has that name, so it is a blank unit with the stats given.",
                ),
            ),
        );
    }
    Ok(())
}

pub(crate) fn remove(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let unit = cx.game().unit_names(&cx.viewer()).pick(Words::new(text).text())?;
    cx.mind_secrets_of(unit, false);
    cx.play(|play| play.remove(unit))
}

pub(crate) fn set(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (unit, words) = subject(cx, text, "what to set, such as hp=3")?;
    let settings = with_owner(cx, Keys::new(cx.game().system(), &[]).take_all(words)?)?;
    let library = cx.library()?;
    cx.mind_secrets_of(unit, true);
    cx.play(|play| play.set(unit, &settings, &library))?;
    cx.mind_secrets_of(unit, true);
    Ok(())
}

pub(crate) fn give(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (unit, mut words) = subject(cx, text, "what to give")?;
    cx.mind_secrets_of(unit, true);
    if words.len() > 1 && words.eat_last(&["off"]) {
        return cx.play(|play| play.take(unit, words.text()));
    }
    let (library, keys) = (cx.library()?, Keys::new(cx.game().system(), &["charges", "heals"]));
    let on = |words: &Words<'_>| words.iter().skip(1).position(|word| word.is_any(&["on", "onto"]));
    let length = keys.name_length(&words);
    let thing = words.take(on(&words).map_or(length, |on| length.min(on + 1)));
    let gear = words.eat(&["on", "onto"]).then(|| words.take(keys.name_length(&words)).text());
    let settings = keys.take_all(words)?;
    cx.play(|play| play.give(unit, thing.text(), gear, &settings, &library))
}

pub(crate) fn damage(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let mut words = Words::new(text);
    let direct = words.len() > 1 && words.eat_last(&["direct"]);
    let (unit, amount) = unit_and_amount(cx, &text[words.span()])?;
    cx.play(|play| play.damage(unit, &amount, direct))
}

pub(crate) fn heal(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (unit, amount) = unit_and_amount(cx, text)?;
    cx.play(|play| play.heal(unit, &amount))
}

pub(crate) fn effect(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (unit, mut words) = subject(cx, text, "the effect's name")?;
    if words.len() > 1 && words.eat_last(&["off"]) {
        cx.mind_secrets_of(unit, false);
        return cx.play(|play| play.remove_effect(unit, words.text()));
    }
    let keys = Keys::new(cx.game().system(), &["rounds", "damage"]);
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
        length.map(|at| ("rounds".to_owned(), words.cut(at..at + 2).text_of(0..1).to_owned()));
    words.eat_last(&["for"]);
    let name = words.take(keys.name_length(&words).max(usize::from(words.len() == 2) * 2));
    if name.iter().any(|word| !word.quoted && word.text.starts_with(['+', '-']))
        || name.first().is_some_and(|word| word.is("off"))
    {
        refuse!("An effect's name comes first, and then its numbers as stat=+N, or “off”.");
    }
    let settings: Vec<Setting> = keys.take_all(words)?.into_iter().chain(rounds).collect();
    let effect = Effect::new(cx.game(), name.text(), &settings)?;
    cx.mind_secrets_of(unit, !settings.is_empty());
    cx.play(|play| play.add_effect(unit, effect))
}

/// What follows a template's name.
struct Recruit {
    settings: Vec<Setting>,
    copies: u64,
    name: Option<String>,
}

impl Recruit {
    fn read(cx: &Context<'_>, system: &str, mut words: Words<'_>) -> Result<Self, Refusal> {
        let (keys, mut settings, mut copies) = (Keys::new(system, &[]), Vec::new(), 1);
        while let Some(word) = words.first() {
            if let Some(count) = word.copies() {
                copies = count;
                words.take(1);
            } else if words.eat(&["as"]) {
                settings.push((
                    "name".to_owned(),
                    words.take(keys.name_length(&words)).text().to_owned(),
                ));
            } else if !words.eat(&[",", "and", "with"]) {
                settings.push(keys.take(&mut words)?);
            }
        }
        let name = settings
            .iter()
            .rfind(|(key, _)| key.eq_ignore_ascii_case("name"))
            .map(|it| it.1.clone());
        Ok(Self { settings: with_owner(cx, settings)?, copies, name })
    }
}

/// How many words name a template, whose system may not be known yet.
fn name_length(cx: &Context<'_>, words: &Words<'_>) -> usize {
    let systems = Library::system_names();
    let possible =
        systems.iter().filter(|(id, ..)| !cx.game().has_fight() || **id == cx.game().system());
    let length =
        possible.map(|(system, ..)| Keys::new(system, &[]).name_length(words)).min().unwrap_or(1);
    let filler =
        words.get(length.saturating_sub(1)).is_some_and(|word| word.is_any(&["with", ","]));
    (length - usize::from(filler && length > 1)).min(words.len())
}

/// The system that a new unit would fight in.
fn fight_system<'c>(cx: &'c Context<'_>) -> &'c str {
    if cx.game().has_fight() { cx.game().system() } else { cx.table.system() }
}

/// The template that `typed` names: one of this table's system, unless only another's fits exactly.
fn template(
    cx: &Context<'_>,
    library: &Library,
    typed: &str,
) -> Result<(&'static str, String), Refusal> {
    let (local, all) =
        (library.template_names(Some(fight_system(cx))), library.template_names(None));
    let typed = typed
        .strip_suffix('s')
        .filter(|one| all.best(typed).is_none() && all.best(one).is_some())
        .unwrap_or(typed);
    match (local.best(typed).map(|it| it.0), all.best(typed).map(|it| it.0)) {
        (Some(Fit::Exact), _) => local.pick(typed),
        (_, Some(Fit::Exact)) => all.pick(typed),
        (None, _) if !cx.game().has_fight() => all.pick(typed),
        _ => local.pick(typed),
    }
}

/// Turns the mention in `owner=` into a member's id.
fn with_owner(cx: &Context<'_>, mut settings: Vec<Setting>) -> Result<Vec<Setting>, Refusal> {
    for (key, value) in &mut settings {
        if key.eq_ignore_ascii_case("owner") && !value.eq_ignore_ascii_case("none") {
            *value = cx.mentioned(value)?.as_str().to_owned();
        }
    }
    Ok(settings)
}

fn refuse_namesake(cx: &Context<'_>, name: Option<&str>) -> Result<(), Refusal> {
    match name {
        Some(name) if cx.game().has_unit_called(name) => {
            refuse!(
                "There is already a unit called {}. Choose another name with “as”.",
                crate::excerpt(name)
            )
        }
        _ => Ok(()),
    }
}

/// The unit that a line starts with, and the words that must follow it.
fn subject<'t>(
    cx: &Context<'_>,
    text: &'t str,
    wanted: &str,
) -> Result<(UnitId, Words<'t>), Refusal> {
    let (mut words, names) = (Words::new(text), cx.game().unit_names(&cx.viewer()));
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

fn unit_and_amount(cx: &mut Context<'_>, text: &str) -> Result<(UnitId, Expr), Refusal> {
    let (unit, mut words) = subject(cx, text, "how much, as a number or dice")?;
    words.eat(&["for", "by"]);
    let typed = &text[words.span()];
    let amount = Expr::parse(typed).map_err(|error| super::roll::refusal(&error, typed, None))?;
    cx.mind_secrets_of(unit, false);
    cx.dice.in_secret = cx.delivery == Delivery::Discreet;
    Ok((unit, amount))
}
