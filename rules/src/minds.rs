//! Enemies that play themselves: whom each attacks, with what, and why.

use crate::field::{Field, Kind};
use crate::odds::{AttackOdds, Trial};
use crate::position::within;
use crate::refusal::refuse;
use crate::unit::Turn;
use crate::{Action, Aim, Game, Heading, Line, Play, Refusal, Role, Side, Unit, UnitId, Verb};

pub(crate) const MIND: Field = Field::new(
    "mind",
    Kind::Word {
        default: "instinct",
        choices: &["instinct", "feral", "rational", "smart", "omniscient"],
    },
    "how it chooses a target when it plays itself",
);

/// The most attacks that the minds of one [`Play`] try out. Past it they go by their first weapon.
pub(crate) const THOUGHT: usize = 40_000;

impl Unit {
    /// Whether it is one of the GM's enemies, which can play themselves.
    pub fn is_automatic(&self) -> bool {
        self.side == Side::Enemies && self.owner.is_none() && !self.shared
    }

    /// Whether its mind compares weapons.
    fn is_clever(&self) -> bool {
        matches!(self.stats.word(&MIND), "smart" | "omniscient")
    }
}

impl Play<'_> {
    /// Plays the GM's enemies until none of them is up, or the round ends.
    pub fn enemies(&mut self) -> Result<(), Refusal> {
        self.game.require_running()?;
        let next =
            |game: &Game| game.up().into_iter().find(|unit| unit.is_automatic()).map(Unit::id);
        if next(self.game).is_none() {
            let up: Vec<&str> = self.game.up().into_iter().map(Unit::name).collect();
            refuse!("No enemy of the GM's is up: it is the turn of {}.", up.join(", "));
        }
        let round = self.game.round();
        // Each pass ends one unit's turn, so this stops.
        while let Some(enemy) = next(self.game).filter(|_| self.game.round() == round) {
            self.take_turn(enemy)?;
            self.end_turn(enemy)?;
            self.settle()?;
        }
        Ok(())
    }

    fn take_turn(&mut self, id: UnitId) -> Result<(), Refusal> {
        let choice = match self.game.rules().choose_target(self, id)? {
            Some(choice) => Some(choice),
            // Its reasons would give away a hidden unit's mind.
            None => match self.choose_target(id)? {
                Some((target, why)) => {
                    Some((target, self.game.unit(id)?.veil(why, "for reasons of its own")))
                }
                None => None,
            },
        };
        let Some((target, why)) = choice else {
            self.heading_of(id, |name| format!("{name} waits"))?;
            self.say(Line::new().faint("There is no one whom it can hurt."));
            return Ok(());
        };
        let (unit, said) = (self.game.unit(id)?, self.report.lines.len());
        let why = Line::from(format!("Target: {}, ", self.game.unit(target)?.name)).then(why);

        let (left, max) = unit.health();
        let retreats = unit.stats.word(&MIND) == "smart" && left * 4 < max;
        if unit.is_clever() && !retreats {
            self.close_for_best_attack(id, target)?;
        }
        for _ in 0..crate::play::movement::WALKS {
            let must_move = (retreats && self.report.lines.len() == said)
                || self.legal_attacks(&self.game.duel(id, target), id, target).is_empty();
            if !must_move || !self.step(id, target, retreats)? {
                break;
            }
        }
        if self.game.unit(id)?.round.turn != Turn::Done
            && let Some(attack) = self.choose_attack(id, target)?
        {
            self.perform(id, &attack)?;
        }
        if self.report.lines.len() == said {
            let what = if retreats { "keeps back" } else { "cannot reach its target" };
            self.heading_of(id, |name| format!("{name} {what}"))?;
        }
        let heading = self.report.headings.iter().find(|index| **index >= said).copied();
        self.insert(heading.map_or(said, |index| index + 1), why);
        Ok(())
    }

    /// Moves away from the target, or near enough to use a weapon on it. False if it cannot.
    fn step(&mut self, id: UnitId, at: UnitId, retreats: bool) -> Result<bool, Refusal> {
        let (unit, target) = (self.game.unit(id)?, self.game.unit(at)?);
        let (Some(gap), Ok(stride)) = (unit.distance(target), self.game.rules().stride(unit))
        else {
            return Ok(false);
        };
        // The longest range that is still too short is the nearest place from which to attack.
        let arms = self.game.arms(unit).into_iter().filter(|arm| arm.aim == Aim::Foe);
        let ranges = arms.filter_map(|arm| arm.range).filter(|range| !within(gap, *range));
        let heading = match ranges.max_by(f64::total_cmp) {
            _ if retreats => Heading::Away(at, None),
            Some(range) => Heading::Toward(at, Some(stride.min(gap - range))),
            None => return Ok(false),
        };
        let action = Action::new(Verb::Move(heading));
        if self.game.check(id, &action, self.settings).is_err() {
            return Ok(false);
        }
        self.perform(id, &action)?;
        if retreats {
            self.say(Line::new().faint("Badly hurt, it backs away."));
        }
        Ok(true)
    }

    /// Moves into range of the best attack, if one move is enough.
    fn close_for_best_attack(&mut self, id: UnitId, at: UnitId) -> Result<(), Refusal> {
        let unit = self.game.unit(id)?;
        if unit.distance(self.game.unit(at)?).is_none() || !unit.round.moves.is_empty() {
            return Ok(());
        }
        let (duel, attacks) = self.attacks_at_any_range(id, at);
        let best = self.best_attack(&duel, id, at, attacks)?;
        match best.and_then(|attack| self.shortfall(id, at, &attack)) {
            Some((short, stride)) if !within(short, 0.0) && within(short, stride) => {
                self.perform(id, &Action::new(Verb::Move(Heading::Toward(at, Some(short)))))
            }
            _ => Ok(()),
        }
    }

    /// The first attack that is legal now, or for a clever mind the best.
    fn choose_attack(&mut self, id: UnitId, at: UnitId) -> Result<Option<Action>, Refusal> {
        let duel = self.game.duel(id, at);
        let legal = self.legal_attacks(&duel, id, at);
        if !duel.unit(id)?.is_clever() {
            return Ok(legal.into_iter().next());
        }
        self.best_attack(&duel, id, at, legal)
    }

    fn best_attack(
        &mut self,
        duel: &Game,
        id: UnitId,
        at: UnitId,
        attacks: Vec<Action>,
    ) -> Result<Option<Action>, Refusal> {
        let is_smart = duel.unit(id)?.stats.word(&MIND) == "smart";
        let points = duel.rules().staying_power(duel.unit(at)?);
        Ok(first_best(attacks, |action| {
            let odds = self.weigh(duel, id, action);
            if is_smart { odds.mean() } else { -odds.turns_to_deal(points) }
        }))
    }

    fn choose_target(&mut self, id: UnitId) -> Result<Option<(UnitId, Line)>, Refusal> {
        let unit = self.game.unit(id)?.clone();
        let mut foes: Vec<&Unit> = self.game.foes(&unit);
        foes.retain(|foe| !self.attacks_at_any_range(id, foe.id).1.is_empty());
        // The sort is stable, so among equals and the unplaced the first to arrive comes first.
        let gap = |foe: &Unit| unit.distance(foe).unwrap_or(f64::INFINITY);
        foes.sort_by(|left, right| gap(left).total_cmp(&gap(right)));
        let Some(closest) = foes.first() else { return Ok(None) };
        let near = if gap(closest).is_finite() { "the closest" } else { "the first it saw" };
        let (closest, foes) = (closest.id, foes.iter().map(|foe| foe.id).collect::<Vec<UnitId>>());

        let mind = unit.stats.word(&MIND);
        let because = |reason: &str| Line::from(format!("{reason} ({mind})"));
        let one_in = match mind {
            "feral" => 4,
            "rational" => 2,
            "smart" => 1,
            "omniscient" => {
                let soonest = self.soonest_to_fall(id, foes).unwrap_or(closest);
                return Ok(Some((soonest, because("the soonest to fall"))));
            }
            _ => return Ok(Some((closest, because(near)))),
        };
        let threat = self.biggest_threat(id, foes).unwrap_or(closest);
        // Where both choices are the same unit, no die is needed.
        let (takes_threat, rolled) = match one_in == 1 || threat == closest {
            true => (one_in == 1, String::new()),
            false => {
                let face = self.dice.die(Role::MIND, one_in)?;
                (face == 1, format!(" · 1d{one_in} [{face}]"))
            }
        };
        let (target, reason) =
            if takes_threat { (threat, "the biggest threat") } else { (closest, near) };
        Ok(Some((target, because(reason).text(rolled))))
    }

    /// Whoever has dealt the most damage so far, and of those whoever is expected to deal the most.
    fn biggest_threat(&mut self, id: UnitId, mut foes: Vec<UnitId>) -> Option<UnitId> {
        let dealt = |foe: &UnitId| self.game.unit(*foe).map_or(0, |foe| foe.fight.dealt);
        let most = foes.iter().map(dealt).max()?;
        foes.retain(|foe| dealt(foe) == most);
        first_best(foes, |foe| {
            let (duel, attacks) = self.attacks_at_any_range(*foe, id);
            attacks.iter().map(|action| self.weigh(&duel, *foe, action).mean()).fold(0.0, f64::max)
        })
    }

    fn soonest_to_fall(&mut self, id: UnitId, foes: Vec<UnitId>) -> Option<UnitId> {
        first_best(foes, |foe| {
            let (duel, attacks) = self.attacks_at_any_range(id, *foe);
            let points = duel.unit(*foe).map_or(0, |foe| duel.rules().staying_power(foe));
            let turns = attacks.iter().map(|action| {
                self.turns_to_close(id, *foe, action)
                    + self.weigh(&duel, id, action).turns_to_deal(points)
            });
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

    /// How far out of range an attack is, and how far its unit can move at once.
    fn shortfall(&self, id: UnitId, at: UnitId, action: &Action) -> Option<(f64, f64)> {
        let (unit, Verb::Attack(strikes)) = (self.game.unit(id).ok()?, &action.verb) else {
            return None;
        };
        let mut arms = self.game.arms(unit);
        arms.retain(|arm| strikes.iter().any(|strike| strike.arm.as_ref() == Some(&arm.id)));
        let range = arms.iter().filter_map(|arm| arm.range).min_by(f64::total_cmp)?;
        let stride = self.game.rules().stride(unit).unwrap_or(0.0);
        Some((unit.distance(self.game.unit(at).ok()?)? - range, stride))
    }

    /// The attacks that a unit could make on a fresh turn if range were no matter, with their game.
    fn attacks_at_any_range(&self, id: UnitId, at: UnitId) -> (Game, Vec<Action>) {
        let mut duel = self.game.duel(id, at);
        for unit in &mut duel.units {
            (unit.position, unit.round) = (None, Default::default());
        }
        let legal = self.legal_attacks(&duel, id, at);
        (duel, legal)
    }

    fn legal_attacks(&self, duel: &Game, id: UnitId, at: UnitId) -> Vec<Action> {
        let (Ok(unit), Ok(target)) = (duel.unit(id), duel.unit(at)) else { return Vec::new() };
        let attacks = duel.attacks(unit, target).into_iter().map(|(_, action)| action);
        attacks.filter(|action| duel.check(id, action, self.settings).is_ok()).collect()
    }

    /// An attack's odds. A volley is weighed strike by strike, or its branches would multiply.
    fn weigh(&mut self, duel: &Game, id: UnitId, action: &Action) -> AttackOdds {
        let Verb::Attack(strikes) = &action.verb else { return AttackOdds::default() };
        let each = strikes.iter().filter_map(|strike| {
            let part = Action { verb: Verb::Attack(vec![strike.clone()]), ..action.clone() };
            let trial = Trial::new(duel.clone(), id, &part, self.settings).ok()?;
            trial.enumerate(&mut self.thought).ok()?
        });
        each.reduce(AttackOdds::and).unwrap_or_default()
    }
}

impl Game {
    /// The game with only two units in it, which is quick to copy.
    fn duel(&self, first: UnitId, second: UnitId) -> Self {
        let units = self.units.iter().filter(|unit| unit.id == first || unit.id == second);
        let (system, fight) = (self.system, self.fight.clone());
        Self { system, fight, units: units.cloned().collect(), ..Self::default() }
    }
}

/// The item with the highest score, and of equals the first. A lone item is not scored.
fn first_best<T>(items: Vec<T>, mut score: impl FnMut(&T) -> f64) -> Option<T> {
    if items.len() < 2 {
        return items.into_iter().next();
    }
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored
        .reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best })
        .map(|(_, item)| item)
}
