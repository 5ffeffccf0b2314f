//! What one order comes to when its time has come. It needs no more than a game.

use volley_rules::internal::Mark;
use volley_rules::{Action, Game, Refusal, Unit, UnitId, Viewer};

use super::{AUTO, guards};
use crate::error::refuse;
use crate::features::actor;
use crate::grammar::action::{Phrase, Timing};
use crate::grammar::{Words, prose, spelling};
use crate::names::{CommandName, SUPPORT, USE};
use crate::table::{Order, Record, Trust, sight};

/// Which of a unit's two lists an order is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Next,
    /// These outlast their targets, and whole fights.
    Default,
}

pub(crate) enum Step {
    /// It is legal now.
    Act(Action),
    /// The unit's mind plays the rest of the turn.
    Mind,
    /// Its guard does not hold, or it is already fulfilled.
    PassOver,
}

/// What `order` has its unit do in `game`. A refusal says why it is illegal, which stops the rest.
pub(crate) fn step(
    game: &Game,
    record: &Record,
    id: UnitId,
    order: (&Order, List),
) -> Result<Step, Refusal> {
    step_with(game, record, id, order, |read| read())
}

/// The same, where `recall` may know what the order's line means without calling what reads it.
pub(crate) fn step_with(
    game: &Game,
    record: &Record,
    id: UnitId,
    (order, list): (&Order, List),
    recall: impl FnOnce(&dyn Fn() -> Result<Action, Refusal>) -> Result<Action, Refusal>,
) -> Result<Step, Refusal> {
    let unit = game.unit(id)?;
    let by_gm = record.gms.contains(&order.by) || record.gms.is_empty();
    if !by_gm && (unit.owner() != Some(&order.by) || unit.is_shared()) {
        refuse!("Whoever left it no longer plays {}.", unit.name());
    }
    let viewer = Viewer::Player(order.by.clone());
    if let Some(guard) = &order.guard {
        let reader = if by_gm { &Viewer::Gm } else { &viewer };
        let has_gone = guard.unit.is_some_and(|it| sight::unit(game, it, reader).is_none());
        if has_gone && list == List::Default || !guards::holds(guard, game, id, reader)? {
            return Ok(Step::PassOver);
        }
    }
    if order.line == AUTO {
        return Ok(Step::Mind);
    }
    let nearest = Mark::Nearest.pick(unit, game.foes(unit), &viewer);
    let meaning = || {
        let line = match nearest.filter(|_| list == List::Default) {
            Some(foe) => retargeted(&order.line, game, unit, &viewer, &foe.id().to_string()),
            None => order.line.clone(),
        };
        let timing = if nearest.is_some() { Timing::Later } else { Timing::Now };
        read(game, record, unit, (&line, &viewer), timing)
    };
    let action = match recall(&meaning) {
        // A standing order waits for the next foe to arrive.
        Err(_) if nearest.is_none() && list == List::Default => return Ok(Step::PassOver),
        action => action?,
    };
    if !by_gm && record.config.trust_in(game) == Trust::Off {
        actor::check_without_trust(&action)?;
    }
    let Some(action) = game.left_to_do(unit, action) else { return Ok(Step::PassOver) };
    match game.check(id, &action, &record.config.rules) {
        Err(_) if nearest.is_none() && list == List::Default => Ok(Step::PassOver),
        checked => checked.map(|()| Step::Act(action)),
    }
}

fn read(
    game: &Game,
    record: &Record,
    unit: &Unit,
    (line, viewer): (&str, &Viewer),
    timing: Timing,
) -> Result<Action, Refusal> {
    if spelling::with_names(line, game, viewer).is_none() {
        refuse!("It names a unit that is not on the field.");
    }
    let mut phrase = Phrase::of_line(line, game, viewer)?;
    phrase.knowledge = actor::knowledge(record, unit);
    Ok(phrase.resolve(game, unit, timing)?.action)
}

/// A default order with `stand_in` in the place of each target that has fallen or gone.
pub(super) fn retargeted(
    line: &str,
    game: &Game,
    unit: &Unit,
    viewer: &Viewer,
    stand_in: &str,
) -> String {
    let mut line = line.to_owned();
    if matches!(CommandName::split(&line), Some((USE | SUPPORT, _))) {
        return line;
    }
    let is_lost = |word: &str| {
        let number = word.strip_prefix('#').and_then(|number| number.parse().ok());
        number.map(UnitId::new).is_some_and(|id| {
            let is_down = |it: &Unit| !it.is_active() && it.is_seen_by(&Viewer::Public);
            sight::unit(game, id, viewer).is_none_or(|it| it.side() != unit.side() && is_down(it))
        })
    };
    let words = Words::new(&line[..prose::start(&line)]);
    // `using heal on #3` is for a friend.
    let is_lent = |at: usize| words[at - 1].is("on") && words[..at].iter().any(|it| it.is("using"));
    let lost = (1..words.len()).filter(|at| is_lost(words[*at].text) && !is_lent(*at));
    for span in lost.rev().map(|at| words[at].span.clone()).collect::<Vec<_>>() {
        line.replace_range(span, stand_in);
    }
    line
}
