//! Making a unit's own copies of things, from packs and from what was typed.

use std::sync::Arc;

use super::Library;
use crate::edit::MAX_HELD;
use crate::effect::EFFECT;
use crate::refusal::refuse;
use crate::systems::SystemId;
use crate::text::capitalised;
use crate::thing::{Category, Held, Thing};
use crate::{Fit, Refusal, Setting, clean_name, field, fold};

impl Library {
    /// The things of a typed list, which is parted by commas or is `none`.
    pub(crate) fn held_list(
        &self,
        system: SystemId,
        category: Option<Category>,
        typed: &str,
    ) -> Result<Vec<Held>, Refusal> {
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

    /// What `/give` hands out: a known thing, changed by `settings`, or else a new item or gear.
    pub(crate) fn gift(
        &self,
        system: SystemId,
        typed: &str,
        settings: &[Setting],
    ) -> Result<Held, Refusal> {
        if settings.is_empty() {
            return self.hold(system, self.definition(system, None, typed)?.thing.clone());
        }
        let outline = system.rules().outline();
        let has_fields = |category: Category| {
            let fields = outline.fields(category).unwrap_or_default();
            settings.iter().any(|(key, _)| field::find("field", fields, key).is_ok())
        };
        // Gear may share its name with an ability, as a charm does.
        let is_known = self.things(system, None).best(typed).is_some_and(|(fit, things)| {
            let fits = |category: Category| category != Category::Ability || has_fields(category);
            fit == Fit::Exact && things.iter().any(|(category, _)| fits(*category))
        });
        let mut thing = match is_known || outline.fields(Category::Gear).is_none() {
            true => Thing::clone(&self.definition(system, None, typed)?.thing),
            false => {
                let name = capitalised(&clean_name(typed)?);
                let category =
                    if has_fields(Category::Item) { Category::Item } else { Category::Gear };
                Thing::new(fold(&name).replace(' ', "-"), name, category)
            }
        };
        // Typed stats describe gear in full, as the book prints it, whatever a pack's namesake adds.
        if thing.category == Category::Gear {
            thing = Thing::new(thing.id, thing.name, thing.category);
        }
        for (key, value) in settings {
            self.set_on_thing(system, &mut thing, key, value)?;
        }
        system.rules().validate_thing(&thing)?;
        self.hold(system, Arc::new(thing))
    }

    /// Sets a field of a thing, or one of its boosts, or the abilities that it grants.
    pub(crate) fn set_on_thing(
        &self,
        system: SystemId,
        thing: &mut Thing,
        key: &str,
        typed: &str,
    ) -> Result<(), Refusal> {
        let outline = system.rules().outline();
        let fields = outline.fields(thing.category).unwrap_or_default();
        let worn = matches!(thing.category, Category::Gear | Category::Rune);
        let inflicts = fields.iter().any(|field| field.name == EFFECT.name);
        let afflicted = field::key(key).strip_prefix("effect_").map(str::to_owned);
        match (field::find("field", fields, key), afflicted) {
            (Ok(field), _) => thing.props.set(field, typed),
            (_, Some(stat)) if inflicts && outline.has_stat(&stat) => {
                outline.add_boost(&mut thing.boosts, &stat, typed)
            }
            _ if worn && field::key(key) == Category::Ability.section() => {
                let abilities = self.held_list(system, Some(Category::Ability), typed)?;
                thing.abilities = abilities.iter().map(|held| held.thing.id.clone()).collect();
                Ok(())
            }
            _ if worn || thing.category == Category::Item && outline.has_stat(key) => {
                outline.add_boost(&mut thing.boosts, key, typed)
            }
            (Err(unknown), _) => Err(unknown),
        }
    }

    fn hold(&self, system: SystemId, thing: Arc<Thing>) -> Result<Held, Refusal> {
        let mut parts: Vec<Held> = Vec::new();
        for id in &thing.abilities {
            let Ok(ability) = self.definition(system, Some(Category::Ability), id) else {
                refuse!("{} grants {id}, which no pack here defines any more.", thing.name);
            };
            parts.push(Held { thing: ability.thing.clone(), spent: 0, parts: Vec::new() });
        }
        Ok(Held { thing, spent: 0, parts })
    }
}
