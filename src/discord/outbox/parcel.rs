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

/// A board's parcel without its content, which stays in the store until it is shown.
pub(super) struct Stub {
    pub id: (u64, usize),
    pub place: Place,
    pub board: Board,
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
    /// Reads a stored parcel, or logs that it cannot.
    pub fn read(key: &str, stored: &[u8]) -> Option<Self> {
        let complain = |_: &_| tracing::error!(key, "skipped a waiting post that cannot be read");
        serde_json::from_slice(stored).inspect_err(complain).ok()
    }

    pub fn put(&self) -> Write {
        Write::Put(key(self.id), super::json(self))
    }

    pub fn delete(&self) -> Write {
        Write::Delete(key(self.id))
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

    pub fn into_stub(self) -> Option<Stub> {
        Some(Stub { board: self.board()?.clone(), id: self.id, place: self.place })
    }
}

impl Stub {
    /// Skims a stored parcel, if it is a board's.
    pub fn read(stored: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Skimmed {
            id: (u64, usize),
            place: Place,
            cargo: WithBoard<WithBoard<Board>>,
        }
        #[derive(Deserialize)]
        struct WithBoard<T> {
            board: T,
        }
        let Skimmed { id, place, cargo } = serde_json::from_slice(stored).ok()?;
        Some(Self { id, place, board: cargo.board.board })
    }

    pub fn key(&self) -> String {
        key(self.id)
    }
}

fn key((number, index): (u64, usize)) -> String {
    format!("{PREFIX}{number:016x}/{index:03}")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_stored_board_skims_to_a_stub() {
        let board = json!({"key": "tracker", "pinned": true, "finished": false});
        let message: Message =
            serde_json::from_value(json!({"lines": [["Up"]], "board": board})).unwrap();
        let posts = Posts { messages: vec![message.clone()], ..Posts::default() };
        let [board, posts] = [Cargo::Board(message), Cargo::Posts(posts)].map(|cargo| {
            let parcel = Parcel { id: (26, 1), place: Place::new("1", "2"), cargo };
            Stub::read(&serde_json::to_vec(&parcel).unwrap())
        });
        let stub = board.unwrap();
        assert_eq!((&*stub.key(), stub.board.key()), ("outbox/000000000000001a/001", "tracker"));
        assert!(posts.is_none());
    }
}
