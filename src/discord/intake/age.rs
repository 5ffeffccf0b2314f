//! Tells an interaction whose sender gave up long ago from a live one, on a clock that may be wrong.
//!
//! An id holds the time on Discord's clock. There are two measures of how far the host's is ahead
//! of that: the dates on Discord's answers, and the ids of interactions known to be live.
//! `VOLLEY_CLOCK_OFFSET` has no part in either.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serenity::all::InteractionId;

use crate::discord::rest::unix_seconds;
use crate::store::locked;

/// The sender saw a failure after 3 s. Until this many, the result still beats a second try.
const DEAD_AFTER_SECONDS: i64 = 10;

/// The time of the id 0.
const EPOCH_SECONDS: i64 = 1_420_070_400;

/// How old the latest live interaction looked, by the host's clock.
#[derive(Clone, Default)]
pub struct Ages(Arc<Mutex<Option<i64>>>);

/// Whether anyone is still waiting for an interaction's answer.
pub enum Life {
    Live,
    /// Only Discord can say.
    Doubtful(Doubt),
    Dead,
}

/// An interaction that looks dead, perhaps only because of the clock.
pub struct Doubt {
    ages: Ages,
    age: i64,
}

impl Ages {
    /// `lead` is how many seconds `now` is ahead of the dates on Discord's answers.
    pub fn judge(&self, id: InteractionId, is_replayed: bool, now: SystemTime, lead: i64) -> Life {
        let sent = EPOCH_SECONDS + i64::try_from((id.get() >> 22) / 1_000).unwrap_or(0);
        let (age, mut usual) = (unix_seconds(now) - sent, locked(&self.0));
        let is_old = |lead: i64| age - lead > DEAD_AFTER_SECONDS;
        match (is_replayed, is_old(lead), is_old(usual.unwrap_or(lead))) {
            (true, true, true) => Life::Dead,
            (true, false, false) => Life::Live,
            // What does not come by a replay is never dropped on a clock's word alone.
            (true, ..) | (false, true, true) => Life::Doubtful(Doubt { ages: self.clone(), age }),
            (false, ..) => {
                *usual = Some(age);
                Life::Live
            }
        }
    }
}

impl Doubt {
    /// Notes that the interaction was live, so that others which look as old are trusted.
    pub fn dispel(self) {
        *locked(&self.ages.0) = Some(self.age);
    }
}

pub fn log_dead(interaction: InteractionId) {
    tracing::info!(%interaction, "dropped an interaction that its sender saw fail");
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Judges an interaction that looks `age` seconds old, and confirms it if it is in doubt.
    fn judge(ages: &Ages, age: i64, is_replayed: bool, lead: i64) -> &'static str {
        let id = InteractionId::new(300_000_000_000 << 22);
        let now = Duration::from_secs((EPOCH_SECONDS + 300_000_000 + age).try_into().unwrap());
        match ages.judge(id, is_replayed, SystemTime::UNIX_EPOCH + now, lead) {
            Life::Live => "live",
            Life::Dead => "dead",
            Life::Doubtful(doubt) => {
                doubt.dispel();
                "doubtful"
            }
        }
    }

    #[test]
    fn a_clock_that_the_dates_correct_judges_as_a_right_one_does() {
        for lead in [0, 3_600, -3_600] {
            let ages = Ages::default();
            let verdicts = [(60, true), (0, false), (2, true), (11, true), (60, false)]
                .map(|(age, is_replayed)| judge(&ages, lead + age, is_replayed, lead));
            assert_eq!(verdicts, ["dead", "live", "live", "dead", "doubtful"]);
        }
    }

    #[test]
    fn a_wrong_clock_is_learnt_from_live_interactions() {
        let ahead = Ages::default();
        let verdicts = [(3_600, false), (3_601, false), (3_660, true)]
            .map(|(age, is_replayed)| judge(&ahead, age, is_replayed, 0));
        assert_eq!(verdicts, ["doubtful", "live", "dead"]);

        let behind = Ages::default();
        assert_eq!(judge(&behind, -3_600, false, 0), "live");
        assert_eq!(judge(&behind, -3_540, true, 0), "doubtful");
    }
}
