//! The Discord front end.
//!
//! Events come from the `gateway`, in order, and `intake` makes requests of them. What the engine
//! answers is shown through `render` and `rest`: at once to whoever asked, and by way of the
//! stored `outbox` to the channel. The `scheduler` asks on behalf of timers.

mod backoff;
mod channels;
mod departures;
mod doctor;
mod error;
mod events;
mod gateway;
mod intake;
mod outbox;
mod queues;
mod recent;
mod registration;
mod render;
mod rest;
mod scheduler;

use std::io;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{sleep, timeout};
use volley_commands::{Timestamp, Write};

use self::channels::Channels;
use self::departures::Departures;
pub use self::departures::{erase_server, posts_naming};
pub use self::doctor::doctor;
pub use self::error::Error;
use self::events::Event;
use self::gateway::Gateway;
use self::intake::Intake;
use self::outbox::Outbox;
use self::queues::Queues;
use self::rest::Rest;
use crate::config::Config;
use crate::engine::{self, Engine, Timers, Workers};

/// How long a stop waits for answers that are on their way. The outbox keeps the rest.
const STOP_TIMEOUT: Duration = Duration::from_secs(3);

/// What every task of the bot shares.
struct Bot {
    engine: Engine,
    workers: Workers,
    rest: Rest,
    outbox: Outbox,
    channels: Channels,
    /// Each member's imports and exports.
    file_queues: Queues,
    clock_offset: i64,
}

/// Runs the bot until SIGINT or SIGTERM, or until Discord turns it away for good.
pub fn serve(config: &Config, engine: Engine) -> Result<(), Error> {
    let (rest, outbox) = (Rest::new(config)?, Outbox::default());
    let (runtime, workers) = (runtime()?, Workers::start(engine.clone())?);
    let bot = Arc::new(Bot {
        engine,
        workers,
        rest,
        outbox,
        channels: Channels::default(),
        file_queues: Queues::default(),
        clock_offset: config.clock_offset,
    });
    let result = runtime.block_on(run(Arc::clone(&bot), config));
    runtime.shutdown_background();
    bot.workers.shutdown();
    result
}

async fn run(bot: Arc<Bot>, config: &Config) -> Result<(), Error> {
    let sees_posts = config.message_content;
    let stop = stop_signal()?;
    let (sender, events) = unbounded_channel();
    let gateway = Gateway::new(&bot, sees_posts, sender);
    outbox::resume(&bot)?;
    let timers = Timers::new(bot.engine.clone())?;
    let departures = Departures::load(&bot, config.erase_after)?;

    let result = tokio::select! {
        error = gateway.keep_connected() => Err(error),
        () = dispatch(&bot, events, sees_posts, &departures) => Ok(()),
        () = departures.run() => Ok(()),
        () = scheduler::run(&bot, timers, gateway.offline()) => Ok(()),
        () = stop => Ok(()),
    };
    bot.workers.stop();
    departures.store();
    let _ =
        timeout(STOP_TIMEOUT, async { tokio::join!(gateway.close(), bot.outbox.drained()) }).await;
    tracing::info!("stopped");
    result
}

async fn dispatch(
    bot: &Arc<Bot>,
    mut events: UnboundedReceiver<Event>,
    sees_posts: bool,
    departures: &Departures,
) {
    let mut intake = Intake::new(Arc::clone(bot), sees_posts);
    let mut has_registered = false;
    while let Some(event) = events.recv().await {
        departures.note(&event);
        match event {
            Event::Ready(ready) => {
                let servers = ready.guilds.as_ref().map(Vec::len);
                tracing::debug!(shard = ?ready.shard, servers, "a session has begun");
                // It comes again with every new session.
                if !std::mem::replace(&mut has_registered, true) {
                    let bot = Arc::clone(bot);
                    tokio::spawn(
                        async move { registration::run(&bot.rest, ready.application).await },
                    );
                }
            }
            Event::GuildCreate(guild) => tracing::debug!(server = %guild.id, "in a server"),
            Event::GuildDelete(guild) => {
                tracing::info!(server = %guild.id, guild.unavailable, "out of a server");
            }
            event => intake.take(event),
        }
    }
}

impl Bot {
    fn now(&self) -> Timestamp {
        Timestamp::from_seconds(engine::now().seconds().saturating_add_signed(self.clock_offset))
    }

    /// Stores the bot's own bookkeeping, however long a full disk delays it.
    async fn store(&self, writes: Vec<Write>) {
        for failures in 0.. {
            if let Ok(Ok(())) = self.engine.write(&writes).await {
                return;
            }
            sleep(backoff::after(failures)).await;
        }
    }
}

/// One thread, so that tasks start in the order in which they were spawned.
fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Reads one of Discord's ids. serenity's own constructors panic on 0.
fn id<Id: From<NonZeroU64>>(text: &str) -> Option<Id> {
    text.parse::<NonZeroU64>().ok().map(Id::from)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
