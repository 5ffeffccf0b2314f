//! What the stand-in remembers, and its answer to each route.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::events::{APPLICATION, TOKEN, new_id};
use super::gateway::Gateway;
use super::http::{Call, Reply};
use super::limits::{self, items};

const EPHEMERAL: u64 = 64;

/// All that the bot has done, and all that is to be done to it.
#[derive(Default)]
pub struct World {
    pub url: String,
    pub gateway: Gateway,
    pub calls: Vec<Call>,
    /// What no sound bot would have done.
    pub violations: Vec<String>,
    pub faults: Vec<Fault>,
    pub commands: Vec<Value>,
    pub application_flags: u64,
    /// By id, and so in the order of posting.
    pub messages: BTreeMap<u64, Message>,
    /// By the id of their interaction.
    pub exchanges: HashMap<u64, Exchange>,
    /// Each thread's parent.
    pub threads: HashMap<u64, u64>,
    /// Downloads, by path.
    pub files: HashMap<String, Vec<u8>>,
    /// For a benchmark: hears of each first response, with its interaction and its time.
    /// No call and no text is then kept.
    pub listener: Option<Sender<(u64, Instant, Value)>>,
}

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

/// An interaction that was sent, and its first response.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub channel: u64,
    pub response: Option<Value>,
    pub original: Option<u64>,
}

/// Misbehaviour towards the next calls whose method and path, as in `POST /channels`, hold `call`.
#[derive(Clone)]
pub struct Fault {
    pub call: String,
    pub times: usize,
    pub effect: Effect,
}

#[derive(Clone)]
pub enum Effect {
    /// Answers with this, and does nothing.
    Refuse(Reply),
    /// Does what was asked, but answers with a 502.
    LoseAnswer,
    /// Waits before doing what was asked.
    Delay(Duration),
}

impl Message {
    /// The words of its embeds, without emphasis or escapes.
    pub fn text(&self) -> String {
        let embeds = items(&self.body["embeds"]).iter();
        let texts = embeds.flat_map(|it| [&it["title"], &it["description"], &it["footer"]["text"]]);
        let text = texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n");
        text.replace(['\\', '*', '`', '\u{200b}'], "")
    }

    /// The custom id of the first button whose label holds `label`.
    pub fn button(&self, label: &str) -> Option<&str> {
        let mut all =
            items(&self.body["components"]).iter().flat_map(|it| items(&it["components"]));
        let is_wanted = |it: &&Value| it["label"].as_str().is_some_and(|it| it.contains(label));
        all.find(is_wanted)?["custom_id"].as_str()
    }

    fn reply(&self) -> Reply {
        let flags = if self.is_private { EPHEMERAL } else { 0 };
        Reply::json(&json!({"id": self.id.to_string(), "flags": flags}))
    }
}

impl World {
    /// Notes a call, and says what fault it meets.
    pub fn receive(&mut self, call: &Call) -> Option<Effect> {
        if self.listener.is_none() {
            self.calls.push(call.clone());
        }
        let line = format!("{} {}", call.method, call.path);
        let fault = self.faults.iter_mut().find(|it| it.times > 0 && line.contains(&it.call))?;
        fault.times -= 1;
        Some(fault.effect.clone())
    }

    /// Carries out a call as Discord would.
    pub fn serve(&mut self, call: &Call) -> Reply {
        if let Some(file) = self.files.get(&call.path) {
            return Reply(200, file.clone());
        }
        if call.headers.get("authorization") != Some(&format!("Bot {TOKEN}")) {
            return Reply::error(401, 0);
        }
        self.route(call).unwrap_or_else(|problem| {
            self.violations.push(format!("{} {}: {problem}", call.method, call.path));
            Reply::error(400, 50_035)
        })
    }

