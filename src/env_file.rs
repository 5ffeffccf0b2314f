//! Reads `.env` as people save it, from Notepad, PowerShell or a phone.
//!
//! There are no escapes and no `$` substitution, so a Windows path means what it says.

use std::path::{Path, PathBuf};

/// The marks that may stand round a value, straight or as a phone curls them.
const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '„', '‘', '’', '‚'];

/// A line of the file that is neither blank nor a comment.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// Its name, in capitals, and its value. `None` if it is not of that form.
    pub setting: Option<(String, String)>,
}

/// The lines of a `.env` file.
pub fn parse(bytes: &[u8]) -> Vec<Line> {
    let text = decode(bytes).replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(trim));
    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(|(number, line)| Line { number, setting: setting(line) })
        .collect()
}

/// A value without the spaces and quotes round it.
pub fn unquoted(value: &str) -> &str {
    let value = trim(value);
    trim(value.strip_prefix(QUOTES).and_then(|it| it.strip_suffix(QUOTES)).unwrap_or(value))
}

/// A path as it was typed, where no shell has turned `~` into the home folder.
pub fn path(typed: &str) -> PathBuf {
    let in_home = Path::new(typed).strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}

fn setting(line: &str) -> Option<(String, String)> {
    let (name, value) = unquoted(line).split_once(['=', ':'])?;
    let name = trim(name).to_ascii_uppercase();
    let prefixes = ["EXPORT ", "SET "];
    let name = trim(prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(&name));
    let is_name =
        !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    is_name.then(|| (name.to_owned(), unquoted(without_comment(value)).to_owned()))
}

/// Cuts at the first `#` that follows a space and is outside the value's quotes.
fn without_comment(value: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        let (before, so_far) = (&value[..at], trim(&value[..at]));
        let is_in_quotes = so_far.strip_prefix(QUOTES).is_some_and(|it| !it.ends_with(QUOTES));
        before.ends_with(char::is_whitespace) && !is_in_quotes
    };
    value.match_indices('#').find(is_comment).map_or(value, |(at, _)| &value[..at])
}

fn trim(text: &str) -> &str {
    text.trim_matches(|it: char| {
        it.is_whitespace() || it.is_control() || matches!(it, '\u{FEFF}' | '\u{200B}'..='\u{200F}')
    })
}

/// UTF-8 or UTF-16. Bytes that are neither become U+FFFD, which no setting accepts.
fn decode(bytes: &[u8]) -> String {
    let unit = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    let (pairs, _) = bytes.as_chunks();
    String::from_utf16_lossy(&pairs.iter().copied().map(unit).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(bytes: &[u8]) -> Vec<(String, String)> {
        parse(bytes).into_iter().map(|line| line.setting.unwrap()).collect()
    }

    #[test]
    fn a_value_is_the_same_however_it_was_typed() {
        for line in [
            "NAME=a b",
            "  name = a b  ",
            "export NAME='a b'",
            "NAME=“a b”",
            "NAME=\u{A0}‘a b’\u{200B}",
            "NAME=\"a b\" # note",
            "NAME=a b # it's a note",
            "NAME: a b",
            "\"NAME=a b\"",
        ] {
            assert_eq!(settings(line.as_bytes()), [("NAME".into(), "a b".into())], "{line}");
        }
    }

    #[test]
    fn backslashes_dollars_and_hashes_in_a_value_stay() {
        let found = settings(b"A=C:\\new\\$data#1\nB=\"x #y\"\nC= # none");
        let values: Vec<_> = found.iter().map(|(_, value)| value.as_str()).collect();
        assert_eq!(values, ["C:\\new\\$data#1", "x #y", ""]);
    }

    #[test]
    fn a_file_is_the_same_however_it_was_saved() {
        let expected = [("A".into(), "é".into()), ("B".into(), "2".into())];
        for text in ["A=é\nB=2", "\u{FEFF}A=é\r\n\r\n# note\r\nB=2\r\n", "A=é\rB=2\r"] {
            let units = || text.encode_utf16();
            assert_eq!(settings(text.as_bytes()), expected);
            assert_eq!(settings(&units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
            assert_eq!(settings(&units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
        }
    }

    #[test]
    fn a_line_that_is_no_setting_keeps_its_number() {
        assert_eq!(parse(b"# note\r\n\r\npasted.token"), [Line { number: 3, setting: None }]);
    }
}
