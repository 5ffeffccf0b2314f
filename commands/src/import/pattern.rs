//! Regular expressions that are compiled when they are first used.

/// Declares a pattern. Case never matters in it, unless it says `(?-i)`.
macro_rules! pattern {
    ($(#[$about:meta])* $name:ident = $($part:expr),+) => {
        $(#[$about])*
        static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&["(?i)", $($part),+].concat()).expect("a sound pattern")
        });
    };
}
pub(super) use pattern;

/// What a group matched, or nothing.
pub(super) fn group<'t>(found: &regex::Captures<'t>, index: usize) -> &'t str {
    found.get(index).map_or("", |it| it.as_str())
}

/// The number that a group matched, which may have spaces after its sign.
pub(super) fn number(found: &regex::Captures<'_>, index: usize) -> Option<i64> {
    group(found, index).replace([' ', ','], "").parse::<i32>().ok().map(i64::from)
}

/// The text that follows a match.
pub(super) fn after<'t>(text: &'t str, found: &regex::Captures<'_>) -> &'t str {
    text.get(found.get(0).map_or(0, |it| it.end())..).unwrap_or_default()
}

/// Plain spaces and signs for those that books and spreadsheets use.
pub(super) fn plain(text: &str) -> String {
    let letter = |letter: char| match letter {
        '−' | '–' | '‑' | '‐' => Some('-'),
        '’' | '‘' => Some('\''),
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => None,
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0),
        '\n' => Some(letter),
        _ => Some(if letter.is_whitespace() { ' ' } else { letter }),
    };
    text.chars().filter_map(letter).collect()
}
