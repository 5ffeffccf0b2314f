//! The threads on which the bot's requests run, so that it never waits for one itself.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use volley_commands::{Completion, Outcome, Place, Request, Write};

use super::fair_queue::{Account, LaneId};
use super::pool::Pool;
use super::promise::Promise;
use super::{Answer, Engine, SIMULATION_TIME, Shift};

/// How many commands an account may have waiting in a server: more than a member can send at once.
pub(super) const MOST_COMMANDS: usize = 128;

/// The same for completions, which are of no use once the member has typed on.
const MOST_COMPLETIONS: usize = 8;

/// One member can keep three accounts busy: their own, the timers' and the files'. The fewest
/// threads leave one more for everyone else. With more than the most, they would wait for the disk.
const FEWEST_WRITERS: usize = 4;
const MOST_WRITERS: usize = 8;
const READERS: usize = 3;
const COMPLETERS: usize = 2;

/// Simulations get half of the cores, up to this many, and an account may have two waiting.
const MOST_SIMULATORS: usize = 4;
const MOST_SIMULATIONS: usize = 2;
/// The time that one has waited comes off its own, down to this, so that a queue soon clears.
const LEAST_SIMULATION_TIME: Duration = Duration::from_millis(250);

/// Four pools, so that no picture holds up a change, neither holds up someone's typing, and a
/// simulation holds up none of them.
pub struct Workers {
    engine: Engine,
    writers: Pool,
    readers: Pool,
    completers: Pool,
    simulators: Pool,
    is_stopped: Arc<AtomicBool>,
}

impl Workers {
    /// Starts the threads.
    pub fn start(engine: Engine) -> io::Result<Self> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let writers = cores.clamp(FEWEST_WRITERS, MOST_WRITERS);
        Ok(Self {
            engine,
            writers: Pool::start("writer", writers, MOST_COMMANDS)?,
            readers: Pool::start("reader", READERS, MOST_COMMANDS)?,
            completers: Pool::start("completer", COMPLETERS, MOST_COMPLETIONS)?,
            simulators: Pool::start(
                "simulator",
                (cores / 2).clamp(1, MOST_SIMULATORS),
                MOST_SIMULATIONS,
            )?,
            is_stopped: Arc::default(),
        })
    }

    /// Queues a request, without blocking. A table's requests that may write keep their order.
    ///
    /// If the outcome has writes, `extra` may add the front end's own to the same commit.
    pub fn submit(
        &self,
        request: Request,
        account: Account,
        extra: impl Fn(&Outcome) -> Vec<Write> + Send + 'static,
    ) -> oneshot::Receiver<Answer> {
        let (engine, (promise, receiver)) = (self.engine.clone(), Promise::new(Answer::busy));
        if request.simulates() {
            let (asked, is_stopped) = (Instant::now(), Arc::clone(&self.is_stopped));
            self.simulators.run(lane(request.place(), Some(account)), account, move || {
                let time =
                    SIMULATION_TIME.saturating_sub(asked.elapsed()).max(LEAST_SIMULATION_TIME);
                let crew = Arc::new(Shift::alone(time, is_stopped));
                promise.keep(engine.read(&request.with_crew(crew)));
            });
        } else if request.is_read_only() {
            let lane = lane(request.place(), Some(account));
            self.readers.run(lane, account, move || promise.keep(engine.read(&request)));
        } else {
            self.writers.run(lane(request.place(), None), account, move || {
                engine.stage(request, &extra, promise);
                engine.0.committer.staging.wake_committer();
            });
        }
        receiver
    }

    /// The ways to finish the request's line: none, if too many are asked for.
    pub fn complete(
        &self,
        request: Request,
        account: Account,
    ) -> oneshot::Receiver<Vec<Completion>> {
        let (engine, (promise, receiver)) = (self.engine.clone(), Promise::new(Vec::new));
        let lane = lane(request.place(), Some(account));
        self.completers.run(lane, account, move || promise.keep(engine.complete(&request)));
        receiver
    }

    /// Refuses every request that has not started, now and from now on.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.pools().into_iter().for_each(Pool::stop);
    }

    /// Stops, and waits for the requests that are running. It must come before the engine's end.
    pub fn shutdown(&self) {
        self.stop();
        self.pools().into_iter().for_each(Pool::join);
    }

    fn pools(&self) -> [&Pool; 4] {
        [&self.writers, &self.readers, &self.completers, &self.simulators]
    }
}

fn lane(place: &Place, account: Option<Account>) -> LaneId {
    LaneId { server: place.server().into(), channel: place.channel().into(), account }
}
