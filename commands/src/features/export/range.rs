//! Which entries an export holds.

use std::ops::RangeInclusive;

use volley_rules::Refusal;

use super::bookmark;
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::names::{EXPORT, FIGHT_RETRY, FIGHT_START};
use crate::table::log::{self, Entry, EntryKind};
use crate::text::excerpt;
use crate::view::Metered;

/// The most stored bytes that are searched for a fight or a round.
const MAX_SEARCHED: usize = 24 << 20;

/// The words that start a range.
pub(super) const WORDS: [&str; 7] = ["new", "fight", "round", "last", "from", "before", "to"];

/// One thing that narrows an export. Several hold together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    From(u64),
    Through(u64),
    /// So many of the latest that the export would show.
    Last(u64),
    Round(u32),
    Fight,
    New,
}

/// Takes the limits that the next words set, if they set any.
pub(super) fn take(words: &mut Words<'_>) -> Result<Vec<Limit>, Refusal> {
    let Some(first) = words.first().cloned() else { return Ok(Vec::new()) };
    if first.text.starts_with(|it: char| it == '#' || it.is_ascii_digit()) {
        return span(words);
    }
    if !first.is_any(&WORDS) && !first.is("since") {
        return Ok(Vec::new());
    }
    words.take(1);
    let word = first.text.to_ascii_lowercase();
    if word == "since" && words.iter().take(2).any(|it| it.is("last")) {
        words.eat(&["my", "the"]);
        words.take(1);
        if !words.eat(&["update", "export", "time"]) {
            refuse!("For what came after your last export, say “new”.");
        }
        return Ok(vec![Limit::New]);
    }
    let mut entry = || {
        let typed = words.take(1).text();
        let reason = format!("“{word}” is followed by an entry, such as #14.");
        log::number(typed).or_else(|| typed.parse().ok()).ok_or_else(|| Refusal::new(reason))
    };
    Ok(vec![match word.as_str() {
        "new" => Limit::New,
        "fight" => Limit::Fight,
        "from" | "since" => Limit::From(entry()?),
        "to" => Limit::Through(entry()?),
        "before" => Limit::Through(entry()?.saturating_sub(1)),
        "last" if words.eat(&["fight"]) => Limit::Fight,
        _ => match (words.take(1).text().parse::<u32>(), word == "last") {
            (Ok(count @ 1..), true) => {
                words.eat(&["entries"]);
                Limit::Last(count.into())
            }
            (Ok(round @ 1..), false) => Limit::Round(round),
            _ => refuse!("“{word}” is followed by a number from 1, such as {word} 2."),
        },
    }])
}

/// `#29-#37`, with or without spaces, or one entry alone.
fn span(words: &mut Words<'_>) -> Result<Vec<Limit>, Refusal> {
    let is_dash = |it: char| "-–—".contains(it);
    let is_part =
        |text: &str| text.chars().all(|it| it == '#' || it.is_ascii_digit() || is_dash(it));
    let count = words.iter().take(3).take_while(|word| is_part(word.text)).count();
    let typed = words.take(count.max(1)).text();
    let number = |text: &str| text.trim().trim_start_matches('#').parse::<u64>().ok();
    let has_end = words.first().is_some_and(|word| word.is("to"));
    match typed.split_once(is_dash).map(|(from, through)| (number(from), number(through))) {
        Some((Some(from), Some(through))) => {
            Ok(vec![Limit::From(from.min(through)), Limit::Through(from.max(through))])
        }
        None if typed.starts_with('#') && number(typed).is_some() => {
            let ends = number(typed).filter(|_| !has_end).map(Limit::Through);
            Ok(number(typed).map(Limit::From).into_iter().chain(ends).collect())
        }
        _ => refuse!("“{}” is not a range of entries, such as #29-#37 or last 5.", excerpt(typed)),
    }
}

