//! Opposed d20: attacker and defender both roll, and natural 20s and 1s stack.

use volley_dice::Expr;

use super::{Clause, Order, Outline, System, common_action, roll_or_zero};
use crate::field::{Field, Kind, Value};
use crate::minds::MIND;
use crate::play::items::{ITEM_FIELDS, ITEMS};
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::{bonus, d20};
use crate::thing::{Category, Thing};
use crate::{Action, Aim, Arm, Line, Play, Refusal, Role, Strike, Tone, Unit, UnitId, Verb};

const HP: Field = Field::new("hp", Kind::Pool { default: 10 }, "out at 0");
const STR: Field = Field::number("str", 0, "added to the damage of melee weapons and bare hands");
const DEX: Field = Field::number("dex", 0, "added to the damage of bows and light blades");
const INT: Field = Field::number("int", 0, "added to the damage of spells and magic weapons");
const ATTACK: Field = Field::number("attack", 0, "added to its d20 when it attacks");
const DEFENCE: Field = Field::number("defence", 0, "added to its d20 when it is attacked");
const SIZES: &[&str] = &["tiny", "small", "medium", "large", "huge", "colossal"];
const SIZE: Field =
    Field::new("size", Kind::Word { default: "medium", choices: SIZES }, "bigger is easier to hit");
const HEIGHT: Field = Field::new("height", Kind::Metres, "setting it sets the size");
const NATURAL: Field = Field::new("natural", Kind::Dice, "the dice of its Natural Attack talent");
const WEAPONS: Field = Field::new("weapons", Kind::Things(Category::Weapon), "spells too");

const DAMAGE: Field = Field::new("damage", Kind::Dice, "its dice");
const ATTRIBUTE: Field = Field::new(
    "attribute",
    Kind::Word { default: "str", choices: &["str", "dex", "int"] },
    "the bonus added to its damage",
);
const RANGE: Field = Field::new("range", Kind::Metres, "how far it reaches, if beyond melee");
const MAGIC: Field = Field::flag("magic", "it can make the basic magic attack");

const CLASH: Field = Field::new(
    "clash",
    Kind::Word { default: "both", choices: &["both", "cancel"] },
    "two 20s or two 1s hurt both fighters; cancel makes them a miss",
);

const OUTLINE: Outline = Outline {
    id: "opposed",
    title: "Opposed d20",
    stats: &[
        &HP, &STR, &DEX, &INT, &ATTACK, &DEFENCE, &SIZE, &HEIGHT, &MIND, &NATURAL, &WEAPONS, &ITEMS,
    ],
    health: &HP,
    out: "out",
    things: &[
        (Category::Weapon, &[&DAMAGE, &ATTRIBUTE, &RANGE, &MAGIC]),
        (Category::Item, ITEM_FIELDS),
    ],
    options: &[],
    house_rules: &[&CLASH],
    order: Order::Scores { roll_off: true },
    clauses: &[Clause::Behind],
    reach: 1.5,
};

/// The height under which a unit is of each size but the last.
const HEIGHTS: [f64; 5] = [1.0, 1.5, 2.5, 10.0, 50.0];
const UNARMED: &str = "unarmed";

pub(super) struct Opposed;

impl System for Opposed {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, unit: &Unit) -> Vec<Arm> {
        let arm = |id: &str, name: &str, range: Option<f64>| Arm {
            id: id.to_owned(),
            name: name.to_owned(),
            aim: Aim::Foe,
            range,
        };
        let weapons = unit.things(Category::Weapon).into_iter();
        let weapons = weapons.map(|weapon| Arm::of(weapon, Aim::Foe, Some(range(weapon))));
        let others =
            [arm(UNARMED, "Bare hands", Some(OUTLINE.reach)), arm(MAGIC.name, "Magic", None)];
        weapons.chain(others).collect()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        match &action.verb {
            Verb::Attack(strikes) => attack(play, actor, Strike::only(strikes)?, action),
            _ => common_action(play, actor, action),
        }
    }

    fn follow_up(&self, unit: &mut Unit, set: &Field) {
        if set.name == SIZE.name {
            unit.stats.put(&HEIGHT, None);
        } else if let (true, Some(height)) = (set.name == HEIGHT.name, unit.stats.metres(&HEIGHT)) {
            let size = SIZES[HEIGHTS.iter().filter(|limit| height >= **limit).count()];
            unit.stats.put(&SIZE, Some(Value::Text(size.to_owned())));
        }
    }
}

/// What an attack is made with.
struct Means {
    name: String,
    dice: Option<Expr>,
    attribute: &'static Field,
    range: f64,
}

impl Means {
    fn of(unit: &Unit, id: Option<&str>) -> Result<Self, Refusal> {
        let weapons = unit.things(Category::Weapon);
        let named = weapons.iter().find(|weapon| id.is_none_or(|id| weapon.id == id));
        match (named, id) {
            (Some(weapon), _) => Self::weapon(weapon, weapon.name.clone()),
            (None, None | Some(UNARMED)) => {
                let dice = unit.stats.dice(&NATURAL)?;
                let name = if dice.is_some() { "Natural Attack" } else { "Bare hands" };
                Ok(Self { name: name.to_owned(), dice, attribute: &STR, range: OUTLINE.reach })
            }
            (None, Some(id)) if id == MAGIC.name => {
                match weapons.iter().find(|weapon| weapon.props.flag(&MAGIC)) {
                    Some(weapon) => Self::weapon(weapon, format!("Magic ({})", weapon.name)),
                    None => refuse!(
                        "The magic attack needs a magic weapon, and {} has none.",
                        unit.name
                    ),
                }
            }
            (None, Some(id)) => refuse!("{} has no {id}.", unit.name),
        }
    }

