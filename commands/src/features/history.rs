//! Reading the log: `/log` and `/recap`.

use volley_rules::{Line, MemberId, Span, UnitId, Viewer, counted};

use super::screen::{self, Pages};
use super::{offers, tracker};
use crate::command::{Answer, Command};
use crate::completion::{any_member, any_unit};
use crate::context::Context;
use crate::controls::Button;
use crate::error::{Failure, Result, refuse};
use crate::grammar::{Words, spelling};
use crate::names::{LOG, RECAP, STATUS, VOTE_CAST};
use crate::reply::Reply;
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

/// The most rows for an entry that is given as one line.
const BRIEF_ROWS: usize = 2;

/// The most rows that a recap gives to the tracker. A longer one is behind a button.
const TRACKER_ROWS: usize = 9;

/// The buttons that a list of entries may need.
const OLDER: &str = "Older";
const IN_FULL: &str = "In full";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(RECAP, recap, "What happened since you last acted, and what you can do now"),
        Command::reads(LOG, show_log, "The log of this table")
            .takes("filter", "[N or #ENTRY] [UNIT or @member] [page N] [before #ENTRY]")
            .completes(|cx, text| [any_unit(cx, text), any_member(cx, text)].concat())
            .example("how many entries, or whose, such as: 5")
            .details("Shows the last N entries, 10 by default, or as many as fit a screen. #14 shows one entry in full."),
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
    let (first, page) = screen::split_page(text);
    if let Some(number) = log::number(first) {
        let (title, line) = (format!("Entry #{number}"), format!("{LOG} #{number}"));
        let older = screen::button(OLDER, &format!("{LOG} 1 before #{number}"));
        let (lines, viewer) = (in_full(&cx.entry(number)?), cx.viewer());
        let buttons = older.into_iter().filter(|_| number > 1).collect();
        return Ok(Answer::private(
            Pages { buttons, ..Pages::new(title, line, lines, &viewer) }.show(page),
        ));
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
    let unit = query.unit.and_then(|unit| cx.game().unit(unit).ok());
    let member = query.member.map(|member| cx.mention(&member));
    let whose =
        unit.map(spelling::name).into_iter().chain(member).collect::<Vec<String>>().join(" ");
    let room = screen::ROWS - screen::reply_height(&reply, &cx.viewer()) - screen::BUTTON_ROWS;
    let listing = Listing::new(&entries, &cx.viewer(), room);
    let before = listing.cut_at.or((number > 0).then_some(number + 1));
    let older = before.map(|before| format!("{LOG} {} before #{before} {whose}", query.count));
    reply.buttons.extend(older.and_then(|line| screen::button(OLDER, line.trim())));
    reply.buttons.extend(listing.in_full(&whose));
    reply.extend(listing.lines);
    Ok(Answer::private(reply))
}

fn recap(cx: &Context<'_>, _: &str) -> Result<Answer> {
    let (last, viewer) = (cx.table.record.counters.entries, cx.viewer());
    let since = cx.profile(&cx.member()?.id)?.map_or(0, |profile| profile.last_entry);
    let first = (since + 1).max(last.saturating_sub(PAGE as u64) + 1);
    let read = |number: u64| cx.entry(number);
    let mut entries = (first..=last).rev().map(read).collect::<Result<Vec<Entry>>>()?;
    // A vote's own tally says more than its ballots would.
    let is_ballot =
        |entry: &Entry| entry.command() == Some(VOTE_CAST) && !entry.is_seen_by(&Viewer::Public);
    entries.retain(|entry| entry.is_seen_by(&viewer) && !is_ballot(entry));
    let title = if since == 0 { "The story so far" } else { "Since you last acted" };

    // What the member can do now comes last, but has the first claim to the screen.
    let mut present = Reply::titled(title);
    tell_present(cx, &mut present);
    present.buttons.extend([OLDER, IN_FULL].into_iter().filter_map(|it| screen::button(it, it)));
    let room = screen::ROWS.saturating_sub(screen::reply_height(&present, &viewer) + 1);
    let listing = Listing::new(&entries, &viewer, room);
    let before = listing.cut_at.or((first > since + 1).then_some(first));

    let mut reply = Reply::titled(title);
    if let Some(before) = before {
        let earlier = counted(before - since - 1, "more entry");
        reply.say(Line::new().faint(format!("{earlier} came first.")));
    } else if entries.is_empty() {
        reply.say("Nothing has happened.");
    }
    let in_full = listing.in_full("");
    reply.extend(listing.lines);
    tell_present(cx, &mut reply);
    let older = before.and_then(|it| screen::button(OLDER, &format!("{LOG} before #{it}")));
    reply.buttons.extend(older.into_iter().chain(in_full));
    Ok(Answer::private(reply))
}

