//! Places and distances on the field, in metres.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Refusal;
use crate::names::excerpt;

/// The furthest that anything lies from the origin, along either axis.
pub(crate) const EDGE: f64 = 1_000_000.0;

/// Slack for rounding, so that a unit that moved to the limit of a range is within it.
const SLACK: f64 = 1e-6;

/// A point on the field. It is typed as `X,Y`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(f64, f64);

impl Position {
    /// X and Y, in metres.
    pub fn coordinates(self) -> (f64, f64) {
        (self.0, self.1)
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self.0 - other.0).hypot(self.1 - other.1)
    }

    /// The point `metres` nearer to `goal`, or further from it when negative.
    pub(crate) fn toward(self, goal: Self, metres: f64) -> Self {
        let gap = self.distance(goal);
        let (east, north) = if gap < SLACK {
            (1.0, 0.0)
        } else {
            ((goal.0 - self.0) / gap, (goal.1 - self.1) / gap)
        };
        self.shifted(east * metres, north * metres)
    }

    pub(crate) fn shifted(self, east: f64, north: f64) -> Self {
        Self((self.0 + east).clamp(-EDGE, EDGE), (self.1 + north).clamp(-EDGE, EDGE))
    }
}

impl FromStr for Position {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        Measure::Metres.position(typed)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", rounded(self.0), rounded(self.1))
    }
}

/// Whether `distance` is within `limit`, which is inclusive.
pub(crate) fn within(distance: f64, limit: f64) -> bool {
    distance <= limit + SLACK
}

/// A distance to the centimetre: `1.55 m`.
pub(crate) fn metres(distance: f64) -> String {
    format!("{} m", rounded(distance))
}

/// A distance as a person would say it: `4.6 m`, `835 m` or `12.5 km`.
pub fn about(distance: f64) -> String {
    match distance {
        ..0.1 => metres(distance),
        ..10.0 => format!("{} m", (distance * 10.0).round() / 10.0),
        ..10_000.0 => format!("{} m", distance.round()),
        _ => format!("{} km", (distance / 100.0).round() / 10.0),
    }
}

/// The same, rounded up, so that a unit which is said to be within a range is.
pub fn at_most(distance: f64) -> String {
    Measure::Metres.at_most(distance)
}

/// The metres in one of the unit of length that `word` names.
pub fn unit_of_length(word: &str) -> Option<f64> {
    match word.to_lowercase().trim_end_matches('.') {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => Some(1_000.0),
        "ft" | "foot" | "feet" | "'" | "’" => Some(0.3048),
        "yd" | "yds" | "yard" | "yards" => Some(0.9144),
        _ => None,
    }
}

/// A typed length in metres, which is its unit unless it names another: `4.5`, `6 km` or `30ft`.
pub fn length(typed: &str) -> Option<f64> {
    let typed = typed.trim().replace(['−', '–'], "-");
    let (digits, unit) = typed.split_at(typed.rfind(|it: char| it.is_ascii_digit())? + 1);
    let unit = unit.trim_start_matches('.').trim();
    let scale = if unit.is_empty() { 1.0 } else { unit_of_length(unit)? };
    Some(digits.parse::<f64>().ok()? * scale).filter(|metres| metres.is_finite())
}

/// A typed [`length`] that fits on the field.
pub(crate) fn decimal(typed: &str) -> Option<f64> {
    length(typed).filter(|metres| metres.abs() <= EDGE)
}

fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// What a system's places and distances are in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// Metres, as in all but some system files.
    #[default]
    Metres,
    /// Feet.
    Feet,
}

const FOOT: f64 = 0.3048;

impl Measure {
    /// A distance as a person would say it.
    pub fn about(self, distance: f64) -> String {
        match self {
            Self::Metres => about(distance),
            Self::Feet if distance < 10.0 => format!("{} ft", (distance * 10.0).round() / 10.0),
            Self::Feet => format!("{} ft", distance.round()),
        }
    }

    /// The same, rounded up.
    pub fn at_most(self, distance: f64) -> String {
        let steps = if distance < 10.0 { 10.0 } else { 1.0 };
        self.about(((distance - SLACK) * steps).ceil().max(0.0) / steps)
    }

    /// A distance to a hundredth.
    pub(crate) fn exactly(self, distance: f64) -> String {
        if self == Self::Feet { format!("{} ft", rounded(distance)) } else { metres(distance) }
    }

    /// A typed length, which is in this measure unless it names another.
    pub fn length(self, typed: &str) -> Option<f64> {
        let is_bare = typed.trim().trim_end_matches('.').ends_with(|it: char| it.is_ascii_digit());
        let in_feet = |metres: f64| (metres / FOOT * 1e6).round() / 1e6;
        length(typed).map(|it| if self == Self::Metres || is_bare { it } else { in_feet(it) })
    }

    /// A typed place.
    pub fn position(self, typed: &str) -> Result<Position, Refusal> {
        let inner = typed.trim().trim_start_matches('(').trim_end_matches(')');
        let along = |typed: &str| self.length(typed).filter(|it| it.abs() <= EDGE);
        let pair = inner.split_once(',').and_then(|(x, y)| Some(Position(along(x)?, along(y)?)));
        pair.ok_or_else(|| {
            let (typed, unit) = (excerpt(typed), if self == Self::Feet { "feet" } else { "metres" });
            Refusal::new(format!(
                "“{typed}” is not a position. Type X,Y in {unit}, such as 3,4, each within a million."
            ))
        })
    }
}
