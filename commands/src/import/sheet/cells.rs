//! Reading a cell as a number, a flag or a list.

use crate::import::pattern::{group, pattern};
use crate::text::excerpt;

pattern!(BLANK = r"\A(-*|—|\?|n/?a|#n/a|null|nan)\z");
pattern!(
    /// A sign, digits, and then perhaps a unit and a remark.
    NUMBER = r"\A([+-]?) ?([0-9]+(?:[ ,.'][0-9]+)*(?:e[+-]?[0-9]+)?)",
    r" ?(%|ft\.?|feet|'|m|metres|meters|hp)?(?: ?(\(.*\))|[,;]? ([a-z].*))?\z"
);
pattern!(IN_DEBT = r"\A([0-9]{1,9})-\z");
pattern!(BRACKETED = r"\A\(([0-9]{1,9})\)\z");
pattern!(GROUPED = r"\A[1-9][0-9]{0,2}(?:([ ,.'])[0-9]{3})+(?:[.,]0{1,2})?\z");

/// A number, as a pack writes it, and whether words followed it.
pub(super) struct Number {
    pub(super) digits: String,
    pub(super) has_remark: bool,
}

pub(super) fn is_blank(cell: &str) -> bool {
    BLANK.is_match(cell)
}

/// `None` if the cell is no number, and an error if it could be two.
pub(super) fn number(cell: &str, has_decimal_commas: bool) -> Result<Option<Number>, String> {
    if let Some(found) = IN_DEBT.captures(cell) {
        return Ok(Some(Number { digits: format!("-{}", group(&found, 1)), has_remark: false }));
    }
    if let Some(found) = BRACKETED.captures(cell) {
        let digits = group(&found, 1);
        return Err(format!("“({digits})” could be -{digits} or {digits}. Write it plainly."));
    }
    let Some(found) = NUMBER.captures(cell) else { return Ok(None) };
    let (sign, digits) = (group(&found, 1).trim_start_matches('+'), group(&found, 2));
    let decimal_mark = if has_decimal_commas { "," } else { "." };
    let plain = match GROUPED.captures(digits).map(|it| group(&it, 1)) {
        Some(mark) if mark == decimal_mark && digits.matches(mark).count() == 1 => {
            let (whole, cell) = (digits.replace(mark, ""), excerpt(cell));
            return Err(format!("“{cell}” could be {whole}, or have decimals. Write it plainly."));
        }
        Some(mark) => digits.replace(mark, "").replace(',', "."),
        None => digits.replace(',', "."),
    };
    let has_remark = found.get(4).or(found.get(5)).is_some();
    let value = plain.parse::<f64>().ok().filter(|it| it.abs() < 1e15);
    Ok(value.map(|value| Number { digits: format!("{sign}{value}"), has_remark }))
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "t" | "on" | "1" | "1.0" | "x" | "✓" | "✔" | "wahr" | "ja"
        | "vrai" | "oui" => Some(true),
        "no" | "n" | "false" | "f" | "off" | "0" | "0.0" | "falsch" | "nein" | "faux" | "non" => {
            Some(false)
        }
        _ => None,
    }
}

pub(super) fn list(cell: &str) -> impl Iterator<Item = &str> {
    let parts = cell.split([',', ';', '/', '|', '\n']).map(str::trim);
    let parts = parts.map(|part| part.strip_prefix("and ").unwrap_or(part));
    parts.filter(|part| !is_blank(part) && !part.eq_ignore_ascii_case("none"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_and_spreadsheets_write_them() {
        let read = |cell, commas| number(cell, commas).map(|it| it.map(|it| it.digits));
        for (cell, digits) in [
            ("+3", "3"),
            ("- 2", "-2"),
            ("2-", "-2"),
            ("007", "7"),
            ("12.0", "12"),
            ("1,5", "1.5"),
            ("1,200", "1200"),
            ("1 200", "1200"),
            ("1,200.00", "1200"),
            ("1.2E+03", "1200"),
            ("45%", "45"),
            ("30 ft.", "30"),
            ("30 ft., fly 60 ft.", "30"),
            ("15 (natural armor)", "15"),
        ] {
            assert_eq!(read(cell, false), Ok(Some(digits.to_owned())), "{cell}");
        }
        assert_eq!(read("1.200", true), Ok(Some("1200".to_owned())));
        assert!(read("1.200", false).is_err() && read("1,200", true).is_err());
        assert!(read("(2)", false).is_err());
        for cell in ["2d6", "1/4", "3-5", "many", "1.2.3"] {
            assert_eq!(read(cell, false), Ok(None), "{cell}");
        }
    }
}
