//! Every way that an attack's dice can fall, played face by face through [`Play::act`].
//!
//! A fireball's dice fall in 466 million ways, so two things that the manual says are relied on,
//! and `shortcuts_change_nothing` holds both against the long way round:
//!
//! - The dice of one sum, such as 3d6, may come in any order. Each set of faces is played once.
//! - An attack has stages: the roll to hit, the damage, and then an effect or a counter. A stage
//!   passes on only its result, so its faces are grouped by the ending that they lead to when all
//!   later dice are highest, and the next stage is played once for each group.

use std::collections::BTreeMap;

use volley_rules::{Action, Dice, Game, Play, Refusal, Role, Settings, Tone, Unit, UnitId};

/// One attack, in two games that differ only in the target's health.
pub struct Attack {
    pub attacker: UnitId,
    pub target: UnitId,
    pub action: Action,
    /// The target can take any damage, so its pools show all of it.
    pub sturdy: Game,
    /// The target may fall.
    pub frail: Game,
}

/// The chance of each ending.
#[derive(Debug, Default)]
pub struct Chances {
    pub hit: f64,
    pub sturdy_out: f64,
    pub frail_out: f64,
    /// Without the endings that rout the sturdy target, whose pools then show nothing.
    pub damage: BTreeMap<i64, f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Short,
    Long,
}

#[derive(PartialEq)]
struct Ending {
    asked: Vec<(Role, u32)>,
    is_hit: bool,
    is_out: bool,
    damage: i64,
    damage_to_attacker: i64,
}

/// Faces that end a stage, with the chance of all those that are like them.
struct Group {
    faces: Vec<u32>,
    ending: Ending,
    chance: f64,
}

/// Shows these faces, and then the highest. It leaves `graded` and `total` as they are.
struct Scripted<'a> {
    faces: &'a [u32],
    asked: Vec<(Role, u32)>,
}

impl Dice for Scripted<'_> {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        self.asked.push((role, sides));
        Ok(self.faces.get(self.asked.len() - 1).copied().unwrap_or(sides))
    }
}

impl Attack {
    pub fn enumerate(&self, way: Way) -> Chances {
        let mut walk = Walk { attack: self, way, chances: Chances::default(), groups: Vec::new() };
        walk.visit(&mut Vec::new(), 1.0);
        while !walk.groups.is_empty() {
            for Group { mut faces, ending, chance } in std::mem::take(&mut walk.groups) {
                walk.branch(&mut faces, &ending.asked, chance);
            }
        }
        walk.chances
    }

    fn play(&self, before: &Game, faces: &[u32]) -> Ending {
        let (mut game, settings) = (before.clone(), Settings::default());
        let mut dice = Scripted { faces, asked: Vec::new() };
        let mut play = Play::new(&mut game, &settings, &mut dice);
        play.act(self.attacker, &self.action).unwrap();
        let tone = play.into_story().tone();

        let points = |unit: &Unit| unit.health().0 + unit.number_named("shields").unwrap_or(0);
        let lost = |id| points(before.unit(id).unwrap()) - points(game.unit(id).unwrap());
        let (attacker, target) =
            (game.unit(self.attacker).unwrap(), game.unit(self.target).unwrap());
        let is_hit = match game.rules().id() {
            // Every hit does damage, and a volley's tone may be that of another die.
            "titan" => lost(self.target) > 0,
            // Armour may stop all of a hit, and passives hurt without one.
            _ => matches!(tone, Tone::Success | Tone::Crit) && attacker.side() != target.side(),
        };
        Ending {
            asked: dice.asked,
            is_hit,
            is_out: target.is_out(),
            damage: lost(self.target),
            damage_to_attacker: lost(self.attacker),
        }
    }
}

struct Walk<'a> {
    attack: &'a Attack,
    way: Way,
    chances: Chances,
    groups: Vec<Group>,
}

impl Walk<'_> {
    fn visit(&mut self, faces: &mut Vec<u32>, chance: f64) {
        let ending = self.attack.play(&self.attack.sturdy, faces);
        match ending.asked.split_at(faces.len()) {
            (_, []) => self.count(faces, &ending, chance),
            ([.., (last, _)], [(next, _), ..]) if self.way == Way::Short && parts(*last, *next) => {
                let is_alike =
                    |it: &&mut Group| it.faces.len() == faces.len() && it.ending == ending;
                match self.groups.iter_mut().find(is_alike) {
                    Some(group) => group.chance += chance,
                    None => self.groups.push(Group { faces: faces.clone(), ending, chance }),
                }
            }
            _ => self.branch(faces, &ending.asked, chance),
        }
    }

    /// Visits each face of the next die.
    fn branch(&mut self, faces: &mut Vec<u32>, asked: &[(Role, u32)], chance: f64) {
        let next @ (_, sides) = asked[faces.len()];
        // No d20 or d100 is part of a sum.
        let is_summed = |die: &&(Role, u32)| self.way == Way::Short && **die == next && sides < 20;
        let earlier = asked[..faces.len()].iter().rev().take_while(is_summed).count();
        let sum = faces[faces.len() - earlier..].to_vec();
        for face in sum.last().copied().unwrap_or(1)..=sides {
            // These factors multiply to the number of orders in which a sum's faces can come.
            let repeats = sum.iter().filter(|other| **other == face).count();
            let orders = (earlier + 1) as f64 / (repeats + 1) as f64;
            faces.push(face);
            self.visit(faces, chance * orders / f64::from(sides));
            faces.pop();
        }
    }

    fn count(&mut self, faces: &[u32], sturdy: &Ending, chance: f64) {
        // Faces that do no harm at all fell no one.
        let fells = sturdy.damage > 0 && {
            let frail = self.attack.play(&self.attack.frail, faces);
            assert!(sturdy.asked.starts_with(&frail.asked), "a frail target took other dice");
            frail.is_out
        };
        let chance_if = |happened: bool| if happened { chance } else { 0.0 };
        self.chances.hit += chance_if(sturdy.is_hit);
        self.chances.sturdy_out += chance_if(sturdy.is_out);
        self.chances.frail_out += chance_if(fells);
        if !sturdy.is_out {
            *self.chances.damage.entry(sturdy.damage).or_default() += chance;
        }
    }
}

/// Whether a stage ends between two dice. All the dice that decide who is hit are one stage.
fn parts(last: Role, next: Role) -> bool {
    last != next && !matches!(next.name(), "attack" | "defence" | "reroll")
}
