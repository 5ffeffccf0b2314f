//! Finishing a roll.

use crate::completion::{completion_of, finish_with, owned};
use crate::context::Context;
use crate::features::macros::Macros;
use crate::features::macros::{REVEAL, SECRET};
use crate::grammar::rolled;
use crate::outcome::Completion;
use crate::text::{first_word, shortened};

/// How the text so far will be read, or what is wrong with it, and the saved rolls that
/// could follow.
pub(crate) fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(macros) = Macros::load(cx) else { return Vec::new() };
    let is_secret = first_word(text).0.eq_ignore_ascii_case(SECRET);
    let dice = if is_secret { first_word(text).1 } else { text.trim() };
    let dice = rolled::split(dice).0;
    let said = |label: String| Completion { label, text: text.to_owned() };
    let mut offers = match macros.parse(dice) {
        _ if dice.is_empty() || dice.starts_with(REVEAL) => Vec::new(),
        Ok(roll) => vec![said(format!("{} → {}", shortened(dice, 30), roll.reading()))],
        Err(error) => {
            let mended = error
                .suggestions()
                .iter()
                .map(|better| completion_of(text.replacen(dice, better, 1)));
            [said(format!("✗ {}", error.message()))].into_iter().chain(mended).collect()
        }
    };
    let saved = finish_with(text, |head| match head.trim_end() {
        head if head.is_empty() || head.ends_with(['+', ';']) || head == SECRET => {
            macros.names().cloned().collect()
        }
        _ => Vec::new(),
    });
    // While a saved roll's name is half typed, that it is not yet dice is no news.
    let at = if macros.parse(dice).is_ok() { offers.len() } else { 0 };
    offers.splice(at..at, saved);
    if text.is_empty() {
        let called = cx.table.state.call.iter().map(|call| call.dice.clone());
        offers.splice(0..0, called.map(completion_of));
        offers.extend(
            owned(&["1d20", "2d6", "1d20+5 adv", "1d100", "6x 4d6k3"])
                .into_iter()
                .map(completion_of),
        );
    }
    offers
}
