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
    pub const ICE: Self = Self(3);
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

/// What a material is for, if it is one that snow or water brings with it. Most are *films*: sheets that are
/// draped on a surface, and cut out by alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Dressing {
    Fringe,
    /// The snow that a plough leaves.
    Packed,
    Tracks(TrackKind),
    Icicle,
    /// The surface of frozen water, and of open water. Their alpha blends, so the bed shows through the shallows.
    Ice,
    Water,
    /// The snow on ice.
    Drift,
    /// The ice along the shore of open water.
    Rim,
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

    /// That of a body of water's surface.
    pub fn of_water(is_frozen: bool) -> Self {
        if is_frozen { Self::Ice } else { Self::Water }
    }

    /// Its material, still without any pictures. It is made `from` that of the snow, the ice or the water.
    pub fn material(self, from: &Material) -> Material {
        let name = match self {
            Self::Fringe => "snow_fringe",
            Self::Packed => "snow_packed",
            Self::Tracks(TrackKind::Foot) => "tracks_foot",
            Self::Tracks(TrackKind::Ski) => "tracks_ski",
            Self::Tracks(TrackKind::Sled) => "tracks_sled",
            Self::Tracks(TrackKind::Tyre) => "tracks_tyre",
            Self::Icicle => "icicle",
            Self::Ice | Self::Water => return Material { dressing: Some(self), ..from.clone() },
            Self::Drift => "snow_drift",
            Self::Rim => "ice_rim",
        };
        let ice = Material::matte(name, [0xcf, 0xe6, 0xf5]);
        let (color, roughness) = match self {
            Self::Icicle => (ice.color, 0.15),
            Self::Rim => (0.55 * ice.color, 0.3),
            _ => (from.color, from.roughness),
        };
        Material { color, roughness, is_masked: from.is_masked, dressing: Some(self), ..ice }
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

    /// Whether its vertices have their own alphas, and their own places on its pictures.
    pub fn is_film(&self) -> bool {
        self.dressing.is_some() && self.tiling.is_some()
    }

    /// Whether it is the surface of a lake, a river or the sea.
    pub fn is_water_surface(&self) -> bool {
        matches!(self.dressing, Some(Dressing::Ice | Dressing::Water))
    }

    /// Whether it is a solid that light passes through.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.kind == MaterialKind::Refractive && !self.is_water_surface()
    }

    pub fn water() -> Self {
        Self {
            roughness: 0.06,
            kind: MaterialKind::Refractive,
            ior: 1.333,
            ..Self::matte("water", [0x12, 0x27, 0x31])
        }
    }

    /// Snow of this colour and roughness. A model has no place for a tiling.
    pub fn on_models(&self) -> Self {
        Self { color: self.color, roughness: self.roughness, ..Self::snow() }
    }

    pub fn snow() -> Self {
        Self::matte("snow", [0xf0, 0xf3, 0xf7])
    }
}
