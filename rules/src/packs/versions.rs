//! The systems that files define: putting each together from its packs, loading those that ship
//! only when they are needed, and the copy that a table keeps.

use std::sync::{Arc, OnceLock};

use super::library::Library;
use super::pack::{Definition, Origin, Pack, Template};
use super::system_file::MAX_RULES;
use crate::ids::Name;
use crate::language::{self, DOES};
use crate::model::field::{Category, Fields, Kind};
use crate::model::props::{ByName, Props};
use crate::model::rulebook::{Rulebook, Stock};
use crate::model::schema::Schema;
use crate::model::thing::Thing;
use crate::names::id_of;
use crate::resolve::game::Game;
use crate::resolve::system::System;

/// The most bytes of a table's copy, with gear and units. Past that, it has the rules alone.
const MAX_COPY: usize = 128 << 10;

/// A system file that ships with Volley, and is not read until it is needed.
#[derive(Debug)]
pub(super) struct Shelved {
    id: Name,
    source: String,
    read: OnceLock<Option<(System, Arc<Pack>)>>,
}

impl Shelved {
    pub(super) fn open(&self) -> Option<&(System, Arc<Pack>)> {
        let read = || {
            let mut library = Library::default().with_source(&self.source).ok()?;
            Some((library.exactly(&self.id)?.clone(), library.packs.pop()?))
        };
        self.read.get_or_init(read).as_ref()
    }
}

impl Pack {
    /// Lays its conditions and tables over a system's. False if it has none.
    pub(super) fn add_rules_to(&self, book: &mut Rulebook) -> bool {
        let Origin::Extends(conditions) = &self.origin else { return false };
        for condition in conditions {
            book.conditions
                .retain(|old| language::spelt(old.key()) != language::spelt(condition.key()));
            book.conditions.push(condition.clone());
        }
        for table in &self.tables {
            book.tables.retain(|old| old.id != table.id);
            book.tables.push(Arc::unwrap_or_clone(Arc::clone(table)));
        }
        !conditions.is_empty() || !self.tables.is_empty()
    }

    /// Its gear and units, unless they take more than `room` bytes.
    fn stock(&self, room: usize) -> Option<Stock> {
        let gear: Vec<Thing<ByName>> =
            self.definitions().iter().map(|it| by_name(&it.thing)).collect();
        let values = gear.iter().flat_map(|thing| &thing.props);
        let settings = self.templates().iter().flat_map(|template| &template.settings);
        let size =
            values.map(|(key, value)| 8 + key.len() + value.to_string().len()).sum::<usize>()
                + settings.map(|(key, value)| 8 + key.len() + value.len()).sum::<usize>()
                + 80 * (gear.len() + self.templates().len());
        let unit = |it: &Template| (it.id.clone(), it.settings.clone(), it.is_monster);
        (size <= room).then(|| Stock {
            gear,
            units: self.templates().iter().map(unit).collect(),
            default_unit: self.default_template.clone(),
        })
    }

    /// The pack that a table's copy of a system stands for.
    fn of_stock(system: &System, stock: &Stock) -> Self {
        let mut pack =
            Self { origin: Origin::Defines, ..Self::new(system.id().into(), system.clone()) };
        let fields = system.schema.fields(Category::Gear).cloned().unwrap_or_default();
        for old in &stock.gear {
            let blank = system.schema.new_thing(old.id.clone(), old.name.clone(), old.category);
            let thing = Arc::new(Thing { props: Props::fitting(&fields, &old.props), ..blank });
            pack.define(Definition { thing, about: String::new() });
        }
        for (id, settings, is_monster) in stock.units.iter().cloned() {
            pack.add_template(Template { id, settings, is_monster, about: String::new() });
        }
        pack.default_template.clone_from(&stock.default_unit);
        pack.tables = system
            .schema
            .rulebook()
            .iter()
            .flat_map(|it| &it.tables)
            .cloned()
            .map(Arc::new)
            .collect();
        pack
    }
}

impl Stock {
    /// The words that its gear has as fields, and its units in lists.
    pub(crate) fn words(&self, schema: &Schema) -> Vec<Name> {
        let kind = |fields: &Fields, name: &str| Some(fields[fields.slot(name)?].kind.clone());
        let fields = schema.fields(Category::Gear).cloned().unwrap_or_default();
        let of_gear = self.gear.iter().flat_map(|gear| &gear.props);
        let of_gear =
            of_gear.filter(|(name, _)| matches!(kind(&fields, name), Some(Kind::AnyWord(_))));
        let lists = self.units.iter().flat_map(|(_, settings, _)| settings);
        let lists =
            lists.filter(|(name, _)| matches!(kind(&schema.stats, name), Some(Kind::AnyWords(_))));
        let listed =
            lists.flat_map(|(_, words)| words.split(',')).map(|word| Name::new(word.trim()));
        of_gear.map(|(_, word)| word.to_string().into()).chain(listed).collect()
    }
}

fn by_name(thing: &Thing) -> Thing<ByName> {
    let Thing { id, name, category, props, boosts, abilities } = thing.clone();
    let props =
        props.all_given().map(|(slot, value)| (props.name(slot).clone(), value.clone())).collect();
    Thing { id, name, category, props, boosts, abilities }
}

impl Library {
    /// Adds a pack that defines a system or adds to one, and leaves that to be put together.
    pub(crate) fn add_file(&mut self, pack: Pack) {
        let system = pack.system.clone();
        let is_of = |it: &Arc<Pack>| it.system.id() == system.id();
        let place = match pack.origin {
            Origin::Defines => {
                self.packs.retain(|old| !(is_of(old) && old.origin == Origin::Defines));
                let first = self.packs.iter().position(is_of);
                self.install(system);
                first
            }
            _ => None,
        };
        self.packs.insert(place.unwrap_or(self.packs.len()), Arc::new(pack));
    }

