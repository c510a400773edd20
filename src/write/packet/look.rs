//! How the page draws a primitive. It follows the materials of the glTF files.

use super::Packer;
use crate::base::geometry::model::{AlphaMode, PbrMaterial, Texture, Wrap};
use crate::base::geometry::{Dressing, Material, MaterialKind, TilingPicture};
use crate::base::memo::{Key, Keyed};
use glam::{Affine2, Vec3, Vec4};
use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    /// Linear, with alpha.
    pub color: Vec4,
    pub emission: Vec3,
    pub roughness: f32,
    pub kind: MaterialKind,
    /// Anything with less alpha is cut out.
    pub cutoff: f32,
    pub is_blended: bool,
    pub is_unlit: bool,
    pub color_map: Option<Sampled>,
    pub normal_map: Option<Sampled>,
    pub occlusion_map: Option<Sampled>,
    pub roughness_map: Option<Sampled>,
    pub emission_map: Option<Sampled>,
}

/// A picture by its name, and how it is read.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampled {
    picture: String,
    wraps: [Wrap; 2],
    is_blocky: bool,
    transform: [f32; 6],
}

impl Sampled {
    pub fn plain(picture: String, wrap: Wrap) -> Self {
        let transform = Affine2::IDENTITY.to_cols_array();
        Self { picture, wraps: [wrap; 2], is_blocky: false, transform }
    }
}

impl Look {
    /// Its colour is in the vertices.
    pub fn plain(material: &Material) -> Self {
        Self {
            color: Vec4::ONE,
            emission: Vec3::ZERO,
            roughness: material.roughness,
            kind: material.kind,
            cutoff: 0.0,
            is_blended: false,
            is_unlit: false,
            color_map: None,
            normal_map: None,
            occlusion_map: None,
            roughness_map: None,
            emission_map: None,
        }
    }

    /// Its pictures are in the [`tilings_packet`](super::tilings_packet).
    pub fn tiling(material: &Material) -> Self {
        let Some(tiling) = &material.tiling else { return Self::plain(material) };
        let sampled = |picture: &Option<Keyed<TilingPicture>>| {
            Some(Sampled::plain(Key::of(picture.as_ref()?).to_string(), Wrap::Repeat))
        };
        let is_blended = material.is_water_surface();
        Self {
            color: tiling.tint.extend(1.0),
            kind: if is_blended { MaterialKind::Diffuse } else { material.kind },
            is_blended,
            cutoff: if material.is_film() && !is_blended { Dressing::CUTOFF } else { 0.0 },
            color_map: sampled(&tiling.color),
            normal_map: sampled(&tiling.normal),
            roughness_map: sampled(&tiling.roughness),
            ..Self::plain(material)
        }
    }

    pub fn authored(own: &PbrMaterial, packer: &mut Packer) -> Self {
        let mut sampled = |texture: &Texture, is_srgb: bool| {
            let Texture { picture, transform, wraps, is_blocky } = texture;
            let bytes = picture.values.as_flattened();
            let key = Key::of(&(picture, is_srgb));
            let picture = packer.picture(key, [picture.width, picture.height], bytes, is_srgb);
            let transform = transform.to_cols_array();
            Sampled { picture, wraps: *wraps, is_blocky: *is_blocky, transform }
        };
        Self {
            color: own.material.color.extend(own.alpha),
            emission: own.emission,
            cutoff: if let AlphaMode::Mask(cutoff) = own.alpha_mode { cutoff } else { 0.0 },
            is_blended: own.alpha_mode == AlphaMode::Blend,
            is_unlit: own.is_unlit,
            color_map: own.texture.as_ref().map(|texture| sampled(texture, true)),
            normal_map: own.normal_texture.as_ref().map(|(texture, _)| sampled(texture, false)),
            emission_map: own.emissive_texture.as_ref().map(|texture| sampled(texture, true)),
            ..Self::plain(&own.material)
        }
    }
}
