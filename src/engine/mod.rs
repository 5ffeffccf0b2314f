//! Runs requests for any front end.
//!
//! A command runs on its caller's thread, against the store and an `overlay` of the changes that
//! are not stored yet. Its own change joins those in `staging`, and the `committer` stores all that
//! are there with one sync before it answers them. The terminal does each step on its own thread.
//! The bot hands requests to [`Workers`], which share a few threads fairly.

mod committer;
mod crew;
mod eraser;
mod events;
mod fair_queue;
mod overlay;
mod pool;
mod promise;
mod quota;
mod refusals;
mod staging;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod timers;
mod workers;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use tokio::sync::oneshot;
use volley_commands::{
    Completion, Message, Outcome, Place, Referee, Request, Timestamp, View, ViewError, Write,
};

use self::committer::Committer;
pub use self::crew::Shift;
use self::eraser::Eraser;
pub use self::fair_queue::Account;
use self::overlay::Overlay;
use self::promise::Promise;
use self::quota::Quota;
use self::refusals::{BUSY, FAULT, UNREADABLE, not_stored};
use self::staging::{Change, Waiter};
pub use self::timers::Timers;
pub use self::workers::Workers;
use crate::store::{Durability, RESTORE_KEY, Reader, Snapshot, Store, StoreError, locked};

/// The longest that a simulation runs.
const SIMULATION_TIME: Duration = Duration::from_secs(5);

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

/// Gives the writes that a front end adds to a command's commit.
type ExtraWrites<'a> = &'a dyn Fn(&Outcome) -> Vec<Write>;

struct Shared {
    referee: Referee,
    reader: Reader,
    quota: Quota,
    /// The number of the latest restore.
    restore: Option<u32>,
    committer: Arc<Committer>,
    committer_thread: Mutex<Option<JoinHandle<()>>>,
    eraser: Eraser,
    eraser_thread: Mutex<Option<JoinHandle<()>>>,
}

impl Engine {
    /// Starts its threads. Each server may store `quota` megabytes, if that is given.
    pub fn start(store: Store, referee: Referee, quota: Option<u64>) -> io::Result<Self> {
        let (reader, quota) = (store.reader(), Quota::new(quota, store.reader()));
        let restore = reader.get(RESTORE_KEY).map_err(io::Error::other)?;
        let restore = restore.map(|json| serde_json::from_slice(&json)).transpose()?;
        let committer = Arc::new(Committer::new(store));
        let for_thread = Arc::clone(&committer);
        let thread =
            thread::Builder::new().name("committer".into()).spawn(move || for_thread.run());
        let committer_thread = Mutex::new(Some(thread?));
        let (eraser, eraser_thread) = Default::default();
        let engine = Self(Arc::new(Shared {
            referee,
            reader,
            quota,
            restore,
            committer,
            committer_thread,
            eraser,
            eraser_thread,
        }));
        let erasing = engine.clone();
        let thread = thread::Builder::new()
            .name("eraser".into())
            .spawn(move || erasing.0.eraser.run(&erasing));
        *locked(&engine.0.eraser_thread) = Some(thread.inspect_err(|_| engine.shutdown())?);
        Ok(engine)
    }

    /// Runs a request and stores its change, all on this thread.
    pub fn run(&self, request: Request) -> Answer {
        if request.simulates() {
            return self
                .read(&request.with_crew(Arc::new(Shift::on_every_core(Some(SIMULATION_TIME)))));
        }
        if request.is_read_only() {
            return self.read(&request);
        }
        let (promise, mut answer) = Promise::new(Answer::busy);
        self.stage(request, &|_| Vec::new(), promise);
        self.0.committer.commit_staged();
        answer.try_recv().unwrap_or_else(|_| Answer::busy())
    }

    /// The ways to finish the request's line, on this thread.
    pub fn complete(&self, request: &Request) -> Vec<Completion> {
        let find = || self.0.reader.snapshot().map(|it| self.0.referee.complete(request, &it));
        catch_panic(find).and_then(Result::ok).unwrap_or_default()
    }

    /// The table as the request's member may see it, on this thread. `None` if there is none to read.
    pub fn table(&self, request: &Request) -> Option<volley_commands::Snapshot> {
        let read = || self.0.referee.table(request, &self.0.reader.snapshot().ok()?).ok()?;
        catch_panic(read).flatten()
    }

    /// Stores the host's own bookkeeping, which no command reads, as one commit. It does not block.
    ///
    /// Once answered it outlives a kill. It outlives a power cut once any later command is answered.
    pub fn write(&self, writes: &[Write]) -> oneshot::Receiver<Result<(), WriteError>> {
        self.0.committer.write(writes, Durability::Later)
    }

    /// Like [`Engine::write`], but on disk once it is answered, as a command is.
    pub fn write_durably(&self, writes: &[Write]) -> oneshot::Receiver<Result<(), WriteError>> {
        self.0.committer.write(writes, Durability::Now)
    }

