//! The machine that runs steps. It only reads the game, and hands every change and every roll to
//! its driver: play makes them, and odds try them all.

use smallvec::SmallVec;

use super::code::{Assign, BlockId, Gift, Op, Roll, Span};
use super::eval::Variables;
use super::gear::Gear;
use super::price::{Price, shortfall};
use super::program::{Entry, Program, Table};
use super::reading::facts;
use super::tree::{Node, Whose};
use super::value::{Val, hash};
use super::vocabulary::{AMOUNT, KIND};
use crate::dice::bounded;
use crate::ids::Name;
use crate::model::deed::Saying;
use crate::model::event::Verdict;
use crate::model::field::Slot;
use crate::model::number::{Number, Sources};
use crate::model::rulebook::Hook;
use crate::resolve::game::Game;

/// A unit's place among the game's, which does not change while steps run.
pub(super) type Place = usize;

#[derive(Clone)]
pub(super) struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) gear: Option<&'p Gear>,
    /// Who acts, and on whom.
    pub(super) holder: Place,
    pub(super) aim: Place,
    pub(super) stack: SmallVec<[Frame; 4]>,
    pub(super) variables: Variables,
    /// While the `hurt` hook runs: what `amount` and `kind` were before.
    pub(super) outside: Option<[(Val, Sources); 2]>,
    /// The spelling of the words that it has met, if the play is told.
    pub(super) words: Vec<(Val, Name)>,
    /// About how many multiplications its formulas have been worth, for its driver to take off.
    pub(super) effort: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Frame {
    pub(super) block: BlockId,
    /// The next operation.
    pub(super) next: usize,
    pub(super) cause: Cause,
    me: Place,
    them: Place,
}

/// Why a block is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Steps,
    /// With the times that are left after this one.
    Repeat(u8),
    Hurt,
    Reaction,
}

