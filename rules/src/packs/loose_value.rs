//! A value as people write it, made into TOML.

use toml::de::DeValue;

pub(super) struct Value {
    /// What it surely means or, with a fault, most likely does.
    pub(super) toml: Option<String>,
    /// How many bytes it takes, to the end of its last line.
    pub(super) length: usize,
    pub(super) fault: Option<&'static str>,
}

/// The value that `rest` starts with.
pub(super) fn read(rest: &str) -> Value {
    if let Some(fence) = ["\"\"\"", "'''"].into_iter().find(|fence| rest.starts_with(fence)) {
        return long_text(rest, fence);
    }
    if rest.starts_with(['[', '{']) {
        return list(rest);
    }
    let line = rest.split('\n').next().unwrap_or_default();
    let (toml, fault) = one_line(line.trim());
    Value { toml, length: line.len(), fault }
}

pub(super) fn is_toml(value: &str) -> bool {
    DeValue::parse(value).is_ok()
}

pub(super) fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("\"{text}\"")
}

/// The characters that are outside quotes, with their places. A quote opens only before a word,
/// so that the one in `giant's axe` is a letter, and it closes with its line at the latest.
pub(super) fn unquoted_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut open, mut previous) = (None, ' ');
    text.char_indices().filter(move |&(_, character)| {
        let before = std::mem::replace(&mut previous, character);
        match (open, character) {
            (_, '\n') => open = None,
            (Some('"'), _) if before == '\\' => previous = ' ',
            (Some(quote), _) if quote == character => return open.take().is_none(),
            (None, '"' | '\'') if !before.is_alphanumeric() => open = Some(character),
            _ => {}
        }
        open.is_none()
    })
}

fn one_line(line: &str) -> (Option<String>, Option<&'static str>) {
    let is_remark = |&(at, sign): &(usize, char)| {
        let (before, after) = line.split_at(at);
        // In `Cannon #2` and `C# Blade`, the sign is part of the words.
        let is_word = after[sign.len_utf8()..].starts_with(|it: char| it.is_ascii_digit())
            || before.ends_with(char::is_alphabetic);
        sign == '#' && (!is_word || before.len() < 2_100 && is_toml(before.trim()))
    };
    let mut signs = unquoted_chars(line).filter(|(_, it)| *it == '#').take(8);
    let text = line[..signs.find(is_remark).map_or(line.len(), |(at, _)| at)].trim();
    let text = text.trim_end_matches([',', ';']).trim_end();
    let inside = ['"', '\''].into_iter().find_map(|it| text.strip_prefix(it)?.strip_suffix(it));
    if text.is_empty() {
        (None, Some("The value is missing. Type it after the equals sign, or delete the line."))
    } else if is_toml(text) {
        (Some(text.to_owned()), None)
    } else if unquoted_chars(text).any(|(at, it)| it == '=' && text[..at].ends_with(' ')) {
        (None, Some("This has two equals signs. Give each setting a line of its own."))
    } else if let Some(items) =
        Some(format!("[{text}]")).filter(|it| inside.is_some() && is_toml(it))
    {
        (Some(items), None)
    } else if let Some(inside) = inside {
        (Some(quoted(inside)), None)
    } else if text.matches('"').count() % 2 == 1
        || text.starts_with('\'') && text.matches('\'').count() == 1
    {
        (
            Some(quoted(text.trim_matches(['"', '\'', '“', '”']))),
            Some("Quotes go at both ends of a value."),
        )
    } else if text.starts_with('"') && text.split_whitespace().count() < 3 {
        (Some(quoted(&text.replace('"', ""))), Some("Quotes go round the whole of a value."))
    } else {
        (Some(quoted(text)), None)
    }
}

