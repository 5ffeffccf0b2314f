//! Running steps in play: rolling their dice, making their changes, and emitting what is told.

use super::code::{Roll, Span};
use super::machine::{Change, Machine, Next, Place};
use super::program::Program;
use super::rolling::TableRoller;
use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::deed::{Saying, Worked};
use crate::model::effect::{Condition, Effect};
use crate::model::event::{Event, Scene, Verdict};
use crate::model::number::{Number, Sources};
use crate::model::phrase::{Illegal, phrase};
use crate::resolve::Resolver;

const DRAW: Role = Role::new("draw");

/// The most rolls and sentences of one action or hook that are told.
const MOST_TOLD: u32 = 300;

/// One action, or one hook.
pub(super) struct Run<'r, 'p, 'g> {
    pub(super) play: &'r mut Resolver<'g>,
    pub(super) machine: &'r mut Machine<'p>,
    /// The scene to begin, once there is anything to tell.
    pub(super) scene: Option<Scene>,
    /// The unit and the condition whose hook this is, which are named once there is.
    pub(super) heading: Option<(UnitId, &'p Name)>,
    /// The last `result`.
    pub(super) result: Option<(Verdict, Saying)>,
    /// The damage that the machine's aim has taken, if any was dealt.
    pub(super) damage: Option<Number>,
    /// The victim of the `hurt` hook, and its health before.
    hurting: Option<(Place, i64)>,
    told: u32,
}

impl<'r, 'p, 'g> Run<'r, 'p, 'g> {
    #[inline]
    pub(super) fn new(play: &'r mut Resolver<'g>, machine: &'r mut Machine<'p>) -> Self {
        Self {
            play,
            machine,
            scene: None,
            heading: None,
            result: None,
            damage: None,
            hurting: None,
            told: 0,
        }
    }

    /// Runs the machine to its end. True if its outermost steps ended in a `stop`.
    pub(super) fn finish(&mut self) -> Result<bool, Illegal> {
        loop {
            match self.machine.run(self.play.game) {
                Next::Finished { has_stopped } => return Ok(has_stopped),
                next => self.follow(next)?,
            }
        }
    }

    #[inline]
    pub(super) fn follow(&mut self, next: Next<'p>) -> Result<(), Illegal> {
        self.play.budget.spend(1 + std::mem::take(&mut self.machine.effort) / 500);
        self.play.has_done_something |=
            matches!(next, Next::Roll(_) | Next::Draw(_) | Next::Change(..));
        match next {
            Next::Roll(roll) => self.roll(roll)?,
            Next::Draw(table) => {
                let by = self.play.game.units[self.machine.pair().0].id;
                let face = self.play.dice.die(DRAW.by(by), table.sides)?;
                self.tell(|| Event::Drew { table: table.name.clone(), sides: table.sides, face });
                let saying =
                    table.entry(face.into()).map(|it| self.machine.enter(it, self.play.game));
                saying.into_iter().for_each(|saying| self.tell(|| Event::Said(saying)));
            }
            Next::Change(change, sources) => self.change(&change, sources)?,
            Next::Offer { unit: place, reaction: index, price, is_wanted } => {
                let (unit, reaction) =
                    (self.play.game.units[place].id, &self.machine.program.reactions[index]);
                let late = self.play.dice.reactions().filter(|_| !is_wanted).is_some_and(|late| {
                    let is_taken = late.take(unit, &reaction.id);
                    if !is_taken {
                        late.miss(unit, &reaction.id, &reaction.name);
                    }
                    is_taken
                });
                if is_wanted || late {
                    self.tell(|| Event::SetOff { unit, name: reaction.name.clone() });
                    self.change(&Change::Pay(place, price), Sources::Nobody)?;
                    self.machine.react(index);
                }
            }
            Next::Result(verdict, saying) => self.result = Some((verdict, saying)),
            Next::Say(saying) => self.tell(|| Event::Said(saying)),
            Next::HookBegins { victim } => {
                self.open_scene();
                let unit = &self.play.game.units[victim];
                self.hurting = Some((victim, unit.health().0));
                // Whether the hook let any through is told in a word, even of a hidden unit.
                if self.play.is_told() {
                    self.play.adjust(unit.id, self.machine.program.health, 0)?;
                }
            }
            Next::HookEnds(amount) => {
                if let Some((victim, before)) = self.hurting.take() {
                    let unit = &self.play.game.units[victim];
                    let (left, id) = (unit.health().0, unit.id);
                    // A blow that empties the pool counts in full, as in every system.
                    let lost = (before - left).max(if left == 0 { amount.value } else { 0 });
                    self.count(victim, amount.map(|_| lost).chosen_by(id));
                }
            }
            Next::Finished { .. } => {}
        }
        Ok(())
    }

