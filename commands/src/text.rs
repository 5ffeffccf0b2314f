//! Small operations on typed and shown text.

use volley_rules::Span;

/// `text`, cut to at most `most` UTF-16 units, which is how Discord counts characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    if text.encode_utf16().nth(most).is_none() {
        return text.to_owned();
    }
    let mut units = 1;
    let fits = |letter: &char| {
        units += letter.len_utf16();
        units <= most
    };
    text.chars().take_while(fits).chain(['…']).collect()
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

/// The words of some spans, without their styles.
pub(crate) fn plain(spans: &[Span]) -> String {
    spans.iter().filter_map(Span::words).collect()
}
