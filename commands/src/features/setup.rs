//! No set-up needed: a command that needs a fight starts one, and says what it set up.

use std::collections::BTreeMap;
use std::ops::Range;

use volley_rules::internal::System;
use volley_rules::{Library, Line, Play, Refusal, Setting, Side, Unit, UnitId, Viewer};

use super::{campaigns, gms};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::grammar::action::Phrase;
use crate::grammar::attack::{Piece, Reading, Vocabulary};
use crate::names::{ATTACK, FIGHT_START, STATUS};
use crate::reply::Card;
use crate::table::log::Phase;
use crate::table::sight;
use crate::text::shortened;
use volley_rules::internal::keys as setting_keys;

/// Notes that this command has started a fight.
pub(crate) fn note_fight_start(tx: &mut Transaction<'_>, auto_setup: bool) {
    // An amendment starts the fight in the place of the entry that it amends.
    let entry = tx.amending.as_ref().map_or(tx.table.next_entry(), |amending| amending.original);
    tx.table.note_fight_start(entry);
    tx.table.state.auto_setup = auto_setup;
}

/// Starts a fight in `system` unless there is one.
pub(crate) fn ensure_fight(tx: &mut Transaction<'_>, system: &str) -> Result<()> {
    if tx.game().has_fight() {
        return Ok(());
    }
    if !tx.may_start() {
        return Err(Refusal::new("There is no fight here, and only a GM can start one.")
            .with_example(STATUS)
            .into());
    }
    let library = tx.library()?;
    tx.play_quietly(|play| play.start_fight(system, &[], &library))?;
    note_fight_start(tx, true);
    let automatic = if tx.table.enemies_play_themselves() { ", enemies on auto" } else { "" };
    let title = tx.cx.game().rules().title();
    tx.reply.note_setup(Line::new().faint(format!("Set up: {title}{automatic}")));
    if gms::claim_if_unclaimed(tx)?.is_some() {
        tx.reply.note_setup(Line::new().faint(format!("{} is the GM", tx.cx.member()?.name)));
    }
    Ok(())
}

/// The settings of a unit that the member plays.
pub(crate) fn own_settings(cx: &Context<'_>) -> Result<Vec<Setting>, Refusal> {
    let owner = cx.player().unwrap_or(&cx.member()?.id).as_str();
    Ok(vec![
        (setting_keys::SIDE.into(), Side::Players.name().into()),
        (setting_keys::OWNER.into(), owner.into()),
    ])
}

/// Gives the member the system's default unit, with `weapons` among those that it carries.
pub(crate) fn join_default(tx: &mut Transaction<'_>, weapons: &[String]) -> Result<UnitId> {
    if tx.game().is_running() {
        tx.require_trust("bring a unit into a running fight")?;
    }
    let (library, rules, id) = (tx.library()?, tx.game().rules().clone(), tx.table.new_unit_id());
    let system = rules.id();
    if let Some(member) = campaigns::own_unit(tx, system).map(|unit| unit.with_id(id)) {
        return play_as(tx, member);
    }
    let (template, settings) = (library.default_template(system)?, own_settings(tx)?);
    let mut unit = library.recruit(system, template, id, &settings)?;
    let known = library.weapon_names(system);
    let is_weapon = |id: &String| known.iter().any(|(known, ..)| known == id);
    let mut carried: Vec<String> =
        tx.game().arms(&unit).into_iter().map(|arm| arm.id).filter(is_weapon).collect();
    let lacking: Vec<String> =
        weapons.iter().filter(|id| is_weapon(id) && !carried.contains(id)).cloned().collect();
    if !lacking.is_empty() {
        // Each takes the place of a weapon that was not asked for.
        for _ in &lacking {
            carried.iter().position(|id| !weapons.contains(id)).map(|index| carried.remove(index));
        }
        let list = (setting_keys::WEAPONS.to_owned(), [lacking, carried].concat().join(","));
        unit = library.recruit(system, template, id, &[settings, vec![list]].concat())?;
    }
    play_as(tx, unit)
}

fn play_as(tx: &mut Transaction<'_>, unit: Unit) -> Result<UnitId> {
    let id = unit.id();
    enlist(tx, unit)?;
    let name = tx.game().unit(id)?.name();
    let line = Line::new().faint(format!("{} plays {name}", tx.member()?.name));
    tx.reply.note_setup(line);
    Ok(id)
}

/// Whether the fight gives the member a unit for the asking.
pub(crate) fn is_newcomer(cx: &Context<'_>) -> bool {
    let has_players =
        || sight::side(cx.game(), Side::Players, &Viewer::Public).into_iter().any(Unit::is_active);
    // In a quest, a reader's attack is meant for the hero whom they all play.
    let is_quest = || cx.game().arrivals().iter().any(|it| it.is_shared() && it.is_active());
    cx.table.state.auto_setup
        && cx.own_units().is_empty()
        && !(cx.is_gm() && has_players() || is_quest())
}

/// Whether the member's attack would bring its own foe.
pub(crate) fn would_add_foe(cx: &Context<'_>) -> bool {
    let game = cx.game();
    cx.may_start() && (!game.has_fight() || cx.table.state.auto_setup && !cx.knows_of_foes())
}

/// Whether an attack might lack the fight, the member's unit, the foe or the order.
pub(crate) fn may_be_needed(cx: &Context<'_>) -> bool {
    let game = cx.game();
    !game.has_fight()
        || cx.table.state.auto_setup && (!game.is_running() || is_newcomer(cx) || would_add_foe(cx))
}

