//! `/add`, and what it shares with `/join`.

use volley_rules::internal::System;
use volley_rules::{Library, Line, Refusal, Side, Unit, UnitId, Viewer};

use super::particulars::{Particulars, TWO_COUNTS};
use super::{cast, joining, own, stats, templates};
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::{Result, refuse};
use crate::features::{campaigns, setup, sheets};
use crate::grammar::name::{self, Of};
use crate::grammar::settings::{FLAGS, MARKING_FLAGS, NAMING};
use crate::grammar::{Word, Words, spelling};
use crate::names::{ADD, JOIN};
use crate::outcome::Completion;
use crate::table::sight;
use crate::text::excerpt;
use volley_rules::internal::keys::{ALLY, SIDE};

const MAX_COPIES: u64 = 100;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(JOIN, joining::join, "Bring your unit to the table")
            .takes("unit", "[TEMPLATE] [as NAME] [stat=value …]")
            .completes(complete_join)
            .example("template or saved sheet, and a name, such as: warhound as Tankred")
            .details(
                "Takes a template, one of your saved sheets, or your unit in the campaign's cast; \
                 with none, the system's default unit. A player has one unit a table.",
            ),
        Command::rolls(ADD, add, "Add enemies, or allies")
            .access(Access::Starter)
            .takes(
                "unit",
                "TEMPLATE [x3] [as NAME] [ally] [hidden] [shared] [reserve] [stat=value …]",
            )
            .completes(complete_add)
            .example("template, how many, and any stats, such as: stompa x2 hp=8")
            .details(
                "Also takes at X,Y, owner=@member and initiative=N, and a saved sheet or one of \
                 the cast. An unknown name with stats makes a blank unit. Players see no numbers \
                 of a hidden unit, and nothing of a reserve, which with round=3 arrives by itself.",
            )
            .amendable(Amendable::Arrival),
    ]
}

