//! Whom a mind attacks.

use smallvec::SmallVec;

use super::Minds;
use super::weighing::{Measure, Question, first_best};
use crate::UnitId;
use crate::dice::Role;
use crate::model::action::Action;
use crate::model::event::{Reason, Why};
use crate::model::phrase::Illegal;
use crate::model::schema::Mind;
use crate::model::unit::Unit;
use crate::position::within;

impl Minds<'_, '_> {
    /// One of the foes that a unit could hurt, if there are any.
    pub(super) fn choose_target(&mut self, id: UnitId) -> Result<Option<(UnitId, Why)>, Illegal> {
        let unit = self.play.game.get(id)?;
        let (mind, is_secret) = (unit.mind(), unit.is_secret());
        // The sort is stable, so among equals and the unplaced the first to arrive comes first.
        let gap = |foe: &Unit| (foe.id, unit.distance(foe).unwrap_or(f64::INFINITY));
        let foes = self.play.game.units.iter().filter(|it| it.side != unit.side && it.is_active());
        let mut all: SmallVec<[(UnitId, f64); 8]> = SmallVec::new();
        foes.for_each(|foe| all.push(gap(foe)));
        all.sort_by(|left, right| left.1.total_cmp(&right.1));
        let mut foes = all.iter().copied().filter(|(foe, _)| self.could_hurt(id, *foe));
        let Some((closest, gap)) = foes.next() else { return Ok(None) };
        let near = if gap.is_finite() { Reason::Closest } else { Reason::FirstSeen };
        let because = |reason: Reason| Why { reason, mind: Some(mind), die: None };
        if mind == Mind::Instinct {
            return Ok(Some((closest, because(near))));
        }

        let foes: Vec<UnitId> = [closest].into_iter().chain(foes.map(|(foe, _)| foe)).collect();
        let one_in = match mind {
            Mind::Omniscient => {
                let soonest = self.soonest_to_fall(id, foes).unwrap_or(closest);
                return Ok(Some((soonest, because(Reason::SoonestToFall))));
            }
            Mind::Feral => 4,
            Mind::Rational => 2,
            Mind::Smart | Mind::Instinct => 1,
        };
        let threat = self.biggest_threat(id, foes).unwrap_or(closest);
        // Where both choices are the same unit, no die is needed. Its sides would show the mind.
        let role = Role::MIND.by(id).secret_if(is_secret);
        let face = (one_in > 1 && threat != closest).then(|| self.play.dice.die(role, one_in));
        let face = face.transpose()?;
        let takes_threat = face.map_or(one_in == 1, |face| face == 1);
        let (target, reason) =
            if takes_threat { (threat, Reason::BiggestThreat) } else { (closest, near) };
        Ok(Some((target, Why { die: face.map(|face| (one_in, face)), ..because(reason) })))
    }

    /// Whoever has dealt the most damage so far, and of those whoever is expected to deal the most.
    fn biggest_threat(&mut self, id: UnitId, mut foes: Vec<UnitId>) -> Option<UnitId> {
        let dealt = |foe: &UnitId| self.play.game.get(*foe).map_or(0, |foe| foe.fight.dealt);
        let most = foes.iter().map(dealt).max()?;
        foes.retain(|foe| dealt(foe) == most);
        first_best(foes, |foe| {
            if !self.may_study(id, *foe) {
                return 0.0;
            }
            let attacks = self.attacks_at_any_range(*foe, id);
            let ask = |action| Question {
                by: *foe,
                at: id,
                action,
                measure: Measure::Damage,
                is_fresh: true,
            };
            attacks.iter().map(|action| self.weigh(&ask(action))).fold(0.0, f64::max)
        })
    }

    fn soonest_to_fall(&mut self, id: UnitId, foes: Vec<UnitId>) -> Option<UnitId> {
        first_best(foes, |foe| {
            if !self.may_study(id, *foe) {
                return f64::NEG_INFINITY;
            }
            let attacks = self.attacks_at_any_range(id, *foe);
            let ask = |action| Question {
                by: id,
                at: *foe,
                action,
                measure: Measure::Swiftness,
                is_fresh: true,
            };
            let turns =
                attacks.iter().map(|it| self.turns_to_close(id, *foe, it) - self.weigh(&ask(it)));
            -turns.fold(f64::INFINITY, f64::min)
        })
    }

    /// The whole turns that a unit must spend moving before it can make an attack.
    fn turns_to_close(&self, id: UnitId, at: UnitId, action: &Action) -> f64 {
        match self.shortfall(id, at, action) {
            Some((short, stride)) if !within(short, stride) => (short / stride - 1.0).ceil(),
            _ => 0.0,
        }
    }
}
