//! The one thread that changes the store.
//!
//! It runs the commands that are waiting against an overlay, commits them with one sync, and
//! only then answers them.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use volley_commands::{Outcome, Referee, Request, Write};

use super::events::{self, Sweep};
use super::promise::Promise;
use super::{Answer, FAULT, UNREADABLE, WriteError, contained, now};
use crate::store::{Commit, Durability, Snapshot, Store, StoreError};

/// The longest that a command waits for later ones to join its sync.
const LONGEST_GROUP: Duration = Duration::from_millis(10);
const LARGEST_GROUP_BYTES: u64 = 1 << 20;

/// How often an idle writer looks after the store, and how often while it has chores in hand.
const IDLE_TICK: Duration = Duration::from_secs(1);
const BUSY_TICK: Duration = Duration::from_millis(10);

/// The prefix of the keys that hold due times.
const DUE: &str = "due/";

/// Adds a front end's own writes to a command's commit.
pub(super) type Record = Box<dyn FnOnce(&Outcome) -> Vec<Write> + Send>;

pub(super) enum Job {
    Command(Box<Request>, Record, Promise<Answer>),
    Write(Vec<Write>, Durability, Promise<Result<(), WriteError>>),
    Stop,
}

pub(super) struct Writer {
    pub store: Store,
    pub referee: Arc<Referee>,
    pub due_changed: Arc<Notify>,
}

/// Jobs that share a sync.
struct Group {
    overlay: Snapshot,
    commits: Vec<Commit>,
    bytes: u64,
    durability: Durability,
    changes_due: bool,
    answers: Vec<(Promise<Answer>, Answer)>,
    receipts: Vec<Promise<Result<(), WriteError>>>,
}

impl Writer {
    /// Serves `jobs` until told to stop, and closes the store.
    pub fn run(mut self, jobs: &Receiver<Job>) {
        let mut sweep = Sweep::default();
        loop {
            let has_chores = self.store.is_compacting() || sweep.is_under_way();
            match jobs.recv_timeout(if has_chores { BUSY_TICK } else { IDLE_TICK }) {
                Ok(first) => {
                    if !self.serve(std::iter::once(first).chain(jobs.try_iter())) {
                        break;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.store.maintain();
            if let Err(error) = self.forget_old_events(&mut sweep) {
                tracing::debug!(%error, "could not forget old events");
            }
        }
        if let Err(error) = self.store.close() {
            tracing::warn!(%error, "the next start will rebuild the database");
        }
    }

    /// Serves one group of jobs, and says whether to carry on.
    fn serve(&mut self, mut jobs: impl Iterator<Item = Job>) -> bool {
        let mut group = match self.store.snapshot() {
            Ok(overlay) => Group::new(overlay),
            Err(error) => return jobs.next().is_none_or(|job| refuse(job, &error)),
        };
        let (started, mut carry_on) = (Instant::now(), true);
        for job in jobs {
            match job {
                Job::Command(request, record, promise) => {
                    let answer = contained(|| group.run(&self.referee, &request, record));
                    group.answer(promise, answer.unwrap_or_else(|| Answer::refusal(FAULT)));
                }
                Job::Write(writes, durability, promise) => match group.add(writes, durability) {
                    Ok(()) => group.receipts.push(promise),
                    Err(error) => promise.keep(Err(WriteError::from(&error))),
                },
                Job::Stop => carry_on = false,
            }
            if !carry_on || group.bytes > LARGEST_GROUP_BYTES || started.elapsed() > LONGEST_GROUP {
                break;
            }
        }
        self.commit(group);
        carry_on
    }

    fn commit(&mut self, group: Group) {
        drop(group.overlay);
        if group.commits.is_empty() {
            return;
        }
        let result = self.store.commit(&group.commits, group.durability);
        match &result {
            Ok(()) if group.changes_due => self.due_changed.notify_one(),
            Ok(()) => {}
            Err(error) => tracing::error!(%error, "could not store a change, and refused it"),
        }
        for (promise, answer) in group.answers {
            promise.keep(result.as_ref().map_or_else(not_stored, |()| answer));
        }
        for promise in group.receipts {
            promise.keep(result.as_ref().copied().map_err(WriteError::from));
        }
    }

    fn forget_old_events(&mut self, sweep: &mut Sweep) -> Result<(), StoreError> {
        if !sweep.is_due(now()) {
            return Ok(());
        }
        let old = sweep.step(&self.store.snapshot()?, now())?;
        if old.is_empty() {
            return Ok(());
        }
        self.store.commit(&[Commit::new(&old)?], Durability::Later)
    }
}

impl Group {
    fn new(overlay: Snapshot) -> Self {
        Self {
            overlay,
            commits: Vec::new(),
            bytes: 0,
            durability: Durability::Later,
            changes_due: false,
            answers: Vec::new(),
            receipts: Vec::new(),
        }
    }

    fn run(&mut self, referee: &Referee, request: &Request, record: Record) -> Answer {
        match request.event().map(|id| events::is_known(&self.overlay, id)) {
            Some(Ok(true)) => return Answer::Repeat,
            Some(Err(_)) => return Answer::refusal(UNREADABLE),
            Some(Ok(false)) | None => {}
        }
        let mut outcome = referee.run(request, &self.overlay);
        let mut writes = outcome.take_writes();
        if !writes.is_empty() {
            writes.extend(record(&outcome));
            writes.extend(request.event().map(|id| events::remember(id, now())));
            if let Err(error) = self.add(writes, Durability::Now) {
                return not_stored(&error);
            }
        }
        Answer::Done(outcome)
    }

    fn add(&mut self, writes: Vec<Write>, durability: Durability) -> Result<(), StoreError> {
        let commit = Commit::new(&writes)?;
        let changes_due = writes.iter().any(|write| {
            let (Write::Put(key, _) | Write::Delete(key) | Write::Erase(key)) = write;
            key.starts_with(DUE)
        });
        self.overlay.overlay(writes)?;
        self.changes_due |= changes_due;
        self.durability = self.durability.max(durability);
        self.bytes += commit.size();
        self.commits.push(commit);
        Ok(())
    }

    /// Holds an answer back if it may rest on a write that is not stored yet.
    fn answer(&mut self, promise: Promise<Answer>, answer: Answer) {
        if self.commits.is_empty() {
            promise.keep(answer);
        } else {
            self.answers.push((promise, answer));
        }
    }
}

/// Refuses a job for which there is no store, and says whether to carry on.
fn refuse(job: Job, error: &StoreError) -> bool {
    match job {
        Job::Command(_, _, promise) => promise.keep(not_stored(error)),
        Job::Write(_, _, promise) => promise.keep(Err(WriteError::from(error))),
        Job::Stop => return false,
    }
    true
}

/// The refusal that a player sees. Paths and the system's own words are for the log alone.
fn not_stored(error: &StoreError) -> Answer {
    let why = match error {
        StoreError::TooLarge => return Answer::refusal("That is too large to store."),
        StoreError::Io { cause, .. } => match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "is full"
            }
            _ => "has failed",
        },
        _ => "is full or has failed",
    };
    Answer::refusal(format!(
        "Volley could not save that, so nothing happened: its disk {why}. \
         Tell whoever runs it, then try again."
    ))
}
