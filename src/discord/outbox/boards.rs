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

use super::item::{BoardRef, Content, Item};
use super::send::{self, Obstacle};
use super::{blocked, json, load};
use crate::discord::render::Page;
use crate::discord::rest::{Failure, with_retries};
use crate::discord::{Bot, backoff, id};
use crate::store::locked;

/// How long an edit waits for newer content to take its place.
const COALESCE: Duration = Duration::from_millis(1_500);

/// How many boards call Discord at once, and so the most calls that a post ever queues behind.
const AT_ONCE: usize = 8;

/// How long a board in trouble keeps the others waiting.
const LONGEST_WITH_PERMIT: Duration = Duration::from_secs(5);

/// The work that is waiting, by the key of each board's record.
pub(super) struct Boards {
    waiting: Mutex<HashMap<String, VecDeque<Update>>>,
    pub callers: Semaphore,
}

enum Update {
    /// The board was posted as this new message.
    Adopt(Board, MessageId),
    /// The item under this key has the board's next content.
    Show(Board, String),
}

/// Which message shows a board.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Record {
    message: MessageId,
    is_pinned: bool,
}

/// One board's task.
struct BoardTask {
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

/// Has a board's stored item shown shortly, unless a newer one comes first.
pub(super) fn update(bot: &Arc<Bot>, reference: &BoardRef) {
    enqueue(
        bot,
        &reference.place,
        &reference.board,
        Update::Show(reference.board.clone(), reference.key()),
    );
}

/// Notes that `message` now shows `board`, if it is one.
pub(super) fn adopt(bot: &Arc<Bot>, place: &Place, board: Option<&Board>, message: MessageId) {
    if let Some(board) = board {
        enqueue(bot, place, board, Update::Adopt(board.clone(), message));
    }
}

fn enqueue(bot: &Arc<Bot>, place: &Place, board: &Board, update: Update) {
    let Some(channel) = id(place.channel()) else { return };
    let key = place.host_key(&format!("board/{}", board.key()));
    match locked(&bot.outbox.boards.waiting).entry(key.clone()) {
        Entry::Occupied(entry) => {
            let updates = entry.into_mut();
            // A last state is never skipped: the next fight's tracker has the same key.
            if let Some(Update::Show(outdated, item)) = updates.back()
                && !outdated.is_finished()
            {
                let (bot, delete) = (Arc::clone(bot), Write::Delete(item.clone()));
                tokio::spawn(async move { bot.store(vec![delete]).await });
                updates.pop_back();
            }
            updates.push_back(update);
        }
        Entry::Vacant(entry) => {
            entry.insert(VecDeque::from([update]));
            tokio::spawn(
                BoardTask { bot: Arc::clone(bot), place: place.clone(), channel, key }.run(),
            );
        }
    }
}

impl BoardTask {
    async fn run(self) {
        let boards = &self.bot.outbox.boards;
        while let Some(wait) = self.wait_before_next() {
            if !wait.is_zero() {
                sleep(wait).await;
            }
            let permit = boards.callers.acquire().await;
            let update = locked(&boards.waiting).get_mut(&self.key).and_then(VecDeque::pop_front);
            let Some(update) = update else { continue };
            // Boxed, because thousands of tasks may be waiting.
            let mut work = Box::pin(self.carry_out(update));
            if timeout(LONGEST_WITH_PERMIT, &mut work).await.is_err() {
                drop(permit);
                work.await;
            }
        }
    }

    /// With no update left, this also ends the board's entry, so that the next starts a new task.
    fn wait_before_next(&self) -> Option<Duration> {
        let mut waiting = locked(&self.bot.outbox.boards.waiting);
        match waiting.get(&self.key).and_then(VecDeque::front) {
            Some(Update::Adopt(..)) => Some(Duration::ZERO),
            Some(Update::Show(..)) => Some(COALESCE),
            None => {
                waiting.remove(&self.key);
                None
            }
        }
    }

    async fn carry_out(&self, update: Update) {
        let item = match update {
            Update::Adopt(board, message) => {
                return self.record_message(&board, Some(message)).await;
            }
            Update::Show(_, key) => self.fetch(&key).await,
        };
        let Some(item) = item else { return };
        let (Content::Board(content), Some(board)) = (&item.content, item.board()) else { return };
        match self.show(&item, content, board).await {
            Ok(message) => {
                self.record_message(board, message).await;
                self.bot.store(vec![item.delete()]).await;
            }
            Err(obstacle) => {
                let mut ticket = self.bot.outbox.channels.join(self.place.channel());
                ticket.wait().await;
                blocked::keep(&self.bot, item, obstacle).await;
            }
        }
    }

    /// Waits for a store that is being rebuilt: an item left behind would be shown out of turn.
    async fn fetch(&self, key: &str) -> Option<Item<'static>> {
        let mut failures = 0_u32;
        loop {
            if let Ok(stored) = self.bot.engine.view().get(key) {
                return Item::read(key, &stored?);
            }
            sleep(backoff::after(failures)).await;
            failures = failures.saturating_add(1);
        }
    }

    /// Edits the board's message, or else posts a new one, and says which message shows it.
    async fn show(
        &self,
        item: &Item<'_>,
        content: &Message,
        board: &Board,
    ) -> Result<Option<MessageId>, Obstacle> {
        let page = Page::board(content, self.bot.look(&self.place), item.result_link().as_deref());
        if let Some(Record { message, .. }) = load(&self.bot, &self.key) {
            match with_retries(|| self.bot.rest.edit(self.channel, message, &page)).await {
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
        send::post(&self.bot, self.channel, &page, &item.post_options(0)).await
    }

    /// Brings the record and the pins into line with the message that now shows the board.
    async fn record_message(&self, board: &Board, message: Option<MessageId>) {
        let before: Option<Record> = load(&self.bot, &self.key);
        let message = message.filter(|_| !board.is_finished());
        if before.map(|shown| shown.message) == message {
            return;
        }
        let record = message.map(|message| Record { message, is_pinned: board.is_pinned() });
        let write = match record {
            Some(record) => Write::Put(self.key.clone(), json(&record)),
            None => Write::Delete(self.key.clone()),
        };
        self.bot.store(vec![write]).await;
        self.set_pinned(before, false).await;
        self.set_pinned(record, true).await;
    }

    /// serenity drops the bit that says whether the bot may pin, so each message gets one try.
    async fn set_pinned(&self, shown: Option<Record>, is_pinned: bool) {
        if let Some(Record { message, is_pinned: true }) = shown
            && let Err(failure) = self.bot.rest.set_pinned(self.channel, message, is_pinned).await
        {
            tracing::debug!(channel = %self.channel, %failure, is_pinned, "could not change a pin");
        }
    }
}
