//! Rolling a handful.

use crate::roller::Roller;
use crate::{Error, Expr, Handful, Rolled, Source};

impl Handful {
    /// Rolls them for their total alone.
    pub fn total(&self, count: u32, sides: u32, source: &mut dyn Source) -> Result<i64, Error> {
        Roller::bounded(source).dice(count, &self.faces(sides), self.all_modifiers())
    }

    /// Rolls them, with their working.
    pub fn roll(&self, count: u32, sides: u32, source: &mut dyn Source) -> Result<Rolled, Error> {
        Roller::bounded(source).roll(&Expr::new(self.node(count, sides)))
    }
}