/// Adds how the fight stands, and what the member can do.
fn tell_present(cx: &Context<'_>, reply: &mut Reply) {
    let (viewer, game) = (cx.viewer(), cx.game());
    let shown = tracker::of(&cx.table).message(&viewer, "").unwrap_or_default();
    let line = |spans: &Vec<Span>| spans.iter().cloned().fold(Line::new(), Line::span);
    let mut lines: Vec<Line> = shown.lines().iter().filter(|it| !it.is_empty()).map(line).collect();
    let is_long = screen::height(&lines, &viewer) > TRACKER_ROWS;
    if is_long {
        let own = cx.own_units().into_iter().find(|unit| unit.is_seen_by(&viewer));
        let up = game.up().into_iter().map(|unit| Line::new().strong(unit.name()));
        let up = Some(Line::join(up, ", ")).filter(|names| !names.is_empty());
        let up =
            up.map(|names| Line::from("Up: ").then(names).then(tracker::and_timing(&cx.table)));
        let brief = own.map(|unit| unit.summary()).into_iter().chain(up);
        lines = brief.map(|line| screen::clipped(&line, &viewer, BRIEF_ROWS + 1)).collect();
    }
    let title = if is_long { &tracker::title(game) } else { shown.title() };
    reply.extend([Line::new(), Line::new().strong(title)].into_iter().chain(lines));
    offers::tell_member(cx, reply);
    reply.buttons.extend(screen::button("Status", &STATUS.with("")).filter(|_| is_long));
}

/// An entry's number and its first line that the reader may see.
pub(crate) fn headline(entry: &Entry) -> Line {
    let who = entry.actor.as_ref().map_or("the GM", |actor| &actor.name);
    let first = |viewer: &Viewer| {
        let mut lines =
            entry.lines.iter().map(|line| line.show(viewer)).filter(|it| !it.is_empty());
        // An action's prose stands above its headline.
        let is_headline = |spans: &Vec<Span>| matches!(spans.first(), Some(Span::Strong(_)));
        let line = lines.clone().find(is_headline).or_else(|| lines.next());
        Line::from(line.map_or_else(|| format!("Something private of {who}'s"), |it| plain(&it)))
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

/// As many of some entries as fit a part of a screen: the latest in full, and older ones in brief.
struct Listing {
    /// In the order that they happened.
    lines: Vec<Line>,
    /// The oldest entry that is listed, if there was no room for one before it.
    cut_at: Option<u64>,
    /// The newest entry that is not listed in full, and whether it is too long for any list.
    abridged: Option<(u64, bool)>,
}

impl Listing {
    /// `entries` are given newest first.
    fn new(entries: &[Entry], viewer: &Viewer, room: usize) -> Self {
        let height = |lines: &[Line]| screen::height(lines, viewer);
        let brief = |entry: &Entry| {
            vec![screen::clipped(&headline(entry), viewer, BRIEF_ROWS).then(undone(entry))]
        };
        let (mut blocks, mut left, mut abridged) = (Vec::<Vec<Line>>::new(), room, None);
        for entry in entries {
            let mut lines = if blocks.is_empty() { spaced(entry) } else { brief(entry) };
            if blocks.is_empty() && height(&lines) > room {
                // Its start, with some room left for the others.
                let share = if entries.len() == 1 { room } else { room * 2 / 3 };
                let mut pages = screen::paginate(vec![lines], viewer, share.saturating_sub(2));
                lines = [vec![Line::new()], pages.swap_remove(0), vec!["…".into()]].concat();
                abridged = Some((entry.number, true));
            } else if height(&lines) > left {
                break;
            }
            left = left.saturating_sub(height(&lines));
            blocks.push(lines);
        }
        for (entry, block) in entries.iter().zip(&mut blocks).skip(1) {
            let lines = spaced(entry);
            match (left + height(block)).checked_sub(height(&lines)) {
                Some(spare) if abridged.is_none() => (*block, left) = (lines, spare),
                _ => {
                    abridged.get_or_insert((entry.number, false));
                    break;
                }
            }
        }
        let oldest = entries[..blocks.len()].last().filter(|_| blocks.len() < entries.len());
        let lines = blocks.into_iter().rev().flatten().skip_while(Line::is_empty).collect();
        Self { lines, cut_at: oldest.map(|entry| entry.number), abridged }
    }

    /// The button that leads through the abridged entries, one at a time.
    fn in_full(&self, whose: &str) -> Option<Button> {
        let line = match self.abridged? {
            (number, true) => format!("{LOG} #{number}"),
            (number, false) => format!("{LOG} 1 before #{} {whose}", number + 1),
        };
        screen::button(IN_FULL, line.trim())
    }
}

/// An entry in full, set apart from the one before it.
fn spaced(entry: &Entry) -> Vec<Line> {
    [vec![Line::new()], in_full(entry)].concat()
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
