//! `/clock`: a GM's progress clocks. Deadlines are in `clock.rs`.

use volley_rules::{Fit, Line, Names, Refusal, Unit};

use crate::command::{Answer, Command, Done, Event};
use crate::completion::{finish_with, owned};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::secret::{self, SECRET};
use crate::grammar::{Word, Words};
use crate::names::CLOCK;
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::table::{Book, ProgressClock};
use crate::text::excerpt;

const MAX_CLOCKS: usize = 20;
const MAX_SEGMENTS: u32 = 100;
/// The most segments that are drawn one by one.
const MOST_DRAWN: u32 = 12;

const REVEAL: &str = "reveal";
const OFF: &str = "off";
const TICKS: [&str; 2] = ["tick", "advance"];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(CLOCK, clock, "Show the progress clocks, or as a GM change one")
            .takes("clock", "[NAME [N or +N or -N or N/N or off] [secret or reveal]]")
            .completes(complete)
            .example("name and segments, or +1, such as: alarm 6")
            .details(
                "The tracker shows each, and a full one is announced. Only GMs see a secret one.",
            ),
    ]
}

/// What a line does to a clock.
#[derive(Clone, Copy)]
enum Change {
    Size(u32),
    /// So many segments of so many.
    Set(u32, u32),
    Tick(i64),
    Off,
}

fn clock(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let mut secrecy = take_secrecy(&mut words);
    let mut change = take_change(&mut words)?;
    secrecy = secrecy.or_else(|| take_secrecy(&mut words));
    let names = names(tx);
    let is_unknown = words.len() > 1 && names.best(words.text()).is_none();
    if is_unknown && words.eat(&[SECRET, "secret:", "(secret)", "secretly", "hidden:"]) {
        secrecy = Some(true);
    } else if is_unknown && let Some(step) = take_tick(&mut words, &names) {
        change = Some(match change {
            Some(Change::Size(by)) => Change::Tick(step * i64::from(by)),
            other => other.unwrap_or(Change::Tick(step)),
        });
    } else if is_unknown && secrecy.is_none() && change.is_some() {
        secret::split(words.text())?;
    }
    if change.is_none() && secrecy.is_none() {
        return Ok(list(tx, words.text())?.into());
    }
    tx.require_gm("change a clock")?;
    if let Some(slip) =
        words.iter().filter(|_| words.len() > 1).find_map(|word| word.as_slip_for(&[SECRET]))
    {
        return Err(slip.into());
    }
    let is_known = names.best(words.text()).is_some_and(|(fit, _)| fit == Fit::Exact);
    let book = &mut tx.table.state.book;
    let index = match change {
        Some(Change::Size(_) | Change::Set(..)) if !is_known => start(book, words.text(), secrecy)?,
        _ => names.pick(words.text())?,
    };
    let (clock, was) = (&mut book.clocks[index].clone(), book.clocks[index].clone());
    clock.is_secret = secrecy.unwrap_or(clock.is_secret);
    (clock.filled, clock.segments) = match change {
        Some(Change::Size(segments)) => (clock.filled.min(segments), segments),
        Some(Change::Set(filled, segments)) => (filled, segments),
        Some(Change::Tick(by)) => {
            let filled = (i64::from(clock.filled) + by).clamp(0, clock.segments.into());
            (u32::try_from(filled).unwrap_or(0), clock.segments)
        }
        Some(Change::Off) | None => (clock.filled, clock.segments),
    };
    let is_off = matches!(change, Some(Change::Off));
    match is_off {
        true => drop(book.clocks.remove(index)),
        false => book.clocks[index] = clock.clone(),
    }
    tell(tx, &was, clock, is_off)
}

/// Leaves a clock's name of `tick alarm by` or `alarm down`, and gives the direction as 1 or -1.
/// `Tick Tock 6` is a new clock, and so is `Count down 6` beside one called Count Orlok.
fn take_tick(words: &mut Words<'_>, names: &Names<usize>) -> Option<i64> {
    let mut name = words.clone();
    let mut ends_with = |keywords: &[&str]| name.len() > 1 && name.eat_last(keywords);
    ends_with(&["by"]);
    let is_down = !ends_with(&["up", "add"]) && ends_with(&["down"]);
    let has_verb = ends_with(&TICKS) || name.len() > 1 && name.eat(&TICKS);
    names.best(name.text()).filter(|(fit, _)| has_verb || *fit == Fit::Exact)?;
    *words = name;
    Some(if is_down { -1 } else { 1 })
}

fn take_secrecy(words: &mut Words<'_>) -> Option<bool> {
    let secret =
        words.len() > 1 && words.eat_last(&[SECRET, "(secret)", "hidden", "secretly", "private"]);
    let open = !secret && words.len() > 1 && words.eat_last(&[REVEAL, "public"]);
    (secret || open).then_some(secret)
}

fn take_change(words: &mut Words<'_>) -> Result<Option<Change>, Refusal> {
    if words.len() > 2 {
        words.eat_last(&["segments"]);
    }
    if words.len() > 1 && words.eat_last(&[OFF, "remove", "delete"]) {
        return Ok(Some(Change::Off));
    }
    let Some(last) = words.last().filter(|word| word.is_numeric()).cloned() else {
        return Ok(None);
    };
    words.cut(words.len() - 1..usize::MAX);
    words.eat_last(&["="]);
    let sign = words.last().filter(|word| word.is_any(&["+", "-"])).map(|word| word.text);
    words.cut(words.len() - usize::from(sign.is_some())..usize::MAX);
    if words.is_empty() {
        refuse!("Name the clock before its number, as in alarm 6.");
    }
    let typed = [sign.unwrap_or_default(), last.text].concat().replace(['−', '–'], "-");
    let segments = |digits: &str| digits.parse().ok().filter(|it| (1..=MAX_SEGMENTS).contains(it));
    let change = match typed.split_once('/') {
        _ if typed.starts_with(['+', '-']) => {
            typed.parse::<i32>().ok().map(|by| Change::Tick(by.into()))
        }
        Some((filled, size)) => segments(size).and_then(|size| {
            Some(Change::Set(filled.parse().ok().filter(|filled| *filled <= size)?, size))
        }),
        None => segments(&typed).map(Change::Size),
    };
    match change {
        Some(change) => Ok(Some(change)),
        None => refuse!(
            "A clock takes 1 to {MAX_SEGMENTS} segments, such as 6, a change such as +1, or 2/6. \
             “{}” is none of those.",
            excerpt(&typed)
        ),
    }
}