/// Sets up whatever the attack in `text` lacks. Gives `text` with an id for each foe that it added.
pub(crate) fn for_attack(tx: &mut Transaction<'_>, text: &str) -> Result<String> {
    let phrase = Phrase::new(ATTACK, text, tx.game(), &tx.viewer())?;
    let (library, starts) = (tx.library()?, !tx.game().has_fight());
    if starts {
        let system = if tx.may_start() { choose_system(tx, &library, &phrase.rest)? } else { "" };
        ensure_fight(tx, system)?;
    }
    let reading = read(&library, tx.game().rules().id(), &phrase.rest);
    if (is_newcomer(tx) || starts && tx.own_units().is_empty()) && phrase.actor.is_none() {
        let arm = |piece: &Piece<String>| {
            if let Piece::Arm(id) = piece { Some(id.clone()) } else { None }
        };
        join_default(tx, &reading.pieces.iter().filter_map(arm).collect::<Vec<String>>())?;
    }
    let text = if tx.is_gm() && !tx.knows_of_foes() {
        add_foes(tx, text, reading)?
    } else {
        text.to_owned()
    };
    if !tx.game().is_running() && tx.game().order_needs_dice() {
        tx.require_trust("begin the fight")?;
        let cards = play_setup(tx, |play| play.begin())?;
        let seen = sight::units(tx.game(), &Viewer::Public).into_iter().map(Unit::name);
        let order = shortened(&seen.collect::<Vec<&str>>().join(", "), 80);
        tx.reply.note_setup(Line::new().faint(format!("order: {order}")));
        tx.reply.log_only(cards.into_iter().flat_map(Card::into_lines));
    }
    Ok(text)
}

/// Adds a unit of each template that an attack names. Gives `text` with their ids in their places.
fn add_foes(tx: &mut Transaction<'_>, text: &str, reading: Reading<String>) -> Result<String> {
    let library = tx.library()?;
    let mut added: BTreeMap<String, UnitId> = BTreeMap::new();
    let mut named: Vec<(Range<usize>, UnitId)> = Vec::new();
    for piece in reading.pieces {
        let Piece::Target(template, span) = piece else { continue };
        let id = match added.get(&template) {
            Some(id) => *id,
            None => {
                let id = tx.table.new_unit_id();
                enlist(tx, library.recruit(tx.game().rules().id(), &template, id, &[])?)?;
                let unit = tx.cx.game().unit(id)?;
                tx.reply
                    .note_setup(unit.if_seen(Line::new().faint(format!("added {}", unit.name()))));
                added.insert(template, id);
                id
            }
        };
        named.push((span, id));
    }
    if let Some(fault) = reading.fault.filter(|_| named.is_empty()) {
        return Err(fault.into());
    }
    let mut text = text.to_owned();
    named.into_iter().rev().for_each(|(span, id)| text.replace_range(span, &id.to_string()));
    Ok(text)
}

/// Puts a unit on the field as part of the set-up, and logs only its place in the order.
fn enlist(tx: &mut Transaction<'_>, unit: Unit) -> Result<(), Refusal> {
    let cards = play_setup(tx, |play| play.add_unannounced(unit))?;
    tx.reply.log_only(cards.into_iter().flat_map(Card::into_lines));
    Ok(())
}

fn play_setup(
    tx: &mut Transaction<'_>,
    play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
) -> Result<Vec<Card>, Refusal> {
    let phase = std::mem::replace(&mut tx.dice.phase, Phase::SetUp);
    let cards = tx.play_quietly(play);
    tx.dice.phase = phase;
    cards
}

/// The system that has the weapons and foes named. Of several, the table's own.
fn choose_system<'l>(
    cx: &Context<'_>,
    library: &'l Library,
    words: &Words<'_>,
) -> Result<&'l str, Refusal> {
    let systems = library.systems().iter().map(System::id);
    let mut readings: Vec<(&str, Reading<String>)> =
        systems.map(|system| (system, read(library, system, words))).collect();
    let merit = |(system, reading): &(&str, Reading<String>)| {
        let foes = reading.pieces.iter().filter(|piece| matches!(piece, Piece::Target(..))).count();
        (
            reading.exact,
            reading.fault.is_none(),
            foes > 0,
            reading.pieces.len(),
            *system == cx.table.system(),
            library.system(system).is_ok_and(|system| !system.is_from_file()),
        )
    };
    let best = readings.iter().map(merit).max();
    readings.retain(|reading| Some(merit(reading)) == best);
    let rivals: Vec<&str> = readings.iter().map(|(system, _)| *system).collect();
    match (readings.pop(), best) {
        (Some((system, _)), Some((_, _, true, ..))) if rivals.len() == 1 => Ok(system),
        (Some((_, Reading { fault: Some(fault), .. })), _) => Err(fault),
        (_, Some((_, _, true, ..))) => {
            refuse!(
                "That could be a fight in {}. Choose one with {FIGHT_START}.",
                rivals.join(" or ")
            )
        }
        _ => refuse!("There is no fight here yet. Name a weapon and a foe, and one starts."),
    }
}

/// Reads words as the weapons and the templates of a system.
fn read(library: &Library, system: &str, words: &Words<'_>) -> Reading<String> {
    let foes = library.templates(Some(system)).filter_map(|(_, id)| Some(id));
    Vocabulary { arms: &library.arm_names(system), targets: &foes, likely: &|_| true }
        .read(words.clone())
}
