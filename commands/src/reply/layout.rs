//! Laying a reply out: the one place where it is filtered for its readers.

use std::ops::Range;

use volley_rules::{Line, Tone, Viewer};

use super::{Card, Reply};
use crate::message::{Button, CardOutline, Headline, Message};
use crate::text::plain;

const MAX_BUTTONS: usize = 25;

/// One line of a reply, in the order of reading.
#[derive(Clone, Copy)]
struct Row<'a> {
    /// Tells the rows of one card from those of the next.
    card: usize,
    tone: Tone,
    part: Part,
    line: &'a Line,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Headline,
    Line,
    SmallPrint,
}

impl Reply {
    /// The message that `viewer` may read, unless that is nothing.
    pub(crate) fn message(&self, viewer: &Viewer, footer: &str) -> Option<Message> {
        let message = lay_out(self.rows(), viewer, footer, &self.buttons)?;
        let tone = message.tone.max(self.tone);
        Some(Message { tone, pings: self.pings.clone(), files: self.files.clone(), ..message })
    }

    /// Only the title, and the lines in which `viewer` reads more than the channel does.
    pub(crate) fn private_message(&self, viewer: &Viewer, footer: &str) -> Option<Message> {
        let mut rows = self.rows();
        let first = rows.next();
        let rows = first.into_iter().chain(rows.filter(|row| row.has_secret_for(viewer)));
        lay_out(rows, viewer, footer, &self.private_buttons)
    }

    /// Whether `viewer` would read anything that the channel would not.
    pub(crate) fn holds_secrets_for(&self, viewer: &Viewer) -> bool {
        self.rows().any(|row| row.has_secret_for(viewer))
    }

    /// Whether the channel would read anything at all.
    pub(crate) fn is_public(&self) -> bool {
        self.rows().any(|row| row.line.is_seen_by(&Viewer::Public))
    }

    /// Its lines, for the log.
    pub(crate) fn into_log(mut self) -> Vec<Line> {
        let title = self.cards.first_mut().and_then(|card| card.headline.take());
        let cards = self.cards.into_iter().flat_map(Card::into_lines);
        let lines = title.into_iter().chain(self.setup).chain(cards).chain(self.log_only);
        lines.filter(|line| !line.is_empty()).collect()
    }

    /// The title, then what was set up, and then the rest of the cards.
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let mut cards = self
            .cards
            .iter()
            .chain(&self.epilogue)
            .zip(1..)
            .flat_map(|(card, number)| {
                let row =
                    move |part: Part| move |line| Row { card: number, tone: card.tone, part, line };
                let headline = card.headline.iter().map(row(Part::Headline));
                let lines = card.lines.iter().map(row(Part::Line));
                headline.chain(lines).chain(card.small_print.iter().map(row(Part::SmallPrint)))
            })
            .peekable();
        let title = cards.next_if(|row| row.part == Part::Headline);
        let setup = self.setup.iter().map(|line| Row {
            card: 0,
            tone: Tone::Neutral,
            part: Part::Line,
            line,
        });
        title.into_iter().chain(setup).chain(cards)
    }
}

impl Row<'_> {
    fn has_secret_for(&self, viewer: &Viewer) -> bool {
        self.line.has_secrets() && self.line.show(viewer) != self.line.show(&Viewer::Public)
    }
}

/// Cards are parted by blank lines, and the first that has a tone gives it to the message.
fn lay_out<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    viewer: &Viewer,
    footer: &str,
    buttons: &[Button],
) -> Option<Message> {
    let mut message = Message::default();
    // The number of each card in `message.cards`, of the one being read, and of one that is secret.
    let (mut shown, mut current, mut secret): (Vec<usize>, _, _) = (Vec::new(), None, None);
    for row in rows {
        let spans = row.line.show(viewer);
        let is_blank = row.line.is_empty();
        if spans.is_empty() && !is_blank {
            secret = if row.part == Part::Headline { Some(row.card) } else { secret };
            continue;
        }
        let starts_card = current.replace(row.card) != Some(row.card);
        if (starts_card || is_blank) && message.lines.last().is_some_and(|last| !last.is_empty()) {
            message.lines.push(Vec::new());
        }
        if is_blank {
            continue;
        }
        let position = shown.iter().rposition(|card| *card == row.card).unwrap_or_else(|| {
            // The colour of a secret roll would tell how it went.
            let tone = if secret == Some(row.card) { Tone::Neutral } else { row.tone };
            message.cards.push(CardOutline { tone, ..CardOutline::default() });
            shown.push(row.card);
            shown.len() - 1
        });
        let (outline, index) = (&mut message.cards[position], message.lines.len());
        match row.part {
            Part::Headline if position == 0 => {
                (outline.headline, message.title) = (Some(Headline::Title), plain(&spans));
                continue;
            }
            Part::Headline => outline.headline = Some(Headline::Line(index)),
            Part::Line => extend_to(&mut outline.lines, index),
            Part::SmallPrint => extend_to(&mut outline.small_print, index),
        }
        message.lines.push(spans);
    }
    if shown.is_empty() {
        return None;
    }
    message.lines.pop_if(|last| last.is_empty());
    message.footer = footer.to_owned();
    message.tone = message
        .cards
        .iter()
        .map(|card| card.tone)
        .find(|tone| *tone != Tone::Neutral)
        .unwrap_or_default();
    for button in buttons {
        if message.buttons.len() < MAX_BUTTONS
            && message.buttons.iter().all(|other| other.id != button.id)
        {
            message.buttons.push(button.clone());
        }
    }
    Some(message)
}

fn extend_to(lines: &mut Range<usize>, index: usize) {
    *lines = if Range::is_empty(lines) { index } else { lines.start }..index + 1;
}
