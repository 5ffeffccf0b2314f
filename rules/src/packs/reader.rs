//! Checking a pack's tree against what its system declares.

use std::sync::Arc;

use super::allowance::Allowance;
use super::document::{self, Node};
use super::edit::Setting;
use super::faults::{Fault, Faults, Fix, PackError, Stopped};
use super::library::Library;
use super::pack::{Definition, Origin, Pack, Scenario, Template, Troop};
use super::things::{self, Things};
use super::{rulebook, system_file, tables};
use crate::ids::Name;
use crate::language::Program;
use crate::model::field::{Category, Fields};
use crate::model::own::NEW;
use crate::model::thing::Thing;
use crate::model::unit::{NAME, OWNER};
use crate::model::value;
use crate::names::{clean_name, id_of};
use crate::resolve::system::System;
use crate::text::{capitalised, on_one_line};
use crate::{Names, Position, Refusal, UnitId};

const FORMAT: &str = "1";
const MONSTER: &str = "monster";
const KEYS: [&str; 10] = [
    "format",
    "name",
    "system",
    "about",
    "default_unit",
    "rules",
    "house_rules",
    "units",
    "scenarios",
    tables::SECTION,
];
pub(super) const MAX_ENTRIES: usize = 500;
/// The gear and the units of a system file, which may be a whole bestiary.
const MAX_STOCK: usize = 4_000;
/// Each of those is checked against all the rules, so there are fewer where those are long.
const MAX_CHECKED: usize = 128 << 20;
/// The template of a system file that names no default unit.
const PLAIN_UNIT: &str = "character";
const MAX_SETTINGS: usize = 100;
const MAX_PROSE: usize = 600;
const MAX_PARAGRAPHS: usize = 12;
const MAX_TROOPS: u32 = 90;

