//! Opposed d20: attacker and defender both roll, and natural 20s and 1s stack.

use smol_str::format_smolstr;
use volley_dice::Expr;

use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::action::{Action, Aim, Clause, Means, Strike, Verb, VerbKind};
use crate::model::event::{Act, Event, Miss, Verdict};
use crate::model::field::{Category, Choice, Field, Kind, Slot, choices, fields};
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::props::Props;
use crate::model::roll::{Cause, Damage, Roll, RollDice, Title};
use crate::model::schema::{self, Mind, Order, Schema};
use crate::model::thing::{self, Thing};
use crate::model::unit::Unit;
use crate::model::value::Value;
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, movement, only_strike, resolve_common};

const REACH: f64 = 1.5;
const UNARMED: &str = "unarmed";
const BARE_HANDS: &str = "Bare hands";
/// The id of the basic magic attack, and the field of a weapon that can make it.
const MAGIC_ID: &str = "magic";

choices! {
    enum Attribute { Str = "str", Dex = "dex", Int = "int" }
}

choices! {
    enum Size {
        Tiny = "tiny",
        Small = "small",
        Medium = "medium",
        Large = "large",
        Huge = "huge",
        Colossal = "colossal",
    }
}

/// The height under which a unit is of each size but the last.
const HEIGHTS: [f64; 5] = [1.0, 1.5, 2.5, 10.0, 50.0];

choices! {
    enum Clash { Both = "both", Cancel = "cancel" }
}

fields! {
    fn stats() {
        HP = Field::pool(schema::HP, 10, "out at 0");
        STR = Attribute::Str.field("added to the damage of melee weapons and bare hands");
        DEX = Attribute::Dex.field("added to the damage of bows and light blades");
        INT = Attribute::Int.field("added to the damage of spells and magic weapons");
        ATTACK = Field::number("attack", 0, "added to its d20 when it attacks");
        DEFENCE = Field::number("defence", 0, "added to its d20 when it is attacked");
        SIZE = Field::word("size", Size::Medium, "bigger is easier to hit");
        HEIGHT = Field::new("height", Kind::Metres, "setting it sets the size");
        MIND = Mind::field();
        NATURAL = Field::new("natural", Kind::Dice, "the dice of its Natural Attack talent");
        _ = Field::things(Category::Weapon, "spells too");
        _ = thing::backpack();
    }
}

fields! {
    fn weapon_fields() {
        DAMAGE = Field::new(thing::DAMAGE, Kind::Dice, "its dice");
        ATTRIBUTE = Field::word("attribute", Attribute::Str, "the bonus added to its damage");
        RANGE = Field::new(thing::RANGE, Kind::Metres, "how far it reaches, if beyond melee");
        MAGIC = Field::flag(MAGIC_ID, "it can make the basic magic attack");
    }
}

fields! {
    fn options() {
        CLASH = Field::word(
            "clash",
            Clash::Both,
            "two 20s or two 1s hurt both fighters; cancel makes them a miss",
        );
    }
}

pub(super) fn system() -> System {
    let schema = Schema {
        id: "opposed".into(),
        title: "Opposed d20".into(),
        stats: stats(),
        formulas: None,
        health: HP,
        mind: Some(MIND),
        out: "out".into(),
        things: vec![(Category::Weapon, weapon_fields()), (Category::Item, thing::item_fields())],
        options: options(),
        house_rules: vec![CLASH],
        order: Order::Scores { is_rolled: true, rolls_off: true },
        verbs: vec![VerbKind::Use],
        clauses: vec![Clause::Behind],
        reach: REACH,
    };
    System::new(schema, Opposed)
}

struct Opposed;

impl Rules for Opposed {
    fn arms(&self, unit: &Unit) -> Vec<Means> {
        let arm = |id: &'static str, name: &'static str, range: Option<f64>| Means {
            id: Name::new_static(id),
            name: Name::new_static(name),
            aim: Aim::Foe,
            range,
        };
        let weapons = unit.sheet.things(Category::Weapon);
        let weapons = weapons.map(|weapon| Means::of(weapon, Aim::Foe, Some(range(weapon))));
        weapons
            .chain([arm(UNARMED, BARE_HANDS, Some(REACH)), arm(MAGIC_ID, "Magic", None)])
            .collect()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        let Verb::Attack(strikes) = &action.verb else { return check_common(game, unit, action) };
        let strike = only_strike(strikes)?;
        unit.require_action()?;
        let target = game.target(unit, strike.target)?;
        let weapon = Weapon::of(unit, strike)?;
        movement::check_range(unit, target, &weapon.name, Some(weapon.range))
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        match &action.verb {
            Verb::Attack(strikes) => attack(play, actor, only_strike(strikes)?, action),
            _ => resolve_common(play, actor, action),
        }
    }

    fn follow_up(&self, stats: &mut Props, set: Slot) {
        if set == SIZE {
            stats.put(HEIGHT, None);
        } else if let Some(height) = stats.metres(HEIGHT).filter(|_| set == HEIGHT) {
            let size = Size::ALL[HEIGHTS.iter().filter(|limit| height >= **limit).count()];
            stats.put(SIZE, Some(Value::Text(Name::new_static(size.word()))));
        }
    }
}

/// What an attack is made with.
struct Weapon {
    name: Name,
    dice: Option<Expr>,
    attribute: Slot,
    range: f64,
}

