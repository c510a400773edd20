//! Lets loose snow run downhill until it lies at its angle of repose.
//!
//! Columns pass snow to their lower neighbours, as in Fearing, "Computer Modelling of Fallen Snow"
//! (2000). That moves it a column a step, so what is still running after a few steps goes on over
//! cells twice as wide, and so on. Then it is handed back down, and comes to rest on each finer lattice.

use super::tiles;
use crate::base::math::{ramp, vectorised};
use crate::terrain::field::{ColumnRect, Grid};
use glam::{DVec2, IVec2};

pub const NEIGHBOURS: [IVec2; 8] = [
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, 1),
    IVec2::new(0, 1),
    IVec2::new(1, 1),
];

/// Steps on each lattice, on the way up and again on the way down.
pub const STEPS: i32 = 7;
/// Cells wider than this many metres are the coarsest, and on them snow runs about this far.
pub const COARSEST: f64 = 16.0;
pub const RUN: f64 = 500.0;
/// The share of a drop beyond the angle of repose that one step evens out. More would oscillate.
pub const RATE: f32 = 0.12;
/// Between these excesses of rise over run, snow counts as still running.
pub const RUNNING: [f32; 2] = [0.03, 0.15];
/// Columns that meet each neighbour in turn. Plain runs vectorise, and short ones stay in the cache.
const BLOCK: usize = 512;

/// The height of what loose snow lies on.
pub trait Bed: Fn(IVec2) -> f32 + Sync {}

impl<T: Fn(IVec2) -> f32 + Sync> Bed for T {}

/// How many metres away the pile reads, on cells of this size. A step reads two columns away.
pub fn reach(cell: f64) -> f64 {
    if cell > COARSEST {
        return 2.0 * (RUN + cell);
    }
    f64::from(4 * STEPS + 4) * cell + reach(2.0 * cell)
}

/// `repose` is a rise over run.
pub fn run(bed: &impl Bed, loose: &mut Grid<f32>, spacing: DVec2, repose: f32) {
    let rect = loose.rect;
    let pile =
        |loose: Grid<f32>, steps: i32| Pile::relaxed(bed, loose, rect, steps, spacing, repose);
    let copy =
        |old: &Grid<f32>, tile: ColumnRect, steps: i32| around(tile, rect, steps, |at| old[at]);
    if spacing.min_element() > COARSEST {
        let steps = (RUN / spacing.min_element()).ceil() as i32;
        for done in (0..steps).step_by(STEPS as usize) {
            let steps = STEPS.min(steps - done);
            tiles::update(loose, |old, tile| pile(copy(old, tile, steps), steps).loose.part(tile));
        }
        return;
    }
    let mut coarse_bed = Grid::filled(halved(rect), 0.0);
    let mut running = coarse_bed.clone();
    let split = |old: &Grid<f32>, tile: ColumnRect| {
        let mut pile = pile(copy(old, tile, STEPS), STEPS);
        let running = pile.running(tile);
        let resting = Grid::from_fn(tile, |at| pile.loose[at] - running[at]);
        let bed = Grid::from_fn(tile, |at| bed(at) + resting[at]);
        (resting, reduced(&bed), reduced(&running))
    };
    tiles::each(loose, rect, split, |loose, (resting, own_bed, own_running)| {
        loose.paste(&resting);
        coarse_bed.paste(&own_bed);
        running.paste(&own_running);
    });
    run(&reading(&coarse_bed), &mut running, 2.0 * spacing, repose);
    tiles::update(loose, |old, tile| {
        pile(around(tile, rect, STEPS, |at| old[at] + expanded(&running, at)), STEPS)
            .loose
            .part(tile)
    });
}

/// Every coarse bed has this one type, or `run` would have no end of instances.
fn reading(grid: &Grid<f32>) -> impl Bed {
    |at| grid[at]
}

/// The loose snow that so many steps on a tile need. Beyond the `level`, it is as on the rim.
fn around(
    tile: ColumnRect,
    level: ColumnRect,
    steps: i32,
    loose: impl Fn(IVec2) -> f32,
) -> Grid<f32> {
    Grid::from_fn(tile.grown(2 * steps + 1), |at| loose(level.nearest(at)))
}

/// A coarse cell holds two columns by two.
pub fn halved(rect: ColumnRect) -> ColumnRect {
    ColumnRect { min: rect.min >> 1, max: rect.max >> 1 }
}

pub fn reduced(fine: &Grid<f32>) -> Grid<f32> {
    Grid::from_fn(halved(fine.rect), |at| {
        let value = |x, z| -> f32 { fine[fine.rect.nearest(at + at + IVec2::new(x, z))] };
        ((value(0, 0) + value(1, 0)) + (value(0, 1) + value(1, 1))) / 4.0
    })
}

/// Bilinear, which keeps the volume.
#[inline]
pub fn expanded(coarse: &Grid<f32>, at: IVec2) -> f32 {
    let near: IVec2 = at >> 1;
    let far = coarse.rect.nearest(near + (at & 1) * 2 - 1);
    let row = |z| 0.75 * coarse[IVec2::new(near.x, z)] + 0.25 * coarse[IVec2::new(far.x, z)];
    0.75 * row(near.y) + 0.25 * row(far.y)
}

