//! What kind of value a column's stat takes.

use volley_rules::internal::{SettingKind, System};

use super::grid::Row;
use super::headers::{self, Role};
use super::layout::Column;
use crate::import::fifth;

pub(super) fn of(key: &str, system: &System) -> SettingKind {
    match key {
        "hidden" | "monster" if !system.is_stat(key) => SettingKind::Flag,
        _ => system.setting_kind(key).unwrap_or(SettingKind::Other),
    }
}

pub(super) fn is_pool(column: &Column, system: &System) -> bool {
    matches!(&column.role, Role::Setting(key) if of(key, system) == SettingKind::Pool)
}

pub(super) fn is_list(key: &str, system: &System) -> bool {
    matches!(of(key, system), SettingKind::List | SettingKind::Things)
}

/// In `fifth`, a column called STR may hold scores or modifiers. Its numbers tell which.
pub(super) fn read_scores_as_scores(columns: &mut [Column], rows: &[Row], system: &System) {
    /// Few sheets have no score as high as this, and fewer a modifier.
    const ORDINARY_SCORE: i64 = 8;
    const HIGHEST_MODIFIER: i64 = 10;
    if system.id() != fifth::ID {
        return;
    }
    let ability = |column: &Column| {
        let Role::Setting(key) = &column.role else { return None };
        fifth::ABILITIES.into_iter().find(|(short, long)| key == short || key == long)
    };
    let says = |column: &Column, word: &str| headers::key(&column.header).contains(word);
    let is_modifier = |column: &Column| says(column, "_mod") || says(column, "_bonus");
    let (mut highest, mut has_signs) = (0, false);
    for (index, _) in
        columns.iter().enumerate().filter(|(_, it)| ability(it).is_some() && !is_modifier(it))
    {
        for cell in rows.iter().map(|row| row.cell(index)) {
            let digits = cell.split([' ', '(', '.', ',']).next().unwrap_or_default();
            let Ok(number) = digits.parse::<i64>() else { continue };
            highest = highest.max(number);
            has_signs |= number <= 0 || digits.starts_with('+');
        }
    }
    let are_scores = highest > HIGHEST_MODIFIER || highest >= ORDINARY_SCORE && !has_signs;
    for column in columns {
        if let Some((short, long)) = ability(column) {
            let is_score = says(column, "_score") || are_scores && !is_modifier(column);
            column.role = Role::Setting(if is_score { long } else { short }.to_owned());
        }
    }
}
