//! Damage, healing and effects, and what all changes to a list of units share.

use volley_dice::Expr;
use volley_rules::internal::Joint;
use volley_rules::{Line, Play, Refusal, Unit, UnitId, Viewer};

use super::subject::{self, Amount, DIRECT, Subject};
use super::{effects, own};
use crate::command::{Command, Done, Event, Secrecy};
use crate::completion::{finish_with, owned, unit_words};
use crate::context::{Context, Transaction};
use crate::description::{Access, Amendable};
use crate::error::Result;
use crate::grammar::groups::{self, Fallen};
use crate::grammar::{Word, Words, spelling};
use crate::names::{AMEND, DAMAGE, EFFECT, HEAL, SET};
use crate::outcome::Completion;
use crate::table::sight;

const FULL: &str = "full";

/// How a label starts that was meant to pass armour.
const PAST_ARMOUR: [&str; 4] = ["ignoring", "ignore", "ignores", "bypassing"];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(DAMAGE, damage, "Deal damage, through shields and armour unless direct")
            .access(Access::Trusted)
            .takes("damage", "UNITS EXPR [LABEL] [direct]")
            .completes(|cx, text| complete_amount(cx, text, &[DIRECT]))
            .example("unit and how much, such as: stompa 2d6")
            .details("UNITS is one, or a list: “Ada and Dorn”, “all goblins”, “all enemies”.")
            .amendable(Amendable::Change),
        Command::rolls(HEAL, heal, "Restore health")
            .access(Access::Trusted)
            .takes("healing", "UNITS EXPR [LABEL] or full")
            .completes(|cx, text| complete_amount(cx, text, &[]))
            .example("unit and how much, such as: stompa 5")
            .amendable(Amendable::Change),
        Command::rolls(EFFECT, effects::effect, "Put a condition on a unit, or take it off")
            .access(Access::Trusted)
            .takes("effect", "UNITS NAME [turns=N or rounds=N] [skip] [stat=+N …] [off]")
            .completes(effects::complete)
            .example("unit and condition, such as: stompa burning rounds=2 damage=1d4")
            .details(
                "Also takes damage=EXPR, heal=EXPR, rolls=-2, temp=8 and blocks=WEAPON. One with \
                 turns or rounds also ends with the fight, unless it is lasting.",
            )
            .amendable(Amendable::Change),
    ]
}

fn damage(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let is_last = words.len() > 1 && words.eat_last(&[DIRECT]);
    let (subject, Amount { dice, mut label }) = with_amount(tx, words, Fallen::LeftOut)?;
    let direct = is_last || label.eat(&[DIRECT]);
    let known = tx.game().rules().known_words();
    let is_known = |word: &&Word<'_>| own::is_among(&known, word.text);
    let kind = label.iter().find(is_known).or(label.first()).map_or("", |word| word.text);
    let card = tx.reply.next_card();
    let deal = |play: &mut Play<'_>| play.damage_each_as(&subject.units, &dice, direct, kind);
    let done = labelled(tx, &subject, &label, deal)?;
    if !direct && !tx.dice.in_secret && label.first().is_some_and(|it| it.is_any(&PAST_ARMOUR)) {
        let note = format!("Read as a label. To pass all protection, end with “{DIRECT}”.");
        tx.reply.say_on(card, Line::new().faint(note));
    }
    // A label may be any word, so a likely slip is only pointed out.
    let may_be_slip = !direct && !tx.dice.in_secret && !own::is_among(&known, kind);
    if let Some(meant) = known.slip_for(kind).filter(|meant| may_be_slip && meant.len() > 3)
        && let Some(line) = spelling::swap(text, kind, meant)
    {
        let note = Line::from(format!("“{kind}” is no kind of damage here. For {meant}: "));
        let line = note.code(format!("{AMEND} {} {line}", DAMAGE.as_str()));
        tx.reply.say_on(
            card,
            if subject.is_telling { Line::new().secret(None, line, Line::new()) } else { line },
        );
    }
    Ok(done)
}

fn heal(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    if words.len() > 1 && words.eat_last(&[FULL, "fully", "max", "all"]) {
        words.eat_last(&["to"]);
        let subject = subject::take(tx, &mut words, 0, Fallen::Included)?;
        words.finish()?;
        return heal_fully(tx, &subject);
    }
    let (subject, Amount { dice, label }) = with_amount(tx, words, Fallen::Included)?;
    labelled(tx, &subject, &label, |play| play.heal_each(&subject.units, &dice))
}

