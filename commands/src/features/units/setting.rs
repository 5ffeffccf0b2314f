//! `/set`: correcting anything about a unit.

use volley_dice::Expr;
use volley_rules::internal::Joint;
use volley_rules::{Line, Refusal, Setting, Unit, UnitId, Viewer};

use super::changes::{after_unit, change_each};
use super::{books, own, stats, subject};
use crate::command::{Command, Done, Secrecy};
use crate::context::Transaction;
use crate::description::{Access, Amendable};
use crate::error::Result;
use crate::grammar::groups::Fallen;
use crate::grammar::settings::Keys;
use crate::grammar::{Words, spelling};
use crate::names::SET;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(SET, set, "Change anything about a unit, or give it stats of its own")
            .access(Access::Partly)
            .takes("changes", "UNITS [new] stat=value …")
            .completes(|cx, text| {
                after_unit(cx, text, |unit, _, head| stats::words(cx, unit, head))
            })
            .example("unit and what to change, such as: stompa hp=3")
            .details(
                "hp=3 sets what is left, max_hp=8 the maximum, and hp+=1d4 adds. gold=10, \
                 path=warrior and stress=2/9 are a unit's own stats. Also takes side, owner, pos, \
                 hidden, shared, reserve, round, initiative, out, auto and keep. Anyone may set their \
                 own unit's name and portrait.",
            )
            .amendable(Amendable::Change),
    ]
}

fn set(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let wanted = "what to set, such as hp=3";
    let (subject, words) = subject::leading(tx, Words::new(text), wanted, Fallen::LeftOut)?;
    let system = tx.game().rules().clone();
    let typed = Keys::of_unit(&system).take_all(words.clone())?;
    books::require_for(tx, &subject.units, &typed)?;
    let mut settings = own::mark_new(tx, &system, stats::with_owner(tx, typed.clone())?, &words)?;
    let workings = roll_changes(tx, &mut settings, &subject.units)?;
    let (was, firsts, library) = (tx.game().clone(), stats::names(tx), tx.library()?);
    let card = tx.reply.next_card();
    let done = change_each(tx, &subject, Joint::Change, Secrecy::of_stats, |play, id| {
        play.set(id, &settings, &library)
    })?;
    stats::tell_renumbered(tx, firsts, &subject.units);
    // A note spells the whole list, so it is as secret as the most secret of them.
    let pair = |id: &UnitId| Ok([was.unit(*id)?, tx.cx.game().unit(*id)?]);
    let pairs = subject.units.iter().map(pair).collect::<Result<Vec<[&Unit; 2]>, Refusal>>()?;
    let whom = match pairs[..] {
        [[only, _]] => spelling::name(only),
        _ => text[..words.span().start].trim().to_owned(),
    };
    let note = pairs.iter().find_map(|pair| stats::note_on_signs(&words, &typed, &whom, *pair));
    let score = typed
        .iter()
        .find(|(key, value)| key.eq_ignore_ascii_case("initiative") && value.starts_with('+'));
    let score = score.map(|(_, value)| {
        format!("Read as initiative={}: a new score, not a change.", &value[1..])
    });
    let keeper = pairs.iter().flatten().find(|unit| !unit.is_known_to(&Viewer::Public));
    let veiled = |note: Line| match (keeper, &pairs[..]) {
        (None, _) => note,
        (Some(unit), [_]) => unit.veil(note, ""),
        _ => Line::new().secret(None, note, Line::new()),
    };
    let notes: Vec<Line> = note.into_iter().chain(score.map(Line::from)).map(veiled).collect();
    let new = pairs.iter().find_map(|[was, now]| own::note_new(now, Some(was)));
    tx.reply.extend(notes);
    workings.into_iter().chain(new).for_each(|line| tx.reply.small_print_on(card, line));
    Ok(done)
}

/// Puts its total in the place of each amount of a change that is dice. Gives their workings.
fn roll_changes(
    tx: &mut Transaction<'_>,
    settings: &mut [Setting],
    units: &[UnitId],
) -> Result<Vec<Line>, Refusal> {
    let mut workings = Vec::new();
    for (_, value) in settings.iter_mut().filter(|(key, _)| key.ends_with(['+', '-'])) {
        if value.parse::<i64>().is_err()
            && let Ok(amount) = Expr::parse(value)
        {
            let (total, working) = own::roll(tx, &amount, units)?;
            *value = total.to_string();
            workings.extend(working);
        }
    }
    Ok(workings)
}
