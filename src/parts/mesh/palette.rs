//! The colour of a point on the surface.

use crate::base::geometry::{Material, MaterialId, Vertex};
use crate::base::math::color::from_srgb;
use crate::base::math::{Seed, noise, smoothstep};
use crate::base::raster::Draped;
use crate::terrain::field::{Ground, Splat, rockiness, upward};
use crate::terrain::level::Level;
use crate::terrain::snow::Snow;
use crate::terrain::surface::Crossing;
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

/// Widths, in cells, of the broad and the fine patches that keep colours from looking flat.
const PATCH_CELLS: [f64; 2] = [23.0, 4.3];

/// A sharp border between ground and rock follows the slope over this many cells to each side, or it
/// would be in specks. A crag is still rock: the cosine of its own slope counts, with this much added.
const BROAD_CELLS: f64 = 5.0;
const CRAG: f32 = 0.22;

/// How far those patches darken a tiling material, and tiling snow. From afar they hide its repeat.
const TILING_PATCHES: [f32; 2] = [0.42, 0.06];

/// Dark patches are also cooler.
const PATCH_HUE: Vec3 = Vec3::new(1.08, 1.0, 0.86);

/// The most samples of a colormap that are averaged along each side of a texel.
const MAX_SAMPLES: f64 = 4.0;

pub struct Palette<'a> {
    pub materials: &'a [Material],
    splat: &'a Splat,
    /// Where ground or rock tiles: the heightmap, and the metres over which its slope is taken.
    broad: Option<(&'a Ground, f64)>,
    seed: Seed,
    /// Patches a metre.
    frequencies: [f64; 2],
    opaque_snow: f32,
    thaw: f32,
    colormap: Option<&'a Draped<[u8; 4]>>,
    /// Where the colormap is sampled around a point, in metres.
    spread: Vec<DVec2>,
}

/// Enough points over the finest texel that a colormap of smaller pixels does not alias.
fn spread(level: &Level, colormap: &Draped<[u8; 4]>) -> Vec<DVec2> {
    let lattice = &level.terrain.lattice;
    let longer = (lattice.rect.cells().as_dvec2() * lattice.spacing).max_element();
    let sizes = [
        level.mesh.textures.and_then(|at| at.size),
        level.maps.and_then(|at| Some(at.size?.most())),
    ];
    let texel =
        sizes.iter().flatten().map(|size| longer / (size - 1) as f64).fold(lattice.cell, f64::min);
    let count =
        (texel * colormap.drape.pixels_per_metre.max_element()).round().clamp(1.0, MAX_SAMPLES);
    let steps =
        || (0..count as u8).map(move |step| ((f64::from(step) + 0.5) / count - 0.5) * texel);
    steps().flat_map(|z| steps().map(move |x| DVec2::new(x, z))).collect()
}

impl<'a> Palette<'a> {
    pub fn new(level: &'a Level) -> Self {
        // Separate snow hides the solid wherever it lies, however thin.
        let snow = level.snow.as_ref().filter(|snow| !snow.is_separate);
        let is_border_sharp = [MaterialId::GROUND, MaterialId::ROCK]
            .iter()
            .any(|id| id.of(&level.materials).tiling.is_some());
        Self {
            materials: &level.materials,
            broad: level
                .terrain
                .ground
                .as_ref()
                .filter(|_| is_border_sharp)
                .map(|ground| (ground, BROAD_CELLS * level.terrain.lattice.cell)),
            seed: level.seed,
            frequencies: PATCH_CELLS.map(|cells| 1.0 / (cells * level.terrain.lattice.cell)),
            splat: &level.terrain.splat,
            opaque_snow: snow.map_or(f32::MIN_POSITIVE, Snow::opaque_depth),
            thaw: snow.map_or(0.0, Snow::thaw),
            colormap: level.colormap.as_ref(),
            spread: level.colormap.as_ref().map_or(Vec::new(), |colormap| spread(level, colormap)),
        }
    }

    /// Sizes the patches of colour for cells of this many metres. Infinite cells leave colours flat.
    #[must_use]
    pub fn with_patches(self, cell: f64) -> Self {
        Self { frequencies: PATCH_CELLS.map(|cells| 1.0 / (cells * cell)), ..self }
    }

    /// `color`, under whatever the colormap has at a place.
    fn draped(&self, colormap: &Draped<[u8; 4]>, place: DVec2, color: Vec3) -> Vec3 {
        let premultiplied = |[red, green, blue, alpha]: [u8; 4]| {
            from_srgb([red, green, blue]).extend(1.0) * (f32::from(alpha) / 255.0)
        };
        let taps = self.spread.iter().filter_map(|offset| colormap.taps(place + offset));
        let (sum, count) = taps.fold((Vec4::ZERO, 0.0f32), |(sum, count), taps| {
            (sum + colormap.raster.mix(taps, premultiplied), count + 1.0)
        });
        let mean = sum / count.max(1.0);
        mean.truncate() + color * (1.0 - mean.w)
    }

    /// A material's colour where the mottle is this. A user's own plain material keeps exactly its colour.
    #[inline]
    fn mottled(&self, id: MaterialId, mottle: f32) -> Vec3 {
        let material = id.of(self.materials);
        if material.tiling.is_some() {
            // Vertex colours can only darken its pictures.
            let darkest = TILING_PATCHES[usize::from(id == MaterialId::SNOW)];
            material.color * (1.0 - PATCH_HUE * darkest * (0.35 - 0.8 * mottle).clamp(0.0, 1.0))
        } else if id <= MaterialId::ROCK {
            (material.color * (1.0 + 0.2 * mottle)).min(Vec3::ONE)
        } else {
            material.color
        }
    }

