//! What a change did to a unit, in words.

use super::sheet::{NONE, describe, listed};
use crate::model::field::{Category, Kind, Slot};
use crate::model::marks::AUTO;
use crate::model::unit::{self, Unit};
use crate::model::value::Value;
use crate::{Line, Span};

impl Unit {
    /// What differs from `before`, as lines that keep a hidden unit's secrets.
    pub fn differences(&self, before: &Self) -> Vec<Line> {
        let pairs = before.open_facts().into_iter().zip(self.open_facts());
        let mut lines: Vec<Line> =
            pairs.filter_map(|((name, old), (_, new))| changed(name, old, new)).collect();
        // Only the new place was typed, and the old one may be wherever a walk ended.
        if before.position != self.position {
            let place = self.position.map_or(NONE.to_owned(), |position| position.to_string());
            lines.push(Line::from(format!("{} → ", unit::POS)).strong(place));
        }
        if before.owner != self.owner {
            let owner = self.owner.clone().map_or(Span::Plain("the GM".to_owned()), Span::Mention);
            lines.push(Line::from("played by ").span(owner));
        }
        lines.extend((self.reserve && !before.reserve).then(|| Line::from("now in reserve")));
        lines.extend(self.mark_changes(before));
        lines.extend(self.stat_changes(before).map(|line| self.veil(line, "")));
        // A fall has a headline of its own.
        if before.rough_health() != self.rough_health() && !self.is_out() {
            lines.push(self.veil("", format!("{} is {}", self.name, self.health_word())));
        }
        lines.retain(|line| !line.is_empty());
        lines.into_iter().map(|line| self.if_seen(line)).collect()
    }

    /// A line for each stat that differs from `before`, its own too. None keeps a secret.
    pub(super) fn stat_changes<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = Line> + 'a {
        let stats = self.schema().stats.iter().filter(move |_| self.schema() == before.schema());
        let own = self.own_changes(before).filter_map(|(name, [old, new])| changed(name, old, new));
        stats.filter_map(move |(stat, _)| self.stat_change(before, stat)).chain(own)
    }

    fn mark_changes(&self, before: &Self) -> impl Iterator<Item = Line> {
        let (old, new) = (before.marks, self.marks);
        let number = |it: Option<i64>| it.map(|number| number.to_string());
        let portrait = match self.portrait() {
            link if link == before.portrait() => None,
            Some(_) => Some("has a new portrait".into()),
            None => Some("has no portrait now".into()),
        };
        let arrival = self.arrival().filter(|round| Some(*round) != before.arrival());
        // That a foe is kept tells that it will be back.
        let kept = (old.is_kept != new.is_kept).then(|| {
            let words = if new.is_kept { "kept for the campaign" } else { "no longer kept" };
            Line::new().secret(None, words.into(), Line::new())
        });
        let initiative = changed("initiative", number(old.initiative), number(new.initiative));
        let lines = [
            portrait,
            arrival.map(|round| format!("arrives in round {round}").into()),
            kept,
            initiative.map(|line| self.veil(line, "")),
        ];
        lines.into_iter().flatten()
    }

    /// What anyone who sees the unit may know of it.
    fn open_facts(&self) -> [(&'static str, Option<String>); 5] {
        let flag = |set: bool| Some(Value::Flag(set).to_string());
        [
            (unit::NAME, Some(self.name.to_string())),
            (unit::SIDE, Some(self.side.name().to_owned())),
            (unit::HIDDEN, flag(self.hidden)),
            (unit::SHARED, flag(self.shared)),
            (AUTO, flag(self.is_auto())),
        ]
    }

    fn stat_change(&self, before: &Self, stat: Slot) -> Option<Line> {
        if self.schema().is_quiet(stat)
            && self.sheet.stats.given(stat) == before.sheet.stats.given(stat)
            && self.lost.get(stat) == before.lost.get(stat)
        {
            return None;
        }
        let line = changed(self.stat_name(stat), before.shown(stat), self.shown(stat))?;
        if let Kind::Things(category) = self.schema().stats[stat].kind
            && before.sheet.things(category).count() > 1
        {
            return Some(self.list_change(before, category).unwrap_or(line));
        }
        Some(match self.sheet.boost(stat) {
            boost if boost == 0 || boost != before.sheet.boost(stat) => line,
            boost => line.text(format!(" (with {boost:+} from gear and effects)")),
        })
    }
}

impl Unit {
    /// What has come into a list and gone from it, without all that stays.
    fn list_change(&self, before: &Self, category: Category) -> Option<Line> {
        let described = |unit: &Unit| -> Vec<String> {
            unit.sheet.held.iter().filter(|held| held.is(category)).map(describe).collect()
        };
        let (mut gone, mut come) = (described(before), described(self));
        come.retain(|new| {
            gone.iter().position(|old| old == new).map(|at| gone.remove(at)).is_none()
        });
        let parts = [("gains", come), ("loses", gone)].into_iter().filter(|(_, it)| !it.is_empty());
        let parts = parts.map(|(verb, things)| Line::from(verb).plain(" ").strong(listed(things)));
        let parts = Line::join(parts, ", ");
        (!parts.is_empty()).then(|| Line::from(category.section()).plain(": ").then(parts))
    }
}

fn changed(name: &str, old: Option<String>, new: Option<String>) -> Option<Line> {
    let word = |value: Option<String>| value.unwrap_or_else(|| NONE.to_owned());
    (old != new).then(|| Line::from(format!("{name} {} → ", word(old))).strong(word(new)))
}