    fn route(&mut self, call: &Call) -> Result<Reply, String> {
        let number = |text: &str| text.trim_start_matches("secret-").parse().unwrap_or(0);
        let path: Vec<_> = call.path.split('/').skip(1).collect();
        Ok(match (call.method.as_str(), path.as_slice()) {
            ("GET", ["gateway", ..]) => Reply::json(&json!({
                "url": self.url.replace("http", "ws"), "shards": self.gateway.shards.max(1),
            })),
            ("GET", ["oauth2", "applications", "@me"]) => Reply::json(&json!({
                "id": APPLICATION, "name": "Volley", "flags": self.application_flags,
            })),
            ("GET", ["applications", APPLICATION, "commands"]) => {
                Reply::json(&json!(self.commands))
            }
            ("PUT", ["applications", APPLICATION, "commands"]) => {
                limits::commands_problem(&call.body, 100)?;
                self.commands = items(&call.body).to_vec();
                Reply::json(&call.body)
            }
            ("POST", ["interactions", _, token, "callback"]) => {
                self.respond(call, number(token))?
            }
            (_, ["webhooks", APPLICATION, token, rest @ ..]) => {
                self.use_token(call, number(token), rest)?
            }
            ("GET", ["channels", id]) => Reply::json(&match self.threads.get(&number(id)) {
                Some(parent) => json!({"id": id, "type": 11, "parent_id": parent.to_string()}),
                None => json!({"id": id, "type": 0}),
            }),
            ("POST", ["channels", channel, "messages"]) => self.post(call, number(channel))?,
            ("PATCH", ["channels", _, "messages", id]) => self.edit(call, number(id))?,
            (method @ ("PUT" | "DELETE"), ["channels", _, "messages", "pins", id]) => {
                let Some(message) = self.messages.get_mut(&number(id)) else {
                    return Ok(Reply::error(404, 10_008));
                };
                message.is_pinned = method == "PUT";
                Reply::EMPTY
            }
            ("GET", ["attachments", ..]) => Reply::error(404, 0),
            _ => return Err("no such route".into()),
        })
    }

    fn respond(&mut self, call: &Call, interaction: u64) -> Result<Reply, String> {
        let mut exchange = self.exchanges.get(&interaction).ok_or("no such interaction")?.clone();
        if exchange.response.is_some() {
            return Ok(Reply::error(400, 40_060));
        }
        let data = &call.body["data"];
        match call.body["type"].as_u64() {
            Some(4) => limits::message_problem(data)?,
            Some(5) => {}
            Some(8) => limits::choices_problem(data)?,
            _ => return Err("an unexpected type of response".into()),
        }
        if call.body["type"] != 8 {
            exchange.original = Some(self.add(call, data, exchange.channel, Some(interaction)).id);
        }
        exchange.response = Some(match &self.listener {
            Some(listener) => {
                drop(listener.send((interaction, call.at, call.body.clone())));
                Value::Null
            }
            None => call.body.clone(),
        });
        self.exchanges.insert(interaction, exchange);
        Ok(Reply::EMPTY)
    }

    fn use_token(&mut self, call: &Call, interaction: u64, path: &[&str]) -> Result<Reply, String> {
        let Some(&Exchange { channel, original: Some(id), .. }) = self.exchanges.get(&interaction)
        else {
            return Ok(Reply::error(404, 10_015));
        };
        match (call.method.as_str(), path) {
            ("GET", ["messages", "@original"]) => {
                Ok(self.messages.get(&id).map_or(Reply::error(404, 10_008), Message::reply))
            }
            ("PATCH", ["messages", "@original"]) => self.edit(call, id),
            ("POST", []) => {
                limits::message_problem(&call.body)?;
                Ok(self.add(call, &call.body, channel, Some(interaction)).reply())
            }
            _ => Err("no such route".into()),
        }
    }

    fn post(&mut self, call: &Call, channel: u64) -> Result<Reply, String> {
        limits::message_problem(&call.body)?;
        let nonce = &call.body["nonce"];
        if call.body["enforce_nonce"] != true || nonce.is_null() {
            return Err("a post without an enforced nonce".into());
        }
        if self.listener.is_none()
            && let Some(earlier) = self.messages.values().find(|it| it.body["nonce"] == *nonce)
        {
            return Ok(earlier.reply());
        }
        Ok(self.add(call, &call.body, channel, None).reply())
    }

    fn edit(&mut self, call: &Call, id: u64) -> Result<Reply, String> {
        limits::message_problem(&call.body)?;
        let Some(message) = self.messages.get_mut(&id) else {
            return Ok(Reply::error(404, 10_008));
        };
        message.edits += 1;
        if self.listener.is_none() {
            (message.body, message.files) = (call.body.clone(), call.files.clone());
        }
        Ok(message.reply())
    }

    fn add(
        &mut self,
        call: &Call,
        body: &Value,
        channel: u64,
        interaction: Option<u64>,
    ) -> &Message {
        let is_private = body["flags"].as_u64().is_some_and(|flags| flags & EPHEMERAL != 0);
        let mut message =
            Message { id: new_id(), channel, is_private, interaction, ..Message::default() };
        if self.listener.is_none() {
            (message.body, message.files) = (body.clone(), call.files.clone());
        }
        self.messages.entry(message.id).or_insert(message)
    }
}
