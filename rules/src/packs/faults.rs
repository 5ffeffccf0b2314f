//! All that is wrong with a pack, each fault with its line as it should be.

use std::fmt;

use crate::Line;
use crate::model::field::Kind;
use crate::names::id_of;

/// The most faults that are told at once. Reading stops at the next, which bounds its cost.
const MOST_TOLD: usize = 10;

/// The same for a system file, in which one slip in a name may show in many steps.
const MOST_OF_SYSTEM: usize = 40;

/// The most characters of a corrected line.
const LONGEST_FIX: usize = 100;

/// Why a pack cannot be read. It displays as a line for each of its first faults, with its line
/// number, its field, its cause and, where that can be told, the line as it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackError {
    faults: Vec<Fault>,
    has_more: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) line: usize,
    pub(super) field: String,
    pub(super) cause: String,
    pub(super) fix: Option<Box<Fix>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fix {
    /// The line as it should be.
    Line(String),
    /// A line of the right form, whose value is the writer's to choose.
    Example(String),
    /// A word on the line that names nothing, and the one name that is like it, if any.
    Word { typed: String, meant: Option<String> },
    /// The same in a formula, where the right word alone will do if the line is too long.
    Swap { typed: String, meant: String },
}

/// The faults that have been found so far.
#[derive(Default)]
pub(super) struct Faults {
    found: Vec<Fault>,
    /// Lines that could not be read as written. Whatever else is wrong with them follows from that.
    broken_lines: Vec<usize>,
    /// Ids that were defined in a section that could not be read, so that using them is no fault.
    lost_ids: Vec<String>,
    is_of_system: bool,
}

/// Reading has stopped, at a fault that leaves nothing to go on or at too many.
pub(super) struct Stopped;

impl Faults {
    /// Tells as many as a system file may have.
    pub(super) fn tell_all(&mut self) {
        self.is_of_system = true;
    }

    fn most(&self) -> usize {
        if self.is_of_system { MOST_OF_SYSTEM } else { MOST_TOLD }
    }

    pub(super) fn add(&mut self, fault: Fault) -> Result<(), Stopped> {
        let is_lost = matches!(fault.fix.as_deref(), Some(Fix::Word { typed, .. })
            if self.lost_ids.iter().any(|id| id_of(typed) == id.as_str()));
        if !is_lost && !self.broken_lines.contains(&fault.line) {
            self.found.push(fault);
        } else {
            // Finding it cost as much as finding one that is told.
            self.broken_lines.push(0);
        }
        let is_full = self.found.len() > self.most() || self.broken_lines.len() > 3 * MOST_TOLD;
        if is_full { Err(Stopped) } else { Ok(()) }
    }

    pub(super) fn add_broken_line(&mut self, fault: Fault) -> Result<(), Stopped> {
        let line = fault.line;
        self.add(fault)?;
        self.broken_lines.push(line);
        Ok(())
    }

    /// Gives the value, or notes the fault and gives none.
    pub(super) fn or_note<T>(&mut self, result: Result<T, Fault>) -> Result<Option<T>, Stopped> {
        result.map(Some).or_else(|fault| self.add(fault).map(|()| None))
    }

    /// Gives the value, or notes the fault and stops.
    pub(super) fn or_stop<T>(&mut self, result: Result<T, Fault>) -> Result<T, Stopped> {
        self.or_note(result)?.ok_or(Stopped)
    }

    pub(super) fn lose(&mut self, id: &str) {
        if self.lost_ids.len() < 10 * MOST_TOLD {
            self.lost_ids.push(id_of(id).to_string());
        }
    }

    pub(super) fn count(&self) -> usize {
        self.found.len()
    }

    /// Whether a line was left out, so that what it should have said seems to be missing.
    pub(super) fn has_gaps(&self) -> bool {
        !self.broken_lines.is_empty()
    }

