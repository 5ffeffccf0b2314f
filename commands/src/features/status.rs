//! `/status` and `/map`.

use volley_rules::{Aim, Fit, Line, Refusal, Side, Unit, Viewer};

use super::calls::planned;
use super::{campaigns, offers, screen, tracker};
use crate::command::{Answer, Command};
use crate::completion::{one_of, unit_words};
use crate::context::Context;
use crate::controls::ButtonStyle;
use crate::error::Result;
use crate::grammar::{Words, spelling};
use crate::names::{HELP, MAP, MOVE, STATUS, TURN};

use crate::pictures::{self, Battlefield, Health, Marker};
use crate::reply::{Card, Reply, ValidFor};
use crate::table::sight;

/// After a unit's name, this asks for its whole sheet.
const FULL: &str = "full";

/// The rows that a sheet's title and its button leave.
const SHEET_ROWS: usize = screen::ROWS - 2 - screen::BUTTON_ROWS;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(STATUS, status, "The tracker, one unit's sheet, or the campaign's cast")
            .takes("unit", "[UNIT [full] or all or cast]")
            .completes(|cx, text| {
                let cast = cx.campaign.iter().map(|_| campaigns::CAST.to_owned());
                one_of(text, || unit_words(cx).into_iter().chain(cast.clone()).collect())
            })
            .hint("unit whose sheet to show, such as: stompa"),
        Command::reads(MAP, map, "A picture of the field"),
    ]
}

fn status(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let names = cx.unit_names();
    let is_name = |text: &str| names.best(text).is_some_and(|(fit, _)| fit == Fit::Exact);
    if text.is_empty() {
        return Ok(Answer::public(overview(cx)));
    }
    if text.eq_ignore_ascii_case(tracker::ALL) && !is_name(text) {
        return Ok(Answer::private(tracker::in_full(&cx.table)));
    }
    let (asked, page) = screen::split_page(text);
    let is_unit = is_name(asked) || cx.campaign.is_none() && names.best(asked).is_some();
    if asked.eq_ignore_ascii_case(campaigns::CAST) && !is_unit {
        return campaigns::list(cx, page);
    }
    let mut words = Words::new(text);
    let is_full = words.len() > 1 && !is_name(words.text()) && words.eat_last(&[FULL]);
    // A quest's readers have one unit between them.
    let own = cx
        .own_units()
        .first()
        .copied()
        .or_else(|| planned::shared_unit(cx).filter(|it| it.is_seen_by(&Viewer::Public)));
    let unit = match (words.text().eq_ignore_ascii_case("me"), own) {
        (true, Some(own)) => own,
        _ => match elsewhere(cx, words.text()).filter(|_| names.best(words.text()).is_none()) {
            Some(unit) => unit,
            None => cx.game().unit(names.pick(words.text())?)?,
        },
    };
    let (mut reply, headline) = (Reply::default(), unit.if_seen(Line::new().strong(unit.name())));
    let mut lines = if is_full { unit.sheet() } else { unit.sheet_front() };
    let is_cut = !is_full && cut_to_screen(&mut lines, &cx.viewer());
    reply.add(Card { headline: Some(headline), lines, ..Card::default() });
    if is_full {
        return Ok(Answer::private(reply));
    }
    if unit.is_known_to(&cx.viewer()) && unit.has_formulas() || is_cut {
        let label = if is_cut { "Full sheet" } else { "Formulas" };
        let is_here = cx.game().unit(unit.id()).is_ok_and(|it| std::ptr::eq(it, unit));
        let whom = if is_here { unit.id().to_string() } else { spelling::name(unit) };
        let line = format!("{STATUS} {whom} {FULL}");
        reply.buttons.extend(cx.button(ValidFor::Always, label, &line, &cx.viewer()));
    }
    Ok(Answer::public(reply))
}

/// The unit of the cast that `typed` names.
fn elsewhere<'c>(cx: &'c Context<'_>, typed: &str) -> Option<&'c Unit> {
    let campaign = cx.campaign.as_ref()?;
    campaign.unit(campaign.cast_names(&cx.viewer()).pick(typed).ok()?)
}

/// The tracker, with the likeliest next command and the tracker's own buttons.
pub(super) fn overview(cx: &Context<'_>) -> Reply {
    let mut reply = tracker::of(&cx.table);
    if !cx.game().has_fight() && sight::units(cx.game(), &Viewer::Public).is_empty() {
        reply.say(Line::new().code(HELP).text(" shows how to start."));
    }
    let mut buttons = offers::next_commands(cx, None);
    if cx.game().is_running() {
        buttons.truncate(1);
        buttons.retain(|button| button.typed != TURN.with(""));
        let style = if buttons.is_empty() { ButtonStyle::Primary } else { ButtonStyle::Ordinary };
        let mut own = tracker::buttons();
        buttons.extend(own.next().map(|turn| turn.styled(style)).into_iter().chain(own));
    }
    reply.buttons.splice(..0, buttons);
    reply
}

/// Leaves out what would not fit a phone's screen for this reader, and says whether it did.
fn cut_to_screen(lines: &mut Vec<Line>, viewer: &Viewer) -> bool {
    let (count, mut rows) = (lines.len(), 0);
    lines.retain(|line| {
        let height = screen::height(std::slice::from_ref(line), viewer);
        let fits = rows + height <= SHEET_ROWS;
        rows += if fits { height } else { 0 };
        fits
    });
    lines.len() < count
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
        _ if unit.is_out() => Health::Out,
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
