//! Changes on their way from the commands that made them to the committer, in one order.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use volley_commands::Write;

use super::overlay::{Overlay, Writes};
use super::promise::Promise;
use super::refusals::not_stored;
use super::{Answer, WriteError};
use crate::store::{Commit, Durability, StoreError, locked};

/// How much may wait for a slow disk before commands stop running.
const MOST_STAGED_BYTES: u64 = 2 << 20;

/// Writes to store as one commit.
pub(super) struct Change {
    commit: Commit,
    durability: Durability,
    /// For later commands to read, until the store has them.
    writes: Option<Arc<Writes>>,
}

/// Whoever is told how a commit went.
#[expect(clippy::large_enum_variant, reason = "at least half of them are commands")]
pub(super) enum Waiter {
    Command(Promise<Answer>, Answer),
    Bookkeeping(Promise<Result<(), WriteError>>),
}

/// Changes that share a sync, and the answers that wait for it.
#[derive(Default)]
pub(super) struct Group {
    pub commits: Vec<Commit>,
    pub durability: Durability,
    waiters: Vec<Waiter>,
    /// How many of the commits are commands'.
    commands: usize,
    bytes: u64,
}

/// Where commands and the committer meet.
#[derive(Default)]
pub(super) struct Staging {
    state: Mutex<State>,
    has_work: Condvar,
    has_room: Condvar,
}

/// What is staged.
#[derive(Default)]
pub(super) struct State {
    next_group: Group,
    /// The writes of the commands in the group that is being stored and in the next, in order.
    unstored: VecDeque<Arc<Writes>>,
    running: Vec<Running>,
    attempts: u64,
    is_committer_asleep: bool,
    is_closed: bool,
}

/// A command that is running.
struct Running {
    id: u64,
    server: String,
    /// The changes to its server that it has not seen.
    unseen: Vec<Arc<Writes>>,
}

/// One run of a command. While this lives, the changes to its server are collected for it.
pub(super) struct Attempt<'a> {
    staging: &'a Staging,
    id: u64,
}

impl Change {
    pub fn of_command(server: &str, list: Vec<Write>) -> Result<Self, StoreError> {
        let commit = Commit::new(&list)?;
        let writes = Some(Arc::new(Writes { server: server.to_owned(), list }));
        Ok(Self { commit, durability: Durability::Now, writes })
    }

    pub fn erases(&self) -> bool {
        self.commit.erases()
    }

    pub fn of_host(writes: &[Write], durability: Durability) -> Result<Self, StoreError> {
        Ok(Self { commit: Commit::new(writes)?, durability, writes: None })
    }
}

impl Staging {
    /// Notes that a command starts to run, once there is room for its change.
    pub fn begin(&self, server: &str) -> Attempt<'_> {
        let state = self.has_room.wait_while(self.lock(), |state| state.next_group.is_full());
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        state.attempts += 1;
        let unseen = state.unstored.iter().filter(|it| it.server == server).cloned().collect();
        let id = state.attempts;
        state.running.push(Running { id, server: server.to_owned(), unseen });
        Attempt { staging: self, id }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    /// Has the committer's thread store what is staged.
    pub fn wake_committer(&self) {
        if mem::take(&mut self.lock().is_committer_asleep) {
            self.has_work.notify_one();
        }
    }

    /// Waits until something is staged, for `longest` at most. Says whether more may come later.
    pub fn wait_for_work(&self, longest: Duration) -> bool {
        let mut state = self.lock();
        if state.next_group.waiters.is_empty() && !state.is_closed {
            state.is_committer_asleep = true;
            (state, _) =
                self.has_work.wait_timeout(state, longest).unwrap_or_else(PoisonError::into_inner);
            state.is_committer_asleep = false;
        }
        !state.is_closed
    }

    /// Takes all that is staged. It must be finished before the next group is taken.
    pub fn take_group(&self) -> Group {
        self.take_group_from(&mut self.lock())
    }

    /// Answers a group.
    ///
    /// Whatever ran after a group that failed may have read from it. So what is staged is refused
    /// with it, and what is running will run again.
    pub fn finish(&self, group: Group, result: Result<(), &StoreError>) {
        let mut state = self.lock();
        let mut later = Group::default();
        if result.is_ok() {
            state.unstored.drain(..group.commands);
        } else {
            state.unstored.clear();
            state.running.clear();
            later = self.take_group_from(&mut state);
        }
        drop(state);
        group.waiters.into_iter().chain(later.waiters).for_each(|waiter| waiter.tell(result));
    }

    /// Takes no more changes.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.wake_committer();
    }

    fn take_group_from(&self, state: &mut State) -> Group {
        if state.next_group.is_full() {
            self.has_room.notify_all();
        }
        mem::take(&mut state.next_group)
    }
}

impl State {
    /// Stages a change, if there is one. `waiter` is told once it and all before it are stored.
    pub fn push(&mut self, change: Option<Change>, waiter: Waiter) {
        if self.is_closed {
            return waiter.tell(Err(&StoreError::Closed));
        }
        let group = &mut self.next_group;
        group.waiters.push(waiter);
        let Some(Change { commit, durability, writes }) = change else { return };
        group.bytes += commit.size();
        group.commits.push(commit);
        group.durability = group.durability.max(durability);
        let Some(writes) = writes else { return };
        for running in self.running.iter_mut().filter(|it| it.server == writes.server) {
            running.unseen.push(Arc::clone(&writes));
        }
        group.commands += 1;
        self.unstored.push_back(writes);
    }

    fn running(&mut self, id: u64) -> Option<&mut Running> {
        self.running.iter_mut().find(|running| running.id == id)
    }
}

impl<'a> Attempt<'a> {
    /// Every change to the server that a snapshot may lack, if it was taken since this began.
    pub fn take_changes(&self) -> Vec<Arc<Writes>> {
        self.staging.lock().running(self.id).map(|it| mem::take(&mut it.unseen)).unwrap_or_default()
    }

    /// Lets the command stage its change, unless what it read through `view` is out of date.
    ///
    /// The guard must be dropped before the attempt is.
    pub fn confirm(&self, view: &Overlay) -> Option<MutexGuard<'a, State>> {
        let mut state = self.staging.lock();
        let unseen = &state.running(self.id)?.unseen;
        let is_stale = unseen.iter().flat_map(|it| &it.list).any(|write| view.has_read(write));
        (!is_stale).then_some(state)
    }
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        self.staging.lock().running.retain(|running| running.id != self.id);
    }
}

impl Group {
    fn is_full(&self) -> bool {
        self.bytes > MOST_STAGED_BYTES
    }
}

impl Waiter {
    pub fn tell(self, result: Result<(), &StoreError>) {
        match self {
            Self::Command(promise, answer) => {
                promise.keep(result.map_or_else(not_stored, |()| answer));
            }
            Self::Bookkeeping(promise) => promise.keep(result.map_err(WriteError::from)),
        }
    }
}
