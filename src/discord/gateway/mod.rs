//! Keeps the bot connected to Discord's events, with as many shards as Discord asks for.
//!
//! serenity's client is not used. It drops any event with a field that it does not expect, resumes
//! at the wrong address, and tells no caller why a connection was lost.

mod connection;
mod loss;
mod shard;

use std::sync::Arc;
use std::time::Duration;

use serenity::all::GatewayIntents;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{Mutex, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use self::connection::Connection;
use self::loss::Ending;
use self::shard::Shard;
use super::events::Event;
use super::rest::{self, GatewayPlan, Rest};
use super::{Bot, Error, backoff};

/// The connection to Discord's events.
pub struct Gateway {
    shared: Arc<Shared>,
    shards: Mutex<JoinSet<Option<Ending>>>,
}

/// What all shards have in common.
struct Shared {
    bot: Arc<Bot>,
    intents: GatewayIntents,
    events: UnboundedSender<Event>,
    /// How many shards have no session under way.
    offline: watch::Sender<u32>,
    /// Tells each shard to end its session.
    closing: watch::Sender<bool>,
    /// When a shard may next identify. It holds the lock until it has.
    next_identify: Mutex<Instant>,
}

impl Gateway {
    /// A gateway that will hand every event to `events`, in the order of arrival.
    pub(super) fn new(bot: &Arc<Bot>, sees_posts: bool, events: UnboundedSender<Event>) -> Self {
        // Interactions need no intent. This one tells of the bot's removal from a server.
        let mut intents = GatewayIntents::GUILDS;
        if sees_posts {
            intents |= GatewayIntents::GUILD_MESSAGES
                | GatewayIntents::DIRECT_MESSAGES
                | GatewayIntents::MESSAGE_CONTENT;
        }
        let shared = Shared {
            bot: Arc::clone(bot),
            intents,
            events,
            offline: watch::Sender::new(1),
            closing: watch::Sender::new(false),
            next_identify: Mutex::new(Instant::now()),
        };
        Self { shared: Arc::new(shared), shards: Mutex::default() }
    }

    /// How many shards are offline. At 0, all players can reach the bot.
    pub fn offline(&self) -> watch::Receiver<u32> {
        self.shared.offline.subscribe()
    }

    /// Connects, and connects again as often as needed. It returns only a fatal error.
    pub async fn keep_connected(&self) -> Error {
        let (mut restarts, mut refused_shards) = (0_u32, None);
        loop {
            let plan = match plan(&self.shared.bot.rest).await {
                Ok(plan) if refused_shards == Some(plan.shards) => {
                    return Error::WrongShards(plan.shards);
                }
                Ok(plan) => plan,
                Err(error) => return error,
            };
            refused_shards = match self.run_shards(&plan).await {
                Some(Ending::Fatal(error)) => return error,
                Some(Ending::WrongShards) => Some(plan.shards),
                None => None,
            };
            self.close().await;
            sleep(backoff::after(restarts)).await;
            restarts = restarts.saturating_add(1);
        }
    }

    /// Ends every session, so that Discord shows the bot as offline at once.
    pub async fn close(&self) {
        self.shared.closing.send_replace(true);
        let mut shards = self.shards.lock().await;
        while shards.join_next().await.is_some() {}
    }

    /// Runs until one shard ends, and says why, unless it panicked.
    async fn run_shards(&self, plan: &GatewayPlan) -> Option<Ending> {
        tracing::info!(shards = plan.shards, "connecting to the gateway");
        self.shared.closing.send_replace(false);
        self.shared.offline.send_replace(plan.shards);
        let mut shards = self.shards.lock().await;
        for number in 0..plan.shards {
            shards.spawn(Shard::new(Arc::clone(&self.shared), number, plan).run());
        }
        shards.join_next().await?.ok()?
    }
}

/// Connects to `url` and waits for Discord's greeting. It starts no session, so it spends none.
pub async fn try_out(url: &str) -> Result<(), String> {
    let mut connection = Connection::open(url).await.map_err(|loss| loss.to_string())?;
    let greeting = connection.greeting().await;
    connection.end_session().await;
    greeting.map(drop).map_err(|loss| loss.to_string())
}

/// Asks where to connect, and waits until the bot may start a session there.
async fn plan(rest: &Rest) -> Result<GatewayPlan, Error> {
    let plan = rest::with_retries(|| rest.gateway_plan()).await.map_err(|failure| {
        if failure.has_status(401) { Error::WrongToken } else { Error::NoGateway(failure) }
    })?;
    if let Some(wait) = plan.wait {
        tracing::warn!(?wait, "the day's gateway sessions are used up, so the bot must wait");
        sleep(wait.max(Duration::from_secs(1))).await;
    }
    Ok(plan)
}
