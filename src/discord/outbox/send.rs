//! Takes one item to its channel. The caller is at the front of that channel's queue.

use std::sync::Arc;

use serenity::all::{ChannelId, MessageId};

use super::item::{Content, Item, Posts};
use super::{blocked, boards, guest};
use crate::discord::render::{self, Page};
use crate::discord::rest::{PostOptions, with_retries};
use crate::discord::{Bot, id};

/// Why a channel takes no posts until a person steps in.
pub(super) struct Obstacle(pub String);

/// Returns once the item is posted, is held, or is a board's and has joined that board's queue.
pub(super) async fn deliver(bot: &Arc<Bot>, mut item: Item<'_>, may_be_stored: bool) {
    let Content::Posts(posts) = &item.content else {
        return match blocked::check(bot, &item.place) {
            Ok(()) => {
                item.into_board_ref().iter().for_each(|reference| boards::update(bot, reference))
            }
            Err(obstacle) => blocked::keep(bot, item, obstacle).await,
        };
    };
    let mut posts = posts.clone();
    match post_pages(bot, &item, &mut posts).await {
        Ok(()) if may_be_stored => bot.store(vec![item.delete()]).await,
        Ok(()) => {}
        Err(obstacle) => {
            item.content = Content::Posts(posts);
            blocked::keep(bot, item, obstacle).await;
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
) -> Result<(), Obstacle> {
    if let Some(address) = &posts.following {
        Box::pin(guest::deliver(bot, address, posts)).await;
        return Ok(());
    }
    let Some(channel) = id(item.place.channel()) else { return Ok(()) };
    if let Some(address) = posts.answering.take() {
        let board = posts.messages.first().and_then(|first| first.board());
        // A response does not come back with its message's id.
        if (posts.pages_sent == 0 || board.is_some())
            && let Ok(Some(message)) = with_retries(|| bot.rest.public_response(&address)).await
        {
            posts.pages_sent = 1;
            boards::adopt(bot, &item.place, board, message);
        }
    }
    let pages = posts.messages.iter().flat_map(|message| {
        let pages = render::pages(message).into_iter().enumerate();
        pages.map(|(index, page)| (page, message.board().filter(|_| index == 0)))
    });
    let unsent: Vec<_> = pages.skip(posts.pages_sent).collect();
    for (page, board) in unsent {
        blocked::check(bot, &item.place)?;
        if let Some(message) =
            post(bot, channel, &page, &item.post_options(posts.pages_sent)).await?
        {
            boards::adopt(bot, &item.place, board, message);
        }
        posts.pages_sent += 1;
    }
    Ok(())
}
