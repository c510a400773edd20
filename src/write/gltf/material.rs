//! A level's materials as glTF's. Colour is in the vertices or a texture, so base colours only tint.

use super::document::{Document, uri};
use crate::base::geometry::{Dressing, Material, MaterialId, MaterialKind, TilingPicture};
use crate::base::memo::Keyed;
use crate::parts::maps::varies_in_roughness;
use crate::terrain::level::PictureFormat;
use gltf_json::Index;
use gltf_json::image::MimeType;
use gltf_json::material::{
    AlphaCutoff, AlphaMode, NormalTexture, OcclusionTexture, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, Texture, WrappingMode};
use gltf_json::validation::Checked::Valid;
use serde_json::json;
use serde_json::value::to_raw_value;

/// The material that each one is drawn with. Rock and snow share the ground's draw call, unless
/// they were made to shade differently.
pub fn drawn_with(materials: &[Material]) -> Vec<MaterialId> {
    let ground = &materials[0];
    let choose = |(material, id): (&Material, MaterialId)| {
        let is_alike = ground.tiling.is_none()
            && (material.kind, material.roughness, material.ior)
                == (ground.kind, ground.roughness, ground.ior);
        if id <= MaterialId::SNOW && is_alike { MaterialId::GROUND } else { id }
    };
    materials.iter().zip((0..=u8::MAX).map(MaterialId)).map(choose).collect()
}

/// An encoded picture.
#[derive(serde::Serialize)]
pub struct Image {
    /// Relative to the glTF file, where the picture is not inside that.
    pub path: String,
    pub format: PictureFormat,
    #[serde(with = "crate::base::memo::bytes")]
    pub bytes: Vec<u8>,
}

/// What the open ground of one tile is drawn with.
pub struct Textures<'a> {
    pub color: &'a Image,
    pub normal: &'a Image,
    /// Occlusion and, if that varies, roughness.
    pub surface: &'a Image,
    pub embedded: bool,
}

/// The pictures of a level's tiling materials.
#[derive(Default, serde::Serialize)]
pub struct TilingImages {
    pub images: Vec<(Keyed<TilingPicture>, Image)>,
    pub embedded: bool,
}

fn name_of(image: &Image) -> Option<String> {
    let stem = std::path::Path::new(&image.path).file_stem()?;
    Some(stem.to_string_lossy().into())
}

fn info(index: Index<Texture>) -> Info {
    Info { index, tex_coord: 0, extensions: None, extras: None }
}

fn normal_info(index: Index<Texture>) -> NormalTexture {
    NormalTexture { index, scale: 1.0, tex_coord: 0, extensions: None, extras: None }
}

