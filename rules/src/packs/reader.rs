//! Checking a pack's tree against what its system declares.

use std::sync::Arc;

use super::document::{self, Node};
use super::edit::Setting;
use super::library::Library;
use super::pack::{Definition, Pack, PackError, Scenario, Template, Troop};
use super::things;
use crate::ids::Name;
use crate::model::field::{Category, Fields};
use crate::model::thing::Thing;
use crate::model::unit::{NAME, OWNER};
use crate::model::value;
use crate::names::{clean_name, id_of};
use crate::resolve::system::System;
use crate::text::capitalised;
use crate::{Names, Refusal, UnitId};

const FORMAT: &str = "1";
const KEYS: [&str; 9] = [
    "format",
    "name",
    "system",
    "about",
    "default_unit",
    "rules",
    "house_rules",
    "units",
    "scenarios",
];
const MAX_ENTRIES: usize = 500;
const MAX_PROSE: usize = 600;
const MAX_PARAGRAPHS: usize = 12;
const MAX_TROOPS: u32 = 90;

impl Pack {
    /// Reads TOML. The pack may refer to all that `base` defines.
    pub fn parse(source: &str, base: &Library) -> Result<Self, PackError> {
        read(&document::parse(source)?, base)
    }
}

impl Library {
    /// This library with the pack that `source` holds on top.
    pub fn with_source(self, source: &str) -> Result<Self, PackError> {
        let pack = Pack::parse(source, &self)?;
        Ok(self.with(pack))
    }

    /// Changes the topmost pack, which is the one being read.
    fn extend(&mut self, change: impl FnOnce(&mut Pack)) {
        self.packs.last_mut().map(Arc::make_mut).map(change);
    }
}

fn read(root: &Node, base: &Library) -> Result<Pack, PackError> {
    let pack = heading(root, base)?;
    let system = &pack.system.clone();
    // Each part may refer to those before it, and to an earlier entry of its own.
    let mut library = Library { by_id_only: true, ..base.clone() }.with(pack);
    for (category, _) in &system.schema.things {
        for node in section(root, category.section())? {
            let definition = definition(node, system, *category, &library)?;
            library.extend(|pack| pack.define(definition));
        }
    }
    for node in section(root, "units")? {
        let template = template(node, system, &library)?;
        library.extend(|pack| pack.add_template(template));
    }
    for node in section(root, "scenarios")? {
        let scenario = scenario(node, system, &library)?;
        library.extend(|pack| pack.scenarios.push(scenario));
    }
    if let Some(node) = root.get("default_unit")? {
        let id = known_template(node, system, &library)?.id.clone();
        library.extend(|pack| pack.default_template = Some(id));
    }
    Ok(library.packs.pop().map(Arc::unwrap_or_clone).unwrap_or_default())
}

/// A pack with its name, system, prose and house rules, and no entries yet.
fn heading(root: &Node, base: &Library) -> Result<Pack, PackError> {
    if let Some(format) = root.get("format")?
        && format.text()? != FORMAT
    {
        return Err(format.error(format!("This Volley reads packs of format {FORMAT} only.")));
    }
    let named = root.require("system", "titan")?;
    let system = base.system(&named.text()?).map_err(|why| named.error(why))?;
    let schema = &system.schema;
    let sections = schema.things.iter().map(|(category, _)| category.section());
    let keys: Vec<&'static str> = KEYS.into_iter().chain(sections).collect();
    if let Some(odd) = root.entries()?.iter().find(|entry| !keys.contains(&entry.name().as_str())) {
        return Err(odd.error(Names::of_words("section", keys).unknown(&odd.key)));
    }
    let name = root.require("name", "my-pack")?;
    let mut pack = Pack::new(id(name, &name.text()?)?, system.clone());

    for paragraph in root.get("rules")?.map(Node::items).unwrap_or_default() {
        if pack.rules.len() == MAX_PARAGRAPHS {
            let most = format!("There may be {MAX_PARAGRAPHS} paragraphs at most.");
            return Err(paragraph.error(most));
        }
        pack.rules.push(prose(paragraph)?);
    }
    let house_rules = Fields::new(schema.house_rules.iter().map(|it| schema.options[*it].clone()));
    for node in section(root, "house_rules")? {
        let (found, typed) = (house_rules.find("house rule", &node.key), node.text()?);
        let set = found.and_then(|found| pack.house_rules.set(schema.house_rules[found.0], &typed));
        set.map_err(|why| node.error(why))?;
    }
    Ok(pack)
}

fn section<'a>(root: &'a Node, name: &str) -> Result<&'a [Node], PackError> {
    let entries = root.get(name)?.map(Node::entries).transpose()?.unwrap_or_default();
    match entries.get(MAX_ENTRIES) {
        Some(extra) => Err(extra.error(format!("A section holds at most {MAX_ENTRIES} entries."))),
        None => Ok(entries),
    }
}

fn definition(
    node: &Node,
    system: &System,
    category: Category,
    library: &Library,
) -> Result<Definition, PackError> {
    let id = id(node, &node.key)?;
    let mut thing = system.schema.new_thing(id.clone(), name_of(&id), category);
    if let Some(like) = node.get("like")? {
        let model = library.definition(system, Some(category), &like.text()?);
        let model = &model.map_err(|why| like.error(why))?.thing;
        let name = if model.id == id { model.name.clone() } else { thing.name };
        thing = Thing { id, name, ..Thing::clone(model) };
    }
    let mut about = String::new();
    for entry in node.entries()? {
        match entry.name().as_str() {
            "like" => {}
            "about" => about = prose(entry)?,
            "name" => thing.name = clean_name(&entry.text()?).map_err(|why| entry.error(why))?,
            _ => library
                .set_on_thing(system, &mut thing, &entry.key, &entry.text()?)
                .map_err(|why| entry.error(why))?,
        }
    }
    things::validate(system, &thing).map_err(|why| node.error(why))?;
    Ok(Definition { thing: Arc::new(thing), about })
}

