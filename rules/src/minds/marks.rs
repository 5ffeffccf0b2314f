//! `nearest`, `weakest` and `strongest`: targets that are picked when their line runs.

use super::weighing::first_best;
use crate::Viewer;
use crate::model::unit::Unit;

/// A way to pick one of several units. Ties go to the first to arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The shortest distance away. One that is not placed is furthest.
    Nearest,
    /// With the least health left.
    Weakest,
    /// With the most health left.
    Strongest,
}

impl Mark {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Nearest, Self::Weakest, Self::Strongest];

    /// As it is typed.
    pub fn word(self) -> &'static str {
        match self {
            Self::Nearest => "nearest",
            Self::Weakest => "weakest",
            Self::Strongest => "strongest",
        }
    }

    /// The one of `units`, which are in order of arrival, that `unit` would pick.
    ///
    /// It goes by what `viewer` may know. Of a hidden unit that is its health in a word, so where
    /// one is compared with any other unit, only their words count.
    pub fn pick<'g>(self, unit: &Unit, units: Vec<&'g Unit>, viewer: &Viewer) -> Option<&'g Unit> {
        let sign = match self {
            Self::Nearest => {
                return first_best(units, |it| -unit.distance(it).unwrap_or(f64::INFINITY));
            }
            Self::Weakest => -1.0,
            Self::Strongest => 1.0,
        };
        let known = units.iter().copied().filter(|it| it.is_known_to(viewer)).collect();
        let known = first_best(known, |it| sign * it.health().0 as f64).map(Unit::id);
        let mut rivals = units;
        rivals.retain(|it| !it.is_known_to(viewer) || Some(it.id) == known);
        first_best(rivals, |it| -sign * f64::from(it.rough_health() as u8))
    }
}

#[doc(hidden)]
impl Unit {
    /// Whose knowledge it is played with: the channel's, its owner's, or else a GM's.
    pub fn player_view(&self) -> Viewer {
        match &self.owner {
            _ if self.shared => Viewer::Public,
            Some(owner) => Viewer::Player(owner.clone()),
            None => Viewer::Gm,
        }
    }
}
