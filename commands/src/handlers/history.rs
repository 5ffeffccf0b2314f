//! Reading the log: `/log` and `/recap`.

use volley_rules::{Line, MemberId, Refusal, Span, Unit, UnitId, Viewer, counted};

use crate::grammar::Words;
use crate::refuse;
use crate::run::draft::{Scope, plain};
use crate::run::{Context, Delivery, offers, tracker};
use crate::table::log::{self, Entry};

const PAGE: usize = 10;
const LONGEST_PAGE: usize = 50;

/// The most entries that one page looks through for those that match.
const SEARCHED: usize = 1_000;

/// The characters that a page gives to results in full. Older entries get a line each.
const ROOM: usize = 2_400;

#[derive(Default)]
struct Query {
    count: usize,
    skipped: usize,
    before: Option<u64>,
    unit: Option<UnitId>,
    member: Option<MemberId>,
}

pub(crate) fn log(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    if let Some(number) = log::number(text) {
        let entry = log::read(cx.store, &cx.request.place, number)?;
        cx.draft.heading(format!("Entry #{number}"));
        cx.draft.extend(in_full(&entry));
        return Ok(());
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
    for _ in 0..SEARCHED {
        if number == 0 || entries.len() == query.count {
            break;
        }
        let entry = log::read(cx.store, &cx.request.place, number)?;
        number -= 1;
        if query.matches(&entry, &cx.viewer()) {
            entries.extend((skipped == 0).then_some(entry));
            skipped = skipped.saturating_sub(1);
        }
    }
    cx.draft.heading("The log");
    if entries.is_empty() {
        cx.draft.say(if number == 0 { "Nothing here." } else { "Nothing in the latest entries." });
    }
    list(cx, &entries);
    if number > 0 {
        let unit = query
            .unit
            .and_then(|unit| cx.game().unit(unit).ok())
            .map(crate::grammar::spelling::name);
        let whose = unit.or(query.member.map(|member| cx.mention(&member))).unwrap_or_default();
        let line = format!("log {} before #{} {whose}", query.count, number + 1);
        cx.draft.buttons.extend(Scope::Always.button("Older", line.trim(), line.trim()));
    }
    Ok(())
}

pub(crate) fn recap(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let (last, viewer) = (cx.table.record.counters.entries, cx.viewer());
    let since = cx.profile(&cx.member()?.id)?.map_or(0, |profile| profile.last_entry);
    let first = (since + 1).max(last.saturating_sub(PAGE as u64) + 1);
    let read = |number: u64| log::read(cx.store, &cx.request.place, number);
    let mut entries = (first..=last).rev().map(read).collect::<Result<Vec<Entry>, Refusal>>()?;
    entries.retain(|entry| is_seen(entry, &viewer));
    cx.draft.heading(if since == 0 { "The story so far" } else { "Since you last acted" });
    if first > since + 1 {
        let earlier = counted(first - since - 1, "more entry");
        cx.draft.say(
            Line::from(format!("{earlier} came first: ")).code(format!("/log before #{first}")),
        );
    }
    if entries.is_empty() {
        cx.draft.say("Nothing has happened.");
    }
    list(cx, &entries);
    cx.draft.append(tracker::draft(&cx.table));
    what_you_can_do(cx);
    Ok(())
}

/// Tells the member what they can do now, with buttons.
pub(crate) fn what_you_can_do(cx: &mut Context<'_>) {
    let own: Vec<Unit> = cx.own_units().into_iter().cloned().collect();
    let viewer = cx.viewer();
    if let Some(unit) = own.iter().find(|unit| unit.is_up() && !unit.is_shared()) {
        let offers = offers::for_unit(cx, unit).into_iter();
        let buttons: Vec<_> = offers
            .filter_map(|(label, line)| cx.button(cx.this_turn(), &label, &line, &viewer))
            .collect();
        let suffix = format!(" as {}", crate::grammar::spelling::name(unit));
        let lines =
            buttons.iter().map(|button| Line::new().code(button.typed.trim_end_matches(&suffix)));
        cx.draft.say(Line::new().strong("It is your turn: ").then(Line::join(lines, " · ")));
        cx.draft.buttons.extend(buttons);
    } else if own.iter().any(Unit::is_active) && cx.game().is_running() {
        cx.draft.say(
            Line::from("You will be pinged on your turn. ")
                .code("/orders")
                .text(" plays it in advance."),
        );
    } else {
        if own.is_empty() && !cx.is_gm() && cx.game().has_fight() {
            cx.draft.say(Line::from("You have no unit here: ").code("/join").text(" brings one."));
            cx.offer(Scope::Always, "Join", "join");
        }
        if cx.is_gm() || !cx.game().is_running() {
            offers::offer_next_commands(cx);
            cx.draft.buttons.retain(|button| own.is_empty() || button.typed != "/join");
        }
    }
}

/// An entry's number and its first line that the reader may see.
pub(crate) fn headline(entry: &Entry) -> Line {
    let who = entry.actor.as_ref().map_or("the GM", |(_, name)| name);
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
    let who = entry.actor.as_ref().map_or("The clock", |(_, name)| name);
    let mut first = Line::new().strong(format!("#{}", entry.number)).text(format!(" {who} "));
    first =
        first.span(Span::Time(entry.time)).text(" ").then(entry.typed.clone()).then(undone(entry));
    [first].into_iter().chain(entry.lines.iter().cloned()).collect()
}

pub(crate) fn is_seen(entry: &Entry, viewer: &Viewer) -> bool {
    entry.lines.iter().any(|line| !line.show(viewer).is_empty())
}

/// Lists entries, which are given newest first, in the order that they happened.
fn list(cx: &mut Context<'_>, entries: &[Entry]) {
    let (viewer, mut room, mut parts) = (cx.viewer(), Some(ROOM), Vec::new());
    for entry in entries {
        let mut lines = in_full(entry);
        let size: usize =
            lines.iter().map(|line| plain(&line.show(&viewer)).chars().count() + 10).sum();
        room = room.and_then(|room| room.checked_sub(size));
        if room.is_none() && !parts.is_empty() {
            lines = vec![headline(entry).then(undone(entry))];
        } else {
            lines.insert(0, Line::new());
        }
        parts.push(lines);
    }
    cx.draft.extend(parts.into_iter().rev().flatten());
}

fn undone(entry: &Entry) -> Line {
    entry.undone_by.map(|by| Line::from(" · ").bad(format!("undone by #{by}"))).unwrap_or_default()
}

impl Query {
    fn read(cx: &Context<'_>, text: &str) -> Result<Self, Refusal> {
        let (mut words, units) = (Words::new(text), cx.game().unit_names(&cx.viewer()));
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
                query.member = Some(member.map_err(|why| {
                    if word.text.contains('@') { why } else { units.unknown(word.text) }
                })?);
            } else {
                query.unit = Some(words.name(&units, 0)?.0);
            }
        }
        query.skipped = (page - 1).saturating_mul(query.count);
        Ok(query)
    }

    fn matches(&self, entry: &Entry, viewer: &Viewer) -> bool {
        let actor = entry.actor.as_ref().map(|(member, _)| member);
        is_seen(entry, viewer)
            && self.unit.is_none_or(|unit| entry.units.contains(&unit))
            && self.member.as_ref().is_none_or(|member| actor == Some(member))
    }
}
