//! The log as Markdown or BBCode, in which users' text stays text.

use std::collections::BTreeMap;

use volley_rules::{MemberId, Span, Timestamp, Viewer};

use crate::features::history;
use crate::table::log::Entry;

/// Members' names, for mentions.
pub(super) type People = BTreeMap<MemberId, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    Markdown,
    BbCode,
}

impl Markup {
    pub(super) fn document(self, entries: &[String]) -> String {
        let title = if self == Self::Markdown { "# Volley log" } else { "[b]Volley log[/b]" };
        format!("{title}\n{}", entries.concat())
    }

    /// An entry as a paragraph, or nothing where all of it is secret.
    pub(super) fn entry(self, entry: &Entry, people: &People) -> String {
        if !entry.is_seen_by(&Viewer::Public) {
            return String::new();
        }
        let lines = history::in_full(entry).into_iter().map(|line| line.show(&Viewer::Public));
        self.paragraph(lines.collect(), people)
    }

    /// Some lines as a paragraph, or nothing if there are none.
    pub(super) fn paragraph(self, lines: Vec<Vec<Span>>, people: &People) -> String {
        let render = |spans: &Vec<Span>| {
            spans.iter().map(|span| self.span(span, people)).collect::<String>()
        };
        let lines: Vec<String> =
            lines.iter().filter(|spans| !spans.is_empty()).map(render).collect();
        match self {
            _ if lines.is_empty() => String::new(),
            Self::Markdown => format!(
                "\n{}\n",
                lines.iter().map(|line| unlisted(line)).collect::<Vec<String>>().join("  \n")
            ),
            Self::BbCode => format!("\n{}\n", lines.join("\n")),
        }
    }

    fn span(self, span: &Span, people: &People) -> String {
        let words = words(span, people);
        let (markdown, tag) = match span {
            Span::Strong(_) | Span::Good(_) | Span::Bad(_) => ("**", "b"),
            Span::Faint(_) | Span::Code(_) => ("*", "i"),
            Span::Struck(_) => ("~~", "s"),
            _ => return self.escaped(&words),
        };
        // Emphasis cannot start or end with a space.
        let core = words.trim();
        let Some((before, after)) = words.split_once(core).filter(|_| !core.is_empty()) else {
            return words;
        };
        match self {
            Self::Markdown => format!("{before}{markdown}{}{markdown}{after}", self.escaped(core)),
            Self::BbCode => format!("{before}[{tag}]{}[/{tag}]{after}", self.escaped(core)),
        }
    }

    fn escaped(self, words: &str) -> String {
        let mut escaped = String::with_capacity(words.len());
        let mut letters = words.chars().peekable();
        while let Some(letter) = letters.next() {
            if self == Self::Markdown && "\\`*_~[]<>#|&!".contains(letter) {
                escaped.push('\\');
            }
            escaped.push(letter);
            // Forums share no escape, but a zero-width space breaks any tag or mention.
            // Dice need none.
            let opens_tag = self == Self::BbCode
                && letter == '['
                && !letters.peek().is_some_and(char::is_ascii_digit);
            if opens_tag || letter == '@' {
                escaped.push('\u{200b}');
            }
        }
        escaped
    }
}

/// A span as plain words, on one line.
pub(super) fn words(span: &Span, people: &People) -> String {
    let words = match span {
        Span::Mention(member) => {
            people.get(member).map_or(member.as_str(), String::as_str).to_owned()
        }
        Span::Time(time) => date(*time),
        Span::Channel(id) => format!("#{id}"),
        _ => span.words().unwrap_or_default().to_owned(),
    };
    let is_control = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    words.replace(is_control, " ")
}

fn date(moment: Timestamp) -> String {
    let seconds = i64::try_from(moment.seconds()).unwrap_or(i64::MAX);
    let spell =
        |it: time::OffsetDateTime| format!("{} {:02}:{:02} UTC", it.date(), it.hour(), it.minute());
    time::OffsetDateTime::from_unix_timestamp(seconds).map(spell).unwrap_or_default()
}

/// Keeps a Markdown line from being read as a list, a rule or a block of code.
fn unlisted(line: &str) -> String {
    let line = line.trim_start();
    let digits = line.len() - line.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    match line[digits..].chars().next() {
        Some('.' | ')') if digits > 0 => format!("{}\\{}", &line[..digits], &line[digits..]),
        Some('-' | '+' | '=') if digits == 0 => format!("\\{line}"),
        _ => line.to_owned(),
    }
}
