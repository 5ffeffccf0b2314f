//! Small operations on typed and shown text.

use volley_rules::Span;

pub(crate) const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Whether `text` has at most `most` UTF-16 units, which is how Discord counts characters.
pub(crate) fn fits(text: &str, most: usize) -> bool {
    text.len() <= most || text.encode_utf16().nth(most).is_none()
}

/// `text`, cut so that it [`fits`].
pub(crate) fn shortened(text: &str, most: usize) -> String {
    if fits(text, most) {
        return text.to_owned();
    }
    let mut units = 1;
    let has_room = |letter: &char| {
        units += letter.len_utf16();
        units <= most
    };
    text.chars().take_while(has_room).chain(['…']).collect()
}

/// Enough of some typed text to know it by.
pub(crate) fn excerpt(text: &str) -> String {
    shortened(text, 40)
}

/// The first word of a text, and the rest.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) =
        text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

/// Whether a word starts as `d6`, `2d8+str` or `4dF` does.
pub(crate) fn starts_as_dice(word: &str) -> bool {
    let sides = word.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(['d', 'D']);
    sides.is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit() || "%F".contains(it)))
}

/// The words of some spans, without their styles.
pub(crate) fn plain(spans: &[Span]) -> String {
    spans.iter().filter_map(Span::words).collect()
}

/// The first of some names, and how many more there are.
pub(crate) fn some_of(names: &[String], most: usize) -> String {
    let named: Vec<String> = names.iter().take(most).map(|name| excerpt(name)).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// A number with at most so many decimal places.
pub(crate) fn decimal(number: f64, places: i32) -> String {
    let scale = 10_f64.powi(places);
    // Adding zero turns -0 into 0.
    ((number * scale).round() / scale + 0.0).to_string()
}

/// A chance as a percentage, which rounding never turns into a certainty, either way.
pub(crate) fn percent(chance: f64, places: i32) -> String {
    let least = 10_f64.powi(-places);
    match chance * 100.0 {
        share if share > 0.0 && share < least / 2.0 => format!("<{}%", decimal(least, places)),
        share if (100.0 - least / 2.0..100.0 - 1e-9).contains(&share) => {
            format!(">{}%", decimal(100.0 - least, places))
        }
        share => format!("{}%", decimal(share, places)),
    }
}

/// `10,000`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1_000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1_000), count % 1_000),
    }
}
