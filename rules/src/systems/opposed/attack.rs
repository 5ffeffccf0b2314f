//! An attack: one d20 against each defender's, and one roll for damage. And a spell that heals.

use smallvec::SmallVec;

use super::stats::{
    ATTACK, ATTRIBUTE, CHANCE, CLASH, Clash, DEFENCE, HEALS, HP, INFLICTS, SIZE, Size,
};
use super::weapons::Weapon;
use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::action::Action;
use crate::model::event::{Act, Event, Miss, Verdict};
use crate::model::field::Choice;
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::{Cause, Damage, Goal, Healing, Outcome, Roll, RollDice, Title};
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::model::value::Value;
use crate::resolve::Resolver;

const CHANCE_DIE: Role = Role::new("chance");

/// How an attack went against one defender: the damage's multipliers for it, and for the attacker.
struct Exchange {
    at: UnitId,
    to_defender: i64,
    to_attacker: i64,
}

/// An attack whose d20 is rolled.
struct Attack<'a> {
    attacker: &'a Unit,
    weapon: &'a Weapon<'a>,
    action: &'a Action,
    face: u32,
    has_several_targets: bool,
}

pub(super) fn attack(
    play: &mut Resolver<'_>,
    attacker: &Unit,
    weapon: &Weapon<'_>,
    targets: &[UnitId],
    action: &Action,
) -> Result<(), Illegal> {
    let by = attacker.id;
    play.spend_action(by)?;
    let face = play.dice.die(Role::ATTACK.by(by), 20)?;
    play.begin_act(
        by,
        match *targets {
            [only] => Act::Attack(only),
            _ => Act::Volley(targets.to_vec()),
        },
    );
    let attack = Attack { attacker, weapon, action, face, has_several_targets: targets.len() > 1 };
    let mut exchanges: SmallVec<[Exchange; 2]> = SmallVec::new();
    for &at in targets {
        exchanges.push(attack.meet(play, at)?);
    }
    let backfires = exchanges.iter().any(|it| it.to_attacker > 0);
    let best = exchanges.iter().map(|it| it.to_defender).max().unwrap_or(0);
    if best > 0 || backfires {
        attack.deal(play, &exchanges)?;
    }
    play.verdict(match best {
        0 if backfires => Verdict::Fumble,
        0 => Verdict::Miss,
        1 => Verdict::Hit,
        _ => Verdict::Crit,
    });
    let mut hit = exchanges.iter().filter(|it| it.to_defender > 0);
    weapon.thing.map_or(Ok(()), |thing| hit.try_for_each(|it| inflict(play, by, thing, it.at)))
}

impl Attack<'_> {
    /// One defender rolls against it.
    fn meet(&self, play: &mut Resolver<'_>, at: UnitId) -> Result<Exchange, Illegal> {
        let (attacker, defender, attack) = (self.attacker, play.game.get(at)?, self.face);
        let size: Size = defender.sheet.stats.choice(SIZE);
        let (for_size, from_behind) = size.bonuses();
        let (for_size, from_behind) = (
            defender.own(for_size),
            defender.own(if self.action.behind { from_behind } else { 0 }),
        );
        let modifiers = || attacker.modifiers(self.action.modifier);
        let defence = defender.stat(DEFENCE);
        let parts = [attacker.stat(ATTACK), for_size, from_behind, -defence];
        let lead = || parts.into_iter().chain(modifiers().map(|it| it.amount));
        let ahead: i64 = lead().map(|it| it.value).sum();
        let cancel = || Some(Value::Text(Name::new_static(Clash::Cancel.word())));
        let cancels =
            matches!(attack, 1 | 20) && play.settings.house_rule(play.game, CLASH) == cancel();

        let margin = |parry: u32| i64::from(attack) - i64::from(parry) + ahead;
        let outcome = |parry: u32| multipliers(attack, parry, margin(parry) > 0, cancels);
        let parry = play.dice.graded(Role::DEFENCE.by(at), 20, &|parry| {
            let (to_defender, to_attacker) = outcome(parry);
            to_defender * 10 + to_attacker
        })?;
        let (to_defender, to_attacker) = outcome(parry);

        let roll = |unit: UnitId, title: Name, face: u32, added: Vec<Term>| Roll {
            added: Some(added),
            ..Roll::new(unit, Title::Thing(title), RollDice::high_d20(face))
        };
        play.emit(|| {
            let own = [
                attacker.term(ATTACK),
                Term::called(size.word(), for_size),
                Term::called("behind", from_behind),
            ];
            let offence = own.into_iter().chain(modifiers()).collect();
            Roll {
                at: self.has_several_targets.then_some(at),
                ..roll(attacker.id, self.weapon.name.clone(), attack, offence)
            }
        });
        play.emit(|| {
            let added = vec![Term::new(attacker.stat_name(DEFENCE), defence)];
            roll(at, Name::new_static("defence"), parry, added)
        });
        if (to_defender, to_attacker) == (0, 0) {
            play.emit(|| {
                Event::Missed(match attack == parry && matches!(attack, 1 | 20) {
                    true => Some(Miss::NaturalsCancel),
                    false => {
                        (margin(parry) == 0).then_some(Miss::Tie(lead().sum::<Number>().sources))
                    }
                })
            });
        }
        Ok(Exchange { at, to_defender, to_attacker })
    }

    /// Rolls the damage once, and deals it to each unit that an exchange has turned it on.
    fn deal(&self, play: &mut Resolver<'_>, exchanges: &[Exchange]) -> Result<(), Illegal> {
        let (attacker, weapon, by) = (self.attacker, self.weapon, self.attacker.id);
        let dice = play.throw_own(by, Role::DAMAGE.by(by), weapon.dice)?;
        let bonus =
            if weapon.is_harmless() { attacker.own(0) } else { attacker.stat(weapon.attribute) };
        let base: Number = (dice.total + bonus).at_least(0);
        let hits = exchanges.iter().map(|it| (it.at, Cause::Hit, it.to_defender));
        let backfire = (by, Cause::Backfire, exchanges.iter().map(|it| it.to_attacker).sum());
        for (on, cause, times) in hits.chain([backfire]).filter(|(.., times)| *times > 0) {
            play.emit(|| Damage {
                added: vec![Term::new(attacker.stat_name(weapon.attribute), bonus)],
                times: (times, None),
                force: base * times,
                amount: base * times,
                ..Damage::new(on, cause, dice.clone())
            });
            play.wound(on, base.value * times)?;
            if on != by {
                play.record_hit(by, on, base.value * times)?;
            }
        }
        Ok(())
    }
}

