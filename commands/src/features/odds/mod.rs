//! `/odds`: the chances of a roll, or of an attack.

mod attack;
mod figures;

use volley_dice::Fair;
use volley_rules::Line;

pub(super) use self::attack::of_attack;
use self::figures::{percent, with_chart};
use super::{actions, roll_text, rolls, setup};
use crate::command::{Answer, Command};
use crate::completion::{finish_from, one_of, owned};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::grammar::action::deed_named;
use crate::names::{ATTACK, CommandName, DO, ODDS, RULES, USE};
use crate::outcome::Completion;
use crate::reply::Reply;
use crate::text::{first_word, shortened};

const MOST_PARTS: usize = 10;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(ODDS, odds, "The exact odds of a roll or an attack")
            .takes("dice", "EXPR, or attack [WEAPON …] [TARGET]")
            .completes(complete)
            .checked_by(check)
            .example("dice or an attack, such as: 4d6k3")
            .details(
                "Add dc N, under N or vs EXPR for the chance of success. An attack with no weapon named \
                 compares your weapons.",
            ),
    ]
}

fn odds(cx: &Context<'_>, text: &str) -> Result<Answer> {
    // Samples have nothing to do with the table's seeds.
    let mut sampler = Fair::new(&cx.request.entropy, "odds");
    if let Some(text) = as_attack(cx, text)? {
        return attack::odds(cx, text, sampler);
    }
    let (roll, is_hidden) = rolls::for_odds(cx, text)?;
    let parts = roll.odds(&mut sampler)?;
    let title = format!("Odds of {}", shortened(text, 100));
    let mut reply = Reply::titled(&title);
    for part in parts.iter().take(MOST_PARTS) {
        if parts.len() > 1 {
            reply.heading(shortened(part.title().unwrap_or(&part.expr().to_string()), 100));
        }
        reply.extend(figures::describe(part));
    }
    if parts.len() > MOST_PARTS {
        reply.small_print(
            Line::new().faint(format!("Only the first {MOST_PARTS} rolls are shown.")),
        );
    }
    if let Some(note) = roll_text::note(&roll) {
        reply.small_print(note);
    }
    let answer =
        if roll.is_secret() || is_hidden { Answer::private(reply) } else { Answer::public(reply) };
    let Some(first) = parts.first() else { return Ok(answer) };
    let threshold = first
        .dc()
        .zip(first.success())
        .map(|(dc, chance)| (dc, format!("DC {dc}: {}", percent(chance))));
    let title = match first.under().and(first.success()) {
        Some(chance) => format!("{title}: {}", percent(chance)),
        None => title,
    };
    Ok(with_chart(answer, first.distribution(), title, "total", threshold))
}

/// What would follow `/attack`, if `text` asks about one.
fn as_attack<'t>(cx: &Context<'_>, text: &'t str) -> Result<Option<&'t str>> {
    let text = match CommandName::split(text) {
        Some((ATTACK, text)) => return Ok(Some(text)),
        Some((DO | USE, text)) => text,
        _ => text,
    };
    match deed_named(cx.game(), &cx.viewer(), text) {
        Some(named) if !named.is_for_foes => refuse!(
            "Odds are worked out for attacks and for dice, and {} is no attack. {RULES} {} shows its dice.",
            named.name,
            named.id
        ),
        named => Ok(named.map(|_| text)),
    }
}

/// Refuses what [`odds`] would, short of working anything out.
fn check(cx: &Context<'_>, text: &str) -> Result<()> {
    if let Some(text) = as_attack(cx, text)? {
        return attack::check(cx, text);
    }
    rolls::for_odds(cx, text).map(drop)
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let (word, verb) = (first_word(text).0.to_lowercase(), ATTACK.as_str());
    if word != verb {
        return [one_of(text, || owned(&[verb])), rolls::complete(cx, text)].concat();
    }
    if setup::would_add_foe(cx) {
        return finish_from(text, verb.len(), |text| actions::complete::now(cx, ATTACK, text));
    }
    let unit = actions::complete::acting_unit(cx, text);
    actions::complete::whole_line(cx, unit, text, |line| !line.ends_with(" done"))
}
