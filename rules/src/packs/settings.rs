//! What can be set on a system's units, and what each setting takes.

use super::marks::MARKS;
use crate::Names;
use crate::model::field::{self, Kind};
use crate::model::marks::{AUTO, KEEP, OUT, PORTRAIT};
use crate::model::schema::MAXIMUM;
use crate::model::unit::{HIDDEN, NAME, OWNER, POS, RESERVE, SHARED, SIDE};
use crate::resolve::system::System;

/// What every unit has besides its system's stats.
const COMMON: [&str; 7] = [NAME, SIDE, OWNER, POS, HIDDEN, SHARED, RESERVE];
pub(super) const POSITION: &str = "position";

/// A unit's score in the order, which can be corrected in a running fight.
pub(crate) const INITIATIVE: &str = "initiative";

/// What a stat takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingKind {
    /// A whole number.
    Number,
    /// A pool's number.
    Pool,
    /// Yes or no.
    Flag,
    /// One word.
    Word,
    /// Words, parted by commas.
    List,
    /// The ids of things.
    Things,
    /// Dice, a length or some text.
    Other,
}

impl System {
    /// All that can be set on one of its units.
    pub fn setting_names(&self) -> Names<String> {
        let (mut names, schema) = (Names::new("stat"), &self.schema);
        let mut add = |name: &str| names.push(name.to_owned(), name, name);
        schema.stats.names().for_each(&mut add);
        schema.pools().for_each(|pool| add(&[MAXIMUM, &schema.stats[pool].name].concat()));
        COMMON.into_iter().for_each(&mut add);
        [PORTRAIT, INITIATIVE].into_iter().filter(|it| !self.is_stat(it)).for_each(add);
        names
    }

    /// Whether `word` marks a unit, as `keep` does. Such a word is also often part of a name.
    pub fn is_mark(&self, word: &str) -> bool {
        MARKS.contains(&field::key(word).as_str()) && !self.is_stat(word)
    }

    /// The words that a mark may be set to, where there are few.
    pub fn mark_values(&self, key: &str) -> &'static [&'static str] {
        match key {
            OUT => &["fled", "surrendered", "no"],
            KEEP | AUTO => &["yes", "no"],
            _ => &[],
        }
    }

    /// Whether `word` is the name of something that can be set on one of its units.
    pub fn is_setting(&self, word: &str) -> bool {
        is_common_setting(word) || self.is_stat(word)
    }

    /// Whether `word` is one of its own stats, as opposed to a name, a side or the like.
    pub fn is_stat(&self, word: &str) -> bool {
        let key = field::key(word);
        self.schema.stat(key.strip_prefix(MAXIMUM).unwrap_or(&key)).is_some()
    }

    /// Whether `word` is one of its stats whose value is a number.
    pub fn takes_number(&self, word: &str) -> bool {
        let field = self.schema.stat(word).map(|stat| &self.schema.stats[stat]);
        field.is_some_and(|field| field.takes_boosts() || matches!(field.kind, Kind::Metres))
    }

    /// Whether any of its kinds of thing has a field of this name.
    #[doc(hidden)]
    pub fn has_gear_field(&self, name: &str) -> bool {
        self.schema.things.iter().any(|(_, fields)| fields.slot(name).is_some())
    }

    /// Whether `word` names its health.
    #[doc(hidden)]
    pub fn is_health(&self, word: &str) -> bool {
        self.schema.stat(word) == Some(self.schema.health)
    }

    /// Whether `word` is one of its pools, and not its health.
    #[doc(hidden)]
    pub fn is_other_pool(&self, word: &str) -> bool {
        let stat = self.schema.stat(word).filter(|stat| *stat != self.schema.health);
        stat.is_some_and(|stat| self.schema.stats[stat].is_pool())
    }

    /// Whether `word` is one of its stats that lists things.
    pub fn lists_things(&self, word: &str) -> bool {
        let kind = self.schema.stat(word).map(|stat| &self.schema.stats[stat].kind);
        matches!(kind, Some(Kind::Things(_) | Kind::Rewards))
    }

    /// Whether `word` is one of its stats that holds paragraphs.
    pub(super) fn is_prose(&self, word: &str) -> bool {
        self.schema.stat(word).is_some_and(|it| matches!(self.schema.stats[it].kind, Kind::Prose))
    }

    /// What the stat of this name takes.
    pub fn setting_kind(&self, word: &str) -> Option<SettingKind> {
        let field = &self.schema.stats[self.schema.stat(word)?];
        Some(match field.kind {
            _ if field.is_pool() => SettingKind::Pool,
            Kind::Flag { .. } | Kind::Score { is_flag: true, .. } => SettingKind::Flag,
            Kind::Number { .. } | Kind::Optional | Kind::Derived | Kind::Score { .. } => {
                SettingKind::Number
            }
            Kind::Word { .. } | Kind::AnyWord(_) => SettingKind::Word,
            Kind::Words(_) | Kind::AnyWords(_) => SettingKind::List,
            Kind::Things(_) | Kind::Rewards => SettingKind::Things,
            _ => SettingKind::Other,
        })
    }

    /// What a fight can be started with.
    pub fn option_names(&self) -> Vec<&str> {
        self.schema.options.names().collect()
    }
}

/// What can be set on a unit of no known system.
pub(crate) fn common_setting_names() -> Names<String> {
    let mut names = Names::new("stat");
    COMMON.into_iter().for_each(|name| names.push(name.to_owned(), name, name));
    names
}

pub(crate) fn is_common_setting(word: &str) -> bool {
    let key = field::key(word);
    COMMON.contains(&key.as_str()) || [INITIATIVE, POSITION].contains(&key.as_str())
}
