//! A plan in a voter's own words, and the steps that it probably means.

use super::choices;
use crate::features::calls::planned;
use crate::features::orders;
use crate::names::{ATTACK, CommandName, MOVE, SHIELDS, USE};

/// What people write for an action, with the words that follow its name. The first to fit counts.
const VERBS: [(&[&str], CommandName, &str); 6] = [
    (&["fire everything", "open fire"], ATTACK, ""),
    (&["shoot", "hit", "strike", "stab", "slash", "smash", "fire", "kill", "cast"], ATTACK, ""),
    (&["charge", "approach", "advance", "close in"], MOVE, "toward "),
    (&["retreat", "withdraw", "run away", "back off", "back away", "fall back"], MOVE, "away "),
    (&["drink", "quaff"], USE, ""),
    (&["raise shields", "restore shields"], SHIELDS, ""),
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
        let step = VERBS
            .iter()
            .find_map(|(verbs, command, more)| {
                let rest = verbs.iter().find_map(|verb| after(step, verb))?;
                Some(format!("{} {more}{rest}", command.as_str()).trim().to_owned())
            })
            .unwrap_or_else(|| step.to_owned());
        let words =
            step.split(' ').map(|it| if ["it", "him", "them"].contains(&it) { foe } else { it });
        Some(words.collect::<Vec<&str>>().join(" ")).filter(|step| planned::starts(step))
    };
    orders::split(text).into_iter().flat_map(|it| it.split(" and ")).filter_map(plain).collect()
}

/// What follows `words` at the start of a step, in either case.
fn after<'t>(step: &'t str, words: &str) -> Option<&'t str> {
    let (head, rest) = step.split_at_checked(words.len())?;
    (head.eq_ignore_ascii_case(words) && !rest.starts_with(char::is_alphanumeric))
        .then(|| rest.trim())
}
