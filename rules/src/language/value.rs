//! What a formula comes to: an exact fraction, or a word. Arithmetic saturates and never fails.

use std::cmp::Ordering;

/// In lowest terms. A word has a `bottom` of 0, and the [`hash`] of its letters on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Val {
    top: i64,
    bottom: i64,
}

/// A word in a number, whatever its case and however its parts are joined.
pub(super) fn hash(word: &str) -> i64 {
    const START: u64 = 0xcbf2_9ce4_8422_2325;
    let mix = |hash: u64, letter: char| {
        let letter = if matches!(letter, ' ' | '-') { '_' } else { letter };
        (hash ^ u64::from(letter)).wrapping_mul(0x100_0000_01b3)
    };
    match word.bytes().all(|letter| letter.is_ascii_lowercase()) {
        true => word.bytes().map(char::from).fold(START, mix) as i64,
        false => word.trim().chars().flat_map(char::to_lowercase).fold(START, mix) as i64,
    }
}

impl Val {
    pub(super) const ZERO: Self = Self::whole(0);

    pub(super) const fn whole(top: i64) -> Self {
        Self { top, bottom: 1 }
    }

    pub(super) const fn word(hash: i64) -> Self {
        Self { top: hash, bottom: 0 }
    }

    /// Division by zero gives 0, and a fraction too fine to hold is rounded down.
    #[inline(never)]
    pub(super) fn fraction(top: i128, bottom: i128) -> Self {
        if bottom == 0 {
            return Self::ZERO;
        }
        let (mut divisor, mut rest) = (top.abs(), bottom.abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let divisor = divisor * bottom.signum();
        let (top, bottom) = (top / divisor, bottom / divisor);
        match (i64::try_from(top), i64::try_from(bottom)) {
            (Ok(top), Ok(bottom)) => Self { top, bottom },
            _ => Self::whole(top.div_euclid(bottom).clamp(i64::MIN.into(), i64::MAX.into()) as i64),
        }
    }

    pub(super) fn as_word(self) -> Option<i64> {
        (self.bottom == 0).then_some(self.top)
    }

    /// The number, if it is whole and fits in 32 bits.
    #[inline]
    pub(super) fn small(self) -> Option<i64> {
        (self.bottom == 1 && i32::try_from(self.top).is_ok()).then_some(self.top)
    }

    pub(super) fn is_whole(self) -> bool {
        self.bottom <= 1
    }

    pub(super) fn is_true(self) -> bool {
        self.top != 0
    }

    /// Rounded down. A word that a lookup put in a number's place counts 0.
    #[inline]
    pub(super) fn floor(self) -> i64 {
        match self.bottom {
            1 => self.top,
            0 => 0,
            bottom => self.top.div_euclid(bottom),
        }
    }

    /// As a whole formula's result: a number is rounded down, and a word stays.
    #[inline]
    pub(super) fn settled(self) -> Self {
        if self.is_whole() { self } else { Self::whole(self.floor()) }
    }

    pub(super) fn to_f64(self) -> f64 {
        let (top, bottom) = self.parts();
        top as f64 / bottom as f64
    }

    pub(super) fn ceil(self) -> i64 {
        self.floor().saturating_add((!self.is_whole()).into())
    }

    /// Halves go up.
    pub(super) fn round(self) -> i64 {
        self.plus(Self { top: 1, bottom: 2 }).floor()
    }

    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        if (self.bottom, other.bottom) == (1, 1) {
            return Self::whole(self.top.saturating_add(other.top));
        }
        self.plus_fraction(other)
    }

    #[cold]
    fn plus_fraction(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::fraction((a * d).saturating_add(c * b), b * d)
    }

    #[inline]
    pub(super) fn negated(self) -> Self {
        if self.bottom == 0 { Self::ZERO } else { Self { top: self.top.saturating_neg(), ..self } }
    }

    #[inline(never)]
    pub(super) fn times(self, other: Self) -> Self {
        if (self.bottom, other.bottom) == (1, 1) {
            return Self::whole(self.top.saturating_mul(other.top));
        }
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::fraction(a * c, b * d)
    }

    #[inline(never)]
    pub(super) fn over(self, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::fraction(a * d, b * c)
    }

    #[inline(never)]
    pub(super) fn floor_over(self, other: Self) -> Self {
        match (self.bottom, other.bottom, other.top) {
            (1, 1, 1..) => Self::whole(self.top.div_euclid(other.top)),
            _ => Self::whole(self.over(other).floor()),
        }
    }

    /// What `//` leaves, which has the divisor's sign.
    #[inline(never)]
    pub(super) fn remainder(self, other: Self) -> Self {
        if let (1, 1, 1..) = (self.bottom, other.bottom, other.top) {
            return Self::whole(self.top.rem_euclid(other.top));
        }
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        let (dividend, divisor) = (a * d, c * b);
        let rest = dividend.checked_rem_euclid(divisor).unwrap_or(0);
        Self::fraction(if divisor < 0 && rest != 0 { rest + divisor } else { rest }, b * d)
    }

    #[inline]
    pub(super) fn compare(self, other: Self) -> Ordering {
        if (self.bottom, other.bottom) == (1, 1) {
            return self.top.cmp(&other.top);
        }
        self.compare_fraction(other)
    }

    #[cold]
    fn compare_fraction(self, other: Self) -> Ordering {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }

    fn parts(self) -> (i128, i128) {
        if self.bottom == 0 { (0, 1) } else { (self.top.into(), self.bottom.into()) }
    }
}

impl From<bool> for Val {
    fn from(holds: bool) -> Self {
        Self::whole(holds.into())
    }
}
