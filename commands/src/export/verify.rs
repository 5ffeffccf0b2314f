//! Recomputing the dice of an exported log.

use std::collections::BTreeSet;

use serde::Deserialize;
use volley_dice::{Fair, Source};
use volley_rules::counted;

use super::FileError;
use super::document::{Document, Entry, FORMAT};
use crate::pack_file;
use crate::table::log::Origin;

/// The largest file that [`verify`] takes, in bytes. It allows for an export saved again with indentation.
pub const MAX_EXPORT: usize = 48 << 20;

/// Recomputes every die of a JSON export whose seed is revealed, and says in words what held.
///
/// It fails on the first die, seed or entry that is not as it must be, and where no seed is revealed.
pub fn verify(bytes: &[u8]) -> Result<String, FileError> {
    let document = read(bytes)?;
    for commitment in &document.seeds {
        if commitment.seed.is_some_and(|seed| seed.hash() != commitment.hash) {
            return Err(FileError::new(format!(
                "The seed given for the hash {} does not have that hash.",
                crate::shortened(&commitment.hash, 64)
            )));
        }
    }
    let (mut tally, mut causes) = (Tally::default(), BTreeSet::new());
    let mut previous: Option<&Entry> = None;
    for entry in &document.entries {
        let fault = |what: String| FileError::new(format!("Entry #{}: {what}", entry.number));
        if let Some(previous) = previous
            .filter(|it| it.number.checked_add(1) != Some(entry.number) || it.seed > entry.seed)
        {
            return Err(fault(format!(
                "it cannot follow #{}, so entries are missing or out of order.",
                previous.number
            )));
        }
        if !causes.insert(&entry.cause) {
            return Err(fault("its cause is that of an earlier entry.".to_owned()));
        }
        check(entry, &document, &mut tally).map_err(fault)?;
        if entry.checksum != entry.expected_checksum() {
            return Err(fault("its words or dice were changed after it was exported.".to_owned()));
        }
        previous = Some(entry);
    }
    let revealed: Vec<&str> =
        document.seeds.iter().filter(|it| it.seed.is_some()).map(|it| it.hash.as_str()).collect();
    if revealed.is_empty() {
        return Err(FileError::new(
            "No seed in this export is revealed, so no die can be checked. A GM types /seed reveal; then export again.",
        ));
    }
    let mut report =
        vec![format!("{} recomputed, and all match.", counted(tally.recomputed, "die"))];
    for (count, what) in [
        (tally.sealed, "not checked: rolled since the last /seed reveal."),
        (tally.entered, "not checked: entered by a GM."),
        (tally.reused, "reused from earlier entries, by /amend or a call."),
    ] {
        report.extend((count > 0).then(|| format!("{} {what}", counted(count, "die"))));
    }
    report.push("Compare with the hashes posted in the channel:".to_owned());
    report.extend(revealed.into_iter().map(str::to_owned));
    Ok(report.join("\n"))
}

#[derive(Default)]
struct Tally {
    recomputed: usize,
    sealed: usize,
    entered: usize,
    reused: usize,
}

fn read(bytes: &[u8]) -> Result<Document, FileError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    if bytes.len() > MAX_EXPORT {
        return Err(FileError::new("The file is larger than any export: over 48 MiB."));
    }
    let text = pack_file::decode(bytes)?;
    let unreadable = |error| {
        FileError::new(format!(
            "This is not a file from /export json: {}.",
            crate::shortened(&format!("{error}"), 200)
        ))
    };
    match serde_json::from_str::<Versioned>(&text).map_err(unreadable)?.format {
        FORMAT => serde_json::from_str(&text).map_err(unreadable),
        other => Err(FileError::new(format!(
            "This export has format {other}, and this Volley reads format {FORMAT}."
        ))),
    }
}

fn check(entry: &Entry, document: &Document, tally: &mut Tally) -> Result<(), String> {
    let commitment =
        document.seeds.get(entry.seed).ok_or("it names a seed that the export lacks.")?;
    let mut fair = commitment.seed.map(|seed| Fair::new(&seed.0, &entry.cause));
    let first = document.entries.first().map_or(0, |first| first.number);
    let amended = entry
        .amends
        .and_then(|number| document.entries.get(usize::try_from(number.checked_sub(first)?).ok()?));
    let mut keepable: Option<Vec<(u32, u32)>> =
        amended.map(|it| it.dice.iter().map(|die| (die.sides, die.face)).collect());
    for (index, die) in entry.dice.iter().enumerate() {
        let claim = || format!("die {} (a d{}) shows {}", index + 1, die.sides, die.face);
        if !(1..=die.sides).contains(&die.face) {
            return Err(format!("{}, a face that it lacks.", claim()));
        }
        match (die.origin, &mut fair) {
            (Origin::Seed, Some(fair)) => match fair.die(die.sides) {
                Ok(face) if face == die.face => tally.recomputed += 1,
                Ok(face) => return Err(format!("{}, but the seed gives {face}.", claim())),
                Err(error) => return Err(error.to_string()),
            },
            (Origin::Seed, None) => tally.sealed += 1,
            (Origin::Entered, _) if entry.text.iter().any(|line| line.contains("entered")) => {
                tally.entered += 1
            }
            (Origin::Called, _) if entry.text.iter().any(|line| line.contains("call closes")) => {
                tally.reused += 1
            }
            (Origin::Kept, _) if entry.amends.is_some() => {
                if let Some(keepable) = &mut keepable {
                    let kept = keepable.iter().position(|old| *old == (die.sides, die.face));
                    keepable.swap_remove(kept.ok_or_else(|| {
                        format!("{}, which the amended entry never rolled.", claim())
                    })?);
                }
                tally.reused += 1;
            }
            _ => return Err(format!("{}, and its origin does not fit the entry.", claim())),
        }
    }
    Ok(())
}
