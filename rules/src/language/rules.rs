//! A program as the procedures of a system.

use std::sync::Arc;

use smallvec::SmallVec;

use super::actions::Choice;
use super::code::{BlockId, Op};
use super::declare::ORDER;
use super::eval::{Eval, Scope, Who};
use super::flat::{Facts, Test};
use super::load::Load;
use super::machine::Machine;
use super::parse::{self, Findings, Setting};
use super::program::{Program, Reaction};
use super::rolling::TableRoller;
use super::run::Run;
use super::tree::Node;
use super::vocabulary::{KIND, Sort};
use super::{DOES, Mistake, Remedy, limits};
use crate::budget::Budget;
use crate::dice::{Dice, Role};
use crate::ids::Name;
use crate::model::action::{Action, Extras, Means, Verb};
use crate::model::deed::Settled;
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::field::Slot;
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::Score;
use crate::model::rulebook::{Hook, Refill};
use crate::model::schema::Order;
use crate::model::thing::Thing;
use crate::model::unit::{Side, Unit};
use crate::model::value::Value;
use crate::position::{EDGE, within};
use crate::resolve::game::{Game, Settings};
use crate::resolve::system::{Bearings, Endings, Hooks, Rules};
use crate::resolve::{Resolver, check_common, resolve_common};
use crate::{Refusal, UnitId};

impl Rules for Program {
    fn arms(&self, unit: &Unit) -> Vec<Means> {
        self.arms_of(unit)
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match action.verb {
            Verb::Attack(_) | Verb::Do(..) => self.check_deed(game, unit, action),
            _ => check_common(game, unit, action),
        }
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        match action.verb {
            Verb::Attack(_) | Verb::Do(..) => self.take(play, actor, action),
            Verb::Rest => self.rest(play, actor),
            _ => resolve_common(play, actor, action),
        }
    }

    fn score(
        &self,
        game: &Game,
        settings: &Settings,
        unit: &Unit,
        dice: &mut dyn Dice,
    ) -> Result<Score, Illegal> {
        let typed = self.book.is_freeform.then(|| settings.house_rule(game, ORDER)).flatten();
        let typed = typed.and_then(|typed| self.typed_formula(&typed.to_string()).ok());
        let mut roller = TableRoller::new(dice, Role::INITIATIVE, &game.units, true);
        let mut eval = Eval::new(self, None, game.round());
        eval.is_told = true;
        eval.roller = Some(&mut roller);
        let addends = eval
            .addends(typed.as_ref().unwrap_or(&self.order), &Scope::alone(Who::unit(unit), None));
        roller.failure.map_or(Ok(()), Err)?;
        let mut score = Score { face: None, terms: Vec::new() };
        for (index, addend) in addends.into_iter().enumerate() {
            let is_open = !addend.dice.is_empty() && !game.is_secret(addend.amount.sources);
            match u32::try_from(addend.amount.value) {
                Ok(face) if index == 0 && is_open && addend.is_only_dice() => {
                    score.face = Some(face)
                }
                Ok(0) if index > 0 && !game.is_secret(addend.amount.sources) => {}
                _ => score.terms.push(Term::new(&addend.label, addend.amount)),
            }
        }
        Ok(score)
    }

    fn stride(&self, unit: &Unit) -> Result<f64, Illegal> {
        let Some(speed) = &self.speed else { return Ok(4.0 * EDGE) };
        let left = self.work_out_for(unit, speed) as f64 - unit.round.moves.iter().sum::<f64>();
        if within(left, 0.0) {
            illegal!("{} cannot move any further this turn.", unit);
        }
        Ok(left)
    }

    fn move_ends_turn(&self, _: &Unit) -> bool {
        false
    }

    fn take_damage_of(
        &self,
        play: &mut Resolver<'_>,
        on: UnitId,
        damage: Number,
        kind: &str,
    ) -> Result<Option<Term>, Illegal> {
        let place = play.game.index_of(on)?;
        let mut machine = Machine::new(self, None, place, play.is_told());
        machine.set_word(KIND, if kind.is_empty() { "none" } else { kind });
        let Some(next) = machine.hurt(place, damage, machine.get(KIND)) else { return Ok(None) };
        let mut run = Run::new(play, &mut machine);
        run.follow(next)?;
        run.finish()?;
        let stopped = damage - run.damage.unwrap_or(damage);
        run.tell_result();
        Ok(self.hooks.get(Hook::Hurt).map(|_| Term::called("protection", stopped)))
    }

