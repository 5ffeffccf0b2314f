//! Abilities as data. Each has a type, which limits its use, and effects, which set its moment.

use std::sync::Arc;

use crate::field::{Field, Kind, Props};
use crate::refusal::refuse;
use crate::thing::{Category, Thing};
use crate::{Game, Line, Refusal, Unit};

const DICE: Kind = Kind::Number { default: 0, min: 0, max: 10 };

const TYPE: Field = Field::new(
    "type",
    Kind::Word { default: "mo", choices: &["sp", "co", "mo", "pa"] },
    "speed, combat, modifier or passive",
);
const FIRST_ROUND: Field = Field::flag("first_round", "it works in round 1 only");

pub(super) const HEALS: Field = Field::new("heals", Kind::Dice, "the health that it restores");
pub(super) const SPEED_DICE: Field = Field::new("speed_dice", DICE, "more speed dice");
pub(super) const SLOWS: Field = Field::new("slows", DICE, "the foe rolls so many fewer speed dice");
pub(super) const ADDS_SPEED: Field = Field::count("adds_speed", 0, "added to speed this round");
pub(super) const REROLLS: Field =
    Field::flag("rerolls", "rerolls the lowest speed die when the round is not won");
pub(super) const SCORE_DICE: Field =
    Field::new("score_dice", DICE, "on a win, more dice in the damage score");
pub(super) const ADDS_DAMAGE: Field =
    Field::count("adds_damage", 0, "on a win, added to the damage score");
pub(super) const IGNORES_ARMOUR: Field =
    Field::flag("ignores_armour", "on a win, the damage score ignores armour");
pub(super) const SWEEP_DICE: Field =
    Field::new("sweep_dice", DICE, "on a win, damage dice to every foe instead of a score");
pub(super) const COSTS: Field = Field::count("costs", 0, "on a win, the health that it costs");
pub(super) const AVOIDS: Field = Field::flag("avoids", "on a loss, there is no hit");
pub(super) const ADDS_ARMOUR: Field =
    Field::count("adds_armour", 0, "on a loss, added to armour against the hit");
pub(super) const COUNTER_DICE: Field =
    Field::new("counter_dice", DICE, "on a loss, damage dice to the foe");
pub(super) const SIXES: Field = Field::flag("sixes", "damage dice are sixes, and are not rolled");
pub(super) const LINGERS: Field =
    Field::count("lingers", 0, "whoever its blow hurts loses this much each round");
pub(super) const AURA: Field = Field::count("aura", 0, "every foe loses this much each round");

pub(super) const FIELDS: &[&Field] = &[
    &TYPE,
    &FIRST_ROUND,
    &HEALS,
    &SPEED_DICE,
    &SLOWS,
    &ADDS_SPEED,
    &REROLLS,
    &SCORE_DICE,
    &ADDS_DAMAGE,
    &IGNORES_ARMOUR,
    &SWEEP_DICE,
    &COSTS,
    &AVOIDS,
    &ADDS_ARMOUR,
    &COUNTER_DICE,
    &SIXES,
    &LINGERS,
    &AURA,
];

/// The effects that come at each moment.
const MOMENTS: [(Moment, &[&Field]); 7] = [
    (Moment::Declaration, &[&HEALS]),
    (Moment::Speed, &[&SPEED_DICE, &SLOWS, &ADDS_SPEED]),
    (Moment::Setback, &[&REROLLS]),
    (Moment::Win, &[&SCORE_DICE, &ADDS_DAMAGE, &IGNORES_ARMOUR, &SWEEP_DICE, &COSTS]),
    (Moment::Loss, &[&AVOIDS, &ADDS_ARMOUR, &COUNTER_DICE]),
    (Moment::DamageDice, &[&SIXES]),
    (Moment::RoundEnd, &[&LINGERS, &AURA]),
];

/// When an ability acts. It is spent only if that moment comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Declaration,
    Speed,
    /// The speed dice are down, and the heroes have not won.
    Setback,
    Win,
    Loss,
    DamageDice,
    RoundEnd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Speed,
    Combat,
    Modifier,
    Passive,
}

#[derive(Clone)]
pub(super) struct Ability {
    thing: Arc<Thing>,
    pub(super) moment: Moment,
}

impl Ability {
    pub(super) fn id(&self) -> &str {
        &self.thing.id
    }

    pub(super) fn name(&self) -> &str {
        &self.thing.name
    }

    pub(super) fn props(&self) -> &Props {
        &self.thing.props
    }

