use crate::geometry::{Material, MaterialKind};

/// In the order of the `MaterialId` constants.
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
