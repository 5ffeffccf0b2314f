//! Laying a reply out: the one place where it is filtered for its readers.

use std::ops::Range;

use volley_rules::internal::Shown;
use volley_rules::{Line, MemberId, Span, Tone, Viewer};

use super::{Card, Reply};
use crate::controls::Button;
use crate::message::{CardOutline, Headline, Message};
use crate::text::plain;

const MAX_BUTTONS: usize = 25;
const AND_THEN: &str = " · ";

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
        let mut page = Page::new(viewer, &self.pings);
        self.rows().for_each(|row| page.add(row));
        page.alerts.extend(self.alerts.iter().map(|line| line.show(viewer)));
        let message = page.finish(&self.spelt_buttons, footer, &self.buttons)?;
        Some(Message {
            tone: message.tone.max(self.tone),
            menus: self.menus.clone(),
            spends_buttons: self.spends_buttons,
            pings: self.pings.clone(),
            files: self.files.clone(),
            portrait: self.portrait.clone(),
            ..message
        })
    }

    /// Only the title, and the lines in which `viewer` reads more than the channel does.
    pub(crate) fn private_message(&self, viewer: &Viewer, footer: &str) -> Option<Message> {
        let (mut page, mut rows) = (Page::new(viewer, &[]), self.rows());
        let first = rows.next();
        let rows = first.into_iter().chain(rows.filter(|row| row.has_secret_for(viewer)));
        rows.for_each(|row| page.add(row));
        page.finish(&[], footer, &self.private_buttons)
    }

    /// Whether `viewer` would read anything that the channel would not.
    pub(crate) fn holds_secrets_for(&self, viewer: &Viewer) -> bool {
        self.rows().any(|row| row.has_secret_for(viewer))
    }

    /// Whether the channel would read anything at all.
    pub(crate) fn is_public(&self) -> bool {
        self.rows().any(|row| row.line.is_seen_by(&Viewer::Public))
    }

    /// Its lines, for the log, and those of them that only spell out what another line sums up.
    pub(crate) fn into_log(mut self) -> (Vec<Line>, Range<usize>) {
        // The summary of a folded round is not logged, so there the parts are all that is told.
        let is_folded = self.cards.iter().any(|card| card.shown == Shown::InMessage);
        self.cards.retain(|card| card.shown != Shown::InMessage);
        let title = self.cards.first_mut().and_then(|card| card.headline.take());
        let is_said = |line: &Line| !line.is_empty();
        let mut lines: Vec<Line> = title.into_iter().chain(self.preface).filter(is_said).collect();
        let mut details = 0..0;
        for card in self.cards {
            let (start, is_detail) = (lines.len(), card.shown == Shown::InLog && !is_folded);
            lines.extend(card.into_lines().filter(is_said));
            if is_detail && (details.is_empty() || details.end == start) {
                details = if details.is_empty() { start } else { details.start }..lines.len();
            }
        }
        let setup = Line::join(self.setup, AND_THEN);
        lines.extend([setup].into_iter().chain(self.log_only).filter(is_said));
        (lines, details)
    }

    /// The cards, with the preface under the title, and then the set-up and the epilogue.
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let shown = self.cards.iter().filter(|card| card.shown != Shown::InLog);
        let mut cards = shown.zip(0..).flat_map(|(card, number)| card.rows(number)).peekable();
        let title = cards.next_if(|row| row.part == Part::Headline);
        let (tone, after) = (title.map(|row| row.tone).unwrap_or_default(), self.cards.len() + 1);
        let preface =
            self.preface.iter().map(move |line| Row { card: 0, tone, part: Part::Line, line });
        let setup = self.setup.iter().map(move |line| Row {
            card: after,
            tone: Tone::Neutral,
            part: Part::SmallPrint,
            line,
        });
        let epilogue =
            self.epilogue.iter().zip(after + 1..).flat_map(|(card, number)| card.rows(number));
        title.into_iter().chain(preface).chain(cards).chain(setup).chain(epilogue)
    }
}

impl Card {
    fn rows(&self, number: usize) -> impl Iterator<Item = Row<'_>> {
        let row = move |part: Part| move |line| Row { card: number, tone: self.tone, part, line };
        let headline = self.headline.iter().map(row(Part::Headline));
        let lines = self.lines.iter().map(row(Part::Line));
        headline.chain(lines).chain(self.small_print.iter().map(row(Part::SmallPrint)))
    }
}

