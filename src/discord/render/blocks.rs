//! A message's cards as blocks of markdown, each short enough for one embed or one message.

use std::borrow::Cow;

use volley_commands::{MemberId, Message, Span, Tone};

use super::{Look, markdown};

/// A card, or a part of a long one.
#[derive(Default)]
pub struct Block {
    /// Plain text. In plain messages it is in the body instead.
    pub title: String,
    pub body: String,
    pub tone: Tone,
}

/// Packs lines into blocks. Only a line that is longer than a block is split.
pub struct Blocks<'a> {
    message: &'a Message,
    look: Look,
    limit: usize,
    blocks: Vec<Block>,
    /// The length of the last block's body.
    used: usize,
    line: markdown::Line,
    /// The members in the cards whose names are not known.
    pub strangers: Vec<&'a MemberId>,
}

impl<'a> Blocks<'a> {
    pub fn new(message: &'a Message, look: Look, limit: usize) -> Self {
        let (blocks, line, strangers) = Default::default();
        Self { message, look, limit, blocks, used: 0, line, strangers }
    }

    pub fn add_cards(&mut self) {
        for card in self.message.cards() {
            let title = card.headline();
            if self.look == Look::Plain {
                if !title.is_empty() || !card.lines().is_empty() {
                    self.add_text("");
                }
                if !title.is_empty() {
                    self.add_line(&[Span::Strong(title)]);
                }
            } else if !title.is_empty() || self.blocks.is_empty() || card.tone() != Tone::Neutral {
                self.blocks.push(Block { title, body: String::new(), tone: card.tone() });
                self.used = 0;
            } else if !card.lines().is_empty() {
                self.add_text("");
            }
            for (lines, is_small) in [(card.lines(), false), (card.small_print(), true)] {
                for spans in lines {
                    let spans = self.named(spans);
                    if is_small { self.add_small(&spans) } else { self.add_line(&spans) }
                }
            }
        }
    }

    pub fn add_line(&mut self, spans: &[Span]) {
        self.line.set(spans);
        self.add_current();
    }

    pub fn add_small(&mut self, spans: &[Span]) {
        if !spans.is_empty() {
            self.line.set_small(spans);
            self.add_current();
        }
    }

    /// Adds a line that is markdown already.
    pub fn add_text(&mut self, text: &str) {
        self.push(text, true);
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.blocks.iter_mut().for_each(|block| block.body.truncate(block.body.trim_end().len()));
        self.blocks.retain(|block| !block.body.is_empty() || !block.title.trim().is_empty());
        self.blocks
    }

    /// A reader's client may show a mention in an embed as a bare number, so a card has a name.
    fn named(&mut self, spans: &'a [Span]) -> Cow<'a, [Span]> {
        if !spans.iter().any(|span| matches!(span, Span::Mention(_))) {
            return Cow::Borrowed(spans);
        }
        let name = |span: &'a Span| match span {
            Span::Mention(member) => match (self.message.name_of(member), self.look) {
                (Some(name), _) => Span::Strong(name.to_owned()),
                (None, Look::Plain) => span.clone(),
                (None, Look::Cards) => {
                    self.strangers.extend((!self.strangers.contains(&member)).then_some(member));
                    Span::Plain(match self.strangers.iter().position(|it| *it == member) {
                        Some(place @ 1..) => format!("member {} above", place + 1),
                        _ => "the member above".to_owned(),
                    })
                }
            },
            _ => span.clone(),
        };
        spans.iter().map(name).collect()
    }

    fn add_current(&mut self) {
        let line = std::mem::take(&mut self.line);
        if markdown::length(line.text()) <= self.limit {
            self.push(line.text(), true);
        } else {
            line.pieces().enumerate().for_each(|(index, piece)| self.push(piece, index == 0));
        }
        self.line = line;
    }

    fn push(&mut self, text: &str, starts_line: bool) {
        let mut line_break = if starts_line && self.used > 0 { "\n" } else { "" };
        let length = markdown::length(text);
        if self.blocks.is_empty() || self.used + line_break.len() + length > self.limit {
            let tone = self.blocks.last().map(|block| block.tone).unwrap_or_default();
            self.blocks.push(Block { tone, ..Block::default() });
            (self.used, line_break) = (0, "");
        }
        self.used += line_break.len() + length;
        if let Some(block) = self.blocks.last_mut() {
            block.body.extend([line_break, text]);
        }
    }
}
