//! Folding a long automatic round: like results share a card, and the log keeps each in full.

use super::headlines::{BACKFIRE, CRIT, MISS, blow, hitting, hurting};
use super::lists::listed;
use super::secrets::Voice;
use super::{Card, Narrator, Shown, Story};
use crate::model::deed::Settled;
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::number::Number;
use crate::{Line, Tone, UnitId};

/// So many cards of enemies' turns fit one screen, beside the action that brought them up.
const MOST_UNFOLDED: usize = 3;

/// A turn that an enemy played by itself.
pub(super) struct Turn {
    /// The place of its card in the story.
    card: usize,
    unit: UnitId,
    result: Result,
    damage: Number,
    aftermath: Vec<(UnitId, usize)>,
}

/// What makes two turns alike. Nothing in it is secret, or the folding would tell of that.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Result {
    Hit { on: UnitId, is_crit: bool },
    Miss(UnitId),
    Backfire,
    Closes(UnitId),
    Waits,
}

impl Turn {
    /// The turn that has just been told, if it is of a kind that folds.
    pub(super) fn of(narrator: &mut Narrator<'_, '_>) -> Option<Self> {
        let passage = narrator.passage;
        let Scene::Unit(unit, act) = passage.scene? else { return None };
        let (result, damage) = match (passage.choice, act, passage.backfire) {
            (_, Act::Wait | Act::FallShort, _) => (Result::Waits, Number::default()),
            (None, ..) => return None,
            (Some((on, _)), Act::Deed(_), _) => {
                // What a file says, and what a reaction did, would be lost.
                let is_news = |it: &Event| matches!(it, Event::Said(_) | Event::SetOff { .. });
                let is_plain =
                    |it: &&&Settled| it.text.is_empty() && !passage.events.iter().any(is_news);
                let (only, is_crit) = (
                    passage.settled.first().filter(is_plain)?,
                    passage.verdict == Some(Verdict::Crit),
                );
                match only.damage {
                    damage if only.is_hit() => (
                        Result::Hit { on, is_crit },
                        damage.unwrap_or_default().chosen_by(*unit).chosen_by(on),
                    ),
                    None if only.is_miss() => (Result::Miss(on), Number::default()),
                    _ => return None,
                }
            }
            (Some((on, _)), ..) if !passage.blows.is_empty() => {
                let is_crit = passage.verdict == Some(Verdict::Crit);
                (Result::Hit { on, is_crit }, passage.damage())
            }
            (_, _, Some(backfire)) => (Result::Backfire, backfire.amount),
            (Some((on, _)), ..) if passage.has_missed => (Result::Miss(on), Number::default()),
            (Some((on, _)), Act::Move, _) if !passage.walk.as_ref()?.is_retreat() => {
                (Result::Closes(on), Number::default())
            }
            _ => return None,
        };
        let (card, aftermath) =
            (narrator.story.cards.len() - 1, std::mem::take(&mut narrator.aftermath));
        Some(Self { card, unit: *unit, result, damage, aftermath })
    }
}

/// Puts a card after the last of each set of like turns, so that pools are read in their order.
pub(super) fn fold(turns: Vec<Turn>, voice: &Voice<'_>, story: &mut Story) {
    if turns.len() <= MOST_UNFOLDED {
        return;
    }
    // Each set has its last turn first, and the sets are in that order too.
    let mut sets: Vec<Vec<Turn>> = Vec::new();
    for turn in turns.into_iter().rev() {
        match sets.iter_mut().find(|set| set[0].result == turn.result) {
            Some(set) => set.push(turn),
            None => sets.push(vec![turn]),
        }
    }
    sets.retain(|set| set.len() > 1);
    let folded: Vec<Card> = sets.iter().map(|set| card(set, voice, &story.cards)).collect();
    sets.iter().flatten().for_each(|turn| story.cards[turn.card].shown = Shown::InLog);
    for (set, card) in sets.iter().zip(folded) {
        story.cards.insert(set[0].card + 1, card);
    }
}

fn card(set: &[Turn], voice: &Voice<'_>, cards: &[Card]) -> Card {
    let mut units: Vec<UnitId> = set.iter().rev().map(|turn| turn.unit).collect();
    units.dedup();
    let names = listed(units.iter().map(|unit| voice.name(*unit)));
    // One unit may have made them all.
    let (hit, miss) = if units.len() == 1 { ("hits", "misses") } else { ("hit", "miss") };
    let (side, damage) = (voice.side(set[0].unit), set.iter().map(|turn| turn.damage).sum());
    let (headline, tone): (Line, Tone) = match set[0].result {
        Result::Hit { on, is_crit } => {
            let (emoji, crits) =
                if is_crit { (CRIT, "Crits! ") } else { (blow(voice.side(on)), "") };
            let line = Line::from(format!("{emoji}{crits}{names} {hit} {}", voice.name(on)));
            (line.then(voice.for_damage(damage)), hitting(side, voice.side(on), is_crit))
        }
        Result::Miss(on) => {
            (format!("{MISS}{names} {miss} {}", voice.name(on)).into(), Tone::Failure)
        }
        Result::Backfire => {
            let line = Line::from(format!("{BACKFIRE}The attacks of {names} backfire"));
            (line.then(voice.for_damage(damage)), hurting(side))
        }
        Result::Closes(on) => {
            (format!("{names} close in on {}", voice.name(on)).into(), Tone::Neutral)
        }
        Result::Waits => (format!("{names} can attack no one").into(), Tone::Neutral),
    };
    // How each unit stands is as the last turn that touched it says.
    let (mut told, mut lines): (Vec<UnitId>, Vec<Line>) = (Vec::new(), Vec::new());
    for turn in set {
        let news = turn.aftermath.iter().filter(|(unit, _)| !told.contains(unit));
        lines.splice(..0, news.map(|(_, line)| cards[turn.card].lines[*line].clone()));
        told.extend(turn.aftermath.iter().map(|(unit, _)| *unit));
    }
    let headline = voice.finish(headline.strong_where_plain());
    Card { tone, headline, lines, shown: Shown::InMessage, ..Card::default() }
}
