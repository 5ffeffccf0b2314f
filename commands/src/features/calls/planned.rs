//! The action or whole turn that a vote or a call has a unit take. It is read as the whole channel
//! could read it.

use volley_rules::internal::Mark;
use volley_rules::{Action, Game, Line, Refusal, Role, Unit, UnitId, Viewer};

use crate::command::Act;
use crate::context::{Context, Transaction};
use crate::error::refuse;
use crate::features::orders::{self, MAX_ORDERS, guards};
use crate::features::{actor, gms};
use crate::grammar::action::{Parsed, Phrase, Timing};
use crate::grammar::{Words, prose, spelling};
use crate::names::CommandName;
use crate::table::{Face, Guard, PlannedAction, Trust, sight};

/// The dice of one step, in order.
type StepDice = Vec<(Role, u32)>;

/// Whether a text starts as a plan does: with an action, or with a guard before one.
pub(crate) fn starts(text: &str) -> bool {
    let first = text.split([';', '\n']).next().unwrap_or(text);
    CommandName::starts_action(guards::after(first).unwrap_or(first))
}

/// Reads an action, or several parted as orders are, for `unit` unless they name another.
pub(crate) fn read(
    cx: &Context<'_>,
    text: &str,
    unit: Option<UnitId>,
) -> Result<PlannedAction, Refusal> {
    match orders::split(text)[..] {
        [] | [_] => read_steps(cx, &[text.trim().trim_end_matches(';')], unit),
        // One action may hold a semicolon too: `attack vulcan; turbolaser`.
        ref steps => read_steps(cx, steps, unit)
            .or_else(|why| read_steps(cx, &[text], unit).map_err(|_| why)),
    }
}

/// The unit that a step of `text` names with `as`, if one does.
pub(crate) fn named_actor(cx: &Context<'_>, text: &str) -> Option<UnitId> {
    orders::split(text).into_iter().take(MAX_ORDERS).find_map(|step| {
        let line = guards::after(step).unwrap_or(step);
        Phrase::of_line(line, cx.game(), &Viewer::Public).ok()?.actor
    })
}

fn read_steps(
    cx: &Context<'_>,
    steps: &[&str],
    unit: Option<UnitId>,
) -> Result<PlannedAction, Refusal> {
    if steps.len() > MAX_ORDERS {
        refuse!("A plan has at most {MAX_ORDERS} steps.");
    }
    let (game, mut phrases) = (cx.game(), Vec::new());
    for step in steps {
        let (guard, line) = guards::read(game, &Viewer::Public, step)?;
        phrases.push((guard, Phrase::of_line(line, game, &Viewer::Public)?));
    }
    let named = phrases.iter().find_map(|(_, phrase)| phrase.actor);
    let first = phrases.first().map(|(_, phrase)| phrase.line()).unwrap_or_default();
    let (unit, mut lines) =
        (actor::choose(cx, named.or(unit), &first, &Viewer::Public)?, Vec::new());
    for (guard, phrase) in phrases {
        if phrase.actor.is_some_and(|actor| actor != unit.id()) {
            refuse!("A plan is for one unit.");
        }
        guard
            .iter()
            .try_for_each(|it| guards::holds(it, game, unit.id(), &Viewer::Public).map(drop))?;
        let line = resolve(phrase, game, unit, steps.len() > 1 || guard.is_some())?.with_ids;
        lines.push(guard.map_or(line.clone(), |guard| format!("{guard}: {line}")));
    }
    Ok(PlannedAction { unit: unit.id(), line: lines.join("; ") })
}

/// In a whole turn, as in orders, no target means the nearest.
fn resolve(
    mut phrase: Phrase<'_>,
    game: &Game,
    unit: &Unit,
    is_turn: bool,
) -> Result<Parsed, Refusal> {
    phrase.knowledge = Some(Viewer::Public);
    let has_default = is_turn && !game.foes(unit).is_empty();
    phrase.resolve(game, unit, if has_default { Timing::Later } else { Timing::Now })
}

/// As a person would type it, unless it names a unit that has left the field.
pub(crate) fn spelt(cx: &Context<'_>, planned: &PlannedAction) -> Option<String> {
    let steps = steps(planned)
        .into_iter()
        .map(|step| spelling::ids_as_names(step, cx.game(), &Viewer::Public));
    Some(steps.collect::<Option<Vec<String>>>()?.join("; "))
}

