//! Items for a channel that takes no posts. They are kept with its table, and not retried.
//!
//! Only the task at the front of a channel's queue changes that channel's backlog.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use volley_commands::{Board, Place, Timestamp, Write};

use super::item::Item;
use super::send::{self, Obstacle};
use super::{clocks, json, load};
use crate::discord::Bot;
use crate::discord::render::Page;
use crate::discord::rest::Address;

const KEY: &str = "held";

/// Older items than these are dropped. The table's log still has all that they said.
const MOST_ITEMS: usize = 100;

/// So are those that do not fit in this, because each new item stores the whole backlog again.
const MOST_BYTES: usize = 192 << 10;

/// After this long anyone's command brings a new attempt, for a table may have no GM.
const RETRY_AFTER_SECONDS: u64 = 3_600;

#[derive(Serialize, Deserialize)]
struct Backlog<'a> {
    obstacle: String,
    since: Timestamp,
    #[serde(rename = "parcels")]
    items: Vec<Item<'a>>,
}

/// Fails if the channel's posts are being held.
pub(super) fn check(bot: &Bot, place: &Place) -> Result<(), Obstacle> {
    load(bot, &place.host_key(KEY))
        .map_or(Ok(()), |backlog: Backlog| Err(Obstacle(backlog.obstacle)))
}

/// Moves an item out of the outbox, and holds it.
pub(super) async fn keep(bot: &Arc<Bot>, item: Item<'_>, obstacle: Obstacle) {
    let place = item.place.clone();
    keep_all(bot, &place, vec![item], obstacle).await;
}

/// Of a live board, only the newest state is held.
async fn keep_all(
    bot: &Arc<Bot>,
    place: &Place,
    items: Vec<Item<'_>>,
    Obstacle(obstacle): Obstacle,
) {
    let key = place.host_key(KEY);
    let held: Option<Backlog> = load(bot, &key);
    let is_first = held.is_none();
    let mut backlog = held.unwrap_or_else(|| {
        tracing::warn!(channel = place.channel(), obstacle, "holding a channel's posts");
        Backlog { obstacle, since: bot.now(), items: Vec::new() }
    });
    let mut writes: Vec<Write> = items.iter().map(Item::delete).collect();
    backlog.items.extend(items);
    backlog.items.sort_by_key(|item| Reverse(item.id));
    let mut boards = HashSet::new();
    let is_current = |board: &Board, boards: &mut HashSet<String>| {
        boards.insert(board.key().to_owned()) || board.is_finished()
    };
    backlog.items.retain(|item| item.board().is_none_or(|it| is_current(it, &mut boards)));
    let mut bytes = 0;
    let fits = |item: &&Item| {
        bytes += json(item).len();
        bytes <= MOST_BYTES
    };
    let kept = backlog.items.iter().take(MOST_ITEMS).take_while(fits).count();
    backlog.items.truncate(kept.max(1));
    backlog.items.reverse();
    writes.push(Write::Put(key, json(&backlog)));
    bot.store(writes).await;
    if is_first {
        clocks::stop(bot, place);
    }
}

/// At a GM's command, tells them what is held and why, and tries it all again.
pub(super) async fn retry(bot: &Arc<Bot>, place: &Place, command: &Address, is_by_gm: bool) {
    let key = place.host_key(KEY);
    let Some(backlog): Option<Backlog> = load(bot, &key) else { return };
    if is_by_gm {
        let notice = Page::notice(&format!(
            "Volley could not post in this channel, because {}. Nothing is lost, and it is trying \
             again now.",
            backlog.obstacle
        ));
        if let Err(failure) = bot.rest.follow_up_privately(command, &notice).await {
            tracing::warn!(%failure, "could not tell a GM of held posts");
            return;
        }
    } else if bot.now().seconds().abs_diff(backlog.since.seconds()) < RETRY_AFTER_SECONDS {
        return;
    }
    release(bot, place).await;
}

/// Sends what is held, until the channel refuses it again.
pub(super) async fn release(bot: &Arc<Bot>, place: &Place) {
    let key = place.host_key(KEY);
    let Some(backlog): Option<Backlog> = load(bot, &key) else { return };
    bot.store(backlog.items.iter().map(Item::put).chain([Write::Delete(key)]).collect()).await;
    let mut items = backlog.items.into_iter();
    while let Some(item) = items.next() {
        send::deliver(bot, item, true).await;
        if let Err(obstacle) = check(bot, place) {
            return keep_all(bot, place, items.collect(), obstacle).await;
        }
    }
}
