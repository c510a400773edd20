//! Samples one chunk once, for its meshes and its regions of the textures and maps.

use super::ground_snap::GroundSnap;
use super::needs;
use crate::base::geometry::{Audit, Summary};
use crate::export::paths;
use crate::parts::maps::{ColumnSamples, Overview, PixelGrid, PixelRegion, TextureTile};
use crate::parts::mesh::{self, Lod};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level};
use crate::terrain::surface::Patch;
use crate::write::gltf::EncodedChunk;
use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What the manifest and the stats keep of a chunk.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measured {
    /// Of LOD 0.
    pub summary: Summary,
    /// The triangles and the error of each LOD.
    pub lods: Vec<(u64, f64)>,
}

/// The pixels that a chunk paints, and the columns that it samples.
pub struct Footprint {
    texture: Option<PixelRegion>,
    pub map: Option<PixelRegion>,
    /// Those whose look and occlusion are needed.
    sampled: Option<ColumnRect>,
    pub patch: ColumnRect,
}

/// Without textures, only the keys that ask for a close look give open ground its occlusion.
fn is_occluded(level: &Level) -> bool {
    level.mesh.written && (level.mesh.textures.is_some() || level.is_for_close_up())
}

impl Footprint {
    /// `tile` holds the columns of its textures, if they are painted.
    pub fn of(level: &Level, chunk: Chunk, tile: Option<ColumnRect>) -> Self {
        let lattice = &level.terrain.lattice;
        let textures =
            level.mesh.textures.map(|wanted| PixelGrid::of_textures(lattice, wanted.size));
        let texture = textures.zip(tile).and_then(|(layout, tile)| layout.region(chunk.rect, tile));
        let maps = level.maps.as_ref().map(|wanted| Overview::layout(lattice, wanted));
        let map = maps.and_then(|layout| layout.region(chunk.rect, level.baked_rect()));
        let sampled = texture.iter().chain(&map).map(|region| region.columns);
        let sampled = sampled
            .chain(is_occluded(level).then_some(chunk.rect))
            .reduce(ColumnRect::union)
            .map(|rect| rect.grown(1).clipped(lattice.rect));
        let meshed = level.mesh_reach(chunk.rect);
        let patch = sampled.map_or(meshed, |rect| ColumnSamples::reach(rect).union(meshed));
        Self { texture, map, sampled, patch }
    }
}

/// Paints just its part of the maps.
pub fn paint(level: &Level, chunk: Chunk, tile: ColumnRect, overview: &Overview) {
    if let Footprint { map: Some(region), sampled: Some(rect), patch, .. } =
        Footprint::of(level, chunk, Some(tile))
    {
        overview.paint(&region, &ColumnSamples::new(level, &level.patch(patch), rect, true));
    }
}

/// Returns the chunk's figures and, if they are written, its meshes: one for each layer.
pub fn bake(
    level: &Level,
    chunk: Chunk,
    tile: Option<(usize, &TextureTile)>,
    overview: Option<&Overview>,
    ground_snap: Option<&GroundSnap>,
) -> Result<(Measured, Vec<EncodedChunk>)> {
    let footprint = Footprint::of(level, chunk, tile.map(|(_, tile)| tile.rect));
    let patch = level.patch(footprint.patch);
    needs::check_vertices(level, &patch, chunk.rect)?;
    let mut lods = mesh::lods(level, &patch, chunk);

    let sampled = footprint.sampled.filter(|_| is_occluded(level) || overview.is_some());
    if let Some(samples) = sampled.map(|rect| ColumnSamples::new(level, &patch, rect, true)) {
        if let Some((overview, region)) = overview.zip(footprint.map) {
            overview.paint(&region, &samples);
        }
        // Plain ground is all textured, and its vertices' colours are not written.
        let is_all_textured =
            patch.solid.is_plain() && level.terrain.splat.0.is_empty() && !level.is_for_close_up();
        for lod in lods.iter_mut().filter(|_| is_occluded(level) && !is_all_textured) {
            samples.occlude(&mut lod.mesh);
            samples.occlude(&mut lod.snow);
        }
        if let Some(((_, tile), region)) = tile.zip(footprint.texture) {
            let summer = patch.summer();
            let mut samples = match &summer {
                Some(summer) => samples.on(summer),
                None => samples,
            };
            samples.hand_over_occlusion();
            let meshes = || lods.iter().map(|lod| &lod.mesh);
            region
                .strips()
                .par_iter()
                .for_each(|strip| tile.paint(chunk, strip, &samples, meshes()));
        }
    }

    let mut audit = audit(&lods[0], &patch, chunk);
    let mut meshes = Vec::new();
    if level.mesh.written {
        if let Some(ground_snap) = ground_snap {
            ground_snap.settle(chunk, || Ok(lods[0].floors()))?;
        }
        let tile = tile.map(|(number, tile)| (number, tile.unwrapping()));
        let mut keep = |name: String, mut mesh: EncodedChunk| {
            mesh.name = name;
            mesh.snow_name = paths::snow_node(chunk.index);
            mesh.holes = audit.holes.clone();
            meshes.push(mesh);
        };
        for lod in &lods {
            keep(paths::chunk_node(chunk.index), EncodedChunk::visible(level, &lod.parts(), tile)?);
        }
        if let Some(mesh) = mesh::collision(level, &patch, chunk) {
            keep(
                paths::collider_of(&paths::chunk_node(chunk.index)),
                EncodedChunk::collider(level, &mesh)?,
            );
        }
        audit.vertices = meshes[0].vertices();
    }
    let has_holes = !audit.holes.is_empty();
    let summary =
        audit.summary(|ends| is_on_rim(level, ends) || (has_holes && is_at_hole(&patch, ends[0])));
    let lods = lods.iter().map(|lod| (lod.triangle_count() as u64, lod.error)).collect();
    Ok((Measured { summary, lods }, meshes))
}

fn is_on_rim(level: &Level, [from, to]: [Vec3; 2]) -> bool {
    let baked = level.baked_rect();
    let sides = [baked.min, baked.max].map(|corner| level.terrain.lattice.place(corner).as_vec2());
    sides.iter().any(|&side| (from.xz().cmpeq(side) & to.xz().cmpeq(side)).any())
}

fn is_at_hole(patch: &Patch, p: Vec3) -> bool {
    let near = ColumnRect::around(patch.lattice().column_near(p.as_dvec3()), 1);
    near.clipped(patch.solid.rect()).columns().any(|at| !patch.solid.ground[at].exists())
}

/// Meshes it again, for an audit that has all its outer edges.
pub fn audit_in_full(level: &Level, chunk: Chunk) -> Audit {
    let patch = level.patch(level.mesh_reach(chunk.rect));
    audit(&mesh::lods(level, &patch, chunk)[0], &patch, chunk)
}

fn audit(lod: &Lod, patch: &Patch, chunk: Chunk) -> Audit {
    let mut whole = Audit::default();
    whole.holes.extend(patch.solid.holes(chunk.rect));
    for (mesh, sheet) in lod.parts().into_iter().filter(|(mesh, _)| !mesh.triangles.is_empty()) {
        let (positions, snow): (Vec<_>, Vec<_>) =
            mesh.vertices.iter().map(|vertex| (vertex.position, vertex.snow)).unzip();
        whole.join(Audit::of(&positions, &mesh.triangles, &snow, sheet));
    }
    whole
}
