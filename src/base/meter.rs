//! Counts the memory that each thread takes, where the program's allocator reports it.

use std::cell::Cell;
use std::hint::black_box;

/// A block counts as at least this many bytes, so that a limit on bytes is one on blocks too.
const LEAST_BLOCK: usize = 128;

/// Bytes since the thread began.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub taken: u64,
    pub freed: u64,
}

thread_local!(static METER: Cell<Reading> = const { Cell::new(Reading { taken: 0, freed: 0 }) });

/// For an allocator to call with the sizes of the blocks that it takes and frees. 0 is no block.
#[inline]
pub fn note_blocks(taken: usize, freed: usize) {
    let counted = |size: usize| if size == 0 { 0 } else { size.max(LEAST_BLOCK) as u64 };
    let before = METER.get();
    METER.set(Reading {
        taken: before.taken.wrapping_add(counted(taken)),
        freed: before.freed.wrapping_add(counted(freed)),
    });
}

impl Reading {
    #[inline]
    pub fn now() -> Self {
        METER.get()
    }

    /// What this thread has taken and freed since this reading.
    #[inline]
    pub fn since(self) -> Self {
        let now = Self::now();
        Self {
            taken: now.taken.wrapping_sub(self.taken),
            freed: now.freed.wrapping_sub(self.freed),
        }
    }

    #[inline]
    pub fn held(self) -> u64 {
        self.taken.saturating_sub(self.freed)
    }
}

/// It is not in a program that uses the library with an allocator of its own.
pub fn is_connected() -> bool {
    let before = Reading::now();
    black_box(Box::new(0_u8));
    before.since().taken > 0
}

/// Does some work that is not to count.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let before = Reading::now();
    let result = work();
    METER.set(before);
    result
}
