//! Abilities as data. Each has a type, which limits its use, and effects, which set its moment.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::UnitId;
use crate::ids::Name;
use crate::model::field::{Category, Choice, Field, Kind, Slot, choices, fields};
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::tally::ThisFight;
use crate::model::thing::{self, Thing};
use crate::model::unit::Unit;
use crate::resolve::game::Game;

const DICE: Kind = Kind::Number { default: 0, min: 0, max: 10 };

choices! {
    pub(super) enum Type { Speed = "sp", Combat = "co", Modifier = "mo", Passive = "pa" }
}

fields! {
    pub(super) fn fields() {
        TYPE = Field::word("type", Type::Modifier, "speed, combat, modifier or passive");
        FIRST_ROUND = Field::flag("first_round", "it works in round 1 only");
        HEALS = Field::new(thing::HEALS, Kind::Dice, "the health that it restores");
        SPEED_DICE = Field::new("speed_dice", DICE, "more speed dice");
        SLOWS = Field::new("slows", DICE, "the foe rolls so many fewer speed dice");
        ADDS_SPEED = Field::count("adds_speed", 0, "added to speed this round");
        REROLLS = Field::flag("rerolls", "rerolls the lowest speed die when the round is not won");
        SCORE_DICE = Field::new("score_dice", DICE, "on a win, more dice in the damage score");
        ADDS_DAMAGE = Field::count("adds_damage", 0, "on a win, added to the damage score");
        IGNORES_ARMOUR = Field::flag("ignores_armour", "on a win, the damage score ignores armour");
        SWEEP_DICE = Field::new("sweep_dice", DICE, "on a win, damage dice to every foe instead of a score");
        COSTS = Field::count("costs", 0, "on a win, the health that it costs");
        AVOIDS = Field::flag("avoids", "on a loss, there is no hit");
        ADDS_ARMOUR = Field::count("adds_armour", 0, "on a loss, added to armour against the hit");
        COUNTER_DICE = Field::new("counter_dice", DICE, "on a loss, damage dice to the foe");
        SIXES = Field::flag("sixes", "damage dice are sixes, and are not rolled");
        LINGERS = Field::count("lingers", 0, "whoever its blow hurts loses this much each round");
        AURA = Field::count("aura", 0, "every foe loses this much each round");
    }
}

