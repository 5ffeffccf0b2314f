//! A reply while it is being written: a list of cards, with their secrets still in them.

mod buttons;
mod layout;
mod limit;

use std::fmt;

use volley_rules::internal::{self, Shown};
use volley_rules::{Line, MemberId, Span, Tone, Viewer};

pub(crate) use self::buttons::ValidFor;
use crate::controls::{Button, Menu};
use crate::hints;
use crate::message::File;

#[derive(Default)]
pub(crate) struct Reply {
    cards: Vec<Card>,
    /// The most striking tone of the first stretch of play that had any, such as a hit that won.
    tone: Tone,
    /// What had to be taken back before the command could run.
    preface: Vec<Line>,
    /// What had to be set up for it, in phrases that make one line.
    setup: Vec<Line>,
    /// What is posted after the result and is not logged.
    epilogue: Vec<Card>,
    /// Lines that spell buttons, for a front end that has none.
    spelt_buttons: Vec<Line>,
    /// Who must act. They are not logged.
    alerts: Vec<Line>,
    /// Lines for the log alone, where the channel gets a board that says the same.
    log_only: Vec<Line>,
    pub(crate) buttons: Vec<Button>,
    pub(crate) menus: Vec<Menu>,
    /// Whether the buttons under earlier messages are spent.
    pub(crate) spends_buttons: bool,
    /// Buttons for the private part of a reply that holds a secret.
    pub(crate) private_buttons: Vec<Button>,
    pings: Vec<MemberId>,
    pub(crate) files: Vec<File>,
    /// A link to the picture of whoever speaks.
    pub(crate) portrait: Option<String>,
}

/// One part of a reply, such as one unit's action.
#[derive(Default)]
pub(crate) struct Card {
    pub(crate) tone: Tone,
    pub(crate) headline: Option<Line>,
    pub(crate) lines: Vec<Line>,
    pub(crate) small_print: Vec<Line>,
    pub(crate) shown: Shown,
}

impl From<internal::Card> for Card {
    fn from(card: internal::Card) -> Self {
        let internal::Card { tone, headline, mut lines, small_print, hints, shown, .. } = card;
        lines.extend(hints.iter().map(hints::sentence));
        Self {
            tone,
            headline: (!headline.is_empty()).then_some(headline),
            lines,
            small_print,
            shown,
        }
    }
}

impl Card {
    pub(crate) fn into_lines(self) -> impl Iterator<Item = Line> {
        self.headline.into_iter().chain(self.lines).chain(self.small_print)
    }
}

impl Reply {
    pub(crate) fn titled(title: impl fmt::Display) -> Self {
        let mut reply = Self::default();
        reply.heading(title);
        reply
    }

    /// Begins a card. The first one's headline becomes the message's title.
    pub(crate) fn heading(&mut self, words: impl fmt::Display) {
        self.add(Card { headline: Some(Line::new().strong(words)), ..Card::default() });
    }

    /// Begins a card that has no headline.
    pub(crate) fn paragraph(&mut self) {
        self.add(Card::default());
    }

    pub(crate) fn add(&mut self, card: Card) {
        self.cards.push(card);
    }

    /// Adds what the rules tell. What has no headline of its own goes on with the current card.
    pub(crate) fn tell(&mut self, cards: Vec<Card>) {
        if self.cards.iter().all(|card| card.tone == Tone::Neutral) {
            // The colour of a reserve's fall would tell of it.
            let is_open = |card: &&Card| {
                card.headline.as_ref().is_none_or(|it| it.is_seen_by(&Viewer::Public))
            };
            self.tone =
                cards.iter().filter(is_open).map(|card| card.tone).max().unwrap_or_default();
        }
        for card in cards {
            if card.headline.is_some() {
                self.add(card);
            } else {
                let current = self.current();
                current.tone = current.tone.max(card.tone);
                current.lines.extend(card.lines);
                current.small_print.extend(card.small_print);
            }
        }
    }

    /// Adds a member's own words, as a card with a line for each of theirs.
    pub(crate) fn tell_prose(&mut self, prose: &str) {
        let lines = prose.lines().map(|line| Line::from(line.trim())).collect();
        self.add(Card { lines, ..Card::default() });
    }

    /// All that its message would say.
    pub(crate) fn into_lines(self) -> impl Iterator<Item = Line> {
        self.cards.into_iter().filter(|card| card.shown != Shown::InLog).flat_map(Card::into_lines)
    }

