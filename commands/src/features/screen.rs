//! Fitting a reply to one screen of a phone, 390 by 700 px, with the rest behind buttons.
//!
//! Heights are counted in rows of text. They are worked out from what the reader may see, so that
//! where a page breaks tells of no secret.

use volley_rules::{Line, Refusal, Span, Viewer};

use crate::controls::Button;
use crate::error::refuse;
use crate::reply::{Reply, ValidFor};

/// The rows for a card's title, its lines and its buttons, once Discord has had its share.
pub(crate) const ROWS: usize = 28;

/// The rows that one row of buttons takes.
pub(crate) const BUTTON_ROWS: usize = 2;

/// The width of a row, in tenths of the font's size.
const WIDTH: usize = 200;

/// The padding of a button, and the gap to the next.
const BUTTON_MARGIN: usize = 24;

pub(crate) const PAGE: &str = "page";

/// A long reply, as groups of lines that are best kept together.
pub(crate) struct Pages<'a> {
    pub(crate) title: String,
    pub(crate) groups: Vec<Vec<Line>>,
    /// The line that shows it, to which a page's number can be added.
    pub(crate) line: String,
    /// Buttons for every page, after those that turn it.
    pub(crate) buttons: Vec<Button>,
    pub(crate) viewer: &'a Viewer,
}

impl<'a> Pages<'a> {
    pub(crate) fn new(
        title: impl Into<String>,
        line: impl Into<String>,
        lines: impl IntoIterator<Item = Line>,
        viewer: &'a Viewer,
    ) -> Self {
        let groups = lines.into_iter().map(|line| vec![line]).collect();
        Self { title: title.into(), groups, line: line.into(), buttons: Vec::new(), viewer }
    }

    /// The page with this number, or the last.
    pub(crate) fn show(self, number: usize) -> Reply {
        let labels = self.buttons.iter().map(Button::label);
        let room = ROWS.saturating_sub(title_rows(&self.title));
        let alone = room.saturating_sub(button_rows(labels.clone()));
        let among_others =
            room.saturating_sub(1 + button_rows(["Back", "More"].into_iter().chain(labels)));
        let height: usize = self.groups.iter().map(|group| height(group, self.viewer)).sum();
        let mut pages =
            paginate(self.groups, self.viewer, if height <= alone { alone } else { among_others });

        let (count, number) = (pages.len(), number.clamp(1, pages.len()));
        let mut reply = Reply::titled(&self.title);
        reply.extend(pages.swap_remove(number - 1));
        if count > 1 {
            reply.small_print(Line::new().faint(format!("Page {number} of {count}")));
        }
        for (label, page) in [("Back", number - 1), ("More", number + 1)] {
            let line = format!("{} {PAGE} {page}", self.line);
            reply.buttons.extend(button(label, &line).filter(|_| (1..=count).contains(&page)));
        }
        reply.buttons.extend(self.buttons);
        reply
    }
}

/// A button that runs `line` whenever it is pressed.
pub(crate) fn button(label: &str, line: &str) -> Option<Button> {
    ValidFor::Always.button(label, line, line)
}

/// A text without the `page 2` that ends it, and that number, or else 1.
pub(crate) fn split_page(text: &str) -> (&str, usize) {
    let split = || {
        let (before, number) = text.rsplit_once(char::is_whitespace)?;
        let before = before.trim_end();
        let (rest, word) = before.rsplit_once(char::is_whitespace).unwrap_or(("", before));
        word.eq_ignore_ascii_case(PAGE).then_some((rest.trim_end(), number.parse().ok()?))
    };
    split().unwrap_or((text, 1))
}

/// The page that the text of a list's command asks for.
pub(crate) fn page_alone(text: &str) -> Result<usize, Refusal> {
    match (split_page(text), text.parse()) {
        (_, Ok(number)) | (("", number), _) => Ok(number),
        _ => refuse!("This list takes only the number of a page, such as 2."),
    }
}

