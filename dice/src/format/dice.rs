//! Writes the dice of one pool.

use super::Sink;
use crate::Mark;
use crate::rolled::{Die, Outcome};
use crate::tree::End;

pub(super) fn list(sink: &mut (impl Sink + ?Sized), dice: &[Die], first: Option<End>) {
    let sorted = first.map(|first| sorted(dice, first));
    sink.plain(" [");
    let mut previous: Option<&Die> = None;
    for die in sorted.as_deref().unwrap_or(dice) {
        match previous.map(|previous| previous.joins_next) {
            Some(true) => sink.plain("+"),
            Some(false) => sink.plain(", "),
            None => {}
        }
        previous = Some(die);
        let mark = if die.outcome == Outcome::Dropped { Mark::Dropped } else { die.mark };
        if die.exploded || die.value != i64::from(die.face) {
            sink.piece(mark, &annotated(die));
        } else {
            sink.number(mark, die.value);
        }
        tick(sink, die.outcome);
    }
    sink.plain("]");
}

/// Marks what was counted.
#[inline]
pub(super) fn tick(sink: &mut (impl Sink + ?Sized), outcome: Outcome) {
    match outcome {
        Outcome::Success => sink.plain("✓"),
        Outcome::Failure => sink.plain("✗"),
        Outcome::Kept | Outcome::Dropped => {}
    }
}

/// `6!` for a die that exploded, and `1→2` for one that is worth something other than its face.
fn annotated(die: &Die) -> String {
    let (face, burst) = (die.face, if die.exploded { "!" } else { "" });
    if die.joins_next || die.value == i64::from(face) {
        format!("{face}{burst}")
    } else {
        format!("{face}{burst}→{}", die.value)
    }
}

fn sorted(dice: &[Die], first: End) -> Vec<Die> {
    let mut compounded: Vec<&[Die]> = dice.chunk_by(|die, _| die.joins_next).collect();
    let direction = if first == End::Lowest { 1 } else { -1 };
    compounded.sort_by_key(|parts| parts.last().map(|die| die.value * direction));
    compounded.concat()
}
