//! Which tables wait on whom.

use volley_rules::{Line, MemberId, Refusal, Span, Unit};

use super::votes;
use crate::run::{Context, Delivery, tracker};
use crate::table::Table;
use crate::{Place, Write, keys, stored};

const MOST_TABLES: usize = 50;

pub(crate) fn waiting(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let member = &cx.member()?.id;
    let listed = |whom| {
        stored::read_all::<Place>(
            cx.store,
            &keys::all_waiting(&cx.request.place, whom),
            MOST_TABLES,
        )
    };
    let mut places = listed(Some(member))?;
    for place in listed(None)? {
        // A vote waits only on those who have played at its table: others may not see the channel.
        if !places.contains(&place)
            && (place == cx.request.place
                || cx.store.get(&keys::profile(&place, member))?.is_some())
        {
            places.push(place);
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    for place in places {
        let reasons =
            Table::load(&place, cx.store)?.map(|table| reasons(&table, member)).unwrap_or_default();
        let link = Line::from(Span::Channel(place.channel)).text(" ");
        lines.extend((!reasons.is_empty()).then(|| link.then(Line::join(reasons, " · "))));
    }
    cx.draft.heading(if lines.is_empty() {
        "No table is waiting on you"
    } else {
        "Waiting on you"
    });
    cx.draft.extend(lines);
    Ok(())
}

/// Lists the table under each member that it now waits on, and under no other.
pub(crate) fn list(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (place, table) = (&cx.request.place, &cx.table);
    let mut members: Vec<&MemberId> =
        table.state.game.up().into_iter().filter_map(Unit::owner).collect();
    members.extend(&table.record.gms);
    members.retain(|member| !own_reasons(table, member).is_empty());
    let mut now: Vec<Option<MemberId>> = members.into_iter().cloned().map(Some).collect();
    now.extend((table.state.vote.is_some() || table.state.call.is_some()).then_some(None));
    now.sort();
    now.dedup();
    let before = std::mem::replace(&mut cx.table.record.waiting, now.clone());
    let gone = before.iter().filter(|whom| !now.contains(whom));
    cx.writes.extend(gone.map(|whom| Write::Delete(keys::waiting(place, whom.as_ref()))));
    for whom in now.iter().filter(|whom| !before.contains(whom)) {
        cx.writes.push(stored::put(
            keys::waiting(place, whom.as_ref()),
            &Place::new(&place.server, &place.channel),
        )?);
    }
    Ok(())
}

fn reasons(table: &Table, member: &MemberId) -> Vec<Line> {
    let (state, mut reasons) = (&table.state, own_reasons(table, member));
    if state.vote.as_ref().is_some_and(|vote| !vote.tied && !vote.ballots.contains_key(member)) {
        reasons.push("a vote is open".into());
    }
    if state
        .call
        .as_ref()
        .is_some_and(|call| call.answers.iter().all(|it| it.member.as_ref() != Some(member)))
    {
        reasons.push("a call is open".into());
    }
    reasons
}

/// What only this member can do.
fn own_reasons(table: &Table, member: &MemberId) -> Vec<Line> {
    let (state, is_gm) = (&table.state, table.record.gms.contains(member));
    let is_theirs = |unit: &&Unit| match unit.owner().filter(|_| !unit.is_shared()) {
        Some(owner) => owner == member,
        None => is_gm && !votes::is_deciding(state, unit.id()),
    };
    let up: Vec<&str> = state.game.up().into_iter().filter(is_theirs).map(Unit::name).collect();
    let mut reasons: Vec<Line> = Vec::new();
    if !up.is_empty() {
        reasons.push(
            Line::from("Up: ")
                .strong(crate::shortened(&up.join(", "), 80))
                .then(tracker::timing(table)),
        );
    }
    if is_gm && state.pause.is_some() {
        reasons.push("the fight is paused".into());
    }
    let lacks_foes = |unit: &&Unit| state.game.foes(unit).is_empty();
    if is_gm && state.game.up().iter().any(lacks_foes) {
        reasons.push("no foe is on the field: add one, or bring in a reserve".into());
    }
    if is_gm && state.vote.as_ref().is_some_and(|vote| vote.tied) {
        reasons.push("a tied vote needs your choice".into());
    }
    reasons
}
