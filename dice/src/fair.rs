//! The generator that anyone can check once its seed is revealed.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::{Error, Source};

const DOMAIN: &[u8] = b"volley-dice/1";
const WORDS_IN_BLOCK: usize = 8;

/// Unbiased dice that follow from a secret seed and a public cause: SHA-256 in counter mode.
///
/// 1. The key is the SHA-256 of `volley-dice/1`, the seed and the cause in UTF-8.
/// 2. Block `n`, from 0, is the SHA-256 of the key and `n` as 8 big-endian bytes. It gives eight
///    big-endian 32-bit words.
/// 3. A die takes the next word below `2^32 - 2^32 % sides`, and shows `word % sides + 1`.
#[derive(Clone)]
pub struct Fair {
    key: [u8; 32],
    next_block: u64,
    words: [u32; WORDS_IN_BLOCK],
    words_used: usize,
}

/// The SHA-256 of a seed in lower-case hex. Published ahead of play, it proves the seed later.
pub fn commitment(seed: &[u8; 32]) -> String {
    format!("{:x}", Sha256::digest(seed))
}

impl Fair {
    /// The dice for one cause, such as a command's id. The same cause gives the same dice.
    pub fn new(seed: &[u8; 32], cause: &str) -> Self {
        let key = Sha256::new_with_prefix(DOMAIN).chain_update(seed).chain_update(cause).finalize();
        Self {
            key: key.into(),
            next_block: 0,
            words: [0; WORDS_IN_BLOCK],
            words_used: WORDS_IN_BLOCK,
        }
    }

    fn word(&mut self) -> u32 {
        loop {
            if let Some(&word) = self.words.get(self.words_used) {
                self.words_used += 1;
                return word;
            }
            let counter = self.next_block.to_be_bytes();
            let block = Sha256::new_with_prefix(self.key).chain_update(counter).finalize();
            for (word, bytes) in self.words.iter_mut().zip(block.as_chunks().0) {
                *word = u32::from_be_bytes(*bytes);
            }
            self.next_block += 1;
            self.words_used = 0;
        }
    }
}

impl Source for Fair {
    fn die(&mut self, sides: u32) -> Result<u32, Error> {
        if sides == 0 {
            return Err(Error::custom("A die needs at least 1 side."));
        }
        loop {
            let word = self.word();
            let face = word % sides;
            // The last run of `sides` words is cut short, and would favour the low faces.
            if (word - face).checked_add(sides - 1).is_some() {
                return Ok(face + 1);
            }
        }
    }
}

/// Leaves out the key, which would give away the dice to come.
impl fmt::Debug for Fair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Fair").finish_non_exhaustive()
    }
}
