//! A roll for each of some units, which reads their stats and keeps their secrets.

use volley_dice::{Report, Roll};
use volley_rules::{Line, Refusal, Unit, Viewer};

use super::macros::Macros;
use super::roll_text;
use crate::context::Transaction;

/// One unit's roll.
pub(crate) struct UnitRoll {
    pub(crate) roll: Roll,
    pub(crate) report: Report,
    /// Whether the channel may not know how it came out.
    pub(crate) is_secret: bool,
    /// Its result, under the unit's name.
    pub(crate) lines: Vec<Line>,
}

impl UnitRoll {
    /// Rolls `text` for `unit`, as one of `rolls` that share a reply.
    pub(crate) fn new(
        tx: &mut Transaction<'_>,
        macros: &Macros,
        text: &str,
        unit: &Unit,
        rolls: usize,
    ) -> Result<Self, Refusal> {
        let (roll, reads_stats) = macros.parse_for(text, rolls, unit).map_err(|error| {
            let why = roll_text::refusal(&error, text, None).reason().clone();
            Refusal::new(Line::from(format!("For {}: ", unit.name())).then(why))
        })?;
        let is_secret =
            !unit.is_seen_by(&Viewer::Public) || reads_stats && !unit.is_known_to(&Viewer::Public);
        let was_secret = tx.dice.in_secret;
        tx.dice.in_secret |= is_secret;
        let report = roll.roll(&mut tx.dice);
        tx.dice.in_secret = was_secret;
        let report = report?;

        let name = || Line::new().strong(unit.name()).plain(": ");
        let mut lines = roll_text::results(&report, roll_text::ROOM / rolls.max(1));
        if let Some(first) = lines.first_mut() {
            *first = name().then(std::mem::take(first));
        }
        if is_secret {
            let mut cover = Some(name().faint("rolled in secret"));
            let veiled =
                |line: Line| unit.if_seen(unit.veil(line, cover.take().unwrap_or_default()));
            lines = lines.into_iter().map(veiled).collect();
        }
        Ok(Self { roll, report, is_secret, lines })
    }

    /// Whether it passed, if it was rolled against a number.
    pub(crate) fn has_passed(&self) -> Option<bool> {
        self.report.rows().first().and_then(roll_text::success)
    }
}