impl<'a> Document<'a> {
    /// A picture is stored once, however many materials use it.
    fn texture(&mut self, image: &'a Image, embedded: bool, wrap: WrappingMode) -> Index<Texture> {
        if let Some(&known) = self.textures.get(&image.path) {
            return known;
        }
        let wanted = Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s: Valid(wrap),
            wrap_t: Valid(wrap),
            ..Sampler::default()
        };
        let modes = |own: &Sampler| (own.wrap_s, own.wrap_t, own.mag_filter, own.min_filter);
        let known = self.root.samplers.iter().position(|own| modes(own) == modes(&wanted));
        let known = known.map(|number| Index::new(number as u32));
        let sampler = Some(known.unwrap_or_else(|| self.root.push(wanted)));
        let view = embedded.then(|| self.view(&image.bytes));
        let buffer_view = view.map(|view| self.root.push(view));
        let mime = if image.format == PictureFormat::Png { "image/png" } else { "image/jpeg" };
        let source = self.root.push(gltf_json::Image {
            buffer_view,
            mime_type: Some(MimeType(mime.into())),
            name: name_of(image),
            uri: (!embedded).then(|| uri(&image.path)),
            extensions: None,
            extras: None,
        });
        let texture =
            self.root.push(Texture { name: None, sampler, source, extensions: None, extras: None });
        *self.textures.entry(image.path.clone()).or_insert(texture)
    }

    pub(super) fn textured_material(
        &mut self,
        textures: &Textures<'a>,
        materials: &[Material],
    ) -> Index<gltf_json::Material> {
        let [color, normal, surface] = [textures.color, textures.normal, textures.surface]
            .map(|image| self.texture(image, textures.embedded, WrappingMode::ClampToEdge));
        let varies = varies_in_roughness(materials);
        let ground = &materials[0];
        let extensions = self.optics(&Material { kind: MaterialKind::Diffuse, ..ground.clone() });
        self.root.push(gltf_json::Material {
            name: name_of(textures.color).map(|tile| format!("{tile}_ground")),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_texture: Some(info(color)),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(if varies { 1.0 } else { ground.roughness }),
                metallic_roughness_texture: varies.then(|| info(surface)),
                ..Default::default()
            },
            normal_texture: Some(normal_info(normal)),
            occlusion_texture: Some(OcclusionTexture {
                index: surface,
                strength: StrengthFactor(1.0),
                tex_coord: 0,
                extensions: None,
                extras: None,
            }),
            extensions,
            ..Default::default()
        })
    }

    pub(super) fn tiling_material(
        &mut self,
        material: &Material,
        images: &'a TilingImages,
    ) -> Index<gltf_json::Material> {
        let index = self.plain_material(material, material.name.clone());
        let Some(tiling) = &material.tiling else { return index };
        let [color, normal, roughness] =
            [&tiling.color, &tiling.normal, &tiling.roughness].map(|picture| {
                let picture = picture.as_ref()?;
                let (_, image) = images.images.iter().find(|(other, _)| picture == other)?;
                Some(self.texture(image, images.embedded, WrappingMode::Repeat))
            });
        let written = &mut self.root.materials[index.value()];
        if material.is_water_surface() {
            written.alpha_mode = Valid(AlphaMode::Blend);
        } else if material.is_film() {
            written.alpha_mode = Valid(AlphaMode::Mask);
            written.alpha_cutoff = Some(AlphaCutoff(Dressing::CUTOFF));
        }
        written.normal_texture = normal.map(normal_info);
        let pbr = &mut written.pbr_metallic_roughness;
        pbr.base_color_factor.0 = tiling.tint.extend(1.0).to_array();
        pbr.base_color_texture = color.map(info);
        pbr.metallic_roughness_texture = roughness.map(info);
        index
    }

    fn optics(&mut self, material: &Material) -> Option<gltf_json::extensions::material::Material> {
        // Readers that lack these show the material opaque.
        let optional = [
            (material.is_clear(), "KHR_materials_transmission", json!({ "transmissionFactor": 1 })),
            (material.ior != 1.5, "KHR_materials_ior", json!({ "ior": material.ior })),
        ];
        let mut extensions = gltf_json::extensions::material::Material::default();
        for (_, name, value) in optional.into_iter().filter(|(is_needed, ..)| *is_needed) {
            self.uses_extension(name);
            extensions.others.insert(name.into(), value);
        }
        (!extensions.others.is_empty()).then_some(extensions)
    }

    pub fn material(
        &mut self,
        id: MaterialId,
        materials: &[Material],
    ) -> Index<gltf_json::Material> {
        let material = id.of(materials);
        self.plain_material(
            material,
            if id == MaterialId::GROUND { "terrain".into() } else { material.name.clone() },
        )
    }

    fn plain_material(&mut self, material: &Material, name: String) -> Index<gltf_json::Material> {
        let extensions = self.optics(material);
        self.root.push(gltf_json::Material {
            name: Some(name),
            pbr_metallic_roughness: PbrMetallicRoughness {
                metallic_factor: StrengthFactor(f32::from(
                    material.kind == MaterialKind::Reflective,
                )),
                roughness_factor: StrengthFactor(material.roughness),
                ..Default::default()
            },
            // For the script of a Godot scene, since Godot reads no transmission.
            extras: material
                .is_clear()
                .then(|| to_raw_value(&json!({ "clear": true })).ok())
                .flatten(),
            extensions,
            ..Default::default()
        })
    }
}