/// The rows that some lines take for `viewer`.
pub(crate) fn height(lines: &[Line], viewer: &Viewer) -> usize {
    let rows = |line: &Line| if line.is_empty() { 1 } else { rows(&line.show(viewer)) };
    lines.iter().map(rows).sum()
}

/// The rows that a reply of one card takes for `viewer`.
pub(crate) fn reply_height(reply: &Reply, viewer: &Viewer) -> usize {
    let lines = reply.message(viewer, "").map_or(0, |message| {
        title_rows(message.title())
            + message.lines().iter().map(|it| rows(it).max(1)).sum::<usize>()
    });
    lines + button_rows(reply.buttons.iter().map(Button::label))
}

/// As much of a line as fits `room` rows, ending in an ellipsis if that is not all.
pub(crate) fn clipped(line: &Line, viewer: &Viewer, room: usize) -> Line {
    let mut pieces = pieces(line, viewer, room).into_iter();
    let first = pieces.next().unwrap_or_default();
    first.text(if pieces.next().is_some() { "…" } else { "" })
}

/// At least one page, each of at most `room` rows.
pub(crate) fn paginate(groups: Vec<Vec<Line>>, viewer: &Viewer, room: usize) -> Vec<Vec<Line>> {
    let (mut pages, mut page, mut taken, room) = (Vec::new(), Vec::new(), 0, room.max(4));
    for group in groups {
        let whole = Some(height(&group, viewer)).filter(|rows| *rows <= room);
        let lines = group.iter().flat_map(|line| pieces(line, viewer, room));
        for (index, line) in lines.enumerate() {
            let rows = height(std::slice::from_ref(&line), viewer);
            if taken + whole.filter(|_| index == 0).unwrap_or(rows) > room && !page.is_empty() {
                pages.push(std::mem::take(&mut page));
                taken = 0;
            }
            if !line.is_empty() || !page.is_empty() {
                taken += rows;
                page.push(line);
            }
        }
    }
    if !page.is_empty() || pages.is_empty() {
        pages.push(page);
    }
    pages
}

/// A line in pieces of at most `room` rows. Only `viewer` may be shown them.
fn pieces(line: &Line, viewer: &Viewer, room: usize) -> Vec<Line> {
    let spans = line.show(viewer);
    if rows(&spans) <= room {
        return Vec::from_iter((line.is_empty() || !spans.is_empty()).then(|| line.clone()));
    }
    let (mut pieces, mut piece, mut cursor) = (Vec::new(), Vec::<Span>::new(), Cursor::default());
    for word in spans.iter().flat_map(words) {
        if cursor.advance(&word) > room {
            pieces.push(std::mem::take(&mut piece));
            cursor = Cursor::default();
            cursor.advance(&word);
        }
        match piece
            .last_mut()
            .filter(|last| std::mem::discriminant(*last) == std::mem::discriminant(&word))
        {
            Some(last) if word.words().is_some() => {
                *last =
                    restyled(last, [last.words(), word.words()].into_iter().flatten().collect());
            }
            _ => piece.push(word),
        }
    }
    pieces.push(piece);
    pieces.into_iter().map(|spans| spans.into_iter().fold(Line::new(), Line::span)).collect()
}

/// A span as words, each with the space after it. One that is wider than a row is cut.
fn words(span: &Span) -> Vec<Span> {
    let Some(text) = span.words() else { return vec![span.clone()] };
    let mut words = Vec::new();
    for word in text.split_inclusive(' ') {
        let (mut start, mut taken) = (0, 0);
        for (at, letter) in word.char_indices() {
            if taken + width(letter, span) > WIDTH {
                words.push(restyled(span, word[start..at].to_owned()));
                (start, taken) = (at, 0);
            }
            taken += width(letter, span);
        }
        words.push(restyled(span, word[start..].to_owned()));
    }
    words
}

