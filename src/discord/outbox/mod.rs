//! Gets every stored result into its channel: at least once, and in order.
//!
//! A result's public part is stored as items in the commit of the result itself, and each item
//! is deleted once Discord has it. Whatever a stop leaves behind is sent at the next start.

mod blocked;
mod boards;
mod clocks;
mod guest;
mod item;
mod prompts;
mod send;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serenity::all::MessageId;
use tokio::sync::oneshot;
use volley_commands::{Board, Message, Outcome, Place, Request, ViewError};

use self::boards::Boards;
pub(super) use self::clocks::{after_command, after_timer, posting, restart};
pub(super) use self::guest::fit_reply;
use self::item::{BoardRef, Content, Destination, Item, Posts, Way};
use self::prompts::Prompts;
pub(super) use self::prompts::is_prompt;
use super::Bot;
use super::queues::{Queues, Ticket};
use super::rest::Address;
use crate::engine::{Account, Answer};

/// The part of delivery that lives in memory.
#[derive(Default)]
pub struct Outbox {
    last_number: AtomicU64,
    channels: Queues,
    boards: Boards,
    prompts: Prompts,
}

/// A submitted request's place in its channel's queue. It must be delivered or cancelled.
#[must_use]
pub struct Delivery {
    bot: Arc<Bot>,
    destination: Destination,
    /// A simulation takes its place only when it is done, so that no post waits for it.
    ticket: Option<Ticket>,
    may_be_stored: bool,
}

/// What a request's first public page is an answer to.
pub enum Trigger {
    Timer,
    Interaction(Address),
    Post(MessageId),
}

/// Whether the first public page went out as the response to an interaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FirstPage {
    /// It did, as this message, and the posts have no other page.
    SentAndOnly(MessageId),
    Sent(Option<MessageId>),
    Unsent,
    /// Discord did not say, or a stop has come between.
    #[default]
    Unknown,
}

/// Sends whatever was left unsent. Call it before any request is submitted.
pub(super) fn resume(bot: &Arc<Bot>) -> Result<(), ViewError> {
    for (key, value) in bot.engine.view().scan(item::PREFIX, usize::MAX)? {
        // Thousands of boards may be waiting, so their content is left unread.
        if let Some(reference) =
            BoardRef::read(&value).filter(|it| blocked::check(bot, &it.place).is_ok())
        {
            let (bot, mut ticket) =
                (Arc::clone(bot), bot.outbox.rejoin(reference.id.0, &reference.place));
            tokio::spawn(async move {
                ticket.wait().await;
                boards::update(&bot, &reference);
            });
        } else if let Some(item) = Item::read(&key, &value) {
            let (bot, mut ticket) = (Arc::clone(bot), bot.outbox.rejoin(item.id.0, &item.place));
            tokio::spawn(async move {
                ticket.wait().await;
                send::deliver(&bot, item, true).await;
            });
        }
    }
    Ok(())
}

impl Outbox {
    /// Waits until no request is being answered.
    pub async fn drained(&self) {
        while !self.channels.is_empty() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Queues a request from before the start, whose number is then not used again.
    fn rejoin(&self, number: u64, place: &Place) -> Ticket {
        self.last_number.fetch_max(number, Ordering::Relaxed);
        self.channels.join(place.channel())
    }

    /// Numbers follow the clock, so that a nonce is not used again after a restart.
    fn next_number(&self) -> u64 {
        let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.last_number.fetch_max(micros.try_into().unwrap_or(0), Ordering::Relaxed);
        self.last_number.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Delivery {
    /// Hands `request` to the engine, which stores its public part along with its changes.
    pub(super) fn submit(
        bot: &Arc<Bot>,
        request: Request,
        account: Account,
        trigger: Trigger,
    ) -> (Self, oneshot::Receiver<Answer>) {
        let (answering, in_reply_to) = match trigger {
            Trigger::Timer => (None, None),
            Trigger::Interaction(address) => (Some(address), None),
            Trigger::Post(post) => (None, Some(post)),
        };
        let (number, place) = (bot.outbox.next_number(), request.place().clone());
        let ticket = (!request.simulates()).then(|| bot.outbox.channels.join(place.channel()));
        let way = match &answering {
            Some(address) if address.is_guest => Way::Token(address.clone()),
            None if in_reply_to.is_none() && bot.access(&place).is_guest => {
                bot.latest_address(&place).map_or(Way::None, Way::Token)
            }
            _ => Way::Channel,
        };
        let destination = Destination { number, place, way, answering, in_reply_to };
        let may_be_stored = !request.is_read_only();
        let delivery =
            Self { bot: Arc::clone(bot), destination: destination.clone(), ticket, may_be_stored };
        let outbox = move |outcome: &_| destination.items(outcome).iter().map(Item::put).collect();
        (delivery, bot.workers.submit(request, account, outbox))
    }

    /// Where the request was made.
    pub fn place(&self) -> &Place {
        &self.destination.place
    }

    /// Posts what is public of `outcome` and not yet shown, after all earlier posts in the channel.
    pub async fn deliver(mut self, outcome: &Outcome, first_page: FirstPage) {
        self.wait_for_turn().await;
        if let Some(address) = self.destination.answering.as_ref().filter(|it| !it.is_guest) {
            blocked::retry(&self.bot, &self.destination.place, address, outcome.is_by_gm()).await;
        }
        let mut result: Option<MessageId> = None;
        for mut item in self.destination.items(outcome) {
            if let Content::Posts(posts) = &mut item.content {
                posts.first_page = first_page;
            } else if result.is_some() && item.board().is_some_and(Board::has_result) {
                item.result = result;
                self.bot.store(vec![item.put()]).await;
            }
            result = result.or(send::deliver(&self.bot, item, self.may_be_stored).await);
        }
    }

    /// Whether the request is one that never changes anything.
    pub fn is_read_only(&self) -> bool {
        !self.may_be_stored
    }

    /// Posts a refusal that has no private way to go.
    pub async fn deliver_refusal(mut self, refusal: Message) {
        self.wait_for_turn().await;
        let in_reply_to = self.destination.in_reply_to;
        let posts = Posts { messages: vec![refusal].into(), in_reply_to, ..Posts::default() };
        send::deliver(&self.bot, self.destination.item(0, Content::Posts(posts)), false).await;
    }

    /// Gives up the place in the queue, without letting later posts overtake earlier ones.
    pub async fn cancel(mut self) {
        self.wait_for_turn().await;
    }

    async fn wait_for_turn(&mut self) {
        let join = || self.bot.outbox.channels.join(self.destination.place.channel());
        self.ticket.get_or_insert_with(join).wait().await;
    }
}

/// The outbox's records are plain data, which always serialises.
fn json(record: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(2_048);
    serde_json::to_writer(&mut json, record).map(|()| json).unwrap_or_default()
}

/// Reads a record. One that cannot be read counts as absent, which at worst repeats a post.
fn load<T: DeserializeOwned>(bot: &Bot, key: &str) -> Option<T> {
    serde_json::from_slice(&bot.engine.view().get(key).ok()??).ok()
}
