//! Spans as Discord's markdown, in which a span's own words are never markup.

use std::borrow::Cow;
use std::num::NonZeroU64;

use volley_commands::Span;

/// The most characters of a span that go into one piece. Escaped, they still fit a page.
const PIECE: usize = 900;

/// Shows nothing, and keeps two runs of markers from reading as one.
const SEPARATOR: char = '\u{200b}';

const MARKERS: [char; 3] = ['*', '~', '`'];

/// Characters that are markup wherever they stand.
const INLINE_MARKUP: [char; 7] = ['\\', '*', '_', '~', '|', '`', '<'];

/// One line of markdown, in pieces. Each is whole in itself, so a page may end after any of them.
#[derive(Default)]
pub struct Line {
    text: String,
    /// Where each piece ends.
    ends: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Style {
    Plain,
    Code,
    /// With this marker on either side.
    Emphasis(&'static str),
}

impl Line {
    /// Makes this the markdown of `spans`. One value serves for many lines, to save allocating.
    pub fn set(&mut self, spans: &[Span]) {
        self.text.clear();
        self.ends.clear();
        spans.iter().for_each(|span| self.push_span(span));
    }

    /// The same in small print, which is faint enough without italics.
    pub fn set_small(&mut self, spans: &[Span]) {
        self.set(&[]);
        self.text.push_str("-# ");
        for span in spans {
            match span {
                Span::Faint(words) => self.push_words(words, Style::Plain),
                span => self.push_span(span),
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| &self.text[start..*end])
    }

    fn push_span(&mut self, span: &Span) {
        match span {
            Span::Mention(member) => self.push_tag('@', member.as_str()),
            Span::Channel(id) => self.push_tag('#', id),
            Span::Time(time) => {
                self.push_piece(|text| *text += &format!("<t:{}:R>", time.seconds()))
            }
            Span::Code(words) => self.push_words(words, Style::Code),
            Span::Faint(words) => self.push_words(words, Style::Emphasis("*")),
            Span::Struck(words) => self.push_words(words, Style::Emphasis("~~")),
            Span::Strong(words) | Span::Good(words) | Span::Bad(words) => {
                self.push_words(words, Style::Emphasis("**"));
            }
            other => self.push_words(other.words().unwrap_or_default(), Style::Plain),
        }
    }

    fn push_tag(&mut self, sigil: char, id: &str) {
        match id.parse::<NonZeroU64>() {
            Ok(id) => self.push_piece(|text| *text += &format!("<{sigil}{id}>")),
            Err(_) => self.push_words(&format!("{sigil}{id}"), Style::Plain),
        }
    }

    /// Cuts `words` into pieces, after a space where there is one, and styles each.
    fn push_words(&mut self, words: &str, style: Style) {
        let mut rest = &*printable(words);
        while !rest.is_empty() {
            let too_far = (rest.len() > PIECE).then(|| rest.char_indices().nth(PIECE)).flatten();
            let (piece, after) = rest.split_at(match too_far {
                Some((limit, _)) => rest[..limit].rfind(' ').map_or(limit, |space| space + 1),
                None => rest.len(),
            });
            self.push_piece(|text| match style {
                Style::Plain => push_escaped(text, piece),
                Style::Code => push_code(text, piece),
                Style::Emphasis(marker) => push_emphasised(text, piece, marker),
            });
            rest = after;
        }
    }

    fn push_piece(&mut self, write: impl FnOnce(&mut String)) {
        let start = self.text.len();
        write(&mut self.text);
        let (before, piece) = self.text.split_at(start);
        if before.ends_with(MARKERS) && piece.starts_with(MARKERS) {
            self.text.insert(start, SEPARATOR);
        }
        self.ends.push(self.text.len());
    }
}

/// An embed's title, in at most `limit` UTF-16 units. Titles know inline markup only.
pub fn title(words: &str, limit: usize) -> String {
    shortened(words, limit, &INLINE_MARKUP)
}

/// Text for where Discord reads no markdown, such as a footer, in at most `limit` UTF-16 units.
pub fn label(words: &str, limit: usize) -> String {
    shortened(words, limit, &[])
}

/// The length of `text` by the strictest count that Discord uses: UTF-16 units.
pub fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// Markers beside a space are not emphasis, so the spaces at either end stay outside them.
fn push_emphasised(text: &mut String, words: &str, marker: &str) {
    let (before, rest) = words.split_at(words.len() - words.trim_start().len());
    let (middle, after) = rest.split_at(rest.trim_end().len());
    if middle.is_empty() {
        return text.push_str(words);
    }
    text.extend([before, marker]);
    push_escaped(text, middle);
    text.extend([marker, after]);
}

/// A backslash escapes nothing in code, so backticks are fenced in and kept apart instead.
fn push_code(text: &mut String, words: &str) {
    if words.contains('`') {
        *text += &format!("``{SEPARATOR}{}``", words.replace('`', &format!("`{SEPARATOR}")));
    } else {
        text.extend(["`", words, "`"]);
    }
}

/// Escapes `words` as though they began a line, which after a page break they may.
fn push_escaped(text: &mut String, words: &str) {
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
}

/// Line breaks and other controls become spaces, and marks that turn text round are dropped.
fn printable(words: &str) -> Cow<'_, str> {
    let replacement = |character: char| match character {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '\u{2028}' | '\u{2029}' => Some(' '),
        _ if character.is_control() => Some(' '),
        _ => Some(character),
    };
    if words.chars().all(|character| replacement(character) == Some(character)) {
        return Cow::Borrowed(words);
    }
    words.chars().filter_map(replacement).collect()
}

/// `words` in at most `limit` UTF-16 units, with `markup` escaped, and never cut inside an escape.
fn shortened(words: &str, limit: usize, markup: &[char]) -> String {
    let (mut text, mut units, mut cut) = (String::with_capacity(words.len()), 0, 0);
    for character in printable(words).chars() {
        let escape = markup.contains(&character).then_some('\\');
        units += usize::from(escape.is_some()) + character.len_utf16();
        if units > limit {
            text.replace_range(cut.., "…");
            break;
        }
        text.extend(escape);
        text.push(character);
        if units < limit {
            cut = text.len();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use volley_commands::{MemberId, Timestamp};

    use super::*;

    #[track_caller]
    fn check(spans: &[Span], expected: &str) {
        let mut line = Line::default();
        line.set(spans);
        assert_eq!((line.text(), &*line.pieces().collect::<String>()), (expected, expected));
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
