//! A few threads behind a bounded queue, for work that only reads.

use std::io;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::store::locked;

type Task = Box<dyn FnOnce() + Send>;

/// Runs tasks in the order given, several at a time.
pub(super) struct Pool {
    queue: Mutex<Option<SyncSender<Task>>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Pool {
    pub fn start(name: &str, threads: usize, capacity: usize) -> io::Result<Self> {
        let (queue, tasks) = mpsc::sync_channel::<Task>(capacity);
        let tasks = Arc::new(Mutex::new(tasks));
        let spawn = |_| {
            let tasks = Arc::clone(&tasks);
            let next = move || locked(&tasks).recv().ok();
            let work = move || std::iter::from_fn(next).for_each(|task| task());
            thread::Builder::new().name(name.into()).stack_size(super::STACK_BYTES).spawn(work)
        };
        let threads = (0..threads).map(spawn).collect::<io::Result<_>>()?;
        Ok(Self { queue: Mutex::new(Some(queue)), threads: Mutex::new(threads) })
    }

    /// Queues `task`, or drops it if the queue is full or the pool has stopped.
    pub fn run(&self, task: impl FnOnce() + Send + 'static) {
        if let Some(queue) = &*locked(&self.queue) {
            drop(queue.try_send(Box::new(task)));
        }
    }

    /// Finishes what is queued, and takes no more.
    pub fn stop(&self) {
        drop(locked(&self.queue).take());
        for thread in locked(&self.threads).drain(..) {
            drop(thread.join());
        }
    }
}