fn long_text(rest: &str, fence: &str) -> Value {
    let line_end = |from: usize| rest[from..].find('\n').map_or(rest.len(), |at| from + at);
    let Some(inside) = rest[fence.len()..].find(fence).map(|end| &rest[fence.len()..][..end])
    else {
        let fault = Some("This text opens with three quotes, and needs three more at its end.");
        return Value { toml: None, length: rest.len(), fault };
    };
    let end = inside.len() + 2 * fence.len();
    let length = line_end(end);
    let whole = &rest[..length - rest[end..length].trim_start_matches(&fence[..1]).len()];
    let beyond = rest[whole.len()..length].trim();
    let fault = (!beyond.is_empty() && !beyond.starts_with('#'))
        .then_some("Something follows the three quotes that end this text.");
    Value {
        toml: Some(if is_toml(whole) { whole.to_owned() } else { quoted(inside) }),
        length,
        fault,
    }
}

/// A list or a table in brackets, whose words need no quotes and whose lines need no commas.
fn list(rest: &str) -> Value {
    let (mut toml, mut closers) = (String::new(), Vec::new());
    let (mut start, mut end, mut is_remark, mut wants_comma) = (0, rest.len(), false, false);
    let mut is_in_value = false;
    for (at, sign) in unquoted_chars(rest).chain([(rest.len(), '\n')]) {
        let after = rest.get(at + sign.len_utf8()..).unwrap_or_default();
        let in_table = closers.last() == Some(&'}');
        let is_sign = match sign {
            '\n' => true,
            _ if is_remark => false,
            // The comma of a place, as in `pos = 1200,0`.
            ',' => {
                !(in_table
                    && rest[..at].ends_with(|it: char| it.is_ascii_digit())
                    && after
                        .trim_start_matches([' ', '-'])
                        .starts_with(|it: char| it.is_ascii_digit()))
            }
            '=' | ':' => in_table && !is_in_value,
            _ => "[]{}#".contains(sign),
        };
        if !is_sign {
            continue;
        }
        let word = rest[start..at].trim();
        is_in_value = "=:".contains(sign);
        let has_word = !std::mem::replace(&mut is_remark, sign == '#') && !word.is_empty();
        if (has_word || "[{".contains(sign)) && std::mem::take(&mut wants_comma) {
            toml.push(',');
        }
        if has_word {
            let is_string = word.starts_with(['"', '\'']);
            let is_kept = is_string
                || !is_in_value && !word.starts_with(char::is_alphabetic) && is_toml(word);
            toml.push_str(&if is_kept { word.to_owned() } else { quoted(word) });
            wants_comma = true;
        }
        start = (at + sign.len_utf8()).min(rest.len());
        match sign {
            '[' | '{' => closers.push(if sign == '[' { ']' } else { '}' }),
            ']' | '}' => wants_comma = closers.pop().is_some(),
            ',' | '=' | ':' => wants_comma = false,
            '\n' if after.is_empty() || starts_statement(after, in_table) => {
                end = at;
                break;
            }
            _ => {}
        }
        match sign {
            '#' => {}
            ':' => toml.push('='),
            _ => toml.push(sign),
        }
        if closers.is_empty() {
            end = at + rest[at..].find('\n').unwrap_or(rest.len() - at);
            break;
        }
    }
    let beyond =
        rest.get(start..end).unwrap_or_default().trim_start_matches([' ', '\t', '\r', ',', ';']);
    let fault = (!closers.is_empty()).then_some("A closing bracket is missing.");
    let toml: String = toml.trim_end().chars().chain(closers.into_iter().rev()).collect();
    if (beyond.is_empty() || beyond.starts_with('#')) && is_toml(&toml) {
        return Value { toml: Some(toml), length: end, fault };
    }
    let fault = "This list cannot be read. Check its brackets, quotes and commas, as in \
                 [\"axe\", \"bow\"] or [{ unit = \"ogre\", count = 2 }].";
    Value { toml: None, length: end, fault: Some(fault) }
}

/// Whether the next line is a heading or a setting, and so shows that a list was left open.
fn starts_statement(rest: &str, in_table: bool) -> bool {
    let line = rest.split('\n').next().unwrap_or_default().trim();
    let is_heading = line.strip_prefix('[').is_some_and(|it| it.starts_with(char::is_alphabetic));
    is_heading || !in_table && line.starts_with(char::is_alphabetic) && line.contains('=')
}