    /// The colour of one material at a point.
    #[inline]
    pub fn color_at(&self, id: MaterialId, p: DVec3) -> Vec3 {
        let is_mottled = id <= MaterialId::ROCK || id.of(self.materials).tiling.is_some();
        self.mottled(id, if is_mottled { self.mottle(p) } else { 0.0 })
    }

    /// How far the heightmap's ground has turned to rock, from 0 to 1.
    #[inline]
    fn rock(&self, at: &Crossing, mottle: f32) -> f32 {
        let cos_slope = match self.broad.filter(|_| at.open) {
            Some((ground, reach)) => {
                upward(ground.slope_over(at.position.xz(), reach)).y.min(at.cos_slope + CRAG)
            }
            None => at.cos_slope,
        };
        // What shows where snow is faded out before a cliff is scree, and not grass.
        let scree = if at.open && at.fade < 1.0 { self.whiteness(at.thickness) } else { 0.0 };
        rockiness(cos_slope + 0.05 * mottle).max(scree)
    }

    /// The colour and the main material of the heightmap's ground.
    #[inline]
    fn ground(&self, at: &Crossing, mottle: f32) -> (Vec3, MaterialId) {
        let rock = self.rock(at, mottle);
        let color_of = |id: MaterialId| self.mottled(id, mottle);
        let mut color = color_of(MaterialId::GROUND).lerp(color_of(MaterialId::ROCK), rock);
        let mut material = if rock > 0.5 { MaterialId::ROCK } else { MaterialId::GROUND };
        if !self.splat.0.is_empty() {
            let blend = self.splat.blend(at.position.xz(), color, color_of);
            color = blend.mean;
            material = blend.strongest.unwrap_or(material);
        }
        if let Some(colormap) =
            self.colormap.filter(|_| material.of(self.materials).tiling.is_none())
        {
            color = self.draped(colormap, at.position.xz(), color);
        }
        (color, material)
    }

    /// Noise in `-1..=1`. Height shears the pattern, so that walls show bands and not streaks.
    #[inline]
    fn mottle(&self, p: DVec3) -> f32 {
        let u = 0.8 * p.x + 0.6 * p.z + 1.3 * p.y;
        let v = 0.6 * p.x - 0.8 * p.z + 0.9 * p.y;
        let [broad, fine] = self.frequencies;
        0.6 * noise::planar(self.seed, u * broad, v * broad)
            + 0.4 * noise::planar(self.seed, v * fine, u * fine)
    }

    /// How far snow of this depth hides level ground, from 0 to 1.
    #[inline]
    pub fn whiteness(&self, depth: f32) -> f32 {
        (depth / self.opaque_snow).min(1.0)
    }

    /// The colour at a point, the material that shows most, and how far snow hides the solid.
    #[inline]
    pub fn look(&self, at: &Crossing) -> (Vec3, MaterialId, f32) {
        let snow = || self.color_at(MaterialId::SNOW, at.position);
        let thawed =
            if self.thaw > 0.0 { self.thaw * (0.9 + 0.9 * self.mottle(at.position)) } else { 0.0 };
        if at.thickness - thawed >= self.opaque_snow && at.fade == 1.0 {
            return (snow(), MaterialId::SNOW, 1.0);
        }
        let mut cover = at.thickness - thawed;
        let (color, material) = if at.material <= MaterialId::ROCK {
            let mottle = self.mottle(at.position);
            cover *= 1.5 + 0.5 * mottle;
            match at.material {
                MaterialId::GROUND => self.ground(at, mottle),
                rock => (self.mottled(rock, mottle), rock),
            }
        } else {
            (self.color_at(at.material, at.position), at.material)
        };
        let cover = smoothstep(0.0, self.opaque_snow, cover) * at.fade;
        let color = if cover > 0.0 { color.lerp(snow(), cover) } else { color };
        (color, if cover > 0.5 { MaterialId::SNOW } else { material }, cover)
    }

    /// How much of a point shows each of the four materials from number `first`.
    pub fn weights(&self, at: &Crossing, first: usize) -> Vec4 {
        let only = |id: MaterialId| {
            let lane = usize::from(id.0).checked_sub(first);
            lane.and_then(|lane| Vec4::AXES.get(lane).copied()).unwrap_or(Vec4::ZERO)
        };
        let bare = if at.material == MaterialId::GROUND {
            let rock = self.rock(at, self.mottle(at.position));
            let plain = only(MaterialId::GROUND).lerp(only(MaterialId::ROCK), rock);
            self.splat.blend(at.position.xz(), plain, only).mean
        } else {
            only(at.material)
        };
        bare.lerp(only(MaterialId::SNOW), self.look(at).2)
    }

    #[inline]
    pub fn vertex(&self, at: &Crossing) -> Vertex {
        let (color, material, cover) = self.look(at);
        Vertex {
            position: at.position.as_vec3(),
            normal: at.normal,
            color,
            snow: at.snow,
            lip: cover - 0.5,
            light: 1.0,
            material,
            open: at.open,
            is_crease: false,
        }
    }

    /// A point on the walls or floor that close a level.
    pub fn cut_face(&self, position: Vec3, normal: Vec3) -> Vertex {
        let material = MaterialId::ROCK;
        Vertex {
            color: material.of(self.materials).color * 0.7,
            material,
            ..Vertex::plain(position, normal)
        }
    }
}
