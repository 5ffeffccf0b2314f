//! `/draw`: a fair pick from a list, or from a pack's table.

use volley_dice::Source;
use volley_rules::{Line, Refusal};

use super::rolls::{self, Filled};
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{ids, one_of};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::{Words, secret};
use crate::names::DRAW;
use crate::outcome::Completion;
use crate::text::shortened;

const MAX_CHOICES: usize = 200;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(DRAW, draw, "Pick fairly from a list, or from a pack's table")
            .takes("from", "[secret] A | B | … or TABLE")
            .completes(complete)
            .example("choices with | between them, or a table, such as: north | south | east")
            .details("Any [[dice]] in what is picked are rolled."),
    ]
}

fn draw(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (text, is_secret) = secret::split(text)?;
    tx.dice.in_secret = is_secret;
    let Pick { from, sides, face, text } = match text.contains(['|', '\n']) {
        true => from_list(tx, text)?,
        false => from_table(tx, text)?,
    };
    let Filled { lines, workings, totals, has_secrets } = Filled::new(tx, &text, None)?;
    let secretly = if is_secret { " in secret" } else { "" };
    tx.reply.heading(format!("🎴 {} draws{secretly}", tx.member()?.name));
    tx.reply.extend(lines);
    tx.reply.small_print(Line::new().faint(format!("1d{sides} [{face}] from {from}")));
    workings.into_iter().for_each(|line| tx.reply.small_print(line));
    let totals = [face.into()].into_iter().chain(totals).collect();
    if is_secret {
        return rolls::keep_secret(tx, totals);
    }
    let secrecy = if has_secrets { Secrecy::Secret } else { Secrecy::Open };
    Ok(Done::logged(Event::Told { totals }, secrecy))
}

struct Pick {
    /// What it was drawn from, in words.
    from: String,
    sides: u32,
    face: u32,
    text: String,
}

fn from_list(tx: &mut Transaction<'_>, text: &str) -> Result<Pick> {
    let parts = text.split(if text.contains('|') { '|' } else { '\n' });
    let choices: Vec<&str> =
        parts.map(|part| Words::new(part).text()).filter(|choice| !choice.is_empty()).collect();
    if !(2..=MAX_CHOICES).contains(&choices.len()) {
        refuse!("A list has 2 to {MAX_CHOICES} choices, with | between them.");
    }
    // A choice that could only be refused once it was drawn would make the draw unfair.
    for choice in choices.iter().filter(|choice| choice.contains("[[")) {
        Filled::new(&mut Transaction::rehearsal(tx), choice, None)?;
    }
    let sides = choices.len() as u32;
    let face = tx.dice.die(sides).map_err(Refusal::from)?;
    let text = choices.get(face as usize - 1).copied().unwrap_or_default().to_owned();
    Ok(Pick { from: shortened(&choices.join(" | "), 200), sides, face, text })
}

fn from_table(tx: &mut Transaction<'_>, typed: &str) -> Result<Pick> {
    let table = tx.library()?.tables(tx.game().rules().id()).pick(typed).map_err(|why| {
        if why.candidates().is_some_and(|(_, near)| !near.is_empty()) {
            return why;
        }
        let refusal =
            Refusal::new(why.reason().clone().text(" For a list, put | between its choices."));
        let choices: Vec<&str> =
            typed.split(',').flat_map(|it| it.split(" or ")).map(str::trim).collect();
        refusal.with_example(DRAW.with(choices.join(" | ")))
    })?;
    let face = tx.dice.die(table.sides()).map_err(Refusal::from)?;
    let text = table.text(face.into()).unwrap_or("Nothing: the table has no entry for that.");
    Ok(Pick { from: table.id().to_owned(), sides: table.sides(), face, text: text.to_owned() })
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || {
        cx.library().map(|it| ids(&it.tables(cx.game().rules().id()))).unwrap_or_default()
    })
}
