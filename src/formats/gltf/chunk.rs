//! One chunk's share of a file. Chunks are encoded in parallel, and then joined.

use super::material::drawn_with;
use super::stream::{Coder, Stream};
use crate::geometry::{MaterialId, Mesh, weld};
use crate::level::Level;
use crate::maps::{Unwrap, tangent};
use crate::math::Bounds;
use anyhow::Result;
use glam::Vec3;
use gltf_json::mesh::Semantic;
use std::collections::BTreeMap;

/// The size of vertex cache that triangles are ordered for. Larger caches do as well.
const CACHE_VERTICES: u32 = 16;

/// What a primitive is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MaterialKey {
    /// The textures of the tile with this number.
    Textured(usize),
    Colored(MaterialId),
}

pub struct EncodedPrimitive {
    pub material: Option<MaterialKey>,
    pub attributes: Vec<(Semantic, Stream)>,
    pub indices: Stream,
}

#[derive(Default)]
pub struct EncodedChunk {
    pub name: String,
    /// Where the ground has holes, whose open edges are no cracks.
    pub holes: Vec<Bounds>,
    pub(super) primitives: Vec<EncodedPrimitive>,
}

/// Some triangles in order for the vertex cache, with their vertices in order of first use.
fn ordered(mesh: &Mesh, mut triangles: Vec<[u32; 3]>) -> Mesh {
    let indices = triangles.as_flattened_mut();
    let vertices = mesh.vertices.len();
    meshopt::optimize_vertex_cache_fifo_in_place(indices, vertices, CACHE_VERTICES);
    mesh.select(triangles)
}

impl EncodedChunk {
    /// A mesh to draw. `tile` is the number and the placing of its textures, if it has any.
    pub fn visible(level: &Level, mesh: &Mesh, tile: Option<(usize, Unwrap)>) -> Result<Self> {
        let shared = drawn_with(&level.materials);
        let coder = Coder { compress: level.mesh.compress };
        let mut groups: BTreeMap<MaterialKey, Vec<[u32; 3]>> = BTreeMap::new();
        for &triangle in &mesh.triangles {
            let material = match tile {
                Some((tile, _)) if mesh.is_textured(triangle, &level.materials) => {
                    MaterialKey::Textured(tile)
                }
                _ => MaterialKey::Colored(shared[usize::from(mesh.material_of(triangle).0)]),
            };
            groups.entry(material).or_default().push(triangle);
        }
        let encode = |(material, triangles)| {
            let part = ordered(mesh, triangles);
            let vertices = || part.vertices.iter();
            let mut attributes = vec![
                (Semantic::Positions, coder.positions(vertices().map(|v| v.position))?),
                (Semantic::Normals, coder.normals(vertices().map(|v| v.normal))?),
                (Semantic::Extras("SNOW".into()), coder.depths(vertices().map(|v| v.snow))?),
            ];
            if let (MaterialKey::Textured(_), Some((_, unwrap))) = (material, tile) {
                let uvs = vertices().map(|v| unwrap.uv(v.position));
                attributes.extend([
                    (Semantic::TexCoords(0), coder.texture_coordinates(uvs)?),
                    (Semantic::Tangents, coder.tangents(vertices().map(|v| tangent(v.normal)))?),
                ]);
            } else {
                attributes.push((Semantic::Colors(0), coder.colors(vertices().map(|v| v.color))?));
            }
            let indices = coder.indices(&part.triangles, part.vertices.len())?;
            Ok(EncodedPrimitive { material: Some(material), attributes, indices })
        };
        let primitives = groups.into_iter().map(encode).collect::<Result<_>>()?;
        Ok(Self { primitives, ..Self::default() })
    }

    /// A mesh to collide with: welded positions, and nothing else.
    pub fn collider(level: &Level, mesh: &Mesh) -> Result<Self> {
        if mesh.triangles.is_empty() {
            return Ok(Self::default());
        }
        let coder = Coder { compress: level.mesh.compress };
        let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
        let first = weld(&positions);
        let welded =
            mesh.triangles.iter().map(|corners| corners.map(|index| first[index as usize]));
        let part = ordered(mesh, welded.collect());
        let positions = coder.positions(part.vertices.iter().map(|vertex| vertex.position))?;
        let primitive = EncodedPrimitive {
            material: None,
            attributes: vec![(Semantic::Positions, positions)],
            indices: coder.indices(&part.triangles, part.vertices.len())?,
        };
        Ok(Self { primitives: vec![primitive], ..Self::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.primitives.is_empty()
    }

    pub fn is_textured(&self) -> bool {
        self.primitives.iter().any(|part| matches!(part.material, Some(MaterialKey::Textured(_))))
    }

    /// As stored: those between two primitives count twice.
    pub fn vertices(&self) -> u64 {
        self.primitives.iter().map(|part| part.attributes[0].1.count as u64).sum()
    }

    pub fn bytes(&self) -> u64 {
        let streams = self.primitives.iter().flat_map(|part| {
            part.attributes.iter().map(|(_, stream)| stream).chain([&part.indices])
        });
        streams.map(|stream| stream.bytes.len() as u64).sum()
    }
}
