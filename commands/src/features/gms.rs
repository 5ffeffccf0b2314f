//! Who runs the table.

use volley_rules::{Line, MemberId, Refusal, Span};

use crate::command::{Command, Done, Event};
use crate::completion::any_member;
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::names::{GM_ADD, GM_CLAIM, GM_REMOVE};
use crate::table::traces::former_member;

const MAX_GMS: usize = 25;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(GM_ADD, add, "Share the table with another GM")
            .access(Access::Gm)
            .takes("member", "@MEMBER")
            .completes(any_member)
            .example("member, such as: @ann"),
        Command::writes(GM_REMOVE, remove, "Take a GM off the table")
            .access(Access::Gm)
            .takes("member", "@MEMBER")
            .completes(any_member)
            .example("member, such as: @ann"),
        Command::writes(GM_CLAIM, claim, "Become a GM of this table").access(Access::Manager),
    ]
}

fn add(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let member = tx.mentioned(text)?;
    if member != tx.member()?.id {
        claim_if_unclaimed(tx)?;
    }
    appoint(tx, member, "A new GM")
}

fn remove(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let member = tx.mentioned(text)?;
    if !tx.table.record.gms.contains(&member) {
        return Err(
            Refusal::new(Line::from(Span::Mention(member)).text(" is not a GM here.")).into()
        );
    }
    tx.table.record.gms.retain(|gm| *gm != member);
    tx.reply.heading("A GM steps down");
    tx.reply.say(listing(tx));
    Ok(Done::openly(Event::Changed))
}

fn claim(tx: &mut Transaction<'_>, _: &str) -> Result<Done> {
    let member = tx.member()?;
    appoint(tx, member.id.clone(), &format!("{} claims the table", member.name))
}

pub(crate) fn listing(cx: &Context<'_>) -> Line {
    match cx.table.record.gms.as_slice() {
        [] => Line::from("This table has no GM: whoever starts a fight becomes one."),
        _ if cx.table.record.living_gms().next().is_none() => {
            Line::from("This table's GM has left. Someone with Manage Server can use ")
                .code(GM_CLAIM)
                .text(".")
        }
        gms => Line::from("GMs: ")
            .then(Line::join(gms.iter().map(|gm| Span::Mention(gm.clone()).into()), ", ")),
    }
}

/// Makes the member GM of a table that has none, and says so.
pub(crate) fn claim_if_unclaimed(tx: &mut Transaction<'_>) -> Result<Option<Line>, Refusal> {
    if !tx.may_start() || tx.table.record.living_gms().next().is_some() {
        return Ok(None);
    }
    let member = tx.member()?;
    tx.table.record.gms = vec![member.id.clone()];
    Ok(Some(Line::new().strong(&member.name).text(" is this table's GM.")))
}

/// Mentions and pings every GM, as the subject of a sentence.
pub(crate) fn ping_all(tx: &mut Transaction<'_>) -> Line {
    let gms: Vec<Line> =
        tx.cx.table.record.living_gms().map(|gm| tx.reply.ping(gm).into()).collect();
    if gms.is_empty() { Line::from("A GM") } else { Line::join(gms, " or ") }
}

fn appoint(tx: &mut Transaction<'_>, member: MemberId, heading: &str) -> Result<Done> {
    let gms = &mut tx.table.record.gms;
    gms.retain(|gm| *gm != former_member());
    if !gms.contains(&member) {
        if gms.len() >= MAX_GMS {
            refuse!("A table has at most {MAX_GMS} GMs.");
        }
        gms.push(member);
    }
    tx.reply.heading(heading);
    tx.reply.say(listing(tx));
    Ok(Done::openly(Event::Changed))
}
