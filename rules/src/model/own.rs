//! A unit's own stats and plain belongings, which its system knows nothing of.

use serde::{Deserialize, Serialize};

use super::is_default;
use super::schema::MAXIMUM;
use super::sheet::Sheet;
use super::unit::Unit;
use super::value::{self, whole};
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::names::{clean_name, excerpt, is_same};
use crate::refusal::refuse;
use crate::{Names, Refusal, fold};

/// Before a setting's key, this makes it one of the unit's own stats.
pub const NEW: &str = "new ";

/// The most own stats and plain belongings of one unit.
const MAX_OWN: usize = 50;

/// What a unit has beside what its system declares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Own {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) stats: Vec<OwnStat>,
    /// A link to its picture.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) portrait: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnStat {
    pub(crate) name: Name,
    pub(crate) value: OwnValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OwnValue {
    Number(i64),
    /// So many of a thing. Unlike a number, it is gone with the last of them.
    Belonging(i64),
    Pool {
        left: i64,
        max: i64,
    },
    Text(Name),
}

impl OwnValue {
    /// For a pool, what is left.
    pub(crate) fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) | Self::Belonging(number) | Self::Pool { left: number, .. } => {
                Some(*number)
            }
            Self::Text(_) => None,
        }
    }
}

impl OwnStat {
    /// Its name among a unit's stats as data.
    pub(crate) fn key(&self) -> String {
        self.name.to_lowercase().replace(' ', "_")
    }
}

impl Own {
    pub(crate) fn get(&self, name: &str) -> Option<&OwnStat> {
        self.stats.iter().find(|stat| is_same(&stat.name, name))
    }

    /// The pool whose maximum `key` names.
    fn pool_of(&self, key: &str) -> Option<&OwnStat> {
        self.get(without_maximum(key)?).filter(|it| matches!(it.value, OwnValue::Pool { .. }))
    }

    /// Whether `key` names one of these stats, or its maximum.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.get(key).or_else(|| self.pool_of(key)).is_some()
    }

    /// Reads `10`, `2/9`, `warrior` or `none` into the stat that `key` names.
    pub(crate) fn set(&mut self, key: &str, typed: &str) -> Result<(), Refusal> {
        let typed = typed.trim();
        if let Some(name) = without_maximum(key).filter(|_| self.get(key).is_none()) {
            return self.set_maximum(name, whole(key, typed, 0, MAX_NUMBER)?);
        }
        let old = self.get(key).map(|stat| &stat.value);
        let pool = typed.split_once('/').filter(|(left, max)| is_whole(left) && is_whole(max));
        let value = match (old, pool) {
            (None, _) if typed.eq_ignore_ascii_case("none") => return Ok(()),
            _ if typed.eq_ignore_ascii_case("none") => None,
            (_, Some((left, max))) => {
                let max = whole(key, max, 0, MAX_NUMBER)?;
                Some(OwnValue::Pool { left: whole(key, left, 0, max)?, max })
            }
            (Some(&OwnValue::Pool { max, .. }), _) => {
                Some(OwnValue::Pool { left: whole(key, typed, 0, max)?, max })
            }
            (Some(OwnValue::Belonging(_)), _) => {
                Some(OwnValue::Belonging(whole(key, typed, 0, MAX_NUMBER)?))
            }
            _ if is_whole(typed) => {
                Some(OwnValue::Number(whole(key, typed, -MAX_NUMBER, MAX_NUMBER)?))
            }
            (Some(OwnValue::Number(_)), _) => refuse!(
                "{key} is a number, and “{}” is not. To make it a text, first set it to none.",
                excerpt(typed)
            ),
            _ if typed.is_empty() => refuse!("{key} needs a value. To remove it, set it to none."),
            _ => Some(OwnValue::Text(value::text(key, &words(typed))?)),
        };
        self.put(key, value)
    }

    /// Adds to a number, which is 0 until it is first set. A pool stays within its bounds.
    pub(crate) fn add(&mut self, key: &str, by: i64) -> Result<(), Refusal> {
        if let Some(OwnStat { name, value: OwnValue::Pool { max, .. } }) = self.pool_of(key) {
            return self.set_maximum(&name.clone(), (max + by).clamp(0, MAX_NUMBER));
        }
        let sum = |number: i64| match number + by {
            sum if sum.abs() <= MAX_NUMBER => Ok(sum),
            _ => Err(Refusal::new(format!("{key} lies within ±{MAX_NUMBER}."))),
        };
        let value = match self.get(key).map(|stat| &stat.value) {
            None => return self.set(key, &by.to_string()),
            Some(&OwnValue::Number(number)) => OwnValue::Number(sum(number)?),
            Some(&OwnValue::Belonging(count)) => OwnValue::Belonging(sum(count)?),
            Some(&OwnValue::Pool { left, max }) => {
                OwnValue::Pool { left: (left + by).clamp(0, max), max }
            }
            Some(OwnValue::Text(_)) => refuse!("{key} is a text, so it cannot be counted."),
        };
        self.put(key, Some(value))
    }

    /// Adds so many of a thing, as a plain belonging unless it is already counted.
    pub(crate) fn add_belonging(&mut self, name: &str, count: i64) -> Result<(), Refusal> {
        match self.get(name) {
            Some(_) => self.add(name, count),
            None => self.put(name, Some(OwnValue::Belonging(count))),
        }
    }

    fn set_maximum(&mut self, name: &str, max: i64) -> Result<(), Refusal> {
        let left = match self.get(name).map(|stat| stat.value.number()) {
            Some(None) => refuse!("{name} is a text, so it has no maximum."),
            Some(Some(left)) => left.clamp(0, max),
            None => max,
        };
        self.put(name, Some(OwnValue::Pool { left, max }))
    }

    fn put(&mut self, name: &str, value: Option<OwnValue>) -> Result<(), Refusal> {
        let value = value.filter(|it| !matches!(it, OwnValue::Belonging(..=0)));
        match (self.stats.iter().position(|stat| is_same(&stat.name, name)), value) {
            (Some(index), Some(value)) => self.stats[index].value = value,
            (Some(index), None) => drop(self.stats.remove(index)),
            (None, Some(_)) if self.stats.len() >= MAX_OWN => {
                refuse!("A unit holds at most {MAX_OWN} stats and belongings of its own.")
            }
            (None, Some(value)) => self.stats.push(OwnStat { name: clean_name(name)?, value }),
            (None, None) => {}
        }
        Ok(())
    }
}

