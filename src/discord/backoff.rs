//! Waits that double, so that nothing is retried in a tight loop.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(250);

/// One new gateway session in this time stays under Discord's 1,000 a day.
const LONGEST: Duration = Duration::from_secs(90);

/// The wait after `failures` earlier failures in a row.
pub fn after(failures: u32) -> Duration {
    FIRST.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST)
}

#[cfg(test)]
mod tests {
    #[test]
    fn waits_double_up_to_a_ceiling() {
        let waits = [0, 1, 4, 9, u32::MAX].map(|failures| super::after(failures).as_millis());
        assert_eq!(waits, [250, 500, 4_000, 90_000, 90_000]);
    }
}
