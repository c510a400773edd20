//! The heightmap as a solid.

use super::{Cliffs, ColumnRect, ColumnSigns, Lattice};
use crate::base::raster::{Pixels, Tap};
use glam::{DVec2, IVec2, Vec2, Vec3};

/// Heights in metres, with the first pixel at the origin.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Ground {
    pub heights: Pixels<f32>,
    /// Metres between pixels along X and Z.
    pub pixel_size: DVec2,
    /// Holds every pixel that the bake meshes.
    pub range: (f32, f32),
    /// Pixels that have no ground. Their heights are filled in all the same.
    pub holes: Option<Pixels<bool>>,
    /// Metres between the pixels of the file, which are coarser if it was resampled for roads.
    pub file_pixel_size: DVec2,
    /// What roads made of each pixel.
    pub earthworks: Option<Pixels<Earthwork>>,
    /// `None` if no road is kept clear of snow.
    pub clearances: Option<Pixels<Clearance>>,
    pub cliffs: Option<Cliffs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u8)]
pub enum Earthwork {
    None,
    Shoulder,
    Bed,
}

/// How far a pixel is from the bed of a road that is kept clear of snow. It is negative on the bed.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    bytemuck::NoUninit,
    serde::Serialize,
    serde::Deserialize,
)]
#[repr(transparent)]
pub struct Clearance(i8);

impl Clearance {
    /// Farther than this many cells is all one.
    pub const REACH: f32 = 3.0;
    const STEPS_PER_CELL: f32 = 40.0;
    pub const FAR: Self = Self((Self::REACH * Self::STEPS_PER_CELL) as i8);

    pub fn of(cells: f64) -> Self {
        Self(((cells as f32).clamp(-Self::REACH, Self::REACH) * Self::STEPS_PER_CELL).round() as i8)
    }
}

/// The ground near one place, as a plane.
#[derive(Clone, Copy, Debug)]
pub struct GroundPlane {
    pub height: f32,
    /// Rise over run along X and Z.
    pub slope: Vec2,
}

impl GroundPlane {
    /// Where there is no ground: in a hole, or without a heightmap.
    pub const NONE: Self = Self { height: -1e30, slope: Vec2::ZERO };

    #[inline]
    pub fn exists(&self) -> bool {
        self.height != Self::NONE.height
    }

    /// The cosine of the slope, which turns a vertical gap into a distance. Blends would distort on
    /// hillsides without it.
    #[inline]
    pub fn cos_slope(&self) -> f64 {
        1.0 / (1.0 + self.slope.as_dvec2().length_squared()).sqrt()
    }

    /// The first Y index that is air over it.
    #[inline]
    pub fn sign_change(&self, lattice: &Lattice) -> i32 {
        if self.exists() { lattice.y_index_above(self.height.into()) } else { ColumnSigns::NONE }
    }

    #[inline]
    pub fn distance(&self, y: f64) -> f64 {
        (y - f64::from(self.height)) * self.cos_slope()
    }
}

/// The normal of a top surface with this rise over run.
#[inline]
pub fn upward(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y) * (1.0 / (1.0 + slope.length_squared()).sqrt())
}

/// How one column reads the pixels along one axis.
struct Stencil {
    here: Tap,
    behind: Tap,
    ahead: Tap,
    per_metre: f32,
}

#[inline]
fn is_hole(holes: &Pixels<bool>, taps: (Tap, Tap)) -> bool {
    holes.mix(taps, f32::from) > 1e-4
}

impl Ground {
    #[cfg(test)]
    pub fn new(heights: crate::base::raster::Raster<f32>, pixel_size: DVec2) -> Self {
        Self::within(heights.range(), heights.into(), pixel_size)
    }

    pub fn within(range: (f32, f32), heights: Pixels<f32>, pixel_size: DVec2) -> Self {
        Self {
            range,
            heights,
            pixel_size,
            holes: None,
            file_pixel_size: pixel_size,
            earthworks: None,
            clearances: None,
            cliffs: None,
        }
    }

    /// The same ground, with so many gaps between its pixels along X and Z.
    #[must_use]
    pub fn resampled(self, gaps: IVec2) -> Self {
        let pixel_size = self.extent() / gaps.as_dvec2();
        let size = (gaps + 1).as_usizevec2().into();
        let before = self.pixel_size;
        let pixel = move |x: usize, y: usize| DVec2::new(x as f64, y as f64) * pixel_size / before;
        let heights = self
            .heights
            .derived(size, move |old, x, y| old.mix(old.taps(pixel(x, y)), |height| height));
        let holes = self
            .holes
            .as_ref()
            .map(|holes| holes.derived(size, move |old, x, y| is_hole(old, old.taps(pixel(x, y)))));
        Self { heights, pixel_size, holes, ..self }
    }

