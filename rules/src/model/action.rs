//! What a unit can be told to do.

use serde::{Deserialize, Serialize};

use super::thing::Thing;
use crate::ids::Name;
use crate::{Position, UnitId};

/// A verb with its clauses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// What is done.
    pub verb: Verb,
    /// A situational modifier to the attack or check.
    pub modifier: i64,
    /// Whether the attack comes from behind.
    pub behind: bool,
    /// Whether this hero strikes when two are tied on top.
    pub lead: bool,
    /// The abilities and items declared with it.
    pub using: Vec<Usage>,
    /// Whether it also ends the turn.
    pub done: bool,
    /// What its player wrote with it, which the rules never read.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prose: Option<std::sync::Arc<str>>,
    /// What else was typed with an action of a system file.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extras: Option<Box<Extras>>,
}

/// The clauses of a system file's action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// The stat that the line names.
    pub stat: Option<String>,
    /// A typed number.
    pub goal: Option<i64>,
    /// Dice that were typed in place of that number.
    pub dice: Option<String>,
    /// Those of the system's options that were typed.
    pub options: Vec<String>,
    /// Whether it does not need its unit's turn.
    pub is_free: bool,
}

/// What is done. A system refuses the verbs that it lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verb {
    /// Attacks with one weapon or several.
    Attack(Vec<Strike>),
    /// Fills this many slots of a volley, at one target.
    Slots(usize, UnitId),
    /// Tries to restore shields.
    Shields,
    /// Stands behind another hero's attack.
    Support,
    /// Uses an item or an ability by itself.
    Use(Usage),
    /// Tests one or more stats, against a number or with a skill.
    Check(Vec<String>, Option<i64>),
    /// Takes the reward with this id, onto the gear with that id if it is a rune.
    Loot(String, Option<String>),
    /// Recovers between fights.
    Rest,
    /// Moves.
    Move(Heading),
    /// Ends the turn.
    Done,
    /// Leaves the fight, unhurt.
    Flee,
    /// Takes the action of a system file, or uses the gear, with this id, on any units but foes.
    Do(String, Vec<UnitId>),
}

/// One weapon at one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub(crate) arm: Option<Name>,
    pub(crate) target: UnitId,
}

/// An ability or an item, and whom it is for if not its user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub(crate) id: Name,
    pub(crate) on: Option<UnitId>,
}

/// Where a move goes. Without a distance, it goes as far as is of use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Heading {
    /// To a point.
    To(Position),
    /// Toward a unit.
    Toward(UnitId, Option<f64>),
    /// Away from a unit.
    Away(UnitId, Option<f64>),
}

/// Something that can be named in an attack: a weapon, a spell, bare hands or shields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arm {
    /// The word that is typed.
    pub id: String,
    /// Its name in full.
    pub name: String,
    /// Whom it is for.
    pub aim: Aim,
    /// How far it reaches, in metres, where it has a limit.
    pub range: Option<f64>,
}

/// An [`Arm`] as the rules hold it, which is cheaper to make.
#[derive(Clone)]
pub(crate) struct Means {
    pub(crate) id: Name,
    pub(crate) name: Name,
    pub(crate) aim: Aim,
    pub(crate) range: Option<f64>,
}

/// A [`Verb`] without its arguments, as a system declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VerbKind {
    Attack,
    Slots,
    Shields,
    Support,
    Use,
    Check,
    Loot,
    Rest,
    Move,
    Done,
    Flee,
    Do,
}

/// A clause that only some systems have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clause {
    Behind,
    Lead,
    Using,
}

/// Whom an [`Arm`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// A unit of the other side.
    Foe,
    /// Its user, or an ally.
    Friend,
    /// Its user alone, whatever target the attack names.
    Oneself,
}

impl Action {
    /// The verb with no clauses.
    pub fn new(verb: Verb) -> Self {
        let (using, prose) = (Vec::new(), None);
        Self {
            verb,
            modifier: 0,
            behind: false,
            lead: false,
            using,
            done: false,
            prose,
            extras: None,
        }
    }

