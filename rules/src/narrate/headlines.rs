//! The headline of each scene.

use super::{Card, Narrator};
use crate::model::event::{Act, Scene};
use crate::model::unit::Side;
use crate::{Line, Span, UnitId};

impl Narrator<'_> {
    /// Begins the card of a scene.
    pub(super) fn begin(&mut self, scene: Scene) {
        let voice = &self.voice;
        let strong = |words: String| voice.finish(Span::Strong(words).into());
        let (unit, headline): (Option<UnitId>, Line) = match scene {
            Scene::Unit(unit, act) => (Some(unit), strong(self.act(unit, &act))),
            Scene::Contest(heroes, foe) => {
                let words =
                    format!("{} against {}", voice.names(&heroes, " and "), voice.name(foe));
                (heroes.first().copied(), strong(words))
            }
            Scene::Join { first, name, count } => {
                let side = voice.unit(first).map(|unit| unit.side).unwrap_or_default().name();
                let words = match count {
                    1 => format!("{} joins the {side}", voice.name(first)),
                    _ => format!("{name} ×{count} join the {side}"),
                };
                (Some(first), strong(words))
            }
            Scene::Leave(unit) => {
                (None, unit.if_seen(Span::Strong(format!("{} leaves the table", unit.name))))
            }
            Scene::FightStarts => {
                (None, strong(format!("A fight starts: {}", self.game.schema().title)))
            }
            Scene::Retry => (None, strong("The fight is set up again".into())),
            Scene::Initiative => (None, strong("Initiative".into())),
            Scene::TurnsEnd(up) => {
                (None, strong(format!("The turn of {} ends", voice.names(&up, ", "))))
            }
            Scene::RoundEnds(round) => (None, strong(format!("End of round {round}"))),
            Scene::FightEnds { winner, round } => (None, strong(ending(winner, round))),
        };
        let lines = self.choice.take().into_iter().collect();
        self.story.cards.push(Card { unit, headline, lines, ..Card::default() });
        self.follows_roll = false;
    }

    fn act(&self, unit: UnitId, act: &Act) -> String {
        let (voice, name) = (&self.voice, self.voice.name(unit));
        let deed = match act {
            Act::Attack(target) => return [name, " attacks ", voice.name(*target)].concat(),
            Act::Volley(targets) if targets.is_empty() => "tries its shields",
            Act::Volley(targets) => &format!("fires on {}", voice.names(targets, " and ")),
            Act::Cast(spell, target) => &format!("casts {spell} on {}", voice.name(*target)),
            Act::Support => "supports",
            Act::UseItem => "uses an item",
            Act::UseAbility => "uses an ability",
            Act::Check(stats) => &format!("checks {}", stats.join("/")),
            Act::Challenge(stat) => &format!("faces a {stat} challenge"),
            Act::Loot(reward) => &format!("loots {reward}"),
            Act::Move => "moves",
            Act::Rest => "rests",
            Act::EndTurn => "ends the turn",
            Act::Wait => "waits",
            Act::KeepBack => "keeps back",
            Act::FallShort => "cannot reach its target",
            Act::TakeDamage => "takes damage",
            Act::TakeHealing => "is healed",
            Act::GainEffect => return format!("An effect on {name}"),
            Act::LoseEffect => return format!("An effect leaves {name}"),
            Act::Arrive => "arrives",
            Act::Change => "is changed",
            Act::Receive => "is equipped",
            Act::GiveUp => "gives something up",
        };
        [name, " ", deed].concat()
    }
}

fn ending(winner: Option<Side>, round: u32) -> String {
    let verdict = match winner {
        Some(Side::Players) => "Victory: the players win",
        Some(Side::Enemies) => "Defeat: the players lose",
        None => "The fight ends",
    };
    match round {
        0 => verdict.to_owned(),
        round => format!("{verdict} in round {round}"),
    }
}
