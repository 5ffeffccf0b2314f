//! Telling what happened. This is the one place where events become words, and where it is
//! decided who may read each number.

mod blows;
mod card;
mod conditions;
mod deeds;
mod differences;
mod events;
mod folding;
mod gauges;
mod headlines;
mod joint;
mod lists;
mod own;
mod passage;
mod phrases;
mod rolls;
mod secrets;
mod sheet;
mod stats;

pub use self::card::{Card, Shown, Story};
use self::folding::Turn;
pub use self::gauges::MORE;
pub(crate) use self::gauges::health_word;
pub use self::joint::Joint;
pub(crate) use self::joint::{Part, tell_jointly};
pub use self::lists::{listed, numbered, plural, singulars};
use self::passage::Passage;
pub(crate) use self::phrases::refusal;
use self::secrets::Voice;
pub(crate) use self::sheet::describe_boosts;
pub use self::stats::StatValue;
use crate::model::event::Event;
use crate::model::unit::Side;
use crate::resolve::game::Game;
use crate::{Line, UnitId};

/// Adds some events to a story. `game` is as they left it.
pub(crate) fn tell(events: &[Event], game: &Game, story: &mut Story) {
    let (voice, mut turns) = (Voice::new(&game.units), Vec::new());
    for passage in Passage::split(events) {
        let (passage, voice) = (&passage, &voice);
        let mut narrator = Narrator {
            game,
            voice,
            passage,
            story,
            last_roll: None,
            aim: None,
            aim_line: None,
            aftermath: Vec::new(),
        };
        narrator.begin();
        passage.events.iter().for_each(|event| narrator.tell(event));
        turns.extend(Turn::of(&mut narrator));
        narrator.tell_falls();
    }
    folding::fold(turns, &voice, story);
}

/// Tells one passage.
struct Narrator<'a, 'g> {
    game: &'g Game,
    voice: &'a Voice<'g>,
    passage: &'a Passage<'a>,
    story: &'a mut Story,
    /// The roll whose line is the last, which more can go on.
    last_roll: Option<LastRoll>,
    /// Which of several targets a system file's steps are running for.
    aim: Option<UnitId>,
    /// The place among the card's lines of the first that names it.
    aim_line: Option<usize>,
    /// The places among the card's lines of those that say how a unit now stands.
    aftermath: Vec<(UnitId, usize)>,
}

#[derive(Clone, Copy)]
enum LastRoll {
    /// It had a goal of its own.
    Settled,
    /// A roll of this side's, which waits for the other side's.
    Opposed(Side),
    /// Those of a system file, on a line that may name a unit.
    Steps(Option<UnitId>),
    /// Those of this unit's reaction or condition, on a line that takes no one else's.
    SetOff(UnitId),
}

impl Narrator<'_, '_> {
    /// The card being written. Events that come before any scene get one with no headline.
    fn card(&mut self) -> &mut Card {
        if self.story.cards.last().is_none_or(|card| card.shown != Shown::Everywhere) {
            self.story.cards.push(Card::default());
        }
        let last = self.story.cards.len() - 1;
        &mut self.story.cards[last]
    }

    fn say(&mut self, line: Line) {
        let line = self.voice.finish(line);
        self.last_roll = None;
        if !line.is_empty() {
            self.card().lines.push(line);
        }
    }

    /// Says how a unit now stands, which a folded card repeats.
    fn say_of(&mut self, unit: UnitId, line: Line) {
        let place = self.card().lines.len();
        self.voice.unit(unit);
        self.say(line);
        if self.passage.choice.is_some() && self.card().lines.len() > place {
            self.aftermath.push((unit, place));
        }
    }

    fn small_print(&mut self, line: Line) {
        let line = self.voice.finish(line);
        if !line.is_empty() {
            self.card().small_print.push(line.faint_where_plain());
        }
    }

    /// Adds to the line of the roll just told.
    fn go_on(&mut self, more: Line) {
        let more = self.voice.finish(more);
        let lines = &mut self.card().lines;
        let last = lines.pop().unwrap_or_default();
        lines.push(last.then(more));
    }
}
