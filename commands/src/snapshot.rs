//! A table as JSON, for programs that script `volley play`.

use serde_json::{Map, Value, json};
use volley_rules::{Unit, Viewer};

use crate::table::Table;
use crate::{Request, View, ViewError};

pub(crate) fn snapshot(request: &Request, store: &dyn View) -> Result<Value, ViewError> {
    let Some(table) = Table::load(&request.place, store)? else { return Ok(Value::Null) };
    let (game, viewer) = (&table.state.game, table.viewer(request.member.as_ref()));
    let seen = game.units().into_iter().filter(|unit| unit.is_seen_by(&viewer));
    Ok(json!({
        "system": game.system(),
        "round": game.round(),
        "up": game.up().into_iter().map(Unit::name).collect::<Vec<&str>>(),
        "units": seen.map(|it| unit(it, &viewer)).collect::<Vec<Value>>(),
    }))
}

fn unit(unit: &Unit, viewer: &Viewer) -> Value {
    let stats = unit.stats().into_iter().filter(|_| unit.is_known_to(viewer));
    json!({
        "name": unit.name(),
        "side": unit.side().name(),
        "out": unit.is_out(),
        "condition": unit.condition(),
        "position": unit.position(),
        "stats": stats.map(|(name, value)| (name, json!(value))).collect::<Map<String, Value>>(),
    })
}
