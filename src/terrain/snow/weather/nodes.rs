//! A smooth field, held as the coefficients of cubic B-splines on a coarse lattice. It stands in for
//! a wide blur, at a cost that does not grow with the width.

use crate::base::math::floor_to_int;
use crate::terrain::field::{ColumnRect, Grid};
use glam::{DVec2, IVec2};
use rayon::prelude::*;

/// The weight of a node on a place that is `distance` nodes away.
pub fn spline(distance: f64) -> f64 {
    let cube = |x: f64| x * x * x;
    (cube((2.0 - distance.abs()).max(0.0)) - 4.0 * cube((1.0 - distance.abs()).max(0.0))) / 6.0
}

/// Metres from a column, through the nodes, to the farthest other one.
pub fn reach(spacing: f64, cell: f64) -> f64 {
    4.0 * spacing.max(cell)
}

/// Node `j` lies at `j` times `spacing`.
#[derive(Clone, Copy)]
pub struct NodeLayout {
    /// Columns between nodes, at least 1.
    spacing: DVec2,
    /// Columns by which each column's place is moved.
    shift: DVec2,
}

/// The weights of one node on a run of columns along one axis.
struct Run {
    first: i32,
    weights: Vec<f64>,
}

impl NodeLayout {
    /// Nodes `metres` apart, or as near as the columns allow.
    pub fn new(metres: f64, columns: DVec2) -> Self {
        Self { spacing: (metres / columns).max(DVec2::ONE), shift: DVec2::ZERO }
    }

    /// The same nodes, for columns that are taken to lie so many columns farther on.
    pub fn shifted(self, shift: DVec2) -> Self {
        Self { shift, ..self }
    }

    /// The nodes that bear on some columns.
    pub fn nodes_of(self, rect: ColumnRect) -> ColumnRect {
        let node = |at: IVec2| {
            IVec2::from(((at.as_dvec2() + self.shift) / self.spacing).to_array().map(floor_to_int))
        };
        ColumnRect { min: node(rect.min) - 1, max: node(rect.max) + 2 }
    }

    /// The columns of `rect` under a spline whose middle is at the column `centre`.
    fn run(self, rect: ColumnRect, axis: usize, centre: f64) -> Run {
        let spacing = self.spacing[axis];
        let first =
            (floor_to_int(centre - 2.0 * spacing) + 1).clamp(rect.min[axis], rect.max[axis]);
        let last = floor_to_int(centre + 2.0 * spacing).min(rect.max[axis]);
        let weights = (first..=last).map(|at| spline((f64::from(at) - centre) / spacing));
        Run { first, weights: weights.collect() }
    }

    /// Shares out each column's `amount` among some nodes.
    pub fn gather(
        self,
        grid: &Grid<f32>,
        nodes: ColumnRect,
        amount: impl Fn(f32) -> f32 + Sync,
    ) -> Grid<f32> {
        weighted_sums(grid, nodes, amount, |axis, node| {
            self.run(grid.rect, axis, f64::from(node) * self.spacing[axis] - self.shift[axis])
        })
    }

    /// The broad shape of a surface: around each node, the plane that fits it best, as it stands so
    /// many columns `ahead`. Unlike a mean, that leaves a slope as it is at the level's rim.
    pub fn fit(self, heights: &Grid<f32>, ahead: DVec2) -> Grid<f32> {
        let rect = heights.rect;
        weighted_sums(
            heights,
            self.nodes_of(rect),
            |height| height,
            |axis, node| {
                let place = f64::from(node) * self.spacing[axis];
                let centre = place.clamp(rect.min[axis].into(), rect.max[axis].into());
                let Run { first, weights } = self.run(rect, axis, centre);
                let columns = || (first..).map(|at| f64::from(at) - place).zip(&weights);
                let total: f64 = weights.iter().sum();
                let mean = columns().map(|(x, weight)| x * weight).sum::<f64>() / total;
                let spread: f64 =
                    columns().map(|(x, weight)| (x - mean) * (x - mean) * weight).sum();
                let lever = if spread > 1e-9 { (ahead[axis] - mean) / spread } else { 0.0 };
                let weights =
                    columns().map(|(x, weight)| weight * (1.0 / total + lever * (x - mean)));
                Run { first, weights: weights.collect() }
            },
        )
    }

    /// The field on some columns.
    pub fn spread(self, nodes: &Grid<f32>, rect: ColumnRect) -> Grid<f32> {
        let taps = |axis: usize, at: i32| {
            let place = (f64::from(at) + self.shift[axis]) / self.spacing[axis];
            let first = floor_to_int(place) - 1;
            (first, [0, 1, 2, 3].map(|step| spline(place - f64::from(first + step))))
        };
        let used = self.nodes_of(rect);
        let across: Vec<_> = (rect.min.x..=rect.max.x).map(|x| taps(0, x)).collect();
        let mut values = Vec::with_capacity(rect.width() * rect.height());
        let mut row = vec![0.0; used.width()];
        for z in rect.min.y..=rect.max.y {
            let (first, weights) = taps(1, z);
            row.fill(0.0);
            for (node, weight) in (first..).zip(weights) {
                let coefficients = nodes.row(used.min.with_y(node), used.width());
                row.iter_mut()
                    .zip(coefficients)
                    .for_each(|(sum, &c)| *sum += weight * f64::from(c));
            }
            values.extend(across.iter().map(|(first, weights)| {
                dot(weights, &row[(first - used.min.x) as usize..][..4]) as f32
            }));
        }
        Grid { rect, values }
    }
}

#[inline]
fn dot(weights: &[f64], values: &[f64]) -> f64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// For each node, the sum over the `run` that it has along each axis.
fn weighted_sums(
    grid: &Grid<f32>,
    nodes: ColumnRect,
    amount: impl Fn(f32) -> f32 + Sync,
    run: impl Fn(usize, i32) -> Run + Sync,
) -> Grid<f32> {
    let rect = grid.rect;
    let across: Vec<_> = (nodes.min.x..=nodes.max.x).map(|node| run(0, node)).collect();
    let mut sums = Grid::filled(nodes, 0.0);
    sums.values.par_chunks_mut(nodes.width()).enumerate().for_each(|(index, sums)| {
        let down = run(1, nodes.min.y + index as i32);
        let mut row = vec![0.0; rect.width()];
        for (z, weight) in (down.first..).zip(down.weights) {
            for (sum, &value) in row.iter_mut().zip(grid.row(rect.min.with_y(z), rect.width())) {
                *sum += weight * f64::from(amount(value));
            }
        }
        for (sum, run) in sums.iter_mut().zip(&across) {
            *sum = dot(&run.weights, &row[(run.first - rect.min.x) as usize..]) as f32;
        }
    });
    sums
}
