//! A model's materials.

use crate::base::geometry::Material;
use crate::base::math::color::from_srgb;
use crate::base::math::floor_to_int;
use crate::base::raster::{Picture, Tap};
use glam::{Affine2, Vec2, Vec3, Vec4};
use std::sync::Arc;

#[derive(Clone, Debug, serde::Serialize)]
pub struct PbrMaterial {
    /// Its colour multiplies the texture's and the vertices'.
    pub material: Material,
    pub alpha: f32,
    pub texture: Option<Texture>,
    pub alpha_mode: AlphaMode,
    pub emission: Vec3,
    /// Multiplies the emission.
    pub emissive_texture: Option<Texture>,
    /// With the factor on its X and Y.
    pub normal_texture: Option<(Texture, f32)>,
    /// Whether it shows its plain colour in any light.
    pub is_unlit: bool,
}

/// What alpha means.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum AlphaMode {
    Opaque,
    /// Whole from this alpha up, and absent under it.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Texture {
    pub picture: Arc<Picture>,
    pub transform: Affine2,
    pub wraps: [Wrap; 2],
    /// Whether texels are squares of one colour, as in pixel art.
    pub is_blocky: bool,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

impl Wrap {
    fn texel(self, index: i32, count: usize) -> usize {
        let index = i64::from(index);
        let count = count as i64;
        (match self {
            Self::Clamp => index.clamp(0, count - 1),
            Self::Repeat => index.rem_euclid(count),
            Self::Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
        }) as usize
    }
}

impl Texture {
    /// Linear colour and alpha.
    fn sample(&self, uv: Vec2) -> Vec4 {
        self.picture
            .mix(self.taps(uv), |[r, g, b, a]| from_srgb([r, g, b]).extend(f32::from(a) / 255.0))
    }

    /// The column and the row of the nearest texel.
    pub fn texel_at(&self, uv: Vec2) -> (usize, usize) {
        let (x, y) = self.taps(uv);
        (x.nearest(), y.nearest())
    }

    fn taps(&self, uv: Vec2) -> (Tap, Tap) {
        let uv = self.transform.transform_point2(uv);
        let tap = |axis: usize, count: usize| {
            let place = f64::from(uv[axis]) * count as f64 - if self.is_blocky { 0.0 } else { 0.5 };
            let first = floor_to_int(place);
            let wrap = self.wraps[axis];
            let weight = if self.is_blocky {
                0.0
            } else {
                (place - f64::from(first)).clamp(0.0, 1.0) as f32
            };
            Tap {
                first: wrap.texel(first, count),
                second: wrap.texel(first.saturating_add(1), count),
                weight,
            }
        };
        (tap(0, self.picture.width), tap(1, self.picture.height))
    }
}

impl PbrMaterial {
    /// Opaque, and without textures.
    pub fn plain(material: Material) -> Self {
        Self {
            material,
            alpha: 1.0,
            texture: None,
            alpha_mode: AlphaMode::Opaque,
            emission: Vec3::ZERO,
            emissive_texture: None,
            normal_texture: None,
            is_unlit: false,
        }
    }

    pub fn emission_at(&self, uv: Vec2) -> Vec3 {
        self.emissive_texture
            .as_ref()
            .map_or(self.emission, |texture| self.emission * texture.sample(uv).truncate())
    }

    /// A unit `normal` as the normal texture bends it, at `uv` on a triangle with these corners.
    pub fn normal_at(&self, uv: Vec2, normal: Vec3, positions: [Vec3; 3], uvs: [Vec2; 3]) -> Vec3 {
        let Some((texture, scale)) = &self.normal_texture else { return normal };
        let [first, second] = [1, 2].map(|corner| positions[corner] - positions[0]);
        let [s, t] = [1, 2].map(|corner| texture.transform.transform_vector2(uvs[corner] - uvs[0]));
        let sign = s.perp_dot(t).signum();
        let square =
            |along: Vec3| (along * sign).reject_from_normalized(normal).normalize_or_zero();
        // Green points up the picture, where V falls.
        let right = square(first * t.y - second * s.y);
        let up = square(first * t.x - second * s.x);
        let decode = |[r, g, b, _]: [u8; 4]| Vec3::from([r, g, b].map(f32::from)) / 127.5 - 1.0;
        let bent = texture.picture.mix(texture.taps(uv), decode);
        ((right * bent.x + up * bent.y) * *scale + normal * bent.z).normalize_or(normal)
    }

    /// The colour and the opacity at a point whose vertex colour is `tint`.
    pub fn at(&self, uv: Vec2, tint: Vec4) -> (Vec3, f32) {
        let texel = self.texture.as_ref().map_or(Vec4::ONE, |texture| texture.sample(uv));
        let color =
            (texel * tint * self.material.color.extend(self.alpha)).clamp(Vec4::ZERO, Vec4::ONE);
        let opacity = match self.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask(cutoff) => f32::from(color.w >= cutoff),
            AlphaMode::Blend => color.w,
        };
        (color.truncate(), opacity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texels_beyond_the_edge_clamp_repeat_or_mirror() {
        let texels = |wrap: Wrap| [-2, -1, 2, 3, 4].map(|index| wrap.texel(index, 3));
        assert_eq!(
            [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror].map(texels),
            [[0, 0, 2, 2, 2], [1, 2, 2, 0, 1], [1, 0, 2, 2, 1]]
        );
    }
}