    /// The part of it that is read between two corners.
    #[must_use]
    pub fn share(&self, [min, max]: [DVec2; 2]) -> Self {
        // A slope is taken over the file's pixels.
        let corners =
            [min - self.file_pixel_size, max + self.file_pixel_size].map(|at| at / self.pixel_size);
        Self {
            heights: self.heights.share(corners),
            holes: self.holes.as_ref().map(|holes| holes.share(corners)),
            earthworks: self.earthworks.as_ref().map(|earthworks| earthworks.share(corners)),
            clearances: self.clearances.as_ref().map(|clearances| clearances.share(corners)),
            cliffs: self
                .cliffs
                .as_ref()
                .map(|own| Cliffs { weights: own.weights.share([min, max]), ..*own }),
            ..*self
        }
    }

    /// What roads made of the pixel nearest to a place.
    #[inline]
    pub fn earthwork_at(&self, place: DVec2) -> Earthwork {
        let Some(earthworks) = &self.earthworks else { return Earthwork::None };
        let (x, y) = earthworks.taps(place / self.pixel_size);
        earthworks.get(x.nearest(), y.nearest())
    }

    /// The cells from a place to the nearest bed that is kept clear, up to [`Clearance::REACH`].
    #[inline]
    pub fn clearance_at(&self, place: DVec2) -> f32 {
        let Some(all) = &self.clearances else { return Clearance::REACH };
        all.mix(all.taps(place / self.pixel_size), |own| f32::from(own.0))
            / Clearance::STEPS_PER_CELL
    }

    /// Metres from the first pixel to the last.
    pub fn extent(&self) -> DVec2 {
        DVec2::new((self.heights.width - 1) as f64, (self.heights.height - 1) as f64)
            * self.pixel_size
    }

    pub fn height_at(&self, place: DVec2) -> f32 {
        self.heights.mix(self.heights.taps(place / self.pixel_size), |height| height)
    }

    /// Rise over run along X and Z, between the places `reach` metres to each side.
    #[inline]
    pub fn slope_over(&self, place: DVec2, reach: f64) -> Vec2 {
        let extent = self.extent();
        let along = |axis: usize| {
            let [mut behind, mut ahead] = [place; 2];
            behind[axis] = (place[axis] - reach).max(0.0);
            ahead[axis] = (place[axis] + reach).min(extent[axis]);
            (self.height_at(ahead) - self.height_at(behind)) / (ahead[axis] - behind[axis]) as f32
        };
        Vec2::new(along(0), along(1))
    }

    /// The plane at each column of `rect`, in order.
    pub(super) fn planes(&self, lattice: &Lattice, rect: ColumnRect) -> Vec<GroundPlane> {
        let stencils = |axis: usize, pixels: usize| -> Vec<Stencil> {
            let pixels_per_cell = lattice.spacing[axis] / self.pixel_size[axis];
            // At least a pixel, or a fine lattice would show the facets of bilinear reading.
            let reach = pixels_per_cell.max(self.file_pixel_size[axis] / self.pixel_size[axis]);
            let stencil = |column: i32| {
                let here = f64::from(column) * pixels_per_cell;
                let behind = (here - reach).max(0.0);
                let ahead = (here + reach).min((pixels - 1) as f64);
                Stencil {
                    here: Tap::new(here, pixels),
                    behind: Tap::new(behind, pixels),
                    ahead: Tap::new(ahead, pixels),
                    per_metre: (1.0 / ((ahead - behind) * self.pixel_size[axis])) as f32,
                }
            };
            (rect.min[axis]..=rect.max[axis]).map(stencil).collect()
        };
        let across = stencils(0, self.heights.width);
        // Rows are mixed once, over just the pixels that the rectangle reads.
        let first = across[0].behind.first;
        let last = across[across.len() - 1].ahead.second;
        let mut rows = [Vec::new(), Vec::new(), Vec::new()];
        let mut far = Vec::new();
        let mut planes = Vec::with_capacity(rect.width() * rect.height());
        for z in stencils(1, self.heights.height) {
            for (row, tap) in rows.iter_mut().zip([z.behind, z.here, z.ahead]) {
                row.clear();
                self.heights.read_row(first, tap.first, last + 1 - first, row);
                if tap.weight > 0.0 {
                    far.clear();
                    self.heights.read_row(first, tap.second, row.len(), &mut far);
                    row.iter_mut().zip(&far).for_each(|(a, b)| *a += (b - *a) * tap.weight);
                }
            }
            let [north, here, south] = rows.each_ref().map(|row| &row[..last + 1 - first]);
            let read = |row: &[f32], tap: Tap| tap.mix(|x| row[x - first]);
            let start = planes.len();
            planes.extend(across.iter().map(|x| {
                let rise = Vec2::new(
                    read(here, x.ahead) - read(here, x.behind),
                    read(south, x.here) - read(north, x.here),
                );
                let slope = rise * Vec2::new(x.per_metre, z.per_metre);
                GroundPlane { height: read(here, x.here), slope }
            }));
            let Some(holes) = &self.holes else { continue };
            for (plane, x) in planes[start..].iter_mut().zip(&across) {
                if is_hole(holes, (x.here, z.here)) {
                    *plane = GroundPlane::NONE;
                }
            }
        }
        planes
    }
}
