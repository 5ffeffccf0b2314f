//! Passives: damage before the first round and after each, which ignores armour, and regeneration.

use smol_str::format_smolstr;

use super::abilities::{self, AURA, Ability, LASTS, LINGERS, Moment, OPENING, REGENERATES};
use super::stats::{ARMOUR, HEALTH, IMMUNE};
use crate::UnitId;
use crate::dice::Role;
use crate::model::effect::{Effect, Lingering};
use crate::model::event::{Act, Event, Scene, Verdict};
use crate::model::field::Slot;
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::{Cause, Damage, Protection, Throw};
use crate::model::tally::ThisFight;
use crate::model::unit::{Side, Unit};
use crate::names::is_same;
use crate::resolve::Resolver;
use crate::resolve::game::Game;

/// Damage at the end of a round, and the unit whose aura it is.
type Harm = (Term, Option<UnitId>);

/// The most passives that are named on one unit. The rest are summed.
const MOST_NAMED: usize = 8;
const OTHERS: &str = "others";
const OPENING_DICE: Role = Role::new("opening");

/// Deals the damage that comes before round 1, of each ability that has not yet dealt it.
pub(super) fn open(play: &mut Resolver<'_>) -> Result<(), Illegal> {
    if play.game.round() != 1 {
        return Ok(());
    }
    let standing = play.game.units.iter().filter(|unit| unit.is_active());
    let due =
        standing.flat_map(|unit| abilities::with(unit, OPENING).filter(|it| !it.is_spent(unit)));
    for ability in due.collect::<Vec<Ability>>() {
        let (by, owner) = (ability.owner, play.game.get(ability.owner)?);
        let foes = play.game.foes(owner).into_iter().filter(|foe| ability.works_on(foe));
        let foes: Vec<UnitId> = foes.map(Unit::id).collect();
        let (Some(dice), Some(first)) = (ability.thing.props.dice(OPENING), foes.first()) else {
            continue;
        };
        // A cause is shown to all, and a hidden unit's abilities are its secret.
        let cause = match owner.is_secret() {
            true => Cause::Step("Before round 1"),
            false => Cause::Abilities(vec![ability.name().clone()]),
        };
        let protection = Protection::Ignored(owner.stat_name(ARMOUR).clone(), Vec::new());
        play.game.get_mut(by)?.fight.tally.mark(ThisFight::Used(ability.id().clone()));
        play.begin_act(by, Act::Attack(*first));
        play.verdict(Verdict::Hit);
        let throw = play.amount(Some(by), OPENING_DICE.by(by), dice)?;
        let (damage, on) = (throw.total.value, (foes.len() == 1).then_some(*first));
        play.emit(|| Damage { on, protection, ..Damage::new(by, cause, throw) });
        for foe in foes {
            play.wound(foe, damage)?;
            play.record_harm(foe, damage);
        }
    }
    Ok(())
}

/// Leaves the striker's bleed or venom on a unit that lost health to its blow.
pub(super) fn infect(play: &mut Resolver<'_>, by: UnitId, on: UnitId) -> Result<(), Illegal> {
    for ability in abilities::with(play.game.get(by)?, LINGERS).collect::<Vec<Ability>>() {
        let victim = play.game.get(on)?;
        let mut lingering = victim.sheet.effects.iter().filter_map(|it| it.lingering.as_ref());
        if victim.is_out()
            || !ability.works_on(victim)
            || !victim.has_room_for_effect()
            || lingering.any(|it| it.from == by && it.cause == *ability.id())
        {
            continue;
        }
        // The effect is stored under this name, which is how a GM takes it off.
        let mut name = format_smolstr!("{} from {}", ability.name(), play.game.get(by)?.name);
        // An effect replaces one of its name, and a unit that has left may have had this one's.
        if victim.sheet.effects.iter().any(|effect| is_same(&effect.name, &name)) {
            name = format_smolstr!("{name} {by}");
        }
        let points = ability.term(LINGERS).amount.value;
        let lingering = Some(Lingering { from: by, cause: ability.id().clone(), points });
        let rounds = ability.thing.props.optional(LASTS);
        play.afflict(on, Effect { name, lingering, rounds, ..Effect::default() })?;
    }
    Ok(())
}