/// The effects that come at each moment.
const MOMENTS: [(Moment, &[Slot]); 7] = [
    (Moment::Declaration, &[HEALS]),
    (Moment::Speed, &[SPEED_DICE, SLOWS, ADDS_SPEED]),
    (Moment::Setback, &[REROLLS]),
    (Moment::Win, &[SCORE_DICE, ADDS_DAMAGE, IGNORES_ARMOUR, SWEEP_DICE, COSTS]),
    (Moment::Loss, &[AVOIDS, ADDS_ARMOUR, COUNTER_DICE]),
    (Moment::DamageDice, &[SIXES]),
    (Moment::RoundEnd, &[LINGERS, AURA]),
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

/// An ability of one unit's.
#[derive(Clone)]
pub(super) struct Ability {
    pub(super) thing: Arc<Thing>,
    pub(super) owner: UnitId,
    pub(super) moment: Moment,
}

impl Ability {
    fn new(thing: &Arc<Thing>, owner: UnitId) -> Option<Self> {
        Some(Self { thing: Arc::clone(thing), owner, moment: moments(thing).next()? })
    }

    pub(super) fn id(&self) -> &Name {
        &self.thing.id
    }

    pub(super) fn name(&self) -> &Name {
        &self.thing.name
    }

    pub(super) fn is(&self, wanted: Type) -> bool {
        self.thing.props.choice::<Type>(TYPE) == wanted
    }

    pub(super) fn has(&self, effect: Slot) -> bool {
        has(&self.thing, effect)
    }

    /// The number of one of its effects, under its own name.
    pub(super) fn term(&self, effect: Slot) -> Term {
        Term::new(self.name(), Number::of(self.owner, self.thing.props.number(effect)))
    }

    /// Refuses it if `hero`, with this much health, cannot use it in this round.
    pub(super) fn check(&self, game: &Game, hero: &Unit, health: i64) -> Result<(), Illegal> {
        let name = self.name();
        if hero.fight.tally.has(&self.used()) {
            illegal!("{} works once a fight, and {} has already used it.", name, hero);
        }
        if self.has(FIRST_ROUND) && game.round() > 1 {
            illegal!("{} works only in round 1.", name);
        }
        if !self.is_affordable(health) {
            let cost = self.term(COSTS).amount;
            illegal!("{} costs {} health, and {} needs more than that.", name, cost, hero);
        }
        Ok(())
    }

    pub(super) fn is_affordable(&self, health: i64) -> bool {
        health > self.thing.props.number(COSTS)
    }

    pub(super) fn is_worth_offering(&self, game: &Game, hero: &Unit) -> bool {
        let (left, max) = hero.health();
        let is_idle = self.is(Type::Passive) || self.moment == Moment::Declaration && left == max;
        !is_idle && self.check(game, hero, left).is_ok()
    }

    pub(super) fn spend(&self, game: &mut Game) -> Result<(), Illegal> {
        game.get_mut(self.owner)?.fight.tally.mark(self.used());
        Ok(())
    }

    fn used(&self) -> ThisFight {
        ThisFight::Used(self.id().clone())
    }
}

/// A unit's abilities, its gear's too. One that it has twice counts once.
pub(super) fn known(unit: &Unit) -> Vec<Ability> {
    let mut seen: BTreeSet<&str> = BTreeSet::new();
    let things = unit.sheet.things(Category::Ability).filter(|thing| seen.insert(&thing.id));
    let things = things.filter(|thing| unit.blocking(&thing.id).is_none());
    things.filter_map(|thing| Ability::new(thing, unit.id)).collect()
}

pub(super) fn find(unit: &Unit, id: &str) -> Option<Ability> {
    let thing = unit.sheet.thing(Category::Ability, id).filter(|_| unit.blocking(id).is_none())?;
    Ability::new(thing, unit.id)
}

/// How many dice some abilities add or take, by one of their effects.
pub(super) fn dice(abilities: &[Ability], effect: Slot) -> Number {
    terms(abilities, effect).map(|term| term.amount).sum()
}

/// What each of the abilities that have an effect adds by it.
pub(super) fn terms(abilities: &[Ability], effect: Slot) -> impl Iterator<Item = Term> {
    abilities.iter().filter(move |it| it.has(effect)).map(move |ability| ability.term(effect))
}

/// The names of those of the abilities that have an effect.
pub(super) fn credits(abilities: &[Ability], effect: Slot) -> Vec<Name> {
    terms(abilities, effect).map(|term| term.name).collect()
}

pub(super) fn validate(thing: &Thing) -> Result<(), Illegal> {
    let moment = match moments(thing).collect::<Vec<Moment>>().as_slice() {
        [] => illegal!("It does nothing: give it an effect, such as adds_speed = 2."),
        [only] => *only,
        _ => illegal!("Its effects come at different moments: make an ability for each moment."),
    };
    let kind: Type = thing.props.choice(TYPE);
    let fits = match kind {
        Type::Speed => moment == Moment::Speed,
        Type::Combat => matches!(moment, Moment::Win | Moment::Loss),
        Type::Modifier => moment != Moment::RoundEnd,
        Type::Passive => moment == Moment::RoundEnd && !has(thing, FIRST_ROUND),
    };
    if !fits {
        illegal!("An ability of type {} cannot have these effects.", kind.word());
    }
    Ok(())
}

fn moments(thing: &Thing) -> impl Iterator<Item = Moment> {
    let found = MOMENTS.iter().filter(|(_, effects)| effects.iter().any(|it| has(thing, *it)));
    found.map(|(moment, _)| *moment)
}

fn has(thing: &Thing, effect: Slot) -> bool {
    thing.props.number(effect) > 0 || thing.props.text(effect).is_some()
}