impl Row<'_> {
    fn has_secret_for(&self, viewer: &Viewer) -> bool {
        self.line.has_secrets() && self.line.show(viewer) != self.line.show(&Viewer::Public)
    }
}

/// A message that is being laid out for one reader.
struct Page<'a> {
    viewer: &'a Viewer,
    pings: &'a [MemberId],
    message: Message,
    alerts: Vec<Vec<Span>>,
    /// The number of the last card of which anything is shown.
    current: Option<usize>,
    /// The number of the last card whose headline is kept from the reader.
    secret: Option<usize>,
}

impl<'a> Page<'a> {
    fn new(viewer: &'a Viewer, pings: &'a [MemberId]) -> Self {
        let (message, alerts) = (Message::default(), Vec::new());
        Self { viewer, pings, message, alerts, current: None, secret: None }
    }

    fn add(&mut self, row: Row<'_>) {
        let spans = row.line.show(self.viewer);
        if row.line.is_empty() {
            return self.end_paragraph();
        }
        if spans.is_empty() {
            self.secret = if row.part == Part::Headline { Some(row.card) } else { self.secret };
            return;
        }
        if spans.iter().any(|span| matches!(span, Span::Mention(it) if self.pings.contains(it))) {
            return self.alerts.push(spans);
        }
        if self.current.replace(row.card) != Some(row.card) {
            // Small print by itself is a footnote to the card before.
            if row.part != Part::SmallPrint {
                self.end_paragraph();
            }
            // The colour of a secret roll would tell how it went.
            let tone = if self.secret == Some(row.card) { Tone::Neutral } else { row.tone };
            self.message.cards.push(CardOutline { tone, ..CardOutline::default() });
        }
        let Message { title, lines, cards, .. } = &mut self.message;
        let (is_first, index) = (cards.len() == 1, lines.len());
        let Some(outline) = cards.last_mut() else { return };
        match (row.part, lines.last_mut()) {
            (Part::Headline, _) if is_first => {
                return (outline.headline, *title) = (Some(Headline::Title), plain(&spans));
            }
            (Part::Headline, _) => outline.headline = Some(Headline::Line(index)),
            (Part::Line, _) => extend_to(&mut outline.lines, index),
            (Part::SmallPrint, Some(last))
                if !outline.small_print.is_empty() && is_phrase(last) && is_phrase(&spans) =>
            {
                return run_on(last, spans);
            }
            (Part::SmallPrint, _) => extend_to(&mut outline.small_print, index),
        }
        lines.push(spans);
    }

    fn end_paragraph(&mut self) {
        if self.message.lines.last().is_some_and(|last| !last.is_empty()) {
            self.message.lines.push(Vec::new());
        }
    }

    /// The first card that has a tone gives it to the message.
    fn finish(mut self, spelt: &[Line], footer: &str, buttons: &[Button]) -> Option<Message> {
        if self.message.cards.is_empty() && self.alerts.is_empty() {
            return None;
        }
        self.message.lines.extend(spelt.iter().map(|line| line.show(self.viewer)));
        self.end_paragraph();
        let Self { mut message, mut alerts, .. } = self;
        if !alerts.is_empty() {
            message.alerts = message.lines.len()..message.lines.len() + alerts.len();
            message.lines.append(&mut alerts);
        }
        message.lines.pop_if(|last| last.is_empty());
        message.footer = footer.to_owned();
        let mut tones = message.cards.iter().map(|card| card.tone);
        message.tone = tones.find(|tone| *tone != Tone::Neutral).unwrap_or_default();
        for button in buttons {
            if message.buttons.len() < MAX_BUTTONS
                && message.buttons.iter().all(|other| other.id != button.id)
            {
                message.buttons.push(button.clone());
            }
        }
        Some(message)
    }
}

/// Phrases of small print share a line, and a sentence has one of its own.
fn is_phrase(spans: &[Span]) -> bool {
    !spans.last().and_then(Span::words).is_some_and(|words| words.ends_with('.'))
}

fn run_on(line: &mut Vec<Span>, more: Vec<Span>) {
    for span in [Span::Faint(AND_THEN.to_owned())].into_iter().chain(more) {
        match (line.last_mut(), span) {
            (Some(Span::Faint(last)), Span::Faint(words)) => last.push_str(&words),
            (_, span) => line.push(span),
        }
    }
}

fn extend_to(lines: &mut Range<usize>, index: usize) {
    *lines = if Range::is_empty(lines) { index } else { lines.start }..index + 1;
}
