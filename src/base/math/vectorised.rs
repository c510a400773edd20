//! Lets the compiler use this processor's widest vectors on plain loops. The results are the same on any.

use fearless_simd::{Level, dispatch};

/// Only what is inlined into `work` gains, so mark it and all that it calls `#[inline(always)]`.
#[inline]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _simd => work())
}
