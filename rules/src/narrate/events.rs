//! A line for each kind of event. Rolls, blows and pools have files of their own.

use super::{LastRoll, Narrator};
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Act, Entrant, Event, Miss, Move, Reason, Scene, Why};
use crate::model::number::Sources;
use crate::model::phrase::Phrase;
use crate::model::roll::{Damage, Healing, Roll, Title};
use crate::model::unit::{Side, Unit};
use crate::refusal::Hint;
use crate::text::capitalised;
use crate::{Line, UnitId};

impl Narrator<'_, '_> {
    pub(super) fn tell(&mut self, event: &Event) {
        let voice = self.voice;
        let line = match event {
            // The headlines tell of these.
            Event::Begins(_) | Event::Verdict(_) | Event::Blow { .. } | Event::Fell(_) => return,
            Event::StandOff | Event::Missed(None) | Event::Won { turns_on: None, .. } => return,
            Event::Changed(change) if self.game.schema().rulebook().is_some() => {
                return change.merge_into(&mut self.story.changes);
            }
            Event::Changed(change) => return self.story.changes.push(change.clone()),
            Event::TurnBegins(unit) => return self.story.came_up.push(*unit),

            Event::Downed(_) => return,
            Event::Aimed(on) => return self.aimed(*on),
            Event::Worked(worked) => return self.worked(worked),
            Event::Said(saying) => return self.said(saying),
            Event::SetOff { unit, name } => return self.set_off(*unit, name),
            Event::Settled(settled) => return self.settled(settled),
            Event::Drew { table, sides, face } => {
                self.passage.unit().into_iter().for_each(|unit| _ = voice.unit(unit));
                return self.small_print(format!("{table} d{sides} [{face}]").into());
            }

            Event::Rolled(roll) => return self.roll(roll),
            Event::Checked(check) => {
                self.say(voice.check(check));
                return voice.check_working(check).for_each(|line| self.small_print(line));
            }
            Event::Rerolled { by, ability, faces: [old, new], total } => {
                let line =
                    Line::new().strong(ability).text(format_args!(": {} rerolls", voice.name(*by)));
                let faces = format!(" [{}] → [{}]", old.value, new.value);
                line.then(voice.hide(old.sources.and(new.sources), faces.into()))
                    .then(voice.total(*total))
            }
            Event::Unused { title, at, face, why } => voice.unused(title, *at, *face, why),
            Event::Missed(Some(Miss::NaturalsCancel)) => {
                return self.go_on(" · the two cancel out".into());
            }
            Event::Missed(Some(Miss::Tie(sources))) => {
                return self.go_on(voice.hide(*sources, " · a tie goes to the defender".into()));
            }
            Event::Won { winner, turns_on: Some((victim, why)) } => {
                let line = Line::from(format!("turns on {}, ", voice.name(*victim)));
                return self.small_print(line.then(self.why(*winner, *victim, *why)));
            }
            Event::Paid { what, cost } => {
                Line::new().strong(what).then(voice.number(cost.amount, |amount| {
                    format!(" · costs {amount} {}", cost.name).into()
                }))
            }
            Event::Damage(damage) => return self.damage(damage),
            Event::Dealt { on, dice, absorbed } => {
                return self.small_print(voice.dealt(*on, dice, absorbed.as_deref()));
            }
            Event::Healing(healing) => return self.healing(healing),
            Event::Routed(rule) => {
                return self
                    .go_on(Line::from(" · ").good("routed").text(format_args!(" ({rule})")));
            }
            Event::Effect { on, name, effect: None } => return self.effect_ends(*on, name),
            Event::Shielded { on, name, taken, left } => {
                return self.shielded(*on, name, *taken, *left);
            }
            Event::Mended { on, name, dice } => {
                let line = Line::new().strong(voice.name(*on)).text(format_args!(": {name}"));
                line.then(voice.amount(dice, "healing", " · "))
            }
            Event::TurnLost { unit, name, is_timed } => {
                self.story.held_up.extend(is_timed.then_some(*unit));
                return self.turn_lost(*unit, name);
            }
            Event::Idle => return self.idle(),
            Event::Effect { on, name, effect } => {
                return self.say_of(*on, self.effect(*on, name, effect.as_deref()));
            }
            Event::Pools(changes) => return self.pools(changes),
            Event::Moved(movement) => return self.movement(movement),
            Event::Chose { unit, target, why } => {
                let line = Line::from(["target: ", voice.name(*target), ", "].concat());
                return self.small_print(line.then(self.why(*unit, *target, *why)));
            }
            Event::Rewarded { heroes, monster, rewards } => {
                return self.rewards(heroes, *monster, rewards);
            }
            Event::Defeated { entry, turn_to } => return self.defeat(*entry, *turn_to),
            Event::Remark { phrase, sources, is_small } => {
                return self.remark(phrase, *sources, *is_small);
            }

            Event::Order(entrants) => return self.order(entrants),
            Event::Sides(units) => return self.sides(units),
            Event::Entered { unit, score } => {
                let line = Line::new().strong(voice.name(*unit)).plain(" enters the order");
                line.then(voice.score(score, " · "))
            }
            Event::InitiativeSet { unit, score } => {
                voice.unit(*unit);
                voice.number(*score, |score| format!("initiative → {score}").into())
            }
            Event::Stalled => {
                "No one is left to take a turn, so the fight waits in round 0.".into()
            }
            Event::Reopened => "Both sides stand again, so the fight is open, in round 0.".into(),
            Event::Scenario { name, about } => Line::new().strong(name).text(format!(". {about}")),
            Event::Stands(unit) => {
                return unit.standing().into_iter().for_each(|line| self.say(line));
            }
            Event::Edited(units) => {
                let [before, after] = &**units;
                return after.differences(before).into_iter().for_each(|line| self.say(line));
            }
            Event::Traded(units) => {
                let [before, after] = &**units;
                let changes = Line::join(after.stat_changes(before), " · ");
                after.veil(Line::new().strong(voice.name(after.id)).plain(": ").then(changes), "")
            }
        };
        self.say(line);
    }

