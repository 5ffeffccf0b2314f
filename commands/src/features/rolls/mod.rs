//! `/roll`: rolling dice, in public or in secret.

mod complete;
mod posts;

use volley_dice::Roll;
use volley_rules::{Line, Refusal, Viewer};

pub(super) use self::complete::complete;
pub(crate) use self::posts::roll_post;
use super::macros::Macros;
use super::macros::{REVEAL, SECRET};
use super::{calls, roll_text};
use crate::command::{Command, Done, Event};
use crate::context::Transaction;
use crate::description::Amendable;
use crate::error::{Result, refuse};
use crate::names::{LOG, ROLL};
use crate::reply::ValidFor;
use crate::table::log;
use crate::table::log::EntryKind;
use crate::text::first_word;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(ROLL, roll, "Roll dice")
            .takes("dice", "[secret] EXPR")
            .completes(complete::roll)
            .example("dice, such as: 1d20+5 dc 12")
            .details(format!(
                "Reads the notation of Avrae, Roll20, Foundry and Dice Maiden. With secret, \
                 only you and the GMs see the result, until {ROLL} reveal #N."
            ))
            .amendable(Amendable::Roll),
    ]
}

fn roll(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (word, rest) = first_word(text);
    if let Some(number) = log::number(rest).filter(|_| word.eq_ignore_ascii_case(REVEAL)) {
        return reveal(tx, number);
    }
    let macros = Macros::load(tx)?;
    if word.eq_ignore_ascii_case(SECRET) {
        return roll_in_secret(tx, &macros, rest);
    }
    // A roll that was posted by mistake cannot be hidden again, so the word counts at the end too.
    if let Some((dice, last)) = text.rsplit_once(char::is_whitespace)
        && last.eq_ignore_ascii_case(SECRET)
        && macros.is_bare(dice)
    {
        return roll_in_secret(tx, &macros, dice);
    }
    let roll = macros.parse(text).map_err(|error| roll_text::refusal_for(ROLL, &error, text))?;
    tx.reply.heading(format!("{} rolls", tx.member()?.name));
    let (entered, first) = (tx.dice.has_entered(), tx.dice.rolled.len());
    let totals = show(tx, &roll, roll_text::ROOM)?;
    let act = calls::count_roll(tx, &roll, first, entered)?;
    Ok(Done::openly(Event::Rolled { totals, act }))
}

fn roll_in_secret(tx: &mut Transaction<'_>, macros: &Macros, text: &str) -> Result<Done> {
    let roll = macros
        .parse(text)
        .map_err(|error| roll_text::refusal(&error, text, Some(&ROLL.with(SECRET))))?;
    let (member, number) = (tx.member()?, tx.table.next_entry());
    tx.dice.in_secret = true;
    tx.reply.heading(format!("{} rolls in secret", member.name));
    let totals = show(tx, &roll, roll_text::ROOM)?;
    tx.conceal_reply()?;
    let line = format!("{ROLL} {REVEAL} #{number}");
    tx.reply.private_buttons.extend(ValidFor::Always.button("Reveal", &line, &line));
    if !tx.is_gm() {
        let line = format!("{LOG} #{number}");
        tx.reply.say(Line::new().strong(&member.name).text(" rolled in secret."));
        tx.reply.spell_buttons(Line::from("A GM can read it with ").code(&line).text("."));
        tx.reply.buttons.extend(ValidFor::Always.button("Read it, as a GM", &line, &line));
    }
    Ok(Done::secretly(Event::RolledInSecret { totals }))
}

/// Rolls, adds the result to the reply in at most about `room` characters, and gives its totals.
fn show(tx: &mut Transaction<'_>, roll: &Roll, room: usize) -> Result<Vec<i64>, Refusal> {
    let report = roll.roll(&mut tx.dice)?;
    tx.reply.extend(roll_text::lines(&report, room));
    if roll.is_doubtful() && room >= roll_text::ROOM {
        tx.reply.say(Line::new().faint(format!("Read as: {}", roll.reading())));
    }
    report.rows().iter().for_each(|row| tx.reply.raise_tone(roll_text::tone(row)));
    Ok(report.totals())
}

fn reveal(tx: &mut Transaction<'_>, number: u64) -> Result<Done> {
    let (entry, viewer) = (tx.entry(number)?, tx.viewer());
    if entry.kind != EntryKind::SecretRoll || !viewer.shares(entry.member()) {
        refuse!("Entry #{number} is not a secret roll that you can reveal.");
    }
    tx.reply.heading(format!("Secret roll #{number}, revealed"));
    let secret =
        entry.lines.iter().filter(|line| line.show(&Viewer::Gm) != line.show(&Viewer::Public));
    tx.reply.extend(
        secret.map(|line| line.show(&Viewer::Gm).into_iter().fold(Line::new(), Line::span)),
    );
    Ok(Done::openly(Event::Changed))
}
