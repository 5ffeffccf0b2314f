//! `/react`: reading who reacts with what, and the buttons that offer it.

use volley_rules::internal::Reaction;
use volley_rules::{Fit, Line, Refusal, Unit, UnitId, Viewer};

use crate::command::{Done, Event};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::controls::Button;
use crate::error::{Result, refuse};
use crate::features::actor;
use crate::grammar::{Words, spelling};
use crate::names::REACT;
use crate::outcome::{Completion, Outcome};
use crate::reply::Reply;
use crate::table::sight;

/// The words that settle a reaction in advance, each with whether it is then taken.
const STANCES: [(&str, Option<bool>); 3] =
    [("always", Some(true)), ("never", Some(false)), ("auto", None)];

/// The most reactions that have a button under one result.
const MOST_BUTTONS: usize = 5;

pub(super) fn react(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let mut words = Words::new(text);
    let named = take_unit(tx, &mut words, "as", &tx.viewer())?;
    let is_stance = |(word, _): &(&str, Option<bool>)| words.last().is_some_and(|it| it.is(word));
    let stance = STANCES.into_iter().find(is_stance).filter(|_| words.len() > 1);
    words.cut(words.len() - usize::from(stance.is_some())..usize::MAX);
    let on = take_unit(tx, &mut words, "on", &tx.viewer())?;
    let unit = reactor(tx, named, words.text(), text)?;
    actor::check_control(tx, unit)?;
    let reaction = find(tx, unit, words.text(), on)?;
    match (stance, on) {
        (None, _) => Ok(Done::Reacting(reaction)),
        (Some((word, _)), Some(_)) => {
            refuse!("“{word}” holds for every target, so it takes no “on”.")
        }
        (Some(stance), None) => stand(tx, &reaction, stance),
    }
}

/// The reaction that an earlier `/react` of `unit`'s took, from its text.
pub(super) fn read_again(cx: &Context<'_>, unit: UnitId, text: &str) -> Result<Reaction> {
    let mut words = Words::new(text);
    take_unit(cx, &mut words, "as", &Viewer::Gm)?;
    let on = take_unit(cx, &mut words, "on", &Viewer::Gm)?;
    Ok(find(cx, cx.game().unit(unit)?, words.text(), on)?)
}

fn stand(
    tx: &mut Transaction<'_>,
    reaction: &Reaction,
    (word, takes): (&str, Option<bool>),
) -> Result<Done> {
    let (id, name) = (reaction.unit(), reaction.name());
    if tx.game().plays_whole_rounds() {
        refuse!(
            "A modifier is never played by itself, so there is no “{word}” for {name}. Declare it \
             with an attack, or {REACT} after the round."
        );
    }
    tx.play_quietly(|play| play.set_reaction(id, reaction.id(), takes))?;
    let unit = tx.cx.game().unit(id)?;
    let (who, is_open) = (unit.name(), unit.is_known_to(&Viewer::Public));
    let words = match takes {
        Some(true) => format!("{who} takes {name} whenever it can be paid for."),
        Some(false) => format!("{who} takes {name} only when you say so, after the dice."),
        None => format!("{who} takes {name} as the game's rules say."),
    };
    tx.reply.heading(format!("{name}: {word}"));
    tx.reply.say(words);
    if is_open {
        return Ok(Done::openly(Event::UnitChanged(vec![id])));
    }
    tx.conceal_reply()?;
    Ok(Done::secretly(Event::UnitChanged(vec![id])))
}

/// Takes `keyword UNIT` off the end. Words that name no unit may be part of a reaction's name.
fn take_unit(
    cx: &Context<'_>,
    words: &mut Words<'_>,
    keyword: &str,
    viewer: &Viewer,
) -> Result<Option<UnitId>, Refusal> {
    let Some(at) = words.iter().rposition(|word| word.is(keyword)).filter(|at| *at > 0) else {
        return Ok(None);
    };
    let game = cx.game();
    let is_name = |unit: &Unit| {
        let best = || game.reaction_names(unit).best(words.text());
        unit.is_known_to(viewer) && best().is_some_and(|(fit, _)| fit == Fit::Exact)
    };
    if game.arrivals().iter().any(is_name) {
        return Ok(None);
    }
    let mut name = words.cut(at..usize::MAX);
    name.take(1);
    game.unit_names(viewer).pick(name.text()).map(Some)
}

