//! Keeps each board's message up to date: a fight's tracker, or a vote's tally.
//!
//! A board with work waiting has a task of its own, apart from every reply. Only that task reads
//! and writes the board's record.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serenity::all::{ChannelId, MessageId};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use volley_commands::{Board, Message, Place, Write};

use super::courier::{self, Obstacle};
use super::parcel::{Cargo, Parcel, Stub};
use super::{held, json, load};
use crate::discord::render::Page;
use crate::discord::rest::{Failure, persistently};
use crate::discord::{Bot, backoff, id};
use crate::store::locked;

/// How long an edit waits for newer content to take its place.
const COALESCE: Duration = Duration::from_millis(1_500);

/// How many boards call Discord at once, and so the most calls that a post ever queues behind.
const AT_ONCE: usize = 8;

/// How long a board in trouble keeps the others waiting.
const LONGEST_TURN: Duration = Duration::from_secs(5);

/// The work that is waiting, by the key of each board's record.
pub(super) struct Boards {
    waiting: Mutex<HashMap<String, VecDeque<Chore>>>,
    callers: Semaphore,
}

enum Chore {
    /// The board was posted as this new message.
    Adopt(Board, MessageId),
    /// The parcel under this key has the board's next content.
    Show(Board, String),
}

/// Which message shows a board.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Shown {
    message: MessageId,
    is_pinned: bool,
}

/// One board's task.
struct Keeper {
    bot: Arc<Bot>,
    place: Place,
    channel: ChannelId,
    key: String,
}

impl Default for Boards {
    fn default() -> Self {
        Self { waiting: Mutex::default(), callers: Semaphore::new(AT_ONCE) }
    }
}

/// Has a board's stored parcel shown shortly, unless a newer one comes first.
pub(super) fn update(bot: &Arc<Bot>, stub: &Stub) {
    enqueue(bot, &stub.place, &stub.board, Chore::Show(stub.board.clone(), stub.key()));
}

/// Notes that `message` now shows `board`, if it is one.
pub(super) fn adopt(bot: &Arc<Bot>, place: &Place, board: Option<&Board>, message: MessageId) {
    if let Some(board) = board {
        enqueue(bot, place, board, Chore::Adopt(board.clone(), message));
    }
}

fn enqueue(bot: &Arc<Bot>, place: &Place, board: &Board, chore: Chore) {
    let Some(channel) = id(place.channel()) else { return };
    let key = place.host_key(&format!("board/{}", board.key()));
    match locked(&bot.outbox.boards.waiting).entry(key.clone()) {
        Entry::Occupied(entry) => {
            let chores = entry.into_mut();
            // A last state is never skipped: the next fight's tracker has the same key.
            if let Some(Chore::Show(outdated, parcel)) = chores.back()
                && !outdated.is_finished()
            {
                let (bot, delete) = (Arc::clone(bot), Write::Delete(parcel.clone()));
                tokio::spawn(async move { bot.store(vec![delete]).await });
                chores.pop_back();
            }
            chores.push_back(chore);
        }
        Entry::Vacant(entry) => {
            entry.insert(VecDeque::from([chore]));
            tokio::spawn(Keeper { bot: Arc::clone(bot), place: place.clone(), channel, key }.run());
        }
    }
}

impl Keeper {
    async fn run(self) {
        let boards = &self.bot.outbox.boards;
        while let Some(wait) = self.wait_before_next() {
            if !wait.is_zero() {
                sleep(wait).await;
            }
            let permit = boards.callers.acquire().await;
            let chore = locked(&boards.waiting).get_mut(&self.key).and_then(VecDeque::pop_front);
            let Some(chore) = chore else { continue };
            // Boxed, because thousands of keepers may be waiting.
            let mut work = Box::pin(self.carry_out(chore));
            if timeout(LONGEST_TURN, &mut work).await.is_err() {
                drop(permit);
                work.await;
            }
        }
    }