    fn hooks(&self) -> Option<&dyn Hooks> {
        Some(self)
    }

    fn after_fight(&self, play: &mut Resolver<'_>, _: Option<Side>) -> Result<(), Illegal> {
        let units = play.game.ids(|_| true);
        units.into_iter().try_for_each(|unit| play.refill_quietly(unit, |it| it <= Refill::Fight))
    }

    fn validate(&self, unit: &Unit) -> Result<(), Illegal> {
        let gear = unit.sheet.held.iter().filter_map(|held| self.gear(&held.thing));
        let gear: Vec<_> =
            gear.filter(|it| it.adds.iter().any(|it| it.1.constant().is_none())).collect();
        match (gear.len() > 1).then(|| limits::clash(self, &gear)).flatten() {
            Some(cause) => {
                Err(Refusal::new(format!("That gear does not go together. {cause}")).into())
            }
            None => Ok(()),
        }
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Illegal> {
        let first = self.gear_mistakes(thing).into_iter().next();
        first.map_or(Ok(()), |mistake| Err(refusal(&mistake).into()))
    }

    /// Gear with fields of its own, and no action, is a weapon.
    fn complete_thing(&self, thing: &mut Thing) {
        let has_fields = thing.props.all_given().any(|(slot, _)| slot.0 < self.fields.len());
        let does = thing.props.fields().slot(DOES).filter(|it| has_fields && !thing.props.has(*it));
        if let Some((does, action)) = does.zip(self.weapon_action()) {
            thing.props.put(does, Some(Value::Text(action.clone())));
        }
    }

    fn validate_option(&self, _: Slot, value: &Value) -> Result<(), Refusal> {
        self.typed_formula(&value.to_string()).map(drop)
    }

    fn reactions(&self, unit: &Unit) -> Vec<(Name, Name)> {
        let own = self.reactions.iter().filter(|reaction| self.has_reaction(unit, reaction));
        own.map(|reaction| (reaction.id.clone(), reaction.name.clone())).collect()
    }

    fn attacks(&self, game: &Game, unit: &Unit, target: &Unit) -> Vec<Action> {
        let mut ids: SmallVec<[&Name; 8]> = SmallVec::new();
        for choice in self.means(&unit.sheet).filter(Choice::is_attack) {
            if !ids.contains(&choice.id) {
                ids.push(choice.id);
            }
        }
        ids.iter().map(|id| attack(game, id, target)).collect()
    }

    fn first_attack(&self, game: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        Some(attack(game, self.means(&unit.sheet).find(Choice::is_attack)?.id, target))
    }

    fn bearings(&self, unit: &Unit, attack: &Action) -> Bearings {
        self.plan((unit.id, &unit.sheet), attack)
            .map(|(it, _)| self.bearings_of(unit, it))
            .unwrap_or_default()
    }

    fn attacks_again(&self, game: &Game) -> bool {
        game.schema().order != Order::Free
    }

    fn exact_endings(
        &self,
        at: (&Game, &Settings),
        unit: UnitId,
        action: &Action,
        budget: &mut Budget,
    ) -> Option<Result<Option<Endings>, Illegal>> {
        Some(self.endings(at, unit, action, budget))
    }
}

impl Hooks for Program {
    fn run(
        &self,
        play: &mut Resolver<'_>,
        unit: UnitId,
        hook: Hook,
        scene: &mut Option<Scene>,
    ) -> Result<(), Illegal> {
        let place = play.game.index_of(unit)?;
        if self.hooks.get(hook).is_none() && play.game.units[place].sheet.conditions.is_empty() {
            return Ok(());
        }
        // Those that it has now, since any that it gains on the way wait for the next time.
        let had: SmallVec<[u16; 8]> =
            SmallVec::from_slice(&play.game.units[place].sheet.conditions);
        let of_conditions = had.into_iter().filter_map(|index| {
            Some((self.conditions.get(usize::from(index))?.hooks.get(hook)?, Some(index)))
        });
        for (block, condition) in
            self.hooks.get(hook).map(|it| (it, None)).into_iter().chain(of_conditions)
        {
            let of = &play.game.units[place];
            if condition.is_none_or(|index| of.sheet.conditions.contains(&index))
                && !self.is_passed_over(block, of, play.game.round())
            {
                let mut machine = Machine::new(self, None, place, play.is_told());
                machine.begin(block);
                let mut run = Run::new(play, &mut machine);
                run.scene = scene.take();
                run.heading =
                    condition.map(|index| (unit, &self.conditions[usize::from(index)].name));
                run.finish()?;
                run.tell_result();
                *scene = run.scene;
            }
        }
        Ok(())
    }

