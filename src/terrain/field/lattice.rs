//! The points at which the field is sampled.

use crate::base::math::{Bounds, floor_to_int, nearest_int};
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};

/// A rectangle of lattice columns, both ends included. Its `y` is the Z index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ColumnRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl ColumnRect {
    /// The columns within `reach` of one, along each axis.
    pub fn around(at: IVec2, reach: i32) -> Self {
        Self { min: at - reach, max: at + reach }
    }

    pub fn cells(self) -> IVec2 {
        self.max - self.min
    }

    pub fn width(self) -> usize {
        self.cells().x as usize + 1
    }

    pub fn height(self) -> usize {
        self.cells().y as usize + 1
    }

    pub fn grown(self, columns: i32) -> Self {
        Self { min: self.min - columns, max: self.max + columns }
    }

    pub fn is_empty(self) -> bool {
        self.cells().min_element() < 0
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn clipped(self, to: Self) -> Self {
        Self { min: self.min.max(to.min), max: self.max.min(to.max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn contains(self, at: IVec2) -> bool {
        self.min.cmple(at).all() && at.cmple(self.max).all()
    }

    #[inline]
    pub fn nearest(self, at: IVec2) -> IVec2 {
        at.max(self.min).min(self.max)
    }

    /// Where a column stands in the order of [`Self::columns`].
    #[inline]
    pub fn index(self, at: IVec2) -> usize {
        (at.y - self.min.y) as usize * self.width() + (at.x - self.min.x) as usize
    }

    /// The column that has this [`Self::index`].
    pub fn column(self, index: usize) -> IVec2 {
        self.min + IVec2::new((index % self.width()) as i32, (index / self.width()) as i32)
    }

    /// Row by row, from the north-west.
    pub fn columns(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y)
            .flat_map(move |z| (self.min.x..self.max.x + 1).map(move |x| IVec2::new(x, z)))
    }

    /// Divides the columns into squares of `side`, row by row. No column is in two of them.
    pub fn tiles(self, side: i32) -> impl Iterator<Item = Self> {
        Self { min: IVec2::ZERO, max: self.cells() / side }.columns().map(move |tile| {
            let min = self.min + tile * side;
            Self { min, max: (min + side - 1).min(self.max) }
        })
    }
}

/// Point `(i, k, j)` lies at `(i spacing.x, k cell, j spacing.y)`. `k` is its Y index.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Lattice {
    /// Metres between columns along X and Z.
    pub spacing: DVec2,
    /// The smaller spacing, and the spacing along Y.
    pub cell: f64,
    pub rect: ColumnRect,
    /// The lowest Y index that is sampled. Below it, each column keeps its sign.
    pub bottom: i32,
    /// A Y index that is air in every column.
    pub ceiling: i32,
    /// The share of an edge that a vertex keeps from its ends, so that no triangle is degenerate
    /// once positions are rounded to 32 bits.
    pub edge_margin: f64,
}

impl Lattice {
    /// The largest index on any axis. Beyond it, 32-bit positions cannot tell a vertex from the
    /// end of its edge.
    pub const MAX_INDEX: i32 = 1 << 19;
    /// The [`Self::edge_margin`] of a level near its origin.
    pub const LEAST_MARGIN: f64 = 0.01;

    pub fn new(spacing: DVec2, rect: ColumnRect, [bottom, ceiling]: [i32; 2]) -> Self {
        let ends = [rect.min.x, rect.min.y, rect.max.x, rect.max.y, bottom, ceiling];
        let farthest =
            ends.map(i32::unsigned_abs).into_iter().fold(1, u32::max).next_power_of_two();
        let edge_margin = (f64::from(farthest) * f64::from(f32::EPSILON)).max(Self::LEAST_MARGIN);
        Self { spacing, cell: spacing.min_element(), rect, bottom, ceiling, edge_margin }
    }

    /// The spacing and the number of cells over a heightmap.
    pub fn fit(extent: DVec2, pixel_size: DVec2, cell_size: Option<f64>) -> (DVec2, DVec2) {
        let cells = |size: DVec2| (extent / size).round().max(DVec2::ONE);
        let spacing = cell_size.map_or(pixel_size, |size| extent / cells(DVec2::splat(size)));
        (spacing, cells(spacing))
    }

    /// Holds every point that may be asked about within two columns of `rect`. It is as high as any level
    /// can be, so that it does not depend on far ground.
    pub fn shaft(&self, rect: ColumnRect) -> Bounds {
        let rect = rect.grown(2);
        Bounds {
            min: self.point(rect.min, -2 * Self::MAX_INDEX),
            max: self.point(rect.max, 2 * Self::MAX_INDEX),
        }
    }

    #[inline]
    pub fn height(&self, y_index: i32) -> f64 {
        f64::from(y_index) * self.cell
    }

    #[inline]
    pub fn place(&self, column: IVec2) -> DVec2 {
        column.as_dvec2() * self.spacing
    }

    /// The north-west and south-east corners of some columns.
    pub fn corners(&self, rect: ColumnRect) -> [DVec2; 2] {
        [self.place(rect.min), self.place(rect.max)]
    }

    #[inline]
    pub fn point(&self, column: IVec2, y_index: i32) -> DVec3 {
        let place = self.place(column);
        DVec3::new(place.x, self.height(y_index), place.y)
    }

    /// The column nearest to a point.
    #[inline]
    pub fn column_near(&self, p: DVec3) -> IVec2 {
        let column = p.xz() / self.spacing + 0.5;
        self.rect.nearest(IVec2::new(floor_to_int(column.x), floor_to_int(column.y)))
    }

    /// The four columns around a point, with their weights.
    #[inline]
    pub fn columns_around(&self, p: DVec3) -> [(IVec2, f32); 4] {
        let column = p.xz() / self.spacing;
        let cell = IVec2::new(floor_to_int(column.x), floor_to_int(column.y))
            .clamp(self.rect.min, self.rect.max - 1);
        let far = (column - cell.as_dvec2()).as_vec2().clamp(Vec2::ZERO, Vec2::ONE);
        let near = 1.0 - far;
        [
            (cell, near.x * near.y),
            (cell + IVec2::X, far.x * near.y),
            (cell + IVec2::Y, near.x * far.y),
            (cell + 1, far.x * far.y),
        ]
    }

    /// The lowest Y index at or above `y`: the first that is air over a surface there.
    #[inline]
    pub fn y_index_above(&self, y: f64) -> i32 {
        // The division may round across an index, so the product decides.
        let (nearest, rounded) = nearest_int(y / self.cell);
        nearest.saturating_add(i32::from(rounded * self.cell < y))
    }
}
