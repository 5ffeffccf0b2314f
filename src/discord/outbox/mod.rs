//! Gets every stored result into its channel: at least once, and in order.
//!
//! A result's public part is stored as parcels in the commit of the result itself, and each parcel
//! is deleted once Discord has it. Whatever a stop leaves behind is sent at the next start.

mod boards;
mod courier;
mod held;
mod parcel;
mod turns;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serenity::all::MessageId;
use tokio::sync::oneshot;
use volley_commands::{Message, Outcome, Place, Request, ViewError};

use self::boards::Boards;
use self::parcel::{Cargo, Label, Parcel, Posts, Stub};
use self::turns::{Turn, Turns};
use super::Bot;
use super::rest::Address;
use crate::engine::Answer;

/// The part of delivery that lives in memory.
#[derive(Default)]
pub struct Outbox {
    last_number: AtomicU64,
    turns: Turns,
    boards: Boards,
}

/// A submitted request's place in its channel's queue. It must be delivered or cancelled.
#[must_use]
pub struct Slip {
    bot: Arc<Bot>,
    label: Label,
    turn: Turn,
    may_be_stored: bool,
}

/// What a request's first public page is an answer to.
pub enum Occasion {
    Timer,
    Interaction(Address),
    Post(MessageId),
}

/// Whether the first public page went out as the response to an interaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstPage {
    /// It did, and the posts need nothing more: they have no other page, and it is no board.
    SentAndOnly,
    Sent,
    Unsent,
    /// Discord did not say.
    Unknown,
}

/// Sets off whatever was left unsent. Call it before any request is submitted.
pub(super) fn resume(bot: &Arc<Bot>) -> Result<(), ViewError> {
    for (key, value) in bot.engine.view().scan(parcel::PREFIX, usize::MAX)? {
        // Thousands of boards may be waiting, so their content is left unread.
        if let Some(stub) = Stub::read(&value).filter(|it| held::check(bot, &it.place).is_ok()) {
            let (bot, mut turn) = (Arc::clone(bot), bot.outbox.rejoin(stub.id.0, &stub.place));
            tokio::spawn(async move {
                turn.wait().await;
                boards::update(&bot, &stub);
            });
        } else if let Some(parcel) = Parcel::read(&key, &value) {
            let (bot, mut turn) = (Arc::clone(bot), bot.outbox.rejoin(parcel.id.0, &parcel.place));
            tokio::spawn(async move {
                turn.wait().await;
                courier::deliver(&bot, parcel, true).await;
            });
        }
    }
    Ok(())
}

impl Outbox {
    /// Waits until no request is being answered.
    pub async fn drained(&self) {
        while !self.turns.is_empty() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Takes a turn for a request from before the start, whose number is then not used again.
    fn rejoin(&self, number: u64, place: &Place) -> Turn {
        self.last_number.fetch_max(number, Ordering::Relaxed);
        self.turns.join(place.channel())
    }

    /// Numbers follow the clock, so that a nonce is not used again after a restart.
    fn next_number(&self) -> u64 {
        let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.last_number.fetch_max(micros.try_into().unwrap_or(0), Ordering::Relaxed);
        self.last_number.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Slip {
    /// Hands `request` to the engine, which stores its public part along with its changes.
    pub(super) fn submit(
        bot: &Arc<Bot>,
        request: Request,
        occasion: Occasion,
    ) -> (Self, oneshot::Receiver<Answer>) {
        let (answering, in_reply_to) = match occasion {
            Occasion::Timer => (None, None),
            Occasion::Interaction(address) => (Some(address), None),
            Occasion::Post(post) => (None, Some(post)),
        };
        let (number, place) = (bot.outbox.next_number(), request.place().clone());
        let turn = bot.outbox.turns.join(place.channel());
        let label = Label { number, place, answering, in_reply_to };
        let may_be_stored = !request.is_read_only();
        let slip = Self { bot: Arc::clone(bot), label: label.clone(), turn, may_be_stored };
        let record = move |outcome: &_| label.parcels(outcome).iter().map(Parcel::put).collect();
        (slip, bot.engine.submit(request, record))
    }

    /// The id of the request's channel.
    pub fn channel(&self) -> &str {
        self.label.place.channel()
    }

    /// Posts what is public of `outcome` and not yet shown, after all earlier posts in the channel.
    pub async fn deliver(mut self, outcome: &Outcome, first_page: FirstPage) {
        self.turn.wait().await;
        if let Some(address) = &self.label.answering {
            held::review(&self.bot, &self.label.place, address, outcome.is_by_gm()).await;
        }
        for mut parcel in self.label.parcels(outcome) {
            if let Cargo::Posts(posts) = &mut parcel.cargo {
                match first_page {
                    FirstPage::SentAndOnly => {
                        posts.answering = None;
                        posts.messages.clear();
                    }
                    FirstPage::Sent => posts.pages_sent = 1,
                    FirstPage::Unsent => posts.answering = None,
                    FirstPage::Unknown => {}
                }
            }
            courier::deliver(&self.bot, parcel, self.may_be_stored).await;
        }
    }

    /// Posts a refusal that has no private way to go.
    pub async fn deliver_refusal(mut self, refusal: Message) {
        self.turn.wait().await;
        let in_reply_to = self.label.in_reply_to;
        let posts = Posts { messages: vec![refusal], in_reply_to, ..Posts::default() };
        courier::deliver(&self.bot, self.label.parcel(0, Cargo::Posts(posts)), false).await;
    }

    /// Gives up the place in the queue, without letting later posts overtake earlier ones.
    pub async fn cancel(mut self) {
        self.turn.wait().await;
    }
}

/// The outbox's records are plain data, which always serialises.
fn json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).unwrap_or_default()
}

/// Reads a record. One that cannot be read counts as absent, which at worst repeats a post.
fn load<T: DeserializeOwned>(bot: &Bot, key: &str) -> Option<T> {
    serde_json::from_slice(&bot.engine.view().get(key).ok()??).ok()
}
