//! No set-up needed: a command that needs a fight starts one, and says what it set up.

use volley_rules::{Library, Line, Names, Refusal, Setting, Side, Unit, UnitId};

use crate::grammar::Words;
use crate::grammar::strikes::{Piece, Reading, Vocabulary};
use crate::refuse;
use crate::run::Context;
use crate::run::dice::Phase;

/// Whether the member may start a fight here.
pub(crate) fn may_start(cx: &Context<'_>) -> bool {
    cx.is_gm() || cx.table.record.gms.is_empty()
}

/// Makes the member GM of a table that has none, and says so.
pub(crate) fn claim_if_unclaimed(cx: &mut Context<'_>) -> Result<Option<Line>, Refusal> {
    if !cx.table.record.gms.is_empty() {
        return Ok(None);
    }
    let member = cx.member()?;
    cx.table.record.gms.push(member.id.clone());
    Ok(Some(Line::new().strong(&member.name).text(" is this table's GM.")))
}

/// Starts a fight in `system` unless there is one.
pub(crate) fn ensure_fight(cx: &mut Context<'_>, system: &str) -> Result<(), Refusal> {
    if cx.game().has_fight() {
        return Ok(());
    }
    if !may_start(cx) {
        return Err(Refusal::new("There is no fight here, and only a GM can start one.")
            .with_example("/status"));
    }
    let library = cx.library()?;
    cx.play_quietly(|play| play.start_fight(system, &[], &library))?;
    (cx.table.state.impromptu, cx.table.record.config.next_system) = (true, None);
    let automatic =
        if cx.table.enemies_play_themselves() { " Its enemies play themselves." } else { "" };
    let started =
        Line::from("Set up a fight: ").strong(cx.game().title()).text(format!(".{automatic}"));
    let claimed = claim_if_unclaimed(cx)?;
    cx.notes.preface.push(Line::join([started].into_iter().chain(claimed), " "));
    Ok(())
}

/// The settings of a unit that the member plays.
pub(crate) fn own(cx: &Context<'_>) -> Result<Vec<Setting>, Refusal> {
    let owner = cx.notes.on_behalf.as_ref().unwrap_or(&cx.member()?.id).as_str();
    Ok(vec![("side".into(), "players".into()), ("owner".into(), owner.into())])
}

/// Gives the member the system's default unit, with `weapons` among those that it carries.
pub(crate) fn join_default(cx: &mut Context<'_>, weapons: &[String]) -> Result<UnitId, Refusal> {
    if cx.game().is_running() {
        cx.require_trust("bring a unit into a running fight")?;
    }
    let (library, system, id) = (cx.library()?, cx.game().system(), cx.table.new_unit_id());
    let (template, settings) = (library.default_template(system)?, own(cx)?);
    let mut unit = library.recruit(system, template, id, &settings)?;
    let known = library.weapon_names(system);
    let is_weapon = |id: &String| known.iter().any(|(known, ..)| known == id);
    let mut carried: Vec<String> =
        cx.game().arms(&unit).into_iter().map(|arm| arm.id).filter(is_weapon).collect();
    let lacking: Vec<String> =
        weapons.iter().filter(|id| is_weapon(id) && !carried.contains(id)).cloned().collect();
    if !lacking.is_empty() {
        // Each takes the place of a weapon that was not asked for.
        for _ in &lacking {
            carried.iter().position(|id| !weapons.contains(id)).map(|index| carried.remove(index));
        }
        let list = ("weapons".to_owned(), [lacking, carried].concat().join(","));
        unit = library.recruit(system, template, id, &[settings, vec![list]].concat())?;
    }
    enlist(cx, unit)?;
    let name = cx.game().unit(id)?.name();
    let line = Line::new().strong(&cx.member()?.name).text(" plays ").strong(name).text(".");
    cx.notes.preface.push(line);
    Ok(id)
}

/// Whether the fight gives the member a unit for the asking.
pub(crate) fn is_newcomer(cx: &Context<'_>) -> bool {
    let has_players =
        cx.game().units().iter().any(|unit| unit.side() == Side::Players && unit.is_active());
    cx.table.state.impromptu && cx.own_units().is_empty() && !(cx.is_gm() && has_players)
}