    /// A roll's result is a line, which opposed rolls share, and its working is small print.
    fn roll(&mut self, roll: &Roll) {
        let (voice, side) = (self.voice, self.voice.side(roll.by));
        match (&roll.result, self.last_roll) {
            (Some(_), _) => {
                self.say(voice.roll(roll));
                self.last_roll = Some(LastRoll::Settled);
            }
            // It only leads to the damage.
            (None, _) if matches!(roll.title, Title::Step(_)) => {}
            (None, Some(LastRoll::Opposed(first))) => {
                self.go_on(
                    Line::from(if first == side { ", " } else { " vs " }).then(voice.roll(roll)),
                );
                self.last_roll = (first == side).then_some(LastRoll::Opposed(side));
            }
            (None, _) => {
                self.say(voice.roll(roll));
                self.last_roll = Some(LastRoll::Opposed(side));
            }
        }
        self.small_print(voice.working(roll, self.passage.rolls > 1));
    }

    fn damage(&mut self, damage: &Damage) {
        let voice = self.voice;
        if !self.passage.headlines(damage) {
            return self.say(voice.damage(damage));
        }
        if damage.is_bare() && self.passage.blows.len() > 1 {
            self.go_on(
                voice.number(damage.amount, |amount| format!(" · {amount}\u{a0}damage").into()),
            );
        }
        self.small_print(voice.damage_working(damage));
    }

    fn healing(&mut self, healing: &Healing) {
        let voice = self.voice;
        let is_first = self.passage.healing.is_some_and(|first| std::ptr::eq(first, healing));
        match self.passage.scene {
            Some(Scene::Unit(_, act)) if is_first && act.is_for_healing() => {
                for line in voice.healing_working(healing) {
                    voice.unit(healing.on);
                    self.small_print(line);
                }
            }
            _ if self.last_roll.is_some() && healing.cause.is_none() => {
                self.go_on(voice.healing(healing, true));
            }
            _ => self.say(voice.healing(healing, healing.cause.is_some())),
        }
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
            line = line.text(format_args!(", 1d{sides} [{face}]"));
        }
        let sources = match (why.mind, why.reason) {
            (Some(_), _) => Sources::of(unit),
            (_, Reason::MostArmour | Reason::HurtItLast) => Sources::of(target),
            _ => Sources::Nobody,
        };
        self.voice.hide_or(sources, line, || "for reasons of its own".into())
    }

    pub(super) fn effect(&self, on: UnitId, name: &Name, effect: Option<&Effect>) -> Line {
        let line = Line::new().strong(self.voice.name(on)).text(format_args!(": {name}"));
        match effect {
            Some(effect) => line.then(self.voice.hide(Sources::of(on), effect.details().into())),
            None => line.plain(" ends"),
        }
    }

    /// A walk that ends in something else is only a phrase on that card.
    fn movement(&mut self, movement: &Move) {
        let is_last = |walk: &&super::passage::Walk<'_>| std::ptr::eq(walk.last, movement);
        let Some(walk) = self.passage.walk.as_ref().filter(is_last) else { return };
        if !matches!(self.passage.scene, Some(Scene::Unit(_, Act::Move))) {
            let verb = if walk.is_retreat() { "backed away" } else { "closed" };
            self.small_print(format!("{verb} {}", self.voice.measure().about(walk.metres)).into());
        } else if let Some((foe, gap)) = movement.nearest {
            self.say(
                format!("Now {} from {}", self.voice.measure().at_most(gap), self.voice.name(foe))
                    .into(),
            );
        }
    }

    fn rewards(&mut self, heroes: &[UnitId], monster: UnitId, rewards: &[Name]) {
        let (heroes, each) =
            (self.voice.all_of(heroes), if heroes.len() > 1 { "each " } else { "" });
        let line =
            format!("{heroes} may {each}loot one reward from {}: ", self.voice.name(monster));
        let rewards = rewards.iter().map(|id| Line::new().code(id));
        self.say(Line::from(line).then(Line::join(rewards, ", ")));
        self.hint(Hint::Loot);
    }

    fn defeat(&mut self, entry: Option<i64>, turn_to: bool) {
        if let Some(entry) = entry {
            let lead = if turn_to { "Turn to entry " } else { "This fight is entry " };
            self.say(Line::from(lead).strong(entry).plain("."));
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
        let line = self.voice.hide(sources.and(within), line);
        if is_small { self.small_print(line) } else { self.say(line) }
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
