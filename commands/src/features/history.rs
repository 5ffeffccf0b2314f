//! Reading the log: `/log` and `/recap`.

use volley_rules::{Line, MemberId, Span, UnitId, Viewer, counted};

use super::{offers, tracker};
use crate::command::{Answer, Command};
use crate::completion::{any_member, any_unit};
use crate::context::Context;
use crate::error::{Failure, Result, refuse};
use crate::grammar::{Words, spelling};
use crate::names::{LOG, RECAP};
use crate::reply::{Card, Reply, ValidFor};
use crate::table::log;
use crate::table::log::{Entry, Subjects};
use crate::text::plain;
use crate::view::Metered;

const PAGE: usize = 10;
const LONGEST_PAGE: usize = 50;

/// The most entries that one page looks through for those that match.
const SEARCHED: usize = 1_000;

/// The most bytes that those may come to.
const SEARCHED_BYTES: usize = 4 << 20;

/// The characters that a page gives to results in full. Older entries get a line each.
const ROOM: usize = 2_400;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(RECAP, recap, "What happened since you last acted, and what you can do now"),
        Command::reads(LOG, show_log, "The log of this table")
            .takes("filter", "[N or #ENTRY] [UNIT or @member] [page N] [before #ENTRY]")
            .completes(|cx, text| [any_unit(cx, text), any_member(cx, text)].concat())
            .example("how many entries, or whose, such as: 5")
            .details("Shows the last N entries, 10 by default. #14 shows one entry in full."),
    ]
}

#[derive(Default)]
struct Query {
    count: usize,
    skipped: usize,
    before: Option<u64>,
    unit: Option<UnitId>,
    member: Option<MemberId>,
}

fn show_log(cx: &Context<'_>, text: &str) -> Result<Answer> {
    if let Some(number) = log::number(text) {
        let entry = cx.entry(number)?;
        let mut reply = Reply::titled(format!("Entry #{number}"));
        reply.extend(in_full(&entry));
        return Ok(Answer::private(reply));
    }
    let query = Query::read(cx, text)?;
    let newest = cx
        .table
        .record
        .counters
        .entries
        .min(query.before.map_or(u64::MAX, |it| it.saturating_sub(1)));
    let filtered = query.unit.is_some() || query.member.is_some();
    let (mut number, mut skipped) = match filtered {
        true => (newest, query.skipped),
        false => (newest.saturating_sub(query.skipped as u64), 0),
    };
    let mut entries: Vec<Entry> = Vec::new();
    let store = Metered::new(cx.store, SEARCHED_BYTES);
    let cx = &cx.through(&store);
    for _ in 0..SEARCHED {
        if number == 0 || entries.len() == query.count || store.is_spent() {
            break;
        }
        let is_other = filtered && cx.entry_subjects(number)?.is_some_and(|it| !query.matches(&it));
        let entry = (!is_other).then(|| cx.entry(number)).transpose()?;
        number -= 1;
        if let Some(entry) = entry.filter(|entry| entry.is_seen_by(&cx.viewer())) {
            entries.extend((skipped == 0).then_some(entry));
            skipped = skipped.saturating_sub(1);
        }
    }
    let mut reply = Reply::titled("The log");
    if entries.is_empty() {
        reply.say(if number == 0 { "Nothing here." } else { "Nothing in the latest entries." });
    }
    list(&mut reply, &entries, &cx.viewer());
    if number > 0 {
        let unit = query.unit.and_then(|unit| cx.game().unit(unit).ok()).map(spelling::name);
        let whose = unit.or(query.member.map(|member| cx.mention(&member))).unwrap_or_default();
        let line = format!("{LOG} {} before #{} {whose}", query.count, number + 1);
        reply.buttons.extend(ValidFor::Always.button("Older", line.trim(), line.trim()));
    }
    Ok(Answer::private(reply))
}

fn recap(cx: &Context<'_>, _: &str) -> Result<Answer> {
    let (last, viewer) = (cx.table.record.counters.entries, cx.viewer());
    let since = cx.profile(&cx.member()?.id)?.map_or(0, |profile| profile.last_entry);
    let first = (since + 1).max(last.saturating_sub(PAGE as u64) + 1);
    let read = |number: u64| cx.entry(number);
    let mut entries = (first..=last).rev().map(read).collect::<Result<Vec<Entry>>>()?;
    entries.retain(|entry| entry.is_seen_by(&viewer));
    let mut reply =
        Reply::titled(if since == 0 { "The story so far" } else { "Since you last acted" });
    if first > since + 1 {
        let earlier = counted(first - since - 1, "more entry");
        reply.say(
            Line::from(format!("{earlier} came first: ")).code(format!("{LOG} before #{first}")),
        );
    }
    if entries.is_empty() {
        reply.say("Nothing has happened.");
    }
    list(&mut reply, &entries, &cx.viewer());
    reply.append(tracker::of(&cx.table));
    offers::tell_member(cx, &mut reply);
    Ok(Answer::private(reply))
}

