//! Pools as bars, in lines that are short enough for a phone.

use super::Narrator;
use crate::model::event::{Act, PoolChange, PoolChanges, Scene};
use crate::model::field::{Choice, Slot};
use crate::model::number::Sources;
use crate::model::rulebook::Refill;
use crate::model::schema::Schema;
use crate::model::unit::{Health, Unit};
use crate::{Line, Viewer};

const BAR_CELLS: i64 = 8;

/// The longest name that fits beside a bar and its numbers, and the most that fits one line.
const LONGEST_LABEL: usize = 15;
const LINE: usize = 35;

/// Starts a line that goes on about the unit of the line before.
pub const MORE: &str = "└ ";

/// What a pool holds, and its maximum.
type Level = (Slot, i64, i64);

impl Narrator<'_, '_> {
    /// Those who may not know the numbers learn the unit's health in a word whenever something
    /// tried to change it, and nothing of its other pools, or they could tell what those did.
    pub(super) fn pools(&mut self, changes: &PoolChanges) {
        let (voice, id) = (self.voice, changes.unit);
        let Ok(unit) = self.game.get(id) else { return };
        let (schema, sources) = (unit.schema(), Sources::of(id));
        let level = |change: &PoolChange| (change.pool, change.after.value, change.max.value);
        let pools: Vec<&PoolChange> =
            changes.pools.iter().filter(|it| !schema.is_quiet(it.pool)).collect();
        let is_shown = |it: &&&PoolChange| it.pool != schema.health && !is_passing(schema, it.pool);
        let others = pools.iter().filter(is_shown).map(|change| level(change));
        let health = changes.health.map(|_| (schema.health, changes.left.0, changes.left.1));
        // A cost that was paid is no news.
        let is_news = health.is_some()
            || self.passage.healing.is_some()
            || matches!(self.passage.scene, Some(Scene::Unit(_, Act::Rest)));

        if let Some(health) =
            changes.health.filter(|it| *it != Health::Out && !unit.is_known_to(&Viewer::Public))
        {
            let word =
                Line::new().strong(unit.name()).plain(" is ").text(health_word(schema, health));
            self.say_of(id, voice.hide_or(sources, Line::new(), || word.clone()));
        }
        if pools.is_empty() {
            return;
        }
        if is_news && (health.is_some() || others.clone().next().is_some()) {
            let was_out = |it: &PoolChange| {
                it.pool == schema.health
                    && it.before.value == 0
                    && it.after.value > 0
                    && changes.was_beaten
            };
            let mut lines = unit.gauges_at(health.into_iter().chain(others));
            if let Some(last) = lines.last_mut().filter(|_| changes.pools.iter().any(was_out)) {
                *last = std::mem::take(last).plain(" · ").good("stands again");
            }
            lines.into_iter().for_each(|line| self.say_of(id, voice.hide(sources, line)));
        }
        let is_victim = |on| on == Some(id);
        let is_clear = matches!(self.passage.blows[..], [first, ..] if is_victim(first.on))
            && self.passage.blows.iter().all(|blow| is_victim(blow.on))
            || self.passage.blows.is_empty() && self.passage.unit() == Some(id);
        let mut line =
            if is_clear { Line::new() } else { Line::new().text(unit.name()).plain(": ") };
        for (index, PoolChange { pool, before, after, .. }) in pools.into_iter().enumerate() {
            let (comma, pool) = (if index == 0 { "" } else { ", " }, unit.stat_name(*pool));
            line = line.text(format_args!(
                "{comma}{pool}\u{a0}{}\u{a0}→\u{a0}{}",
                before.value, after.value
            ));
        }
        voice.unit(id);
        self.small_print(voice.hide(sources, line));
    }
}

impl Unit {
    /// Its name and its pools, health first. Those who may not know them get a word instead.
    #[doc(hidden)]
    pub fn gauges(&self) -> Vec<Line> {
        let in_a_word = || Line::new().strong(&self.name).plain(" ");
        if self.is_out() {
            return vec![self.if_seen(in_a_word().bad(self.health_word()))];
        }
        // The tracker leaves out what comes back every round, and a count that is still at 0.
        let schema = self.schema();
        let is_news = |(pool, left, _): &Level| {
            *pool == schema.health
                || !is_passing(schema, *pool) && (*left > 0 || self.figure(*pool).start > 0)
        };
        let mut lines = self.gauges_at(self.levels().filter(is_news));
        if let Some(last) = lines.last_mut().filter(|_| self.is_down()) {
            *last = std::mem::take(last).plain(" · ").bad(self.health_word());
        }
        if self.is_secret() {
            let mut cover = Some(in_a_word().text(self.health_word()));
            let veiled =
                |line: Line| self.if_seen(self.veil(line, cover.take().unwrap_or_default()));
            lines = lines.into_iter().map(veiled).collect();
        }
        lines
    }

