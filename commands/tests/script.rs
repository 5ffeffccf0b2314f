//! Runs `scripts/*.txt`. `SCRIPT=titan` picks the files and cases whose name has that text.
//!
//! `# Title` starts a case, on a new server, and `//` a comment. An input is `/command`,
//! `ann: /command`, `ann: a post`, `ann: press LABEL` or `pick LABEL` (the newest such button, or row of a menu), `ann: press old
//! LABEL` (the oldest), `ann: complete /text`, `wait 5h`, `downtime 5h` (nothing fires until its
//! end), `clock-back 5h`, `channel NAME` or `thread NAME`. It must be accepted unless `refused`
//! follows. The indented lines after an input check it: see [`Played::check`]. Words are compared
//! in any case. `\n` is a line break. After `/pack import`, indented lines that start with `|` are the file.

use serde_json::Value;
use volley_commands::{Input, Message, Outcome, Place, Request, Timestamp, parse_duration};

use crate::table::{Server, files, messages, repository, speaker};

#[test]
fn every_script_plays_as_written() {
    let only = std::env::var("SCRIPT").unwrap_or_default();
    let (mut cases, mut failures) = (0, Vec::new());
    for path in files(&repository().join("commands/tests/scripts"), "txt") {
        let (name, source) =
            (path.file_name().unwrap().to_string_lossy(), std::fs::read_to_string(&path).unwrap());
        let lines: Vec<(usize, &str)> = (1..)
            .zip(source.lines())
            .filter(|(_, it)| !it.trim().is_empty() && !it.trim().starts_with("//"))
            .collect();
        for case in lines.chunk_by(|_, next| !next.1.starts_with("# ")) {
            if name.contains(&only) || case[0].1.contains(&only) {
                cases += 1;
                failures.extend(
                    play(&case[1..]).err().map(|why| format!("{name}:{why}\n(in {})", case[0].1)),
                );
            }
        }
    }
    assert!(
        cases > 0 && failures.is_empty(),
        "{} of {cases} failed:\n\n{}",
        failures.len(),
        failures.join("\n\n")
    );
}

fn play(lines: &[(usize, &str)]) -> Result<(), String> {
    let mut server = Server::new(1);
    for step in lines.chunk_by(|_, next| next.1.starts_with(' ')) {
        let (number, input) = step[0];
        let file: Vec<&str> =
            step[1..].iter().map_while(|(_, line)| line.trim_start().strip_prefix('|')).collect();
        let played = match file.is_empty() {
            true => Played::new(&mut server, &input.replace("\\n", "\n"))
                .map_err(|why| format!("{number}: {why}"))?,
            false => Played::import(&mut server, input, &file),
        };
        let expects_refusal = step.iter().any(|(_, check)| check.trim() == "refused");
        if played.outcomes.iter().any(Outcome::is_refusal) != expects_refusal {
            return Err(format!(
                "{number}: {input}\nrefused should be {expects_refusal}:\n{}",
                played.text
            ));
        }
        for (number, check) in &step[1 + file.len()..] {
            if !played.check(&server, check.trim()) {
                return Err(format!(
                    "{number}: {input}\nfails `{}`:\n{}\n{}",
                    check.trim(),
                    played.text,
                    played.details()
                ));
            }
        }
    }
    Ok(())
}

pub struct Played {
    outcomes: Vec<Outcome>,
    pub text: String,
    table: Value,
}

impl Played {
    pub fn new(server: &mut Server, line: &str) -> Result<Self, String> {
        let (who, text) = speaker(line);
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let mut offered = None;
        let outcomes = match word {
            "wait" => server.wait(parse_duration(rest).unwrap()),
            "downtime" => {
                server.now = server.now.plus(parse_duration(rest).unwrap());
                server.wait(0)
            }
            "clock-back" => {
                let seconds = server.now.seconds() - parse_duration(rest).unwrap();
                server.now = Timestamp::from_seconds(seconds);
                vec![server.run(&Request::due(server.place.clone(), server.now, [0; 32]))]
            }
            "channel" | "thread" => {
                let place = Place::new("server", rest);
                if word == "channel" {
                    rest.clone_into(&mut server.channel);
                }
                server.place =
                    if word == "thread" { place.in_parent(&server.channel) } else { place };
                Vec::new()
            }
            "press" | "pick" => {
                let mut buttons = server
                    .buttons
                    .iter()
                    .filter(|it| it.label() == rest.trim_start_matches("old "));
                let button =
                    if rest.starts_with("old ") { buttons.next() } else { buttons.next_back() };
                let labels = || server.buttons.iter().rev().take(12).map(|it| it.label());
                let Some(id) = button.map(|button| button.id().to_owned()) else {
                    return Err(format!("no such button among {:?}", labels().collect::<Vec<_>>()));
                };
                let request = server.request(who, Input::Button(id));
                vec![server.run(&request)]
            }
            "complete" => {
                let all = server.complete(&format!("{who}: {}", rest.replace('␣', " ")));
                offered = Some(
                    all.iter().map(|it| format!("<{}> {}\n", it.text(), it.label())).collect(),
                );
                Vec::new()
            }
            _ => vec![server.say(line)],
        };
        let said =
            || outcomes.iter().map(|outcome| server.text(outcome)).collect::<Vec<_>>().join("\n\n");
        Ok(Self { text: offered.unwrap_or_else(said), table: server.table(who), outcomes })
    }

