//! What waits in the store until Discord has it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serenity::all::MessageId;
use volley_commands::{Board, Message, Outcome, Place, Write};

use super::FirstPage;
use crate::discord::rest::{Address, PostOptions};

/// The prefix of every item that is on its way. The keys sort in the order of the requests.
pub(super) const PREFIX: &str = "outbox/";

/// Something to show in a channel. It borrows its messages from an outcome, or was read back.
#[derive(Serialize, Deserialize)]
pub(super) struct Item<'a> {
    /// The request's number, and the item's place among that request's.
    pub id: (u64, usize),
    pub place: Place,
    #[serde(rename = "cargo")]
    pub content: Content<'a>,
    /// For a closed board, the message that tells what came of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<MessageId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content<'a> {
    Posts(Posts<'a>),
    /// The newest content of a board.
    Board(Cow<'a, Message>),
}

/// A board's item without its content, which stays in the store until it is shown.
pub(super) struct BoardRef {
    pub id: (u64, usize),
    pub place: Place,
    pub board: Board,
}

/// New messages, and how far their pages have come.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Posts<'a> {
    pub messages: Cow<'a, [Message]>,
    pub pages_sent: usize,
    /// The interaction that the first page may already have answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answering: Option<Address>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_reply_to: Option<MessageId>,
    /// Where the bot is a guest: the interaction whose follow-ups the pages are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following: Option<Address>,
    #[serde(skip)]
    pub first_page: FirstPage,
}

/// How messages can reach a place.
#[derive(Clone)]
pub(super) enum Way {
    Channel,
    /// As follow-ups, and so with no board.
    Token(Address),
    /// The bot is a guest there, and has had no interaction since it started.
    None,
}

/// Where a request's items go, which is known before it runs.
#[derive(Clone)]
pub(super) struct Destination {
    pub number: u64,
    pub place: Place,
    pub way: Way,
    pub answering: Option<Address>,
    pub in_reply_to: Option<MessageId>,
}

impl Destination {
    /// The public part of an outcome: its posts in one item, and then an item for each board.
    pub fn items<'a>(&self, outcome: &'a Outcome) -> Vec<Item<'a>> {
        let (following, boards) = match &self.way {
            Way::Channel => (None, outcome.boards()),
            Way::Token(address) => (Some(address.clone()), &[][..]),
            Way::None => return Vec::new(),
        };
        let posts = (!outcome.posts().is_empty()).then(|| {
            Content::Posts(Posts {
                messages: outcome.posts().into(),
                pages_sent: 0,
                answering: self.answering.clone().filter(|_| outcome.reply().is_none()),
                in_reply_to: self.in_reply_to,
                following,
                first_page: FirstPage::Unknown,
            })
        });
        let boards = boards.iter().map(Cow::Borrowed).map(Content::Board);
        posts.into_iter().chain(boards).enumerate().map(|(at, it)| self.item(at, it)).collect()
    }

    pub fn item<'a>(&self, index: usize, content: Content<'a>) -> Item<'a> {
        Item { id: (self.number, index), place: self.place.clone(), content, result: None }
    }
}

impl Item<'_> {
    /// Reads a stored item, or logs that it cannot.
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
        match &self.content {
            Content::Board(message) => message.board(),
            Content::Posts(_) => None,
        }
    }

    /// How to post one of its pages. The nonce is the same at every attempt, across restarts too.
    pub fn post_options(&self, page: usize) -> PostOptions {
        let in_reply_to = match &self.content {
            Content::Posts(posts) if page == 0 => posts.in_reply_to,
            _ => None,
        };
        PostOptions { nonce: format!("{:x}-{}-{page}", self.id.0, self.id.1), in_reply_to }
    }

    /// The address of its result, for a link.
    pub fn result_link(&self) -> Option<String> {
        let server = self.place.server();
        let server = if server.bytes().all(|byte| byte.is_ascii_digit()) { server } else { "@me" };
        Some(format!(
            "https://discord.com/channels/{server}/{}/{}",
            self.place.channel(),
            self.result?
        ))
    }

    pub fn into_board_ref(self) -> Option<BoardRef> {
        Some(BoardRef { board: self.board()?.clone(), id: self.id, place: self.place })
    }
}

impl BoardRef {
    /// Reads a stored item but for its content, if it is a board's.
    pub fn read(stored: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Partial {
            id: (u64, usize),
            place: Place,
            #[serde(rename = "cargo")]
            content: WithBoard<WithBoard<Board>>,
        }
        #[derive(Deserialize)]
        struct WithBoard<T> {
            board: T,
        }
        let Partial { id, place, content } = serde_json::from_slice(stored).ok()?;
        Some(Self { id, place, board: content.board.board })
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
    fn only_a_stored_board_reads_as_a_reference() {
        let board = json!({"key": "tracker", "pinned": true, "finished": false});
        let message: Message =
            serde_json::from_value(json!({"lines": [["Up"]], "board": board})).unwrap();
        let posts = Posts { messages: vec![message.clone()].into(), ..Posts::default() };
        let [board, posts] =
            [Content::Board(Cow::Owned(message)), Content::Posts(posts)].map(|content| {
                let item = Item { id: (26, 1), place: Place::new("1", "2"), content, result: None };
                BoardRef::read(&serde_json::to_vec(&item).unwrap())
            });
        let reference = board.unwrap();
        assert_eq!(
            (&*reference.key(), reference.board.key()),
            ("outbox/000000000000001a/001", "tracker")
        );
        assert!(posts.is_none());
    }

    #[test]
    fn an_item_is_stored_as_format_1_has_it() {
        let posts = json!({"messages": [], "pages_sent": 2});
        let place = json!({"server": "1", "channel": "2"});
        let stored = json!({"id": [26, 1], "place": place, "cargo": {"posts": posts}});
        let item: Item = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(serde_json::to_value(item).unwrap(), stored);
    }
}
