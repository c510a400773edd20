//! Reads a file's materials and their textures.

use super::asset::fetch;
use super::{Asset, Beside};
use crate::base::geometry::model::{AlphaMode, PbrMaterial, Texture, Wrap};
use crate::base::geometry::{Material, MaterialKind};
use crate::base::raster::Picture;
use crate::read::picture::decode;
use anyhow::{Context, Result, anyhow};
use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf_json::material::AlphaMode as SourceAlpha;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Image, Index};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    /// Radians, anticlockwise in the picture.
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

/// A material's use of a texture.
struct Slot {
    texture: Index<gltf_json::Texture>,
    /// Which texture coordinates it reads.
    set: u32,
    transform: Affine2,
}

impl Slot {
    fn new(
        texture: Index<gltf_json::Texture>,
        set: u32,
        extensions: Option<&Map<String, Value>>,
    ) -> Self {
        let given = extensions.and_then(|all| all.get("KHR_texture_transform"));
        let keys =
            given.and_then(|value| TextureTransform::deserialize(value).ok()).unwrap_or_default();
        let scale = keys.scale.map_or(Vec2::ONE, Vec2::from);
        let transform =
            Affine2::from_scale_angle_translation(scale, -keys.rotation, keys.offset.into());
        Self { texture, set: keys.tex_coord.unwrap_or(set), transform }
    }

    /// Its colour, emissive and normal textures.
    fn all(source: &gltf_json::Material) -> [Option<Self>; 3] {
        let of = |info: &Info| {
            Self::new(info.index, info.tex_coord, info.extensions.as_ref().map(|all| &all.others))
        };
        let normal = source.normal_texture.as_ref().map(|info| {
            Self::new(info.index, info.tex_coord, info.extensions.as_ref().map(|all| &all.others))
        });
        [
            source.pbr_metallic_roughness.base_color_texture.as_ref().map(of),
            source.emissive_texture.as_ref().map(of),
            normal,
        ]
    }
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn pbr_material(
    source: &gltf_json::Material,
    [texture, emissive, normal]: [Option<Texture>; 3],
) -> PbrMaterial {
    let pbr = &source.pbr_metallic_roughness;
    let extension = |name: &str| source.extensions.as_ref()?.others.get(name);
    let number = |name: &str, key: &str| extension(name)?.get(key)?.as_f64();
    let kind = if number("KHR_materials_transmission", "transmissionFactor")
        .is_some_and(|factor| factor >= 0.5)
    {
        MaterialKind::Refractive
    } else if pbr.metallic_factor.0 >= 0.5
        && pbr.roughness_factor.0 < 1.0
        && pbr.metallic_roughness_texture.is_none()
    {
        MaterialKind::Reflective
    } else {
        MaterialKind::Diffuse
    };
    let color = Vec4::from(pbr.base_color_factor.0);
    let ior = number("KHR_materials_ior", "ior").map_or(1.5, |ior| ior.clamp(1.0, 100.0) as f32);
    let name = source.name.clone().unwrap_or_default();
    let roughness = pbr.roughness_factor.0.clamp(0.0, 1.0);
    PbrMaterial {
        material: Material {
            name,
            color: color.truncate(),
            roughness,
            kind,
            ior,
            is_masked: false,
            tiling: None,
            dressing: None,
        },
        alpha: color.w,
        texture,
        alpha_mode: match source.alpha_mode {
            Valid(SourceAlpha::Mask) => AlphaMode::Mask(source.alpha_cutoff.unwrap_or_default().0),
            Valid(SourceAlpha::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        // Without its texture, the factor would light up all of a surface that glows only in parts.
        emission: if source.emissive_texture.is_some() && emissive.is_none() {
            Vec3::ZERO
        } else {
            let strength =
                number("KHR_materials_emissive_strength", "emissiveStrength").unwrap_or(1.0);
            Vec3::from(source.emissive_factor.0).clamp(Vec3::ZERO, Vec3::ONE)
                * strength.clamp(0.0, 1e3) as f32
        },
        emissive_texture: emissive,
        normal_texture: normal.zip(source.normal_texture.as_ref().map(|info| info.scale)),
        is_unlit: extension("KHR_materials_unlit").is_some(),
    }
}

impl Asset<'_> {
    /// One for each material, and then the one for primitives that name none, each with the set
    /// of texture coordinates that it reads. Only those that are
    /// `used` get their textures.
    pub fn materials(
        &self,
        beside: Option<Beside>,
        used: &BTreeSet<Index<gltf_json::Material>>,
    ) -> Result<Vec<(Arc<PbrMaterial>, u32)>> {
        let mut pictures = BTreeMap::new();
        let read = |(index, source): (u32, &gltf_json::Material)| {
            let slots = Slot::all(source);
            let set = slots.iter().flatten().next().map_or(0, |slot| slot.set);
            let beside = beside.filter(|_| used.contains(&Index::new(index)));
            let [color, emissive, normal] = slots.map(|slot| {
                let drawn = slot.filter(|slot| slot.set == set).zip(beside);
                drawn.map(|(slot, beside)| self.texture(&slot, beside, &mut pictures)).transpose()
            });
            // A model is still worth drawing without these two.
            let textures = [color?, emissive.unwrap_or_default(), normal.unwrap_or_default()];
            Ok((Arc::new(pbr_material(source, textures)), set))
        };
        (0..)
            .zip(self.root.materials.iter().chain([&gltf_json::Material::default()]))
            .map(read)
            .collect()
    }

    fn texture(
        &self,
        slot: &Slot,
        beside: Beside,
        pictures: &mut BTreeMap<Index<Image>, Arc<Picture>>,
    ) -> Result<Texture> {
        let texture = self.get(slot.texture)?;
        let sampler = texture
            .sampler
            .map(|sampler| self.get(sampler))
            .transpose()?
            .cloned()
            .unwrap_or_default();
        let source = self.source(texture)?;
        let picture = match pictures.get(&source) {
            Some(picture) => picture.clone(),
            None => Arc::new(
                decode(&self.image(source, beside)?)
                    .map_err(|error| anyhow!("has a texture, image {}, that {error:#}", source))?,
            ),
        };
        pictures.insert(source, picture.clone());
        Ok(Texture {
            picture,
            transform: slot.transform,
            wraps: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            is_blocky: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        })
    }

    /// A texture's picture: the plain one if it has that, and else one in another form that is read.
    pub fn source(&self, texture: &gltf_json::Texture) -> Result<Index<Image>> {
        let forms =
            texture.extensions.as_ref().map(|all| &all.others).filter(|all| !all.is_empty());
        let Some(forms) = forms.filter(|_| self.get(texture.source).is_err()) else {
            return Ok(texture.source);
        };
        let read = ["EXT_texture_webp", "KHR_texture_basisu"];
        let source =
            read.iter().find_map(|&name| Index::deserialize(&forms.get(name)?["source"]).ok());
        source.with_context(|| {
            format!(
                "stores a texture only as {}, which is not read; export it with PNG, JPEG, WebP or KTX2 textures",
                forms.keys().next().map_or("", String::as_str).escape_debug()
            )
        })
    }

    /// The bytes of a picture's file, embedded or beside the model.
    pub fn image(&self, index: Index<Image>, beside: Beside) -> Result<Vec<u8>> {
        let image = self.get(index)?;
        if let Some(uri) = &image.uri {
            return fetch(uri, beside);
        }
        let missing = || format!("has no data for image {index}; export it again");
        Ok(self.view(image.buffer_view.with_context(missing)?)?.to_vec())
    }
}
