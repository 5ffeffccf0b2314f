//! Runs requests for any front end: changes on one writer, in order, and reads beside it.

mod events;
mod pool;
mod promise;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod writer;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use tokio::sync::{Notify, oneshot};
use volley_commands::{Completion, Outcome, Referee, Request, Timestamp, View, Write};

use self::pool::Pool;
use self::promise::Promise;
use self::writer::{Job, Writer};
use crate::store::{Durability, Reader, Store, StoreError, locked};

/// How many changes may wait. At full speed that is a few seconds' work.
const WRITER_QUEUE: usize = 8_192;
const READER_QUEUE: usize = 256;
const READER_THREADS: usize = 2;

/// As much as a main thread has. Only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

const BUSY: &str = "Volley is too busy, or is restarting, so nothing happened. Try again shortly.";
const FAULT: &str = "That ran into a fault in Volley, so nothing happened. Tell whoever runs it.";
const UNREADABLE: &str = "Volley could not read its store, so nothing happened. Try again shortly.";

/// A cheap handle to the running engine. Every receiver that it returns gets an answer.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

/// What became of a request.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every answer is `Done`")]
pub enum Answer {
    /// It ran or was refused. Whatever it changed is on disk.
    Done(Outcome),
    /// Its event had been committed before, so it did not run.
    Repeat,
}

/// Why [`Engine::write`] stored nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(String);

struct Shared {
    referee: Arc<Referee>,
    reader: Reader,
    jobs: SyncSender<Job>,
    writer: Mutex<Option<JoinHandle<()>>>,
    readers: Pool,
    /// Apart from `readers`, so that no picture or export holds up someone's typing.
    completers: Pool,
    due_changed: Arc<Notify>,
}

impl Engine {
    /// Starts the writer and the readers.
    pub fn start(store: Store, referee: Referee) -> io::Result<Self> {
        let (referee, due_changed) = (Arc::new(referee), Arc::new(Notify::new()));
        let reader = store.reader();
        let (jobs, queue) = mpsc::sync_channel(WRITER_QUEUE);
        let writer =
            Writer { store, referee: Arc::clone(&referee), due_changed: Arc::clone(&due_changed) };
        let thread = thread::Builder::new().name("writer".into()).stack_size(STACK_BYTES);
        Ok(Self(Arc::new(Shared {
            referee,
            reader,
            jobs,
            writer: Mutex::new(Some(thread.spawn(move || writer.run(&queue))?)),
            readers: Pool::start("reader", READER_THREADS, READER_QUEUE)?,
            completers: Pool::start("completer", 1, READER_QUEUE)?,
            due_changed,
        })))
    }

    /// Queues a request, without blocking. Those that may write run in the order of these calls.
    ///
    /// If the outcome has writes, `record` may add the front end's own to the same commit.
    pub fn submit(
        &self,
        request: Request,
        record: impl FnOnce(&Outcome) -> Vec<Write> + Send + 'static,
    ) -> oneshot::Receiver<Answer> {
        let (promise, receiver) = Promise::new(|| Answer::refusal(BUSY));
        if request.is_read_only() {
            let (referee, reader) = (Arc::clone(&self.0.referee), self.0.reader.clone());
            self.0.readers.run(move || {
                let answer = contained(|| match reader.snapshot() {
                    Ok(store) => Answer::Done(referee.run(&request, &store)),
                    Err(_) => Answer::refusal(UNREADABLE),
                });
                promise.keep(answer.unwrap_or_else(|| Answer::refusal(FAULT)));
            });
        } else {
            drop(self.0.jobs.try_send(Job::Command(Box::new(request), Box::new(record), promise)));
        }
        receiver
    }

    /// The ways to finish the request's line: none, if the engine is too busy.
    pub fn complete(&self, request: Request) -> oneshot::Receiver<Vec<Completion>> {
        let (promise, receiver) = Promise::new(Vec::new);
        let (referee, reader) = (Arc::clone(&self.0.referee), self.0.reader.clone());
        self.0.completers.run(move || {
            let found = contained(|| reader.snapshot().map(|it| referee.complete(&request, &it)));
            promise.keep(found.and_then(Result::ok).unwrap_or_default());
        });
        receiver
    }

    /// The table as the request's member may see it, on this thread. `None` if there is none to read.
    pub fn table(&self, request: &Request) -> Option<volley_commands::Snapshot> {
        let read = || self.0.referee.table(request, &self.0.reader.snapshot().ok()?).ok()?;
        contained(read).flatten()
    }

    /// Queues the host's own bookkeeping, as one commit, in order with the commands.
    ///
    /// Once answered it outlives a kill. It outlives a power cut once any later command is answered.
    pub fn write(&self, writes: Vec<Write>) -> oneshot::Receiver<Result<(), WriteError>> {
        self.queue_write(writes, Durability::Later)
    }

    /// Like [`Engine::write`], but on disk once it is answered, as a command is.
    pub fn write_durably(&self, writes: Vec<Write>) -> oneshot::Receiver<Result<(), WriteError>> {
        self.queue_write(writes, Durability::Now)
    }

    /// What is stored. Each call on it sees whole commits only.
    pub fn view(&self) -> &(dyn View + Send + Sync) {
        &self.0.reader
    }

    /// Waits until a due time has changed since this last returned. It is for one task only.
    pub async fn due_changed(&self) {
        self.0.due_changed.notified().await;
    }

    /// Answers all that is queued, closes the store cleanly, and refuses whatever comes later.
    ///
    /// It blocks until that is done.
    pub fn shutdown(&self) {
        self.0.readers.stop();
        self.0.completers.stop();
        if let Some(writer) = locked(&self.0.writer).take() {
            drop(self.0.jobs.send(Job::Stop));
            drop(writer.join());
        }
    }

    fn queue_write(
        &self,
        writes: Vec<Write>,
        durability: Durability,
    ) -> oneshot::Receiver<Result<(), WriteError>> {
        let (promise, receiver) = Promise::new(|| Err(WriteError(BUSY.into())));
        drop(self.0.jobs.try_send(Job::Write(writes, durability, promise)));
        receiver
    }
}

impl Answer {
    fn refusal(reason: impl Into<String>) -> Self {
        Self::Done(Outcome::refusal(reason))
    }
}

impl From<&StoreError> for WriteError {
    fn from(error: &StoreError) -> Self {
        Self(error.to_string())
    }
}

/// Fresh secret randomness, for one request.
pub fn entropy() -> [u8; 32] {
    rand::random()
}

/// The time on the system's clock.
pub fn now() -> Timestamp {
    Timestamp::from_seconds(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()))
}

/// Keeps a panic to the one request that caused it. The panic hook has logged it.
fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
