//! A file's actions: which a unit has, whether one is legal, and taking it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::code::Roll;
use super::eval::{Eval, Scope, Who};
use super::gear::Gear;
use super::machine::{Change, Machine};
use super::price::{Price, shortfall};
use super::program::{ActionCode, Program};
use super::run::Run;
use super::value::Val;
use super::vocabulary::{GOAL, MOD, STAT, STAT_NAME, option_slot, spelt};
use crate::ids::Name;
use crate::model::action::{Action, Aim, Extras, Means, Strike, Verb};
use crate::model::deed::{Doing, Settled};
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::number::{Number, Sources, Term};
use crate::model::phrase::{Blank, Illegal, illegal};
use crate::model::rulebook::{Refill, Targeting};
use crate::model::schema::Order;
use crate::model::sheet::Sheet;
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::{Ids, Resolver, movement};
use crate::{Names, UnitId};

/// Some gear or an action that a unit has, as commands need to know it.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    /// The word that is typed.
    pub id: String,
    /// Its name in full.
    pub name: String,
    /// Whether it is gear.
    pub is_gear: bool,
    /// Whether it is an attack when it names a foe.
    pub is_for_foes: bool,
    /// Whether it may name its user or an ally.
    pub is_for_friends: bool,
    /// The most targets that it may name.
    pub targets: usize,
    /// Whether it must name one.
    pub needs_target: bool,
    /// Whether it reads a stat that the line names.
    pub takes_stat: bool,
    /// Whether it can be taken when it is not its unit's turn.
    is_free: bool,
}

/// One thing that a unit can do.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) id: &'a Name,
    pub(super) name: &'a Name,
    pub(super) code: &'a ActionCode,
    pub(super) gear: Option<&'a Gear>,
}

impl Choice<'_> {
    pub(super) fn is_attack(&self) -> bool {
        matches!(self.code.target, Some(Targeting::Foe | Targeting::Any))
    }

    /// What it costs, if that is always the same and it needs nothing else.
    fn fixed_price(&self, program: &Program) -> Option<&Price> {
        program.fixed(self.gear?).price.as_ref()
    }

    fn price(&self, eval: &mut Eval<'_>, at: &Scope<'_>) -> Price {
        eval.price([&self.code.cost].into_iter().chain(self.gear.map(|gear| &gear.cost)), at)
    }
}

impl Deed {
    /// The action of doing it to `targets`, with what else was typed.
    pub fn action(&self, game: &Game, unit: &Unit, targets: &[UnitId], extras: Extras) -> Action {
        let is_foe = |id: &UnitId| game.get(*id).is_ok_and(|target| target.side != unit.side);
        let verb = match self.is_for_foes && targets.iter().any(is_foe) {
            true => {
                Verb::Attack(targets.iter().map(|it| Strike::new(Some(&self.id), *it)).collect())
            }
            false => Verb::Do(self.id.clone(), targets.to_vec()),
        };
        let is_free = self.is_free || game.schema().order == Order::Free;
        Action::new(verb).with(Extras { is_free, ..extras })
    }
}

