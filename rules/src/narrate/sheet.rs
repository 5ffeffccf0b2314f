//! Showing a unit: its stats as data, one line for the tracker, and its whole sheet.

use serde::Serialize;

use super::secrets::bonus;
use crate::model::effect::Effect;
use crate::model::field::{Category, Kind, Slot};
use crate::model::schema::{MAXIMUM, Schema};
use crate::model::thing::{Belonging, Boosts, ITEM_CHARGES};
use crate::model::unit::{self, Health, Unit};
use crate::model::value::Value;
use crate::model::working::Step;
use crate::{Line, Span, counted};

const BAR_CELLS: i64 = 8;
pub(super) const NONE: &str = "none";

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
        self.visit_stats(&mut |name, value| stats.push((name.to_owned(), value)));
        stats
    }

    /// The stat of this name, if it is a whole number. For a pool, that is what is left.
    pub fn number_named(&self, name: &str) -> Option<i64> {
        let (schema, key) = (self.schema(), crate::model::field::key(name));
        let pool = key.strip_prefix(MAXIMUM).and_then(|pool| schema.stats.slot(pool));
        if let Some(pool) = pool.filter(|pool| schema.stats[*pool].is_pool()) {
            return Some(self.sheet.number(pool));
        }
        match self.stat_value(schema.stat(&key)?)? {
            StatValue::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Its name, pools, position and effects, on one line.
    pub fn summary(&self) -> Line {
        let line = Line::new().strong(&self.name).text(" ");
        let mut line = line.then(match self.is_out() {
            true => Line::new().bad(self.health_word()),
            false => self.veil(Line::join(self.pool_lines(), " · "), self.health_word()),
        });
        if let Some(position) = self.position.filter(|_| !self.is_out()) {
            line = line.text(format_args!(" · at {position}"));
        }
        for effect in self.sheet.effects.iter().filter(|_| !self.is_out()) {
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
        let flags = [
            (self.hidden, unit::HIDDEN),
            (self.shared, unit::SHARED),
            (self.reserve, "in reserve"),
        ];
        let mut facts = vec![Line::from(format!("Side: {}", self.side.name()))];
        facts.extend(self.owner.clone().map(|it| Line::from("played by ").span(Span::Mention(it))));
        facts.extend(self.position.map(|position| Line::from(format!("at {position}"))));
        facts.extend(flags.iter().filter(|(set, _)| *set).map(|(_, word)| Line::from(*word)));

        let mut lines = vec![Line::join(facts, " · ")];
        lines.push(
            self.veil(if self.is_out() { self.health_word() } else { "" }, self.health_word()),
        );
        lines.extend(self.stat_lines().into_iter().map(|line| self.veil(line, "")));
        for effect in &self.sheet.effects {
            let line = Line::new().strong("effect").text(format!(" {}", effect.name));
            lines.push(line.then(self.veil(effect.details(), "")));
        }
        lines.retain(|line| !line.is_empty());
        lines.into_iter().map(|line| self.if_seen(line)).collect()
    }

    /// Its health in a word, which is all that players learn of a hidden unit's.
    #[doc(hidden)]
    pub fn health_word(&self) -> &str {
        health_word(self.schema(), self.rough_health())
    }

    /// Hands `visit` each of [`Unit::stats`], without building the list.
    #[doc(hidden)]
    pub fn visit_stats(&self, visit: &mut dyn FnMut(&str, StatValue)) {
        for (stat, field) in self.schema().stats.iter() {
            if field.is_pool() {
                visit(&[MAXIMUM, &field.name].concat(), StatValue::Number(self.sheet.number(stat)));
            }
            if let Some(value) = self.stat_value(stat) {
                visit(&field.name, value);
            }
        }
    }

    /// Its pools, its plain stats, each derived value, and what it carries.
    pub(crate) fn stat_lines(&self) -> Vec<Line> {
        let (mut plain, mut derived, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        for (stat, field) in self.schema().stats.iter() {
            let Some(shown) = self.shown(stat) else { continue };
            match field.kind {
                Kind::Derived | Kind::DerivedPool { .. } => derived.push(self.derivation(stat)),
                Kind::Pool { .. } => {}
                Kind::Things(_) | Kind::Rewards if shown == NONE => {}
                Kind::Things(_) | Kind::Rewards => {
                    lists.push(Line::new().strong(&field.name).text(format!(" {shown}")));
                }
                // A system may have many modifiers that are nearly always nothing.
                _ if shown == "0" && field.name.contains('_') => {}
                _ => plain.push(Line::from(format!("{}\u{a0}", field.name)).strong(shown)),
            }
        }
        [self.pool_lines().collect(), vec![Line::join(plain, " · ")], derived, lists].concat()
    }

    /// A stat in words, if the unit has it.
    pub(super) fn shown(&self, stat: Slot) -> Option<String> {
        let (sheet, field) = (&self.sheet, &self.schema().stats[stat]);
        let listed =
            |things: Vec<String>| if things.is_empty() { NONE.into() } else { things.join(", ") };
        Some(match (&field.kind, sheet.stats.value(stat)) {
            _ if sheet.lacks(stat) => return None,
            _ if field.is_pool() => format!("{}/{}", self.left(stat).value, sheet.number(stat)),
            (Kind::Things(Category::Ability), _) => {
                listed(sheet.things(Category::Ability).map(|it| it.name.to_string()).collect())
            }
            (Kind::Things(category), _) => {
                listed(sheet.held.iter().filter(|held| held.is(*category)).map(describe).collect())
            }
            (Kind::Rewards, _) => listed(sheet.rewards.iter().map(describe).collect()),
            (Kind::Derived, _) | (_, Some(Value::Number(_))) => sheet.number(stat).to_string(),
            (_, value) => value?.to_string(),
        })
    }

    fn stat_value(&self, stat: Slot) -> Option<StatValue> {
        let (sheet, field) = (&self.sheet, &self.schema().stats[stat]);
        Some(match (&field.kind, sheet.stats.value(stat)) {
            _ if field.is_pool() => StatValue::Number(self.left(stat).value),
            _ if sheet.lacks(stat) => return None,
            (Kind::Derived, _) | (_, Some(Value::Number(_))) => {
                StatValue::Number(sheet.number(stat))
            }
            (Kind::Things(category), _) => {
                StatValue::List(sheet.things(*category).map(|it| it.id.as_str().into()).collect())
            }
            (Kind::Rewards, _) => StatValue::List(
                sheet.rewards.iter().map(|it| it.thing.id.as_str().into()).collect(),
            ),
            (_, Some(Value::Metres(length))) => StatValue::Metres(length),
            (_, value) => StatValue::Text(value?.to_string()),
        })
    }

    fn pool_lines(&self) -> impl Iterator<Item = Line> {
        self.schema().pools().filter(|pool| self.sheet.number(*pool) > 0).map(|pool| {
            let (left, max) = (self.left(pool).value, self.sheet.number(pool));
            Line::from(format!("{} {} {left}/{max}", self.stat_name(pool), bar(left, max)))
        })
    }

    /// A derived stat, and how it is reached.
    fn derivation(&self, stat: Slot) -> Line {
        let named = |stat: Slot| format!("{} {}", self.stat_name(stat), self.sheet.number(stat));
        let mut line = Line::new().strong(named(stat)).text(" = ");
        for (amount, step) in self.sheet.working(stat).iter().flat_map(|working| working.steps()) {
            line = line.then(match step {
                Step::Stat(stat) => named(*stat).into(),
                Step::Share { terms, divisor } => {
                    let terms = terms.iter().map(|(times, stat)| match times {
                        1 => named(*stat),
                        _ => format!("{times} × {}", named(*stat)),
                    });
                    format!("({}) / {divisor}", terms.collect::<Vec<String>>().join(" + ")).into()
                }
                Step::Named(name) => bonus(*amount, name),
                Step::Ranks(rank) => bonus(*amount, format!("for {}", named(*rank))),
                Step::Excess { stat, allowance, halved } => {
                    let half = if *halved { "half of " } else { "" };
                    bonus(*amount, format!("{half}({} less {allowance})", named(*stat)))
                }
            });
        }
        line.then(bonus(self.sheet.boost(stat), "from effects"))
    }
}

impl Effect {
    /// What it does, in brackets after a space, or nothing where it is only a name.
    pub(super) fn details(&self) -> String {
        let mut parts: Vec<String> = Vec::new();
        parts.extend((!self.boosts.is_empty()).then(|| describe_boosts(&self.boosts)));
        parts.extend(self.damage.iter().map(|dice| format!("{dice} damage a round")));
        parts.extend(self.lingering.iter().map(|it| format!("{} damage a round", it.points)));
        parts.extend(self.rounds.map(|rounds| counted(rounds, "round")));
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}

pub(crate) fn health_word(schema: &Schema, health: Health) -> &str {
    match health {
        Health::Unhurt => "unhurt",
        Health::Hurt => "hurt",
        Health::BadlyHurt => "badly hurt",
        Health::Failing => "failing",
        Health::Out => &schema.out,
    }
}

/// A pool as a bar. Any loss shows, and so does anything left.
pub(super) fn bar(left: i64, max: i64) -> impl std::fmt::Display {
    let cells = max.clamp(0, BAR_CELLS);
    let full = match left {
        _ if left <= 0 => 0,
        _ if left >= max => cells,
        _ => ((left * cells + max / 2) / max).clamp(1, cells - 1),
    };
    // Each cell takes three bytes.
    let start = 3 * (BAR_CELLS - full) as usize;
    &"▰▰▰▰▰▰▰▰▱▱▱▱▱▱▱▱"[start..start + 3 * cells as usize]
}

/// Boosts as they are shown: `+2 brawn, -1 speed`.
pub(crate) fn describe_boosts(boosts: &Boosts) -> String {
    let each: Vec<String> = boosts.iter().map(|(stat, by)| format!("{by:+} {stat}")).collect();
    each.join(", ")
}

fn describe(held: &Belonging) -> String {
    let mut notes: Vec<String> = Vec::new();
    if held.is(Category::Item) && held.thing.props.number(ITEM_CHARGES) > 1 {
        notes.push(counted(held.charges(), "charge"));
    }
    // A weapon's boosts are those of the effect that it inflicts.
    if !held.thing.boosts.is_empty() && !held.is(Category::Weapon) {
        notes.push(describe_boosts(&held.thing.boosts));
    }
    notes.extend(held.parts.iter().map(|part| part.thing.name.to_string()));
    match notes.is_empty() {
        true => held.thing.name.to_string(),
        false => format!("{} ({})", held.thing.name, notes.join(", ")),
    }
}
