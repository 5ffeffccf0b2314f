//! What events say of a system file's steps.

use volley_dice::Rolled;

use super::event::Verdict;
use super::number::{Number, Sources};
use crate::UnitId;
use crate::ids::Name;

/// An action that is being taken.
#[derive(Clone, Debug)]
pub(crate) struct Doing {
    /// That of the gear, or else of the action.
    pub(crate) name: Name,
    /// The stat that the line named.
    pub(crate) stat: Option<Name>,
    pub(crate) targets: Vec<UnitId>,
    pub(crate) is_attack: bool,
}

/// A roll, under its name.
#[derive(Clone, Debug)]
pub(crate) struct Worked {
    pub(crate) by: UnitId,
    pub(crate) name: Name,
    pub(crate) total: Number,
    pub(crate) addends: Vec<Addend>,
}

/// One term of a roll.
#[derive(Clone, Debug)]
pub(crate) struct Addend {
    pub(crate) label: Name,
    /// With its sign.
    pub(crate) amount: Number,
    pub(crate) is_taken_off: bool,
    pub(crate) dice: Vec<Rolled>,
    /// Whose stats said what dice they were.
    pub(crate) dice_sources: Sources,
}

/// A sentence of the file's, with its formulas worked out.
pub(crate) type Saying = Vec<Bit>;

#[derive(Clone, Debug)]
pub(crate) enum Bit {
    Words(Name, Sources),
    Number(Number),
}

/// How some steps went, for their target if they had one.
#[derive(Clone, Debug)]
pub(crate) struct Settled {
    pub(crate) on: Option<UnitId>,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) text: Saying,
    pub(crate) damage: Option<Number>,
}

impl Addend {
    /// Whether it is what one handful of dice came to.
    pub(crate) fn is_only_dice(&self) -> bool {
        let amount = if self.is_taken_off { -self.amount } else { self.amount };
        matches!(&self.dice[..], [only] if only.total() == amount.value)
    }
}

impl Settled {
    /// Whether it is told as a hit.
    pub(crate) fn is_hit(&self) -> bool {
        self.verdict.map_or(self.damage.is_some(), |it| matches!(it, Verdict::Hit | Verdict::Crit))
    }

    pub(crate) fn is_miss(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Miss | Verdict::Fumble))
    }
}
