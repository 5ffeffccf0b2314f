//! What a unit may do once the dice are down, by having them played again.

use crate::UnitId;
use crate::ids::Name;

/// An ability or a reaction of one unit's.
#[derive(Clone, Debug, PartialEq)]
pub struct Reaction {
    pub(crate) unit: UnitId,
    pub(crate) id: Name,
    pub(crate) name: Name,
    /// Whom it helps, if its owner said.
    pub(crate) on: Option<UnitId>,
}

/// The reactions of one command. They come with its dice, since they answer those.
#[derive(Clone, Debug, Default)]
pub struct Reactions {
    /// Those that are to be taken when their moment comes, and have not been yet.
    pub chosen: Vec<Reaction>,
    /// Those that were not taken, and could have changed what happened.
    pub missed: Vec<Reaction>,
}

impl Reaction {
    /// The reaction of `unit`'s with this id and name, `on` another unit or else where it fits.
    pub fn new(unit: UnitId, id: &str, name: &str, on: Option<UnitId>) -> Self {
        Self { unit, id: Name::new(id), name: Name::new(name), on }
    }

    /// The unit that reacts.
    pub fn unit(&self) -> UnitId {
        self.unit
    }

    /// The word that is typed.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name in full.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn is(&self, unit: UnitId, id: &str) -> bool {
        self.unit == unit && self.id == id
    }
}

impl Reactions {
    pub(crate) fn find_chosen(&self, unit: UnitId, id: &str) -> Option<&Reaction> {
        self.chosen.iter().find(|it| it.is(unit, id))
    }

    /// Whether `unit` has chosen to take this reaction, which then counts as taken.
    pub(crate) fn take(&mut self, unit: UnitId, id: &str) -> bool {
        let index = self.chosen.iter().position(|it| it.is(unit, id));
        index.map(|index| self.chosen.remove(index)).is_some()
    }

    /// Notes one that `unit` could have taken just now.
    pub(crate) fn miss(&mut self, unit: UnitId, id: &Name, name: &Name) {
        if !self.missed.iter().any(|it| it.is(unit, id)) {
            self.missed.push(Reaction { unit, id: id.clone(), name: name.clone(), on: None });
        }
    }
}
