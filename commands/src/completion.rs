//! What the features' completions are made with. Each is built from what the member may see.

use volley_rules::{Names, fold};

use crate::context::Context;
use crate::grammar::spelling;
use crate::outcome::Completion;
use crate::table::{Profile, sight};

/// The most completions in one answer.
pub(crate) const MAX_COMPLETIONS: usize = 25;

/// The most words at the end of a line that may together be the start of one name.
const LOOK_BACK: usize = 3;

/// Finishes the last words of `text` with each of the words that may follow what comes before them.
pub(crate) fn finish_with(text: &str, may_follow: impl Fn(&str) -> Vec<String>) -> Vec<Completion> {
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
    lines.into_iter().map(completion_of).collect()
}

/// Finishes a text that is one word or name from a list.
pub(crate) fn one_of(text: &str, words: impl Fn() -> Vec<String>) -> Vec<Completion> {
    finish_with(text, |head| if head.is_empty() { words() } else { Vec::new() })
}

/// Those of `all` whose label holds what was typed.
pub(crate) fn labelled(text: &str, mut all: Vec<Completion>) -> Vec<Completion> {
    all.retain(|completion| fold(&completion.label).contains(&fold(text)));
    all
}

/// A completion whose label is its text.
pub(crate) fn completion_of(text: String) -> Completion {
    Completion { label: text.clone(), text }
}

pub(crate) fn ids<T: Clone + PartialEq>(names: &Names<T>) -> Vec<String> {
    names.iter().map(|(.., id)| id.to_owned()).collect()
}

pub(crate) fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// The names of the units that the member knows of, as they are typed.
pub(crate) fn unit_words(cx: &Context<'_>) -> Vec<String> {
    sight::units(cx.game(), &cx.viewer()).into_iter().map(spelling::name).collect()
}

/// Finishes a text that is a unit's name.
pub(crate) fn any_unit(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || unit_words(cx))
}

/// Finishes a text that mentions one of the members who have played here.
pub(crate) fn any_member(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let mention = |profile: Profile| Completion {
        label: format!("@{}", profile.name),
        text: cx.mention(&profile.id),
    };
    labelled(text, cx.profiles().unwrap_or_default().into_iter().map(mention).collect())
}