    /// Its health in a word, which is all that players learn of a hidden unit's.
    #[doc(hidden)]
    pub fn health_word(&self) -> &str {
        let word = || health_word(self.schema(), self.rough_health());
        self.marks.withdrawal.map_or_else(word, |withdrawal| withdrawal.word())
    }

    /// Its health in few words: `8/24 hp`.
    #[doc(hidden)]
    pub fn health_line(&self) -> Line {
        let ((left, max), pool) = (self.health(), self.stat_name(self.schema().health));
        self.veil(
            if max > 0 { format!("{left}/{max} {pool}") } else { self.health_word().into() },
            self.health_word(),
        )
    }

    /// A line for each pool that it has, under the pool's own name.
    pub(super) fn pool_lines(&self) -> impl Iterator<Item = Line> {
        self.levels().map(|(pool, left, max)| {
            let name = self.stat_name(pool);
            Line::from(match max {
                0 => format!("{name}\u{a0}{left}"),
                _ => format!("{name}\u{a0}{}\u{a0}{left}/{max}", bar(left, max)),
            })
        })
    }

    fn levels(&self) -> impl Iterator<Item = Level> {
        let health = self.schema().health;
        let pools =
            [health].into_iter().chain(self.schema().pools().filter(move |it| *it != health));
        let level = |pool: Slot| (pool, self.left(pool).value, self.stat(pool).value);
        pools
            .filter(|pool| !self.schema().is_quiet(*pool))
            .map(level)
            .filter(|(_, left, max)| *max > 0 || *left > 0)
    }

    /// A bar for the first pool, and the rest in figures. A bar never parts from its label.
    fn gauges_at(&self, levels: impl Iterator<Item = Level>) -> Vec<Line> {
        let mut levels = levels.peekable();
        let (mut lines, mut line) = (Vec::new(), Line::new().strong(&self.name));
        let mut used = self.name.chars().count();
        if let Some((pool, left, max)) = levels.next_if(|(.., max)| *max > 0) {
            let is_named = pool != self.schema().health;
            let label = if is_named { self.stat_name(pool).len() + 1 } else { 0 };
            if used + label > LONGEST_LABEL {
                lines.push(std::mem::replace(&mut line, self.stat_name(pool).as_str().into()));
                used = self.stat_name(pool).len();
            } else if is_named {
                (line, used) = (line.plain(" ").text(self.stat_name(pool)), used + label);
            }
            let gauge = format!(" {} {left}/{max}", bar(left, max));
            used += gauge.chars().count();
            line = line.text(gauge);
        }
        for (pool, left, max) in levels {
            let figures = format!("{}\u{a0}{}", self.stat_name(pool), level_words(left, max));
            used += " · ".chars().count() + figures.chars().count();
            if used > LINE {
                used = MORE.len() + figures.len();
                lines.push(std::mem::replace(&mut line, Line::from(MORE).text(figures)));
            } else {
                line = line.plain(" · ").text(figures);
            }
        }
        lines.push(line);
        lines
    }
}

/// Whether a pool refills every turn or round.
fn is_passing(schema: &Schema, pool: Slot) -> bool {
    schema.refill(pool).is_some_and(|refill| refill <= Refill::Round)
}

/// `3/8`, or for a pool with no maximum `3`.
fn level_words(left: i64, max: i64) -> String {
    if max == 0 { left.to_string() } else { format!("{left}/{max}") }
}

pub(crate) fn health_word(schema: &Schema, health: Health) -> &str {
    match health {
        Health::Unhurt => "unhurt",
        Health::Hurt => "hurt",
        Health::BadlyHurt => "badly hurt",
        Health::Failing => "failing",
        Health::Down => "down",
        Health::Out => &schema.out,
    }
}

/// A pool as a bar. Any loss shows, and so does anything left.
pub(super) fn bar(left: i64, max: i64) -> &'static str {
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
