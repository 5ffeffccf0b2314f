//! Showing a unit: its stats as data, one line for the tracker, and its whole sheet.

use serde::Serialize;

use crate::field::{Field, Kind, Value};
use crate::play::items::CHARGES;
use crate::thing::{Category, Held, describe_boosts};
use crate::{Line, Span, Unit, counted};

const BAR_CELLS: i64 = 8;

/// The value of a stat. It serialises as a bare number, string or array.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum StatValue {
    /// A whole number.
    Number(i64),
    /// A length.
    Metres(f64),
    /// A word, dice, `yes` or `no`.
    Text(String),
    /// The ids of things.
    List(Vec<String>),
}

impl Unit {
    /// Every stat, derived ones and each pool's `max_` too. Check [`Unit::is_known_to`] first.
    pub fn stats(&self) -> Vec<(String, StatValue)> {
        let mut stats: Vec<(String, StatValue)> = Vec::new();
        for field in self.rules().outline().stats {
            let value = match (&field.kind, self.stats.value(field)) {
                _ if field.is_pool() => {
                    stats.push((
                        format!("max_{}", field.name),
                        StatValue::Number(self.number(field)),
                    ));
                    StatValue::Number(self.left(field))
                }
                (Kind::Derived(formula), _) if formula(self).is_none() => continue,
                (Kind::Derived(_), _) | (_, Some(Value::Number(_))) => {
                    StatValue::Number(self.number(field))
                }
                (Kind::Things(category), _) => {
                    StatValue::List(self.things(*category).iter().map(|it| it.id.clone()).collect())
                }
                (Kind::Rewards, _) => {
                    StatValue::List(self.rewards.iter().map(|it| it.thing.id.clone()).collect())
                }
                (_, Some(Value::Metres(length))) => StatValue::Metres(length),
                (_, Some(value)) => StatValue::Text(value.to_string()),
                (_, None) => continue,
            };
            stats.push((field.name.to_owned(), value));
        }
        stats
    }

    /// The stat of this name, if it is a whole number. For a pool, that is what is left.
    pub fn number_named(&self, name: &str) -> Option<i64> {
        let key = crate::field::key(name);
        let key = self.rules().outline().stat(&key).map_or(key.as_str(), |field| field.name);
        self.stats().into_iter().find_map(|(stat, value)| match value {
            StatValue::Number(number) if stat == key => Some(number),
            _ => None,
        })
    }

    /// Its name, pools, position and effects, on one line.
    pub fn summary(&self) -> Line {
        let state = match self.is_out() {
            true => Line::new().bad(self.condition()),
            false => self.veil(Line::join(self.pool_lines(), " · "), self.condition()),
        };
        let mut line = Line::new().strong(&self.name).text(" ").then(state);
        if let Some(position) = self.position.filter(|_| !self.is_out()) {
            line = line.text(format!(" · at {position}"));
        }
        for effect in self.effects.iter().filter(|_| !self.is_out()) {
            let rounds = effect.rounds.map(|rounds| format!(" ({rounds})")).unwrap_or_default();
            line = line.text(" · ").faint(&effect.name).then(self.veil(rounds, ""));
        }
        if self.reserve {
            line = line.text(" · ").faint("in reserve");
        }
        self.if_seen(line)
    }

    /// Its whole sheet, with the working of each derived value.
    pub fn sheet(&self) -> Vec<Line> {
        let flags =
            [(self.hidden, "hidden"), (self.shared, "shared"), (self.reserve, "in reserve")];
        let mut facts = vec![Line::from(format!("Side: {}", self.side.name()))];
        facts.extend(
            self.owner.clone().map(|owner| Line::from("played by ").span(Span::Mention(owner))),
        );
        facts.extend(self.position.map(|position| Line::from(format!("at {position}"))));
        facts.extend(flags.iter().filter(|(set, _)| *set).map(|(_, word)| Line::from(*word)));

        let mut lines = vec![Line::join(facts, " · ")];
        lines.push(self.veil(if self.is_out() { self.condition() } else { "" }, self.condition()));
        lines.extend(self.stat_lines().into_iter().map(|line| self.veil(line, "")));
        for effect in &self.effects {
            let line = Line::new().strong("effect").text(format!(" {}", effect.name));
            lines.push(line.then(self.veil(effect.details(), "")));
        }
        lines.retain(|line| *line != Line::new());
        lines.into_iter().map(|line| self.if_seen(line)).collect()
    }

