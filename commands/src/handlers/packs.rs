//! A server's homebrew.

use volley_rules::{Line, Names, Pack, Refusal};

use crate::run::{Context, Delivery};
use crate::{File, Write, keys, pack_file, refuse, stored};

const MAX_PACKS: usize = 20;

pub(crate) fn import(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    let Some((file, bytes)) = &cx.request.file else { refuse!("Attach the pack's TOML file.") };
    let (pack, source) = match pack_file::read(bytes, &cx.library()?) {
        Ok(read) => read,
        Err(error) => refuse!("Nothing was imported. {}: {error}", crate::excerpt(file)),
    };
    let (place, name, mut names) = (&cx.request.place, pack.name().to_owned(), cx.pack_names()?);
    let replaces = names.contains(&name);
    if replaces {
        // It must not lean on the copy that it replaces.
        if let Err(error) = pack_file::read(bytes, &cx.library_without(&name)?) {
            refuse!("Nothing was imported. {}: {error}", crate::excerpt(file));
        }
    } else if names.len() == MAX_PACKS {
        return Err(Refusal::new(format!("A server has at most {MAX_PACKS} packs."))
            .with_example("/pack list"));
    } else {
        names.push(name.clone());
    }
    cx.writes.push(stored::put(keys::pack(place, &name), &pack)?);
    cx.writes.push(stored::put(keys::pack_source(place, &name), &source)?);
    cx.writes.push(stored::put(keys::pack_names(place), &names)?);
    cx.draft.heading(if replaces { "Pack replaced" } else { "Pack imported" });
    cx.draft.say(pack_file::summary(&pack));
    // Discord would show the file to everyone beside a public reply.
    cx.confide();
    cx.draft.heading("New homebrew");
    cx.draft.say(Line::from("This server now has the pack ").strong(name).text("."));
    Ok(())
}

pub(crate) fn list(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    cx.draft.heading("Packs");
    for name in cx.pack_names()? {
        let pack: Option<Pack> = stored::read(cx.store, &keys::pack(&cx.request.place, &name))?;
        cx.draft.extend(pack.map(|pack| pack_file::summary(&pack).into()));
    }
    let built_in: Vec<&str> = cx.referee.sources.iter().map(|(name, _)| name.as_str()).collect();
    cx.draft.say(Line::new().faint(format!("Built in: {}", built_in.join(", "))));
    Ok(())
}

pub(crate) fn export(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let name = names(cx, true)?.pick(text)?;
    let own: Option<String> = stored::read(cx.store, &keys::pack_source(&cx.request.place, &name))?;
    if own.is_some() && !cx.member()?.manages_server {
        cx.require_gm("export this server's homebrew")?;
    }
    let built_in = || {
        cx.referee.sources.iter().find(|(known, _)| *known == name).map(|(_, text)| text.clone())
    };
    let bytes = own.or_else(built_in).unwrap_or_default().into_bytes();
    let stem: String =
        name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect();
    cx.draft.heading(format!("The pack {name}"));
    cx.draft.say(Line::from("Edit it, and bring it back with ").code("/pack import").text("."));
    cx.draft.files.push(File { name: format!("{stem}.toml"), bytes, alt_text: None });
    Ok(())
}

pub(crate) fn remove(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (place, name) = (&cx.request.place, names(cx, false)?.pick(text)?);
    let mut kept = cx.pack_names()?;
    kept.retain(|other| *other != name);
    cx.writes
        .extend([keys::pack(place, &name), keys::pack_source(place, &name)].map(Write::Delete));
    cx.writes.push(stored::put(keys::pack_names(place), &kept)?);
    cx.draft.heading(format!("Pack {name} removed"));
    cx.draft.say("Units already at a table keep what they have.");
    Ok(())
}

pub(crate) fn names(cx: &Context<'_>, with_built_in: bool) -> Result<Names<String>, Refusal> {
    let mut names = Names::new(if with_built_in { "pack" } else { "homebrew pack" });
    let built_in =
        cx.referee.sources.iter().filter(|_| with_built_in).map(|(name, _)| name.clone());
    cx.pack_names()?
        .into_iter()
        .chain(built_in)
        .for_each(|name| names.add(name.clone(), &name, &name));
    Ok(names)
}
