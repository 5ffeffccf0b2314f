//! The websocket over which events reach the bot.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::{Map, Value, json};
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{CloseFrame, Role};
use tungstenite::{Message, WebSocket};

use super::Shared;
use super::events::{APPLICATION, user};

/// The gateway's side of the bot's sessions. Every event goes to the shard that came last.
#[derive(Default)]
pub struct Gateway {
    /// How many shards Discord asks for.
    pub shards: u32,
    /// Closes each connection with this code, as soon as it identifies or resumes.
    pub turn_away: Option<u16>,
    /// The `d` of each identify.
    pub identifies: Vec<Value>,
    pub resumes: usize,
    /// The path at which each identify or resume came.
    pub paths: Vec<String>,
    /// The `seq` of each resume, and of each heartbeat.
    pub acknowledged: Vec<Value>,
    /// The code of each close by the bot.
    pub closes: Vec<u16>,
    /// The servers that READY names.
    pub guilds: BTreeSet<u64>,
    /// Fields that READY has in place of its own.
    pub ready: Map<String, Value>,
    /// The address that Discord names, if not the stand-in's own.
    pub url: Option<String>,
    /// In milliseconds.
    pub heartbeat_interval: Option<u64>,
    pub ignores_heartbeats: bool,
    socket: Option<WebSocket<TcpStream>>,
    sequence: u64,
    /// What a resumed session gets, because it was sent to no socket.
    missed: Vec<String>,
}

impl Gateway {
    pub fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub fn dispatch(&mut self, name: &str, data: &Value) {
        self.sequence += 1;
        let event = format!(r#"{{"op":0,"s":{},"t":"{name}","d":{data}}}"#, self.sequence);
        match &mut self.socket {
            Some(socket) => drop(socket.send(Message::Text(event))),
            None => self.missed.push(event),
        }
    }

    /// Sends an event about a server, if the bot has asked for those.
    pub fn dispatch_guild(&mut self, name: &str, data: &Value) {
        if self.identifies.last().is_some_and(|it| it["intents"].as_u64().unwrap_or(0) & 1 != 0) {
            self.dispatch(name, data);
        }
    }

    /// Sends GUILD_CREATE.
    pub fn announce(&mut self, server: u64) {
        let guild = json!({"id": server.to_string(), "name": "Server", "channels": [{"type": 99}]});
        self.dispatch_guild("GUILD_CREATE", &guild);
    }

    /// Sends an op that ends the connection, such as 7, and leaves the closing to the bot.
    pub fn dismiss(&mut self, op: u8, data: &Value) {
        if let Some(mut socket) = self.socket.take() {
            drop(socket.send(Message::Text(json!({"op": op, "d": data}).to_string())));
        }
    }

    /// Sends a close frame, with this code or with none, and hangs up.
    pub fn close(&mut self, code: Option<u16>) {
        if let Some(mut socket) = self.socket.take() {
            drop(
                socket.close(code.map(|code| CloseFrame { code: code.into(), reason: "".into() })),
            );
            drop(socket.get_ref().shutdown(Shutdown::Write));
        }
    }

    /// Hangs up without a word.
    pub fn cut(&mut self) {
        if let Some(socket) = self.socket.take() {
            drop(socket.get_ref().shutdown(Shutdown::Both));
        }
    }

    fn begin(&mut self, mut socket: WebSocket<TcpStream>, frame: &Value, url: &str) {
        let is_identify = frame["op"] == 2;
        if is_identify {
            self.identifies.push(frame["d"].clone());
            (self.sequence, self.missed) = (0, Vec::new());
        } else {
            self.resumes += 1;
            self.acknowledged.push(frame["d"]["seq"].clone());
        }
        if self.turn_away.is_some() {
            self.socket = Some(socket);
            return self.close(self.turn_away);
        }
        self.missed.drain(..).for_each(|event| drop(socket.send(Message::Text(event))));
        self.socket = Some(socket);
        if is_identify {
            let guilds =
                self.guilds.iter().map(|id| json!({"id": id.to_string(), "unavailable": true}));
            let mut ready = json!({
                "v": 10, "user": user(1), "guilds": Vec::from_iter(guilds), "session_id": "session",
                "resume_gateway_url": format!("{url}/resume"),
                "application": {"id": APPLICATION, "flags": 0},
            });
            self.ready.iter().for_each(|(field, value)| ready[field] = value.clone());
            self.dispatch("READY", &ready);
            self.guilds.clone().into_iter().for_each(|server| self.announce(server));
        } else {
            self.dispatch("RESUMED", &json!({}));
        }
    }
}

/// Upgrades a connection, and serves it until it closes.
pub fn serve(shared: &Shared, mut stream: &TcpStream, key: &str, path: &str) -> io::Result<()> {
    let accept = derive_accept_key(key.as_bytes());
    let head = format!(
        "HTTP/1.1 101 -\r\nupgrade: websocket\r\nconnection: Upgrade\r\n\
         sec-websocket-accept: {accept}\r\n\r\n"
    );
    stream.write_all(head.as_bytes())?;
    let open = || stream.try_clone().map(|it| WebSocket::from_raw_socket(it, Role::Server, None));
    let mut socket = open()?;
    let text = |frame: Value| Message::Text(frame.to_string());
    let interval = shared.lock().gateway.heartbeat_interval.unwrap_or(41_250);
    drop(socket.send(text(json!({"op": 10, "d": {"heartbeat_interval": interval}}))));

    while let Ok(message) = socket.read() {
        if let Message::Close(Some(close)) = &message {
            shared.change(|world| world.gateway.closes.push(close.code.into()));
        }
        let frame: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
        let writer = open()?;
        shared.change(|world| match frame["op"].as_u64() {
            Some(1) if !world.gateway.ignores_heartbeats => {
                world.gateway.acknowledged.push(frame["d"].clone());
                drop(socket.send(text(json!({"op": 11}))));
            }
            Some(2 | 6) => {
                world.gateway.paths.push(path.to_owned());
                world.gateway.begin(writer, &frame, &world.url.replace("http", "ws"));
            }
            _ => {}
        });
    }
    Ok(())
}
