//! Messages as text. Every word passes through [`safe`], so the only control codes are colours.

use anstyle::{AnsiColor, Style};
use volley_commands::{Span, Timestamp, Tone};

use super::session::{Audience, Exchange, Shown};

pub const FAINT: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();
pub const CODE: Style = AnsiColor::Cyan.on_default();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const LINK: Style = AnsiColor::Magenta.on_default();

/// What was posted, without colour or buttons.
pub fn plain(exchange: &Exchange) -> String {
    let messages: Vec<_> = exchange.messages.iter().map(|it| body(it, false).join("\n")).collect();
    anstream::adapter::strip_str(&messages.join("\n\n")).to_string()
}

/// What was posted, in colour, with each message's buttons as the lines to type.
pub fn coloured(exchange: &Exchange) -> String {
    let mut text = String::new();
    for shown in &exchange.messages {
        let mut lines = body(shown, true);
        let buttons = shown.message.buttons().iter();
        lines.extend(
            buttons.map(|it| format!("{} {}", paint(FAINT, "  ›"), paint(CODE, it.typed()))),
        );
        text += &lines.join("\n");
        text += "\n\n";
    }
    text
}

/// Words in one style.
pub fn paint(style: Style, words: &str) -> String {
    format!("{style}{}{style:#}", safe(words))
}

/// `words`, with nothing left that a terminal would obey.
pub fn safe(words: &str) -> String {
    let replace = |it: char| match it {
        _ if !is_unsafe(it) => it,
        _ if it.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    words.chars().map(replace).collect()
}

/// Whether a character is a control code, breaks a line, or changes the direction of text.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}')
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn body(shown: &Shown, marks_private: bool) -> Vec<String> {
    let Shown { message, audience, files, sent } = shown;
    let tone = match message.tone() {
        Tone::Success => GOOD,
        Tone::Failure | Tone::Fumble => BAD,
        Tone::Crit => AnsiColor::BrightGreen.on_default(),
        Tone::Refusal => AnsiColor::Yellow.on_default(),
        _ => Style::new(),
    };
    let is_refusal = message.tone() == Tone::Refusal;
    let ordinary = if is_refusal { tone } else { Style::new() };

    let mut lines = Vec::new();
    match audience {
        Audience::Elsewhere(channel) => lines.push(paint(LINK, &format!("In #{channel}:"))),
        Audience::Speaker if marks_private && !is_refusal => lines.push(paint(FAINT, "(private)")),
        Audience::Speaker | Audience::Here => {}
    }
    lines
        .extend(Some(message.title()).filter(|it| !it.is_empty()).map(|it| paint(tone.bold(), it)));
    for line in message.lines() {
        lines.push(line.iter().map(|it| span(it, ordinary, *sent)).collect());
    }
    lines.extend(files.iter().map(|name| format!("Saved as {}", paint(STRONG, name))));
    lines.extend(Some(message.footer()).filter(|it| !it.is_empty()).map(|it| paint(FAINT, it)));
    lines
}

fn span(span: &Span, ordinary: Style, now: Timestamp) -> String {
    match span {
        Span::Strong(words) => paint(ordinary.bold(), words),
        Span::Faint(words) => paint(FAINT, words),
        // The tildes say it where there is no colour.
        Span::Struck(words) => paint(FAINT.strikethrough(), &format!("~{words}~")),
        Span::Code(words) => paint(CODE, words),
        Span::Good(words) => paint(GOOD, words),
        Span::Bad(words) => paint(BAD, words),
        Span::Mention(member) => paint(LINK, &format!("@{}", member.as_str())),
        Span::Channel(channel) => paint(LINK, &format!("#{channel}")),
        Span::Time(time) => paint(ordinary, &relative(*time, now)),
        other => paint(ordinary, other.words().unwrap_or_default()),
    }
}

/// `in 6 hours`, or `3 days ago`. Up to two days are given in hours, and two hours in minutes.
fn relative(time: Timestamp, now: Timestamp) -> String {
    let seconds = time.seconds().abs_diff(now.seconds());
    let (length, unit) = match seconds {
        0..30 => return if time > now { "in a moment" } else { "just now" }.into(),
        30..7_170 => (60, "minute"),
        7_170..171_000 => (3_600, "hour"),
        _ => (86_400, "day"),
    };
    let amount = match seconds.saturating_add(length / 2) / length {
        1 => format!("1 {unit}"),
        count => format!("{count} {unit}s"),
    };
    if time > now { format!("in {amount}") } else { format!("{amount} ago") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_gets_through() {
        assert_eq!(safe("a\x1b[2J\u{9B}\x07\u{202E}\r\nb é👩‍🚀"), "a�[2J���  b é👩‍🚀");
    }

    #[test]
    fn times_are_rounded_to_words() {
        let now = Timestamp::from_seconds(1_000_000);
        for (seconds, words) in [
            (1_000_000, "just now"),
            (1_000_059, "in 1 minute"),
            (1_007_199, "in 2 hours"),
            (1_086_399, "in 24 hours"),
            (740_000, "3 days ago"),
        ] {
            assert_eq!(relative(Timestamp::from_seconds(seconds), now), words);
        }
    }
}
