//! What events say of dice: who rolled what against what, and the damage or healing that followed.

use super::number::{Number, Term};
use crate::UnitId;
use crate::dice::Faces;
use crate::ids::Name;

/// The total of some dice. Their faces are as secret as the total is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Throw {
    pub(crate) total: Number,
    pub(crate) faces: Faces,
    /// The abilities that changed the dice.
    pub(crate) credits: Vec<Name>,
}

/// One roll of a unit's, with what was added to it and what it had to reach.
#[derive(Clone, Debug)]
pub(crate) struct Roll {
    pub(crate) by: UnitId,
    pub(crate) title: Title,
    /// Its target, where the action has several.
    pub(crate) at: Option<UnitId>,
    pub(crate) dice: RollDice,
    /// What is added to the dice. It is `None` where the face alone counts.
    pub(crate) added: Option<Vec<Term>>,
    /// What is added only for reaching the goal.
    pub(crate) to_hit: Option<Term>,
    pub(crate) goal: Option<Goal>,
    pub(crate) result: Option<Outcome>,
}

/// What a roll is called.
#[derive(Clone, Debug)]
pub(crate) enum Title {
    /// The card's headline says it all.
    None,
    /// By whoever rolled it.
    Roller,
    /// By a weapon or a defence.
    Thing(Name),
    /// By the id of a weapon.
    Id(Name),
    /// By a step of the rules.
    Step(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) enum RollDice {
    /// One die, whose face anyone may see.
    One {
        sides: u32,
        face: u32,
        natural: Option<Natural>,
    },
    Many(Throw),
}

/// A face that is marked, whatever is added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Natural {
    Crit,
    Fumble,
}

/// A number to reach or to roll under: `AT 14`, and what modifiers make of it.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(crate) name: Option<&'static str>,
    pub(crate) base: Number,
    /// The stat that `base` is, where `name` is that of the total.
    pub(crate) stat: Option<Name>,
    pub(crate) terms: Vec<Term>,
}

/// How a roll went, in the game's word. Everyone sees that, though not always the sum behind it.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) word: Name,
    /// Whether it favours the unit whose action this is.
    pub(crate) is_good: bool,
    pub(crate) degrees: i64,
    /// What was added only for counting degrees.
    pub(crate) to_degrees: Option<Term>,
}

/// A die against each of some stats, where a skill pays for what they overshoot.
#[derive(Clone, Debug)]
pub(crate) struct SkillCheck {
    /// The skill, if one was given.
    pub(crate) skill: Option<Goal>,
    /// Each face, with the stat that it had to meet.
    pub(crate) dice: Vec<(u32, Term)>,
    /// What the skill can pay.
    pub(crate) points: Number,
    pub(crate) overshoot: Number,
}

/// A unit's score in the order.
#[derive(Clone, Debug)]
pub(crate) struct Score {
    pub(crate) face: Option<u32>,
    pub(crate) terms: Vec<Term>,
}

/// Damage, from its dice to what came of it.
#[derive(Clone, Debug)]
pub(crate) struct Damage {
    /// `None` is every foe.
    pub(crate) on: Option<UnitId>,
    pub(crate) cause: Cause,
    pub(crate) dice: Throw,
    pub(crate) added: Vec<Term>,
    /// What the sum is multiplied by, and whether that is for a crit.
    pub(crate) times: (i64, Option<Natural>),
    /// Before any protection.
    pub(crate) force: Number,
    pub(crate) protection: Protection,
    pub(crate) amount: Number,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The roll before it says all that there is to say.
    Roll,
    /// The check or the roll before it has named the cause, and this has working of its own.
    Named,
    Hit,
    /// An attack that turned on the attacker.
    Backfire,
    /// A step of the rules, by name.
    Step(&'static str),
    Abilities(Vec<Name>),
    Effect(Name),
    /// Each passive, with its part of the damage and the unit whose aura it is, if it is one.
    Passives(Vec<(Term, Option<UnitId>)>),
}

#[derive(Clone, Debug)]
pub(crate) enum Protection {
    None,
    /// These are taken off.
    Less(Vec<Term>),
    /// What each layer absorbed, from the outside in.
    Layers(Vec<Term>),
    /// This stat did not count, thanks to these abilities.
    Ignored(Name, Vec<Name>),
}

/// An item, ability or spell restores a pool.
#[derive(Clone, Debug)]
pub(crate) struct Healing {
    pub(crate) on: UnitId,
    /// What was used, unless the card has said.
    pub(crate) cause: Option<Name>,
    /// The dice, with the word for their total.
    pub(crate) amount: Option<(Throw, Name)>,
    /// What is left of an item's uses.
    pub(crate) charges: Option<Number>,
}

impl Throw {
    /// A number that took no dice.
    pub(crate) fn of(total: Number) -> Self {
        Self { total, ..Self::default() }
    }

    pub(crate) fn is_unshown(&self) -> bool {
        matches!(self.faces, Faces::Unshown)
    }
}

impl Roll {
    /// A roll with nothing added, and no goal.
    pub(crate) fn new(by: UnitId, title: Title, dice: RollDice) -> Self {
        Self { by, title, at: None, dice, added: None, to_hit: None, goal: None, result: None }
    }

    /// The dice, with what is added to them.
    pub(crate) fn total(&self) -> Number {
        let dice = match &self.dice {
            RollDice::One { face, .. } => Number::open(*face),
            RollDice::Many(throw) => throw.total,
        };
        dice + Term::sum(self.added.iter().flatten())
    }
}

impl RollDice {
    /// A d20 on which a 20 is a crit, and a 1 a fumble.
    pub(crate) fn high_d20(face: u32) -> Self {
        Self::d20(face, 20, 1)
    }

    /// A d20 on which a 1 is a crit, and a 20 a fumble.
    pub(crate) fn low_d20(face: u32) -> Self {
        Self::d20(face, 1, 20)
    }

    fn d20(face: u32, crit: u32, fumble: u32) -> Self {
        let naturals = [(crit, Natural::Crit), (fumble, Natural::Fumble)];
        let natural = naturals.into_iter().find(|(marked, _)| *marked == face).map(|it| it.1);
        Self::One { sides: 20, face, natural }
    }
}

impl Goal {
    pub(crate) fn new(name: Option<&'static str>, base: Number) -> Self {
        Self { name, base, stat: None, terms: Vec::new() }
    }

    pub(crate) fn total(&self) -> Number {
        self.base + Term::sum(&self.terms)
    }
}

impl Outcome {
    pub(crate) fn new(word: &'static str, is_good: bool) -> Self {
        Self { word: Name::new_static(word), is_good, degrees: 0, to_degrees: None }
    }

    pub(crate) fn hit(hits: bool) -> Self {
        Self::new(if hits { "hit" } else { "miss" }, hits)
    }

    pub(crate) fn success(succeeds: bool) -> Self {
        Self::new(if succeeds { "success" } else { "failure" }, succeeds)
    }
}

impl Score {
    pub(crate) fn total(&self) -> Number {
        Number::open(self.face.unwrap_or(0)) + Term::sum(&self.terms)
    }
}

impl Damage {
    /// Damage that is just its dice.
    pub(crate) fn new(on: UnitId, cause: Cause, dice: Throw) -> Self {
        let (force, amount, protection) = (dice.total, dice.total, Protection::None);
        let (on, added, times) = (Some(on), Vec::new(), (1, None));
        Self { on, cause, dice, added, times, force, protection, amount }
    }
}