    fn change(&mut self, change: &Change, sources: Sources) -> Result<(), Illegal> {
        if let Change::Set(place, pool, to) = *change {
            let unit = &self.play.game.units[place];
            let is_same = unit.left(pool).value == to.clamp(0, unit.ceiling(pool));
            if is_same {
                return Ok(());
            }
            if unit.schema().is_quiet(pool) {
                self.play.game.units[place].set_left(pool, to);
                return Ok(());
            }
        }
        self.open_scene();
        if let (Change::Wound(victim, value), None) = (change, self.hurting) {
            self.count(*victim, Number { value: *value, sources });
        }
        self.machine.program.apply(self.play, change)
    }

    fn count(&mut self, victim: Place, damage: Number) {
        if victim == self.machine.aim {
            self.damage = Some(self.damage.unwrap_or_default() + damage);
        }
    }

    pub(super) fn roll(&mut self, roll: &Roll) -> Result<(), Illegal> {
        let (machine, is_told) = (&self.machine, self.play.is_told());
        let Resolver { game, dice, budget, .. } = &mut *self.play;
        let by = game.units[machine.pair().0].id;
        let mut roller = TableRoller::new(&mut **dice, roll.role().by(by), &game.units, is_told);
        let is_watched = machine.program.watched.iter().any(|(slot, _)| *slot == roll.variable + 1);
        roller.faces = is_watched.then(Vec::new);
        let mut eval = machine.eval(game);
        eval.roller = Some(&mut roller);
        let (total, addends) = if is_told {
            let addends = eval.addends(&roll.formula, &machine.scope(game));
            (addends.iter().map(|addend| addend.amount).sum(), addends)
        } else {
            (Number::open(eval.value(&roll.formula, &machine.scope(game)).floor()), Vec::new())
        };
        let TableRoller { first, faces, count, failure, .. } = roller;
        failure.map_or(Ok(()), Err)?;
        budget.spend(count);
        let sources = addends.iter().fold(Sources::Nobody, |all, it| all.and(it.dice_sources));
        self.machine.take_roll(roll, total, Number { value: first.unwrap_or(0), sources }, faces);
        self.tell(|| {
            Event::Worked(Box::new(Worked { by, name: roll.name.clone(), total, addends }))
        });
        Ok(())
    }

    fn open_scene(&mut self) {
        if !self.play.is_told() {
            return;
        }
        if let Some(scene) = self.scene.take() {
            self.play.begin(|| scene);
        }
        if let Some((unit, name)) = self.heading.take() {
            self.play.emit(|| Event::SetOff { unit, name: name.clone() });
        }
    }

    pub(super) fn tell(&mut self, event: impl FnOnce() -> Event) {
        if !self.play.is_told() {
            return;
        }
        self.open_scene();
        self.told += 1;
        match self.told.cmp(&(MOST_TOLD + 1)) {
            std::cmp::Ordering::Less => self.play.emit(event),
            std::cmp::Ordering::Equal => {
                self.play.emit(|| Event::remark(phrase!("The rest is too long to show.")));
            }
            std::cmp::Ordering::Greater => {}
        }
    }
}

impl Program {
    pub(super) fn apply(&self, play: &mut Resolver<'_>, change: &Change) -> Result<(), Illegal> {
        let id = |place: &Place| play.game.units[*place].id;
        let condition = |index: &u16| &self.conditions[usize::from(*index)];
        match change {
            Change::Set(place, pool, to) => {
                let by = to - play.game.units[*place].left(*pool).value;
                play.shift(id(place), *pool, by).map(drop)
            }
            Change::Wound(place, amount) => play.wound(id(place), *amount).map(drop),
            Change::Heal(place, amount) => play.restore(id(place), self.health, *amount).map(drop),
            Change::Pay(place, price) => {
                let unit = id(place);
                play.has_done_something |= !price.is_empty();
                price
                    .iter()
                    .try_for_each(|(pool, amount)| play.adjust(unit, *pool, -amount).map(drop))
            }
            Change::Give { on, by, condition: index, span, tie } => {
                let until = (*span == Span::UntilMyTurn).then(|| id(by));
                let tie = tie.as_ref().map(|tie| (id(by), condition(tie).name.clone()));
                let effect = Effect {
                    name: condition(index).name.clone(),
                    skip: condition(index).skips,
                    turns: if let Span::Turns(turns) = span { Some(*turns) } else { None },
                    rounds: if let Span::Rounds(rounds) = span { Some(*rounds) } else { None },
                    condition: Some(Condition { until, tie }),
                    ..Effect::default()
                };
                play.afflict(id(on), effect)
            }
            Change::Clear(place, index) => {
                play.replace_effect(id(place), &condition(index).name, None)?;
                play.end_loose_conditions()
            }
        }
    }
}
