//! Samples one chunk once, for its meshes and its shares of the textures and maps.

use super::footing::Footings;
use crate::field::{Patch, Span};
use crate::formats::gltf::EncodedChunk;
use crate::formats::manifest::LodEntry;
use crate::geometry::{Audit, Mesh};
use crate::level::{Chunk, Level};
use crate::maps::{Overview, Survey, Tile};
use crate::paths::Layer;
use crate::{mesh, paths};
use anyhow::Result;

/// What the manifest and the stats keep of a chunk.
pub struct Measured {
    pub chunk: Chunk,
    /// Of detail level 0.
    pub audit: Audit,
    pub error: f64,
    /// Empty if no mesh is written.
    pub lods: Vec<LodEntry>,
}

/// The stem of the files that hold a chunk.
pub fn stem(level: &Level, chunk: Chunk) -> String {
    if level.mesh.split { paths::chunk_stem(&level.name, chunk.index) } else { level.name.clone() }
}

/// Returns the chunk's figures and, if they are written, its meshes: one for each layer.
pub fn bake(
    level: &Level,
    chunk: Chunk,
    tile: Option<(usize, &Tile)>,
    overview: Option<&Overview>,
    footings: Option<&Footings>,
) -> Result<(Measured, Vec<EncodedChunk>)> {
    let texture_share = tile.and_then(|(_, tile)| tile.share(chunk.span));
    let map_share = overview.and_then(|overview| overview.share(chunk.span));
    let surveyed = texture_share.iter().chain(&map_share).map(|share| share.columns);
    let surveyed =
        surveyed.reduce(Span::union).map(|span| span.grown(1).clipped(level.terrain.lattice.span));
    let wanted = surveyed.map_or(chunk.span, |span| Survey::reach(span).union(chunk.span));
    let patch = Patch::new(&level.terrain, wanted);
    let details = mesh::details(level, &patch, chunk);

    if let Some(survey) = surveyed.map(|span| Survey::new(level, &patch, span, true)) {
        if let Some(((_, tile), share)) = tile.zip(texture_share) {
            tile.paint(chunk, &share, &survey, details.iter().map(|detail| &detail.mesh));
        }
        if let Some((overview, share)) = overview.zip(map_share) {
            overview.paint(&share, &survey);
        }
    }

    let mut audit = audit(&details[0].mesh);
    audit.holes.extend(patch.holes(chunk.span));
    let mut meshes = Vec::new();
    let mut lods = Vec::new();
    if level.mesh.written {
        if let Some(footings) = footings {
            footings.settle(chunk, &details[0].mesh);
        }
        let tile = tile.map(|(number, tile)| (number, tile.unwrapping()));
        let mut keep = |name: String, mut mesh: EncodedChunk| {
            mesh.name = name;
            mesh.holes = audit.holes.clone();
            meshes.push(mesh);
        };
        for (lod, detail) in details.iter().enumerate() {
            keep(paths::chunk_node(chunk.index), EncodedChunk::visible(level, &detail.mesh, tile)?);
            lods.push(LodEntry {
                file: paths::mesh(&stem(level, chunk), Layer::Detail(lod), level.mesh.container),
                triangles: detail.mesh.triangles.len() as u64,
                max_error: detail.error,
            });
        }
        if let Some(mesh) = mesh::collision(level, &patch, chunk) {
            keep(paths::collider_node(chunk.index), EncodedChunk::collider(level, &mesh)?);
        }
        audit.vertices = meshes[0].vertices();
    }
    Ok((Measured { chunk, audit, error: details[0].error, lods }, meshes))
}

fn audit(mesh: &Mesh) -> Audit {
    let (positions, snow): (Vec<_>, Vec<_>) =
        mesh.vertices.iter().map(|vertex| (vertex.position, vertex.snow)).unzip();
    Audit::of(&positions, &mesh.triangles, &snow)
}
