//! Makes the meshes of structures, and finds what they hide from the ground.

mod shade;
mod shelter;
mod solid;

pub use shelter::shelter;
pub use solid::{SHIFT, solid, surface_cells};

use crate::base::geometry::model::Model;
use crate::base::geometry::{Material, MaterialId, Mesh, Vertex};
use crate::terrain::snow::cap::{CapSettings, cap};
use glam::Vec4;

/// A model at rest, with the colours of its materials in its vertices.
pub fn flattened(model: &Model) -> Mesh {
    let posed = model.pose(None);
    let mut mesh = posed.mesh.clone();
    for (corners, material) in posed.mesh.triangles.iter().zip(&posed.materials) {
        for index in corners.map(|index| index as usize) {
            let (uv, alpha) = posed.texturing[index];
            mesh.vertices[index].color =
                material.at(uv, Vec4::from((posed.mesh.vertices[index].color, alpha))).0;
        }
    }
    mesh
}

/// A mesh in one of the level's materials, with its occlusion.
pub fn repainted(mut mesh: Mesh, id: MaterialId, materials: &[Material]) -> Mesh {
    mesh.vertices.iter_mut().for_each(|vertex| {
        *vertex = Vertex { material: id, color: id.of(materials).color, ..*vertex }
    });
    shade::Shader::new(&mesh).shade(&mut mesh);
    mesh
}

/// The snow on a bare mesh.
pub fn snow_on(bare: &Mesh, settings: &CapSettings, materials: &[Material]) -> Mesh {
    let mut snow =
        cap(bare.triangles.iter().map(|&corners| bare.corners(corners)).collect(), settings);
    let id = MaterialId::SNOW;
    for vertex in &mut snow.vertices {
        *vertex =
            Vertex { material: id, color: id.of(materials).color, snow: settings.depth, ..*vertex };
    }
    shade::Shader::new(bare).shade_snow(&mut snow);
    snow
}
