//! `/export`: the log as the channel saw it, in Markdown, BBCode or JSON.

mod document;
mod markup;
mod verify;

use volley_rules::{Line, Names, Refusal, counted};

use self::markup::{Markup, People};
pub use self::verify::{MAX_EXPORT, verify};
use crate::command::{Answer, Command};
use crate::completion::{one_of, owned};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::message::File;
use crate::names::{EXPORT, ROLL};
use crate::reply::Reply;
use crate::table::log;
use crate::view::Metered;

/// The most bytes of entries in one file. Discord takes 10 MiB.
const MAX_BYTES: usize = 7 << 20;

/// The most stored bytes that one file is made from. Secret entries add nothing to it.
const MAX_READ: usize = 24 << 20;

const FORMATS: [&str; 3] = ["md", "bbcode", "json"];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(EXPORT, export, "The log as a file")
            .exports()
            .takes("format", "[md or bbcode or json] [before #N]")
            .completes(|_, text| one_of(text, || owned(&FORMATS)))
            .example("format, such as: bbcode")
            .details(
                "It holds only what the channel has seen. BBCode can be pasted into a forum, \
                 and volley verify checks the JSON.",
            ),
    ]
}

fn export(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let mut words = Words::new(text);
    let format = match words.is_empty()
        || words.eat(&["markdown"])
        || words.first().is_some_and(|it| it.is("before"))
    {
        true => FORMATS[0],
        false => Names::of_words("format", FORMATS).pick(words.take(1).text())?,
    };
    let mut last = cx.table.record.counters.entries;
    if words.eat(&["before"]) {
        let Some(before) = log::number(words.take(1).text()) else {
            refuse!("“before” is followed by an entry, such as #14.")
        };
        last = last.min(before.saturating_sub(1));
    }
    words.finish()?;
    if last == 0 {
        return Err(Refusal::new("The log has nothing to export.")
            .with_example(format!("{ROLL} 1d20"))
            .into());
    }

    let people: People =
        cx.profiles()?.into_iter().map(|profile| (profile.id, profile.name)).collect();
    let markup = [("md", Markup::Markdown), ("bbcode", Markup::BbCode)]
        .into_iter()
        .find(|it| it.0 == format)
        .map(|it| it.1);
    let (mut parts, mut size, mut first) = (Vec::new(), 0, last + 1);
    let store = Metered::new(cx.store, MAX_READ);
    let log = cx.through(&store);
    while first > 1 && !store.is_spent() {
        let entry = log.entry(first - 1)?;
        let part = match markup {
            Some(markup) => markup.entry(&entry, &people),
            None => document::entry(&entry, &people)?,
        };
        size += part.len() + 2;
        if size > MAX_BYTES && !parts.is_empty() {
            break;
        }
        parts.push(part);
        first -= 1;
    }
    parts.reverse();
    let (content, extension) = match markup {
        Some(Markup::Markdown) => (Markup::Markdown.document(&parts), "md"),
        Some(Markup::BbCode) => (Markup::BbCode.document(&parts), "bbcode.txt"),
        None => (document::whole(cx, &parts)?, "json"),
    };
    let mut reply = Reply::titled("The log");
    let count = counted(last + 1 - first, "entry");
    reply.say(format!("{count}, #{first} to #{last}, without what is secret."));
    if first > 1 {
        reply.say(
            Line::from("The rest do not fit one file: ")
                .code(format!("{EXPORT} {format} before #{first}")),
        );
    }
    let name = format!("volley-log-{first}-{last}.{extension}");
    reply.files.push(File { name, bytes: content.into_bytes(), alt_text: None });
    Ok(Answer::public(reply))
}
