//! What the heightmap's ground is made of.

use crate::base::geometry::MaterialId;
use crate::base::math::smoothstep;
use crate::base::raster::Draped;
use glam::DVec2;

/// Ground turns to rock between these cosines of its slope: about 30° and 43°.
const ROCKY: [f32; 2] = [0.87, 0.73];

/// How far ground with this cosine of its slope has turned to rock, from 0 to 1.
#[inline]
pub fn rockiness(cos_slope: f32) -> f32 {
    smoothstep(ROCKY[0], ROCKY[1], cos_slope)
}

/// The layers of materials on the ground. Layers that are on top come last.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Splat(pub Vec<SplatLayer>);

#[derive(Clone, Debug, serde::Serialize)]
pub struct SplatLayer {
    pub material: MaterialId,
    /// From 0 to 255.
    pub weights: Draped<u8>,
    /// Whether it covers the layers before it, as a road does, and does not just weigh against them.
    pub is_on_top: bool,
}

/// The materials at one place.
pub struct Blend<V> {
    pub mean: V,
    /// `None` if what the pictures leave to the plain ground weighs most.
    pub strongest: Option<MaterialId>,
}

impl Splat {
    /// Weighs each material's `value`. Where the weights come to less than 1, `plain` has the rest.
    #[inline]
    pub fn blend<V>(&self, place: DVec2, plain: V, value: impl Fn(MaterialId) -> V) -> Blend<V>
    where
        V: Copy + std::ops::Add<Output = V> + std::ops::Mul<f32, Output = V>,
    {
        let mut sum = plain * 0.0;
        let mut total = 0.0;
        let mut most = (0.0, None);
        for SplatLayer { material, weights: map, is_on_top } in &self.0 {
            let weight = map.at(place, f32::from) / 255.0;
            if *is_on_top && weight > 0.0 {
                let left = (1.0 - weight) / f32::max(total, 1.0);
                sum = sum * left;
                total *= left;
                most.0 *= left;
            }
            sum = sum + value(*material) * weight;
            total += weight;
            if weight > most.0 {
                most = (weight, Some(*material));
            }
        }
        let rest = (1.0 - total).max(0.0);
        Blend {
            mean: (sum + plain * rest) * (total + rest).recip(),
            strongest: most.1.filter(|_| most.0 > rest),
        }
    }

    /// The material that weighs most at a place where the solid is of `material`.
    #[inline]
    pub fn choose(&self, material: MaterialId, place: DVec2) -> MaterialId {
        if material != MaterialId::GROUND || self.0.is_empty() {
            return material;
        }
        self.blend(place, 0.0, |_| 0.0).strongest.unwrap_or(material)
    }
}
