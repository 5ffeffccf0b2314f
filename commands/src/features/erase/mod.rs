//! Erasing a table, a server's data or a member's, after confirming.

mod aliases;
mod draft;
mod job;
mod present;

use volley_rules::{Line, MemberId, Refusal, Tone};

use self::job::Job;
use crate::command::{Answer, Command, Done};
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::Result;
use crate::grammar::Words;
use crate::keys;
use crate::names::{CommandName, ERASE_ME, ERASE_SERVER, ERASE_TABLE, EXPORT, GM_CLAIM};
use crate::reply::{Reply, ValidFor};
use crate::request::Place;
use crate::view::{View, ViewError, Write};

const CONFIRM: &str = "confirm";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(ERASE_ME, me, "Erase what is stored of you in this server, for good")
            .takes("confirm", "[confirm]")
            .hint("the word that skips the question, such as: confirm")
            .details(
                "It deletes your sheets, saved rolls, orders and ballots, and takes your name and \
                 id off units, GM lists and the log. The entries themselves stay.",
            ),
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
    let writes = listings.map(Write::Delete).chain([Write::Erase(keys::table(place))]);
    let campaign = tx.campaign.as_ref().map(|it| it.erasure(tx.shelf())).transpose()?;
    erased(tx, writes.chain(campaign).collect(), CONTENTS)
}

fn server(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    const CONTENTS: &str = "every table, log, pack, sheet and saved roll of this server";
    if !is_confirmed(text)? {
        return Ok(ask(tx, ERASE_SERVER, "server", CONTENTS));
    }
    erased(tx, whole_server(&tx.request.place, tx.store)?, CONTENTS)
}

fn me(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let member = tx.member()?;
    let is_direct = tx.request.place.is_direct_with(&member.id);
    if !is_confirmed(text)? {
        return Ok(ask_member(is_direct));
    }
    let (writes, is_done) = start_member(tx, &member.id, Some(&member.name))?;
    let mut reply = Reply::titled("Erased");
    reply.say(match is_direct {
        true => "All that Volley stored of this conversation is gone.",
        false => {
            "Your sheets, saved rolls, orders and ballots in this server are gone, and the log \
                  says “Someone” where it named you."
        }
    });
    if !is_done {
        reply.say("There is a lot to go through, so the rest follows in the background.");
    }
    reply.say("Messages that were posted stay. If you play again, Volley stores that anew.");
    // A post would name the member, and be stored until it is sent.
    Ok(Done::Erased(Box::new(Answer::private(reply)), writes))
}

/// The writes that erase all of a server.
pub(crate) fn whole_server(place: &Place, store: &dyn View) -> Result<Vec<Write>, ViewError> {
    let prefix = keys::server(place);
    let timers = store.scan(keys::DUE, usize::MAX)?.into_iter().map(|(key, _)| key);
    let timers = timers.filter(|key| keys::due_table(key).starts_with(&prefix));
    Ok(timers.map(Write::Delete).chain([Write::Erase(prefix.clone())]).collect())
}

/// The first step of erasing a member from the server of `cx`, and whether it is the last.
pub(crate) fn start_member(
    cx: &Context<'_>,
    member: &MemberId,
    name: Option<&str>,
) -> Result<(Vec<Write>, bool)> {
    // Every key of a direct message has the member's id in it, and no one else plays there.
    match cx.request.place.is_direct_with(member) {
        true => Ok((whole_server(&cx.request.place, cx.store)?, true)),
        false => Job::start(cx, member, name),
    }
}

/// The next step of an erasure in the server of `cx`. It is empty if none is under way.
pub(crate) fn next_step(cx: &Context<'_>) -> Result<Vec<Write>> {
    Job::unfinished(cx)?.map_or(Ok(Vec::new()), |mut job| job.step(cx))
}

fn ask_member(is_direct: bool) -> Done {
    let (mut reply, line) = (Reply::titled("Erase your data?"), ERASE_ME.with(CONFIRM));
    reply.raise_tone(Tone::Refusal);
    if is_direct {
        reply.say("This erases all of this conversation's units, log, sheets and saved rolls.");
    } else {
        reply.say(
            "This deletes your sheets, saved rolls, orders and ballots in this server, and takes \
             your name and id off its units, GM lists and logs. Your units go to the GM.",
        );
        reply.say(
            Line::from("Where you are the only GM, someone with Manage Server takes over with ")
                .code(GM_CLAIM)
                .text("."),
        );
    }
    reply.say("It cannot be undone. Each server, and your direct messages, is erased on its own.");
    reply.spell_buttons(Line::from("To go on: ").code(&line));
    reply.buttons.extend(ValidFor::Always.button("Erase me for good", &line, &line));
    Answer::private(reply).into()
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
    reply.spell_buttons(Line::from("To go on: ").code(&line));
    reply.buttons.extend(cx.this_turn().button("Erase for good", &line, &line));
    Answer::private(reply).into()
}

fn erased(cx: &Context<'_>, writes: Vec<Write>, contents: &str) -> Result<Done> {
    let mut reply = Reply::titled("Erased");
    reply.say(format!("{} has erased {contents}.", cx.member()?.name));
    Ok(Done::Erased(Box::new(Answer::public(reply)), writes))
}
