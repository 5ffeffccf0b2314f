//! Giving units things and counts, taking those away, and passing them from one to another.

use super::Play;
use crate::ids::Name;
use crate::model::belongings::MAX_HELD;
use crate::model::event::{Act, Event};
use crate::model::field::Category;
use crate::model::own::{OwnValue, is_same_thing};
use crate::model::thing::Belonging;
use crate::model::unit::Unit;
use crate::packs::{Library, Setting, Things, edit};
use crate::refusal::refuse;
use crate::{Line, Names, Refusal, UnitId};

/// Something of which a unit has some.
#[derive(Clone, PartialEq)]
enum Holding {
    /// One of its own stats or plain belongings.
    Own(Name),
    /// The things with this id.
    Thing(String),
}

/// What a unit has given up.
enum Goods {
    Count { name: Name, is_belonging: bool },
    Things(Vec<Belonging>),
}

impl Play<'_> {
    /// Hands a unit the thing that `typed` names, onto the gear `on` if it is a rune.
    ///
    /// With `settings` (boosts, abilities or the thing's own fields), an unknown name is new gear.
    pub fn give(
        &mut self,
        id: UnitId,
        typed: &str,
        on: Option<&str>,
        settings: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        self.give_several(id, (typed, 1), on, settings, library)
    }

    /// Takes from a unit the thing that `typed` names.
    pub fn take(&mut self, id: UnitId, typed: &str) -> Result<(), Refusal> {
        self.take_several(id, typed, Some(1))
    }

    fn change_belongings(
        &mut self,
        id: UnitId,
        change: impl FnOnce(&mut Unit) -> Result<Act, Refusal>,
    ) -> Result<(), Refusal> {
        let mut unit = self.resolver.game.unit(id)?.clone();
        let had = unit.sheet.thing_count();
        let act = change(&mut unit)?;
        edit::validate(&self.resolver.system(), &unit, had)?;
        self.run(|play| play.replace(unit, act).and_then(|()| play.settle()))
    }
}

/// What only Volley's own commands need. It is no promise.
#[doc(hidden)]
impl Play<'_> {
    /// As [`Play::give`], so many times.
    pub fn give_several(
        &mut self,
        id: UnitId,
        (typed, count): (&str, i64),
        on: Option<&str>,
        settings: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        let gift = Things::new(library, &self.resolver.system()).gift(typed, settings)?;
        if count > MAX_HELD as i64 {
            refuse!("A unit holds at most {MAX_HELD} things.");
        }
        self.change_belongings(id, |unit| {
            (0..count).try_for_each(|_| unit.receive(gift.clone(), on))?;
            Ok(Act::Gain(gift.thing.name.clone(), count))
        })
    }

    /// Adds to one of a unit's counts. One that it lacks is a plain belonging, or else a number.
    pub fn give_count(
        &mut self,
        id: UnitId,
        (name, count): (&str, i64),
        is_belonging: bool,
    ) -> Result<(), Refusal> {
        let goods = Goods::Count { name: Name::new(name), is_belonging };
        self.change_belongings(id, |unit| Ok(Act::Gain(goods.give(unit, count)?, count)))
    }

    /// Takes so many of a thing or a count from a unit, or with `None` all that it has.
    pub fn take_several(
        &mut self,
        id: UnitId,
        typed: &str,
        count: Option<i64>,
    ) -> Result<(), Refusal> {
        self.change_belongings(id, |unit| {
            let (goods, count) = Goods::take(unit, typed, count)?;
            Ok(Act::Gain(goods.name(), -count))
        })
    }

    /// Passes so many of a thing or a count from one unit to another, or with `None` all of it.
    pub fn hand_over(
        &mut self,
        [from, to]: [UnitId; 2],
        typed: &str,
        count: Option<i64>,
    ) -> Result<(), Refusal> {
        let game = &*self.resolver.game;
        let before = [game.unit(from)?.clone(), game.unit(to)?.clone()];
        let [mut giver, mut taker] = before.clone();
        if from == to {
            refuse!("{} cannot hand anything to itself.", giver.name);
        }
        let (goods, count) = Goods::take(&mut giver, typed, count)?;
        match &goods {
            Goods::Things(things) if things.iter().any(|it| it.is(Category::Ability)) => {
                refuse!("{} is an ability, which cannot be handed over.", goods.name())
            }
            // Whether it could carry them would tell what it has.
            Goods::Things(_) if taker.is_secret() && taker.owner != giver.owner => {
                refuse!("{} is hidden, so only a GM can give it gear.", taker.name)
            }
            Goods::Count { name, .. } if giver.has_own_pool(name) || taker.has_own_pool(name) => {
                refuse!("{name} is a pool, which cannot be handed over.")
            }
            _ => goods.give(&mut taker, count)?,
        };
        for (was, now) in before.iter().zip([&giver, &taker]) {
            edit::validate(&game.system, now, was.sheet.thing_count())?;
        }
        self.run(|play| {
            play.begin_act(from, Act::HandOver(to, goods.name(), count));
            for (was, now) in before.into_iter().zip([giver, taker]) {
                *play.game.get_mut(was.id)? = now.clone();
                play.emit(|| Event::Traded(Box::new([was, now])));
            }
            play.settle()
        })
    }
}

