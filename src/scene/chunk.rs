//! A chunk that is baked when it is asked for. It holds what later stages will want of the result.

use super::colliders::PropCollider;
use super::floors;
use crate::base::geometry::Mesh;
use crate::base::memo::{Key, Memo, Memory};
use crate::parts::maps::Patchwork;
use crate::parts::{BakedChunk, ChunkInput, ChunkMeshes, Lod, TilePlace};
use crate::terrain::level::{Chunk, Level};
use anyhow::Result;
use glam::Vec3;
use serde::{Serialize, Serializer};
use std::sync::{Arc, OnceLock};

/// The tangent of the steepest slope on which a prop follows the mesh's whole error downward.
const STEEPEST: f64 = 8.0;

/// The props in a chunk.
#[derive(Clone, Default)]
pub struct ChunkProps {
    /// Of those that stand on its ground.
    pub(super) places: Vec<Vec3>,
    /// Each with the number of its prop among those, if it is one.
    pub colliders: Vec<(PropCollider, Option<usize>)>,
}

/// All that it gives a stage is made from its [`ChunkInput`], so in that stage's input it counts as the key of
/// that. Inputs are made again when they are needed, because those of a large level would fill the memory.
pub struct SceneChunk<'a> {
    pub chunk: Chunk,
    pub tile: TilePlace,
    pub key: Key,
    level: &'a Level,
    pub props: ChunkProps,
    /// How far each of those that stand on it hangs over its mesh.
    gaps: OnceLock<Vec<f32>>,
    /// Where its meshes are kept, if anywhere, and their key.
    memory: Option<&'a Memory>,
    mesh_key: Key,
    /// Set once it has been baked, to whether it was meshed for that.
    baked: OnceLock<bool>,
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
        props: ChunkProps,
        memory: Option<&'a Memory>,
        maps: Arc<Patchwork>,
    ) -> Self {
        let [mesh_key, key] = ChunkInput::new(level, chunk, tile).keys();
        let (gaps, baked) = Default::default();
        Self { chunk, tile, key, level, props, gaps, memory, mesh_key, baked, maps }
    }

    fn input(&self) -> ChunkInput {
        ChunkInput::new(self.level, self.chunk, self.tile)
    }

    /// Its meshes, if they are known. They are then kept for the next bake too.
    pub fn known(&self) -> Option<Arc<ChunkMeshes>> {
        self.memory?.recall(self.mesh_key).inspect(|meshes| self.keep(meshes))
    }

    fn keep(&self, meshes: &Arc<ChunkMeshes>) {
        self.memory.iter().for_each(|memory| memory.keep(self.mesh_key, meshes));
    }

    /// Its pixels of the maps go onto the scene's.
    pub fn bake(&self) -> Result<BakedChunk> {
        let known = self.known();
        self.baked.get_or_init(|| known.is_none());
        let mut baked = self.input().bake(known, |meshes| self.keep(meshes))?;
        self.find_gaps(|| Ok(baked.piece.floors()))?;
        self.maps.paint(std::mem::take(&mut baked.maps));
        Ok(baked)
    }

    pub fn was_baked(&self) -> bool {
        self.baked.get().is_some()
    }

    pub fn was_meshed(&self) -> bool {
        self.baked.get() == Some(&true)
    }

    pub fn lod(&self, lod: usize) -> Result<Lod> {
        match self.known() {
            Some(meshes) => Ok(meshes.piece.lods[lod].clone().painted(self.level)),
            None => Ok(self.bake()?.piece.lods.swap_remove(lod)),
        }
    }

    pub fn paint_maps(&self) {
        if !self.was_baked() {
            self.maps.paint(self.input().maps());
        }
    }

    /// Whether props stand on a mesh of it that is written, and are still to be measured against that.
    pub fn lacks_gaps(&self) -> bool {
        self.level.mesh.written && !self.props.places.is_empty() && self.gaps.get().is_none()
    }

    /// `floors` gives the parts of LOD 0 that props stand on.
    pub fn find_gaps(&self, floors: impl FnOnce() -> Result<Mesh>) -> Result<()> {
        if self.lacks_gaps() {
            let terrain = &self.level.terrain;
            // Where a ledge ends, the mesh may lack it.
            let bed = terrain.cliffs().map_or(0.0, |cliffs| cliffs.beds.thickness[1]);
            let reach = terrain.lattice.cell + STEEPEST * self.level.mesh.max_error + bed;
            let gaps = floors::gaps(&floors()?, &self.props.places, reach as f32);
            self.gaps.get_or_init(|| gaps);
        }
        Ok(())
    }

    /// The colliders of its props, lowered as those are. It needs its gaps.
    pub fn colliders(&self) -> Vec<PropCollider> {
        let lowered = |(own, number): &(PropCollider, Option<usize>)| {
            let gap = number.and_then(|number| self.gaps().get(number)).unwrap_or(&0.0);
            PropCollider { position: own.position - Vec3::Y * *gap, ..own.clone() }
        };
        self.props.colliders.iter().map(lowered).collect()
    }

    pub(super) fn gaps(&self) -> &[f32] {
        self.gaps.get().map_or(&[], Vec::as_slice)
    }
}
