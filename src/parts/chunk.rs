//! The stage that samples one chunk once, for its meshes and its pixels of the textures and maps.

use super::lod::Lod;
use super::maps::{ColumnSamples, PixelGrid, PixelPatch, PixelRegion, overview, textures};
use super::mesher::Mesher;
use super::piece::{Measured, Piece};
use crate::base::memory::ensure_memory;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level};
use crate::terrain::surface::Patch;
use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;

/// The bytes of memory that a vertex of marching cubes takes, kept as it is or simplified.
const VERTEX_BYTES: f64 = 280.0;
const SIMPLIFIED_VERTEX_BYTES: f64 = 800.0;

/// The textures that a chunk shares with others.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct TilePlace {
    /// Which of how many in its file.
    pub number: usize,
    pub count: usize,
    pub rect: ColumnRect,
}

impl TilePlace {
    /// The tile of a chunk that has textures of its own.
    pub fn alone(rect: ColumnRect) -> Self {
        Self { number: 0, count: 1, rect }
    }
}

/// All that a chunk is made from.
#[derive(Serialize)]
pub struct ChunkInput {
    /// Just the chunk's share of it.
    level: Level,
    rect: ColumnRect,
    tile: TilePlace,
}

pub struct BakedChunk {
    pub piece: Piece,
    pub measured: Measured,
    pub textures: Vec<PixelPatch>,
    pub maps: Vec<PixelPatch>,
}

/// The pixels that a chunk paints, and the columns that it samples.
struct Footprint {
    texture: Option<PixelRegion>,
    map: Option<PixelRegion>,
    /// The columns whose look and occlusion are needed.
    sampled: Option<ColumnRect>,
    patch: ColumnRect,
}

impl Footprint {
    fn of(level: &Level, rect: ColumnRect, tile: ColumnRect) -> Self {
        let lattice = &level.terrain.lattice;
        let textures = level.mesh.textures.map(|own| PixelGrid::of_textures(lattice, own.size));
        let texture = textures.and_then(|grid| grid.region(rect, tile));
        let maps = level.maps.map(|own| PixelGrid::of_maps(lattice, own.size));
        let map = maps.and_then(|grid| grid.region(rect, level.baked_rect()));
        let sampled = texture.iter().chain(&map).map(|region| region.columns);
        let sampled = sampled
            .chain(level.mesh.occludes_ground.then_some(rect))
            .reduce(ColumnRect::union)
            .map(|rect| rect.grown(1).clipped(lattice.rect));
        let meshed = level.mesh_reach(rect);
        let patch = sampled.map_or(meshed, |rect| ColumnSamples::reach(rect).union(meshed));
        Self { texture, map, sampled, patch }
    }
}

impl ChunkInput {
    pub fn new(whole: &Level, Chunk { rect, .. }: Chunk, tile: TilePlace) -> Self {
        let mut level = whole.share(Patch::reads(Footprint::of(whole, rect, tile.rect).patch));
        level.terrain.narrow(level.mesh.closed);
        level.snow.iter_mut().for_each(|snow| snow.narrow());
        level.materials = level.unmasked_materials();
        // Structures are meshed by themselves, and show here only in the maps.
        level.structures.retain(|_| level.maps.is_some());
        Self { level, rect, tile }
    }

    fn sample(&self) -> (Footprint, Patch<'_>) {
        let footprint = Footprint::of(&self.level, self.rect, self.tile.rect);
        let patch = self.level.patch(footprint.patch);
        (footprint, patch)
    }

    pub fn bake(&self) -> Result<BakedChunk> {
        let &Self { ref level, rect, .. } = self;
        let (footprint, patch) = self.sample();
        check_vertices(level, &patch, rect)?;
        let summer = patch.summer();
        let mesher = Mesher::new(level, summer.as_ref().unwrap_or(&patch), rect);
        let (mut lods, collider) = mesher.lods_and_collider();

        let (mut maps, mut textures) = Default::default();
        if let Some(samples) =
            footprint.sampled.map(|at| ColumnSamples::new(level, &patch, at, true))
        {
            maps = footprint.map.map_or(Vec::new(), |region| overview::paint(&region, &samples));
            let parts = lods.iter_mut().flat_map(|lod| &mut lod.parts);
            parts
                .filter(|_| level.mesh.occludes_ground)
                .for_each(|(_, mesh)| samples.occlude(mesh));
            if let Some(region) = footprint.texture {
                let mut samples =
                    summer.as_ref().map(|summer| samples.on(summer)).unwrap_or(samples);
                samples.hand_over_occlusion();
                let solids: Vec<_> = lods.iter().map(Lod::solid).collect();
                textures = textures::paint(rect, &region, &samples, &solids);
            }
        }

        let holes = patch.solid.holes(rect);
        let piece = Piece { lods: lods.into(), collider, holes, placed: None };
        let measured = piece.measure(|ends| {
            is_on_rim(level, ends) || (holes.is_some() && is_at_hole(&patch, ends[0]))
        });
        Ok(BakedChunk { piece, measured, textures, maps })
    }

    /// Just its pixels of the maps.
    pub fn maps(&self) -> Vec<PixelPatch> {
        let (Footprint { map: Some(region), sampled: Some(rect), .. }, patch) = self.sample()
        else {
            return Vec::new();
        };
        overview::paint(&region, &ColumnSamples::new(&self.level, &patch, rect, true))
    }
}

/// Refuses a chunk that is too large to mesh. Its signs give that away before any vertex is made.
pub fn check_vertices(level: &Level, patch: &Patch, rect: ColumnRect) -> Result<()> {
    let is_full = level.mesh.max_error == 0.0;
    if patch.solid.is_plain() && !is_full {
        return Ok(());
    }
    let vertices = patch.signs.crossed_edges(rect, |at| is_full || !patch.tops[at].is_open) as f64;
    let each = if is_full { VERTEX_BYTES } else { SIMPLIFIED_VERTEX_BYTES };
    ensure_memory(
        vertices * each * rayon::current_num_threads() as f64,
        &format!("a chunk of {vertices} vertices"),
        "raise mesh.cell_size, or lower mesh.chunk_cells or --jobs",
    )
}

fn is_on_rim(level: &Level, [from, to]: [Vec3; 2]) -> bool {
    let sides = level.terrain.lattice.corners(level.baked_rect()).map(|corner| corner.as_vec2());
    sides.iter().any(|&side| (from.xz().cmpeq(side) & to.xz().cmpeq(side)).any())
}

fn is_at_hole(patch: &Patch, p: Vec3) -> bool {
    let near = ColumnRect::around(patch.lattice().column_near(p.as_dvec3()), 1);
    near.clipped(patch.solid.rect()).columns().any(|at| !patch.solid.ground[at].exists())
}