/// Deals every passive's damage at once, so that one unit's fall cancels nothing in this round.
/// Then those who still stand regenerate.
pub(super) fn apply(play: &mut Resolver<'_>) -> Result<(), Illegal> {
    let (harms, mut mends) = (harms(play.game), at_work(play.game, REGENERATES));
    let round = play.game.round();
    if !harms.is_empty() {
        play.begin(|| Scene::RoundEnds(round));
    }
    for harm in harms {
        if let Some(on) = harm.on {
            play.wound(on, harm.amount.value)?;
            play.record_harm(on, harm.amount.value);
        }
        play.emit(|| harm);
    }
    let needs_it = |unit: &Unit| !unit.is_out() && unit.health().0 < unit.health().1;
    mends.retain(|(_, on)| play.game.get(*on).is_ok_and(needs_it));
    if !mends.is_empty() && !play.is_decided() {
        play.begin(|| Scene::RoundEnds(round));
        for (ability, on) in mends {
            let Some(dice) = ability.thing.props.dice(REGENERATES) else { continue };
            let dice = play.amount(Some(ability.owner), Role::HEALING.by(ability.owner), dice)?;
            play.restore(on, HEALTH, dice.total.value)?;
            let is_secret = play.game.get(ability.owner)?.is_secret();
            let name = if is_secret { "recovers".into() } else { ability.name().clone() };
            play.emit(|| Event::Mended { on, name, dice });
        }
    }
    Ok(())
}

/// Each ability with this effect that works as the round ends, and the standing unit that it serves.
fn at_work(game: &Game, effect: Slot) -> Vec<(Ability, UnitId)> {
    let (mut found, mut has_spent) = (Vec::new(), false);
    for unit in game.units.iter().filter(|unit| unit.is_active()) {
        for ability in abilities::with(unit, effect) {
            has_spent |= ability.moment == Moment::RoundEnd;
            found.extend(ability.is_working_passive(game).then_some((ability, unit.id)));
        }
    }
    if has_spent {
        let heroes = game.ids(|unit| unit.side == Side::Players && unit.is_active());
        let lasting = abilities::lasting(game, &heroes).into_iter();
        found.extend(lasting.filter(|it| it.ability.has(effect)).map(|it| (it.ability, it.helps)));
    }
    found
}

/// What each standing unit loses to the wounds that linger on it, and to its foes' auras.
fn harms(game: &Game) -> Vec<Damage> {
    let auras = at_work(game, AURA);
    let side_of = |ability: &Ability| game.get(ability.owner).map(Unit::side).ok();
    let auras: Vec<(Option<Side>, Ability)> =
        auras.into_iter().map(|(it, _)| (side_of(&it), it)).collect();
    let auras_on = |victim: &Unit| {
        let hostile =
            auras.iter().filter(|(side, it)| *side != Some(victim.side) && it.works_on(victim));
        summed(hostile.map(|(_, aura)| (aura.term(AURA), Some(aura.owner))))
    };
    // Each side's are summed once, and not for each of its units.
    let mut by_side: [Option<Vec<Harm>>; 2] = [None, None];
    let mut harms: Vec<Damage> = Vec::new();
    for unit in game.units.iter().filter(|unit| unit.is_active()) {
        let lingering = unit.sheet.effects.iter().filter_map(|effect| {
            let Lingering { from, points, cause } = effect.lingering.as_ref()?;
            let term = || (Term::new(&effect.name, Number::of(*from, *points)), None);
            (!abilities::is_immune(unit, cause)).then(term)
        });
        let hostile = match unit.sheet.stats.has(IMMUNE) {
            true => auras_on(unit),
            false => by_side[usize::from(unit.side == Side::Players)]
                .get_or_insert_with(|| auras_on(unit))
                .clone(),
        };
        let causes = summed(lingering.chain(hostile));
        let total = Term::sum(causes.iter().map(|(term, _)| term));
        if total.value > 0 {
            harms.push(Damage::new(unit.id, Cause::Passives(causes), Throw::of(total)));
        }
    }
    harms
}

/// The first few causes, and the rest as one.
fn summed(mut all: impl Iterator<Item = Harm>) -> Vec<Harm> {
    let mut causes: Vec<Harm> = all.by_ref().take(MOST_NAMED).collect();
    let rest = all.map(|(term, _)| term.amount).reduce(|sum, amount| sum + amount);
    causes.extend(rest.map(|rest| (Term::called(OTHERS, rest), None)));
    causes
}
