//! What every message of an outcome takes from its table: the style, and members' names.

use volley_rules::Span;

use crate::context::Context;
use crate::outcome::Outcome;

/// The most names that are looked up for one message.
const MOST_NAMES: usize = 100;

pub(super) fn apply(cx: &Context<'_>, outcome: &mut Outcome) {
    let Outcome { reply, posts, boards, .. } = outcome;
    for message in reply.iter_mut().chain(posts).chain(boards) {
        message.is_plain = cx.table.record.config.is_plain;
        let alerts = message.alerts.clone();
        let cards = message.lines.iter().enumerate().filter(|(index, _)| !alerts.contains(index));
        for span in cards.flat_map(|(_, line)| line) {
            if let Span::Mention(member) = span
                && message.names.len() < MOST_NAMES
                && !message.names.contains_key(member)
            {
                message.names.extend(cx.name_of(member).map(|name| (member.clone(), name)));
            }
        }
    }
}
