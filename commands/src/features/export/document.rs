//! The JSON export, which other programs and `volley verify` read.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use volley_rules::{Line, Timestamp, Viewer};

use super::markup::{self, People};
use crate::context::Context;
use crate::error::Result;
use crate::table::log::DieSource;
use crate::table::{Seed, Seeds, log};
use crate::view::ViewError;

pub(super) const FORMAT: u64 = 1;

#[derive(Deserialize)]
pub(super) struct Document {
    pub(super) seeds: Vec<Commitment>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Commitment {
    pub(super) hash: String,
    /// Null until it is revealed.
    pub(super) seed: Option<Seed>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) number: u64,
    time: Timestamp,
    round: u32,
    pub(super) member: Option<String>,
    pub(super) line: String,
    text: Vec<String>,
    /// An index into the seeds.
    pub(super) seed: usize,
    pub(super) cause: String,
    pub(super) dice: Vec<Die>,
    pub(super) amends: Option<u64>,
    undone_by: Option<u64>,
    /// Of the words and the dice. Anyone can forge it, but a plain edit shows.
    pub(super) checksum: String,
}

impl Entry {
    pub(super) fn expected_checksum(&self) -> String {
        let content = serde_json::to_vec(&(&self.line, &self.text, &self.dice)).unwrap_or_default();
        String::from(Seed(Sha256::digest(content).into())).chars().take(16).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Die {
    pub(super) sides: u32,
    pub(super) face: u32,
    #[serde(rename = "origin")]
    pub(super) source: DieSource,
}

/// One entry, as one line of JSON. A secret one keeps its number, so that none can go missing.
pub(super) fn entry(entry: &log::Entry, people: &People) -> Result<String> {
    let plain = |line: &Line| {
        line.show(&Viewer::Public)
            .iter()
            .map(|span| markup::words(span, people))
            .collect::<String>()
    };
    let public = entry.dice_from(|source| !source.is_secret())?.into_iter();
    let is_seen = entry.is_seen_by(&Viewer::Public);
    let mut entry = Entry {
        number: entry.number,
        time: entry.time,
        round: entry.round,
        member: entry.actor.as_ref().filter(|_| is_seen).map(|actor| actor.name.clone()),
        line: plain(&entry.typed),
        text: entry.lines.iter().map(plain).filter(|line| !line.is_empty()).collect(),
        seed: entry.seed,
        cause: entry.cause.clone(),
        dice: public
            .map(|die| Die { sides: die.sides, face: die.face, source: die.source })
            .collect(),
        amends: entry.amends.map(|amends| amends.entry),
        undone_by: entry.undone_by,
        checksum: String::new(),
    };
    entry.checksum = entry.expected_checksum();
    Ok(serde_json::to_string(&entry).map_err(ViewError::new)?)
}

pub(super) fn whole(cx: &Context<'_>, entries: &[String]) -> Result<String> {
    let revealed = Seeds::all_revealed(&cx.request.place, cx.store)?;
    let current = Commitment { hash: cx.table.record.seeds.public.hash(), seed: None };
    let seeds = revealed.into_iter().map(|seed| Commitment { hash: seed.hash(), seed: Some(seed) });
    let seeds = serde_json::to_string(&seeds.chain([current]).collect::<Vec<Commitment>>())
        .map_err(ViewError::new)?;
    Ok(format!(
        "{{\"format\":{FORMAT},\n\"seeds\":{seeds},\n\"entries\":[\n{}\n]}}\n",
        entries.join(",\n")
    ))
}
