//! Making a unit's own copies of things, from packs and from what was typed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::edit::Setting;
use super::improvised;
use super::library::Library;
use super::pack::Definition;
use crate::ids::Name;
use crate::language::DOES;
use crate::model::belongings::MAX_HELD;
use crate::model::effect::EFFECT;
use crate::model::field::{self, Category};
use crate::model::schema::Schema;
use crate::model::thing::{Belonging, Thing};
use crate::names::{clean_name, id_of};
use crate::refusal::refuse;
use crate::resolve::system::System;
use crate::text::capitalised;
use crate::{Fit, Names, Refusal, narrate};

/// Finds a system's things by what was typed. It lists their names at most once for each category.
pub(crate) struct Things<'a> {
    library: &'a Library,
    system: &'a System,
    names: RefCell<HashMap<Option<Category>, ThingNames>>,
}

type ThingNames = Names<(Category, Name)>;

impl<'a> Things<'a> {
    pub(crate) fn new(library: &'a Library, system: &'a System) -> Self {
        Self { library, system, names: RefCell::default() }
    }

    pub(super) fn definition(
        &self,
        category: Option<Category>,
        typed: &str,
    ) -> Result<&'a Definition, Refusal> {
        let (library, system) = (self.library, self.system);
        if let Some(exact) = library.defined(system, category, &id_of(typed)) {
            return Ok(exact);
        }
        let mut lists = self.names.borrow_mut();
        let names = lists.entry(category).or_insert_with(|| library.things(system, category));
        if library.by_id_only {
            return Err(names.unknown(typed));
        }
        let (category, id) = names.pick(typed)?;
        library.defined(system, Some(category), &id).ok_or_else(|| names.unknown(typed))
    }

    /// The things of a typed list, which is parted by commas or is `none`.
    pub(super) fn list(
        &self,
        category: Option<Category>,
        typed: &str,
    ) -> Result<Vec<Belonging>, Refusal> {
        if typed.trim().eq_ignore_ascii_case("none") {
            return Ok(Vec::new());
        }
        let words = typed.split(',').map(str::trim).filter(|word| !word.is_empty());
        if words.clone().count() > MAX_HELD {
            refuse!("A list has at most {MAX_HELD} things.");
        }
        words.map(|word| self.hold(self.listed(category, word)?)).collect()
    }

    /// A typed list, with each thing by its id.
    pub(super) fn ids(&self, category: Category, typed: &str) -> Result<String, Refusal> {
        let list = self.list(Some(category), typed)?;
        let ids: Vec<&str> = list.iter().map(|held| held.thing.id.as_str()).collect();
        Ok(if ids.is_empty() { "none".to_owned() } else { ids.join(", ") })
    }

    /// One thing of a typed list: a pack's, or what the system makes of a name that none has.
    fn listed(&self, category: Option<Category>, typed: &str) -> Result<Arc<Thing>, Refusal> {
        let (library, system) = (self.library, self.system);
        let known = self.definition(category, typed).map(|it| it.thing.clone());
        // A list of no one category is of rewards.
        let plain: fn(&Schema, Name, Name) -> Thing =
            |schema, id, name| schema.new_thing(id, name, Category::Plain);
        let improviser = system.rules.improviser(category).or(category.is_none().then_some(plain));
        let (Err(_), Some(improvise)) = (&known, improviser) else {
            return known;
        };
        match self.names.borrow().get(&category).filter(|_| !library.by_id_only) {
            Some(names) => improvised::name(typed, names)?
                .map_or(known, |(id, name)| Ok(Arc::new(improvise(&system.schema, id, name)))),
            None => known,
        }
    }

    /// What a GM hands out: a known thing, changed by `settings`, or else a new one.
    pub(crate) fn gift(&self, typed: &str, settings: &[Setting]) -> Result<Belonging, Refusal> {
        let system = self.system;
        if settings.is_empty() {
            return self.hold(self.definition(None, typed)?.thing.clone());
        }
        let has_fields = |category: Category| {
            let fields = system.schema.fields(category);
            settings
                .iter()
                .any(|(key, _)| fields.is_some_and(|it| it.slot(&field::key(key)).is_some()))
        };
        // Gear may share its name with an ability, as a charm does.
        let is_known =
            self.library.things(system, None).best(typed).is_some_and(|(fit, things)| {
                let fits =
                    |category: Category| category != Category::Ability || has_fields(category);
                fit == Fit::Exact && things.iter().any(|(category, _)| fits(*category))
            });
        let mut thing = if is_known || system.schema.fields(Category::Gear).is_none() {
            Thing::clone(&system.schema.refitted(&self.definition(None, typed)?.thing))
        } else {
            let name = capitalised(&clean_name(typed)?);
            let category = self.category_for(settings);
            system.schema.new_thing(id_of(&name), name.into(), category)
        };
        // Typed stats describe gear in full, as the book prints it, whatever a pack's namesake adds.
        if thing.category == Category::Gear && thing.props.fields().slot(DOES).is_none() {
            thing = system.schema.new_thing(thing.id, thing.name, thing.category);
        }
        for (key, value) in settings {
            self.set_on_thing(&mut thing, key, value)?;
        }
        system.rules.complete_thing(&mut thing);
        validate(system, &thing)?;
        self.hold(Arc::new(thing))
    }

    /// The kind of thing that has the most of these fields. One with none of them is worn.
    fn category_for(&self, settings: &[Setting]) -> Category {
        let schema = &self.system.schema;
        // Where a weapon's field has a stat's name, `hit=+10` adds to the stat.
        let is_boost = |(key, typed): &&Setting| {
            schema.stat(key).is_some() && typed.starts_with(['+', '-', '−'])
        };
        let count = |category: &Category| {
            let is_field = |(key, _): &&Setting| {
                schema.fields(*category).is_some_and(|it| it.slot(&field::key(key)).is_some())
            };
            settings.iter().filter(|it| !is_boost(it)).filter(is_field).count()
        };
        // Of equals, the last is taken.
        let categories = [Category::Ability, Category::Weapon, Category::Item, Category::Gear];
        categories.into_iter().max_by_key(count).unwrap_or(Category::Gear)
    }

    /// Sets a field of a thing, or one of its boosts, or the abilities that it grants.
    pub(super) fn set_on_thing(
        &self,
        thing: &mut Thing,
        typed_key: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        let (schema, fields, key) =
            (&self.system.schema, thing.props.fields(), field::key(typed_key));
        let of_effect = key.strip_prefix(EFFECT).and_then(|rest| rest.strip_prefix('_'));
        let is_stat = |key: &str| schema.stat(key).is_some();
        match (fields.slot(&key), of_effect) {
            (Some(field), _) => thing.props.set(field, typed),
            (_, Some(stat)) if fields.slot(EFFECT).is_some() && is_stat(stat) => {
                schema.add_boost(&mut thing.boosts, stat, typed)
            }
            _ if thing.is_worn() && key == Category::Ability.section() => {
                let abilities = self.list(Some(Category::Ability), typed)?;
                thing.abilities = abilities.iter().map(|held| held.thing.id.clone()).collect();
                Ok(())
            }
            _ if thing.is_worn() || thing.category == Category::Item && is_stat(&key) => {
                schema.add_boost(&mut thing.boosts, typed_key, typed)
            }
            _ => fields.find("field", typed_key).map(drop),
        }
    }

    fn hold(&self, thing: Arc<Thing>) -> Result<Belonging, Refusal> {
        let thing = self.system.schema.refitted(&thing);
        let mut parts: Vec<Belonging> = Vec::new();
        for id in &thing.abilities {
            let defined = self.library.defined(self.system, Some(Category::Ability), id);
            let improvised = || {
                let improvise = self.system.rules.improviser(Some(Category::Ability))?;
                let name = capitalised(&id.replace('-', " ")).into();
                Some(Arc::new(improvise(&self.system.schema, id.clone(), name)))
            };
            let Some(ability) = defined.map(|it| it.thing.clone()).or_else(improvised) else {
                refuse!("{} grants {id}, which no pack here defines any more.", thing.name);
            };
            parts.push(Belonging::new(ability));
        }
        Ok(Belonging { parts, ..Belonging::new(thing) })
    }
}

/// Refuses a thing whose fields make no sense together.
pub(super) fn validate(system: &System, thing: &Thing) -> Result<(), Refusal> {
    if thing.props.fields().names().next().is_none() {
        return Ok(());
    }
    system.rules.validate_thing(thing).map_err(|why| narrate::refusal(why, []))
}
