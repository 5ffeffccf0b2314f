//! The manual's list of the fields that packs can set.

use super::library::Library;
use crate::model::field::{Field, Kind};
use crate::systems;

impl Library {
    /// The fields of each system's units and things, as Markdown tables.
    pub fn field_reference() -> String {
        let mut text = String::new();
        for schema in systems::built_in().iter().map(|system| &system.schema) {
            text += &format!("\n## Fields of `{}`\n\n", schema.id);
            text += "| In | Field | Takes | Meaning |\n|---|---|---|---|\n";
            let things = schema.things.iter().map(|(kind, fields)| (kind.section(), fields));
            for (section, fields) in things.chain([("units", &schema.stats)]) {
                text.extend(fields.iter().filter_map(|(_, field)| row(section, field)));
            }
        }
        text
    }
}

fn row(section: &str, field: &Field) -> Option<String> {
    let takes = match &field.kind {
        Kind::Derived | Kind::DerivedPool { .. } => return None,
        Kind::Number { default, .. } | Kind::Pool { default } => format!("number ({default})"),
        Kind::Optional => "number, or `no`".to_owned(),
        Kind::Metres => "metres".to_owned(),
        Kind::Word { default, choices } => {
            format!("{} ({})", choices.join(", "), choices.get(*default)?)
        }
        Kind::Words(_) => "list of stats".to_owned(),
        Kind::Flag { default } => format!("true or false ({default})"),
        Kind::Dice => "dice".to_owned(),
        Kind::Split => "`6` or `\"4/2\"`".to_owned(),
        Kind::Score { .. }
        | Kind::Gauge { .. }
        | Kind::AnyWord(_)
        | Kind::AnyWords(_)
        | Kind::Formula => return None,
        Kind::Text | Kind::Prose => "text".to_owned(),
        Kind::Things(_) | Kind::Rewards => "list of ids".to_owned(),
    };
    Some(format!("| {section} | `{}` | {takes} | {} |\n", field.name, field.about))
}
