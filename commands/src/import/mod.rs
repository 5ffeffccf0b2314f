//! Turning what a GM already has into the text of a pack: a spreadsheet, stat blocks or a bestiary.

mod draft;
mod faults;
mod fifth;
mod pattern;
mod sheet;

use volley_rules::Library;
use volley_rules::internal::System;

use self::draft::{Draft, MAX_NAME, id_of};
pub(crate) use self::faults::Faults;
use self::pattern::pattern;
use crate::form::Submission;

/// What a file holds, when that is not a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Spreadsheet,
    StatBlocks,
    Bestiary,
}

/// What is known of the system that a file is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Destination<'a> {
    /// The one that was asked for.
    pub(crate) named: Option<&'a System>,
    /// The one that the table plays.
    pub(crate) played: Option<&'a System>,
}

/// The text of a pack, and what its maker should know about it.
pub(crate) struct Converted {
    pub(crate) source: String,
    pub(crate) remarks: Vec<String>,
}

pattern!(JSON = r#"\A\s*(\[\s*)?\{\s*["}]|\A\s*\[\s*\]\s*\z"#);
pattern!(
    PACK = r#"(?m)^\W{0,9}(system\W{0,3}[=:＝：]|(name|format)\W{0,3}[=＝])|^\s*\[[\w. "-]+\]\s*$"#
);

impl Kind {
    /// Goes by a file's content, and by its name where that leaves a doubt.
    pub(crate) fn of(file_name: &str, text: &str) -> Option<Self> {
        let extension = file_name.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        match extension.as_deref() {
            _ if JSON.is_match(text) => Some(Self::Bestiary),
            Some("json") => Some(Self::Bestiary),
            Some("csv" | "tsv" | "tab") => Some(Self::Spreadsheet),
            Some("toml") => None,
            _ if PACK.is_match(text) => None,
            _ if fifth::has_stat_block(text) => Some(Self::StatBlocks),
            _ => sheet::is_table(text).then_some(Self::Spreadsheet),
        }
    }
}

pub(crate) fn convert(
    kind: Kind,
    (file_name, text): (&str, &str),
    destination: Destination<'_>,
    library: &Library,
) -> Result<Converted, Faults> {
    let mut draft = Draft::new();
    let (system, first) = match (kind, destination.named) {
        (Kind::Spreadsheet, _) => sheet::convert(text, destination, library, &mut draft)?,
        (_, Some(system)) if system.id() != fifth::ID => {
            return Err(Faults::one(format!(
                "Stat blocks and JSON are for {}. For {}, use a spreadsheet or a pack.",
                fifth::ID,
                system.id()
            )));
        }
        (Kind::StatBlocks, _) => fifth::convert(fifth::blocks(text)?, library, &mut draft)?,
        (Kind::Bestiary, _) => fifth::convert(fifth::bestiary(text)?, library, &mut draft)?,
    };
    let (source, remarks) = draft.finish(&pack_name(file_name, &first, library), &system);
    Ok(Converted { source, remarks })
}

/// A pack is named for its file, or else its first unit, but never as a system is.
fn pack_name(file_name: &str, first_unit: &str, library: &Library) -> String {
    const SUFFIX: &str = "-units";
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let name = Some(id_of(stem, MAX_NAME))
        .filter(|name| !name.is_empty() && file_name != Submission::FILE_NAME)
        .unwrap_or_else(|| id_of(first_unit, MAX_NAME));
    match library.system(&name).is_ok_and(|system| system.id() == name) {
        true => id_of(&name, MAX_NAME - SUFFIX.len()) + SUFFIX,
        false => name,
    }
}
