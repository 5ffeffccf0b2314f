//! Reading a pack's `[tables]`, and finding one by its name.

use std::collections::HashSet;
use std::sync::Arc;

use super::document::Node;
use super::faults::{Fault, Faults, Fix, Stopped};
use super::library::Library;
use crate::Names;
use crate::model::source::Source;
use crate::model::table::{Band, DrawTable, Entry};
use crate::names::{clean_name, id_of};
use crate::text::on_one_line;

pub(super) const SECTION: &str = "tables";
const MAX_ENTRIES: usize = 1_000;
const MAX_KEY: i64 = 1_000_000;
const MAX_TEXT: usize = 600;

/// A table with those of its entries that are sound.
pub(super) fn read(
    node: &Node,
    has_steps: bool,
    faults: &mut Faults,
) -> Result<Option<DrawTable>, Stopped> {
    let name = clean_name(node.key()).map_err(|why| node.error(why));
    let Some(name) = faults.or_note(name)? else { return Ok(None) };
    let keyed = node.entries().ok();
    let written = keyed.unwrap_or_else(|| node.items());
    if !(1..=MAX_ENTRIES).contains(&written.len()) {
        let example = Fix::Example(format!("{} = [\"Rain.\", \"Fog.\"]", node.key()));
        faults.add(node.error(format!("A table has 1 to {MAX_ENTRIES} entries.")).with(example))?;
    }
    let mut entries = Vec::new();
    for (place, item) in (1..).zip(written.iter().take(MAX_ENTRIES)) {
        let band = if keyed.is_some() { key(item) } else { Ok(Band(Some(place), Some(place))) };
        entries.extend(faults.or_note(band.and_then(|band| entry(item, band, has_steps)))?);
    }
    Ok(Some(DrawTable { id: id_of(&name), entries }))
}

fn key(node: &Node) -> Result<Band, Fault> {
    let is_small = |band: &Band| band.0.iter().chain(&band.1).all(|end| end.abs() <= MAX_KEY);
    Band::read(node.key()).filter(is_small).ok_or_else(|| {
        let cause = format!(
            "A table's key is a number or a run of them, up to {MAX_KEY}: \"3\", \"1-4\", \"8+\" \
             or \"2-\"."
        );
        node.error(cause).with(Fix::Example("\"1-4\" = \"A graze.\"".into()))
    })
}

fn entry(node: &Node, band: Band, has_steps: bool) -> Result<Entry, Fault> {
    let mut entry = Entry { band, say: Source::default(), steps: Source::default() };
    let Ok(parts) = node.entries() else { return Ok(Entry { say: sentence(node)?, ..entry }) };
    for part in parts {
        match part.name() {
            "say" => entry.say = sentence(part)?,
            "steps" if has_steps => entry.steps = part.source()?,
            "steps" => {
                let cause = "Only a game from a system file has steps. Keep the text alone.";
                return Err(part.error(cause).with(Fix::Example("\"3\" = \"A graze.\"".into())));
            }
            _ => {
                let unknown = Names::of_words("part of an entry", ["say", "steps"]);
                return Err(part.refused(unknown.unknown(part.key())));
            }
        }
    }
    Ok(entry)
}

fn sentence(node: &Node) -> Result<Source, Fault> {
    let text = on_one_line(&node.text()?);
    match text.chars().nth(MAX_TEXT) {
        Some(_) => Err(node.error(format!("An entry has at most {MAX_TEXT} characters."))),
        None => Ok(Source::new(text, node.line())),
    }
}

#[doc(hidden)]
impl Library {
    /// Every pack's tables. Of two with one name, that of `system` counts, and then the later.
    pub fn tables(&self, system: &str) -> Names<Arc<DrawTable>> {
        let (mut names, mut seen) = (Names::new("table"), HashSet::new());
        let own = self.system(system).into_iter().flat_map(|system| self.of(system));
        let others = self.packs.iter().rev().map(Arc::as_ref);
        for table in own.chain(others).flat_map(|pack| &pack.tables) {
            if seen.insert(table.id()) {
                names.push(Arc::clone(table), table.id(), table.id());
            }
        }
        names
    }
}
