//! What the narrator makes. Callers lay cards out, and never need to read their words.

use crate::model::event::{Change, Verdict};
use crate::refusal::Hint;
use crate::{Line, Tone, UnitId};

/// One thing that happened, such as a unit's action or the end of a fight.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// How it went for its unit, if it could go well or badly.
    pub verdict: Option<Verdict>,
    /// How it went for the players.
    pub tone: Tone,
    /// The unit that it is about, if it is about one.
    pub unit: Option<UnitId>,
    /// It is empty on a card that only carries on from what its caller has said.
    pub headline: Line,
    /// What happened.
    pub lines: Vec<Line>,
    /// The working, and whatever else few readers need.
    pub small_print: Vec<Line>,
    /// What it has made possible.
    pub hints: Vec<Hint>,
    /// Where it belongs.
    pub shown: Shown,
    /// Whether it only announces an attack, which is settled later.
    pub is_declaration: bool,
}

/// Where a card is read. A long automatic round is posted folded, and logged in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shown {
    /// In the message and in the log.
    #[default]
    Everywhere,
    /// Another card sums it up.
    InLog,
    /// It sums up others.
    InMessage,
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
    /// The units that fell, even if they have since recovered.
    pub fell: Vec<UnitId>,
    /// The units that lost a turn to an effect that will run out, once for each turn.
    pub held_up: Vec<UnitId>,
}

impl Story {
    /// Its most striking verdict, as a tone from the side of whoever acted.
    pub fn tone(&self) -> Tone {
        match self.cards.iter().filter_map(|card| card.verdict).max() {
            None | Some(Verdict::Partial) => Tone::Neutral,
            Some(Verdict::Failure | Verdict::Miss) => Tone::Failure,
            Some(Verdict::Success | Verdict::Hit) => Tone::Success,
            Some(Verdict::Fumble | Verdict::Defeat) => Tone::Fumble,
            Some(Verdict::Crit | Verdict::Victory) => Tone::Crit,
        }
    }
}
