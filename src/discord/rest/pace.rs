//! Keeps calls within Discord's rate limits: the global one, and each route's as its headers say.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use serenity::http::RatelimitingBucket;
use tokio::time::{Instant, sleep_until};

use crate::store::locked;

/// Discord allows 50 calls a second. One every 25 ms, with a burst of 8, stays below that.
const INTERVAL: Duration = Duration::from_millis(25);
const BURST: Duration = Duration::from_millis(175);

/// When the bot may next use its own token. Calls with an interaction's token are not paced.
#[derive(Debug, Default)]
pub struct Pace {
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// When all calls so far would have gone out, at the steady rate.
    booked_until: Option<Instant>,
    /// Routes that are spent, and when each opens again. `None` stands for all routes.
    closed: HashMap<Option<RatelimitingBucket>, Instant>,
}

impl Pace {
    /// Waits until a call on `route` is allowed.
    pub async fn wait(&self, route: RatelimitingBucket) {
        while let Some(opening) = self.opening(route) {
            sleep_until(opening).await;
        }
        let now = Instant::now();
        let slot = {
            let mut state = locked(&self.state);
            let slot = state.booked_until.map_or(now, |booked| booked.max(now));
            state.booked_until = Some(slot + INTERVAL);
            slot
        };
        if slot > now + BURST {
            sleep_until(slot - BURST).await;
        }
    }

    /// Allows no call on `route`, or on any route, for `wait`.
    pub fn close(&self, route: Option<RatelimitingBucket>, wait: Duration) {
        let now = Instant::now();
        let mut state = locked(&self.state);
        state.closed.retain(|_, opening| *opening > now);
        let opening = state.closed.entry(route).or_insert(now);
        *opening = (now + wait).max(*opening);
    }

    fn opening(&self, route: RatelimitingBucket) -> Option<Instant> {
        let state = locked(&self.state);
        let opening = state.closed.get(&None).max(state.closed.get(&Some(route)));
        opening.copied().filter(|opening| *opening > Instant::now())
    }
}
