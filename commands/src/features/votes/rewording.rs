//! A plan in a voter's own words, and the steps that it probably means.

use super::choices;
use crate::features::calls::planned;
use crate::features::orders;
use crate::names::{ATTACK, CommandName, MOVE, USE};
use crate::text::first_word;

/// What people write for an action, with the words that follow its name.
const VERBS: [(&[&str], CommandName, &str); 4] = [
    (&["shoot", "hit", "strike", "stab", "slash", "smash", "fire", "kill", "cast"], ATTACK, ""),
    (&["charge", "approach", "advance"], MOVE, "toward "),
    (&["retreat", "withdraw"], MOVE, "away "),
    (&["drink", "quaff"], USE, ""),
];

/// Whether some step of `text` is an action, in Volley's word for it or another.
pub(super) fn is_like_action(text: &str) -> bool {
    !plain_steps(choices::parted(text).1, "").is_empty()
}

/// The steps that are actions, in Volley's words and without remarks. `foe` stands for “it”.
pub(super) fn plain_steps(text: &str, foe: &str) -> Vec<String> {
    let plain = |step: &str| {
        let ends = [" (", " - ", " because ", " so "].iter().filter_map(|it| step.find(it));
        let step = step[..ends.min().unwrap_or(step.len())].trim_end_matches(['.', '!']);
        let (verb, rest) = first_word(step);
        let known = VERBS.iter().find(|(words, ..)| words.contains(&verb.to_lowercase().as_str()));
        let step =
            known.map_or(step.to_owned(), |(_, it, more)| format!("{} {more}{rest}", it.as_str()));
        let words =
            step.split(' ').map(|it| if ["it", "him", "them"].contains(&it) { foe } else { it });
        Some(words.collect::<Vec<&str>>().join(" ")).filter(|step| planned::starts(step))
    };
    orders::split(text).into_iter().filter_map(plain).collect()
}
