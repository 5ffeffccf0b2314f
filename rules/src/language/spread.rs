//! Every way that one roll can come out, with its chance.

use std::collections::BTreeMap;
use std::rc::Rc;

use volley_dice::Handful;

use super::code::Roll;
use super::eval::{Eval, Scope};
use super::machine::Machine;
use super::rolling::{Ask, Roller};
use super::tree::Node;
use crate::ids::Name;
use crate::resolve::game::Game;

/// The work that is left, in multiplications or about as much.
pub(super) struct Work(pub(super) u64);

/// What it takes to work out a term once, and to merge one outcome.
const TERM: u64 = 60;
const MERGE: u64 = 40;

/// The most outcomes of one roll that are followed, which bounds the memory that they take.
const MOST_OUTCOMES: usize = 40_000;

/// Once dice have exploded, whatever is less likely than this is left out.
const NEGLIGIBLE: f64 = 1e-13;

/// What the steps after a roll can tell of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outcome {
    pub(super) total: i64,
    pub(super) die: Option<i64>,
    pub(super) faces: Vec<i64>,
}

pub(super) type Spread = BTreeMap<Outcome, f64>;

type Options = Rc<[((i64, Vec<i64>), f64)]>;

/// The faces that are looked at: none, these, or with `None` inside any.
type Watch = Option<Vec<Option<i64>>>;

/// The odds of the dice that have been met, since many branches meet the same.
#[derive(Default)]
pub(super) struct Known {
    dice: Vec<((Handful, u32, u32, Watch), Options)>,
    /// Whether any of them explode, and so have long tails.
    has_tails: bool,
}

/// Dice that follow one path through a term's outcomes, and then the next.
struct Forks<'a> {
    known: &'a mut Known,
    work: &'a mut Work,
    watch: &'a Watch,
    /// That of the branch which rolls them.
    chance: f64,
    path: Vec<(Options, usize)>,
    depth: usize,
    first: Option<i64>,
    is_too_wide: bool,
}

impl Known {
    /// Whether an outcome with this chance, from the start of the action, is worth following.
    fn counts(&self, chance: f64) -> bool {
        !self.has_tails || chance > NEGLIGIBLE
    }
}

