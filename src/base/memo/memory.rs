//! The memo of values. A process that goes on holds them as they are, and one that ends can store them.

use super::{Key, Memo, Value};
use parking_lot::Mutex;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

trait Held: Any + Send + Sync {
    fn encode(&self) -> postcard::Result<Vec<u8>>;
}

impl<T: Value> Held for T {
    fn encode(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }
}

type Values = BTreeMap<Key, Arc<dyn Held>>;

/// Gives the bytes that [`Memory::encoded`] gave for a key, if they were stored.
type Store = Box<dyn Fn(Key) -> Option<Vec<u8>> + Send + Sync>;

#[derive(Default)]
pub struct Memory {
    /// What the last bake kept, and what this one has so far.
    earlier: Values,
    kept: Mutex<Values>,
    store: Option<Store>,
}

impl Memory {
    /// Starts another bake, which looks in the `store` for whatever is not held.
    pub fn begin(&mut self, store: Store) {
        self.earlier.append(self.kept.get_mut());
        self.store = Some(store);
    }

    /// Forgets what this bake did not keep. One that was fresh, or failed, has not outdated anything.
    pub fn end(&mut self) {
        self.earlier.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.kept.lock().is_empty()
    }

    /// What this bake has kept, in order of key.
    pub fn encoded(&self) -> impl Iterator<Item = (Key, postcard::Result<Vec<u8>>)> + use<> {
        self.kept.lock().clone().into_iter().map(|(key, value)| (key, value.encode()))
    }
}

impl Memo for Memory {
    fn recall<T: Value>(&self, key: Key) -> Option<Arc<T>> {
        let held = self.kept.lock().get(&key).or(self.earlier.get(&key)).cloned();
        match held {
            Some(value) => (value as Arc<dyn Any + Send + Sync>).downcast().ok(),
            None => postcard::from_bytes(&self.store.as_ref()?(key)?).ok(),
        }
    }

    fn keep<T: Value>(&self, key: Key, value: &Arc<T>) {
        self.kept.lock().insert(key, value.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_lasts_while_each_bake_asks_for_it_in_memory_or_through_a_store() {
        let double = |memory: &Memory, input: i32| memory.run("double", input, |input| 2 * input);
        let mut memory = Memory::default();
        let [one, two] = [1, 2].map(|input| double(&memory, input));
        memory.begin(Box::new(|_| None));
        assert!(Arc::ptr_eq(&one, &double(&memory, 1)));
        memory.end();
        memory.begin(Box::new(|_| None));
        assert!(!Arc::ptr_eq(&two, &double(&memory, 2)));

        let stored: BTreeMap<_, _> = memory.encoded().collect();
        let mut memory = Memory::default();
        memory.begin(Box::new(move |key| stored.get(&key)?.clone().ok()));
        assert_eq!([2, 3].map(|input| *memory.run("double", input, |_| 0)), [4, 0]);
    }
}
