//! Passives: damage at the end of each round, which ignores armour.

use smol_str::format_smolstr;

use super::abilities::{self, AURA, LINGERS};
use crate::UnitId;
use crate::model::effect::{Effect, Lingering};
use crate::model::event::Scene;
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::{Cause, Damage, Throw};
use crate::model::unit::Side;
use crate::names::is_same;
use crate::resolve::Resolver;

/// The most passives that are named on one unit. The rest are summed.
const MOST_NAMED: usize = 8;
const OTHERS: &str = "others";

/// Leaves the striker's bleed or venom on a unit that lost health to its blow.
pub(super) fn infect(play: &mut Resolver<'_>, by: UnitId, on: UnitId) -> Result<(), Illegal> {
    for ability in abilities::known(play.game.get(by)?).iter().filter(|it| it.has(LINGERS)) {
        let victim = play.game.get(on)?;
        let mut lingering = victim.sheet.effects.iter().filter_map(|it| it.lingering.as_ref());
        if victim.is_out()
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
        play.afflict(on, Effect { name, lingering, ..Effect::default() })?;
    }
    Ok(())
}

/// Deals every passive's damage at once, so that one unit's fall cancels nothing in this round.
pub(super) fn apply(play: &mut Resolver<'_>) -> Result<(), Illegal> {
    let standing = || play.game.units.iter().filter(|unit| unit.is_active());
    let mut auras: Vec<(Side, UnitId, Term)> = Vec::new();
    for owner in standing() {
        let known = abilities::known(owner);
        auras.extend(abilities::terms(&known, AURA).map(|aura| (owner.side, owner.id, aura)));
    }

    // Each side's are summed once, and not for each of its units.
    let auras_on = |victims: Side| {
        let mut hostile = auras.iter().filter(|(side, ..)| *side != victims);
        let named = hostile.by_ref().take(MOST_NAMED);
        let mut causes: Vec<(Term, Option<UnitId>)> =
            named.map(|(_, owner, aura)| (aura.clone(), Some(*owner))).collect();
        let rest = hostile.map(|(.., aura)| aura.amount).reduce(|sum, amount| sum + amount);
        causes.extend(rest.map(|rest| (Term::called(OTHERS, rest), None)));
        causes
    };
    let (on_players, on_enemies) = (auras_on(Side::Players), auras_on(Side::Enemies));

    let mut harms: Vec<Damage> = Vec::new();
    for unit in standing() {
        let lingering = unit.sheet.effects.iter().filter_map(|effect| {
            let Lingering { from, points, .. } = effect.lingering.as_ref()?;
            Some((Term::new(&effect.name, Number::of(*from, *points)), None))
        });
        let hostile = if unit.side == Side::Players { &on_players } else { &on_enemies };
        let mut all = lingering.chain(hostile.iter().cloned());
        let mut causes: Vec<(Term, Option<UnitId>)> = all.by_ref().take(MOST_NAMED).collect();
        let rest = all.map(|(term, _)| term.amount).reduce(|sum, amount| sum + amount);
        causes.extend(rest.map(|rest| (Term::called(OTHERS, rest), None)));
        let total = Term::sum(causes.iter().map(|(term, _)| term));
        if total.value > 0 {
            harms.push(Damage::new(unit.id, Cause::Passives(causes), Throw::of(total)));
        }
    }
    if !harms.is_empty() {
        let round = play.game.round();
        play.begin(|| Scene::RoundEnds(round));
    }
    for harm in harms {
        if let Some(on) = harm.on {
            play.wound(on, harm.amount.value)?;
            play.record_harm(on, harm.amount.value);
        }
        play.emit(|| harm);
    }
    Ok(())
}