impl Sheet {
    /// One of its own stats, with what gear and effects add to it if it is a plain number.
    pub(crate) fn own_value(&self, stat: &OwnStat) -> OwnValue {
        match stat.value {
            OwnValue::Number(number) => OwnValue::Number(number + self.own_boost(&stat.name)),
            _ => stat.value.clone(),
        }
    }

    /// The own stat, or its maximum, that `key` names, if that is a number.
    pub(crate) fn own_number(&self, key: &str) -> Option<i64> {
        match (self.own.get(key), self.own.pool_of(key).map(|stat| &stat.value)) {
            (Some(stat), _) => self.own_value(stat).number(),
            (None, Some(OwnValue::Pool { max, .. })) => Some(*max),
            _ => None,
        }
    }

    pub(crate) fn own_boost(&self, name: &str) -> i64 {
        self.boosts().filter(|(stat, _)| is_same(stat, name)).map(|(_, by)| by).sum()
    }
}

#[doc(hidden)]
impl Unit {
    /// The names of its own stats and plain belongings.
    pub fn own_names(&self) -> Names<String> {
        let mut names = Names::new("stat or belonging");
        for stat in &self.sheet.own.stats {
            names.push(stat.name.to_string(), &stat.name, &stat.name);
        }
        names
    }

    /// Whether `key` names one of its own stats or plain belongings, or the maximum of one.
    pub fn has_own(&self, key: &str) -> bool {
        self.sheet.own.has(key)
    }

    /// Its own stat of this name, if that is a text.
    pub fn own_text(&self, name: &str) -> Option<&str> {
        match &self.sheet.own.get(name)?.value {
            OwnValue::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The link to its picture.
    pub fn portrait(&self) -> Option<&str> {
        self.sheet.own.portrait.as_deref()
    }
}

/// Whether two names are the same, or one is the other's plural.
pub fn is_same_thing(first: &str, second: &str) -> bool {
    let is_plural = |many: &str, one: &str| {
        let endings = [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")];
        let fits = |many: &str, one: &str| {
            endings.iter().any(|(of_many, of_one)| {
                let stem = many.strip_suffix(of_many).filter(|stem| stem.len() > 2);
                stem.is_some() && stem == one.strip_suffix(of_one)
            })
        };
        // In `potions of healing`, the plural is before the end.
        match (many.split_once(" of "), one.split_once(" of ")) {
            (Some((many, rest)), Some((one, same))) => rest == same && fits(many, one),
            _ => fits(many, one),
        }
    };
    let (first, second) = (fold(first), fold(second));
    first == second || is_plural(&first, &second) || is_plural(&second, &first)
}

fn without_maximum(key: &str) -> Option<&str> {
    let (lead, rest) = key.split_at_checked(MAXIMUM.len())?;
    (lead.replace([' ', '-'], "_").eq_ignore_ascii_case(MAXIMUM) && !rest.is_empty())
        .then_some(rest)
}

fn is_whole(typed: &str) -> bool {
    let digits = typed.trim().trim_start_matches(['+', '-', '−', '–']);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A text on one line.
fn words(typed: &str) -> String {
    let is_break = |letter: char| letter.is_whitespace() || letter.is_control();
    typed.split(is_break).filter(|word| !word.is_empty()).collect::<Vec<&str>>().join(" ")
}
