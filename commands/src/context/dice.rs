//! The dice of one command: entered, kept or called where there are such, and otherwise fair.

use std::collections::{HashMap, VecDeque};

use volley_dice::{Expr, Fair, Source};
use volley_rules::internal::{Reactions, Total};
use volley_rules::{Dice, Refusal, Role, counted};

use crate::error::refuse;
use crate::grammar::rolled;
use crate::table::log::{Die, DieSource, Phase, Purpose};
use crate::table::{Seed, Seeds};

/// The most dice that one command's typed rolls come to. The rules' dice have the budget instead.
const MAX_DICE: usize = 10_000;

pub(crate) struct TableDice {
    pub(crate) cause: String,
    public: Fair,
    public_seed: Seed,
    /// Few commands roll a secret die, so its generator is made on first use.
    secret: Option<Fair>,
    secret_seed: Seed,
    /// Faces typed after `rolled`.
    entered: VecDeque<i64>,
    /// The faces that a call took, which go before all others.
    pub(crate) called: VecDeque<u32>,
    /// The faces of an entry that is being amended, by their dice's sides and purpose.
    kept: HashMap<(u32, Purpose), VecDeque<u32>>,
    pub(crate) phase: Phase,
    /// Whether what is being rolled is secret.
    pub(crate) in_secret: bool,
    /// Whether any face typed after `rolled` was for a secret die.
    pub(crate) has_entered_secrets: bool,
    /// Every die so far.
    pub(crate) rolled: Vec<Die>,
    /// Entered faces that wait for a die that is not kept.
    spare: VecDeque<i64>,
    pub(crate) reactions: Reactions,
}

impl TableDice {
    pub(crate) fn new(seeds: &Seeds, cause: String) -> Self {
        Self::of_seeds(seeds.public, seeds.secret, cause)
    }

    fn of_seeds(public_seed: Seed, secret_seed: Seed, cause: String) -> Self {
        Self {
            public: Fair::new(&public_seed.0, &cause),
            public_seed,
            secret: None,
            secret_seed,
            cause,
            entered: VecDeque::new(),
            called: VecDeque::new(),
            kept: HashMap::new(),
            phase: Phase::Command,
            in_secret: false,
            has_entered_secrets: false,
            rolled: Vec::new(),
            spare: VecDeque::new(),
            reactions: Reactions::default(),
        }
    }

    /// Dice for playing an entry again, in place of these, of which none has been rolled. Those
    /// that are `kept` come first, and any entered faces go to the rest.
    pub(crate) fn for_replay(&mut self, kept: &[Die]) -> Self {
        let mut dice = Self::of_seeds(self.public_seed, self.secret_seed, self.cause.clone());
        dice.spare = std::mem::take(&mut self.entered);
        dice.keep(kept);
        dice
    }

    /// Goes on from where the dice of a replay stopped.
    pub(crate) fn take_over(&mut self, mut replayed: Self) {
        replayed.entered = std::mem::take(&mut replayed.spare);
        replayed.kept.clear();
        *self = replayed;
    }

    /// Takes `rolled 16 8` off the end of `text`, and gives the rest.
    pub(crate) fn enter<'a>(&mut self, text: &'a str) -> &'a str {
        let (text, clause) = rolled::split(text);
        self.entered = rolled::faces(clause).collect();
        text
    }

    /// Has each of `dice` come up again, for the first die with the same sides and purpose.
    pub(crate) fn keep(&mut self, dice: &[Die]) {
        for die in dice {
            self.kept.entry((die.sides, die.purpose.clone())).or_default().push_back(die.face);
        }
    }

    pub(crate) fn has_entered(&self) -> bool {
        !self.entered.is_empty()
    }

    /// Refuses entered dice that nothing asked for.
    pub(crate) fn finish(&self) -> Result<(), Refusal> {
        if self.has_entered() {
            let spare: Vec<String> = self.entered.iter().take(10).map(i64::to_string).collect();
            let count = counted(self.entered.len(), "number");
            refuse!("After “rolled”, {count} would be left over: {}.", spare.join(" "));
        }
        Ok(())
    }

    /// One die, whose entered faces are typed `offset` lower than they count, as a Fudge die's are.
    fn draw(&mut self, role: Role, sides: u32, offset: i64) -> Result<u32, Refusal> {
        if role == Role::ROLL && self.rolled.len() >= MAX_DICE {
            refuse!("One command rolls at most 10,000 dice.");
        }
        let purpose = Purpose { phase: self.phase, role: role.name().into() };
        let secret = self.in_secret || role.is_secret();
        let takes_given = self.phase != Phase::SetUp && role != Role::MIND;
        let (face, source) = if takes_given && let Some(face) = self.called.pop_front() {
            (face.into(), DieSource::Called)
        } else if takes_given && let Some(face) = self.entered.pop_front() {
            self.take_kept(sides, &purpose);
            self.has_entered_secrets |= secret;
            (face.saturating_add(offset), DieSource::Entered)
        } else if let Some(face) = self.take_kept(sides, &purpose) {
            (face.into(), DieSource::Kept)
        } else if takes_given && let Some(face) = self.spare.pop_front() {
            self.has_entered_secrets |= secret;
            (face.saturating_add(offset), DieSource::Entered)
        } else if secret {
            let fair =
                self.secret.get_or_insert_with(|| Fair::new(&self.secret_seed.0, &self.cause));
            (fair.die(sides)?.into(), DieSource::Secret)
        } else {
            (self.public.die(sides)?.into(), DieSource::Seed)
        };
        let Some(face) = u32::try_from(face).ok().filter(|face| (1..=sides).contains(face)) else {
            let die = if offset == 0 { format!("d{sides}") } else { "Fudge die".to_owned() };
            refuse!("A {die} has no face {}.", face - offset);
        };
        let source =
            if secret && source != DieSource::Secret { DieSource::Withheld } else { source };
        self.rolled.push(Die { sides, face, source, purpose, roller: role.roller() });
        Ok(face)
    }

    fn take_kept(&mut self, sides: u32, purpose: &Purpose) -> Option<u32> {
        self.kept.get_mut(&(sides, purpose.clone()))?.pop_front()
    }
}

impl Dice for TableDice {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        self.draw(role, sides, 0)
    }

    fn expression(&mut self, role: Role, expression: &Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, expression)
    }

    fn fudge(&mut self, role: Role) -> Result<i32, Refusal> {
        let face = self.draw(role, rolled::FUDGE_SIDES, rolled::FUDGE_OFFSET)?;
        Ok(i32::try_from(face).unwrap_or(2) - 2)
    }

    fn reactions(&mut self) -> Option<&mut Reactions> {
        Some(&mut self.reactions)
    }
}

impl Source for TableDice {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        self.draw(Role::ROLL, sides, 0).map_err(as_dice_error)
    }

    fn fudge(&mut self) -> Result<i32, volley_dice::Error> {
        let face = self
            .draw(Role::ROLL, rolled::FUDGE_SIDES, rolled::FUDGE_OFFSET)
            .map_err(as_dice_error)?;
        Ok(i32::try_from(face).unwrap_or(2) - 2)
    }
}

fn as_dice_error(refusal: Refusal) -> volley_dice::Error {
    volley_dice::Error::custom(refusal.to_string())
}
