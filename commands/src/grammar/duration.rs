//! Durations, as people type and read them.

use std::sync::LazyLock;

use regex::Regex;
use volley_rules::{Refusal, Timestamp, fold};

use super::Words;
use crate::text::excerpt;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
pub(crate) const LONGEST_TIMER: u64 = 366 * DAY;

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

/// The time from `now` to `until Friday`, `tomorrow` or `next week`, which keep the hour. Days are
/// UTC's, since Discord tells no time zone.
pub(crate) fn until(text: &str, now: Timestamp) -> Option<u64> {
    // The days are counted from a Thursday.
    const DAYS: [&str; 7] =
        ["thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday"];
    let text = fold(text);
    let is_idle = |word: &&str| ["until", "till", "til", "back", "on", "for", "the"].contains(word);
    let day = match text.split(' ').skip_while(is_idle).collect::<Vec<&str>>()[..] {
        ["tomorrow"] => return Some(DAY),
        ["next", "week"] => return Some(7 * DAY),
        ["weekend"] => "monday",
        [day] if day.len() >= 3 => day,
        _ => return None,
    };
    let (day, _) = (0..).zip(DAYS).find(|(_, name)| name.starts_with(day))?;
    Some(((day + 6 - now.seconds() / DAY % 7) % 7 + 1) * DAY)
}

/// The duration in the last word or two of a text that has more.
pub(crate) fn ending(text: &str) -> Option<&str> {
    let words = Words::new(text);
    let starts = words.len().saturating_sub(2).max(1)..words.len();
    starts.map(|start| words.text_of(start..words.len())).find(|it| parse_duration(it).is_some())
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
