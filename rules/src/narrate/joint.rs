//! One card for a change to several units. The log keeps each unit's own.

use super::headlines::{blow, hurting};
use super::lists::listed;
use super::secrets::Voice;
use super::{Card, MORE, Shown, Story};
use crate::model::roll::Throw;
use crate::model::unit::{Side, Unit};
use crate::resolve::game::Game;
use crate::{Line, Tone, Viewer};

/// So many sets of like units fit one screen.
const MOST_SETS: usize = 10;

/// What is done to every unit of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// They are dealt damage.
    Damage,
    /// They are healed.
    Healing,
    /// An effect is put on them.
    GainEffect,
    /// An effect is taken off them.
    LoseEffect,
    /// Their stats are set.
    Change,
    /// They are given something.
    Receive,
    /// Something is taken from them.
    GiveUp,
    /// They leave the table.
    Leave,
    /// They flee the fight.
    Flee,
}

/// One unit of a list, as it was, and the cards of its change.
pub(crate) struct Part {
    pub(crate) before: Unit,
    pub(crate) cards: Vec<Card>,
}

/// Units that are told as one. One with secrets is alone, or the set would tell of those.
struct Set<'a> {
    pairs: Vec<(&'a Unit, &'a Unit)>,
    news: Vec<Line>,
}

/// Adds the cards of a list to a story. A reserve keeps its own, so the rest read as if it were
/// not in the list.
pub(crate) fn tell_jointly(
    joint: Joint,
    dice: Option<&Throw>,
    parts: Vec<Part>,
    game: &Game,
    story: &mut Story,
) {
    let is_seen =
        |it: &Part| !it.before.reserve && !game.get(it.before.id).is_ok_and(|it| it.reserve);
    let (mut seen, unseen): (Vec<Part>, Vec<Part>) = parts.into_iter().partition(is_seen);
    if seen.len() > 1 {
        let before: Vec<&Unit> = seen.iter().map(|part| &part.before).collect();
        story.cards.push(card(joint, dice, &before, game));
        match joint {
            // The headline has said it all, unless it had no room for every name.
            Joint::Leave | Joint::Flee if seen.len() < MOST_SETS / 2 => seen.clear(),
            _ => {
                seen.iter_mut().flat_map(|it| &mut it.cards).for_each(|it| it.shown = Shown::InLog)
            }
        }
    }
    story.cards.extend(seen.into_iter().chain(unseen).flat_map(|part| part.cards));
}

fn card(joint: Joint, dice: Option<&Throw>, before: &[&Unit], game: &Game) -> Card {
    let pairs = before.iter().filter_map(|before| Some((*before, game.get(before.id).ok()?)));
    let mut card = headed(joint, dice, before);
    if let Some(dice) = dice.filter(|dice| !dice.is_unshown()) {
        let faces = Voice::new([]).dice(dice).text(format_args!(" = {}", dice.total.value));
        card.small_print.push(faces.faint_where_plain());
    }
    let mut sets: Vec<Set<'_>> = Vec::new();
    for (before, after) in pairs {
        let news = news(joint, before, after);
        let is_alike = |set: &&mut Set<'_>| {
            let (was, now) = set.pairs[0];
            [was, now, before, after].iter().all(|unit| !unit.hidden)
                && set.news == news
                && (!shows_pools(joint, was, now) && !shows_pools(joint, before, after)
                    || pools(was) == pools(before) && pools(now) == pools(after))
        };
        match sets.iter_mut().find(is_alike) {
            Some(set) => set.pairs.push((before, after)),
            None => sets.push(Set { pairs: vec![(before, after)], news }),
        }
    }
    sets.sort_by_key(|set| set.pairs[0].1.hidden);
    let untold = sets.iter().skip(MOST_SETS).map(|set| set.pairs.len()).sum::<usize>();
    sets.iter().take(MOST_SETS).for_each(|set| set.tell(joint, &mut card));
    card.lines.extend((untold > 0).then(|| format!("And {untold} more, in the log.").into()));
    card
}

