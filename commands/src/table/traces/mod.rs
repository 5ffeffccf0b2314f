//! What a member has left at a table, and how it is taken out of states, entries and posts.

mod json;
mod words;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Side, Unit, UnitId, Viewer, fold};

pub(crate) use self::words::{Alias, has_phrase};
use super::{Record, State};

/// The name that stands in for an erased member's.
pub(crate) const SOMEONE: &str = "Someone";

/// The id that stands in for an erased member's. No front end's ids have spaces.
const FORMER_MEMBER: &str = "a former member";

/// Whoever has been erased. All of them share this id, so it tells nothing of any.
pub(crate) fn former_member() -> MemberId {
    MemberId::new(FORMER_MEMBER)
}

/// How to know one member in what a table has stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Traces {
    pub(crate) member: MemberId,
    pub(crate) aliases: Vec<Alias>,
    /// The units that were theirs when the erasure began.
    pub(crate) units: Vec<UnitId>,
    /// The last entry before the erasure. What the member does later is theirs again.
    pub(crate) last_entry: u64,
    /// Whether the table has other players and no GM left, so that turns with no player must pass.
    pub(crate) turns_pass: bool,
}

impl Traces {
    /// Of a member who has left nothing but their id.
    pub(crate) fn new(member: MemberId) -> Self {
        Self { member, aliases: Vec::new(), units: Vec::new(), last_entry: 0, turns_pass: false }
    }

    /// Takes the member's names off the units that were theirs, in a state from after the erasure.
    pub(crate) fn rename_units(&self, state: &mut State) {
        state.game.reword_names(
            |unit, name| self.reword_own(name).filter(|_| self.units.contains(&unit.id())),
            |id| self.is_in_id(id),
        );
    }

    fn is_in_id(&self, id: &str) -> bool {
        self.reword(&id.replace('-', " ")).is_some()
    }

    /// A unit that is called just as its player is loses even a common name.
    fn reword_own(&self, name: &str) -> Option<String> {
        let is_theirs = self.aliases.iter().any(|alias| fold(&alias.name) == fold(name));
        is_theirs
            .then(|| SOMEONE.to_owned())
            .or_else(|| self.reword(name))
            .filter(|new| new != name)
    }

    /// Takes the member out of a state: the present one, or one that an undo would restore.
    pub(crate) fn remove_from_state(&self, state: &mut State) {
        let (member, reword) = (&self.member, |text: &str| self.reword(text));
        let viewer = Viewer::Player(member.clone());
        state.game.reword_names(
            |unit, name| match unit.owner() == Some(member) || self.units.contains(&unit.id()) {
                true => self.reword_own(name),
                false => reword(name).filter(|_| unit.is_seen_by(&viewer)),
            },
            |id| self.is_in_id(id),
        );
        let is_ours = |unit: &Unit| unit.side() == Side::Players && !unit.is_shared();
        state.game.reassign(|unit| match unit.owner().filter(|owner| *owner != member) {
            None if self.turns_pass && is_ours(unit) => Some(former_member()),
            other => other.cloned(),
        });
        for orders in state.orders.values_mut() {
            orders.next.retain(|order| order.by != *member);
            orders.default.retain(|order| order.by != *member);
        }
        state.orders.retain(|_, orders| *orders != Default::default());

        let mut texts = Vec::new();
        for vote in &mut state.votes {
            vote.forget(member);
            vote.unname_posters(|name| self.reword_own(name).is_some(), SOMEONE);
            if vote.opener == *member {
                vote.opener = former_member();
            }
            texts.extend(&mut vote.question);
            for choice in &mut vote.choices {
                texts.push(&mut choice.label);
                texts.extend(choice.action.as_mut().map(|planned| &mut planned.line));
            }
        }
        if let Some(call) = &mut state.call {
            // The channel has seen those dice, so they still count.
            for roll in call.rolls.iter_mut().filter(|it| it.member.as_ref() == Some(member)) {
                (roll.member, roll.name) = (Some(former_member()), SOMEONE.to_owned());
            }
            texts.extend(&mut call.purpose);
            texts.extend(call.action.as_mut().map(|planned| &mut planned.line));
        }
        texts.extend(state.book.clocks.iter_mut().map(|clock| &mut clock.name));
        for text in texts {
            if let Some(new) = reword(text) {
                *text = new;
            }
        }
        state.book.change_notes(|notes| {
            for note in notes {
                note.text = reword(&note.text).unwrap_or_else(|| note.text.clone());
            }
        });
    }
}

impl Record {
    /// The GMs, without the mark that the last one leaves on being erased.
    ///
    /// That mark keeps the list from being empty, which would hand the table and its secrets to
    /// whoever next starts a fight.
    pub(crate) fn living_gms(&self) -> impl Iterator<Item = &MemberId> {
        self.gms.iter().filter(|gm| gm.as_str() != FORMER_MEMBER)
    }

    /// The erasures that have yet to reach this entry, or the state before it.
    pub(crate) fn erasures_of(&self, entry: u64) -> impl Iterator<Item = &Traces> {
        self.erasing.iter().filter(move |traces| entry <= traces.last_entry)
    }
}
