//! Stops a table's clock when its channel takes no posts, and starts it when it does again.

use std::sync::Arc;

use volley_commands::{Place, Posting, Request};

use super::{Delivery, FirstPage, Trigger, blocked};
use crate::discord::channels::Access;
use crate::discord::render::Page;
use crate::discord::rest::PostOptions;
use crate::discord::{Bot, id};
use crate::engine::{self, Account, Answer};

/// What a request at `place` should be told of posting there. `before` is the access as it was
/// until this request: posts that were held for a hindrance which has gone are about to be sent.
pub fn posting(bot: &Bot, place: &Place, before: Option<Access>) -> Posting {
    let access = bot.access(place);
    match access.hindrance {
        _ if access.is_guest => Posting::Impossible,
        Some(hindrance) => Posting::Hindered(hindrance.advice().to_owned()),
        None if before.is_some_and(|before| before.hindrance.is_some()) => Posting::Works,
        None => blocked::check(bot, place).map_or_else(
            |obstacle| Posting::Hindered(format!("A post failed because {}.", obstacle.0)),
            |()| Posting::Works,
        ),
    }
}

/// Acts on what a command has shown of its channel, whose access was `before` until then.
pub async fn after_command(bot: &Arc<Bot>, place: &Place, before: Access) {
    let access = bot.access(place);
    if access.is_guest || access.hindrance.is_some() {
        // A command that only reads, or is refused, has not stopped the clock itself.
        if access != before {
            Box::pin(tell(bot, place, posting(bot, place, None))).await;
        }
    } else if before.hindrance.is_some()
        || is_stopped(bot, place) && bot.channels.may_risk_refusal()
    {
        Box::pin(recover(bot, place)).await;
    }
}

/// Tries a stopped table's channel again: no event says that a permission has been given back.
pub async fn after_timer(bot: &Arc<Bot>, place: &Place) {
    if is_stopped(bot, place) {
        recover(bot, place).await;
    }
}

/// Has a table's timers start afresh, because they ran while a post could not be sent.
pub async fn restart(bot: &Arc<Bot>, place: &Place) {
    tell(bot, place, Posting::Hindered(String::new())).await;
    recover(bot, place).await;
}

/// Stops the clock of a channel that has just refused a post.
pub(super) fn stop(bot: &Arc<Bot>, place: &Place) {
    bot.note_post(place, false);
    let (bot, place) = (Arc::clone(bot), place.clone());
    tokio::spawn(async move { tell(&bot, &place, posting(&bot, &place, None)).await });
}

/// Sends what was held, and starts the clock if the channel takes it.
async fn recover(bot: &Arc<Bot>, place: &Place) {
    let mut ticket = bot.outbox.channels.join(place.channel());
    ticket.wait().await;
    blocked::release(bot, place).await;
    if blocked::check(bot, place).is_err() {
        return;
    }
    if bot.access(place).hindrance.is_some() {
        bot.note_post(place, takes_a_post(bot, place).await);
    }
    drop(ticket);
    if is_stopped(bot, place) && posting(bot, place, None) == Posting::Works {
        tell(bot, place, Posting::Works).await;
    }
}

async fn takes_a_post(bot: &Bot, place: &Place) -> bool {
    let Some(channel) = id(place.channel()) else { return false };
    let options =
        PostOptions { nonce: format!("{:x}", bot.outbox.next_number()), in_reply_to: None };
    bot.rest.post(channel, &Page::notice("Volley can post here again."), &options).await.is_ok()
}

fn is_stopped(bot: &Bot, place: &Place) -> bool {
    volley_commands::waits_for_posts(bot.engine.view(), place).unwrap_or(false)
}

/// Runs the table's timers, which is how it hears of `posting` without a command.
async fn tell(bot: &Arc<Bot>, place: &Place, posting: Posting) {
    let request = Request::due(place.clone(), bot.now(), engine::entropy()).with_posting(posting);
    let (delivery, answer) = Delivery::submit(bot, request, Account::Timers, Trigger::Timer);
    match answer.await {
        Ok(Answer::Done(outcome)) => delivery.deliver(&outcome, FirstPage::Unsent).await,
        _ => delivery.cancel().await,
    }
}
