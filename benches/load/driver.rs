//! Sends commands at a chosen pace, and times their responses.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::process::Process;
use crate::stand_in::StandIn;
use crate::stand_in::events::Speaker;

/// The colour of a refusal's embed.
const REFUSAL: u32 = 0xE6_7E_22;

/// A bot on an empty store, and its stand-in.
pub struct Driver {
    pub process: Process,
    discord: StandIn,
    responses: Receiver<(u64, Instant, Value)>,
    /// When each command that has no response yet was due to be sent.
    unanswered: HashMap<u64, Instant>,
    untimed: HashSet<u64>,
}

#[derive(Clone, Copy)]
pub enum Pace {
    /// By the clock. A command that goes out late is timed from when it was due.
    PerSecond(u32),
    /// As fast as responses come, with 128 commands under way.
    FlatOut,
}

pub struct Run {
    pub timings: Timings,
    elapsed: Duration,
}

#[derive(Default)]
pub struct Timings(Vec<Duration>);

impl Driver {
    pub fn start() -> Self {
        let (discord, (listener, responses)) = (StandIn::start(), mpsc::channel());
        discord.world().listener = Some(listener);
        let process = Process::start(&discord.world().url);
        let driver = Self {
            process,
            discord,
            responses,
            unanswered: HashMap::new(),
            untimed: HashSet::new(),
        };
        driver.wait_for_connection();
        driver
    }

    /// Stops the bot with a signal, and times it from its next start to its first response.
    pub fn restart(&mut self, signal: &str, speaker: Speaker) -> Duration {
        self.process.stop(signal);
        self.discord.world().gateway.cut();
        let started = Instant::now();
        self.process.start_again();
        self.wait_for_connection();
        self.time(speaker, "/status");
        started.elapsed()
    }

    /// Times one command, with nothing else under way.
    pub fn time(&mut self, speaker: Speaker, line: &str) -> Duration {
        let event = speaker.command(line);
        self.send(&event, Instant::now());
        self.next_response()
    }

    /// Sends commands until they end or `seconds` have passed, and waits for every response.
    pub fn run<'a>(
        &mut self,
        commands: impl Iterator<Item = (Speaker, &'a str)>,
        pace: Pace,
        seconds: u64,
    ) -> Run {
        let (started, mut timings) = (Instant::now(), Timings::default());
        let in_time = commands.take_while(|_| started.elapsed().as_secs() < seconds);
        for ((speaker, line), number) in in_time.zip(0..) {
            let (due, most_under_way) = match pace {
                Pace::PerSecond(rate) => (started + Duration::from_secs(number) / rate, 1_000),
                Pace::FlatOut => (Instant::now(), 128),
            };
            let event = speaker.command(line);
            thread::sleep(due.saturating_duration_since(Instant::now()));
            self.send(&event, due);
            while let Ok(response) = self.responses.try_recv() {
                self.latency(response).into_iter().for_each(|latency| timings.add(latency));
            }
            while self.unanswered.len() >= most_under_way {
                timings.add(self.next_response());
            }
        }
        while !self.unanswered.is_empty() {
            timings.add(self.next_response());
        }
        Run { timings, elapsed: started.elapsed() }
    }

    /// Sends a command without waiting for it. It is not timed, and may be refused.
    pub fn send_untimed(&mut self, speaker: Speaker, line: &str) {
        self.untimed.insert(self.discord.send(&speaker.command(line)));
    }

    fn send(&mut self, event: &Value, due: Instant) {
        self.unanswered.insert(self.discord.send(event), due);
    }

    fn next_response(&mut self) -> Duration {
        loop {
            let response = self.responses.recv_timeout(Duration::from_secs(20));
            if let Some(latency) = self.latency(response.expect("every command gets a response")) {
                return latency;
            }
        }
    }

    /// A deferral has no result in it, and so counts as having missed Discord's three seconds.
    fn latency(&mut self, (interaction, at, body): (u64, Instant, Value)) -> Option<Duration> {
        if self.untimed.remove(&interaction) {
            return None;
        }
        assert!(body["data"]["embeds"][0]["color"] != REFUSAL, "a command was refused: {body}");
        let latency = at - self.unanswered.remove(&interaction).expect("a command that was sent");
        Some(if body["type"] == 4 { latency } else { latency.max(Duration::from_secs(3)) })
    }

    fn wait_for_connection(&self) {
        let connected = self.discord.wait(|world| world.gateway.is_connected().then_some(()));
        connected.expect("the bot connects");
    }
}

impl Run {
    pub fn count(&self) -> u64 {
        self.timings.0.len() as u64
    }

    /// Commands a second.
    pub fn rate(&self) -> f64 {
        self.count() as f64 / self.elapsed.as_secs_f64()
    }
}

impl Timings {
    pub fn add(&mut self, time: Duration) {
        self.0.push(time);
    }

    /// In milliseconds.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        sorted[(sorted.len() - 1) * percent / 100].as_secs_f64() * 1_000.0
    }
}