/// Casts a spell that heals, with one roll for all its targets. Outside a fight it takes no turn.
pub(super) fn mend(
    play: &mut Resolver<'_>,
    caster: &Unit,
    weapon: &Weapon<'_>,
    targets: &[UnitId],
) -> Result<(), Illegal> {
    let by = caster.id;
    let Some((spell, dice)) = weapon.thing.and_then(|it| Some((it, it.props.dice(HEALS)?))) else {
        return Ok(());
    };
    if play.game.is_running() {
        play.spend_action(by)?;
    }
    let mut throw = play.amount(Some(by), Role::HEALING.by(by), dice)?;
    let bonus = spell.props.has(ATTRIBUTE).then(|| caster.term(weapon.attribute));
    let bonus = bonus.filter(|it| it.amount.value != 0);
    if let Some(Term { name, amount }) = &bonus {
        throw.total = (throw.total + *amount).at_least(0);
        throw.credits.push(smol_str::format_smolstr!("{:+} {name}", amount.value));
    }
    for &on in targets {
        play.begin_act(by, Act::Cast(spell.name.clone(), on));
        play.verdict(Verdict::Success);
        play.restore(on, HP, throw.total.value)?;
        let amount = || Some((throw.clone(), caster.stat_name(HP).clone()));
        play.emit(|| Healing { on, cause: None, amount: amount(), charges: None });
        inflict(play, by, spell, on)?;
    }
    Ok(())
}

/// Leaves a weapon's effect on a unit that still stands. Only a chance below 100 takes a die.
fn inflict(play: &mut Resolver<'_>, by: UnitId, weapon: &Thing, on: UnitId) -> Result<(), Illegal> {
    let Some(effect) = INFLICTS.of(weapon)? else { return Ok(()) };
    if play.game.get(on)?.is_out() {
        return Ok(());
    }
    let chance = Number::of(by, weapon.props.number(CHANCE));
    if chance.value < 100 {
        let succeeds = |face: u32| i64::from(face) <= chance.value;
        let role = CHANCE_DIE.by(by);
        let face = play.dice.graded(role, 100, &|face| succeeds(face).into())?;
        let word = if succeeds(face) { effect.name.clone() } else { Name::new_static("none") };
        play.emit(|| Roll {
            goal: Some(Goal::new(None, chance)),
            result: Some(Outcome { word, ..Outcome::success(succeeds(face)) }),
            ..Roll::new(
                by,
                Title::Step("Effect"),
                RollDice::One { sides: 100, face, natural: None },
            )
        });
        if !succeeds(face) {
            return Ok(());
        }
    }
    play.afflict(on, effect)
}

/// The damage's multipliers for the defender and for the attacker. Naturals override the totals.
fn multipliers(attack: u32, parry: u32, is_higher: bool, cancels: bool) -> (i64, i64) {
    match (attack, parry) {
        (20, 20) | (1, 1) if cancels => (0, 0),
        (20, 20) | (1, 1) => (2, 1),
        (20, 1) => (4, 0),
        (1, 20) => (0, 2),
        (20, _) | (_, 1) => (2, 0),
        (1, _) | (_, 20) => (0, 1),
        _ => (is_higher.into(), 0),
    }
}