impl Pack {
    /// Reads TOML, in which words need no quotes. The pack may refer to all that `base` defines.
    pub fn parse(source: &str, base: &Library) -> Result<Self, PackError> {
        let mut reader = Reader {
            allowance: Allowance::for_source(source),
            faults: Faults::default(),
            most: MAX_ENTRIES,
        };
        let pack = document::parse(source, &mut reader.faults)
            .and_then(|root| reader.pack(&root, base.latest()));
        reader.faults.finish(source, pack)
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

/// It reads on past a fault, with what is sound of that entry, so that all faults are told at once
/// and none sets off others.
pub(super) struct Reader {
    allowance: Allowance,
    pub(super) faults: Faults,
    /// The most entries in a section.
    most: usize,
}

impl Reader {
    fn pack(&mut self, root: &Node, base: &Library) -> Result<Pack, Stopped> {
        let pack = self.heading(root, base)?;
        let (system, defines) = (&pack.system.clone(), pack.origin == Origin::Defines);
        if let Some((program, book)) = Program::of(&system.schema).zip(system.schema.rulebook()) {
            self.most = MAX_STOCK.min(MAX_CHECKED / book.size().max(1));
            self.allowance.weigh_settings(program.sheet_terms());
        }
        // Each part may refer to those before it, and to an earlier entry of its own.
        let mut library = base.reading(pack);
        for (category, _) in &system.schema.things {
            for (node, id) in self.named_entries(root, category.section())? {
                let definition = self.definition(node, id, system, *category, &library)?;
                library.extend(|pack| pack.define(definition));
            }
        }
        for (node, id) in self.named_entries(root, "units")? {
            let template = self.template(node, id, system, &library)?;
            library.extend(|pack| pack.add_template(template));
        }
        for (node, id) in self.named_entries(root, "scenarios")? {
            let scenario = self.scenario(node, id, system, &library)?;
            library.extend(|pack| pack.scenarios.push(scenario));
        }
        if let Some(node) = self.get(root, "default_unit")? {
            let template = self.faults.or_note(known_template(node, system, &library))?;
            let id = template.map(|it| it.id.clone());
            library.extend(|pack| pack.default_template = id);
        } else if defines {
            library.extend(|pack| {
                let (id, about) = (Name::new_static(PLAIN_UNIT), String::new());
                if pack.template(&id).is_none() {
                    pack.add_template(Template {
                        id: id.clone(),
                        about,
                        settings: Vec::new(),
                        is_monster: false,
                    });
                }
                pack.default_template = Some(id);
            });
        }
        Ok(library.packs.pop().map(Arc::unwrap_or_clone).unwrap_or_default())
    }

    /// A pack with its name, system, prose and house rules, and no entries yet.
    fn heading(&mut self, root: &Node, base: &Library) -> Result<Pack, Stopped> {
        if let Some(format) = self.get(root, "format")?
            && self.faults.or_stop(format.text())? != FORMAT
        {
            let fault = format.error(format!("This Volley reads packs of format {FORMAT} only."));
            return self.faults.or_stop(Err(fault.with(Fix::Line(format!("format = {FORMAT}")))));
        }
        let name = root.require("name", "my-pack").and_then(|name| id(name, &name.text()?));
        let name = self.faults.or_note(name)?.unwrap_or_default();
        let is_system_file =
            rulebook::SECTIONS.iter().any(|it| root.get(it).is_ok_and(|it| it.is_some()));
        let mut pack = match self.get(root, "system")? {
            Some(named) if named.entries().is_ok() => self.defining(root, named, name, base)?,
            // Any section may be left out, even that one.
            None if is_system_file => self.defining(root, &Node::empty(), name, base)?,
            _ => {
                let named = self.faults.or_stop(root.require("system", "titan"))?;
                let system =
                    named.text().and_then(|it| base.system(&it).map_err(|why| named.refused(why)));
                let system = self.faults.or_stop(system)?;
                self.extending(root, named, name, system)?
            }
        };
        let schema = &Arc::clone(&pack.system.schema);
        let sections = schema.things.iter().map(|(category, _)| category.section());
        let mut keys: Vec<&'static str> = KEYS.into_iter().chain(sections).collect();
        keys.extend((pack.origin != Origin::BuiltIn).then_some(rulebook::CONDITIONS));
        keys.extend(rulebook::SECTIONS.into_iter().filter(|_| pack.origin == Origin::Defines));
        for odd in self.entries(root)?.iter().filter(|entry| !keys.contains(&entry.name())) {
            let unknown = Names::of_words("section", keys.clone()).unknown(odd.key());
            self.faults.add(odd.refused(unknown))?;
            odd.entries().unwrap_or_default().iter().for_each(|it| self.faults.lose(it.key()));
        }

        let paragraphs = self.get(root, "rules")?.map(Node::items).unwrap_or_default();
        for paragraph in paragraphs.iter().take(MAX_PARAGRAPHS) {
            pack.rules.extend(self.faults.or_note(prose(paragraph))?);
        }
        if let Some(extra) = paragraphs.get(MAX_PARAGRAPHS) {
            let most = format!("There may be {MAX_PARAGRAPHS} paragraphs at most.");
            self.faults.add(extra.error(most))?;
        }
        let rules = Fields::new(schema.house_rules.iter().map(|it| schema.options[*it].clone()));
        for node in self.section(root, "house_rules")? {
            let set = node.text().and_then(|typed| {
                let found = rules.find("house rule", node.key());
                let set =
                    found.and_then(|it| pack.house_rules.set(schema.house_rules[it.0], &typed));
                set.map_err(|why| node.refused_as(&rules, why))
            });
            self.faults.or_note(set)?;
        }
        Ok(pack)
    }

    fn get<'n>(&mut self, table: &'n Node, name: &str) -> Result<Option<&'n Node>, Stopped> {
        Ok(self.faults.or_note(table.get(name))?.flatten())
    }