    /// With no chore left, this also ends the board's entry, so that the next starts a new task.
    fn wait_before_next(&self) -> Option<Duration> {
        let mut waiting = locked(&self.bot.outbox.boards.waiting);
        match waiting.get(&self.key).and_then(VecDeque::front) {
            Some(Chore::Adopt(..)) => Some(Duration::ZERO),
            Some(Chore::Show(..)) => Some(COALESCE),
            None => {
                waiting.remove(&self.key);
                None
            }
        }
    }

    async fn carry_out(&self, chore: Chore) {
        let parcel = match chore {
            Chore::Adopt(board, message) => return self.settle(&board, Some(message)).await,
            Chore::Show(_, key) => self.fetch(&key).await,
        };
        let Some(parcel) = parcel else { return };
        let (Cargo::Board(content), Some(board)) = (&parcel.cargo, parcel.board()) else { return };
        match self.show(&parcel, content, board).await {
            Ok(message) => {
                self.settle(board, message).await;
                self.bot.store(vec![parcel.delete()]).await;
            }
            Err(obstacle) => {
                let mut turn = self.bot.outbox.turns.join(self.place.channel());
                turn.wait().await;
                held::keep(&self.bot, parcel, obstacle).await;
            }
        }
    }

    /// Waits for a store that is being rebuilt: a parcel left behind would be shown out of turn.
    async fn fetch(&self, key: &str) -> Option<Parcel> {
        let mut failures = 0_u32;
        loop {
            if let Ok(stored) = self.bot.engine.view().get(key) {
                return Parcel::read(key, &stored?);
            }
            sleep(backoff::after(failures)).await;
            failures = failures.saturating_add(1);
        }
    }

    /// Edits the board's message, or else posts a new one, and says which message shows it.
    async fn show(
        &self,
        parcel: &Parcel,
        content: &Message,
        board: &Board,
    ) -> Result<Option<MessageId>, Obstacle> {
        let page = Page::board(content);
        if let Some(Shown { message, .. }) = load(&self.bot, &self.key) {
            match persistently(|| self.bot.rest.edit(self.channel, message, &page)).await {
                Ok(()) => return Ok(Some(message)),
                // An archived thread allows no edit, but a new post wakes it.
                Err(failure)
                    if failure.has_code(Failure::UNKNOWN_MESSAGE)
                        || failure.has_code(Failure::THREAD_ARCHIVED) => {}
                Err(failure) => {
                    tracing::warn!(channel = %self.channel, %failure, "could not edit a board");
                    let obstacle = failure.obstacle().map(|words| Obstacle(words.to_owned()));
                    return obstacle.map_or(Ok(Some(message)), Err);
                }
            }
        }
        if board.is_finished() {
            return Ok(None);
        }
        courier::post(&self.bot, self.channel, &page, &parcel.posting(0)).await
    }

    /// Brings the record and the pins into line with the message that now shows the board.
    async fn settle(&self, board: &Board, message: Option<MessageId>) {
        let before: Option<Shown> = load(&self.bot, &self.key);
        let message = message.filter(|_| !board.is_finished());
        if before.map(|shown| shown.message) == message {
            return;
        }
        let record = message.map(|message| Shown { message, is_pinned: board.is_pinned() });
        let write = match record {
            Some(record) => Write::Put(self.key.clone(), json(&record)),
            None => Write::Delete(self.key.clone()),
        };
        self.bot.store(vec![write]).await;
        self.set_pinned(before, false).await;
        self.set_pinned(record, true).await;
    }

    /// serenity drops the bit that says whether the bot may pin, so each message gets one try.
    async fn set_pinned(&self, shown: Option<Shown>, is_pinned: bool) {
        if let Some(Shown { message, is_pinned: true }) = shown
            && let Err(failure) = self.bot.rest.set_pinned(self.channel, message, is_pinned).await
        {
            tracing::debug!(channel = %self.channel, %failure, is_pinned, "could not change a pin");
        }
    }
}
