//! Passives: damage at the end of each round, which ignores armour.

use super::abilities::{self, AURA, LINGERS};
use crate::effect::Lingering;
use crate::{Effect, Line, Play, Refusal, UnitId, fold};

/// Leaves the striker's bleed or venom on a unit that lost health to its blow.
pub(super) fn infect(play: &mut Play<'_>, by: UnitId, on: UnitId) -> Result<(), Refusal> {
    for ability in abilities::known(play.game.unit(by)?) {
        let (victim, points) = (play.game.unit(on)?, ability.props().number(&LINGERS));
        let mut lingering = victim.effects.iter().filter_map(|effect| effect.lingering.as_ref());
        let has_it = lingering.any(|it| it.from == by && it.cause == ability.id());
        if points == 0 || has_it || victim.is_out() {
            continue;
        }
        let mut name = format!("{} from {}", ability.name(), play.game.unit(by)?.name);
        // An effect replaces one of its name, and a unit that has left may have had this one's.
        if victim.effects.iter().any(|effect| fold(&effect.name) == fold(&name)) {
            name = format!("{name} {by}");
        }
        let lingering = Some(Lingering { from: by, cause: ability.id().to_owned(), points });
        play.afflict(on, Effect { name, lingering, ..Effect::default() })?;
    }
    Ok(())
}

/// Deals every passive's damage at once, so that one unit's fall cancels nothing in this round.
pub(super) fn apply(play: &mut Play<'_>) -> Result<(), Refusal> {
    let standing = || play.game.units.iter().filter(|unit| unit.is_active());
    let mut auras = Vec::new();
    for owner in standing() {
        for ability in abilities::known(owner) {
            let cause = format!("{} from {}", ability.name(), owner.name);
            auras.push((owner.side, cause, ability.props().number(&AURA)));
        }
    }
    auras.retain(|(.., points)| *points > 0);

    let mut harms: Vec<(UnitId, i64, Line)> = Vec::new();
    for unit in standing() {
        let effects = unit.effects.iter();
        let lingering = effects.filter_map(|it| Some((&it.name, it.lingering.as_ref()?.points)));
        let hostile = auras.iter().filter(|(side, ..)| *side != unit.side);
        let causes: Vec<(&String, i64)> =
            lingering.chain(hostile.map(|(_, cause, points)| (cause, *points))).collect();
        let damage: i64 = causes.iter().map(|(_, points)| points).sum();
        let each = causes.iter().map(|(cause, points)| match causes.len() {
            1 => Line::from(cause.as_str()),
            _ => Line::from(format!("{cause} ({points})")),
        });
        let line = Line::new().strong(&unit.name).text(" suffers ").then(Line::join(each, ", "));
        if damage > 0 {
            harms.push((unit.id, damage, line.text(" · ").strong(format!("{damage} damage"))));
        }
    }
    for (unit, damage, line) in harms {
        play.wound(unit, damage)?;
        play.record_harm(unit, damage);
        play.say(line);
    }
    Ok(())
}
