//! Autocomplete. It offers only texts that were accepted in a rehearsal, and never shortens one.

use std::collections::HashSet;

use volley_rules::fold;

use super::rehearse::{Rehearsal, rehearse};
use crate::command::Command;
use crate::completion::{MAX_COMPLETIONS, completion_of};
use crate::context::Context;
use crate::outcome::Completion;
use crate::request::Input;
use crate::text::fits;

/// Discord's limit.
const MAX_TEXT: usize = 100;

/// The budget of one answer. Rehearsing a text takes a step, and so does asking what may follow it.
const STEPS: usize = 160;
const EXAMPLE_STEPS: usize = 16;

/// Where a command looks names up in a server's packs, this many of their bytes add a step to each.
const PACK_BYTES: usize = 128 << 10;

/// The ways to carry on an unfinished text that may fail, before it is given up.
const MISSES: usize = 4;

pub(crate) fn complete(cx: &Context<'_>, commands: &[Command]) -> Vec<Completion> {
    let Input::Line(line) = &cx.request.input else { return Vec::new() };
    // Discord trims the text, so a space at its end can mean nothing.
    let Some((command, typed)) = super::find(commands, line) else { return Vec::new() };
    if !fits(typed, MAX_TEXT) || cx.permit(&command.description).is_err() {
        return Vec::new();
    }
    let (tried, offered) = (HashSet::new(), Vec::new());
    let mut search = Search { cx, commands, command, steps: STEPS, tried, offered };
    search.run(typed);
    search.offered.into_iter().map(completion_of).collect()
}

/// The first text that autocomplete would offer for a command, found at a small cost.
pub(super) fn first(cx: &Context<'_>, commands: &[Command], command: &Command) -> Option<String> {
    cx.permit(&command.description).ok()?;
    let (tried, offered) = (HashSet::new(), Vec::new());
    let mut search = Search { cx, commands, command, steps: EXAMPLE_STEPS, tried, offered };
    let texts = search.proposals("");
    search.gather(texts, 1, true);
    search.offered.pop()
}

struct Search<'s, 'a> {
    cx: &'s Context<'a>,
    commands: &'s [Command],
    command: &'s Command,
    steps: usize,
    /// In lower case.
    tried: HashSet<String>,
    offered: Vec<String>,
}

impl<'a> Search<'_, 'a> {
    fn run(&mut self, typed: &str) {
        let mut endings = self.proposals(typed);
        let words = fold(typed);
        let has_last_word = |text: &String| {
            let text = fold(text);
            text.strip_prefix(&words).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let is_known = !words.is_empty() && endings.iter().any(has_last_word);
        let meant = self.offer(typed);
        let is_whole = is_known
            || endings.is_empty()
            || meant.is_some() && !endings.iter().any(|text| fold(text).starts_with(&words));

        // A tap on the top choice must not change what was meant.
        if let Some(meant) = meant.filter(|_| !is_known)
            && let Some(spelt) = self.spelt_out(&meant, &endings)
        {
            self.tried.insert(spelt.to_lowercase());
            self.offered = vec![spelt];
        }
        if is_whole && !typed.is_empty() && !typed.ends_with(['=', '+', '@']) {
            endings.retain(|text| !is_known || fold(text).starts_with(&words));
            // Longer names that start alike go first, but leave room for the next word.
            let rest = endings.split_off(endings.len().min(MAX_COMPLETIONS / 2));
            let next = self.proposals(&format!("{typed} "));
            endings = [endings, next, rest].concat();
        }
        self.gather(endings, MAX_COMPLETIONS - self.offered.len(), true);
    }

    /// The one of the first `endings` that does just what a shortened text does.
    fn spelt_out(&mut self, meant: &Rehearsal<'a>, endings: &[String]) -> Option<String> {
        let mut first = endings.iter().take(MISSES);
        first.find(|text| self.rehearse(text).is_some_and(|it| it.is_like(meant))).cloned()
    }

    /// Offers up to `room` of `texts`. One that is refused may only lack its next word, or its value.
    fn gather(&mut self, mut texts: Vec<String>, room: usize, is_outermost: bool) {
        texts.retain(|text| !self.tried.contains(&text.to_lowercase()));
        let (end, share) = (self.offered.len() + room, (room / texts.len().max(1)).max(1));
        let mut misses = 0;
        for text in texts {
            let count = self.offered.len();
            if count >= end || self.steps == 0 || misses == MISSES && !is_outermost {
                break;
            }
            let (lacks_value, room) = (text.ends_with('='), share.min(end - count));
            if self.tried.contains(&text.to_lowercase()) {
                continue;
            } else if lacks_value {
                let values = self.proposals(&text);
                self.gather(values, room, false);
            } else if self.offer(&text).is_none() && is_outermost {
                let mut longer = self.proposals(&format!("{text} "));
                longer.retain(|longer| longer.starts_with(&text));
                self.gather(longer, room, false);
            }
            misses = if self.offered.len() == count { misses + 1 } else { 0 };
        }
    }

    fn offer(&mut self, text: &str) -> Option<Rehearsal<'a>> {
        self.tried.insert(text.to_lowercase());
        let rehearsal = self.rehearse(text)?;
        self.offered.push(text.to_owned());
        Some(rehearsal)
    }

    fn rehearse(&mut self, text: &str) -> Option<Rehearsal<'a>> {
        if text.is_empty() || !fits(text, MAX_TEXT) {
            return None;
        }
        self.spend();
        rehearse(self.cx, self.commands, self.command, text)
    }

    fn proposals(&mut self, text: &str) -> Vec<String> {
        let proposed = (self.command.complete)(self.cx, text);
        self.spend();
        proposed.into_iter().map(|it| it.text.trim().to_owned()).collect()
    }

    /// What a step costs depends on no secret, or the number of completions would tell of it.
    fn spend(&mut self) {
        self.steps = self.steps.saturating_sub(1 + self.cx.loaded_pack_bytes() / PACK_BYTES);
    }
}
