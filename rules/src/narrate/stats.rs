//! A unit's stats as data.

use serde::Serialize;

use crate::Names;
use crate::model::field::{Kind, Slot};
use crate::model::own::OwnValue;
use crate::model::schema::MAXIMUM;
use crate::model::unit::Unit;
use crate::model::value::Value;

/// The value of a stat. It serialises as a bare number, string or array.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum StatValue {
    /// A whole number.
    Number(i64),
    /// A length.
    Metres(f64),
    /// A word, dice, `yes` or `no`.
    Text(String),
    /// The ids of things.
    List(Vec<String>),
}

impl Unit {
    /// Every stat, derived ones and each pool's `max_` too. Check [`Unit::is_known_to`] first.
    pub fn stats(&self) -> Vec<(String, StatValue)> {
        let mut stats: Vec<(String, StatValue)> = Vec::new();
        self.visit_stats(&mut |name, value| stats.push((name.to_owned(), value)));
        stats
    }

    /// The stat of this name, if it is a whole number. For a pool, that is what is left.
    pub fn number_named(&self, name: &str) -> Option<i64> {
        let (schema, key) = (self.schema(), crate::model::field::key(name));
        let pool = key.strip_prefix(MAXIMUM).and_then(|pool| schema.stats.slot(pool));
        if let Some(pool) = pool.filter(|pool| schema.stats[*pool].is_pool()) {
            return Some(self.stat(pool).value);
        }
        let Some(stat) = schema.stat(&key) else { return self.sheet.own_number(name) };
        match self.stat_value(stat)? {
            StatValue::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The names of its stats that are whole numbers, its own among them.
    #[doc(hidden)]
    pub fn number_names(&self) -> Names<String> {
        let (mut names, schema) = (Names::new("stat"), self.schema());
        let mut stats: Vec<_> = schema.stats.iter().filter(|(_, it)| it.takes_boosts()).collect();
        stats.retain(|(stat, field)| !(field.is_pool() && schema.is_quiet(*stat)));
        stats.sort_by_key(|(stat, field)| (schema.is_quiet(*stat), field.is_pool()));
        let own = self.sheet.own.stats.iter().filter(|it| it.value.number().is_some());
        own.for_each(|it| names.push(it.name.to_string(), &it.name, &it.name));
        for (stat, field) in stats {
            let name = &field.name;
            names.push(name.to_string(), schema.short_name(stat).unwrap_or(name), name);
        }
        names
    }

    /// Hands `visit` each of [`Unit::stats`], without building the list.
    #[doc(hidden)]
    pub fn visit_stats(&self, visit: &mut dyn FnMut(&str, StatValue)) {
        for (stat, field) in self.schema().stats.iter() {
            if field.is_pool() {
                visit(&[MAXIMUM, &field.name].concat(), StatValue::Number(self.stat(stat).value));
            }
            if let Some(value) = self.stat_value(stat) {
                visit(&field.name, value);
            }
        }
        // A later version of a system file may have taken an own stat's name.
        for stat in self.sheet.own.stats.iter().filter(|it| self.schema().stat(&it.name).is_none())
        {
            let key = stat.key();
            match self.sheet.own_value(stat) {
                OwnValue::Number(it) | OwnValue::Belonging(it) => {
                    visit(&key, StatValue::Number(it))
                }
                OwnValue::Text(text) => visit(&key, StatValue::Text(text.into())),
                OwnValue::Pool { left, max } => {
                    visit(&[MAXIMUM, &key].concat(), StatValue::Number(max));
                    visit(&key, StatValue::Number(left));
                }
            }
        }
    }

    fn stat_value(&self, stat: Slot) -> Option<StatValue> {
        let (sheet, field) = (&self.sheet, &self.schema().stats[stat]);
        Some(match (&field.kind, sheet.stats.value(stat)) {
            _ if field.is_pool() => StatValue::Number(self.left(stat).value),
            _ if sheet.lacks(stat) => return None,
            (Kind::Derived | Kind::Score { .. }, _) | (_, Some(Value::Number(_))) => {
                StatValue::Number(self.stat(stat).value)
            }
            (Kind::AnyWords(_), Some(Value::List(words))) => {
                StatValue::List(words.into_iter().map(String::from).collect())
            }
            (Kind::Things(category), _) => {
                StatValue::List(sheet.things(*category).map(|it| it.id.as_str().into()).collect())
            }
            (Kind::Rewards, _) => StatValue::List(
                sheet.rewards.iter().map(|it| it.thing.id.as_str().into()).collect(),
            ),
            (_, Some(Value::Metres(length))) => StatValue::Metres(length),
            (_, value) => StatValue::Text(value?.to_string()),
        })
    }
}
