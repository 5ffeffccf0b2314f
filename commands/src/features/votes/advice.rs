//! Telling a voter why their write-in cannot be played, and which line could be.

use volley_rules::internal::Mark;
use volley_rules::{Line, Refusal, UnitId, Viewer};

use super::{choices, reading, rewording, which};
use crate::context::Context;
use crate::features::calls::planned;
use crate::features::orders;
use crate::grammar::spelling;
use crate::hints;
use crate::names::{ATTACK, CommandName, MOVE, VOTE_CAST};
use crate::reply::{Reply, ValidFor};
use crate::table::Vote;

/// The most lines that are tried in the place of one.
const MOST_TRIES: usize = 8;

const ONLY_WORDS: &str = "It is only words, and will play nothing. ";

/// What is amiss with the write-in at `index`: it reads like an action that will not be played as
/// things stand, or like another choice.
pub(super) fn fault(
    cx: &Context<'_>,
    vote: &Vote,
    (index, doubt): &(usize, Option<Refusal>),
) -> Option<(&'static str, Refusal)> {
    let choice = vote.choices.get(*index)?;
    if let Some(meant) = choices::likely_meant(vote, *index).filter(|_| doubt.is_none()) {
        let like = format!("Did you mean {}?", choices::short_label(meant, &vote.choices[meant]));
        return Some(("It is a new choice. ", Refusal::new(like)));
    }
    if is_for_hidden(cx, vote) {
        let why = Refusal::new("Its unit is hidden, so only a GM can say what would work.");
        return doubt.as_ref().filter(|_| choice.action.is_none()).map(|_| (ONLY_WORDS, why));
    }
    match &choice.action {
        None => Some((ONLY_WORDS, doubt.clone()?)),
        // What it has spent this round is no fault of a plan for the next.
        Some(planned) if cx.game().unit(planned.unit).ok()?.is_done() => None,
        Some(planned) => {
            Some(("As things stand, it cannot be played. ", planned::fault(cx, planned)?))
        }
    }
}

/// Adds the fault of a write-in, and a line that would work, with its button if `is_private`.
pub(super) fn tell(
    cx: &Context<'_>,
    reply: &mut Reply,
    vote: &Vote,
    written: &(usize, Option<Refusal>),
    is_private: bool,
) {
    let Some((verdict, why)) = fault(cx, vote, written) else { return };
    reply.say(Line::from(verdict).then(why.reason().clone()));
    if let Some(meant) = choices::likely_meant(vote, written.0).filter(|_| written.1.is_none()) {
        let line = which::line(cx, VOTE_CAST, vote, &(meant + 1).to_string());
        return offer(reply, vote, ("To vote for that: ", &line), is_private);
    }
    let turn = || cx.table.state.votes.iter().find(|it| it.unit.is_some() && !it.tied);
    let target = reading::subject(cx, vote).map(|unit| (vote, unit));
    let Some((target, unit)) = target.or_else(|| turn().and_then(|it| Some((it, it.unit?)))) else {
        return;
    };
    let (name, steps) = choices::parted(&vote.choices[written.0].label);
    let Some(mended) = mended(cx, steps, unit, &why) else { return };
    let text = name.map_or(mended.clone(), |name| format!("{name}: {mended}"));
    let line = which::line(cx, VOTE_CAST, target, &text);
    offer(reply, target, ("This would work: ", &line), is_private);
}

fn offer(reply: &mut Reply, vote: &Vote, (lead, line): (&str, &str), is_private: bool) {
    reply.say(Line::from(lead).code(line));
    let button = ValidFor::Vote(vote.opened).button("Vote for that", line, line);
    reply.private_buttons.extend(button.filter(|_| is_private));
}

/// Whether a vote's write-ins act for a unit whose weapons and stats are not the voters' to know.
fn is_for_hidden(cx: &Context<'_>, vote: &Vote) -> bool {
    let unit = reading::subject(cx, vote).and_then(|unit| cx.game().unit(unit).ok());
    unit.is_some_and(|unit| !unit.is_known_to(&Viewer::Public))
}

/// Steps like `text` that `unit` could take: in plainer words, with a slip mended, a move first, less, or else its
/// plain attack.
fn mended(cx: &Context<'_>, text: &str, unit: UnitId, why: &Refusal) -> Option<String> {
    let (game, steps) = (cx.game(), orders::split(text));
    let (typed, meant) = why.candidates().unwrap_or_default();
    let respelt = meant.iter().filter_map(|(_, id)| spelling::swap(text, typed, id));
    let hinted = hints::lines(why).filter_map(|line| match CommandName::split(&line)? {
        (MOVE, _) => Some(format!("{}; {text}", &line[1..])),
        (command, _) if command.is_action() && steps.len() == 1 => Some(line[1..].to_owned()),
        _ => None,
    });
    let shorter = (1..steps.len()).rev().map(|count| steps[..count].join("; "));

    let actor = game.unit(unit).ok().filter(|it| it.is_known_to(&Viewer::Public))?;
    let (foes, folded) = (game.foes(actor), volley_rules::fold(text));
    let named = foes.iter().copied().find(|foe| folded.contains(&volley_rules::fold(foe.name())));
    let foe = named.or_else(|| Mark::Nearest.pick(actor, foes, &Viewer::Public));
    let reworded =
        rewording::plain_steps(text, &foe.map(|it| it.id().to_string()).unwrap_or_default());
    let may_attack =
        reworded.first().and_then(|it| CommandName::split(it)).is_some_and(|it| it.0 == ATTACK);
    let tries = [text.to_owned(), reworded.join("; ")].into_iter().filter(|it| !it.is_empty());
    let tries = tries.chain(respelt).chain(hinted).chain(shorter);
    let plain = foe.filter(|_| may_attack).into_iter().flat_map(|foe| {
        let attack = game.standard_attack(actor, foe);
        let attack = attack.map(|it| format!("{} {}", ATTACK.as_str(), spelling::attack(&it)));
        attack.into_iter().chain([format!("{} toward {}", MOVE.as_str(), foe.id())])
    });
    tries.take(MOST_TRIES).chain(plain).find_map(|text| {
        let planned = planned::read(cx, &text, Some(unit)).ok().filter(|it| it.unit == unit)?;
        let is_sound = actor.is_done() || planned::fault(cx, &planned).is_none();
        planned::spelt(cx, &planned).filter(|_| is_sound)
    })
}
