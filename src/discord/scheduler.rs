//! Runs each table's timers as they fall due. No table or server waits for another's.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use volley_commands::{Place, Request, ViewError};

use super::outbox::{self, Delivery, FirstPage, Trigger};
use super::{Bot, backoff};
use crate::engine::{self, Account, Answer, Timers};

/// How many tables' timers may be running or being posted: in one server, and in all.
const MOST_IN_A_SERVER: usize = 32;
const MOST_IN_ALL: usize = 2_048;

/// The least time between two looks at the due times, however often they change.
const SHORTEST_SLEEP: Duration = Duration::from_millis(100);

/// The longest, so that a change to the system's clock is noticed.
const LONGEST_SLEEP: Duration = Duration::from_secs(10);

/// How long a table's fruitless runs are remembered, once it may run again.
const FORGET_AFTER: Duration = Duration::from_secs(60);

/// A timer's post that Discord took this long to accept has cost its readers their time.
const LATE: Duration = Duration::from_secs(300);

struct Scheduler {
    bot: Arc<Bot>,
    timers: Timers,
    tasks: JoinSet<(Place, Ran)>,
    /// The channels that have a task, by server.
    under_way: HashMap<String, Vec<String>>,
    paused: HashMap<Place, Pause>,
}

/// What came of running a table's timers.
#[derive(PartialEq, Eq)]
enum Ran {
    Posted,
    Silently,
    Refused,
}

/// A table whose runs came to nothing, which is left alone for longer each time.
struct Pause {
    runs: u32,
    until: Instant,
}

/// Runs for ever. No timer runs out while players cannot reach the bot.
pub(super) async fn run(bot: &Arc<Bot>, timers: Timers, mut offline: watch::Receiver<u32>) {
    let (tasks, under_way, paused) = Default::default();
    let mut scheduler = Scheduler { bot: Arc::clone(bot), timers, tasks, under_way, paused };
    while offline.wait_for(|shards| *shards == 0).await.is_ok() {
        scheduler.note_finished();
        let wait = scheduler.start_due().unwrap_or_else(|error| {
            tracing::error!(%error, "could not read the due times");
            LONGEST_SLEEP
        });
        sleep(SHORTEST_SLEEP).await;
        if scheduler.tasks.is_empty() {
            drop(timeout(wait, bot.engine.due_changed()).await);
        }
    }
}

impl Scheduler {
    /// Says how long it is until something more is due.
    fn start_due(&mut self) -> Result<Duration, ViewError> {
        let now = self.bot.now();
        self.timers.note_time(now)?;
        let (mut wait, room) = (LONGEST_SLEEP, MOST_IN_ALL - self.tasks.len());
        let mut under_way = self.under_way.clone();
        let due = self.timers.due(now, room, |(_, place)| {
            if let Some(pause) = self.paused.get(place).filter(|it| it.until > Instant::now()) {
                wait = wait.min(pause.until - Instant::now());
                return false;
            }
            let channels = under_way.entry(place.server().to_owned()).or_default();
            let is_free = channels.len() < MOST_IN_A_SERVER
                && channels.iter().all(|channel| channel != place.channel());
            channels.extend(is_free.then(|| place.channel().to_owned()));
            is_free
        })?;
        self.under_way = under_way;
        for (_, place) in due.timers {
            let posting = outbox::posting(&self.bot, &place, None);
            let request = Request::due(place.clone(), now, engine::entropy()).with_posting(posting);
            let (delivery, answer) =
                Delivery::submit(&self.bot, request, Account::Timers, Trigger::Timer);
            // A task of its own, which a stop does not cancel with the scheduler.
            let bot = Arc::clone(&self.bot);
            let task =
                tokio::spawn(async move { deliver(&bot, delivery, answer.await.ok()).await });
            self.tasks.spawn(async { (place, task.await.unwrap_or(Ran::Refused)) });
        }
        let until_next = due.next.map(|next| Duration::from_secs(next.seconds() - now.seconds()));
        Ok(until_next.map_or(wait, |it| it.min(wait)))
    }

    fn note_finished(&mut self) {
        while let Some(Ok((place, ran))) = self.tasks.try_join_next() {
            if let Some(channels) = self.under_way.get_mut(place.server()) {
                channels.retain(|channel| channel != place.channel());
            }
            if ran != Ran::Refused {
                self.timers.note_run(&place);
            }
            let runs = self.paused.remove(&place).map_or(0, |pause| pause.runs).saturating_add(1);
            if ran != Ran::Posted {
                let until = Instant::now() + backoff::after(runs);
                self.paused.insert(place, Pause { runs, until });
            }
        }
        self.under_way.retain(|_, channels| !channels.is_empty());
        self.paused.retain(|_, pause| pause.until.elapsed() < FORGET_AFTER);
    }
}

async fn deliver(bot: &Arc<Bot>, delivery: Delivery, answer: Option<Answer>) -> Ran {
    match answer {
        Some(Answer::Done(outcome)) if !outcome.is_refusal() => {
            let (place, started) = (delivery.place().clone(), Instant::now());
            delivery.deliver(&outcome, FirstPage::Unsent).await;
            if started.elapsed() > LATE {
                Box::pin(outbox::restart(bot, &place)).await;
            } else {
                Box::pin(outbox::after_timer(bot, &place)).await;
            }
            if outcome.posts().is_empty() { Ran::Silently } else { Ran::Posted }
        }
        _ => {
            let channel = delivery.place().channel();
            tracing::warn!(channel, "a timer could not be run, and will be retried");
            delivery.cancel().await;
            Ran::Refused
        }
    }
}
