//! Posts for a place that the bot is not in, which only an interaction's follow-ups can reach.

use super::item::Posts;
use crate::discord::Bot;
use crate::discord::render::{self, Look, Page};
use crate::discord::rest::{Address, with_retries};

const CUT_SHORT: &str = "Discord lets a member's own app send only a few messages at once, so \
                         some of this is left out. /log has it.";

/// Sends the pages that are left. What the token cannot take is given up: there is no other way.
pub(super) async fn deliver(bot: &Bot, to: &Address, posts: &Posts<'_>, look: Look) {
    let mut sent = posts.pages_sent;
    if sent == 0
        && posts.answering.is_some()
        && let Ok(Some(_)) = with_retries(|| bot.rest.public_response(to)).await
    {
        sent = 1;
    }
    let pages =
        posts.messages.iter().flat_map(|post| render::pages(post, look)).skip(sent).collect();
    for page in fit(pages, to.follow_ups_left(), || Page::notice(CUT_SHORT)) {
        let Err(failure) = with_retries(|| bot.rest.follow_up(to, &page)).await else { continue };
        tracing::warn!(interaction = %to.interaction, %failure, "lost a follow-up");
        if !failure.is_about_content() {
            return;
        }
        let notice = format!("Discord would not show a message here: {failure}. See /log.");
        drop(bot.rest.follow_up(to, &Page::notice(&notice)).await);
    }
}

/// As much of a private reply as `to` can take, with room left for one page of a public part.
pub fn fit_reply(pages: Vec<Page>, to: &Address) -> Vec<Page> {
    fit(pages, to.follow_ups_left(), || Page::notice(CUT_SHORT))
}

/// Puts a notice in place of those that there is no room for. The last has the buttons, and stays.
fn fit<T>(mut pages: Vec<T>, room: usize, notice: impl FnOnce() -> T) -> Vec<T> {
    if pages.len() > room {
        pages.splice(room.saturating_sub(2)..pages.len() - 1, [notice()]);
        pages.drain(..pages.len() - room);
    }
    pages
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_page_is_the_last_to_go() {
        let fitted = [0, 1, 2, 4, 5].map(|room| super::fit(vec![1, 2, 3, 4, 5], room, || 0));
        assert_eq!(fitted, [&[][..], &[5], &[0, 5], &[1, 2, 0, 5], &[1, 2, 3, 4, 5]]);
    }
}
