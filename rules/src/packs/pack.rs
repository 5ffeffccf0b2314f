//! A pack: the weapons, abilities, items, units, scenarios and house rules of one system.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::edit::Setting;
use crate::ids::Name;
use crate::model::field::Category;
use crate::model::props::Props;
use crate::model::rulebook::{ConditionRule, Named};
use crate::model::table::DrawTable;
use crate::model::thing::Thing;
use crate::resolve::system::System;
use crate::{Position, counted, systems};

/// A pack that has been read and checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    pub(crate) name: Name,
    pub(crate) system: System,
    pub(crate) origin: Origin,
    pub(crate) default_template: Option<Name>,
    /// Paragraphs that explain its system.
    pub(crate) rules: Vec<String>,
    /// Among its system's options.
    pub(crate) house_rules: Props,
    pub(crate) scenarios: Vec<Scenario>,
    pub(crate) tables: Vec<Arc<DrawTable>>,
    pub(super) definitions: Vec<Definition>,
    pub(super) templates: Vec<Template>,
    /// Where the definitions with each id are. Things of different categories may share one.
    pub(super) definition_index: HashMap<Name, Vec<usize>>,
    pub(super) template_index: HashMap<Name, usize>,
}

/// How a pack stands to its system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The system is one of those written in Rust.
    BuiltIn,
    Defines,
    /// A file defines it, and this pack adds these conditions.
    Extends(Vec<Named<ConditionRule>>),
    /// The file that defined it has gone.
    Dormant,
}

/// `P` differs from [`Props`] only between reading storage and finding the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
pub(crate) struct Definition<P = Props> {
    pub(crate) thing: Arc<Thing<P>>,
    pub(crate) about: String,
}

/// A unit as its settings. They are applied as it is made, so that it gets the weapons then in force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Template {
    pub(crate) id: Name,
    pub(crate) about: String,
    pub(crate) settings: Vec<Setting>,
    /// Whether a player needs the table's trust to join as one.
    #[serde(default, rename = "monster", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_monster: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scenario {
    pub(crate) id: Name,
    pub(crate) name: Name,
    pub(crate) about: String,
    /// Where the players' units stand.
    pub(crate) start: Option<Position>,
    pub(crate) options: Vec<Setting>,
    pub(crate) troops: Vec<Troop>,
}

/// Like units in a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Troop {
    pub(crate) template: Name,
    pub(crate) count: u32,
    pub(crate) settings: Vec<Setting>,
}

impl Pack {
    /// A pack with nothing in it yet.
    pub(crate) fn new(name: Name, system: System) -> Self {
        Self {
            name,
            house_rules: Props::new(&system.schema.options),
            system,
            origin: Origin::BuiltIn,
            default_template: None,
            rules: Vec::new(),
            scenarios: Vec::new(),
            tables: Vec::new(),
            definitions: Vec::new(),
            templates: Vec::new(),
            definition_index: HashMap::new(),
            template_index: HashMap::new(),
        }
    }

    /// Its name: lower-case words joined by hyphens.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds, in words: `2 weapons, 1 unit`.
    pub fn contents(&self) -> String {
        let things = self.system.schema.things.iter().map(|(category, _)| {
            let count = self.definitions.iter().filter(|it| it.thing.category == *category).count();
            let noun = if count == 1 { category.noun() } else { category.section() };
            (count, format!("{count} {noun}"))
        });
        let book = self.system.schema.rulebook().filter(|_| self.origin == Origin::Defines);
        let conditions = match &self.origin {
            Origin::Extends(conditions) => conditions.len(),
            _ => book.map_or(0, |book| book.conditions.len()),
        };
        let others = [
            (book.map_or(0, |book| book.actions.len()), "action"),
            (conditions, "condition"),
            (book.map_or(0, |book| book.reactions.len()), "reaction"),
            (self.templates.len(), "unit"),
            (self.scenarios.len(), "scenario"),
            (self.tables.len(), "table"),
            (self.house_rules.all_given().count(), "house rule"),
        ];
        let all = things.chain(others.map(|(count, noun)| (count, counted(count, noun))));
        let parts: Vec<String> =
            all.filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
        let words = if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") };
        if self.origin == Origin::Dormant {
            words + ", waiting for the file of its system"
        } else {
            words
        }
    }

    pub(crate) fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub(crate) fn templates(&self) -> &[Template] {
        &self.templates
    }

    pub(crate) fn define(&mut self, definition: Definition) {
        let places = self.definition_index.entry(definition.thing.id.clone()).or_default();
        places.push(self.definitions.len());
        self.definitions.push(definition);
    }

    pub(crate) fn add_template(&mut self, template: Template) {
        self.template_index.entry(template.id.clone()).or_insert(self.templates.len());
        self.templates.push(template);
    }

    /// The first definition with this id, of one category or of any.
    pub(super) fn definition(&self, category: Option<Category>, id: &str) -> Option<&Definition> {
        let mut all = self.definition_index.get(id)?.iter().map(|index| &self.definitions[*index]);
        all.find(|it| category.is_none_or(|only| it.thing.category == only))
    }

    pub(super) fn template(&self, id: &str) -> Option<&Template> {
        self.template_index.get(id).map(|index| &self.templates[*index])
    }
}

impl Default for Pack {
    fn default() -> Self {
        Self::new(Name::default(), systems::first().clone())
    }
}
