//! How many commands each member may send, and have under way.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serenity::all::UserId;

/// How many commands a member may send at once.
const BURST: u32 = 120;

/// The time in which a member earns one more.
const REFILL: Duration = Duration::from_secs(1);

/// Each command takes memory until its result is posted, which Discord may be slow to allow.
const MOST_UNDER_WAY: usize = 128;

const SWEEP_EVERY: Duration = Duration::from_secs(60);

/// The members who have sent commands lately.
#[derive(Default)]
pub struct RateLimit {
    members: HashMap<UserId, Usage>,
    next_sweep: Option<Instant>,
}

/// Counts a command as under way, until it is dropped.
pub struct Permit {
    _count: Arc<()>,
}

/// Why a member's command was not let in, in words for them.
#[derive(Debug, thiserror::Error)]
pub enum Excess {
    #[error(
        "That is too many commands at once, so this one did not run. The limit is {BURST} in a \
         burst, and then one a second."
    )]
    TooFast,
    #[error(
        "The results of {MOST_UNDER_WAY} of your commands are still on their way, which is the \
         limit, so this one did not run. Try again shortly."
    )]
    TooManyUnderWay,
}

struct Usage {
    /// When their whole burst is theirs again.
    full_at: Instant,
    /// Each of their permits holds a clone.
    permits: Arc<()>,
}

impl RateLimit {
    /// Lets one command in, if the member has one left.
    pub fn admit(&mut self, member: UserId, now: Instant) -> Result<Permit, Excess> {
        if self.next_sweep.is_none_or(|next| next <= now) {
            self.members.retain(|_, usage| usage.full_at > now || usage.under_way() > 0);
            self.next_sweep = Some(now + SWEEP_EVERY);
        }
        let unused = || Usage { full_at: now, permits: Arc::default() };
        let usage = self.members.entry(member).or_insert_with(unused);
        let later = now.max(usage.full_at) + REFILL;
        if later > now + REFILL * BURST {
            return Err(Excess::TooFast);
        }
        if usage.under_way() >= MOST_UNDER_WAY {
            return Err(Excess::TooManyUnderWay);
        }
        usage.full_at = later;
        Ok(Permit { _count: Arc::clone(&usage.permits) })
    }
}

impl Usage {
    fn under_way(&self) -> usize {
        Arc::strong_count(&self.permits) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The permits that `member` gets for 500 commands at `now`.
    fn flood(limit: &mut RateLimit, member: u64, now: Instant) -> Vec<Permit> {
        (0..500).filter_map(|_| limit.admit(UserId::new(member), now).ok()).collect()
    }

    #[test]
    fn a_burst_is_allowed_and_then_one_a_second() {
        let (mut limit, start) = (RateLimit::default(), Instant::now());
        let allowed = [(1, 0), (2, 0), (1, 3), (1, 900)]
            .map(|(member, seconds)| flood(&mut limit, member, start + REFILL * seconds).len());
        assert_eq!(allowed, [120, 120, 3, 120]);
    }

    #[test]
    fn results_that_are_not_delivered_cannot_pile_up() {
        let (mut limit, start) = (RateLimit::default(), Instant::now());
        let stuck = [0, 900, 1_800].map(|seconds| flood(&mut limit, 1, start + REFILL * seconds));
        assert_eq!(stuck.each_ref().map(Vec::len), [120, 8, 0]);
        drop(stuck);
        assert_eq!(flood(&mut limit, 1, start + REFILL * 1_800).len(), 120);
    }
}
