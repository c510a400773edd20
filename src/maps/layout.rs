//! Where the pixels of a top-down picture lie on the lattice.

use crate::field::{Lattice, Span};
use crate::raster::{Raster, Rect};
use glam::{DVec2, IVec2};

/// Pixels over the whole level, with the corner pixels centred on the corner columns.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    whole: Span,
    /// Gaps between pixels along X and Z: one fewer than the pixels.
    steps: IVec2,
}

/// The pixels that one chunk works out, and where they go.
pub struct Piece<T> {
    pub rect: Rect,
    pub pixels: Raster<T>,
}

impl Layout {
    /// `size` pixels along the longer side, or else one a column, up to `default_limit`.
    pub fn new(lattice: &Lattice, size: Option<usize>, default_limit: usize) -> Self {
        let (whole, cells) = (lattice.span, lattice.span.cells());
        let Some(size) =
            size.or((cells.max_element() as usize >= default_limit).then_some(default_limit))
        else {
            return Self { whole, steps: cells };
        };
        let extent = cells.as_dvec2() * lattice.spacing;
        let steps = (extent / extent.max_element() * (size - 1) as f64).round();
        Self { whole, steps: steps.as_ivec2().max(IVec2::ONE) }
    }

    /// A column's place, in pixels.
    fn pixel_at(&self, column: IVec2) -> DVec2 {
        (column - self.whole.min).as_dvec2() * self.steps.as_dvec2() / self.whole.cells().as_dvec2()
    }

    /// The pixels whose centres lie on `span`.
    pub fn rect(&self, span: Span) -> Rect {
        let (first, last) = (self.pixel_at(span.min).ceil(), self.pixel_at(span.max).floor());
        let size = last - first + 1.0;
        Rect {
            x: first.x as usize,
            y: first.y as usize,
            width: size.x as usize,
            height: size.y as usize,
        }
    }

    /// Asks `pixel` for each pixel on `span`, by its place in columns from the span's corner.
    pub fn piece<T: Copy>(&self, span: Span, pixel: impl Fn(f64, f64) -> T) -> Piece<T> {
        let rect = self.rect(span);
        let (cells, skipped) =
            (self.whole.cells().as_dvec2(), (span.min - self.whole.min).as_dvec2());
        let place = |n: usize, axis: usize| {
            n as f64 * cells[axis] / f64::from(self.steps[axis]) - skipped[axis]
        };
        let pixels = Raster::from_fn(rect.width, rect.height, |x, y| {
            pixel(place(rect.x + x, 0), place(rect.y + y, 1))
        });
        Piece { rect, pixels }
    }
}
