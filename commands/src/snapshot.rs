//! A table as JSON, for programs that script `volley play`.

use std::fmt;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use volley_rules::{Game, Position, Unit, Viewer};

use crate::table::{StoredTable, sight};

/// A table as one member may see it. It serialises as the `table` of `volley play --json`.
pub struct Snapshot {
    pub(crate) stored: Arc<StoredTable>,
    /// Its game as its campaign has brought it up to date, if it has a campaign.
    pub(crate) latest: Option<Box<Game>>,
    pub(crate) viewer: Viewer,
}

#[derive(Serialize)]
struct TableView<'a> {
    round: u32,
    system: &'a str,
    units: Vec<UnitView<'a>>,
    up: Vec<&'a str>,
}

#[derive(Serialize)]
struct UnitView<'a> {
    condition: &'a str,
    name: &'a str,
    out: bool,
    position: Option<Position>,
    side: &'a str,
    stats: StatsView<'a>,
}

/// A unit's stats by name, or none where the member may not know them.
struct StatsView<'a>(Option<&'a Unit>);

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = self.latest.as_deref().unwrap_or(&self.stored.table.state.game);
        let units = sight::units(game, &self.viewer);
        let view = TableView {
            round: game.round(),
            system: game.rules().id(),
            up: units.iter().filter(|unit| unit.is_up()).map(|unit| unit.name()).collect(),
            units: units.iter().map(|unit| UnitView::new(unit, &self.viewer)).collect(),
        };
        view.serialize(serializer)
    }
}

/// It holds the whole table, of which nothing must reach a log.
impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Snapshot").field("viewer", &self.viewer).finish_non_exhaustive()
    }
}

impl<'a> UnitView<'a> {
    fn new(unit: &'a Unit, viewer: &Viewer) -> Self {
        Self {
            condition: unit.health_word(),
            name: unit.name(),
            out: unit.is_out(),
            position: unit.position(),
            side: unit.side().name(),
            stats: StatsView(unit.is_known_to(viewer).then_some(unit)),
        }
    }
}

impl Serialize for StatsView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, mut written) = (serializer.serialize_map(None)?, Ok(()));
        if let Some(unit) = self.0 {
            unit.visit_stats(&mut |name, value| {
                if written.is_ok() {
                    written = map.serialize_entry(name, &value);
                }
            });
        }
        written.and_then(|()| map.end())
    }
}
