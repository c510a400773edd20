//! A narrow Gaussian blur, which hides the steps between a few directions of wind or sun.

use crate::terrain::field::{ColumnRect, Grid};

/// Its standard deviation is at most so many columns.
const WIDEST: f64 = 6.0;
/// It ends at so many standard deviations.
pub const EXTENT: f64 = 2.5;

pub struct Bell(pub Vec<f32>);

impl Bell {
    /// With a standard deviation of so many `metres`.
    pub fn new(metres: f64, cell: f64) -> Self {
        let width = (metres / cell).min(WIDEST);
        let reach = (EXTENT * width) as i32;
        let weight = |at: i32| libm::exp(-0.5 * f64::from(at * at) / (width * width)) as f32;
        Self((-reach..=reach).map(weight).collect())
    }

    /// How many columns the blur reads to each side.
    pub fn reach(&self) -> i32 {
        self.0.len() as i32 / 2
    }

    /// Right on the columns whose neighbours within reach are in the grid, or beyond the level's rim.
    pub fn blur(&self, grid: &Grid<f32>, tile: ColumnRect) -> Grid<f32> {
        let sum = grid.blurred(&self.0);
        // The weights within the grid, along each axis.
        let [across, down] =
            [grid.rect.max.with_y(grid.rect.min.y), grid.rect.max.with_x(grid.rect.min.x)].map(
                |max| Grid::filled(ColumnRect { max, ..grid.rect }, 1.0).blurred(&self.0).values,
            );
        Grid::from_fn(tile, |at| {
            let own = (at - grid.rect.min).as_usizevec2();
            sum[at] / (across[own.x] * down[own.y])
        })
    }
}
