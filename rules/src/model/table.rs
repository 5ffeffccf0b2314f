//! A pack's table to draw from.

use serde::{Deserialize, Serialize};

use super::source::Source;
use crate::ids::Name;

/// Texts, each for a number or a run of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawTable {
    pub(crate) id: Name,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) band: Band,
    pub(crate) say: Source,
    #[serde(default, skip_serializing_if = "Source::is_empty")]
    pub(crate) steps: Source,
}

/// The numbers from the first to the second. Either end may be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Band(pub(crate) Option<i64>, pub(crate) Option<i64>);

impl Band {
    /// Reads `3`, `1-4`, `8+` or `2-`.
    pub(crate) fn read(written: &str) -> Option<Self> {
        let text = written.replace(['−', '–', '—'], "-").replace(' ', "");
        let number = |digits: &str| digits.parse::<i32>().ok().map(i64::from);
        if let Some(least) = text.strip_suffix('+') {
            return Some(Self(Some(number(least)?), None));
        }
        if let Some(most) = text.strip_suffix('-') {
            return Some(Self(None, Some(number(most)?)));
        }
        let (least, most) = match text.match_indices('-').find(|(at, _)| *at > 0) {
            Some((at, _)) => (number(&text[..at])?, number(&text[at + 1..])?),
            None => (number(&text)?, number(&text)?),
        };
        (least <= most).then_some(Self(Some(least), Some(most)))
    }

    pub(crate) fn holds(self, number: i64) -> bool {
        self.0.is_none_or(|least| least <= number) && self.1.is_none_or(|most| number <= most)
    }
}

impl std::fmt::Display for Band {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self(Some(least), Some(most)) if least != most => write!(formatter, "{least}-{most}"),
            Self(Some(only), Some(_)) => write!(formatter, "{only}"),
            Self(Some(least), None) => write!(formatter, "{least}+"),
            Self(None, most) => write!(formatter, "{}-", most.unwrap_or_default()),
        }
    }
}

impl DrawTable {
    /// The word by which it is typed.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The sides of the die that picks an entry: the length of a list, or the highest key.
    pub fn sides(&self) -> u32 {
        let keys = self.entries.iter().filter_map(|entry| entry.band.1.or(entry.band.0));
        keys.max().and_then(|most| u32::try_from(most).ok()).unwrap_or(1).max(1)
    }

    /// The text for a face, as it was written. A table may have gaps.
    pub fn text(&self, face: i64) -> Option<&str> {
        self.entries.iter().find(|entry| entry.band.holds(face)).map(|it| it.say.text.as_str())
    }
}
