//! A line for each kind of event. Rolls and blows have files of their own.

use super::Narrator;
use super::sheet::{bar, health_word};
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Entrant, Event, Miss, Move, PoolChanges, Reason, Why};
use crate::model::number::Sources;
use crate::model::phrase::Phrase;
use crate::model::unit::{Health, Side, Unit};
use crate::position::metres;
use crate::refusal::Hint;
use crate::text::capitalised;
use crate::{Line, Span, UnitId, Viewer};

impl Narrator<'_> {
    pub(super) fn tell(&mut self, event: Event) {
        let voice = &self.voice;
        let line = match event {
            Event::Begins(scene) => return self.begin(scene),
            Event::Verdict(verdict) => {
                let card = self.card();
                return card.verdict = card.verdict.max(Some(verdict));
            }
            Event::Blow { .. } => return,
            Event::Changed(change) => return self.story.changes.push(change),
            Event::TurnBegins(unit) => return self.story.came_up.push(unit),

            Event::Rolled(roll) => {
                self.say(voice.roll(&roll));
                return self.follows_roll = true;
            }
            Event::Checked(check) => {
                return voice.check(&check).into_iter().for_each(|line| self.say(line));
            }
            Event::Rerolled { by, ability, faces: (old, new), total } => {
                let line = Line::new().strong(ability);
                let line =
                    line.text(format_args!(": {} rerolls [{old}] → [{new}]", voice.name(by)));
                line.then(voice.total(total))
            }
            Event::Unused { title, at, face, why } => voice.unused(&title, at, face, &why),
            Event::Missed(why) => Line::new().bad("Miss").then(match why {
                Some(Miss::NaturalsCancel) => ": the two cancel out".into(),
                Some(Miss::Tie(sources)) => {
                    voice.hide(sources, ": a tie goes to the defender".into())
                }
                None => Line::new(),
            }),
            Event::Won { winner, turns_on } => self.won(winner, turns_on),
            Event::StandOff => Line::new().strong("A stand-off").text(": no one strikes."),
            Event::Paid { what, cost } => {
                Line::new().strong(what).then(voice.number(cost.amount, |amount| {
                    format!(" · costs {amount} {}", cost.name).into()
                }))
            }
            Event::Damage(damage) if damage.is_bare() => return self.go_on(voice.damage(&damage)),
            Event::Damage(damage) => voice.damage(&damage),
            Event::Dealt { on, dice, absorbed } => voice.dealt(on, &dice, absorbed.as_deref()),
            Event::Healing(healing) if self.follows_roll && healing.cause.is_none() => {
                return self.go_on(voice.healing(&healing, true));
            }
            Event::Healing(healing) => voice.healing(&healing, healing.cause.is_some()),
            Event::Routed(rule) => {
                return self
                    .go_on(Line::from(" · ").good("routed").text(format_args!(" ({rule})")));
            }
            Event::Effect { on, name, effect } => self.effect(on, &name, effect.as_ref()),
            Event::Pools(changes) => self.pools(&changes),
            Event::Moved(movement) => self.movement(&movement),
            Event::Chose { unit, target, why } => {
                let line = Line::from(format!("Target: {}, ", voice.name(target)));
                return self.choice = Some(voice.finish(line.then(self.why(unit, target, why))));
            }
            Event::Rewarded { heroes, monster, rewards } => {
                return self.rewards(&heroes, monster, &rewards);
            }
            Event::Defeated { entry, turn_to } => return self.defeat(entry, turn_to),
            Event::Remark { phrase, sources, is_small } => {
                return self.remark(&phrase, sources, is_small);
            }

            Event::Order(entrants) => return self.order(&entrants),
            Event::Sides(units) => return self.sides(&units),
            Event::Entered { unit, score } => {
                let line = Line::new().strong(voice.name(unit)).text(" enters the order");
                line.then(voice.score(&score, " · "))
            }
            Event::InitiativeSet { unit, score } => {
                voice.unit(unit);
                voice.number(score, |score| format!("initiative → {score}").into())
            }
            Event::Stalled => {
                "No one is left to take a turn, so the fight waits in round 0.".into()
            }
            Event::Reopened => "Both sides stand again, so the fight is open, in round 0.".into(),
            Event::Scenario { name, about } => Line::new().strong(name).text(format!(". {about}")),
            Event::Stands(unit) => unit.summary(),
            Event::Edited(units) => {
                let [before, after] = &*units;
                return after.differences(before).into_iter().for_each(|line| self.say(line));
            }
        };
        self.say(line);
    }

    fn won(&self, winner: UnitId, turns_on: Option<(UnitId, Why)>) -> Line {
        let words = format!("{} wins the round", self.voice.name(winner));
        let is_hero = self.voice.unit(winner).is_some_and(|unit| unit.side == Side::Players);
        let line = Line::from(if is_hero { Span::Good(words) } else { Span::Bad(words) });
        let Some((victim, why)) = turns_on else { return line };
        let line = line.text(format_args!(" and turns on {}, ", self.voice.name(victim)));
        line.then(self.why(winner, victim, why))
    }

    /// Why a unit chose its target. That tells of its mind, or of its target's armour.
    fn why(&self, unit: UnitId, target: UnitId, why: Why) -> Line {
        let mut line = Line::from(match why.reason {
            Reason::Closest => "the closest",
            Reason::FirstSeen => "the first it saw",
            Reason::BiggestThreat => "the biggest threat",
            Reason::SoonestToFall => "the soonest to fall",
            Reason::OnlyOne => "the only one standing",
            Reason::AtRandom => "at random",
            Reason::HurtItLast => "who hurt it last",
            Reason::MostArmour => "who has the most armour",
        });
        if let Some(mind) = why.mind {
            line = line.text(format_args!(" ({})", mind.name()));
        }
        if let Some((sides, face)) = why.die {
            line = line.text(format_args!(" · 1d{sides} [{face}]"));
        }
        let sources = match (why.mind, why.reason) {
            (Some(_), _) => Sources::of(unit),
            (_, Reason::MostArmour | Reason::HurtItLast) => Sources::of(target),
            _ => Sources::Nobody,
        };
        self.voice.hide_or(sources, line, || "for reasons of its own".into())
    }

    fn effect(&self, on: UnitId, name: &Name, effect: Option<&Effect>) -> Line {
        let line = Line::new().strong(self.voice.name(on)).text(format_args!(": {name}"));
        match effect {
            Some(effect) => line.then(self.voice.hide(Sources::of(on), effect.details().into())),
            None => line.text(" ends"),
        }
    }

    /// Those who may not know the numbers learn the unit's health in a word whenever something
    /// tried to change it, and nothing of its other pools, or they could tell what those did.
    fn pools(&self, changes: &PoolChanges) -> Line {
        let Some(unit) = self.voice.unit(changes.unit) else { return Line::new() };
        let (schema, name) = (unit.schema(), || Line::new().strong(unit.name()).text(" "));
        let in_a_word = || match changes.health {
            Some(health) => name().text("is ").text(health_word(schema, health)),
            None => Line::new(),
        };
        if changes.pools.is_empty() {
            return if unit.is_known_to(&Viewer::Public) { Line::new() } else { in_a_word() };
        }
        let (mut line, mut sources) = (name(), Sources::Nobody);
        for (index, change) in changes.pools.iter().enumerate() {
            let (before, after, max) = (change.before, change.after, change.max);
            sources = sources.and(before.sources).and(after.sources).and(max.sources);
            let (pool, bar) = (unit.stat_name(change.pool), bar(after.value, max.value));
            let separator = if index == 0 { "" } else { " · " };
            line = line
                .text(format_args!("{separator}{pool} {bar} {} → {}", before.value, after.value));
        }
        match changes.pools.iter().find(|change| change.pool == schema.health) {
            Some(_) if changes.health == Some(Health::Out) => {
                line = line.text(" · ").bad(&schema.out)
            }
            Some(change) if change.before.value == 0 => {
                line = line.text(" · ").good("stands again")
            }
            _ => {}
        }
        self.voice.hide_or(sources, line, in_a_word)
    }

    fn movement(&self, Move { from, to, nearest }: &Move) -> Line {
        let line = Line::from(match from {
            Some(from) => format!("{from} → {to} · {}", metres(from.distance(*to))),
            None => format!("Placed at {to}"),
        });
        match nearest {
            Some((foe, gap)) => {
                line.text(format!(" · {} from {}", metres(*gap), self.voice.name(*foe)))
            }
            None => line,
        }
    }

    fn rewards(&mut self, heroes: &[UnitId], monster: UnitId, rewards: &[Name]) {
        let (heroes, each) =
            (self.voice.names(heroes, " and "), if heroes.len() > 1 { "each " } else { "" });
        let line =
            format!("{heroes} may {each}loot one reward from {}: ", self.voice.name(monster));
        let rewards = rewards.iter().map(|id| Line::new().code(id));
        self.say(Line::from(line).then(Line::join(rewards, ", ")));
        self.hint(Hint::Loot);
    }

    fn defeat(&mut self, entry: Option<i64>, turn_to: bool) {
        if let Some(entry) = entry {
            let lead = if turn_to { "Turn to entry " } else { "This fight is entry " };
            self.say(Line::from(lead).strong(entry).text("."));
        }
        if !turn_to {
            self.hint(Hint::RetryFight);
        }
    }

    fn hint(&mut self, hint: Hint) {
        let hints = &mut self.card().hints;
        if !hints.contains(&hint) {
            hints.push(hint);
        }
    }

    fn remark(&mut self, phrase: &Phrase, sources: Sources, is_small: bool) {
        let (line, within) = self.voice.fill(phrase);
        let line = if is_small { line.faint_where_plain() } else { line };
        let line = self.voice.hide(sources.and(within), line);
        if !is_small {
            return self.say(line);
        }
        let line = self.voice.finish(line);
        self.card().small_print.push(line);
    }

    fn order(&mut self, entrants: &[Entrant]) {
        for (place, Entrant { unit, score, ties }) in (1..).zip(entrants) {
            let line = Line::from(format!("{place}. ")).strong(self.voice.name(*unit));
            let line = line.then(self.voice.score(score, " "));
            self.say(
                ties.iter().fold(line, |line, face| line.text(format_args!(", tie [{face}]"))),
            );
        }
    }

    fn sides(&mut self, units: &[UnitId]) {
        for side in [Side::Players, Side::Enemies] {
            let all = units.iter().filter_map(|id| self.voice.unit(*id));
            let names: Vec<&str> = all.filter(|unit| unit.side == side).map(Unit::name).collect();
            if !names.is_empty() {
                let line = Line::new().strong(capitalised(side.name()));
                self.say(line.text(format!(": {}", names.join(", "))));
            }
        }
    }
}
