//! Keeps serenity's gateway client connected, with as many shards as Discord asks for.

mod log_watch;
mod session;
mod throttle;

use std::time::Duration;

use serenity::all::{Event, GatewayIntents};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, sleep_until};

use self::session::{Inbox, Session};
use super::rest::{self, GatewayPlan, Rest};
use super::{Error, backoff};

/// Discord allows one new session in this time.
const BETWEEN_SESSIONS: Duration = Duration::from_secs(5);

/// A session that lasted this long does not count as a failure.
const HEALTHY: Duration = Duration::from_secs(600);

/// The connection to Discord's events.
pub struct Gateway {
    intents: GatewayIntents,
    inbox: Inbox,
    session: Mutex<Option<Session>>,
}

/// Why serenity's client is of no more use.
#[derive(Debug)]
enum Ending {
    /// A new client may do better.
    Lost,
    /// Discord wants another number of shards.
    WrongShards,
    Fatal(Error),
}

impl Gateway {
    /// A gateway that will hand every event to `events`, in the order of arrival.
    pub fn new(sees_posts: bool, events: UnboundedSender<Event>) -> Self {
        let posts = GatewayIntents::GUILD_MESSAGES
            | GatewayIntents::DIRECT_MESSAGES
            | GatewayIntents::MESSAGE_CONTENT;
        // Interactions need no intent at all.
        let intents = if sees_posts { posts } else { GatewayIntents::empty() };
        let inbox = Inbox { events, online: watch::Sender::new(false) };
        Self { intents, inbox, session: Mutex::default() }
    }

    /// Whether players can reach the bot.
    pub fn online(&self) -> watch::Receiver<bool> {
        self.inbox.online.subscribe()
    }

    /// Connects, and connects again as often as needed. It returns only a fatal error.
    pub async fn keep_connected(&self, rest: &Rest) -> Error {
        let (mut failures, mut refused_shards) = (0, None);
        loop {
            let plan = match plan(rest).await {
                Ok(plan) if refused_shards == Some(plan.shards) => {
                    return Error::WrongShards(plan.shards);
                }
                Ok(plan) => plan,
                Err(error) => return error,
            };
            let started = Instant::now();
            refused_shards = match self.run_session(rest, &plan).await {
                Ending::Fatal(error) => return error,
                Ending::WrongShards => Some(plan.shards),
                Ending::Lost => None,
            };
            self.inbox.online.send_replace(false);
            failures = if started.elapsed() > HEALTHY { 0 } else { failures + 1 };
            tracing::warn!("lost the gateway, and will connect again");
            sleep(backoff::after(failures)).await;
            sleep_until(started + BETWEEN_SESSIONS).await;
        }
    }

    /// Closes the connection, so that Discord shows the bot as offline at once.
    pub async fn close(&self) {
        if let Some(session) = self.session.lock().await.take() {
            session.close().await;
        }
    }

    async fn run_session(&self, rest: &Rest, plan: &GatewayPlan) -> Ending {
        let mut slot = self.session.lock().await;
        let session = match Session::open(rest, plan, self.intents, self.inbox.clone()).await {
            Ok(session) => slot.insert(session),
            Err(error) => return Ending::Fatal(error),
        };
        let ending = session.ending().await;
        session.unstick().await;
        *slot = None;
        ending
    }
}

async fn plan(rest: &Rest) -> Result<GatewayPlan, Error> {
    let plan = rest::with_retries(|| rest.gateway_plan()).await.map_err(|failure| {
        if failure.has_status(401) { Error::WrongToken } else { Error::NoGateway(failure) }
    })?;
    if let Some(wait) = plan.wait {
        tracing::warn!(?wait, "the day's gateway sessions are used up, so the bot must wait");
        sleep(wait).await;
    }
    tracing::info!(shards = plan.shards, "connecting to the gateway");
    Ok(plan)
}
