//! Durations, as people type and read them.

use std::sync::LazyLock;

use regex::Regex;
use volley_rules::Refusal;

use crate::text::excerpt;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const LONGEST_TIMER: u64 = 366 * DAY;

static PART: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"^[\s,]*(?:and\s+)?(?:([0-9]+(?:\.[0-9]+)?)\s*|an?\s+)([a-z]+)").ok()
});

/// Reads a duration as people type it, in seconds.
///
/// ```
/// use volley_commands::parse_duration;
///
/// assert_eq!(parse_duration("1d12h"), parse_duration("36 hours"));
/// assert_eq!(parse_duration("soon"), None);
/// ```
pub fn parse_duration(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let (mut rest, mut seconds) = (text.as_str(), 0.0);
    loop {
        let part = PART.as_ref()?.captures(rest)?;
        let count: f64 = part.get(1).map_or(Ok(1.0), |digits| digits.as_str().parse()).ok()?;
        let unit = match part.get(2)?.as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => 1,
            "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
            "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
            "d" | "day" | "days" => DAY,
            "w" | "wk" | "wks" | "week" | "weeks" => 7 * DAY,
            _ => return None,
        };
        seconds += count * unit as f64;
        rest = &rest[part.get(0)?.end()..];
        if rest.is_empty() {
            return (seconds < 1e12).then_some(seconds.round() as u64);
        }
    }
}

/// Reads the length of a deadline, a vote or an absence.
pub(crate) fn timer(text: &str) -> Result<u64, Refusal> {
    let typed = excerpt(text);
    match parse_duration(text) {
        Some(seconds @ MINUTE..=LONGEST_TIMER) => Ok(seconds),
        Some(_) => Err(Refusal::new(format!(
            "A duration runs from a minute to a year, and {typed} does not."
        ))),
        None => Err(Refusal::new(format!(
            "“{typed}” is not a duration. Type one such as 24h, 2 days or 1d12h."
        ))),
    }
}

/// A duration as it could be typed: `1d12h`. Up to two days it is in hours.
pub(crate) fn spell(mut seconds: u64) -> String {
    let skipped = usize::from(seconds < 2 * DAY);
    let mut spelt = String::new();
    for (unit, letter) in
        [(DAY, 'd'), (HOUR, 'h'), (MINUTE, 'm'), (1, 's')].into_iter().skip(skipped)
    {
        if seconds >= unit {
            spelt += &format!("{}{letter}", seconds / unit);
            seconds %= unit;
        }
    }
    spelt
}
