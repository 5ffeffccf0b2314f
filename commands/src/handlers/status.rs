//! `/status` and `/map`.

use volley_rules::{Aim, Line, Refusal, Side, Unit, Viewer};

use crate::File;
use crate::grammar::Words;
use crate::pictures::{self, Field, Health, Marker, Picture};
use crate::run::{Context, Delivery, offers, tracker};

pub(crate) fn status(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Shown;
    if text.is_empty() {
        cx.draft = tracker::draft(&cx.table);
        if cx.game().units().is_empty() && !cx.game().has_fight() {
            cx.draft.say(Line::new().code("/help").text(" shows how to start."));
        }
        offers::offer_next_commands(cx);
        return Ok(());
    }
    let unit = match (text.eq_ignore_ascii_case("me"), cx.own_units().first()) {
        (true, Some(own)) => own.id(),
        _ => cx.game().unit_names(&cx.viewer()).pick(Words::new(text).text())?,
    };
    let unit = cx.table.state.game.unit(unit)?;
    cx.draft.heading_line(unit.if_seen(Line::new().strong(unit.name())));
    cx.draft.extend(unit.sheet());
    Ok(())
}

/// The map is the same for everyone: it is drawn from what the channel may see.
pub(crate) fn map(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Shown;
    let game = cx.game();
    let seen = game.units().into_iter().filter(|unit| unit.is_seen_by(&Viewer::Public));
    let markers: Vec<Marker> = seen.map(|unit| marker(cx, unit)).collect();
    if markers.is_empty() {
        return Err(Refusal::new("There is no one on the field to draw.").with_example("/help"));
    }
    let unplaced = markers.iter().all(|marker| marker.position.is_none());
    let title = tracker::title(game);
    cx.draft.heading(&title);
    if unplaced {
        cx.draft.say(
            Line::from("No unit is placed. ")
                .code("/move 0,0")
                .text(" places yours, and a GM can set pos=X,Y."),
        );
    }
    let picture = pictures::map(&Field { title, markers });
    attach(cx, "map.png", picture);
    Ok(())
}

pub(crate) fn attach(cx: &mut Context<'_>, name: &str, picture: Option<Picture>) {
    let file = |Picture { png, alt_text }| File {
        name: name.to_owned(),
        bytes: png,
        alt_text: Some(alt_text),
    };
    cx.draft.files.extend(picture.map(file));
}

fn marker(cx: &Context<'_>, unit: &Unit) -> Marker {
    let known = unit.is_known_to(&Viewer::Public);
    let health = match unit.health() {
        (0, _) => Health::Out,
        (left, max) if known => Health::Points { left, max },
        _ => Health::Word(unit.condition().to_owned()),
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
