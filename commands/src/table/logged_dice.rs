//! An entry's dice. Many are stored without the faces that can be derived again.

use std::collections::HashMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use volley_dice::{Fair, Source};

use super::die::{Die, DieSource, Purpose};
use super::seeds::{Seed, Seeds};
use crate::stored::is_default;
use crate::view::ViewError;

/// The most dice that an entry lists one by one.
const MOST_LISTED: usize = 16;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum LoggedDice {
    Listed(Vec<Die>),
    Packed(Box<PackedDice>),
}

/// It holds its own copy of each seed that it needs, so no later change of seeds can alter a face.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PackedDice {
    kinds: Vec<(u32, DieSource, Purpose)>,
    /// Indices into `kinds`, each with its count if that is not 1, as in `0x3 1 0`.
    order: String,
    /// The faces that come from neither seed.
    #[serde(default, skip_serializing_if = "is_default")]
    faces: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    public: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<Seed>,
}

impl LoggedDice {
    /// `dice` were rolled for `cause`, most likely from `seeds`.
    pub(crate) fn new(dice: &[Die], seeds: &Seeds, cause: &str) -> Self {
        match dice.len() {
            ..=MOST_LISTED => Self::Listed(dice.to_vec()),
            _ => Self::Packed(Box::new(PackedDice::new(dice, seeds, cause))),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Listed(dice) if dice.is_empty())
    }

    pub(super) fn unpack(
        &self,
        cause: &str,
        wanted: impl Fn(DieSource) -> bool,
    ) -> Result<Vec<Die>, ViewError> {
        match self {
            Self::Listed(dice) => {
                Ok(dice.iter().filter(|die| wanted(die.source)).cloned().collect())
            }
            Self::Packed(packed) => packed.unpack(cause, wanted),
        }
    }
}

impl Default for LoggedDice {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

/// By hand, because a derived `untagged` would copy every die first.
impl<'de> Deserialize<'de> for LoggedDice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DiceVisitor)
    }
}

struct DiceVisitor;

impl<'de> Visitor<'de> for DiceVisitor {
    type Value = LoggedDice;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("dice, listed or packed")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, dice: A) -> Result<LoggedDice, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(dice)).map(LoggedDice::Listed)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<LoggedDice, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(fields)).map(LoggedDice::Packed)
    }
}

impl PackedDice {
    fn new(dice: &[Die], seeds: &Seeds, cause: &str) -> Self {
        // A seed stands in for its dice only if it does give each of them.
        let proven = |seed: Seed, source: DieSource| {
            let mut fair = Fair::new(&seed.0, cause);
            let mut own = dice.iter().filter(|die| die.source == source).peekable();
            let has_any = own.peek().is_some();
            (has_any && own.all(|die| fair.die(die.sides).ok() == Some(die.face))).then_some(seed)
        };
        let public = proven(seeds.public, DieSource::Seed);
        let secret = proven(seeds.secret, DieSource::Secret);
        let is_derived = |die: &Die| match die.source {
            DieSource::Seed => public.is_some(),
            DieSource::Secret => secret.is_some(),
            _ => false,
        };
        let faces = dice.iter().filter(|die| !is_derived(die)).map(|die| die.face).collect();

        let (mut kinds, mut indices, mut order) = (Vec::new(), HashMap::new(), Vec::new());
        for run in dice.chunk_by(|first, second| kind(first) == kind(second)) {
            let (sides, source, purpose) = kind(&run[0]);
            let index = *indices.entry((sides, source, purpose)).or_insert_with(|| {
                kinds.push((sides, source, purpose.clone()));
                kinds.len() - 1
            });
            order.push(match run.len() {
                1 => index.to_string(),
                count => format!("{index}x{count}"),
            });
        }
        Self { kinds, order: order.join(" "), faces, public, secret }
    }

    fn unpack(
        &self,
        cause: &str,
        wanted: impl Fn(DieSource) -> bool,
    ) -> Result<Vec<Die>, ViewError> {
        let damaged = || ViewError::new("an entry's dice are damaged");
        let [mut public, mut secret] =
            [self.public, self.secret].map(|seed| seed.map(|seed| Fair::new(&seed.0, cause)));
        let (mut faces, mut dice) = (self.faces.iter().copied(), Vec::new());
        for run in self.order.split_whitespace() {
            let (index, count) = run.split_once('x').unwrap_or((run, "1"));
            let kind = index.parse().ok().and_then(|index: usize| self.kinds.get(index));
            let (&(sides, source, ref purpose), count) =
                kind.zip(count.parse::<u32>().ok()).ok_or_else(damaged)?;
            let mut fair = match source {
                DieSource::Seed => public.as_mut(),
                DieSource::Secret => secret.as_mut(),
                _ => None,
            };
            if fair.is_some() && !wanted(source) {
                continue;
            }
            for _ in 0..count {
                let face = fair.as_mut().map_or_else(|| faces.next(), |it| it.die(sides).ok());
                let face = face.ok_or_else(damaged)?;
                if wanted(source) {
                    dice.push(Die { sides, face, source, purpose: purpose.clone(), roller: None });
                }
            }
        }
        Ok(dice)
    }
}

fn kind(die: &Die) -> (u32, DieSource, &Purpose) {
    (die.sides, die.source, &die.purpose)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::{Place, Request};

    fn seeds_of(entropy: u8) -> Seeds {
        let (place, now) =
            (Place::new("server", "table"), volley_rules::Timestamp::from_seconds(0));
        Seeds::new(&Request::due(place, now, [entropy; 32]))
    }

    #[test]
    fn dice_come_back_as_they_were_whether_or_not_a_seed_gives_them() {
        let seeds = seeds_of(7);
        let [mut public, mut secret] = [seeds.public, seeds.secret].map(|it| Fair::new(&it.0, "9"));
        let die = |number: u32| {
            let sides = [6, 6, 20, 1_000_000][number as usize % 4];
            let (face, source) = match number % 7 {
                0 => (1 + number % 6, DieSource::Entered),
                1 => (1 + number % 5, DieSource::Withheld),
                2 => (secret.die(sides).unwrap(), DieSource::Secret),
                _ => (public.die(sides).unwrap(), DieSource::Seed),
            };
            Die { sides, face, source, purpose: "automatic damage".to_owned().into(), roller: None }
        };
        let dice: Vec<Die> = (0..700).map(die).collect();
        let open: Vec<Die> = dice.iter().filter(|die| !die.source.is_secret()).cloned().collect();
        for (seeds, faces) in [(seeds, 200), (seeds_of(8), 700)] {
            let packed = PackedDice::new(&dice, &seeds, "9");
            assert_eq!(packed.faces.len(), faces);
            assert_eq!(packed.unpack("9", |_| true).unwrap(), dice);
            assert_eq!(packed.unpack("9", |source| !source.is_secret()).unwrap(), open);
        }
    }
}
