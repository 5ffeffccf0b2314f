//! A unit's actions.

pub(crate) mod complete;
mod deeds;

use std::borrow::Cow;

use volley_rules::{Action, Line, Refusal, Side, Unit, UnitId, Verb, Viewer};

use super::{actor, examples, options, setup};
use crate::command::{Act, Command, Done, Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::grammar::action::{Parsed, Phrase, Timing, deed_named};
use crate::grammar::prose;
use crate::hints;
use crate::names::{
    ADD, ATTACK, CHECK, CommandName, DO, DONE, INITIATIVE, LOOT, MOVE, ORDERS, REST, SHIELDS,
    SUPPORT, USE,
};
use crate::table::sight;
use crate::text::first_word;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(ATTACK, attack, "Attack, starting a fight if there is none")
            .takes("line", "[WEAPON …] [TARGET] [+N] [behind] [using A, B] [lead] [as UNIT] [done]")
            .completes(|cx, text| complete::now(cx, ATTACK, text))
            .example("weapon and target, such as: turbolaser stompa")
            .details(
                "Without a weapon you use your first, and a lone target may be left out. A \
                 Titan may name several weapons, split them with a comma, or fill slots with \
                 2d20.",
            ),
        Command::rolls(
            SHIELDS,
            |tx, text| act(tx, SHIELDS, text),
            "Titan Quest: try to restore your shields",
        )
        .takes("line", "[as UNIT] [done]")
        .completes(|cx, text| complete::now(cx, SHIELDS, text))
        .example("done to end your turn too, such as: done"),
        Command::rolls(
            SUPPORT,
            |tx, text| act(tx, SUPPORT, text),
            "DestinyQuest: back up another hero this round",
        )
        .takes("line", "[using A on UNIT, B] [as UNIT]")
        .completes(|cx, text| complete::now(cx, SUPPORT, text))
        .example("ability to lend, such as: using heal"),
        Command::rolls(USE, |tx, text| act(tx, USE, text), "Use an item or a healing ability")
            .takes("thing", "THING [TARGET] [as UNIT] [done]")
            .completes(|cx, text| complete::now(cx, USE, text))
            .example("item or ability, such as: potion"),
        Command::rolls(DO, |tx, text| act(tx, DO, text), "Take any action of a game from a system file")
            .takes("action", "GEAR or ACTION [TARGET, …] [STAT] [N] [+N] [OPTION …] [as UNIT]")
            .completes(|cx, text| complete::now(cx, DO, text))
            .hint("gear or action, and its targets, such as: fireball goblin 1, goblin 2")
            .details("There /attack is the same for actions on foes, /use for gear, and /check is /do check."),
        Command::rolls(CHECK, |tx, text| act(tx, CHECK, text), "Test a stat, in or out of a fight")
            .takes("test", "[STAT] [N] [+N] [as UNIT]")
            .completes(|cx, text| complete::now(cx, CHECK, text))
            .example("stat and the number to reach, such as: speed 9")
            .details(
                "DestinyQuest adds 2d6 to the stat, against N. Drakensang rolls a d20 under one \
                 stat, or under three (courage/intuition/agility) with N as the skill.",
            ),
        Command::rolls(
            LOOT,
            |tx, text| act(tx, LOOT, text),
            "DestinyQuest: take a reward from a beaten monster",
        )
        .takes("reward", "[REWARD] [on GEAR] [as UNIT]")
        .completes(|cx, text| complete::now(cx, LOOT, text))
        .hint("reward to take, such as: cindermaul"),
        Command::rolls(REST, rest, "Recover fully, between fights")
            .takes("line", "[as UNIT]")
            .completes(|cx, text| complete::now(cx, REST, text))
            .hint("who rests, such as: as warhound")
            .details("A GM with no unit rests the players' whole side."),
        Command::rolls(MOVE, |tx, text| act(tx, MOVE, text), "Move, in metres or the game's feet")
            .takes("where", "X,Y or toward UNIT [DISTANCE] or away UNIT [DISTANCE]")
            .completes(|cx, text| complete::now(cx, MOVE, text))
            .example("a point, or toward a unit, such as: 3,4")
            .details(
                "Without a distance you go as far as you can, stopping within reach. Range is \
                 checked only between units that are both placed.",
            ),
        Command::rolls(DONE, done, "End your unit's turn")
            .takes("line", "[as UNIT]")
            .completes(|cx, text| complete::now(cx, DONE, text))
            .hint("whose turn ends, such as: as warhound"),
    ]
}

fn attack(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut text = Cow::Borrowed(text);
    if setup::may_be_needed(tx) {
        let was_fighting = tx.game().is_running() && !tx.own_units().is_empty();
        text = setup::for_attack(tx, &text)?.into();
        // Someone who has only now joined, or begun the fight, may find that others go first.
        if let [unit] = tx.cx.own_units()[..]
            && !(was_fighting || tx.is_gm() || unit.is_up())
            && tx.game().is_running()
        {
            tx.reply.heading(format!("{} is in the fight", unit.name()));
            tx.reply.say(
                "Others go first, so no attack was rolled. You will be pinged when it is your \
                 turn.",
            );
            return Ok(Done::openly(Event::Changed));
        }
    }
    let phrase = Phrase::new(ATTACK, &text, tx.game(), &tx.viewer())?;
    let lacks_foes = !tx.knows_of_foes();
    Ok(take_action(tx, phrase).map_err(|why| match lacks_foes && !tx.own_units().is_empty() {
        true => Refusal::new(why.reason().clone().text(" A GM must add a foe first."))
            .with_example(ADD.with(examples::foe_template(tx))),
        false => why,
    })?)
}

