//! A server in memory: the least host that can run commands, with seeded dice and its own clock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use serde_json::Value;
use volley_commands::{
    Button, Crew, Input, Member, MemberId, Message, Outcome, Place, Referee, Request, Span,
    Timestamp, due,
};

pub static REFEREE: LazyLock<Referee> = LazyLock::new(new_referee);

/// One that has nothing cached.
pub fn new_referee() -> Referee {
    let packs = files(&repository().join("data"), "toml");
    let sources: Vec<String> =
        packs.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    Referee::new(&sources.iter().map(String::as_str).collect::<Vec<_>>()).unwrap()
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The files with this extension in a folder and below it, in order.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A crew whose time is up after a few fights.
#[derive(Debug, Default)]
struct Hasty(AtomicU32);

impl Crew for Hasty {
    fn share(&self, work: &(dyn Fn() + Sync)) {
        work();
    }

    fn time_spent(&self) -> f64 {
        f64::from(self.0.fetch_add(1, Ordering::Relaxed)) / 2.0
    }
}

#[derive(Clone)]
pub struct Server {
    pub store: BTreeMap<String, Vec<u8>>,
    pub place: Place,
    /// The channel that a script's threads are opened in.
    pub channel: String,
    pub now: Timestamp,
    /// Every button posted so far, oldest first.
    pub buttons: Vec<Button>,
    seed: u64,
    requests: u64,
    is_hasty: bool,
}

impl Server {
    pub fn new(seed: u64) -> Self {
        let (place, now) = (Place::new("server", "table"), Timestamp::from_seconds(1_800_000_000));
        let channel = "table".to_owned();
        Self {
            store: BTreeMap::new(),
            place,
            channel,
            now,
            buttons: Vec::new(),
            seed,
            requests: 0,
            is_hasty: false,
        }
    }

    /// Cuts its simulations short, for a test that runs every command.
    pub fn hasty(self) -> Self {
        Self { is_hasty: true, ..self }
    }

    /// Plays lines that must all be accepted.
    pub fn with(mut self, lines: &[&str]) -> Self {
        for line in lines {
            let outcome = self.say(line);
            assert!(!outcome.is_refusal(), "{line}: {}", self.text(&outcome));
        }
        self
    }

    /// A request from `who`. Only `gm` has Manage Server.
    pub fn request(&mut self, who: &str, input: Input) -> Request {
        let member = Member::new(MemberId::new(who), who, who == "gm");
        let entropy = self.entropy();
        let request = Request::new(self.place.clone(), member, self.now, entropy, input)
            .with_mentions_by_name()
            .with_posts_seen();
        if self.is_hasty { request.with_crew(Arc::new(Hasty::default())) } else { request }
    }

    pub fn run(&mut self, request: &Request) -> Outcome {
        let mut outcome = REFEREE.run(request, &self.store);
        let writes = outcome.take_writes();
        assert!(writes.is_empty() || !outcome.is_refusal() && !request.is_read_only());
        writes.into_iter().for_each(|write| write.apply(&mut self.store));
        let bookmark = outcome.exported().map(|last| request.note_export(last, &self.store));
        bookmark.into_iter().flat_map(Result::unwrap).for_each(|it| it.apply(&mut self.store));
        self.buttons.extend(messages(&outcome).flat_map(Message::controls).cloned());
        outcome
    }

    /// Plays `/command`, `ann: /command` or `ann: an ordinary post`.
    ///
    /// `/pack import NAME` attaches the file of that name in `commands/tests/files`.
    pub fn say(&mut self, line: &str) -> Outcome {
        let (who, text) = speaker(line);
        let name = text.strip_prefix("/pack import ");
        let path = name.map(|name| repository().join("commands/tests/files").join(name));
        if let Some((name, bytes)) = name.zip(path.and_then(|path| std::fs::read(path).ok())) {
            return self.attach(who, name, bytes);
        }
        let input = match text.starts_with('/') {
            true => Input::Line(text.into()),
            false => Input::Post { id: self.requests.to_string(), text: text.into(), asked: false },
        };
        let request = self.request(who, input);
        self.run(&request)
    }

    pub fn attach(&mut self, who: &str, name: &str, bytes: Vec<u8>) -> Outcome {
        let request = self.request(who, Input::Line("/pack import".into()));
        self.run(&request.with_file(name, bytes))
    }

    /// Moves the clock on, and runs what falls due, each at its own time.
    pub fn wait(&mut self, seconds: u64) -> Vec<Outcome> {
        let (end, mut outcomes) = (self.now.plus(seconds), Vec::new());
        while let Some((time, place)) =
            due(&self.store, 1).unwrap().pop().filter(|(time, _)| *time <= end)
        {
            self.now = self.now.max(time);
            let request = Request::due(place, self.now, self.entropy());
            outcomes.push(self.run(&request));
            assert!(outcomes.len() < 1_000, "a timer never stops");
        }
        self.now = end;
        outcomes
    }

    pub fn complete(&mut self, line: &str) -> Vec<volley_commands::Completion> {
        let (who, text) = speaker(line);
        let request = self.request(who, Input::Line(text.into()));
        REFEREE.complete(&request, &self.store)
    }

    /// The table as `who` may see it.
    pub fn table(&mut self, who: &str) -> Value {
        let request = self.request(who, Input::Line(String::new()));
        REFEREE.snapshot(&request, &self.store).unwrap()
    }

    /// Asserts that a referee with nothing cached sees and plays the table as the usual one does.
    pub fn assert_loads_cold(&mut self) {
        let cold = new_referee();
        for line in ["/status", "/next", "/undo", "/undo 9", "/sheet list"] {
            let request = self.request("gm", Input::Line(line.into()));
            let [cold, warm] = [&cold, &REFEREE].map(|referee| {
                let mut outcome = referee.run(&request, &self.store);
                let table = referee.snapshot(&request, &self.store).unwrap();
                (table, self.text(&outcome), outcome.take_writes())
            });
            assert!(cold == warm, "{line}: {}\nagainst\n{}", cold.1, warm.1);
        }
    }

    /// All that was said, as the terminal prints it.
    pub fn text(&self, outcome: &Outcome) -> String {
        messages(outcome).map(|message| self.render(message)).collect::<Vec<_>>().join("\n\n")
    }

    pub fn render(&self, message: &Message) -> String {
        let span = |span: &Span| match span {
            Span::Struck(words) => format!("~{words}~"),
            Span::Mention(member) => format!("@{}", member.as_str()),
            Span::Channel(channel) => format!("#{channel}"),
            Span::Time(time) => match (time.seconds() as i64 - self.now.seconds() as i64) / 3_600 {
                0 => "now".into(),
                hours @ 1.. => format!("in {hours}h"),
                hours => format!("{}h ago", -hours),
            },
            _ => span.words().unwrap().replace('\u{a0}', " "),
        };
        let heading = [message.title(), message.footer()].into_iter().filter(|it| !it.is_empty());
        let heading = heading.collect::<Vec<_>>().join(" · ");
        let body = message.lines().iter().map(|line| line.iter().map(span).collect::<String>());
        let lines = (!heading.is_empty()).then_some(heading).into_iter().chain(body);
        lines.collect::<Vec<_>>().join("\n")
    }

    fn entropy(&mut self) -> [u8; 32] {
        self.requests += 1;
        let mut entropy = [0; 32];
        entropy[..8].copy_from_slice(&self.seed.to_le_bytes());
        entropy[8..16].copy_from_slice(&self.requests.to_le_bytes());
        entropy
    }
}

pub fn messages(outcome: &Outcome) -> impl Iterator<Item = &Message> {
    outcome.reply().into_iter().chain(outcome.posts())
}

pub fn speaker(line: &str) -> (&str, &str) {
    match line.split_once(": ") {
        Some((who, text)) if who.chars().all(char::is_alphanumeric) => (who, text),
        _ => ("gm", line),
    }
}
