//! For how long the bot has run outside each server that it has left.

use std::collections::HashMap;
use std::time::Duration;

use serenity::all::GuildId;
use volley_commands::{View, ViewError, Write};

const PREFIX: &str = "departed/";

/// The counts, which hold no date, so that no setting of a clock can change them.
#[derive(Default)]
pub(super) struct Ledger(HashMap<GuildId, Duration>);

impl Ledger {
    /// A count that cannot be read starts again.
    pub fn load(store: &dyn View) -> Result<Self, ViewError> {
        let read = |(key, json): (String, Vec<u8>)| {
            let seconds = serde_json::from_slice(&json).unwrap_or(0);
            Some((crate::discord::id(key.strip_prefix(PREFIX)?)?, Duration::from_secs(seconds)))
        };
        Ok(Self(store.scan(PREFIX, usize::MAX)?.into_iter().filter_map(read).collect()))
    }

    /// Starts a count, and says so, unless there is one.
    pub fn begin(&mut self, server: GuildId) -> bool {
        !self.0.contains_key(&server) && self.0.insert(server, Duration::ZERO).is_none()
    }

    /// Ends a count, and says whether there was one.
    pub fn end(&mut self, server: GuildId) -> bool {
        self.0.remove(&server).is_some()
    }

    pub fn add(&mut self, time: Duration) {
        self.0.values_mut().for_each(|count| *count = count.saturating_add(time));
    }

    pub fn has_reached(&self, server: GuildId, time: Duration) -> bool {
        self.0.get(&server).is_some_and(|count| *count >= time)
    }

    pub fn servers(&self) -> Vec<GuildId> {
        self.0.keys().copied().collect()
    }

    /// The writes that store every count.
    pub fn writes(&self) -> Vec<Write> {
        let put = |(server, count): (&GuildId, &Duration)| {
            Write::Put(key(&server.to_string()), count.as_secs().to_string().into_bytes())
        };
        self.0.iter().map(put).collect()
    }
}

pub(super) fn key(server: &str) -> String {
    format!("{PREFIX}{server}")
}
