//! The odds of a [`Handful`]: its total, together with those of its faces that are watched.

use std::collections::BTreeMap;

use super::{Budget, exact};
use crate::handful::Handful;
use crate::tree::pool::{Faces, Modifiers, Style};

/// A total, and the watched faces that came up, in ascending order.
type Outcome = (i64, Vec<i64>);
type Chances<K = Outcome> = BTreeMap<K, f64>;

/// What is less likely than this is left out.
const NEGLIGIBLE: f64 = 1e-15;

/// The steps that one entry of a map takes.
const ENTRY: u64 = 100;

impl Handful {
    /// The chance of each total, with the faces that `watches` picks out of all that were rolled.
    ///
    /// It takes off the `steps` that it spent, and gives `None` if they are too few.
    pub fn odds(
        &self,
        (count, sides): (u32, u32),
        watches: Option<&dyn Fn(i64) -> bool>,
        steps: &mut u64,
    ) -> Option<Vec<(Outcome, f64)>> {
        let (modifiers, faces) = (self.all_modifiers(), self.faces(sides));
        let is_apart = modifiers.scoring.selections.is_empty()
            && modifiers.style() != Some(Style::OncePerPool);
        // With more sides, no chain is likely enough to reach its bound.
        let may_reach_bound = self.most_for_each() > Self::CHAIN && !self.ends_soon(&faces);
        if watches.is_none() && !(may_reach_bound && is_apart) {
            if may_reach_bound && self.is_endless(&faces) {
                return None;
            }
            let odds = Budget::lend(steps, |it| exact(&self.node(count, sides), it)).ok()??;
            return Some(odds.chances().map(|(total, it)| ((total, Vec::new()), it)).collect());
        }
        let mut work = Work { modifiers, faces, watches: watches.unwrap_or(&|_| false), steps };
        let chances = match is_apart {
            true => work.each_by_itself(count)?,
            false if self.most_for_each() == 1 => work.ranked(count)?,
            false => return None,
        };
        Some(chances.into_iter().collect())
    }

    /// How many faces lead to another die.
    fn chaining(&self, faces: &Faces) -> usize {
        let modifiers = self.all_modifiers();
        let chains =
            |face: &i64| modifiers.rerolls_always(*face) || modifiers.explodes(*face, faces);
        faces.clone().filter(chains).count()
    }

    fn ends_soon(&self, faces: &Faces) -> bool {
        self.chaining(faces) * 4 <= faces.clone().count()
    }

    fn is_endless(&self, faces: &Faces) -> bool {
        self.chaining(faces) * 2 > faces.clone().count()
    }
}

struct Work<'a> {
    modifiers: &'a Modifiers,
    faces: Faces,
    watches: &'a dyn Fn(i64) -> bool,
    steps: &'a mut u64,
}

impl Work<'_> {
    /// Dice of which none bears on another.
    fn each_by_itself(&mut self, count: u32) -> Option<Chances> {
        let (one, mut all) = (self.one_die()?, Chances::from([((0, Vec::new()), 1.0)]));
        for _ in 0..count {
            self.spend(all.len() * one.len())?;
            let mut next = Chances::new();
            for ((total, seen), chance) in &all {
                for ((more, shown), also) in &one {
                    let mut seen = [&seen[..], shown].concat();
                    seen.sort_unstable();
                    add(&mut next, (total + more, seen), chance * also);
                }
            }
            all = next;
        }
        Some(all)
    }

    /// Dice that are kept or dropped by their rank, and are neither rerolled nor added to.
    fn ranked(&mut self, count: u32) -> Option<Chances> {
        let mut hands: Chances<Vec<i64>> = Chances::from([(Vec::new(), 1.0)]);
        for _ in 0..count {
            let mut next = Chances::new();
            for (hand, chance) in &hands {
                for (face, each) in self.each_face()? {
                    add(&mut next, with(hand, face), chance * each);
                }
            }
            hands = next;
        }
        let (scoring, mut chances) = (&self.modifiers.scoring, Chances::new());
        for (mut hand, chance) in hands {
            let kept =
                (0..).zip(&hand).filter(|(rank, _)| scoring.kept(count.into()).contains(rank));
            let total = kept.map(|(_, face)| self.score(*face)).sum();
            hand.retain(|face| (self.watches)(*face));
            add(&mut chances, (total, hand), chance);
        }
        Some(chances)
    }

    /// One die with its rerolls and its explosions.
    fn one_die(&mut self) -> Option<Chances> {
        let modifiers = self.modifiers;
        // Each is the score so far, the value of the last die, its face, and the faces seen.
        let mut open: Chances<(i64, i64, i64, Vec<i64>)> = Chances::new();
        for ((face, seen), chance) in self.rerolled()? {
            add(&mut open, (0, face, face, seen), chance);
        }
        let (mut done, is_endless) =
            (Chances::new(), matches!(modifiers.style(), Some(Style::Endless { .. })));
        for left in (0..=if is_endless { Handful::CHAIN } else { 1 }).rev() {
            for ((score, value, face, seen), chance) in std::mem::take(&mut open) {
                if left == 0 || !modifiers.explodes(face, &self.faces) {
                    add(&mut done, (score + self.score(value), seen), chance);
                    continue;
                }
                let (score, carried) = if modifiers.compounds() {
                    (score, value)
                } else {
                    (score + self.score(value), 0)
                };
                for (face, each) in self.each_face()? {
                    let value = face + carried - modifiers.penalty();
                    add(&mut open, (score, value, face, self.noting(&seen, face)), chance * each);
                }
            }
        }
        Some(done)
    }

    /// The face that one die is left with, and the faces seen on the way.
    fn rerolled(&mut self) -> Option<Chances> {
        let (mut open, mut done) = (Chances::from([((true, Vec::new()), 1.0)]), Chances::new());
        for left in (0..=Handful::CHAIN).rev() {
            for ((has_second_chance, seen), chance) in std::mem::take(&mut open) {
                for (face, each) in self.each_face()? {
                    let (seen, chance) = (self.noting(&seen, face), chance * each);
                    if left > 0 && self.modifiers.rerolls_always(face) {
                        add(&mut open, (has_second_chance, seen), chance);
                    } else if left > 0 && has_second_chance && self.modifiers.rerolls_once(face) {
                        add(&mut open, (false, seen), chance);
                    } else {
                        add(&mut done, (face, seen), chance);
                    }
                }
            }
        }
        Some(done)
    }

    fn each_face(&mut self) -> Option<impl Iterator<Item = (i64, f64)> + use<>> {
        let sides = self.faces.clone().count();
        self.spend(sides)?;
        Some(self.faces.clone().map(move |face| (face, 1.0 / sides as f64)))
    }

    fn noting(&self, seen: &[i64], face: i64) -> Vec<i64> {
        if (self.watches)(face) { with(seen, face) } else { seen.to_vec() }
    }

    fn score(&self, value: i64) -> i64 {
        self.modifiers.scoring.score_die(self.modifiers.clamp(value))
    }

    fn spend(&mut self, entries: usize) -> Option<()> {
        let left = self.steps.checked_sub(entries as u64 * ENTRY);
        *self.steps = left.unwrap_or(0);
        left.map(drop)
    }
}

fn with(faces: &[i64], face: i64) -> Vec<i64> {
    let mut faces = faces.to_vec();
    faces.insert(faces.partition_point(|it| *it < face), face);
    faces
}

fn add<K: Ord>(chances: &mut Chances<K>, key: K, chance: f64) {
    if chance > NEGLIGIBLE {
        *chances.entry(key).or_default() += chance;
    }
}
