//! A server's own packs.

use volley_rules::{Line, Names, Pack, Refusal};

use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{ids, one_of};
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::import::Destination;
use crate::message::File;
use crate::names::{PACK_EXPORT, PACK_IMPORT, PACK_LIST, PACK_REMOVE};
use crate::outcome::Completion;
use crate::pack_file::{Read, Unreadable};
use crate::packs::EncodedPack;
use crate::reply::Reply;
use crate::request::MAX_FILE;
use crate::view::Write;
use crate::{keys, pack_file, stored};

const MAX_PACKS: usize = 20;

/// What a server's packs may store once one of them is large, so that they stay decoded in memory.
const MAX_STORED: usize = 6 << 20;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(
            PACK_IMPORT,
            import,
            "Add a pack, a spreadsheet or monsters to this server",
        )
        .access(Access::Manager)
        .takes("system", "[SYSTEM]")
        .completes(complete_system)
        .checked_by(|cx, text| Ok(cx.library()?.system(text).map(drop)?))
        .hint("only for a spreadsheet, its system, such as: opposed")
        .imports()
        .form(
            "Paste homebrew",
            "Stat blocks, rows of a spreadsheet, or a pack",
            "Bog Lurker\nLarge monstrosity\nArmor Class 13\nHit Points 45 (6d10 + 12)\n…",
        )
        .details(
            "Attach a pack, a CSV, stat blocks or monsters in JSON. With no file, it opens a \
                 form to paste into. A pack of the same name is replaced. Units already at a table \
                 keep what they have.",
        ),
        Command::reads(PACK_LIST, list, "This server's packs")
            .takes_page()
            .checked_by(|_, text| Ok(screen::page_alone(text).map(drop)?)),
        Command::reads(PACK_EXPORT, export, "A pack's file, to edit or to copy from")
            .exports()
            .access(Access::Starter)
            .takes("name", "NAME")
            .completes(complete_name)
            .example("name of a pack, such as: titan"),
        Command::writes(PACK_REMOVE, remove, "Remove one of this server's packs")
            .access(Access::Manager)
            .takes("name", "NAME")
            .completes(complete_name)
            .checked_by(|cx, text| own_name(cx, text).map(drop))
            .example("name of a pack, such as: my-pack"),
    ]
}

fn import(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let request = tx.request;
    let Some(file) = &request.file else {
        refuse!("Attach a file: a pack, a spreadsheet, stat blocks or monsters in JSON.")
    };
    let library = tx.library()?;
    let named = (!text.is_empty()).then(|| library.system(text)).transpose()?;
    // A fight may be playing on with an older version of its system than the server has.
    let played = library.system(tx.game().rules().id()).ok().filter(|_| !tx.game().is_untouched());
    let Read { pack, source, remarks } =
        pack_file::read((&file.name, &file.bytes), Destination { named, played }, &library)
            .map_err(|error| error.refusal(&file.name))?;
    let (place, name) = (&request.place, pack.name());
    let mut packs = EncodedPack::all(place, tx.store)?;
    let stored = EncodedPack { name: name.to_owned(), bytes: stored::encode(&pack)? };
    tx.writes.push(Write::Put(keys::pack(place, name), stored.bytes.clone()));
    tx.put(keys::pack_source(place, name), &source)?;
    match packs.iter().position(|old| old.name == name) {
        Some(index) => {
            // It must not lean on the copy that it replaces.
            let others = tx.packs.with(packs.iter().filter(|old| old.name != name))?;
            Pack::parse(&source, &others).map_err(|it| Unreadable::Pack(it).refusal(&file.name))?;
            packs[index] = stored;
            tx.reply.heading("Pack replaced");
        }
        None if packs.len() >= MAX_PACKS => {
            let refusal = Refusal::new(format!("A server has at most {MAX_PACKS} packs."));
            return Err(refusal.with_example(PACK_LIST).into());
        }
        None => {
            packs.push(stored);
            tx.reply.heading("Pack imported");
        }
    }
    let stored: usize = packs.iter().map(|pack| pack.bytes.len()).sum();
    if source.len() > MAX_FILE && stored > MAX_STORED {
        let most =
            format!("A server's packs hold at most {} MiB. Remove one first.", MAX_STORED >> 20);
        return Err(Refusal::new(most).with_example(PACK_LIST).into());
    }
    tx.writes.extend(EncodedPack::index(place, &packs)?);
    tx.reply.say(pack_file::summary(&pack));
    tx.reply.extend(remarks.into_iter().map(Line::from));
    let playing = tx.game().rules();
    if tx.game().has_fight() && playing.is_from_file() && playing.id() == name {
        tx.reply
            .say("The fight here keeps the rules that it started with. The next has the new ones.");
    }
    // Discord would show the file to everyone beside a public reply.
    tx.conceal_reply()?;
    tx.reply.heading("New homebrew");
    tx.reply.say(Line::from("This server now has the pack ").strong(name).text("."));
    Ok(Done::secretly(Event::Changed))
}

