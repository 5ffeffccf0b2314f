//! Opposed d20: attacker and defender both roll, and natural 20s and 1s stack.

mod attack;
mod stats;
mod weapons;

use self::stats::{
    CLASH, HEIGHT, HEIGHTS, HP, MAGIC_ID, MIND, SIZE, Size, TARGETS, options, stats, weapon_fields,
};
use self::weapons::{BARE_HANDS, REACH, UNARMED, Weapon, heals, range};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::{Action, Aim, Clause, Means, Strike, Verb, VerbKind};
use crate::model::field::{Category, Choice, Slot};
use crate::model::phrase::Illegal;
use crate::model::props::Props;
use crate::model::schema::{Order, Schema};
use crate::model::thing::{self, Thing};
use crate::model::unit::Unit;
use crate::model::value::Value;
use crate::position::within;
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, resolve_common};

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
        let aimed = |aim: Aim| {
            let carried = unit.sheet.things(Category::Weapon);
            let fitting = carried.filter(move |weapon| heals(weapon) == (aim == Aim::Friend));
            fitting.map(move |weapon| Means::of(weapon, aim, Some(range(weapon))))
        };
        let bare = [arm(UNARMED, BARE_HANDS, Some(REACH)), arm(MAGIC_ID, "Magic", None)];
        aimed(Aim::Foe).chain(bare).chain(aimed(Aim::Friend)).collect()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match Weapon::used(unit, &action.verb)? {
            Some((weapon, targets)) => weapon.check(game, unit, &targets),
            None => check_common(game, unit, action),
        }
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        let unit = play.game.get(actor)?.likeness();
        match Weapon::used(&unit, &action.verb)? {
            Some((spell, targets)) if spell.heals() => attack::mend(play, &unit, &spell, &targets),
            Some((weapon, targets)) => attack::attack(play, &unit, &weapon, &targets, action),
            None => resolve_common(play, actor, action),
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

    fn validate_thing(&self, thing: &Thing) -> Result<(), Illegal> {
        if thing.category == Category::Weapon { weapons::validate(thing) } else { Ok(()) }
    }

    /// Each hostile arm. A spell that can take more foes does so first, and then takes only this one.
    fn attacks(&self, game: &Game, unit: &Unit, target: &Unit) -> Vec<Action> {
        let mut attacks: Vec<Action> = Vec::new();
        for weapon in unit.sheet.things(Category::Weapon).filter(|weapon| !heals(weapon)) {
            attacks.extend(spread(game, unit, weapon, target));
            attacks.push(Action::strike(&weapon.id, target.id));
        }
        attacks.push(Action::attack(Some(UNARMED), target.id));
        attacks.push(Action::attack(Some(MAGIC_ID), target.id));
        attacks
    }

    fn first_attack(&self, game: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        let weapon = unit.sheet.things(Category::Weapon).find(|weapon| !heals(weapon))?;
        spread(game, unit, weapon, target).or_else(|| Some(Action::strike(&weapon.id, target.id)))
    }

    fn attack_name(&self, unit: &Unit, action: &Action) -> Option<Name> {
        let Verb::Attack(strikes) = &action.verb else { return None };
        let id = weapons::only_arm(strikes).ok()??;
        let name = self.arms(unit).into_iter().find(|arm| arm.id == *id)?.name;
        Some(match strikes.len() {
            1 => name,
            count => smol_str::format_smolstr!("{name} ×{count}"),
        })
    }
}

/// A spell at `target` and at as many more as it takes, the nearest in range first.
fn spread(game: &Game, unit: &Unit, spell: &Thing, target: &Unit) -> Option<Action> {
    let more = usize::try_from(spell.props.number(TARGETS) - 1).ok().filter(|more| *more > 0)?;
    let gap = |foe: &Unit| unit.distance(foe).unwrap_or(0.0);
    let mut others = game.foes(unit);
    others.retain(|foe| foe.id != target.id && within(gap(foe), range(spell)));
    others.sort_by(|left, right| gap(left).total_cmp(&gap(right)));
    let all = [target].into_iter().chain(others.into_iter().take(more));
    let strikes: Vec<Strike> = all.map(|foe| Strike::new(Some(&spell.id), foe.id)).collect();
    (strikes.len() > 1).then(|| Action::new(Verb::Attack(strikes)))
}
