//! The threads and the time that a host lends to a simulation. The libraries have neither.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// What plays the fights of one `/simulate`. The answer is the same however many threads it has.
///
/// Without one, a request plays on its own thread, and stops after a counted amount of work.
pub trait Crew: Debug + Send + Sync + RefUnwindSafe + UnwindSafe {
    /// Calls `work` once on each of its threads, and returns when all have finished.
    fn share(&self, work: &(dyn Fn() + Sync));

    /// How much of its time has gone, from 0. At 1, the fights that are finished are reported.
    fn time_spent(&self) -> f64;

    /// Hears, from any of its threads, that so many of the fights that are wanted are finished.
    fn note_progress(&self, _finished: u64, _wanted: u64) {}
}