/// Refuses what a table with `trust=off` leaves to a GM. What a GM only relays is a player's.
pub(crate) fn check_trust(
    cx: &Context<'_>,
    planned: &PlannedAction,
    is_relayed: bool,
) -> Result<(), Refusal> {
    if cx.table.trust() != Trust::Off || cx.is_gm() && !is_relayed {
        return Ok(());
    }
    for step in steps(planned) {
        let phrase =
            Phrase::of_line(guards::after(step).unwrap_or(step), cx.game(), &Viewer::Public)?;
        let action = resolve(phrase, cx.game(), cx.game().unit(planned.unit)?, true)?.action;
        actor::check_without_trust(&action)?;
    }
    Ok(())
}

/// Whether `text` is an action that could be played now.
pub(crate) fn is_playable(cx: &Context<'_>, text: &str, unit: Option<UnitId>) -> bool {
    read(cx, text, unit).is_ok_and(|planned| match is_turn(&planned) {
        true => fault(cx, &planned).is_none(),
        false => action_of(cx.game(), &planned, &planned.line).is_ok_and(|action| {
            action.is_some_and(|it| cx.game().check(planned.unit, &it, cx.settings()).is_ok())
        }),
    })
}

/// Why some step of it could not be played now, if there is one.
pub(crate) fn fault(cx: &Context<'_>, planned: &PlannedAction) -> Option<Refusal> {
    foresee(cx, planned).1
}

/// The shared unit that a vote or a call would be for: the one that is up, or the only one.
pub(crate) fn shared_unit<'c>(cx: &'c Context<'_>) -> Option<&'c Unit> {
    let mut shared = cx.game().units();
    shared.retain(|unit| unit.is_shared() && unit.is_active());
    shared
        .iter()
        .find(|unit| unit.is_up())
        .or(shared.first().filter(|_| shared.len() == 1))
        .copied()
}

/// The sides of the dice that the channel rolls for it: the unit's own, which come first in each
/// step. A defence or the damage is Volley's.
pub(super) fn own_dice(cx: &Context<'_>, planned: &PlannedAction) -> Vec<u32> {
    foresee(cx, planned).0.iter().flat_map(|dice| own(dice)).map(|(_, sides)| *sides).collect()
}

/// The sides of the dice that a GM can call for: all of one action's, or a turn's own.
pub(super) fn callable_dice(
    cx: &Context<'_>,
    planned: &PlannedAction,
) -> Result<Vec<u32>, Refusal> {
    match foresee(cx, planned) {
        (_, Some(fault)) => Err(fault),
        _ if is_turn(planned) => Ok(own_dice(cx, planned)),
        (dice, None) => Ok(dice.concat().into_iter().map(|(_, sides)| sides).collect()),
    }
}

/// Has the unit act with `faces` and end its turn. If it cannot even begin, the GMs are told.
pub(super) fn play(
    tx: &mut Transaction<'_>,
    planned: &PlannedAction,
    mut faces: Vec<Face>,
) -> Result<Option<Act>, Refusal> {
    let (id, round, mut has_acted) = (planned.unit, tx.game().round().max(1), false);
    let is_in_turn = |game: &Game| {
        game.round() == round && game.unit(id).is_ok_and(|it| it.is_active() && !it.is_done())
    };
    let had_fight = tx.game().has_fight();
    for step in steps(planned) {
        let is_over = tx.game().is_running() || had_fight && !tx.game().has_fight();
        if has_acted && is_over && !is_in_turn(tx.game()) {
            break;
        }
        match checked(tx.game(), tx, planned, step) {
            Ok(None) => {}
            Ok(Some((mut action, dice))) => {
                action.done |= !is_turn(planned);
                tx.dice.called = match is_turn(planned) {
                    true => {
                        own(&dice).iter().map_while(|(_, sides)| take(&mut faces, *sides)).collect()
                    }
                    false => faces.drain(..).map(|die| die.face).collect(),
                };
                tx.perform(id, &action)?;
                tx.dice.called.clear();
                has_acted = true;
            }
            Err(why) if has_acted => {
                tx.reply.paragraph();
                tx.reply.say(
                    Line::from("The rest of the plan is dropped. ").then(why.reason().clone()),
                );
                break;
            }
            Err(why) => {
                tx.reply.say(Line::from("It cannot be played. ").then(why.reason().clone()));
                let gms = gms::ping_all(tx);
                tx.reply
                    .say(gms.text(" decides what happens: the chosen action cannot be played."));
                return Ok(None);
            }
        }
    }
    if is_turn(planned) && is_in_turn(tx.game()) {
        tx.reply.extend((!has_acted).then(|| "None of its steps has anything to do.".into()));
        tx.progress.involved.push(id);
        tx.play(|play| play.end_turn_unannounced(id))?;
    }
    Ok(Some(Act { unit: id, target: None }))
}