impl Goods {
    /// Takes so many off `unit`, or all. Gives them, and how many they are.
    fn take(unit: &mut Unit, typed: &str, count: Option<i64>) -> Result<(Self, i64), Refusal> {
        let holding = unit.holding(typed)?;
        let (name, has) = match &holding {
            Holding::Own(name) => {
                let has = unit.sheet.own.get(name).and_then(|stat| stat.value.number());
                (name.as_str(), has.unwrap_or(0))
            }
            Holding::Thing(id) => {
                let parts = unit.sheet.held.iter().flat_map(|held| &held.parts);
                let all = unit.sheet.held.iter().chain(parts.filter(|it| it.is(Category::Rune)));
                (id.as_str(), all.filter(|held| held.thing.id == id).count() as i64)
            }
        };
        let count = count.unwrap_or(has.max(1));
        if count > has {
            let (lack, cover) = (format!("only {has} {name}"), "too little of that");
            let reason = Line::from(format!("{} has ", unit.name)).then(unit.veil(lack, cover));
            return Err(Refusal::new(reason.text(".")));
        }
        let goods = match holding {
            Holding::Own(name) => {
                let value = unit.sheet.own.get(&name).map(|stat| &stat.value);
                let is_belonging = matches!(value, Some(OwnValue::Belonging(_)));
                unit.change_sheet(|sheet| sheet.own.add(&name, -count))?;
                Self::Count { name, is_belonging }
            }
            Holding::Thing(id) => {
                Self::Things((0..count).map(|_| unit.give_up(&id)).collect::<Result<_, _>>()?)
            }
        };
        Ok((goods, count))
    }

    /// Adds them to what `unit` has, and gives the name that they have there.
    fn give(&self, unit: &mut Unit, count: i64) -> Result<Name, Refusal> {
        match self {
            Self::Things(things) => {
                things.iter().try_for_each(|thing| unit.receive(thing.clone(), None))?;
                Ok(self.name())
            }
            Self::Count { name, is_belonging } => {
                let own = &unit.sheet.own;
                let like = || own.stats.iter().find(|stat| is_same_thing(&stat.name, name));
                let name = own.get(name).or_else(like).map_or(name, |stat| &stat.name).clone();
                unit.change_sheet(|sheet| match is_belonging {
                    true => sheet.own.add_belonging(&name, count),
                    false => sheet.own.add(&name, count),
                })?;
                Ok(name)
            }
        }
    }

    fn name(&self) -> Name {
        match self {
            Self::Count { name, .. } => name.clone(),
            Self::Things(things) => {
                things.first().map(|it| it.thing.name.clone()).unwrap_or_default()
            }
        }
    }
}

impl Unit {
    /// The ids of all that can be taken from it.
    #[doc(hidden)]
    pub fn holding_ids(&self) -> Vec<String> {
        self.holdings().iter().map(|(.., id)| id.to_owned()).collect()
    }

    fn holdings(&self) -> Names<Holding> {
        let mut names = Names::new("belonging");
        for stat in self.sheet.own.stats.iter().filter(|stat| stat.value.number().is_some()) {
            names.push(Holding::Own(stat.name.clone()), &stat.name, &stat.name);
        }
        names.and(self.belonging_names().filter_map(|id| Some(Holding::Thing(id))), "belonging")
    }

    fn holding(&self, typed: &str) -> Result<Holding, Refusal> {
        let names = self.holdings();
        let exact = names.best(typed).filter(|(fit, _)| *fit == crate::Fit::Exact);
        let plural = || {
            let is_it = |(_, label, id): &(&Holding, &str, &str)| {
                is_same_thing(label, typed) || is_same_thing(id, typed)
            };
            names.iter().find(is_it).map(|(holding, ..)| holding.clone())
        };
        match exact.and_then(|(_, all)| all.into_iter().next()).or_else(plural) {
            Some(holding) => Ok(holding),
            None if names.best(typed).is_none() && names.slip_for(typed).is_none() => {
                refuse!("{} has no “{}”.", self.name, crate::names::excerpt(typed))
            }
            None => names.pick(typed),
        }
    }

    fn has_own_pool(&self, name: &str) -> bool {
        self.sheet.own.get(name).is_some_and(|it| matches!(it.value, OwnValue::Pool { .. }))
    }
}
