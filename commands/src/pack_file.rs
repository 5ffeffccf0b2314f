//! Reading a pack's file, or one that converts to a pack, however an editor or a phone has saved it.

use volley_rules::{Library, Line, Pack, PackError, Refusal};

use crate::error::FileError;
use crate::import::{self, Converted, Destination, Faults, Kind};
use crate::request::{MAX_FILE, MAX_IMPORT};
use crate::text::excerpt;

/// The largest pack, spreadsheet or text of stat blocks, in bytes.
const MAX_PACK: usize = 2 << 20;

/// The most values and tables in a pack. Unlike its prose, each costs far more than its bytes.
const MAX_VALUES: usize = 130_000;

/// A file that gave a pack.
pub(crate) struct Read {
    pub(crate) pack: Pack,
    /// The pack's text, as it was understood or made.
    pub(crate) source: String,
    /// How a file that was no pack was read.
    pub(crate) remarks: Vec<String>,
}

/// Why a file gives no pack.
pub(crate) enum Unreadable {
    File(FileError),
    Pack(PackError),
    Foreign(Faults),
}

impl Unreadable {
    pub(crate) fn refusal(&self, file_name: &str) -> Refusal {
        let opening = format!("Nothing was imported. {}", excerpt(file_name));
        let mending = Refusal::new(format!("{opening} needs mending:"));
        match self {
            Self::File(error) => Refusal::new(format!("{opening}: {error}")),
            Self::Pack(error) => mending.with_details(error.lines()),
            Self::Foreign(faults) => mending
                .with_details(faults.lines().iter().map(|it| Line::from(it.as_str())).collect()),
        }
    }

    fn because(cause: impl Into<String>) -> Self {
        Self::File(FileError::new(cause))
    }
}

impl From<Unreadable> for FileError {
    fn from(error: Unreadable) -> Self {
        match error {
            Unreadable::File(error) => error,
            Unreadable::Pack(error) => Self::new(error.to_string()),
            Unreadable::Foreign(faults) => Self::new(faults.lines().join("\n")),
        }
    }
}

/// The pack that a file is, or that it converts to.
pub(crate) fn read(
    (name, bytes): (&str, &[u8]),
    destination: Destination<'_>,
    base: &Library,
) -> Result<Read, Unreadable> {
    const LIMITS: &str = "A file has at most 2 MiB, or 4 MiB if it is monsters in JSON.";
    if bytes.len() > MAX_IMPORT {
        return Err(Unreadable::because(LIMITS));
    }
    let (kind, text) = match decode(bytes) {
        Ok(text) => {
            let text = unfenced(text);
            (Kind::of(name, &text), text)
        }
        Err(error) => from_windows(name, bytes).ok_or(Unreadable::File(error))?,
    };
    if text.len() > MAX_PACK && kind != Some(Kind::Bestiary) {
        return Err(Unreadable::because(LIMITS));
    }
    let Some(kind) = kind else {
        let source = straighten(&text)?;
        let pack = Pack::parse(&source, base).map_err(Unreadable::Pack)?;
        return match destination.named.filter(|it| it.id() != pack.rules().id()) {
            None => Ok(Read { remarks: pack.warnings(), pack, source }),
            Some(_) => Err(Unreadable::because(format!(
                "This pack says that it is for {}. Only a spreadsheet needs its system named.",
                pack.rules().id()
            ))),
        };
    };
    let Converted { source, remarks } =
        import::convert(kind, (name, &text), destination, base).map_err(Unreadable::Foreign)?;
    if source.len() > MAX_PACK {
        return Err(Unreadable::because("It makes a pack of more than 2 MiB. Split it in two."));
    }
    let source = straighten(&source)?;
    let pack =
        Pack::parse(&source, base).map_err(|it| Unreadable::Foreign(Faults::of_made(&it)))?;
    Ok(Read { pack, source, remarks })
}

/// Text that was copied out of a chat, without the fence round it. Its lines keep their numbers.
fn unfenced(text: String) -> String {
    const FENCE: &str = "```";
    let inside = text.trim_start().strip_prefix(FENCE).and_then(|it| it.get(it.find('\n')?..));
    match inside.and_then(|inside| inside.trim_end().strip_suffix(FENCE)) {
        Some(inside) => [&text[..text.len() - text.trim_start().len()], inside].concat(),
        None => text,
    }
}

/// A file in Windows-1252, which is what a spreadsheet saves by default. A pack must not be.
fn from_windows(name: &str, bytes: &[u8]) -> Option<(Option<Kind>, String)> {
    let is_text = !bytes.iter().any(|byte| *byte < 9) && std::str::from_utf8(bytes).is_err();
    let text = with_plain_ends(&encoding_rs::WINDOWS_1252.decode(bytes).0);
    Kind::of(name, &text).filter(|_| is_text).map(|kind| (Some(kind), text))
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
        | [0xd0, 0xcf, 0x11, 0xe0, ..]
        | [b'{', b'\\', b'r', b't', b'f', ..]
        | [b'%', b'P', b'D', b'F', ..] => {
            return Err(FileError::new(
                "That is a document, a workbook or an archive. Save it as plain text, or as CSV.",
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
    Ok(with_plain_ends(&text))
}

fn with_plain_ends(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Undoes what autocorrect does outside strings: curly quotes, odd spaces and dashes, and `True`.
/// It refuses a pack of too many values, since only it knows what is outside a string.
fn straighten(source: &str) -> Result<String, Unreadable> {
    let (mut straight, mut rest, mut values) = (String::with_capacity(source.len()), source, 0);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        values += usize::from(",=:.[{".contains(first));
        if values > MAX_VALUES && source.len() > MAX_FILE {
            return Err(Unreadable::because("A pack has at most 130,000 values. Split it in two."));
        }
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
    Ok(straight)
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
