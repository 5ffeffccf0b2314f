//! A stand-in for Discord on loopback. It enforces Discord's limits, and misbehaves on request.

mod access;
pub mod events;
mod gateway;
mod http;
mod limits;
mod message;
mod world;

use std::io::{self, BufReader};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

pub use self::http::Reply;
pub use self::message::Message;
use self::world::Exchange;
pub use self::world::{Effect, Fault, World};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(40);

/// Discord allows 3, but a test on a busy machine may be slow to send what it has made.
const DEAD_AFTER_SECONDS: i64 = 30;

/// A Discord of its own, on a port of its own.
pub struct StandIn(Arc<Shared>);

#[derive(Default)]
struct Shared {
    world: Mutex<World>,
    changed: Condvar,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        // A burst of commands brings more connections at once than the default backlog holds.
        socket2::SockRef::from(&listener).listen(1_024).expect("it can listen");
        let shared = Arc::new(Shared::default());
        shared.lock().url = format!("http://{}", listener.local_addr().expect("it is bound"));
        let for_connections = Arc::clone(&shared);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = Arc::clone(&for_connections);
                thread::spawn(move || shared.serve(&stream));
            }
        });
        Self(shared)
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock()
    }

    /// Makes the next `times` calls that hold `call` go wrong.
    pub fn misbehave(&self, call: &str, times: usize, effect: Effect) {
        self.world().faults.push(Fault { call: call.to_owned(), times, effect });
    }

    /// Sends an interaction, or repeats one, and returns its id.
    pub fn send(&self, interaction: &Value) -> u64 {
        let number = |field| interaction[field].as_str().and_then(|it: &str| it.parse().ok());
        let (id, channel) = number("id").zip(number("channel_id")).expect("it is an interaction");
        let mut world = self.world();
        let pressed = interaction["message"]["id"].as_str().and_then(|it| it.parse().ok());
        let is_dead = events::age(id) - i64::from(world.clock_lag) > DEAD_AFTER_SECONDS;
        let exchange = Exchange { channel, pressed, is_dead, ..Exchange::default() };
        world.exchanges.entry(id).or_insert(exchange);
        let interaction = world.access.note(interaction, channel);
        world.gateway.dispatch("INTERACTION_CREATE", &interaction);
        id
    }

    /// Waits until `find` finds something, unless that takes far too long.
    pub fn wait<T>(&self, mut find: impl FnMut(&World) -> Option<T>) -> Option<T> {
        let (mut world, deadline) = (self.world(), Instant::now() + PATIENCE);
        loop {
            if let Some(found) = find(&world) {
                return Some(found);
            }
            let woken = self
                .0
                .changed
                .wait_timeout(world, deadline.checked_duration_since(Instant::now())?);
            world = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        while let Some(call) = http::read_call(&mut reader) {
            if let Some(key) = call.headers.get("sec-websocket-key") {
                return gateway::serve(self, stream, key, &call.path);
            }
            let carry_out = || self.change(|world| world.serve(&call));
            let reply = match self.change(|world| world.receive(&call)) {
                None => carry_out(),
                Some(Effect::Refuse(reply)) => reply,
                Some(Effect::LoseAnswer) => {
                    carry_out();
                    Reply(502, b"<html>Bad Gateway</html>".to_vec())
                }
                Some(Effect::Delay(wait)) => {
                    thread::sleep(wait);
                    carry_out()
                }
            };
            let lag = Some(self.lock()).filter(|it| it.sends_dates).map(|it| it.clock_lag);
            let date = lag.map(|lag| SystemTime::now() - Duration::from_secs(lag.into()));
            reply.send(stream, date)?;
        }
        Ok(())
    }
}
