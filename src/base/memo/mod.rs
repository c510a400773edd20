//! Keeps what a stage made for as long as its input stays the same.
//!
//! A stage is a function pointer, so it can capture nothing and sees only its input. Its key is a hash of
//! that input. To read more, a stage must add to its input, and that changes the key.

pub mod bytes;
mod key;
mod memory;

pub use key::{Key, Keyed};
pub use memory::Memory;

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::convert::Infallible;
use std::sync::Arc;

/// What a stage may return.
pub trait Value: Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Value for T {}

/// A place where results are kept.
pub trait Memo {
    fn recall<T: Value>(&self, key: Key) -> Option<Arc<T>>;

    /// Only what one bake keeps is there for the next.
    fn keep<T: Value>(&self, key: Key, value: &Arc<T>);

    /// What a stage makes of an input. It is run only if that is not known.
    fn run<I: Serialize, T: Value>(&self, name: &str, input: I, stage: fn(I) -> T) -> Arc<T> {
        let Ok(value) = memoised(self, name, input, |input| Ok::<_, Infallible>(stage(input)));
        value
    }

    /// The same for a stage that may fail, and may write files through this memo.
    fn try_run<I: Serialize, T: Value>(
        &self,
        name: &str,
        input: I,
        stage: fn(I, &Self) -> anyhow::Result<T>,
    ) -> anyhow::Result<Arc<T>> {
        memoised(self, name, input, |input| stage(input, self))
    }
}

fn memoised<I: Serialize, T: Value, E>(
    memo: &(impl Memo + ?Sized),
    name: &str,
    input: I,
    stage: impl FnOnce(I) -> Result<T, E>,
) -> Result<Arc<T>, E> {
    let key = Key::of(&(name, &input));
    let value = memo.recall(key).map_or_else(|| stage(input).map(Arc::new), Ok)?;
    memo.keep(key, &value);
    Ok(value)
}
