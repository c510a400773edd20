//! The colour of a point on the surface.

use crate::field::Crossing;
use crate::geometry::{Material, MaterialId, Vertex};
use crate::level::Level;
use crate::math::{Key, noise, smoothstep};
use glam::Vec3;

/// Ground turns to rock between these cosines of its slope: about 30° and 43°.
const ROCKY: [f32; 2] = [0.87, 0.73];
/// Snow this many metres thick hides what is under it.
const OPAQUE_SNOW: f32 = 0.15;
/// Widths, in cells, of the broad and the fine patches that keep colours from looking flat.
const PATCH_CELLS: [f64; 2] = [23.0, 4.3];

pub struct Palette<'a> {
    materials: &'a [Material],
    key: Key,
    /// Patches a metre.
    frequencies: [f64; 2],
    opaque_snow: f32,
}

impl<'a> Palette<'a> {
    pub fn new(level: &'a Level) -> Self {
        let deepest = level.terrain.snow.as_ref().map_or(0.0, |snow| snow.deepest());
        Self {
            materials: &level.materials,
            key: level.seed,
            frequencies: PATCH_CELLS.map(|cells| 1.0 / (cells * level.terrain.lattice.cell)),
            // A level whose snow is all thin still shows it.
            opaque_snow: OPAQUE_SNOW.min(0.4 * deepest).max(f32::MIN_POSITIVE),
        }
    }

    #[inline]
    fn color_of(&self, material: MaterialId) -> Vec3 {
        self.materials[usize::from(material.0)].color
    }

    /// In `-1..=1`. Height shears the pattern, so that walls show bands and not streaks.
    #[inline]
    fn mottle(&self, at: &Crossing) -> f32 {
        let p = at.position;
        let (u, v) = (0.8 * p.x + 0.6 * p.z + 1.3 * p.y, 0.6 * p.x - 0.8 * p.z + 0.9 * p.y);
        let [broad, fine] = self.frequencies;
        0.6 * noise::planar(self.key, u * broad, v * broad)
            + 0.4 * noise::planar(self.key, v * fine, u * fine)
    }

    /// The colour at a point, the material that shows most, and how far snow hides the solid.
    #[inline]
    pub fn look(&self, at: &Crossing) -> (Vec3, MaterialId, f32) {
        let snow = self.color_of(MaterialId::SNOW);
        if at.thickness >= self.opaque_snow && at.fade == 1.0 {
            return (snow, MaterialId::SNOW, 1.0);
        }
        let (mut color, mut material, mut cover) =
            (self.color_of(at.material), at.material, at.thickness);
        // A user's own material keeps exactly its colour.
        if material <= MaterialId::ROCK {
            let mottle = self.mottle(at);
            if material == MaterialId::GROUND {
                let rock = smoothstep(ROCKY[0], ROCKY[1], at.flatness + 0.05 * mottle);
                color = color.lerp(self.color_of(MaterialId::ROCK), rock);
                material = if rock > 0.5 { MaterialId::ROCK } else { material };
            }
            color = (color * (1.0 + 0.2 * mottle)).min(Vec3::ONE);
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
