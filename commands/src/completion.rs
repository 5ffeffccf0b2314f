//! What the features' completions are made with. Each is built from what the member may see.
//!
//! A feature only proposes texts. `run/complete.rs` tries each, carries on those that are
//! unfinished, and offers what would be accepted.

use std::collections::HashMap;

use volley_rules::{Names, fold};

use crate::context::Context;
use crate::grammar::spelling;
use crate::outcome::Completion;
use crate::table::{Profile, sight};

/// The most completions in one answer.
pub(crate) const MAX_COMPLETIONS: usize = 25;

/// The most texts that are proposed for one place in a line.
const MAX_PROPOSED: usize = 200;

/// The most words at the end of a line that may together be the start of one name.
const LOOK_BACK: usize = 3;

/// Finishes the last words of `text` with each of the words that may follow what comes before them.
pub(crate) fn finish_with(text: &str, may_follow: impl Fn(&str) -> Vec<String>) -> Vec<Completion> {
    let breaks = text.match_indices([' ', ',', '=', ';', '+']).map(|(at, mark)| at + mark.len());
    let starts: Vec<usize> = [0].into_iter().chain(breaks).collect();
    let mut lines: Vec<String> = Vec::new();
    for &start in starts.iter().rev().take(LOOK_BACK) {
        let (head, tail) = text.split_at(start);
        if tail.trim().is_empty() != tail.is_empty() || tail.contains([',', '=', ';']) {
            continue;
        }
        let typed = fold(tail);
        let fits = |word: &String| {
            // Most words of a long list lack what was typed, which is much quicker to see.
            if !fold(word).contains(typed.split(' ').next().unwrap_or_default()) {
                return false;
            }
            let mut names = Names::new("");
            names.add((), word, word);
            names.best(tail).is_some() || typed.is_empty() && word.starts_with(tail)
        };
        let mut words: Vec<String> =
            may_follow(head).into_iter().filter(fits).take(MAX_PROPOSED).collect();
        words.sort_by_cached_key(|word| !fold(word).starts_with(&typed));
        lines.extend(words.into_iter().map(|word| format!("{head}{word}")));
    }
    lines.into_iter().map(completion_of).collect()
}

/// Finishes a text that is one word or name from a list.
pub(crate) fn one_of(text: &str, words: impl Fn() -> Vec<String>) -> Vec<Completion> {
    finish_with(text, |head| if head.is_empty() { words() } else { Vec::new() })
}

/// Has `complete` finish what comes from byte `start` of `text` on, as if that were all of it.
pub(crate) fn finish_from(
    text: &str,
    start: usize,
    complete: impl FnOnce(&str) -> Vec<Completion>,
) -> Vec<Completion> {
    let Some((head, tail)) = text.split_at_checked(start) else { return Vec::new() };
    let head = head.trim_end();
    let join = |it: Completion| completion_of(format!("{head} {}", it.text).trim().to_owned());
    complete(tail.trim_start()).into_iter().map(join).collect()
}

pub(crate) fn completion_of(text: String) -> Completion {
    Completion { text }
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

/// The members who have played here, each as one word: by name, unless that is another's too.
pub(crate) fn member_words(cx: &Context<'_>) -> Vec<String> {
    let profiles = cx.profiles().unwrap_or_default();
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    profiles.iter().for_each(|it| *namesakes.entry(fold(&it.name)).or_default() += 1);
    let word = |profile: &Profile| {
        let name = fold(&profile.name);
        let is_plain = profile.name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        match !cx.request.mentions_by_name && !name.is_empty() && namesakes[&name] == 1 {
            true if is_plain => format!("@{}", profile.name),
            true => format!("@{}", name.replace(' ', "-")),
            false => cx.mention(&profile.id),
        }
    };
    profiles.iter().map(word).collect()
}

/// Finishes a text that mentions one of the members who have played here.
pub(crate) fn any_member(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || member_words(cx))
}
