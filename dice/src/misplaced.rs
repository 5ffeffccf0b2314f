//! Comments that look as if they were meant to change the roll.

/// What the words of such a comment seem to ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MisplacedRule {
    Advantage,
    Selection,
    Reroll,
    Clamp,
    Against,
    Arithmetic,
    Modifier,
    Entered,
}

impl MisplacedRule {
    /// What to type instead.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Advantage => "put adv or dis right after a d20 roll, as in 1d20+5 adv",
            Self::Selection => "to drop the lowest type 4d6dl1, or to keep the highest 2d20kh1",
            Self::Reroll => "to reroll 1s type 2d6ro1, or to explode 2d6!",
            Self::Clamp => "to limit each die, type 2d6min2 or 2d6max5",
            Self::Against => "put a dc or vs before them, as in 1d20 dc 15 or 1d20 vs 1d20+2",
            Self::Arithmetic => {
                "put the whole sum first, as in 1d20+5 to hit or 1d6[fire] + 2d6[cold]"
            }
            Self::Modifier => "put a modifier right after its dice, as in 4d6k3 stats",
            Self::Entered => "put dice from elsewhere last, as in 1d20 attack rolled 5",
        }
    }

    /// What the words ask for, and an example of it.
    pub(crate) fn example(self) -> (&'static str, &'static str) {
        match self {
            Self::Advantage => ("advantage", "1d20+5 adv"),
            Self::Selection => ("dropping or keeping", "4d6dl1 or 2d20kh1"),
            Self::Reroll => ("rerolls or explosions", "2d6ro1 or 2d6!"),
            Self::Clamp => ("a limit on each die", "2d6min2 or 2d6max5"),
            Self::Against => ("a target", "1d20 dc 15 or 1d100 under 45"),
            Self::Arithmetic => ("a sum or more rolls", "1d20+5 to hit; 1d8"),
            Self::Modifier => ("a modifier", "4d6k3 stats"),
            Self::Entered => ("dice from elsewhere", "1d20 attack rolled 5"),
        }
    }
}