/// An entry's number and its first line that the reader may see.
pub(crate) fn headline(entry: &Entry) -> Line {
    let who = entry.actor.as_ref().map_or("the GM", |actor| &actor.name);
    let first = |viewer: &Viewer| {
        let mut lines = entry.lines.iter().map(|line| plain(&line.show(viewer)));
        Line::from(
            lines
                .find(|line| !line.is_empty())
                .unwrap_or_else(|| format!("Something private of {who}'s")),
        )
    };
    let (secret, open) = (first(&Viewer::Gm), first(&Viewer::Public));
    let words = if secret == open { open } else { Line::new().secret(None, secret, open) };
    Line::new().strong(format!("#{}", entry.number)).text(" ").then(words)
}

/// Who typed what and when, and all that came of it.
pub(crate) fn in_full(entry: &Entry) -> Vec<Line> {
    let who = entry.actor.as_ref().map_or("The clock", |actor| &actor.name);
    let mut first = Line::new().strong(format!("#{}", entry.number)).text(format!(" {who} "));
    first =
        first.span(Span::Time(entry.time)).text(" ").then(entry.typed.clone()).then(undone(entry));
    [first].into_iter().chain(entry.lines.iter().cloned()).collect()
}

/// Lists entries, which are given newest first, in the order that they happened.
fn list(reply: &mut Reply, entries: &[Entry], viewer: &Viewer) {
    // A line that the reader cannot see takes no room, or the room would tell of it.
    let size = |line: &Line| match line.is_seen_by(viewer) {
        true => plain(&line.show(viewer)).chars().count() + 10,
        false => 0,
    };
    let (mut whole, mut taken): (Vec<Vec<Line>>, usize) = (Vec::new(), 0);
    for lines in entries.iter().map(in_full) {
        taken += lines.iter().map(size).sum::<usize>();
        if taken > ROOM && !whole.is_empty() {
            break;
        }
        whole.push(lines);
    }
    let older = entries.iter().skip(whole.len()).rev();
    reply.extend(older.map(|entry| headline(entry).then(undone(entry))));
    whole.into_iter().rev().for_each(|lines| reply.add(Card { lines, ..Card::default() }));
}

fn undone(entry: &Entry) -> Line {
    entry.undone_by.map(|by| Line::from(" · ").bad(format!("undone by #{by}"))).unwrap_or_default()
}

impl Query {
    fn read(cx: &Context<'_>, text: &str) -> Result<Self> {
        let (mut words, units) = (Words::new(text), cx.unit_names());
        let (mut query, mut page) = (Self { count: PAGE, ..Self::default() }, 1);
        while let Some(word) = words.first().cloned() {
            if words.eat(&["page", "before"]) {
                let Ok(number @ 1..) = words.take(1).text().trim_start_matches('#').parse::<u32>()
                else {
                    refuse!("“{}” is followed by a number.", word.text);
                };
                if word.is("page") {
                    page = number as usize
                } else {
                    query.before = Some(number.into())
                }
            } else if let Ok(count) = word.text.parse::<usize>() {
                query.count = count.clamp(1, LONGEST_PAGE);
                words.take(1);
            } else if words.longest(&units, 0, usize::MAX).is_none()
                || word.text.starts_with(['@', '<'])
                || word.is("me")
            {
                let member = cx.mentioned(words.take(1).text());
                query.member = Some(member.map_err(|why| match why {
                    Failure::Refused(_) if !word.text.contains('@') => {
                        units.unknown(word.text).into()
                    }
                    why => why,
                })?);
            } else {
                query.unit = Some(words.name(&units, 0)?.0);
            }
        }
        query.skipped = (page - 1).saturating_mul(query.count);
        Ok(query)
    }

    fn matches(&self, entry: &Subjects) -> bool {
        let actor = entry.actor.as_ref().map(|actor| &actor.id);
        self.unit.is_none_or(|unit| entry.units.contains(&unit))
            && self.member.as_ref().is_none_or(|member| actor == Some(member))
    }
}