fn template(node: &Node, system: &System, library: &Library) -> Result<Template, PackError> {
    let id = id(node, &node.key)?;
    let mut inherited: Vec<Setting> = Vec::new();
    if let Some(like) = node.get("like")? {
        inherited.clone_from(&known_template(like, system, library)?.settings);
        inherited.retain(|(key, _)| key != NAME);
    }
    let make = |settings: &[Setting]| {
        library.blank(system.id(), &capitalised(&id), UnitId::new(0), settings)
    };
    let settings =
        settings(node, inherited, &["like", "about"], |settings| make(settings).map(drop))?;
    let about = node.get("about")?.map(prose).transpose()?.unwrap_or_default();
    Ok(Template { id, about, settings })
}

fn scenario(node: &Node, system: &System, library: &Library) -> Result<Scenario, PackError> {
    let id = id(node, &node.key)?;
    let mut scenario = Scenario {
        name: name_of(&id),
        id,
        about: String::new(),
        start: None,
        options: Vec::new(),
        troops: Vec::new(),
    };
    let options = &system.schema.options;
    for entry in node.entries()? {
        let at = |why: Refusal| entry.error(why);
        match entry.name().as_str() {
            "name" => scenario.name = clean_name(&entry.text()?).map_err(at)?,
            "about" => scenario.about = prose(entry)?,
            "start" => scenario.start = Some(entry.text()?.parse().map_err(at)?),
            "units" => {
                for item in entry.items() {
                    scenario.troops.push(troop(item, system, library)?);
                    if scenario.troops.iter().map(|troop| troop.count).sum::<u32>() > MAX_TROOPS {
                        return Err(
                            item.error(format!("A scenario has at most {MAX_TROOPS} units."))
                        );
                    }
                }
            }
            name => {
                let Some(option) = options.slot(name) else {
                    let known = options.names().chain(["name", "about", "start", "units"]);
                    return Err(at(Names::numbered("field", known).unknown(&entry.key)));
                };
                options[option].parse(&entry.text()?).map_err(at)?;
                scenario.options.push((entry.name(), entry.text()?));
            }
        }
    }
    Ok(scenario)
}

fn troop(node: &Node, system: &System, library: &Library) -> Result<Troop, PackError> {
    let template = known_template(node.require("unit", "TEMPLATE")?, system, library)?.id.clone();
    let count = match node.get("count")? {
        Some(count) => value::whole("count", &count.text()?, 1, MAX_TROOPS.into())
            .map_err(|why| count.error(why))?,
        None => 1,
    };
    let make =
        |settings: &[Setting]| library.recruit(system.id(), &template, UnitId::new(0), settings);
    let settings =
        settings(node, Vec::new(), &["unit", "count"], |settings| make(settings).map(drop))?;
    Ok(Troop { template, count: u32::try_from(count).unwrap_or(1), settings })
}

/// A unit's settings, laid over those `inherited`. A fault is blamed on the entry that brings it.
fn settings(
    node: &Node,
    mut inherited: Vec<Setting>,
    skipped: &[&str],
    check: impl Fn(&[Setting]) -> Result<(), Refusal>,
) -> Result<Vec<Setting>, PackError> {
    let entries: Vec<&Node> =
        node.entries()?.iter().filter(|entry| !skipped.contains(&entry.name().as_str())).collect();
    inherited.retain(|(key, _)| entries.iter().all(|entry| entry.name() != *key));
    let (first_own, mut settings) = (inherited.len(), inherited);
    for entry in &entries {
        if entry.name() == OWNER {
            return Err(entry.error("A pack cannot name an owner."));
        }
        settings.push((entry.name(), entry.text()?));
    }
    let Err(fault) = check(&settings) else { return Ok(settings) };
    let brings_it =
        |index: &usize| check(&settings[..=first_own + index]).err().as_ref() == Some(&fault);
    let blamed = (0..entries.len()).find(brings_it).and_then(|index| entries.get(index).copied());
    Err(blamed.unwrap_or(node).error(fault))
}

fn known_template<'a>(
    node: &Node,
    system: &System,
    library: &'a Library,
) -> Result<&'a Template, PackError> {
    library.template(system, &id(node, &node.text()?)?).map_err(|why| node.error(why))
}

/// An id as it is typed: lower-case words joined by hyphens.
fn id(node: &Node, written: &str) -> Result<Name, PackError> {
    Ok(id_of(&clean_name(written).map_err(|why| node.error(why))?))
}

/// The name of something that is given none.
fn name_of(id: &str) -> Name {
    capitalised(&id.replace('-', " ")).into()
}

fn prose(node: &Node) -> Result<String, PackError> {
    let words = node.text()?.split_whitespace().collect::<Vec<&str>>().join(" ");
    match words.chars().count() > MAX_PROSE {
        true => Err(node.error(format!("A paragraph has at most {MAX_PROSE} characters."))),
        false => Ok(words),
    }
}
