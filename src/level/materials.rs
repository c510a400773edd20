use crate::geometry::{Material, MaterialKind};
use crate::math::color::from_srgb;

/// In the order of the `MaterialId` constants.
pub fn built_in_materials() -> Vec<Material> {
    let diffuse = |name: &str, srgb: [u8; 3]| Material {
        name: name.into(),
        color: from_srgb(srgb),
        roughness: 0.9,
        kind: MaterialKind::Diffuse,
        ior: 1.5,
    };
    vec![
        diffuse("ground", [0x69, 0x73, 0x4e]),
        diffuse("rock", [0x77, 0x76, 0x78]),
        diffuse("snow", [0xf0, 0xf3, 0xf7]),
        Material {
            roughness: Material::POLISHED,
            kind: MaterialKind::Refractive,
            ior: 1.31,
            ..diffuse("ice", [0xc4, 0xe4, 0xf2])
        },
    ]
}