    /// Changes a server as a command would, but whatever its quota, and waits until that is on disk.
    ///
    /// `work` may run more than once. Says whether it had anything to write.
    pub fn change(
        &self,
        server: &str,
        work: impl Fn(&Referee, &dyn View) -> Result<Vec<Write>, ViewError>,
    ) -> Result<bool, WriteError> {
        let (promise, mut stored) = Promise::new(|| Err(WriteError::from(&StoreError::Closed)));
        loop {
            let attempt = self.0.committer.staging.begin(server);
            let view = Overlay::new(
                self.snapshot().map_err(|it| WriteError::from(&it))?,
                attempt.take_changes(),
            );
            let writes = catch_panic(|| work(&self.0.referee, &view));
            let writes = writes.ok_or_else(|| WriteError(FAULT.into()))??;
            if writes.is_empty() {
                return Ok(false);
            }
            let change = Change::of_command(server, writes).map_err(|it| WriteError::from(&it))?;
            if let Some(mut staged) = attempt.confirm(&view) {
                staged.push(Some(change), Waiter::Bookkeeping(promise));
                break;
            }
        }
        self.0.committer.commit_staged();
        stored
            .try_recv()
            .unwrap_or_else(|_| Err(WriteError::from(&StoreError::Closed)))
            .map(|()| true)
    }

    /// What is stored. Each call on it sees whole commits only.
    pub fn view(&self) -> &(dyn View + Send + Sync) {
        &self.0.reader
    }

    /// What to tell the member behind `outcome` in private, if they are a GM and room is short.
    pub fn quota_warning(&self, place: &Place, outcome: &Outcome) -> Option<Message> {
        (outcome.is_by_gm() && !outcome.is_refusal()).then(|| self.0.quota.warning(place))?
    }

    /// Waits until a due time has changed since this last returned. It is for one task only.
    pub async fn due_changed(&self) {
        self.0.committer.due_changed().await;
    }

    /// Stores what is staged, closes the store cleanly, and refuses whatever comes later.
    ///
    /// It blocks until that is done.
    pub fn shutdown(&self) {
        self.0.eraser.stop();
        drop(locked(&self.0.eraser_thread).take().map(JoinHandle::join));
        self.0.committer.staging.close();
        drop(locked(&self.0.committer_thread).take().map(JoinHandle::join));
    }

    /// Runs a read-only request, on what is stored.
    fn read(&self, request: &Request) -> Answer {
        let Ok(store) = self.0.reader.snapshot() else { return Answer::refusal(UNREADABLE) };
        let outcome = catch_panic(|| self.0.referee.run(request, &store));
        drop(store);
        // The export is handed over even if this fails: the next one only starts earlier.
        if let Some(last) = outcome.as_ref().and_then(Outcome::exported)
            && let Err(error) =
                self.change(request.place().server(), |_, store| request.note_export(last, store))
        {
            tracing::warn!(%error, "could not note how far a member has exported");
        }
        outcome.map_or_else(|| Answer::refusal(FAULT), Answer::Done)
    }

    /// Runs a request that may write, and leaves its change and its answer for the committer.
    ///
    /// A server's tables share packs and sheets. If another command changed something that this
    /// one read, while it ran, it runs again. The result is as if they had run one at a time.
    fn stage(&self, request: Request, extra: ExtraWrites<'_>, promise: Promise<Answer>) {
        let request = &self.0.restore.into_iter().fold(request, Request::with_restore);
        loop {
            let attempt = self.0.committer.staging.begin(request.place().server());
            let snapshot = match self.snapshot() {
                Ok(snapshot) => snapshot,
                Err(error) => return promise.keep(not_stored(&error)),
            };
            let view = Overlay::new(snapshot, attempt.take_changes());
            let (answer, change) = catch_panic(|| self.execute(request, &view, extra))
                .unwrap_or_else(|| (Answer::refusal(FAULT), None));
            let Some(mut staged) = attempt.confirm(&view) else { continue };
            // Even a refusal may rest on a change that is not stored yet.
            return if change.is_some() || view.has_changes() {
                let erases = change.as_ref().is_some_and(Change::erases);
                staged.push(change, Waiter::Command(promise, answer));
                if erases {
                    self.0.eraser.note_command(request.place().server());
                }
            } else {
                promise.keep(answer);
            };
        }
    }

    fn snapshot(&self) -> Result<Snapshot, StoreError> {
        self.0.reader.snapshot().or_else(|_| self.0.committer.snapshot())
    }

    fn execute(
        &self,
        request: &Request,
        view: &Overlay,
        extra: ExtraWrites<'_>,
    ) -> (Answer, Option<Change>) {
        match request.event().map(|id| events::is_known(view, id)) {
            Some(Ok(true)) => return (Answer::Repeat, None),
            Some(Err(_)) => return (Answer::refusal(UNREADABLE), None),
            Some(Ok(false)) | None => {}
        }
        let mut outcome = self.0.referee.run(request, view);
        let mut writes = outcome.take_writes();
        if writes.is_empty() {
            return (Answer::Done(outcome), None);
        }
        if let Some(reason) = self.0.quota.refusal(request.place(), &writes, view) {
            return (Answer::refusal(reason), None);
        }
        writes.extend(extra(&outcome));
        writes.extend(request.event().map(|id| events::remember(id, now())));
        match Change::of_command(request.place().server(), writes) {
            Ok(change) => (Answer::Done(outcome), Some(change)),
            Err(error) => (not_stored(&error), None),
        }
    }
}

impl Answer {
    fn refusal(reason: impl Into<String>) -> Self {
        Self::Done(Outcome::refusal(reason))
    }

    fn busy() -> Self {
        Self::refusal(BUSY)
    }
}

impl From<&StoreError> for WriteError {
    fn from(error: &StoreError) -> Self {
        Self(error.to_string())
    }
}

impl From<ViewError> for WriteError {
    fn from(error: ViewError) -> Self {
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
fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