/// The entries within all of `limits` but [`Limit::Last`], of a log that has some.
pub(super) fn find(cx: &Context<'_>, limits: &[Limit]) -> Result<RangeInclusive<u64>> {
    let end = cx.table.record.counters.entries;
    let store = Metered::new(cx.store, MAX_SEARCHED);
    let search = Search { log: cx.through(&store), store: &store };
    let (mut first, mut last) = (1, end);
    for limit in limits {
        let (from, through) = match *limit {
            Limit::From(from) if from > end => refuse!("This table's log ends at #{end}."),
            Limit::From(from) => (from, end),
            Limit::Through(through) => (1, through),
            Limit::Last(_) => continue,
            Limit::Round(round) => search.round(round)?,
            Limit::Fight => search.fight()?.entries.into_inner(),
            Limit::New => match bookmark::read(cx.request, cx.store)? {
                seen if seen < end => (seen + 1, end),
                _ => {
                    let reason = "Nothing is new since your last export.";
                    return Err(Refusal::new(reason).with_example(EXPORT.with("last 5")).into());
                }
            },
        };
        (first, last) = (first.max(from), last.min(through));
    }
    if first > last {
        refuse!("No entry is in that range. This table's log runs from #1 to #{end}.");
    }
    Ok(first..=last)
}

struct Search<'s> {
    log: Context<'s>,
    store: &'s Metered<'s>,
}

struct Fight {
    entries: RangeInclusive<u64>,
    /// The number and round of each entry that was played in one, the latest first.
    rounds: Vec<(u64, u32)>,
}

impl Search<'_> {
    /// The latest fight: from its start, or else its set-up, to its last round.
    fn fight(&self) -> Result<Fight> {
        let end = self.log.table.record.counters.entries;
        let (mut first, mut rounds): (Option<u64>, Vec<(u64, u32)>) = (None, Vec::new());
        let (mut later_round, mut last_played) = (u32::MAX, None);
        let is_setting_up = self.log.game().has_fight() && !self.log.game().is_running();
        for number in (1..=end).rev() {
            if self.store.is_spent() {
                refuse!("The latest fight is too far back to find. Give its entries: #29-#37.");
            }
            let entry = self.log.entry(number)?;
            if entry.undone_by.is_some() || entry.kind == EntryKind::Undo {
                continue;
            }
            // Going back, a fight's rounds only fall. Where they rise, another fight has been reached.
            if entry.round > later_round || entry.round > 0 && is_setting_up && first.is_some() {
                break;
            }
            if entry.round > 0 {
                rounds.push((number, entry.round));
            }
            if !rounds.is_empty() {
                later_round = entry.round;
            }
            if entry.round > 0
                || entry.kind == EntryKind::Game && (is_setting_up || !rounds.is_empty())
            {
                first = Some(number);
            }
            last_played = last_played.or((entry.kind == EntryKind::Game).then_some(number));
            if starts_fight(&entry) {
                first = Some(number);
                break;
            }
        }
        let Some(first) = first else { refuse!("There has been no fight here.") };
        let last = match self.log.game().has_fight() {
            true => end,
            false => rounds.first().map(|(number, _)| *number).or(last_played).unwrap_or(end),
        };
        Ok(Fight { entries: first..=last, rounds })
    }

    /// The first and last entries of a round of the latest fight.
    fn round(&self, round: u32) -> Result<(u64, u64)> {
        let Fight { rounds, .. } = self.fight()?;
        let mut numbers = rounds.iter().filter(|(_, it)| *it == round).map(|(number, _)| *number);
        if let Some(last) = numbers.next() {
            return Ok((numbers.next_back().unwrap_or(last), last));
        }
        // A round that played itself is told in the entry that set it off.
        let latest = rounds.first().map_or(0, |(_, it)| *it).max(self.log.game().round());
        let has_passed = round < latest;
        match rounds.iter().find(|(_, it)| *it < round).filter(|_| has_passed) {
            Some((number, _)) => Ok((*number, *number)),
            None if round == latest => refuse!("Nothing has happened in round {round} yet."),
            None if latest == 0 => refuse!("The latest fight has not begun."),
            None => refuse!("The latest fight has rounds 1 to {latest}."),
        }
    }
}

fn starts_fight(entry: &Entry) -> bool {
    entry.kind == EntryKind::Game && matches!(entry.command(), Some(FIGHT_START | FIGHT_RETRY))
}
