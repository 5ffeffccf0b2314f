//! Abilities as data. Each has a type, which limits its use, and effects, which set its moment.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::stats::IMMUNE;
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
const PERCENT: Kind = Kind::Number { default: 0, min: 0, max: 1_000 };
const ROUNDS: Kind = Kind::Number { default: 1, min: 1, max: 1_000 };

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
        ADDS_DAMAGE = Field::count("adds_damage", 0, "on a win, added to the damage score; to every one, on a passive");
        IGNORES_ARMOUR = Field::flag("ignores_armour", "on a win, the damage score ignores armour");
        SWEEP_DICE = Field::new("sweep_dice", DICE, "on a win, damage dice to every foe instead of a score");
        COSTS = Field::count("costs", 0, "on a win, the health that it costs");
        AVOIDS = Field::flag("avoids", "on a loss, there is no hit");
        ADDS_ARMOUR = Field::count("adds_armour", 0, "on a loss, added to armour against the hit");
        COUNTER_DICE = Field::new("counter_dice", DICE, "on a loss, damage dice to the foe");
        SIXES = Field::flag("sixes", "damage dice are sixes, and are not rolled");
        LINGERS = Field::count("lingers", 0, "whoever its blow hurts loses this much each round");
        AURA = Field::count("aura", 0, "every foe loses this much each round");
        REGENERATES = Field::new("regenerates", Kind::Dice, "the health that returns as each round ends");
        OPENING = Field::new("opening", Kind::Dice, "damage to every foe before round 1");
        DRAINS = Field::new("drains", PERCENT, "on a win, heals this percentage of the health taken, rounded up");
        LASTS = Field::new("lasts", ROUNDS, "the rounds for which it works");
        REMINDER = Field::new("reminder", Kind::Text, "words shown once a round, for a rule played by hand");
    }
}

/// The effects that come at each moment.
const MOMENTS: [(Moment, &[Slot]); 8] = [
    (Moment::Declaration, &[HEALS]),
    (Moment::Speed, &[SPEED_DICE, SLOWS, ADDS_SPEED]),
    (Moment::Setback, &[REROLLS]),
    (Moment::Win, &[SCORE_DICE, ADDS_DAMAGE, IGNORES_ARMOUR, SWEEP_DICE, COSTS, DRAINS]),
    (Moment::Loss, &[AVOIDS, ADDS_ARMOUR, COUNTER_DICE]),
    (Moment::DamageDice, &[SIXES]),
    (Moment::RoundEnd, &[AURA, REGENERATES]),
    (Moment::Always, &[LINGERS, OPENING]),
];

/// The effects that a passive can have, in any number.
const PASSIVE: [Slot; 6] = [LINGERS, AURA, REGENERATES, OPENING, ADDS_DAMAGE, DRAINS];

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
    /// It is a passive, and is never declared or spent.
    Always,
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
        let is_passive = kind(thing) == Type::Passive;
        let moment = if is_passive { Moment::Always } else { moments(thing).next()? };
        Some(Self { thing: Arc::clone(thing), owner, moment })
    }

    pub(super) fn id(&self) -> &Name {
        &self.thing.id
    }

    pub(super) fn name(&self) -> &Name {
        &self.thing.name
    }

    pub(super) fn is(&self, wanted: Type) -> bool {
        kind(&self.thing) == wanted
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
        if self.is_spent(hero) {
            illegal!("{} works once a fight, and {} has already used it.", name, hero);
        }
        if self.is_too_late(game) {
            illegal!("{} works only in round 1.", name);
        }
        if !self.is_affordable(health) {
            let cost = self.term(COSTS).amount;
            illegal!("{} costs {} health, and {} needs more than that.", name, cost, hero);
        }
        Ok(())
    }

    pub(super) fn is_spent(&self, owner: &Unit) -> bool {
        owner.fight.tally.has(&ThisFight::Used(self.id().clone()))
    }

    pub(super) fn is_too_late(&self, game: &Game) -> bool {
        self.has(FIRST_ROUND) && game.round() > 1
    }

    pub(super) fn is_affordable(&self, health: i64) -> bool {
        health > self.thing.props.number(COSTS)
    }

    /// Whether it is a passive that works in this round. One that `lasts` stops after so many.
    pub(super) fn is_working_passive(&self, game: &Game) -> bool {
        let lasts = self.thing.props.optional(LASTS);
        self.moment == Moment::Always && lasts.is_none_or(|it| i64::from(game.round()) <= it)
    }

    /// Whether a foe that has it uses it in every round that it wins.
    pub(super) fn is_for_a_foes_win(&self) -> bool {
        self.moment == Moment::Win
    }

    /// Whether `victim` is not immune to it.
    pub(super) fn works_on(&self, victim: &Unit) -> bool {
        !is_immune(victim, self.id())
    }

    pub(super) fn is_worth_offering(&self, game: &Game, hero: &Unit) -> bool {
        let (left, max) = hero.health();
        let is_idle = self.is(Type::Passive) || self.moment == Moment::Declaration && left == max;
        !is_idle && self.check(game, hero, left).is_ok()
    }

    /// Uses it up, for the sake of `helped`, whom it goes on helping for as long as it lasts.
    pub(super) fn spend(&self, game: &mut Game, helped: UnitId) -> Result<(), Illegal> {
        let last = i64::from(game.round().max(1)) + self.thing.props.number(LASTS) - 1;
        let tally = &mut game.get_mut(self.owner)?.fight.tally;
        tally.mark(ThisFight::Used(self.id().clone()));
        if self.goes_on() {
            tally.set(ThisFight::Lasts(self.id().clone(), helped), last);
        }
        Ok(())
    }

    /// Whether it still has something to do once it is spent.
    fn goes_on(&self) -> bool {
        self.thing.props.number(LASTS) > 1 || self.moment == Moment::RoundEnd
    }
}