fn headed(joint: Joint, dice: Option<&Throw>, units: &[&Unit]) -> Card {
    let names = listed(units.iter().map(|unit| unit.name()));
    let side = Some(units[0].side).filter(|side| units.iter().all(|unit| unit.side == *side));
    let (words, tone) = match (joint, dice.map(|dice| dice.total.value)) {
        (Joint::Damage, amount) => (
            format!(
                "{}{} damage to {names}",
                blow(side.unwrap_or(Side::Players)),
                amount.unwrap_or(0)
            ),
            side.map(hurting),
        ),
        (Joint::Healing, amount) => {
            let amount = amount.map_or("fully".to_owned(), |it| format!("for up to {it}"));
            (format!("💚 {names} are healed {amount}"), side.map(|side| hurting(side.other())))
        }
        (Joint::GainEffect, _) => (format!("An effect on {names}"), None),
        (Joint::LoseEffect, _) => (format!("An effect leaves {names}"), None),
        (Joint::Change, _) => (format!("{names} are changed"), None),
        (Joint::Receive, _) => (format!("A gift for {names}"), None),
        (Joint::GiveUp, _) => (format!("Taken from {names}"), None),
        (Joint::Flee, _) => (format!("🏃 {names} flee"), None),
        (Joint::Leave, _) => (format!("{names} leave the table"), None),
    };
    Card {
        headline: Line::new().strong(words),
        tone: tone.unwrap_or(Tone::Neutral),
        ..Card::default()
    }
}

impl Set<'_> {
    fn tell(&self, joint: Joint, card: &mut Card) {
        let (before, after) = self.pairs[0];
        let names = listed(self.pairs.iter().map(|(_, unit)| unit.name()));
        let mut news = self.news.iter().cloned();
        if shows_pools(joint, before, after) {
            card.lines.extend(Unit { name: names.as_str().into(), ..after.clone() }.gauges());
            let each = after.schema().pools().zip(pools(before).into_iter().zip(pools(after)));
            let changes =
                each.filter(|(_, (old, new))| old.0 != new.0).map(|(pool, (old, new))| {
                    format!("{}\u{a0}{}\u{a0}→\u{a0}{}", after.stat_name(pool), old.0, new.0)
                });
            let changes = changes.collect::<Vec<String>>().join(", ");
            if !changes.is_empty() {
                card.small_print
                    .push(after.veil(Line::new().faint(format!("{names}: {changes}")), ""));
            }
        } else if after.hidden || before.hidden {
            // Any of its lines may be a secret, so each names it.
            let lead = Line::new().strong(names).plain(": ");
            return card.lines.extend(news.map(|line| led(lead.clone(), line, after)));
        } else if let Some(first) = news.next() {
            card.lines.push(Line::new().strong(names).plain(": ").then(first));
        }
        card.lines.extend(news.map(|line| led(MORE.into(), line, after)));
    }
}

/// A line about `unit`, after a `lead` that shows only to those who can read the line.
fn led(lead: Line, line: Line, unit: &Unit) -> Line {
    match (line.is_seen_by(&Viewer::Public), line.is_seen_by(&Viewer::Gm)) {
        (true, true) => lead.then(line),
        (false, true) => unit.veil(lead.then(line), ""),
        (_, false) => line,
    }
}

/// What has changed besides the pools' gauges, in lines that lack the unit's name.
fn news(joint: Joint, before: &Unit, after: &Unit) -> Vec<Line> {
    if matches!(joint, Joint::Change | Joint::Receive | Joint::GiveUp) {
        let score = |unit: &Unit| unit.fight.initiative.map(|place| place.score);
        let new = score(after).filter(|_| score(before) != score(after));
        let new = new.map(|score| after.veil(format!("initiative → {score}"), ""));
        let out = (before.marks.withdrawal != after.marks.withdrawal).then(|| {
            Line::from(if after.has_withdrawn() {
                after.health_word()
            } else {
                "back in the fight"
            })
        });
        return after.differences(before).into_iter().chain(new).chain(out).collect();
    }
    let (old, new) = (&before.sheet.effects, &after.sheet.effects);
    let ended = old.iter().filter(|it| after.effect_index(&it.name).is_none());
    let ended = ended.map(|effect| Line::from(format!("{} ends", effect.name)));
    let changed = new.iter().enumerate().filter_map(|(index, effect)| match joint {
        Joint::GainEffect => (index + 1 == new.len())
            .then(|| Line::from(effect.name.as_str()).then(after.veil(effect.details(), ""))),
        _ => (effect.temp.is_some() && !old.contains(effect))
            .then(|| after.veil(format!("{}{}", effect.name, effect.details()), "")),
    });
    ended.chain(changed).collect()
}

fn shows_pools(joint: Joint, before: &Unit, after: &Unit) -> bool {
    match joint {
        Joint::Damage | Joint::Healing => true,
        Joint::GainEffect | Joint::LoseEffect => pools(before) != pools(after),
        _ => false,
    }
}

/// What is left of each pool, and its maximum.
fn pools(unit: &Unit) -> Vec<(i64, i64)> {
    unit.schema().pools().map(|pool| (unit.left(pool).value, unit.stat(pool).value)).collect()
}
