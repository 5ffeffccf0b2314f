//! A pack as people write it, made into TOML with the same line numbers.
//!
//! Only a file that is not TOML comes here, so no valid pack can change its meaning.

use std::collections::HashSet;

use super::faults::{Fault, Faults, Fix, Stopped};
use super::loose_value::{self, quoted, unquoted_chars};
use crate::names::excerpt;

/// Sections whose entries have ids, so that `[weapons axe]` can only be `[weapons.axe]`.
const SECTIONS: [&str; 11] = [
    "weapons",
    "abilities",
    "items",
    "gear",
    "runes",
    "units",
    "scenarios",
    "actions",
    "conditions",
    "reactions",
    "tables",
];

/// What is made of one heading or setting.
#[derive(Default)]
struct Statement {
    toml: String,
    /// How many bytes of the source it stands for.
    length: usize,
    /// What is wrong with it, and the line as it should be.
    fault: Option<(&'static str, Option<Fix>)>,
    /// Its heading or its key, by which one that is given twice is known.
    name: Option<String>,
}

pub(super) fn mend(source: &str, faults: &mut Faults) -> Result<String, Stopped> {
    let (mut toml, mut rest, mut line) = (String::with_capacity(source.len()), source, 1);
    let (mut headings, mut keys) = (HashSet::new(), HashSet::new());
    // What follows a repeated heading is left out with it.
    let mut is_skipping = false;
    while !rest.is_empty() {
        let Statement { toml: mut mended, length, mut fault, name } = statement(rest);
        if mended.starts_with('[') {
            keys = HashSet::new();
            is_skipping = name.is_some_and(|name| !headings.insert(name));
            if is_skipping {
                let cause = "This heading is given twice. Rename one, or put both under the first.";
                fault = Some((cause, None));
            }
        } else if name.is_some_and(|name| !keys.insert(name)) {
            fault = Some(("This is given twice under one heading. Delete one of them.", None));
            mended.clear();
        }
        let (written, after) = rest.split_at(length);
        if let Some((cause, fix)) = fault {
            let field = excerpt(written.split(['=', ':', '\n']).next().unwrap_or_default().trim());
            faults.add_broken_line(Fault {
                line,
                field,
                cause: cause.into(),
                fix: fix.map(Box::new),
            })?;
        }
        let mended = if is_skipping { "" } else { &mended };
        let lines = written.matches('\n').count() + 1;
        toml.push_str(mended);
        toml.push_str(&"\n".repeat(lines.saturating_sub(mended.matches('\n').count())));
        (rest, line) = (after.strip_prefix('\n').unwrap_or(after), line + lines);
    }
    Ok(toml)
}

/// The statement that `rest` starts with. It ends where a line does.
fn statement(rest: &str) -> Statement {
    let line = rest.split('\n').next().unwrap_or_default();
    let (text, length) = (line.trim(), line.len());
    if text.is_empty() || ["#", "//", ";", "```", "---"].iter().any(|it| text.starts_with(it)) {
        return Statement { length, ..Statement::default() };
    }
    if text.starts_with(['[', '［']) {
        return Statement { length, ..heading(text) };
    }
    let Some((at, sign)) = unquoted_chars(line).find(|(_, it)| "=:＝：".contains(*it)) else {
        return Statement { length, ..without_sign(text) };
    };
    let (typed, after) = (line[..at].trim(), &rest[at + sign.len_utf8()..]);
    let after = after.trim_start_matches(|it: char| it == '=' || it.is_whitespace() && it != '\n');
    let (value, key) = (loose_value::read(after), path(typed));
    let length = rest.len() - after.len() + value.length;
    let Some(key) = key else {
        let fault =
            ("A name is missing before the equals sign.", Some(Fix::Example("hp = 10".into())));
        return Statement { length, fault: Some(fault), ..Statement::default() };
    };
    let fault = value.fault.map(|cause| {
        let fix = value.toml.as_ref().filter(|it| !it.contains('\n'));
        (cause, fix.map(|value| Fix::Line(format!("{typed} = {value}"))))
    });
    let toml = value.toml.map(|value| format!("{key} = {value}")).unwrap_or_default();
    Statement { toml, length, fault, name: Some(key) }
}

fn heading(text: &str) -> Statement {
    let inside = text.trim_start_matches(['[', '［']);
    let end = unquoted_chars(inside).find(|(_, it)| "]］#".contains(*it));
    let (typed, after) = inside.split_at(end.map_or(inside.len(), |(at, _)| at));
    let typed = typed.trim().trim_end_matches([')', '}']);
    let Some(name) = section(typed).or_else(|| path(typed)) else {
        let fix = Fix::Example("[weapons.axe]".into());
        let fault = Some(("This heading lacks a name.", Some(fix)));
        // What follows it belongs to no other heading.
        return Statement { toml: "[[about]]".into(), fault, ..Statement::default() };
    };
    let beyond = after.trim_start_matches([']', '］']).trim_start_matches([':', ' ', '\t']);
    let cause = if !after.starts_with([']', '］']) {
        Some("This heading lacks its closing bracket.")
    } else if !beyond.is_empty() && !beyond.starts_with(['#', '/']) {
        Some("A heading has a line to itself. Move the rest to the next line.")
    } else {
        None
    };
    let fault = cause.map(|cause| (cause, Some(Fix::Line(format!("[{typed}]")))));
    match text.starts_with("[[") {
        true => Statement { toml: format!("[[{name}]]"), fault, ..Statement::default() },
        false => Statement { toml: format!("[{name}]"), fault, name: Some(name), length: 0 },
    }
}

/// A section and an id with something other than a dot between them.
fn section(typed: &str) -> Option<String> {
    let (section, id) = typed.split_once([' ', ':', '/', ','])?;
    let id = id.trim_start_matches([' ', ':', '-', '.']);
    let is_section = SECTIONS.iter().any(|it| it.eq_ignore_ascii_case(section));
    is_section.then(|| path(&format!("{section}.{id}")))?
}

/// A line with no equals sign: a heading with no brackets, a setting, or a remark.
fn without_sign(text: &str) -> Statement {
    let bare = text.trim_matches(['(', ')', '{', '}', ']']);
    let first = bare.split_once('.').map(|(first, _)| first);
    if SECTIONS.iter().any(|it| first.is_some_and(|first| it.eq_ignore_ascii_case(first))) {
        let fault = ("A heading goes in square brackets.", Some(Fix::Line(format!("[{bare}]"))));
        return Statement { fault: Some(fault), ..heading(&format!("[{bare}]")) };
    }
    let setting = text.split_once(char::is_whitespace).filter(|(key, value)| {
        let is_value =
            value.trim_start().starts_with(|it: char| it.is_ascii_digit() || "\"[+-".contains(it));
        let is_short = value.split_whitespace().count() == 1 && key.starts_with(char::is_lowercase);
        key.starts_with(char::is_alphabetic) && (is_value || is_short)
    });
    let mended = setting.and_then(|(key, value)| {
        Some((key, path(key)?, loose_value::read(value.trim_start()).toml?))
    });
    let Some((typed, key, value)) = mended else {
        let cause =
            "This is neither a [heading] nor a name = value. If it is a remark, put # first.";
        let fault = Some((cause, Some(Fix::Line(format!("# {text}")))));
        return Statement { fault, ..Statement::default() };
    };
    let fault = ("The equals sign is missing.", Some(Fix::Line(format!("{typed} = {value}"))));
    Statement { toml: format!("{key} = {value}"), fault: Some(fault), name: Some(key), length: 0 }
}

/// Dotted names with each in quotes, unless one is empty.
fn path(typed: &str) -> Option<String> {
    let dots = unquoted_chars(typed).filter(|(_, it)| *it == '.').map(|(at, _)| at);
    let (mut start, mut names) = (0, Vec::new());
    for end in dots.chain([typed.len()]) {
        let name = typed[start..end].trim();
        let is_quoted = name.starts_with(['"', '\'']) && loose_value::is_toml(name);
        let bare = name.trim_matches(['"', '\'']);
        if bare.is_empty() {
            return None;
        }
        names.push(if is_quoted && name.contains('\\') { name.to_owned() } else { quoted(bare) });
        start = end + 1;
    }
    Some(names.join("."))
}
