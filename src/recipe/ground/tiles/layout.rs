//! Where each tile lies on the map.

use super::map_pixel::MapPixel;
use crate::base::raster::{Raster, Rect};
use crate::read::heights::Georeference;
use glam::{DVec2, USizeVec2, Vec4};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

/// The share of a pixel by which a tile may miss the map's pixels through rounding, and still be copied.
const SLACK: f64 = 0.02;
/// The most pixels along a side of all the tiles together.
const MAX_SIDE: f64 = 65_537.0;
/// The most pixels of all the tiles, with each overlap counted again.
const MAX_AREA: usize = 1 << 34;
/// The most pixels of a map that is joined without need: a little over 4097².
pub const SMALL: usize = 17_000_000;
/// The tiles of a larger map must cover one part in so many of it.
const SPARSEST: usize = 100;

/// One tile on the map.
#[derive(Clone, Copy, Debug)]
pub struct PlacedTile {
    /// Its number among the files.
    pub file: usize,
    /// The map's pixels that it covers.
    pub rect: Rect,
    /// The centre of the first of those among the tile's own pixels, and the move to the next.
    first: DVec2,
    step: DVec2,
}

impl PlacedTile {
    /// Stretches the part `from` of a file over the part `to` of the map, and keeps what is within `clip`.
    /// Each is two outer corners, in pixels. `None` if that leaves nothing.
    pub fn new(file: usize, from: [DVec2; 2], to: [DVec2; 2], clip: [DVec2; 2]) -> Option<Self> {
        let [min, max] =
            [to[0].max(clip[0]), to[1].min(clip[1])].map(|at| (at + 0.5 + SLACK).floor());
        let USizeVec2 { x, y } = min.as_usizevec2();
        let USizeVec2 { x: width, y: height } = (max - min).as_usizevec2();
        let mut step = (from[1] - from[0]) / (to[1] - to[0]);
        let mut first = from[0] + (min + 0.5 - to[0]) * step - 0.5;
        let drift = (step - 1.0) * (max - min);
        if drift.abs().max((first - first.round()).abs()).max_element() < SLACK {
            step = DVec2::ONE;
            first = first.round();
        }
        (width > 0 && height > 0).then_some(Self {
            file,
            rect: Rect { x, y, width, height },
            first,
            step,
        })
    }

    /// What the `tile` has for some columns of one row of the map.
    pub fn row<'a, T: MapPixel>(
        &self,
        tile: &'a Raster<T>,
        y: usize,
        columns: Range<usize>,
    ) -> Cow<'a, [T]> {
        let place = |x: usize| {
            self.first + USizeVec2::new(x - self.rect.x, y - self.rect.y).as_dvec2() * self.step
        };
        let start = place(columns.start);
        let own = start.as_usizevec2();
        let is_inside = own.y < tile.height && own.x + columns.len() <= tile.width;
        if self.step == DVec2::ONE && own.as_dvec2() == start && is_inside {
            return tile.row(own.y)[own.x..][..columns.len()].into();
        }
        columns.map(|x| between_pixels(tile, place(x))).collect()
    }
}

/// It is a void where the nearest pixel is one, and else a blend of those around that are not.
fn between_pixels<T: MapPixel>(tile: &Raster<T>, place: DVec2) -> T {
    let size = USizeVec2::new(tile.width, tile.height).as_dvec2();
    let (x, y) = tile.taps(place.x, place.y);
    let is_beyond = place.min_element() < -0.75 || place.cmpgt(size - 0.25).any();
    if is_beyond || tile[(x.nearest(), y.nearest())].is_void() {
        return T::VOID;
    }
    let sum = tile.mix((x, y), |own| if own.is_void() { Vec4::ZERO } else { own.channels() });
    T::from_channels(sum / tile.mix((x, y), |own| f32::from(!own.is_void())))
}

pub struct Layout {
    pub size: [usize; 2],
    pub georeference: Option<Georeference>,
    /// Where two hold data, the later one wins.
    pub tiles: Vec<PlacedTile>,
}

/// A layout in brief. It is exact only for a regular grid.
#[derive(serde::Serialize)]
pub struct LayoutSummary {
    /// Along X and Y.
    pub count: [usize; 2],
    /// The pixels of the first tile, and those that neighbours share.
    pub size: [usize; 2],
    pub overlap: usize,
}

impl Layout {
    /// The whole pixels of a map of this size. The error carries on from "names".
    pub fn checked_size(size: DVec2) -> Result<[usize; 2], String> {
        let DVec2 { x, y } = size.round();
        if x.max(y) <= MAX_SIDE {
            return Ok([x as usize, y as usize]);
        }
        Err(format!(
            "tiles of {x} x {y} pixels in all, and the limit is {MAX_SIDE} a side; remove any that lie far off, or divide them among several levels"
        ))
    }

    /// Why the tiles are too many or too few for their map, if they are. It carries on from "names".
    pub fn fault(&self) -> Option<String> {
        let [width, height] = self.size;
        let area: usize = self.tiles.iter().map(|tile| tile.rect.width * tile.rect.height).sum();
        if area > MAX_AREA {
            return Some(format!(
                "tiles of over {MAX_AREA} pixels between them; remove those that others cover"
            ));
        }
        (area == 0 || (width * height > SMALL && area * SPARSEST < width * height)).then(|| {
            format!("tiles that cover under 1/{SPARSEST} of their map of {width} x {height} pixels; remove those that lie far off")
        })
    }

    pub fn summary(&self) -> LayoutSummary {
        let rects = || self.tiles.iter().map(|tile| tile.rect);
        let first = rects().min().unwrap_or_default();
        let starts =
            [0, 1].map(|axis| rects().map(|rect| [rect.x, rect.y][axis]).collect::<BTreeSet<_>>());
        let shared =
            |axis: usize| Some(first.end()[axis].saturating_sub(*starts[axis].iter().nth(1)?));
        LayoutSummary {
            count: [starts[0].len(), starts[1].len()],
            size: [first.width, first.height],
            overlap: shared(0).or(shared(1)).unwrap_or(0),
        }
    }
}
