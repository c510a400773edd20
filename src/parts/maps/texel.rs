//! What a column or a pixel looks like from above.

use glam::Vec3;

/// A column or a pixel. Every part of it can be averaged.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Texel {
    /// Linear, and multiplied by `solid`.
    pub color: Vec3,
    /// The normal in world space. An average of several is shorter than 1.
    pub normal: Vec3,
    /// How far snow hides the solid, from 0 to 1.
    pub snow: f32,
    /// The share of the sky that it sees.
    pub sky: f32,
    /// The factor on the colour of a texture, where that holds the occlusion in place of `sky`.
    pub light: f32,
    pub roughness: f32,
    /// How much of it is white in the mask pass of sprites.
    pub mask: f32,
    /// 1 over solid, and 0 over nothing.
    pub solid: f32,
}

impl Texel {
    #[inline]
    pub fn color(&self) -> Vec3 {
        if self.solid == 1.0 { self.color } else { self.color / self.solid.max(1e-6) }
    }

    #[inline]
    pub fn add(&mut self, other: &Self, weight: f32) {
        self.color += other.color * weight;
        self.normal += other.normal * weight;
        self.snow += other.snow * weight;
        self.sky += other.sky * weight;
        self.light += other.light * weight;
        self.roughness += other.roughness * weight;
        self.mask += other.mask * weight;
        self.solid += other.solid * weight;
    }
}
