//! Runs each table's timers as they fall due.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use volley_commands::{Place, Request, due};

use super::outbox::{Delivery, FirstPage, Trigger};
use super::{Bot, backoff};
use crate::engine::{self, Account, Answer};

/// How many tables are run at once.
const BATCH: usize = 64;

/// The least time between two looks at the due times, however often they change.
const PAUSE: Duration = Duration::from_millis(100);

/// The longest, so that a change to the system's clock is noticed.
const LONGEST_SLEEP: Duration = Duration::from_secs(10);

/// A table that has been run, and is left alone for longer each time that it is still due.
struct Tried {
    times: u32,
    not_before: Instant,
}

/// Runs for ever. No timer runs out while players cannot reach the bot.
pub(super) async fn run(bot: &Arc<Bot>, mut online: watch::Receiver<bool>) {
    let mut tried = HashMap::new();
    while online.wait_for(|is_online| *is_online).await.is_ok() {
        let wait = run_what_is_due(bot, &mut tried).await;
        sleep(PAUSE).await;
        if !wait.is_zero() {
            drop(timeout(wait, bot.engine.due_changed()).await);
        }
    }
}

/// Says how long it is until something more is due.
async fn run_what_is_due(bot: &Arc<Bot>, tried: &mut HashMap<Place, Tried>) -> Duration {
    // Tables that keep failing stay at the head of the list, and must not hide the others.
    let listed = match due(bot.engine.view(), BATCH + tried.len()) {
        Ok(listed) => listed,
        Err(error) => {
            tracing::error!(%error, "could not read the due times");
            return LONGEST_SLEEP;
        }
    };
    let (now, mut earlier) = (bot.now(), std::mem::take(tried));
    let (mut wait, mut running) = (LONGEST_SLEEP, Vec::new());
    for (time, place) in listed {
        if time > now {
            wait = wait.min(Duration::from_secs(time.seconds() - now.seconds()));
            break;
        }
        let mut record =
            earlier.remove(&place).unwrap_or(Tried { times: 0, not_before: Instant::now() });
        if record.not_before <= Instant::now() {
            record.times = record.times.saturating_add(1);
            record.not_before = Instant::now() + backoff::after(record.times);
            let request = Request::due(place.clone(), now, engine::entropy());
            running.push(Delivery::submit(bot, request, Account::Timers, Trigger::Timer));
            wait = Duration::ZERO;
        }
        wait = wait.min(record.not_before.saturating_duration_since(Instant::now()));
        tried.insert(place, record);
    }
    for (delivery, answer) in running {
        let Ok(Answer::Done(outcome)) = answer.await else {
            tokio::spawn(delivery.cancel());
            continue;
        };
        if outcome.is_refusal() {
            tracing::warn!(
                channel = delivery.channel(),
                "a timer could not be run, and will be retried"
            );
        }
        tokio::spawn(async move { delivery.deliver(&outcome, FirstPage::Unsent).await });
    }
    wait
}
