//! One shard: it identifies or resumes, keeps its heartbeat, and passes its events on.

use std::borrow::Cow;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, sleep_until};

use super::connection::Connection;
use super::loss::{Ending, Loss};
use super::{Shared, plan};
use crate::discord::backoff;
use crate::discord::events::{self, Event, Ready};
use crate::discord::rest::GatewayPlan;

const DISPATCH: u8 = 0;
const HEARTBEAT: u8 = 1;
const IDENTIFY: u8 = 2;
const RESUME: u8 = 6;
const RECONNECT: u8 = 7;
const INVALID_SESSION: u8 = 9;
const HEARTBEAT_ACK: u8 = 11;

/// Discord allows one new session in this time.
const BETWEEN_IDENTIFIES: Duration = Duration::from_secs(5);

/// How long Discord may leave an identify or a resume without any event.
const LONGEST_START: Duration = Duration::from_secs(30);

/// After a connection that lasted this long, earlier losses are forgotten.
const HEALTHY: Duration = Duration::from_secs(300);

/// How many connections that worked may be lost in a row before the waits begin to grow.
const GRACE: u32 = 8;

/// A session is given up after this many attempts to resume it. Its address may be gone.
const MOST_RESUMES: u32 = 5;

pub(super) struct Shard {
    shared: Arc<Shared>,
    /// Its number, and how many there are.
    id: (u32, u32),
    /// The address for the first session. Each later one asks again, and so learns of its limit.
    first_url: Option<String>,
    session: Option<Session>,
    sequence: Option<u64>,
    connection: Option<Connection>,
    online_since: Option<Instant>,
    lost_at: Option<Instant>,
}

/// What a resume takes.
struct Session {
    id: String,
    url: String,
    resumes: u32,
}

/// A frame but for its data.
#[derive(Deserialize)]
struct Head<'a> {
    op: u8,
    s: Option<u64>,
    #[serde(borrow)]
    t: Option<Cow<'a, str>>,
}

impl Shard {
    pub fn new(shared: Arc<Shared>, number: u32, plan: &GatewayPlan) -> Self {
        Self {
            shared,
            id: (number, plan.shards),
            first_url: Some(plan.url.clone()),
            session: None,
            sequence: None,
            connection: None,
            online_since: None,
            lost_at: None,
        }
    }

    /// Stays connected until Discord turns it away, or else until the gateway is closing.
    pub async fn run(mut self) -> Option<Ending> {
        let mut closing = self.shared.closing.subscribe();
        let ending = tokio::select! {
            ending = self.keep_connected() => Some(ending),
            _ = closing.wait_for(|is_closing| *is_closing) => None,
        };
        if let Some(connection) = self.connection.take() {
            connection.end_session().await;
        }
        ending
    }

    async fn keep_connected(&mut self) -> Ending {
        let (shard, mut losses) = (self.id.0, 0_u32);
        loop {
            let url = match self.address().await {
                Ok(url) => url,
                Err(ending) => return ending,
            };
            let Err(cause) = self.converse(&url).await;
            let lasted = self.online_since.take().map(|since| since.elapsed());
            if lasted.is_some() {
                self.shared.offline.send_modify(|count| *count += 1);
                tracing::warn!(shard, %cause, "lost the gateway");
            } else {
                tracing::warn!(shard, url, %cause, "could not reach the gateway");
            }
            self.lost_at.get_or_insert_with(Instant::now);
            if let Some(connection) = self.connection.take() {
                connection.abandon().await;
            }
            if let Some(ending) = cause.ending() {
                return ending;
            }
            self.session.take_if(|it| cause.ends_session() || it.resumes >= MOST_RESUMES);
            if lasted.is_some_and(|lasted| lasted > HEALTHY) {
                losses = 0;
            }
            // A quick resume saves the commands that were sent meanwhile.
            let grace = if lasted.is_some() && self.session.is_some() { GRACE } else { 0 };
            sleep(backoff::after(losses.saturating_sub(grace))).await;
            losses = losses.saturating_add(1);
        }
    }

    /// Where to connect next.
    async fn address(&mut self) -> Result<String, Ending> {
        if let Some(session) = &mut self.session {
            session.resumes += 1;
            return Ok(session.url.clone());
        }
        match self.first_url.take() {
            Some(url) => Ok(url),
            None => Ok(plan(&self.shared.bot.rest).await.map_err(Ending::Fatal)?.url),
        }
    }

