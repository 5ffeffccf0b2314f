//! The manual's "Coming from" tables are true.

use volley_dice::Roll;

const MANUAL: &str = include_str!("../../../docs/dice.md");

/// The cells of each row of the table with this heading.
fn table(heading: &str) -> Vec<Vec<&'static str>> {
    let rows = MANUAL.lines().skip_while(|line| !line.starts_with(heading)).skip(2);
    let rows: Vec<Vec<&str>> = rows
        .take_while(|line| line.starts_with('|'))
        .map(|line| line.split('|').skip(1).map(str::trim).collect())
        .collect();
    assert!(!rows.is_empty(), "{heading}");
    rows
}

fn code(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn each_difference_gets_a_short_note_with_the_other_spelling() {
    for row in table("| Typed | Here it is |") {
        let (typed, other) = (code(row[0]).next().unwrap(), code(row[3]).next());
        let roll = Roll::parse(typed).unwrap();
        let note = roll.note().expect(typed);
        assert_eq!(note.spelling(), other, "{typed}");
        assert!(note.words().chars().count() + other.unwrap_or("").len() <= 120, "{note:?}");
        assert!(other.is_none_or(|it| !Roll::parse(it).unwrap().same_dice(&roll)), "{typed}");
    }
}

#[test]
fn what_is_said_not_to_be_read_is_refused() {
    for row in table("| From | Typed |") {
        for typed in code(row[1]) {
            assert!(Roll::parse(typed).is_err(), "{typed}");
        }
        for instead in code(row[2]).filter(|it| !it.starts_with('/')) {
            assert!(Roll::parse(instead).is_ok(), "{instead}");
        }
    }
}