impl Program {
    /// What a sheet's unit can do: with its gear, in the order carried, and then without.
    pub(super) fn means<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = Choice<'a>> {
        let with_gear = sheet.held.iter().filter_map(|held| {
            let (thing, gear) = (&held.thing, self.gear(&held.thing)?);
            let code = &self.actions[gear.action?];
            Some(Choice { id: &thing.id, name: &thing.name, code, gear: Some(gear) })
        });
        let bare = self.actions.iter().filter(|code| !code.is_through_gear);
        with_gear.chain(bare.map(|code| Choice {
            id: &code.id,
            name: &code.name,
            code,
            gear: None,
        }))
    }

    pub(crate) fn deeds(&self, unit: &Unit) -> Vec<Deed> {
        let mut deeds: Vec<Deed> = Vec::new();
        for means in self.means(&unit.sheet) {
            let (code, is_new) = (means.code, deeds.iter().all(|deed| deed.id != *means.id));
            let costs =
                !code.cost.is_empty() || means.gear.is_some_and(|gear| !gear.cost.is_empty());
            deeds.extend(is_new.then(|| Deed {
                id: means.id.to_string(),
                name: means.name.to_string(),
                is_gear: means.gear.is_some(),
                is_for_foes: means.is_attack(),
                is_for_friends: matches!(code.target, Some(Targeting::Ally | Targeting::Any)),
                targets: code.target.map_or(0, |_| code.targets),
                needs_target: code.target.is_some_and(|it| it != Targeting::Optional),
                takes_stat: code.reads_stat,
                is_free: code.target.is_none()
                    && !costs
                    && code.ends_turn.node.constant() == Some(0),
            }));
        }
        deeds
    }

    /// The action that a weapon does, where no one has said.
    pub(crate) fn weapon_action(&self) -> Option<&Name> {
        let attacks = || self.actions.iter().filter(|it| it.target == Some(Targeting::Foe));
        attacks().find(|it| it.is_through_gear).or_else(|| attacks().next()).map(|it| &it.id)
    }

    /// The actions that only gear does.
    pub(crate) fn gear_actions(&self) -> Names<usize> {
        let actions = self.actions.iter().filter(|code| code.is_through_gear);
        Names::numbered("action", actions.map(|code| code.id.as_str()))
    }

    pub(super) fn arms_of(&self, unit: &Unit) -> Vec<Means> {
        let mut arms: Vec<Means> = Vec::new();
        for means in self.means(&unit.sheet) {
            let aim = match means.code.target {
                Some(Targeting::Foe | Targeting::Any) => Aim::Foe,
                Some(Targeting::Ally) => Aim::Friend,
                None | Some(Targeting::Optional) => Aim::Oneself,
            };
            if arms.iter().all(|arm| arm.id != *means.id) {
                let range = self.reach(unit, &means);
                arms.push(Means { id: means.id.clone(), name: means.name.clone(), aim, range });
            }
        }
        arms.sort_by_key(|arm| arm.aim != Aim::Foe);
        arms
    }

    fn reach(&self, unit: &Unit, means: &Choice<'_>) -> Option<f64> {
        let (range, at) = (self.range(means.gear?)?, Scope::alone(Who::unit(unit), means.gear));
        Some(Eval::new(self, None, unit.round.number).value(range, &at).to_f64())
    }

    /// What an action is done with, and to whom.
    #[inline]
    pub(super) fn plan<'a>(
        &'a self,
        (unit, sheet): (UnitId, &'a Sheet),
        action: &Action,
    ) -> Result<(Choice<'a>, Ids), Illegal> {
        let (id, targets): (Option<&str>, Ids) = match &action.verb {
            Verb::Attack(strikes) => {
                let id = strikes.first().and_then(|strike| strike.arm.as_deref());
                if strikes.iter().skip(1).any(|strike| strike.arm.as_deref() != id) {
                    illegal!("An action is done with one thing, whatever its targets.");
                }
                let mut targets = Ids::new();
                strikes.iter().for_each(|strike| targets.push(strike.target));
                (id, targets)
            }
            Verb::Do(id, targets) => (Some(id), targets.iter().copied().collect()),
            _ => (None, Ids::new()),
        };
        let is_attack = matches!(action.verb, Verb::Attack(_));
        let fits =
            |it: &Choice<'_>| id.is_none_or(|id| it.id == id) && (it.is_attack() || !is_attack);
        match self.means(sheet).find(fits) {
            Some(means) => Ok((means, targets)),
            None => illegal!("{} has no {}.", unit, Blank::Word(id.unwrap_or("attack").into())),
        }
    }

    /// The roll that sets `goal`, if dice were typed for it.
    pub(super) fn typed_roll(&self, action: &Action) -> Result<Option<Roll>, Illegal> {
        let Some(dice) = action.extras.as_ref().and_then(|extras| extras.dice.as_ref()) else {
            return Ok(None);
        };
        let (name, formula) = (Name::new_static("roll"), self.typed_formula(dice)?);
        Ok(Some(Roll { variable: GOAL, name, formula }))
    }

    pub(super) fn check_deed(
        &self,
        game: &Game,
        unit: &Unit,
        action: &Action,
    ) -> Result<(), Illegal> {
        let (means, targets) = self.plan((unit.id, &unit.sheet), action)?;
        let (code, name) = (means.code, means.name);
        match (code.target, targets.len()) {
            (None, 1..) => illegal!("{} takes no target.", name),
            (Some(Targeting::Optional), 0) => {}
            (Some(_), 0) => illegal!("{} needs a target.", name),
            (_, count) if count > code.targets => {
                let most = Blank::Counted(Number::open(code.targets as i64), "target");
                illegal!("{} takes {} at most.", name, most);
            }
            _ => {}
        }
        let mut machine;
        let variables = if is_bare(unit, action) {
            &self.untyped
        } else {
            self.typed_roll(action)?;
            machine = Machine::new(self, means.gear, 0, false);
            machine.take_typed(unit, &means, action)?;
            &machine.variables
        };
        let mut eval = Eval::new(self, Some(variables), game.round());
        let (me, range) = (Who::unit(unit), unit.position.and_then(|_| self.reach(unit, &means)));
        let mut scopes: SmallVec<[Scope<'_>; 1]> = SmallVec::new();
        for (index, id) in targets.iter().enumerate() {
            let target = if *id == unit.id { unit } else { game.on_field(*id)? };
            match (code.target, target.side == unit.side) {
                _ if targets[..index].contains(id) => illegal!("{} is named twice.", target),
                _ if target.is_out() => illegal!("{} is already {}.", target, &game.schema().out),
                (Some(Targeting::Foe), true) => {
                    illegal!("{} is used on foes, and {} is not one.", name, target)
                }
                (Some(Targeting::Ally), false) => {
                    illegal!("{} is used on allies, and {} is not one.", name, target)
                }
                (_, false) if !action.begins_fight() && game.schema().order != Order::Free => {
                    game.check_running()?
                }
                _ => {}
            }
            movement::check_range(unit, target, name, range)?;
            let them = Who::unit(target);
            scopes.push(Scope { them, aim: them, ..Scope::alone(me, means.gear) });
        }
        scopes.extend(targets.is_empty().then(|| Scope::alone(me, means.gear)));
        if means.fixed_price(self).is_some_and(|price| shortfall(unit, price).is_none()) {
            return Ok(());
        }
        if code.needs.as_ref().is_some_and(|needs| scopes.iter().any(|at| !eval.holds(needs, at))) {
            let rule = self.book.actions.iter().zip(&self.actions).find(|(_, it)| it.id == code.id);
            match rule.map(|(written, _)| (&written.rule.needs.text, &written.rule.unless)) {
                Some((needs, why)) if why.is_empty() => {
                    illegal!("{} cannot be used now. It needs: {}.", name, &Name::new(needs))
                }
                rule => {
                    let why = rule.map(|(_, why)| Name::new(why)).unwrap_or_default();
                    illegal!("{} cannot be used now. {}", name, &why)
                }
            }
        }
        if let Some((pool, value)) = shortfall(unit, &means.price(&mut eval, &scopes[0])) {
            if unit.schema().is_quiet(pool) {
                illegal!("{} cannot use {} again yet.", unit, name);
            }
            // It may have been worked out from the stats of a hidden target.
            eval.is_told = true;
            let (_, sources) = eval.sourced(|eval| means.price(eval, &scopes[0]));
            let (cost, left) = (Number { value, sources }.chosen_by(unit.id), unit.left(pool));
            illegal!(
                "{} costs {} {}, and {} has {}.",
                name,
                cost,
                unit.stat_name(pool),
                unit,
                left
            );
        }
        Ok(())
    }

    /// The change that pays for an action, whose machine is aimed at its first target.
    pub(super) fn payment(machine: &mut Machine<'_>, means: &Choice<'_>, game: &Game) -> Change {
        let fixed = means.fixed_price(machine.program).map(|price| Price::from_slice(price));
        let price = fixed.unwrap_or_else(|| machine.read(game, |eval, at| means.price(eval, at)));
        Change::Pay(machine.holder, price)
    }

    pub(super) fn take(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        let place = play.game.index_of(actor)?;
        // Its gear must outlast whatever its steps do to its sheet.
        let sheet = Arc::clone(&play.game.units[place].sheet);
        let (means, targets) = self.plan((actor, &sheet), action)?;
        let first_aim = play.game.index_of(targets.first().copied().unwrap_or(actor))?;
        let mut machine = Machine::new(self, means.gear, place, play.is_told());
        machine.take_typed(&play.game.units[place], &means, action)?;
        machine.aim = first_aim;
        let mut run = Run::new(play, &mut machine);
        run.play.begin(|| {
            let stat =
                action.extras.as_ref().and_then(|extras| extras.stat.as_deref()).map(Name::new);
            let stat = stat.filter(|_| means.code.reads_stat);
            let doing = Doing {
                name: means.name.clone(),
                stat,
                targets: targets.to_vec(),
                is_attack: means.is_attack(),
            };
            Scene::Unit(actor, Act::Deed(Box::new(doing)))
        });
        let payment = Self::payment(run.machine, &means, run.play.game);
        self.apply(run.play, &payment)?;

        let health = |play: &Resolver<'_>| play.game.units[first_aim].health().0;
        let before = run.play.wants_blows().then(|| health(run.play));
        if action.extras.is_some() {
            self.typed_roll(action)?.iter().try_for_each(|roll| run.roll(roll))?;
        }
        let has_stopped = means.code.first.map_or(Ok(false), |first| {
            run.machine.begin(first);
            run.finish()
        })?;
        let opening =
            (targets.len() > 1).then(|| (run.machine.variables.clone(), run.result.clone()));
        for index in 0..if has_stopped { 1 } else { targets.len().max(1) } {
            let on = targets.get(index).copied();
            if let Some((on, (variables, result))) =
                on.zip(opening.as_ref()).filter(|_| !has_stopped)
            {
                (run.machine.variables, run.result) = (variables.clone(), result.clone());
                run.machine.aim = run.play.game.index_of(on)?;
                run.play.emit(|| Event::Aimed(on));
            }
            if !has_stopped {
                run.machine.begin(means.code.steps);
                run.finish()?;
            }
            let lost = before.filter(|_| index == 0).map(|it| (it - health(run.play)).max(0));
            Self::settle_target(&mut run, means.code, on, lost);
        }
        let Run { play, machine, .. } = &mut run;
        if play.game.get(actor)?.is_up() && machine.holds(play.game, &means.code.ends_turn) {
            play.end_turn(actor)?;
        }
        if !play.game.is_running() || play.game.schema().order == Order::Free {
            play.refill_quietly(actor, |refill| refill <= Refill::Round)?;
        }
        Ok(())
    }

    /// Notes how an action went for a target. `lost` is the health that the first has lost.
    fn settle_target(
        run: &mut Run<'_, '_, '_>,
        code: &ActionCode,
        on: Option<UnitId>,
        lost: Option<i64>,
    ) {
        let ((verdict, text), damage) = (run.result.take().unzip(), run.damage.take());
        let (holder, aim) = (run.machine.holder, run.machine.aim);
        if let Some((on, damage)) = on.zip(lost) {
            run.play.record_blow(on, damage, code.is_hit(verdict, damage));
        }
        if run.play.game.units[holder].side != run.play.game.units[aim].side {
            let dealt = &mut run.play.game.units[holder].fight.dealt;
            *dealt = dealt.saturating_add(damage.unwrap_or_default().value);
        }
        let text = text.unwrap_or_default();
        run.play.emit(|| Event::Settled(Box::new(Settled { on, verdict, text, damage })));
    }
}