impl Work {
    pub(super) fn spend(&mut self, steps: u64) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

/// `None` if that is too much work. `has_die` is whether `.die` or `faces` may be read of it,
/// and `chance` is that of its being rolled.
pub(super) fn of_roll(
    (machine, game): (&Machine<'_>, &Game),
    (roll, has_die, chance): (&Roll, bool, f64),
    known: &mut Known,
    work: &mut Work,
) -> Option<Spread> {
    let watched =
        machine.program.watched.iter().filter(|(slot, _)| has_die && *slot == roll.variable + 1);
    let watch: Watch =
        Some(watched.map(|(_, face)| *face).collect::<Vec<_>>()).filter(|it| !it.is_empty());
    let mut spread = Some(Spread::from([(Outcome::default(), 1.0)]));
    let mut add =
        |_: &mut Eval<'_>, (is_taken_off, _): (bool, &Name), node: &Node, at: &Scope<'_>| {
            spread = spread.take().and_then(|so_far| {
                let (path, depth, first, is_too_wide) = (Vec::new(), 0, None, false);
                let mut forks =
                    Forks { known, work, watch: &watch, chance, path, depth, first, is_too_wide };
                let mut term = Spread::new();
                loop {
                    let mut eval = machine.eval(game);
                    eval.roller = Some(&mut forks);
                    let (value, effort) = (eval.value(node, at).floor(), eval.effort());
                    forks.work.spend(TERM + effort)?;
                    let total = if is_taken_off { value.saturating_neg() } else { value };
                    let (faces, also) = forks.taken().filter(|_| term.len() < MOST_OUTCOMES)?;
                    let die = forks.first.take().filter(|_| has_die);
                    *term.entry(Outcome { total, die, faces }).or_default() += also;
                    if !forks.advance() {
                        return together(&so_far, &term, |it| known.counts(chance * it), work);
                    }
                }
            });
        };
    machine.eval(game).each_term(
        (false, &Name::default()),
        &roll.formula,
        &machine.scope(game),
        &mut add,
    );
    spread
}

fn together(
    first: &Spread,
    second: &Spread,
    counts: impl Fn(f64) -> bool,
    work: &mut Work,
) -> Option<Spread> {
    let mut both = Spread::new();
    for (one, chance) in first {
        work.spend(2 * second.len() as u64).filter(|()| both.len() < MOST_OUTCOMES)?;
        for (other, also) in second.iter().filter(|(_, also)| counts(chance * **also)) {
            work.spend(MERGE * (1 + (one.faces.len() + other.faces.len()) as u64 / 4))?;
            let mut faces = [&one.faces[..], &other.faces].concat();
            faces.sort_unstable();
            let (total, die) = (one.total.saturating_add(other.total), one.die.or(other.die));
            *both.entry(Outcome { total, die, faces }).or_default() += chance * also;
        }
    }
    Some(both)
}

impl Forks<'_> {
    /// The watched faces on this path, and its chance.
    fn taken(&self) -> Option<(Vec<i64>, f64)> {
        let taken = self.path.iter().map(|(options, index)| &options[*index]);
        let faces = taken.clone().flat_map(|((_, faces), _)| faces).copied().collect();
        (!self.is_too_wide).then(|| (faces, taken.map(|(_, chance)| chance).product()))
    }

    /// Moves to the next path. False when there is none.
    fn advance(&mut self) -> bool {
        self.depth = 0;
        while let Some((options, index)) = self.path.last_mut() {
            *index += 1;
            if *index >= options.len() {
                self.path.pop();
                continue;
            }
            let chances = self.path.iter().map(|(options, index)| options[*index].1);
            if self.known.counts(chances.product::<f64>() * self.chance) {
                return true;
            }
        }
        false
    }

    fn options(&mut self, Ask { handful, count, sides, .. }: Ask<'_>) -> Option<Options> {
        let is_same = |it: &(Handful, u32, u32, Watch)| {
            (it.1, it.2, &it.0, &it.3) == (count, sides, handful, self.watch)
        };
        self.work.spend(self.known.dice.len() as u64)?;
        if let Some((_, options)) = self.known.dice.iter().find(|(key, _)| is_same(key)) {
            return Some(Rc::clone(options));
        }
        let watches =
            |face: i64| self.watch.iter().flatten().any(|it| it.is_none_or(|it| it == face));
        let watches = self.watch.as_ref().map(|_| &watches as &dyn Fn(i64) -> bool);
        if sides as usize > MOST_OUTCOMES {
            return None;
        }
        let mut options = handful.odds((count, sides), watches, &mut self.work.0)?;
        self.known.has_tails |= handful.most_for_each() > Handful::CHAIN;
        options.retain(|(_, chance)| self.known.counts(*chance));
        self.work.spend(options.len() as u64 * MERGE).filter(|()| options.len() < MOST_OUTCOMES)?;
        let options: Options = options.into();
        self.known
            .dice
            .push(((handful.clone(), count, sides, self.watch.clone()), Rc::clone(&options)));
        Some(options).filter(|options| !options.is_empty())
    }
}

impl Roller for Forks<'_> {
    fn roll(&mut self, ask: Ask<'_>) -> i64 {
        if self.depth == self.path.len() && !self.is_too_wide {
            match self.options(ask) {
                Some(options) => self.path.push((options, 0)),
                None => self.is_too_wide = true,
            }
        }
        self.depth += 1;
        self.path.get(self.depth - 1).map_or(0, |(options, index)| options[*index].0.0)
    }

    fn first(&mut self) -> &mut Option<i64> {
        &mut self.first
    }
}
