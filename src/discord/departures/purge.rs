//! What the bot keeps of a server outside that server's own keys: the posts that wait to be sent.

use serde::Deserialize;
use volley_commands::{MemberId, Place, View, ViewError, Write};

use super::ledger;
use crate::engine::{Engine, WriteError};

/// The prefix of the outbox's items.
const OUTBOX: &str = "outbox/";

/// Erases all of a server, if it is still `wanted` once the writes are worked out. It blocks.
///
/// Says whether it did.
pub fn erase_server(
    engine: &Engine,
    server: &str,
    wanted: impl Fn() -> bool,
) -> Result<bool, WriteError> {
    engine.change(server, |referee, store| {
        let posts = waiting_posts(store, server)?.into_iter().map(|(key, ..)| key);
        let mut writes: Vec<Write> =
            posts.chain([ledger::key(server)]).map(Write::Delete).collect();
        writes.extend(referee.erase_server(server, store)?);
        Ok(if wanted() { writes } else { Vec::new() })
    })
}

/// The writes that drop a server's waiting posts that name a member. The log has what they said.
pub fn posts_naming(
    store: &dyn View,
    server: &str,
    member: &MemberId,
) -> Result<Vec<Write>, ViewError> {
    let mut writes = Vec::new();
    for (key, place, json) in waiting_posts(store, server)? {
        let name = volley_commands::member_name(store, &place, member)?;
        let has = |word: &str| {
            let quoted = serde_json::Value::from(word).to_string();
            json.contains(&quoted[1..quoted.len() - 1])
        };
        if has(member.as_str()) || name.as_deref().is_some_and(has) {
            writes.push(Write::Delete(key));
        }
    }
    Ok(writes)
}

fn waiting_posts(
    store: &dyn View,
    server: &str,
) -> Result<Vec<(String, Place, String)>, ViewError> {
    #[derive(Deserialize)]
    struct Addressed {
        place: Place,
    }
    let read = |(key, json): (String, Vec<u8>)| {
        let Addressed { place } = serde_json::from_slice(&json).ok()?;
        (place.server() == server).then_some((key, place, String::from_utf8(json).ok()?))
    };
    Ok(store.scan(OUTBOX, usize::MAX)?.into_iter().filter_map(read).collect())
}
