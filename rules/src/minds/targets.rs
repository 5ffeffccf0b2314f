//! Whom a mind attacks.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::Minds;
use super::weighing::{Measure, Question, first_best};
use crate::UnitId;
use crate::dice::Role;
use crate::model::action::Action;
use crate::model::event::{Reason, Why};
use crate::model::phrase::Illegal;
use crate::model::schema::Mind;
use crate::model::sheet::Fitness;
use crate::model::unit::Unit;
use crate::position::within;
use crate::resolve::game::Game;

impl Minds<'_, '_> {
    /// One of the foes that a unit could hurt, if there are any. Those who are down come last.
    pub(super) fn choose_target(&mut self, id: UnitId) -> Result<Option<(UnitId, Why)>, Illegal> {
        let unit = self.play.game.get(id)?;
        let (mind, is_secret) = (unit.mind(), unit.is_secret());
        let all = foes_by_nearness(self.play.game, unit);
        let mut rest = all.iter().copied();
        let first = rest.find(|(foe, ..)| self.could_hurt(id, *foe));
        let Some((closest, is_down, gap)) = first else { return Ok(None) };
        let near = if gap.is_finite() { Reason::Closest } else { Reason::FirstSeen };
        let because = |reason: Reason| Why { reason, mind: Some(mind), die: None };
        if mind == Mind::Instinct {
            return Ok(Some((closest, because(near))));
        }

        let rest = rest.filter(|it| it.1 == is_down).map(|it| it.0);
        let mut foes: Vec<UnitId> = [closest].into_iter().chain(rest).collect();
        let one_in = match mind {
            Mind::Omniscient => {
                foes.retain(|foe| *foe == closest || self.could_hurt(id, *foe));
                let soonest = self.soonest_to_fall(id, foes).unwrap_or(closest);
                return Ok(Some((soonest, because(Reason::SoonestToFall))));
            }
            Mind::Feral => 4,
            Mind::Rational => 2,
            Mind::Smart | Mind::Instinct => 1,
        };
        let threat = self.biggest_threat(id, &foes).unwrap_or(closest);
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
    ///
    /// Only the first of `foes` is known to be one that it could hurt.
    fn biggest_threat(&mut self, id: UnitId, foes: &[UnitId]) -> Option<UnitId> {
        let dealt = |foe: &UnitId| (self.play.game.get(*foe).map_or(0, |it| it.fight.dealt), *foe);
        let mut ranked: Vec<(i64, UnitId)> = foes.iter().map(dealt).collect();
        ranked.sort_by_key(|(dealt, _)| Reverse(*dealt));
        let worst = ranked.chunk_by(|left, right| left.0 == right.0).find_map(|equals| {
            let equals = equals.iter().map(|(_, foe)| *foe);
            let hurtable = equals.filter(|foe| *foe == foes[0] || self.could_hurt(id, *foe));
            Some(hurtable.collect::<Vec<UnitId>>()).filter(|it| !it.is_empty())
        })?;
        first_best(worst, |foe| {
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

/// Each foe that is not out, with whether it is down and how far away it is.
fn foes_by_nearness(game: &Game, unit: &Unit) -> SmallVec<[(UnitId, bool, f64); 8]> {
    let (mut all, mut is_sorted) = (SmallVec::new(), unit.position.is_none());
    for foe in game.units.iter().filter(|it| it.side != unit.side && !it.reserve) {
        let fitness = foe.fitness();
        if fitness != Fitness::Out {
            all.push((
                foe.id,
                fitness == Fitness::Down,
                unit.distance(foe).unwrap_or(f64::INFINITY),
            ));
            is_sorted &= fitness == Fitness::Standing;
        }
    }
    if !is_sorted {
        // The sort is stable, so among equals and the unplaced the first to arrive comes first.
        let all: &mut [(UnitId, bool, f64)] = &mut all;
        all.sort_by(|left, right| left.1.cmp(&right.1).then(left.2.total_cmp(&right.2)));
    }
    all
}
