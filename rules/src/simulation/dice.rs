//! The dice of a simulated fight. No one checks or sees them, so they need only be quick and even.

use volley_dice::Expr;

use crate::Refusal;
use crate::dice::{Dice, Faces, Role, Total, bounded};

/// SplitMix64's step and multipliers.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
const MIXERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

#[derive(Debug, PartialEq)]
pub(super) struct QuickDice(u64);

impl QuickDice {
    /// The dice of one fight, which depend on nothing but the seed and its number.
    pub(super) fn new(seed: u64, fight: u64) -> Self {
        Self(mix(seed ^ mix(fight.wrapping_add(STEP))))
    }

    /// Scaling 64 bits favours no face of a die by more than one part in 2^32.
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_add(STEP);
        ((u128::from(mix(self.0)) * u128::from(sides)) >> 64) as u32 + 1
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(MIXERS[0]);
    bits = (bits ^ (bits >> 27)).wrapping_mul(MIXERS[1]);
    bits ^ (bits >> 31)
}

impl Dice for QuickDice {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(self.roll(sides))
    }

    fn expression(&mut self, role: Role, expression: &Expr) -> Result<Total, Refusal> {
        let Some((count, sides, bonus)) = expression.plain() else {
            return Total::roll(self, role, expression);
        };
        let sum: i64 = (0..count).map(|_| i64::from(self.roll(sides))).sum();
        Ok(Total {
            value: bounded(sum.saturating_add(bonus)),
            faces: Faces::Unshown,
            dice: count as usize,
        })
    }
}
