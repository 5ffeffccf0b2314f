//! The events of one card, and what they came to. A headline needs that before any is told.

use crate::UnitId;
use crate::ids::Name;
use crate::model::action::Heading;
use crate::model::deed::Settled;
use crate::model::event::{Act, Event, Move, Scene, Verdict, Why};
use crate::model::number::{Number, Term};
use crate::model::roll::{Cause, Damage, Healing, Natural, Roll, RollDice};

/// A scene, or all the scenes of a turn that an enemy played by itself.
#[derive(Default)]
pub(super) struct Passage<'a> {
    pub(super) events: &'a [Event],
    /// The last of its scenes. Events that come before any have none.
    pub(super) scene: Option<&'a Scene>,
    /// The target of an enemy that played itself, and why.
    pub(super) choice: Option<(UnitId, Why)>,
    pub(super) verdict: Option<Verdict>,
    pub(super) walk: Option<Walk<'a>>,
    pub(super) rolls: usize,
    /// Who won a contest of both sides' rolls.
    pub(super) winner: Option<UnitId>,
    pub(super) is_stand_off: bool,
    pub(super) has_missed: bool,
    /// Whether the unit's own die was a fumble.
    pub(super) has_fumbled: bool,
    /// The game's word for how the target stopped the attack.
    pub(super) defence: Option<&'a Name>,
    /// The damage that the action dealt, without what it suffered in return.
    pub(super) blows: Vec<&'a Damage>,
    pub(super) backfire: Option<&'a Damage>,
    pub(super) healing: Option<&'a Healing>,
    /// What got through of a GM's damage.
    pub(super) dealt: Option<Number>,
    /// How a system file's steps went, for each target.
    pub(super) settled: Vec<&'a Settled>,
}

/// One move, or several in a row.
pub(super) struct Walk<'a> {
    pub(super) metres: f64,
    pub(super) last: &'a Move,
}

impl<'a> Passage<'a> {
    pub(super) fn split(mut events: &'a [Event]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let mut passage = Self::default();
            let mut length = 0;
            while let Some(event) = events.get(length).filter(|it| length == 0 || passage.has(it)) {
                passage.note(event);
                length += 1;
            }
            (passage.events, events) = events.split_at(length);
            (length > 0).then_some(passage)
        })
    }

    /// The unit whose scene it is.
    pub(super) fn unit(&self) -> Option<UnitId> {
        match self.scene? {
            Scene::Unit(unit, _) | Scene::Join { first: unit, .. } => Some(*unit),
            Scene::Contest(heroes, _) => heroes.first().copied(),
            _ => None,
        }
    }

    /// Who dealt the blows. In a contest that may be the foe.
    pub(super) fn striker(&self) -> Option<UnitId> {
        self.winner.or(self.unit())
    }

    pub(super) fn damage(&self) -> Number {
        self.blows.iter().map(|blow| blow.amount).sum()
    }

    /// What the healing restored, which may be less than its dice.
    pub(super) fn gain(&self) -> Option<Number> {
        let unit = self.healing?.on;
        let changes = self.events.iter().flat_map(|event| match event {
            Event::Pools(changes) if changes.unit == unit => changes.pools.as_slice(),
            _ => &[],
        });
        Some(Number::of(unit, changes.map(|it| (it.after.value - it.before.value).max(0)).sum()))
    }

    /// Whether the headline gives this damage, alone or in a sum.
    pub(super) fn headlines(&self, damage: &Damage) -> bool {
        let backfire = self.backfire.filter(|_| self.blows.is_empty());
        self.blows.iter().chain(&backfire).any(|blow| std::ptr::eq(*blow, damage))
    }

    fn has(&self, next: &Event) -> bool {
        match (next, self.scene) {
            (Event::Chose { .. }, _) => false,
            (Event::Begins(_), None) => self.choice.is_some(),
            (Event::Begins(Scene::Unit(next, _)), Some(Scene::Unit(unit, Act::Move))) => {
                self.choice.is_some() && next == unit
            }
            (Event::Begins(Scene::RoundEnds(next)), Some(Scene::RoundEnds(round))) => next == round,
            (Event::Begins(Scene::TurnPasses(_)), Some(Scene::TurnPasses(_))) => true,
            (Event::Begins(_), _) => false,
            _ => true,
        }
    }

    fn note(&mut self, event: &'a Event) {
        match event {
            Event::Begins(scene) => self.scene = Some(scene),
            Event::Chose { target, why, .. } => self.choice = Some((*target, *why)),
            Event::Verdict(verdict) => {
                self.verdict = self.verdict.max(Some(*verdict));
                self.has_missed |= matches!(verdict, Verdict::Miss | Verdict::Fumble);
            }
            Event::Moved(last) => {
                let before = self.walk.as_ref().map_or(0.0, |walk| walk.metres);
                let metres = before + last.from.map_or(0.0, |from| from.distance(last.to));
                self.walk = Some(Walk { metres, last });
            }
            Event::Rolled(roll) => self.note_roll(roll),
            Event::Won { winner, .. } => self.winner = Some(*winner),
            Event::Settled(settled) => {
                self.verdict = self.verdict.max(settled.verdict);
                self.settled.push(settled);
            }
            Event::StandOff => self.is_stand_off = true,
            Event::Damage(damage) => match damage.cause {
                Cause::Backfire => self.backfire = Some(damage),
                Cause::Effect(_) | Cause::Passives(_) => {}
                _ if damage.on == self.striker() && self.winner.is_some() => {}
                _ => self.blows.push(damage),
            },
            Event::Healing(healing) => self.healing = self.healing.or(Some(healing)),
            Event::Dealt { dice, absorbed, .. } => {
                self.dealt = Some(dice.total - Term::sum(absorbed.iter().flatten()));
            }
            _ => {}
        }
    }

    fn note_roll(&mut self, roll: &'a Roll) {
        self.rolls += 1;
        if Some(roll.by) == self.unit() {
            self.has_fumbled |=
                matches!(roll.dice, RollDice::One { natural: Some(Natural::Fumble), .. });
        } else if let Some(outcome) = roll.result.as_ref().filter(|outcome| !outcome.is_good) {
            self.defence = Some(&outcome.word);
        }
    }
}

impl Walk<'_> {
    pub(super) fn is_retreat(&self) -> bool {
        matches!(self.last.heading, Heading::Away(..))
    }
}
