//! One chunk's share of a file. Chunks are encoded in parallel, and then joined.

use super::material::drawn_with;
use super::primitive::{EncodedPrimitive, MaterialKey, primitive};
use super::stream::Coder;
use crate::base::geometry::{Mesh, Sheet, weld};
use crate::base::math::Bounds;
use crate::parts::maps::Unwrap;
use crate::scatter::Prop;
use crate::terrain::level::Level;
use anyhow::Result;
use glam::{Quat, Vec3};
use gltf_json::mesh::Semantic;
use std::collections::BTreeMap;

/// The size of vertex cache that triangles are ordered for. Larger caches do as well.
const CACHE_VERTICES: u32 = 16;

/// Where a structure stands, and what it is.
pub struct Placed {
    pub rotation: Quat,
    pub position: Vec3,
    /// Whether it is watertight.
    pub is_solid: bool,
    /// A model to draw as authored, in place of any primitives but those of its snow.
    pub model: Option<Prop>,
}

#[derive(Default)]
pub struct EncodedChunk {
    pub name: String,
    /// Of the node that holds its separate snow.
    pub snow_name: String,
    /// The structure that it is, if it is no chunk.
    pub structure: Option<Placed>,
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
    /// Meshes to draw. `tile` is the number and the placing of their textures, if they have any.
    pub fn visible(
        level: &Level,
        parts: &[(&Mesh, Option<Sheet>)],
        tile: Option<(usize, Unwrap)>,
    ) -> Result<Self> {
        let shared = drawn_with(&level.materials);
        let mut primitives = Vec::new();
        for &(mesh, sheet) in parts {
            let mut groups: BTreeMap<MaterialKey, Vec<[u32; 3]>> = BTreeMap::new();
            for &triangle in &mesh.triangles {
                let id = mesh.material_of(triangle);
                let material = match tile {
                    _ if sheet == Some(Sheet::Bed) => MaterialKey::Colored(*id.of(&shared)),
                    _ if id.of(&level.materials).tiling.is_some() => MaterialKey::Tiling(id),
                    _ if sheet == Some(Sheet::Snow) => MaterialKey::Colored(id),
                    Some((tile, _)) if mesh.is_textured(triangle, &level.materials) => {
                        MaterialKey::Textured(tile)
                    }
                    _ => MaterialKey::Colored(*id.of(&shared)),
                };
                groups.entry(material).or_default().push(triangle);
            }
            for (material, triangles) in groups {
                let part = ordered(mesh, triangles);
                primitives
                    .push(EncodedPrimitive { sheet, ..primitive(level, part, material, tile)? });
            }
        }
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
            sheet: None,
            attributes: vec![(Semantic::Positions, positions)],
            indices: coder.indices(&part.triangles, part.vertices.len())?,
        };
        Ok(Self { primitives: vec![primitive], ..Self::default() })
    }

    /// Those of its primitives, in the order of a file, which has separate snow last.
    pub fn materials(&self) -> Vec<Option<MaterialKey>> {
        let mut parts: Vec<_> = self.primitives.iter().collect();
        parts.sort_by_key(|part| part.sheet == Some(Sheet::Snow));
        parts.into_iter().map(|part| part.material).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.primitives.is_empty() && self.structure.is_none()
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
