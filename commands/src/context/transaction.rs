//! A command that may write: its copy of the table, its dice, and its reply so far.

use std::ops::{Deref, DerefMut};

use serde::Serialize;
use volley_rules::internal::{Budget, Story};
use volley_rules::{Action, Change, Play, Refusal, Unit, UnitId};

use super::{Context, TableDice};
use crate::reply::{Card, Reply};
use crate::stored;
use crate::table::{Pause, Seeds, Table};
use crate::view::{ViewError, Write};

/// All that a command changes. It is stored whole if the command succeeds, and else dropped.
pub(crate) struct Transaction<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) dice: TableDice,
    pub(crate) reply: Reply,
    /// Writes beside the table's own.
    pub(crate) writes: Vec<Write>,
    pub(crate) progress: Progress,
}

/// How far the game has moved on during a command, and in the automatic play that follows it.
#[derive(Default)]
pub(crate) struct Progress {
    /// How many times the rules were asked to play.
    plays: usize,
    /// The damage, healing and effects.
    pub(crate) changes: Vec<Change>,
    /// The units that acted, and their targets.
    pub(crate) involved: Vec<UnitId>,
    /// The units whose turns began.
    pub(crate) turns_begun: Vec<UnitId>,
    /// The units that fell.
    pub(crate) fallen: Vec<UnitId>,
    /// The units that lost a turn to an effect that will run out, once for each turn.
    pub(crate) held_up: Vec<UnitId>,
    /// The line that a press came to, which an amendment can play again.
    pub(crate) pressed_line: Option<String>,
    /// What came of each vote and call that closed, by the entry that opened it.
    pub(crate) results: Vec<(u64, String)>,
    /// The units whose orders are yet to be looked at.
    pub(crate) orders_due: Vec<UnitId>,
    /// The round in which a GM has asked for the enemies to be played.
    pub(crate) enemies_round: Option<u32>,
    pub(crate) budget: Budget,
}

impl Progress {
    pub(crate) fn has_played(&self) -> bool {
        self.plays > 0 || !self.changes.is_empty()
    }

    /// Forgets the first turn that began for `unit`, if it is among the first `limit` to begin.
    pub(crate) fn forget_turn(&mut self, unit: UnitId, limit: usize) {
        if let Some(index) = self.turns_begun.iter().take(limit).position(|up| *up == unit) {
            self.turns_begun.remove(index);
            self.orders_due.clone_from(&self.turns_begun);
        }
    }
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(cx: Context<'a>) -> Self {
        let cause = cx.request.event.clone().unwrap_or_else(|| cx.table.next_entry().to_string());
        let seeds = &cx.table.record.seeds;
        // The table itself changes them with its next public entry, which can say so.
        let next = seeds.are_restored(cx.request).then(|| seeds.next(cx.request));
        Self::with_dice(TableDice::new(next.as_ref().unwrap_or(seeds), cause), cx)
    }

    /// One in which to see what would happen. Its dice tell nothing of the table's.
    pub(crate) fn rehearsal(cx: &Context<'a>) -> Self {
        Self::with_dice(TableDice::new(&Seeds::new(cx.request), String::new()), cx.clone())
    }

    fn with_dice(dice: TableDice, cx: Context<'a>) -> Self {
        Self {
            cx,
            dice,
            reply: Reply::default(),
            writes: Vec::new(),
            progress: Progress::default(),
        }
    }

    /// Plays on the game, and adds what happened to the reply.
    pub(crate) fn play(
        &mut self,
        play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let cards = self.play_quietly(play)?;
        self.reply.tell(cards);
        Ok(())
    }

    /// Plays on the game, and hands back what there is to tell.
    pub(crate) fn play_quietly(
        &mut self,
        play: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
    ) -> Result<Vec<Card>, Refusal> {
        self.progress.plays += 1;
        self.adjust(play)
    }

    /// Brings the game into line with the settings. That is no play, so it is nothing to undo.
    pub(crate) fn adjust(
        &mut self,
        change: impl FnOnce(&mut Play<'_>) -> Result<(), Refusal>,
    ) -> Result<Vec<Card>, Refusal> {
        let Table { record, state } = &mut self.cx.table;
        let mut play = Play::new(&mut state.game, &record.config.rules, &mut self.dice)
            .within(self.progress.budget);
        change(&mut play)?;
        self.progress.budget = play.budget();
        let Story { cards, mut changes, came_up, mut fell, mut held_up } = play.into_story();
        self.progress.changes.append(&mut changes);
        self.progress.fallen.append(&mut fell);
        self.progress.held_up.append(&mut held_up);
        self.progress.turns_begun.extend(&came_up);
        self.progress.orders_due.extend(came_up);
        Ok(cards.into_iter().map(Card::from).collect())
    }

    /// Has a unit act, with no question of who may ask it to.
    pub(crate) fn perform(&mut self, unit: UnitId, action: &Action) -> Result<(), Refusal> {
        self.progress.involved.push(unit);
        self.progress.involved.extend(action.targets());
        let Some(prose) = &action.prose else { return self.play(|play| play.act(unit, action)) };
        let mut bare = action.clone();
        bare.prose = None;
        let cards = self.play_quietly(|play| play.act(unit, &bare))?;
        self.reply.tell_prose(prose);
        self.reply.tell(cards);
        Ok(())
    }

    /// Ends a pause that only waited for someone to turn up.
    pub(crate) fn end_unattended_pause(&mut self) {
        let state = &mut self.cx.table.state;
        if state.pause.take_if(|pause| *pause == Pause::Unattended).is_some() {
            self.progress.orders_due.extend(state.game.up().into_iter().map(Unit::id));
        }
    }

    /// Makes what has been said so far a private matter between the member and the GMs.
    pub(crate) fn conceal_reply(&mut self) -> Result<(), Refusal> {
        self.reply.conceal(&self.cx.member()?.id);
        Ok(())
    }

    pub(crate) fn put(&mut self, key: String, value: &impl Serialize) -> Result<(), ViewError> {
        self.writes.push(stored::put(key, value)?);
        Ok(())
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Self::Target {
        &self.cx
    }
}

impl DerefMut for Transaction<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cx
    }
}
