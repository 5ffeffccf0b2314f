//! A pool of like dice, and what its modifiers mean. Rolling, range and odds all ask here.

use std::ops::{Range, RangeInclusive};

use crate::ratio::Ratio;
use crate::tree::{Comparison, End, Node};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pool {
    pub(crate) count: Amount,
    pub(crate) sides: Sides,
    /// `None` when there are none, which keeps the common pool small.
    pub(crate) modifiers: Option<Box<Modifiers>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Amount {
    Fixed(u32),
    Computed(Box<Computed>),
}

/// An amount that is itself rolled, with its range once rounded down.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Computed {
    pub(crate) node: Node,
    pub(crate) least: u32,
    pub(crate) most: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sides {
    Numbered(Amount),
    Fudge,
}

/// The faces of one die.
pub(crate) type Faces = RangeInclusive<i64>;

pub(crate) const FUDGE_FACES: Faces = -1..=1;

/// In the order in which they apply. So a die that an explosion adds is not rerolled.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    pub(crate) reroll_once: Vec<Condition>,
    pub(crate) reroll_always: Vec<Condition>,
    pub(crate) explosion: Option<Explosion>,
    pub(crate) minimum: Option<i64>,
    pub(crate) maximum: Option<i64>,
    pub(crate) scoring: Scoring,
    /// The end that is shown first.
    pub(crate) sort: Option<End>,
    pub(crate) crit: Vec<Condition>,
    pub(crate) fumble: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Explosion {
    pub(crate) style: Style,
    pub(crate) on_top_face: bool,
    pub(crate) on: Vec<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Added dice explode in their turn. Compounded, they join the die that set them off.
    /// Penetrating, each is worth 1 less.
    Endless {
        compounds: bool,
        penetrates: bool,
    },
    OncePerDie,
    OncePerPool,
}

/// How several values become one: keep and drop as written, then add up or count.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scoring {
    pub(crate) selections: Vec<Selection>,
    pub(crate) tally: Option<Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Keep(End, u32),
    Drop(End, u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) add: Option<Condition>,
    pub(crate) subtract: Option<Condition>,
    /// What is added up are failures. This changes only the wording.
    pub(crate) of_failures: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Condition {
    pub(crate) number: i64,
    pub(crate) comparison: Comparison,
}

static NO_MODIFIERS: Modifiers = Modifiers {
    reroll_once: Vec::new(),
    reroll_always: Vec::new(),
    explosion: None,
    minimum: None,
    maximum: None,
    scoring: Scoring { selections: Vec::new(), tally: None },
    sort: None,
    crit: Vec::new(),
    fumble: Vec::new(),
};

impl Pool {
    pub(crate) fn modifiers(&self) -> &Modifiers {
        self.modifiers.as_deref().unwrap_or(&NO_MODIFIERS)
    }

    pub(crate) fn is_d20(&self) -> bool {
        matches!(self.sides, Sides::Numbered(Amount::Fixed(20)))
    }

    pub(crate) fn is_d100(&self) -> bool {
        matches!(self.sides, Sides::Numbered(Amount::Fixed(100)))
    }

    /// Whether just one d20 is kept, as in an attack roll with or without advantage.
    pub(crate) fn is_single_d20(&self) -> bool {
        let kept = |count: u32| self.modifiers().scoring.kept_count(count.into());
        self.is_d20() && self.count.fixed().map(kept) == Some(1)
    }
}

impl Amount {
    pub(crate) fn fixed(&self) -> Option<u32> {
        match self {
            Self::Fixed(amount) => Some(*amount),
            Self::Computed(_) => None,
        }
    }

    pub(crate) fn least(&self) -> u32 {
        match self {
            Self::Fixed(amount) => *amount,
            Self::Computed(computed) => computed.least,
        }
    }

    pub(crate) fn most(&self) -> Option<u32> {
        match self {
            Self::Fixed(amount) => Some(*amount),
            Self::Computed(computed) => computed.most,
        }
    }
}

impl Sides {
    pub(crate) fn fixed(&self) -> Option<Faces> {
        match self {
            Self::Numbered(sides) => sides.fixed().map(|sides| 1..=sides.into()),
            Self::Fudge => Some(FUDGE_FACES),
        }
    }

    pub(crate) fn fewest(&self) -> Faces {
        match self {
            Self::Numbered(sides) => 1..=sides.least().into(),
            Self::Fudge => FUDGE_FACES,
        }
    }

    /// The faces of the largest die, taking `endless` sides where there is none.
    pub(crate) fn most(&self, endless: i64) -> Faces {
        match self {
            Self::Numbered(sides) => 1..=sides.most().map_or(endless, i64::from),
            Self::Fudge => FUDGE_FACES,
        }
    }
}

impl Modifiers {
    pub(crate) fn none() -> &'static Self {
        &NO_MODIFIERS
    }

    /// How many there are, of the kinds that look at each die.
    pub(crate) fn count(&self) -> u64 {
        let exploding = self.explosion.as_ref().map_or(0, |explosion| 1 + explosion.on.len());
        let lists = [&self.reroll_once, &self.reroll_always, &self.crit, &self.fumble];
        (exploding + lists.map(Vec::len).iter().sum::<usize>()) as u64 + self.scoring.count()
    }

    pub(crate) fn rerolls_once(&self, face: i64) -> bool {
        self.reroll_once.iter().any(|condition| condition.matches(face))
    }

    pub(crate) fn rerolls_always(&self, face: i64) -> bool {
        self.reroll_always.iter().any(|condition| condition.matches(face))
    }

    pub(crate) fn style(&self) -> Option<Style> {
        self.explosion.as_ref().map(|explosion| explosion.style)
    }

    pub(crate) fn explodes(&self, face: i64, faces: &Faces) -> bool {
        self.explosion.as_ref().is_some_and(|explosion| {
            (explosion.on_top_face && face == *faces.end())
                || explosion.on.iter().any(|condition| condition.matches(face))
        })
    }

    pub(crate) fn compounds(&self) -> bool {
        matches!(self.style(), Some(Style::Endless { compounds: true, .. }))
    }

    /// What is taken off each die that an explosion adds.
    pub(crate) fn penalty(&self) -> i64 {
        matches!(self.style(), Some(Style::Endless { penetrates: true, .. })).into()
    }

    pub(crate) fn clamp(&self, value: i64) -> i64 {
        value.max(self.minimum.unwrap_or(i64::MIN)).min(self.maximum.unwrap_or(i64::MAX))
    }

    /// A few faces, ascending, that stand for all of them: between two neighbours no condition
    /// changes its answer, and neither do those of `outer`.
    pub(crate) fn landmarks(&self, faces: &Faces, outer: &Scoring) -> Vec<i64> {
        let exploding = self.explosion.iter().flat_map(|explosion| &explosion.on);
        let conditions = self.reroll_once.iter().chain(&self.reroll_always).chain(exploding);
        let mut landmarks: Vec<i64> = conditions
            .copied()
            .chain(self.scoring.conditions())
            .chain(outer.conditions())
            .map(|condition| condition.number)
            .chain([*faces.start(), *faces.end()])
            // Two above, because a penetrating die is worth one less than its face.
            .flat_map(|number| number - 1..=number + 2)
            .filter(|face| faces.contains(face))
            .collect();
        landmarks.sort_unstable();
        landmarks.dedup();
        landmarks
    }
}