fn restyled(like: &Span, words: String) -> Span {
    match like {
        Span::Strong(_) => Span::Strong(words),
        Span::Faint(_) => Span::Faint(words),
        Span::Struck(_) => Span::Struck(words),
        Span::Code(_) => Span::Code(words),
        Span::Good(_) => Span::Good(words),
        Span::Bad(_) => Span::Bad(words),
        _ => Span::Plain(words),
    }
}

/// Where the next word would go.
#[derive(Default)]
struct Cursor {
    full_rows: usize,
    taken: usize,
}

impl Cursor {
    /// Moves past a word, and gives the rows that are then in use.
    fn advance(&mut self, word: &Span) -> usize {
        // A time, a member or a channel, which each reader's client spells.
        let text = word.words().unwrap_or("twenty minutes");
        let measure = |text: &str| text.chars().map(|letter| width(letter, word)).sum::<usize>();
        if self.taken + measure(text.trim_end()) > WIDTH && self.taken > 0 {
            (self.full_rows, self.taken) = (self.full_rows + 1, 0);
        }
        self.taken += measure(text);
        self.full_rows + 1
    }
}

fn rows(spans: &[Span]) -> usize {
    let mut cursor = Cursor::default();
    spans.iter().flat_map(words).map(|word| cursor.advance(&word)).last().unwrap_or(0)
}

fn title_rows(title: &str) -> usize {
    // It is set a seventh larger.
    let larger = format!("{title}{}", "n".repeat(title.chars().count() / 7));
    rows(&[Span::Strong(larger)])
}

pub(crate) fn button_rows<'l>(labels: impl IntoIterator<Item = &'l str>) -> usize {
    let (mut rows, mut taken, style) = (0, 0, Span::Plain(String::new()));
    for (index, label) in labels.into_iter().enumerate() {
        let size = BUTTON_MARGIN + label.chars().map(|it| width(it, &style)).sum::<usize>();
        // Discord starts a new row after five, and a row of buttons is wider than one of text.
        if index % 5 == 0 || taken + size > WIDTH + BUTTON_MARGIN {
            (rows, taken) = (rows + BUTTON_ROWS, 0);
        }
        taken += size;
    }
    rows
}

/// In tenths of the font's size, for a font on the wide side.
fn width(letter: char, style: &Span) -> usize {
    let plain = match letter {
        _ if letter.is_ascii() && matches!(style, Span::Code(_)) => 6,
        ' ' | '\u{a0}' | 'i' | 'j' | 'l' | '.' | ',' | '\'' | ':' | ';' | '·' => 3,
        'f' | 'r' | 't' | 'I' | '-' | '/' | '(' | ')' | '[' | ']' | '!' => 4,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 10,
        'A'..='Z' | '+' | '=' | '#' | '<' | '>' | '&' => 8,
        _ if letter < '\u{2000}' => 6,
        _ => 12,
    };
    plain + usize::from(matches!(style, Span::Strong(_) | Span::Good(_) | Span::Bad(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::plain;

    #[test]
    fn pages_fit_their_room_and_lose_no_letter() {
        let lines =
            [Line::from("word ".repeat(400)), Line::new().code("W".repeat(900)), "end".into()];
        let text = |lines: &[Line]| -> String {
            lines.iter().map(|line| plain(&line.show(&Viewer::Public))).collect()
        };
        let pages = paginate(vec![lines.to_vec()], &Viewer::Public, 10);
        assert!(pages.len() > 8 && pages.iter().all(|page| height(page, &Viewer::Public) <= 10));
        assert_eq!(text(&pages.concat()), text(&lines));
    }

    #[test]
    fn only_a_closing_page_is_split_off() {
        assert_eq!(split_page("titan  Page 2"), ("titan", 2));
        assert_eq!(split_page("page 3"), ("", 3));
        assert_eq!(split_page("rampage 3"), ("rampage 3", 1));
        assert_eq!(split_page("page"), ("page", 1));
    }
}
