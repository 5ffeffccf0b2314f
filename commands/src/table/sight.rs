//! Who is on the field, as far as a reader knows.
//!
//! [`Game::units`] includes reserves. So whatever shapes a reply asks here instead: a refusal, a
//! button or a completion that differed for a unit in reserve would give that unit away.

use volley_rules::{Game, Side, Unit, UnitId, Viewer};

/// The units that `viewer` knows of, in turn order.
pub(crate) fn units<'g>(game: &'g Game, viewer: &Viewer) -> Vec<&'g Unit> {
    let mut units = game.units();
    units.retain(|unit| unit.is_seen_by(viewer));
    units
}

/// The units of one side that `viewer` knows of, standing or fallen.
pub(crate) fn side<'g>(game: &'g Game, side: Side, viewer: &Viewer) -> Vec<&'g Unit> {
    let mut units = units(game, viewer);
    units.retain(|unit| unit.side() == side);
    units
}

/// Whether `viewer` knows of any enemy, standing or fallen.
pub(crate) fn has_foes(game: &Game, viewer: &Viewer) -> bool {
    game.arrivals().iter().any(|unit| unit.side() == Side::Enemies && unit.is_seen_by(viewer))
}

/// The unit with this id. To `viewer`, one that they do not know of is one that has left.
pub(crate) fn unit<'g>(game: &'g Game, id: UnitId, viewer: &Viewer) -> Option<&'g Unit> {
    game.unit(id).ok().filter(|unit| unit.is_seen_by(viewer))
}

/// Whether the channel could tell a unit from what it was. Whose turn it is does not count.
pub(crate) fn has_changed(was: &Unit, now: &Unit) -> bool {
    let known = |unit: &Unit| unit.is_known_to(&Viewer::Public).then(|| unit.stats());
    let summary = |unit: &Unit| unit.summary().show(&Viewer::Public);
    !was.stands_as(now) && (known(was) != known(now) || summary(was) != summary(now))
}
