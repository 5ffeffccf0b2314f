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
        let inner = typed.trim().trim_start_matches('(').trim_end_matches(')');
        let pair = inner.split_once(',').and_then(|(x, y)| Some(Self(decimal(x)?, decimal(y)?)));
        pair.ok_or_else(|| {
            let typed = excerpt(typed);
            Refusal::new(format!(
                "“{typed}” is not a position. Type X,Y in metres, such as 3,4, each within a million."
            ))
        })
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
    let steps = if distance < 10.0 { 10.0 } else { 1.0 };
    about(((distance - SLACK) * steps).ceil().max(0.0) / steps)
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
