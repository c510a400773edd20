//! Pictures that repeat over a material, and how they are laid on a face.

use crate::base::memo::Keyed;
use crate::base::raster::{Mipmap, Raster};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Tiling {
    /// Metres a repeat.
    pub size: f64,
    /// Multiplies the colour picture.
    pub tint: Vec3,
    /// On walls, its pictures fall by this much a metre along X and Z, as a cliff's beds do.
    pub dip: Vec2,
    pub color: Option<Keyed<TilingPicture>>,
    /// A normal map in tangent space, with green up.
    pub normal: Option<Keyed<TilingPicture>>,
    pub roughness: Option<Keyed<TilingPicture>>,
}

#[derive(Debug, serde::Serialize)]
pub struct TilingPicture {
    pub mipmap: Mipmap,
    /// The JPEG that it was read from, which is far smaller than a PNG of it.
    pub jpeg: Option<Vec<u8>>,
    /// Only the colours of a film have one for each pixel.
    #[serde(with = "crate::base::memo::bytes")]
    pub alphas: Vec<u8>,
}

impl TilingPicture {
    pub fn new(pixels: Raster<[u8; 3]>, is_srgb: bool) -> Self {
        Self { mipmap: Mipmap::new(pixels, is_srgb), jpeg: None, alphas: Vec::new() }
    }

    pub fn with_alphas(&self) -> Raster<[u8; 4]> {
        let mut alphas = self.alphas.iter().copied();
        self.mipmap
            .picture()
            .map(|[red, green, blue]| [red, green, blue, alphas.next().unwrap_or(u8::MAX)])
    }

    /// Roughness goes in green, where glTF looks for it. Blue is full, so that metal stays metal.
    pub fn of_roughness(roughness: &Raster<u8>) -> Self {
        Self::new(roughness.map(|own| [u8::MAX, own, u8::MAX]), false)
    }
}

impl Tiling {
    /// One that has no pictures yet.
    pub fn blank(size: f64, tint: Vec3) -> Self {
        Self { size, tint, dip: Vec2::ZERO, color: None, normal: None, roughness: None }
    }

    /// Where a point lies on the pictures, in repeats.
    #[inline]
    pub fn place(&self, projection: Projection, position: Vec3) -> DVec2 {
        projection.place(position + Vec3::Y * self.dip.dot(position.xz())) / self.size
    }

    pub fn mean_color(&self) -> Vec3 {
        self.tint * self.color.as_ref().map_or(Vec3::ONE, |color| color.mipmap.mean())
    }
}

/// One of the six ways to look along an axis. Pictures stand upright on walls, and are never mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projection(u8);

impl Projection {
    pub const COUNT: usize = 6;

    /// Along the axis that is nearest to the way that a face looks.
    #[inline]
    pub fn facing(normal: Vec3) -> Self {
        let axis = normal.abs().max_position();
        Self(2 * axis as u8 + u8::from(normal[axis] < 0.0))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The ways rightward and upward in the picture.
    #[inline]
    fn axes(self) -> [Vec3; 2] {
        static AXES: [[Vec3; 2]; Projection::COUNT] = [
            [Vec3::NEG_Z, Vec3::Y],
            [Vec3::Z, Vec3::Y],
            [Vec3::X, Vec3::NEG_Z],
            [Vec3::X, Vec3::Z],
            [Vec3::X, Vec3::Y],
            [Vec3::NEG_X, Vec3::Y],
        ];
        AXES[self.index()]
    }

    /// Metres rightward and downward in the picture.
    #[inline]
    pub fn place(self, position: Vec3) -> DVec2 {
        let [right, up] = self.axes();
        DVec2::new(position.dot(right).into(), (-position.dot(up)).into())
    }

    /// The ways in which a face with this normal runs rightward and upward in the picture.
    #[inline]
    pub fn gradients(self, normal: Vec3) -> [Vec3; 2] {
        let [right, up] = self.axes();
        [up.cross(normal).normalize_or(right), normal.cross(right).normalize_or(up)]
    }

    /// The way that U grows on a surface with this normal. Its `w` is 1.
    #[inline]
    pub fn tangent(self, normal: Vec3) -> Vec3 {
        let [right, up] = self.axes();
        let along = up.cross(normal).normalize_or(right);
        if along.dot(right) < 0.0 { -along } else { along }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_every_side_the_tangent_is_rightward_and_the_bitangent_upward() {
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let projection = Projection::facing(normal + 0.3);
            let tangent = projection.tangent(normal);
            assert_eq!(projection.place(tangent), DVec2::X);
            assert_eq!(projection.place(normal.cross(tangent)), DVec2::NEG_Y);
        }
    }
}