/// The lines that it is made of.
fn steps(planned: &PlannedAction) -> Vec<&str> {
    let parts = orders::split(&planned.line);
    let is_step = |part: &&str| {
        let line = guards::after(part).unwrap_or(part);
        CommandName::split(line).is_some_and(|(name, _)| name.is_action())
    };
    if parts.iter().all(is_step) { parts } else { vec![&planned.line] }
}

/// Whether it is played as orders are, and not as one action.
fn is_turn(planned: &PlannedAction) -> bool {
    guards::starts(&planned.line) || steps(planned).len() > 1
}

fn own(dice: &[(Role, u32)]) -> &[(Role, u32)] {
    dice.chunk_by(|left, right| left == right).next().unwrap_or_default()
}

/// The first called face of a die with these sides. A step that was passed over leaves its own.
fn take(faces: &mut Vec<Face>, sides: u32) -> Option<u32> {
    Some(faces.remove(faces.iter().position(|die| die.sides == sides)?).face)
}

/// The dice of each step that would be played now, and why the next would not, if one would not.
fn foresee(cx: &Context<'_>, planned: &PlannedAction) -> (Vec<StepDice>, Option<Refusal>) {
    let (mut game, mut all) = (cx.game().clone(), Vec::new());
    for step in steps(planned) {
        let foreseen = checked(&game, cx, planned, step).and_then(|step| {
            let Some((action, dice)) = step else { return Ok(()) };
            all.push(dice);
            if is_turn(planned) {
                game.foresee(planned.unit, &action, cx.settings())
            } else {
                Ok(())
            }
        });
        if let Err(why) = foreseen {
            return (all, Some(why));
        }
    }
    (all, None)
}

/// A step's action with its dice, if it is legal in `game` and has something to do.
fn checked(
    game: &Game,
    cx: &Context<'_>,
    planned: &PlannedAction,
    step: &str,
) -> Result<Option<(Action, StepDice)>, Refusal> {
    let Some(action) = action_of(game, planned, step)? else { return Ok(None) };
    let dice = game.dice_for(planned.unit, &action, cx.settings())?;
    Ok(Some((action, dice)))
}

/// A step's action, unless it is passed over: its guard does not hold, or it is already fulfilled.
fn action_of(game: &Game, planned: &PlannedAction, step: &str) -> Result<Option<Action>, Refusal> {
    let unit = sight::unit(game, planned.unit, &Viewer::Public);
    let Some(unit) = unit.filter(|_| spelling::ids_as_names(step, game, &Viewer::Public).is_some())
    else {
        refuse!("It names a unit that has left the field.");
    };
    let (guard, line) = guards::read(game, &Viewer::Public, step)?;
    if !guard.map_or(Ok(true), |it| guards::holds(&it, game, unit.id(), &Viewer::Public))? {
        return Ok(None);
    }
    let phrase = Phrase::of_line(line, game, &Viewer::Public)?;
    let action = resolve(phrase, game, unit, is_turn(planned))?.action;
    Ok(if is_turn(planned) { game.left_to_do(unit, action) } else { Some(action) })
}

/// What a plan does, whatever its words: `attack bow ogre` and `attack the ogre with the bow` have
/// the same.
#[derive(PartialEq)]
pub(crate) struct Gist(UnitId, Vec<(Option<Guard>, Action, Vec<Mark>)>);

impl Gist {
    /// `None` if it can no longer be read.
    pub(crate) fn of(game: &Game, planned: &PlannedAction) -> Option<Self> {
        let unit = game.unit(planned.unit).ok()?;
        let of_step = |step: &str| {
            let (guard, line) = guards::read(game, &Viewer::Public, step).ok()?;
            let phrase = Phrase::of_line(line, game, &Viewer::Public).ok()?;
            let mut action = resolve(phrase, game, unit, true).ok()?.action;
            (action.prose, action.done) = (None, false);
            // A mark may pick another unit by the time that the plan is played.
            let words = Words::new(&line[..prose::start(line)]);
            let is_used = |mark: &Mark| words.iter().any(|word| word.is(mark.word()));
            Some((guard, action, Mark::ALL.into_iter().filter(is_used).collect()))
        };
        Some(Self(planned.unit, steps(planned).into_iter().map(of_step).collect::<Option<_>>()?))
    }
}
