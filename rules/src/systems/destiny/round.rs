//! Playing what the heroes declared: a contest of speed against each foe that was named.

use std::cmp::{Ordering, Reverse};

use volley_dice::Expr;

use super::SPEED;
use super::abilities::{self, ADDS_SPEED, Ability, Moment, SLOWS, SPEED_DICE, Type};
use crate::text::bonus;
use crate::{Action, Line, Play, Refusal, Role, Side, Tone, Unit, UnitId, Verb};

/// The speed dice of the attackers after the first, so that an amendment leaves them theirs.
const TEAM: Role = Role::new("team");
const REROLL: Role = Role::new("reroll");
const SPEED_DICE_AT_FIRST: i64 = 2;

/// A round in play, with the declared abilities whose moment has not come.
pub(super) struct Round<'r, 'p> {
    pub(super) play: &'r mut Play<'p>,
    pending: Vec<Pending>,
}

struct Pending {
    ability: Ability,
    owner: UnitId,
    /// The hero whom it helps. `None` is whichever first has its moment.
    helps: Option<UnitId>,
}

/// An attacker's side of a contest.
struct Contender {
    id: UnitId,
    lead: bool,
    total: i64,
    /// Each die, where one of them may be rerolled.
    faces: Vec<u32>,
}

/// Plays a contest for each foe that a standing hero named, in the heroes' order of arrival.
pub(super) fn play_declarations(play: &mut Play<'_>) -> Result<(), Refusal> {
    let heroes = play.ids(|unit| unit.side == Side::Players && unit.is_active());
    let mut pending: Vec<Pending> = Vec::new();
    let mut contests: Vec<(UnitId, Vec<(UnitId, Action)>)> = Vec::new();
    for &id in &heroes {
        let hero = play.game.unit(id)?;
        let Some(action) = &hero.round.declared else { continue };
        pending.extend(Pending::declared(hero, action));
        for foe in action.targets() {
            match contests.iter_mut().find(|(named, _)| *named == foe) {
                Some((_, attackers)) => attackers.push((id, action.clone())),
                None => contests.push((foe, vec![(id, action.clone())])),
            }
        }
    }

    let mut round = Round { play, pending };
    for (foe, mut attackers) in contests {
        let game = &round.play.game;
        attackers.retain(|(id, _)| game.unit(*id).is_ok_and(Unit::is_active));
        let names = attackers.iter().map(|(id, _)| Ok(game.unit(*id)?.name()));
        let names = names.collect::<Result<Vec<&str>, Refusal>>()?.join(" and ");
        match game.unit(foe) {
            _ if attackers.is_empty() || round.play.is_decided() => {}
            Ok(unit) if unit.is_active() && unit.side == Side::Enemies => {
                if heroes.len() > 1 {
                    round.play.heading(format!("{names} against {}", unit.name));
                }
                round.contest(foe, &attackers)?;
            }
            _ => round.play.say(format!("The foe of {names} is no longer in the fight.")),
        }
    }
    Ok(())
}

impl Pending {
    fn declared(hero: &Unit, action: &Action) -> Vec<Self> {
        let pending = action.using.iter().filter_map(|usage| {
            let ability = abilities::find(hero, &usage.id)?;
            // Only a loss can befall a supporter, so any other modifier is for an attacker.
            let is_own = action.verb != Verb::Support || ability.moment == Moment::Loss;
            let helps = usage.on.or(is_own.then_some(hero.id));
            Some(Self { ability, owner: hero.id, helps })
        });
        pending.collect()
    }

    fn is_for(&self, hero: UnitId, moment: Moment) -> bool {
        self.ability.moment == moment && self.helps.is_none_or(|helped| helped == hero)
    }
}

impl Round<'_, '_> {
    /// Spends the first ability that is waiting for this moment of `hero`'s and passes `test`.
    fn take_one(
        &mut self,
        hero: UnitId,
        moment: Moment,
        test: impl Fn(&Ability) -> bool,
    ) -> Result<Option<Ability>, Refusal> {
        let is_due = |it: &Pending| {
            let payable =
                self.play.game.unit(it.owner).is_ok_and(|owner| it.ability.is_affordable(owner));
            it.is_for(hero, moment) && test(&it.ability) && payable
        };
        let Some(index) = self.pending.iter().position(is_due) else { return Ok(None) };
        let Pending { ability, owner, .. } = self.pending.remove(index);
        ability.spend(self.play.game.unit_mut(owner)?);
        if ability.is(Type::Combat) {
            self.pending.retain(|it| it.owner != owner || !it.ability.is(Type::Combat));
        }
        self.pay_for(&ability, owner)?;
        Ok(Some(ability))
    }

    /// Spends every ability that is waiting for this moment of `hero`'s and passes `test`.
    pub(super) fn take(
        &mut self,
        hero: UnitId,
        moment: Moment,
        test: impl Fn(&Ability) -> bool,
    ) -> Result<Vec<Ability>, Refusal> {
        std::iter::from_fn(|| self.take_one(hero, moment, &test).transpose()).collect()
    }

