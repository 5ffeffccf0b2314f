//! A spreadsheet with a unit in each row, for any system.

mod attack;
mod cells;
mod grid;
mod headers;
mod kinds;
mod layout;
mod unit;

use std::collections::HashMap;

use volley_rules::internal::System;
use volley_rules::{Library, Unit};

use self::attack::Armoury;
pub(super) use self::grid::is_table;
use self::grid::{Grid, Row};
use self::headers::Role;
use self::layout::Column;
use self::unit::Reader;
use super::Destination;
use super::draft::{Draft, MAX_NAME, MAX_UNITS, id_of};
use super::faults::Faults;
use crate::text::excerpt;

/// The most filled cells, with a list's items each counted. Each is tried on a unit of its own.
const MAX_VALUES: usize = 25_000;

/// Writes each row's unit. Gives the id of the system, and the name of the first unit.
pub(super) fn convert(
    text: &str,
    destination: Destination<'_>,
    library: &Library,
    draft: &mut Draft,
) -> Result<(String, String), Faults> {
    let Grid { mut rows, has_decimal_commas } = grid::read(text)?;
    let at = layout::header(&rows, library)?;
    let mut passed_over: Vec<usize> = rows.drain(..at).map(|row| row.line).collect();
    let header = rows.remove(0);
    rows.retain(|row| row.cells != header.cells);
    let system = &layout::system(&header, &rows, destination, library)?;
    let is_armed = header.cells.iter().any(|it| headers::is_damage(it) || headers::is_attacks(it));
    let armoury = is_armed.then(|| Armoury::of(system, library)).flatten();
    let columns = &layout::columns(&header, &rows, system, armoury.as_ref())?;
    check_size(&rows, columns, system)?;
    let things = unit::things_by_name(&library.gift_names(system.id()));
    let reader =
        Reader { library, system, columns, armoury: armoury.as_ref(), things, has_decimal_commas };
    let names = columns.iter().position(|column| column.role == Role::Name).unwrap_or(0);

    let (mut faults, mut lines, mut first) = (Faults::default(), HashMap::new(), None);
    let health = columns.iter().position(|column| kinds::is_pool(column, system));
    let mut defaulted = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let place = format!("line {}", row.line);
        if is_remark(row, names) || index == 0 && is_second_header(row, names) {
            passed_over.push(row.line);
        } else if row.cells.len() > columns.len() {
            let cause = "This row has more cells than the header. Name the column, or put quotes \
                         round a cell that holds a comma.";
            faults.add(&place, cause)?;
        } else {
            match Unit::clean_name(row.cell(names)) {
                Err(_) if row.cell(names).is_empty() => {
                    faults.add(&place, "This unit has no name.")?
                }
                Err(why) => faults.add(&place, why)?,
                Ok(name) => match lines.insert(id_of(&name, MAX_NAME), row.line) {
                    Some(line) => {
                        faults.add(&place, format!("{name} is on line {line} too. Rename one."))?
                    }
                    None if lines.len() > MAX_UNITS => {
                        faults
                            .add(&place, format!("A spreadsheet has at most {MAX_UNITS} units."))?;
                    }
                    None => {
                        reader.add((&name, row), draft, &mut faults)?;
                        let lacks = health.is_some_and(|it| cells::is_blank(row.cell(it)));
                        defaulted.extend(lacks.then(|| name.clone()));
                        first.get_or_insert(name);
                    }
                },
            }
        }
    }
    let first = faults.or(first)?;
    let first = first.ok_or_else(|| Faults::one("There is no unit under the header."))?;
    remark(columns, system, &passed_over, draft);
    if let Some(column) = health.map(|it| excerpt(&columns[it].header)) {
        draft.remark_on(&format!("With no {column}, and so left at the default"), &defaulted);
    }
    Ok((system.id().to_owned(), first))
}

fn check_size(rows: &[Row], columns: &[Column], system: &System) -> Result<(), Faults> {
    let is_list =
        |it: &Column| matches!(&it.role, Role::Setting(key) if kinds::is_list(key, system));
    let values = |(index, column): (usize, &Column)| {
        let cells = rows.iter().map(|row| row.cell(index)).filter(|cell| !cell.is_empty());
        if is_list(column) { cells.flat_map(cells::list).count() } else { cells.count() }
    };
    match columns.iter().enumerate().map(values).sum::<usize>() {
        ..=MAX_VALUES => Ok(()),
        _ => Err(Faults::one(format!(
            "A spreadsheet has at most {MAX_VALUES} values. Split it in two."
        ))),
    }
}

/// Whether a row is a comment, a footer or a sum, and no unit.
fn is_remark(row: &Row, names: usize) -> bool {
    let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
    let is_sentence = row.cell(names).is_empty() || first.len() > MAX_NAME || first.contains(':');
    let is_sum = ["total", "totals", "sum"].contains(&headers::key(first).as_str());
    first.starts_with("# ")
        || first.starts_with("//")
        || is_sum
        || row.filled() == 1 && (is_sentence || first.starts_with(['#', '*', '(']))
}

/// Whether a row gives the columns' units of measure.
fn is_second_header(row: &Row, names: usize) -> bool {
    row.cell(names).is_empty() && !row.cells.iter().any(|it| it.contains(char::is_numeric))
}

/// Says how each doubt was settled.
fn remark(columns: &[Column], system: &System, passed_over: &[usize], draft: &mut Draft) {
    let (known, mut own, mut read_as) = (system.setting_names(), Vec::new(), Vec::new());
    for Column { header, role } in columns {
        match role {
            Role::Own(name) => {
                own.push(match known.slip_for(name).filter(|it| system.is_stat(it)) {
                    Some(meant) => format!("{name} (not {meant})"),
                    None => name.clone(),
                })
            }
            Role::Setting(key) if *key != headers::key(header) => {
                read_as.push(format!("{} as {key}", excerpt(header)));
            }
            _ => {}
        }
    }
    draft.remark_on("Columns read", &read_as);
    draft.remark_on("Kept as the units' own stats, which are no part of the rules", &own);
    let lines: Vec<String> = passed_over.iter().map(|line| format!("line {line}")).collect();
    draft.remark_on("Taken for a title or a remark, and left out", &lines);
}
