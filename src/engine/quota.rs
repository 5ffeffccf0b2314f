//! Each server's quota of disk. It refuses and warns, and never deletes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use volley_commands::{Message, Place, View, ViewError, Write};

use crate::store::{Reader, locked, pair_size, server_prefix};

const MEGABYTE: u64 = 1_000_000;

/// How full a server is when its GMs are first warned.
const WARN_AT_PERCENT: u64 = 80;

/// The least time between two warnings at one table.
const WARN_EVERY: Duration = Duration::from_secs(3_600);

const HOW_TO_MAKE_ROOM: &str = "To make room, a GM can keep a finished table's log with /export \
    and then use /erase table there, or remove homebrew with /pack remove. Whoever runs Volley can \
    raise the quota.";

/// Holds servers to the host's quota.
pub(super) struct Quota {
    /// With none, a server may store any amount.
    megabytes: Option<u64>,
    reader: Reader,
    warned: Mutex<HashMap<Place, Instant>>,
}

impl Quota {
    pub fn new(megabytes: Option<u64>, reader: Reader) -> Self {
        Self { megabytes, reader, warned: Mutex::default() }
    }

    /// Whether the server has used all of its quota.
    pub fn is_reached(&self, place: &Place) -> bool {
        self.percent_used(place) >= 100
    }

    /// Why `writes` may not be stored, if the server is full and would only get fuller.
    pub fn refusal(&self, place: &Place, writes: &[Write], store: &dyn View) -> Option<String> {
        let megabytes = self.megabytes?;
        (self.is_reached(place) && stores_more(writes, store).unwrap_or(true)).then(|| {
            format!(
                "This server has used up its {megabytes} MB of storage, so nothing happened. \
                 Nothing has been deleted, and all of it can still be read. {HOW_TO_MAKE_ROOM}"
            )
        })
    }

    /// What to tell a GM at `place`, if the server is nearly full and no one there was told lately.
    pub fn warning(&self, place: &Place) -> Option<Message> {
        let (megabytes, percent) = (self.megabytes?, self.percent_used(place).min(100));
        if percent < WARN_AT_PERCENT {
            return None;
        }
        let mut warned = locked(&self.warned);
        if warned.get(place).is_some_and(|last| last.elapsed() < WARN_EVERY) {
            return None;
        }
        warned.retain(|_, last| last.elapsed() < WARN_EVERY);
        warned.insert(place.clone(), Instant::now());
        Some(Message::notice(format!(
            "This server has used {percent}% of its {megabytes} MB of storage. At 100%, commands \
             that store anything are refused and deadlines wait. {HOW_TO_MAKE_ROOM}"
        )))
    }

    fn percent_used(&self, place: &Place) -> u64 {
        let percent = |megabytes: u64| {
            let used = self.reader.server_bytes(server_prefix(&place.host_key(""))?)?;
            (used * 100).checked_div(megabytes.saturating_mul(MEGABYTE))
        };
        self.megabytes.and_then(percent).unwrap_or(0)
    }
}

/// Whether a server's keys would take more room after `writes`. An erasure never counts as that.
fn stores_more(writes: &[Write], store: &dyn View) -> Result<bool, ViewError> {
    let mut lengths = BTreeMap::new();
    for write in writes {
        match write {
            Write::Put(key, value) => lengths.insert(key, Some(value.len())),
            Write::Delete(key) => lengths.insert(key, None),
            Write::Erase(_) => return Ok(false),
        };
    }
    let (mut before, mut after) = (0, 0);
    for (key, length) in lengths.into_iter().filter(|(key, _)| server_prefix(key).is_some()) {
        before += pair_size(key, store.get(key)?.map(|old| old.len()));
        after += pair_size(key, length);
    }
    Ok(after > before)
}
