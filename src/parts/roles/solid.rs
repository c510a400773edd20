//! The solid itself, with its snow unless that is separate.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::Mesh;
use crate::parts::mesh::closing::close::close;
use crate::parts::mesh::{borders, part_normals};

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
    // The full surface gains no vertex for the mere border of an edit's plain material.
    let is_painted = !source.level.terrain.splat.0.is_empty() || source.level.has_tilings();
    let cells = if surface.bound > 0.0 || is_painted { borders::PRECISION } else { 2.0 };
    let is_snow_merged = source.blanket.is_none();
    borders::cut(&mut mesh, &source.palette, cells * cell, is_snow_merged, |at| {
        source.material_at(at)
    });
    part_normals(&mut mesh, cell, |p| solid.sharp_normal(p));
    close(mesh, source.level, source.rect, surface.rim)
}
