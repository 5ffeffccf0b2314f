//! A bounded cache of what was decoded from the store.
//!
//! It knows nothing of what is current. Whoever takes a value out checks it against the store.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

pub(crate) struct Cache<T: ?Sized> {
    /// The most that the sizes of its values may come to.
    capacity: usize,
    contents: Mutex<Contents<T>>,
}

struct Contents<T: ?Sized> {
    items: LruCache<String, Item<T>>,
    size: usize,
}

struct Item<T: ?Sized> {
    value: Arc<T>,
    size: usize,
}

impl<T: ?Sized> Cache<T> {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { capacity, contents: Mutex::new(Contents { items: LruCache::unbounded(), size: 0 }) }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Arc<T>> {
        self.lock().items.get(key).map(|item| Arc::clone(&item.value))
    }

    /// Keeps a value of about `size` bytes, in place of those least recently used.
    pub(crate) fn put(&self, key: String, value: Arc<T>, size: usize) {
        if size > self.capacity {
            return;
        }
        let mut contents = self.lock();
        contents.size += size;
        contents.size -= contents.items.put(key, Item { value, size }).map_or(0, |old| old.size);
        while contents.size > self.capacity
            && let Some((_, oldest)) = contents.items.pop_lru()
        {
            contents.size -= oldest.size;
        }
    }

    /// Drops every value whose key starts with `prefix`.
    pub(crate) fn forget(&self, prefix: &str) {
        let mut contents = self.lock();
        let keys = contents.items.iter().map(|(key, _)| key);
        let keys: Vec<String> = keys.filter(|key| key.starts_with(prefix)).cloned().collect();
        for key in keys {
            contents.size -= contents.items.pop(&key).map_or(0, |old| old.size);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Contents<T>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Its values hold seeds and secrets, which must not reach a log.
impl<T: ?Sized> fmt::Debug for Cache<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Cache").field("capacity", &self.capacity).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_most_recently_used_values_that_fit() {
        let cache = Cache::new(10);
        let held = |keys: [&str; 4]| keys.map(|key| cache.get(key).is_some());
        cache.put("s/a".into(), Arc::new(()), 4);
        cache.put("s/b".into(), Arc::new(()), 4);
        cache.put("s/a".into(), Arc::new(()), 5);
        cache.put("t/c".into(), Arc::new(()), 5);
        cache.put("t/d".into(), Arc::new(()), 11);
        assert_eq!(held(["s/a", "s/b", "t/c", "t/d"]), [true, false, true, false]);

        cache.forget("s/");
        cache.put("t/d".into(), Arc::new(()), 5);
        assert_eq!(held(["s/a", "s/b", "t/c", "t/d"]), [false, false, true, true]);
    }
}
