//! Whether this process can have as much memory as some work needs.

use anyhow::{Result, bail};
use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Less than this many bytes are taken for granted.
const SMALL: f64 = 128e6;

/// The bytes of memory and swap that the machine, or its container, has in all.
static TOTAL: LazyLock<f64> = LazyLock::new(|| {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    System::new_with_specifics(wanted).map_or(f64::INFINITY, |system| {
        let memory =
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
        if memory == 0 { f64::INFINITY } else { (memory + system.total_swap()) as f64 }
    })
});

/// Reserving touches no page, and finds any limit on the process's address space.
pub fn has_room(bytes: usize) -> bool {
    // An allocation that nothing looks at may be optimised away.
    let fits =
        bytes as f64 <= *TOTAL && black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    if !fits {
        note_shortage();
    }
    fits
}

static SHORTAGES: AtomicUsize = AtomicUsize::new(0);

pub fn note_shortage() {
    SHORTAGES.fetch_add(1, Ordering::Relaxed);
}

/// What some work returns, and whether memory ran short anywhere in the process meanwhile.
pub fn with_shortage<T>(work: impl FnOnce() -> T) -> (T, bool) {
    let before = SHORTAGES.load(Ordering::Relaxed);
    (work(), SHORTAGES.load(Ordering::Relaxed) != before)
}

/// Refuses `work` if it needs more `bytes` than are to be had, with the `remedy`.
pub fn ensure_memory(bytes: f64, work: &str, remedy: &str) -> Result<()> {
    if bytes > SMALL && !has_room(bytes as usize) {
        bail!(
            "{work} would need about {:.1} GB of memory, which this process cannot have: {remedy}",
            bytes / 1e9
        );
    }
    Ok(())
}
