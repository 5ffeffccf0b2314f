//! Changing a game, and reporting what happened.

mod actions;
mod effects;
mod fight;
pub(crate) mod items;
pub(crate) mod movement;
mod pools;
mod roster;
mod turns;

use serde::{Deserialize, Serialize};

use crate::field::Field;
use crate::systems::Outline;
use crate::{Dice, Effect, Game, Line, Refusal, Settings, Span, Tone, Unit, UnitId};

/// One stretch of play on a [`Game`].
///
/// After a refusal the game may be half changed, so play on a copy and keep it only on success.
pub struct Play<'a> {
    pub(crate) game: &'a mut Game,
    pub(crate) settings: &'a Settings,
    pub(crate) dice: &'a mut dyn Dice,
    pub(crate) report: Report,
    /// Each pool that has changed and is not yet shown, with what it had before.
    unshown: Vec<(UnitId, &'static Field, i64)>,
    /// Who stood when last seen, so that it is known who has fallen since.
    standing: Vec<UnitId>,
    /// The damage that attacks have dealt, for the odds.
    pub(crate) blows: Vec<Blow>,
    /// How many more attacks the minds may try out.
    pub(crate) thought: usize,
}

pub(crate) struct Blow {
    pub(crate) on: UnitId,
    pub(crate) damage: i64,
    /// False for damage that comes whether or not the attack lands.
    pub(crate) is_hit: bool,
}

/// What a [`Play`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What happened, in order.
    pub lines: Vec<Line>,
    /// The indices of the lines that are headings.
    pub headings: Vec<usize>,
    /// How it went.
    pub tone: Tone,
    /// The damage, healing and effects, which [`Play::reverse`] takes back.
    pub changes: Vec<Change>,
    /// The units whose turns began.
    pub came_up: Vec<UnitId>,
}

/// Damage, healing, or an effect that came or went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change(Alteration);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Alteration {
    Pool { unit: UnitId, pool: String, by: i64 },
    Effect { unit: UnitId, name: String, before: Option<Effect> },
}

impl<'a> Play<'a> {
    /// Starts playing on `game`.
    pub fn new(game: &'a mut Game, settings: &'a Settings, dice: &'a mut dyn Dice) -> Self {
        let standing = game.units.iter().filter(|unit| !unit.is_out()).map(Unit::id).collect();
        let (report, unshown, blows) = (Report::default(), Vec::new(), Vec::new());
        Self {
            game,
            settings,
            dice,
            report,
            unshown,
            standing,
            blows,
            thought: crate::minds::THOUGHT,
        }
    }

    /// Stops playing.
    pub fn finish(self) -> Report {
        self.report
    }

    pub(crate) fn outline(&self) -> &'static Outline {
        self.game.rules().outline()
    }

    pub(crate) fn house_rule(&self, rule: &Field) -> &str {
        self.settings.rules_for(self.game, rule).word(rule)
    }

    /// The ids of the units that pass `test`, in order of arrival.
    pub(crate) fn ids(&self, test: impl Fn(&Unit) -> bool) -> Vec<UnitId> {
        self.game.units.iter().filter(|unit| test(unit)).map(Unit::id).collect()
    }

    /// Begins a new part of the report.
    pub(crate) fn heading(&mut self, words: String) {
        self.heading_line(Line::from(Span::Strong(words)));
    }

    /// Begins a new part of the report that concerns a unit, which may be in reserve.
    pub(crate) fn heading_of(
        &mut self,
        unit: UnitId,
        words: impl FnOnce(&str) -> String,
    ) -> Result<(), Refusal> {
        let unit = self.game.unit(unit)?;
        self.heading_line(unit.if_seen(Span::Strong(words(&unit.name))));
        Ok(())
    }

    fn heading_line(&mut self, line: Line) {
        self.show_pools();
        self.report.headings.push(self.report.lines.len());
        self.report.lines.push(line);
    }

    pub(crate) fn say(&mut self, line: impl Into<Line>) {
        self.report.lines.push(line.into());
    }

    /// Puts a line among those already said.
    pub(crate) fn insert(&mut self, index: usize, line: Line) {
        self.report.lines.insert(index, line);
        self.report
            .headings
            .iter_mut()
            .filter(|later| **later >= index)
            .for_each(|later| *later += 1);
    }

    /// Colours the report, unless something more striking already has.
    pub(crate) fn tone(&mut self, tone: Tone) {
        self.report.tone = self.report.tone.max(tone);
    }
}
