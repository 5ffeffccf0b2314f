//! The threads and the time that a simulation gets.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use volley_commands::Crew;

use super::pool::STACK_BYTES;

/// Some threads, the caller's among them, from now until their time is up.
#[derive(Debug)]
pub struct Shift {
    threads: usize,
    started: Instant,
    /// `None` is as long as it takes.
    time: Option<Duration>,
    /// Ends it early, when the program is stopping.
    is_stopped: Arc<AtomicBool>,
    progress: Option<fn(u64, u64)>,
}

impl Shift {
    /// A thread for each core.
    pub fn on_every_core(time: Option<Duration>) -> Self {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        Self { threads, started: Instant::now(), time, is_stopped: Arc::default(), progress: None }
    }

    /// Only the caller's thread.
    pub(super) fn alone(time: Duration, is_stopped: Arc<AtomicBool>) -> Self {
        Self { threads: 1, started: Instant::now(), time: Some(time), is_stopped, progress: None }
    }

    /// Has `progress` told how many fights are finished, and of how many.
    pub fn reporting_to(self, progress: fn(u64, u64)) -> Self {
        Self { progress: Some(progress), ..self }
    }
}

impl Crew for Shift {
    fn share(&self, work: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            for _ in 1..self.threads {
                // The others do the share of one that cannot be started.
                let helper =
                    thread::Builder::new().name("simulator".into()).stack_size(STACK_BYTES);
                drop(helper.spawn_scoped(scope, work));
            }
            work();
        });
    }

    fn time_spent(&self) -> f64 {
        match self.time {
            _ if self.is_stopped.load(Ordering::Relaxed) => 1.0,
            Some(time) => self.started.elapsed().div_duration_f64(time),
            None => 0.0,
        }
    }

    fn note_progress(&self, finished: u64, wanted: u64) {
        self.progress.inspect(|progress| progress(finished, wanted));
    }
}
