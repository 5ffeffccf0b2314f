//! Two tables played in step, and the comparison of all that an outsider gets from them.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use volley_commands::{Message, Outcome, Place};

use crate::table::{Server, speaker};

/// The members who are in on no secret. `gm`, `bob` and `dan` hold some.
const OUTSIDERS: [&str; 2] = ["ann", "cat"];
const HIDDEN: [&str; 2] = ["Foe", "Ally"];
/// How every reserve's name starts.
const RESERVE: &str = "Zy";

/// A report on each difference, under its words without their numbers, so that repeats count once.
#[derive(Default)]
pub struct Leaks(BTreeMap<String, String>);

impl Leaks {
    #[track_caller]
    pub fn assert_none(self) {
        let reports: Vec<String> = self.0.into_values().collect();
        assert!(reports.is_empty(), "{} leaks:\n\n{}", reports.len(), reports.join("\n\n"));
    }
}

/// In a line, `{3|5}` is 3 at the first table and 5 at the second.
#[derive(Clone)]
pub struct Pair {
    tables: [Server; 2],
    /// The GM's view of each table.
    views: [Value; 2],
    seed: u64,
    script: Vec<String>,
}

/// What came of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Accepted,
    Refused,
    /// The secrets changed something that players may see, so the line was taken back.
    Diverged,
}

impl Pair {
    pub fn new(seed: u64) -> Self {
        let tables = [0, 1].map(|_| {
            let mut server = Server::new(seed);
            // In a channel of its own, so that the entries of the tables are numbered from 1.
            let place = std::mem::replace(&mut server.place, Place::new("server", "library"));
            server = server.with(&["/pack import barrow.toml"]);
            server.place = place;
            server
        });
        Self { tables, views: Default::default(), seed, script: Vec::new() }
    }

    pub fn views(&self) -> &[Value; 2] {
        &self.views
    }

    /// Plays a line that must be accepted, and compares nothing.
    #[track_caller]
    pub fn arrange(&mut self, line: &str) {
        for (twin, table) in self.tables.iter_mut().enumerate() {
            if let Some(channel) = line.strip_prefix("channel ") {
                table.place = Place::new("server", channel);
            } else {
                let outcome = table.say(&version(line, twin));
                assert!(!outcome.is_refusal(), "{line}: {}", table.text(&outcome));
            }
            self.views[twin] = table.table("gm");
        }
        self.script.push(line.into());
    }

    /// Plays a line that must be accepted, and must leave the tables alike.
    #[track_caller]
    pub fn require(&mut self, line: &str, leaks: &mut Leaks) {
        let step = self.play(line, leaks);
        if step != Step::Accepted {
            self.arrange(line);
            panic!("{line}: {step:?}\n{:#}", json!(self.views));
        }
    }

    /// Plays a line, or `wait` for an hour, and compares what comes of it.
    pub fn play(&mut self, line: &str, leaks: &mut Leaks) -> Step {
        let mut tables = self.tables.clone();
        let outcomes = [0, 1].map(|twin| match line {
            "wait" => tables[twin].wait(3_600),
            _ => vec![tables[twin].say(&version(line, twin))],
        });
        let is_outsider = OUTSIDERS.contains(&speaker(line).0);
        let refused = outcomes.each_ref().map(|all| all.iter().any(Outcome::is_refusal));
        let has_secret = version(line, 0) != version(line, 1);

        let has_changed = [0, 1].map(|twin| tables[twin].store != self.tables[twin].store);
        let views = [0, 1].map(|twin| match has_changed[twin] {
            true => tables[twin].table("gm"),
            false => self.views[twin].clone(),
        });
        let facts = [0, 1].map(|twin| {
            open_facts(&views[twin], if has_secret { &views[twin] } else { &self.views[twin] })
        });
        // What a hidden unit can do is seen when it does it. An outsider's refusal may tell nothing.
        let is_comparable =
            if refused[0] == refused[1] { facts[0] == facts[1] } else { is_outsider };
        if !is_comparable {
            return Step::Diverged;
        }

        let seen = [0, 1].map(|twin| {
            let mut seen = Vec::new();
            for outcome in &outcomes[twin] {
                seen.extend(seen_of(outcome, &tables[twin], is_outsider));
                // Discord shows everyone the line behind a public answer.
                seen.extend(outcome.reply().is_none().then(|| version(line, twin)));
            }
            if has_changed.contains(&true) {
                seen.extend(format!("{:#}", tables[twin].table("ann")).lines().map(String::from));
            }
            seen
        });
        self.compare(line, &seen, leaks);
        match refused {
            [false, false] => {
                (self.tables, self.views) = (tables, views);
                self.script.extend(has_changed.contains(&true).then(|| line.into()));
                Step::Accepted
            }
            _ => Step::Refused,
        }
    }

