use crate::base::geometry::{MaterialId, Vertex};
use crate::parts::mesh::MeshSource;
use crate::terrain::patterns::films;
use glam::{Vec3, Vec3Swizzles};

/// The vertex of a film that is lifted from another, and covers this share of the surface there. It stays within its
/// chunk.
pub fn lifted(
    source: &MeshSource,
    under: &Vertex,
    lift: Vec3,
    material: MaterialId,
    cover: f32,
) -> Vertex {
    let [min, max] = source.corners();
    let position = under.position + lift;
    let place = position.xz().clamp(min, max);
    Vertex {
        position: Vec3::new(place.x, position.y, place.y),
        snow: lift.length(),
        lip: films::alpha(cover),
        material,
        ..source.palette.coated(*under, MaterialId::SNOW)
    }
}
