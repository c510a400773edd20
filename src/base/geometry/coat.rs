//! What a point takes from a level's materials, whatever their colours are. Meshes are made with coats and
//! painted last, so a change of colour moves no vertex.

use super::MaterialId;
use crate::base::math::color::to_byte;
use crate::base::math::lerp;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The shares of two materials and of the snow over them, and how far all are lightened or darkened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coat {
    pub materials: [MaterialId; 2],
    /// In 255ths.
    shares: [u8; 3],
    /// From 0 for -1, to 254 for 1.
    mottle: u8,
}

impl Coat {
    /// The materials of a heightmap's ground. Splat maps lie over this pair alone.
    pub const GROUND: [MaterialId; 2] = [MaterialId::GROUND, MaterialId::ROCK];
    pub const NONE: Self = Self { materials: [MaterialId::GROUND; 2], shares: [0; 3], mottle: 127 };

    /// `mottle` is from -1 to 1.
    #[inline]
    pub fn new(materials: [MaterialId; 2], shares: Vec3, mottle: f32) -> Self {
        let mottle = (127.5 + 127.0 * mottle.min(1.0)) as u8;
        Self { materials, shares: shares.to_array().map(to_byte), mottle }
    }

    #[inline]
    pub fn of(material: MaterialId, mottle: f32) -> Self {
        Self::new([material; 2], Vec3::X, mottle)
    }

    /// Of its first material, its second, and snow.
    #[inline]
    pub fn shares(&self) -> Vec3 {
        Vec3::from(self.shares.map(f32::from)) / 255.0
    }

    #[inline]
    pub fn mottle(&self) -> f32 {
        (f32::from(self.mottle) - 127.0) / 127.0
    }

    /// The coat `share` of the way to another. If their materials differ, it has those that show more.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let [own, others] = [self.shares() * (1.0 - share), other.shares() * share];
        let mottle = lerp(self.mottle(), other.mottle(), share);
        let sum = own + others;
        if self.materials == other.materials {
            return Self::new(self.materials, sum, mottle);
        }
        let bare = |shares: Vec3| shares.x + shares.y;
        let (coat, most) = if bare(own) >= bare(others) { (self, own) } else { (other, others) };
        let shares = most * (bare(sum) / bare(most).max(f32::MIN_POSITIVE));
        Self::new(coat.materials, shares.with_z(sum.z), mottle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn between_snow_and_a_material_is_a_blend_of_the_two() {
        let snow = Coat::new([MaterialId::SNOW; 2], Vec3::Z, -1.0);
        let between = snow.towards(&Coat::of(MaterialId(7), 1.0), 0.2);
        assert_eq!(between.materials, [MaterialId(7); 2]);
        assert!(between.shares().abs_diff_eq(Vec3::new(0.2, 0.0, 0.8), 0.002));
        assert!((between.mottle() + 0.6).abs() < 0.005);
    }
}
