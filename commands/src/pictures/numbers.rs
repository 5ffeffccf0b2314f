//! Round steps for axes, and numbers written short.

use crate::text;
pub(super) use crate::text::decimal;

/// The least of 1, 2, 5, 10, 20, 50 and so on that is at least `least`.
pub(super) fn round_step(least: f64) -> i128 {
    let mut steps = (0..30).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    steps.find(|&step| step as f64 >= least).unwrap_or(10_i128.pow(30))
}

/// The numbers from `low` to `high` that lie a whole number of `step`s from `origin`.
pub(super) fn ticks(low: i128, high: i128, origin: i128, step: i128) -> Vec<i128> {
    let first = low + (origin - low).rem_euclid(step);
    (0..).map(|count| first + count * step).take_while(|&tick| tick <= high).collect()
}

/// A distance in metres, or in kilometres where those are exact or the distance is vast.
pub(super) fn distance(metres: f64) -> String {
    if metres >= 10_000.0 || (metres >= 1_000.0 && metres % 100.0 == 0.0) {
        format!("{} km", decimal(metres / 1_000.0, 1))
    } else {
        format!("{} m", decimal(metres, 1))
    }
}

/// A chance from 0 to 1 as a percentage, which is never rounded to impossible or certain.
pub(super) fn percent(chance: f64) -> String {
    text::percent(chance, if chance < 0.01 { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_and_ticks_are_round() {
        assert_eq!([0.2, 1.1, 5.0, 51.0].map(round_step), [1, 2, 5, 100]);
        assert_eq!(ticks(-7, 10, 0, 5), [-5, 0, 5, 10]);
        assert_eq!(ticks(23, 50, 3, 10), [23, 33, 43]);
    }

    #[test]
    fn numbers_are_short_but_not_misleading() {
        assert_eq!([decimal(100.0, 0), decimal(100.0, 2), decimal(-0.01, 1)], ["100", "100", "0"]);
        assert_eq!([decimal(6.25, 1), decimal(-6.25, 1)], ["6.3", "-6.3"]);
        assert_eq!([1.5, 1_500.0, 1_501.0].map(distance), ["1.5 m", "1.5 km", "1501 m"]);
        assert_eq!([1e-9, 0.125, 0.99999, 1.0].map(percent), ["<0.01%", "12.5%", ">99.9%", "100%"]);
    }
}
