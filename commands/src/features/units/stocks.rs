//! Gear that a system file counts in a pool of the same name, as `potions` counts `potion`.

use volley_rules::internal::{SettingKind, System};
use volley_rules::{Library, Play, Refusal, Unit};

use super::goods;
use crate::error::refuse;

pub(super) struct Stock {
    gear: String,
    pub(super) pool: String,
}

impl Stock {
    /// The one that `typed` names, by its gear or its pool.
    pub(super) fn named(typed: &str, system: &System, library: &Library) -> Option<Self> {
        let gifts = system.is_from_file().then(|| library.gift_names(system.id()))?;
        let gear = goods::exact(&gifts, typed)?;
        let pool = format!("{}s", gear.replace('-', "_"));
        (system.setting_kind(&pool) == Some(SettingKind::Pool)).then_some(Self { gear, pool })
    }

    pub(super) fn held_by(&self, unit: &Unit) -> i64 {
        unit.number_named(&self.pool).unwrap_or(0)
    }

    /// Adds to what `unit` has, or takes from it. Whoever gains some can use them.
    pub(super) fn shift(
        &self,
        play: &mut Play<'_>,
        unit: &Unit,
        by: i64,
        library: &Library,
    ) -> Result<(), Refusal> {
        if self.held_by(unit) < -by {
            refuse!("{} has only {} {}.", unit.name(), self.held_by(unit), self.pool);
        }
        if by > 0 && !unit.holding_ids().contains(&self.gear) {
            play.give_several(unit.id(), (&self.gear, 1), None, &[], library)?;
        }
        play.set(unit.id(), &[(format!("{}+", self.pool), by.to_string())], library)
    }
}
