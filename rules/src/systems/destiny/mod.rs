//! DestinyQuest: the heroes declare, and the last declaration plays the whole round.

mod abilities;
mod aftermath;
mod damage;
mod declare;
mod passives;
mod round;

use volley_dice::Expr;

use super::{Clause, Order, Outline, System, absorb_with_armour, common_action};
use crate::field::{Field, Kind, MAX_NUMBER};
use crate::play::items::{ITEM_FIELDS, ITEMS};
use crate::refusal::refuse;
use crate::text::bonus;
use crate::thing::{Category, Held, Thing};
use crate::{Action, Arm, Game, Line, Names, Play, Refusal, Role, Side, Tone, Unit, UnitId, Verb};

const HEALTH: Field = Field::new("health", Kind::Pool { default: 30 }, "defeated at 0");
const SPEED: Field = Field::number("speed", 0, "added to the 2d6 that decide who wins a round");
const BRAWN: Field = Field::number("brawn", 0, "added to its damage score, unless magic is higher");
const MAGIC: Field = Field::number("magic", 0, "added to its damage score, if higher than brawn");
const ARMOUR: Field = Field::count("armour", 0, "taken off a damage score against it");
const ABILITIES: Field =
    Field::new("abilities", Kind::Things(Category::Ability), "each works once a fight");
const GEAR: Field =
    Field::new("gear", Kind::Things(Category::Gear), "it adds attributes and abilities");
const REWARDS: Field =
    Field::new("rewards", Kind::Rewards, "a hero who first beats it may loot one");

const ENTRY_NUMBER: Kind = Kind::Number { default: 0, min: 1, max: MAX_NUMBER };
const RESTORE: Field =
    Field::new("restore", Kind::Flag { default: true }, "the heroes recover after the fight");
const ENTRY: Field = Field::new("entry", ENTRY_NUMBER, "the book's entry for this fight");
const DEFEAT: Field = Field::new("defeat", ENTRY_NUMBER, "the entry to turn to after a defeat");

const OUTLINE: Outline = Outline {
    id: "destiny",
    title: "DestinyQuest",
    stats: &[&HEALTH, &SPEED, &BRAWN, &MAGIC, &ARMOUR, &ABILITIES, &GEAR, &ITEMS, &REWARDS],
    health: &HEALTH,
    out: "defeated",
    things: &[
        (Category::Ability, abilities::FIELDS),
        (Category::Item, ITEM_FIELDS),
        (Category::Gear, &[]),
        (Category::Rune, &[]),
    ],
    options: &[&RESTORE, &ENTRY, &DEFEAT],
    house_rules: &[],
    order: Order::Sides,
    clauses: &[Clause::Lead, Clause::Using],
    reach: 1.5,
};

const BACKPACK: usize = 5;

pub(super) struct Destiny;

impl System for Destiny {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, _: &Unit) -> Vec<Arm> {
        Vec::new()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        let unit = play.game.unit(actor)?;
        match &action.verb {
            Verb::Check(stats, number) => challenge(play, actor, stats, *number, action.modifier),
            Verb::Rest => play.rest(actor),
            _ if !self.takes_turns(unit) => {
                refuse!("{} is a foe: it has no turn, and fights when a hero attacks.", unit.name)
            }
            Verb::Attack(_) | Verb::Support => declare::declare(play, actor, action),
            Verb::Use(usage) => declare::use_alone(play, actor, usage),
            Verb::Loot(reward, on) => aftermath::loot(play, actor, reward, on.as_deref()),
            _ => common_action(play, actor, action),
        }
    }

    fn takes_turns(&self, unit: &Unit) -> bool {
        unit.side == Side::Players
    }

    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        absorb_with_armour(play, target, damage, &ARMOUR)
    }

    fn close_round(&self, play: &mut Play<'_>) -> Result<(), Refusal> {
        round::play_declarations(play)?;
        if play.is_decided() { Ok(()) } else { passives::apply(play) }
    }

    fn after_fight(&self, play: &mut Play<'_>, winner: Option<Side>) -> Result<(), Refusal> {
        aftermath::conclude(play, winner)
    }

    fn validate(&self, unit: &Unit) -> Result<(), Refusal> {
        if unit.things(Category::Item).len() > BACKPACK {
            refuse!("A backpack holds {BACKPACK} items, and {} would have more.", unit.name);
        }
        Ok(())
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Refusal> {
        if thing.category == Category::Ability { abilities::validate(thing) } else { Ok(()) }
    }

    fn rewards<'a>(&self, game: &'a Game, hero: &Unit) -> Vec<&'a Held> {
        aftermath::debtors(game, hero).into_iter().flat_map(|foe| &foe.rewards).collect()
    }

    /// The plain attack, which plays a round, and then one for each ability that is ready.
    fn attacks(&self, game: &Game, hero: &Unit, foe: &Unit) -> Vec<(String, Action)> {
        if !self.takes_turns(hero) {
            return Vec::new();
        }
        let plain = Action::attack(None, foe.id);
        let ready =
            abilities::known(hero).into_iter().filter(|it| it.is_worth_offering(game, hero));
        let mut attacks = vec![("Attack".to_owned(), plain.clone())];
        attacks.extend(ready.map(|ability| (ability.name().to_owned(), plain.using(ability.id()))));
        attacks
    }
}

/// `/check speed 9`: 2d6 plus the attribute must reach the number.
fn challenge(
    play: &mut Play<'_>,
    actor: UnitId,
    stats: &[String],
    number: Option<i64>,
    modifier: i64,
) -> Result<(), Refusal> {
    let ([typed], Some(number)) = (stats, number) else {
        let reason = "A challenge takes one attribute and the number to reach.";
        return Err(Refusal::new(reason).with_example("/check speed 9"));
    };
    let attributes =
        Names::of_words("attribute", [SPEED.name, BRAWN.name, MAGIC.name, ARMOUR.name]);
    let attribute = OUTLINE.stat(attributes.pick(&crate::field::key(typed))?)?;
    let (rolled, shown) = play.dice.total(Role::ATTACK, &Expr::dice(2, 6))?;

    play.heading_of(actor, |name| format!("{name} faces a {} challenge", attribute.name))?;
    let unit = play.game.unit(actor)?;
    let total = rolled + unit.number(attribute) + modifier;
    let typed = bonus(modifier, "modifier");
    let sum = bonus(unit.number(attribute), attribute.name).then(typed.clone());
    let line = shown.then(unit.veil(sum.text(" = ").strong(total), typed));
    let line = line.text(format!(" vs {number} · "));
    play.tone(if total >= number { Tone::Success } else { Tone::Failure });
    play.say(if total >= number { line.good("success") } else { line.bad("failure") });
    Ok(())
}
