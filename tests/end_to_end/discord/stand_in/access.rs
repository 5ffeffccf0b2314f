//! Where the bot may post, and what.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::events::{
    ATTACH_FILES, BOT_PERMISSIONS, EMBED_LINKS, SEND_IN_THREADS, SEND_MESSAGES, VIEW_CHANNEL,
};
use super::http::{Call, Reply};
use super::limits::items;

/// Each of these is by channel.
#[derive(Default)]
pub struct Access {
    /// The permissions that the bot lacks. Interactions say so.
    pub denied: HashMap<u64, u64>,
    /// The private threads that the bot has not joined. Interactions do not say so.
    pub closed: HashSet<u64>,
    /// Where only a member's own install has brought the bot.
    pub foreign: HashSet<u64>,
    threads: HashSet<u64>,
}

impl Access {
    /// Learns of a channel from an interaction, and gives that the bot's permissions.
    pub fn note<'a>(&mut self, interaction: &'a Value, channel: u64) -> Cow<'a, Value> {
        if interaction["authorizing_integration_owners"]["0"].is_null() {
            self.foreign.insert(channel);
        }
        if matches!(interaction["channel"]["type"].as_u64(), Some(10..=12)) {
            self.threads.insert(channel);
        }
        let mut interaction = Cow::Borrowed(interaction);
        if let Some(denied) = self.denied.get(&channel) {
            interaction.to_mut()["app_permissions"] =
                json!((BOT_PERMISSIONS & !denied).to_string());
        }
        interaction
    }

    /// Discord's refusal of a call to a channel, if it has one.
    pub fn refusal(&self, call: &Call, channel: u64) -> Result<Option<Reply>, String> {
        if self.foreign.contains(&channel) {
            return Err("a call to a channel that the bot is not in".into());
        }
        if self.closed.contains(&channel) || self.lacks(channel, VIEW_CHANNEL) {
            return Ok(Some(Reply::error(403, 50_001)));
        }
        let sending = if self.threads.contains(&channel) { SEND_IN_THREADS } else { SEND_MESSAGES };
        let is_all_embeds = !items(&call.body["embeds"]).is_empty()
            && call.body["content"].as_str().is_none_or(str::is_empty);
        let is_refused = call.method == "POST" && self.lacks(channel, sending)
            || is_all_embeds && self.lacks(channel, EMBED_LINKS)
            || self.refuses_files(call, channel);
        Ok(is_refused.then(|| Reply::error(403, 50_013)))
    }

    pub fn refuses_files(&self, call: &Call, channel: u64) -> bool {
        !call.files.is_empty() && self.lacks(channel, ATTACH_FILES)
    }

    fn lacks(&self, channel: u64, permission: u64) -> bool {
        self.denied.get(&channel).is_some_and(|denied| denied & permission != 0)
    }
}
