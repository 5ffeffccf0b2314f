//! Orders that would have nothing to do.

use crate::model::action::{Action, Aim, Heading, Strike, Usage, Verb, VerbKind};
use crate::model::field::Category;
use crate::model::thing::HEALS;
use crate::model::unit::Unit;
use crate::position::within;
use crate::resolve::game::Game;

/// The pool that [`Verb::Shields`] restores, and its name as an arm.
const SHIELDS: &str = "shields";

#[doc(hidden)]
impl Game {
    /// An order without the parts that are already fulfilled, or `None` if all of it is.
    pub fn left_to_do(&self, unit: &Unit, mut action: Action) -> Option<Action> {
        let is_fulfilled = match &mut action.verb {
            Verb::Move(heading) => self.has_arrived(unit, *heading),
            Verb::Shields => self.has_full_shields(unit),
            Verb::Use(usage) => self.has_nothing_to_mend(unit, usage),
            Verb::Attack(strikes) => {
                let is_shields = |strike: &Strike| strike.arm.as_deref() == Some(SHIELDS);
                strikes.retain(|strike| !is_shields(strike) || !self.has_full_shields(unit));
                strikes.is_empty()
            }
            _ => false,
        };
        match (is_fulfilled, action.done) {
            (false, _) => Some(action),
            (true, true) => Some(Action::new(Verb::Done)),
            (true, false) => None,
        }
    }

    /// Between units that are not both placed there is no distance, to close or to open.
    fn has_arrived(&self, unit: &Unit, heading: Heading) -> bool {
        let gap = |other| self.on_field(other).ok().map(|other| unit.distance(other));
        match heading {
            Heading::To(point) => unit.position.is_some_and(|at| within(at.distance(point), 0.0)),
            Heading::Toward(other, _) => {
                gap(other).is_some_and(|gap| gap.is_none_or(|gap| within(gap, self.reach())))
            }
            Heading::Away(other, _) => gap(other) == Some(None),
        }
    }

    fn has_full_shields(&self, unit: &Unit) -> bool {
        let schema = self.schema();
        schema.has_verb(VerbKind::Shields)
            && schema.stat(SHIELDS).is_some_and(|pool| unit.lost.get(pool) == 0)
    }

    fn has_nothing_to_mend(&self, unit: &Unit, usage: &Usage) -> bool {
        let Ok(target) = self.on_field(usage.on.unwrap_or(unit.id)) else { return false };
        let heals = |category: Category| {
            let field = self.schema().fields(category).and_then(|fields| fields.slot(HEALS));
            let thing = unit.sheet.thing(category, &usage.id);
            thing.zip(field).is_some_and(|(thing, field)| thing.props.has(field))
        };
        let arms = self.system.rules.arms(unit);
        let is_healing = heals(Category::Ability)
            || arms.iter().any(|arm| arm.id == usage.id && arm.aim == Aim::Friend)
                && heals(Category::Weapon);
        self.is_wasted_on(unit, &usage.id, target)
            || is_healing && target.health().0 == target.health().1
    }
}
