//! The boards of votes and calls, which are edited in place.

use volley_rules::{Line, Viewer};

use super::{calls, votes};
use crate::context::Context;
use crate::message::{Board, Message};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::table::{Call, State, Vote};

/// A vote or a call, as its board shows it.
struct Tally {
    /// The entry that opened it.
    opened: u64,
    reply: Reply,
    is_closed: bool,
}

/// Posts the tally of a new vote or call, and brings those already posted up to date.
pub(crate) fn update(cx: &Context<'_>, before: &State, footer: &str, outcome: &mut Outcome) {
    let (state, entry) = (&cx.table.state, cx.table.next_entry());
    let mut show = |kind: &str, old: Option<Tally>, new: Option<Tally>| {
        let gone = old.filter(|old| new.as_ref().is_none_or(|new| new.opened != old.opened));
        for tally in gone.map(|old| Tally { is_closed: true, ..old }).into_iter().chain(new) {
            if tally.opened == entry {
                outcome.posts.extend(tally.board(kind, entry, footer));
            } else {
                let footer = format!("#{}", tally.opened);
                outcome.boards.extend(tally.board(kind, entry, &footer));
            }
        }
    };
    if before.vote != state.vote || super::silence::is_over(cx) {
        let tally = |vote: &Vote| Tally {
            opened: vote.opened,
            reply: votes::tally(cx, vote),
            is_closed: vote.tied,
        };
        show("vote", before.vote.as_ref().map(tally), state.vote.as_ref().map(tally));
    }
    if before.call != state.call {
        let tally = |call: &Call| Tally {
            opened: call.opened,
            reply: calls::tally(call),
            is_closed: false,
        };
        show("call", before.call.as_ref().map(tally), state.call.as_ref().map(tally));
    }
}

impl Tally {
    fn board(mut self, kind: &str, entry: u64, footer: &str) -> Option<Message> {
        if self.is_closed {
            self.reply.buttons.clear();
            self.reply.say(Line::new().strong(format!("Closed: see #{entry}.")));
        }
        let board = Board {
            key: format!("{kind}-{}", self.opened),
            pinned: false,
            finished: self.is_closed,
        };
        let message = self.reply.message(&Viewer::Public, footer)?;
        Some(Message { board: Some(board), ..message })
    }
}
