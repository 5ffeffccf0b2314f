//! Gathers a distribution of any size into few enough bars to draw.

use crate::pictures::numbers::round_step;

/// The most bars that a chart aims for. A d100 still gets one for each face.
const MAX_BARS: f64 = 110.0;
/// A distribution no wider than this many steps is shown whole, however thin its tails.
const ALWAYS_WHOLE: i128 = 40;
/// The most chance that is left off each end of a wider one.
const THIN_TAIL: f64 = 0.000_5;

/// Bars of equal width, side by side. Results are widened so that no difference overflows.
#[derive(Debug)]
pub(super) struct Bars {
    /// The chance of each bar, from left to right.
    pub chances: Vec<f64>,
    /// The least result that the first bar could hold.
    pub start: i128,
    /// The step between possible results: 10 for `2d4*10`.
    pub stride: i128,
    /// The step between bars, which is a multiple of `stride`.
    pub width: i128,
    /// The least and greatest results that are drawn.
    pub shown: (i128, i128),
    /// The chance of the results too low to be drawn.
    pub below: f64,
    /// The chance of the results too high to be drawn.
    pub above: f64,
}

impl Bars {
    /// Bins ascending `results`, so that no bar holds results from both sides of `threshold`.
    pub fn new(results: &[(i64, f64)], threshold: Option<i64>) -> Option<Self> {
        let (mut kept, mut below, mut above) = (results, 0.0, 0.0);
        let (low, high) = ends(results)?;
        if (high - low) / stride(results) > ALWAYS_WHOLE {
            while let [(_, chance), rest @ ..] = kept
                && !rest.is_empty()
                && below + chance < THIN_TAIL
            {
                (kept, below) = (rest, below + chance);
            }
            while let [rest @ .., (_, chance)] = kept
                && !rest.is_empty()
                && above + chance < THIN_TAIL
            {
                (kept, above) = (rest, above + chance);
            }
            // A tail that takes little room is not worth the note that it is missing.
            let (kept_low, kept_high) = ends(kept)?;
            if (kept_high - kept_low) * 5 >= (high - low) * 4 {
                (kept, below, above) = (results, 0.0, 0.0);
            }
        }

        let (low, high) = ends(kept)?;
        let stride = stride(kept);
        let width = stride * round_step(((high - low) / stride + 1) as f64 / MAX_BARS);
        let edge = threshold.map(i128::from).filter(|edge| (low..=high).contains(edge));
        let edge = edge.map_or(low, |edge| edge + (low - edge).rem_euclid(stride));
        let start = low - (low - edge).rem_euclid(width);
        let mut chances = Vec::new();
        while !kept.is_empty() {
            let end = start + (chances.len() as i128 + 1) * width;
            let bar;
            (bar, kept) = kept.split_at(kept.partition_point(|it| i128::from(it.0) < end));
            chances.push(bar.iter().fold(0.0, |sum, (_, chance)| sum + chance));
        }
        Some(Self { chances, start, stride, width, shown: (low, high), below, above })
    }

    /// Each bar's least result and chance.
    pub fn iter(&self) -> impl Iterator<Item = (i128, f64)> {
        (0..).zip(&self.chances).map(|(index, &chance)| (self.start + index * self.width, chance))
    }

    /// Where a result that is `offset` above [`Self::start`] falls, in bars from the left edge.
    pub fn place(&self, offset: f64) -> f32 {
        ((offset + self.stride as f64 / 2.0) / self.width as f64) as f32
    }
}

fn ends(results: &[(i64, f64)]) -> Option<(i128, i128)> {
    Some((results.first()?.0.into(), results.last()?.0.into()))
}

/// The greatest common divisor of the gaps between results.
fn stride(results: &[(i64, f64)]) -> i128 {
    let gaps = results.iter().zip(results.iter().skip(1)).map(|(low, high)| high.0.abs_diff(low.0));
    let mut stride = 0;
    for gap in gaps {
        stride = common_divisor(gap, stride);
        if stride == 1 {
            break;
        }
    }
    stride.max(1).into()
}

fn common_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { common_divisor(second, first % second) }
}
