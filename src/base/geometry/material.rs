use super::Tiling;
use crate::base::math::color::from_srgb;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An index into a level's materials. The built-in ones come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MaterialId(pub u8);

impl MaterialId {
    #[inline]
    pub fn of<T>(self, list: &[T]) -> &T {
        &list[usize::from(self.0)]
    }

    pub const GROUND: Self = Self(0);
    pub const ROCK: Self = Self(1);
    pub const SNOW: Self = Self(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MaterialKind {
    /// Matte.
    Diffuse,
    /// Metal.
    Reflective,
    /// Clear, like ice.
    Refractive,
    /// In sprites, a hold-out: it hides what is behind it and leaves alpha 0.
    Absorbing,
}

/// What a material is for, if it is one that snow brings with it. All but icicles are *films*: sheets that are
/// draped on a surface, and cut out by alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Dressing {
    Fringe,
    /// The snow that a plough leaves.
    Packed,
    Tracks(TrackKind),
    Icicle,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TrackKind {
    /// One walker's boots.
    Foot,
    /// Two skis, and the marks of their poles.
    Ski,
    /// Two runners, behind whoever pulls them.
    Sled,
    /// A car's tyres.
    Tyre,
}

impl Dressing {
    /// A film shows where its alpha is at least this.
    pub const CUTOFF: f32 = 0.5;

    /// Its material, still without any pictures.
    pub fn material(self, snow: &Material) -> Material {
        let name = match self {
            Self::Fringe => "snow_fringe",
            Self::Packed => "snow_packed",
            Self::Tracks(TrackKind::Foot) => "tracks_foot",
            Self::Tracks(TrackKind::Ski) => "tracks_ski",
            Self::Tracks(TrackKind::Sled) => "tracks_sled",
            Self::Tracks(TrackKind::Tyre) => "tracks_tyre",
            Self::Icicle => "icicle",
        };
        let ice = Material::matte(name, [0xcf, 0xe6, 0xf5]);
        let (color, roughness) =
            if self == Self::Icicle { (ice.color, 0.15) } else { (snow.color, snow.roughness) };
        Material { color, roughness, is_masked: snow.is_masked, dressing: Some(self), ..ice }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Material {
    pub name: String,
    /// Linear colour. For a tiling material, it is the mean of the tiling.
    pub color: Vec3,
    pub roughness: f32,
    pub kind: MaterialKind,
    pub ior: f32,
    /// Whether it is white in the mask pass of sprites.
    pub is_masked: bool,
    pub tiling: Option<Tiling>,
    pub dressing: Option<Dressing>,
}

impl Material {
    /// The roughness of a reflective or refractive material that states none.
    pub const POLISHED: f32 = 0.1;

    pub fn matte(name: &str, srgb: [u8; 3]) -> Self {
        Self {
            name: name.into(),
            color: from_srgb(srgb),
            roughness: 0.9,
            kind: MaterialKind::Diffuse,
            ior: 1.5,
            is_masked: false,
            tiling: None,
            dressing: None,
        }
    }

    /// Whether pictures laid from above can show it.
    #[inline]
    pub fn is_drawn_from_above(&self) -> bool {
        self.kind == MaterialKind::Diffuse && self.tiling.is_none() && self.dressing.is_none()
    }

    pub fn is_film(&self) -> bool {
        self.dressing.is_some() && self.tiling.is_some()
    }

    pub fn snow() -> Self {
        Self::matte("snow", [0xf0, 0xf3, 0xf7])
    }
}