impl Scoring {
    /// How many modifiers it is made of.
    pub(crate) fn count(&self) -> u64 {
        (self.selections.len() + self.conditions().count()) as u64
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.selections.is_empty() && self.tally.is_none()
    }

    /// The ranks that are kept of `count` values, the lowest value having rank 0.
    pub(crate) fn kept(&self, count: u64) -> Range<u64> {
        self.selections.iter().fold(0..count, |kept, selection| {
            let left = kept.end - kept.start;
            let of = |amount: u32| left.min(amount.into());
            match *selection {
                Selection::Keep(End::Highest, amount) => kept.end - of(amount)..kept.end,
                Selection::Keep(End::Lowest, amount) => kept.start..kept.start + of(amount),
                Selection::Drop(End::Highest, amount) => kept.start..kept.end - of(amount),
                Selection::Drop(End::Lowest, amount) => kept.start + of(amount)..kept.end,
            }
        })
    }

    pub(crate) fn kept_count(&self, count: u64) -> u64 {
        let kept = self.kept(count);
        kept.end - kept.start
    }

    /// What one kept value adds to the result.
    pub(crate) fn score(&self, value: Ratio) -> Ratio {
        self.tally.map_or(value, |tally| Ratio::whole(tally.score(value)))
    }

    /// What one kept die adds to the result.
    pub(crate) fn score_die(&self, value: i64) -> i64 {
        self.tally.map_or(value, |tally| tally.score(Ratio::whole(value)))
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = Condition> + use<> {
        self.tally.into_iter().flat_map(|tally| [tally.add, tally.subtract]).flatten()
    }
}

impl Tally {
    pub(crate) fn score(self, value: Ratio) -> i64 {
        let meets = |condition: Option<Condition>| {
            i64::from(condition.is_some_and(|condition| {
                condition.comparison.holds(value.cmp(&Ratio::whole(condition.number)))
            }))
        };
        meets(self.add) - meets(self.subtract)
    }
}

impl Condition {
    pub(crate) fn new(comparison: Comparison, number: i64) -> Self {
        Self { number, comparison }
    }

    pub(crate) fn matches(self, face: i64) -> bool {
        self.comparison.holds(face.cmp(&self.number))
    }

    /// Whether some of `faces` pass and some fail.
    pub(crate) fn splits(self, faces: &Faces) -> bool {
        let (first, last) = (*faces.start(), *faces.end());
        let passes = self.matches(first);
        [self.number.clamp(first, last), last].into_iter().any(|face| self.matches(face) != passes)
    }

    /// The same condition on whole numbers, without `<` and `>`, which tools read differently.
    pub(crate) fn inclusive(self) -> Self {
        match self.comparison {
            Comparison::Less => Self::new(Comparison::AtMost, self.number - 1),
            Comparison::Greater => Self::new(Comparison::AtLeast, self.number + 1),
            _ => self,
        }
    }
}
