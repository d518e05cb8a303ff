//! The memo table, which knows its size, and the meter that holds a search to its budget.

use std::hash::{BuildHasher, Hash, Hasher};

use mexlab_core::{Budget, Result, Task};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A hash table that grows is held twice for a moment. In shards, only a small part of it is.
const SHARDS: usize = 64;

pub(crate) struct Table<K, V> {
    shards: Vec<FxHashMap<K, V>>,
    /// What the keys hold behind pointers.
    boxed: usize,
}

impl<K: Eq + Hash, V: Copy> Table<K, V> {
    pub fn new() -> Self {
        Self { shards: (0..SHARDS).map(|_| FxHashMap::default()).collect(), boxed: 0 }
    }

    fn shard(key: &K) -> usize {
        (FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.shards[Self::shard(key)].get(key).copied()
    }

    pub fn insert(&mut self, key: K, value: V) {
        let boxed = boxed_bytes(&key);
        if self.shards[Self::shard(&key)].insert(key, value).is_none() {
            self.boxed += boxed;
        }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(FxHashMap::len).sum()
    }

    /// The bytes held. The shards fill together, so one that is about to double is counted as doubled.
    pub fn bytes(&self) -> usize {
        let slots = |shard: &FxHashMap<K, V>| {
            shard.capacity() * 8 / 7 * if shard.len() + 256 > shard.capacity() { 2 } else { 1 }
        };
        self.shards.iter().map(slots).sum::<usize>() * (size_of::<(K, V)>() + 1) + self.boxed
    }
}

/// Roughly what `value` holds behind pointers, judged by how much it feeds a hasher. No game has to say.
pub(crate) fn boxed_bytes<T: Hash>(value: &T) -> usize {
    struct Counter(usize);
    impl Hasher for Counter {
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.len();
        }

        fn finish(&self) -> u64 {
            self.0 as u64
        }
    }
    if !std::mem::needs_drop::<T>() {
        return 0;
    }
    let mut counter = Counter(16);
    value.hash(&mut counter);
    counter.0
}

pub(crate) struct Meter {
    pub budget: Budget,
    task: Task,
    positions: u64,
    work: usize,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), task: budget.task("positions", None), positions: 0, work: 0 }
    }

    /// Counts one position with so much work, and now and then checks the time and these `bytes`.
    pub fn tick(&mut self, work: usize, bytes: impl FnOnce() -> usize) -> Result<()> {
        self.positions += 1;
        self.work += work + 8;
        if self.work < 4096 {
            return Ok(());
        }
        self.work = 0;
        self.task.advance(std::mem::take(&mut self.positions))?;
        self.budget.check_memory(bytes())
    }
}
