//! A message of the bot's.

use serde_json::{Value, json};

use super::events::EPHEMERAL;
use super::http::Reply;
use super::limits::items;

/// A message as it now stands.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub id: u64,
    pub channel: u64,
    pub body: Value,
    pub files: Vec<(String, Vec<u8>)>,
    pub is_private: bool,
    pub is_pinned: bool,
    /// The interaction whose token posted it.
    pub interaction: Option<u64>,
    pub edits: usize,
}

impl Message {
    /// The words of its content and its embeds, without emphasis or escapes.
    pub fn text(&self) -> String {
        let embeds = items(&self.body["embeds"]).iter();
        let texts = embeds.flat_map(|it| [&it["title"], &it["description"], &it["footer"]["text"]]);
        let content = Some(&self.body["content"]).filter(|it| **it != "");
        let text = content
            .into_iter()
            .chain(texts)
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join("\n");
        text.replace(['\\', '*', '`', '\u{200b}'], "")
    }

    /// The custom id of the first button whose label holds `label`.
    pub fn button(&self, label: &str) -> Option<&str> {
        let is_wanted = |it: &&Value| it["label"].as_str().is_some_and(|it| it.contains(label));
        self.components().find(is_wanted)?["custom_id"].as_str()
    }

    /// The value of the first option of a menu whose label holds `label`.
    pub fn option(&self, label: &str) -> Option<&str> {
        let is_wanted = |it: &&Value| it["label"].as_str().is_some_and(|it| it.contains(label));
        self.components().flat_map(|it| items(&it["options"])).find(is_wanted)?["value"].as_str()
    }

    /// Its buttons and menus.
    pub fn components(&self) -> impl Iterator<Item = &Value> {
        items(&self.body["components"]).iter().flat_map(|it| items(&it["components"]))
    }

    pub(super) fn reply(&self) -> Reply {
        let flags = if self.is_private { EPHEMERAL } else { 0 };
        Reply::json(&json!({"id": self.id.to_string(), "flags": flags}))
    }
}
