//! What resolving emits: who did what, the verdict, and what changed. None of it is text yet.

use serde::{Deserialize, Serialize};

use super::action::Heading;
use super::deed::{Doing, Saying, Settled, Worked};
use super::effect::Effect;
use super::field::Slot;
use super::number::{Number, Sources, Term};
use super::phrase::{Illegal, Phrase};
use super::roll::{Damage, Healing, Roll, Score, SkillCheck, Throw, Title};
use super::schema::Mind;
use super::unit::{Health, Side, Unit};
use crate::ids::Name;
use crate::{Position, UnitId};

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// Something begins. The events up to the next of these belong to it.
    Begins(Scene),
    /// How the scene went.
    Verdict(Verdict),
    /// Damage that an action dealt. It is the only event that odds need, and so is always emitted.
    Blow {
        on: UnitId,
        damage: i64,
        is_hit: bool,
    },
    /// Something that can be reversed later.
    Changed(Change),
    TurnBegins(UnitId),

    Rolled(Box<Roll>),
    Checked(Box<SkillCheck>),
    /// One of a unit's dice was rolled again, by an ability.
    Rerolled {
        by: UnitId,
        ability: Name,
        faces: [Number; 2],
        total: Number,
    },
    /// A die of a volley that came to nothing.
    Unused {
        title: Title,
        at: Option<UnitId>,
        face: u32,
        why: Unused,
    },
    /// An attack that was rolled for by both sides missed.
    Missed(Option<Miss>),
    /// Who won a contest of both sides' rolls, and whom it turns on if it had a choice, and why.
    Won {
        winner: UnitId,
        turns_on: Option<(UnitId, Why)>,
    },
    StandOff,
    Paid {
        what: Name,
        cost: Term,
    },
    Damage(Box<Damage>),
    /// A GM's damage, and what the unit's layers absorbed unless it was direct.
    Dealt {
        on: UnitId,
        dice: Throw,
        absorbed: Option<Vec<Term>>,
    },
    Healing(Box<Healing>),
    /// A rule, by name, took the unit out whatever it had left.
    Routed(Name),
    /// An effect came, or with `None` went.
    Effect {
        on: UnitId,
        name: Name,
        effect: Option<Box<Effect>>,
    },
    /// An effect took damage in place of health, and can take `left` more.
    Shielded {
        on: UnitId,
        name: Name,
        taken: i64,
        left: i64,
    },
    /// An effect restored health.
    Mended {
        on: UnitId,
        name: Name,
        dice: Throw,
    },
    /// An effect, which may be one that runs out, took a unit's turn.
    TurnLost {
        unit: UnitId,
        name: Name,
        is_timed: bool,
    },
    /// Every turn of a round was lost, and so would the next round's be.
    Idle,
    Pools(PoolChanges),
    Fell(UnitId),
    Downed(UnitId),

    /// A system file's steps begin for one of several targets.
    Aimed(UnitId),
    Worked(Box<Worked>),
    Said(Saying),
    Drew {
        table: Name,
        sides: u32,
        face: u32,
    },
    /// The steps of a unit's reaction or condition begin.
    SetOff {
        unit: UnitId,
        name: Name,
    },
    Settled(Box<Settled>),

    Moved(Move),
    /// An enemy chose whom to attack. It comes before the scene of what it then does.
    Chose {
        unit: UnitId,
        target: UnitId,
        why: Why,
    },
    /// These heroes may each take one of these rewards from a monster.
    Rewarded {
        heroes: Vec<UnitId>,
        monster: UnitId,
        rewards: Vec<Name>,
    },
    /// The book's entry for a defeat, and whether it is where to turn or only this fight's.
    Defeated {
        entry: Option<i64>,
        turn_to: bool,
    },
    /// A system's own remark. It is as secret as its sources, and as each number in it.
    Remark {
        phrase: Phrase,
        sources: Sources,
        is_small: bool,
    },

    /// The order was set, with these units in it.
    Order(Vec<Entrant>),
    /// The order was set, and is the players' side and then the enemies.
    Sides(Vec<UnitId>),
    Entered {
        unit: UnitId,
        score: Score,
    },
    InitiativeSet {
        unit: UnitId,
        score: Number,
    },
    /// No one is left to take a turn.
    Stalled,
    /// Both sides of a finished fight stand again.
    Reopened,
    Scenario {
        name: Name,
        about: String,
    },
    /// How a unit stands now.
    Stands(Box<Unit>),
    /// A unit before and after a change to its sheet.
    Edited(Box<[Unit; 2]>),
    /// The same, in a scene that is about more than one unit.
    Traded(Box<[Unit; 2]>),
}