impl Machine<'_> {
    /// Puts what was typed with an action in its variables.
    #[inline]
    pub(super) fn take_typed(
        &mut self,
        unit: &Unit,
        means: &Choice<'_>,
        action: &Action,
    ) -> Result<(), Illegal> {
        if is_bare(unit, action) && !self.is_told() {
            self.set(STAT_NAME, self.program.untyped.values[STAT_NAME], Sources::Nobody);
            return Ok(());
        }
        let book = &self.program.book;
        let modifier =
            match unit.sheet.effects.is_empty() || means.code.target == Some(Targeting::Ally) {
                true => Number::open(action.modifier),
                false => unit.modifiers(action.modifier).map(|Term { amount, .. }| amount).sum(),
            };
        self.set(MOD, Val::whole(modifier.value), modifier.sources);
        let extras = action.extras.as_deref();
        let stat = extras.and_then(|extras| extras.stat.as_deref());
        self.set_word(STAT_NAME, stat.unwrap_or("none"));
        if let Some(stat) = stat {
            let Some(value) = unit.number_named(stat) else {
                illegal!("{} has no number called {}.", unit, Blank::Word(stat.into()));
            };
            self.set(STAT, Val::whole(value), Sources::of(unit.id));
        }
        self.set(GOAL, Val::whole(extras.and_then(|it| it.goal).unwrap_or(0)), Sources::Nobody);
        for typed in extras.iter().flat_map(|extras| &extras.options) {
            let Some(index) = book.options.iter().position(|it| spelt(&it.text) == spelt(typed))
            else {
                illegal!("“{}” has no meaning in {}.", Blank::Word(typed.into()), &book.title);
            };
            self.set(option_slot(index), Val::whole(1), Sources::Nobody);
        }
        Ok(())
    }
}

/// Whether nothing is added to an action, by its line or by its unit's effects.
fn is_bare(unit: &Unit, action: &Action) -> bool {
    let has_no_bonus = unit.sheet.effects.iter().all(|effect| effect.rolls == 0);
    action.extras.is_none() && action.modifier == 0 && has_no_bonus
}

impl ActionCode {
    /// Whether it counts as a hit, for its odds.
    pub(super) fn is_hit(&self, verdict: Option<Verdict>, lost: i64) -> bool {
        matches!(verdict, Some(Verdict::Hit | Verdict::Crit)) || lost > 0 && !self.names_hits
    }
}