fn add(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (library, mut words) = (tx.library()?, Words::new(text));
    let mut leading = Particulars::read_leading(tx, &library, &mut words);
    let named = words.take(templates::name_length(tx, &words));
    let (typed, here) = (named.text(), tx.fight_system()?);
    let asks_for_copies = || leading.copies.is_some() || is_copy(&words);
    let is_template = || templates::find(tx, &library, typed).is_ok();
    let member = campaigns::find(tx, typed, &library);
    if let Some(member) = member.filter(|_| !(asks_for_copies() && is_template())).cloned() {
        tx.require_gm(&format!("use {ADD}"))?;
        return cast::bring(tx, &member, words, leading);
    }
    if let Some(sheet) = sheets::find_for_gm(tx, typed, &library)? {
        return add_sheet(tx, &sheet, words, leading);
    }
    let given = Particulars::read(tx, &here, words.clone()).unwrap_or_default();
    let (stats, is_several) = (given.stats(&here), given.copies.or(leading.copies) > Some(1));
    // With stats, a book's Bandit is a unit of its own, and not another game's.
    let is_meant = |(system, id): &(System, String)| {
        (templates::is_meant(typed, id, stats) || is_several && templates::is_plural(typed, id))
            && (stats == 0 && !here.is_freeform() || *system == here || !templates::is_settled(tx))
    };
    let (system, template) = match templates::find(tx, &library, typed) {
        Ok(found) if is_meant(&found) => (found.0, Some(found.1)),
        _ if lists_templates(tx, &library, &named) => refuse!("Add one kind of unit at a time."),
        Err(_) if here.is_freeform() && tx.game().has_fight() => (here, None),
        Err(unknown) if stats == 0 && !words.iter().any(|word| word.is_numeric()) => {
            let slip = match &named[..] {
                [_, .., stat, value] if value.is_numeric() => {
                    stat.as_slip_among(&here.setting_names())
                }
                _ => None,
            };
            return Err(slip.unwrap_or(unknown).into());
        }
        _ => (here, None),
    };
    templates::require_local(tx, template.as_deref().unwrap_or(typed), &system)?;
    let particulars = Particulars::read(tx, &system, words)?;
    let is_unknown = template.is_none() && particulars.stats(&system) == 0 && !system.is_freeform();
    let has_side = [SIDE, ALLY].iter().any(|key| particulars.has(key) || leading.has(key));
    let (system, Particulars { mut settings, copies, name, spreads }) = (system.id(), particulars);
    settings.append(&mut leading.settings);
    if is_unknown {
        library.blank(system, typed, UnitId::new(0), &settings)?;
        return Err(library.templates(Some(system)).unknown(typed).into());
    }
    let copies = count_copies(leading.copies, copies, name.as_deref())?;
    setup::ensure_fight(tx, system)?;
    tx.require_gm(&format!("use {ADD}"))?;
    let mut model = match &template {
        Some(template) => library.recruit(system, template, UnitId::new(0), &settings)?,
        None => library.blank(system, name::free(&named, Of::Unit)?, UnitId::new(0), &settings)?,
    };
    // A quest's first unit is its readers' own.
    if model.is_shared()
        && !has_side
        && sight::side(tx.game(), Side::Players, &Viewer::Public).is_empty()
    {
        model = model.changed(&[(ALLY.to_owned(), "yes".to_owned())], &library)?;
    }
    let names = stats::names(tx);
    place(tx, &model, copies, spreads, name.as_deref())?;
    match &template {
        Some(template) => {
            templates::credit(&model, template).into_iter().for_each(|it| tx.reply.small_print(it));
        }
        None => {
            let note = "No template has that name, so it is a blank unit with the stats given.";
            tx.reply.say(model.if_seen(model.veil(Line::new().faint(note), "")));
        }
    }
    tx.reply.extend(stats::note_on_name(&model, stats));
    let count = named.first().and_then(Word::spelt_number).filter(|_| named.len() > 1);
    if let Some(count @ 2..) = count.filter(|_| template.is_none() && copies == 1) {
        let note = format!("Read as one unit's name. For {count} units, add x{count}.");
        tx.reply.say(model.if_seen(Line::new().faint(note)));
    }
    own::note_new(&model, None).into_iter().for_each(|line| tx.reply.small_print(line));
    stats::tell_renumbered(tx, names, &[]);
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(&model)))
}

/// Whether the words after a name ask for copies, or for a unit of another name.
pub(super) fn is_copy(words: &Words<'_>) -> bool {
    words.iter().any(|word| word.is_any(&NAMING) || word.copies().is_some())
}

fn add_sheet(
    tx: &mut Transaction<'_>,
    sheet: &Unit,
    words: Words<'_>,
    leading: Particulars,
) -> Result<Done> {
    let library = tx.library()?;
    let system = library.system(sheet.system_id())?;
    templates::require_local(tx, sheet.name(), system)?;
    let Particulars { settings, copies, name, spreads } = Particulars::read(tx, system, words)?;
    let copies = count_copies(leading.copies, copies, name.as_deref())?;
    setup::ensure_fight(tx, system.id())?;
    tx.require_gm(&format!("use {ADD}"))?;
    let settings = [vec![sheets::no_owner()], leading.settings, settings].concat();
    let model = sheet.copy_for_sheet(UnitId::new(0), &settings, &library)?;
    let names = stats::names(tx);
    place(tx, &model, copies, spreads, name.as_deref())?;
    tx.reply.small_print(model.if_seen(Line::new().faint("A copy of a saved sheet")));
    stats::tell_renumbered(tx, names, &[]);
    Ok(Done::logged(Event::Changed, Secrecy::of_stats(&model)))
}

/// How many copies the counts before and after a template's name come to.
fn count_copies(first: Option<u64>, second: Option<u64>, name: Option<&str>) -> Result<u64> {
    let copies = match (first, second) {
        (Some(first), Some(second)) if first != second => refuse!("{TWO_COUNTS}"),
        (first, second) => first.or(second).unwrap_or(1),
    };
    if copies > 1 && name.is_some_and(|name| name.contains(" and ")) {
        refuse!("Copies share one name, and are numbered. Add them one at a time to name each.");
    }
    if !(1..=MAX_COPIES).contains(&copies) {
        refuse!("Add from 1 to {MAX_COPIES} copies at once.");
    }
    Ok(copies)
}

