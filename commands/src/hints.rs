//! The rules' hints, spelt as commands. The rules themselves know no command's name.

use volley_rules::internal::Hint;
use volley_rules::{Line, Refusal};

use crate::names::{
    ATTACK, CHECK, FIGHT_END, FIGHT_RETRY, FIGHT_START, HEAL, INITIATIVE, JOIN, LOOT, MOVE, NEXT,
    REST, SET,
};

/// The lines that would work in the place of one that was refused. They name units by id.
pub(crate) fn lines(refusal: &Refusal) -> impl Iterator<Item = String> {
    let hints = refusal.hints().iter().filter(|hint| !is_form(hint));
    hints.map(line).chain(refusal.example_lines().iter().cloned())
}

/// The line that shows the form of what was refused, if the rules gave one.
pub(crate) fn form(refusal: &Refusal) -> Option<String> {
    refusal.hints().iter().find(|hint| is_form(hint)).map(line)
}

/// Whether it has a stat or a place that no one asked for, and so is no offer.
fn is_form(hint: &Hint) -> bool {
    matches!(hint, Hint::Check(..) | Hint::MoveToOrigin)
}

/// A hint as a sentence of a reply.
pub(crate) fn sentence(hint: &Hint) -> Line {
    let (before, after) = match hint {
        Hint::StartScenario(_) => ("Start it with ", "."),
        Hint::RetryFight => ("", " sets it up again."),
        Hint::Loot => ("", " takes it."),
        Hint::Next => ("", " plays another round."),
        _ => ("Try ", "."),
    };
    Line::from(before).code(line(hint)).text(after)
}

fn line(hint: &Hint) -> String {
    match hint {
        Hint::StartFight => FIGHT_START.into(),
        Hint::StartScenario(id) => FIGHT_START.with(id),
        Hint::EndFight => FIGHT_END.into(),
        Hint::RetryFight => FIGHT_RETRY.into(),
        Hint::RollOrder => INITIATIVE.into(),
        Hint::Join => JOIN.into(),
        Hint::Rest => REST.into(),
        Hint::Next => NEXT.into(),
        Hint::Loot => LOOT.into(),
        Hint::Attack(None) => ATTACK.into(),
        Hint::Attack(Some(ability)) => format!("{ATTACK} using {ability}"),
        Hint::Check(stats, number) => format!("{CHECK} {} {number}", stats.join("/")),
        Hint::MoveToOrigin => MOVE.with("0,0"),
        Hint::MoveToward(unit) => format!("{MOVE} toward {unit}"),
        Hint::Heal(unit, amount) => format!("{HEAL} {unit} {amount}"),
        Hint::Set(unit, stats) => {
            let pairs: String =
                stats.iter().map(|(key, value)| format!(" {key}={value}")).collect();
            format!("{SET} {unit}{pairs}")
        }
    }
}