impl Weapon {
    fn of(unit: &Unit, strike: &Strike) -> Result<Self, Illegal> {
        let (mut carried, id) = (unit.sheet.things(Category::Weapon), strike.arm.as_ref());
        if let Some(named) = carried.clone().find(|it| id.is_none_or(|id| it.id == *id)) {
            return Ok(Self::carried(named));
        }
        match id {
            Some(id) if id == MAGIC_ID => match carried.find(|it| it.props.flag(MAGIC)) {
                Some(magic) => unit.require_unblocked(&magic.id).map(|()| Self {
                    name: format_smolstr!("Magic ({})", magic.name),
                    ..Self::carried(magic)
                }),
                None => illegal!("The magic attack needs a magic weapon, and {} has none.", unit),
            },
            Some(id) if id != UNARMED => illegal!("{} has no {}.", unit, id),
            _ => {
                let dice = unit.sheet.stats.dice(NATURAL).cloned();
                let name =
                    Name::new_static(if dice.is_some() { "Natural Attack" } else { BARE_HANDS });
                Ok(Self { name, dice, attribute: STR, range: REACH })
            }
        }
    }

    fn carried(weapon: &Thing) -> Self {
        let attribute = match weapon.props.choice(ATTRIBUTE) {
            Attribute::Str => STR,
            Attribute::Dex => DEX,
            Attribute::Int => INT,
        };
        let (name, dice) = (weapon.name.clone(), weapon.props.dice(DAMAGE).cloned());
        Self { name, dice, attribute, range: range(weapon) }
    }
}

fn attack(
    play: &mut Resolver<'_>,
    by: UnitId,
    strike: &Strike,
    action: &Action,
) -> Result<(), Illegal> {
    let at = strike.target;
    let (attacker, defender) = (play.game.get(by)?, play.game.get(at)?);
    let weapon = Weapon::of(attacker, strike)?;
    let size: Size = defender.sheet.stats.choice(SIZE);
    let (for_size, from_behind) = size.bonuses();
    let mut offence = vec![
        attacker.term(ATTACK),
        Term::called(size.word(), defender.own(for_size)),
        Term::called("behind", defender.own(if action.behind { from_behind } else { 0 })),
    ];
    offence.extend(attacker.modifiers(action.modifier));
    let (defence, added) = (defender.term(DEFENCE), attacker.term(weapon.attribute));
    let lead = Term::sum(&offence) - defence.amount;
    let cancel = Value::Text(Name::new_static(Clash::Cancel.word()));
    let cancels = play.settings.house_rule(play.game, CLASH) == Some(cancel);
    play.spend_action(by)?;

    let margin = |attack: u32, parry: u32| i64::from(attack) - i64::from(parry) + lead.value;
    let outcome =
        |attack: u32, parry: u32| multipliers(attack, parry, margin(attack, parry) > 0, cancels);
    let attack = play.dice.die(Role::ATTACK.by(by), 20)?;
    let parry = play.dice.graded(Role::DEFENCE.by(at), 20, &|parry| {
        let (to_defender, to_attacker) = outcome(attack, parry);
        to_defender * 10 + to_attacker
    })?;
    let (to_defender, to_attacker) = outcome(attack, parry);

    play.begin_act(by, Act::Attack(at));
    let roll = |unit: UnitId, title: Name, face: u32, added: Vec<Term>| Roll {
        added: Some(added),
        ..Roll::new(unit, Title::Thing(title), RollDice::high_d20(face))
    };
    play.emit(|| roll(by, weapon.name.clone(), attack, offence));
    play.emit(|| roll(at, Name::new_static("defence"), parry, vec![defence]));
    if (to_defender, to_attacker) == (0, 0) {
        play.emit(|| {
            Event::Missed(match attack == parry && matches!(attack, 1 | 20) {
                true => Some(Miss::NaturalsCancel),
                false => (margin(attack, parry) == 0).then_some(Miss::Tie(lead.sources)),
            })
        });
        play.verdict(Verdict::Miss);
        return Ok(());
    }

    let dice = play.throw_own(by, Role::DAMAGE.by(by), weapon.dice.as_ref())?;
    let base: Number = (dice.total + added.amount).at_least(0);
    for (on, cause, times) in [(at, Cause::Hit, to_defender), (by, Cause::Backfire, to_attacker)] {
        if times > 0 {
            play.emit(|| Damage {
                added: vec![added.clone()],
                times: (times, None),
                force: base * times,
                amount: base * times,
                ..Damage::new(on, cause, dice.clone())
            });
            play.wound(on, base.value * times)?;
        }
    }
    if to_defender > 0 {
        play.record_hit(by, at, base.value * to_defender)?;
    }
    play.verdict(match to_defender {
        0 => Verdict::Fumble,
        1 => Verdict::Hit,
        _ => Verdict::Crit,
    });
    Ok(())
}

/// The damage's multipliers for the defender and for the attacker. Naturals override the totals.
fn multipliers(attack: u32, parry: u32, is_higher: bool, cancels: bool) -> (i64, i64) {
    match (attack, parry) {
        (20, 20) | (1, 1) if cancels => (0, 0),
        (20, 20) | (1, 1) => (2, 1),
        (20, 1) => (4, 0),
        (1, 20) => (0, 2),
        (20, _) | (_, 1) => (2, 0),
        (1, _) | (_, 20) => (0, 1),
        _ => (is_higher.into(), 0),
    }
}

impl Attribute {
    fn field(self, about: &str) -> Field {
        Field::number(self.word(), 0, about)
    }
}

impl Size {
    /// The attack bonus against it, and how much more there is from behind.
    fn bonuses(self) -> (i64, i64) {
        match self {
            Self::Tiny => (-2, 0),
            Self::Small => (-1, 2),
            Self::Medium => (0, 2),
            Self::Large => (1, 2),
            Self::Huge => (2, 0),
            Self::Colossal => (3, 0),
        }
    }
}

fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(RANGE).unwrap_or(REACH)
}
