//! The tallies of votes and calls, which are edited in place, and what lapses with a fight.

use volley_rules::{Line, Span, Unit, UnitId, Viewer, counted};

use super::calls::Call;
use super::votes::Vote;
use crate::run::Context;
use crate::run::draft::{Draft, Scope};
use crate::table::State;
use crate::{Board, Message, Outcome};

/// Drops the orders, vote, call and pause whose unit or fight has gone.
pub(crate) fn drop_what_has_lapsed(cx: &mut Context<'_>, before: &State) {
    if cx.notes.kind == crate::table::log::Kind::Undo {
        return;
    }
    let entry = cx.table.next_entry();
    let State { game, pause, orders, vote, call, .. } = &mut cx.table.state;
    let ended = before.game.has_fight() && !game.has_fight();
    if ended {
        *pause = None;
        orders.values_mut().for_each(super::orders::Orders::forget_next_turn);
    }
    orders.retain(|unit, orders| game.unit(*unit).is_ok() && *orders != Default::default());
    let is_gone = |unit: UnitId| ended || !game.unit(unit).is_ok_and(Unit::is_active);
    // What was being decided for a turn is moot once that turn has passed some other way.
    let has_passed = |unit: UnitId, opened: u64| {
        let goes_on = game.unit(unit).is_ok_and(Unit::is_up) && game.round() == before.game.round();
        opened != entry && before.game.unit(unit).is_ok_and(Unit::is_up) && !goes_on
    };
    let has_lapsed = |unit: Option<UnitId>, opened: u64| {
        unit.is_some_and(|unit| is_gone(unit) || has_passed(unit, opened))
    };
    let dropped = [
        vote.take_if(|vote| has_lapsed(vote.unit, vote.opened)).map(|_| "vote"),
        call.take_if(|call| has_lapsed(call.deed.as_ref().map(|deed| deed.unit), call.opened))
            .map(|_| "call"),
    ];
    cx.draft.extend(
        dropped
            .into_iter()
            .flatten()
            .map(|what| Line::new().faint(format!("The {what} has lapsed."))),
    );
}

/// Posts the tally of a new vote or call, and brings those already posted up to date.
pub(crate) fn update(cx: &Context<'_>, before: &State, outcome: &mut Outcome, footer: &str) {
    let (state, entry) = (&cx.table.state, cx.table.next_entry());
    let votes = [&before.vote, &state.vote]
        .map(|vote| vote.as_ref().map(|vote| (vote.opened, vote_tally(cx, vote), vote.tied)));
    let calls = [&before.call, &state.call]
        .map(|call| call.as_ref().map(|call| (call.opened, call_tally(call), false)));
    let changes =
        [("vote", votes, before.vote != state.vote), ("call", calls, before.call != state.call)];
    for (kind, [old, new], _) in changes.into_iter().filter(|(.., changed)| *changed) {
        let board = |opened: u64, mut draft: Draft, finished: bool| {
            if finished {
                draft.buttons.clear();
                draft.say(Line::new().strong(format!("Closed: see #{entry}.")));
            }
            let footer = if opened == entry { footer.to_owned() } else { format!("#{opened}") };
            let board = Some(Board { key: format!("{kind}-{opened}"), pinned: false, finished });
            draft.message(&Viewer::Public, &footer).map(|message| Message { board, ..message })
        };
        if let Some((opened, draft, _)) =
            old.filter(|old| new.as_ref().is_none_or(|new| new.0 != old.0))
        {
            outcome.boards.extend(board(opened, draft, true));
        }
        match new {
            Some((opened, draft, _)) if opened == entry => {
                outcome.posts.extend(board(opened, draft, false))
            }
            Some((opened, draft, tied)) => outcome.boards.extend(board(opened, draft, tied)),
            None => {}
        }
    }
}

fn vote_tally(cx: &Context<'_>, vote: &Vote) -> Draft {
    let unit = vote.unit.and_then(|unit| cx.game().unit(unit).ok());
    let mut draft = Draft::titled(
        unit.map_or("Vote".to_owned(), |unit| format!("Vote: what does {} do?", unit.name())),
    );
    for (index, (choice, votes)) in vote.choices.iter().zip(vote.tally()).enumerate() {
        let (label, line) =
            (format!("{}. {}", index + 1, choice.label), format!("vote cast {}", index + 1));
        draft.say(Line::from(format!("{label} · ")).strong(counted(votes, "vote")));
        draft.buttons.extend(Scope::Vote(vote.opened).button(&label, &line, &line));
    }
    let closes = match cx.table.record.clock.vote {
        Some(time) => Line::from("Closes ").span(Span::Time(time)).text(". "),
        None => Line::new(),
    };
    draft.say(closes.code("/vote cast").text(" also takes a choice of your own."));
    draft
}

fn call_tally(call: &Call) -> Draft {
    let mut draft = Draft::titled(format!("A call for {} · {}", call.dice, call.taking));
    draft.extend(call.purpose.iter().map(|purpose| Line::from(format!("For: {purpose}"))));
    draft.extend(call.answers.iter().map(super::calls::Answer::line));
    let line = format!("roll {}", call.dice);
    let progress =
        format!("{} of {} so far. Anyone can ", call.answers.len(), call.taking.people());
    draft.say(Line::from(progress).code(format!("/{line}")).text("."));
    draft.buttons.extend(Scope::Always.button(&format!("Roll {}", call.dice), &line, &line));
    draft
}
