//! Finding a member's name and id in text.
//!
//! Members choose their own names. One who goes by "hit", "20" or "Goblin" must not take that word
//! out of everyone's log, so such a name is replaced only where Volley says who did something.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{SOMEONE, Traces};

/// What comes before a member's name, where a line names one.
const BEFORE_A_MEMBER: [&str; 9] = [
    "@",
    "follows ",
    "owner=",
    "owner=\"",
    "gm add ",
    "gm remove ",
    "played by ",
    "private of ",
    "the GM for ",
];

/// What comes after one.
const AFTER_A_MEMBER: [&str; 11] = [
    " rolls",
    " votes",
    " is not counted",
    " rolled in secret",
    " plays ",
    " is away",
    " is back",
    " claims the table",
    " is this table's GM",
    " is the GM",
    " [",
];

/// An id with this many digits is no other number, and so is known without an `@`.
const UNMISTAKABLE_ID: usize = 15;

/// A name that a member has gone by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alias {
    pub(crate) name: String,
    /// Whether it means nothing else at the table, and so is replaced wherever it stands.
    pub(crate) is_distinctive: bool,
}

/// A piece of text, with its neighbours in its line.
#[derive(Clone, Copy, Default)]
pub(super) struct Passage<'a> {
    pub(super) before: &'a str,
    pub(super) text: &'a str,
    pub(super) after: &'a str,
}

impl Traces {
    /// `text` without the member, if it has them.
    pub(super) fn reword(&self, text: &str) -> Option<String> {
        self.reword_passage(Passage { text, ..Passage::default() })
    }

    pub(super) fn reword_passage(&self, passage: Passage<'_>) -> Option<String> {
        let (id, text) = (self.member.as_str(), passage.text);
        let mut found: Vec<Range<usize>> = Vec::new();
        for Range { start, end } in occurrences(text, id) {
            let tag = ["<@", "<@!"].into_iter().find(|tag| text[..start].ends_with(tag));
            match tag.filter(|_| text[end..].starts_with('>')) {
                Some(tag) => found.push(start - tag.len()..end + 1),
                None if text[..start].ends_with('@') || id.len() >= UNMISTAKABLE_ID => {
                    found.push(start..end);
                }
                None => {}
            }
        }
        for Alias { name, is_distinctive } in &self.aliases {
            let is_meant = |at: &Range<usize>| *is_distinctive || passage.names_a_member(at);
            found.extend(occurrences(text, name).filter(is_meant));
        }
        found.sort_by_key(|at| (at.start, usize::MAX - at.end));
        let (mut new, mut done) = (String::new(), 0);
        for at in &found {
            if at.start >= done {
                new.extend([&text[done..at.start], SOMEONE]);
            }
            done = done.max(at.end);
        }
        (!found.is_empty()).then(|| new + &text[done..])
    }
}

impl Passage<'_> {
    fn names_a_member(&self, at: &Range<usize>) -> bool {
        let before = if at.start == 0 { self.before } else { &self.text[..at.start] };
        let after = if at.end == self.text.len() { self.after } else { &self.text[at.end..] };
        let precedes = |words: &&str| {
            let tail = before.len().checked_sub(words.len()).and_then(|from| before.get(from..));
            tail.is_some_and(|tail| tail.eq_ignore_ascii_case(words))
        };
        // In `2d6 [3, 4]` the bracket follows dice. A call's roller is a span of their own.
        let follows = |words: &&str| {
            after.starts_with(words) && (*words != " [" || at.len() == self.text.len())
        };
        BEFORE_A_MEMBER.iter().any(precedes) || AFTER_A_MEMBER.iter().any(follows)
    }
}

/// Whether `text` has `phrase`, and not only as part of a longer word.
pub(crate) fn has_phrase(text: &str, phrase: &str) -> bool {
    occurrences(text, phrase).next().is_some()
}

/// Where `phrase` stands as whole words, with ASCII letters in either case.
fn occurrences<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let joins = |first: Option<char>, second: Option<char>| {
        first.is_some_and(char::is_alphanumeric) && second.is_some_and(char::is_alphanumeric)
    };
    let ranges = text.char_indices().map(move |(start, _)| start..start + phrase.len());
    ranges.filter(move |at| {
        !phrase.is_empty()
            && text.get(at.clone()).is_some_and(|it| it.eq_ignore_ascii_case(phrase))
            && !joins(text[..at.start].chars().next_back(), phrase.chars().next())
            && !joins(phrase.chars().next_back(), text[at.end..].chars().next())
    })
}

#[cfg(test)]
mod tests {
    use volley_rules::MemberId;

    use super::*;

    #[test]
    fn a_name_goes_as_a_whole_word_and_a_common_one_only_where_it_names_a_member() {
        let aliases = [("Zoë", true), ("Zoë Lee", true), ("hit", false), ("", true)];
        let aliases =
            aliases.map(|(name, is_distinctive)| Alias { name: name.into(), is_distinctive });
        let traces = Traces { aliases: aliases.into(), ..Traces::new(MemberId::new("12")) };
        for (text, expected) in [
            ("zoë's turn, Zoë Lee", Some("Someone's turn, Someone")),
            ("Zoëlle and éZoë", None),
            ("hit rolls a hit", Some("Someone rolls a hit")),
            ("a hit [3] for 12, by <@123>", None),
            ("<@12> <@!12> @12 owner=HIT", Some("Someone Someone @Someone owner=Someone")),
        ] {
            assert_eq!(traces.reword(text).as_deref(), expected, "{text}");
        }
    }
}
