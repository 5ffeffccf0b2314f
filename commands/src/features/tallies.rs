//! The boards of votes and calls, which are edited in place.

use volley_rules::{Line, Viewer};

use super::{calls, silence, votes};
use crate::context::Transaction;
use crate::message::{Board, Message};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::table::State;

/// A vote or a call, as its board shows it.
struct Tally {
    kind: &'static str,
    /// The entry that opened it.
    opened: u64,
    reply: Reply,
    is_open: bool,
}

/// Posts the tally of a new vote or call, and brings those already posted up to date.
pub(crate) fn update(tx: &Transaction<'_>, before: &State, footer: &str, outcome: &mut Outcome) {
    let (state, entry, mut tallies) = (&tx.table.state, tx.table.next_entry(), Vec::new());
    // A board spells its vote's number only while there are several.
    let are_all_due = silence::is_over(tx) || (before.votes.len() > 1) != (state.votes.len() > 1);
    let gone = before.votes.iter().filter(|vote| !state.has_open(vote.opened));
    let changed =
        state.votes.iter().filter(|it| are_all_due && !it.tied || !before.votes.contains(it));
    for vote in gone.chain(changed) {
        let is_open = !vote.tied && state.has_open(vote.opened);
        let reply = votes::board::board(tx, vote, is_open);
        tallies.push(Tally { kind: "vote", opened: vote.opened, reply, is_open });
    }
    if before.call != state.call || silence::is_over(tx) {
        let gone = before.call.iter().filter(|call| !state.has_open(call.opened));
        for call in gone.chain(&state.call) {
            let is_open = state.has_open(call.opened);
            let reply = calls::tally(tx, call, is_open);
            tallies.push(Tally { kind: "call", opened: call.opened, reply, is_open });
        }
    }
    for tally in tallies {
        if tally.opened == entry {
            outcome.posts.extend(tally.board(tx, footer));
        } else {
            let footer = format!("#{}", tally.opened);
            outcome.boards.extend(tally.board(tx, &footer));
        }
    }
}

impl Tally {
    fn board(mut self, tx: &Transaction<'_>, footer: &str) -> Option<Message> {
        if !self.is_open {
            let result = tx.progress.results.iter().find(|(opened, _)| *opened == self.opened);
            self.reply.buttons.clear();
            self.reply.say(Line::new().strong(result.map_or("Closed with no result", |it| &it.1)));
            let entry = tx.table.next_entry();
            self.reply.small_print(Line::new().faint(format!("Closed: see #{entry}")));
        }
        let (key, finished) = (format!("{}-{}", self.kind, self.opened), !self.is_open);
        let board = Some(Board { key, pinned: false, finished, has_result: finished });
        Some(Message { board, ..self.reply.message(&Viewer::Public, footer)? })
    }
}