fn list(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (page, mut lines) = (screen::page_alone(text)?, Vec::new());
    for pack in EncodedPack::all(&cx.request.place, cx.store)? {
        lines.push(pack_file::summary(&pack.decode(&cx.library()?)?).into());
    }
    let built_in: Vec<&str> = cx.packs.sources.iter().map(|source| source.name.as_str()).collect();
    lines.push(Line::new().faint(format!("Built in: {}", built_in.join(", "))));
    Ok(Answer::private(Pages::new("Packs", PACK_LIST, lines, &cx.viewer()).show(page)))
}

fn export(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let name = all_names(cx)?.pick(text)?;
    let own: Option<String> = stored::read(cx.store, &keys::pack_source(&cx.request.place, &name))?;
    if own.is_some() && !cx.member()?.manages_server {
        cx.require_gm("export this server's homebrew")?;
    }
    let built_in = || {
        cx.packs.sources.iter().find(|source| source.name == name).map(|source| source.text.clone())
    };
    let bytes = own.or_else(built_in).unwrap_or_default().into_bytes();
    let stem: String =
        name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect();
    let mut reply = Reply::titled(format!("The pack {name}"));
    reply.say(Line::from("Edit it, and bring it back with ").code(PACK_IMPORT).text("."));
    reply.files.push(File { name: format!("{stem}.toml"), bytes, alt_text: None });
    Ok(Answer::private(reply))
}

fn remove(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let place = &tx.cx.request.place;
    let name = own_name(tx, text)?;
    let mut kept = EncodedPack::all(place, tx.store)?;
    kept.retain(|pack| pack.name != name);
    tx.writes
        .extend([keys::pack(place, &name), keys::pack_source(place, &name)].map(Write::Delete));
    tx.writes.extend(EncodedPack::index(place, &kept)?);
    tx.reply.heading(format!("Pack {name} removed"));
    tx.reply.say("Units already at a table keep what they have.");
    Ok(Done::openly(Event::Changed))
}

fn own_name(cx: &Context<'_>, text: &str) -> Result<String> {
    Ok(names("homebrew pack", EncodedPack::names(&cx.request.place, cx.store)?).pick(text)?)
}

fn complete_system(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || cx.library().map(|it| ids(&it.systems_by_name())).unwrap_or_default())
}

fn complete_name(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || all_names(cx).map(|names| ids(&names)).unwrap_or_default())
}

/// The server's packs, and the built-in ones.
fn all_names(cx: &Context<'_>) -> Result<Names<String>> {
    let built_in = cx.packs.sources.iter().map(|source| source.name.clone());
    Ok(names("pack", EncodedPack::names(&cx.request.place, cx.store)?.into_iter().chain(built_in)))
}

fn names(noun: &'static str, packs: impl IntoIterator<Item = String>) -> Names<String> {
    let mut names = Names::new(noun);
    packs.into_iter().for_each(|name| names.add(name.clone(), &name, &name));
    names
}
