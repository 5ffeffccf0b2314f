//! Saved units, which a member can bring to any table of the server.

use volley_rules::{Fit, Library, Line, Names, Refusal, Unit, fold};

use super::actions;
use crate::grammar::{Words, spelling};
use crate::run::{Context, Delivery};
use crate::{Write, keys, refuse, stored};

const MAX_SHEETS: usize = 25;

pub(crate) fn save(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let mut words = Words::new(text);
    words.eat(&["as"]);
    let named = (!words.is_empty())
        .then(|| cx.game().unit_names(&cx.viewer()).pick(words.text()))
        .transpose()?;
    let unit = actions::actor(cx, named, "sheet save")?;
    if unit.owner() != Some(&cx.member()?.id) {
        cx.require_gm("save another's unit")?;
    }
    let unit = unit.travelling(unit.id(), &[], &cx.referee.library)?;
    let mut sheets = all(cx)?;
    sheets.retain(|old| fold(old.name()) != fold(unit.name()));
    if sheets.len() >= MAX_SHEETS {
        return Err(Refusal::new(format!("You can keep {MAX_SHEETS} sheets: delete one first."))
            .with_example("/sheet list"));
    }
    cx.draft.heading(format!("{} is saved", unit.name()));
    cx.draft.say(unit.summary());
    cx.draft
        .say(Line::from("In any channel here: ").code(format!("/join {}", spelling::name(&unit))));
    sheets.push(unit);
    store(cx, &sheets)
}

pub(crate) fn list(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let sheets = all(cx)?;
    cx.draft.heading("Your sheets");
    cx.draft
        .extend(sheets.iter().map(|unit| unit.summary().faint(format!(" · {}", unit.system()))));
    if sheets.is_empty() {
        cx.draft.say(
            Line::from("None yet. ")
                .code("/sheet save")
                .text(" keeps the unit that you play here."),
        );
    }
    Ok(())
}

pub(crate) fn delete(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let mut sheets = all(cx)?;
    if sheets.is_empty() {
        refuse!("You have no saved sheets.");
    }
    let gone = sheets.remove(names(&sheets).pick(Words::new(text).text())?);
    cx.draft.heading(format!("The sheet of {} is deleted", gone.name()));
    store(cx, &sheets)
}

/// The member's sheet that `typed` names, unless a template fits it better.
pub(crate) fn find(
    cx: &Context<'_>,
    typed: &str,
    library: &Library,
) -> Result<Option<Unit>, Refusal> {
    let mut sheets = all(cx)?;
    let template: Option<Fit> = library.template_names(None).best(typed).map(|(fit, _)| fit);
    match names(&sheets).best(typed) {
        Some((fit, _)) if Some(fit) >= template => {
            Ok(Some(sheets.remove(names(&sheets).pick(typed)?)))
        }
        _ => Ok(None),
    }
}

pub(crate) fn all(cx: &Context<'_>) -> Result<Vec<Unit>, Refusal> {
    Ok(stored::read_or_default(cx.store, &keys::sheets(&cx.request.place, &cx.member()?.id))?)
}

fn names(sheets: &[Unit]) -> Names<usize> {
    let mut names = Names::new("sheet");
    sheets.iter().enumerate().for_each(|(index, unit)| names.add(index, unit.name(), unit.name()));
    names
}

fn store(cx: &mut Context<'_>, sheets: &[Unit]) -> Result<(), Refusal> {
    let key = keys::sheets(&cx.request.place, &cx.member()?.id);
    cx.writes.push(if sheets.is_empty() { Write::Delete(key) } else { stored::put(key, &sheets)? });
    cx.confide();
    Ok(())
}