/// What a run of events is about.
#[derive(Clone, Debug)]
pub(crate) enum Scene {
    /// A unit acts, or a GM does something to it.
    Unit(UnitId, Act),
    /// These heroes take on a foe.
    Contest(Vec<UnitId>, UnitId),
    /// Like units come to the table. Their name is as it was before they were numbered.
    Join {
        first: UnitId,
        name: Name,
        count: usize,
    },
    Leave(Box<Unit>),
    FightStarts,
    Retry,
    Initiative,
    TurnsEnd(Vec<UnitId>),
    /// What effects do about a unit's turn. Several in a row are told together.
    TurnPasses(UnitId),
    RoundEnds(u32),
    FightEnds {
        winner: Option<Side>,
        round: u32,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Act {
    Attack(UnitId),
    /// A volley. With no target, it is only a try for shields.
    Volley(Vec<UnitId>),
    Cast(Name, UnitId),
    Deed(Box<Doing>),
    /// Hooks run as its turn starts.
    StartTurn,
    Support,
    UseItem,
    UseAbility,
    Check(Vec<Name>),
    Challenge(Name),
    Loot(Name),
    Move,
    Rest,
    EndTurn,
    /// There is no one whom it can hurt.
    Wait,
    KeepBack,
    FallShort,
    TakeDamage,
    TakeHealing,
    GainEffect,
    LoseEffect,
    Arrive,
    Change,
    /// It gains so many of something, or with a minus loses them.
    Gain(Name, i64),
    /// It gives another unit so many of something.
    HandOver(UnitId, Name, i64),
    Flee,
    Surrender,
    Return,
}

/// How something went for the unit that did it. A more striking verdict is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// A check, a spell or a contest was lost.
    Failure,
    /// An attack did not land.
    Miss,
    /// It worked in part, or at a cost.
    Partial,
    /// Something other than an attack worked.
    Success,
    /// An attack landed.
    Hit,
    /// The dice went as badly as they can.
    Fumble,
    /// The players lost the fight.
    Defeat,
    /// The dice went as well as they can.
    Crit,
    /// The players won the fight.
    Victory,
}

#[derive(Clone, Debug)]
pub(crate) enum Unused {
    Discarded(Illegal),
    /// Its target fell to an earlier shot.
    Wasted(UnitId),
}

/// Why an attack missed, where its dice do not show that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Miss {
    NaturalsCancel,
    /// The totals were equal, which is as secret as they are.
    Tie(Sources),
}

/// The pools of a unit that a scene touched.
#[derive(Clone, Debug)]
pub(crate) struct PoolChanges {
    pub(crate) unit: UnitId,
    /// Those that changed.
    pub(crate) pools: Vec<PoolChange>,
    /// Its health now, if anything tried to change that, even in vain.
    pub(crate) health: Option<Health>,
    /// What is left of its health, and the maximum.
    pub(crate) left: (i64, i64),
    /// Whether it was out or down when last seen.
    pub(crate) was_beaten: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct PoolChange {
    pub(crate) pool: Slot,
    pub(crate) before: Number,
    pub(crate) after: Number,
    pub(crate) max: Number,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// `None` for a unit that was not placed.
    pub(crate) from: Option<Position>,
    pub(crate) to: Position,
    pub(crate) heading: Heading,
    /// The unit that it was heading for, or else the nearest foe, and how far that now is.
    pub(crate) nearest: Option<(UnitId, f64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub(crate) unit: UnitId,
    pub(crate) score: Score,
    /// The faces of its roll-offs.
    pub(crate) ties: Vec<u32>,
}

/// Why an enemy chose its target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Why {
    pub(crate) reason: Reason,
    /// The mind that chose, unless the system's own rule did.
    pub(crate) mind: Option<Mind>,
    /// The sides and the face of the die that decided it.
    pub(crate) die: Option<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reason {
    Closest,
    FirstSeen,
    BiggestThreat,
    SoonestToFall,
    OnlyOne,
    AtRandom,
    HurtItLast,
    MostArmour,
}

/// Damage, healing, or an effect that came or went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change(pub(crate) Reversible);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reversible {
    Pool { unit: UnitId, pool: Name, by: i64 },
    Effect { unit: UnitId, name: Name, before: Option<Box<Effect>> },
    Temp { unit: UnitId, name: Name, taken: i64 },
}

impl Change {
    /// Adds it to those before it, as one with a recent change of the same pool or effect. A system
    /// file's steps may change one thing thousands of times.
    pub(crate) fn merge_into(&self, changes: &mut Vec<Self>) {
        use Reversible::{Effect, Pool};
        const RECENT: usize = 300;
        for Self(earlier) in changes.iter_mut().rev().take(RECENT) {
            match (earlier, &self.0) {
                (Pool { unit, pool, by }, Pool { unit: on, pool: same, by: more })
                    if (*unit, &*pool) == (*on, same) =>
                {
                    return *by = by.saturating_add(*more);
                }
                (Effect { unit, name, .. }, Effect { unit: on, name: same, .. })
                    if (*unit, &*name) == (*on, same) =>
                {
                    return;
                }
                _ => {}
            }
        }
        changes.push(self.clone());
    }
}

impl Event {
    /// A remark that anyone may read, unless a number in it is secret.
    pub(crate) fn remark(phrase: Phrase) -> Self {
        Self::Remark { phrase, sources: Sources::Nobody, is_small: false }
    }

    /// A remark in small print, which is as secret as `unit`'s stats.
    pub(crate) fn aside(unit: UnitId, phrase: Phrase) -> Self {
        Self::Remark { phrase, sources: Sources::of(unit), is_small: true }
    }
}

impl From<Roll> for Event {
    fn from(roll: Roll) -> Self {
        Self::Rolled(Box::new(roll))
    }
}

impl From<Damage> for Event {
    fn from(damage: Damage) -> Self {
        Self::Damage(Box::new(damage))
    }
}

impl From<Healing> for Event {
    fn from(healing: Healing) -> Self {
        Self::Healing(Box::new(healing))
    }
}

impl Verdict {
    pub(crate) fn of_check(succeeds: bool) -> Self {
        if succeeds { Self::Success } else { Self::Failure }
    }
}
