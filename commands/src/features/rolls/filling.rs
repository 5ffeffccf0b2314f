//! A text with each of its `[[dice]]` rolled, and the total in their place.

use volley_dice::Report;
use volley_rules::{Line, Refusal, Unit, Viewer};

use super::Typed;
use super::inline::{self, Inline, MAX_DEPTH, MAX_ROLLS};
use crate::context::Transaction;
use crate::error::refuse;
use crate::features::macros::Macros;
use crate::features::roll_text;
use crate::text::shortened;

#[derive(Default)]
pub(crate) struct Filled {
    /// One for each line of the text.
    pub(crate) lines: Vec<Line>,
    /// The dice behind each total.
    pub(crate) workings: Vec<Line>,
    pub(crate) totals: Vec<i64>,
    pub(crate) has_secrets: bool,
}

struct Filler<'a> {
    macros: Macros,
    /// Whose stats the rolls read.
    unit: Option<&'a Unit>,
    rolls: usize,
    filled: Filled,
}

impl Filled {
    /// Brackets with nothing like dice in them stay as they are. Dice that cannot be read are refused.
    pub(crate) fn new(
        tx: &mut Transaction<'_>,
        text: &str,
        unit: Option<&Unit>,
    ) -> crate::error::Result<Self> {
        let rolls = text.lines().flat_map(inline::find).map(|inline| inline.count()).sum();
        if rolls > MAX_ROLLS {
            refuse!("A text can hold at most {MAX_ROLLS} rolls.");
        }
        let mut filler = Filler { macros: Macros::load(tx)?, unit, rolls, filled: Self::default() };
        for row in text.trim().lines() {
            let (mut line, mut rest) = (Line::new(), row.trim());
            while let Some((before, inside)) = rest.split_once("[[") {
                let (inline, after) = inline::read(inside, 1);
                let typed = &rest[before.len()..rest.len() - after.len()];
                let result = filler.outermost(tx, &inline)?;
                (line, rest) =
                    (line.text(before).then(result.unwrap_or_else(|| typed.into())), after);
            }
            filler.filled.lines.push(line.text(rest));
        }
        Ok(filler.filled)
    }
}

impl Filler<'_> {
    /// What stands in the place of some brackets, if they hold a roll.
    fn outermost(
        &mut self,
        tx: &mut Transaction<'_>,
        inline: &Inline<'_>,
    ) -> Result<Option<Line>, Refusal> {
        let sketch = inline.sketch();
        if !sketch.contains(char::is_numeric) && self.read(&sketch).is_err() {
            return Ok(None);
        }
        let (was_secret, is_secret) = (tx.dice.in_secret, self.is_secret(inline));
        tx.dice.in_secret |= is_secret;
        let first = self.filled.workings.len();
        let report = self.roll(tx, inline);
        tx.dice.in_secret = was_secret;
        let totals = report?.totals();
        let shown: Vec<String> = totals.iter().map(i64::to_string).collect();
        let mut result = Line::new().strong(shown.join(", "));
        self.filled.totals.extend(totals);
        if is_secret {
            let keeper = &tx.member()?.id;
            let hidden =
                |line: Line, cover: &str| Line::new().secret(Some(keeper), line, cover.into());
            result = hidden(result, "?");
            self.filled.workings[first..]
                .iter_mut()
                .for_each(|it| *it = hidden(std::mem::take(it), ""));
            self.filled.has_secrets = true;
        }
        Ok(Some(result))
    }

    fn roll(&mut self, tx: &mut Transaction<'_>, inline: &Inline<'_>) -> Result<Report, Refusal> {
        if inline.fault.is_some() {
            refuse!("Close each [[ with ]] on the same line, at most {MAX_DEPTH} levels deep.");
        }
        let mut numbers = Vec::new();
        for inner in inline.inner() {
            match self.roll(tx, inner)?.totals()[..] {
                [total] => numbers.push(total),
                _ => refuse!("A roll inside another must have one total."),
            }
        }
        let (roll, _) = self.read(&inline.filled(numbers.into_iter()))?;
        let report = roll.roll(&mut tx.dice)?;
        let label = inline.label.map(|label| Line::from(shortened(label, 100)));
        let lines = roll_text::lines(&report, roll_text::ROOM / 2 / self.rolls.max(1));
        let working = Line::join(label.into_iter().chain(lines), " · ");
        self.filled.workings.push(working.faint_where_plain());
        self.filled.workings.extend(roll_text::note(&roll));
        Ok(report)
    }

    /// One secret makes the whole nest secret, since each total tells of those inside it.
    fn is_secret(&self, inline: &Inline<'_>) -> bool {
        let sketch = inline.sketch();
        let is_hidden = self.unit.is_some_and(|unit| !unit.is_known_to(&Viewer::Public));
        Typed::new(&sketch).is_secret
            || inline.label.is_some_and(volley_dice::Roll::says_secret)
            || self.read(&sketch).is_ok_and(|(roll, reads)| roll.is_secret() || reads && is_hidden)
            || inline.inner().any(|inner| self.is_secret(inner))
    }

    fn read(&self, text: &str) -> Result<(volley_dice::Roll, bool), Refusal> {
        let dice = Typed::new(text).dice;
        let read = match self.unit {
            Some(unit) => self.macros.parse_for(dice, self.rolls, unit),
            None => self.macros.parse_one_of(dice, self.rolls).map(|roll| (roll, false)),
        };
        read.map_err(|error| roll_text::refusal(&error, dice, None))
    }
}