/// A spent ability that still works in this round.
pub(super) struct Lasting {
    pub(super) ability: Ability,
    pub(super) helps: UnitId,
    /// Whether it was spent in this very round.
    pub(super) is_new: bool,
}

/// What the `heroes` have spent that still works, for one of them.
pub(super) fn lasting(game: &Game, heroes: &[UnitId]) -> Vec<Lasting> {
    let (mut found, round) = (Vec::new(), i64::from(game.round()));
    for owner in heroes.iter().filter_map(|id| game.get(*id).ok()) {
        for ability in each(owner).filter(|it| it.goes_on() && it.is_spent(owner)) {
            for &helps in heroes {
                let last = owner.fight.tally.get(&ThisFight::Lasts(ability.id().clone(), helps));
                let is_new = last == round + ability.thing.props.number(LASTS) - 1;
                found.extend((last >= round).then(|| Lasting {
                    ability: ability.clone(),
                    helps,
                    is_new,
                }));
            }
        }
    }
    found
}

/// A unit's abilities, its gear's too. One that it has twice counts once.
pub(super) fn each(unit: &Unit) -> impl Iterator<Item = Ability> {
    let mut seen: BTreeSet<&str> = BTreeSet::new();
    let things = unit.sheet.things(Category::Ability).filter(move |thing| seen.insert(&thing.id));
    let things = things.filter(|thing| unit.blocking(&thing.id).is_none());
    things.filter_map(|thing| Ability::new(thing, unit.id))
}

/// Those of a unit's abilities that have an effect, which is quick where none has.
pub(super) fn with(unit: &Unit, effect: Slot) -> impl Iterator<Item = Ability> {
    let has_any = unit.sheet.things(Category::Ability).any(|thing| has(thing, effect));
    has_any.then(|| each(unit).filter(move |it| it.has(effect))).into_iter().flatten()
}

pub(super) fn find(unit: &Unit, id: &str) -> Option<Ability> {
    let thing = unit.sheet.thing(Category::Ability, id).filter(|_| unit.blocking(id).is_none())?;
    Ability::new(thing, unit.id)
}

pub(super) fn is_immune(unit: &Unit, id: &str) -> bool {
    unit.sheet.stats.text(IMMUNE).is_some_and(|ids| ids.split(',').any(|it| it.trim() == id))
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
    let (kind, moments) = (kind(thing), moments(thing).collect::<Vec<Moment>>());
    let fits = match (kind, moments.as_slice()) {
        (_, []) if !has(thing, REMINDER) => {
            illegal!("It does nothing: give it an effect, such as adds_speed = 2.")
        }
        (Type::Passive, _) => has_only_passive_effects(thing),
        (Type::Speed, [moment]) => *moment == Moment::Speed,
        (Type::Combat, [moment]) => matches!(moment, Moment::Win | Moment::Loss),
        (Type::Modifier, [Moment::RoundEnd]) => has(thing, REGENERATES) || thing.props.has(LASTS),
        (Type::Modifier, [moment]) => *moment != Moment::Always,
        _ => illegal!("Its effects come at different moments: make an ability for each moment."),
    };
    if !fits {
        illegal!("An ability of type {} cannot have these effects.", kind.word());
    }
    Ok(())
}

/// Its type. One that is only a reminder is a passive, and so is one with no type that has a
/// passive's effect.
fn kind(thing: &Thing) -> Type {
    let only_passives_have = [LINGERS, AURA, REGENERATES, OPENING];
    let is_passive = has(thing, REMINDER) && moments(thing).next().is_none()
        || !thing.props.has(TYPE) && has(thing, DRAINS) && has_only_passive_effects(thing)
        || !thing.props.has(TYPE) && only_passives_have.iter().any(|it| has(thing, *it));
    if is_passive { Type::Passive } else { thing.props.choice(TYPE) }
}

fn moments(thing: &Thing) -> impl Iterator<Item = Moment> {
    let found = MOMENTS.iter().filter(|(_, effects)| effects.iter().any(|it| has(thing, *it)));
    found.map(|(moment, _)| *moment)
}

fn has(thing: &Thing, effect: Slot) -> bool {
    thing.props.number(effect) > 0 || thing.props.text(effect).is_some()
}

fn has_only_passive_effects(thing: &Thing) -> bool {
    let mut effects = MOMENTS.iter().flat_map(|(_, effects)| *effects);
    effects.all(|it| PASSIVE.contains(it) || !has(thing, *it)) && !has(thing, FIRST_ROUND)
}