    /// Puts the system with this id together again, from all its packs.
    pub(crate) fn join(&mut self, id: &str) {
        if let Some(whole) = self.exactly(id).and_then(|system| self.put_together(system)) {
            self.install(whole);
        }
    }

    /// A system with all that its packs add. Rules that no longer fit it are left out.
    fn put_together(&self, system: &System) -> Option<System> {
        let packs: Vec<&Pack> = self.of(system).rev().collect();
        let base = packs.iter().find(|pack| pack.origin == Origin::Defines)?;
        let mut book = base.system.schema.rulebook()?.clone();
        let gear = packs.iter().flat_map(|pack| pack.definitions()).map(|it| &it.thing.props);
        book.through_gear =
            gear.filter_map(|it| it.text(it.fields().slot(DOES)?)).map(|it| id_of(it)).collect();
        book.through_gear.sort_unstable();
        book.through_gear.dedup();
        let whole = |mut book: Rulebook| {
            let room = MAX_RULES.checked_sub(book.size()).map(|it| it + MAX_COPY - MAX_RULES)?;
            book.stock = base.stock(room);
            if let Some(same) =
                self.exactly(system.id()).filter(|it| it.schema.rulebook() == Some(&book))
            {
                return Some(same.clone());
            }
            Some(language::compile(book)).filter(|(_, mistakes)| mistakes.is_empty()).map(|it| it.0)
        };
        let mut with_all = book.clone();
        packs.iter().for_each(|pack| _ = pack.add_rules_to(&mut with_all));
        whole(with_all).or_else(|| {
            for pack in &packs {
                let mut with_one = book.clone();
                if pack.add_rules_to(&mut with_one) && whole(with_one.clone()).is_some() {
                    book = with_one;
                }
            }
            whole(book)
        })
    }

    /// Makes this the version of its system that is in force.
    pub(super) fn install(&mut self, system: System) {
        let mut systems = self.systems.to_vec();
        match systems.iter_mut().find(|old| old.id() == system.id()) {
            Some(old) => *old = system,
            None => systems.push(system),
        }
        self.systems = systems.into();
    }

    /// The shipped system with this id, and its pack.
    pub(super) fn shelved(&self, id: &str) -> Option<&(System, Arc<Pack>)> {
        self.shelf.iter().find(|shelved| shelved.id == id)?.open()
    }

    /// The system with this very id.
    pub(crate) fn exactly(&self, id: &str) -> Option<&System> {
        self.systems.iter().find(|system| system.id() == id).or_else(|| Some(&self.shelved(id)?.0))
    }

    /// The same packs, with the newest version of every system.
    pub(crate) fn latest(&self) -> &Self {
        self.latest.as_deref().unwrap_or(self)
    }

    /// What `system` makes of a thing of the version `old`, unless a GM has made it their own.
    pub(crate) fn renewed(
        &self,
        system: &System,
        old: &System,
        thing: &Thing,
    ) -> Option<Arc<Thing>> {
        let stock = old.schema.rulebook().and_then(|book| book.stock.as_ref());
        let was = stock.and_then(|stock| stock.gear.iter().find(|it| it.id == thing.id));
        let is_own = was.is_some_and(|was| *was != by_name(thing)) || !thing.boosts.is_empty();
        self.defined(system, Some(thing.category), &thing.id)
            .filter(|_| !is_own)
            .map(|it| it.thing.clone())
    }
}

#[doc(hidden)]
impl Library {
    /// This library with a system file that is read when it is first needed, and that file's name.
    ///
    /// `None` if the text is no system file, or does not give its name plainly.
    pub fn with_shelved(&self, source: &str) -> Option<(Self, String)> {
        let mut heading = source.lines().take_while(|line| !line.starts_with('['));
        let id = heading.find_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'))?;
        source.lines().find(|line| *line == "[system]")?;
        let shelved = Shelved { id: id.into(), source: source.to_owned(), read: OnceLock::new() };
        let shelf = self.shelf.iter().cloned().chain([Arc::new(shelved)]).collect();
        Some((Self { shelf, ..self.clone() }, id.to_owned()))
    }

    /// Every system, those that have not been read yet too.
    pub fn every_system(&self) -> Vec<System> {
        self.all_systems().cloned().collect()
    }

    /// This library as a table has it. During a fight, and once its pack has gone, a system file
    /// is the table's own copy.
    #[must_use]
    pub fn at(&self, game: &Game) -> Self {
        let (mut library, own) = (self.clone(), &game.system);
        let Some(book) = own.schema.rulebook() else { return library };
        let newest = self.exactly(own.id());
        if let Some(newest) = newest.filter(|newest| !game.has_fight() || *newest == own) {
            library.install(if game.has_fight() { own } else { newest }.clone());
            return library;
        }
        let newest_stock = newest.and_then(|it| it.schema.rulebook()?.stock.as_ref());
        if let Some(stock) = book.stock.as_ref().filter(|stock| Some(*stock) != newest_stock) {
            library.packs.retain(|it| it.system.id() != own.id() || it.origin != Origin::Defines);
            library.packs.insert(0, Arc::new(Pack::of_stock(own, stock)));
        }
        library.install(own.clone());
        Self { latest: Some(Arc::new(self.clone())), ..library }
    }
}
