//! A map that forgets, so that its memory has a bound.

use std::collections::HashMap;
use std::hash::Hash;

/// How many of the latest keys are always remembered. Up to twice as many may be.
const GENERATION: usize = 25_000;

/// The values of the keys that were inserted last.
pub struct Recent<Key, Value> {
    newer: HashMap<Key, Value>,
    older: HashMap<Key, Value>,
}

impl<Key, Value> Default for Recent<Key, Value> {
    fn default() -> Self {
        Self { newer: HashMap::new(), older: HashMap::new() }
    }
}

impl<Key: Eq + Hash, Value> Recent<Key, Value> {
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.newer.get(key).or_else(|| self.older.get(key))
    }

    /// The value of a key, which then counts as newly inserted.
    pub fn get_or_insert_with(&mut self, key: Key, make: impl FnOnce() -> Value) -> &mut Value {
        if self.newer.len() >= GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.entry(key).or_insert_with_key(|key| self.older.remove(key).unwrap_or_else(make))
    }

    /// Says whether the key is new.
    pub fn insert(&mut self, key: Key, value: Value) -> bool {
        let is_new = self.get(&key).is_none();
        if self.newer.len() >= GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(key, value);
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_old_keys_are_forgotten() {
        let mut recent = Recent::default();
        assert!((0..=2 * GENERATION).all(|key| recent.insert(key, ())));
        assert!(!recent.insert(GENERATION, ()));
        assert!(recent.get(&0).is_none());
    }
}
