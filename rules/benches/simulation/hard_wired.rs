//! The opposed-d20 duel with nothing that it does not need: 24 hp against 30, and a sword each.

use std::hint::black_box;

use volley_rules::{Dice, Refusal, Role};

/// How many of so many duels the first fighter wins.
pub fn duels(seed: u64, fights: u64) -> u64 {
    let (mut dice, mut wins) = (SplitMix(black_box(seed << 32)), 0);
    for _ in 0..fights {
        let (mut health, mut turn) = ([24, 30], (dice.roll(2) - 1) as usize);
        while health[0] > 0 && health[1] > 0 {
            let (attack, parry) = (dice.roll(20), dice.roll(20));
            let (dealt, taken) = match (attack, parry) {
                (20, 1) => (4, 0),
                (20, 20) | (1, 1) => (2, 1),
                (1, 20) => (0, 2),
                (20, _) | (_, 1) => (2, 0),
                (1, _) | (_, 20) => (0, 1),
                _ => (i64::from(attack + 2 > parry + 1), 0),
            };
            let damage = dice.roll(8) + 2;
            health[1 - turn] -= dealt * damage;
            health[turn] -= taken * damage;
            turn = 1 - turn;
        }
        wins += u64::from(health[0] > 0);
    }
    wins
}

/// The generator that a simulation uses too.
pub struct SplitMix(pub u64);

impl SplitMix {
    fn roll(&mut self, sides: u32) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(bits ^ (bits >> 31)) * u128::from(sides)) >> 64) as i64 + 1
    }
}

impl Dice for SplitMix {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(self.roll(sides) as u32)
    }
}
