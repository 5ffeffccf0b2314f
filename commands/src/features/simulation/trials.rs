//! Sharing a simulation's fights among the host's threads, within its time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use volley_rules::Refusal;
use volley_rules::internal::{Results, Simulator};

use super::orders::Defaults;
use crate::crew::Crew;
use crate::request::Request;
use crate::table::Table;

/// The fights that a thread takes at once.
const BATCH: u64 = 32;

/// The steps of work that a request with no crew may take. That is a few seconds.
const STEPS_ALONE: u64 = 4_000_000;

/// The fights of one command. They have nothing to do with the table's seeds.
pub(super) struct Trials<'a> {
    crew: Option<&'a dyn Crew>,
    seed: u64,
    steps: AtomicU64,
}

impl<'a> Trials<'a> {
    pub(super) fn new(request: &'a Request) -> Self {
        let seed = request
            .entropy
            .iter()
            .fold(0, |seed: u64, byte| seed.wrapping_mul(0x0100_0000_01b3) ^ u64::from(*byte));
        Self { crew: request.crew.as_deref(), seed, steps: AtomicU64::new(0) }
    }

    /// Plays the table's fight so many times, or for this `share` of the time that is left.
    pub(super) fn play(&self, table: &Table, fights: u64, share: f64) -> Result<Results, Refusal> {
        let until = self.time_spent() * (1.0 - share) + share;
        let (next, finished) = (AtomicU64::new(0), AtomicU64::new(0));
        let all: Mutex<Result<Results, Refusal>> = Mutex::new(Ok(Results::default()));
        let work = || {
            let (game, settings, orders) =
                (&table.state.game, &table.record.config.rules, Defaults::of(table));
            let mut simulator = Simulator::new(game, settings, &orders, self.seed);
            let mut goes_on = |steps: u64| {
                self.steps.fetch_add(steps, Ordering::Relaxed);
                self.time_spent() < until
            };
            let mut play_batches = || loop {
                let first = next.fetch_add(BATCH, Ordering::Relaxed);
                let batch = first.min(fights)..(first + BATCH).min(fights);
                let count = batch.end - batch.start;
                for fight in batch {
                    if !simulator.play(fight, &mut goes_on)? {
                        return Ok(());
                    }
                }
                if count == 0 {
                    return Ok(());
                }
                let so_far = finished.fetch_add(count, Ordering::Relaxed) + count;
                self.crew.inspect(|crew| crew.note_progress(so_far, fights));
            };
            let outcome: Result<(), Refusal> = play_batches();
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            match (outcome, &mut *all) {
                (Ok(()), Ok(all)) => all.add(simulator.results()),
                (Err(why), _) => *all = Err(why),
                (Ok(()), Err(_)) => {}
            }
        };
        match self.crew {
            Some(crew) => crew.share(&work),
            None => work(),
        }
        all.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn time_spent(&self) -> f64 {
        let counted = || self.steps.load(Ordering::Relaxed) as f64 / STEPS_ALONE as f64;
        self.crew.map_or_else(counted, Crew::time_spent)
    }
}