    /// What was read from `source`, unless anything was wrong.
    pub(super) fn finish<T>(self, source: &str, read: Result<T, Stopped>) -> Result<T, PackError> {
        let (most, mut faults) = (self.most(), self.found);
        if let (Ok(value), []) = (read, &faults[..]) {
            return Ok(value);
        }
        let has_more = faults.len() > most;
        faults.sort_by_key(|fault| fault.line);
        faults.truncate(most);
        for fault in &mut faults {
            let written = source.lines().nth(fault.line.saturating_sub(1)).unwrap_or_default();
            fault.fix = fault.fix.take().and_then(|fix| fix.on(written)).map(Box::new);
        }
        Err(PackError { faults, has_more })
    }
}

impl Fault {
    pub(super) fn with(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    fn place(&self) -> String {
        let comma = if self.field.is_empty() { "" } else { ", " };
        format!("line {}{comma}{}", self.line, self.field)
    }

    /// The words that lead up to the corrected line, and that line.
    fn advice(&self) -> Option<(&'static str, &str)> {
        match self.fix.as_deref()? {
            Fix::Line(line) => Some(("Write", line)),
            Fix::Example(line) => Some(("For example", line)),
            Fix::Word { .. } | Fix::Swap { .. } => None,
        }
    }
}

impl Fix {
    /// A value of the right form for a field, as near to `typed` as can be told.
    pub(super) fn example(key: &str, kind: &Kind, typed: &str) -> Option<Self> {
        let digits = typed.split(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty());
        let number = digits.and_then(|it| it.parse::<i64>().ok());
        let value = match kind {
            Kind::Number { min, max, .. } => number.unwrap_or(2).clamp(*min, *max).to_string(),
            Kind::Optional | Kind::Pool { .. } | Kind::DerivedPool { .. } | Kind::Split => {
                number.filter(|it| (1..=1_000).contains(it)).unwrap_or(6).to_string()
            }
            Kind::Metres => "30".to_owned(),
            Kind::Word { default, choices } => format!("\"{}\"", choices.get(*default)?),
            Kind::Flag { .. } => "yes".to_owned(),
            Kind::Dice => "\"1d6+2\"".to_owned(),
            _ => return None,
        };
        Some(Self::Example(format!("{key} = {value}")))
    }

    /// As a whole line, short enough to show.
    fn on(self, written: &str) -> Option<Self> {
        let fix = match self {
            Self::Swap { typed, meant } => {
                let word = Self::Word { typed, meant: Some(meant.clone()) };
                word.on(written).unwrap_or(Self::Example(meant))
            }
            Self::Word { typed, meant } => {
                let (meant, is_word) = (meant?, |it: char| it.is_alphanumeric() || it == '_');
                let mut places = written
                    .match_indices(&typed)
                    .map(|(at, _)| (&written[..at], &written[at + typed.len()..]));
                let (before, after) = places.find(|(before, after)| {
                    !before.ends_with(is_word) && !after.starts_with(is_word)
                })?;
                Self::Line([before, &meant, after].concat().trim().to_owned())
            }
            whole => whole,
        };
        let is_short = |line: &str| line.chars().nth(LONGEST_FIX).is_none();
        matches!(&fix, Self::Line(line) | Self::Example(line) if is_short(line)).then_some(fix)
    }
}

const MORE: &str = "There are more. Mend these, and try again.";

impl PackError {
    /// The faults as lines of a reply.
    #[doc(hidden)]
    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for fault in &self.faults {
            lines.push(Line::new().strong(fault.place()).text(format!(": {}", fault.cause)));
            let advice = fault.advice();
            lines.extend(advice.map(|(lead, line)| Line::from(format!("{lead}: ")).code(line)));
        }
        lines.extend(self.has_more.then(|| MORE.into()));
        lines
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.faults.iter().map(|fault| {
            let advice = fault.advice().map(|(lead, line)| format!(" {lead}: {line}"));
            format!("{}: {}{}", fault.place(), fault.cause, advice.unwrap_or_default())
                .replace(char::is_control, " ")
        });
        let lines: Vec<String> = each.chain(self.has_more.then(|| MORE.to_owned())).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for PackError {}
