//! `/export`: the log as the channel saw it, in Markdown, BBCode or JSON.

mod document;
mod markup;
mod verify;

use std::collections::BTreeMap;

use volley_rules::{Line, MemberId, Names, Refusal, counted};

use self::markup::Markup;
pub use self::verify::{MAX_EXPORT, verify};
use crate::grammar::Words;
use crate::run::{Context, Delivery};
use crate::table::log;
use crate::{File, refuse};

/// The most bytes of entries in one file. Discord takes 10 MiB.
const MAX_BYTES: usize = 7 << 20;

pub(crate) const FORMATS: [&str; 3] = ["md", "bbcode", "json"];

/// Why a pack's or an export's file does not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

impl FileError {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

/// Members' names, for mentions.
type People = BTreeMap<MemberId, String>;

pub(crate) fn export(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Shown;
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
        return Err(Refusal::new("The log has nothing to export.").with_example("/roll 1d20"));
    }

    let people: People =
        cx.profiles()?.into_iter().map(|profile| (profile.id, profile.name)).collect();
    let markup = [("md", Markup::Markdown), ("bbcode", Markup::BbCode)]
        .into_iter()
        .find(|it| it.0 == format)
        .map(|it| it.1);
    let (mut parts, mut size, mut first) = (Vec::new(), 0, last + 1);
    while first > 1 {
        let entry = log::read(cx.store, &cx.request.place, first - 1)?;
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
    cx.draft.heading("The log");
    let count = counted(last + 1 - first, "entry");
    cx.draft.say(format!("{count}, #{first} to #{last}, without what is secret."));
    if first > 1 {
        cx.draft.say(
            Line::from("The rest do not fit one file: ")
                .code(format!("/export {format} before #{first}")),
        );
    }
    let name = format!("volley-log-{first}-{last}.{extension}");
    cx.draft.files.push(File { name, bytes: content.into_bytes(), alt_text: None });
    Ok(())
}
