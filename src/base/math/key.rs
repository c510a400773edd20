//! A hash of all that decides some piece of work, so that its result can be kept.

use serde::{Deserialize, Serialize};
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key([u8; 16]);

pub struct KeyHasher(blake3::Hasher);

impl Key {
    /// Settings count by their `Debug` form, which gives each float exactly.
    pub fn of(settings: impl Debug) -> Self {
        KeyHasher::new().settings(settings).finish()
    }
}

impl KeyHasher {
    /// No key holds in another build.
    pub fn new() -> Self {
        let mut hasher = Self(blake3::Hasher::new());
        hasher.data(env!("SNOWBAKE_FINGERPRINT").as_bytes());
        hasher
    }

    pub fn settings(&mut self, settings: impl Debug) -> &mut Self {
        self.data(format!("{settings:?}").as_bytes())
    }

    pub fn data<T: bytemuck::NoUninit>(&mut self, values: &[T]) -> &mut Self {
        // Hashed apart, so that a long run starts where the vector code can take it.
        self.0.update(blake3::hash(bytemuck::cast_slice(values)).as_bytes());
        self
    }

    pub fn finish(&self) -> Key {
        let mut key = Key::default();
        self.0.finalize_xof().fill(&mut key.0);
        key
    }
}
