//! The `# words` with which any action may end.

use volley_rules::{Fit, Names, UnitId};

use super::Words;

/// A text without its prose, and that prose. A `#` inside quotes or a unit's name starts none.
pub(crate) fn split<'t>(text: &'t str, units: &Names<UnitId>) -> (&'t str, Option<&'t str>) {
    if !text.contains('#') {
        return (text, None);
    }
    let (words, mut index) = (Words::new(text), 0);
    while let Some(word) = words.get(index) {
        if word.is("#") {
            let prose = text[word.span.end..].trim();
            return (text[..word.span.start].trim_end(), Some(prose).filter(|it| !it.is_empty()));
        }
        // Names are matched without their punctuation, so only a name's own `#` may be in one.
        let holds_mark = |length: &usize| {
            let typed = words.text_of(index..index + length);
            units.iter().any(|(_, name, _)| name.to_lowercase() == typed.to_lowercase())
        };
        let named = words.longest(units, index, usize::MAX).filter(|(_, fit)| *fit == Fit::Exact);
        index += named.map(|(length, _)| length).filter(holds_mark).unwrap_or(1);
    }
    (text, None)
}

/// Where the prose of a stored line starts, or else its end.
pub(crate) fn start(line: &str) -> usize {
    let is_mark = |at: &usize| {
        line[at + 1..].starts_with(char::is_whitespace)
            && (*at == 0 || line[..*at].ends_with(char::is_whitespace))
    };
    line.match_indices('#').map(|(at, _)| at).find(is_mark).unwrap_or(line.len())
}