    fn import(server: &mut Server, line: &str, file: &[&str]) -> Self {
        let (who, text) = speaker(line);
        let name = text.strip_prefix("/pack import ").unwrap_or("pack.toml");
        let lines = file.iter().map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line)));
        let outcome = server.attach(who, name, lines.collect::<String>().into_bytes());
        Self { text: server.text(&outcome), table: server.table(who), outcomes: vec![outcome] }
    }

    /// The table is as the speaker may see it. `Goblin 2.hp = 7` checks a stat.
    fn check(&self, server: &Server, check: &str) -> bool {
        let (kind, argument) = check.split_once(' ').unwrap_or((check, ""));
        let has = |text: &str| text.to_lowercase().contains(&argument.to_lowercase());
        let all = || self.outcomes.iter().flat_map(messages);
        let rendered = |messages: Vec<&Message>| {
            messages.iter().map(|it| server.render(it)).collect::<String>()
        };
        let public = || rendered(self.outcomes.iter().flat_map(Outcome::posts).collect());
        let boards = || rendered(self.outcomes.iter().flat_map(Outcome::boards).collect());
        let list =
            |words: Vec<String>| if words.is_empty() { "nobody".into() } else { words.join(", ") };
        let units = self.table["units"].as_array().cloned().unwrap_or_default();
        let unit = |name: &str| {
            units.iter().find(|unit| unit["name"] == name).cloned().unwrap_or_default()
        };
        let last = self.outcomes.last();
        match kind {
            "refused" => true,
            "says" => has(&self.text),
            "never" => !has(&self.text) && !has(&self.table.to_string()),
            "silent" => self.text.trim().is_empty(),
            "private" => last.is_some_and(|it| it.reply().is_some()),
            "public" => last.is_some_and(|it| it.reply().is_none() && !it.posts().is_empty()),
            "publicly" => has(&public()),
            "not-publicly" => !has(&public()) && !has(&boards()),
            "board" => has(&boards()),
            "pings" => {
                list(all().flat_map(Message::pings).map(|it| it.as_str().into()).collect())
                    == argument
            }
            "button" => all()
                .flat_map(Message::controls)
                .any(|it| it.label() == argument || it.typed() == argument),
            "no-button" => all()
                .flat_map(Message::controls)
                .all(|it| it.label() != argument && !it.typed().starts_with(argument)),
            "headline" => all().flat_map(Message::cards).any(|card| has(&card.headline())),
            "tones" => {
                let cards = all().flat_map(Message::cards).filter(|it| !it.headline().is_empty());
                list(cards.map(|card| format!("{:?}", card.tone()).to_lowercase()).collect())
                    == argument
            }
            "file" | "no-file" => {
                let mut files = all().flat_map(Message::files);
                files.any(|it| has(it.name()) || has(&String::from_utf8_lossy(it.bytes())))
                    == (kind == "file")
            }
            "totals" => last
                .and_then(Outcome::totals)
                .is_some_and(|it| list(it.iter().map(i64::to_string).collect()) == argument),
            "mean" => {
                (self.odds()["mean"].as_f64().unwrap_or(f64::MAX)
                    - argument.parse::<f64>().unwrap())
                .abs()
                    < 1e-6
            }
            "round" => self.table["round"] == argument.parse::<u64>().unwrap(),
            "system" => self.table["system"] == argument,
            "up" => {
                list(self.table["up"].as_array().into_iter().flatten().map(plain).collect())
                    == argument
            }
            "order" => list(units.iter().map(|unit| plain(&unit["name"])).collect()) == argument,
            "out" | "standing" => unit(argument)["out"] == (kind == "out"),
            _ => {
                let (path, expected) =
                    check.split_once(" = ").unwrap_or_else(|| panic!("unknown check: {check}"));
                let (name, stat) = path.rsplit_once('.').unwrap();
                plain(&if stat == "position" {
                    unit(name)[stat].clone()
                } else {
                    unit(name)["stats"][stat].clone()
                }) == expected
            }
        }
    }

    fn odds(&self) -> Value {
        serde_json::to_value(self.outcomes.last().and_then(Outcome::odds)).unwrap()
    }

    fn details(&self) -> String {
        let buttons = self.outcomes.iter().flat_map(messages).flat_map(Message::controls);
        let buttons: Vec<String> =
            buttons.map(|it| format!("{} ({})", it.label(), it.typed())).collect();
        format!("buttons: {buttons:?}\nodds: {}\ntable: {}", self.odds(), self.table)
    }
}

/// A value as a script spells it: a list is parted by commas, and is `none` when empty.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        Value::Number(number) => {
            ((number.as_f64().unwrap() * 100.0).round() / 100.0 + 0.0).to_string()
        }
        _ => value.to_string(),
    }
}
