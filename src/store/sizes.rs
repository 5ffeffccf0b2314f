//! How many bytes the live keys would take in a journal: in all, and for each server.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::frame::PUT_OVERHEAD;

/// The start of every key that belongs to a server. The server's id follows, up to the next `/`.
const SERVERS: &str = "s/";

/// The sizes of one database.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Sizes {
    total: u64,
    /// By [`server_prefix`].
    by_server: HashMap<String, u64>,
}

impl Sizes {
    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn of_server(&self, prefix: &str) -> u64 {
        self.by_server.get(prefix).copied().unwrap_or(0)
    }

    /// Notes that the value under `key` had the length `old`, and has `new`.
    pub fn update(&mut self, key: &str, old: Option<usize>, new: Option<usize>) {
        let (old, new) = (pair_size(key, old), pair_size(key, new));
        self.total = (self.total + new).saturating_sub(old);
        let Some(prefix) = server_prefix(key) else { return };
        match self.by_server.get_mut(prefix) {
            Some(size) if *size + new > old => *size = *size + new - old,
            Some(_) => drop(self.by_server.remove(prefix)),
            None if new > 0 => drop(self.by_server.insert(prefix.to_owned(), new)),
            None => {}
        }
    }
}

/// The prefix of all the keys of the server that `key` belongs to, if it belongs to one.
pub fn server_prefix(key: &str) -> Option<&str> {
    let id_length = key.strip_prefix(SERVERS)?.bytes().position(|byte| byte == b'/')?;
    key.get(..=SERVERS.len() + id_length)
}

/// The bytes that `key` takes with a value of this length, or with none.
pub fn pair_size(key: &str, length: Option<usize>) -> u64 {
    length.map_or(0, |length| (PUT_OVERHEAD + key.len() + length) as u64)
}
