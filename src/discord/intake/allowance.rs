//! Each member's rate limit.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serenity::all::UserId;

/// How many commands a member may send at once.
const BURST: u32 = 120;

/// The time in which a member earns one more.
const REFILL: Duration = Duration::from_secs(1);

const SWEEP_EVERY: Duration = Duration::from_secs(60);

/// What a member who is over the limit is told.
pub const TOO_FAST: &str = "That is too many commands at once, so this one did not run. The limit \
                            is 120 in a burst, and then one a second.";

/// For each member who has sent commands lately, when their whole burst is theirs again.
#[derive(Default)]
pub struct Allowances {
    full_at: HashMap<UserId, Instant>,
    next_sweep: Option<Instant>,
}

impl Allowances {
    /// Spends one command, if the member has one left.
    pub fn spend(&mut self, member: UserId, now: Instant) -> bool {
        if self.next_sweep.is_none_or(|next| next <= now) {
            self.full_at.retain(|_, full_at| *full_at > now);
            self.next_sweep = Some(now + SWEEP_EVERY);
        }
        let full_at = self.full_at.entry(member).or_insert(now);
        let later = now.max(*full_at) + REFILL;
        let is_allowed = later <= now + REFILL * BURST;
        if is_allowed {
            *full_at = later;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_one_a_second() {
        let (mut allowances, start) = (Allowances::default(), Instant::now());
        let mut allowed = |member, seconds| {
            let now = start + Duration::from_secs(seconds);
            (0..500).filter(|_| allowances.spend(UserId::new(member), now)).count()
        };
        assert_eq!(
            [allowed(1, 0), allowed(2, 0), allowed(1, 3), allowed(1, 900)],
            [120, 120, 3, 120]
        );
    }
}
