//! The one way in for dice.

use volley_dice::{Expr, Mark, Rolled, Source};

use crate::field::bounded;
use crate::{Line, Refusal, Span, Unit, Viewer};

/// What a die is for. An amended action gets the dice that had the same roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    name: &'static str,
    secret: bool,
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
        Self { name, secret: false }
    }

    /// This role, for dice whose very sides are among `unit`'s stats.
    pub(crate) fn of(self, unit: &Unit) -> Self {
        Self { secret: !unit.is_known_to(&Viewer::Public), ..self }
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

    /// The total of an expression, with its dice as they are shown.
    fn total(&mut self, role: Role, expression: &Expr) -> Result<(i64, Line), Refusal> {
        let rolled = expression.roll(&mut ForRole(self, role))?;
        Ok((bounded(rolled.total()), Line::from(&rolled)))
    }
}

impl From<&Rolled> for Line {
    fn from(rolled: &Rolled) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        rolled.write(&mut |mark: Mark, piece: &str| {
            spans.push(match mark {
                Mark::Dropped => Span::Struck(piece.to_owned()),
                Mark::Crit => Span::Good(piece.to_owned()),
                Mark::Fumble => Span::Bad(piece.to_owned()),
                Mark::Label => Span::Faint(piece.to_owned()),
                _ => Span::Plain(piece.to_owned()),
            });
        });
        spans.into_iter().fold(Self::new(), Self::span)
    }
}

/// Dice that all show 1, to find out whether something is legal.
pub(crate) struct Ones;

impl Dice for Ones {
    fn die(&mut self, _: Role, _: u32) -> Result<u32, Refusal> {
        Ok(1)
    }

    fn total(&mut self, _: Role, _: &Expr) -> Result<(i64, Line), Refusal> {
        Ok((1, Line::new()))
    }
}

/// No dice at all, to find out whether something needs them.
pub(crate) struct NoDice;

impl Dice for NoDice {
    fn die(&mut self, _: Role, _: u32) -> Result<u32, Refusal> {
        Err(Refusal::new("That needs dice."))
    }
}

struct ForRole<'a, D: ?Sized>(&'a mut D, Role);

impl<D: Dice + ?Sized> Source for ForRole<'_, D> {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        self.0.die(self.1, sides).map_err(|why| volley_dice::Error::custom(why.to_string()))
    }
}
