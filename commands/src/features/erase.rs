//! Erasing a table or a server's data, after confirming.

use volley_rules::{Line, Refusal, Tone};

use crate::command::{Answer, Command, Done};
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::Result;
use crate::grammar::Words;
use crate::keys;
use crate::names::{CommandName, ERASE_SERVER, ERASE_TABLE, EXPORT};
use crate::reply::Reply;
use crate::view::Write;

const CONFIRM: &str = "confirm";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(ERASE_TABLE, table, "Erase all that is stored of this table, for good")
            .access(Access::Gm)
            .takes("confirm", "[confirm]")
            .hint("the word that skips the question, such as: confirm"),
        Command::writes(ERASE_SERVER, server, "Erase all that is stored of this server, for good")
            .access(Access::Manager)
            .takes("confirm", "[confirm]")
            .hint("the word that skips the question, such as: confirm"),
    ]
}

fn table(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    const CONTENTS: &str = "this table's units, fight, settings and log";
    if !is_confirmed(text)? {
        return Ok(ask(tx, ERASE_TABLE, "table", CONTENTS));
    }
    let (place, record) = (&tx.request.place, &tx.table.record);
    let waiting = record.waiting.iter().map(|whom| keys::waiting(place, whom.as_ref()));
    let listings = record.due.map(|due| keys::due(place, due)).into_iter().chain(waiting);
    erase(tx, listings, keys::table(place), CONTENTS)
}

fn server(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    const CONTENTS: &str = "every table, log, pack, sheet and saved roll of this server";
    if !is_confirmed(text)? {
        return Ok(ask(tx, ERASE_SERVER, "server", CONTENTS));
    }
    let prefix = keys::server(&tx.request.place);
    let timers = tx.store.scan(keys::DUE, usize::MAX)?.into_iter().map(|(key, _)| key);
    erase(
        tx,
        timers.filter(|key| keys::due_table(key).starts_with(&prefix)),
        prefix.clone(),
        CONTENTS,
    )
}

fn is_confirmed(text: &str) -> Result<bool, Refusal> {
    let mut words = Words::new(text);
    let confirmed = words.eat(&[CONFIRM]);
    words.finish().map(|()| confirmed)
}

fn ask(cx: &Context<'_>, command: CommandName, what: &str, contents: &str) -> Done {
    let (mut reply, line) =
        (Reply::titled(format!("Erase this {what}'s data?")), command.with(CONFIRM));
    reply.raise_tone(Tone::Refusal);
    reply.say(format!(
        "This erases {contents}, and cannot be undone. {EXPORT} keeps a copy of a log."
    ));
    reply.say(Line::from("To go on: ").code(&line));
    reply.buttons.extend(cx.this_turn().button("Erase for good", &line, &line));
    Answer::private(reply).into()
}

/// Erases all under `prefix`, and the keys elsewhere under which it is listed.
fn erase(
    cx: &Context<'_>,
    listings: impl Iterator<Item = String>,
    prefix: String,
    contents: &str,
) -> Result<Done> {
    let mut reply = Reply::titled("Erased");
    reply.say(format!("{} has erased {contents}.", cx.member()?.name));
    let writes = listings.map(Write::Delete).chain([Write::Erase(prefix)]);
    Ok(Done::Erased(Box::new(Answer::public(reply)), writes.collect()))
}
