//! Making a unit's own copies of things, from packs and from what was typed.

use std::sync::Arc;

use super::edit::Setting;
use super::library::Library;
use crate::model::belongings::MAX_HELD;
use crate::model::effect::EFFECT;
use crate::model::field::{self, Category};
use crate::model::thing::{Belonging, Thing};
use crate::names::{clean_name, id_of};
use crate::refusal::refuse;
use crate::resolve::system::System;
use crate::text::capitalised;
use crate::{Fit, Refusal, narrate};

impl Library {
    /// The things of a typed list, which is parted by commas or is `none`.
    pub(super) fn belongings(
        &self,
        system: &System,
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
        let hold =
            |word: &str| self.hold(system, self.definition(system, category, word)?.thing.clone());
        words.map(hold).collect()
    }

    /// What a GM hands out: a known thing, changed by `settings`, or else a new item or gear.
    pub(crate) fn gift(
        &self,
        system: &System,
        typed: &str,
        settings: &[Setting],
    ) -> Result<Belonging, Refusal> {
        if settings.is_empty() {
            return self.hold(system, self.definition(system, None, typed)?.thing.clone());
        }
        let has_fields = |category: Category| {
            let fields = system.schema.fields(category);
            settings
                .iter()
                .any(|(key, _)| fields.is_some_and(|it| it.slot(&field::key(key)).is_some()))
        };
        // Gear may share its name with an ability, as a charm does.
        let is_known = self.things(system, None).best(typed).is_some_and(|(fit, things)| {
            let fits = |category: Category| category != Category::Ability || has_fields(category);
            fit == Fit::Exact && things.iter().any(|(category, _)| fits(*category))
        });
        let mut thing = if is_known || system.schema.fields(Category::Gear).is_none() {
            Thing::clone(&self.definition(system, None, typed)?.thing)
        } else {
            let name = capitalised(&clean_name(typed)?);
            let category = if has_fields(Category::Item) { Category::Item } else { Category::Gear };
            system.schema.new_thing(id_of(&name), name.into(), category)
        };
        // Typed stats describe gear in full, as the book prints it, whatever a pack's namesake adds.
        if thing.category == Category::Gear {
            thing = system.schema.new_thing(thing.id, thing.name, thing.category);
        }
        for (key, value) in settings {
            self.set_on_thing(system, &mut thing, key, value)?;
        }
        validate(system, &thing)?;
        self.hold(system, Arc::new(thing))
    }

    /// Sets a field of a thing, or one of its boosts, or the abilities that it grants.
    pub(super) fn set_on_thing(
        &self,
        system: &System,
        thing: &mut Thing,
        typed_key: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        let (schema, fields, key) = (&system.schema, thing.props.fields(), field::key(typed_key));
        let of_effect = key.strip_prefix(EFFECT).and_then(|rest| rest.strip_prefix('_'));
        let is_stat = |key: &str| schema.stat(key).is_some();
        match (fields.slot(&key), of_effect) {
            (Some(field), _) => thing.props.set(field, typed),
            (_, Some(stat)) if fields.slot(EFFECT).is_some() && is_stat(stat) => {
                schema.add_boost(&mut thing.boosts, stat, typed)
            }
            _ if thing.is_worn() && key == Category::Ability.section() => {
                let abilities = self.belongings(system, Some(Category::Ability), typed)?;
                thing.abilities = abilities.iter().map(|held| held.thing.id.clone()).collect();
                Ok(())
            }
            _ if thing.is_worn() || thing.category == Category::Item && is_stat(&key) => {
                schema.add_boost(&mut thing.boosts, typed_key, typed)
            }
            _ => fields.find("field", typed_key).map(drop),
        }
    }

    fn hold(&self, system: &System, thing: Arc<Thing>) -> Result<Belonging, Refusal> {
        let mut parts: Vec<Belonging> = Vec::new();
        for id in &thing.abilities {
            let Ok(ability) = self.definition(system, Some(Category::Ability), id) else {
                refuse!("{} grants {id}, which no pack here defines any more.", thing.name);
            };
            parts.push(Belonging::new(ability.thing.clone()));
        }
        Ok(Belonging { parts, ..Belonging::new(thing) })
    }
}

/// Refuses a thing whose fields make no sense together.
pub(super) fn validate(system: &System, thing: &Thing) -> Result<(), Refusal> {
    system.rules.validate_thing(thing).map_err(|why| narrate::refusal(why, []))
}
