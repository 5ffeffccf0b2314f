//! The odds of an attack, found by playing it through the rules once for each way the dice can fall.

use std::collections::BTreeMap;
use std::rc::Rc;

use volley_dice::{Distribution, Expr};

use crate::budget::Budget;
use crate::dice::{Dice, Faces, Role, Total, bounded};
use crate::model::action::{Action, Verb};
use crate::model::event::Event;
use crate::model::phrase::{Illegal, illegal};
use crate::model::props::Props;
use crate::model::rulebook::Refill;
use crate::model::unit::{RoundState, TurnState};
use crate::resolve::game::{Fight, Game, Settings};
use crate::resolve::system::Ending;
use crate::resolve::{Detail, Resolver};
use crate::{Refusal, UnitId};

/// The most plays that are sampled, where there are too many to try them all, and the fewest.
const MOST_SAMPLES: usize = 4_000;
const FEWEST_SAMPLES: usize = 4;

/// How many of the dice crate's steps, and how many rolled dice, take one step of thought.
const DICE_STEPS: u64 = 500;
const DICE: u64 = 20;
/// The same for the steps of a system file, each of which takes longer than a die.
const FILE_STEPS: u64 = 4;

/// How an attack may go for its first target.
#[derive(Clone, Debug, Default)]
pub struct AttackOdds {
    hit: f64,
    out: f64,
    damage: BTreeMap<i64, f64>,
    samples: Option<usize>,
}

impl AttackOdds {
    /// The chance of at least one hit.
    pub fn hit(&self) -> f64 {
        self.hit
    }

    /// The chance of taking the target out.
    pub fn out(&self) -> f64 {
        self.out
    }

    /// The damage to the target: after armour, with what shields take, and however much is to spare.
    pub fn damage(&self) -> Distribution {
        Distribution::from_chances(self.damage.iter().map(|(damage, chance)| (*damage, *chance)))
    }

    /// How many plays were sampled, where there were too many to try them all.
    pub fn samples(&self) -> Option<usize> {
        self.samples
    }

    /// About how many such attacks it takes to fell a target that can take `points` of damage.
    pub(crate) fn turns_to_deal(&self, points: i64) -> f64 {
        let useful =
            self.damage.iter().map(|(damage, chance)| *damage.min(&points) as f64 * chance);
        (points as f64 / useful.sum::<f64>().max(f64::MIN_POSITIVE)).min(1.0 / self.out)
    }

    /// The odds of two attacks together, as if neither bore on the other.
    ///
    /// With too little thought left, they are this attack's alone.
    pub(crate) fn and(self, other: Self, budget: &mut Budget) -> Self {
        if !budget.think((self.damage.len() * other.damage.len()) as u64 / DICE) {
            return self;
        }
        let either = |first: f64, second: f64| first + second - first * second;
        let mut damage: BTreeMap<i64, f64> = BTreeMap::new();
        for (first, chance) in &self.damage {
            for (second, also) in &other.damage {
                *damage.entry(first.saturating_add(*second)).or_default() += chance * also;
            }
        }
        let (hit, out) = (either(self.hit, other.hit), either(self.out, other.out));
        Self { hit, out, damage, samples: None }
    }

    pub(crate) fn mean(&self) -> f64 {
        self.damage.iter().map(|(damage, chance)| *damage as f64 * chance).sum()
    }
}

impl Game {
    /// The odds of `unit`'s attack, as on a fresh turn. `sampler` is used only past the work budget.
    pub(crate) fn odds_of(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
        sampler: &mut dyn Dice,
        mut budget: Budget,
    ) -> Result<AttackOdds, Illegal> {
        let trial = Trial::new(self.clone(), unit, action, settings)?;
        // A third is kept back for sampling.
        let mut for_samples = budget.share(3);
        budget.think(for_samples.thought());
        if let Some(odds) = trial.enumerate(&mut budget)? {
            return Ok(odds);
        }
        let mut endings: Vec<Ending> = Vec::new();
        while endings.len() < MOST_SAMPLES {
            let (ending, cost) = trial.play(sampler)?;
            let is_paid = for_samples.think(cost);
            endings.push(ending);
            if !is_paid && endings.len() >= FEWEST_SAMPLES {
                break;
            }
        }
        let mut odds = AttackOdds { samples: Some(endings.len()), ..AttackOdds::default() };
        endings.iter().for_each(|ending| ending.count(&mut odds, 1.0 / endings.len() as f64));
        Ok(odds)
    }
}

