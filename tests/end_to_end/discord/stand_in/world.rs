//! What the stand-in remembers, and its answer to each route.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::access::Access;
use super::events::{APPLICATION, EPHEMERAL, TOKEN, new_id};
use super::gateway::Gateway;
use super::http::{Call, Reply};
use super::limits::{self, items};
use super::message::Message;

/// How many follow-ups an interaction takes where the bot is not a member.
const GUEST_FOLLOW_UPS: usize = 5;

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
    pub refuses_user_installs: bool,
    pub access: Access,
    /// The servers that the bot has been removed from. It is in every other.
    pub left: HashSet<u64>,
    /// By how many seconds Discord's clock is behind this machine's.
    pub clock_lag: u32,
    /// Whether answers have a `Date`, which a proxy may drop.
    pub sends_dates: bool,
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

/// An interaction that was sent, and its first response.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub channel: u64,
    pub response: Option<Value>,
    pub original: Option<u64>,
    /// The message whose button or menu was used.
    pub pressed: Option<u64>,
    /// Whether its sender had given up before it was delivered.
    pub is_dead: bool,
    pub follow_ups: usize,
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

impl World {
    /// Adds the bot to a server, and tells it so.
    pub fn join_server(&mut self, server: u64) {
        self.left.remove(&server);
        self.gateway.guilds.insert(server);
        self.gateway.announce(server);
    }

    /// Removes the bot from a server, or else only says that the server is unavailable.
    pub fn leave_server(&mut self, server: u64, is_outage: bool) {
        let mut event = json!({"id": server.to_string()});
        if is_outage {
            event["unavailable"] = json!(true);
        } else {
            self.left.insert(server);
            self.gateway.guilds.remove(&server);
        }
        self.gateway.dispatch_guild("GUILD_DELETE", &event);
    }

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
        if let ["channels", channel, ..] = path.as_slice()
            && let Some(refusal) = self.access.refusal(call, number(channel))?
        {
            return Ok(refusal);
        }
        Ok(match (call.method.as_str(), path.as_slice()) {
            ("GET", ["gateway", ..]) => Reply::json(&json!({
                "url": self.gateway.url.clone().unwrap_or(self.url.replace("http", "ws")),
                "shards": self.gateway.shards.max(1),
            })),
            ("GET", ["oauth2", "applications", "@me"]) => Reply::json(&json!({
                "id": APPLICATION, "name": "Volley", "flags": self.application_flags,
                "integration_types_config": match self.refuses_user_installs {
                    true => json!({"0": {}}),
                    false => json!({"0": {}, "1": {}}),
                },
            })),
            ("GET", ["guilds", id]) if self.left.contains(&number(id)) => Reply::error(404, 10_004),
            ("GET", ["guilds", id]) => Reply::json(&json!({"id": id, "name": "Server"})),
            ("GET", ["applications", APPLICATION, "commands"]) => {
                Reply::json(&json!(self.commands))
            }
            ("PUT", ["applications", APPLICATION, "commands"]) => {
                limits::commands_problem(&call.body, 100)?;
                let is_for_users = |it: &Value| items(&it["integration_types"]).contains(&json!(1));
                if self.refuses_user_installs && items(&call.body).iter().any(is_for_users) {
                    return Ok(Reply::invalid("integration_types", "Not a supported type"));
                }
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
            ("PATCH", ["channels", _, "messages", id]) => {
                if self.messages.get(&number(id)).is_some_and(|it| it.is_private) {
                    return Err("an edit of a private message without its token".into());
                }
                self.edit(&call.body, call, number(id))?
            }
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
        if exchange.is_dead {
            return Ok(Reply::error(404, 10_062));
        }
        let data = &call.body["data"];
        match call.body["type"].as_u64() {
            Some(4) => limits::message_problem(data)?,
            Some(5) => {}
            Some(kind @ (6 | 7)) => {
                let pressed = exchange.pressed.ok_or("an update, though nothing was pressed")?;
                exchange.original = Some(pressed);
                if kind == 7 {
                    self.edit(data, call, pressed)?;
                }
            }
            Some(8) => limits::choices_problem(data)?,
            Some(9) => limits::form_problem(data)?,
            _ => return Err("an unexpected type of response".into()),
        }
        if matches!(call.body["type"].as_u64(), Some(4 | 5)) {
            exchange.original = Some(self.add(call, data, exchange.channel, Some(interaction)).id);
        }
        exchange.response = Some(match &self.listener {
            Some(listener) => {
                drop(listener.send((interaction, call.at, call.body.clone())));
                Value::Null
            }
            None => call.body.clone(),
        });
        let message = exchange.original.map(|id| id.to_string());
        self.exchanges.insert(interaction, exchange);
        Ok(match call.wants_response {
            true => Reply::json(&json!({"interaction": {"response_message_id": message}})),
            false => Reply::EMPTY,
        })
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
            _ if self.access.refuses_files(call, channel) => Ok(Reply::error(403, 50_013)),
            ("PATCH", ["messages", other]) => {
                self.edit(&call.body, call, other.parse().unwrap_or(id))
            }
            ("POST", []) => {
                let follow_ups = &mut self.exchanges.entry(interaction).or_default().follow_ups;
                *follow_ups += 1;
                if *follow_ups > GUEST_FOLLOW_UPS && self.access.foreign.contains(&channel) {
                    return Err("too many follow-ups where the bot is not a member".into());
                }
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

    /// An edit replaces only the fields that it has.
    fn edit(&mut self, body: &Value, call: &Call, id: u64) -> Result<Reply, String> {
        let Some(message) = self.messages.get_mut(&id) else {
            return Ok(Reply::error(404, 10_008));
        };
        let mut edited = message.body.as_object().cloned().unwrap_or_default();
        if body.get("content").is_some() {
            // New content pings by the edit's own `allowed_mentions`, or else by Discord's default.
            edited.remove("allowed_mentions");
        }
        edited.extend(body.as_object().cloned().unwrap_or_default());
        let edited = Value::Object(edited);
        if self.listener.is_none() {
            limits::message_problem(&edited)?;
            message.body = edited;
            message.files.extend(call.files.clone());
        }
        message.edits += 1;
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
