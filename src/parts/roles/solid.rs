//! The solid itself, with its snow unless that is separate.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::Mesh;
use crate::parts::mesh::closing::close::close;
use crate::parts::mesh::part_normals;

pub const KIND: PartKind =
    PartKind { make, look: Look::Ground, sheet: None, is_snow: false, is_floor: true, tag: None };

fn make(surface: &mut Simplified) -> Mesh {
    let source = surface.source;
    let mut mesh = std::mem::take(&mut surface.mesh);
    if source.blanket.is_some() {
        mesh.vertices.iter_mut().for_each(|vertex| vertex.snow = 0.0);
    }
    let solid = &source.patch.solid;
    let cell = solid.lattice().cell as f32;
    // Cliffs are carved after that.
    if source.level.terrain.cliffs().is_none() {
        source.cut_borders(&mut mesh, surface.bound);
    }
    part_normals(&mut mesh, cell, |p| solid.sharp_normal(p));
    close(mesh, source.level, source.rect, surface.rim)
}
