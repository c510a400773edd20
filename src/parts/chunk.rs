//! The stage that samples one chunk once, for its meshes and its pixels of the textures and maps.

use super::lod::Lod;
use super::maps::{ColumnSamples, PixelGrid, PixelPatch, PixelRegion, overview, textures};
use super::mesher::Mesher;
use super::piece::{Measured, Piece};
use crate::base::geometry::Material;
use crate::base::memo::Key;
use crate::base::memory::ensure_memory;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level};
use crate::terrain::surface::Patch;
use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use std::sync::Arc;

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
pub struct ChunkInput {
    site: Site,
    materials: Vec<Material>,
}

/// All that its meshes are made from.
#[derive(Serialize)]
struct Site {
    /// Just the chunk's share of it, unpainted.
    level: Level,
    rect: ColumnRect,
    tile: TilePlace,
}

/// A chunk's meshes, still to be painted.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChunkMeshes {
    pub piece: Piece,
    pub measured: Measured,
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
        // Structures are meshed by themselves, and show here only in the maps.
        level.structures.retain(|_| level.maps.is_some());
        let materials = level.unmasked_materials();
        Self { site: Site { level: level.unpainted(), rect, tile }, materials }
    }

    /// The key of its meshes, and that of all that is made of it.
    pub fn keys(&self) -> [Key; 2] {
        let meshes = Key::of(&self.site);
        [meshes, Key::of(&(meshes, &self.materials))]
    }

    fn painted(&self) -> Level {
        Level { materials: self.materials.clone(), ..self.site.level.clone() }
    }

    /// It makes its meshes unless they are `known`, and shows new ones to `keep`.
    pub fn bake(
        &self,
        known: Option<Arc<ChunkMeshes>>,
        keep: impl FnOnce(&Arc<ChunkMeshes>),
    ) -> Result<BakedChunk> {
        let (site, level) = (&self.site, &self.painted());
        let footprint = Footprint::of(level, site.rect, site.tile.rect);
        let patch = LazyCell::new(|| site.level.patch(footprint.patch));
        let summer = LazyCell::new(|| patch.summer());
        let needs_columns =
            known.is_none() || footprint.map.is_some() || footprint.texture.is_some();
        let columns = footprint.sampled.filter(|_| needs_columns);
        let samples = columns.map(|at| ColumnSamples::new(level, &patch, at, true));
        let made =
            || site.mesh(&patch, summer.as_ref(), samples.as_ref()).map(Arc::new).inspect(keep);
        let ChunkMeshes { piece, measured } = Arc::unwrap_or_clone(known.map_or_else(made, Ok)?);

        let (mut maps, mut textures) = Default::default();
        if let Some(samples) = samples {
            maps = footprint
                .map
                .as_ref()
                .map_or(Vec::new(), |region| overview::paint(region, &samples));
            if let Some(region) = &footprint.texture {
                let mut samples =
                    summer.as_ref().map(|summer| samples.on(summer)).unwrap_or(samples);
                samples.hand_over_occlusion();
                let solids: Vec<_> = piece.lods.iter().map(Lod::solid).collect();
                textures = textures::paint(site.rect, region, &samples, &solids);
            }
        }
        Ok(BakedChunk { piece: piece.painted(level), measured, textures, maps })
    }

    /// Just its pixels of the maps.
    pub fn maps(&self) -> Vec<PixelPatch> {
        let level = &self.painted();
        let footprint = Footprint::of(level, self.site.rect, self.site.tile.rect);
        let Footprint { map: Some(region), sampled: Some(rect), patch, .. } = footprint else {
            return Vec::new();
        };
        overview::paint(&region, &ColumnSamples::new(level, &level.patch(patch), rect, true))
    }
}

impl Site {
    /// Of the `samples`, it reads only the sky.
    fn mesh(
        &self,
        patch: &Patch,
        summer: Option<&Patch>,
        samples: Option<&ColumnSamples>,
    ) -> Result<ChunkMeshes> {
        let &Self { ref level, rect, .. } = self;
        check_vertices(level, patch, rect)?;
        let (mut lods, collider) =
            Mesher::new(level, summer.unwrap_or(patch), rect).lods_and_collider();
        if let Some(samples) = samples.filter(|_| level.mesh.occludes_ground) {
            lods.iter_mut()
                .flat_map(|lod| &mut lod.parts)
                .for_each(|(_, mesh)| samples.occlude(mesh));
        }
        let holes = patch.solid.holes(rect);
        let piece = Piece { lods, collider, holes, placed: None };
        let measured = piece.measure(|ends| {
            is_on_rim(level, ends) || (holes.is_some() && is_at_hole(patch, ends[0]))
        });
        Ok(ChunkMeshes { piece, measured })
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
