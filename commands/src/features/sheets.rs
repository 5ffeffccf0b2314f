//! Saved units, which a member can bring to any table of the server.

use volley_rules::internal::keys::OWNER;
use volley_rules::{Fit, Library, Line, Names, Refusal, Setting, Unit, fold};

use super::actor;
use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{any_unit, one_of};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::{Words, spelling};
use crate::names::{JOIN, SHEET_DELETE, SHEET_LIST, SHEET_SAVE};
use crate::outcome::Completion;
use crate::saved_sheets::SavedSheets;

const MAX_SHEETS: usize = 25;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(SHEET_SAVE, save, "Keep your unit for any channel of this server")
            .takes("unit", "[UNIT]")
            .completes(any_unit)
            .hint("unit to save, such as: warhound")
            .details(format!(
                "It keeps its wounds, charges and loot. Bring it to a table with {JOIN} and its \
                 name, and save it again afterwards."
            )),
        Command::reads(SHEET_LIST, list, "Your saved units").takes_page(),
        Command::writes(SHEET_DELETE, delete, "Forget a saved unit")
            .takes("name", "NAME")
            .completes(complete_name)
            .example("name of a saved unit, such as: Tankred"),
    ]
}

fn save(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    words.eat(&["as"]);
    let named = (!words.is_empty()).then(|| tx.unit_names().pick(words.text())).transpose()?;
    let unit = actor::choose(tx, named, SHEET_SAVE.as_str(), &tx.viewer())?;
    if unit.owner() != Some(&tx.member()?.id) {
        tx.require_gm("save another's unit")?;
    }
    // Whoever brings it plays it, and a sheet must not keep another member's id.
    let owner = (OWNER.to_owned(), tx.member()?.id.as_str().to_owned());
    let unit = unit.copy_for_sheet(unit.id(), &[owner], &tx.packs.built_in)?;
    let mut sheets = all(tx)?;
    let replaced = sheets.extract_if(.., |old| fold(old.name()) == fold(unit.name())).last();
    if sheets.len() >= MAX_SHEETS {
        return Err(Refusal::new(format!("You can keep {MAX_SHEETS} sheets: delete one first."))
            .with_example(SHEET_LIST)
            .into());
    }
    tx.reply.heading(format!("{} is saved", unit.name()));
    tx.reply.say(unit.summary());
    tx.reply
        .say(Line::from("In any channel here: ").code(format!("{JOIN} {}", spelling::name(&unit))));
    if let Some(old) = replaced {
        tx.reply.small_print(Line::new().faint("It replaces the sheet of ").then(old.summary()));
    }
    sheets.push(unit);
    store(tx, &sheets)
}

fn delete(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut sheets = all(tx)?;
    if sheets.is_empty() {
        refuse!("You have no saved sheets.");
    }
    let gone = sheets.remove(names(&sheets).pick(Words::new(text).text())?);
    tx.reply.heading(format!("The sheet of {} is deleted", gone.name()));
    store(tx, &sheets)
}

fn list(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let line = |unit: &Unit| unit.summary().faint(format!(" · {}", unit.system_id()));
    let (page, mut lines) = (screen::page_alone(text)?, Vec::from_iter(all(cx)?.iter().map(line)));
    if lines.is_empty() {
        lines.push(
            Line::from("None yet. ").code(SHEET_SAVE).text(" keeps the unit that you play here."),
        );
    }
    Ok(Answer::private(Pages::new("Your sheets", SHEET_LIST, lines, &cx.viewer()).show(page)))
}

/// The member's sheet that `typed` names, unless a template fits it better.
pub(crate) fn find(cx: &Context<'_>, typed: &str, library: &Library) -> Result<Option<Unit>> {
    let mut sheets = all(cx)?;
    let template: Option<Fit> = library.templates(None).best(typed).map(|(fit, _)| fit);
    match names(&sheets).best(typed) {
        Some((fit, _)) if Some(fit) >= template => {
            Ok(Some(sheets.remove(names(&sheets).pick(typed)?)))
        }
        _ => Ok(None),
    }
}

/// The member's sheet whose whole name is `typed`, unless a template has that name too.
pub(crate) fn find_for_gm(
    cx: &Context<'_>,
    typed: &str,
    library: &Library,
) -> Result<Option<Unit>> {
    let is_template = library.templates(None).best(typed).is_some_and(|it| it.0 >= Fit::Word);
    let sheets = if is_template { Vec::new() } else { all(cx)? };
    Ok(sheets.into_iter().find(|sheet| fold(sheet.name()) == fold(typed)))
}

/// The setting by which a GM plays a unit.
pub(crate) fn no_owner() -> Setting {
    (OWNER.to_owned(), "none".to_owned())
}

pub(crate) fn all(cx: &Context<'_>) -> Result<Vec<Unit>> {
    Ok(saved(cx)?.load(&cx.packs.built_in)?)
}

fn saved<'a>(cx: &Context<'a>) -> Result<SavedSheets<'a>> {
    Ok(SavedSheets::open(&cx.request.place, &cx.member()?.id, cx.store, &cx.tables.decoded)?)
}

fn names(sheets: &[Unit]) -> Names<usize> {
    let mut names = Names::new("sheet");
    sheets.iter().enumerate().for_each(|(index, unit)| names.add(index, unit.name(), unit.name()));
    names
}

fn store(tx: &mut Transaction<'_>, sheets: &[Unit]) -> Result<Done> {
    saved(tx)?.replace(sheets, &mut tx.writes)?;
    tx.conceal_reply()?;
    Ok(Done::secretly(Event::Changed))
}

fn complete_name(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || all(cx).unwrap_or_default().iter().map(spelling::name).collect())
}
