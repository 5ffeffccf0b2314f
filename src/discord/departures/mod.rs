//! Erases a server's data once the bot has run for long enough outside it.
//!
//! Whatever goes wrong here must only delay an erasure: a lost count starts again, and an unclear
//! answer from Discord counts as "still there".

mod ledger;
mod purge;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serenity::all::GuildId;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};
use volley_commands::{ViewError, Write};

use self::ledger::Ledger;
pub use self::purge::{erase_server, posts_naming};
use super::Bot;
use super::events::{Event, Ready};
use super::rest::Membership;
use crate::store::locked;

/// How often the counts grow, unless the whole wait is shorter than [`FEWEST_TICKS`] of these.
const TICK: Duration = Duration::from_secs(60);
const FEWEST_TICKS: u32 = 20;

/// After how many ticks the counts are stored, and Discord is asked about those that are full.
const TICKS_TO_A_ROUND: u32 = 10;

/// The servers that the bot has left.
#[derive(Clone)]
pub(super) struct Departures {
    bot: Arc<Bot>,
    /// `None` if the host has turned erasing off.
    wait: Option<Duration>,
    ledger: Arc<Mutex<Ledger>>,
}

impl Departures {
    pub fn load(bot: &Arc<Bot>, wait: Option<Duration>) -> Result<Self, ViewError> {
        let ledger = Arc::new(Mutex::new(Ledger::load(bot.engine.view())?));
        let departures = Self { bot: Arc::clone(bot), wait, ledger };
        if wait.is_none() {
            let servers = locked(&departures.ledger).servers();
            servers.into_iter().for_each(|server| departures.cancel(server));
        }
        Ok(departures)
    }

    /// Takes note of an event. For a command, that is one look in a map that is mostly empty.
    pub fn note(&self, event: &Event) {
        match event {
            Event::Ready(ready) => self.compare(ready),
            Event::GuildCreate(guild) => self.cancel(guild.id),
            Event::GuildDelete(guild) if !guild.unavailable => self.begin(&[guild.id]),
            Event::Interaction { interaction, .. } => {
                interaction.guild_id.into_iter().for_each(|server| self.cancel(server));
            }
            _ => {}
        }
    }

    /// Counts, and erases, for ever.
    pub async fn run(&self) {
        let Some(wait) = self.wait else { return std::future::pending().await };
        let tick = TICK.min(wait / FEWEST_TICKS);
        tokio::join!(self.count(tick), async {
            loop {
                sleep(tick * TICKS_TO_A_ROUND).await;
                self.store();
                let servers = locked(&self.ledger).servers();
                for server in servers {
                    self.erase_if_due(server, wait).await;
                }
            }
        });
    }

    /// Stores the counts, without waiting. What a kill loses of them only delays an erasure.
    pub fn store(&self) {
        // Under the lock, so that no count is stored after its end is.
        let ledger = locked(&self.ledger);
        let writes = ledger.writes();
        if !writes.is_empty() {
            drop(self.bot.engine.write(&writes));
        }
    }

    async fn count(&self, tick: Duration) {
        loop {
            let start = Instant::now();
            sleep(tick).await;
            // Even the monotonic clock may leap, as when a virtual machine is resumed.
            locked(&self.ledger).add(start.elapsed().min(2 * tick));
        }
    }

    /// A removal while the bot was off shows only in that a new session does not list the server.
    fn compare(&self, ready: &Ready) {
        let Some(listed) = ready.guilds.as_ref().filter(|_| self.wait.is_some()) else { return };
        listed.iter().for_each(|server| self.cancel(*server));
        let listed: HashSet<GuildId> = listed.iter().copied().collect();
        let (departures, (shard, shards)) = (self.clone(), ready.shard);
        let is_missing = move |server: &GuildId| {
            (server.get() >> 22) % u64::from(shards.max(1)) == u64::from(shard)
                && !listed.contains(server)
        };
        spawn_blocking(move || match volley_commands::servers(departures.bot.engine.view()) {
            Ok(stored) => {
                // The name of a direct message's "server" is no id.
                let servers = stored.iter().filter_map(|server| super::id(server));
                departures.begin(&servers.filter(is_missing).collect::<Vec<_>>());
            }
            Err(error) => tracing::warn!(%error, "could not list the stored servers"),
        });
    }

    fn begin(&self, servers: &[GuildId]) {
        let Some(wait) = self.wait else { return };
        for &server in servers.iter().filter(|it| locked(&self.ledger).begin(**it)) {
            let hours = wait.as_secs() / 3_600;
            tracing::info!(%server, hours, "the bot is out of a server, whose data will be erased");
        }
        self.store();
    }

    fn cancel(&self, server: GuildId) {
        if locked(&self.ledger).end(server) {
            tracing::info!(%server, "a server's data will be kept after all");
            let (bot, key) = (Arc::clone(&self.bot), ledger::key(&server.to_string()));
            tokio::spawn(async move { bot.store(vec![Write::Delete(key)]).await });
        }
    }

    async fn erase_if_due(&self, server: GuildId, wait: Duration) {
        let ledger = Arc::clone(&self.ledger);
        let is_due = move || locked(&ledger).has_reached(server, wait);
        if !is_due() {
            return;
        }
        match self.bot.rest.membership(server).await {
            Ok(Membership::Absent) => {}
            Ok(Membership::Present) => return self.cancel(server),
            Err(failure) => {
                tracing::warn!(%server, %failure, "Discord did not confirm a removal");
                return;
            }
        }
        // A command may have come while Discord was being asked, so `is_due` is asked again.
        let engine = self.bot.engine.clone();
        match spawn_blocking(move || erase_server(&engine, &server.to_string(), is_due)).await {
            Ok(Ok(true)) => {
                locked(&self.ledger).end(server);
                // Its count may have been stored once more meanwhile.
                self.bot.store(vec![Write::Delete(ledger::key(&server.to_string()))]).await;
                tracing::info!(%server, "erased the data of a server that the bot has left");
            }
            Ok(Err(error)) => tracing::error!(%server, %error, "could not erase a server's data"),
            Ok(Ok(false)) | Err(_) => {}
        }
    }
}
