//! Calling on whoever must act next, in words that make sense in a notification.

use volley_rules::internal::listed;
use volley_rules::{Line, MemberId, Side, Span, Unit, Viewer};

use super::tracker;
use crate::context::Transaction;
use crate::table::sight;

/// With more players up than this, they share one line.
const MOST_LINES: usize = 6;

/// Tells each player whose unit has fallen.
pub(crate) fn tell_of_falls(tx: &mut Transaction<'_>) {
    let Transaction { cx, reply, progress, .. } = tx;
    let asker = cx.request.member.as_ref().map(|member| &member.id);
    progress.fallen.sort_unstable();
    progress.fallen.dedup();
    for unit in progress.fallen.iter().filter_map(|id| sight::unit(cx.game(), *id, &Viewer::Public))
    {
        if let Some(owner) = unit.owner().filter(|owner| Some(*owner) != asker) {
            let line = Line::from(reply.ping(owner)).text(" ").strong(unit.name());
            reply.alert(line.text(" has fallen"));
        }
    }
}

/// Says who is up. Each player whose turn has just begun is pinged, and so are the GMs where it
/// falls to them. Whoever brought it about is here already.
///
/// Play that `has_carried_on` by itself may have stopped at a unit that has only now lost its player.
pub(crate) fn tell_who_is_up(tx: &mut Transaction<'_>, has_carried_on: bool) {
    let Transaction { cx, reply, progress, .. } = tx;
    if cx.game().has_no_turns() {
        return;
    }
    let asker = cx.request.member.as_ref().map(|member| &member.id);
    let (mut players, mut for_gms, mut others): (Vec<(&MemberId, &Unit)>, Vec<&Unit>, Vec<&Unit>) =
        Default::default();
    let calls_gms = !cx.is_gm() && cx.table.record.living_gms().next().is_some();
    for unit in cx.game().up() {
        let is_news = progress.turns_begun.contains(&unit.id());
        let waits_for_gm = match unit.is_automatic() {
            true => is_news && !cx.table.enemies_play_themselves(),
            false => (is_news || has_carried_on) && !cx.table.state.is_deciding(unit.id()),
        };
        match unit.owner().filter(|_| !unit.is_shared()) {
            Some(owner) if is_news && Some(owner) != asker => players.push((owner, unit)),
            None if waits_for_gm && calls_gms => for_gms.push(unit),
            _ => others.push(unit),
        }
    }
    let mut lines: Vec<Line> = Vec::new();
    if players.len() > MOST_LINES {
        let mentions = players.iter().map(|(owner, _)| reply.ping(owner).into());
        lines.push(Line::join(mentions, " ").text(" your turn"));
    } else {
        for (owner, unit) in players {
            lines.push(your_turn(reply.ping(owner), unit));
        }
    }
    // The fight goes on past its last foe's fall only while more are to come.
    let foes = || sight::side(cx.game(), Side::Enemies, &Viewer::Public);
    let is_field_clear = calls_gms
        && !progress.fallen.is_empty()
        && cx.game().is_running()
        && foes().iter().any(|foe| progress.fallen.contains(&foe.id()))
        && !foes().into_iter().any(Unit::is_active);
    if is_field_clear || !for_gms.is_empty() {
        let gms = Line::join(cx.table.record.living_gms().map(|gm| reply.ping(gm).into()), " ");
        lines.push(match for_gms.iter().all(|unit| unit.is_automatic()) {
            _ if for_gms.is_empty() => gms.text(" no foe is left on the field"),
            true => gms.text(" the enemies are up: ").strong(names(&for_gms)),
            false => gms.text(" the fight waits for you: ").strong(names(&for_gms)),
        });
    }
    if !others.is_empty() {
        let line = Line::from(if lines.is_empty() { "Up: " } else { "Also up: " });
        lines.push(match others[..] {
            [only] if only.owner().is_some() => line.then(with_health(only)),
            _ => line.strong(names(&others)),
        });
    }
    if let Some(last) = lines.last_mut() {
        *last = std::mem::take(last).then(tracker::and_timing(&cx.table));
    }
    lines.into_iter().for_each(|line| reply.alert(line));
}

/// `@ann your turn, Ada · 8/24 hp`.
pub(crate) fn your_turn(mention: Span, unit: &Unit) -> Line {
    Line::from(mention).text(" your turn, ").then(with_health(unit))
}

fn with_health(unit: &Unit) -> Line {
    Line::new().strong(unit.name()).text(" · ").then(unit.health_line())
}

fn names(units: &[&Unit]) -> String {
    listed(units.iter().map(|unit| unit.name()))
}