    pub(crate) fn with(self, extras: Extras) -> Self {
        Self { extras: (extras != Extras::default()).then(|| Box::new(extras)), ..self }
    }

    fn is_free(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_free)
    }

    /// An attack with the arm of this id, or else the unit's first.
    pub fn attack(arm: Option<&str>, target: UnitId) -> Self {
        Self::new(Verb::Attack(vec![Strike::new(arm, target)]))
    }

    /// The same, with an id that need not be copied letter by letter.
    pub(crate) fn strike(arm: &Name, target: UnitId) -> Self {
        Self::new(Verb::Attack(vec![Strike { arm: Some(arm.clone()), target }]))
    }

    /// Whether a player may take it, in a running fight, only on their unit's turn.
    pub fn needs_turn(&self) -> bool {
        !matches!(self.verb, Verb::Check(..) | Verb::Loot(..) | Verb::Rest) && !self.is_free()
    }

    /// Whether it begins a fight whose order needs no dice.
    pub fn begins_fight(&self) -> bool {
        matches!(self.verb, Verb::Attack(_) | Verb::Slots(..) | Verb::Shields | Verb::Support)
    }

    /// A copy that declares the ability with this id.
    pub(crate) fn using(&self, id: &str) -> Self {
        Self { using: vec![Usage::new(id, None)], ..self.clone() }
    }

    /// The units that it attacks, each once.
    pub fn targets(&self) -> Vec<UnitId> {
        let mut targets: Vec<UnitId> = Vec::new();
        match &self.verb {
            Verb::Slots(_, target) => targets.push(*target),
            Verb::Do(_, named) => targets.clone_from(named),
            Verb::Attack(strikes) => {
                for strike in strikes {
                    if !targets.contains(&strike.target) {
                        targets.push(strike.target);
                    }
                }
            }
            _ => {}
        }
        targets
    }
}

impl Strike {
    /// A strike with the arm of this id, or else the unit's first.
    pub fn new(arm: Option<&str>, target: UnitId) -> Self {
        Self { arm: arm.map(Name::new), target }
    }

    /// The id of the arm, if one was named, and the target.
    pub fn parts(&self) -> (Option<&str>, UnitId) {
        (self.arm.as_deref(), self.target)
    }
}

impl Verb {
    pub(crate) fn kind(&self) -> VerbKind {
        match self {
            Self::Attack(_) => VerbKind::Attack,
            Self::Slots(..) => VerbKind::Slots,
            Self::Shields => VerbKind::Shields,
            Self::Support => VerbKind::Support,
            Self::Use(_) => VerbKind::Use,
            Self::Check(..) => VerbKind::Check,
            Self::Loot(..) => VerbKind::Loot,
            Self::Rest => VerbKind::Rest,
            Self::Move(_) => VerbKind::Move,
            Self::Done => VerbKind::Done,
            Self::Flee => VerbKind::Flee,
            Self::Do(..) => VerbKind::Do,
        }
    }
}

impl VerbKind {
    pub(crate) fn is_in_every_system(self) -> bool {
        matches!(self, Self::Attack | Self::Rest | Self::Move | Self::Done | Self::Flee)
    }
}

impl Means {
    pub(crate) fn of(weapon: &Thing, aim: Aim, range: Option<f64>) -> Self {
        Self { id: weapon.id.clone(), name: weapon.name.clone(), aim, range }
    }
}

impl From<Means> for Arm {
    fn from(Means { id, name, aim, range }: Means) -> Self {
        Self { id: id.into(), name: name.into(), aim, range }
    }
}

impl Usage {
    /// The use of the thing with this id, `on` another unit or else on its user.
    pub fn new(id: &str, on: Option<UnitId>) -> Self {
        Self { id: Name::new(id), on }
    }

    /// The id of the thing, and whom it is for.
    pub fn parts(&self) -> (&str, Option<UnitId>) {
        (&self.id, self.on)
    }
}
