//! The attributes of triangles that share a material.

use super::stream::{Coder, Stream};
use crate::base::geometry::{MaterialId, Mesh, Projection, Tiling, Vertex, triangle};
use crate::parts::Role;
use crate::parts::maps::{Unwrap, tangent};
use crate::terrain::level::{Level, SnowAttribute};
use glam::{Vec2, Vec3};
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
    /// What a collider is made of, where each material has a node of its own.
    pub underfoot: Option<MaterialId>,
}

impl PrimitiveKind {
    /// Tells the nodes of a piece apart, and puts them in order.
    pub fn node(&self) -> (bool, Option<MaterialId>) {
        (self.role.is_snow, self.underfoot)
    }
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
            let tangents = match &material.tiling {
                Some(tiling) if !material.is_film() => project(&mut part, tiling),
                _ => tangents(&part, |corners, _| gradients(&part, corners)),
            };
            let own = material.color.max(Vec3::splat(f32::MIN_POSITIVE));
            let alpha = |v: &Vertex| if material.is_film() { v.lip } else { 1.0 };
            let shade = |v: &Vertex| ((v.color / own).min(Vec3::ONE) * v.light).extend(alpha(v));
            vec![
                (Semantic::TexCoords(0), coder.floats(part.uvs.iter().copied())),
                (Semantic::Tangents, coder.tangents(tangents.into_iter())),
                (Semantic::Colors(0), coder.colors(part.vertices.iter().map(shade))),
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
            coder.colors(part.vertices.iter().map(|v| (v.color * v.light).extend(1.0))),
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
    EncodedPrimitive {
        kind: PrimitiveKind { role, material: Some(material), underfoot: None },
        attributes,
        indices,
    }
}

/// The way that U grows at each vertex. U follows the faces, and a smooth normal may lean far from those, so the
/// tangent is taken from the faces and then turned square to the normal.
/// `gradients` gives the ways rightward and upward in the picture, on a triangle that faces some way.
fn tangents(mesh: &Mesh, gradients: impl Fn([u32; 3], Vec3) -> [Vec3; 2]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.vertices.len()];
    for &corners in &mesh.triangles {
        let facing = triangle::cross(mesh.corners(corners)).normalize_or_zero();
        let [rightward, upward] = gradients(corners, facing);
        for index in corners.map(|index| index as usize) {
            // The bitangent, which is the normal times the tangent, counts as much.
            sums[index] += rightward + upward.cross(mesh.vertices[index].normal);
        }
    }
    sums.into_iter()
        .zip(&mesh.vertices)
        .map(|(sum, Vertex { normal, .. })| {
            sum.reject_from_normalized(*normal)
                .try_normalize()
                .unwrap_or_else(|| normal.any_orthonormal_vector())
        })
        .collect()
}

/// The same from a triangle's own texture coordinates.
fn gradients(mesh: &Mesh, corners: [u32; 3]) -> [Vec3; 2] {
    let [a, b, c] = mesh.corners(corners);
    let [s, t] =
        [1, 2].map(|corner| mesh.uvs[corners[corner] as usize] - mesh.uvs[corners[0] as usize]);
    [(b - a) * t.y - (c - a) * s.y, (b - a) * t.x - (c - a) * s.x]
        .map(|way| (way * s.perp_dot(t).signum()).normalize_or_zero())
}

/// Gives a mesh the texture coordinates of a tiling material, and returns its tangents.
fn project(mesh: &mut Mesh, tiling: &Tiling) -> Vec<Vec3> {
    let projections = mesh.project();
    // Whole repeats are taken off, which keeps the numbers small.
    let corner = mesh.bounds().min.as_vec3();
    let uv = |(vertex, &projection): (&Vertex, &Projection)| {
        (tiling.place(projection, vertex.position) - tiling.place(projection, corner).floor())
            .as_vec2()
    };
    mesh.uvs = mesh.vertices.iter().zip(&projections).map(uv).collect();
    tangents(mesh, |corners, facing| projections[corners[0] as usize].gradients(facing))
}
