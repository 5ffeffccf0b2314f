//! One session at the terminal: its channel, its clock, and what each line comes to.

use std::collections::BTreeSet;

use volley_commands::{
    Input, Member, MemberId, Message, OddsSummary, Outcome, Place, Request, SimulationSummary,
    Timestamp, ViewError, Write,
};

use super::files;
use super::line::{GM, Step};
use super::room::Room;
use crate::engine::{self, Answer, Engine, Timers};

/// Holds how many seconds `wait` has put the clock ahead.
const CLOCK_KEY: &str = "terminal/clock";

/// The furthest ahead that the clock goes: about a thousand years.
const FURTHEST_AHEAD: u64 = 1_000 * 365 * 86_400;

/// The state that lines share.
#[derive(Clone)]
pub struct Session {
    engine: Engine,
    room: Room,
    seconds_ahead: u64,
    timers: Timers,
}

/// All that came of one line.
#[derive(Default)]
pub struct Exchange {
    pub is_refused: bool,
    pub messages: Vec<Shown>,
    pub totals: Option<Vec<i64>>,
    pub odds: Option<OddsSummary>,
    pub simulation: Option<SimulationSummary>,
}

/// A message, and where it appeared.
pub struct Shown {
    pub message: Message,
    pub audience: Audience,
    /// Where its files were saved.
    pub files: Vec<String>,
    /// The time at which it was sent, from which the times in it are counted.
    pub sent: Timestamp,
}

/// Who sees a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The speaker alone.
    Speaker,
    /// The current channel.
    Here,
    /// Another channel, where a timer ran out.
    Elsewhere(String),
}

impl Session {
    pub fn new(engine: Engine) -> Result<Self, ViewError> {
        let stored = engine.view().get(CLOCK_KEY)?;
        let stored = stored.map(|json| serde_json::from_slice(&json).map_err(ViewError::new));
        let seconds_ahead = stored.transpose()?.unwrap_or(0);
        let timers = Timers::new(engine.clone())?;
        Ok(Self { engine, room: Room::default(), seconds_ahead, timers })
    }

    pub fn channel(&self) -> &str {
        self.room.name()
    }

    /// Fires the timers that ran out while no one was playing, each once, at the present.
    pub fn catch_up(&mut self) -> Exchange {
        let (mut exchange, now) = (Exchange::default(), self.now());
        self.note_time(now);
        self.deliver(now, now, &mut exchange);
        exchange
    }

    /// Catches up, then does what a line asks.
    pub fn take(&mut self, step: &Step<'_>) -> Exchange {
        let mut exchange = self.catch_up();
        let outcome = match *step {
            Step::Command { speaker, line } => {
                self.command(speaker, line).map_or_else(Outcome::refusal, |it| self.run(it))
            }
            Step::Post { speaker, text } => {
                let id = format!("{:016x}", rand::random::<u64>());
                self.run(self.request(speaker, Input::Post { id, text: text.into(), asked: false }))
            }
            Step::Channel(name) | Step::Thread(name) => {
                // What the timers posted was not in the channel that is current from now on.
                for shown in exchange.messages.iter_mut().filter(|it| it.audience == Audience::Here)
                {
                    shown.audience = Audience::Elsewhere(self.room.name().into());
                }
                self.room.enter(name, matches!(step, Step::Thread(_)));
                Outcome::default()
            }
            Step::Wait(seconds) => self.wait(seconds, &mut exchange),
            Step::Mistake(ref why) => Outcome::refusal(why),
        };
        let now = self.now();
        self.note_time(now);
        exchange.add(&outcome, now);
        if let Some(warning) = self.engine.quota_warning(&self.place(), &outcome) {
            exchange.show(&warning, Audience::Speaker, now);
        }
        exchange
    }

    /// Does what a line asks, and then the automatic play that it left for later entries.
    pub fn take_to_the_end(&mut self, step: &Step<'_>) -> Exchange {
        let (mut exchange, now) = (self.take(step), self.now());
        self.deliver(now, now, &mut exchange);
        exchange
    }

    /// The current table, as `speaker` may see it.
    pub fn table(&self, speaker: &str) -> Option<volley_commands::Snapshot> {
        self.engine.table(&self.request(speaker, Input::Line(String::new())))
    }

