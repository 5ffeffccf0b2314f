//! Spans as Discord's markdown, in which a span's own words are never markup.

use std::borrow::Cow;
use std::num::NonZeroU64;

use volley_commands::Span;

/// The most characters of a span that go into one piece. Escaped, they still fit a page.
const PIECE: usize = 1_000;

/// Shows nothing, and keeps two runs of markers from reading as one.
const SEPARATOR: char = '\u{200b}';

/// Characters that are markup wherever they stand.
const INLINE_MARKUP: [char; 7] = ['\\', '*', '_', '~', '|', '`', '<'];

/// A line as pieces of markdown. Each is whole in itself, so a page may end after any of them.
pub fn pieces(line: &[Span]) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for mut piece in line.iter().flat_map(span_pieces) {
        let is_marker = |character| matches!(character, '*' | '~' | '`');
        if piece.starts_with(is_marker) && pieces.last().is_some_and(|it| it.ends_with(is_marker)) {
            piece.insert(0, SEPARATOR);
        }
        pieces.push(piece);
    }
    pieces
}

/// An embed's title, in at most `limit` UTF-16 units. Titles know inline markup only.
pub fn title(words: &str, limit: usize) -> String {
    let escape = |character| match character {
        _ if INLINE_MARKUP.contains(&character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    shortened(printable(words).map(escape).collect(), limit)
}

/// Text for where Discord reads no markdown, such as a footer, in at most `limit` UTF-16 units.
pub fn label(words: &str, limit: usize) -> String {
    let whole: String = printable(words).collect();
    if length(&whole) <= limit {
        return whole;
    }
    shortened(whole.chars().map(String::from).collect(), limit)
}

/// The length of `text` by the strictest count that Discord uses: UTF-16 units.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

fn span_pieces(span: &Span) -> Vec<String> {
    let tag = |sigil: char, id: &str| match id.parse::<NonZeroU64>() {
        Ok(id) => vec![format!("<{sigil}{id}>")],
        Err(_) => styled(&format!("{sigil}{id}"), escaped),
    };
    match span {
        Span::Mention(member) => tag('@', member.as_str()),
        Span::Channel(id) => tag('#', id),
        Span::Time(moment) => vec![format!("<t:{}:R>", moment.seconds())],
        Span::Code(words) => styled(words, code),
        Span::Faint(words) => styled(words, |words| emphasised(words, "*")),
        Span::Struck(words) => styled(words, |words| emphasised(words, "~~")),
        Span::Strong(words) | Span::Good(words) | Span::Bad(words) => {
            styled(words, |words| emphasised(words, "**"))
        }
        other => styled(other.words().unwrap_or_default(), escaped),
    }
}

/// Cuts `words` into pieces, after a space where there is one, and styles each.
fn styled(words: &str, style: impl Fn(&str) -> String) -> Vec<String> {
    let is_printable = words.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let words = if is_printable { Cow::Borrowed(words) } else { printable(words).collect() };
    let (mut rest, mut pieces) = (&*words, Vec::new());
    while !rest.is_empty() {
        let end = match rest.char_indices().nth(PIECE) {
            Some((limit, _)) => rest[..limit].rfind(' ').map_or(limit, |space| space + 1),
            None => rest.len(),
        };
        pieces.push(style(&rest[..end]));
        rest = &rest[end..];
    }
    pieces
}

/// Markers beside a space are not emphasis, so the spaces at either end stay outside them.
fn emphasised(words: &str, marker: &str) -> String {
    let (before, rest) = words.split_at(words.len() - words.trim_start().len());
    let (middle, after) = rest.split_at(rest.trim_end().len());
    if middle.is_empty() {
        return words.to_owned();
    }
    [before, marker, &escaped(middle), marker, after].concat()
}

/// A backslash escapes nothing in code, so backticks are fenced in and kept apart instead.
fn code(words: &str) -> String {
    if words.contains('`') {
        format!("``{SEPARATOR}{}``", words.replace('`', &format!("`{SEPARATOR}")))
    } else {
        format!("`{words}`")
    }
}

/// Escapes `words` as though they began a line, which after a page break they may.
fn escaped(words: &str) -> String {
    let mut text = String::with_capacity(words.len() + 8);
    let (mut at_start, mut only_digits) = (true, true);
    let mut characters = words.chars().peekable();
    while let Some(character) = characters.next() {
        let before_space = characters.peek().is_some_and(|next| next.is_whitespace());
        let is_markup = match character {
            '[' | '@' => true,
            '#' | '>' | '-' => at_start,
            // A numbered list.
            '.' => only_digits && before_space,
            // A link, or an emoji's name.
            ':' => !before_space,
            _ => INLINE_MARKUP.contains(&character),
        };
        if is_markup {
            text.push('\\');
        }
        text.push(character);
        at_start &= character.is_whitespace();
        only_digits &= at_start || character.is_ascii_digit();
    }
    text
}

/// Line breaks and other controls become spaces, and marks that turn text round are dropped.
fn printable(words: &str) -> impl Iterator<Item = char> {
    words.chars().filter_map(|character| match character {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{2028}' | '\u{2029}' => Some(' '),
        _ if character.is_control() => Some(' '),
        _ => Some(character),
    })
}

fn shortened(mut units: Vec<String>, limit: usize) -> String {
    let mut total: usize = units.iter().map(|unit| length(unit)).sum();
    if total > limit {
        while total >= limit
            && let Some(last) = units.pop()
        {
            total -= length(&last);
        }
        units.push("…".to_owned());
    }
    units.concat()
}

#[cfg(test)]
mod tests {
    use volley_commands::{MemberId, Timestamp};

    use super::*;

    #[track_caller]
    fn check(line: &[Span], expected: &str) {
        assert_eq!(pieces(line).concat(), expected);
    }

    #[test]
    fn plain_words_are_never_markup() {
        for (words, expected) in [
            ("1d20-2 = 7, entry #5", "1d20-2 = 7, entry #5"),
            (r"*a* _b_ ~~c~~ ||d|| `e` \", r"\*a\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\` \\"),
            ("[free](https://example.org)", r"\[free](https\://example.org)"),
            ("<@1> <@&2> @everyone", r"\<\@1> \<\@&2> \@everyone"),
            ("# big", r"\# big"),
            ("  > quote", r"  \> quote"),
            ("-# small", r"\-# small"),
            ("12. twelfth", r"12\. twelfth"),
            ("Up: :skull:", r"Up: \:skull\:"),
            ("one\n# two\u{202e}", "one # two"),
        ] {
            check(&[Span::Plain(words.into())], expected);
        }
    }

    #[test]
    fn emphasis_hugs_its_words() {
        check(&[Span::Strong(" a*b ".into()), Span::Faint("  ".into())], r" **a\*b**   ");
        check(&[Span::Good("hit".into()), Span::Faint("x".into())], "**hit**\u{200b}*x*");
        check(&[Span::Struck("3".into())], "~~3~~");
    }

    #[test]
    fn code_cannot_be_closed_from_inside() {
        check(&[Span::Code("/roll 2*3".into())], "`/roll 2*3`");
        check(&[Span::Code("``x`".into())], "``\u{200b}`\u{200b}`\u{200b}x`\u{200b}``");
    }

    #[test]
    fn only_real_ids_become_tags() {
        let time = Span::Time(Timestamp::from_seconds(9));
        check(&[Span::Mention(MemberId::new("7")), Span::Channel("8".into())], "<@7><#8>");
        check(&[Span::Mention(MemberId::new("&1>")), time], r"\@&1><t:9:R>");
    }

    #[test]
    fn a_title_is_never_cut_inside_an_escape() {
        assert_eq!(title("ab*cd", 4), "ab…");
        assert_eq!(title("ab*", 4), r"ab\*");
        assert_eq!(label("🎲🎲🎲", 5), "🎲🎲…");
    }
}
