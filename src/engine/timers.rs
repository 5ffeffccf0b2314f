//! Finds the tables whose timers a front end should run.

use std::collections::BTreeSet;

use volley_commands::{Place, Timestamp, ViewError, Write};

use super::Engine;

/// Holds the latest time at which a timer was set, to within [`TOLERANCE_SECONDS`].
const LATEST_KEY: &str = "timers/latest";

/// A clock that goes back by less than this only makes timers that much late.
const TOLERANCE_SECONDS: u64 = 300;

/// A table, and when its timer runs out.
pub type Timer = (Timestamp, Place);

/// One front end's watch on the due times.
///
/// A timer that was set while the clock was ahead would run out that much too late. So when the
/// clock is found to have gone back, every table with a timer is run once, and sets its own right.
#[derive(Clone)]
pub struct Timers {
    engine: Engine,
    /// What [`LATEST_KEY`] holds, or is about to.
    latest: Option<Timestamp>,
    /// The tables that have not run since the clock went back.
    misdated: BTreeSet<Place>,
    /// The version of the due times at which the time was last noted, unless that must be redone.
    noted_version: Option<u64>,
    /// The version at which nothing was due, and the first due time then.
    quiet: Option<(u64, Option<Timestamp>)>,
}

/// What [`Timers::due`] found.
pub struct Due {
    /// The timers to run, earliest first.
    pub timers: Vec<Timer>,
    /// When the next falls due, unless there is none or the limit came first.
    pub next: Option<Timestamp>,
}

impl Timers {
    /// Starts to watch.
    pub fn new(engine: Engine) -> Result<Self, ViewError> {
        let stored = engine.view().get(LATEST_KEY)?;
        let latest = stored.and_then(|json| serde_json::from_slice(&json).ok());
        let misdated = BTreeSet::new();
        let mut timers = Self { engine, latest, misdated, noted_version: Some(0), quiet: None };
        if latest.is_none() {
            // Nothing says when these were set.
            timers.suspect_all()?;
        }
        Ok(timers)
    }

    /// Compares the clock with the timers. Call it before looking for any, and after commands.
    pub fn note_time(&mut self, now: Timestamp) -> Result<(), ViewError> {
        if self.latest.is_some_and(|latest| now.plus(TOLERANCE_SECONDS) < latest) {
            tracing::warn!("the clock has gone back, so timers are set back with it");
            self.suspect_all()?;
        }
        let version = self.engine.0.committer.due_version();
        let is_behind = |latest: Timestamp| latest.plus(TOLERANCE_SECONDS) < now;
        // Until every table has run, the next start must find that the clock went back too.
        if self.misdated.is_empty() && self.noted_version != Some(version) {
            self.noted_version = Some(version);
            if self.latest.is_none_or(is_behind) {
                self.latest = Some(now);
                let json = now.seconds().to_string().into_bytes();
                drop(self.engine.write(&[Write::Put(LATEST_KEY.into(), json)]));
            }
        }
        Ok(())
    }

    /// The first `limit` timers that are due by `until`, of those that `accept` takes.
    ///
    /// The timers of a server that has used up its quota wait, since they could store nothing.
    pub fn due(
        &mut self,
        until: Timestamp,
        limit: usize,
        mut accept: impl FnMut(&Timer) -> bool,
    ) -> Result<Due, ViewError> {
        let mut takes = |timer: &Timer| !self.engine.0.quota.is_reached(&timer.1) && accept(timer);
        let misdated = self.misdated.iter().map(|it| (Timestamp::from_seconds(0), it.clone()));
        let mut timers: Vec<_> = misdated.filter(&mut takes).take(limit).collect();

        let version = self.engine.0.committer.due_version();
        if let Some((_, next)) =
            self.quiet.filter(|(then, next)| *then == version && next.is_none_or(|it| it > until))
        {
            return Ok(Due { timers, next });
        }
        let (mut seen, mut wanted) = (0, 1);
        while timers.len() < limit {
            let listed = volley_commands::due(self.engine.view(), wanted)?;
            let is_all = listed.len() < wanted;
            let due = listed.partition_point(|(time, _)| *time <= until);
            let next = listed.get(due).map(|(time, _)| *time);
            let room = limit - timers.len();
            timers.extend(listed.into_iter().take(due).skip(seen).filter(&mut takes).take(room));
            if is_all || next.is_some() {
                self.quiet = (due == 0).then_some((version, next));
                return Ok(Due { timers, next });
            }
            (seen, wanted) = (wanted, wanted * 4);
        }
        Ok(Due { timers, next: None })
    }

    /// Notes that a table's timers were run, and not refused.
    pub fn note_run(&mut self, place: &Place) {
        if self.misdated.remove(place) && self.misdated.is_empty() {
            tracing::info!("every timer has been checked against the clock");
        }
    }

    fn suspect_all(&mut self) -> Result<(), ViewError> {
        let all = volley_commands::due(self.engine.view(), usize::MAX)?;
        self.misdated = all.into_iter().map(|(_, place)| place).collect();
        if self.latest.take().is_some() || !self.misdated.is_empty() {
            self.noted_version = None;
        }
        Ok(())
    }
}
