//! The `if hull < 3:` before an order.

use std::sync::LazyLock;

use regex::Regex;
use volley_rules::{Game, Refusal, UnitId, Viewer};

use crate::error::refuse;
use crate::table::{Guard, sight};
use crate::text::first_word;

static GUARD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)^if\s+(.*?)([a-z_]+)\s*(<=|>=|!=|==|=|<|>|≤|≥)\s*(-?[0-9]{1,10}%?)(?:\s*[:,]|\s+then\s|\s)\s*(.+)$").ok()
});

pub(crate) fn starts(line: &str) -> bool {
    first_word(line).0.eq_ignore_ascii_case("if")
}

/// What follows the guard that `line` starts with, if it has the form of one.
pub(crate) fn after(line: &str) -> Option<&str> {
    let pattern = starts(line).then(|| GUARD.as_ref())??;
    Some(pattern.captures(line)?.get(5)?.as_str())
}

/// The guard that `line` starts with, if any, and the rest of it.
pub(crate) fn read<'t>(
    game: &Game,
    viewer: &Viewer,
    line: &'t str,
) -> Result<(Option<Guard>, &'t str), Refusal> {
    if !starts(line) {
        return Ok((None, line));
    }
    let Some(found) = GUARD.as_ref().and_then(|pattern| pattern.captures(line)) else {
        refuse!(
            "A guard is a stat, a comparison and a number, then a colon: “if hp < 3: done”, or “if hp < 50%: done”."
        );
    };
    let [whose, stat, comparison, number, rest] = found.extract().1;
    let whose = whose.trim().trim_end_matches('.').trim_end_matches("'s").trim_end_matches("’s");
    let is_own = whose.is_empty() || whose.eq_ignore_ascii_case("my");
    let unit = (!is_own).then(|| game.unit_names(viewer).pick(whose)).transpose()?;
    let (stat, comparison) = (stat.to_lowercase(), comparison.to_owned().try_into()?);
    let (is_percent, number) =
        (number.ends_with('%'), number.trim_end_matches('%').parse().unwrap_or(0));
    Ok((Some(Guard { unit, stat, comparison, number, is_percent }), rest))
}

pub(crate) fn holds(
    guard: &Guard,
    game: &Game,
    ordered: UnitId,
    viewer: &Viewer,
) -> Result<bool, Refusal> {
    let Some(unit) = sight::unit(game, guard.unit.unwrap_or(ordered), viewer) else {
        refuse!("It names a unit that is not on the field.");
    };
    if !unit.is_known_to(viewer) {
        refuse!("A guard cannot test a hidden unit's stats.");
    }
    let value = match unit.number_named(&guard.stat) {
        Some(value) => value,
        None if guard.stat == "round" => game.round().into(),
        None if game.rules().is_setting(&guard.stat) => {
            refuse!("{} is not a number.", guard.stat)
        }
        None => return Err(game.rules().setting_names().unknown(&guard.stat)),
    };
    if !guard.is_percent {
        return Ok(guard.comparison.holds(value, guard.number));
    }
    let Some(most) = unit.number_named(&format!("max_{}", guard.stat)) else {
        refuse!("{} has no maximum, so compare it with a plain number.", guard.stat);
    };
    Ok(guard.comparison.holds(value.saturating_mul(100), most.saturating_mul(guard.number)))
}
