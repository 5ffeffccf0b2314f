//! Who runs the table.

use volley_rules::{Line, MemberId, Refusal, Span};

use super::setup;
use crate::refuse;
use crate::run::Context;

const MAX_GMS: usize = 25;

pub(crate) fn add(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let member = cx.mentioned(text)?;
    if member != cx.member()?.id {
        setup::claim_if_unclaimed(cx)?;
    }
    appoint(cx, member, "A new GM")
}

pub(crate) fn remove(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let member = cx.mentioned(text)?;
    if !cx.table.record.gms.contains(&member) {
        return Err(Refusal::new(Line::from(Span::Mention(member)).text(" is not a GM here.")));
    }
    cx.table.record.gms.retain(|gm| *gm != member);
    cx.draft.heading("A GM steps down");
    cx.draft.say(listing(cx));
    Ok(())
}

pub(crate) fn claim(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    let member = cx.member()?;
    appoint(cx, member.id.clone(), &format!("{} claims the table", member.name))
}

pub(crate) fn listing(cx: &Context<'_>) -> Line {
    match cx.table.record.gms.as_slice() {
        [] => Line::from("This table has no GM: whoever starts a fight becomes one."),
        gms => Line::from("GMs: ")
            .then(Line::join(gms.iter().map(|gm| Span::Mention(gm.clone()).into()), ", ")),
    }
}

fn appoint(cx: &mut Context<'_>, member: MemberId, heading: &str) -> Result<(), Refusal> {
    let gms = &mut cx.table.record.gms;
    if !gms.contains(&member) {
        if gms.len() >= MAX_GMS {
            refuse!("A table has at most {MAX_GMS} GMs.");
        }
        gms.push(member);
    }
    cx.draft.heading(heading);
    cx.draft.say(listing(cx));
    Ok(())
}
