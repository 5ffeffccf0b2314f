//! Writing a command up: its entry, its table, and the messages for its readers.

use std::collections::BTreeMap;

use volley_rules::{Line, Refusal, Unit, UnitId, Viewer};

use super::draft::Scope;
use super::{Context, Delivery, offers, tracker};
use crate::grammar::spelling;
use crate::slow::{boards, clock, waiting};
use crate::table::log::{Die, Entry, Kind, Origin};
use crate::table::{Profile, State};
use crate::{Input, Outcome, Write, keys, stored};

/// How many changes can be undone.
const MAX_IMAGES: usize = 50;

/// The most kinds of die whose luck is kept for one member.
const MAX_LUCK: usize = 30;

pub(super) fn finish(mut cx: Context<'_>, before: &State) -> Result<Outcome, Refusal> {
    let viewer = cx.viewer();
    let mut outcome = Outcome { by_gm: cx.is_gm(), ..Outcome::default() };
    (outcome.totals, outcome.odds) = (cx.notes.totals.take(), cx.notes.odds.take());
    match cx.delivery {
        Delivery::Shown if !cx.draft.holds_secrets_for(&viewer) => {
            outcome.posts.extend(cx.draft.message(&Viewer::Public, ""));
        }
        Delivery::Shown | Delivery::Whispered => outcome.reply = cx.draft.message(&viewer, ""),
        // The clock may strike with nothing to say, and then makes no entry.
        Delivery::Posted if cx.draft.is_empty() && cx.request.member.is_none() => {
            clock::wind(&mut cx)?;
            store_table(&mut cx, before)?;
        }
        Delivery::Posted | Delivery::Discreet => write_up(&mut cx, before, &mut outcome)?,
    }
    outcome.writes = cx.writes;
    Ok(outcome)
}

fn write_up(cx: &mut Context<'_>, before: &State, outcome: &mut Outcome) -> Result<(), Refusal> {
    let number = cx.table.next_entry();
    let preface = std::mem::take(&mut cx.notes.preface);
    cx.draft.preface(preface);
    mark_given_dice(cx);
    if turn_has_passed(cx, before) {
        cx.table.record.counters.turns += 1;
    }
    boards::drop_what_has_lapsed(cx, before);
    clock::wind(cx)?;
    waiting::list(cx)?;
    let entry = entry(cx, before, number);
    store_profile(cx, &entry)?;
    cx.writes.push(stored::put(keys::entry(&cx.request.place, number), &entry)?);

    let moved = cx.table.state.game != before.game;
    // What only the GMs know of must not show in that anything was said at all.
    let is_public = cx.draft.message(&Viewer::Public, "").is_some();
    if is_public && (moved || cx.notes.rewound || cx.notes.stirred) {
        tracker::announce_who_is_up(cx, before);
        offers::offer_next_commands(cx);
    }
    if cx.table.loaded.is_none() {
        cx.draft.gap();
        cx.draft.say(
            Line::new()
                .faint("To check the dice later, the seed hash: ")
                .code(cx.table.record.seeds.public.hash()),
        );
    }
    let footer = match entry.round {
        0 => format!("#{number}"),
        round => format!("round {round} · #{number}"),
    };
    if cx.delivery == Delivery::Discreet {
        let mut secrets = cx.draft.secrets_for(&cx.viewer());
        secrets.buttons = std::mem::take(&mut cx.notes.private_buttons);
        outcome.reply = secrets.message(&cx.viewer(), &footer);
    }
    outcome.posts.extend(cx.draft.message(&Viewer::Public, &footer));
    boards::update(cx, before, outcome, &footer);
    outcome.boards.extend(tracker::board(cx, before, number));

    cx.table.record.counters.entries = number;
    store_table(cx, before)
}

/// Says which dice were not rolled for this entry.
fn mark_given_dice(cx: &mut Context<'_>) {
    let faces = |origin: Origin| {
        let dice = cx.dice.rolled.iter().filter(|die| die.2 == origin);
        crate::shortened(&dice.map(|die| die.1.to_string()).collect::<Vec<String>>().join(" "), 200)
    };
    let (entered, kept, withheld) =
        (faces(Origin::Entered), faces(Origin::Kept), faces(Origin::Withheld));
    if !entered.is_empty() {
        cx.draft.say(Line::new().faint(format!("Dice entered by the GM: {entered}")));
    }
    if !kept.is_empty() {
        cx.draft.say(Line::new().faint(format!("Dice kept: {kept}")));
    }
    if !withheld.is_empty() {
        let secret = Line::new().faint(format!("Secret dice entered or kept: {withheld}"));
        let cover = if cx.dice.in_secret { "" } else { "Secret dice were entered or kept." };
        cx.draft.say(Line::new().secret(None, secret, Line::new().faint(cover)));
    }
}

