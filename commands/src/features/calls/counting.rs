//! Which of the dice that answered a call count.

use volley_dice::{Roll, Source};

use crate::table::{Call, CallRule};

/// The faces that count. They are compared die by die where all rolled alike, and else by total.
pub(super) fn faces_that_count(call: &Call, roll: &Roll) -> Vec<u32> {
    fn pick<T>(rule: CallRule, mut ranked: Vec<T>) -> Option<T> {
        let index = if let CallRule::Median(_) = rule {
            ranked.len().checked_sub(1)? / 2
        } else {
            ranked.len().checked_sub(1)?
        };
        Some(ranked.swap_remove(index))
    }
    let mut rolls: Vec<Vec<u32>> =
        call.rolls.iter().map(|it| it.dice.iter().map(|die| die.face).collect()).collect();
    let count = rolls.first().map_or(0, Vec::len);
    let by_die = (0..count).filter_map(|index| {
        let mut faces: Vec<u32> =
            rolls.iter().filter_map(|faces| faces.get(index).copied()).collect();
        faces.sort_unstable();
        pick(call.rule, faces)
    });
    let by_die: Vec<u32> = by_die.collect();
    let total = |faces: &Vec<u32>| {
        let mut faces = Faces(faces.clone().into_iter());
        roll.roll(&mut faces).ok().filter(|_| faces.0.len() == 0).map(|report| report.totals())
    };
    if rolls.iter().all(|faces| faces.len() == count) && total(&by_die).is_some() {
        return by_die;
    }
    rolls.sort_by_cached_key(total);
    pick(call.rule, rolls).unwrap_or_default()
}

/// Dice that have already been rolled.
pub(super) struct Faces(pub(super) std::vec::IntoIter<u32>);

impl Source for Faces {
    fn die(&mut self, _: u32) -> Result<u32, volley_dice::Error> {
        self.0.next().ok_or_else(|| volley_dice::Error::custom("The call has too few dice."))
    }
}

/// Notes which dice are asked for, and gives each a middling face.
#[derive(Default)]
pub(super) struct Sides(pub(super) Vec<u32>);

impl Sides {
    /// Those that `roll` asks for, up to any refusal.
    pub(super) fn of(roll: &Roll) -> Self {
        let mut sides = Self::default();
        roll.roll(&mut sides).ok();
        sides
    }
}

impl Source for Sides {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        self.0.push(sides);
        Ok(sides.div_ceil(2))
    }
}
