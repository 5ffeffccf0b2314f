//! Finishing a ballot, and the choices of a vote.

use volley_rules::{Viewer, fold};

use super::choices;
use crate::completion::{completion_of, finish_from, one_of, owned};
use crate::context::Context;
use crate::features::actions::complete::{acting_unit, whole_line};
use crate::features::calls::planned;
use crate::grammar::{Words, duration, rolled};
use crate::outcome::Completion;

/// Each choice that holds what was typed, as [`choices::numbered`] reads it.
pub(super) fn choice(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let all = cx.table.state.vote.iter().flat_map(|vote| vote.choices.iter().enumerate());
    let texts = all.filter_map(|(index, choice)| {
        let label = choices::short_label(index, choice);
        // Such an ending would be read as a clause of the command, and not as part of the choice.
        let has_clause = Words::new(&label).last().is_some_and(|word| word.copies().is_some())
            || !rolled::split(&label).1.is_empty();
        let fits = fold(&choices::label(index, choice)).contains(&fold(text));
        fits.then(|| if has_clause { (index + 1).to_string() } else { label })
    });
    texts.map(completion_of).collect()
}

/// The text of `/vote open`: a duration, and then actions that could be played, parted by `|`.
pub(super) fn opening(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let words = Words::new(text);
    let is_duration = |count: &usize| duration::parse_duration(words.text_of(0..*count)).is_some();
    let timed = (1..=words.len().min(6)).rev().find(is_duration);
    let first = timed.map_or(0, |count| words[count - 1].span.end);
    let start = text.rfind('|').map_or(first, |bar| bar + 1);
    let last = text[start..].trim();

    let shared = planned::shared_unit(cx).filter(|_| !last.contains(" as "));
    let unit = shared.or_else(|| acting_unit(cx, last));
    // The choices are posted, so they must not list what a hidden unit carries.
    let unit = unit.filter(|unit| unit.is_known_to(&Viewer::Public));
    let listed: Vec<String> = text[first..start].split('|').map(fold).collect();
    let could_be = |line: &str| {
        !listed.contains(&fold(line)) && planned::is_playable(cx, line, unit.map(|it| it.id()))
    };
    let actions = |text: &str| whole_line(cx, unit, text, could_be);

    let mut lines = match start {
        0 => one_of(text, || owned(&["12h", "24h", "2 days"])),
        _ => Vec::new(),
    };
    lines.extend(finish_from(text, start, actions));
    if text.ends_with(' ') && could_be(last) {
        let text = format!("{text}|");
        let mut next = finish_from(&text, text.len(), actions);
        next.retain(|line| fold(&line.text[text.len()..]) != fold(last));
        lines.extend(next);
    }
    if start == first {
        lines.extend(finish_from(text, start, |text| one_of(text, || owned(&["yes | no"]))));
    }
    lines
}
