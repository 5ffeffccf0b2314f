//! `/export`: the log as the channel saw it, in Markdown, BBCode or JSON.

mod bookmark;
mod document;
mod markup;
mod range;
mod story;
mod verify;

use volley_rules::{Line, Names, Refusal, Viewer, counted};

use self::markup::{Markup, People};
use self::range::Limit;
pub use self::verify::{MAX_EXPORT, verify};
use crate::command::{Answer, Command};
use crate::completion::{finish_with, owned};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::message::File;
use crate::names::{EXPORT, ROLL};
use crate::outcome::Completion;
use crate::reply::Reply;
use crate::view::Metered;

/// The most bytes of entries in one file. Discord takes 10 MiB.
const MAX_BYTES: usize = 7 << 20;

/// The most stored bytes that one file is made from. Secret entries add nothing to it.
const MAX_READ: usize = 24 << 20;

/// The most words such as `fight` in one export. Each may be a search of the log.
const MOST_LIMITS: usize = 3;

const FORMATS: [&str; 3] = ["md", "bbcode", "json"];

const STORY: &str = "story";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(EXPORT, export, "The log as a file")
            .exports()
            .takes(
                "format",
                "[md or bbcode or json] [story] [new or fight or round N or last N or from #N or \
                 #N-#N or before #N]",
            )
            .completes(complete)
            .checked_by(|cx, text| Wanted::read(cx, text).map(drop))
            .example("format and part, such as: bbcode")
            .details(
                "It holds only what the channel has seen. BBCode can be pasted into a forum, \
                 and volley verify checks the JSON. With story it has only prose, results and \
                 tallies, and new is what came after your last export.",
            ),
    ]
}

/// What the text of an export asks for.
struct Wanted {
    format: &'static str,
    is_story: bool,
    limits: Vec<Limit>,
}

impl Wanted {
    fn read(cx: &Context<'_>, text: &str) -> Result<Self> {
        let (mut words, mut format) = (Words::new(text), None);
        let (mut is_story, mut limits) = (false, Vec::new());
        while let Some(word) = words.first().cloned() {
            let more = range::take(&mut words)?;
            if !more.is_empty() {
                limits.extend(more);
            } else if words.eat(&[STORY]) {
                is_story = true;
            } else if let Some(slip) = word.as_slip_for(&[&range::WORDS[..], &[STORY]].concat()) {
                return Err(slip.into());
            } else if format.is_some() {
                words.finish()?;
            } else if words.eat(&["forum"]) {
                format = Some(FORMATS[1]);
            } else if words.eat(&["markdown"]) {
                format = Some(FORMATS[0]);
            } else {
                format = Some(Names::of_words("format", FORMATS).pick(words.take(1).text())?);
            }
        }
        if limits.len() > MOST_LIMITS {
            refuse!("An export takes at most {MOST_LIMITS} limits, such as fight last 5.");
        }
        if is_story && format == Some("json") {
            refuse!(
                "A story is md or bbcode. The JSON keeps every entry, so that it can be verified."
            );
        }
        if cx.table.record.counters.entries == 0 {
            let refusal = Refusal::new("The log has nothing to export.");
            return Err(refusal.with_example(format!("{ROLL} 1d20")).into());
        }
        Ok(Self { format: format.unwrap_or(FORMATS[0]), is_story, limits })
    }

    fn markup(&self) -> Option<Markup> {
        let markups = [("md", Markup::Markdown), ("bbcode", Markup::BbCode)];
        markups.into_iter().find(|(format, _)| *format == self.format).map(|(_, markup)| markup)
    }

    /// How many entries it may show.
    fn most(&self) -> u64 {
        let count = |limit: &Limit| if let Limit::Last(count) = limit { *count } else { u64::MAX };
        self.limits.iter().map(count).min().unwrap_or(u64::MAX)
    }
}

fn export(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let wanted = Wanted::read(cx, text)?;
    let (start, last) = range::find(cx, &wanted.limits)?.into_inner();
    let people: People =
        cx.profiles()?.into_iter().map(|profile| (profile.id, profile.name)).collect();
    let (mut parts, mut size, mut first, mut left) = (Vec::new(), 0, last + 1, wanted.most());
    let store = Metered::new(cx.store, MAX_READ);
    let log = cx.through(&store);
    while first > start && left > 0 && !store.is_spent() {
        let entry = log.entry(first - 1)?;
        let part = match wanted.markup() {
            Some(markup) if wanted.is_story => markup.paragraph(story::lines(&entry), &people),
            Some(markup) => markup.entry(&entry, &people),
            None => document::entry(&entry, &people)?,
        };
        size += part.len() + 2;
        if size > MAX_BYTES && !parts.is_empty() {
            break;
        }
        left -= u64::from(!part.is_empty() && entry.is_seen_by(&Viewer::Public));
        parts.push(part);
        first -= 1;
    }
    parts.reverse();
    let content = match wanted.markup() {
        Some(_) if wanted.is_story => parts.concat().trim_start().to_owned(),
        Some(markup) => markup.document(&parts),
        None => document::whole(cx, &parts)?,
    };
    if content.is_empty() {
        refuse!("There is no story in #{first} to #{last}: it is all housekeeping.");
    }
    let (title, kind, without) = match wanted.is_story {
        true => ("The story", STORY, "commands, housekeeping or "),
        false => ("The log", "log", ""),
    };
    let mut reply = Reply::titled(title);
    let count = counted(last + 1 - first, "entry");
    reply.say(format!("{count}, #{first} to #{last}, without {without}what is secret."));
    if first > start && left > 0 {
        let story = if wanted.is_story { " story" } else { "" };
        let from = if start > 1 { format!(" from #{start}") } else { String::new() };
        let rest = format!("{EXPORT} {}{story}{from} before #{first}", wanted.format);
        reply.say(Line::from("The rest do not fit one file: ").code(rest));
    }
    let extension = if wanted.format == "bbcode" { "bbcode.txt" } else { wanted.format };
    let name = format!("volley-{kind}-{first}-{last}.{extension}");
    reply.small_print(Line::new().faint(&name));
    reply.files.push(File { name, bytes: content.into_bytes(), alt_text: None });
    Ok(Answer { exported: Some(last), ..Answer::public(reply) })
}

/// A format, then `story`, then a part of the log that there is.
fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let (end, round) = (cx.table.record.counters.entries, cx.game().round());
    finish_with(text, |head| {
        let words: Vec<&str> = head.split_whitespace().collect();
        if !words.iter().all(|word| FORMATS.contains(word) || *word == STORY) {
            return Vec::new();
        }
        let mut next = if words.is_empty() { owned(&FORMATS) } else { Vec::new() };
        next.extend((!words.contains(&STORY)).then(|| STORY.to_owned()));
        next.extend(
            bookmark::read(cx.request, cx.store)
                .is_ok_and(|seen| seen < end)
                .then(|| "new".to_owned()),
        );
        next.push("last 5".to_owned());
        next.extend(cx.game().has_fight().then(|| "fight".to_owned()));
        next.extend((round > 1).then(|| format!("round {}", round - 1)));
        next
    })
}
