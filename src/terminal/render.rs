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

/// Whether text is written with the codes for its styles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    On,
    Off,
}

/// Text that is being written, a line at a time.
struct Text {
    written: String,
    colour: Colour,
}

/// What was posted, without colour or buttons.
pub fn plain(exchange: &Exchange) -> String {
    let mut text = Text::new(Colour::Off);
    for shown in &exchange.messages {
        text.message(shown, false);
        text.end_message();
    }
    text.written.truncate(text.written.len().saturating_sub("\n\n".len()));
    text.written
}

/// What was posted, with each message's buttons as the lines to type.
pub fn transcript(exchange: &Exchange, colour: Colour) -> String {
    let mut text = Text::new(colour);
    for shown in &exchange.messages {
        text.message(shown, true);
        for button in shown.message.controls() {
            text.push(FAINT, "  ›");
            text.push(Style::new(), " ");
            text.line(CODE, button.typed());
        }
        text.end_message();
    }
    text.written
}

/// Words in one style.
pub fn paint(style: Style, words: &str) -> String {
    format!("{style}{}{style:#}", safe(words))
}

/// `words`, with nothing left that a terminal would obey.
pub fn safe(words: &str) -> String {
    let mut text = String::with_capacity(words.len());
    push_safe(&mut text, words);
    text
}

/// Whether any character of `text` [`is_unsafe`].
pub fn has_unsafe(text: &str) -> bool {
    // Only these pairs of bytes can start one. With no branch, the compiler tests many at once.
    let is_suspect = |(first, second): (&u8, &u8)| {
        (*first < b' ')
            | (*first == 0x7F)
            | (*first == 0xD8)
            | (*first == 0xC2) & (*second < 0xA0)
            | (*first == 0xE2) & (*second <= 0x81)
    };
    let bytes = text.as_bytes();
    let Some(last) = bytes.last() else { return false };
    let pairs = bytes.iter().zip(&bytes[1..]);
    pairs.fold(is_suspect((last, &0)), |any, pair| any | is_suspect(pair))
        && text.chars().any(is_unsafe)
}

/// Whether a character is a control code, breaks a line, or changes the direction of text.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}')
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn push_safe(text: &mut String, words: &str) {
    if !has_unsafe(words) {
        return text.push_str(words);
    }
    text.extend(words.chars().map(|character| match character {
        _ if !is_unsafe(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    }));
}

impl Text {
    fn new(colour: Colour) -> Self {
        Self { written: String::with_capacity(1_024), colour }
    }

    fn push(&mut self, style: Style, words: &str) {
        match self.colour {
            Colour::On => self.written += &paint(style, words),
            Colour::Off => push_safe(&mut self.written, words),
        }
    }

    fn line(&mut self, style: Style, words: &str) {
        self.push(style, words);
        self.written.push('\n');
    }

    fn end_message(&mut self) {
        self.written.push('\n');
    }

    fn message(&mut self, shown: &Shown, marks_private: bool) {
        let Shown { message, audience, files, sent } = shown;
        let tone = style_of(message.cards().next().map(|card| card.tone()).unwrap_or_default());
        let is_refusal = message.tone() == Tone::Refusal;
        let ordinary = if is_refusal { tone } else { Style::new() };

        match audience {
            Audience::Elsewhere(channel) => self.line(LINK, &format!("In #{channel}:")),
            Audience::Speaker if marks_private && !is_refusal => self.line(FAINT, "(private)"),
            Audience::Speaker | Audience::Here => {}
        }
        if !message.title().is_empty() {
            self.line(tone.bold(), message.title());
        }
        for (index, line) in message.lines().iter().enumerate() {
            let headed = (self.colour == Colour::On).then(|| message.card_headed_by(index));
            let style = headed.flatten().map_or(ordinary, |card| style_of(card.tone()));
            line.iter().for_each(|span| self.span(span, style, *sent));
            self.written.push('\n');
        }
        for name in files {
            self.push(Style::new(), "Saved as ");
            self.line(STRONG, name);
        }
        if !message.footer().is_empty() {
            self.line(FAINT, message.footer());
        }
    }

    fn span(&mut self, span: &Span, ordinary: Style, now: Timestamp) {
        match span {
            Span::Strong(words) => self.push(ordinary.bold(), words),
            Span::Faint(words) => self.push(FAINT, words),
            // The tildes say it where there is no colour.
            Span::Struck(words) => self.push(FAINT.strikethrough(), &format!("~{words}~")),
            Span::Code(words) => self.push(CODE, words),
            Span::Good(words) => self.push(GOOD, words),
            Span::Bad(words) => self.push(BAD, words),
            Span::Mention(member) => self.push(LINK, &format!("@{}", member.as_str())),
            Span::Channel(channel) => self.push(LINK, &format!("#{channel}")),
            Span::Time(time) => self.push(ordinary, &relative(*time, now)),
            other => self.push(ordinary, other.words().unwrap_or_default()),
        }
    }
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Success => GOOD,
        Tone::Harm | Tone::Fumble => BAD,
        Tone::Crit => AnsiColor::BrightYellow.on_default(),
        Tone::Refusal => AnsiColor::Yellow.on_default(),
        _ => Style::new(),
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
    fn the_quick_search_finds_every_unsafe_character() {
        for character in '\0'..='\u{3000}' {
            let text = format!("{}{character}", "·".repeat(20));
            assert_eq!(has_unsafe(&text), is_unsafe(character));
        }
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