/// An attack that is ready to be played many times.
pub(crate) struct Trial<'a> {
    game: Game,
    unit: UnitId,
    target: UnitId,
    action: &'a Action,
    settings: &'a Settings,
    /// The steps of thought that one play takes, besides its dice.
    cost: u64,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(
        mut game: Game,
        unit: UnitId,
        action: &'a Action,
        settings: &'a Settings,
    ) -> Result<Self, Illegal> {
        let Some(&target) = action.targets().first() else {
            illegal!("Odds are for an attack on a target.");
        };
        let fight =
            game.fight.get_or_insert_with(|| Fight::new(Props::new(&game.system.schema.options)));
        fight.round = fight.round.max(1);
        // A unit that has acted attacks next in a new round, when its target can defend again.
        if std::mem::take(&mut game.get_mut(unit)?.round).acted {
            game.get_mut(target)?.round = RoundState::default();
        }
        if game.get(unit)?.skipping().is_some() {
            game.get_mut(unit)?.round.turn = TurnState::Up;
        }
        game.bench.clear();
        if game.get(unit)?.lost.iter().next().is_some()
            && game.check_action(game.get(unit)?, action).is_err()
        {
            game.get_mut(unit)?.refill(|refill| refill <= Refill::Round);
        }
        game.check_action(game.get(unit)?, action)?;
        let sizes: u64 = game.units.iter().map(|unit| 1 + unit.weight()).sum();
        let declared =
            game.units.iter().filter(|unit| unit.round.declared.is_some()).count() as u64;
        let strikes =
            if let Verb::Attack(strikes) = &action.verb { strikes.len() as u64 } else { 1 };
        let cost = (sizes / 2).max(1) * (1 + declared) + strikes / 2;
        Ok(Self { game, unit, target, action, settings, cost })
    }

    /// Plays every branch. `None` if there is too little thought left for that.
    pub(crate) fn enumerate(&self, budget: &mut Budget) -> Result<Option<AttackOdds>, Illegal> {
        let (rules, at) = (&self.game.system.rules, (&self.game, self.settings));
        if let Some(endings) = rules.exact_endings(at, self.unit, self.action, budget) {
            return Ok(endings?.map(|endings| {
                let mut odds = AttackOdds::default();
                endings.iter().for_each(|(ending, chance)| ending.count(&mut odds, *chance));
                odds
            }));
        }
        let mut branches = Branches { budget: *budget, ..Branches::default() };
        let odds = self.follow(&mut branches);
        *budget = branches.budget;
        odds
    }

    fn follow(&self, branches: &mut Branches) -> Result<Option<AttackOdds>, Illegal> {
        let mut odds = AttackOdds::default();
        while branches.budget.think(self.cost) {
            match self.play(branches) {
                Ok((ending, _)) => ending.count(&mut odds, branches.chance()),
                Err(_) if branches.too_wide => break,
                Err(why) => return Err(why),
            }
            if !branches.advance() {
                return Ok(Some(odds));
            }
        }
        Ok(None)
    }

    /// Plays it once, and gives the steps of thought that that took.
    fn play(&self, dice: &mut dyn Dice) -> Result<(Ending, u64), Illegal> {
        let mut game = self.game.clone();
        let steps = if game.schema().rulebook().is_some() { FILE_STEPS } else { DICE };
        let mut play = Resolver::new(&mut game, self.settings, dice, Detail::Blows);
        play.perform_checked(self.unit, self.action)?;
        self.game.system.rules.close_round(&mut play)?;
        let (out, cost) = (
            play.game.get(self.target)?.is_beaten(),
            self.cost + play.budget.spent_of_unending() / steps,
        );
        let mut ending = Ending { hit: false, damage: 0, out };
        for event in &play.events {
            if let Event::Blow { on, damage, is_hit } = event
                && *on == self.target
            {
                ending.hit |= is_hit;
                ending.damage = ending.damage.saturating_add(*damage);
            }
        }
        Ok((ending, cost))
    }
}

