//! Takes one parcel to its channel. The caller holds the channel's turn.

use std::sync::Arc;

use serenity::all::{ChannelId, MessageId};

use super::parcel::{Cargo, Parcel, Posts};
use super::{boards, held};
use crate::discord::render::{self, Page};
use crate::discord::rest::{Posting, persistently};
use crate::discord::{Bot, id};

/// Why a channel takes no posts until a person steps in.
pub(super) struct Obstacle(pub String);

/// Returns once the parcel is posted, is held, or is a board's and has joined that board's queue.
pub(super) async fn deliver(bot: &Arc<Bot>, mut parcel: Parcel, may_be_stored: bool) {
    let Cargo::Posts(posts) = &parcel.cargo else {
        return match held::check(bot, &parcel.place) {
            Ok(()) => parcel.into_stub().iter().for_each(|stub| boards::update(bot, stub)),
            Err(obstacle) => held::keep(bot, parcel, obstacle).await,
        };
    };
    let mut posts = posts.clone();
    match post_pages(bot, &parcel, &mut posts).await {
        Ok(()) if may_be_stored => bot.store(vec![parcel.delete()]).await,
        Ok(()) => {}
        Err(obstacle) => {
            parcel.cargo = Cargo::Posts(posts);
            held::keep(bot, parcel, obstacle).await;
        }
    }
}

/// Posts a page, however long that takes. One that Discord refuses is replaced by a notice.
pub(super) async fn post(
    bot: &Bot,
    channel: ChannelId,
    page: &Page,
    posting: &Posting,
) -> Result<Option<MessageId>, Obstacle> {
    let failure = match persistently(|| bot.rest.post(channel, page, posting)).await {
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
    let posting = Posting { nonce: posting.nonce.clone(), in_reply_to: None };
    Ok(bot.rest.post(channel, &notice, &posting).await.ok())
}

async fn post_pages(bot: &Arc<Bot>, parcel: &Parcel, posts: &mut Posts) -> Result<(), Obstacle> {
    let Some(channel) = id(parcel.place.channel()) else { return Ok(()) };
    if let Some(address) = posts.answering.take() {
        let board = posts.messages.first().and_then(|first| first.board());
        // A response does not come back with its message's id.
        if (posts.pages_sent == 0 || board.is_some())
            && let Ok(Some(message)) = persistently(|| bot.rest.public_response(&address)).await
        {
            posts.pages_sent = 1;
            boards::adopt(bot, &parcel.place, board, message);
        }
    }
    let pages = posts.messages.iter().flat_map(|message| {
        let pages = render::pages(message).into_iter().enumerate();
        pages.map(|(index, page)| (page, message.board().filter(|_| index == 0)))
    });
    let unsent: Vec<_> = pages.skip(posts.pages_sent).collect();
    for (page, board) in unsent {
        held::check(bot, &parcel.place)?;
        if let Some(message) = post(bot, channel, &page, &parcel.posting(posts.pages_sent)).await? {
            boards::adopt(bot, &parcel.place, board, message);
        }
        posts.pages_sent += 1;
    }
    Ok(())
}