    /// The ways to finish the text after a command's name.
    pub fn complete(&self, speaker: &str, line: &str) -> Vec<volley_commands::Completion> {
        let request = self.request(speaker, Input::Line(line.into()));
        self.engine.complete(&request)
    }

    fn now(&self) -> Timestamp {
        engine::now().plus(self.seconds_ahead)
    }

    fn place(&self) -> Place {
        self.room.place()
    }

    fn note_time(&mut self, now: Timestamp) {
        if let Err(error) = self.timers.note_time(now) {
            tracing::warn!(%error, "could not read the due times");
        }
    }

    fn request(&self, speaker: &str, input: Input) -> Request {
        let id = speaker.to_lowercase();
        let member = Member::new(MemberId::new(id.as_str()), speaker, id == GM);
        let request = Request::new(self.place(), member, self.now(), engine::entropy(), input);
        request.with_mentions_by_name().with_posts_seen().without_tracker()
    }

    fn command(&self, speaker: &str, line: &str) -> Result<Request, String> {
        Ok(match files::attached(line, None).transpose()? {
            Some((line, (name, bytes))) => {
                self.request(speaker, Input::Line(line)).with_file(name, bytes)
            }
            None => self.request(speaker, Input::Line(line.into())),
        })
    }

    fn run(&self, request: Request) -> Outcome {
        match self.engine.run(request) {
            Answer::Done(outcome) => outcome,
            Answer::Repeat => Outcome::refusal("That did not run. Try it again."),
        }
    }

    fn wait(&mut self, seconds: u64, exchange: &mut Exchange) -> Outcome {
        let (from, ahead) = (self.now(), self.seconds_ahead.saturating_add(seconds));
        if ahead > FURTHEST_AHEAD {
            return Outcome::refusal("The clock cannot go that far ahead. Try: wait 25h");
        }
        // The clock is stored first, so that no stored entry is ever in its future.
        let write = Write::Put(CLOCK_KEY.into(), ahead.to_string().into_bytes());
        if let Ok(Err(error)) = self.engine.write_durably(&[write]).blocking_recv() {
            return Outcome::refusal(format!("The clock has not moved. {error}"));
        }
        self.seconds_ahead = ahead;
        self.deliver(from, from.plus(seconds), exchange);
        Outcome::default()
    }

    /// Runs each timer that is due by `until`, in order: at its own time, but not before `from`.
    fn deliver(&mut self, from: Timestamp, until: Timestamp, exchange: &mut Exchange) {
        // A timer that posted nothing and is still listed is tried again at the next line.
        let mut ran = BTreeSet::new();
        while let Ok(mut due) = self.timers.due(until, 1, |timer| !ran.contains(timer))
            && let Some((time, place)) = due.timers.pop()
        {
            let request = Request::due(place.clone(), time.max(from), engine::entropy());
            let outcome = self.run(request.without_tracker());
            let audience = match place.channel() {
                channel if channel == self.room.name() => Audience::Here,
                channel => Audience::Elsewhere(channel.into()),
            };
            if outcome.is_refusal() {
                tracing::warn!(channel = ?place.channel(), "a timer could not run yet");
            } else {
                self.timers.note_run(&place);
            }
            for post in outcome.posts() {
                exchange.show(post, audience.clone(), time.max(from));
            }
            if outcome.posts().is_empty() {
                ran.insert((time, place));
            }
        }
    }
}

impl Exchange {
    fn add(&mut self, outcome: &Outcome, now: Timestamp) {
        self.is_refused = outcome.is_refusal();
        self.totals = outcome.totals().map(<[i64]>::to_vec);
        self.odds = outcome.odds().cloned();
        self.simulation = outcome.simulation().cloned();
        if let Some(reply) = outcome.reply() {
            self.show(reply, Audience::Speaker, now);
        }
        for post in outcome.posts() {
            self.show(post, Audience::Here, now);
        }
    }

    /// Adds a message, and saves its files.
    fn show(&mut self, message: &Message, audience: Audience, sent: Timestamp) {
        match message.files().iter().map(files::save).collect() {
            Ok(files) => {
                self.messages.push(Shown { message: message.clone(), audience, files, sent })
            }
            Err(why) => self.add(&Outcome::refusal(why), sent),
        }
    }
}