    pub(super) fn is(&self, wanted: Type) -> bool {
        type_of(&self.thing) == wanted
    }

    /// Refuses it if `hero` cannot use it in this round.
    pub(super) fn check(&self, game: &Game, hero: &Unit) -> Result<(), Refusal> {
        let (name, cost) = (self.name(), self.props().number(&COSTS));
        if hero.fight.tally.get(&self.key()) > 0 {
            refuse!("{name} works once a fight, and {} has already used it.", hero.name);
        }
        if self.props().flag(&FIRST_ROUND) && game.round() > 1 {
            refuse!("{name} works only in round 1.");
        }
        if !self.is_affordable(hero) {
            refuse!("{name} costs {cost} health, and {} needs more than that.", hero.name);
        }
        Ok(())
    }

    pub(super) fn is_affordable(&self, hero: &Unit) -> bool {
        hero.health().0 > self.props().number(&COSTS)
    }

    pub(super) fn is_worth_offering(&self, game: &Game, hero: &Unit) -> bool {
        let (left, max) = hero.health();
        let is_idle = self.is(Type::Passive) || self.moment == Moment::Declaration && left == max;
        !is_idle && self.check(game, hero).is_ok()
    }

    pub(super) fn spend(&self, owner: &mut Unit) {
        owner.fight.tally.set(&self.key(), 1);
    }

    /// Its name in its owner's tally for the fight.
    fn key(&self) -> String {
        format!("used {}", self.id())
    }
}

/// A unit's abilities, its gear's too. One that it has twice counts once.
pub(super) fn known(unit: &Unit) -> Vec<Ability> {
    let mut known: Vec<Ability> = Vec::new();
    for thing in unit.things(Category::Ability) {
        if known.iter().all(|ability| ability.id() != thing.id) {
            known.extend(
                moments(thing).next().map(|moment| Ability { thing: thing.clone(), moment }),
            );
        }
    }
    known
}

pub(super) fn find(unit: &Unit, id: &str) -> Option<Ability> {
    known(unit).into_iter().find(|ability| ability.id() == id)
}

/// The sum of one effect over some abilities.
pub(super) fn sum(abilities: &[Ability], effect: &Field) -> i64 {
    abilities.iter().map(|ability| ability.props().number(effect)).sum()
}

/// Each ability's part of [`sum`], times `sign`, as a named modifier.
pub(super) fn bonuses(abilities: &[Ability], effect: &Field, sign: i64) -> Line {
    abilities.iter().fold(Line::new(), |line, ability| {
        line.then(crate::text::bonus(sign * ability.props().number(effect), ability.name()))
    })
}

/// The names of those of the abilities that have an effect, in brackets after a space.
pub(super) fn credits(abilities: &[Ability], effect: &Field) -> String {
    let having = abilities.iter().filter(|ability| has(&ability.thing, effect));
    let names: Vec<&str> = having.map(Ability::name).collect();
    if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
}

pub(super) fn validate(thing: &Thing) -> Result<(), Refusal> {
    let moment = match moments(thing).collect::<Vec<Moment>>().as_slice() {
        [] => refuse!("It does nothing: give it an effect, such as adds_speed = 2."),
        [only] => *only,
        _ => refuse!("Its effects come at different moments: make an ability for each moment."),
    };
    let fits = match type_of(thing) {
        Type::Speed => moment == Moment::Speed,
        Type::Combat => matches!(moment, Moment::Win | Moment::Loss),
        Type::Modifier => moment != Moment::RoundEnd,
        Type::Passive => moment == Moment::RoundEnd && !thing.props.flag(&FIRST_ROUND),
    };
    if !fits {
        refuse!("An ability of type {} cannot have these effects.", thing.props.word(&TYPE));
    }
    Ok(())
}

fn type_of(thing: &Thing) -> Type {
    match thing.props.word(&TYPE) {
        "sp" => Type::Speed,
        "co" => Type::Combat,
        "pa" => Type::Passive,
        _ => Type::Modifier,
    }
}

fn moments(thing: &Thing) -> impl Iterator<Item = Moment> {
    let found = MOMENTS.iter().filter(|(_, effects)| effects.iter().any(|it| has(thing, it)));
    found.map(|(moment, _)| *moment)
}

fn has(thing: &Thing, effect: &Field) -> bool {
    let props = &thing.props;
    props.number(effect) > 0 || props.flag(effect) || !props.word(effect).is_empty()
}
