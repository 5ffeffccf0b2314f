//! Turning a refusal into a private reply, with lines that would work.

use volley_rules::{Line, Refusal, Tone};

use super::draft::{Draft, Scope};
use super::{Context, offers};
use crate::grammar::action::is_action;
use crate::grammar::spelling;
use crate::handlers::{actions, help};
use crate::{Command, Input, Outcome, catalogue};

/// `cx` is as it was before the command.
pub(super) fn explain(cx: &Context<'_>, refusal: &Refusal) -> Outcome {
    let viewer = cx.viewer();
    let line = match &cx.request.input {
        Input::Line(line) => line.as_str(),
        Input::Button(id) => Scope::of_button(id).map_or("", |(_, line)| line),
        _ => "",
    };
    let found = catalogue::find(line);
    let mut draft = Draft::default();
    draft.tone = Tone::Refusal;
    draft.say(refusal.reason().clone());

    if let Some((typed, candidates)) = refusal.candidates() {
        for (label, meant) in candidates {
            let button = |meant: &str| {
                let mended = match found {
                    Some((command, text)) => {
                        format!("{} {}", command.name, spelling::swap(text, typed, meant)?)
                    }
                    None => spelling::swap(line, typed, meant)?,
                };
                cx.button(cx.this_turn(), label, mended.trim(), &viewer)
            };
            // A unit that the command itself had set up has no id now.
            draft.buttons.extend(button(meant).or_else(|| button(label)));
        }
    }
    // Of a long list of candidates, only those that would be legal are worth a button.
    if let Some((command, _)) = found
        .filter(|(it, _)| is_action(it.name) && draft.buttons.len() > 2 && cx.game().has_fight())
    {
        let is_legal = |line: &str| {
            catalogue::find(line)
                .is_some_and(|(_, text)| actions::check_line(cx, command.name, text).is_ok())
        };
        draft.buttons.retain(|button| is_legal(&button.typed));
    }
    let may_run = |example: &&String| {
        catalogue::find(example).is_some_and(|(command, _)| super::permit(cx, command).is_ok())
    };
    let mut spelt: Vec<String> = Vec::new();
    for example in refusal.examples().iter().filter(may_run) {
        if let Some(typed) = spelling::with_names(example, cx.game(), &viewer) {
            draft.buttons.extend(cx.this_turn().button(&typed, example, &typed));
            spelt.push(typed);
        }
    }
    spelt.extend(draft.buttons.first().filter(|_| spelt.is_empty()).map(|it| it.typed.clone()));
    spelt.extend(
        found.filter(|_| spelt.is_empty()).and_then(|(command, _)| likely_action(cx, command)),
    );
    // A stock example of an action would name what this fight does not have.
    let fits = |command: &Command| !(cx.game().has_fight() && is_action(command.name));
    let usual = found.filter(|(command, _)| super::permit(cx, command).is_ok() && fits(command));
    match (spelt.is_empty(), usual) {
        (false, _) => {
            let lines = spelt.iter().take(3).map(|typed| Line::new().code(typed));
            draft.say(Line::from("Try ").then(Line::join(lines, " or ")));
        }
        (true, Some((command, _))) if command.example.trim_start_matches('/') != command.name => {
            draft.say(Line::new().faint("For example: ").code(help::example(cx, command.example)));
        }
        (true, _) if line.is_empty() => {}
        (true, _) => draft.say(Line::new().code("/help").faint(" shows what you can do here now.")),
    }
    Outcome {
        refused: true,
        by_gm: cx.is_gm(),
        reply: draft.message(&viewer, ""),
        ..Outcome::default()
    }
}

/// After an action is refused, one that the member's unit can take now: of the same kind if it can.
fn likely_action(cx: &Context<'_>, command: &Command) -> Option<String> {
    let unit = actions::actor(cx, None, "").ok().filter(|_| is_action(command.name))?;
    let may_act = cx.game().has_fight()
        && (unit.is_up() || !cx.game().is_running() && !cx.game().order_needs_dice());
    let mut lines =
        offers::for_unit(cx, unit).into_iter().map(|(_, line)| line).collect::<Vec<String>>();
    lines.retain(|_| may_act && unit.is_known_to(&cx.viewer()));
    let line = lines.iter().find(|line| line.starts_with(command.name)).or(lines.first())?;
    let line = line.trim_end_matches(&format!(" as {}", unit.id()));
    spelling::with_names(&format!("/{line}"), cx.game(), &cx.viewer())
}
