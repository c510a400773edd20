//! What is asked of the renderer, and what it gives.

use super::{Camera, Lights};
use glam::Vec3;

/// One picture to take of a scene.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub camera: Camera,
    pub lights: Lights,
    /// Camera rays a pixel along each axis.
    pub supersample: usize,
}

/// A finished pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pixel {
    /// Linear, not premultiplied, and not limited to 1.
    pub color: Vec3,
    /// Unit length, in camera space: right, up, toward the viewer.
    pub normal: Vec3,
    pub alpha: f32,
    /// Metres from where camera rays start.
    pub depth: f32,
    pub emission: Vec3,
    /// The share of what it covers that is masked.
    pub mask: f32,
}

impl Pixel {
    pub const EMPTY: Self = Self {
        color: Vec3::ZERO,
        normal: Vec3::Z,
        alpha: 0.0,
        depth: 0.0,
        emission: Vec3::ZERO,
        mask: 0.0,
    };
}
