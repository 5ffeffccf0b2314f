//! The line of JSON that answers each line of a script. Other programs rely on its fields.

use serde::Serialize;
use volley_commands::{Button, OddsSummary, SimulationSummary, Snapshot};

use super::render;
use super::session::{Audience, Exchange};

/// Room for an attack and its table, which spares growing the line five times.
const USUAL_SIZE: usize = 2_048;

#[derive(Serialize)]
struct Answer<'a> {
    ok: bool,
    private: bool,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    totals: Option<&'a [i64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    odds: Option<&'a OddsSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulation: Option<&'a SimulationSummary>,
    table: Option<Snapshot>,
    buttons: Vec<&'a str>,
    files: Vec<&'a String>,
}

/// The answer, with its newline.
pub fn line(exchange: &Exchange, table: Option<Snapshot>) -> serde_json::Result<String> {
    let messages = || exchange.messages.iter();
    let here = messages().filter(|shown| !matches!(shown.audience, Audience::Elsewhere(_)));
    let mut json = Vec::with_capacity(USUAL_SIZE);
    let answer = Answer {
        ok: !exchange.is_refused,
        private: messages().any(|shown| shown.audience == Audience::Speaker),
        text: render::plain(exchange),
        totals: exchange.totals.as_deref(),
        odds: exchange.odds.as_ref(),
        simulation: exchange.simulation.as_ref(),
        table,
        buttons: here.flat_map(|shown| shown.message.controls()).map(Button::typed).collect(),
        files: messages().flat_map(|shown| &shown.files).collect(),
    };
    serde_json::to_writer(&mut json, &answer)?;
    let json = String::from_utf8(json).map_err(serde::ser::Error::custom)?;
    if !render::has_unsafe(&json) {
        return Ok(json + "\n");
    }
    // JSON lets a string hold some characters that a terminal obeys, or that split a line.
    let escaped = |character: char| match render::is_unsafe(character) {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.to_string(),
    };
    Ok(json.chars().map(escaped).collect::<String>() + "\n")
}
