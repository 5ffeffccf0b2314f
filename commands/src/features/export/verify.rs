//! Recomputing the dice of an exported log.
//!
//! A die that did not come from the seed must be accounted for by the typed lines and the other
//! dice. An entry's words are no evidence, since their wording may change.

use std::collections::BTreeSet;

use serde::Deserialize;
use volley_dice::{Fair, Source};
use volley_rules::counted;

use super::document::{Die, Document, Entry, FORMAT};
use crate::error::FileError;
use crate::grammar::rolled;
use crate::names::{AMEND, CALL, CommandName, EXPORT, ROLL, SEED_REVEAL, VOTE_CAST, VOTE_CLOSE};
use crate::pack_file;
use crate::table::log::DieSource;
use crate::text::shortened;

/// The largest file that [`verify`] takes, in bytes. It allows for an export saved again
/// with indentation.
pub const MAX_EXPORT: usize = 48 << 20;

/// Recomputes every die of a JSON export whose seed is revealed, and says in words what held.
///
/// It fails on the first die, seed or entry that is not as it must be, and where no seed is
/// revealed.
pub fn verify(bytes: &[u8]) -> Result<String, FileError> {
    let document = read(bytes)?;
    for commitment in &document.seeds {
        if commitment.seed.is_some_and(|seed| seed.hash() != commitment.hash) {
            return Err(FileError::new(format!(
                "The seed given for the hash {} does not have that hash.",
                shortened(&commitment.hash, 64)
            )));
        }
    }
    let (mut tally, mut causes) = (Tally::default(), BTreeSet::new());
    let mut previous: Option<&Entry> = None;
    let is_whole = document.entries.first().is_none_or(|first| first.number <= 1);
    let mut past = Past { is_whole, ..Past::default() };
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
        check(entry, &document, &mut past, &mut tally).map_err(fault)?;
        if entry.checksum != entry.expected_checksum() {
            return Err(fault("its words or dice were changed after it was exported.".to_owned()));
        }
        previous = Some(entry);
    }
    let revealed: Vec<&str> =
        document.seeds.iter().filter(|it| it.seed.is_some()).map(|it| it.hash.as_str()).collect();
    if revealed.is_empty() {
        return Err(FileError::new(format!(
            "No seed in this export is revealed, so no die can be checked. A GM types \
             {SEED_REVEAL}; then export again."
        )));
    }
    let mut report =
        vec![format!("{} recomputed, and all match.", counted(tally.recomputed, "die"))];
    for (count, what) in [
        (tally.sealed, format!("not checked: rolled since the last {SEED_REVEAL}.")),
        (tally.entered, "not checked: entered by a GM.".to_owned()),
        (tally.reused, format!("reused from earlier entries, by {AMEND} or a call.")),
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

/// What the export has shown before the die that is being checked.
#[derive(Default)]
struct Past {
    /// Whether the export starts with the table's first entry. If not, anything may have
    /// come before.
    is_whole: bool,
    may_have_opened_call: bool,
    /// The faces of the rolls that could have answered a call.
    faces: BTreeSet<u32>,
}

impl Past {
    fn explains_called(&self, die: &Die) -> bool {
        !self.is_whole || self.may_have_opened_call && self.faces.contains(&die.face)
    }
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
            "This is not a file from {EXPORT} json: {}.",
            shortened(&format!("{error}"), 200)
        ))
    };
    match serde_json::from_str::<Versioned>(&text).map_err(unreadable)?.format {
        FORMAT => serde_json::from_str(&text).map_err(unreadable),
        other => Err(FileError::new(format!(
            "This export has format {other}, and this Volley reads format {FORMAT}."
        ))),
    }
}

fn check(
    entry: &Entry,
    document: &Document,
    past: &mut Past,
    tally: &mut Tally,
) -> Result<(), String> {
    let commitment =
        document.seeds.get(entry.seed).ok_or("it names a seed that the export lacks.")?;
    let mut fair = commitment.seed.map(|seed| Fair::new(&seed.0, &entry.cause));
    let first = document.entries.first().map_or(0, |first| first.number);
    let amended = entry
        .amends
        .and_then(|number| document.entries.get(usize::try_from(number.checked_sub(first)?).ok()?));
    let mut keepable: Option<Vec<(u32, u32)>> =
        amended.map(|it| it.dice.iter().map(|die| (die.sides, die.face)).collect());
    let command = CommandName::split(&entry.line).map(|(name, _)| name);
    let mut typed_faces = rolled::faces(rolled::split(&entry.line).1);
    // A line that held a secret is left out, and its faces with it.
    let is_withheld = entry.line.is_empty() && entry.member.is_some();
    // An entry with no command may be a post.
    let may_be_roll = matches!(command, Some(ROLL) | None);
    for (index, die) in entry.dice.iter().enumerate() {
        let claim = || format!("die {} (a d{}) shows {}", index + 1, die.sides, die.face);
        if !(1..=die.sides).contains(&die.face) {
            return Err(format!("{}, a face that it lacks.", claim()));
        }
        match (die.source, &mut fair) {
            (DieSource::Seed, Some(fair)) => match fair.die(die.sides) {
                Ok(face) if face == die.face => tally.recomputed += 1,
                Ok(face) => return Err(format!("{}, but the seed gives {face}.", claim())),
                Err(error) => return Err(error.to_string()),
            },
            (DieSource::Seed, None) => tally.sealed += 1,
            (DieSource::Entered, _)
                if is_withheld || typed_faces.any(|face| is_typed_as(die, face)) =>
            {
                tally.entered += 1
            }
            // A call closes with a roll, whose own dice come first, at a GM's word, or in time.
            (DieSource::Called, _)
                if (may_be_roll && index > 0
                    || command == Some(VOTE_CLOSE)
                    || entry.member.is_none())
                    && past.explains_called(die) =>
            {
                tally.reused += 1
            }
            (DieSource::Kept, _) if entry.amends.is_some() => {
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
        past.faces.extend(may_be_roll.then_some(die.face));
    }
    // The winner of a vote opens one too, whether a person or the clock closes the vote.
    past.may_have_opened_call |= matches!(command, Some(CALL | VOTE_CAST | VOTE_CLOSE) | None);
    Ok(())
}

/// Whether `typed` is how a GM would enter this die.
fn is_typed_as(die: &Die, typed: i64) -> bool {
    let face = i64::from(die.face);
    face == typed
        || die.sides == rolled::FUDGE_SIDES && face == typed.saturating_add(rolled::FUDGE_OFFSET)
}
