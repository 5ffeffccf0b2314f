//! Reading a pack that defines a system, or adds to one that a file defines.

use std::sync::Arc;

use super::document::Node;
use super::faults::{Fault, Fix, Stopped};
use super::library::Library;
use super::pack::{Origin, Pack};
use super::reader::Reader;
use super::rulebook::{self, RulebookReader};
use super::tables;
use crate::ids::Name;
use crate::language::{self, ADDS, COST, Mistake, Program, Remedy};
use crate::model::field;
use crate::model::rulebook::Rulebook;
use crate::model::table::DrawTable;
use crate::model::thing::Thing;
use crate::names::excerpt;
use crate::resolve::system::System;
use crate::systems;

/// The most bytes of a system's rules, without its gear and units. Every table stores a copy.
pub(super) const MAX_RULES: usize = 96 << 10;

/// The same for all of a server's system files, which are compiled whenever its packs are loaded.
const MAX_OF_SERVER: usize = 3 * MAX_RULES;

impl Reader {
    /// A pack with the system that `node` and the file's other sections define.
    pub(super) fn defining(
        &mut self,
        root: &Node,
        node: &Node,
        name: Name,
        base: &Library,
    ) -> Result<Pack, Stopped> {
        self.faults.tell_all();
        if systems::built_in().iter().any(|system| system.id() == name) {
            let named = self.faults.or_stop(root.require("name", "my-game"))?;
            let fault =
                named.error(format!("{name} is a built-in system. Give this one another name."));
            self.faults.add(fault.with(Fix::Line(format!("name = \"my-{name}\""))))?;
        }
        let mut book = RulebookReader { faults: &mut self.faults }.read(root, node, &name)?;
        book.tables = self.tables(root, true)?;
        let others = base.packs.iter().filter(|it| it.origin == Origin::Defines && it.name != name);
        let others: usize =
            others.filter_map(|it| it.system.schema.rulebook()).map(Rulebook::size).sum();
        if others + book.size().min(MAX_RULES) > MAX_OF_SERVER {
            let limit = MAX_OF_SERVER >> 10;
            self.faults.add(node.error(format!(
                "The rules of a server's system files come to at most {limit} KiB in all. Remove one of those packs first."
            )))?;
        }
        let tables = book.tables.iter().cloned().map(Arc::new).collect();
        let system = self.compile(book, node, |_| true)?;
        Ok(Pack { origin: Origin::Defines, tables, ..Pack::new(name, system) })
    }

    /// A pack for a system that is already there, with its tables and any conditions.
    pub(super) fn extending(
        &mut self,
        root: &Node,
        node: &Node,
        name: Name,
        system: &System,
    ) -> Result<Pack, Stopped> {
        let Some(base) = system.schema.rulebook() else {
            let tables = self.tables(root, false)?.into_iter().map(Arc::new).collect();
            return Ok(Pack { tables, ..Pack::new(name, system.clone()) });
        };
        self.faults.tell_all();
        if name == system.id() {
            let fault = node.error(format!(
                "This would replace the file of {name}. Give the pack another name."
            ));
            self.faults.add(fault.with(Fix::Example(format!("name = \"more-{name}\""))))?;
        }
        let conditions = RulebookReader { faults: &mut self.faults }.conditions(root)?;
        let tables = self.tables(root, true)?.into_iter().map(Arc::new).collect();
        let mut pack =
            Pack { origin: Origin::Extends(conditions), tables, ..Pack::new(name, system.clone()) };
        let mut book = Rulebook { stock: None, ..base.clone() };
        if pack.add_rules_to(&mut book) {
            let is_own = |path: &str| {
                let mut keys = path.split('.').map(field::key);
                let section = keys.next().and_then(|section| root.get(&section).ok()?);
                section
                    .zip(keys.next())
                    .is_some_and(|(it, key)| it.get(&key).is_ok_and(|it| it.is_some()))
            };
            pack.system = self.compile(book, node, is_own)?;
        }
        Ok(pack)
    }

