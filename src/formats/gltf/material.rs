//! A level's materials as glTF's. Colour is in the vertices, so base colours are white.

use super::document::Document;
use crate::geometry::{Material, MaterialId, MaterialKind};
use gltf_json::Index;
use gltf_json::material::{PbrMetallicRoughness, StrengthFactor};
use serde_json::json;

/// The material that each one is drawn with. Rock and snow share the ground's draw call, unless
/// they were made to shade differently.
pub fn drawn_with(materials: &[Material]) -> Vec<MaterialId> {
    let ground = &materials[0];
    let choose = |(material, id): (&Material, MaterialId)| {
        let is_alike = (material.kind, material.roughness, material.ior)
            == (ground.kind, ground.roughness, ground.ior);
        if id <= MaterialId::SNOW && is_alike { MaterialId::GROUND } else { id }
    };
    materials.iter().zip((0..=u8::MAX).map(MaterialId)).map(choose).collect()
}

impl Document<'_> {
    pub fn material(
        &mut self,
        id: MaterialId,
        materials: &[Material],
    ) -> Index<gltf_json::Material> {
        let material = &materials[usize::from(id.0)];
        // Readers that lack these show the material opaque.
        let optional = [
            (
                material.kind == MaterialKind::Refractive,
                "KHR_materials_transmission",
                json!({ "transmissionFactor": 1 }),
            ),
            (material.ior != 1.5, "KHR_materials_ior", json!({ "ior": material.ior })),
        ];
        let mut extensions = gltf_json::extensions::material::Material::default();
        for (_, name, value) in optional.into_iter().filter(|(is_needed, ..)| *is_needed) {
            self.uses_extension(name);
            extensions.others.insert(name.into(), value);
        }
        self.root.push(gltf_json::Material {
            name: Some(if id == MaterialId::GROUND {
                "terrain".into()
            } else {
                material.name.clone()
            }),
            pbr_metallic_roughness: PbrMetallicRoughness {
                metallic_factor: StrengthFactor(f32::from(
                    material.kind == MaterialKind::Reflective,
                )),
                roughness_factor: StrengthFactor(material.roughness),
                ..Default::default()
            },
            extensions: (!extensions.others.is_empty()).then_some(extensions),
            ..Default::default()
        })
    }
}
