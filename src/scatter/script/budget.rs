//! The limits on a script: on each call, and on all the calls of a step together.

use crate::base::meter::Reading;
use crate::scatter::step::MAX_POINTS;
use std::cell::Cell;

const CALL_OPERATIONS: u64 = 20_000_000;
pub const CALL_BYTES: u64 = 64 << 20;
/// Copying so many bytes counts as an operation.
const BYTES_PER_OPERATION: u64 = 64;

/// What the current call has used.
#[derive(Default)]
pub struct Budget {
    start: Cell<Reading>,
    /// The operations that the engine has counted, and those that were charged besides.
    counted: Cell<u64>,
    charged: Cell<u64>,
}

impl Budget {
    pub fn restart(&self) {
        self.start.set(Reading::now());
        self.counted.set(0);
        self.charged.set(0);
    }

    pub fn charge(&self, operations: u64) {
        self.charged.set(self.charged.get() + operations);
    }

    fn operations(&self, memory: Reading) -> u64 {
        self.counted.get() + self.charged.get() + memory.taken / BYTES_PER_OPERATION
    }

    /// Notes the engine's count, and says which limit is passed, if any is.
    #[inline]
    pub fn fault(&self, counted: u64) -> Option<String> {
        self.counted.set(counted);
        let memory = self.start.get().since();
        if memory.held() > CALL_BYTES {
            Some(too_large())
        } else {
            (self.operations(memory) > CALL_OPERATIONS).then(|| {
                format!(
                    "one call takes over {CALL_OPERATIONS} operations; look for an endless loop"
                )
            })
        }
    }

    /// Of a call that has ended, and whose values have been dropped.
    pub fn spent(&self, points: usize) -> Tally {
        let memory = self.start.get().since();
        Tally {
            calls: 1,
            points: points as u64,
            operations: self.operations(memory),
            bytes: memory.held(),
        }
    }
}

pub fn too_large() -> String {
    format!(
        "one call holds over {} MiB of memory; look for a string or an array that keeps growing, or make fewer points at a time",
        CALL_BYTES >> 20
    )
}

/// What some calls have made and used.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    calls: u64,
    points: u64,
    operations: u64,
    bytes: u64,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.points += other.points;
        self.operations += other.operations;
        self.bytes += other.bytes;
    }

    /// Whether it is enough to be worth adding to what other threads have.
    pub fn is_large(self) -> bool {
        self.operations > 1_000_000
    }

    /// Says which limit a step of so many calls has passed, or is sure to pass. Calls are made in a
    /// scattered order, so a fair share of a limit is a sample of the rest.
    pub fn fault(self, all_calls: usize) -> Option<String> {
        let limits = [
            (self.points, MAX_POINTS, "points; make fewer"),
            (self.operations, 5e9, "operations; do less for each point, or thin the points first"),
            (self.bytes, 8e9, "bytes of memory; keep less on each point"),
        ];
        limits.into_iter().find_map(|(used, limit, remedy)| {
            let used = used as f64;
            let expected = used * all_calls as f64 / self.calls as f64;
            (used > limit || (used > limit / 32.0 && expected > 4.0 * limit)).then(|| {
                format!("all its calls together come to more than the limit of {limit} {remedy}")
            })
        })
    }
}
