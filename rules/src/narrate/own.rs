//! A unit's own stats and plain belongings, in words.

use super::gauges::bar;
use crate::Line;
use crate::model::own::{OwnStat, OwnValue};
use crate::model::unit::Unit;

impl Unit {
    /// A line for each of its own pools, one for its numbers and texts, and one for what it carries.
    pub(super) fn own_lines(&self) -> Vec<Line> {
        let (mut lines, mut figures, mut carried) = (Vec::new(), Vec::new(), Vec::new());
        for stat @ OwnStat { name, value } in &self.sheet.own.stats {
            let shown = self.own_shown(stat);
            match *value {
                OwnValue::Pool { left, max } => {
                    lines.push(format!("{name}\u{a0}{}\u{a0}{shown}", bar(left, max)).into());
                }
                OwnValue::Belonging(1) => carried.push(name.to_string()),
                OwnValue::Belonging(count) => carried.push(format!("{name}\u{a0}×{count}")),
                _ => figures.push(Line::from(format!("{name}\u{a0}")).strong(shown)),
            }
        }
        lines.push(Line::join(figures, " · "));
        if !carried.is_empty() {
            lines.push(Line::new().strong("carries").text(format!(" {}", carried.join(", "))));
        }
        lines.retain(|line| !line.is_empty());
        lines
    }

    /// The name of each own stat that it has or had `before`, with its old and its new value.
    pub(super) fn own_changes<'a>(
        &'a self,
        before: &'a Self,
    ) -> impl Iterator<Item = (&'a str, [Option<String>; 2])> {
        let (old, new) = (&before.sheet.own, &self.sheet.own);
        let gone = old.stats.iter().filter(|stat| new.get(&stat.name).is_none());
        new.stats.iter().chain(gone).map(move |OwnStat { name, .. }| {
            let shown = |unit: &Unit| Some(unit.own_shown(unit.sheet.own.get(name)?));
            (name.as_str(), [shown(before), shown(self)])
        })
    }

    fn own_shown(&self, stat: &OwnStat) -> String {
        match self.sheet.own_value(stat) {
            OwnValue::Number(number) | OwnValue::Belonging(number) => number.to_string(),
            OwnValue::Pool { left, max } => format!("{left}/{max}"),
            OwnValue::Text(text) => text.into(),
        }
    }
}
