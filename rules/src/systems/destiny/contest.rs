//! Playing what the heroes declared: a contest of speed against each foe that was named.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use super::abilities::{self, ADDS_SPEED, Ability, Moment, SLOWS, SPEED_DICE};
use super::round::{Origin, Pending, Round};
use super::stats::SPEED;
use super::{book, declare, passives};
use crate::UnitId;
use crate::dice::{Faces, Role};
use crate::model::action::Action;
use crate::model::event::{Event, Scene, Verdict};
use crate::model::number::{Number, Sources, Term};
use crate::model::phrase::{Blank, Illegal, phrase};
use crate::model::roll::{Roll, RollDice, Throw, Title};
use crate::model::unit::{Side, Unit};
use crate::resolve::Resolver;

/// The speed dice of the attackers after the first, so that an amendment leaves them theirs.
const TEAM: Role = Role::new("team");
const REROLL: Role = Role::new("reroll");
const SPEED_DICE_AT_FIRST: i64 = 2;

/// A hero, with the attack that it declared.
type Attacker = (UnitId, Arc<Action>);

/// An attacker's side of a contest.
struct Contender {
    id: UnitId,
    lead: bool,
    total: Number,
    /// Each die, where one of them may be rerolled.
    faces: Vec<u32>,
    /// Whose stats decided how many dice there are.
    dice: Sources,
}

/// Plays the round that the heroes have declared, and then its passives.
pub(super) fn play_round(play: &mut Resolver<'_>) -> Result<(), Illegal> {
    let heroes = play.game.ids(|unit| unit.side == Side::Players && unit.is_active());
    let is_hurt = |unit: &Unit| unit.health().0 < unit.health().1;
    let hurt = play.game.ids(|unit| heroes.contains(&unit.id) && is_hurt(unit));
    // No one reads the reminders of a round that is only weighed or simulated.
    let is_read = play.dice.reactions().is_some();
    let reminders = if is_read { book::reminders(play) } else { Vec::new() };
    let mut round = Round { play, pending: Vec::new(), in_hand: Vec::new() };
    round.open_hands(&heroes)?;
    for lasting in abilities::lasting(round.play.game, &heroes) {
        match lasting.ability.moment {
            Moment::Declaration if !lasting.is_new => {
                declare::heal(round.play, &lasting.ability, lasting.helps)?;
            }
            _ => round.pending.push(lasting.into()),
        }
    }
    round.play_declarations(&heroes)?;
    reminders.into_iter().for_each(|reminder| round.play.emit(|| reminder));
    if !round.play.is_decided() {
        passives::apply(round.play)?;
    }
    round.offer_healing(&hurt);
    Ok(())
}

impl Round<'_, '_> {
    /// Plays a contest for each foe that a standing hero named, in the heroes' order of arrival.
    fn play_declarations(&mut self, heroes: &[UnitId]) -> Result<(), Illegal> {
        let mut contests: Vec<(UnitId, Vec<Attacker>)> = Vec::new();
        let mut declared: Vec<Pending> = Vec::new();
        for &id in heroes {
            let hero = self.play.game.get(id)?;
            let Some(action) = &hero.round.declared else { continue };
            declared.extend(Pending::declared(hero, action));
            for foe in action.targets() {
                match contests.iter_mut().find(|(named, _)| *named == foe) {
                    Some((_, attackers)) => attackers.push((id, Arc::clone(action))),
                    None => contests.push((foe, vec![(id, Arc::clone(action))])),
                }
            }
        }
        // What was declared before the dice has its moment before what follows them.
        self.pending.extend(declared);
        self.pending
            .sort_by_key(|it| (it.origin == Origin::Reaction, it.origin == Origin::Declared));
        if contests.is_empty() {
            return self.unopposed(heroes);
        }

        for (foe, mut attackers) in contests {
            let game = &self.play.game;
            attackers.retain(|(id, _)| game.get(*id).is_ok_and(Unit::is_active));
            if attackers.is_empty() || self.play.is_decided() {
                continue;
            }
            let ids = || attackers.iter().map(|(id, _)| *id).collect::<Vec<UnitId>>();
            if !game.get(foe).is_ok_and(|unit| unit.is_active() && unit.side == Side::Enemies) {
                let gone =
                    || phrase!("The foe of {} is no longer in the fight.", Blank::Units(ids()));
                self.play.emit(|| Event::remark(gone()));
                continue;
            }
            if heroes.len() > 1 {
                self.play.begin(|| Scene::Contest(ids(), foe));
            }
            self.contest(foe, &attackers)?;
        }
        Ok(())
    }

    /// With no hero attacking, the first foe standing wins the round.
    fn unopposed(&mut self, heroes: &[UnitId]) -> Result<(), Illegal> {
        let is_foe = |unit: &&Unit| unit.side == Side::Enemies && unit.is_active();
        let first = self.play.game.units.iter().find(is_foe).map(Unit::id);
        let Some(foe) = first.filter(|_| !heroes.is_empty()) else { return Ok(()) };
        self.play.begin(|| Scene::Contest(heroes.to_vec(), foe));
        self.play.emit(|| Event::remark(phrase!("No hero attacks, so {} wins the round.", foe)));
        self.play.verdict(Verdict::Failure);
        self.foe_strikes(foe)
    }

