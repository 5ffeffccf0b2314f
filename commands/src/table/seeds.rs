//! The seeds from which a table's dice derive.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::request::{Place, Request};
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seeds {
    /// Its hash is posted, and a GM may reveal it.
    pub(crate) public: Seed,
    /// For secret dice. It is never revealed.
    pub(crate) secret: Seed,
    /// How many public seeds have been revealed, which is the index of this one.
    pub(crate) revealed: usize,
    /// The store's latest restore when they were made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restore: Option<u32>,
}

/// 32 bytes, which are written in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Seed(pub(crate) [u8; 32]);

impl Seeds {
    pub(crate) fn new(request: &Request) -> Self {
        Self {
            public: Seed::derive(&request.entropy, "public"),
            secret: Seed::derive(&request.entropy, "secret"),
            revealed: 0,
            restore: request.restore,
        }
    }

    /// Whether they came back from a backup, so that the dice they give may be known already.
    pub(crate) fn are_restored(&self, request: &Request) -> bool {
        request.restore.is_some_and(|restore| self.restore != Some(restore))
    }

    /// The seeds that follow these: a new public one, and after a restore a new secret one too.
    pub(crate) fn next(&self, request: &Request) -> Self {
        let kept = if self.are_restored(request) { Self::new(request) } else { self.clone() };
        Self { public: Seed::derive(&request.entropy, "next"), revealed: self.revealed + 1, ..kept }
    }

    /// Moves on to the next seeds, and gives the write that lists the old public one as revealed.
    pub(crate) fn reveal(&mut self, request: &Request) -> Result<Write, ViewError> {
        let write = stored::put(keys::revealed_seed(&request.place, self.revealed), &self.public)?;
        *self = self.next(request);
        Ok(write)
    }

    /// The seeds that a table has revealed, oldest first.
    pub(crate) fn all_revealed(place: &Place, store: &dyn View) -> Result<Vec<Seed>, ViewError> {
        let mut seeds: Vec<Seed> = stored::read_or_default(store, &keys::seed_list(place))?;
        seeds.append(&mut stored::read_all(store, &keys::revealed_seeds(place), usize::MAX)?);
        Ok(seeds)
    }
}

impl Seed {
    /// A seed that tells nothing of the entropy, or of those derived from it for other purposes.
    pub(crate) fn derive(entropy: &[u8; 32], purpose: &str) -> Self {
        Self(Sha256::new().chain_update(entropy).chain_update(purpose).finalize().into())
    }

    pub(crate) fn hash(self) -> String {
        volley_dice::commitment(&self.0)
    }
}

impl From<Seed> for String {
    fn from(seed: Seed) -> Self {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        let pairs =
            seed.0.map(|byte| [byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)]));
        String::from_utf8_lossy(pairs.as_flattened()).into_owned()
    }
}

impl TryFrom<String> for Seed {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let byte = |index: usize| u8::from_str_radix(text.get(index..index + 2)?, 16).ok();
        let bytes: Option<Vec<u8>> = (0..text.len()).step_by(2).map(byte).collect();
        let bytes = bytes.and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a seed is 64 hexadecimal digits")
    }
}
