//! The ids of recent events, which keep a repeated event from changing anything twice.

use std::time::{Duration, Instant};

use volley_commands::{Timestamp, View, ViewError, Write};

use crate::store::{Snapshot, StoreError};

const PREFIX: &str = "event/";

/// How long an id is kept. Discord replays events only within a session that it can resume.
const KEEP_SECONDS: u64 = 24 * 3_600;

const SWEEP_EVERY: Duration = Duration::from_secs(3_600);

/// How many ids one step of a sweep looks at, while commands wait.
const STEP: usize = 256;

/// Whether a command for this event has been committed.
pub(super) fn is_known(store: &dyn View, id: &str) -> Result<bool, ViewError> {
    Ok(store.get(&format!("{PREFIX}{id}"))?.is_some())
}

/// The write that makes an event known.
pub(super) fn remember(id: &str, now: Timestamp) -> Write {
    Write::Put(format!("{PREFIX}{id}"), now.seconds().to_string().into_bytes())
}

/// Forgets old ids, a few at a time.
#[derive(Default)]
pub(super) struct Sweep {
    last_step: Option<Instant>,
    after: Option<String>,
}

impl Sweep {
    /// Whether it has begun, and has ids left to look at.
    pub fn is_under_way(&self) -> bool {
        self.after.is_some()
    }

    /// Whether there is a step to take.
    pub fn is_due(&self) -> bool {
        self.is_under_way() || self.last_step.is_none_or(|last| last.elapsed() >= SWEEP_EVERY)
    }

    /// The deletions among the next few ids.
    pub fn step(&mut self, store: &Snapshot, now: Timestamp) -> Result<Vec<Write>, StoreError> {
        self.last_step = Some(Instant::now());
        let pairs = store.scan_after(PREFIX, self.after.take(), STEP)?;
        self.after = pairs.get(STEP - 1).map(|(key, _)| key.clone());
        // One from the future was stored while the clock was wrong.
        let is_old = |seen: &[u8]| {
            now.seconds().abs_diff(serde_json::from_slice(seen).unwrap_or(0)) > KEEP_SECONDS
        };
        let old = pairs.into_iter().filter(|(_, seen)| is_old(seen));
        Ok(old.map(|(key, _)| Write::Delete(key)).collect())
    }
}
