//! Small operations on typed and shown text.

use volley_rules::Span;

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

/// The words of some spans, without their styles.
pub(crate) fn plain(spans: &[Span]) -> String {
    spans.iter().filter_map(Span::words).collect()
}