    fn has(&self, hook: Hook) -> bool {
        self.hooks.get(hook).is_some()
    }

    fn reads_round(&self) -> bool {
        self.reads_round
    }
}

impl Run<'_, '_, '_> {
    /// Tells the result of steps that are no action, if they named one.
    fn tell_result(&mut self) {
        if let Some((verdict, text)) = self.result.take() {
            let settled = Settled { on: None, verdict: Some(verdict), text, damage: None };
            self.tell(|| Event::Settled(Box::new(settled)));
        }
    }
}

impl Program {
    /// Whether a hook is all under one test, which fails. That is so for most turns of most units.
    fn is_passed_over(&self, hook: BlockId, unit: &Unit, round: u32) -> bool {
        let (ops, variables) = (&self.blocks[hook].ops, &self.zeros);
        let facts = Facts { program: self, units: [unit; 2], variables, fields: &[], round };
        let in_full = |test: &Test| {
            Eval::new(self, None, round).holds(&test.node, &Scope::alone(Who::unit(unit), None))
        };
        matches!(ops.first(), Some(Op::Unless(test, to))
            if *to >= ops.len() && !test.holds(&facts).map_or_else(|| in_full(test), |it| it.0))
    }

    #[inline]
    pub(super) fn has_reaction(&self, unit: &Unit, reaction: &Reaction) -> bool {
        let is_listed = |stat: Slot| unit.sheet.stats.words(stat).contains(&reaction.id);
        reaction.is_everyones || self.reactions_stat.is_some_and(is_listed)
    }

    fn rest(&self, play: &mut Resolver<'_>, id: UnitId) -> Result<(), Illegal> {
        play.begin_act(id, Act::Rest);
        let schema = Arc::clone(&play.game.system.schema);
        let refills = |pool: &Slot| *pool == self.health || schema.refill(*pool).is_some();
        // One pool's maximum may follow another.
        for pool in self.working_order.iter().copied().filter(refills) {
            let unit = play.game.get(id)?;
            let by = unit.figure(pool).left(0) - unit.left(pool).value;
            if by != 0 {
                play.shift(id, pool, by)?;
            }
            play.game.get_mut(id)?.lost.set(pool, 0);
        }
        Hooks::run(self, play, id, Hook::Rest, &mut None)?;
        play.verdict(Verdict::Success);
        Ok(())
    }

    /// An order or some dice that were typed at a freeform table.
    pub(super) fn typed_formula(&self, text: &str) -> Result<Node, Refusal> {
        const MAX_DICE: u64 = 1_000;
        let (mut findings, wanted) = (Findings::default(), (Setting::Typed, Sort::NUMBER));
        let (node, _) = parse::formula(text, wanted, &self.vocabulary, &mut findings);
        match findings.mistakes.found.first() {
            Some(mistake) => Err(refusal(mistake)),
            None if Load::new(self, &[]).formula(&node).dice > MAX_DICE => {
                Err(Refusal::new(format!("A typed formula rolls at most {MAX_DICE} dice.")))
            }
            None => Ok(node),
        }
    }
}

fn attack(game: &Game, id: &Name, target: &Unit) -> Action {
    let attack = Action::strike(id, target.id);
    match game.schema().order {
        Order::Free => attack.with(Extras { is_free: true, ..Extras::default() }),
        _ => attack,
    }
}

/// A mistake in something that was typed.
fn refusal(Mistake { place, cause, remedy }: &Mistake) -> Refusal {
    let lead = if place.path.is_empty() { String::new() } else { format!("{}: ", place.path) };
    let refusal = Refusal::new(format!("{lead}{cause}"));
    match remedy {
        Remedy::Swap { written, meant } => {
            refusal.with_candidates(written, vec![(meant.clone(), meant.clone())])
        }
        Remedy::Example(_) => refusal,
    }
}
