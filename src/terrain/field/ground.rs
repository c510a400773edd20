//! The heightmap as a solid.

use super::{Cliffs, ColumnRect, ColumnSigns, Lattice, SplatLayer, Water};
use crate::base::geometry::MaterialId;
use crate::base::raster::{Draped, Pixels, Tap};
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
    /// What rivers, roads and pads made of each pixel.
    pub earthworks: Option<Pixels<Earthwork>>,
    /// `None` if no road is kept clear of snow.
    pub clearances: Option<Pixels<Clearance>>,
    pub cliffs: Option<Cliffs>,
    /// Lakes and the sea come first, and then rivers.
    pub waters: Vec<Water>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::NoUninit)]
#[repr(u8)]
pub enum Earthwork {
    None,
    /// A river's bed or bank.
    Channel,
    Shoulder,
    Bed,
    /// What a structure's base rests on.
    Footing,
}

/// A pixel, with its new height and what made that.
pub type Moved = (IVec2, f32, Earthwork);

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
    /// Ground that is less than this many metres under water is dry.
    pub const SHALLOWEST: f32 = 1e-3;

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
            waters: Vec::new(),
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

    /// The part of it that is read between two corners. Near water, it reaches farther by a `shore` of so many metres.
    #[must_use]
    pub fn share(&self, [min, max]: [DVec2; 2], shore: DVec2) -> Self {
        let waters: Vec<_> =
            self.waters.iter().filter_map(|own| own.share([min - shore, max + shore])).collect();
        // A slope is taken over the file's pixels.
        let margin = self.file_pixel_size + if waters.is_empty() { DVec2::ZERO } else { shore };
        let corners = [min - margin, max + margin].map(|at| at / self.pixel_size);
        Self {
            heights: self.heights.share(corners),
            holes: self.holes.as_ref().map(|holes| holes.share(corners)),
            earthworks: self.earthworks.as_ref().map(|earthworks| earthworks.share(corners)),
            clearances: self.clearances.as_ref().map(|clearances| clearances.share(corners)),
            cliffs: self
                .cliffs
                .as_ref()
                .map(|own| Cliffs { weights: own.weights.share([min, max]), ..*own }),
            waters,
            ..*self
        }
    }

    /// Gives some pixels other heights.
    pub fn reshape(&mut self, moved: &[Moved]) {
        let index = |at: IVec2| (at.x as usize, at.y as usize);
        self.range =
            moved.iter().fold(self.range, |(low, high), own| (low.min(own.1), high.max(own.1)));
        self.heights.set(moved.iter().map(|&(at, height, _)| (index(at), height)));
        let earthworks = self.earthworks.get_or_insert_with(|| self.heights.blank(Earthwork::None));
        let marked = moved.iter().filter(|own| own.2 != Earthwork::None);
        earthworks.set(marked.map(|&(at, _, kind)| (index(at), kind)));
    }

    /// A material that covers some of its pixels, each by up to 255.
    pub fn paint(
        &self,
        material: MaterialId,
        covers: impl Iterator<Item = (IVec2, u8)>,
    ) -> SplatLayer {
        let mut weights = self.heights.blank(0);
        weights.set(covers.map(|(at, cover)| ((at.x as usize, at.y as usize), cover)));
        let weights = Draped::covering(weights, DVec2::ZERO, self.extent());
        SplatLayer { material, weights, is_on_top: true }
    }

    /// All its pixels.
    pub fn pixels(&self) -> ColumnRect {
        ColumnRect {
            min: IVec2::ZERO,
            max: IVec2::new(self.heights.width as i32, self.heights.height as i32) - 1,
        }
    }

    /// Those between two corners.
    pub fn pixels_between(&self, [min, max]: [DVec2; 2]) -> ColumnRect {
        let [min, max] = [(min / self.pixel_size).ceil(), (max / self.pixel_size).floor()]
            .map(|at| at.as_ivec2());
        ColumnRect { min, max }.clipped(self.pixels())
    }

    #[inline]
    pub fn height_of(&self, pixel: IVec2) -> f32 {
        self.heights.get(pixel.x as usize, pixel.y as usize)
    }

    #[inline]
    pub fn is_hole_at(&self, place: DVec2) -> bool {
        self.holes.as_ref().is_some_and(|holes| is_hole(holes, holes.taps(place / self.pixel_size)))
    }

    /// The metres from a height down to the ground. A hole is deep.
    #[inline]
    pub fn depth_under(&self, surface: f32, place: DVec2) -> f32 {
        if self.is_hole_at(place) { 1e3 } else { surface - self.height_at(place) }
    }

    /// The number of the highest water that has a surface at a place, and the height of that. It may be under the ground.
    pub fn water_at(&self, place: DVec2) -> Option<(usize, f32)> {
        let surfaces = self
            .waters
            .iter()
            .enumerate()
            .filter_map(|(number, own)| Some((number, own.surface_at(place)?)));
        surfaces.reduce(|a, b| if b.1 > a.1 { b } else { a })
    }

    /// The same where it is over the ground.
    pub fn flood_at(&self, place: DVec2) -> Option<(usize, f32)> {
        self.water_at(place)
            .filter(|&(_, surface)| self.depth_under(surface, place) > Self::SHALLOWEST)
    }

    /// The height of the ground, or of any water on it.
    pub fn top_at(&self, place: DVec2) -> f32 {
        self.flood_at(place).map_or_else(|| self.height_at(place), |(_, surface)| surface)
    }

    /// What was made of the pixel nearest to a place.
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
        self.slope_between(place, DVec2::splat(reach))
    }

    /// The same, with a reach for each axis.
    #[inline]
    pub fn slope_between(&self, place: DVec2, reach: DVec2) -> Vec2 {
        let extent = self.extent();
        let along = |axis: usize| {
            let [mut behind, mut ahead] = [place; 2];
            behind[axis] = (place[axis] - reach[axis]).max(0.0);
            ahead[axis] = (place[axis] + reach[axis]).min(extent[axis]);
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