    /// Whether an ability made the hero's damage dice sixes, and which.
    pub(super) fn take_sixes(&mut self, hero: UnitId) -> Result<Option<Ability>, Refusal> {
        self.take_one(hero, Moment::DamageDice, |_| true)
    }

    fn contest(&mut self, foe: UnitId, attackers: &[(UnitId, Action)]) -> Result<(), Refusal> {
        let (mut heroes, mut played) = (Vec::new(), Vec::new());
        for (id, action) in attackers {
            let abilities = self.take(*id, Moment::Speed, |_| true)?;
            let role = if heroes.is_empty() { Role::ATTACK } else { TEAM };
            heroes.push(self.hero_speed(*id, role, action, &abilities)?);
            played.extend(abilities);
        }
        let to_beat = self.foe_speed(foe, &played)?;
        self.reroll(&mut heroes, to_beat)?;

        // Of equals, the minimum is the first to arrive.
        let Some(top) = heroes.iter().min_by_key(|hero| Reverse((hero.total, hero.lead))) else {
            return Ok(());
        };
        match top.total.cmp(&to_beat) {
            Ordering::Greater => {
                self.play.tone(Tone::Success);
                self.hero_strikes(top.id, foe)
            }
            Ordering::Less => {
                self.play.tone(Tone::Failure);
                self.foe_strikes(foe)
            }
            Ordering::Equal => {
                self.play.say(Line::new().strong("A stand-off").text(": no one strikes."));
                Ok(())
            }
        }
    }

    fn hero_speed(
        &mut self,
        id: UnitId,
        role: Role,
        action: &Action,
        played: &[Ability],
    ) -> Result<Contender, Refusal> {
        let count = SPEED_DICE_AT_FIRST + abilities::sum(played, &SPEED_DICE);
        let mut faces: Vec<u32> = Vec::new();
        let (rolled, shown) = if self.pending.iter().any(|it| it.is_for(id, Moment::Setback)) {
            for _ in 0..count {
                faces.push(self.play.dice.die(role, 6)?);
            }
            (faces.iter().sum::<u32>().into(), format!("{count}d6 {faces:?}").into())
        } else {
            self.roll(role, count)?
        };

        let hero = self.play.game.unit(id)?;
        let speed = hero.number(&SPEED);
        let total = rolled + speed + abilities::sum(played, &ADDS_SPEED) + action.modifier;
        let added =
            abilities::bonuses(played, &ADDS_SPEED, 1).then(bonus(action.modifier, "modifier"));
        let sum = bonus(speed, SPEED.name).then(added.clone()).text(" = ").strong(total);
        let line = Line::new().strong(&hero.name).text(" ").then(shown);
        self.play
            .say(line.text(abilities::credits(played, &SPEED_DICE)).then(hero.veil(sum, added)));
        Ok(Contender { id, lead: action.lead, total, faces })
    }

    fn foe_speed(&mut self, id: UnitId, played: &[Ability]) -> Result<i64, Refusal> {
        let count = SPEED_DICE_AT_FIRST - abilities::sum(played, &SLOWS);
        let (rolled, shown) = self.roll(Role::DEFENCE, count)?;
        let foe = self.play.game.unit(id)?;
        let total = rolled + foe.number(&SPEED);
        let sum = bonus(foe.number(&SPEED), SPEED.name).text(" = ").strong(total);
        let line = Line::new().strong(&foe.name).text(" ").then(shown);
        self.play.say(line.text(abilities::credits(played, &SLOWS)).then(foe.veil(sum, "")));
        Ok(total)
    }

    /// Rerolls the heroes' lowest dice, an ability at a time, until the round is won.
    fn reroll(&mut self, heroes: &mut [Contender], to_beat: i64) -> Result<(), Refusal> {
        let mut won = heroes.iter().any(|hero| hero.total > to_beat);
        for hero in heroes {
            while !won
                && let Some(lowest) = hero.faces.iter_mut().min()
                && let Some(ability) = self.take_one(hero.id, Moment::Setback, |_| true)?
            {
                let new = self.play.dice.die(REROLL, 6)?;
                let old = std::mem::replace(lowest, new);
                hero.total += i64::from(new) - i64::from(old);
                won = hero.total > to_beat;
                let unit = self.play.game.unit(hero.id)?;
                let line = Line::new().strong(ability.name());
                let line = line.text(format!(": {} rerolls [{old}] → [{new}]", unit.name));
                self.play.say(line.then(unit.veil(Line::from(" = ").strong(hero.total), "")));
            }
        }
        Ok(())
    }

    /// The sum of some d6, and how they are shown.
    pub(super) fn roll(&mut self, role: Role, count: i64) -> Result<(i64, Line), Refusal> {
        match u32::try_from(count) {
            Ok(count) if count > 0 => self.play.dice.total(role, &Expr::dice(count, 6)),
            _ => Ok((0, "no dice".into())),
        }
    }
}
