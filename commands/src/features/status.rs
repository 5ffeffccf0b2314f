//! `/status` and `/map`.

use volley_rules::{Aim, Line, Refusal, Side, Unit, Viewer};

use super::{offers, tracker};
use crate::command::{Answer, Command};
use crate::completion::any_unit;
use crate::context::Context;
use crate::error::Result;
use crate::grammar::Words;
use crate::names::{HELP, MAP, MOVE, STATUS};

use crate::pictures::{self, Battlefield, Health, Marker};
use crate::reply::{Card, Reply};
use crate::table::sight;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(STATUS, status, "The tracker, or one unit's sheet")
            .takes("unit", "[UNIT]")
            .completes(any_unit)
            .hint("unit whose sheet to show, such as: stompa"),
        Command::reads(MAP, map, "A picture of the field"),
    ]
}

fn status(cx: &Context<'_>, text: &str) -> Result<Answer> {
    if text.is_empty() {
        let mut reply = tracker::of(&cx.table);
        if !cx.game().has_fight() && sight::units(cx.game(), &Viewer::Public).is_empty() {
            reply.say(Line::new().code(HELP).text(" shows how to start."));
        }
        reply.buttons = offers::next_commands(cx, None);
        return Ok(Answer::public(reply));
    }
    let unit = match (text.eq_ignore_ascii_case("me"), cx.own_units().first()) {
        (true, Some(own)) => own,
        _ => cx.game().unit(cx.unit_names().pick(Words::new(text).text())?)?,
    };
    let (mut reply, headline) = (Reply::default(), unit.if_seen(Line::new().strong(unit.name())));
    reply.add(Card { headline: Some(headline), lines: unit.sheet(), ..Card::default() });
    Ok(Answer::public(reply))
}

/// The map is the same for everyone: it is drawn from what the channel may see.
fn map(cx: &Context<'_>, _: &str) -> Result<Answer> {
    let game = cx.game();
    let seen = sight::units(game, &Viewer::Public).into_iter();
    let markers: Vec<Marker> = seen.map(|unit| marker(cx, unit)).collect();
    if markers.is_empty() {
        return Err(Refusal::new("There is no one on the field to draw.")
            .with_example(HELP)
            .into());
    }
    let unplaced = markers.iter().all(|marker| marker.position.is_none());
    let title = tracker::title(game);
    let mut reply = Reply::titled(&title);
    if unplaced {
        reply.say(
            Line::from("No unit is placed. ")
                .code(format!("{MOVE} 0,0"))
                .text(" places yours, and a GM can set pos=X,Y."),
        );
    }
    reply
        .files
        .extend(pictures::map(&Battlefield { title, markers }).map(|map| map.into_file("map.png")));
    Ok(Answer::public(reply))
}

fn marker(cx: &Context<'_>, unit: &Unit) -> Marker {
    let known = unit.is_known_to(&Viewer::Public);
    let health = match unit.health() {
        (0, _) => Health::Out,
        (left, max) if known => Health::Points { left, max },
        _ => Health::Word(unit.health_word().to_owned()),
    };
    let arms =
        cx.game().arms(unit).into_iter().filter(|arm| known && unit.is_up() && arm.aim == Aim::Foe);
    Marker {
        name: unit.name().to_owned(),
        friendly: unit.side() == Side::Players,
        position: unit.position().map(|position| position.coordinates()),
        health,
        up: unit.is_up(),
        ranges: arms.filter_map(|arm| Some((arm.name, arm.range?))).collect(),
    }
}
