//! Where dice come from.

use crate::Error;

/// Gives the faces of dice, one at a time.
///
/// A roll asks for its pools from left to right. Within a pool it asks for the dice first, then
/// for each die's rerolls, then for each die's explosions.
pub trait Source {
    /// A face from 1 to `sides`. A roll refuses any other answer.
    fn die(&mut self, sides: u32) -> Result<u32, Error>;

    /// The face of a Fudge die: -1, 0 or 1.
    fn fudge(&mut self) -> Result<i32, Error> {
        Ok(i32::try_from(self.die(3)?).unwrap_or(i32::MAX) - 2)
    }
}
