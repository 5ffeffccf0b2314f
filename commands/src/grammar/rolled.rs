//! The `rolled 16 8` with which a GM ends a line, to enter dice from elsewhere.

pub(crate) const KEYWORD: &str = "rolled";

/// A Fudge die is typed as -1, 0 or 1, and stored as a face of a d3.
pub(crate) const FUDGE_SIDES: u32 = 3;
pub(crate) const FUDGE_OFFSET: i64 = 2;

/// A text without the clause that ends it, and that clause, which is empty if there is none.
pub(crate) fn split(text: &str) -> (&str, &str) {
    let (mut rest, mut has_faces) = (text.trim_end_matches(is_separator), false);
    loop {
        let before = rest.trim_end_matches(|letter| !is_separator(letter));
        let word = &rest[before.len()..];
        if has_faces && word.eq_ignore_ascii_case(KEYWORD) && !before.ends_with(',') {
            return (before.trim_end(), &text[before.len()..]);
        }
        let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return (text, "");
        }
        (rest, has_faces) = (before.trim_end_matches(is_separator), true);
    }
}

/// The faces of a clause. One too large to read is one that no die has.
pub(crate) fn faces(clause: &str) -> impl Iterator<Item = i64> {
    let words = clause.split(is_separator).filter(|word| !word.is_empty()).skip(1);
    // Percentile dice show 100 as 00.
    words.map(|face| if face == "00" { 100 } else { face.parse().unwrap_or(i64::MAX) })
}

fn is_separator(letter: char) -> bool {
    letter == ',' || letter.is_whitespace()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_to_the_end_of_the_line_make_a_clause() {
        let read = |text| (split(text).0, faces(split(text).1).collect::<Vec<i64>>());
        assert_eq!(read("2d6 +1  Rolled 3,-1 00, "), ("2d6 +1", vec![3, -1, 100]));
        assert_eq!(read("rolled 4"), ("", vec![4]));
        for text in
            ["", "4", "rolled", "d6 rolled 4 done", "d6 unrolled 4", "d6,rolled 4", "d6 rolled +"]
        {
            assert_eq!(read(text), (text, Vec::new()));
        }
    }
}