/// Brings copies of `model` to the table. `name` is any that was typed for it.
fn place(
    tx: &mut Transaction<'_>,
    model: &Unit,
    copies: u64,
    spreads: bool,
    name: Option<&str>,
) -> Result<()> {
    let mut units: Vec<Unit> = (0..copies).map(|_| model.with_id(tx.table.new_unit_id())).collect();
    if spreads {
        tx.game().spread(&mut units);
    }
    refuse_namesake(tx, name.filter(|_| copies == 1))?;
    Ok(tx.play(|play| play.add_copies(units))?)
}

/// Whether the words are like `goblin and 2 ogres`.
fn lists_templates(cx: &Context<'_>, library: &Library, words: &Words<'_>) -> bool {
    let Some(at) = words.iter().position(|word| word.is_any(&[",", "and", "&", "+"])) else {
        return false;
    };
    let is_counted = words.get(at + 1).is_some_and(|word| word.is_count());
    [0..at, at + 1 + usize::from(is_counted)..words.len()]
        .into_iter()
        .all(|run| templates::find(cx, library, words.text_of(run)).is_ok())
}

pub(super) fn refuse_namesake(cx: &Context<'_>, name: Option<&str>) -> Result<(), Refusal> {
    match name {
        Some(name) if cx.game().has_unit_called(name) => {
            refuse!(
                "There is already a unit called {}. Choose another name with “as”.",
                excerpt(name)
            )
        }
        _ => Ok(()),
    }
}

fn complete_join(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let sheets: Vec<String> =
        sheets::all(cx).unwrap_or_default().iter().map(spelling::name).collect();
    finish_with(text, |head| {
        if head.is_empty() {
            [campaigns::absent_names(cx), sheets.clone(), template_ids(cx)].concat()
        } else {
            let name = cx.member().ok().filter(|_| head.ends_with(' ') && !head.contains("as "));
            let name = name.map(|member| format!("as {}", member.name));
            name.into_iter().chain(setting_words(cx, head)).collect()
        }
    })
}

fn complete_add(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    finish_with(text, |head| match head {
        "" => {
            let sheets = sheets::all(cx).unwrap_or_default();
            let sheets = sheets.iter().map(spelling::name).collect();
            [campaigns::absent_names(cx), sheets, template_ids(cx)].concat()
        }
        _ if head.ends_with(' ') => {
            let mut words = [owned(&["x2"]), owned(&FLAGS), owned(&MARKING_FLAGS[..1])].concat();
            let typed = Words::new(head);
            words.retain(|word| {
                !typed.iter().any(|it| it.is(word) || word == "x2" && it.copies().is_some())
            });
            [words, setting_words(cx, head)].concat()
        }
        _ => setting_words(cx, head),
    })
}

/// The settings that may follow `head`, as its template has them, or else the default unit.
fn setting_words(cx: &Context<'_>, head: &str) -> Vec<String> {
    let model = || -> Result<Unit> {
        let (library, mut words) = (cx.library()?, Words::new(head));
        let (system, template) = match templates::find(
            cx,
            &library,
            words.take(templates::name_length(cx, &words)).text(),
        ) {
            Ok(found) => found,
            Err(_) => {
                let system = cx.fight_system()?;
                let template = library.default_template(system.id())?.to_owned();
                (system, template)
            }
        };
        Ok(library.recruit(system.id(), &template, UnitId::new(0), &[])?)
    };
    model().map(|unit| stats::words(cx, &unit, head)).unwrap_or_default()
}

/// The templates of the fight's system, or until it has one of every system, the table's first.
fn template_ids(cx: &Context<'_>) -> Vec<String> {
    let (Ok(library), Ok(system)) = (cx.library(), cx.fight_system()) else { return Vec::new() };
    let here = ids(&library.templates(Some(system.id())));
    if templates::is_settled(cx) { here } else { [here, ids(&library.templates(None))].concat() }
}
