//! Films, which pictures draw as they draw a model's cut-out faces.

use crate::base::geometry::model::{AlphaMode, PbrMaterial, PosedMesh, Texture, Wrap};
use crate::base::geometry::{Dressing, Material, Mesh, TilingPicture};
use crate::base::memo::Keyed;
use glam::{Affine2, Vec3};
use std::sync::Arc;

/// How each of a level's materials is drawn, if it is a film.
pub fn looks(materials: &[Material]) -> Vec<Option<Arc<PbrMaterial>>> {
    materials.iter().map(look).collect()
}

/// Takes the films out of a mesh.
pub fn take(mesh: &mut Mesh, looks: &[Option<Arc<PbrMaterial>>]) -> PosedMesh {
    if mesh.uvs.is_empty() {
        return PosedMesh::default();
    }

    let look = |mesh: &Mesh, corners: [u32; 3]| mesh.material_of(corners).of(looks).clone();
    let (own, others) =
        mesh.triangles.iter().partition::<Vec<_>, _>(|&&corners| look(mesh, corners).is_some());
    let mut films = mesh.select(own);
    (mesh.triangles, mesh.uvs) = (others, Vec::new());
    let uvs = std::mem::take(&mut films.uvs);
    PosedMesh {
        texturing: uvs.into_iter().zip(films.vertices.iter().map(|vertex| vertex.lip)).collect(),
        materials: films.triangles.iter().filter_map(|&corners| look(&films, corners)).collect(),
        mesh: films,
    }
}

fn look(material: &Material) -> Option<Arc<PbrMaterial>> {
    let tiling = material.tiling.as_ref().filter(|_| material.is_film())?;
    let texture = |own: &Keyed<TilingPicture>| Texture {
        picture: own.with_alphas().into(),
        transform: Affine2::IDENTITY,
        wraps: [Wrap::Repeat; 2],
        is_blocky: false,
    };
    Some(Arc::new(PbrMaterial {
        texture: tiling.color.as_ref().map(texture),
        normal_texture: tiling.normal.as_ref().map(|own| (texture(own), 1.0)),
        alpha_mode: if material.is_water_surface() {
            AlphaMode::Blend
        } else {
            AlphaMode::Mask(Dressing::CUTOFF)
        },
        // Its vertices have the colour.
        ..PbrMaterial::plain(Material { color: Vec3::ONE, ..material.clone() })
    }))
}
