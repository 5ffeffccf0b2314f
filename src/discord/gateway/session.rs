//! One serenity client, on a thread of its own.
//!
//! serenity spawns a task for each event, and only a single thread starts those in order. Dropping
//! that thread's runtime is also the one sure way to be rid of a client that has gone wrong.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serenity::all::{
    ClientBuilder, Context, Event, GatewayError, GatewayIntents, OnlineStatus, RawEventHandler,
    ShardManager,
};
use tokio::runtime::Handle;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, timeout};

use super::{Ending, log_watch, throttle};
use crate::discord::rest::{GatewayPlan, Rest};
use crate::discord::{Error, runtime};

/// How often the thread is checked on, and how long it has to respond.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// serenity waits for a connection without any limit.
const LONGEST_OFFLINE: Duration = Duration::from_secs(180);

/// Where a client's events go.
#[derive(Clone)]
pub(super) struct Inbox {
    pub events: UnboundedSender<Event>,
    pub online: watch::Sender<bool>,
}

/// A running client. Dropping it ends the thread.
pub(super) struct Session {
    thread: Handle,
    shards: Arc<ShardManager>,
    online: watch::Receiver<bool>,
    endings: UnboundedReceiver<Ending>,
    _keep_running: oneshot::Sender<()>,
}

#[serenity::async_trait]
impl RawEventHandler for Inbox {
    async fn raw_event(&self, _: Context, event: Event) {
        if matches!(event, Event::Ready(_) | Event::Resumed(_)) {
            self.online.send_replace(true);
        }
        // Nothing is listening once the bot is stopping.
        drop(self.events.send(event));
    }
}

impl Session {
    pub async fn open(
        rest: &Rest,
        plan: &GatewayPlan,
        intents: GatewayIntents,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let (report, endings) = unbounded_channel();
        let (thread, keep_running) = start_thread(report.clone())?;
        let online = inbox.online.clone();
        let builder = ClientBuilder::new_with_http(rest.for_gateway()?, intents);
        let client = thread.spawn(async { builder.raw_event_handler(inbox).await }).await;
        let mut client = client.map_err(std::io::Error::other)?.map_err(std::io::Error::other)?;

        // serenity has asked for the address itself, and taken Discord's own if that failed.
        plan.url.clone_into(&mut *client.ws_url.lock().await);
        let (shards, count) = (Arc::clone(&client.shard_manager), plan.shards);
        thread.spawn(throttle::run(Arc::clone(&client.ws_url), count, online.clone()));
        thread.spawn(async move { drop(report.send(ending_of(client.start_shards(count).await))) });
        Ok(Self {
            thread,
            shards,
            online: online.subscribe(),
            endings,
            _keep_running: keep_running,
        })
    }

    /// Waits until the client is of no more use.
    pub async fn ending(&mut self) -> Ending {
        let mut last_online = Instant::now();
        loop {
            if let Ok(ending) = timeout(CHECK_INTERVAL, self.endings.recv()).await {
                return ending.unwrap_or(Ending::Lost);
            }
            if timeout(CHECK_INTERVAL, self.thread.spawn(async {})).await.is_err() {
                self.unstick().await;
                drop(timeout(CHECK_INTERVAL, self.thread.spawn(async {})).await);
                // A shard that has stopped fails at a second try, and `log_watch` hears of that.
                let shards = Arc::clone(&self.shards);
                self.thread.spawn(async move { unstick(&shards).await });
            }
            if *self.online.borrow() {
                last_online = Instant::now();
            } else if last_online.elapsed() > LONGEST_OFFLINE {
                return Ending::Lost;
            }
        }
    }

    /// Stops any shard that is spinning on a closed socket. It does a sound shard no harm.
    pub async fn unstick(&self) {
        drop(timeout(CHECK_INTERVAL, unstick(&self.shards)).await);
    }

    pub async fn close(self) {
        drop(timeout(CHECK_INTERVAL, self.shards.shutdown_all()).await);
    }
}

/// A shard that fails to send gives up, whereas one that fails to read tries again without pause.
async fn unstick(shards: &ShardManager) {
    for shard in shards.runners.lock().await.values() {
        shard.runner_tx.set_status(OnlineStatus::Online);
    }
}

fn start_thread(report: UnboundedSender<Ending>) -> Result<(Handle, oneshot::Sender<()>), Error> {
    let runtime = runtime()?;
    let handle = runtime.handle().clone();
    let (keep_running, dropped) = oneshot::channel();
    thread::Builder::new().name("gateway".into()).spawn(move || {
        let _listening = tracing::subscriber::set_default(log_watch::listener(report));
        drop(runtime.block_on(dropped));
    })?;
    Ok((handle, keep_running))
}

fn ending_of(result: serenity::Result<()>) -> Ending {
    let Err(serenity::Error::Gateway(error)) = result else { return Ending::Lost };
    match error {
        GatewayError::InvalidAuthentication => Ending::Fatal(Error::WrongToken),
        GatewayError::DisallowedGatewayIntents => Ending::Fatal(Error::IntentNotAllowed),
        GatewayError::InvalidGatewayIntents => Ending::Fatal(Error::Outdated("intents")),
        _ => Ending::Lost,
    }
}