/// Adds an empty clock, and gives its place.
fn start(book: &mut Book, typed: &str, secrecy: Option<bool>) -> Result<usize, Refusal> {
    if book.clocks.len() >= MAX_CLOCKS {
        refuse!("There can be {MAX_CLOCKS} clocks at most. Take one off first.");
    }
    if Words::new(typed).iter().any(|word: &Word<'_>| word.is_signed() || word.is(SECRET)) {
        refuse!("Give a clock's name, then one number, and then any “{SECRET}”.");
    }
    let (name, is_secret) = (Unit::clean_name(typed)?, secrecy.unwrap_or(false));
    let clock = ProgressClock { id: book.new_id(), name, filled: 0, segments: 0, is_secret };
    book.clocks.push(clock);
    Ok(book.clocks.len() - 1)
}

fn tell(
    tx: &mut Transaction<'_>,
    was: &ProgressClock,
    now: &ProgressClock,
    is_off: bool,
) -> Result<Done> {
    let (name, is_full) = (&now.name, now.filled == now.segments);
    let is_new = was.segments == 0 || was.is_secret && !now.is_secret;
    tx.reply.heading(match (is_off, is_full, is_new) {
        (true, ..) => format!("The clock {name} is gone"),
        (_, true, _) => format!("⏰ The clock {name} is full"),
        (.., true) if was.segments > 0 => format!("A clock is revealed: {name}"),
        (.., true) => format!("A clock starts: {name}"),
        _ => format!("The clock {name}"),
    });
    if !is_off {
        tx.reply.say(line(now));
    }
    if !is_new && (was.filled, was.segments) != (now.filled, now.segments) {
        tx.reply.small_print(Line::new().faint(format!("It was {}/{}", was.filled, was.segments)));
    }
    if !is_new && now.segments < was.segments && now.filled == was.filled.min(now.segments) {
        let line = CLOCK.with(format!("\"{name}\" {}/{}", now.segments, was.segments));
        tx.reply.small_print(Line::new().faint("Read as its size. To fill that many: ").code(line));
    }
    let typed = CLOCK.with(format!("\"{name}\" +1"));
    let tick = ValidFor::Always.button(&format!("{name} +1"), &typed, &typed);
    let tick = tick.filter(|_| !is_off && !is_full && !name.contains(['"', '“', '”']));
    if now.is_secret {
        tx.conceal_reply()?;
        tx.reply.private_buttons.extend(tick);
        return Ok(Done::secretly(Event::Changed));
    }
    tx.reply.buttons.extend(tick);
    Ok(Done::openly(Event::Changed))
}

/// A clock as a line, for those who may see it.
pub(super) fn line(clock: &ProgressClock) -> Line {
    let ProgressClock { name, filled, segments, is_secret, .. } = clock;
    let drawn = match *segments <= MOST_DRAWN {
        true => {
            "●".repeat(*filled as usize)
                + &"○".repeat(segments.saturating_sub(*filled) as usize)
                + "\u{a0}"
        }
        false => String::new(),
    };
    let line = Line::from("⏱ ").strong(name).text(format_args!(" {drawn}{filled}/{segments}"));
    if *is_secret { Line::new().secret(None, line.faint(" (secret)"), Line::new()) } else { line }
}

fn list(cx: &Context<'_>, typed: &str) -> Result<Answer> {
    let (clocks, mut reply) = (&cx.table.state.book.clocks, Reply::titled("Clocks"));
    let names = names(cx);
    if !typed.is_empty() && names.best(typed).is_none() && cx.is_gm() {
        let why = names.unknown(typed);
        let reason = why.reason().clone().text(" To start one, end with its segments, such as 6.");
        return Err(Refusal::new(reason).into());
    }
    match typed.is_empty() {
        true => reply.extend(names.iter().map(|(index, ..)| line(&clocks[*index]))),
        false => reply.say(line(&clocks[names.pick(typed)?])),
    }
    if names.iter().next().is_none() {
        reply.say(Line::from("None yet. A GM starts one: ").code(CLOCK.with("alarm 6")));
    }
    Ok(Answer::public(reply))
}

/// The places of the clocks that the member may see.
fn names(cx: &Context<'_>) -> Names<usize> {
    let (mut names, clocks) = (Names::new("clock"), cx.table.state.book.clocks.iter().enumerate());
    for (index, clock) in clocks.filter(|(_, clock)| !clock.is_secret || cx.is_gm()) {
        names.push(index, &clock.name, &clock.name);
    }
    names
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let names = names(cx);
    finish_with(text, |head| match head.trim() {
        "" => {
            let tick = if cx.is_gm() { " +1" } else { "" };
            names.iter().map(|(_, name, _)| format!("{name}{tick}")).collect()
        }
        head if head.ends_with(char::is_numeric) => owned(&[SECRET]),
        head if names.best(head).is_some() => owned(&["+1", "+2", "-1", OFF]),
        _ => owned(&["4", "6", "8"]),
    })
}
