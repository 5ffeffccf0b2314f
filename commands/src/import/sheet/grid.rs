//! A spreadsheet's text as rows of cells.

use crate::import::draft::MAX_UNITS;
use crate::import::faults::Faults;
use crate::import::pattern::{pattern, plain};

const DELIMITERS: [u8; 4] = *b"|,;\t";

/// The rows that are looked at to tell the delimiter.
const SAMPLE: usize = 40;

const MAX_COLUMNS: usize = 100;

/// The longest cell, in characters.
const MAX_CELL: usize = 2_000;

/// A row that is not blank. It has no blank cells at its end.
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

pub(super) struct Grid {
    pub(super) rows: Vec<Row>,
    /// Whether it comes from where a comma marks decimals.
    pub(super) has_decimal_commas: bool,
}

pattern!(
    /// Excel's own way of naming the delimiter.
    SEPARATOR = r#"\A"?sep=([|,;\t])"?[ ,;]*\n"#
);
pattern!(
    /// The line under the header of a table in Markdown.
    RULE = r"\A:?[-=]{3,}:?\z"
);

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// Whether at least two rows are parted alike.
pub(in crate::import) fn is_table(text: &str) -> bool {
    DELIMITERS.into_iter().any(|delimiter| evenness(text, delimiter).0 >= 2)
}

pub(super) fn read(text: &str) -> Result<Grid, Faults> {
    let declared = SEPARATOR.captures(text).and_then(|it| it.get(1)?.as_str().bytes().next());
    let best = || DELIMITERS.into_iter().max_by_key(|it| (evenness(text, *it), *it == b','));
    let delimiter = declared.or_else(best).unwrap_or(b',');
    // A quote opens a cell only if it touches the delimiter.
    let mark = char::from(delimiter);
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let mut rows = Vec::new();
    let (mut reader, mut record) = (reader(&text, delimiter), csv::StringRecord::new());
    let (mut line, mut counted) = (1, 0);
    while reader.read_record(&mut record).map_err(|error| Faults::one(error.to_string()))? {
        let offset = |it: &csv::Position| usize::try_from(it.byte()).unwrap_or(usize::MAX);
        let written = text.get(record.position().map_or(0, offset)..offset(reader.position()));
        let written = written.unwrap_or_default();
        let start = offset(reader.position()) - written.trim_start_matches('\n').len();
        line += text.get(counted..start).unwrap_or_default().matches('\n').count();
        counted = start;
        let fault = |cause: &str| Err(Faults::one(format!("line {line}: {cause}")));
        let is_open = written.matches('"').count() % 2 == 1 && written.trim().contains('\n');
        let width = (0..record.len()).rfind(|it| !record[*it].trim().is_empty()).map(|it| it + 1);
        match width {
            _ if is_open => return fault("A quote opens a cell here, and none closes it."),
            None => continue,
            Some(width) if width > MAX_COLUMNS => {
                return fault(&format!("A spreadsheet has at most {MAX_COLUMNS} columns."));
            }
            _ if rows.len() > MAX_UNITS + SAMPLE => {
                return fault(&format!("A spreadsheet has at most {MAX_UNITS} units."));
            }
            _ if record.iter().any(|cell| cell.chars().nth(MAX_CELL).is_some()) => {
                return fault(&format!("A cell has at most {MAX_CELL} characters."));
            }
            Some(width) => {
                let row = Row { line, cells: record.iter().take(width).map(tidy).collect() };
                let is_rule = row.cells.iter().all(|cell| cell.is_empty() || RULE.is_match(cell));
                let is_separator = line == 1 && declared.is_some();
                rows.extend((!is_rule && !is_separator).then_some(row));
            }
        }
    }
    Ok(Grid { rows, has_decimal_commas: delimiter == b';' })
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// How many of the first rows have the same number of cells, above one, and that number.
fn evenness(text: &str, delimiter: u8) -> (usize, usize) {
    let records = reader(text, delimiter).into_byte_records().flatten().take(SAMPLE);
    let widths: Vec<usize> = records.map(|it| it.len()).filter(|width| *width > 1).collect();
    let rows = |width: &usize| (widths.iter().filter(|it| *it == width).count(), *width);
    widths.iter().map(rows).max().unwrap_or_default()
}

/// A cell without the spaces round it, or the marks that make a spreadsheet leave it alone.
fn tidy(cell: &str) -> String {
    let cell = plain(cell);
    let cell = cell.trim();
    let text = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let number = || {
        let rest = cell.strip_prefix('\'');
        rest.filter(|it| {
            it.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first))
        })
    };
    text.or_else(number).unwrap_or(cell).to_owned()
}
