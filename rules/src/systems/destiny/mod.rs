//! DestinyQuest: the heroes declare, and the last declaration plays the whole round.

mod abilities;
mod aftermath;
mod book;
mod challenge;
mod contest;
mod damage;
mod declare;
mod hindsight;
mod limits;
mod losing;
mod passives;
mod round;
mod stats;

use self::stats::{ARMOUR, HEALTH, IMMUNE};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::{Action, Clause, Means, Verb, VerbKind};
use crate::model::field::{Category, Fields, Slot};
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, Phrase, illegal};
use crate::model::schema::{Order, Schema};
use crate::model::thing::{self, Belonging, Thing};
use crate::model::unit::{Side, Unit};
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, resolve_common};

const BACKPACK: usize = 5;

pub(super) fn system() -> System {
    let schema = Schema {
        id: "destiny".into(),
        title: "DestinyQuest".into(),
        stats: stats::stats(),
        formulas: None,
        health: HEALTH,
        mind: None,
        out: "defeated".into(),
        things: vec![
            (Category::Ability, abilities::fields()),
            (Category::Item, thing::item_fields()),
            (Category::Gear, Fields::default()),
            (Category::Rune, Fields::default()),
        ],
        options: stats::options(),
        house_rules: Vec::new(),
        order: Order::Sides,
        verbs: vec![VerbKind::Support, VerbKind::Use, VerbKind::Check, VerbKind::Loot],
        clauses: vec![Clause::Lead, Clause::Using],
        reach: 1.5,
    };
    System::new(schema, Destiny)
}

struct Destiny;

impl Rules for Destiny {
    fn arms(&self, _: &Unit) -> Vec<Means> {
        Vec::new()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match &action.verb {
            Verb::Check(typed, number) => challenge::read(unit, typed, *number).map(drop),
            Verb::Rest => check_common(game, unit, action),
            _ if !self.takes_turns(unit) => {
                illegal!("{} is a foe: it has no turn, and fights when a hero attacks.", unit)
            }
            Verb::Attack(_) | Verb::Support => limits::check_declaration(game, unit, action),
            Verb::Use(usage) => limits::check_use(game, unit, usage),
            Verb::Loot(reward, on) => {
                aftermath::plan_loot(game, unit, reward, on.as_deref()).map(drop)
            }
            _ => check_common(game, unit, action),
        }
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        match &action.verb {
            Verb::Check(typed, number) => {
                challenge::face(play, actor, typed, *number, action.modifier)
            }
            Verb::Attack(_) | Verb::Support => declare::declare(play, actor, action),
            Verb::Use(usage) => declare::use_alone(play, actor, usage),
            Verb::Loot(reward, on) => aftermath::loot(play, actor, reward, on.as_deref()),
            _ => resolve_common(play, actor, action),
        }
    }

    fn takes_turns(&self, unit: &Unit) -> bool {
        unit.side == Side::Players
    }

    fn turns_end_with_round(&self) -> bool {
        true
    }

    fn layers(&self, unit: &Unit) -> Vec<Term> {
        vec![unit.term(ARMOUR)]
    }

    fn open_fight(&self, play: &mut Resolver<'_>) -> Result<(), Illegal> {
        passives::open(play)
    }

    fn close_round(&self, play: &mut Resolver<'_>) -> Result<(), Illegal> {
        contest::play_round(play)
    }

    fn remark_on(&self, unit: &Unit, before: Option<&Unit>) -> Option<Phrase> {
        book::remark_on(unit, before)
    }

    fn reactions(&self, unit: &Unit) -> Vec<(Name, Name)> {
        hindsight::modifiers(unit)
    }

    fn improviser(&self, category: Option<Category>) -> Option<fn(&Schema, Name, Name) -> Thing> {
        (category == Some(Category::Ability)).then_some(book::unknown_ability)
    }

    fn listed_by(&self, stat: Slot) -> Option<Category> {
        (stat == IMMUNE).then_some(Category::Ability)
    }

    fn after_fight(&self, play: &mut Resolver<'_>, winner: Option<Side>) -> Result<(), Illegal> {
        aftermath::conclude(play, winner)
    }

    fn validate(&self, unit: &Unit) -> Result<(), Illegal> {
        if unit.sheet.things(Category::Item).count() > BACKPACK {
            let most = Number::open(BACKPACK as i64);
            illegal!("A backpack holds {} items, and {} would have more.", most, unit);
        }
        Ok(())
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Illegal> {
        if thing.category == Category::Ability { abilities::validate(thing) } else { Ok(()) }
    }

    fn rewards<'a>(&self, game: &'a Game, hero: &Unit) -> Vec<&'a Belonging> {
        aftermath::debtors(game, hero.id).flat_map(|foe| &foe.sheet.rewards).collect()
    }

    fn first_attack(&self, _: &Game, hero: &Unit, foe: &Unit) -> Option<Action> {
        self.takes_turns(hero).then(|| Action::attack(None, foe.id))
    }

    /// The plain attack, which plays a round, and then one for each ability that is ready.
    fn attacks(&self, game: &Game, hero: &Unit, foe: &Unit) -> Vec<Action> {
        if !self.takes_turns(hero) {
            return Vec::new();
        }
        let plain = Action::attack(None, foe.id);
        let ready = abilities::each(hero).filter(|it| it.is_worth_offering(game, hero));
        [plain.clone()].into_iter().chain(ready.map(|ability| plain.using(ability.id()))).collect()
    }
}