/// Whether no one who was up is still in the same turn.
fn turn_has_passed(cx: &Context<'_>, before: &State) -> bool {
    let (then, now) = (&before.game, cx.game());
    let goes_on = |unit: &&Unit| {
        now.unit(unit.id()).is_ok_and(Unit::is_up) && !cx.notes.came_up.contains(&unit.id())
    };
    cx.notes.rewound
        || (then.has_fight(), then.round()) != (now.has_fight(), now.round())
        || then.is_running() && !then.up().iter().any(goes_on)
}

fn entry(cx: &mut Context<'_>, before: &State, number: u64) -> Entry {
    let member = cx.request.member.as_ref();
    let line = match &cx.request.input {
        Input::Line(line) => format!("/{}", line.trim().trim_start_matches('/')),
        Input::Button(id) => {
            let line = Scope::of_button(id).map_or("", |(_, line)| line);
            let spelt = spelling::with_names(line, &before.game, &cx.viewer());
            format!("/{}", spelt.as_deref().unwrap_or(line))
        }
        _ => String::new(),
    };
    let mut typed = Line::new().code(line);
    if cx.delivery == Delivery::Discreet {
        typed = Line::new().secret(member.map(|member| &member.id), typed, Line::new());
    }
    let concerns = |unit: &&Unit| {
        let differs = |was: &Unit| {
            was != *unit && (was.summary() != unit.summary() || was.stats() != unit.stats())
        };
        let named = cx.notes.actors.contains(&unit.id()) || cx.notes.target == Some(unit.id());
        unit.is_seen_by(&Viewer::Public)
            && (named || before.game.unit(unit.id()).ok().is_none_or(differs))
    };
    let units: Vec<UnitId> = cx.game().units().into_iter().filter(concerns).map(Unit::id).collect();
    Entry {
        number,
        kind: cx.notes.kind,
        cause: cx.dice.cause.clone(),
        seed: cx.table.record.seeds.revealed,
        time: cx.request.now,
        round: match (before.game.round(), cx.game().round()) {
            (_, now) if cx.notes.kind == Kind::Undo => now,
            (0, now) => now.min(1),
            (then, _) => cx.notes.round.unwrap_or(then),
        },
        actor: member.map(|member| (member.id.clone(), member.name.clone())),
        typed,
        lines: cx.draft.lines(),
        dice: std::mem::take(&mut cx.dice.rolled),
        changes: std::mem::take(&mut cx.notes.changes),
        unit: cx.notes.unit,
        units,
        amends: cx.notes.amends,
        replaces: cx.notes.replaces,
        undone_by: None,
    }
}

fn store_profile(cx: &mut Context<'_>, entry: &Entry) -> Result<(), Refusal> {
    let Some((id, name)) = entry.actor.clone() else { return Ok(()) };
    let (last_entry, mut luck) =
        cx.profile(&id)?.map_or((0, BTreeMap::new()), |it| (it.last_entry, it.luck));
    // A member's luck is in the dice that they asked for, not in those of whoever they were up against.
    let is_theirs = |die: &&Die| {
        die.2 == Origin::Seed
            && !die.3.contains(' ')
            && !["defence", "initiative", "mind"].contains(&die.3.as_str())
    };
    let rolled_them = entry.unit.is_some() || entry.kind == Kind::Roll;
    for &Die(sides, face, ..) in entry.dice.iter().filter(is_theirs).filter(|_| rolled_them) {
        if luck.len() < MAX_LUCK || luck.contains_key(&sides) {
            let luck = luck.entry(sides).or_default();
            luck.rolled += 1;
            luck.sum += u64::from(face);
            luck.highest += u64::from(face == sides);
            luck.lowest += u64::from(face == 1);
        }
    }
    let acted = entry.kind != Kind::Other || cx.notes.took_part;
    let last_entry = if acted { entry.number } else { last_entry };
    let key = keys::profile(&cx.request.place, &id);
    cx.writes.push(stored::put(key, &Profile { id, name, last_entry, luck })?);
    Ok(())
}

fn store_table(cx: &mut Context<'_>, before: &State) -> Result<(), Refusal> {
    let (place, table) = (&cx.request.place, &mut cx.table);
    let changed = table.state != *before;
    // An action that came to nothing, such as a failed check, is still the one to undo or amend.
    if cx.notes.kind == Kind::Game || changed && cx.notes.kind != Kind::Undo {
        let number = table.record.counters.entries;
        let image = table.loaded.clone().map_or_else(|| stored::encode(before), Ok)?;
        cx.writes.push(Write::Put(keys::image(place, number), image));
        table.record.images.push(number);
        let surplus = table.record.images.len().saturating_sub(MAX_IMAGES);
        cx.writes.extend(
            table.record.images.drain(..surplus).map(|old| Write::Delete(keys::image(place, old))),
        );
    }
    if changed || table.loaded.is_none() {
        cx.writes.push(stored::put(keys::state(place), &table.state)?);
    }
    cx.writes.push(stored::put(keys::record(place), &table.record)?);
    Ok(())
}
