//! Autocomplete, within Discord's limits. It never shortens a line to fit.

use crate::command::Command;
use crate::completion::MAX_COMPLETIONS;
use crate::context::Context;
use crate::outcome::Completion;
use crate::request::{Input, MAX_LINE};
use crate::text::shortened;

const MAX_TEXT: usize = 100;

pub(crate) fn complete(cx: &Context<'_>, commands: &[Command]) -> Vec<Completion> {
    let Input::Line(line) = &cx.request.input else { return Vec::new() };
    let Some((command, text)) = super::find(commands, line).filter(|_| line.len() <= MAX_LINE)
    else {
        return Vec::new();
    };
    if cx.permit(&command.description).is_err() {
        return Vec::new();
    }
    let space = if line.ends_with(' ') && !text.is_empty() { " " } else { "" };
    let mut offered: Vec<Completion> = Vec::new();
    for Completion { label, text } in (command.complete)(cx, &format!("{text}{space}")) {
        let text = text.trim().to_owned();
        let fits = (1..=MAX_TEXT).contains(&text.encode_utf16().count());
        if fits && offered.len() < MAX_COMPLETIONS && offered.iter().all(|other| other.text != text)
        {
            offered.push(Completion { label: shortened(label.trim(), MAX_TEXT), text });
        }
    }
    offered
}
