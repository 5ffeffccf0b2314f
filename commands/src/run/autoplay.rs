//! Automatic play: orders, the absent, allies and enemies. It is a queue with a budget, never recursion.

use volley_rules::{Line, Refusal, Unit, UnitId};

use crate::context::Transaction;
use crate::features::orders;
use crate::names::FIGHT_RESUME;
use crate::table::log::Phase;
use crate::table::{Pause, Unfinished};

/// Enough for two rounds of a full table, after which an unattended fight has paused anyway.
const MAX_STEPS: usize = 300;

/// The most entries that carry on one command's play. All of them must stay within reach of undo.
const MAX_CONTINUATIONS: u32 = 100;

/// The most rounds that play on by themselves while everyone who could attend is losing turns.
const MOST_EXCUSED: usize = 3;

/// Something that the fight does with no one's word.
#[derive(Clone, Copy)]
enum Step {
    /// The effects that were left to tick when a budget ran out.
    CloseRound,
    Orders(UnitId),
    StandIn(UnitId),
    /// A unit that waits for no one.
    Itself(UnitId),
    Enemies,
    /// No one has been here for a round.
    Pause,
}

/// Plays until a person must decide. If the budget runs out first, the table notes what is left.
pub(super) fn run(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    (tx.dice.phase, tx.dice.in_secret) = (Phase::Automatic, false);
    let mut continuations: u32 = 0;
    if let Some(unfinished) = tx.table.state.unfinished.take() {
        let Unfinished { orders_due, enemies_round, .. } = unfinished;
        if tx.request.member.is_none() {
            continuations = unfinished.continuations + 1;
        }
        tx.progress.orders_due.extend(orders_due);
        tx.progress.enemies_round = tx.progress.enemies_round.or(enemies_round);
    }
    for _ in 0..MAX_STEPS {
        if !tx.game().up().into_iter().any(Unit::is_automatic) {
            tx.progress.enemies_round = None;
        }
        match next_step(tx) {
            None => return Ok(()),
            Some(Step::Pause) => {
                pause(tx, "A full round has gone by with no command from a person.")
            }
            Some(_) if tx.progress.budget.is_spent() && continuations >= MAX_CONTINUATIONS => {
                pause(tx, &format!("It has carried on by itself for {MAX_CONTINUATIONS} entries."));
            }
            Some(_) if tx.progress.budget.is_spent() => {
                leave_unfinished(tx, continuations);
                return Ok(());
            }
            Some(Step::CloseRound) => tx.play(|play| play.settle())?,
            Some(Step::Orders(unit)) => orders::carry_out(tx, unit)?,
            Some(Step::StandIn(unit) | Step::Itself(unit))
                if tx.game().unit(unit)?.is_disabled() =>
            {
                tx.play(|play| play.lose_turn(unit))?;
            }
            Some(Step::StandIn(unit)) => {
                let name = tx.cx.game().unit(unit)?.name();
                tx.reply.heading(format!("The player of {name} is away"));
                orders::stand_in(tx, unit)?;
            }
            Some(Step::Itself(unit)) => orders::play_itself(tx, unit)?,
            Some(Step::Enemies) => orders::play_enemies(tx)?,
        }
    }
    pause(tx, "Too many turns have played themselves at once.");
    Ok(())
}

fn next_step(tx: &Transaction<'_>) -> Option<Step> {
    let (game, state, clock) = (tx.game(), &tx.table.state, &tx.table.record.clock);
    if !game.is_running() || state.pause == Some(Pause::Unattended) {
        return None;
    }
    if game.is_closing_round() {
        return Some(Step::CloseRound);
    }
    let up = game.up();
    if !up.is_empty() && up.iter().all(|unit| unit.is_idle()) {
        return None;
    }
    if game.round() > clock.attended.saturating_add(1 + excused_rounds(tx)) {
        return Some(Step::Pause);
    }
    let enemies = up.iter().find(|unit| unit.is_automatic()).map(|first| {
        match state.default_orders(first.id()) {
            [] => Step::Enemies,
            _ => Step::Itself(first.id()),
        }
    });
    if enemies.is_some() && tx.progress.enemies_round == Some(game.round()) {
        return enemies;
    }
    let step_of = |unit: &&Unit| {
        let id = unit.id();
        let has_orders = state.orders.get(&id).is_some_and(|orders| !orders.next.is_empty());
        if has_orders && tx.progress.orders_due.contains(&id) {
            return Some(Step::Orders(id));
        }
        if state.plays_itself(unit) {
            return Some(Step::Itself(id));
        }
        let is_away = !unit.is_shared() && unit.owner().is_some_and(|owner| clock.is_away(owner));
        is_away.then_some(Step::StandIn(id))
    };
    let for_players = up.iter().filter(|unit| !state.is_deciding(unit.id())).find_map(step_of);
    // With no turns the enemies are up from the start of a round, and let the players go first.
    let is_their_time = !game.has_no_turns() || up.iter().all(|unit| unit.is_automatic());
    for_players.or(enemies.filter(|_| is_their_time && tx.table.enemies_play_themselves()))
}

/// The rounds in which a person gave no command because their unit had lost its turn.
fn excused_rounds(tx: &Transaction<'_>) -> u32 {
    let held_up = &tx.progress.held_up;
    let played =
        held_up.iter().filter(|id| tx.game().unit(**id).is_ok_and(|it| !it.is_automatic()));
    let lost = played.map(|id| held_up.iter().filter(|other| *other == id).count());
    lost.max().unwrap_or(0).min(MOST_EXCUSED) as u32
}

fn leave_unfinished(tx: &mut Transaction<'_>, continuations: u32) {
    let is_up = |id: &UnitId| tx.game().unit(*id).is_ok_and(Unit::is_up);
    tx.table.state.unfinished = Some(Unfinished {
        orders_due: tx.progress.orders_due.iter().copied().filter(is_up).collect(),
        enemies_round: tx.progress.enemies_round,
        thought: tx.progress.budget.thought(),
        continuations,
    });
}

fn pause(tx: &mut Transaction<'_>, why: &str) {
    tx.table.state.pause = Some(Pause::Unattended);
    tx.reply.heading("The fight is paused");
    tx.reply.say(
        Line::from(format!("{why} It goes on when someone acts, or with "))
            .code(FIGHT_RESUME)
            .text("."),
    );
}