fn done(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    tx.game().require_running()?;
    act(tx, DONE, text)
}

fn rest(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (kind, more) = first_word(text);
    let shorter = format!("{kind} {} {more}", REST.as_str());
    if !kind.is_empty()
        && deed_named(tx.game(), &tx.viewer(), &shorter).is_some_and(|it| it.id.ends_with("rest"))
    {
        return act(tx, DO, shorter.trim_end());
    }
    let is_long = kind.eq_ignore_ascii_case("long") && tx.unit_names().best(kind).is_none();
    let text = if is_long { more } else { text };
    let mut side: Vec<UnitId> =
        sight::side(tx.game(), Side::Players, &Viewer::Public).into_iter().map(Unit::id).collect();
    side.sort_unstable();
    let (named, story) = prose::split(text, &tx.unit_names());
    if !named.is_empty() || !tx.is_gm() || tx.own_units().len() == 1 || side.is_empty() {
        // `/rest Tankred` can mean only one thing.
        let names_unit = !named.is_empty() && !first_word(text).0.eq_ignore_ascii_case("as");
        return act(tx, REST, &if names_unit { format!("as {text}") } else { text.to_owned() });
    }
    story.into_iter().for_each(|story| tx.reply.tell_prose(story));
    for unit in side {
        tx.play(|play| play.act(unit, &Action::new(Verb::Rest)))?;
    }
    Ok(Done::openly(Event::Changed))
}

pub(super) fn act(tx: &mut Transaction<'_>, command: CommandName, text: &str) -> Result<Done> {
    let phrase = Phrase::new(command, text, tx.game(), &tx.viewer())?;
    Ok(take_action(tx, phrase)?)
}

fn take_action(tx: &mut Transaction<'_>, phrase: Phrase<'_>) -> Result<Done, Refusal> {
    let (unit, Parsed { action, with_ids, named }) = actor::resolve(tx, phrase, Timing::Now)?;
    actor::check_turn(tx, unit, &action).map_err(|why| match hints::lines(&why).count() {
        0 if tx.game().is_running() => why.with_example(ORDERS.with(with_ids)),
        0 => why.with_example(INITIATIVE),
        _ => why,
    })?;
    let involved = named.iter().chain([&unit]).filter_map(|id| tx.game().unit(*id).ok());
    let secrecy = involved.map(Secrecy::of_name).fold(Secrecy::Open, Secrecy::max);

    tx.end_unattended_pause();
    // Acting by hand takes the place of any orders for this turn.
    tx.progress.orders_due.retain(|due| *due != unit);
    let member = &tx.member()?.id;
    if tx.own_units().iter().any(|own| own.id() == unit) {
        tx.table.record.clock.note_return(member);
    }
    // The turn in which it acts is no news to its owner, even if this very action begins it.
    let begins_fight = !tx.game().is_running() && action.begins_fight();
    let known_turns = if begins_fight { usize::MAX } else { tx.progress.turns_begun.len() };
    let card = tx.reply.next_card() + usize::from(action.prose.is_some());
    let round = tx.game().round().max(1);
    tx.perform(unit, &action)?;
    tx.progress.forget_turn(unit, known_turns);
    note_stand_in(tx, unit, card)?;
    if tx.pressed().is_some() && !action.done && has_nothing_left(tx, unit, round) {
        tx.progress.pressed_line.iter_mut().for_each(|line| line.push_str(" done"));
        tx.play(|play| play.end_turn_unannounced(unit))?;
    }
    Ok(Done::logged(Event::Acted(Act { unit, target: action.targets().pop() }), secrecy))
}

/// Says on an action's card that a GM took it for a player's unit.
fn note_stand_in(tx: &mut Transaction<'_>, unit: UnitId, card: usize) -> Result<(), Refusal> {
    let unit = tx.cx.game().unit(unit)?;
    if let Some(owner) =
        unit.owner().filter(|owner| !unit.is_shared() && tx.player() != Some(owner))
    {
        let player = tx.name_of(owner).unwrap_or_else(|| "its player".to_owned());
        let line = Line::new().faint(format!("Played by the GM for {player}"));
        tx.reply.say_on(card, unit.if_seen(line));
    }
    Ok(())
}

/// Whether a unit is still in its turn of `round`, and can only end that.
fn has_nothing_left(cx: &Context<'_>, unit: UnitId, round: u32) -> bool {
    let is_idle = |unit: &Unit| unit.is_up() && !options::has_any(cx.game(), unit);
    cx.game().round() == round && cx.game().unit(unit).is_ok_and(is_idle)
}