    /// Its pools, its plain stats, each derived value, and what it carries.
    pub(crate) fn stat_lines(&self) -> Vec<Line> {
        let (mut plain, mut derived, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        for field in self.rules().outline().stats {
            let Some(shown) = self.shown(field) else { continue };
            match field.kind {
                Kind::Derived(formula) | Kind::DerivedPool { formula, .. } => {
                    let how = formula(self).map(|working| working.how).unwrap_or_default();
                    let line = Line::new().strong(format!("{} {}", field.name, self.number(field)));
                    let boost = crate::text::bonus(self.boost(field), "from effects");
                    derived.push(line.text(format!(" = {how}")).then(boost));
                }
                Kind::Pool { .. } => {}
                Kind::Things(_) | Kind::Rewards if shown == NONE => {}
                Kind::Things(_) | Kind::Rewards => {
                    lists.push(Line::new().strong(field.name).text(format!(" {shown}")));
                }
                // A system may have many modifiers that are nearly always nothing.
                _ if shown == "0" && field.name.contains('_') => {}
                _ => plain.push(Line::from(format!("{}\u{a0}", field.name)).strong(shown)),
            }
        }
        [self.pool_lines(), vec![Line::join(plain, " · ")], derived, lists].concat()
    }

    fn pool_lines(&self) -> Vec<Line> {
        let pools = self.rules().outline().pools().filter(|pool| self.number(pool) > 0);
        let line = |pool: &Field| {
            let (left, max) = (self.left(pool), self.number(pool));
            Line::from(format!("{} {} {left}/{max}", pool.name, bar(left, max)))
        };
        pools.map(line).collect()
    }

    /// A stat in words, if the unit has it.
    fn shown(&self, field: &Field) -> Option<String> {
        let listed =
            |things: Vec<String>| if things.is_empty() { NONE.into() } else { things.join(", ") };
        Some(match (&field.kind, self.stats.value(field)) {
            (Kind::Derived(formula) | Kind::DerivedPool { formula, .. }, _)
                if formula(self).is_none() =>
            {
                return None;
            }
            _ if field.is_pool() => format!("{}/{}", self.left(field), self.number(field)),
            (Kind::Things(Category::Ability), _) => {
                listed(self.things(Category::Ability).iter().map(|it| it.name.clone()).collect())
            }
            (Kind::Things(category), _) => {
                listed(self.held.iter().filter(|held| held.is(*category)).map(describe).collect())
            }
            (Kind::Rewards, _) => listed(self.rewards.iter().map(describe).collect()),
            (Kind::Derived(_), _) | (_, Some(Value::Number(_))) => self.number(field).to_string(),
            (_, value) => value?.to_string(),
        })
    }
}

const NONE: &str = "none";

/// A pool as a bar. Any loss shows, and so does anything left.
pub(crate) fn bar(left: i64, max: i64) -> String {
    let cells = max.min(BAR_CELLS);
    let full = match left {
        _ if left <= 0 => 0,
        _ if left >= max => cells,
        _ => ((left * cells + max / 2) / max).clamp(1, cells - 1),
    };
    (0..cells).map(|cell| if cell < full { '▰' } else { '▱' }).collect()
}

pub(crate) fn differences(before: &Unit, after: &Unit) -> Vec<Line> {
    let changed = |name: &str, old: Option<String>, new: Option<String>| {
        let word = |value: Option<String>| value.unwrap_or_else(|| NONE.to_owned());
        (old != new).then(|| Line::from(format!("{name} {} → ", word(old))).strong(word(new)))
    };
    let open = |unit: &Unit| {
        let flag = |set: bool| Some(Value::Flag(set).to_string());
        [
            ("name", Some(unit.name.clone())),
            ("side", Some(unit.side.name().to_owned())),
            ("pos", unit.position.map(|position| position.to_string())),
            ("hidden", flag(unit.hidden)),
            ("shared", flag(unit.shared)),
        ]
    };
    let pairs = open(before).into_iter().zip(open(after));
    let mut lines: Vec<Line> =
        pairs.filter_map(|((name, old), (_, new))| changed(name, old, new)).collect();
    if before.owner != after.owner {
        let owner = after.owner.clone().map_or(Span::Plain("the GM".to_owned()), Span::Mention);
        lines.push(Line::from("played by ").span(owner));
    }
    lines.extend((after.reserve && !before.reserve).then(|| Line::from("now in reserve")));
    for field in after.rules().outline().stats {
        let line = changed(field.name, before.shown(field), after.shown(field));
        let boost = after.boost(field);
        let note = if boost == 0 || boost != before.boost(field) {
            String::new()
        } else {
            format!(" (with {boost:+} from gear and effects)")
        };
        lines.extend(line.map(|line| after.veil(line.text(note), "")));
    }
    if before.condition() != after.condition() {
        let state = format!("{} is {}", after.name, after.condition());
        lines.push(after.veil(if after.is_out() { state.as_str() } else { "" }, state.as_str()));
    }
    lines.retain(|line| *line != Line::new());
    lines.into_iter().map(|line| after.if_seen(line)).collect()
}

fn describe(held: &Held) -> String {
    let mut notes: Vec<String> = Vec::new();
    let charges = held.thing.props.number(&CHARGES);
    if held.is(Category::Item) && charges > 1 {
        notes.push(counted(charges - held.spent, "charge"));
    }
    // A weapon's boosts are those of the effect that it inflicts.
    if !held.thing.boosts.is_empty() && !held.is(Category::Weapon) {
        notes.push(describe_boosts(&held.thing.boosts));
    }
    notes.extend(held.parts.iter().map(|part| part.thing.name.clone()));
    match notes.is_empty() {
        true => held.thing.name.clone(),
        false => format!("{} ({})", held.thing.name, notes.join(", ")),
    }
}
