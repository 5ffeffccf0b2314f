//! Turning a refusal into a private reply, with lines that would work.

use volley_rules::{Line, Names, Refusal, Tone};

use crate::context::Context;
use crate::features::{actor, examples, offers};
use crate::grammar::spelling;
use crate::hints;
use crate::message::Button;
use crate::names::{CommandName, HELP};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::text::first_word;

/// `cx` is as it was before the command.
pub(super) fn explain(cx: &Context<'_>, refusal: &Refusal) -> Outcome {
    let (viewer, line) = (cx.viewer(), super::line_of(&cx.request.input).unwrap_or_default());
    let name = CommandName::split(line).map(|(name, _)| name);
    let permitted = |name: CommandName| cx.description(name).filter(|it| cx.permit(it).is_ok());
    let mut reply = Reply::default();
    reply.raise_tone(Tone::Refusal);
    reply.say(refusal.reason().clone());
    reply.buttons = mended_lines(cx, line, refusal);

    let mut spelt: Vec<String> = Vec::new();
    for example in hints::lines(refusal) {
        if CommandName::split(&example).and_then(|(name, _)| permitted(name)).is_some()
            && let Some(typed) = spelling::with_names(&example, cx.game(), &viewer)
        {
            reply.buttons.extend(cx.this_turn().button(&typed, &example, &typed));
            spelt.push(typed);
        }
    }
    if spelt.is_empty() {
        let mended = reply.buttons.first().map(|button| button.typed.clone());
        spelt.extend(mended.or_else(|| likely_action(cx, name?)));
    }
    // A stock example of an action would name what this fight does not have.
    let usual =
        name.filter(|name| !(cx.game().has_fight() && name.is_action())).and_then(permitted);
    if !spelt.is_empty() {
        let lines = spelt.iter().take(3).map(|typed| Line::new().code(typed));
        reply.say(Line::from("Try ").then(Line::join(lines, " or ")));
    } else if let Some(command) = usual.filter(|command| !command.example.is_empty()) {
        reply.say(Line::new().faint("For example: ").code(examples::of(cx, command)));
    } else if !line.is_empty() {
        reply.say(Line::new().code(HELP).faint(" shows what you can do here now."));
    }
    Outcome {
        refused: true,
        by_gm: cx.is_gm(),
        reply: reply.message(&viewer, ""),
        ..Outcome::default()
    }
}

/// The refusal for a line that calls no command.
pub(super) fn unknown_command(line: &str) -> Refusal {
    let (first, rest) = first_word(line.trim().trim_start_matches('/'));
    let names = CommandName::all().map(CommandName::as_str);
    let group = format!("{} ", first.to_lowercase());
    let members: Vec<&'static str> =
        names.clone().filter_map(|name| name.strip_prefix(&group)).collect();
    match (members.is_empty(), first_word(rest).0) {
        (true, _) => {
            let heads = Names::of_words("command", names.map(|name| first_word(name).0));
            heads.pick(first).map_or_else(|refusal| refusal, |_| heads.unknown(first))
        }
        (false, "") => {
            let refusal = Refusal::new(format!("/{group}needs one of: {}.", members.join(", ")));
            refusal.with_example(format!("{HELP} {group}"))
        }
        (false, second) if second.starts_with(char::is_numeric) => {
            let refusal =
                Refusal::new(format!("/{group}needs one of these first: {}.", members.join(", ")));
            refusal.with_example(format!("/{group}{} {rest}", members.first().unwrap_or(&"")))
        }
        (false, second) => Names::of_words("subcommand", members).unknown(second),
    }
}

/// A button for each thing that a doubtful word of `line` may have meant.
fn mended_lines(cx: &Context<'_>, line: &str, refusal: &Refusal) -> Vec<Button> {
    let Some((typed, candidates)) = refusal.candidates() else { return Vec::new() };
    let found = CommandName::split(line);
    let button = |label: &str, meant: &str| {
        let mended = match found {
            Some((name, text)) => name.with(spelling::swap(text, typed, meant)?),
            None => spelling::swap(line, typed, meant)?,
        };
        cx.button(cx.this_turn(), label, mended.trim(), &cx.viewer())
    };
    // A unit that the command itself had set up has no id now, and goes by its label.
    let buttons = candidates
        .iter()
        .filter_map(|(label, meant)| button(label, meant).or_else(|| button(label, label)));
    let mut buttons: Vec<Button> = buttons.collect();
    // Of a long list of candidates, only those that would be legal are worth a button.
    if buttons.len() > 2 && cx.game().has_fight() && found.is_some_and(|(name, _)| name.is_action())
    {
        buttons.retain(|button| {
            CommandName::split(&button.typed)
                .is_some_and(|(name, text)| actor::check_line(cx, name, text).is_ok())
        });
    }
    buttons
}

/// After an action is refused, one that the member's unit can take now: of the same kind if it can.
fn likely_action(cx: &Context<'_>, refused: CommandName) -> Option<String> {
    let (game, viewer) = (cx.game(), cx.viewer());
    let unit = actor::choose(cx, None, "", &viewer).ok().filter(|_| refused.is_action())?;
    let may_act =
        game.has_fight() && (unit.is_up() || !game.is_running() && !game.order_needs_dice());
    if !may_act || !unit.is_known_to(&viewer) {
        return None;
    }
    let offers = offers::for_unit(cx, unit, None);
    let offer = offers.iter().find(|offer| offer.command == refused).or(offers.first())?;
    offer.typed(cx, &viewer)
}
