//! 40k Titan Quest: volleys of d20s against a DC, with degrees of success.

mod shots;
mod volley;

use self::shots::fire;
use self::volley::{named_volley, slot_volley, slots};
use super::{Order, Outline, System, common_action};
use crate::field::{Field, Kind};
use crate::minds::MIND;
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::capitalised;
use crate::thing::{Category, Thing};
use crate::{
    Action, Aim, Arm, Game, Line, Play, Refusal, Side, Strike, Unit, UnitId, Verb, counted,
};

const CLASSES: &[&str] = &["infantry", "light", "heavy", "titan"];
const CLASS: Field = Field::new(
    "class",
    Kind::Word { default: "titan", choices: CLASSES },
    "what kind of target it is",
);
const DC: Field = Field::number("dc", 10, "the total that a shot at it must reach");
const HULL: Field = Field::new("hull", Kind::Pool { default: 5 }, "destroyed at 0");
const SHIELDS: Field = Field::new("shields", Kind::Pool { default: 0 }, "take damage first");
const IMPERIAL: Field = Field::flag("imperial", "an Imperial Titan can restore its shields");
const SPEED: Field = Field::count("speed", 100, "metres a round");
const MOUNTS: Field = Field::new("mounts", Kind::Optional, "the most weapons that it can carry");
const WEAPONS: Field =
    Field::new("weapons", Kind::Things(Category::Weapon), "in the order carried");

const AGAINST: [&Field; 4] = [
    &Field::new("infantry", Kind::Optional, "bonus against infantry"),
    &Field::new("light", Kind::Optional, "bonus against light vehicles"),
    &Field::new("heavy", Kind::Optional, "bonus against heavy vehicles"),
    &Field::new("titan", Kind::Optional, "bonus against titans"),
];
const RANGE: Field = Field::new("range", Kind::Metres, "how far it reaches");
const MELEE: Field = Field::flag("melee", "it takes the last die of a volley");
const SPECIAL: Field = Field::new("special", Kind::Text, "the name of its special rule");
const TO_HIT: Field = Field::number("to_hit", 0, "added for hitting, not for degrees");
const TO_DEGREES: Field = Field::number("to_degrees", 0, "added for degrees, not for hitting");
const ROUTS: Field = Field::new("routs", Kind::Optional, "the degrees that rout infantry");
const SKIPS_SHIELDS: Field = Field::flag("skips_shields", "its damage goes straight to the hull");

const OUTLINE: Outline = Outline {
    id: "titan",
    title: "Titan Quest",
    stats: &[&SHIELDS, &HULL, &CLASS, &DC, &IMPERIAL, &SPEED, &MOUNTS, &MIND, &WEAPONS],
    health: &HULL,
    out: "destroyed",
    things: &[(
        Category::Weapon,
        &[
            AGAINST[0],
            AGAINST[1],
            AGAINST[2],
            AGAINST[3],
            &RANGE,
            &MELEE,
            &SPECIAL,
            &TO_HIT,
            &TO_DEGREES,
            &ROUTS,
            &SKIPS_SHIELDS,
        ],
    )],
    options: &[],
    house_rules: &[],
    order: Order::Sides,
    clauses: &[],
    reach: 25.0,
};

pub(super) struct Titan;

impl System for Titan {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, unit: &Unit) -> Vec<Arm> {
        let weapons = unit.things(Category::Weapon).into_iter();
        let weapons = weapons.map(|weapon| Arm::of(weapon, Aim::Foe, range(weapon)));
        let (id, name) = (SHIELDS.name.to_owned(), capitalised(SHIELDS.name));
        weapons.chain([Arm { id, name, aim: Aim::Oneself, range: None }]).collect()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        let unit = play.game.unit(actor)?;
        let volley = match &action.verb {
            Verb::Attack(strikes) => named_volley(play.game, unit, strikes)?,
            Verb::Shields => {
                named_volley(play.game, unit, &[Strike::new(Some(SHIELDS.name), actor)])?
            }
            Verb::Slots(count, target) => slot_volley(play.game, unit, *count, *target)?,
            _ => return common_action(play, actor, action),
        };
        fire(play, actor, volley, action.modifier)
    }

    fn stride(&self, unit: &Unit) -> Result<f64, Refusal> {
        movement::remaining(unit, unit.number(&SPEED) as f64)
    }

    fn move_ends_turn(&self, _: &Unit) -> bool {
        false
    }

    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        let shielded = play.drain(target, &SHIELDS, damage)?;
        play.wound(target, damage - shielded)?;
        Ok(Line::new())
    }

    fn staying_power(&self, unit: &Unit) -> i64 {
        unit.left(&SHIELDS) + unit.left(&HULL)
    }

    fn validate_thing(&self, weapon: &Thing) -> Result<(), Refusal> {
        if weapon.id == SHIELDS.name {
            refuse!("A weapon cannot be called shields: that word is the shields roll.");
        }
        if AGAINST.iter().all(|class| weapon.props.optional(class).is_none()) {
            refuse!("It can hurt nothing: give it a bonus for infantry, light, heavy or titan.");
        }
        Ok(())
    }

    fn after_fight(&self, play: &mut Play<'_>, _: Option<Side>) -> Result<(), Refusal> {
        for unit in play.ids(|unit| !unit.is_out()) {
            play.refill(unit, &SHIELDS)?;
        }
        Ok(())
    }

    fn validate(&self, unit: &Unit) -> Result<(), Refusal> {
        let carried = unit.things(Category::Weapon).len();
        match unit.stats.optional(&MOUNTS) {
            Some(mounts) if carried as i64 > mounts => {
                refuse!("{} carries at most {}.", unit.name, counted(mounts, "weapon"))
            }
            _ => Ok(()),
        }
    }

    /// Every gun, which is one die each.
    fn standard_attack(&self, _: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        let weapons = unit.things(Category::Weapon);
        let guns = weapons.iter().filter(|weapon| !weapon.props.flag(&MELEE)).count();
        match guns {
            0 => weapons.first().map(|weapon| Action::attack(Some(&weapon.id), target.id)),
            _ => Some(Action::new(Verb::Slots(guns, target.id))),
        }
    }

    /// The whole volley first, then each of its parts.
    fn attacks(&self, game: &Game, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        let usable = slots(unit).into_iter().filter(|slot| slot.check(game, unit, target).is_ok());
        let strikes: Vec<Strike> =
            usable.map(|slot| Strike::new(Some(slot.id()), target.id)).collect();
        let weapons = strikes.iter().filter_map(|strike| strike.arm.as_deref());
        let mut attacks: Vec<(String, Action)> = weapons
            .filter(|id| *id != SHIELDS.name)
            .map(|id| (capitalised(id), Action::attack(Some(id), target.id)))
            .collect();
        if strikes.len() > 1 {
            attacks.insert(0, ("Volley".to_owned(), Action::new(Verb::Attack(strikes))));
        }
        attacks
    }
}

fn class_bonus(weapon: &Thing, target: &Unit) -> Option<i64> {
    let class = target.stats.word(&CLASS);
    weapon.props.optional(AGAINST.iter().find(|field| field.name == class)?)
}

fn range(weapon: &Thing) -> Option<f64> {
    weapon.props.metres(&RANGE).or(weapon.props.flag(&MELEE).then_some(OUTLINE.reach))
}

fn is_imperial_titan(unit: &Unit) -> bool {
    unit.stats.flag(&IMPERIAL) && unit.stats.word(&CLASS) == "titan"
}
