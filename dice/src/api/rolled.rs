//! Writing a result's working.

use std::fmt;

use crate::{Mark, Rolled, format};

impl Rolled {
    /// Gives the working piece by piece. The tildes round dropped dice are left to the caller.
    pub fn write(&self, piece: &mut dyn FnMut(Mark, &str)) {
        format::working(self.expr.node(), &self.record, piece);
    }
}

impl fmt::Display for Rolled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(48 + 4 * self.record.dice.len());
        format::working(self.expr.node(), &self.record, &mut text);
        formatter.pad(&text)
    }
}