    /// Compares what a GM's line would post, even if the tables would part, and changes nothing.
    pub fn insist(&self, line: &str, leaks: &mut Leaks) {
        let seen = self.tables.clone().map(|mut table| seen_of(&table.say(line), &table, false));
        self.compare(line, &seen, leaks);
    }

    /// Compares what a line would give, and how it would be completed, and changes nothing.
    pub fn probe(&self, line: &str, leaks: &mut Leaks) {
        let mut copy = self.clone();
        let completions = copy.tables.each_mut().map(|table| {
            table.complete(line).iter().map(|completion| format!("{completion:?}")).collect()
        });
        self.compare(&format!("completing {line}"), &completions, leaks);
        copy.play(line, leaks);
    }

    fn compare(&self, line: &str, [first, second]: &[Vec<String>; 2], leaks: &mut Leaks) {
        if first == second {
            return;
        }
        let at = first.iter().zip(second).take_while(|(left, right)| left == right).count();
        let [left, right] = [first, second].map(|seen| seen.get(at).map_or("", String::as_str));
        let kind = format!("{left}{right}").replace(|it: char| !it.is_alphabetic(), "");
        leaks.0.entry(kind).or_insert_with(|| {
            let script = self.script.join("\n    ");
            format!("`{line}` gives\n  < {left}\n  > {right}\n  seed {}:\n    {script}", self.seed)
        });
    }
}

fn version(line: &str, twin: usize) -> String {
    let pieces = line.split(['{', '}']).enumerate();
    let chosen = pieces.map(|(index, piece)| match index % 2 {
        0 => piece,
        _ => piece.split('|').nth(twin).unwrap(),
    });
    chosen.collect()
}

/// A unit's health and shields, in any system.
pub fn points(unit: &Value) -> i64 {
    let pools = ["shields", "hull", "hp", "health", "chp", "vitality", "wounds"];
    pools.iter().filter_map(|pool| unit["stats"][pool].as_i64()).sum()
}

/// What the manual lets players see of a table, taken from the GM's view of it now and `before`.
fn open_facts(table: &Value, before: &Value) -> Value {
    let units = |table: &Value| table["units"].as_array().cloned().unwrap_or_default();
    let (mut now, before) = (units(table), units(before));
    now.retain(|unit| !unit["name"].as_str().unwrap().starts_with(RESERVE));
    for unit in now.iter_mut().filter(|unit| HIDDEN.iter().any(|name| unit["name"] == *name)) {
        // Whether a blow did anything at all is part of its verdict.
        let was = before.iter().find(|was| was["name"] == unit["name"]).unwrap_or(unit);
        unit["stats"] = json!((points(unit) - points(was)).signum());
    }
    json!([table["system"], table["round"], table["up"], now])
}

/// All of an outcome that reaches an outsider, a line at a time.
fn seen_of(outcome: &Outcome, table: &Server, is_theirs: bool) -> Vec<String> {
    let reply = outcome.reply().filter(|_| is_theirs);
    let messages = reply.into_iter().chain(outcome.posts()).chain(outcome.boards());
    let mut seen: Vec<String> = messages.flat_map(|message| contents(message, table)).collect();
    seen.push(format!("private: {}, posts: {}", outcome.reply().is_some(), outcome.posts().len()));
    if is_theirs {
        seen.push(format!("{:?}", (outcome.is_refusal(), outcome.totals(), outcome.odds())));
    }
    seen
}

fn contents(message: &Message, table: &Server) -> Vec<String> {
    let mut seen: Vec<String> = table.render(message).lines().map(String::from).collect();
    seen.extend(message.buttons().iter().map(|button| format!("{button:?}")));
    seen.push(format!("{:?}", (message.tone(), message.pings(), message.board())));
    // The same again with its styles, and with any field that is not read above.
    seen.push(json!(message).to_string());
    for file in message.files() {
        seen.push(format!("{} {:?}", file.name(), file.alt_text()));
        match std::str::from_utf8(file.bytes()) {
            Ok(text) => seen.extend(text.lines().map(String::from)),
            Err(_) => seen.push(format!("a picture: {:?}", Sha256::digest(file.bytes()))),
        }
    }
    seen
}