    fn tables(&mut self, root: &Node, has_steps: bool) -> Result<Vec<DrawTable>, Stopped> {
        let mut all = Vec::new();
        for node in self.section(root, tables::SECTION)? {
            all.extend(tables::read(node, has_steps, &mut self.faults)?);
        }
        Ok(all)
    }

    /// A mistake whose path `is_own` keeps its line, and any other is blamed on `node`.
    fn compile(
        &mut self,
        book: Rulebook,
        node: &Node,
        is_own: impl Fn(&str) -> bool,
    ) -> Result<System, Stopped> {
        if book.size() > MAX_RULES {
            let limit = MAX_RULES >> 10;
            let cause =
                format!("A system's rules and tables come to at most {limit} KiB. Shorten them.");
            return self.faults.or_stop(Err(node.error(cause)));
        }
        let (system, mistakes) = language::compile(book);
        for mistake in mistakes {
            let line = if is_own(&mistake.place.path) { mistake.place.line } else { node.line() };
            self.faults.add(fault(line, mistake.place.path.clone(), mistake))?;
        }
        Ok(system)
    }

    /// Notes all that is wrong with the formulas of some gear.
    pub(super) fn check_gear(
        &mut self,
        node: &Node,
        program: &Program,
        thing: &Thing,
    ) -> Result<(), Stopped> {
        for mistake in program.gear_mistakes(thing) {
            let keys = mistake.place.path.split('.').map(field::key);
            let at = keys.fold(node, |at, key| at.get(&key).ok().flatten().unwrap_or(at));
            let Fault { line, field, .. } = at.error("");
            self.faults.add(fault(line, field, mistake))?;
        }
        Ok(())
    }
}

fn fault(line: usize, field: String, mistake: Mistake) -> Fault {
    Fault { line, field, cause: mistake.cause, fix: None }.with(match mistake.remedy {
        Remedy::Example(example) => Fix::Example(example),
        Remedy::Swap { written, meant } => Fix::Swap { typed: written, meant },
    })
}

/// Sets a field of a system file's gear. What its formula means is checked once all are set.
pub(super) fn set_on_gear(thing: &mut Thing, entry: &Node) -> Result<(), Fault> {
    let fields = thing.props.fields().clone();
    let slot = fields.find("field", entry.key()).map_err(|why| match entry.refused(why) {
        fault if matches!(fault.fix.as_deref(), Some(Fix::Word { meant: Some(_), .. })) => fault,
        _ => {
            let name = excerpt(entry.key());
            let cause =
                format!("There is no field called “{name}”. A new one goes under [fields].");
            entry.error(cause).with(Fix::Example(format!("{name} = 0")))
        }
    })?;
    let text = match (entry.name(), entry.get("word").ok().flatten()) {
        (COST | ADDS, _) => {
            let amounts = rulebook::amounts(entry, &format!("{} = {{ might = 1 }}", entry.name()))?;
            let pairs = amounts.iter().map(|(to, by)| format!("{} = {}", to.text, by.text));
            pairs.collect::<Vec<String>>().join("; ")
        }
        (_, Some(word)) => word.text()?,
        _ if matches!(fields[slot].kind, field::Kind::Formula) => rulebook::formula(entry)?.text,
        _ => entry.text()?,
    };
    thing.props.set(slot, &text).map_err(|why| entry.error(why))
}

#[doc(hidden)]
impl Pack {
    /// What is legal in the system that it defines, but likely not meant.
    pub fn warnings(&self) -> Vec<String> {
        let program = Program::of(&self.system.schema).filter(|_| self.origin == Origin::Defines);
        program.map(|program| program.warnings()).unwrap_or_default()
    }
}

impl Library {
    /// This library with a pack that is being read on top, and its system as that pack has it.
    pub(super) fn reading(&self, pack: Pack) -> Self {
        let mut library = Self { by_id_only: true, ..self.clone() };
        if pack.origin == Origin::Defines {
            library.packs.retain(|old| old.system.id() != pack.name());
        }
        library.install(pack.system.clone());
        library.packs.push(Arc::new(pack));
        library
    }
}
