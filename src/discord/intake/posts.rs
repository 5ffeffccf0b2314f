//! Dice in ordinary posts, rolled unasked.

use std::sync::{Arc, Mutex};

use serenity::all::{ChannelId, Message, MessageId, MessageUpdateEvent};
use volley_commands::Input;

use super::author::{Author, thread_parent};
use super::rate_limit::Permit;
use super::recent::Recent;
use crate::discord::Bot;
use crate::discord::outbox::{Delivery, FirstPage, Trigger};
use crate::engine::Answer;
use crate::store::locked;

/// The parent of each channel that has been asked about. Only a thread has one.
pub type Parents = Arc<Mutex<Recent<ChannelId, Option<ChannelId>>>>;

/// A person's post that may hold dice.
pub struct Post {
    pub id: MessageId,
    pub author: Author,
    pub text: String,
}

impl Post {
    pub fn new(post: Message) -> Option<Self> {
        let author = Author::new(&post.author, post.guild_id, post.channel_id)
            .with_nickname(post.member.and_then(|member| member.nick));
        let is_by_person = !post.author.bot && !post.author.system && post.webhook_id.is_none();
        Self { id: post.id, author, text: post.content }.if_rollable(is_by_person)
    }

    pub fn edited(post: MessageUpdateEvent) -> Option<Self> {
        let user = post.author?;
        let author = Author::new(&user, post.guild_id, post.channel_id)
            .with_nickname(post.member.flatten().and_then(|member| member.nick));
        let is_by_person = !user.bot && !user.system && post.webhook_id.flatten().is_none();
        Self { id: post.id, author, text: post.content? }.if_rollable(is_by_person)
    }

    fn if_rollable(self, is_by_person: bool) -> Option<Self> {
        (is_by_person && self.text.contains("[[")).then_some(self)
    }
}

/// Rolls a post, where its table wants that, and replies to it.
pub(super) async fn roll(bot: Arc<Bot>, parents: Parents, post: Post, _permit: Permit) {
    let Post { id, mut author, text } = post;
    if author.server.is_some() {
        author.parent = parent(&bot, &parents, author.channel).await;
    }
    let input = Input::Post { id: id.to_string(), text, asked: false };
    let request = author.request(&bot, input, true).with_event(id.to_string());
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
        Ok(found) => thread_parent(&found),
        Err(failure) if failure.is_transient() => return None,
        Err(_) => None,
    };
    locked(parents).insert(channel, parent);
    parent
}
