//! Where the pixels of a top-down picture lie on the lattice.

use crate::base::raster::Rect;
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::level::{Level, Resolution};
use glam::{DVec2, IVec2};

/// A pixel averages at most this many columns along each axis, and is sampled at most this far
/// outside its chunk. That bounds the work of a chunk, however small the picture.
const MAX_FOOTPRINT: f64 = Level::MAP_REACH as f64;

const DEFAULT_MAP_SIDE: usize = 4096;
const STRIP_PIXELS: usize = 1 << 20;

/// Pixels over the whole level, with the corner pixels centred on the corner columns.
#[derive(Clone, Copy, Debug)]
pub struct PixelGrid {
    whole: ColumnRect,
    /// Gaps between pixels along X and Z: one fewer than the pixels.
    steps: IVec2,
}

/// The pixels that one chunk works out.
#[derive(Clone, Debug)]
pub struct PixelRegion {
    pub pixel_rect: Rect,
    /// The centre of each pixel along X and along Z, in columns.
    pub(super) places: [Vec<f64>; 2],
    /// The columns that a pixel spans along each axis.
    pub(super) footprint: DVec2,
    /// The columns that the pixels are made from.
    pub columns: ColumnRect,
}

impl PixelRegion {
    /// The same pixels in bands of rows, each small enough to work out at once.
    pub fn strips(&self) -> Vec<Self> {
        // Pixels that are no finer than the columns are no more than those.
        if self.footprint.min_element() >= 1.0 {
            return vec![self.clone()];
        }
        let rows = STRIP_PIXELS.div_ceil(self.pixel_rect.width);
        let strip = |(number, down): (usize, &[f64])| Self {
            pixel_rect: Rect {
                y: self.pixel_rect.y + number * rows,
                height: down.len(),
                ..self.pixel_rect
            },
            places: [self.places[0].clone(), down.into()],
            ..*self
        };
        self.places[1].chunks(rows).enumerate().map(strip).collect()
    }
}

impl PixelGrid {
    /// Without a `size`, there is one pixel a column, up to `default_limit` along the longer side.
    pub fn new(lattice: &Lattice, size: Option<Resolution>, default_limit: usize) -> Self {
        let whole = lattice.rect;
        let cells = lattice.rect.cells();
        let size = match size {
            Some(Resolution::Exact(sides)) => {
                return Self { whole, steps: IVec2::from(sides.map(|side| side as i32)) - 1 };
            }
            Some(Resolution::Longer(side)) => side,
            None if cells.max_element() as usize >= default_limit => default_limit,
            None => return Self { whole, steps: cells },
        };
        let extent = cells.as_dvec2() * lattice.spacing;
        let steps = (extent / extent.max_element() * (size - 1) as f64).round();
        Self { whole, steps: steps.as_ivec2().max(IVec2::ONE) }
    }

    /// The pixels of a mesh's textures.
    pub fn of_textures(lattice: &Lattice, size: Option<usize>) -> Self {
        Self::new(lattice, size.map(Resolution::Longer), usize::MAX)
    }

    /// The pixels of the pictures in `maps/`.
    pub fn of_maps(lattice: &Lattice, size: Option<Resolution>) -> Self {
        Self::new(lattice, size, DEFAULT_MAP_SIDE)
    }

    pub fn pixels_per_column(&self) -> DVec2 {
        self.steps.as_dvec2() / self.whole.cells().as_dvec2()
    }

    /// The most columns by which those of a chunk's region reach outside it.
    pub fn reach(&self) -> i32 {
        ((1.5 / self.pixels_per_column().min_element()) as i32)
            .saturating_add(2)
            .min(Level::PICTURE_REACH)
    }

    /// A column's place, in pixels.
    pub(super) fn pixel_at(&self, column: IVec2) -> DVec2 {
        (column - self.whole.min).as_dvec2() * self.steps.as_dvec2() / self.whole.cells().as_dvec2()
    }

    /// The fewest pixels whose centres surround `rect`.
    pub fn cover(&self, rect: ColumnRect) -> Rect {
        between(self.pixel_at(rect.min).floor(), self.pixel_at(rect.max).ceil() + 1.0)
    }

    /// A chunk's part of the picture that covers `picture`, if it has any. No pixel is in two.
    pub fn region(&self, chunk: ColumnRect, picture: ColumnRect) -> Option<PixelRegion> {
        let min = self.pixel_at(chunk.min);
        let max = self.pixel_at(chunk.max).ceil();
        let first = DVec2::select(chunk.min.cmpeq(picture.min), min.floor(), min.ceil());
        let pixel_rect =
            between(first, DVec2::select(chunk.max.cmpeq(picture.max), max + 1.0, max));
        let along = |axis: usize, first: usize, count: usize| -> Vec<f64> {
            let cells = f64::from(self.whole.cells()[axis]);
            let steps = f64::from(self.steps[axis]);
            let [low, high] = [chunk.min[axis], chunk.max[axis]].map(f64::from);
            (first..first + count)
                .map(|pixel| pixel as f64 * cells / steps + f64::from(self.whole.min[axis]))
                .map(|place| place.clamp(low - MAX_FOOTPRINT, high + MAX_FOOTPRINT))
                .collect()
        };
        let places =
            [along(0, pixel_rect.x, pixel_rect.width), along(1, pixel_rect.y, pixel_rect.height)];
        let footprint = self.pixels_per_column().recip().min(DVec2::splat(MAX_FOOTPRINT));
        let spread = (footprint.max(DVec2::ONE) - 1.0) / 2.0;
        let columns = ColumnRect {
            min: (DVec2::new(*places[0].first()?, *places[1].first()?) - spread).floor().as_ivec2(),
            max: (DVec2::new(*places[0].last()?, *places[1].last()?) + spread).ceil().as_ivec2(),
        };
        Some(PixelRegion { pixel_rect, places, footprint, columns: columns.clipped(self.whole) })
    }
}

fn between(first: DVec2, end: DVec2) -> Rect {
    let size = end - first;
    Rect {
        x: first.x as usize,
        y: first.y as usize,
        width: size.x as usize,
        height: size.y as usize,
    }
}
