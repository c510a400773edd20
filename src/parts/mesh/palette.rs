//! The coat of a point on the surface, and the colour of that.

use crate::base::geometry::{Coat, Material, MaterialId, Mesh, OnCliff, Vertex};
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

/// How a point looks.
pub struct Appearance {
    pub coat: Coat,
    /// What a colormap adds to that.
    pub color: Vec3,
    /// The material that shows most.
    pub material: MaterialId,
    /// How far snow hides the solid, from 0 to 1.
    pub cover: f32,
}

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

    /// Sizes the patches of colour for cells of this many metres.
    #[must_use]
    pub fn with_patches(self, cell: f64) -> Self {
        Self { frequencies: PATCH_CELLS.map(|cells| 1.0 / (cells * cell)), ..self }
    }

    /// The colormap at a place, multiplied by its alpha.
    fn draped(&self, colormap: &Draped<[u8; 4]>, place: DVec2) -> Vec4 {
        let premultiplied = |[red, green, blue, alpha]: [u8; 4]| {
            from_srgb([red, green, blue]).extend(1.0) * (f32::from(alpha) / 255.0)
        };
        let taps = self.spread.iter().filter_map(|offset| colormap.taps(place + offset));
        let (sum, count) = taps.fold((Vec4::ZERO, 0.0f32), |(sum, count), taps| {
            (sum + colormap.raster.mix(taps, premultiplied), count + 1.0)
        });
        sum / count.max(1.0)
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

    /// The colour of a coat at a place.
    #[inline]
    pub fn color(&self, coat: &Coat, place: DVec2) -> Vec3 {
        let color_of = |id: MaterialId| self.mottled(id, coat.mottle());
        let Vec3 { x: first, y: second, z: snow } = coat.shares();
        let bare = first + second;
        let mut color = color_of(coat.materials[0]) * first + color_of(coat.materials[1]) * second;
        if coat.materials == Coat::GROUND && bare > 0.0 && !self.splat.0.is_empty() {
            color = self.splat.blend(place, color / bare, color_of).mean * bare;
        }
        color + color_of(MaterialId::SNOW) * snow
    }

    /// Turns the coats of a mesh into colours.
    pub fn paint(&self, mesh: &mut Mesh) {
        for vertex in &mut mesh.vertices {
            vertex.color += self.color(&vertex.coat, vertex.position.xz().as_dvec2());
            vertex.coat = Coat::NONE;
        }
    }

    /// A vertex in just one material.
    #[inline]
    pub fn coated(&self, vertex: Vertex, id: MaterialId) -> Vertex {
        vertex.coated(id, Coat::of(id, self.mottle_of(id, vertex.position.as_dvec3())))
    }

    #[inline]
    fn mottle_of(&self, id: MaterialId, p: DVec3) -> f32 {
        let is_mottled = id <= MaterialId::ROCK || id.of(self.materials).tiling.is_some();
        if is_mottled { self.mottle(p) } else { 0.0 }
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

    /// The heightmap's ground: how far it is rock, its main material, and the colormap over it.
    #[inline]
    fn ground(&self, at: &Crossing, mottle: f32) -> (f32, MaterialId, Vec4) {
        let rock = self.rock(at, mottle);
        let plain = if rock > 0.5 { MaterialId::ROCK } else { MaterialId::GROUND };
        let material = self.splat.blend(at.position.xz(), 0.0, |_| 0.0).strongest.unwrap_or(plain);
        let colormap = self.colormap.filter(|_| material.of(self.materials).tiling.is_none());
        (rock, material, colormap.map_or(Vec4::ZERO, |map| self.draped(map, at.position.xz())))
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

    #[inline]
    pub fn look(&self, at: &Crossing) -> Appearance {
        let snow = MaterialId::SNOW;
        let thawed =
            if self.thaw > 0.0 { self.thaw * (0.9 + 0.9 * self.mottle(at.position)) } else { 0.0 };
        let mut depth = at.thickness - thawed;
        if depth >= self.opaque_snow && at.fade == 1.0 {
            let coat = Coat::new([snow; 2], Vec3::Z, self.mottle_of(snow, at.position));
            return Appearance { coat, color: Vec3::ZERO, material: snow, cover: 1.0 };
        }
        let mottle = self.mottle(at.position);
        if at.material <= MaterialId::ROCK {
            depth *= 1.5 + 0.5 * mottle;
        }
        let (materials, (rock, material, draped)) = match at.material {
            MaterialId::GROUND => (Coat::GROUND, self.ground(at, mottle)),
            own => ([own; 2], (0.0, own, Vec4::ZERO)),
        };
        let cover = smoothstep(0.0, self.opaque_snow, depth) * at.fade;
        let bare = (1.0 - cover) * (1.0 - draped.w);
        Appearance {
            coat: Coat::new(materials, Vec3::new(bare * (1.0 - rock), bare * rock, cover), mottle),
            color: draped.truncate() * (1.0 - cover),
            material: if cover > 0.5 { snow } else { material },
            cover,
        }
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
        bare.lerp(only(MaterialId::SNOW), self.look(at).cover)
    }

    #[inline]
    pub fn vertex(&self, at: &Crossing) -> Vertex {
        let Appearance { coat, color, material, cover } = self.look(at);
        Vertex {
            position: at.position.as_vec3(),
            normal: at.normal,
            color,
            coat,
            snow: at.snow,
            lip: cover - 0.5,
            light: 1.0,
            material,
            open: at.open,
            is_crease: false,
            cliff: OnCliff::No,
        }
    }
}