    /// Connects, and identifies or resumes. It returns the time between heartbeats.
    async fn begin(&mut self, url: &str) -> Result<Duration, Loss> {
        let (shared, token) = (&self.shared, self.shared.bot.rest.token());
        if let Some(Session { id, .. }) = &self.session {
            let connection = self.connection.insert(Connection::open(url).await?);
            let interval = connection.greeting().await?;
            let resume = json!({"token": token, "session_id": id, "seq": self.sequence});
            return connection.send(RESUME, resume).await.map(|()| interval);
        }
        let mut next_identify = shared.next_identify.lock().await;
        sleep_until(*next_identify).await;
        let connection = self.connection.insert(Connection::open(url).await?);
        let interval = connection.greeting().await?;
        (*next_identify, self.sequence) = (Instant::now() + BETWEEN_IDENTIFIES, None);
        let identify = json!({
            "token": token, "intents": shared.intents.bits(), "shard": self.id,
            "properties": {"os": std::env::consts::OS, "browser": "volley", "device": "volley"},
        });
        connection.send(IDENTIFY, identify).await.map(|()| interval)
    }

    /// Runs one connection until it is lost.
    async fn converse(&mut self, url: &str) -> Result<Infallible, Loss> {
        let interval = self.begin(url).await?;
        // Discord asks for the first at a random time, so that its bots do not all beat at once.
        let mut heartbeat = pin!(sleep(interval.mul_f64(rand::random())));
        let mut start = pin!(sleep(LONGEST_START));
        let mut is_acknowledged = true;
        loop {
            let is_starting = self.online_since.is_none();
            let frame = tokio::select! {
                frame = self.connection()?.next() => frame?,
                () = &mut start, if is_starting => return Err(Loss::Silent("start the session")),
                () = &mut heartbeat => {
                    if !std::mem::take(&mut is_acknowledged) {
                        return Err(Loss::Silent("answer a heartbeat"));
                    }
                    heartbeat.as_mut().reset(Instant::now() + interval);
                    self.beat().await?;
                    continue;
                }
            };
            let Ok(Head { op, s, t }) = serde_json::from_str(&frame) else {
                tracing::warn!(bytes = frame.len(), "Discord sent a frame that cannot be read");
                continue;
            };
            match op {
                DISPATCH => {
                    if is_starting {
                        start.as_mut().reset(Instant::now() + LONGEST_START);
                    }
                    self.sequence = s.or(self.sequence);
                    self.dispatch(&t.unwrap_or_default(), &frame, url);
                }
                HEARTBEAT => self.beat().await?,
                HEARTBEAT_ACK => is_acknowledged = true,
                RECONNECT => return Err(Loss::Reconnect),
                INVALID_SESSION => {
                    let may_resume = events::read("INVALID_SESSION", &frame) == Some(true);
                    return Err(Loss::InvalidSession { may_resume });
                }
                _ => {}
            }
        }
    }

    fn connection(&mut self) -> Result<&mut Connection, Loss> {
        self.connection.as_mut().ok_or_else(|| Loss::Broken("it was never made".into()))
    }

    async fn beat(&mut self) -> Result<(), Loss> {
        let sequence = json!(self.sequence);
        self.connection()?.send(HEARTBEAT, sequence).await
    }

    fn dispatch(&mut self, name: &str, frame: &str, url: &str) {
        #[derive(Deserialize)]
        struct Resumable {
            session_id: String,
            resume_gateway_url: Option<String>,
        }
        let event = match name {
            "READY" => {
                self.session = events::read(name, frame).map(|it: Resumable| Session {
                    id: it.session_id,
                    url: it.resume_gateway_url.unwrap_or_else(|| url.to_owned()),
                    resumes: 0,
                });
                self.note_online("a new session");
                Some(Event::Ready(Ready::read(frame, self.id)))
            }
            "RESUMED" => return self.note_online("resumed"),
            _ => Event::read(name, frame, self.online_since.is_none()),
        };
        if let Some(event) = event {
            // Nothing is listening once the bot is stopping.
            drop(self.shared.events.send(event));
        }
    }

    fn note_online(&mut self, how: &str) {
        if self.online_since.replace(Instant::now()).is_none() {
            self.shared.offline.send_modify(|count| *count = count.saturating_sub(1));
        }
        self.session.iter_mut().for_each(|session| session.resumes = 0);
        let shard = self.id.0;
        match self.lost_at.take().map(|lost| lost.elapsed()) {
            Some(after) => tracing::info!(shard, how, ?after, "connected to the gateway again"),
            None => tracing::info!(shard, "connected to the gateway"),
        }
    }
}
