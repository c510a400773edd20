use super::Level;
use crate::base::geometry::{Dressing, Material, MaterialId, MaterialKind};

impl Level {
    pub fn has_tilings(&self) -> bool {
        self.own_materials().iter().any(|material| material.tiling.is_some())
    }

    /// Those that a recipe can name. Any dressings come after them.
    pub fn own_materials(&self) -> &[Material] {
        &self.materials[..self.materials.partition_point(|own| own.dressing.is_none())]
    }

    pub fn material_of(&self, dressing: Dressing) -> Option<MaterialId> {
        let number = self.materials.iter().position(|own| own.dressing == Some(dressing))?;
        Some(MaterialId(number as u8))
    }

    pub fn has_separate_snow(&self) -> bool {
        self.snow.as_ref().is_some_and(|snow| snow.is_separate)
    }

    /// Whether any open ground may take its look from pictures laid from above.
    pub fn is_drawn_from_above(&self) -> bool {
        let is_snow_on_ground = self.snow.is_some() && !self.has_separate_snow();
        let mut materials = self.materials.iter().enumerate();
        self.terrain.ground.is_some()
            && materials.any(|(id, material)| {
                material.is_drawn_from_above()
                    && (is_snow_on_ground || id != usize::from(MaterialId::SNOW.0))
            })
    }
}

/// The materials that every level has, in the order of the `MaterialId` constants.
pub fn built_in_materials() -> Vec<Material> {
    vec![
        Material::matte("ground", [0x69, 0x73, 0x4e]),
        Material::matte("rock", [0x77, 0x76, 0x78]),
        Material::snow(),
        Material {
            roughness: Material::POLISHED,
            kind: MaterialKind::Refractive,
            ior: 1.31,
            ..Material::matte("ice", [0xc4, 0xe4, 0xf2])
        },
    ]
}