fn heal_fully(tx: &mut Transaction<'_>, subject: &Subject) -> Result<Done> {
    let (game, library) = (tx.game().clone(), tx.library()?);
    change_each(tx, subject, Joint::Healing, Secrecy::of_stats, |play, id| {
        let unit = game.unit(id)?;
        let (left, maximum) = unit.health();
        if unit.is_known_to(&Viewer::Public) {
            return play.heal(id, &Expr::parse(&(maximum - left).to_string())?);
        }
        // An amount is told to all, and this one would give a hidden unit's wounds away.
        play.set(id, &[("hp".to_owned(), maximum.to_string())], &library)
    })
}

/// Plays a change to each unit, all at the same moment.
pub(super) fn change_each(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    joint: Joint,
    secrecy: fn(&Unit) -> Secrecy,
    each: impl FnMut(&mut Play<'_>, UnitId) -> Result<(), Refusal>,
) -> Result<Done> {
    change(tx, subject, secrecy, |play| play.each(&subject.units, joint, each))
}

/// The line is secret if `secrecy` finds it so of any unit, before or after.
pub(super) fn change(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    secrecy: fn(&Unit) -> Secrecy,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    let of_all = |cx: &Context<'_>| {
        let units = subject.units.iter().filter_map(|id| cx.game().unit(*id).ok());
        units.map(secrecy).fold(Secrecy::Open, Secrecy::max)
    };
    let before = if subject.is_telling { Secrecy::Secret } else { of_all(tx) };
    tx.play(play)?;
    Ok(Done::logged(Event::UnitChanged(subject.units.clone()), before.max(of_all(tx))))
}

/// Plays damage or healing, and ends its headline with the label.
fn labelled(
    tx: &mut Transaction<'_>,
    subject: &Subject,
    label: &Words<'_>,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Done> {
    let note = note_on_pool(tx, subject, label.text()).filter(|_| !tx.dice.in_secret);
    let (label, card) = (subject::label(tx, label)?, tx.reply.next_card());
    let label = label.map(|label| Line::new().strong(format_args!(" ({label})")));
    let label = match tx.dice.in_secret {
        true => label.map(|label| Line::new().secret(None, label, Line::new())),
        false => label,
    };
    let done = change(tx, subject, Secrecy::of_name, play)?;
    note.into_iter().for_each(|note| tx.reply.say_on(card, note));
    label.into_iter().for_each(|label| tx.reply.extend_headline(card, label));
    Ok(done)
}

/// How a label was read that names another pool than health.
fn note_on_pool(cx: &Context<'_>, subject: &Subject, label: &str) -> Option<Line> {
    let unit = cx.game().unit(*subject.units.first()?).ok()?;
    let is_own = unit.is_known_to(&Viewer::Public) && unit.has_own(label);
    let note =
        format!("Read as a label, so only health changed. {SET} changes {label}, with += or -=.");
    (is_own || cx.game().rules().is_other_pool(label)).then(|| Line::new().faint(note))
}

fn with_amount<'t>(
    tx: &mut Transaction<'_>,
    words: Words<'t>,
    fallen: Fallen,
) -> Result<(Subject, Amount<'t>), Refusal> {
    let (subject, amount) = subject::with_amount(tx, words, fallen)?;
    let is_seen = |id: &UnitId| sight::unit(tx.game(), *id, &Viewer::Public).is_some();
    tx.dice.in_secret = !subject.units.iter().any(is_seen);
    Ok((subject, amount))
}

fn complete_amount(cx: &Context<'_>, text: &str, endings: &[&str]) -> Vec<Completion> {
    after_unit(cx, text, |_, said, _| owned(if said == 0 { &["1", "1d6", "2d6"] } else { endings }))
}

/// Finishes a text that starts with a unit or a list. `words` is given the first unit, and how many
/// words follow the list so far.
pub(super) fn after_unit(
    cx: &Context<'_>,
    text: &str,
    words: impl Fn(&Unit, usize, &str) -> Vec<String>,
) -> Vec<Completion> {
    finish_with(text, |head| {
        let mut rest = Words::new(head);
        let wants_unit = rest.eat_last(&[",", "and"]);
        if rest.is_empty() {
            return unit_words(cx).into_iter().chain(groups::words(cx.game())).collect();
        }
        let Ok(Subject { units, .. }) = subject::take(cx, &mut rest, 0, Fallen::Included) else {
            return Vec::new();
        };
        if wants_unit && rest.is_empty() {
            let others = sight::units(cx.game(), &cx.viewer()).into_iter();
            return others.filter(|it| !units.contains(&it.id())).map(spelling::name).collect();
        }
        let first = units.first().and_then(|id| cx.game().unit(*id).ok());
        first.map(|unit| words(unit, rest.len(), head)).unwrap_or_default()
    })
}