/// The bed, carried on past the rim. It falls on where it falls, and is level where it rises, so that
/// snow leaves the level and none comes in.
#[inline]
pub fn continued(bed: &impl Bed, level: ColumnRect, at: IVec2) -> f32 {
    let rim = level.nearest(at);
    if rim == at {
        return bed(at);
    }
    let fall = |out: IVec2| {
        let inner = bed(level.nearest(rim - out.signum()));
        (bed(rim) - inner).min(0.0) * out.abs().element_sum() as f32
    };
    bed(rim) + fall((at - rim).with_y(0)) + fall((at - rim).with_x(0))
}

/// A tile and a margin, as flat arrays. Each step spoils two more columns of the margin.
struct Pile {
    /// Empty if there is no loose snow.
    bed: Vec<f32>,
    loose: Grid<f32>,
    /// Each neighbour's offset in the arrays, the drop to it that snow rests on, and the rate of flow.
    links: [(isize, f32, f32); 8],
    cell: f32,
    surface: Vec<f32>,
    /// Metres that each column would pass on, had it snow enough.
    outflow: Vec<f32>,
}

impl Pile {
    fn relaxed(
        bed: &impl Bed,
        loose: Grid<f32>,
        level: ColumnRect,
        steps: i32,
        spacing: DVec2,
        repose: f32,
    ) -> Self {
        let rect = loose.rect;
        let is_bare = loose.values.iter().all(|&depth| depth == 0.0);
        let bed = if is_bare {
            Vec::new()
        } else {
            Grid::from_fn(rect, |at| continued(bed, level, at)).values
        };
        let cell = spacing.min_element() as f32;
        let links = NEIGHBOURS.map(|step| {
            let run = (step.as_dvec2() * spacing).length() as f32;
            (
                step.y as isize * rect.width() as isize + step.x as isize,
                repose * run,
                RATE * cell / run,
            )
        });
        let zeros = vec![0.0; bed.len()];
        let mut pile = Self { bed, loose, links, cell, surface: zeros.clone(), outflow: zeros };
        if !is_bare {
            vectorised(
                #[inline(always)]
                || {
                    for _ in 0..steps {
                        pile.step()
                    }
                },
            );
        }
        pile
    }

    /// The indices that have all their neighbours in the arrays.
    fn inner(&self) -> std::ops::Range<usize> {
        let margin = self.loose.rect.width() + 1;
        margin..self.bed.len() - margin
    }

    #[inline(always)]
    fn measure(&mut self) {
        for ((surface, bed), loose) in
            self.surface.iter_mut().zip(&self.bed).zip(&self.loose.values)
        {
            *surface = bed + loose;
        }
        let inner = self.inner();
        for (start, sums) in inner.clone().step_by(BLOCK).zip(self.outflow[inner].chunks_mut(BLOCK))
        {
            sums.fill(0.0);
            for (on, rest, rate) in self.links {
                let beside = &self.surface[start.wrapping_add_signed(on)..];
                for (sum, (own, beside)) in
                    sums.iter_mut().zip(self.surface[start..].iter().zip(beside))
                {
                    *sum += positive(own - beside - rest) * rate;
                }
            }
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        self.measure();
        // From here on `outflow` holds the share of it that the snow allows.
        for (outflow, loose) in self.outflow.iter_mut().zip(&mut self.loose.values) {
            let moved = outflow.min(*loose);
            *loose -= moved;
            *outflow = moved / outflow.max(f32::MIN_POSITIVE);
        }
        let inner = self.inner();
        for (start, loose) in
            inner.clone().step_by(BLOCK).zip(self.loose.values[inner].chunks_mut(BLOCK))
        {
            let mut sums = [0.0; BLOCK];
            let own = &self.surface[start..][..loose.len()];
            for (on, rest, rate) in self.links {
                let from = start.wrapping_add_signed(on);
                let beside = self.surface[from..].iter().zip(&self.outflow[from..]);
                for ((sum, own), (beside, share)) in sums.iter_mut().zip(own).zip(beside) {
                    *sum += positive(beside - own - rest) * rate * share;
                }
            }
            loose.iter_mut().zip(&sums).for_each(|(loose, sum)| *loose += sum);
        }
    }

    /// Metres of snow that are still too steep to rest.
    fn running(&mut self, tile: ColumnRect) -> Grid<f32> {
        if self.bed.is_empty() {
            return Grid::filled(tile, 0.0);
        }
        vectorised(
            #[inline(always)]
            || self.measure(),
        );
        Grid::from_fn(tile, |at| {
            let excess = self.outflow[self.loose.rect.index(at)] / (RATE * self.cell);
            self.loose[at] * ramp(RUNNING[0], RUNNING[1], excess)
        })
    }
}

/// `max(0)`, as one vector instruction.
#[inline(always)]
pub fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}
