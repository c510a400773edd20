//! The colour of a point on the surface.

use crate::geometry::{Material, MaterialId, Vertex};
use crate::level::Level;
use crate::math::color::from_srgb;
use crate::math::{Seed, noise, smoothstep};
use crate::raster::Draped;
use crate::surface::Crossing;
use glam::{DVec2, Vec3, Vec3Swizzles, Vec4};

/// Ground turns to rock between these cosines of its slope: about 30° and 43°.
const ROCKY: [f32; 2] = [0.87, 0.73];
/// Snow this many metres thick hides what is under it.
const OPAQUE_SNOW: f32 = 0.15;
/// Widths, in cells, of the broad and the fine patches that keep colours from looking flat.
const PATCH_CELLS: [f64; 2] = [23.0, 4.3];

/// The most samples of a colormap that are averaged along each side of a texel.
const MAX_SAMPLES: f64 = 4.0;

pub struct Palette<'a> {
    materials: &'a [Material],
    seed: Seed,
    /// Patches a metre.
    frequencies: [f64; 2],
    opaque_snow: f32,
    /// Metres of snow that a thaw hides, on average. Thinner snow is just as white, so without this
    /// it would all vanish in the last frame.
    thaw: f32,
    colormap: Option<&'a Draped<[u8; 4]>>,
    /// Where the colormap is sampled around a point, in metres.
    spread: Vec<DVec2>,
}

/// Enough points over the finest texel that a colormap of smaller pixels does not alias.
fn spread(level: &Level, colormap: &Draped<[u8; 4]>) -> Vec<DVec2> {
    let lattice = &level.terrain.lattice;
    let longer = (lattice.rect.cells().as_dvec2() * lattice.spacing).max_element();
    let sizes =
        [level.mesh.textures.and_then(|at| at.size), level.maps.as_ref().and_then(|at| at.size)];
    let texel =
        sizes.iter().flatten().map(|size| longer / (size - 1) as f64).fold(lattice.cell, f64::min);
    let count = (texel * colormap.pixels_per_metre.max_element()).round().clamp(1.0, MAX_SAMPLES);
    let steps =
        || (0..count as u8).map(move |step| ((f64::from(step) + 0.5) / count - 0.5) * texel);
    steps().flat_map(|z| steps().map(move |x| DVec2::new(x, z))).collect()
}

impl<'a> Palette<'a> {
    pub fn new(level: &'a Level) -> Self {
        let (deepest, left) =
            level.snow.as_ref().map_or((0.0, 1.0), |snow| (snow.deepest(), snow.factor.min(1.0)));
        Self {
            materials: &level.materials,
            seed: level.seed,
            frequencies: PATCH_CELLS.map(|cells| 1.0 / (cells * level.terrain.lattice.cell)),
            // A level whose snow is all thin still shows it.
            opaque_snow: OPAQUE_SNOW.min(0.4 * deepest).max(f32::MIN_POSITIVE),
            thaw: deepest * left * (1.0 - left),
            colormap: level.colormap.as_ref(),
            spread: level.colormap.as_ref().map_or(Vec::new(), |colormap| spread(level, colormap)),
        }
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

    #[inline]
    fn color_of(&self, material: MaterialId) -> Vec3 {
        self.materials[usize::from(material.0)].color
    }

    /// In `-1..=1`. Height shears the pattern, so that walls show bands and not streaks.
    #[inline]
    fn mottle(&self, at: &Crossing) -> f32 {
        let p = at.position;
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
        let snow = self.color_of(MaterialId::SNOW);
        let thawed = if self.thaw > 0.0 { self.thaw * (0.9 + 0.9 * self.mottle(at)) } else { 0.0 };
        if at.thickness - thawed >= self.opaque_snow && at.fade == 1.0 {
            return (snow, MaterialId::SNOW, 1.0);
        }
        let mut color = self.color_of(at.material);
        let mut material = at.material;
        let mut cover = at.thickness - thawed;
        // A user's own material keeps exactly its colour.
        if material <= MaterialId::ROCK {
            let mottle = self.mottle(at);
            if material == MaterialId::GROUND {
                let rock = smoothstep(ROCKY[0], ROCKY[1], at.cos_slope + 0.05 * mottle);
                color = color.lerp(self.color_of(MaterialId::ROCK), rock);
                material = if rock > 0.5 { MaterialId::ROCK } else { material };
            }
            color = (color * (1.0 + 0.2 * mottle)).min(Vec3::ONE);
            if let (Some(colormap), MaterialId::GROUND) = (self.colormap, at.material) {
                color = self.draped(colormap, at.position.xz(), color);
            }
            cover *= 1.5 + 0.5 * mottle;
        }
        let cover = smoothstep(0.0, self.opaque_snow, cover) * at.fade;
        (color.lerp(snow, cover), if cover > 0.5 { MaterialId::SNOW } else { material }, cover)
    }

    #[inline]
    pub fn vertex(&self, at: &Crossing) -> Vertex {
        let (color, material, _) = self.look(at);
        Vertex {
            position: at.position.as_vec3(),
            normal: at.normal,
            color,
            snow: at.snow,
            material,
            open: at.open,
        }
    }

    /// A point on the walls or floor that close a level.
    pub fn cut_face(&self, position: Vec3, normal: Vec3) -> Vertex {
        let material = MaterialId::ROCK;
        Vertex {
            position,
            normal,
            color: self.color_of(material) * 0.7,
            snow: 0.0,
            material,
            open: false,
        }
    }
}
