//! What the Tab key offers at the prompt.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::line::{self, GM};
use super::render::safe;
use super::session::Session;

/// Completes lines for the table that a session is at.
pub struct TabKey(pub Session);

impl Completer for TabKey {
    type Candidate = Pair;

    fn complete(
        &self,
        whole: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (speaker, line) = line::split_speaker(whole.get(..cursor).unwrap_or(whole));
        let names = names(line, speaker.is_none());
        let found = volley_commands::find(line).filter(|_| line.starts_with('/'));
        let Some((command, text)) = found.filter(|_| names.is_empty()) else {
            return Ok((cursor - line.len(), names));
        };
        if command.takes_file() {
            return FilenameCompleter::new().complete_path(whole, cursor);
        }
        let mut completions = self.0.complete(speaker.unwrap_or(GM), line);
        // Tab adds what all the choices have in common, which beside the typed text is nothing.
        if completions.len() > 1 {
            completions.retain(|it| it.text() != text);
        }
        let pairs = completions
            .iter()
            .map(|it| Pair { display: safe(it.label()), replacement: safe(it.text()) });
        // `text` has no spaces round it, but those after it are replaced too.
        let spaces = if text.is_empty() { 0 } else { line.len() - line.trim_end().len() };
        Ok((cursor.saturating_sub(text.trim().len() + spaces), pairs.collect()))
    }
}

impl Hinter for TabKey {
    type Hint = String;
}

impl Highlighter for TabKey {}

impl Validator for TabKey {}

impl Helper for TabKey {}

/// The commands, and the prompt's own words, that `typed` is the start of.
fn names(typed: &str, with_own_words: bool) -> Vec<Pair> {
    let commands = volley_commands::commands().iter().map(|it| format!("/{}", it.name()));
    let own_words = ["channel", "thread", "wait", "quit"].into_iter().filter(|_| with_own_words);
    let typed = typed.to_lowercase();
    let names = commands.chain(own_words.map(String::from)).filter(|it| it.starts_with(&typed));
    names.map(|name| Pair { replacement: format!("{name} "), display: name }).collect()
}
