//! The events that Discord sends, as JSON.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::limits::items;
use super::message::Message;

pub const APPLICATION: &str = "1";
pub const TOKEN: &str = "MQ.stand-in.not-a-real-token";

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const MANAGE_SERVER: u64 = 1 << 5;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const SEND_MESSAGES: u64 = 1 << 11;
pub const EMBED_LINKS: u64 = 1 << 14;
pub const ATTACH_FILES: u64 = 1 << 15;
pub const SEND_IN_THREADS: u64 = 1 << 38;
/// What the invite link asks for, with Read Message History and Pin Messages.
pub const BOT_PERMISSIONS: u64 =
    VIEW_CHANNEL | SEND_MESSAGES | EMBED_LINKS | ATTACH_FILES | SEND_IN_THREADS | 1 << 16 | 1 << 51;

pub const EPHEMERAL: u64 = 64;

/// The time of the id 0, in milliseconds.
const EPOCH: u64 = 1_420_070_400_000;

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
    /// Whether the bot is not there, and only the member's own install brings its commands.
    pub is_guest: bool,
}

/// An id that holds the time, and is higher than all before it.
pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    NEXT.fetch_max((now as u64 - EPOCH) << 22, Ordering::Relaxed);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// How many seconds ago an id was made.
pub fn age(id: u64) -> i64 {
    ((new_id() >> 22) as i64 - (id >> 22) as i64) / 1_000
}

/// An interaction as if it had been sent `seconds` ago.
pub fn aged(mut interaction: Value, seconds: i64) -> Value {
    let id = new_id().saturating_add_signed(-((seconds * 1_000) << 22));
    (interaction["id"], interaction["token"]) =
        (json!(id.to_string()), json!(format!("secret-{id}")));
    interaction
}

pub fn user(id: u64) -> Value {
    json!({"id": id.to_string(), "username": format!("user{id}")})
}

impl Speaker {
    /// A member with no special permission, in a text channel.
    pub const fn new(user: u64, server: u64, channel: u64) -> Self {
        Self {
            user,
            permissions: 0,
            server: Some(server),
            channel,
            channel_type: 0,
            parent: None,
            is_guest: false,
        }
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

    /// Submits `form`, with these texts in its first boxes.
    pub fn submit(self, form: &Value, texts: &[&str]) -> Value {
        let row = |(index, row): (usize, &Value)| {
            let (id, text) = (&row["components"][0]["custom_id"], texts.get(index).unwrap_or(&""));
            json!({"type": 1, "components": [{"type": 4, "custom_id": id, "value": text}]})
        };
        let rows: Vec<Value> = items(&form["components"]).iter().enumerate().map(row).collect();
        self.interaction(5, json!({"custom_id": form["custom_id"], "components": rows}))
    }

    /// Presses a button of `message`.
    pub fn press_on(self, message: &Message, custom_id: &str) -> Value {
        self.use_on(message, json!({"custom_id": custom_id, "component_type": 2}))
    }

    /// Picks the option with this value, in the menu of `message` that has it.
    pub fn select(self, message: &Message, value: &str) -> Value {
        let has_it = |menu: &&Value| items(&menu["options"]).iter().any(|it| it["value"] == value);
        let menu =
            message.components().find(has_it).map_or(json!("menu"), |it| it["custom_id"].clone());
        self.use_on(message, json!({"custom_id": menu, "component_type": 3, "values": [value]}))
    }

    fn use_on(self, message: &Message, data: Value) -> Value {
        let mut press = self.interaction(3, data);
        press["message"] = self.post("");
        press["message"]["id"] = json!(message.id.to_string());
        press["message"]["flags"] = json!(if message.is_private { EPHEMERAL } else { 0 });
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

    /// The other one.
    pub fn count_vote(self, post: &Value) -> Value {
        let mut event = self.roll_post(post);
        event["data"]["name"] = json!("Count this vote");
        event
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
            "app_permissions": BOT_PERMISSIONS.to_string(),
        });
        let (install, owner) =
            if self.is_guest { ("1", self.user) } else { ("0", self.server.unwrap_or(0)) };
        interaction["authorizing_integration_owners"] = json!({install: owner.to_string()});
        interaction["context"] =
            json!(if self.server.is_some() { 0 } else { 1 + u8::from(self.is_guest) });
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
