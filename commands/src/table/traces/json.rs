//! Taking a member out of stored entries and posts.
//!
//! They are rewritten as JSON, so that all else in them stays as whichever release stored it.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use volley_rules::{Line, Viewer};

use super::words::Passage;
use super::{Alias, SOMEONE, Traces, former_member, has_phrase};
use crate::names::{CommandName, MACRO_SET, ORDERS, VOTE_CAST, VOTE_WITHDRAW};
use crate::stored;
use crate::table::log::Actor;
use crate::text::plain;
use crate::view::ViewError;

/// The commands whose private text is a copy of something that an erasure deletes.
const DELETED: [CommandName; 4] = [ORDERS, VOTE_CAST, VOTE_WITHDRAW, MACRO_SET];

/// The fields of a host's records that hold no one's words.
const NOT_WORDS: [&str; 8] =
    ["place", "channel", "answering", "board", "key", "id", "tone", "style"];

impl Traces {
    /// Whether some stored JSON may have the member in it. It is much quicker than reading it.
    pub(crate) fn may_be_in(&self, stored: &[u8]) -> bool {
        let text = String::from_utf8_lossy(stored).to_ascii_lowercase();
        let names = self.aliases.iter().map(|alias| alias.name.as_str());
        names.chain([self.member.as_str()]).any(|word| {
            let quoted = Value::from(word).to_string().to_ascii_lowercase();
            text.contains(&quoted[1..quoted.len() - 1])
        })
    }

    /// A stored entry without the member, if it has them. Its dice and changes stay.
    pub(crate) fn remove_from_entry(&self, stored: &[u8]) -> Result<Option<Vec<u8>>, ViewError> {
        let old: Map<String, Value> = stored::decode(stored)?;
        let (mut entry, mut traces) = (old.clone(), self.clone());
        let mut replacement = None;
        match old.get("actor").and_then(|actor| Actor::deserialize(actor).ok()) {
            Some(Actor { id, name }) if id == self.member => {
                traces.aliases.push(Alias { name, is_distinctive: false });
                entry.insert("actor".into(), json!([former_member(), SOMEONE]));
                replacement = command(&old).filter(|name| DELETED.contains(name));
            }
            // What a namesake did stays theirs.
            Some(other) => traces.aliases.retain(|alias| !has_phrase(&other.name, &alias.name)),
            None => {}
        }
        if let Some(typed) = entry.get_mut("typed") {
            let secret = replacement.map(|name| json!([{"code": name.to_string()}]));
            traces.rewrite(typed, secret.as_ref());
        }
        if let Some(lines) = entry.get_mut("lines") {
            traces.rewrite(lines, replacement.map(|_| json!([{"faint": "Erased."}])).as_ref());
        }
        (entry != old).then(|| stored::encode(&entry)).transpose()
    }

    /// A host's record without the member, such as the posts that it holds for a channel.
    pub(crate) fn remove_from_posts(&self, stored: &[u8]) -> Option<Vec<u8>> {
        let old: Value = stored::decode(stored).ok()?;
        let mut new = old.clone();
        self.rewrite(&mut new, None);
        (new != old).then(|| stored::encode(&new).ok())?
    }

    /// `replacement` takes the place of each secret that the member keeps.
    fn rewrite(&self, value: &mut Value, replacement: Option<&Value>) {
        match value {
            Value::String(text) => self.rewrite_text(text, "", ""),
            Value::Array(items) => self.rewrite_spans(items, replacement),
            Value::Object(fields) => {
                let is_member = |id: &Value| id == self.member.as_str();
                if fields.get("mention").is_some_and(is_member) {
                    *value = SOMEONE.into();
                    return;
                }
                if let Some(Value::Object(names)) = fields.get_mut("names") {
                    names.remove(self.member.as_str());
                }
                // With no keeper, a secret is the GMs' alone.
                if fields.get("keeper").is_some_and(is_member) {
                    fields.insert("keeper".into(), Value::Null);
                    fields.extend(replacement.map(|secret| ("secret".into(), secret.clone())));
                }
                for (key, field) in fields {
                    match (key.as_str(), field) {
                        ("pings", Value::Array(ids)) => ids.retain(|id| !is_member(id)),
                        ("mention" | "keeper", _) => {}
                        (key, _) if NOT_WORDS.contains(&key) => {}
                        (_, field) => self.rewrite(field, replacement),
                    }
                }
            }
            _ => {}
        }
    }

    fn rewrite_spans(&self, spans: &mut [Value], replacement: Option<&Value>) {
        let texts: Vec<String> =
            spans.iter_mut().map(|span| words(span).cloned().unwrap_or_default()).collect();
        for (index, span) in spans.iter_mut().enumerate() {
            let neighbour = |at: usize| texts.get(at).map_or("", String::as_str);
            match words(span) {
                Some(text) => {
                    self.rewrite_text(text, neighbour(index.wrapping_sub(1)), neighbour(index + 1));
                }
                None => self.rewrite(span, replacement),
            }
        }
    }

    /// A command keeps its name, by which an export is verified.
    fn rewrite_text(&self, text: &mut String, before: &str, after: &str) {
        let command = CommandName::split(text).filter(|_| text.starts_with('/'));
        let kept = command.map_or(0, |(_, rest)| text.trim_end().len() - rest.len());
        let Some((name, rest)) = text.split_at_checked(kept) else { return };
        let before = if name.is_empty() { before } else { name };
        if let Some(new) = self.reword_passage(Passage { before, text: rest, after }) {
            *text = format!("{name}{new}");
        }
    }
}

/// The words of a span, if it is one that has any.
fn words(span: &mut Value) -> Option<&mut String> {
    match span {
        Value::String(text) => Some(text),
        Value::Object(fields) if fields.len() == 1 => match fields.iter_mut().next()? {
            (key, _) if key == "mention" || NOT_WORDS.contains(&key.as_str()) => None,
            (_, Value::String(text)) => Some(text),
            _ => None,
        },
        _ => None,
    }
}

fn command(entry: &Map<String, Value>) -> Option<CommandName> {
    let typed = Line::deserialize(entry.get("typed")?).ok()?;
    CommandName::split(&plain(&typed.show(&Viewer::Gm))).map(|(name, _)| name)
}