    fn contest(&mut self, foe: UnitId, attackers: &[Attacker]) -> Result<(), Illegal> {
        let (mut heroes, mut played) = (Vec::new(), Vec::new());
        let rival = self.play.game.get(foe)?.clone();
        for (id, action) in attackers {
            let abilities = self.take(*id, Moment::Speed, |it| it.works_on(&rival))?;
            let role = if heroes.is_empty() { Role::ATTACK } else { TEAM };
            heroes.push(self.hero_speed(*id, role.by(*id), action, &abilities)?);
            played.extend(abilities);
        }
        let count = Number::open(SPEED_DICE_AT_FIRST) - abilities::dice(&played, SLOWS);
        let dice = self.roll(Role::DEFENCE.by(foe), count)?;
        let dice = Throw { credits: abilities::credits(&played, SLOWS), ..dice };
        let modifiers = self.play.game.get(foe)?.modifiers(0).filter(|it| it.amount.value != 0);
        let to_beat = self.speed(foe, dice, modifiers.collect())?.value;
        self.reroll(&mut heroes, to_beat)?;
        self.offer_speed(&heroes, to_beat, rival.is_secret());

        // Of equals, the minimum is the first to arrive.
        let top = heroes.iter().min_by_key(|hero| Reverse((hero.total.value, hero.lead)));
        match top.map(|top| (top.id, top.total.value.cmp(&to_beat))) {
            Some((hero, Ordering::Greater)) => {
                self.play.verdict(Verdict::Hit);
                self.hero_strikes(hero, foe)
            }
            Some((_, Ordering::Less)) => {
                self.play.verdict(Verdict::Failure);
                self.foe_strikes(foe)
            }
            _ => {
                self.play.emit(|| Event::StandOff);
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
    ) -> Result<Contender, Illegal> {
        let count = Number::open(SPEED_DICE_AT_FIRST) + abilities::dice(played, SPEED_DICE);
        let mut faces: Vec<u32> = Vec::new();
        let dice =
            if self.pending.iter().chain(&self.in_hand).any(|it| it.is_for(id, Moment::Setback)) {
                let role = role.secret_if(self.play.game.is_secret(count.sources));
                for _ in 0..count.value {
                    faces.push(self.play.dice.die(role, 6)?);
                }
                let total = count.map(|_| faces.iter().sum::<u32>().into());
                Throw { faces: Faces::Each { sides: 6, faces: faces.clone() }, ..Throw::of(total) }
            } else {
                self.roll(role, count)?
            };
        let dice = Throw { credits: abilities::credits(played, SPEED_DICE), ..dice };
        let added = abilities::terms(played, ADDS_SPEED)
            .chain(self.play.game.get(id)?.modifiers(action.modifier));
        let total = self.speed(id, dice, added.collect())?;
        Ok(Contender { id, lead: action.lead, total, faces, dice: count.sources })
    }

    /// Emits a unit's roll for speed, and gives its total.
    fn speed(&mut self, id: UnitId, dice: Throw, mut added: Vec<Term>) -> Result<Number, Illegal> {
        added.insert(0, self.play.game.get(id)?.term(SPEED));
        let roll =
            Roll { added: Some(added), ..Roll::new(id, Title::Roller, RollDice::Many(dice)) };
        let total = roll.total();
        self.play.emit(|| roll);
        Ok(total)
    }

    /// Where the round is not won, offers what could have won it, or made a stand-off of a loss.
    fn offer_speed(&mut self, heroes: &[Contender], to_beat: i64, is_secret: bool) {
        let top = heroes.iter().map(|hero| hero.total.value).max().unwrap_or(0);
        for hero in heroes.iter().filter(|_| top <= to_beat) {
            let needed = to_beat + i64::from(top == to_beat) - hero.total.value;
            let is_enough = |gain: i64| gain > 0 && (is_secret || gain >= needed);
            let lowest = hero.faces.iter().min().map_or(6, |face| i64::from(*face));
            self.offer(hero.id, Moment::Setback, |_| is_enough(6 - lowest));
            self.offer(hero.id, Moment::Speed, |it| {
                let number = |effect| it.term(effect).amount.value;
                is_enough(number(ADDS_SPEED) + 6 * (number(SPEED_DICE) + number(SLOWS)))
            });
        }
    }

    /// Rerolls the heroes' lowest dice, an ability at a time, until the round is won.
    fn reroll(&mut self, heroes: &mut [Contender], to_beat: i64) -> Result<(), Illegal> {
        let mut has_won = heroes.iter().any(|hero| hero.total.value > to_beat);
        for hero in heroes {
            while !has_won
                && let Some(lowest) = hero.faces.iter_mut().min()
                && let Some(ability) = self.take_one(hero.id, Moment::Setback, |_| true)?
            {
                let role = REROLL.by(hero.id).secret_if(self.play.game.is_secret(hero.dice));
                let new = self.play.dice.die(role, 6)?;
                let old = std::mem::replace(lowest, new);
                hero.total = hero.total + Number::open(new) - Number::open(old);
                has_won = hero.total.value > to_beat;
                let (by, ability, total) = (hero.id, ability.name().clone(), hero.total);
                let faces =
                    [old, new].map(|face| Number { value: face.into(), sources: hero.dice });
                self.play.emit(|| Event::Rerolled { by, ability, faces, total });
            }
        }
        Ok(())
    }
}
