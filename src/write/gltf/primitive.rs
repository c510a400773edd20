//! The attributes of triangles that share a material.

use super::stream::{Coder, Stream};
use crate::base::geometry::{MaterialId, Mesh, Projection, Vertex, triangle};
use crate::parts::Role;
use crate::parts::maps::{Unwrap, tangent};
use crate::terrain::level::{Level, SnowAttribute};
use glam::{DVec2, Vec2, Vec3};
use gltf_json::mesh::Semantic;

/// What a primitive is drawn with.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum MaterialKey {
    /// The textures of the tile with this number.
    Textured(usize),
    Colored(MaterialId),
    Tiling(MaterialId),
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct PrimitiveKind {
    pub role: Role,
    /// `None` for collision.
    pub material: Option<MaterialKey>,
}

pub struct EncodedPrimitive {
    pub kind: PrimitiveKind,
    pub attributes: Vec<(Semantic, Stream)>,
    pub indices: Stream,
}

pub fn primitive(
    level: &Level,
    mut part: Mesh,
    role: Role,
    material: MaterialKey,
    tile: Option<(usize, Unwrap)>,
) -> EncodedPrimitive {
    let coder = Coder { compress: level.mesh.compress };
    let look = match (material, tile) {
        (MaterialKey::Tiling(id), _) => {
            let material = id.of(&level.materials);
            let projections = project(&mut part);
            let projected = || part.vertices.iter().zip(&projections);
            let size = material.tiling.as_ref().map_or(1.0, |tiling| tiling.size);
            // Whole repeats are taken off, which keeps the numbers small.
            let corner = part.bounds().min.as_vec3();
            let uv = |(vertex, projection): (&Vertex, &Projection)| {
                let place = |position: Vec3| -> DVec2 { projection.place(position) / size };
                (place(vertex.position) - place(corner).floor()).as_vec2()
            };
            let own = material.color.max(Vec3::splat(f32::MIN_POSITIVE));
            let shades = part.vertices.iter().map(|v| (v.color / own).min(Vec3::ONE) * v.light);
            vec![
                (Semantic::TexCoords(0), coder.floats(projected().map(uv))),
                (Semantic::Tangents, coder.tangents(tangents(&part, &projections))),
                (Semantic::Colors(0), coder.colors(shades)),
            ]
        }
        (MaterialKey::Textured(_), Some((_, unwrap))) => {
            let vertices = || part.vertices.iter();
            vec![
                (
                    Semantic::TexCoords(0),
                    coder.texture_coordinates(vertices().map(|v| unwrap.uv(v.position))),
                ),
                (Semantic::Tangents, coder.tangents(vertices().map(|v| tangent(v.normal)))),
            ]
        }
        _ => vec![(
            Semantic::Colors(0),
            coder.colors(part.vertices.iter().map(|v| v.color * v.light)),
        )],
    };
    let vertices = || part.vertices.iter();
    let mut attributes = vec![
        (Semantic::Positions, coder.positions(vertices().map(|v| v.position))),
        (Semantic::Normals, coder.normals(vertices().map(|v| v.normal))),
    ];
    match level.mesh.snow_attribute {
        Some(SnowAttribute::Custom) => {
            attributes
                .push((Semantic::Extras("SNOW".into()), coder.depths(vertices().map(|v| v.snow))));
        }
        Some(SnowAttribute::TexCoord) => {
            // glTF allows no second set without a first.
            if matches!(material, MaterialKey::Colored(_)) {
                attributes
                    .push((Semantic::TexCoords(0), coder.floats(vertices().map(|_| Vec2::ZERO))));
            }
            let depths = vertices().map(|v| Vec2::X * v.snow);
            attributes.push((Semantic::TexCoords(1), coder.floats(depths)));
        }
        None => {}
    }
    attributes.extend(look);
    let indices = coder.indices(&part.triangles, part.vertices.len());
    EncodedPrimitive { kind: PrimitiveKind { role, material: Some(material) }, attributes, indices }
}

/// The way that U grows at each vertex. U follows the faces, and a smooth normal may lean far from those, so the
/// tangent is taken from the faces and then turned square to the normal.
fn tangents(mesh: &Mesh, projections: &[Projection]) -> impl ExactSizeIterator<Item = Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for &corners in &mesh.triangles {
        let facing = triangle::cross(mesh.corners(corners)).normalize_or_zero();
        let [rightward, upward] = projections[corners[0] as usize].gradients(facing);
        for index in corners.map(|index| index as usize) {
            // The bitangent, which is the normal times the tangent, counts as much.
            sums[index] += rightward + upward.cross(mesh.vertices[index].normal);
        }
    }
    sums.into_iter().zip(&mesh.vertices).map(|(sum, Vertex { normal, .. })| {
        sum.reject_from_normalized(*normal)
            .try_normalize()
            .unwrap_or_else(|| normal.any_orthonormal_vector())
    })
}

/// Doubles the vertices that faces project along different axes, and returns each one's projection.
fn project(mesh: &mut Mesh) -> Vec<Projection> {
    let mut copies = vec![[u32::MAX; Projection::COUNT]; mesh.vertices.len()];
    let mut projected = Mesh::default();
    let mut projections = Vec::new();
    for &corners in &mesh.triangles {
        let projection = Projection::facing(triangle::cross(mesh.corners(corners)));
        let corners = corners.map(|index| {
            let copy = &mut copies[index as usize][projection.index()];
            if *copy == u32::MAX {
                *copy = projected.push(mesh.vertices[index as usize]);
                projections.push(projection);
            }
            *copy
        });
        projected.triangles.push(corners);
    }
    *mesh = projected;
    projections
}
