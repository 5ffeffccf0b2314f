//! Decides which job runs next, so that no member, table or server can keep the others waiting.
//!
//! - A lane's jobs run one at a time, in order.
//! - An account pays for one running job at a time, and so never takes up more than one thread.
//! - Where lanes compete, for a thread or for an account, servers take turns, and so do the lanes
//!   of each server.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

/// How many jobs may wait for one server, and in all. At full speed that is a second or two's work.
const MOST_FOR_A_SERVER: usize = 1_024;
const MOST_IN_ALL: usize = 8_192;

/// Whose share of the threads a job uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Account {
    /// The member with this id, in every server.
    Member(u64),
    /// All timers.
    Timers,
    /// All imports and exports, which may be slow.
    Files,
}

/// Names a run of jobs that keep their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct LaneId {
    pub server: Arc<str>,
    pub channel: Arc<str>,
    /// Set where a table's jobs need no order between one account and another.
    pub account: Option<Account>,
}

/// Every lane is running, or in `ready`, or in the rotation of the account that it waits for.
pub(super) struct FairQueue<Job> {
    lanes: HashMap<LaneId, Lane<Job>>,
    /// The lanes that have an account, and wait only for a thread.
    ready: Rotation,
    /// The accounts that some lane has, each with the lanes that wait for it.
    accounts_in_use: HashMap<Account, Rotation>,
    most_for_an_account: usize,
    waiting_by_account: Counts<(Arc<str>, Account)>,
    waiting_by_server: Counts<Arc<str>>,
    waiting: usize,
}

struct Lane<Job> {
    jobs: VecDeque<(Account, Job)>,
    state: LaneState,
}

#[derive(Clone, Copy)]
enum LaneState {
    WaitsFor(Account),
    Has(Account),
}

/// Lanes, taken from each server in turn.
#[derive(Default)]
struct Rotation {
    servers: VecDeque<Arc<str>>,
    lanes: HashMap<Arc<str>, VecDeque<LaneId>>,
    len: usize,
}

/// Numbers by key, with no entry for zero.
struct Counts<Key>(HashMap<Key, usize>);

impl<Job> FairQueue<Job> {
    /// A queue in which an account may have this many jobs waiting in each server.
    pub fn new(most_for_an_account: usize) -> Self {
        Self {
            lanes: HashMap::new(),
            ready: Rotation::default(),
            accounts_in_use: HashMap::new(),
            most_for_an_account,
            waiting_by_account: Counts(HashMap::new()),
            waiting_by_server: Counts(HashMap::new()),
            waiting: 0,
        }
    }

    /// Adds a job to a lane, or gives it back if too many are waiting.
    pub fn push(&mut self, id: LaneId, account: Account, job: Job) -> Result<(), Job> {
        let in_server = (Arc::clone(&id.server), account);
        if self.waiting >= MOST_IN_ALL
            || self.waiting_by_server.get(&id.server) >= MOST_FOR_A_SERVER
            || self.waiting_by_account.get(&in_server) >= self.most_for_an_account
        {
            return Err(job);
        }
        self.waiting += 1;
        self.waiting_by_server.add(Arc::clone(&id.server));
        self.waiting_by_account.add(in_server);

        let Some(lane) = self.lanes.get_mut(&id) else {
            self.schedule(id, VecDeque::from([(account, job)]));
            return Ok(());
        };
        lane.jobs.push_back((account, job));
        if let LaneState::WaitsFor(awaited) = lane.state
            && awaited != account
        {
            let jobs = std::mem::take(&mut lane.jobs);
            self.accounts_in_use.entry(awaited).and_modify(|waiting| waiting.remove(&id));
            self.schedule(id, jobs);
        }
        Ok(())
    }

    /// Whether [`FairQueue::pop`] would give a job.
    pub fn has_ready(&self) -> bool {
        self.ready.len > 0
    }

    /// The next job to run. Its lane must be given to [`FairQueue::finish`] afterwards.
    pub fn pop(&mut self) -> Option<(LaneId, Job)> {
        let id = self.ready.pop()?;
        let (account, job) = self.lanes.get_mut(&id)?.jobs.pop_front()?;
        self.waiting -= 1;
        self.waiting_by_server.subtract(Arc::clone(&id.server));
        self.waiting_by_account.subtract((Arc::clone(&id.server), account));
        Some((id, job))
    }

    /// Notes that a lane's job has run, and passes its account on.
    pub fn finish(&mut self, id: LaneId) {
        let Some(Lane { jobs, state: LaneState::Has(account) }) = self.lanes.remove(&id) else {
            return;
        };
        match self.accounts_in_use.get_mut(&account).and_then(Rotation::pop) {
            Some(next) => {
                self.lanes.entry(next.clone()).and_modify(|it| it.state = LaneState::Has(account));
                self.ready.push(next);
            }
            None => drop(self.accounts_in_use.remove(&account)),
        }
        self.schedule(id, jobs);
    }

    /// Finds an account for a lane's first job, or has the lane wait for one.
    ///
    /// That of any job in the lane will do. Else a member who is busy elsewhere could hold a table
    /// up with one command.
    fn schedule(&mut self, id: LaneId, jobs: VecDeque<(Account, Job)>) {
        let accounts = || jobs.iter().map(|(account, _)| *account);
        let rivals = |it: &Account| self.accounts_in_use.get(it).map(|waiting| waiting.len);
        let free = accounts().find(|account| rivals(account).is_none());
        let Some(account) = free.or_else(|| accounts().min_by_key(rivals)) else { return };
        let state = match self.accounts_in_use.entry(account) {
            Entry::Occupied(waiting) => {
                waiting.into_mut().push(id.clone());
                LaneState::WaitsFor(account)
            }
            Entry::Vacant(free) => {
                free.insert(Rotation::default());
                self.ready.push(id.clone());
                LaneState::Has(account)
            }
        };
        self.lanes.insert(id, Lane { jobs, state });
    }
}

impl Rotation {
    fn push(&mut self, id: LaneId) {
        let lanes = self.lanes.entry(Arc::clone(&id.server)).or_default();
        if lanes.is_empty() {
            self.servers.push_back(Arc::clone(&id.server));
        }
        lanes.push_back(id);
        self.len += 1;
    }

    fn pop(&mut self) -> Option<LaneId> {
        let server = self.servers.pop_front()?;
        let lanes = self.lanes.get_mut(&server)?;
        let id = lanes.pop_front();
        if lanes.is_empty() {
            self.lanes.remove(&server);
        } else {
            self.servers.push_back(server);
        }
        self.len -= 1;
        id
    }

    /// Takes out a lane that is here.
    fn remove(&mut self, id: &LaneId) {
        let Some(lanes) = self.lanes.get_mut(&id.server) else { return };
        lanes.retain(|other| other != id);
        if lanes.is_empty() {
            self.lanes.remove(&id.server);
            self.servers.retain(|server| *server != id.server);
        }
        self.len -= 1;
    }
}

impl<Key: Eq + Hash> Counts<Key> {
    fn get(&self, key: &Key) -> usize {
        self.0.get(key).copied().unwrap_or(0)
    }

    fn add(&mut self, key: Key) {
        *self.0.entry(key).or_default() += 1;
    }

    fn subtract(&mut self, key: Key) {
        if let Entry::Occupied(mut count) = self.0.entry(key) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests;
