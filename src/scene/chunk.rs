//! A chunk that is baked when it is asked for. It holds what later stages will want of the result.

use super::floors::Floors;
use crate::base::geometry::Mesh;
use crate::base::memo::Key;
use crate::parts::maps::Patchwork;
use crate::parts::{BakedChunk, ChunkInput, Lod, TilePlace};
use crate::terrain::level::{Chunk, Level};
use anyhow::Result;
use glam::Vec3;
use serde::{Serialize, Serializer};
use std::sync::{Arc, OnceLock};

/// The tangent of the steepest slope on which a prop follows the mesh's whole error downward.
const STEEPEST: f64 = 8.0;

/// All that it gives a stage is made from its [`ChunkInput`], so in that stage's input it counts as the key of
/// that. Inputs are made again when they are needed, because those of a large level would fill the memory.
pub struct SceneChunk<'a> {
    pub chunk: Chunk,
    pub tile: TilePlace,
    pub key: Key,
    level: &'a Level,
    /// The places of the props that stand on it, and how far each hangs over its mesh.
    props: Vec<Vec3>,
    gaps: OnceLock<Vec<f32>>,
    holds_meshes: bool,
    /// Set once it has been baked.
    held: OnceLock<Option<Arc<[Lod]>>>,
    maps: Arc<Patchwork>,
}

impl Serialize for SceneChunk<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.key.serialize(out)
    }
}

impl<'a> SceneChunk<'a> {
    pub(super) fn new(
        level: &'a Level,
        chunk: Chunk,
        tile: TilePlace,
        props: Vec<Vec3>,
        holds_meshes: bool,
        maps: Arc<Patchwork>,
    ) -> Self {
        let key = Key::of(&ChunkInput::new(level, chunk, tile));
        let (gaps, held) = Default::default();
        Self { chunk, tile, key, level, props, gaps, holds_meshes, held, maps }
    }

    fn input(&self) -> ChunkInput {
        ChunkInput::new(self.level, self.chunk, self.tile)
    }

    /// Its pixels of the maps go onto the scene's.
    pub fn bake(&self) -> Result<BakedChunk> {
        let mut baked = self.input().bake()?;
        let lods = &baked.piece.lods;
        self.find_gaps(|| Ok(lods[0].joined(|role| role.is_floor)))?;
        self.held.get_or_init(|| self.holds_meshes.then(|| lods.clone()));
        self.maps.paint(std::mem::take(&mut baked.maps));
        Ok(baked)
    }

    pub fn was_baked(&self) -> bool {
        self.held.get().is_some()
    }

    pub fn lods(&self) -> Result<Arc<[Lod]>> {
        let held = self.held.get().cloned().flatten();
        held.map_or_else(|| Ok(self.bake()?.piece.lods), Ok)
    }

    pub fn paint_maps(&self) {
        if !self.was_baked() {
            self.maps.paint(self.input().maps());
        }
    }

    /// Whether props stand on a mesh of it that is written, and are still to be measured against that.
    pub fn lacks_gaps(&self) -> bool {
        self.level.mesh.written && !self.props.is_empty() && self.gaps.get().is_none()
    }

    /// `floors` gives the parts of LOD 0 that props stand on.
    pub fn find_gaps(&self, floors: impl FnOnce() -> Result<Mesh>) -> Result<()> {
        if self.lacks_gaps() {
            let reach = self.level.terrain.lattice.cell + STEEPEST * self.level.mesh.max_error;
            let mesh = floors()?;
            let floors = Floors::of(&mesh);
            let gaps = self.props.iter().map(|&place| floors.gap(place, reach as f32)).collect();
            self.gaps.get_or_init(|| gaps);
        }
        Ok(())
    }

    pub(super) fn gaps(&self) -> &[f32] {
        self.gaps.get().map_or(&[], Vec::as_slice)
    }
}
