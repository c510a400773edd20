//! Hashes of values, derived from their types by `serde`.

use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::io::BufWriter;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// Enough for the hash's vector code to take at once.
const BUFFER_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub [u8; 16]);

impl Key {
    /// No key holds in another build.
    pub fn of(value: &impl Serialize) -> Self {
        let mut hasher = blake3::Hasher::new();
        let buffer = BufWriter::with_capacity(BUFFER_BYTES, &mut hasher);
        postcard::to_io(&(env!("SNOWBAKE_FINGERPRINT"), value), buffer)
            .expect("a hasher takes any bytes, and every list has a length");
        let mut key = Self([0; 16]);
        hasher.finalize_xof().fill(&mut key.0);
        key
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// A large value that many inputs share. It is hashed once, and then counts as its key.
#[derive(Debug)]
pub struct Keyed<T>(Arc<(T, OnceLock<Key>)>);

impl<T: Serialize> Keyed<T> {
    fn key(&self) -> Key {
        *self.0.1.get_or_init(|| Key::of(&self.0.0))
    }
}

impl<T> From<T> for Keyed<T> {
    fn from(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }
}

impl<T> Clone for Keyed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Keyed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: Serialize> PartialEq for Keyed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T: Serialize> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.key().serialize(out)
    }
}
