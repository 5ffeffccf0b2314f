//! 40k Titan Quest: volleys of d20s against a DC, with degrees of success.

mod shots;
mod stats;
mod volley;

use self::stats::{AGAINST, HULL, MELEE, MIND, MOUNTS, REACH, SHIELDS, SHIELDS_ID, SPEED};
use self::volley::{Mount, mounts};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::{Action, Aim, Means, Strike, Verb, VerbKind};
use crate::model::field::{Category, Fields};
use crate::model::phrase::{Blank, Illegal, illegal};
use crate::model::schema::{Order, Schema};
use crate::model::thing::Thing;
use crate::model::unit::{Side, Unit};
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, movement, resolve_common};
use crate::text::capitalised;

pub(super) fn system() -> System {
    let schema = Schema {
        id: "titan".into(),
        title: "Titan Quest".into(),
        stats: stats::stats(),
        formulas: None,
        health: HULL,
        mind: Some(MIND),
        out: "destroyed".into(),
        things: vec![(Category::Weapon, stats::weapon_fields())],
        options: Fields::default(),
        house_rules: Vec::new(),
        order: Order::Sides,
        verbs: vec![VerbKind::Slots, VerbKind::Shields],
        clauses: Vec::new(),
        reach: REACH,
    };
    System::new(schema, Titan)
}

struct Titan;

impl Rules for Titan {
    fn arms(&self, unit: &Unit) -> Vec<Means> {
        let weapons = unit.sheet.things(Category::Weapon);
        let weapons = weapons.map(|weapon| Means::of(weapon, Aim::Foe, stats::range(weapon)));
        let (id, name) = (Name::new_static(SHIELDS_ID), Name::new_static("Shields"));
        weapons.chain([Means { id, name, aim: Aim::Oneself, range: None }]).collect()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match volley::of(game, unit, &action.verb)? {
            Some(_) => Ok(()),
            None => check_common(game, unit, action),
        }
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        match volley::of(play.game, play.game.get(actor)?, &action.verb)? {
            Some(volley) => shots::fire(play, actor, volley, action.modifier),
            None => resolve_common(play, actor, action),
        }
    }

    fn stride(&self, unit: &Unit) -> Result<f64, Illegal> {
        movement::remaining(unit, unit.sheet.number(SPEED) as f64)
    }

    fn move_ends_turn(&self, _: &Unit) -> bool {
        false
    }

    fn take_damage(&self, play: &mut Resolver<'_>, on: UnitId, damage: i64) -> Result<(), Illegal> {
        shots::through_shields(play, on, damage)
    }

    fn staying_power(&self, unit: &Unit) -> i64 {
        (unit.left(SHIELDS) + unit.left(HULL)).value + unit.temporary_health()
    }

    fn after_fight(&self, play: &mut Resolver<'_>, _: Option<Side>) -> Result<(), Illegal> {
        let standing = play.game.ids(|unit| !unit.is_out());
        standing.into_iter().try_for_each(|unit| play.refill(unit, SHIELDS))
    }

    fn validate(&self, unit: &Unit) -> Result<(), Illegal> {
        let carried = unit.sheet.things(Category::Weapon).count();
        match unit.sheet.stats.optional(MOUNTS) {
            Some(most) if carried as i64 > most => {
                illegal!("{} carries at most {}.", unit, Blank::Counted(unit.own(most), "weapon"))
            }
            _ => Ok(()),
        }
    }

    fn validate_thing(&self, weapon: &Thing) -> Result<(), Illegal> {
        if weapon.id == SHIELDS_ID {
            illegal!("A weapon cannot be called shields: that word is the shields roll.");
        }
        if !AGAINST.iter().any(|class| weapon.props.has(*class)) {
            illegal!("It can hurt nothing: give it a bonus for infantry, light, heavy or titan.");
        }
        Ok(())
    }

    /// The whole volley first, then each of its weapons.
    fn attacks(&self, game: &Game, unit: &Unit, target: &Unit) -> Vec<Action> {
        let mut usable = mounts(unit);
        usable.retain(|mount| mount.check(game, unit, target).is_ok());
        let strikes = usable.iter().map(|mount| Strike::new(Some(mount.id()), target.id));
        let whole = (usable.len() > 1).then(|| Action::new(Verb::Attack(strikes.collect())));
        let weapons = usable.iter().filter(|mount| matches!(mount, Mount::Weapon(..)));
        let each = weapons.map(|weapon| Action::attack(Some(weapon.id()), target.id));
        whole.into_iter().chain(each).collect()
    }

    /// Every gun, which is one die each.
    fn standard_attack(&self, _: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        let mut weapons = unit.sheet.things(Category::Weapon);
        match weapons.clone().filter(|weapon| !weapon.props.flag(MELEE)).count() {
            0 => weapons.next().map(|weapon| Action::attack(Some(&weapon.id), target.id)),
            guns => Some(Action::new(Verb::Slots(guns, target.id))),
        }
    }

    /// A weapon goes by its id, since its name is long.
    fn attack_name(&self, _: &Unit, action: &Action) -> Option<Name> {
        match &action.verb {
            Verb::Attack(strikes) if strikes.len() == 1 => {
                Some(capitalised(strikes[0].arm.as_ref()?).into())
            }
            _ => Some(Name::new_static("Volley")),
        }
    }
}
