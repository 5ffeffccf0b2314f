//! The `secret` before a free text. A post cannot be taken back, so a doubtful one is refused.

use volley_rules::Refusal;

use super::{Word, Words};
use crate::error::refuse;
use crate::text::first_word;

pub(crate) const SECRET: &str = "secret";

/// After one of these, `secret` is part of a sentence.
const BEFORE_A_NOUN: [&str; 13] =
    ["a", "the", "is", "are", "was", "in", "his", "her", "their", "our", "my", "no", "|"];

/// A text without the `secret` that starts it, and whether one did.
pub(crate) fn split(text: &str) -> Result<(&str, bool), Refusal> {
    let is_flag = |word: &str| {
        let bare = word.trim_matches(['(', ')', '[', ']', ':', ',', '#']);
        [SECRET, "secretly"].iter().any(|flag| bare.eq_ignore_ascii_case(flag))
    };
    let (first, rest) = first_word(text);
    if is_flag(first) && !rest.starts_with('|') {
        return Ok((rest, true));
    }
    let is_like = |word: &Word<'_>| {
        word.is_like(&[SECRET]) && !word.is("secrets") || ["hidden", "private"].contains(&word.text)
    };
    let is_doubtful = match &Words::new(text)[..] {
        [first, second, ..] if is_like(first) && !first.quoted && !second.is("|") => true,
        [.., before, last] => !last.quoted && is_flag(last.text) && !before.is_any(&BEFORE_A_NOUN),
        _ => false,
    };
    if is_doubtful {
        refuse!(
            "To keep it secret, start with the word “{SECRET}”. If it is for all, put it in quotes."
        );
    }
    Ok((text, false))
}
