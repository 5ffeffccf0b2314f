//! What many fights came to. It is all whole numbers, so the order of adding them cannot matter.

use crate::UnitId;
use crate::model::unit::{Side, Unit};

/// A fight that is not over after this many rounds is a draw.
pub const MOST_ROUNDS: u32 = 100;

/// The counts of some simulated fights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// How many were finished.
    pub fights: u64,
    /// How many the players won.
    pub wins: u64,
    /// How many had no winner.
    pub draws: u64,
    /// How many took each number of rounds.
    pub rounds: Vec<u64>,
    /// For each unit, in order of arrival.
    pub units: Vec<Fate>,
}

/// How one unit fared, over all the fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// How many it ended out or down. One that has fled has not fallen.
    pub falls: u64,
    /// The sum of the health that it had left, before any recovery.
    pub health: u64,
    /// In how many an illegal order ended a turn of its.
    pub halts: u64,
}

impl Results {
    /// Adds the counts of other fights of the same encounter.
    pub fn add(&mut self, other: &Self) {
        self.make_room(other.units.len());
        self.fights += other.fights;
        self.wins += other.wins;
        self.draws += other.draws;
        self.rounds.iter_mut().zip(&other.rounds).for_each(|(ours, theirs)| *ours += theirs);
        for (ours, theirs) in self.units.iter_mut().zip(&other.units) {
            ours.falls += theirs.falls;
            ours.halts += theirs.halts;
            ours.health = ours.health.saturating_add(theirs.health);
        }
    }

    /// A count, as a share of the fights.
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.fights.max(1) as f64
    }

    /// The players' chance to win.
    pub fn chance(&self) -> f64 {
        self.share(self.wins)
    }

    /// How far the true chance may be from that, 19 times in 20. It is Wilson's interval, which
    /// unlike the usual one does not shrink to nothing when every fight goes one way.
    pub fn margin(&self) -> f64 {
        const Z: f64 = 1.96;
        let (count, chance) = (self.fights.max(1) as f64, self.chance());
        let (pull, scale) = (Z * Z / (2.0 * count), 1.0 + Z * Z / count);
        let spread = Z * (chance * (1.0 - chance) / count + pull / (2.0 * count)).sqrt() / scale;
        spread + ((chance + pull) / scale - chance).abs()
    }

    /// The rounds that a fight takes on average.
    pub fn mean_rounds(&self) -> f64 {
        self.share((0..).zip(&self.rounds).map(|(rounds, count)| rounds * count).sum())
    }

    /// The fewest rounds within which this many fights in a hundred are over.
    pub fn rounds_within(&self, percent: u64) -> usize {
        let mut so_far = 0;
        let is_enough = |count: &u64| {
            so_far += count;
            so_far * 100 >= self.fights * percent
        };
        self.rounds.iter().position(is_enough).unwrap_or(0)
    }

    pub(super) fn count(
        &mut self,
        winner: Option<Side>,
        rounds: u32,
        units: &[Unit],
        halted: &[UnitId],
    ) {
        self.make_room(units.len());
        self.fights += 1;
        self.wins += u64::from(winner == Some(Side::Players));
        self.draws += u64::from(winner.is_none());
        self.rounds[rounds.clamp(1, MOST_ROUNDS) as usize] += 1;
        for (fate, unit) in self.units.iter_mut().zip(units) {
            let has_fallen = unit.is_beaten() && !unit.has_withdrawn();
            // A system file may fell a unit that has health left.
            let kept = if has_fallen { 0 } else { unit.health().0.max(0).unsigned_abs() };
            fate.falls += u64::from(has_fallen);
            fate.halts += u64::from(halted.contains(&unit.id));
            fate.health = fate.health.saturating_add(kept);
        }
    }

    fn make_room(&mut self, units: usize) {
        self.rounds.resize(MOST_ROUNDS as usize + 1, 0);
        self.units.resize(units.max(self.units.len()), Fate::default());
    }
}
