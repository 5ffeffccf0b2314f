//! Which tables wait on whom.

use volley_rules::{Line, MemberId, Span, Unit};

use super::screen::{self, Pages};
use super::tracker;
use crate::command::{Answer, Command};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::names::WAITING;
use crate::request::Place;
use crate::table::Table;
use crate::text::shortened;
use crate::view::Write;
use crate::{keys, stored};

const MOST_TABLES: usize = 50;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(WAITING, waiting, "Every table in this server that waits on you")
            .takes_page(),
    ]
}

fn waiting(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (member, page) = (&cx.member()?.id, screen::page_alone(text)?);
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
        let reasons = cx
            .tables
            .load(&place, cx.store)?
            .map(|stored| reasons(&stored.table, member))
            .unwrap_or_default();
        let link = Line::from(Span::Channel(place.channel)).text(" ");
        lines.extend((!reasons.is_empty()).then(|| link.then(Line::join(reasons, " · "))));
    }
    let title = if lines.is_empty() { "No table is waiting on you" } else { "Waiting on you" };
    Ok(Answer::private(Pages::new(title, WAITING, lines, &cx.viewer()).show(page)))
}

/// Lists the table under each member that it now waits on, and under no other.
pub(crate) fn update_index(tx: &mut Transaction<'_>) -> Result<()> {
    let (place, table) = (&tx.cx.request.place, &tx.cx.table);
    let mut members: Vec<&MemberId> =
        table.state.game.up().into_iter().filter_map(Unit::owner).collect();
    members.extend(&table.record.gms);
    members.retain(|member| own_reasons(table, member).next().is_some());
    let mut now: Vec<Option<MemberId>> = members.into_iter().cloned().map(Some).collect();
    now.extend((!table.state.votes.is_empty() || table.state.call.is_some()).then_some(None));
    now.sort();
    now.dedup();
    let before = std::mem::replace(&mut tx.table.record.waiting, now.clone());
    let gone = before.iter().filter(|whom| !now.contains(whom));
    tx.writes.extend(gone.map(|whom| Write::Delete(keys::waiting(place, whom.as_ref()))));
    for whom in now.iter().filter(|whom| !before.contains(whom)) {
        tx.writes.push(stored::put(
            keys::waiting(place, whom.as_ref()),
            &Place::new(&place.server, &place.channel),
        )?);
    }
    Ok(())
}

fn reasons(table: &Table, member: &MemberId) -> Vec<Line> {
    let state = &table.state;
    let mut reasons: Vec<Line> =
        own_reasons(table, member).map(|reason| reason.line(table)).collect();
    match state.votes.iter().filter(|it| !it.tied && !it.ballots.contains_key(member)).count() {
        0 => {}
        1 => reasons.push("a vote is open".into()),
        several => reasons.push(format!("{several} votes are open").into()),
    }
    if state.call.as_ref().is_some_and(|call| call.waits_on(member, &state.game)) {
        reasons.push("a call is open".into());
    }
    reasons
}

/// What only this member can do.
fn own_reasons<'t>(
    table: &'t Table,
    member: &MemberId,
) -> impl Iterator<Item = Reason<'t>> + use<'t> {
    let (state, is_gm) = (&table.state, table.record.gms.contains(member));
    let is_theirs = |unit: &&Unit| match unit.owner().filter(|_| !unit.is_shared()) {
        Some(owner) => owner == member,
        None => is_gm && !state.is_deciding(unit.id()),
    };
    let up: Vec<&str> = state.game.up().into_iter().filter(is_theirs).map(Unit::name).collect();
    let lacks_foes = |unit: &&Unit| state.game.foes(unit).is_empty();
    let reasons = [
        (!up.is_empty()).then_some(Reason::Up(up)),
        (is_gm && state.pause.is_some()).then_some(Reason::Paused),
        (is_gm && state.game.up().iter().any(lacks_foes)).then_some(Reason::NoFoe),
        (is_gm && state.votes.iter().any(|vote| vote.tied)).then_some(Reason::Tie),
    ];
    reasons.into_iter().flatten()
}

enum Reason<'t> {
    /// The names of their units that are up.
    Up(Vec<&'t str>),
    Paused,
    NoFoe,
    Tie,
}

impl Reason<'_> {
    fn line(self, table: &Table) -> Line {
        match self {
            Self::Up(names) => Line::from("Up: ")
                .strong(shortened(&names.join(", "), 80))
                .then(tracker::and_timing(table)),
            Self::Paused => "the fight is paused".into(),
            Self::NoFoe => "no foe is on the field: add one, or bring in a reserve".into(),
            Self::Tie => "a tied vote needs your choice".into(),
        }
    }
}
