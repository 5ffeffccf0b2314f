//! Finding a spreadsheet's header, its system, and what each column holds.

use volley_rules::Library;
use volley_rules::internal::System;

use super::attack::{self, Armoury};
use super::grid::Row;
use super::headers::{self, Role};
use super::{cells, kinds};
use crate::import::Destination;
use crate::import::faults::Faults;
use crate::text::excerpt;

/// The rows that may come before the header, such as a title.
const MOST_ABOVE: usize = 20;

/// The system that takes any columns.
const FREE: &str = "free";

pub(super) struct Column {
    pub(super) header: String,
    pub(super) role: Role,
}

/// The place of the header among the rows.
pub(super) fn header(rows: &[Row], library: &Library) -> Result<usize, Faults> {
    let systems = library.every_system();
    let is_known = |cell: &&String| {
        headers::is_name(cell) || systems.iter().any(|it| headers::stat(cell, it).is_some())
    };
    let merits = rows
        .iter()
        .take(MOST_ABOVE)
        .map(|row| (row.cells.iter().filter(is_known).count().min(2), row.filled() > 1));
    match merits.enumerate().max_by_key(|(index, merit)| (*merit, std::cmp::Reverse(*index))) {
        Some((index, (1.., _))) => Ok(index),
        // The names of stats are no numbers.
        Some((index, _)) if !rows[index].cells.iter().any(|it| it.parse::<f64>().is_ok()) => {
            Ok(index)
        }
        _ => Err(Faults::one("No row names the columns. Put one first, such as: name,hp,ac")),
    }
}

/// The system that was asked for, that the file names, that the table plays, or that fits best.
pub(super) fn system(
    header: &Row,
    rows: &[Row],
    destination: Destination<'_>,
    library: &Library,
) -> Result<System, Faults> {
    let mut named = destination.named;
    let column = header.cells.iter().position(|cell| headers::key(cell) == "system");
    for row in rows.iter().filter(|row| row.cells != header.cells) {
        let Some(cell) = column.map(|it| row.cell(it)).filter(|it| !it.is_empty()) else {
            continue;
        };
        let fault = |cause: String| Faults::one(format!("line {}, system: {cause}", row.line));
        let system = library.system(cell).map_err(|why| fault(why.to_string()))?;
        let first = named.get_or_insert(system).id();
        if first != system.id() {
            return Err(fault(format!("A file is for one system, and this one is for {first}.")));
        }
    }
    let fit = |system: &System| {
        let stats = header.cells.iter().filter_map(|it| Some((it, headers::stat(it, system)?)));
        let is_exact = |(header, stat): (&String, String)| headers::key(header) == stat;
        (
            stats.clone().count(),
            system.id() == FREE,
            stats.filter(|it| is_exact(it.clone())).count(),
        )
    };
    let played = destination.played.filter(|it| fit(it).0 > 0 || it.id() == FREE);
    if let Some(system) = named.or(played) {
        return Ok(system.clone());
    }
    let mut systems = library.every_system();
    let best = systems.iter().map(fit).max();
    systems.retain(|system| Some(fit(system)) == best);
    match &systems[..] {
        [only] => Ok(only.clone()),
        _ => {
            let ids: Vec<&str> = systems.iter().map(System::id).collect();
            Err(Faults::one(format!(
                "These columns fit {}. Say which system it is for, or add a column called system.",
                ids.join(" and ")
            )))
        }
    }
}

pub(super) fn columns(
    header: &Row,
    rows: &[Row],
    system: &System,
    armoury: Option<&Armoury>,
) -> Result<Vec<Column>, Faults> {
    let has_damage = armoury.is_some()
        && header
            .cells
            .iter()
            .any(|it| headers::is_damage(it) && headers::stat(it, system).is_none());
    let column = |(index, cell): (usize, &String)| {
        let is_attacks = armoury.is_some()
            && headers::is_attacks(cell)
            && rows.iter().any(|row| attack::has_dice(row.cell(index)));
        let role = if is_attacks { Role::Attacks } else { headers::role(cell, system, has_damage) };
        Column { header: cell.clone(), role }
    };
    let mut columns: Vec<Column> = header.cells.iter().enumerate().map(column).collect();
    let holds_words = |index: usize| {
        let mut filled = rows.iter().map(|row| row.cell(index)).filter(|it| !cells::is_blank(it));
        filled.any(|it| it.parse::<f64>().is_err() && cells::flag(it).is_none())
    };
    let merit = |(index, column): &(usize, &Column)| match &column.role {
        _ if headers::key(&column.header) == "name" => 3,
        _ if headers::is_name(&column.header) && holds_words(*index) => 2,
        Role::Own(_) => usize::from(holds_words(*index)),
        Role::Notes => usize::from(column.header.is_empty() && holds_words(*index)),
        _ => 0,
    };
    let names = columns.iter().enumerate().rev().max_by_key(merit).filter(|it| merit(it) > 0);
    let fault = |cause: String| Faults::one(format!("line {}: {cause}", header.line));
    let Some((names, _)) = names else {
        return Err(fault(
            "No column holds the units' names. Give each unit a row, and add a column called name."
                .into(),
        ));
    };
    columns[names].role = Role::Name;
    kinds::read_scores_as_scores(&mut columns, rows, system);
    for (index, column) in columns.iter().enumerate() {
        let may_repeat = match &column.role {
            Role::Setting(key) => kinds::is_list(key, system),
            role => matches!(role, Role::Notes | Role::Attacks),
        };
        let earlier = columns[..index].iter().find(|it| it.role == column.role && !may_repeat);
        if let Some(earlier) = earlier {
            let (first, second) = (excerpt(&earlier.header), excerpt(&column.header));
            return Err(fault(format!("“{first}” and “{second}” mean the same. Rename one.")));
        }
    }
    Ok(columns)
}
