//! One point of a pattern.

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct Texel {
    /// Metres, at the pattern's own size.
    pub height: f32,
    /// A factor on the colour.
    pub shade: Vec3,
    /// A factor on the roughness, up to 1.
    pub roughness: f32,
}
