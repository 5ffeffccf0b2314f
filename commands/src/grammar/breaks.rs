//! A line break between two rolls, which stands for `;`.

use crate::text::starts_as_dice;

/// `text` with a `;` before each later line that starts a roll. Any other line goes on with the
/// sum or the comment before it.
pub(crate) fn between_rolls(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let is_roll = starts_as_dice(line.trim_start());
        if is_roll && joined.trim_end().ends_with(|it: char| !";,:+-*/({".contains(it)) {
            joined.truncate(joined.trim_end().len());
            joined += "; ";
        }
        joined += line;
    }
    joined
}
