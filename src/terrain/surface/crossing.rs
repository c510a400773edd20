//! A point of the surface.

use crate::base::geometry::MaterialId;
use crate::base::math::lerp;
use crate::terrain::field::{BareSolid, GroundPlane};
use glam::{DVec3, IVec2, Vec3};

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub position: DVec3,
    pub normal: Vec3,
    /// Metres of snow, measured vertically; 0 where sheltered.
    pub snow: f32,
    /// Metres of snow, measured across the surface under it.
    pub thickness: f32,
    /// How much of the snow shows, from 0 to 1. Fading it over a cell or two keeps the lattice out of
    /// the line where it ends.
    pub fade: f32,
    /// The cosine of the slope under the snow.
    pub cos_slope: f32,
    /// The material under the snow.
    pub material: MaterialId,
    /// Whether this is the heightmap's own top surface.
    pub open: bool,
}

impl Crossing {
    /// A point without snow that is not open ground.
    pub fn bare(position: DVec3, normal: Vec3, material: MaterialId) -> Self {
        Self {
            position,
            normal,
            snow: 0.0,
            thickness: 0.0,
            fade: 0.0,
            cos_slope: normal.y,
            material,
            open: false,
        }
    }

    /// A point of the bare solid, which is within a cell of column `near` and has `ground` under it.
    pub(super) fn on_solid(solid: &BareSolid, near: IVec2, ground: GroundPlane, p: DVec3) -> Self {
        Self::bare(p, solid.normal(near, ground, p, 0.5).as_vec3(), solid.material(near, ground, p))
    }

    /// The point of a top surface `share` of the way to another.
    #[inline]
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let t = share as f32;
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: (self.normal + (other.normal - self.normal) * t).normalize(),
            snow: lerp(self.snow, other.snow, t),
            thickness: lerp(self.thickness, other.thickness, t),
            fade: lerp(self.fade, other.fade, t),
            cos_slope: lerp(self.cos_slope, other.cos_slope, t),
            material: if t < 0.5 { self.material } else { other.material },
            open: self.open && other.open,
        }
    }
}
