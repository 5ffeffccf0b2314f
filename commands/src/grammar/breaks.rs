//! A line break between two rolls, which stands for `;`.

/// `text` with a `;` before each later line that starts a roll. Any other line goes on with the
/// sum or the comment before it.
pub(crate) fn between_rolls(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let count = line.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
        let sides = count.strip_prefix(['d', 'D']).unwrap_or_default();
        let is_roll = sides.starts_with(|it: char| it.is_ascii_digit() || "%F".contains(it));
        if is_roll && joined.trim_end().ends_with(|it: char| !";,:+-*/({".contains(it)) {
            joined.truncate(joined.trim_end().len());
            joined += "; ";
        }
        joined += line;
    }
    joined
}
