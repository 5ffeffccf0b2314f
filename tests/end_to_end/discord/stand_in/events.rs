//! The events that Discord sends, as JSON.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

pub const APPLICATION: &str = "1";
pub const TOKEN: &str = "MQ.stand-in.not-a-real-token";

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const MANAGE_SERVER: u64 = 1 << 5;

/// A member in a channel.
#[derive(Clone, Copy, Debug)]
pub struct Speaker {
    pub user: u64,
    pub permissions: u64,
    /// None, in a direct message.
    pub server: Option<u64>,
    pub channel: u64,
    pub channel_type: u8,
    /// A thread's channel, or a channel's category.
    pub parent: Option<u64>,
}

/// An id that is higher than all before it.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1_400_000_000_000_000_000);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub fn user(id: u64) -> Value {
    json!({"id": id.to_string(), "username": format!("user{id}")})
}

impl Speaker {
    /// A member with no special permission, in a text channel.
    pub const fn new(user: u64, server: u64, channel: u64) -> Self {
        Self { user, permissions: 0, server: Some(server), channel, channel_type: 0, parent: None }
    }

    /// A slash command, shaped as the bot declares it.
    pub fn command(self, line: &str) -> Value {
        self.interaction(2, command_data(line, false))
    }

    /// A slash command that is still being typed.
    pub fn typing(self, line: &str) -> Value {
        self.interaction(4, command_data(line, true))
    }

    /// `/pack import`, with the file at `url`.
    pub fn import(self, url: &str) -> Value {
        let mut data = command_data("/pack import", false);
        data["options"][0]["options"] = json!([{"name": "file", "type": 11, "value": "5"}]);
        data["resolved"] = json!({"attachments": {"5": {
            "id": "5", "filename": "pack.toml", "size": 1, "url": url, "proxy_url": url,
        }}});
        self.interaction(2, data)
    }

    pub fn press(self, custom_id: &str) -> Value {
        let mut press = self.interaction(3, json!({"custom_id": custom_id, "component_type": 2}));
        press["message"] = self.post("");
        press
    }

    /// The message command, used on `post`.
    pub fn roll_post(self, post: &Value) -> Value {
        let id = post["id"].as_str().unwrap_or_default();
        let data = json!({
            "id": "2", "name": "Roll this post", "type": 3,
            "target_id": id, "resolved": {"messages": {id: post}},
        });
        self.interaction(2, data)
    }

    pub fn post(self, content: &str) -> Value {
        json!({
            "id": new_id().to_string(), "channel_id": self.channel.to_string(),
            "guild_id": self.server.map(|id| id.to_string()), "author": user(self.user),
            "content": content, "timestamp": "2026-01-01T00:00:00Z", "type": 0, "tts": false,
            "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
            "embeds": [], "pinned": false,
        })
    }

    fn interaction(self, kind: u8, data: Value) -> Value {
        let (id, channel) = (new_id(), self.channel.to_string());
        let parent = self.parent.map(|id| id.to_string());
        let mut interaction = json!({
            "id": id.to_string(), "token": format!("secret-{id}"), "application_id": APPLICATION,
            "type": kind, "data": data, "version": 1, "locale": "en-US", "entitlements": [],
            "attachment_size_limit": 10 << 20, "channel_id": channel,
            "channel": {"id": channel, "type": self.channel_type, "parent_id": parent},
        });
        match self.server {
            Some(server) => {
                interaction["guild_id"] = json!(server.to_string());
                interaction["member"] = json!({
                    "user": user(self.user), "permissions": self.permissions.to_string(),
                    "roles": [], "deaf": false, "mute": false, "flags": 0,
                });
            }
            None => interaction["user"] = user(self.user),
        }
        interaction
    }
}

fn command_data(line: &str, is_focused: bool) -> Value {
    let (command, text) = volley_commands::find(line).expect("the line names a command");
    let option = command.option().filter(|_| is_focused || !text.is_empty());
    assert!(option.is_some() || text.is_empty(), "{line} takes no text");
    let options = Vec::from_iter(option.map(
        |option| json!({"name": option.name(), "type": 3, "value": text, "focused": is_focused}),
    ));
    let (name, options) = match command.name().split_once(' ') {
        Some((name, inner)) => (name, json!([{"name": inner, "type": 1, "options": options}])),
        None => (command.name(), json!(options)),
    };
    json!({"id": "2", "name": name, "type": 1, "options": options})
}
