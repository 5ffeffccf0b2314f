//! A few threads behind a [`FairQueue`].

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::fair_queue::{Account, FairQueue, LaneId};
use crate::store::locked;

/// As much as a main thread has. Only the part that is used takes memory.
pub(super) const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs, several at a time.
pub(super) struct Pool {
    shared: Arc<Shared>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

struct Shared {
    /// `None` once the pool has stopped.
    queue: Mutex<Option<FairQueue<Job>>>,
    has_ready: Condvar,
}

impl Pool {
    /// Starts a pool in which an account may have `most_waiting` jobs waiting in each server.
    pub fn start(name: &str, threads: usize, most_waiting: usize) -> io::Result<Self> {
        let queue = Mutex::new(Some(FairQueue::new(most_waiting)));
        let shared = Arc::new(Shared { queue, has_ready: Condvar::new() });
        let spawn = |_| {
            let shared = Arc::clone(&shared);
            thread::Builder::new()
                .name(name.into())
                .stack_size(STACK_BYTES)
                .spawn(move || shared.work())
        };
        let threads = Mutex::new((0..threads).map(spawn).collect::<io::Result<_>>()?);
        Ok(Self { shared, threads })
    }

    /// Queues `job`, or drops it if too many are waiting or the pool has stopped.
    pub fn run(&self, lane: LaneId, account: Account, job: impl FnOnce() + Send + 'static) {
        let mut queue = locked(&self.shared.queue);
        let Some(open) = &mut *queue else { return };
        drop(open.push(lane, account, Box::new(job)));
        self.shared.unlock(queue);
    }

    /// Drops the jobs that are waiting, and takes no more.
    pub fn stop(&self) {
        drop(locked(&self.shared.queue).take());
        self.shared.has_ready.notify_all();
    }

    /// Waits for the jobs that were running when the pool stopped.
    pub fn join(&self) {
        for thread in locked(&self.threads).drain(..) {
            drop(thread.join());
        }
    }
}

impl Shared {
    fn work(&self) {
        let mut finished = None;
        while let Some((lane, job)) = self.next(finished) {
            job();
            finished = Some(lane);
        }
    }

    /// Waits for a job. There is none once the pool has stopped.
    fn next(&self, finished: Option<LaneId>) -> Option<(LaneId, Job)> {
        let mut queue = locked(&self.queue);
        if let Some(lane) = finished {
            queue.as_mut()?.finish(lane);
        }
        loop {
            if let Some(next) = queue.as_mut()?.pop() {
                self.unlock(queue);
                return Some(next);
            }
            queue = self.has_ready.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Unlocks the queue, and wakes a thread if there is a job for one.
    fn unlock(&self, queue: MutexGuard<'_, Option<FairQueue<Job>>>) {
        let has_ready = queue.as_ref().is_some_and(FairQueue::has_ready);
        drop(queue);
        if has_ready {
            self.has_ready.notify_one();
        }
    }
}
