//! How a derived stat is reached.

use super::field::Slot;
use crate::ids::Name;

/// A derived value. It keeps its steps only when someone will read them.
pub(crate) struct Working {
    pub(crate) value: i64,
    steps: Option<Vec<(i64, Step)>>,
}

/// One part of a formula.
pub(crate) enum Step {
    /// Another stat, from which the formula starts.
    Stat(Slot),
    /// Stats, each so many times, summed and divided.
    Share { terms: &'static [(i64, Slot)], divisor: i64 },
    /// Something else that is added, by name.
    Named(Name),
    /// An amount for each rank of a stat.
    Ranks(Slot),
    /// How far a stat passes an allowance, or half of that.
    Excess { stat: Slot, allowance: i64, halved: bool },
}

impl Working {
    pub(crate) fn without_steps() -> Self {
        Self { value: 0, steps: None }
    }

    pub(crate) fn with_steps() -> Self {
        Self { value: 0, steps: Some(Vec::new()) }
    }

    pub(crate) fn plus(mut self, amount: i64, step: impl FnOnce() -> Step) -> Self {
        self.value += amount;
        if let Some(steps) = &mut self.steps {
            steps.push((amount, step()));
        }
        self
    }

    /// Each step, with what it added.
    pub(crate) fn steps(&self) -> &[(i64, Step)] {
        self.steps.as_deref().unwrap_or_default()
    }
}
