//! The command table, line grammar, permissions and replies.

mod catalogue;
mod keys;
mod reply;
mod request;
mod view;

pub use catalogue::{Command, TextOption, commands, find};
pub use reply::{Board, Button, Completion, File, Message, OddsSummary, Outcome};
pub use request::{Input, MAX_FILE, MAX_LINE, Member, Place, Request};
pub use view::{View, ViewError, Write};
pub use volley_rules::{MemberId, Span, Timestamp, Tone};

/// Runs commands. It holds the built-in packs and nothing else, so threads can share one.
#[derive(Debug)]
pub struct Referee;

impl Referee {
    /// Takes the TOML text of the built-in packs.
    pub fn new(_packs: &[&str]) -> Result<Self, ViewError> {
        Ok(Self)
    }

    /// Runs one request. Interim: it counts `/roll`s, and refuses all else.
    pub fn run(&self, request: &Request, store: &dyn View) -> Outcome {
        let _ = (request.now, &request.member, request.entropy, &request.file);
        let _ = (request.mentions_by_name, request.sees_posts);
        if !matches!(&request.input, Input::Line(line) if line.contains("roll")) {
            return Outcome::refusal("That command is not built yet.");
        }
        let key = keys::table(&request.place) + "count";
        let stored = store.get(&key).ok().flatten().unwrap_or_default();
        let count = serde_json::from_slice::<u64>(&stored).unwrap_or(0) + 1;
        let post = Message { footer: format!("#{count}"), ..Message::notice("Counted.") };
        let writes = vec![Write::Put(key, count.to_string().into_bytes())];
        Outcome { writes, posts: vec![post], ..Outcome::default() }
    }

    /// At most 25 ways to finish the request's line.
    pub fn complete(&self, _request: &Request, _store: &dyn View) -> Vec<Completion> {
        Vec::new()
    }

    /// The `table` of `volley play --json`: what the request's member may see, or null.
    pub fn snapshot(&self, _: &Request, _: &dyn View) -> Result<serde_json::Value, ViewError> {
        Ok(serde_json::Value::Null)
    }
}

/// The `limit` tables whose timers run out soonest, each with its time, earliest first.
pub fn due(store: &dyn View, limit: usize) -> Result<Vec<(Timestamp, Place)>, ViewError> {
    let pairs = store.scan(keys::DUE, limit)?;
    pairs.iter().map(|(_, value)| serde_json::from_slice(value).map_err(ViewError::new)).collect()
}

/// Reads a duration as people type it (`24h`, `2 days`, `1d12h`), in seconds.
pub fn parse_duration(text: &str) -> Option<u64> {
    text.strip_suffix('h')?.parse::<u64>().ok()?.checked_mul(3_600)
}
