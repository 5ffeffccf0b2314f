//! What an attack or a spell is made with, and on whom.

use smol_str::format_smolstr;
use volley_dice::Expr;

use super::stats::{
    ATTRIBUTE, Attribute, DAMAGE, DEX, HEALS, INFLICTS, INT, MAGIC, MAGIC_ID, NATURAL, RANGE, STR,
    TARGETS,
};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::{Strike, Verb};
use crate::model::field::{Category, Slot};
use crate::model::number::Number;
use crate::model::phrase::{Blank, Illegal, illegal};
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::{Ids, movement};

pub(super) const REACH: f64 = 1.5;
pub(super) const UNARMED: &str = "unarmed";
pub(super) const BARE_HANDS: &str = "Bare hands";

pub(super) struct Weapon<'a> {
    pub(super) name: Name,
    /// `None` is bare hands.
    pub(super) thing: Option<&'a Thing>,
    pub(super) dice: Option<&'a Expr>,
    pub(super) attribute: Slot,
}

impl<'a> Weapon<'a> {
    /// The weapon or spell that a verb uses, if it uses one, and on whom.
    #[inline]
    pub(super) fn used(unit: &'a Unit, verb: &Verb) -> Result<Option<(Self, Ids)>, Illegal> {
        match verb {
            Verb::Attack(strikes) => {
                let weapon = Self::of(unit, only_arm(strikes)?)?;
                let mut targets = Ids::new();
                strikes.iter().for_each(|strike| targets.push(strike.target));
                Ok(Some((weapon, targets)))
            }
            Verb::Use(usage) => {
                let spell = unit.sheet.thing(Category::Weapon, &usage.id).filter(|it| heals(it));
                let on = || [usage.on.unwrap_or(unit.id)].into_iter().collect();
                Ok(spell.map(|spell| (Self::carried(spell), on())))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn heals(&self) -> bool {
        self.thing.is_some_and(heals)
    }

    /// Whether it is a spell that only inflicts an effect, and deals nothing.
    pub(super) fn is_harmless(&self) -> bool {
        self.dice.is_none() && self.thing.is_some_and(|it| it.props.has(INFLICTS.name))
    }

    /// Refuses targets that are too many, the same, or out of reach.
    pub(super) fn check(
        &self,
        game: &Game,
        unit: &Unit,
        targets: &[UnitId],
    ) -> Result<(), Illegal> {
        if game.is_running() || !self.heals() {
            unit.require_action()?;
        }
        match self.thing.map_or(1, |it| it.props.number(TARGETS)) {
            most if targets.len() as i64 <= most && !targets.is_empty() => {}
            1 => illegal!("An attack takes one weapon and one target."),
            most => {
                let most = Blank::Counted(Number::of(unit.id, most), "target");
                illegal!("{} takes at most {}.", &self.name, most)
            }
        }
        for (index, &id) in targets.iter().enumerate() {
            let target = if self.heals() { game.on_field(id)? } else { game.target(unit, id)? };
            if targets[..index].contains(&id) {
                illegal!("{} is named twice. Name each target once.", target);
            }
            movement::check_range(unit, target, &self.name, Some(self.thing.map_or(REACH, range)))?;
        }
        Ok(())
    }

    #[inline]
    fn of(unit: &'a Unit, id: Option<&Name>) -> Result<Self, Illegal> {
        let mut carried = unit.sheet.things(Category::Weapon);
        if let Some(named) = carried.clone().find(|it| id.map_or(!heals(it), |id| it.id == *id)) {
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
                let dice = unit.sheet.stats.dice(NATURAL);
                let name =
                    Name::new_static(if dice.is_some() { "Natural Attack" } else { BARE_HANDS });
                Ok(Self { name, thing: None, dice, attribute: STR })
            }
        }
    }

    #[inline]
    fn carried(weapon: &'a Thing) -> Self {
        let attribute = match weapon.props.choice(ATTRIBUTE) {
            Attribute::Str => STR,
            Attribute::Dex => DEX,
            Attribute::Int => INT,
        };
        Self {
            name: weapon.name.clone(),
            thing: Some(weapon),
            dice: weapon.props.dice(DAMAGE),
            attribute,
        }
    }
}

#[inline]
pub(super) fn heals(weapon: &Thing) -> bool {
    weapon.props.has(HEALS)
}

pub(super) fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(RANGE).unwrap_or(REACH)
}

pub(super) fn validate(weapon: &Thing) -> Result<(), Illegal> {
    INFLICTS.of(weapon)?;
    if heals(weapon) && (weapon.props.has(DAMAGE) || weapon.props.flag(MAGIC)) {
        illegal!("A spell that heals deals no damage: make one spell for each.");
    }
    Ok(())
}

/// The arm that some strikes name, if any does. It may be named once for all their targets.
#[inline]
pub(super) fn only_arm(strikes: &[Strike]) -> Result<Option<&Name>, Illegal> {
    if let [only] = strikes {
        return Ok(only.arm.as_ref());
    }
    let mut named = strikes.iter().filter_map(|strike| strike.arm.as_ref());
    let first = named.next();
    if named.any(|other| Some(other) != first) {
        illegal!("An attack takes one weapon and one target, or a spell and its targets.");
    }
    Ok(first)
}
