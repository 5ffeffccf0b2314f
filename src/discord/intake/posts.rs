//! Dice and votes in ordinary posts, taken unasked.

use std::sync::{Arc, Mutex};

use serenity::all::{ChannelId, MessageId};
use volley_commands::Input;

use super::author::Author;
use super::rate_limit::Permit;
use crate::discord::outbox::{self, Delivery, FirstPage, Trigger};
use crate::discord::recent::Recent;
use crate::discord::{Bot, events};
use crate::engine::Answer;
use crate::store::locked;

/// The parent of each channel that has been asked about. Only a thread has one.
pub type Parents = Arc<Mutex<Recent<ChannelId, Option<ChannelId>>>>;

/// A person's post that may hold dice or a vote.
pub struct Post {
    pub id: MessageId,
    pub author: Author,
    pub text: String,
}

impl Post {
    pub fn new(post: events::Post) -> Option<Self> {
        let text = post.content.filter(|text| text.contains("[[") || Input::may_hold_vote(text))?;
        let user = post.author.filter(|it| !it.bot && !it.system && post.webhook_id.is_none())?;
        let nickname = post.member.and_then(|member| member.nick);
        let author = Author::new(user, nickname, post.guild_id, post.channel_id);
        Some(Self { id: post.id, author, text })
    }
}

/// Rolls a post and counts its vote, where its table wants that, and replies to it.
pub(super) async fn roll(bot: Arc<Bot>, parents: Parents, post: Post, _permit: Permit) {
    let Post { id, mut author, text } = post;
    if author.server.is_some() {
        author.parent = parent(&bot, &parents, author.channel).await;
    }
    let input = Input::Post { id: id.to_string(), text, asked: false };
    let request = author.request(&bot, input, true).with_event(id.to_string());
    let posting = outbox::posting(&bot, request.place(), None);
    let request = request.with_posting(posting);
    let (delivery, answer) = Delivery::submit(&bot, request, author.account(), Trigger::Post(id));
    let Ok(Answer::Done(outcome)) = answer.await else { return delivery.cancel().await };
    match outcome.reply() {
        Some(refusal) if outcome.is_refusal() => delivery.deliver_refusal(refusal.clone()).await,
        _ => delivery.deliver(&outcome, FirstPage::Unsent).await,
    }
}

/// A post's event does not say whether its channel is a thread.
async fn parent(bot: &Bot, parents: &Parents, channel: ChannelId) -> Option<ChannelId> {
    if let Some(known) = locked(parents).get(&channel) {
        return *known;
    }
    let parent = match bot.rest.channel(channel).await {
        Ok(found) => found.thread_parent(),
        Err(failure) if failure.is_transient() => return None,
        Err(_) => None,
    };
    locked(parents).insert(channel, parent);
    parent
}
