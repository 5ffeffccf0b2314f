//! A unit's effects in parts, so that a round which changes every unit's stores few of them anew.

use serde::{Deserialize, Serialize};
use smol_str::format_smolstr;

use super::parts::PartStore;
use crate::ids::{Name, PartId};
use crate::model::effect::{Effect, Lingering};
use crate::model::sheet::EffectParts;
use crate::{Refusal, UnitId};

/// A guess at the bytes in memory of an effect.
pub(super) const SIZE: usize = 400;

/// Neighbours among a unit's effects, without the rounds or turns that they have left.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Run {
    One(Box<Effect>),
    /// What one blow left. Like units leave the same `causes`, which are thus stored once.
    Blow {
        from: UnitId,
        ending: Name,
        causes: PartId,
    },
}

/// The start of a lingering effect's name, the id of its cause, and its points.
type Cause = (Name, Name, i64);

pub(super) fn store(
    effects: &[Effect],
    parts: &mut impl PartStore,
) -> Result<Option<EffectParts>, Refusal> {
    if effects.is_empty() {
        return Ok(None);
    }
    let is_same_blow = |first: &Effect, second: &Effect| {
        split(first).zip(split(second)).is_some_and(|(first, second)| first.0 == second.0)
    };
    let mut ids = Vec::new();
    for run in effects.chunk_by(is_same_blow) {
        let run = match split(&run[0]) {
            Some(((from, ending), _)) if run.len() > 1 => {
                let causes: Vec<Cause> = run.iter().filter_map(split).map(|it| it.1).collect();
                Run::Blow { from, ending: ending.into(), causes: parts.put(&causes)? }
            }
            _ => Run::One(Box::new(Effect {
                rounds: None,
                turns: run[0].turns.map(|_| 0),
                ..run[0].clone()
            })),
        };
        ids.push(parts.put(&run)?);
    }
    let rounds = effects.iter().map(Effect::time_left).collect();
    Ok(Some(EffectParts { list: parts.put(&ids)?, rounds }))
}

pub(super) fn load(
    stored: Option<&EffectParts>,
    parts: &impl PartStore,
) -> Result<Vec<Effect>, Refusal> {
    let Some(EffectParts { list, rounds }) = stored else { return Ok(Vec::new()) };
    let timeless = parts.shared(format!("effects {list}"), || {
        let mut effects = Vec::new();
        for id in parts.get::<Vec<PartId>>(list)? {
            match parts.get(&id)? {
                Run::One(effect) => effects.push(*effect),
                Run::Blow { from, ending, causes } => {
                    let effect = |(start, cause, points): Cause| Effect {
                        name: format_smolstr!("{start}{ending}"),
                        lingering: Some(Lingering { from, cause, points }),
                        ..Effect::default()
                    };
                    effects.extend(parts.get::<Vec<Cause>>(&causes)?.into_iter().map(effect));
                }
            }
        }
        let size = effects.len() * SIZE;
        Ok((effects, size))
    })?;
    let mut effects: Vec<Effect> = timeless.iter().take(rounds.len()).cloned().collect();
    effects.iter_mut().zip(rounds).for_each(|(effect, left)| effect.set_time_left(*left));
    Ok(effects)
}

/// Parts an effect such as `Venom from Ghoul` into what is the striker's and what is the cause's.
fn split(effect: &Effect) -> Option<((UnitId, &str), Cause)> {
    let Effect { name, lingering, turns, lasting, .. } = effect;
    let Lingering { from, cause, points } = lingering.as_ref()?;
    let (start, ending) = name.split_at(name.find(" from ")?);
    (!effect.has_rules() && turns.is_none() && !lasting)
        .then(|| ((*from, ending), (start.into(), cause.clone(), *points)))
}
