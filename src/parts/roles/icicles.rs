//! The icicles under a chunk's eaves, overhangs and the mouths of its caves.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{Coat, Dressing, Mesh, Sheet};
use crate::terrain::snow::icicles::{Site, eaves};
use glam::{Vec3, Vec3Swizzles};

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Material,
    sheet: Some(Sheet::Loose),
    is_snow: true,
    is_floor: false,
    tag: Some("icicles"),
};

fn make(surface: &mut Simplified) -> Mesh {
    let source = surface.source;
    let level = source.level;
    let icicles = level.snow.as_ref().and_then(|snow| snow.icicles).filter(|_| surface.is_close);
    let Some((icicles, material)) = icicles.zip(level.material_of(Dressing::Icicle)) else {
        return Mesh::default();
    };
    let eaves = eaves(surface.mesh.faces());
    if eaves.is_empty() {
        return Mesh::default();
    }
    let mut whole = Mesh::default();
    surface.floors().for_each(|part| whole.append(part));
    if source.blanket.is_some() {
        whole.vertices[..surface.mesh.vertices.len()].iter_mut().for_each(|bare| bare.snow = 0.0);
    }
    // What lies beyond the chunk is not known, and nothing may stand out over the level's rim.
    let [min, max] = source.corners();
    let margin = 0.06 * icicles.length;
    let lowest = level.terrain.floor as f32;
    let floor = |p: Vec3| match (p.xz().cmpgt(min + margin) & p.xz().cmplt(max - margin)).all() {
        true if surface.rim.is_some() => lowest,
        true => f32::NEG_INFINITY,
        false => f32::INFINITY,
    };
    let mut mesh = Site::new(&whole, &floor).hang(&eaves, icicles, level.seed);
    mesh.vertices
        .iter_mut()
        .for_each(|vertex| *vertex = vertex.coated(material, Coat::of(material, 0.0)));
    mesh
}
