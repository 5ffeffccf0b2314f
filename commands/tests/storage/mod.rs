//! What a command stores follows what it changed, and is bounded whatever that was.

mod entries;
mod format_1;
mod tables;

use volley_commands::{Input, Outcome, Write};

use crate::table::{REFEREE, Server, speaker};

const KB: usize = 1 << 10;

/// What any one command may store.
const MOST: usize = 256 * KB;

impl Server {
    /// A server whose ids are as long as Discord's.
    fn with_long_ids() -> Self {
        let mut server = Self::new(1);
        server.place = volley_commands::Place::new("1".repeat(19), "2".repeat(19));
        server
    }

    fn import(&mut self, name: &str, system: &str, body: &str) {
        let pack = format!("name = '{name}'\nsystem = '{system}'\n{body}");
        let request = self.request("gm", Input::Line("/pack import".into()));
        let outcome = self.run(&request.with_file("pack.toml", pack.into_bytes()));
        assert!(!outcome.is_refusal(), "{}", self.text(&outcome));
    }

    /// Plays a line that must be accepted, and whose writes and posts come to at most `most` bytes.
    #[track_caller]
    fn stores(&mut self, most: usize, line: &str) -> Outcome {
        const FRAMING: usize = 9;
        let (who, text) = speaker(line);
        let mut outcome = REFEREE.run(&self.request(who, Input::Line(text.into())), &self.store);
        assert!(!outcome.is_refusal(), "{line}: {}", self.text(&outcome));
        let mut bytes = serde_json::to_vec(outcome.posts()).unwrap().len();
        for write in outcome.take_writes() {
            bytes += match &write {
                Write::Put(key, value) => FRAMING + key.len() + value.len(),
                Write::Delete(key) | Write::Erase(key) => FRAMING + key.len(),
            };
            write.apply(&mut self.store);
        }
        assert!(bytes <= most, "{line} stores {bytes} bytes");
        outcome
    }

    #[track_caller]
    fn refuses(&mut self, line: &str, words: &str) {
        let outcome = self.say(line);
        let text = self.text(&outcome);
        assert!(outcome.is_refusal() && text.contains(words), "{line}: {text}");
    }

    fn count_keys(&self, piece: &str) -> usize {
        self.store.keys().filter(|key| key.contains(piece)).count()
    }

    fn export(&mut self) -> serde_json::Value {
        serde_json::from_slice(&self.export_file()).unwrap()
    }

    fn export_file(&mut self) -> Vec<u8> {
        self.say("/export json").posts()[0].files()[0].bytes().to_vec()
    }
}

/// `"a0","a1"`, for a pack.
fn ids(prefix: &str, numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("'{prefix}{number}'")).collect::<Vec<_>>().join(",")
}

/// A pack's entries for a unit `{tag}` with 200 things: 40 pieces of gear, each with 4 abilities.
fn laden_unit(tag: &str, ability: &str) -> String {
    let abilities = (0..160).map(|number| format!("[abilities.{tag}a{number}]\n{ability}\n"));
    let gear = (0..40).map(|number| {
        let granted = ids(&format!("{tag}a"), 4 * number..4 * number + 4);
        format!("[gear.{tag}g{number}]\nabilities = [{granted}]\n")
    });
    let unit =
        format!("[units.{tag}]\nhealth = 100000\ngear = [{}]\n", ids(&format!("{tag}g"), 0..40));
    abilities.chain(gear).chain([unit]).collect()
}
