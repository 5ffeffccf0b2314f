//! `/roll`: rolling dice, in public or in secret.

mod complete;
mod filling;
mod inline;
mod posts;
mod whose;

use volley_dice::{Report, Roll};
use volley_rules::{Game, Line, Refusal, Unit, Viewer, fold};

pub(super) use self::complete::complete;
pub(super) use self::filling::Filled;
pub(crate) use self::posts::roll_post;
use self::whose::Rollers;
pub(super) use self::whose::for_odds;
use super::calls::Answered;
use super::macros::Macros;
use super::macros::{REVEAL, SECRET};
use super::{calls, roll_text};
use crate::command::{Command, Done, Event};
use crate::context::Transaction;
use crate::description::Amendable;
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::names::{CHECK, INITIATIVE, LOG, ROLL};
use crate::reply::{Reply, ValidFor};
use crate::table::log;
use crate::table::log::EntryKind;
use crate::text::first_word;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(ROLL, roll, "Roll dice")
            .takes("dice", "[secret] [EXPR] [as UNITS]")
            .completes(complete::roll)
            .example("dice, such as: 1d20+5 dc 12")
            .details(format!(
                "Reads most dice of Avrae, Roll20, Foundry and Dice Maiden, and says so where they \
                 differ. Add dc 15, under 45 or vs 1d20. It reads your unit's stats: 2d6+gold. With secret, only you and the GMs see \
                 the result, until {ROLL} reveal #N."
            ))
            .amendable(Amendable::Roll),
    ]
}

fn roll(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (word, rest) = first_word(text);
    if let Some(number) = log::number(rest).filter(|_| word.eq_ignore_ascii_case(REVEAL)) {
        return reveal(tx, number);
    }
    let text = match calls::answer(tx, text)? {
        Answered::Rolled(done) => return Ok(done),
        Answered::Text(text) if text.is_empty() => {
            refuse!("{ROLL} needs more: dice. By itself it answers a call, and none is open.")
        }
        Answered::Text(text) => text,
    };
    let typed = Typed::new(&text);
    let macros = Macros::load(tx)?;
    let rollers = whose::read(tx, &macros, &typed);
    if rollers.is_err() && fold(&text).trim_start_matches("for ") == INITIATIVE.as_str() {
        return Err(Refusal::new("Initiative is rolled for everyone at once.")
            .with_example(INITIATIVE)
            .into());
    }
    let (roll, unit) = match rollers? {
        Rollers::Member(roll) => (roll, None),
        Rollers::Unit(roll, unit) => (roll, Some(unit)),
        Rollers::Each { dice, units, is_telling } => {
            return whose::roll_each(tx, &macros, (&dice, &units), is_telling, typed.is_secret);
        }
    };
    let is_diceless = unit.is_some() && calls::has_no_dice(&roll);
    if let Some(line) =
        unit.as_ref().filter(|_| is_diceless).and_then(|it| check_meant(tx.game(), it, typed.dice))
    {
        let reason = "A stat is only a number, so no die would be rolled.";
        return Err(Refusal::new(reason).with_example(line).into());
    }
    let whom = unit.as_ref().map(|unit| format!(" for {}", unit.name())).unwrap_or_default();
    let is_hidden = unit.is_some_and(|unit| !unit.is_known_to(&Viewer::Public));
    if typed.is_secret || roll.is_secret() || is_hidden {
        return roll_in_secret(tx, &roll, &whom);
    }
    tx.reply.heading(format!("{} rolls{whom}", tx.member()?.name));
    let (entered, first) = (tx.dice.has_entered(), tx.dice.rolled.len());
    let totals = show(tx, &roll)?;
    if is_diceless {
        tx.reply.say(Line::new().faint("No die was rolled. To add one, start with it: 1d20+…"));
    }
    let act = calls::count_roll(tx, &roll, first, entered)?;
    Ok(Done::openly(Event::Rolled { totals, act }))
}

/// The check that a stat and some words most likely ask for, in a system file that has checks.
fn check_meant(game: &Game, unit: &Unit, dice: &str) -> Option<String> {
    let mut words = Words::new(dice);
    let is_plain = dice.chars().all(|it| it.is_alphabetic() || " _'’".contains(it));
    let has_checks = game.deeds(unit)?.iter().any(|deed| deed.id == CHECK.as_str());
    let (length, _) = words.longest(&unit.number_names(), 0, usize::MAX)?;
    let stat = words.take(length).text();
    let is_option = |it: &&str| words.iter().any(|word| word.text.to_lowercase().starts_with(*it));
    let parts: Vec<&str> =
        [stat].into_iter().chain(game.rules().action_options().filter(is_option)).collect();
    (is_plain && has_checks && game.rules().takes_number(stat)).then(|| CHECK.with(parts.join(" ")))
}

/// A roll, apart from the `secret` or the other tool's command that it may start with.
struct Typed<'t> {
    whole: &'t str,
    dice: &'t str,
    is_secret: bool,
}

impl<'t> Typed<'t> {
    fn new(text: &'t str) -> Self {
        const OPEN: [&str; 4] = ["r", "roll", "pr", "publicroll"];
        const PRIVATE: [&str; 9] =
            ["gr", "gmr", "gmroll", "br", "broll", "blindroll", "sr", "selfroll", "sroll"];
        let (word, rest) = first_word(text);
        let command = word.strip_prefix(['/', '!']).unwrap_or_default().to_lowercase();
        let is_private = PRIVATE.contains(&command.as_str());
        let dice = if is_private || OPEN.contains(&command.as_str()) { rest } else { text };
        match first_word(dice) {
            (word, dice) if word.eq_ignore_ascii_case(SECRET) => {
                Self { whole: text, dice, is_secret: true }
            }
            _ => Self { whole: text, dice, is_secret: is_private },
        }
    }

    /// Whether a roll that cannot be read may have been meant as a secret.
    fn may_be_secret(&self) -> bool {
        self.is_secret || self.dice.to_lowercase().contains(SECRET)
    }

    /// The corrections of a secret roll are secret too.
    fn refusal(&self, error: &volley_dice::Error) -> Refusal {
        let command = if self.may_be_secret() { ROLL.with(SECRET) } else { ROLL.to_string() };
        roll_text::refusal(error, self.dice, Some(&command))
    }
}

fn roll_in_secret(tx: &mut Transaction<'_>, roll: &Roll, whom: &str) -> Result<Done> {
    tx.dice.in_secret = true;
    tx.reply.heading(format!("{} rolls in secret{whom}", tx.member()?.name));
    let totals = show(tx, roll)?;
    keep_secret(tx, totals)
}

/// Keeps all that has been said to the member and the GMs, until it is revealed.
pub(super) fn keep_secret(tx: &mut Transaction<'_>, totals: Vec<i64>) -> Result<Done> {
    let (member, number) = (tx.member()?, tx.table.next_entry());
    calls::note_uncounted(tx, "it is secret");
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

/// Rolls, adds the result to the reply, and gives its totals.
fn show(tx: &mut Transaction<'_>, roll: &Roll) -> Result<Vec<i64>, Refusal> {
    let report = roll.roll(&mut tx.dice)?;
    tell(&mut tx.reply, roll, &report, roll_text::ROOM);
    Ok(report.totals())
}

/// Adds a result in at most about `room` characters, and any note on how it was read.
fn tell(reply: &mut Reply, roll: &Roll, report: &Report, room: usize) {
    reply.extend(roll_text::lines(report, room));
    reply.extend(roll_text::note(roll));
    report.rows().iter().for_each(|row| reply.raise_tone(roll_text::tone(row)));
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
