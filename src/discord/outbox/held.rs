//! Parcels for a channel that takes no posts. They are kept with its table, and not retried.
//!
//! Whoever changes a channel's record holds that channel's turn.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use volley_commands::{Board, Place, Timestamp, Write};

use super::courier::{self, Obstacle};
use super::parcel::Parcel;
use super::{json, load};
use crate::discord::Bot;
use crate::discord::render::Page;
use crate::discord::rest::Address;

const KEY: &str = "held";

/// Older parcels than these are dropped. The table's log still has all that they said.
const MOST_PARCELS: usize = 100;

/// After this long anyone's command brings a new attempt, for a table may have no GM.
const PATIENCE_SECONDS: u64 = 3_600;

#[derive(Serialize, Deserialize)]
struct Held {
    obstacle: String,
    since: Timestamp,
    parcels: Vec<Parcel>,
}

/// Fails if the channel's posts are being held.
pub(super) fn check(bot: &Bot, place: &Place) -> Result<(), Obstacle> {
    load(bot, &place.host_key(KEY)).map_or(Ok(()), |held: Held| Err(Obstacle(held.obstacle)))
}

/// Moves a parcel out of the outbox, and holds it. Of a live board, only the newest state is held.
pub(super) async fn keep(bot: &Bot, parcel: Parcel, Obstacle(obstacle): Obstacle) {
    let key = parcel.place.host_key(KEY);
    let mut held = load(bot, &key).unwrap_or_else(|| {
        tracing::warn!(channel = parcel.place.channel(), obstacle, "holding a channel's posts");
        Held { obstacle, since: bot.now(), parcels: Vec::new() }
    });
    let delete = parcel.delete();
    held.parcels.push(parcel);
    held.parcels.sort_by_key(|parcel| Reverse(parcel.id));
    let mut boards = HashSet::new();
    let is_current = |board: &Board, boards: &mut HashSet<String>| {
        boards.insert(board.key().to_owned()) || board.is_finished()
    };
    held.parcels.retain(|parcel| parcel.board().is_none_or(|it| is_current(it, &mut boards)));
    held.parcels.truncate(MOST_PARCELS);
    held.parcels.reverse();
    bot.store(vec![delete, Write::Put(key, json(&held))]).await;
}

/// At a GM's command, tells them what is held and why, and tries it all again.
pub(super) async fn review(bot: &Arc<Bot>, place: &Place, command: &Address, is_by_gm: bool) {
    let key = place.host_key(KEY);
    let Some(held): Option<Held> = load(bot, &key) else { return };
    if is_by_gm {
        let notice = Page::notice(&format!(
            "Volley could not post in this channel, because {}. Nothing is lost, and it is trying \
             again now.",
            held.obstacle
        ));
        if let Err(failure) = bot.rest.follow_up_privately(command, &notice).await {
            tracing::warn!(%failure, "could not tell a GM of held posts");
            return;
        }
    } else if bot.now() < held.since.plus(PATIENCE_SECONDS) {
        return;
    }
    bot.store(held.parcels.iter().map(Parcel::put).chain([Write::Delete(key)]).collect()).await;
    for parcel in held.parcels {
        courier::deliver(bot, parcel, true).await;
    }
}
