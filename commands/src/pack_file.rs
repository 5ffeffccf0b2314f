//! Reading a pack's file, however an editor or a phone has saved it.

use volley_rules::{Library, Pack, PackError, Refusal};

use crate::error::FileError;
use crate::request::MAX_FILE;
use crate::text::excerpt;

/// Why a file gives no pack.
pub(crate) enum Unreadable {
    File(FileError),
    Pack(PackError),
}

impl Unreadable {
    pub(crate) fn refusal(&self, file_name: &str) -> Refusal {
        let opening = format!("Nothing was imported. {}", excerpt(file_name));
        match self {
            Self::File(error) => Refusal::new(format!("{opening}: {error}")),
            Self::Pack(error) => {
                Refusal::new(format!("{opening} needs mending:")).with_details(error.lines())
            }
        }
    }
}

impl From<Unreadable> for FileError {
    fn from(error: Unreadable) -> Self {
        match error {
            Unreadable::File(error) => error,
            Unreadable::Pack(error) => Self::new(error.to_string()),
        }
    }
}

/// The pack in `bytes`, and its text as it was understood.
pub(crate) fn read(bytes: &[u8], base: &Library) -> Result<(Pack, String), Unreadable> {
    if bytes.len() > MAX_FILE {
        return Err(Unreadable::File(FileError::new("A pack has at most 256 KiB.")));
    }
    let source = straighten(&decode(bytes).map_err(Unreadable::File)?);
    Ok((Pack::parse(&source, base).map_err(Unreadable::Pack)?, source))
}

pub(crate) fn summary(pack: &Pack) -> String {
    format!("{} ({}): {}", pack.name(), pack.rules().id(), pack.contents())
}

/// The text of a file in UTF-8, or in UTF-16 with or without its mark, with plain line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, FileError> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
        text.ok_or_else(|| {
            FileError::new("The file starts as UTF-16, but is damaged. Save it as UTF-8.")
        })
    };
    let text = match bytes {
        [] => return Err(FileError::new("The file is empty.")),
        [b'P', b'K', 3, 4, ..]
        | [b'{', b'\\', b'r', b't', b'f', ..]
        | [b'%', b'P', b'D', b'F', ..] => {
            return Err(FileError::new(
                "That is a word processor's document or an archive. Save it as plain text.",
            ));
        }
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let feeds =
                bytes.iter().take(error.utf8_error().valid_up_to()).filter(|byte| **byte == b'\n');
            FileError::new(format!(
                "line {}: This is not UTF-8 text, and may be in an old Windows or Mac encoding. \
                 Save the file as UTF-8.",
                feeds.count() + 1
            ))
        })?,
    };
    Ok(text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\0', '\u{1a}'])
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// Undoes what autocorrect does outside strings: curly quotes, odd spaces and dashes, and `True`.
fn straighten(source: &str) -> String {
    let (mut straight, mut rest) = (String::with_capacity(source.len()), source);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '#' => {
                length = rest.find('\n').unwrap_or(rest.len());
                straight.push_str(&rest[..length]);
            }
            '"' | '\'' | '“' | '”' | '„' | '‘' | '’' => {
                length = copy_string(rest, first, &mut straight)
            }
            '−' | '–' | '—' => straight.push('-'),
            '\u{200b}' | '\u{feff}' => {}
            _ if first.is_whitespace() && !first.is_ascii() => straight.push(' '),
            _ if first.is_ascii_alphabetic() => {
                length = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
                let word = &rest[..length];
                let flag =
                    ["true", "false"].into_iter().find(|flag| flag.eq_ignore_ascii_case(word));
                straight.push_str(flag.unwrap_or(word));
            }
            _ => straight.push(first),
        }
        rest = &rest[length..];
    }
    straight
}

/// Copies the string that `text` starts with, in straight quotes, and gives its length in `text`.
fn copy_string(text: &str, opening: char, straight: &mut String) -> usize {
    if let Some(fence) = ["\"\"\"", "'''"].into_iter().find(|fence| text.starts_with(fence)) {
        let length = text[3..].find(fence).map_or(text.len(), |end| end + 6);
        straight.push_str(&text[..length]);
        return length;
    }
    let is_double = matches!(opening, '"' | '“' | '”' | '„');
    let quotes: &[char] = if is_double { &['"', '”', '“'] } else { &['\'', '’', '‘'] };
    let line = &text[opening.len_utf8()..text.find('\n').unwrap_or(text.len())];
    let is_escaped = |at: usize| {
        is_double && line[..at].chars().rev().take_while(|it| *it == '\\').count() % 2 == 1
    };
    let ends_value = |at: usize, quote: &str| {
        line[at + quote.len()..]
            .trim_start()
            .chars()
            .next()
            .is_none_or(|next| ",]}#=".contains(next))
    };
    let closers = || line.match_indices(quotes).filter(|(at, _)| !is_escaped(*at));
    // A string that opens straight may hold curly quotes. Otherwise it ends where its value does.
    let plain = closers().find(|(_, quote)| opening.is_ascii() && quote.is_ascii());
    let Some((at, quote)) = plain.or_else(|| closers().find(|(at, quote)| ends_value(*at, quote)))
    else {
        straight.push_str(&text[..opening.len_utf8() + line.len()]);
        return opening.len_utf8() + line.len();
    };
    let mark = if is_double { '"' } else { '\'' };
    straight.extend([mark].into_iter().chain(line[..at].chars()).chain([mark]));
    opening.len_utf8() + at + quote.len()
}
