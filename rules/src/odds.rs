//! The odds of an attack, found by playing it through the rules once for each way the dice can fall.

use std::collections::BTreeMap;
use std::rc::Rc;

use volley_dice::{Distribution, Expr};

use crate::dice::{Dice, Faces, Role, Total, bounded};
use crate::model::action::Action;
use crate::model::event::Event;
use crate::model::phrase::{Illegal, illegal};
use crate::model::props::Props;
use crate::model::unit::RoundState;
use crate::resolve::game::{Fight, Game, Settings};
use crate::resolve::{Detail, Resolver};
use crate::{Refusal, UnitId};

/// The most plays of one attack, times the units that each must copy, before it is sampled instead.
const BUDGET: usize = 200_000;
const SAMPLES: usize = 4_000;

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
    pub(crate) fn and(self, other: Self) -> Self {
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
    ) -> Result<AttackOdds, Illegal> {
        let trial = Trial::new(self.clone(), unit, action, settings)?;
        if let Some(odds) = trial.enumerate(&mut (BUDGET / self.units.len().max(2)))? {
            return Ok(odds);
        }
        let mut odds = AttackOdds { samples: Some(SAMPLES), ..AttackOdds::default() };
        for _ in 0..SAMPLES {
            trial.play(sampler)?.count(&mut odds, 1.0 / SAMPLES as f64);
        }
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
}

struct Ending {
    hit: bool,
    out: bool,
    damage: i64,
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
        game.bench.clear();
        game.check_action(game.get(unit)?, action)?;
        Ok(Self { game, unit, target, action, settings })
    }

    /// Plays every branch, each at the cost of one from `budget`. `None` if that runs out.
    pub(crate) fn enumerate(&self, budget: &mut usize) -> Result<Option<AttackOdds>, Illegal> {
        let (mut odds, mut branches) = (AttackOdds::default(), Branches::default());
        loop {
            let Some(left) = budget.checked_sub(1) else { return Ok(None) };
            *budget = left;
            match self.play(&mut branches) {
                Ok(ending) => ending.count(&mut odds, branches.chance()),
                Err(_) if branches.too_wide => return Ok(None),
                Err(refusal) => return Err(refusal),
            }
            if !branches.advance() {
                return Ok(Some(odds));
            }
        }
    }

    fn play(&self, dice: &mut dyn Dice) -> Result<Ending, Illegal> {
        let mut game = self.game.clone();
        let mut play = Resolver::new(&mut game, self.settings, dice, Detail::Blows);
        play.perform_checked(self.unit, self.action)?;
        self.game.system.rules.close_round(&mut play)?;
        let mut ending =
            Ending { hit: false, damage: 0, out: play.game.get(self.target)?.is_out() };
        for event in &play.events {
            if let Event::Blow { on, damage, is_hit } = event
                && *on == self.target
            {
                ending.hit |= is_hit;
                ending.damage = ending.damage.saturating_add(*damage);
            }
        }
        Ok(ending)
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
        let outcomes: Outcomes = expression.odds().iter().flat_map(Distribution::chances).collect();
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
        Ok(Total { value: bounded(total), faces: Faces::Unshown })
    }
}
