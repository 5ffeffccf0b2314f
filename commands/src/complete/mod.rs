//! Autocomplete. It is built from what the member may see, and never shortens a line to fit.

pub(crate) mod actions;
pub(crate) mod desk;
pub(crate) mod units;

use volley_rules::Names;

use crate::run::{self, Context};
use crate::{Completion, Input, MAX_LINE, catalogue};

const MOST: usize = 25;
const MAX_TEXT: usize = 100;

/// The most words at the end of a line that may together be the start of one name.
const LOOK_BACK: usize = 3;

/// The ways to finish the text after a command's name.
pub(crate) type Suggest = fn(&Context<'_>, &str) -> Vec<Completion>;

pub(crate) fn complete(cx: &Context<'_>) -> Vec<Completion> {
    let Input::Line(line) = &cx.request.input else { return Vec::new() };
    let Some((command, text)) = catalogue::find(line).filter(|_| line.len() <= MAX_LINE) else {
        return Vec::new();
    };
    if run::permit(cx, command).is_err() {
        return Vec::new();
    }
    let space = if line.ends_with(' ') && !text.is_empty() { " " } else { "" };
    let mut offered: Vec<Completion> = Vec::new();
    for Completion { label, text } in (command.suggest)(cx, &format!("{text}{space}")) {
        let text = text.trim().to_owned();
        let fits = (1..=MAX_TEXT).contains(&text.encode_utf16().count());
        if fits && offered.len() < MOST && offered.iter().all(|other| other.text != text) {
            offered.push(Completion { label: crate::shortened(label.trim(), MAX_TEXT), text });
        }
    }
    offered
}

pub(crate) fn nothing(_: &Context<'_>, _: &str) -> Vec<Completion> {
    Vec::new()
}

/// Finishes the last words of `text` with each of the words that may follow what comes before them.
fn finish(text: &str, may_follow: impl Fn(&str) -> Vec<String>) -> Vec<Completion> {
    let breaks = text.match_indices([' ', ',', '=', ';', '+']).map(|(at, mark)| at + mark.len());
    let starts: Vec<usize> = [0].into_iter().chain(breaks).collect();
    let mut lines: Vec<String> = Vec::new();
    for &start in starts.iter().rev().take(LOOK_BACK) {
        let (head, tail) = text.split_at(start);
        let fits = |word: &String| {
            let mut names = Names::new("");
            names.add((), word, word);
            tail.is_empty() || names.best(tail).is_some()
        };
        if tail.trim().is_empty() == tail.is_empty() && !tail.contains([',', '=', ';']) {
            lines.extend(
                may_follow(head).into_iter().filter(fits).map(|word| format!("{head}{word}")),
            );
        }
    }
    lines.into_iter().map(line).collect()
}

/// Finishes a text that is one word or name from a list.
fn one_of(text: &str, words: impl Fn() -> Vec<String>) -> Vec<Completion> {
    finish(text, |head| if head.is_empty() { words() } else { Vec::new() })
}

fn line(text: String) -> Completion {
    Completion { label: text.clone(), text }
}

fn ids<T: Clone + PartialEq>(names: &Names<T>) -> Vec<String> {
    names.iter().map(|(.., id)| id.to_owned()).collect()
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
