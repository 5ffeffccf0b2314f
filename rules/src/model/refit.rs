//! Carrying units and things over to another version of their system.

use std::sync::Arc;

use super::field::Fields;
use super::props::Props;
use super::schema::Schema;
use super::sheet::{Sheet, Written};
use super::thing::{Belonging, Thing};
use super::unit::{Losses, Unit};
use super::value::Value;
use crate::ids::Name;

impl Props {
    /// Those of some values, by name, that `fields` has a place for.
    pub(crate) fn fitting<'a>(
        fields: &Fields,
        values: impl IntoIterator<Item = (&'a Name, &'a Value)>,
    ) -> Self {
        let mut props = Self::new(fields);
        for (name, value) in values {
            let slot = fields.slot(name);
            slot.into_iter().for_each(|slot| props.set(slot, &value.to_string()).unwrap_or(()));
        }
        props
    }

    fn refitted(&self, fields: &Fields) -> Self {
        Self::fitting(fields, self.all_given().map(|(slot, value)| (self.name(slot), value)))
    }
}

impl Schema {
    /// A thing with this schema's own fields.
    pub(crate) fn refitted(&self, thing: &Arc<Thing>) -> Arc<Thing> {
        match self.fields(thing.category).filter(|_| self.rulebook().is_some()) {
            Some(fields) if !fields.is(thing.props.fields()) => {
                Arc::new(Thing { props: thing.props.refitted(fields), ..Thing::clone(thing) })
            }
            _ => Arc::clone(thing),
        }
    }
}

impl Unit {
    /// Gives it another version of its own system. It keeps its own values, its gear and what is
    /// left of its pools. `renewed` has the new definition of any thing that has one.
    pub(crate) fn refit(
        &mut self,
        schema: &Arc<Schema>,
        renewed: impl Fn(&Thing) -> Option<Arc<Thing>>,
    ) {
        if self.schema().id != schema.id || self.sheet.schema == *schema {
            return;
        }
        let old = self.clone();
        let refit = |list: &[Belonging]| -> Vec<Belonging> {
            let each = |held: &Belonging| Belonging {
                thing: schema.refitted(&renewed(&held.thing).unwrap_or_else(|| held.thing.clone())),
                ..held.clone()
            };
            list.iter().map(each).collect()
        };
        let mut effects = old.sheet.effects.clone();
        effects.retain_mut(|effect| {
            effect.skip &= effect.condition.is_none();
            effect.condition.is_none() || schema.define(effect)
        });
        let written = Written {
            stats: old.sheet.stats.refitted(&schema.stats),
            held: refit(&old.sheet.held),
            rewards: refit(&old.sheet.rewards),
            effects,
            ..Written::clone(&old.sheet)
        };
        self.sheet = Arc::new(Sheet::new(Arc::clone(schema), written));
        (self.lost, self.opening) = (Losses::default(), None);
        for pool in schema.pools() {
            let was = old.schema().stats.slot(self.stat_name(pool));
            let was = was.filter(|was| old.schema().stats[*was].is_pool());
            // A new name for health is the same pool.
            if let Some(was) = was.or((pool == schema.health).then_some(old.schema().health)) {
                self.set_left(pool, old.left(was).value);
            }
        }
    }
}