/// The unit named, or else the only one of the member's that has such a reaction.
fn reactor<'c>(
    cx: &'c Context<'_>,
    named: Option<UnitId>,
    typed: &str,
    text: &str,
) -> Result<&'c Unit, Refusal> {
    let has_it = |unit: &&Unit| cx.game().reaction_names(unit).best(typed).is_some();
    let own: Vec<&Unit> = cx.own_units().into_iter().filter(has_it).collect();
    let able = if own.is_empty() { playable(cx).into_iter().filter(has_it).collect() } else { own };
    match (named, able.as_slice()) {
        (None, [only]) => Ok(only),
        (None, [_, ..]) => {
            let names: Vec<&str> = able.iter().take(10).map(|unit| unit.name()).collect();
            let refusal =
                Refusal::new(format!("Say who reacts, with “as”: {}.", names.join(" or ")));
            let lines = able.iter().take(10).map(|it| format!("{REACT} {text} as {}", it.id()));
            Err(lines.fold(refusal, Refusal::with_example))
        }
        _ => actor::choose(cx, named, &format!("{} {text}", REACT.as_str()), &cx.viewer()),
    }
}

fn playable<'c>(cx: &'c Context<'_>) -> Vec<&'c Unit> {
    if cx.is_gm() { sight::units(cx.game(), &cx.viewer()) } else { cx.own_units() }
}

fn find(
    cx: &Context<'_>,
    unit: &Unit,
    typed: &str,
    on: Option<UnitId>,
) -> Result<Reaction, Refusal> {
    let (game, name) = (cx.game(), unit.name());
    let names = game.reaction_names(unit);
    if names.best(typed).is_none()
        && game.plays_whole_rounds()
        && game.usable_names(unit).best(typed).is_some()
    {
        refuse!("Only a modifier (mo) can follow the dice. All else is declared with the attack.");
    }
    if names.iter().next().is_none() {
        refuse!("{name} has nothing that can be played after the dice.");
    }
    let id = names.pick(typed)?;
    let label = names.iter().find(|(its, ..)| **its == id).map_or(&*id, |(_, label, _)| label);
    Ok(Reaction::new(unit.id(), &id, label, on))
}

pub(super) fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let mut units = playable(cx);
    units.retain(|unit| cx.game().reaction_names(unit).iter().next().is_some());
    finish_with(text, |head| match head {
        "" => {
            let mut all: Vec<String> =
                units.iter().flat_map(|unit| ids(&cx.game().reaction_names(unit))).collect();
            all.sort_unstable();
            all.dedup();
            all
        }
        _ if head.contains(" as ") || !head.ends_with(' ') => Vec::new(),
        _ => {
            let actors = units.iter().map(|unit| format!("as {}", spelling::name(unit)));
            owned(&STANCES.map(|(word, _)| word)).into_iter().chain(actors).collect()
        }
    })
}

/// Adds a button for each reaction of a player's that could have changed what the command posts.
pub(super) fn offer(tx: &Transaction<'_>, outcome: &mut Outcome) {
    let Some(result) = outcome.posts.first_mut() else { return };
    if tx.dice.reactions.missed.is_empty() || tx.table.state.unfinished.is_some() {
        return;
    }
    // Any button of a hidden unit's own would tell what it has.
    let is_open = |unit: &&Unit| unit.is_known_to(&Viewer::Public) && !unit.is_automatic();
    let missed = tx.dice.reactions.missed.iter();
    let missed =
        missed.filter_map(|it| Some((tx.game().unit(it.unit()).ok().filter(is_open)?, it)));
    let missed: Vec<(&Unit, &Reaction)> = missed.take(MOST_BUTTONS).collect();
    let Some(&(first, _)) = missed.first() else { return };
    let is_one_unit = missed.iter().all(|(unit, _)| unit.id() == first.id());
    // Every button under a prompt must work for those whom it pings.
    let fits = is_one_unit && result.pings.iter().all(|member| Some(member) == first.owner());
    let button = |(unit, reaction): &(&Unit, &Reaction)| {
        let label = format!("{}: {}", if fits { "React" } else { unit.name() }, reaction.name());
        let line = format!("{REACT} {} as {}", reaction.id(), unit.id());
        tx.button(tx.this_turn(), &label, &line, &Viewer::Public)
    };
    let buttons: Vec<Button> = missed.iter().filter_map(button).collect();
    if fits {
        result.buttons.splice(..0, buttons);
        return;
    }
    let mut aside = Reply::default();
    aside.small_print(Line::new().faint("It is not too late to react, with the same dice."));
    aside.buttons = buttons;
    outcome.posts.extend(aside.message(&Viewer::Public, ""));
}