    fn weapon(weapon: &Thing, name: String) -> Result<Self, Refusal> {
        let attribute = OUTLINE.stat(weapon.props.word(&ATTRIBUTE))?;
        Ok(Self { name, dice: weapon.props.dice(&DAMAGE)?, attribute, range: range(weapon) })
    }
}

fn attack(
    play: &mut Play<'_>,
    actor: UnitId,
    strike: &Strike,
    action: &Action,
) -> Result<(), Refusal> {
    play.take_action(actor)?;
    let attacker = play.game.unit(actor)?.clone();
    let defender = play.game.target(&attacker, strike.target)?.clone();
    let means = Means::of(&attacker, strike.arm.as_deref())?;
    movement::check_range(&attacker, &defender, &means.name, Some(means.range))?;

    let size = defender.stats.word(&SIZE);
    let (for_size, from_behind) = size_bonuses(size);
    let from_behind = if action.behind { from_behind } else { 0 };
    let offence = attacker.number(&ATTACK) + for_size + from_behind + action.modifier;
    let defence = defender.number(&DEFENCE);
    let cancel = play.house_rule(&CLASH) == "cancel";
    let outcome = |attack: u32, parry: u32| {
        multipliers(attack, parry, i64::from(attack) + offence > i64::from(parry) + defence, cancel)
    };
    let attack = play.dice.die(Role::ATTACK, 20)?;
    let parry = play.dice.graded(Role::DEFENCE, 20, &|parry| {
        let (to_defender, to_attacker) = outcome(attack, parry);
        to_defender * 10 + to_attacker
    })?;
    let (to_defender, to_attacker) = outcome(attack, parry);

    play.heading(format!("{} attacks {}", attacker.name, defender.name));
    let typed = bonus(action.modifier, "modifier");
    let sum = bonus(attacker.number(&ATTACK), "attack").then(bonus(for_size, size));
    let sum = sum.then(bonus(from_behind, "behind")).then(typed.clone());
    let sum = sum.text(" = ").strong(i64::from(attack) + offence);
    let sum = attacker.veil(defender.veil(sum, typed.clone()), typed);
    play.say(Line::new().strong(&means.name).text(" ").then(d20(attack)).then(sum));
    let sum = bonus(defence, "defence").text(" = ").strong(i64::from(parry) + defence);
    play.say(Line::new().strong("Defence").text(" ").then(d20(parry)).then(defender.veil(sum, "")));

    if (to_defender, to_attacker) == (0, 0) {
        let why = match attack == parry && matches!(attack, 1 | 20) {
            true => Line::from(": the two cancel out"),
            false if i64::from(attack) + offence == i64::from(parry) + defence => {
                attacker.veil(defender.veil(": a tie goes to the defender", ""), "")
            }
            false => Line::new(),
        };
        play.tone(Tone::Failure);
        play.say(Line::new().bad("Miss").then(why));
        return Ok(());
    }

    let (rolled, shown) = roll_or_zero(play.dice, Role::DAMAGE.of(&attacker), means.dice.as_ref())?;
    let added = attacker.number(means.attribute);
    let base = (rolled + added).max(0);
    let working = shown.then(bonus(added, means.attribute.name));
    for (victim, times) in [(&defender, to_defender), (&attacker, to_attacker)] {
        if times == 0 {
            continue;
        }
        let verdict = match victim.id == actor {
            true => Line::new().bad(format!("It turns on {}", victim.name)),
            false => Line::new().good("Hit"),
        };
        let sum = match times {
            1 => working.clone(),
            _ => working.clone().text(format!(", ×{times}")),
        };
        let dealt =
            Line::from(" · ").then(sum).text(" · ").strong(format!("{} damage", base * times));
        play.say(verdict.then(attacker.veil(dealt, "")));
        play.wound(victim.id, base * times)?;
    }
    if to_defender > 0 {
        play.record_hit(actor, defender.id, base * to_defender)?;
    }
    play.tone(match to_defender {
        0 => Tone::Fumble,
        1 => Tone::Success,
        _ => Tone::Crit,
    });
    Ok(())
}

/// The damage's multipliers for the defender and for the attacker. Naturals override the totals.
fn multipliers(attack: u32, parry: u32, higher: bool, cancel: bool) -> (i64, i64) {
    match (attack, parry) {
        (20, 20) | (1, 1) if cancel => (0, 0),
        (20, 20) | (1, 1) => (2, 1),
        (20, 1) => (4, 0),
        (1, 20) => (0, 2),
        (20, _) | (_, 1) => (2, 0),
        (1, _) | (_, 20) => (0, 1),
        _ => (higher.into(), 0),
    }
}

/// The attack bonus against a size, and how much more there is from behind.
fn size_bonuses(size: &str) -> (i64, i64) {
    match size {
        "tiny" => (-2, 0),
        "small" => (-1, 2),
        "large" => (1, 2),
        "huge" => (2, 0),
        "colossal" => (3, 0),
        _ => (0, 2),
    }
}

fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(&RANGE).unwrap_or(OUTLINE.reach)
}
