//! The limits that bound the time and memory of a roll, each with its refusal.

use crate::Error;

pub(crate) const CHARACTERS: Limit = Limit(1_000, "A roll can be at most 1,000 characters long.");
pub(crate) const DICE_ASKED: Limit = Limit(1_000, "One roll can ask for at most 1,000 dice.");
pub(crate) const SIDES: Limit = Limit(1_000_000, "A die can have at most 1,000,000 sides.");
pub(crate) const REPEATS: Limit = Limit(100, "A roll can be repeated at most 100 times.");
pub(crate) const BRACKETS: Limit = Limit(32, "Brackets can be at most 32 levels deep.");
pub(crate) const DICE_ROLLED: Limit =
    Limit(10_000, "One command can roll at most 10,000 dice, explosions and rerolls included.");
pub(crate) const ROWS: Limit =
    Limit(10_000, "One command can make at most 10,000 rolls, repeats included.");
pub(crate) const TERMS_ROLLED: Limit =
    Limit(100_000, "One command can work out at most 100,000 terms, repeats included.");
pub(crate) const TERMS_FOR_ODDS: Limit =
    Limit(5_000, "Odds can be worked out for at most 5,000 terms at a time.");
pub(crate) const MODIFIER_NUMBER: Limit =
    Limit(1_000_000, "The number in a modifier can be at most 1,000,000.");
pub(crate) const MACRO_DEPTH: Limit = Limit(8, "Saved rolls can be at most 8 levels deep.");
pub(crate) const MACRO_CHARACTERS: Limit =
    Limit(4_000, "The saved rolls in one roll can add at most 4,000 characters.");

/// The most that is allowed, and what to say past it.
#[derive(Clone, Copy)]
pub(crate) struct Limit(u32, &'static str);

impl Limit {
    pub(crate) const fn most(self) -> u32 {
        self.0
    }

    /// Passes on an amount that is within the limit.
    pub(crate) fn check(self, amount: impl TryInto<u32>) -> Result<u32, Error> {
        match amount.try_into() {
            Ok(amount) if amount <= self.0 => Ok(amount),
            _ => Err(Error::custom(self.1)),
        }
    }
}

/// Passes on a number of dice that can be rolled.
pub(crate) fn check_count(count: i64) -> Result<u32, Error> {
    if count < 0 {
        return Err(Error::custom("The number of dice can be negative."));
    }
    DICE_ASKED.check(count)
}

/// Passes on a number of sides that a die can have.
pub(crate) fn check_sides(sides: i64) -> Result<u32, Error> {
    if sides < 1 {
        return Err(Error::custom("A die needs at least 1 side."));
    }
    SIDES.check(sides)
}
