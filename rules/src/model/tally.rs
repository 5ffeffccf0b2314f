//! What a system remembers of a unit: for a round, for a fight, or for good.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::UnitId;
use crate::ids::Name;

/// A number for each key. One that was never set counts 0.
///
/// It is a sorted list, since most are empty, and every unit copies and drops several a round.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tally<K>(Vec<(K, i64)>);

/// A key of a [`Tally`], which is stored as it displays.
pub(crate) trait Key: Ord + fmt::Display + Sized {
    fn read(stored: &str) -> Option<Self>;
}

/// What is forgotten when a round ends.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ThisRound {
    /// Whether it has fired a weapon. `copy` counts those of the same id that are carried before it.
    Fired {
        weapon: Name,
        copy: usize,
    },
    UsedItem,
    Defended,
}

/// What is forgotten when a fight ends.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ThisFight {
    /// The first round in which it may try its shields again.
    ShieldsReady,
    /// Whether it has spent the ability with this id.
    Used(Name),
    /// The last round in which a spent ability of its own still helps this unit.
    Lasts(Name, UnitId),
    /// How many times its foes have taken health from it.
    Hurts,
    /// Which of those times was the last from this foe.
    HurtBy(UnitId),
}

/// What is never forgotten.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lasting {
    /// Whether it has beaten a monster of this template.
    Beat(Name),
    /// Whether this hero may take one of its rewards.
    Owes(UnitId),
    /// Whether it always takes the reaction with this id, or below 0 never does.
    Reacts(Name),
}

impl<K: Key> Tally<K> {
    pub(crate) fn get(&self, key: &K) -> i64 {
        self.0.binary_search_by(|(its, _)| its.cmp(key)).map_or(0, |index| self.0[index].1)
    }

    pub(crate) fn has(&self, key: &K) -> bool {
        self.get(key) > 0
    }

    pub(crate) fn set(&mut self, key: K, number: i64) {
        match self.0.binary_search_by(|(its, _)| its.cmp(&key)) {
            Ok(index) => self.0[index].1 = number,
            Err(index) => self.0.insert(index, (key, number)),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// All its numbers together.
    pub(crate) fn sum(&self) -> i64 {
        self.0.iter().fold(0, |sum, (_, number)| sum.wrapping_add(*number))
    }

    pub(crate) fn forget(&mut self, key: &K) {
        self.0.retain(|(its, _)| its != key);
    }

    pub(crate) fn mark(&mut self, key: K) {
        self.set(key, 1);
    }
}

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Key> Serialize for Tally<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, number)| (key.to_string(), number)))
    }
}

impl<'de, K: Key> Deserialize<'de> for Tally<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = |(stored, number): (Name, i64)| match K::read(&stored) {
            Some(key) => Ok((key, number)),
            None => Err(serde::de::Error::custom(format_args!("unknown tally “{stored}”"))),
        };
        let stored = BTreeMap::<Name, i64>::deserialize(deserializer)?;
        stored
            .into_iter()
            .map(read)
            .collect::<Result<BTreeMap<K, i64>, D::Error>>()
            .map(|all| Self(all.into_iter().collect()))
    }
}

impl fmt::Display for ThisRound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fired { weapon, copy } => write!(formatter, "{weapon} {copy}"),
            Self::UsedItem => formatter.write_str("item"),
            Self::Defended => formatter.write_str("defended"),
        }
    }
}

impl Key for ThisRound {
    fn read(stored: &str) -> Option<Self> {
        match (stored, stored.rsplit_once(' ')) {
            (_, Some((id, copy))) => {
                Some(Self::Fired { weapon: id.into(), copy: copy.parse().ok()? })
            }
            ("item", _) => Some(Self::UsedItem),
            ("defended", _) => Some(Self::Defended),
            _ => None,
        }
    }
}

impl fmt::Display for ThisFight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ShieldsReady => formatter.write_str("shields_ready"),
            Self::Used(ability) => write!(formatter, "used {ability}"),
            Self::Lasts(ability, on) => write!(formatter, "lasts {ability} {on}"),
            Self::Hurts => formatter.write_str("hurts"),
            Self::HurtBy(foe) => write!(formatter, "hurt by {foe}"),
        }
    }
}

impl Key for ThisFight {
    fn read(stored: &str) -> Option<Self> {
        if let Some((ability, on)) = stored.strip_prefix("lasts ").and_then(|it| it.split_once(' '))
        {
            return Some(Self::Lasts(ability.into(), UnitId::read(on)?));
        }
        match (stored, stored.strip_prefix("used ")) {
            (_, Some(ability)) => Some(Self::Used(ability.into())),
            ("shields_ready", _) => Some(Self::ShieldsReady),
            ("hurts", _) => Some(Self::Hurts),
            _ => UnitId::read(stored.strip_prefix("hurt by ")?).map(Self::HurtBy),
        }
    }
}

impl fmt::Display for Lasting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Beat(template) => write!(formatter, "beat {template}"),
            Self::Owes(hero) => write!(formatter, "owes {hero}"),
            Self::Reacts(reaction) => write!(formatter, "reacts {reaction}"),
        }
    }
}

impl Key for Lasting {
    fn read(stored: &str) -> Option<Self> {
        match stored.split_once(' ')? {
            ("beat", template) => Some(Self::Beat(template.into())),
            ("reacts", reaction) => Some(Self::Reacts(reaction.into())),
            ("owes", hero) => UnitId::read(hero).map(Self::Owes),
            _ => None,
        }
    }
}
