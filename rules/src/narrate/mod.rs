//! Telling what happened. This is the one place where events become words, and where it is
//! decided who may read each number.

mod blows;
mod card;
mod differences;
mod events;
mod headlines;
mod phrases;
mod rolls;
mod secrets;
mod sheet;

pub use self::card::{Card, Story};
pub(crate) use self::phrases::refusal;
use self::secrets::Voice;
pub use self::sheet::StatValue;
pub(crate) use self::sheet::{describe_boosts, health_word};
use crate::Line;
use crate::model::event::Event;
use crate::resolve::game::Game;

/// Adds some events to a story. `game` is as they left it.
pub(crate) fn tell(events: impl IntoIterator<Item = Event>, game: &Game, story: &mut Story) {
    let voice = Voice::new(&game.units);
    let mut narrator = Narrator { game, voice, story, choice: None, follows_roll: false };
    events.into_iter().for_each(|event| narrator.tell(event));
}

struct Narrator<'a> {
    game: &'a Game,
    voice: Voice<'a>,
    story: &'a mut Story,
    /// An enemy's choice of target, which goes at the top of the card that comes next.
    choice: Option<Line>,
    /// Whether the last line is a roll's, which its bare result can go on.
    follows_roll: bool,
}

impl Narrator<'_> {
    /// The card being written. Events that come before any scene get one with no headline.
    fn card(&mut self) -> &mut Card {
        if self.story.cards.is_empty() {
            self.story.cards.push(Card::default());
        }
        let last = self.story.cards.len() - 1;
        &mut self.story.cards[last]
    }

    fn say(&mut self, line: Line) {
        let line = self.voice.finish(line);
        self.follows_roll = false;
        if !line.is_empty() {
            self.card().lines.push(line);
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
