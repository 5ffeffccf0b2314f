//! The boards of votes and calls, which are edited in place.

use volley_rules::{Line, Viewer};

use super::{calls, silence, votes};
use crate::context::Transaction;
use crate::message::{Board, Message};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::table::State;

/// A vote or a call, as its board shows it.
struct Tally<'a> {
    kind: &'static str,
    /// The entry that opened it.
    opened: u64,
    reply: Reply,
    /// What came of it, once it has closed.
    result: Option<&'a str>,
}

/// Posts the tally of a new vote or call, and brings those already posted up to date.
pub(crate) fn update(tx: &Transaction<'_>, before: &State, footer: &str, outcome: &mut Outcome) {
    let (state, entry, mut tallies) = (&tx.table.state, tx.table.next_entry(), Vec::new());
    let no_result = "Closed with no result";
    if before.vote != state.vote || silence::is_over(tx) {
        let result = tx.progress.vote_result.as_deref().unwrap_or(no_result);
        let is_current =
            |opened: u64| state.vote.as_ref().is_some_and(|vote| vote.opened == opened);
        let gone = before.vote.iter().filter(|vote| !is_current(vote.opened));
        for vote in gone.chain(&state.vote) {
            let result = (vote.tied || !is_current(vote.opened)).then_some(result);
            tallies.push(Tally {
                kind: "vote",
                opened: vote.opened,
                reply: votes::tally(tx, vote),
                result,
            });
        }
    }
    if before.call != state.call {
        let result = tx.progress.call_result.as_deref().unwrap_or(no_result);
        let is_current =
            |opened: u64| state.call.as_ref().is_some_and(|call| call.opened == opened);
        let gone = before.call.iter().filter(|call| !is_current(call.opened));
        for call in gone.chain(&state.call) {
            let result = (!is_current(call.opened)).then_some(result);
            let reply = calls::tally(call, result.is_none());
            tallies.push(Tally { kind: "call", opened: call.opened, reply, result });
        }
    }
    for tally in tallies {
        if tally.opened == entry {
            outcome.posts.extend(tally.board(entry, footer));
        } else {
            let footer = format!("#{}", tally.opened);
            outcome.boards.extend(tally.board(entry, &footer));
        }
    }
}

impl Tally<'_> {
    fn board(mut self, entry: u64, footer: &str) -> Option<Message> {
        if let Some(result) = self.result {
            self.reply.buttons.clear();
            self.reply.say(Line::new().strong(result));
            self.reply.small_print(Line::new().faint(format!("Closed: see #{entry}")));
        }
        let (key, finished) = (format!("{}-{}", self.kind, self.opened), self.result.is_some());
        let board = Some(Board { key, pinned: false, finished, has_result: finished });
        Some(Message { board, ..self.reply.message(&Viewer::Public, footer)? })
    }
}