/// Sets up whatever an attack lacks: the fight, the member's unit, the foe and the order.
///
/// `rest` is the weapons and targets of `text`. Gives `text` with each foe that it added pinned.
pub(crate) fn for_attack(
    cx: &mut Context<'_>,
    text: &str,
    rest: &Words<'_>,
    names_actor: bool,
) -> Result<String, Refusal> {
    let mut text = text.to_owned();
    let library = cx.library()?;
    let starts = !cx.game().has_fight();
    if starts {
        let system = if may_start(cx) { choose_system(cx, &library, rest)? } else { "" };
        ensure_fight(cx, system)?;
    }
    if !cx.table.state.impromptu {
        return Ok(text);
    }
    let reading = read(&library, cx.game().system(), rest);
    if (is_newcomer(cx) || starts && cx.own_units().is_empty()) && !names_actor {
        let arm = |piece: &Piece<String>| {
            if let Piece::Arm(id) = piece { Some(id.clone()) } else { None }
        };
        join_default(cx, &reading.pieces.iter().filter_map(arm).collect::<Vec<String>>())?;
    }
    if cx.is_gm() && cx.game().units().iter().all(|unit| unit.side() == Side::Players) {
        let mut added: Vec<(&String, UnitId)> = Vec::new();
        let mut pins = Vec::new();
        for piece in &reading.pieces {
            let Piece::Target(template, span) = piece else { continue };
            if added.iter().all(|(known, _)| *known != template) {
                let id = cx.table.new_unit_id();
                enlist(cx, library.recruit(cx.game().system(), template, id, &[])?)?;
                cx.notes.preface.push(Line::from("Added ").then(cx.game().unit(id)?.summary()));
                added.push((template, id));
            }
            pins.extend(
                added.iter().find(|(known, _)| *known == template).map(|(_, id)| (span, *id)),
            );
        }
        if let (true, Some(fault)) = (pins.is_empty(), reading.fault) {
            return Err(fault);
        }
        pins.into_iter()
            .rev()
            .for_each(|(span, id)| text.replace_range(span.clone(), &id.to_string()));
    }
    if !cx.game().is_running() && cx.game().order_needs_dice() {
        cx.require_trust("begin the fight")?;
        cx.dice.phase = Phase::SetUp;
        let report = cx.play_quietly(|play| play.begin())?;
        cx.dice.phase = Phase::Command;
        cx.notes.preface.extend(report.lines);
    }
    Ok(text)
}

/// Puts a unit on the field as part of the set-up, and tells only of its place in the order.
fn enlist(cx: &mut Context<'_>, unit: Unit) -> Result<(), Refusal> {
    let phase = std::mem::replace(&mut cx.dice.phase, Phase::SetUp);
    let report = cx.play_quietly(|play| play.add(unit))?;
    cx.dice.phase = phase;
    cx.notes.preface.extend(report.lines.into_iter().skip(2));
    Ok(())
}

/// The system that has the weapons and foes named. Of several, the table's own.
fn choose_system(
    cx: &Context<'_>,
    library: &Library,
    words: &Words<'_>,
) -> Result<&'static str, Refusal> {
    let systems = Library::system_names();
    let mut readings: Vec<(&'static str, Reading<String>)> =
        systems.iter().map(|(system, ..)| (*system, read(library, system, words))).collect();
    let merit = |(system, reading): &(&str, Reading<String>)| {
        let foes = reading.pieces.iter().filter(|piece| matches!(piece, Piece::Target(..))).count();
        (
            reading.exact,
            reading.fault.is_none(),
            foes > 0,
            reading.pieces.len(),
            *system == cx.table.system(),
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
                "That could be a fight in {}. Choose one with /fight start.",
                rivals.join(" or ")
            )
        }
        _ => refuse!("There is no fight here yet. Name a weapon and a foe, and one starts."),
    }
}

/// Reads words as the weapons and the templates of a system.
pub(crate) fn read(library: &Library, system: &str, words: &Words<'_>) -> Reading<String> {
    let mut foes = Names::new("foe");
    library
        .template_names(Some(system))
        .iter()
        .for_each(|(_, label, id)| foes.add(id.to_owned(), label, id));
    Vocabulary { arms: &library.arm_names(system), targets: &foes, likely: &|_| true }
        .read(words.clone())
}
