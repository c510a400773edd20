//! Shares the memory among the levels of a batch. One that finds too little waits, and is then baked alone.

use crate::base::memory::{ensure_memory, with_shortage};
use anyhow::Result;
use parking_lot::{Mutex, RwLock};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

#[derive(Default)]
pub struct Turns {
    /// Levels that are under way together share it.
    floor: RwLock<()>,
    /// The bytes that each of those expects to need, by its number.
    claims: Mutex<BTreeMap<usize, f64>>,
}

/// One level's place among those under way.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    turns: &'a Turns,
    level: usize,
}

impl Turn<'_> {
    /// Fails if so many bytes do not fit beside what the other levels have claimed.
    pub fn claim(self, bytes: f64) -> Result<()> {
        let mut claims = self.turns.claims.lock();
        claims.remove(&self.level);
        if !claims.is_empty() {
            ensure_memory(
                bytes + claims.values().sum::<f64>(),
                "the levels under way",
                "bake them one at a time",
            )?;
        }
        claims.insert(self.level, bytes);
        Ok(())
    }
}

impl Turns {
    /// Has a level baked in the `pool`. If memory ran short and it failed, it is baked again alone, unless it
    /// `is_alone` already, and then on ever fewer threads, since each holds work of its own.
    pub fn take<T>(
        &self,
        level: usize,
        pool: &ThreadPool,
        is_alone: bool,
        mut bake: impl FnMut(Turn, &ThreadPool) -> Result<T>,
    ) -> Result<T> {
        let mut attempt = |pool: &ThreadPool| {
            let (result, was_short) = with_shortage(|| bake(Turn { turns: self, level }, pool));
            self.claims.lock().remove(&level);
            if was_short && result.is_err() {
                ControlFlow::Continue(result)
            } else {
                ControlFlow::Break(result)
            }
        };
        let shared = self.floor.read();
        let mut outcome = attempt(pool);
        drop(shared);
        let _alone = outcome.is_continue().then(|| self.floor.write());
        let mut threads = pool.current_num_threads() >> usize::from(is_alone);
        while outcome.is_continue() && threads > 0 {
            let Ok(fewer) = ThreadPoolBuilder::new().num_threads(threads).build() else { break };
            outcome = attempt(&fewer);
            threads /= 2;
        }
        let (ControlFlow::Continue(result) | ControlFlow::Break(result)) = outcome;
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::memory::has_room;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn levels_that_fit_only_one_at_a_time_are_all_baked_and_never_together() {
        let most = (27..60)
            .map(|power| 1usize << power)
            .take_while(|&bytes| has_room(bytes))
            .last()
            .unwrap();
        let turns = Turns::default();
        let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let both_have_asked = Barrier::new(2);
        let under_way = AtomicUsize::new(0);
        let level = |number: usize| {
            let mut attempts = 0;
            turns.take(number, &pool, false, |turn, _| {
                let claimed = turn.claim(most as f64);
                let others = claimed.is_ok().then(|| under_way.fetch_add(1, Ordering::SeqCst));
                attempts += 1;
                (attempts == 1).then(|| both_have_asked.wait());
                claimed?;
                under_way.fetch_sub(1, Ordering::SeqCst);
                Ok((others, attempts))
            })
        };
        let both = std::thread::scope(|scope| {
            [0, 1].map(|number| scope.spawn(move || level(number))).map(|own| own.join())
        });
        let mut outcomes = both.map(|own| own.unwrap().unwrap());
        outcomes.sort();
        assert_eq!(outcomes, [(Some(0), 1), (Some(0), 2)]);
    }
}
