//! One piece's share of a file. Pieces are encoded in parallel, and then joined.

use super::material::drawn_with;
use super::primitive::{EncodedPrimitive, MaterialKey, PrimitiveKind, primitive};
use super::stream::Coder;
use crate::base::geometry::{MaterialId, Mesh, weld};
use crate::base::math::Bounds;
use crate::export::paths::{self, MeshVariant};
use crate::parts::maps::Unwrap;
use crate::parts::{Look, Piece, Placed, Role};
use crate::scene::PropCollider;
use crate::terrain::level::Level;
use glam::{IVec2, Vec3};
use gltf_json::mesh::Semantic;
use optimesh::vcacheoptimizer::optimize_vertex_cache_fifo;
use std::collections::BTreeMap;

/// The size of vertex cache that triangles are ordered for. Larger caches do as well.
const CACHE_VERTICES: u32 = 16;

/// The names of a piece's node, and of the one that holds its snow.
#[derive(Clone, Default)]
pub struct NodeNames {
    pub own: String,
    pub snow: String,
}

impl NodeNames {
    pub fn of_chunk(index: IVec2) -> Self {
        Self { own: paths::chunk_node(index), snow: paths::snow_node(index) }
    }

    pub fn of_fixture(name: &str) -> Self {
        Self { own: name.into(), snow: format!("{name}_snow") }
    }

    /// The name of what [`PrimitiveKind::node`] gives.
    pub(super) fn of(
        &self,
        (is_snow, underfoot): (bool, Option<MaterialId>),
        is_collider: bool,
    ) -> String {
        let name = if is_snow { &self.snow } else { &self.own };
        let name = underfoot.map_or_else(|| name.clone(), |id| format!("{name}_m{}", id.0));
        if is_collider { paths::collider_of(&name) } else { name }
    }
}

#[derive(Default)]
pub struct EncodedPiece {
    pub(super) names: NodeNames,
    pub(super) is_collider: bool,
    pub(super) placed: Option<Placed>,
    pub(super) holes: Option<Bounds>,
    /// The primitives in the order that a file has them, with those of the snow's node last.
    pub(super) primitives: Vec<EncodedPrimitive>,
    /// The colliders of the props on it.
    pub props: Vec<PropCollider>,
}

/// Some triangles in order for the vertex cache, with their vertices in order of first use.
fn ordered(mesh: &Mesh, triangles: Vec<[u32; 3]>) -> Mesh {
    let mut sorted = vec![[0; 3]; triangles.len()];
    let vertices = mesh.vertices.len();
    optimize_vertex_cache_fifo(
        sorted.as_flattened_mut(),
        triangles.as_flattened(),
        vertices,
        CACHE_VERTICES,
    );
    mesh.select(sorted)
}

/// `tile` is the number and the placing of the textures, if there are any.
fn drawn(
    level: &Level,
    role: Role,
    mesh: &Mesh,
    tile: Option<(usize, Unwrap)>,
) -> Vec<EncodedPrimitive> {
    let shared = drawn_with(&level.materials);
    let mut groups: BTreeMap<MaterialKey, Vec<[u32; 3]>> = BTreeMap::new();
    for &triangle in &mesh.triangles {
        let id = mesh.material_of(triangle);
        let material = match (role.look, tile) {
            (Look::Plain, _) => MaterialKey::Colored(*id.of(&shared)),
            _ if id.of(&level.materials).tiling.is_some() => MaterialKey::Tiling(id),
            (Look::Material, _) => MaterialKey::Colored(id),
            (_, Some((tile, _))) if mesh.is_textured(triangle, &level.materials) => {
                MaterialKey::Textured(tile)
            }
            _ => MaterialKey::Colored(*id.of(&shared)),
        };
        groups.entry(material).or_default().push(triangle);
    }
    let encode =
        |(material, triangles)| primitive(level, ordered(mesh, triangles), role, material, tile);
    groups.into_iter().map(encode).collect()
}

/// A mesh to collide with: welded positions, and nothing else.
pub(super) fn collider(
    coder: Coder,
    role: Role,
    underfoot: Option<MaterialId>,
    mesh: &Mesh,
) -> EncodedPrimitive {
    let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let first = weld(&positions);
    let welded = mesh.triangles.iter().map(|corners| corners.map(|index| first[index as usize]));
    let part = ordered(mesh, welded.collect());
    let positions = coder.positions(part.vertices.iter().map(|vertex| vertex.position));
    EncodedPrimitive {
        kind: PrimitiveKind { role, material: None, underfoot },
        attributes: vec![(Semantic::Positions, positions)],
        indices: coder.indices(&part.triangles, part.vertices.len()),
    }
}

impl EncodedPiece {
    pub fn new(
        level: &Level,
        piece: &Piece,
        names: &NodeNames,
        variant: MeshVariant,
        tile: Option<(usize, Unwrap)>,
    ) -> Self {
        let mut placed = piece.placed.clone();
        let mut primitives = Vec::new();
        if let MeshVariant::Lod(lod) = variant {
            for (role, mesh) in &piece.lods[lod].parts {
                if placed.as_ref().is_none_or(|placed| placed.draws(*role)) {
                    primitives.extend(drawn(level, *role, mesh, tile));
                }
            }
        } else {
            let coder = Coder { compress: level.mesh.compress };
            let parts = piece.colliders(level).into_iter();
            primitives.extend(
                parts.map(|(role, underfoot, mesh)| collider(coder, role, underfoot, &mesh)),
            );
            placed.iter_mut().for_each(|placed| placed.model = None);
        }
        primitives.sort_by_key(|primitive| primitive.kind.node());
        Self {
            names: names.clone(),
            is_collider: variant == MeshVariant::Collision,
            props: Vec::new(),
            placed,
            holes: piece.holes,
            primitives,
        }
    }

    /// One without primitives.
    pub fn named(names: &NodeNames) -> Self {
        Self { names: names.clone(), ..Self::default() }
    }

    pub fn primitives(&self) -> &[EncodedPrimitive] {
        &self.primitives
    }

    /// What a file does not say of its primitives.
    pub fn kinds(&self) -> Vec<PrimitiveKind> {
        self.primitives.iter().map(|primitive| primitive.kind).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.primitives.is_empty()
            && self.props.is_empty()
            && self.placed.iter().all(|own| own.model.is_none())
    }

    pub fn is_textured(&self) -> bool {
        self.primitives
            .iter()
            .any(|part| matches!(part.kind.material, Some(MaterialKey::Textured(_))))
    }

    /// As stored: those between two primitives count twice.
    pub fn vertices(&self) -> u64 {
        let model = self.placed.iter().flat_map(|placed| &placed.model);
        let authored =
            model.flat_map(|prop| prop.model.rest_primitives()).map(|part| part.positions.len());
        self.primitives.iter().map(|part| part.attributes[0].1.count).chain(authored).sum::<usize>()
            as u64
    }

    pub fn bytes(&self) -> u64 {
        let streams = self.primitives.iter().flat_map(|part| {
            part.attributes.iter().map(|(_, stream)| stream).chain([&part.indices])
        });
        streams.map(|stream| stream.bytes.len() as u64).sum()
    }
}
