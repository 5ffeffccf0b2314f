//! Packs: the weapons, abilities, items, units, scenarios and house rules of one system.

mod document;
mod reader;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::field::Props;
use crate::systems::SystemId;
use crate::thing::Thing;
use crate::{Library, Position, Setting, counted};

/// A pack that has been read and checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pack {
    pub(crate) name: String,
    pub(crate) system: SystemId,
    pub(crate) default_template: Option<String>,
    /// Paragraphs for `/rules`.
    pub(crate) rules: Vec<String>,
    pub(crate) house_rules: Props,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) templates: Vec<Template>,
    pub(crate) scenarios: Vec<Scenario>,
}

/// Why a pack cannot be read. It displays as the line, the field and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}{}: {cause}", if field.is_empty() { String::new() } else { format!(", {field}") })]
pub struct PackError {
    line: usize,
    field: String,
    cause: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub(crate) thing: Arc<Thing>,
    pub(crate) about: String,
}

/// A unit as its settings. They are applied as it is made, so that it gets the weapons then in force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Template {
    pub(crate) id: String,
    pub(crate) about: String,
    pub(crate) settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scenario {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) about: String,
    /// Where the players' units stand.
    pub(crate) start: Option<Position>,
    pub(crate) options: Vec<Setting>,
    pub(crate) troops: Vec<Troop>,
}

/// Like units in a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Troop {
    pub(crate) template: String,
    pub(crate) count: u32,
    pub(crate) settings: Vec<Setting>,
}

impl Pack {
    /// Reads TOML. The pack may refer to all that `base` defines.
    pub fn parse(source: &str, base: &Library) -> Result<Self, PackError> {
        reader::read(document::parse(source)?, base)
    }

    /// Its name: lower-case words joined by hyphens.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The id of its rule system.
    pub fn system(&self) -> &'static str {
        self.system.id()
    }

    /// What it holds, in words: `2 weapons, 1 unit`.
    pub fn contents(&self) -> String {
        let things = self.system.rules().outline().things.iter().map(|(category, _)| {
            let count = self.definitions.iter().filter(|it| it.thing.category == *category).count();
            (
                count,
                format!(
                    "{count} {}",
                    if count == 1 { category.noun() } else { category.section() }
                ),
            )
        });
        let others = [
            (self.templates.len(), "unit"),
            (self.scenarios.len(), "scenario"),
            (self.house_rules.len(), "house rule"),
        ];
        let all = things.chain(others.map(|(count, noun)| (count, counted(count, noun))));
        let parts: Vec<String> =
            all.filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
        if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") }
    }
}