    /// Adds another reply's cards.
    pub(crate) fn append(&mut self, more: Self) {
        self.cards.extend(more.cards);
    }

    /// Adds a line to the current card.
    pub(crate) fn say(&mut self, line: impl Into<Line>) {
        self.current().lines.push(line.into());
    }

    pub(crate) fn extend(&mut self, lines: impl IntoIterator<Item = Line>) {
        lines.into_iter().for_each(|line| self.say(line));
    }

    pub(crate) fn small_print(&mut self, line: Line) {
        self.current().small_print.push(line);
    }

    /// Gives the current card a tone, unless it has a more striking one.
    pub(crate) fn raise_tone(&mut self, tone: Tone) {
        let card = self.current();
        card.tone = card.tone.max(tone);
    }

    /// Adds lines that come before all others, under the title.
    pub(crate) fn tell_setup(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.preface.extend(lines);
    }

    /// Adds a phrase to the line that says what was set up.
    pub(crate) fn note_setup(&mut self, phrase: impl Into<Line>) {
        self.setup.push(phrase.into());
    }

    /// Adds a line that only a reader with no buttons needs.
    pub(crate) fn spell_buttons(&mut self, line: Line) {
        self.spelt_buttons.push(line);
    }

    /// Says who must act.
    pub(crate) fn alert(&mut self, line: Line) {
        self.alerts.push(line);
    }

    /// Adds small print that is posted and not logged.
    pub(crate) fn add_footnote(&mut self, line: Line) {
        self.add_epilogue(Card { small_print: vec![line], ..Card::default() });
    }

    /// The place of the next card to be added.
    pub(crate) fn next_card(&self) -> usize {
        self.cards.len()
    }

    /// Adds a line to the card at this place, if there is one.
    pub(crate) fn say_on(&mut self, card: usize, line: Line) {
        self.cards.get_mut(card).map(|card| card.lines.push(line)).unwrap_or_default();
    }

    /// Adds small print to the card at this place, if there is one.
    pub(crate) fn small_print_on(&mut self, card: usize, line: Line) {
        self.cards.get_mut(card).map(|card| card.small_print.push(line)).unwrap_or_default();
    }

    /// Adds to the headline of the card at this place, if it has one.
    pub(crate) fn extend_headline(&mut self, card: usize, more: Line) {
        if let Some(headline) = self.cards.get_mut(card).and_then(|card| card.headline.as_mut()) {
            *headline = std::mem::take(headline).then(more);
        }
    }

    /// Makes a card that is only a headline into small print on the next, whose verdict matters more.
    pub(crate) fn demote(&mut self, card: usize, to: Line) {
        if let Some([bare, next]) = self.cards.get_mut(card..card + 2)
            && bare.lines.is_empty()
            && next.headline.is_some()
        {
            next.small_print.insert(0, to);
            self.cards.remove(card);
        }
    }

    /// Whether the log has cards that the message only sums up.
    pub(crate) fn is_folded(&self) -> bool {
        self.cards.iter().any(|card| card.shown == Shown::InLog)
    }

    pub(crate) fn add_epilogue(&mut self, card: Card) {
        self.epilogue.push(card);
    }

    pub(crate) fn log_only(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.log_only.extend(lines);
    }

    /// Has the member's mentions ping no one: they have just been here.
    pub(crate) fn spare(&mut self, member: &MemberId) {
        self.pings.retain(|pinged| pinged != member);
    }

    /// A mention that pings. Its line is shown with the alerts, so it must make sense by itself.
    pub(crate) fn ping(&mut self, member: &MemberId) -> Span {
        if !self.pings.contains(member) {
            self.pings.push(member.clone());
        }
        Span::Mention(member.clone())
    }

    /// Makes every card so far a secret of the GMs and `keeper`.
    pub(crate) fn conceal(&mut self, keeper: &MemberId) {
        for card in &mut self.cards {
            for line in card.headline.iter_mut().chain(&mut card.lines).chain(&mut card.small_print)
            {
                *line = Line::new().secret(Some(keeper), std::mem::take(line), Line::new());
            }
        }
    }

    /// Whether the command itself has had nothing to say.
    pub(crate) fn is_empty(&self) -> bool {
        self.cards.is_empty() && self.log_only.is_empty()
    }

    fn current(&mut self) -> &mut Card {
        if self.cards.last().is_none_or(|card| card.shown != Shown::Everywhere) {
            self.paragraph();
        }
        let last = self.cards.len() - 1;
        &mut self.cards[last]
    }
}