/// What the driver must do before the machine goes on.
#[repr(u8)]
pub(super) enum Next<'p> {
    /// Roll it, and call [`Machine::take_roll`].
    Roll(&'p Roll),
    /// Roll its die, and call [`Machine::enter`].
    Draw(&'p Table),
    Change(Change, Sources),
    /// A unit can pay for a reaction. If it does, call [`Machine::react`].
    Offer {
        unit: Place,
        reaction: usize,
        price: Price,
        is_wanted: bool,
    },
    Result(Verdict, Saying),
    Say(Saying),
    HookBegins {
        victim: Place,
    },
    /// The `hurt` hook is over, and left this in its `amount`.
    HookEnds(Number),
    Finished {
        has_stopped: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Change {
    Set(Place, Slot, i64),
    Wound(Place, i64),
    Heal(Place, i64),
    Give { on: Place, by: Place, condition: u16, span: Span<i64>, tie: Option<u16> },
    Clear(Place, u16),
    Pay(Place, Price),
}

impl Frame {
    /// Whether it is only some shared steps, with the same `me` and `them` as `outer`.
    fn is_shared_by(self, outer: Self) -> bool {
        self.cause == Cause::Steps && (outer.me, outer.them) == (self.me, self.them)
    }
}

impl<'p> Machine<'p> {
    #[inline]
    pub(super) fn new(
        program: &'p Program,
        gear: Option<&'p Gear>,
        unit: Place,
        is_told: bool,
    ) -> Self {
        let count = program.vocabulary.variables;
        let sources = if is_told { vec![Sources::Nobody; count] } else { Vec::new() };
        let variables = Variables { values: program.zeros.clone(), sources, faces: Vec::new() };
        let (stack, words) = (SmallVec::new(), Vec::new());
        Self {
            program,
            gear,
            holder: unit,
            aim: unit,
            stack,
            variables,
            outside: None,
            words,
            effort: 0,
        }
    }

    /// Begins some steps of the unit's, at its aim.
    pub(super) fn begin(&mut self, block: BlockId) {
        self.stack.push(Frame {
            block,
            next: 0,
            cause: Cause::Steps,
            me: self.holder,
            them: self.aim,
        });
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, value: Val, sources: Sources) {
        self.variables.values[slot] = value;
        if let Some(known) = self.variables.sources.get_mut(slot) {
            *known = sources;
        }
    }

    pub(super) fn set_word(&mut self, slot: usize, text: &str) {
        let word = Val::word(hash(text));
        self.set(slot, word, Sources::Nobody);
        self.words.extend(self.is_told().then(|| (word, text.into())));
    }

    /// `me` and `them`, as they now are.
    #[inline]
    pub(super) fn pair(&self) -> (Place, Place) {
        self.stack.last().map_or((self.holder, self.aim), |frame| (frame.me, frame.them))
    }

    /// Runs until its driver is needed.
    pub(super) fn run(&mut self, game: &Game) -> Next<'p> {
        while !self.stack.is_empty() {
            let next = match self.next_op(game) {
                Some(op) => self.step(op, game),
                None => self.leave(false),
            };
            if let Some(next) = next {
                return next;
            }
        }
        Next::Finished { has_stopped: false }
    }

    /// Goes past tests, and in and out of shared steps, which is most of what steps do. Gives the
    /// first other operation, or `None` at the end of a block.
    #[inline]
    fn next_op(&mut self, game: &Game) -> Option<&'p Op> {
        loop {
            let facts = facts(self.program, self.gear, &self.variables, self.pair(), game);
            let (is_told, mut frame) = (self.is_told(), *self.stack.last()?);
            let mut ops = &self.program.blocks[frame.block].ops[..];
            let op = loop {
                let op = ops.get(frame.next);
                frame.next += 1;
                match op {
                    Some(Op::Unless(test, to)) if !is_told => {
                        let Some((holds, effort)) = test.holds(&facts) else { break op };
                        self.effort += effort;
                        frame.next = if holds { frame.next } else { *to };
                    }
                    Some(Op::Jump(to)) => frame.next = *to,
                    Some(Op::Do(block)) => {
                        self.stack.last_mut()?.next = frame.next;
                        frame = Frame { block: *block, next: 0, cause: Cause::Steps, ..frame };
                        self.stack.push(frame);
                        ops = &self.program.blocks[frame.block].ops;
                    }
                    None | Some(Op::Stop) => match self.stack[..] {
                        [.., outer, _] if frame.is_shared_by(outer) => {
                            self.stack.pop();
                            (frame, ops) = (outer, &self.program.blocks[outer.block].ops);
                        }
                        _ => break op,
                    },
                    _ => break op,
                }
            };
            let Some(Op::Unless(test, to)) = op else {
                self.stack.last_mut()?.next = frame.next;
                return op;
            };
            let holds = self.holds_in_full(game, &test.node);
            self.stack.last_mut()?.next = if holds { frame.next } else { *to };
        }
    }

    pub(super) fn is_told(&self) -> bool {
        !self.variables.sources.is_empty()
    }

    #[inline]
    fn assign(&mut self, slot: usize, assign: Assign, (value, sources): (Val, Sources)) {
        if assign == Assign::To {
            return self.set(slot, value, sources);
        }
        let (old, whose) = self.get(slot);
        self.set(slot, Val::whole(assign.apply(old.floor(), value.floor())), sources.and(whose));
    }

    /// Runs an operation that [`Machine::next_op`] does not.
    #[inline]
    fn step(&mut self, op: &'p Op, game: &Game) -> Option<Next<'p>> {
        let (program, (me, them)) = (self.program, self.pair());
        let place = |whose: Whose| if whose == Whose::Me { me } else { them };
        let change = |change: Change, sources: Sources| Some(Next::Change(change, sources));
        match op {
            Op::Roll(roll) => return Some(Next::Roll(roll)),
            Op::Set(whose, pool, assign, node) => {
                let (Number { value, sources }, unit) = (self.number(game, node), place(*whose));
                let left = game.units[unit].left(*pool).value;
                let to = bounded(assign.apply(left, value));
                // However the hook deals its damage, an effect's temporary health takes it first.
                let is_damage = self.outside.is_some() && *pool == program.health && to < left;
                return match is_damage && game.units[unit].temporary_health() > 0 {
                    true => change(Change::Wound(unit, left - to), sources),
                    false => change(Change::Set(unit, *pool, to), sources),
                };
            }
            Op::Hurt(whose, amount, kind) => {
                let (amount, kind) = (self.number(game, amount), self.value(game, kind));
                return self.hurt(place(*whose), amount, kind);
            }
            Op::Heal(whose, node) => {
                let Number { value, sources } = self.number(game, node);
                return change(Change::Heal(place(*whose), bounded(value)), sources)
                    .filter(|_| value > 0);
            }
            Op::Give(gift) => {
                let Gift { whose, condition, span, tie } = &**gift;
                let mut length =
                    |node: &Node| Some(bounded(self.number(game, node).value)).filter(|it| *it > 0);
                let span = match span {
                    Span::Open => Span::Open,
                    Span::Turns(node) => Span::Turns(length(node)?),
                    Span::Rounds(node) => Span::Rounds(length(node)?),
                    Span::UntilMyTurn => Span::UntilMyTurn,
                };
                let (on, condition, tie) = (place(*whose), *condition, *tie);
                return change(Change::Give { on, by: me, condition, span, tie }, Sources::Nobody);
            }
            Op::Clear(whose, condition) => {
                let has_it = game.units[place(*whose)].sheet.conditions.contains(condition);
                return change(Change::Clear(place(*whose), *condition), Sources::Nobody)
                    .filter(|_| has_it);
            }
            Op::Result(verdict, text) => {
                return Some(Next::Result(*verdict, self.fill(game, text)));
            }
            Op::Say(text) => {
                return Some(self.fill(game, text)).filter(|it| !it.is_empty()).map(Next::Say);
            }
            Op::Draw(table, None) => return Some(Next::Draw(&program.tables[*table])),
            Op::Draw(table, Some(node)) => {
                let entry = program.tables[*table].entry(self.number(game, node).value)?;
                return Some(self.enter(entry, game)).filter(|it| !it.is_empty()).map(Next::Say);
            }
            Op::Offer(whose, event) => {
                let unit = &game.units[place(*whose)];
                if program.reactions.iter().any(|reaction| program.has_reaction(unit, reaction))
                    && self.stack.iter().all(|frame| frame.cause != Cause::Reaction)
                {
                    let pair = if *whose == Whose::Me { (me, them) } else { (them, me) };
                    self.call(*event, Cause::Steps, pair);
                }
            }
            Op::React(index) => return self.offer(*index, game),
            Op::Stop => return self.leave(true),
            Op::Let(slot, assign, node) => {
                let value = self.value(game, node);
                self.assign(*slot, *assign, value);
            }
            Op::Unless(..) | Op::Jump(_) | Op::Do(_) => {}
            Op::Repeat(count, most, body) => {
                let times = self.number(game, count).value.clamp(0, (*most).into()) as u8;
                self.call(*body, Cause::Repeat(times.checked_sub(1)?), (me, them));
            }
        }
        None
    }

    /// Deals damage from `me`, through the hook unless that is running.
    pub(super) fn hurt(
        &mut self,
        victim: Place,
        amount: Number,
        kind: (Val, Sources),
    ) -> Option<Next<'p>> {
        if amount.value <= 0 {
            return None;
        }
        let Some(hook) = self.program.hooks.get(Hook::Hurt).filter(|_| self.outside.is_none())
        else {
            return Some(Next::Change(
                Change::Wound(victim, bounded(amount.value)),
                amount.sources,
            ));
        };
        self.outside = Some([AMOUNT, KIND].map(|slot| self.get(slot)));
        self.set(AMOUNT, Val::whole(amount.value), amount.sources);
        self.set(KIND, kind.0, kind.1);
        self.call(hook, Cause::Hurt, (victim, self.pair().0));
        Some(Next::HookBegins { victim })
    }

    /// `die` is what the first dice came to, and `faces` all that were rolled, if they are watched.
    pub(super) fn take_roll(
        &mut self,
        roll: &Roll,
        total: Number,
        die: Number,
        faces: Option<Vec<i64>>,
    ) {
        self.set(roll.variable, Val::whole(total.value), total.sources);
        let slot = roll.variable + 1;
        self.set(slot, Val::whole(die.value), die.sources);
        if !self.program.watched.is_empty() {
            self.variables.faces.retain(|(known, _)| *known != slot);
            self.variables.faces.extend(faces.map(|faces| (slot, faces)));
        }
    }

    /// Begins the steps of a table's entry, and gives its text.
    pub(super) fn enter(&mut self, entry: &Entry, game: &Game) -> Saying {
        let saying = self.fill(game, &entry.say);
        entry.steps.into_iter().for_each(|steps| self.call(steps, Cause::Steps, self.pair()));
        saying
    }

    pub(super) fn react(&mut self, reaction: usize) {
        self.call(self.program.reactions[reaction].steps, Cause::Reaction, self.pair());
    }

    #[inline(never)]
    fn offer(&mut self, index: usize, game: &Game) -> Option<Next<'p>> {
        let (reaction, place) = (&self.program.reactions[index], self.pair().0);
        let unit = &game.units[place];
        if !self.program.has_reaction(unit, reaction) || unit.is_out() || unit.is_down() {
            return None;
        }
        let price = self.read(game, |eval, at| eval.price([&reaction.cost], at));
        if shortfall(unit, &price).is_some() {
            return None;
        }
        let is_wanted = unit.standing_choice(&reaction.id);
        let is_wanted =
            is_wanted.unwrap_or_else(|| self.read(game, |eval, at| eval.holds(&reaction.auto, at)));
        Some(Next::Offer { unit: place, reaction: index, price, is_wanted })
    }

    #[inline]
    fn call(&mut self, block: BlockId, cause: Cause, (me, them): (Place, Place)) {
        self.stack.push(Frame { block, next: 0, cause, me, them });
    }

    /// Ends a block. A `stop` on a repeated line ends the steps that the line stands in.
    #[inline]
    fn leave(&mut self, has_stopped: bool) -> Option<Next<'p>> {
        let frame = self.stack.pop()?;
        match frame.cause {
            Cause::Repeat(_) if has_stopped => return self.leave(true),
            Cause::Repeat(left @ 1..) => {
                self.stack.push(Frame { next: 0, cause: Cause::Repeat(left - 1), ..frame });
            }
            Cause::Hurt => {
                let (value, sources) = self.get(AMOUNT);
                for (slot, (old, whose)) in [AMOUNT, KIND].into_iter().zip(self.outside.take()?) {
                    self.set(slot, old, whose);
                }
                return Some(Next::HookEnds(Number { value: value.floor(), sources }));
            }
            _ => {}
        }
        self.stack.is_empty().then_some(Next::Finished { has_stopped })
    }

    pub(super) fn get(&self, slot: usize) -> (Val, Sources) {
        (self.variables.values[slot], self.variables.sources.get(slot).copied().unwrap_or_default())
    }
}
