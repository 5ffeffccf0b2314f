//! The `# words`, or the quoted sentence, with which any action may end.

use volley_rules::{Fit, Names, UnitId};

use super::{Word, Words};

/// A text without its prose, and that prose. A `#` inside quotes or a unit's name starts none.
pub(crate) fn split<'t>(text: &'t str, units: &Names<UnitId>) -> (&'t str, Option<&'t str>) {
    if !text.contains(['#', '"', '“']) {
        return (text, None);
    }
    let (words, mut index) = (Words::new(text), 0);
    while let Some(word) = words.get(index) {
        if word.is("#") {
            let prose = text[word.span.end..].trim();
            return (text[..word.span.start].trim_end(), Some(prose).filter(|it| !it.is_empty()));
        }
        if index + 1 == words.len() && is_speech(word, units) {
            return (text[..word.span.start].trim_end(), Some(&text[word.span.clone()]));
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

/// Where the prose of a line starts, or else its end. It does not know the units' names.
pub(crate) fn start(line: &str) -> usize {
    let words = line.contains('#').then(|| Words::new(line));
    let mark = words.iter().flat_map(|words| words.iter()).find(|word| word.is("#"));
    mark.map_or(line.len(), |word| word.span.start)
}

/// Whether a word is a quoted sentence, such as `"Burn, little wretch!"`.
fn is_speech(word: &Word<'_>, units: &Names<UnitId>) -> bool {
    word.quoted
        && word.text.ends_with(['.', '!', '?', '…'])
        && word.text.split_whitespace().count() > 2
        && units.best(word.text).is_none()
}
