//! What the narrator makes. Callers lay cards out, and never need to read their words.

use crate::model::event::{Change, Verdict};
use crate::refusal::Hint;
use crate::{Line, Tone, UnitId};

/// One thing that happened, such as a unit's action or the end of a fight.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// How it went, if it could go well or badly.
    pub verdict: Option<Verdict>,
    /// The unit that it is about, if it is about one.
    pub unit: Option<UnitId>,
    /// It is empty on a card that only carries on from what its caller has said.
    pub headline: Line,
    /// What happened.
    pub lines: Vec<Line>,
    /// What few readers need.
    pub small_print: Vec<Line>,
    /// What it has made possible.
    pub hints: Vec<Hint>,
}

/// What a stretch of play came to.
#[derive(Clone, Debug, Default)]
pub struct Story {
    /// In order.
    pub cards: Vec<Card>,
    /// The damage, healing and effects, which can be reversed.
    pub changes: Vec<Change>,
    /// The units whose turns began.
    pub came_up: Vec<UnitId>,
}

impl Story {
    /// The colour of its most striking card.
    pub fn tone(&self) -> Tone {
        self.cards.iter().map(Card::tone).max().unwrap_or_default()
    }
}

impl Card {
    /// The colour of its verdict.
    pub fn tone(&self) -> Tone {
        match self.verdict {
            None => Tone::Neutral,
            Some(Verdict::Failure | Verdict::Miss) => Tone::Failure,
            Some(Verdict::Success | Verdict::Hit) => Tone::Success,
            Some(Verdict::Fumble | Verdict::Defeat) => Tone::Fumble,
            Some(Verdict::Crit | Verdict::Victory) => Tone::Crit,
        }
    }
}
