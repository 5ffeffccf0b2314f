//! Takes one item to its channel. The caller is at the front of that channel's queue.

use std::sync::Arc;

use serenity::all::{ChannelId, MessageId};
use volley_commands::{Message, Write};

use super::item::{Content, Item, Posts};
use super::{FirstPage, blocked, boards, guest, prompts};
use crate::discord::render::{self, Page};
use crate::discord::rest::{PostOptions, with_retries};
use crate::discord::{Bot, id};

/// Why a channel takes no posts until a person steps in.
pub(super) struct Obstacle(pub String);

/// A message that has been posted: the ids of its first page and its last, where Discord gave them.
#[derive(Clone, Copy, Default)]
struct Posted {
    first: Option<MessageId>,
    last: Option<MessageId>,
}

/// Returns once the item is posted, is held, or is a board's and has joined that board's queue.
///
/// Gives the first message that it made.
pub(super) async fn deliver(
    bot: &Arc<Bot>,
    mut item: Item<'_>,
    may_be_stored: bool,
) -> Option<MessageId> {
    let Content::Posts(posts) = &item.content else {
        match blocked::check(bot, &item.place) {
            Ok(()) => {
                item.into_board_ref().iter().for_each(|reference| boards::update(bot, reference))
            }
            Err(obstacle) => blocked::keep(bot, item, obstacle).await,
        }
        return None;
    };
    let mut posts = posts.clone();
    match post_pages(bot, &item, &mut posts).await {
        Ok(posted) => {
            let shown = posts.messages.iter().zip(posted.iter().map(|it| it.last));
            let writes = prompts::update(bot, &item.place, shown).into_iter();
            let writes: Vec<Write> = writes.chain(may_be_stored.then(|| item.delete())).collect();
            if !writes.is_empty() {
                bot.store(writes).await;
            }
            posted.first()?.first
        }
        Err(obstacle) => {
            item.content = Content::Posts(posts);
            blocked::keep(bot, item, obstacle).await;
            None
        }
    }
}

/// Posts a page, however long that takes. One that Discord refuses is replaced by a notice.
pub(super) async fn post(
    bot: &Bot,
    channel: ChannelId,
    page: &Page,
    options: &PostOptions,
) -> Result<Option<MessageId>, Obstacle> {
    let failure = match with_retries(|| bot.rest.post(channel, page, options)).await {
        Ok(message) => return Ok(Some(message)),
        Err(failure) => failure,
    };
    if let Some(obstacle) = failure.obstacle() {
        return Err(Obstacle(obstacle.to_owned()));
    }
    tracing::error!(%channel, %failure, "Discord refused a post");
    let notice = Page::notice(&format!(
        "Discord would not show a message here: {failure}. Nothing is lost: see /log and /status."
    ));
    let options = PostOptions { nonce: options.nonce.clone(), in_reply_to: None };
    Ok(bot.rest.post(channel, &notice, &options).await.ok())
}

async fn post_pages(
    bot: &Arc<Bot>,
    item: &Item<'_>,
    posts: &mut Posts<'_>,
) -> Result<Vec<Posted>, Obstacle> {
    let mut response: Option<MessageId> = None;
    match posts.first_page {
        FirstPage::SentAndOnly(message) => {
            boards::adopt(
                bot,
                &item.place,
                posts.messages.first().and_then(Message::board),
                message,
            );
            let posted = Posted { first: Some(message), last: Some(message) };
            return Ok(Vec::from_iter(posts.following.is_none().then_some(posted)));
        }
        FirstPage::Sent(message) => (posts.pages_sent, response) = (1, message),
        FirstPage::Unsent => posts.answering = None,
        FirstPage::Unknown => {}
    }
    let look = bot.look(&item.place);
    if let Some(address) = &posts.following {
        Box::pin(guest::deliver(bot, address, posts, look)).await;
        return Ok(Vec::new());
    }
    let Some(channel) = id(item.place.channel()) else { return Ok(Vec::new()) };
    if let Some(address) = posts.answering.take().filter(|_| response.is_none())
        && let Ok(Some(message)) = with_retries(|| bot.rest.public_response(&address)).await
    {
        (posts.pages_sent, response) = (1, Some(message));
    }
    let (mut all, mut number) = (Vec::new(), 0);
    for message in posts.messages.iter() {
        let mut posted = Posted::default();
        for (index, page) in render::pages(message, look).iter().enumerate() {
            posted.last = response.take();
            if number >= posts.pages_sent {
                blocked::check(bot, &item.place)?;
                posted.last = post(bot, channel, page, &item.post_options(number)).await?;
                posts.pages_sent += 1;
            }
            number += 1;
            if let Some(id) = posted.last.filter(|_| index == 0) {
                posted.first = Some(id);
                boards::adopt(bot, &item.place, message.board(), id);
            }
        }
        all.push(posted);
    }
    Ok(all)
}
