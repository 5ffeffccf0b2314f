//! Finishing a roll.

use crate::completion::{completion_of, finish_from, finish_with, one_of, owned};
use crate::context::Context;
use crate::features::macros::{Macros, REVEAL, SECRET};
use crate::outcome::Completion;
use crate::text::first_word;

/// How many of the latest entries may be offered as secret rolls to reveal.
const REVEALABLE: usize = 20;

/// The text of `/roll`.
pub(super) fn roll(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let starts_with = |word: &str| first_word(text).0.eq_ignore_ascii_case(word);
    if starts_with(SECRET) {
        finish_from(text, SECRET.len(), |text| complete(cx, text))
    } else if starts_with(REVEAL) {
        let latest = (1..=cx.table.record.counters.entries).rev().take(REVEALABLE);
        one_of(text, || latest.clone().map(|number| format!("{REVEAL} #{number}")).collect())
    } else {
        let secret = SECRET.starts_with(text).then(|| completion_of(format!("{SECRET} 1d20")));
        complete(cx, text).into_iter().chain(secret).collect()
    }
}

/// Dice: the saved rolls that could follow, what was likely meant, and what could be added.
pub(crate) fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(macros) = Macros::load(cx) else { return Vec::new() };
    let called = cx.table.state.call.iter().map(|call| call.dice.clone());
    let usual = owned(&["1d20", "2d6", "1d20+5 adv", "1d100", "6x 4d6k3"]);
    let mut offers = finish_with(text, |head| match head.trim_end() {
        "" => called.clone().chain(macros.names().cloned()).collect(),
        head if head.ends_with(['+', ';']) => {
            macros.names().cloned().chain(macros.stat_names()).collect()
        }
        dice if head.ends_with(' ') && !dice.contains(" dc") && macros.is_bare(dice) => {
            let has_edge = dice.contains("d20") && !dice.contains("adv") && !dice.contains("dis");
            owned(if has_edge { &["adv", "dis", "dc 10", "dc 15"] } else { &["dc 10"] })
        }
        _ => Vec::new(),
    });
    let started = usual.into_iter().filter(|dice| dice.starts_with(text));
    if let Err(error) = macros.parse(text) {
        let mended = error.suggestions().iter().cloned();
        offers.extend(started.chain(mended).map(completion_of));
    }
    offers
}
