//! Turning a refusal into a private reply, with lines that would work.

use volley_rules::{Line, Names, Refusal, Tone};

use super::presentation;
use crate::context::Context;
use crate::controls::Button;
use crate::features::{actor, examples, offers};
use crate::grammar::{Words, spelling};
use crate::hints;
use crate::names::{CALL, CommandName, HELP, ODDS, ORDERS, TURN, VOTE_CAST, VOTE_OPEN};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::text::first_word;

/// With more, a refusal would be taller than a screen.
const MOST_BUTTONS: usize = 8;

/// `cx` is as it was before the command.
pub(super) fn explain(cx: &Context<'_>, refusal: &Refusal) -> Outcome {
    let (viewer, line) = (cx.viewer(), super::line_of(&cx.request.input).unwrap_or_default());
    let name = CommandName::split(line).map(|(name, _)| name);
    let permitted = |name: CommandName| cx.description(name).filter(|it| cx.permit(it).is_ok());
    let mut reply = Reply::default();
    reply.raise_tone(Tone::Refusal);
    reply.say(refusal.reason().clone());
    reply.extend(refusal.details().iter().cloned());
    let mended = mended_lines(cx, line, refusal);

    // A button runs the command that was refused, mended. Any other is only named.
    let mut others: Vec<String> = Vec::new();
    let examples = hints::lines(refusal).filter_map(|example| in_place_of(line, example));
    let likely = name.filter(|_| mended.is_empty() && hints::lines(refusal).next().is_none());
    for example in examples.chain(likely.and_then(|name| likely_action(cx, name))) {
        if let Some((its, _)) =
            CommandName::split(&example).filter(|(its, _)| permitted(*its).is_some())
            && let Some(typed) = spelling::with_names(&example, cx.game(), &viewer)
        {
            let is_same = name.is_none_or(|name| name == its) && !line.is_empty();
            match is_same.then(|| cx.this_turn().button(&typed, &example, &typed)).flatten() {
                Some(button) => reply.buttons.push(button),
                None => others.push(typed),
            }
        }
    }
    reply.buttons.extend(mended);
    reply.buttons.truncate(MOST_BUTTONS);
    let suggest = |lines: &mut dyn Iterator<Item = &String>| {
        Line::from("Try ").then(Line::join(lines.take(3).map(|it| Line::new().code(it)), " or "))
    };
    // A stock example of an action would name what this fight does not have.
    let usual =
        name.filter(|name| !(cx.game().has_fight() && name.is_action())).and_then(permitted);
    if !reply.buttons.is_empty() {
        let line = suggest(&mut reply.buttons.iter().map(|button| &button.typed));
        reply.spell_buttons(line);
    }
    if !others.is_empty() {
        reply.say(suggest(&mut others.iter()));
    } else if !reply.buttons.is_empty() {
    } else if let Some(command) = usual.filter(|command| !command.example.is_empty()) {
        reply.say(Line::new().faint("For example: ").code(examples::of(cx, command)));
    } else if !line.is_empty() {
        reply.say(Line::new().code(HELP).faint(" shows what you can do here now."));
    }
    let reply = reply.message(&viewer, "");
    let mut outcome = Outcome { refused: true, by_gm: cx.is_gm(), reply, ..Outcome::default() };
    presentation::apply(cx, &mut outcome);
    outcome
}

/// An example as it would stand in for the refused `line`.
///
/// Orders, votes, calls and odds hold actions. One that is offered for them goes where theirs
/// stood, for by itself it would be taken at once, in public.
fn in_place_of(line: &str, example: String) -> Option<String> {
    let (Some((name, text)), Some((its, mended))) =
        (CommandName::split(line), CommandName::split(&example))
    else {
        return Some(example);
    };
    if !its.is_action() || ![ORDERS, VOTE_OPEN, VOTE_CAST, CALL, ODDS, TURN].contains(&name) {
        return Some(example);
    }
    let words = Words::new(text);
    let action = words.iter().filter(|word| word.is(its.as_str())).find_map(|verb| {
        let rest = &text[verb.span.end..];
        let length = [";", "|", " then "].iter().filter_map(|end| rest.find(end)).min();
        let own = &rest[..length.unwrap_or(rest.len())];
        own.split_whitespace()
            .all(|word| mended.contains(word))
            .then_some(verb.span.start..verb.span.end + own.trim_end().len())
    });
    Some(name.with(match (action, format!(" {mended}").rsplit_once(" as ")) {
        (Some(span), _) => {
            [&text[..span.start], example.trim_start_matches('/'), &text[span.end..]].concat()
        }
        (None, _) if name == TURN => mended.to_owned(),
        (None, Some((_, unit))) => format!("{text} as {unit}").trim_start().to_owned(),
        (None, None) => return None,
    }))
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
    Some(offer.command.with(&offer.text))
}
