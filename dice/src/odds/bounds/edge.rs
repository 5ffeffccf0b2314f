//! One end of a range, which may be no end at all.

use crate::Error;
use crate::ratio::Ratio;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    Bottomless,
    At(Ratio),
    Topless,
}

impl Edge {
    pub(super) fn finite(self) -> Option<Ratio> {
        match self {
            Self::At(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn saturated(self) -> Ratio {
        match self {
            Self::Bottomless => Ratio::whole(i64::MIN),
            Self::At(value) => value,
            Self::Topless => Ratio::whole(i64::MAX),
        }
    }

    pub(super) fn to_f64(self) -> f64 {
        self.saturated().to_f64()
    }

    pub(super) fn map(
        self,
        function: impl Fn(Ratio) -> Result<Ratio, Error>,
    ) -> Result<Self, Error> {
        self.finite().map_or(Ok(self), |value| function(value).map(Self::At))
    }

    pub(super) fn negated(self) -> Result<Self, Error> {
        self.times(Self::At(Ratio::whole(-1)))
    }

    /// Low ends are only added to low ends, so opposite infinities never meet.
    pub(super) fn plus(self, other: Self) -> Result<Self, Error> {
        self.finite().map_or(Ok(self), |value| other.map(|other| value.plus(other)))
    }

    pub(super) fn times(self, other: Self) -> Result<Self, Error> {
        match (self, other) {
            (Self::At(left), Self::At(right)) => left.times(right).map(Self::At),
            _ => Ok(Self::endless(self.sign() * other.sign())),
        }
    }

    pub(super) fn over(self, other: Self) -> Result<Self, Error> {
        match (self, other) {
            (Self::At(left), Self::At(right)) => left.over(right).map(Self::At),
            (_, Self::At(_)) => Ok(Self::endless(self.sign() * other.sign())),
            _ => Ok(Self::At(Ratio::ZERO)),
        }
    }

    fn sign(self) -> i8 {
        self.saturated().cmp(&Ratio::ZERO) as i8
    }

    fn endless(sign: i8) -> Self {
        match sign {
            0 => Self::At(Ratio::ZERO),
            1.. => Self::Topless,
            _ => Self::Bottomless,
        }
    }
}