    fn entries<'n>(&mut self, table: &'n Node) -> Result<&'n [Node], Stopped> {
        Ok(self.faults.or_note(table.entries())?.unwrap_or_default())
    }

    pub(super) fn section<'n>(
        &mut self,
        root: &'n Node,
        name: &str,
    ) -> Result<&'n [Node], Stopped> {
        let Some(section) = self.get(root, name)? else { return Ok(&[]) };
        let entries = self.entries(section)?;
        let limit = self.most;
        let most = || format!("A section holds at most {limit} entries.");
        self.faults.or_stop(entries.get(limit).map_or(Ok(entries), |it| Err(it.error(most()))))
    }

    /// The entries of a section that are tables with sound ids.
    fn named_entries<'n>(
        &mut self,
        root: &'n Node,
        name: &str,
    ) -> Result<Vec<(&'n Node, Name)>, Stopped> {
        let mut named = Vec::new();
        for node in self.section(root, name)? {
            let id = self.faults.or_note(node.entries().and_then(|_| id(node, node.key())))?;
            named.extend(id.map(|id| (node, id)));
        }
        Ok(named)
    }

    fn definition(
        &mut self,
        node: &Node,
        id: Name,
        system: &System,
        category: Category,
        library: &Library,
    ) -> Result<Definition, Stopped> {
        let (things, faults_before) = (Things::new(library, system), self.faults.count());
        let mut thing = system.schema.new_thing(id.clone(), name_of(&id), category);
        if let Some(like) = self.get(node, "like")?
            && let Some(Definition { thing: model, .. }) =
                self.faults.or_note(like.text().and_then(|typed| {
                    things.definition(Some(category), &typed).map_err(|why| like.refused(why))
                }))?
        {
            self.faults.or_stop(self.allowance.copy_thing(like, model))?;
            let name = if model.id == id { model.name.clone() } else { thing.name };
            thing = Thing { id, name, ..Thing::clone(&system.schema.refitted(model)) };
        }
        let (mut about, program) = (String::new(), Program::of(&system.schema));
        for entry in self.entries(node)? {
            let set = match entry.name() {
                "like" => Ok(()),
                "about" => prose(entry).map(|words| about = words),
                "name" => name(entry).map(|name| thing.name = name),
                _ if program.is_some() => system_file::set_on_gear(&mut thing, entry),
                _ => entry.text().and_then(|typed| {
                    let set = things.set_on_thing(&mut thing, entry.key(), &typed);
                    set.map_err(|why| entry.refused_as(thing.props.fields(), why))
                }),
            };
            self.faults.or_note(set)?;
        }
        if let Some(program) = program {
            self.check_gear(node, program, &thing)?;
        } else if self.faults.count() == faults_before && !self.faults.has_gaps() {
            self.faults.or_note(things::validate(system, &thing).map_err(|why| node.error(why)))?;
        }
        Ok(Definition { thing: Arc::new(thing), about })
    }

    fn template(
        &mut self,
        node: &Node,
        id: Name,
        system: &System,
        library: &Library,
    ) -> Result<Template, Stopped> {
        let (mut inherited, mut is_monster): (Vec<Setting>, bool) = (Vec::new(), false);
        if let Some(like) = self.get(node, "like")?
            && let Some(model) = self.faults.or_note(known_template(like, system, library))?
        {
            inherited.clone_from(&model.settings);
            is_monster = model.is_monster;
            inherited.retain(|(key, _)| key != NAME);
            self.faults.or_stop(self.allowance.copy_settings(like, &inherited))?;
        }
        let check = |settings: &[Setting]| {
            library.blank(system.id(), &capitalised(&id), UnitId::new(0), settings).map(drop)
        };
        let settings =
            self.settings(node, system, inherited, &["like", "about", MONSTER], check)?;
        if let Some(mark) = self.get(node, MONSTER)? {
            let flag = |typed: String| value::flag(MONSTER, &typed).map_err(|why| mark.error(why));
            is_monster = self.faults.or_note(mark.text().and_then(flag))?.unwrap_or(is_monster);
        }
        let about = self.get(node, "about")?.map(prose).transpose();
        let about = self.faults.or_note(about)?.flatten().unwrap_or_default();
        Ok(Template { id, about, settings, is_monster })
    }

    fn scenario(
        &mut self,
        node: &Node,
        id: Name,
        system: &System,
        library: &Library,
    ) -> Result<Scenario, Stopped> {
        let mut scenario = Scenario {
            name: name_of(&id),
            id,
            about: String::new(),
            start: None,
            options: Vec::new(),
            troops: Vec::new(),
        };
        for entry in self.entries(node)? {
            let set = match entry.name() {
                "name" => name(entry).map(|name| scenario.name = name),
                "about" => prose(entry).map(|words| scenario.about = words),
                "start" => place(entry).map(|start| scenario.start = Some(start)),
                "units" => {
                    scenario.troops = self.troops(entry, system, library)?;
                    Ok(())
                }
                _ => option(entry, &system.schema.options).map(|it| scenario.options.push(it)),
            };
            self.faults.or_note(set)?;
        }
        Ok(scenario)
    }

    fn troops(
        &mut self,
        list: &Node,
        system: &System,
        library: &Library,
    ) -> Result<Vec<Troop>, Stopped> {
        let mut troops: Vec<Troop> = Vec::new();
        for node in list.items() {
            self.faults.or_stop(self.allowance.add_troop(node))?;
            let template =
                node.require("unit", "ogre").and_then(|it| known_template(it, system, library));
            let Some(Template { id, settings, .. }) = self.faults.or_note(template)? else {
                continue;
            };
            self.faults.or_stop(self.allowance.make_unit(node, settings.len()))?;
            let count = self.faults.or_note(count(node))?.unwrap_or(1);
            let check = |settings: &[Setting]| {
                library.recruit(system.id(), id, UnitId::new(0), settings).map(drop)
            };
            let settings = self.settings(node, system, Vec::new(), &["unit", "count"], check)?;
            troops.push(Troop { template: id.clone(), count, settings });
            if troops.iter().map(|troop| troop.count).sum::<u32>() > MAX_TROOPS {
                self.faults
                    .add(node.error(format!("A scenario has at most {MAX_TROOPS} units.")))?;
                break;
            }
        }
        Ok(troops)
    }

    /// A unit's sound settings, laid over those `inherited`. Each fault is blamed on the entry
    /// that brings it.
    fn settings(
        &mut self,
        node: &Node,
        system: &System,
        mut inherited: Vec<Setting>,
        skipped: &[&str],
        check: impl Fn(&[Setting]) -> Result<(), Refusal>,
    ) -> Result<Vec<Setting>, Stopped> {
        let written = self.entries(node)?;
        if let Some(extra) = written.get(MAX_SETTINGS) {
            self.faults.add(extra.error(format!("A unit has at most {MAX_SETTINGS} settings.")))?;
            return Ok(Vec::new());
        }
        let own = written.iter().filter(|entry| !skipped.contains(&entry.name()));
        inherited.retain(|(key, _)| own.clone().all(|entry| setting_key(entry) != *key));
        let (first_own, mut settings, mut entries) = (inherited.len(), inherited, Vec::new());
        for entry in own {
            let typed = match entry.name() {
                OWNER => Err(entry.error("A pack cannot name an owner. Delete this line.")),
                key if system.is_prose(key) => entry.source().map(|source| source.text),
                _ if entry.get("word").is_ok_and(|it| it.is_some()) => {
                    entry.require("word", "").and_then(Node::text)
                }
                _ => entry.text(),
            };
            if let Some(typed) = self.faults.or_note(typed)? {
                settings.push((setting_key(entry), typed));
                entries.push(entry);
            }
        }
        self.faults.or_stop(self.allowance.make_unit(node, settings.len()))?;
        while let Err(why) = check(&settings) {
            self.faults.or_stop(self.allowance.make_unit(node, settings.len().pow(2) / 2))?;
            let brings_it =
                |index: &usize| check(&settings[..=first_own + index]).err().as_ref() == Some(&why);
            let Some(index) = (0..entries.len()).find(brings_it) else {
                self.faults.add(node.refused(why))?;
                return Ok(Vec::new());
            };
            settings.remove(first_own + index);
            self.faults.add(entries.remove(index).refused_as(&system.schema.stats, why))?;
        }
        Ok(settings)
    }
}

