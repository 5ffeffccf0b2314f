//! Stores all that is staged with one sync, and only then answers it. It also does the upkeep.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::{Notify, oneshot};
use volley_commands::Write;

use super::events::Sweep;
use super::promise::Promise;
use super::staging::{Change, Staging, Waiter};
use super::{WriteError, now};
use crate::store::{Commit, Durability, Snapshot, Store, StoreError, locked};

/// How often the upkeep is done while no change comes, and how often while some is unfinished.
const IDLE_TICK: Duration = Duration::from_secs(1);
const BUSY_TICK: Duration = Duration::from_millis(10);

/// The prefix of the keys that hold due times.
const DUE: &str = "due/";

pub(super) struct Committer {
    pub staging: Staging,
    /// Whichever thread holds this commits. It is `None` once the store is closed.
    store: Mutex<Option<Store>>,
    due_version: AtomicU64,
    due_changed: Notify,
}

impl Committer {
    pub fn new(store: Store) -> Self {
        Self {
            staging: Staging::default(),
            store: Mutex::new(Some(store)),
            due_version: AtomicU64::new(0),
            due_changed: Notify::new(),
        }
    }

    /// Commits whenever it is woken until the staging is closed, and then closes the store.
    pub fn run(&self) {
        let mut sweep = Sweep::default();
        while self.staging.wait_for_work(self.upkeep(&mut sweep)) {
            self.commit_staged();
        }
        self.commit_staged();
        if let Some(Err(error)) = locked(&self.store).take().map(Store::close) {
            tracing::warn!(%error, "the next start will rebuild the database");
        }
    }

    /// Once this returns, all that was staged before the call has been answered.
    pub fn commit_staged(&self) {
        let Some(store) = &mut *locked(&self.store) else { return };
        let group = self.staging.take_group();
        let result = match group.commits.as_slice() {
            [] => Ok(()),
            commits => store.commit(commits, group.durability),
        };
        if let Err(error) = &result {
            tracing::error!(%error, "could not store a change, and refused it");
        } else if group.commits.iter().any(|commit| commit.touches(DUE)) {
            self.due_version.fetch_add(1, Ordering::Release);
            self.due_changed.notify_one();
        }
        self.staging.finish(group, result.as_ref().copied());
    }

    /// Stages writes of the host's own, for the committer's thread to store.
    pub fn write(
        &self,
        writes: &[Write],
        durability: Durability,
    ) -> oneshot::Receiver<Result<(), WriteError>> {
        let (promise, receiver) = Promise::new(|| Err(WriteError::from(&StoreError::Closed)));
        let waiter = Waiter::Bookkeeping(promise);
        match Change::of_host(writes, durability) {
            Ok(change) => self.staging.lock().push(Some(change), waiter),
            Err(error) => waiter.tell(Err(&error)),
        }
        self.staging.wake_committer();
        receiver
    }

    /// The store as it is now. If the database has failed, this first rebuilds it.
    pub fn snapshot(&self) -> Result<Snapshot, StoreError> {
        locked(&self.store).as_mut().ok_or(StoreError::Closed)?.snapshot()
    }

    /// A number that grows whenever a due time is stored or removed.
    pub fn due_version(&self) -> u64 {
        self.due_version.load(Ordering::Acquire)
    }

    pub async fn due_changed(&self) {
        self.due_changed.notified().await;
    }

    /// Does a little of the upkeep, and says how soon to do more.
    fn upkeep(&self, sweep: &mut Sweep) -> Duration {
        let Some(store) = &mut *locked(&self.store) else { return IDLE_TICK };
        store.maintain();
        if let Err(error) = forget_old_events(store, sweep) {
            tracing::debug!(%error, "could not forget old events");
        }
        if store.is_compacting() || sweep.is_under_way() { BUSY_TICK } else { IDLE_TICK }
    }
}

fn forget_old_events(store: &mut Store, sweep: &mut Sweep) -> Result<(), StoreError> {
    if !sweep.is_due() {
        return Ok(());
    }
    let old = sweep.step(&store.snapshot()?, now())?;
    if old.is_empty() {
        return Ok(());
    }
    store.commit(&[Commit::new(&old)?], Durability::Later)
}
