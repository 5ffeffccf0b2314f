//! Chat markup, which is made of the same signs as notation and always starts a comment.

use super::Parser;
use super::cursor::Cursor;

impl Parser<'_, '_> {
    /// Whether a mention, an emoji, a quotation or markdown starts here.
    pub(super) fn is_at_markup(&self, start: Cursor) -> bool {
        if let Some(after) = start.past("-").filter(|_| start.before().ends_with(' ')) {
            // A dash before markup subtracts nothing, and `-#` is small print.
            let words = after.after_spaces();
            return after.peek() == '#'
                || words.past_tag().is_some()
                || is_at_emoji(words)
                || self.is_at_emphasis(words);
        }
        matches!(start.peek(), '_' | '|' | '`' | '"' | '\'')
            || start.past("~~").is_some()
            || start.past_tag().is_some()
            || is_at_emoji(start)
            || self.is_at_emphasis(start)
    }

    /// Whether these stars open `*italics*` or `**bold**`, instead of multiplying.
    pub(super) fn is_at_emphasis(&self, start: Cursor) -> bool {
        if !start.rest().starts_with('*') || !start.before().ends_with(char::is_whitespace) {
            return false;
        }
        let inside = start.after(|it| it == '*');
        let close = inside.after(|it| it != '*');
        let is_factor =
            |at: Cursor| self.is_at_operand(at.after(|it| matches!(it, ' ' | '+' | '-')));
        let is_product = start.next().position() == inside.position()
            && is_factor(inside)
            && (is_factor(close.next())
                || !close.since(inside.position()).contains(char::is_alphabetic));
        inside.peek() != ' ' && !close.is_at_end() && !is_product
    }
}

/// Whether a picture, a keycap or a `:name:` starts here.
pub(super) fn is_at_emoji(start: Cursor) -> bool {
    let is_sign = matches!(start.peek(), '➕' | '➖' | '➗' | '✖');
    let name = start.past(":").filter(|name| !name.word().is_empty());
    matches!(start.peek(), '\u{2600}'..='\u{27BF}' | '\u{2B50}' | '\u{1F300}'..='\u{1FAFF}')
        && !is_sign
        || start.next().rest().trim_start_matches('\u{FE0F}').starts_with('\u{20E3}')
        || name.is_some_and(|name| name.after_word().peek() == ':')
}

/// The text without its mentions, links and named emoji, whose digits and words mean nothing,
/// and without the underscores of `_italics_`.
pub(super) fn without_tags(text: &str) -> String {
    let (mut at, mut plain) = (Cursor::new(text), String::with_capacity(text.len()));
    while !at.is_at_end() {
        let link = || at.past("https://").or(at.past("http://")).map(|it| it.after(|it| it != ' '));
        let emoji = || at.past(":").filter(|_| is_at_emoji(at)).map(|it| it.after_word().next());
        let is_joint =
            at.before().ends_with(char::is_alphanumeric) && at.next().peek().is_alphanumeric();
        let skipped =
            at.past_tag().or_else(link).or_else(emoji).or(at.past("_").filter(|_| !is_joint));
        plain.push_str(if skipped.is_some() { " " } else { at.next().since(at.position()) });
        at = skipped.unwrap_or(at.next());
    }
    plain
}
