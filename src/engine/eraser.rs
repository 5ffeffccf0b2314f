//! Carries erasures of members on, a bounded step at a time, beside the commands.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use volley_commands::Write;

use super::{Engine, WriteError};
use crate::store::locked;

/// How long a server waits after a step that failed, as on a full disk.
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// How long after an erasure the posts that were then on their way are taken to be sent.
const POSTS_SENT_AFTER: Duration = Duration::from_secs(60);

/// No key starts with this. Erasing it only has the store drop its copies of what was deleted.
const NOTHING: &str = "nothing/";

/// The servers that may have an erasure under way. The store says which do.
#[derive(Default)]
pub(super) struct Eraser {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Each with the time before which it is left alone.
    servers: VecDeque<(String, Instant)>,
    /// When to drop the copies of posts that were waiting during an erasure.
    last_pass: Option<Instant>,
    is_stopped: bool,
}

enum Work {
    Step(String),
    LastPass,
}

impl Eraser {
    /// Notes that a command has erased something.
    ///
    /// A post that waits now is deleted only after the compaction that this starts, so one more follows.
    pub fn note_command(&self, server: &str) {
        locked(&self.state).last_pass = Some(Instant::now() + POSTS_SENT_AFTER);
        self.note(server);
    }

    /// Ends the thread after its step. The next start finds what is left.
    pub fn stop(&self) {
        locked(&self.state).is_stopped = true;
        self.changed.notify_one();
    }

    /// Takes steps, from each server in turn, until it is stopped.
    pub fn run(&self, engine: &Engine) {
        match volley_commands::servers_erasing(engine.view()) {
            Ok(servers) => servers.iter().for_each(|server| self.note(server)),
            Err(error) => tracing::error!(%error, "could not look for unfinished erasures"),
        }
        while let Some(work) = self.next() {
            match work {
                Work::LastPass => drop(engine.write(&[Write::Erase(NOTHING.into())])),
                Work::Step(server) => match engine.erasure_step(&server) {
                    Ok(true) => self.note(&server),
                    Ok(false) => {}
                    Err(error) => {
                        tracing::error!(%error, "an erasure could not go on, and will be retried");
                        self.queue(&server, RETRY_AFTER);
                    }
                },
            }
        }
    }

    fn note(&self, server: &str) {
        self.queue(server, Duration::ZERO);
    }

    fn queue(&self, server: &str, wait: Duration) {
        let mut state = locked(&self.state);
        state.servers.retain(|(queued, _)| queued != server);
        state.servers.push_back((server.to_owned(), Instant::now() + wait));
        self.changed.notify_one();
    }

    fn next(&self) -> Option<Work> {
        let mut state = locked(&self.state);
        loop {
            let (now, is_stopped) = (Instant::now(), state.is_stopped);
            if state.last_pass.take_if(|at| is_stopped || *at <= now).is_some() {
                return Some(Work::LastPass);
            }
            if is_stopped {
                return None;
            }
            if let Some(index) = state.servers.iter().position(|(_, at)| *at <= now) {
                return state.servers.remove(index).map(|(server, _)| Work::Step(server));
            }
            let soonest = state.servers.iter().map(|(_, at)| *at).chain(state.last_pass).min();
            state = match soonest {
                Some(at) => {
                    self.changed
                        .wait_timeout(state, at - now)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
                None => self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}

impl Engine {
    /// Takes every erasure that is under way to its end, on this thread.
    pub fn finish_erasures(&self) -> Result<(), WriteError> {
        for server in volley_commands::servers_erasing(self.view())? {
            while self.erasure_step(&server)? {}
        }
        Ok(())
    }

    /// Says whether there was a step to take.
    fn erasure_step(&self, server: &str) -> Result<bool, WriteError> {
        self.change(server, |referee, store| referee.continue_erasure(server, store))
    }
}
