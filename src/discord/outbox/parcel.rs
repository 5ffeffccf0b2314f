//! What waits in the store until Discord has it.

use serde::{Deserialize, Serialize};
use serenity::all::MessageId;
use volley_commands::{Board, Message, Outcome, Place, Write};

use crate::discord::rest::{Address, Posting};

/// The prefix of every parcel that is on its way. The keys sort in the order of the requests.
pub(super) const PREFIX: &str = "outbox/";

/// Something to show in a channel.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parcel {
    /// The request's number, and the parcel's place among that request's.
    pub id: (u64, usize),
    pub place: Place,
    pub cargo: Cargo,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cargo {
    Posts(Posts),
    /// The newest content of a board.
    Board(Message),
}

/// New messages, and how far their pages have come.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Posts {
    pub messages: Vec<Message>,
    pub pages_sent: usize,
    /// The interaction that the first page may already have answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answering: Option<Address>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_reply_to: Option<MessageId>,
}

/// All that is known of a request's parcels before it runs.
#[derive(Clone)]
pub(super) struct Label {
    pub number: u64,
    pub place: Place,
    pub answering: Option<Address>,
    pub in_reply_to: Option<MessageId>,
}

impl Label {
    /// The public part of an outcome: its posts in one parcel, and then a parcel for each board.
    pub fn parcels(&self, outcome: &Outcome) -> Vec<Parcel> {
        let posts = (!outcome.posts().is_empty()).then(|| {
            Cargo::Posts(Posts {
                messages: outcome.posts().to_vec(),
                pages_sent: 0,
                answering: self.answering.clone().filter(|_| outcome.reply().is_none()),
                in_reply_to: self.in_reply_to,
            })
        });
        let boards = outcome.boards().iter().cloned().map(Cargo::Board);
        posts.into_iter().chain(boards).enumerate().map(|(at, it)| self.parcel(at, it)).collect()
    }

    pub fn parcel(&self, index: usize, cargo: Cargo) -> Parcel {
        Parcel { id: (self.number, index), place: self.place.clone(), cargo }
    }
}

impl Parcel {
    pub fn put(&self) -> Write {
        Write::Put(self.key(), super::json(self))
    }

    pub fn delete(&self) -> Write {
        Write::Delete(self.key())
    }

    pub fn board(&self) -> Option<&Board> {
        match &self.cargo {
            Cargo::Board(message) => message.board(),
            Cargo::Posts(_) => None,
        }
    }

    /// How to post one of its pages. The nonce is the same at every attempt, across restarts too.
    pub fn posting(&self, page: usize) -> Posting {
        let in_reply_to = match &self.cargo {
            Cargo::Posts(posts) if page == 0 => posts.in_reply_to,
            _ => None,
        };
        Posting { nonce: format!("{:x}-{}-{page}", self.id.0, self.id.1), in_reply_to }
    }

    fn key(&self) -> String {
        format!("{PREFIX}{:016x}/{:03}", self.id.0, self.id.1)
    }
}