impl Ending {
    fn count(&self, odds: &mut AttackOdds, chance: f64) {
        odds.hit += if self.hit { chance } else { 0.0 };
        odds.out += if self.out { chance } else { 0.0 };
        *odds.damage.entry(self.damage).or_default() += chance;
    }
}

/// Dice that follow one path through the tree of outcomes, and then the next.
#[derive(Default)]
struct Branches {
    path: Vec<Fork>,
    depth: usize,
    /// Whether some dice had too many outcomes to list.
    too_wide: bool,
    /// The outcomes of each expression so far, since many paths meet the same one.
    known: Vec<(Expr, Outcomes)>,
    budget: Budget,
}

/// Each value with its chance.
type Outcomes = Rc<[(i64, f64)]>;

struct Fork {
    options: Outcomes,
    taken: usize,
}

impl Branches {
    fn chance(&self) -> f64 {
        self.path.iter().filter_map(|fork| fork.options.get(fork.taken)).map(|it| it.1).product()
    }

    /// Moves to the next path. False when there is none.
    fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some(fork) = self.path.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.options.len() {
                return true;
            }
            self.path.pop();
        }
        false
    }

    /// None at all, where there are too many to list.
    fn outcomes(&mut self, expression: &Expr) -> Outcomes {
        if let Some((_, outcomes)) = self.known.iter().find(|(known, _)| known == expression) {
            return Rc::clone(outcomes);
        }
        // One expression may take a quarter of what is left, so that plainer attacks get their turn.
        let allowed = self.budget.thought() / 4 * DICE_STEPS;
        let mut left = allowed;
        let odds = expression.odds_within(&mut left);
        self.budget.think((allowed - left) / DICE_STEPS);
        let fits =
            |odds: &Distribution| odds.chances().nth(self.budget.thought() as usize).is_none();
        let outcomes: Outcomes = odds.filter(fits).iter().flat_map(Distribution::chances).collect();
        self.known.push((expression.clone(), Rc::clone(&outcomes)));
        outcomes
    }

    fn fork(&mut self, options: impl FnOnce(&mut Self) -> Outcomes) -> Result<i64, Refusal> {
        if self.depth == self.path.len() {
            let options = options(self);
            self.path.push(Fork { options, taken: 0 });
        }
        let option = self.path.get(self.depth).and_then(|fork| fork.options.get(fork.taken));
        self.depth += 1;
        self.too_wide = option.is_none();
        option.map(|(value, _)| *value).ok_or_else(|| Refusal::new("There are too many outcomes."))
    }
}

impl Dice for Branches {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        self.graded(role, sides, &i64::from)
    }

    fn graded(&mut self, _: Role, sides: u32, grade: &dyn Fn(u32) -> i64) -> Result<u32, Refusal> {
        let face = self.fork(|_| {
            let mut grades: BTreeMap<i64, (i64, f64)> = BTreeMap::new();
            for face in 1..=sides {
                grades.entry(grade(face)).or_insert((face.into(), 0.0)).1 += 1.0 / f64::from(sides);
            }
            grades.into_values().collect()
        })?;
        Ok(u32::try_from(face).unwrap_or(1))
    }

    fn expression(&mut self, _: Role, expression: &Expr) -> Result<Total, Refusal> {
        let total = self.fork(|branches| branches.outcomes(expression))?;
        Ok(Total { value: bounded(total), faces: Faces::Unshown, dice: 0 })
    }
}
