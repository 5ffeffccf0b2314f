//! Takes spent buttons off their messages. It is only tidying: a spent button refuses by itself.
//!
//! Only the task at the front of a channel's queue changes that channel's record.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serenity::all::{ChannelId, MessageId};
use tokio::sync::Semaphore;
use volley_commands::{Button, Message, Place, Write};

use super::{json, load};
use crate::discord::render::ButtonsLeft;
use crate::discord::{Bot, id};

const KEY: &str = "prompts";

/// The most messages of a channel that are remembered. An older one is tidied early.
const MOST_REMEMBERED: usize = 10;

/// The most edits that may wait, in all channels. Discord's pace cannot keep up with a flood.
const MOST_WAITING: usize = 1_000;

pub(super) struct Prompts {
    waiting: Arc<Semaphore>,
}

/// A message with buttons that will be spent.
#[derive(Serialize, Deserialize)]
struct Prompt {
    message: MessageId,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lasting: Vec<Button>,
}

impl Default for Prompts {
    fn default() -> Self {
        Self { waiting: Arc::new(Semaphore::new(MOST_WAITING)) }
    }
}

/// Whether this message's buttons will be taken off when they are spent.
pub fn is_prompt(bot: &Bot, place: &Place, message: MessageId) -> bool {
    remembered(bot, place).iter().any(|prompt| prompt.message == message)
}

/// Follows some messages that have been posted, and gives the write that remembers them, if any.
pub(super) fn update<'a>(
    bot: &Arc<Bot>,
    place: &Place,
    posted: impl Iterator<Item = (&'a Message, Option<MessageId>)>,
) -> Option<Write> {
    let (mut spends, mut new): (bool, Vec<Prompt>) = (false, Vec::new());
    for (message, id) in posted {
        spends |= message.spends_buttons();
        let is_prompt =
            message.board().is_none() && !message.buttons().iter().all(Button::is_lasting);
        if let Some(id) = id.filter(|_| is_prompt) {
            let lasting = message.buttons().iter().filter(|it| it.is_lasting()).cloned().collect();
            new.push(Prompt { message: id, lasting });
        }
    }
    if !spends && new.is_empty() {
        return None;
    }
    let (mut prompts, channel) = (remembered(bot, place), id(place.channel())?);
    let excess = (prompts.len() + new.len()).saturating_sub(MOST_REMEMBERED);
    let spent = if spends { prompts.len() } else { excess.min(prompts.len()) };
    let may_edit = bot.access(place).hindrance.is_none();
    for mut prompt in prompts.drain(..spent).filter(|_| may_edit) {
        // One Join is enough, at the foot of the channel.
        prompt.lasting.retain(|button| new.iter().all(|new| !new.lasting.contains(button)));
        tidy(bot, channel, prompt);
    }
    prompts.append(&mut new);
    Some(Write::Put(place.host_key(KEY), json(&prompts)))
}

fn remembered(bot: &Bot, place: &Place) -> Vec<Prompt> {
    load(bot, &place.host_key(KEY)).unwrap_or_default()
}

fn tidy(bot: &Arc<Bot>, channel: ChannelId, prompt: Prompt) {
    let Ok(place_in_queue) = Arc::clone(&bot.outbox.prompts.waiting).try_acquire_owned() else {
        return;
    };
    let bot = Arc::clone(bot);
    tokio::spawn(async move {
        let _permits = (place_in_queue, bot.outbox.boards.callers.acquire().await);
        let left = ButtonsLeft::new(&prompt.lasting);
        if let Err(failure) = Box::pin(bot.rest.edit(channel, prompt.message, &left)).await {
            tracing::debug!(%channel, %failure, "could not take spent buttons off");
        }
    });
}