/// The key of a unit's setting. That of one of its own stats keeps its spaces.
fn setting_key(entry: &Node) -> String {
    let written = entry.key().trim().to_lowercase();
    if written.starts_with(NEW) { written } else { entry.name().to_owned() }
}

fn name(node: &Node) -> Result<Name, Fault> {
    clean_name(&node.text()?).map_err(|why| node.error(why))
}

fn place(node: &Node) -> Result<Position, Fault> {
    let example = || Fix::Example(format!("{} = \"0,0\"", node.key()));
    node.text()?.parse().map_err(|why: Refusal| node.error(why).with(example()))
}

fn option(node: &Node, options: &Fields) -> Result<Setting, Fault> {
    let Some(option) = options.slot(node.name()) else {
        let known = options.names().chain(["name", "about", "start", "units"]);
        return Err(node.refused(Names::numbered("field", known).unknown(node.key())));
    };
    let typed = node.text()?;
    options[option].parse(&typed).map_err(|why| node.refused_as(options, why))?;
    Ok((node.name().to_owned(), typed))
}

fn count(troop: &Node) -> Result<u32, Fault> {
    let Some(node) = troop.get("count")? else { return Ok(1) };
    let count = value::whole("count", &node.text()?, 1, MAX_TROOPS.into());
    let count = count.map_err(|why| node.error(why).with(Fix::Example("count = 2".into())))?;
    Ok(u32::try_from(count).unwrap_or(1))
}

fn known_template<'a>(
    node: &Node,
    system: &System,
    library: &'a Library,
) -> Result<&'a Template, Fault> {
    library.template(system, &id(node, &node.text()?)?).map_err(|why| node.refused(why))
}

/// An id as it is typed: lower-case words joined by hyphens.
fn id(node: &Node, written: &str) -> Result<Name, Fault> {
    Ok(id_of(&clean_name(written).map_err(|why| node.error(why))?))
}

/// The name of something that is given none.
fn name_of(id: &str) -> Name {
    capitalised(&id.replace('-', " ")).into()
}

pub(super) fn prose(node: &Node) -> Result<String, Fault> {
    let words = on_one_line(&node.text()?);
    match words.chars().count() > MAX_PROSE {
        true => Err(node.error(format!("A paragraph has at most {MAX_PROSE} characters."))),
        false => Ok(words),
    }
}
