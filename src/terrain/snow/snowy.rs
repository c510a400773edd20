//! The definition of snow on a solid.

use crate::base::raster::{Raster, Tap};
use anyhow::{Result, ensure};
use isomesh::{Real, Sdf};

/// One value for each column of space, on a row-major grid in the XZ plane.
///
/// Values lie at cell centres. Reading is bilinear, and clamped beyond the outer centres.
#[derive(Clone, Debug)]
pub struct ColumnGrid {
    origin: [f64; 2],
    cell_size: f64,
    values: Raster<f32>,
}

impl ColumnGrid {
    /// A grid of `size[0]` cells along X by `size[1]` along Z, whose minimum corner is `origin`.
    ///
    /// # Errors
    /// If the grid is empty, `values` does not fill it, a number is not finite, or `cell_size` is
    /// not above 0.
    pub fn new(
        origin: [f64; 2],
        cell_size: f64,
        size: [usize; 2],
        values: Vec<f32>,
    ) -> Result<Self> {
        let [width, height] = size;
        ensure!(
            !values.is_empty() && width.checked_mul(height) == Some(values.len()),
            "a grid of {width} x {height} cells cannot hold {} values",
            values.len()
        );
        ensure!(
            cell_size > 0.0 && cell_size.is_finite(),
            "a grid's cell size must be above 0, but is {cell_size}"
        );
        ensure!(
            origin.iter().all(|v| v.is_finite()) && values.iter().all(|v| v.is_finite()),
            "a grid's origin and values must be finite"
        );
        Ok(Self { origin, cell_size, values: Raster { width, height, values } })
    }

    /// The value at a place.
    pub fn sample(&self, x: f64, z: f64) -> f32 {
        self.values.mix(self.taps(x, z), |value| value)
    }

    fn taps(&self, x: f64, z: f64) -> (Tap, Tap) {
        let cells = |at: f64, axis: usize| (at - self.origin[axis]) / self.cell_size - 0.5;
        self.values.taps(cells(x, 0), cells(z, 1))
    }

    fn center(&self, column: usize, row: usize) -> (f64, f64) {
        let metres =
            |cell: usize, axis: usize| self.origin[axis] + (cell as f64 + 0.5) * self.cell_size;
        (metres(column, 0), metres(row, 1))
    }
}

/// A solid with snow on it.
///
/// With `c` the cell size, `t` the top of the solid in a column and `s` the depth of snow there:
///
/// ```text
/// field(p) = min( base(p), max( p.y − (t + s), (t − c) − p.y ) )
/// ```
///
/// Snow is a slab from one cell under the top to `s` above it, so it never carves the base, and a
/// tunnel under a roof thicker than `c` stays bare. Where the four tops around a point differ by
/// more than `c`, `t` and `s` come from the nearest column, and no snow bridges the cliff.
///
/// ```
/// use isomesh::Sdf;
/// use snowbake::{ColumnGrid, SnowyField};
///
/// struct Plain;
/// impl Sdf for Plain {
///     type Scalar = f32;
///     fn sample(&self, p: [f32; 3]) -> f32 {
///         p[1] - 10.0
///     }
/// }
///
/// let everywhere = |value| ColumnGrid::new([0.0, 0.0], 1.0, [1, 1], vec![value]);
/// let field = SnowyField::new(Plain, everywhere(10.0)?, everywhere(0.5)?, 0.5)?;
/// assert_eq!(field.sample([0.0, 10.25, 0.0]), -0.25);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SnowyField<Base> {
    base: Base,
    tops: ColumnGrid,
    depths: ColumnGrid,
    cell_size: f64,
}

impl<Base: Sdf> SnowyField<Base> {
    /// Lays snow `depths` deep on the `tops` of `base`. The two grids need not be alike.
    ///
    /// # Errors
    /// If `cell_size`, the spacing of the lattice that will sample the field, is not above 0.
    pub fn new(base: Base, tops: ColumnGrid, depths: ColumnGrid, cell_size: f64) -> Result<Self> {
        ensure!(
            cell_size > 0.0 && cell_size.is_finite(),
            "the cell size must be above 0, but is {cell_size}"
        );
        Ok(Self { base, tops, depths, cell_size })
    }

    fn top_and_depth(&self, x: f64, z: f64) -> (f32, f32) {
        let (across, down) = self.tops.taps(x, z);
        let tops = &self.tops.values;
        let around = [down.first, down.second]
            .map(|row| [tops[(across.first, row)], tops[(across.second, row)]]);
        let around = around.as_flattened().iter().copied();
        let spread = around.clone().fold(f32::MIN, f32::max) - around.fold(f32::MAX, f32::min);
        if f64::from(spread) > self.cell_size {
            let column = across.nearest();
            let row = down.nearest();
            let (x, z) = self.tops.center(column, row);
            (tops[(column, row)], self.depths.sample(x, z))
        } else {
            (tops.mix((across, down), |top| top), self.depths.sample(x, z))
        }
    }

    fn slab(&self, [x, y, z]: [f64; 3]) -> f64 {
        let (top, depth) = self.top_and_depth(x, z);
        slab(y, top, depth, self.cell_size)
    }
}

/// The snow term of the field at height `y`.
#[inline]
pub fn slab(y: f64, top: f32, depth: f32, cell_size: f64) -> f64 {
    (y - f64::from(top + depth)).max((f64::from(top) - cell_size) - y)
}

impl<Base: Sdf> Sdf for SnowyField<Base> {
    type Scalar = Base::Scalar;

    fn sample(&self, p: [Self::Scalar; 3]) -> Self::Scalar {
        self.base.sample(p).min(Real::from_f64(self.slab(p.map(Real::as_f64))))
    }

    fn gradient(&self, p: [Self::Scalar; 3]) -> [Self::Scalar; 3] {
        let at = p.map(Real::as_f64);
        if self.base.sample(p).as_f64() <= self.slab(at) {
            return self.base.gradient(p);
        }
        // A step tied to the cell, because the default one grows with distance from the origin.
        let step = self.cell_size / 16.0;
        std::array::from_fn(|axis| {
            let mut ahead = at;
            let mut behind = at;
            ahead[axis] += step;
            behind[axis] -= step;
            Real::from_f64((self.slab(ahead) - self.slab(behind)) / (2.0 * step))
        })
    }
}
