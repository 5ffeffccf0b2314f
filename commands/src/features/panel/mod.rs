//! `/turn`: a private panel with all that a unit can do now, so that a fight needs no typing.
//!
//! It keeps nothing. Each choice of a target, a weapon or an ability is this command again, with
//! the attack as it would then be.

mod draft;
mod menus;

use volley_rules::{Action, Line, Refusal, Side, Unit, Verb, Viewer};

use self::draft::Draft;
use super::options::{self, Offer};
use super::{actions, actor, odds, offers, screen, tracker};
use crate::command::{Answer, Command};
use crate::context::Context;
use crate::controls::ButtonStyle;
use crate::error::Result;
use crate::grammar::action::{Phrase, Timing};
use crate::names::{ATTACK, DONE, REST, TURN};
use crate::reply::Reply;
use crate::table::sight;

/// As many as fit the one row that the menus leave.
const MOST_BUTTONS: usize = 5;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(TURN, turn, "A private panel of all that your unit can do now")
            .takes("attack", "[WEAPON] [TARGET] [using A] [as UNIT]")
            .completes(|cx, text| actions::complete::now(cx, ATTACK, text))
            .hint("attack to weigh, such as: turbolaser stompa")
            .details("It is what More… and My turn open. It shows the odds of the attack that is picked."),
    ]
}

fn turn(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (text, page) = screen::split_page(text);
    let page = page.saturating_sub(1);
    // A press on an old panel may name what has gone since.
    let or_start_again =
        |why: Refusal| if cx.pressed().is_some() { panel(cx, "", 0) } else { Err(why) };
    Ok(Answer::private(panel(cx, text, page).or_else(or_start_again)?))
}

fn panel(cx: &Context<'_>, text: &str, page: usize) -> Result<Reply, Refusal> {
    let phrase = Phrase::new(ATTACK, text, cx.game(), &cx.viewer())?;
    let mut units = playable(cx);
    if let Some(named) = phrase.actor {
        actor::check_control(cx, cx.game().unit(named)?)?;
        units.retain(|unit| unit.id() == named);
    }
    let mut reply = match units[..] {
        [] => return Ok(waiting(cx)),
        [unit] if !cx.game().has_fight() => between_fights(cx, unit, page),
        [unit] if phrase.rest.is_empty() => in_a_fight(cx, Draft::likeliest(cx.game(), unit), page),
        [unit] => {
            let action = phrase.resolve(cx.game(), unit, Timing::Now)?.action;
            actor::check_trust(cx, &action)?;
            in_a_fight(cx, Draft::new(cx.game(), unit, action), page)
        }
        _ => {
            let mut reply = Reply::titled("Who acts?");
            reply.menus.extend(menus::units(cx, &units, page));
            reply
        }
    };
    if cx.is_gm() {
        let offers = offers::for_gm(cx).into_iter();
        reply.buttons.extend(offers.filter_map(|it| it.button(cx, cx.this_turn(), &cx.viewer())));
    }
    reply.buttons.truncate(MOST_BUTTONS);
    Ok(reply)
}

/// The units that the member could act for now: their own, or for a GM with none such, anyone's.
fn playable<'c>(cx: &'c Context<'_>) -> Vec<&'c Unit> {
    let (game, mut own) = (cx.game(), cx.own_units());
    let can_act = |unit: &&Unit| {
        unit.is_up()
            || (!game.has_fight() || game.has_no_turns()) && unit.is_seen_by(&Viewer::Public)
    };
    own.retain(|unit| can_act(unit) && !unit.is_shared());
    match (cx.is_gm(), game.has_fight()) {
        (false, _) => own,
        (true, true) => {
            if own.is_empty() && game.has_no_turns() {
                game.units().into_iter().filter(|unit| unit.is_active()).collect()
            } else if own.is_empty() {
                game.up()
            } else {
                own
            }
        }
        (true, false) => {
            if own.is_empty() {
                sight::side(game, Side::Players, &Viewer::Public)
            } else {
                own
            }
        }
    }
}

/// For a member who has nothing to play just now.
fn waiting(cx: &Context<'_>) -> Reply {
    let mut reply = tracker::of(&cx.table);
    offers::tell_member(cx, &mut reply);
    reply
}

fn between_fights(cx: &Context<'_>, unit: &Unit, page: usize) -> Reply {
    let (game, mut reply) = (cx.game(), Reply::titled(format!("{}, between fights", unit.name())));
    reply.extend(unit.standing());
    let again = Offer::new("", TURN).by(unit);
    reply.menus.extend(menus::deeds(cx, unit, "Loot…", options::loot(game, unit), &again, page));
    reply.menus.extend(menus::deeds(cx, unit, "Use…", options::uses(game, unit), &again, page));
    let rest = Action::new(Verb::Rest);
    if game.allows(unit, &rest) && actor::check_trust(cx, &rest).is_ok() {
        reply.buttons.extend(Offer::new("Rest", REST).by(unit).button(
            cx,
            cx.this_turn(),
            &cx.viewer(),
        ));
    }
    reply
}

fn in_a_fight(cx: &Context<'_>, draft: Draft<'_>, page: usize) -> Reply {
    let (game, unit) = (cx.game(), draft.unit);
    let mut reply = Reply::titled(format!("The turn of {}", unit.name()));
    reply.extend(unit.standing());
    let mut offers: Vec<Offer> = Vec::new();
    if let Some((foe, attack)) = &draft.attack {
        reply.say(Line::new());
        match game.check(unit.id(), attack, cx.settings()) {
            Ok(()) => {
                let label = offers::aimed(&draft.name(game), foe);
                reply.say(Line::new().strong(&label));
                reply.say(odds::of_attack(cx, unit, attack));
                offers.push(Offer::attack(label, attack));
            }
            Err(why) => {
                let is_any = options::attacks(game, unit, foe).next().is_some();
                let words = if is_any {
                    String::new()
                } else {
                    format!("No attack on {} is possible now. ", foe.name())
                };
                reply.say(Line::from(words).then(why.reason().clone()));
                offers.extend(options::approach(game, unit, foe));
            }
        }
    }
    offers.iter_mut().for_each(|offer| offer.style = ButtonStyle::Primary);
    offers.extend(
        options::stances(game, unit).chain(
            (unit.is_up() && !game.has_no_turns()).then(|| Offer::new(offers::END_TURN, DONE)),
        ),
    );
    let button = |offer: Offer| offer.by(unit).button(cx, cx.this_turn(), &cx.viewer());
    reply.buttons.extend(offers.into_iter().filter_map(button));
    reply.menus = menus::of_turn(cx, &draft, page);
    reply
}
