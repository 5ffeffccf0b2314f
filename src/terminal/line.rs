//! The grammar of one line of a script, which is also what is typed at the prompt.

/// The member who speaks when no one is named, and who manages the server.
pub const GM: &str = "gm";

/// The longest name of a member or a channel, in characters.
const LONGEST_NAME: usize = 100;

/// What a line asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// `/attack stompa`, or `ann: /attack stompa`.
    Command { speaker: &'a str, line: &'a str },
    /// `ann: I swing [[1d20]]`.
    Post { speaker: &'a str, text: &'a str },
    /// `channel ruins`.
    Channel(&'a str),
    /// `thread cellar`: a thread of the current channel, or of the current thread's.
    Thread(&'a str),
    /// `wait 25h`, in seconds.
    Wait(u64),
    /// None of those, and what to type instead.
    Mistake(String),
}

/// Reads a line. A blank one or a comment asks for nothing.
pub fn parse(line: &str) -> Option<Step<'_>> {
    let line = trim(line);
    if line.is_empty() || line.starts_with("//") {
        return None;
    }
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    Some(match split_speaker(line) {
        (speaker, line) if line.starts_with('/') => {
            Step::Command { speaker: speaker.unwrap_or(GM), line }
        }
        (Some(speaker), text) => Step::Post { speaker, text },
        _ if word.eq_ignore_ascii_case("channel") => channel(rest.trim()),
        _ if word.eq_ignore_ascii_case("thread") => match channel(rest.trim()) {
            Step::Channel(name) => Step::Thread(name),
            mistake => mistake,
        },
        _ if word.eq_ignore_ascii_case("wait") => wait(rest.trim()),
        _ if line.contains("[[") || volley_commands::Input::may_hold_vote(line) => {
            Step::Post { speaker: GM, text: line }
        }
        _ => Step::Mistake(match volley_commands::find(line) {
            Some(_) => format!("A command starts with a slash: /{line}"),
            None => "Type a command such as /help. Put a name first to speak as a player \
                     (ann: /join), or use channel NAME or wait 25h."
                .into(),
        }),
    })
}

/// Parts `ann: text` into the name and the text.
pub fn split_speaker(line: &str) -> (Option<&str>, &str) {
    let named =
        line.split_once(':').map(|(name, text)| (name.trim().trim_start_matches('@'), text));
    match named {
        Some((name, text)) if is_name(name) => (Some(name), text.trim_start()),
        _ => (None, line.trim_start()),
    }
}

/// A line without the spaces, line ending or byte-order mark round it.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}')
}

fn channel(name: &str) -> Step<'_> {
    match name.trim_start_matches('#') {
        name if (1..=LONGEST_NAME).contains(&name.chars().count()) => Step::Channel(name),
        _ => Step::Mistake(format!(
            "Name the channel, in at most {LONGEST_NAME} characters: channel ruins"
        )),
    }
}

fn wait(duration: &str) -> Step<'_> {
    let mistake = || Step::Mistake("Say how long to wait: wait 25h".into());
    volley_commands::parse_duration(duration).map_or_else(mistake, Step::Wait)
}

fn is_name(name: &str) -> bool {
    let is_allowed = |it: char| match it {
        '_' | '-' | '.' | '\'' => true,
        _ if it.is_ascii() => it.is_ascii_alphanumeric(),
        _ => !it.is_whitespace() && !super::render::is_unsafe(it),
    };
    (1..=LONGEST_NAME).contains(&name.chars().count()) && name.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_is_told_apart() {
        for (line, step) in [
            ("\u{FEFF}/roll 1d6 a: b\r", Step::Command { speaker: GM, line: "/roll 1d6 a: b" }),
            (" @zoë :/join ", Step::Command { speaker: "zoë", line: "/join" }),
            ("ann: wait 1h", Step::Post { speaker: "ann", text: "wait 1h" }),
            ("wait: /done", Step::Command { speaker: "wait", line: "/done" }),
            ("I say: [[1d6]]", Step::Post { speaker: GM, text: "I say: [[1d6]]" }),
            ("thread cellar", Step::Thread("cellar")),
            ("Channel  #old ruins", Step::Channel("old ruins")),
            ("wait 25h", Step::Wait(90_000)),
        ] {
            assert_eq!(parse(line), Some(step));
        }
        for line in ["", " \r", "\u{FEFF}// note"] {
            assert_eq!(parse(line), None);
        }
    }

    #[test]
    fn a_mistake_shows_a_line_that_would_work() {
        for (line, hint) in [
            ("attack turbolaser stompa", "/attack turbolaser stompa"),
            ("wiat 1h", "/help"),
            ("wait", "25h"),
            ("channel", "ruins"),
        ] {
            assert!(
                matches!(parse(line), Some(Step::Mistake(why)) if why.contains(hint)),
                "{line}"
            );
        }
    }
}
