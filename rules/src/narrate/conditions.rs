//! What effects do to turns and to damage. What is alike for several units is said once.

use super::lists::listed;
use super::{Card, Narrator};
use crate::ids::Name;
use crate::model::event::{Event, Scene};
use crate::model::number::Sources;
use crate::refusal::Hint;
use crate::{Line, UnitId};

impl Narrator<'_, '_> {
    /// The headline of turns that were lost, or else whose end set an effect off.
    pub(super) fn passing_turns(&self) -> Line {
        let lost = self.units_of(|event| match event {
            Event::TurnLost { unit, .. } => Some(*unit),
            _ => None,
        });
        let ended = self.units_of(|event| match event {
            Event::Begins(Scene::TurnPasses(unit)) => Some(*unit),
            _ => None,
        });
        Line::from(match lost.len() {
            0 => format!("After the turn of {}", self.listed(&ended)),
            1 => format!("💤 {} loses a turn", self.listed(&lost)),
            _ => format!("💤 {} lose a turn", self.listed(&lost)),
        })
    }

    pub(super) fn turn_lost(&mut self, unit: UnitId, effect: &Name) {
        let alike = self.units_of(|event| match event {
            Event::TurnLost { unit, name, .. } if name == effect => Some(*unit),
            _ => None,
        });
        if alike.first() != Some(&unit) {
            return;
        }
        // In a passage of several rounds, a unit may have lost two.
        let line = Line::new().strong(self.listed(&alike)).text(format_args!(": {effect}"));
        if !self.card().lines.contains(&line) {
            self.say(line);
        }
    }

    pub(super) fn effect_ends(&mut self, on: UnitId, effect: &Name) {
        let folds = matches!(self.passage.scene, Some(Scene::TurnPasses(_)));
        if !folds {
            return self.say_of(on, self.effect(on, effect, None));
        }
        let alike = self.units_of(|event| match event {
            Event::Effect { on, name, effect: None } if name == effect => Some(*on),
            _ => None,
        });
        if alike.last() == Some(&on) {
            self.say(Line::new().strong(self.listed(&alike)).text(format_args!(": {effect} ends")));
        }
    }

    pub(super) fn shielded(&mut self, on: UnitId, effect: &Name, taken: i64, left: i64) {
        let (voice, sources) = (self.voice, Sources::of(on));
        let line = Line::new().strong(voice.name(on)).text(format_args!(": {effect}"));
        let line = match left {
            0 => {
                line.then(voice.hide(sources, format!(" takes {taken} and").into())).plain(" ends")
            }
            _ => voice.hide(sources, line.text(format_args!(" takes {taken}, {left} left"))),
        };
        self.say_of(on, line);
    }

    pub(super) fn idle(&mut self) {
        let headline = Line::new().strong("No one can act");
        let lines = vec!["Every turn of a whole round was lost, so the fight waits.".into()];
        self.story.cards.push(Card { headline, lines, hints: vec![Hint::Next], ..Card::default() });
    }

    /// The units that `pick` finds in the passage's events, each once.
    fn units_of(&self, pick: impl Fn(&Event) -> Option<UnitId>) -> Vec<UnitId> {
        let mut units: Vec<UnitId> = Vec::new();
        for unit in self.passage.events.iter().filter_map(pick) {
            units.extend((!units.contains(&unit)).then_some(unit));
        }
        units
    }

    fn listed(&self, units: &[UnitId]) -> String {
        listed(units.iter().map(|unit| self.voice.name(*unit)))
    }
}
