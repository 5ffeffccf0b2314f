//! Writes modifiers in the order in which they apply, in spellings that have one meaning.

use super::{Dialect, Sink};
use crate::Mark;
use crate::tree::pool::{Condition, Pool, Scoring, Selection, Style};
use crate::tree::{Comparison, End};

pub(super) fn pool(sink: &mut (impl Sink + ?Sized), pool: &Pool, dialect: Dialect) {
    let modifiers = pool.modifiers();
    modifiers.reroll_once.iter().for_each(|condition| face(sink, "ro", *condition));
    modifiers.reroll_always.iter().for_each(|condition| face(sink, "rr", *condition));
    if let Some(explosion) = &modifiers.explosion {
        let name = match explosion.style {
            Style::Endless { compounds: false, penetrates: false } => "!",
            Style::Endless { compounds: false, penetrates: true } => "!p",
            Style::Endless { compounds: true, penetrates: false } => "!!",
            Style::Endless { compounds: true, penetrates: true } => "!!p",
            Style::OncePerDie => "xo",
            Style::OncePerPool => "ra",
        };
        explosion.on.iter().for_each(|condition| face(sink, name, *condition));
        if explosion.on_top_face {
            sink.plain(name);
        }
    }
    modifiers.minimum.into_iter().for_each(|number| numbered(sink, "min", number));
    modifiers.maximum.into_iter().for_each(|number| numbered(sink, "max", number));
    if dialect == Dialect::Bare {
        return scoring(sink, &modifiers.scoring, pool.is_single_d20());
    }
    modifiers.crit.iter().for_each(|condition| compared(sink, "cs", *condition));
    modifiers.fumble.iter().for_each(|condition| compared(sink, "cf", *condition));
    scoring(sink, &modifiers.scoring, pool.is_single_d20());
    match modifiers.sort {
        Some(End::Lowest) => sink.plain("sa"),
        Some(End::Highest) => sink.plain("sd"),
        None => {}
    }
}

pub(super) fn scoring(sink: &mut (impl Sink + ?Sized), scoring: &Scoring, is_single_d20: bool) {
    for selection in &scoring.selections {
        let (name, amount) = match *selection {
            Selection::Keep(End::Highest, amount) => ("kh", amount),
            Selection::Keep(End::Lowest, amount) => ("kl", amount),
            Selection::Drop(End::Highest, amount) => ("dh", amount),
            Selection::Drop(End::Lowest, amount) => ("dl", amount),
        };
        numbered(sink, name, amount.into());
    }
    let Some(tally) = scoring.tally else { return };
    match tally.add {
        Some(add) if tally.of_failures => compared(sink, "cf", add),
        // Here a lone `cs` would widen the crit mark.
        Some(add) if is_single_d20 && tally.subtract.is_none() => numbered(sink, "t", add.number),
        Some(add) => compared(sink, "cs", add),
        None => {}
    }
    tally.subtract.into_iter().for_each(|condition| compared(sink, "f", condition));
}

pub(crate) fn symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "=",
        Comparison::Unequal => "!=",
        Comparison::AtLeast => ">=",
        Comparison::Greater => ">",
    }
}

/// For modifiers whose plain number names a face.
fn face(sink: &mut (impl Sink + ?Sized), name: &str, condition: Condition) {
    if condition.comparison == Comparison::Equal && condition.number >= 0 {
        numbered(sink, name, condition.number);
    } else {
        compared(sink, name, condition);
    }
}

fn compared(sink: &mut (impl Sink + ?Sized), name: &str, condition: Condition) {
    sink.plain(name);
    numbered(sink, symbol(condition.comparison), condition.number);
}

fn numbered(sink: &mut (impl Sink + ?Sized), name: &str, number: i64) {
    sink.plain(name);
    sink.number(Mark::Plain, number);
}
