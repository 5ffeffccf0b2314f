//! The one way in for dice.

use volley_dice::{Expr, Rolled, Source};

use crate::reactions::Reactions;
use crate::{Line, Refusal, UnitId};

/// No number is larger, so that no sum or product of the rules can overflow.
pub(crate) const MAX_NUMBER: i64 = 1_000_000_000;

/// What a die is for. An amended action gets the dice that had the same roles.
///
/// Two roles are equal if they have the same name, whoever rolls them.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    name: &'static str,
    secret: bool,
    pub(crate) roller: Option<UnitId>,
}

impl Role {
    /// A die that is rolled for its own sake.
    pub const ROLL: Self = Self::new("roll");
    /// A die by which a mind chooses its target. It is never one of the dice that a GM enters.
    pub const MIND: Self = Self::new("mind");
    pub(crate) const INITIATIVE: Self = Self::new("initiative");
    pub(crate) const ATTACK: Self = Self::new("attack");
    pub(crate) const DEFENCE: Self = Self::new("defence");
    pub(crate) const DAMAGE: Self = Self::new("damage");
    pub(crate) const HEALING: Self = Self::new("healing");
    pub(crate) const EFFECT: Self = Self::new("effect");

    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, secret: false, roller: None }
    }

    /// This role, for a die that `unit` rolls.
    pub(crate) fn by(self, unit: UnitId) -> Self {
        Self { roller: Some(unit), ..self }
    }

    pub(crate) fn secret_if(self, secret: bool) -> Self {
        Self { secret, ..self }
    }

    /// Whether showing the die would give a hidden unit's numbers away.
    pub fn is_secret(self) -> bool {
        self.secret
    }

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Role {}

/// A source of dice. Only [`Dice::die`] is needed: the rest let the odds take fewer branches.
pub trait Dice {
    /// One die: a face from 1 to `sides`.
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal>;

    /// One die, of which only the `grade` of its face affects what follows.
    fn graded(
        &mut self,
        role: Role,
        sides: u32,
        _grade: &dyn Fn(u32) -> i64,
    ) -> Result<u32, Refusal> {
        self.die(role, sides)
    }

    /// The face of a Fudge die: -1, 0 or 1.
    #[doc(hidden)]
    fn fudge(&mut self, role: Role) -> Result<i32, Refusal> {
        Ok(i32::try_from(self.die(role, 3)?).unwrap_or(2) - 2)
    }

    /// The total of an expression, with its dice as they are shown.
    fn total(&mut self, role: Role, expression: &Expr) -> Result<(i64, Line), Refusal> {
        let rolled = expression.roll(&mut ForRole::new(self, role))?;
        Ok((bounded(rolled.total()), Line::from(&rolled)))
    }

    /// The total of an expression, as the rules ask for it.
    ///
    /// It goes through [`Dice::total`], which a caller may have overridden. Dice that have not can
    /// answer with [`Total::roll`], which writes no text.
    #[doc(hidden)]
    fn expression(&mut self, role: Role, expression: &Expr) -> Result<Total, Refusal> {
        let (value, line) = self.total(role, expression)?;
        Ok(Total { value, faces: Faces::Written(line), dice: 1 })
    }

    /// The reactions to these dice, where a person sees them and may have them played again.
    #[doc(hidden)]
    fn reactions(&mut self) -> Option<&mut Reactions> {
        None
    }
}

/// What an expression came to.
#[derive(Clone, Debug)]
pub struct Total {
    pub(crate) value: i64,
    pub(crate) faces: Faces,
    /// How many dice it took.
    pub(crate) dice: usize,
}

/// The dice behind a total.
#[derive(Clone, Debug, Default)]
pub(crate) enum Faces {
    /// There is nothing to show, as for a plain number.
    #[default]
    Unshown,
    /// Dice were due, but modifiers left none to roll.
    NoneLeft,
    Rolled(Box<Rolled>),
    /// Like dice, rolled one at a time.
    Each {
        sides: u32,
        faces: Vec<u32>,
    },
    /// Dice that a rule set to one face, and were not rolled.
    Fixed {
        count: i64,
        face: u32,
    },
    /// Its explosions and rerolls passed the limit on dice, which this names.
    TooMany(Refusal),
    /// As [`Dice::total`] wrote them.
    Written(Line),
}

impl Total {
    /// Rolls an expression, a die at a time.
    pub fn roll(dice: &mut dyn Dice, role: Role, expression: &Expr) -> Result<Self, Refusal> {
        let mut source = ForRole::new(dice, role);
        let (value, faces) = match expression.roll(&mut source) {
            Ok(rolled) => (bounded(rolled.total()), Faces::Rolled(Box::new(rolled))),
            Err(error) if source.has_refused => return Err(error.into()),
            Err(error) => (0, Faces::TooMany(error.into())),
        };
        Ok(Self { value, faces, dice: source.drawn })
    }
}

/// A total, kept to the size of a stat.
pub(crate) fn bounded(total: i64) -> i64 {
    total.clamp(-MAX_NUMBER, MAX_NUMBER)
}

/// No dice at all, for what must not need any.
pub(crate) struct NoDice;

impl Dice for NoDice {
    fn die(&mut self, _: Role, _: u32) -> Result<u32, Refusal> {
        Err(Refusal::new("That needs dice."))
    }
}

/// Dice as the dice crate takes them.
struct ForRole<'a, D: ?Sized> {
    dice: &'a mut D,
    role: Role,
    drawn: usize,
    has_refused: bool,
}

impl<'a, D: ?Sized> ForRole<'a, D> {
    fn new(dice: &'a mut D, role: Role) -> Self {
        Self { dice, role, drawn: 0, has_refused: false }
    }
}

impl<D: Dice + ?Sized> Source for ForRole<'_, D> {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        let face = self.dice.die(self.role, sides);
        (self.drawn, self.has_refused) = (self.drawn + 1, face.is_err());
        face.map_err(|why| volley_dice::Error::custom(why.to_string()))
    }
}
