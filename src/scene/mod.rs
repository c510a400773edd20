//! A level as pieces and instances, which its glTF files, its scene for Godot and its pictures all show.
//!
//! A large level's meshes do not fit in memory together, so a chunk is meshed only when it is asked for.

mod chunk;
mod colliders;
mod floors;

pub use chunk::SceneChunk;
pub use colliders::PropCollider;
pub use floors::gaps;

use crate::base::memo::{Keyed, Memory};
use crate::parts::maps::{Patchwork, overview, textures};
use crate::parts::{Fixture, TilePlace};
use crate::scatter::{Instance, Scattered, Spawn};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level, each_nearby};
use crate::terrain::surface::Patch;
use chunk::ChunkProps;
use colliders::Fitter;
use glam::Vec3;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

#[derive(serde::Serialize)]
pub struct Scene<'a> {
    /// Its share of the level: what is baked, and as much around that as pictures read.
    pub level: Keyed<Level>,
    /// Tile by tile, and in each row by row.
    pub chunks: Vec<SceneChunk<'a>>,
    pub fixtures: Vec<Fixture>,
    pub scattered: Scattered,
    /// The pictures in `maps/`, which each chunk paints as it is baked.
    pub maps: Arc<Patchwork>,
}

impl<'a> Scene<'a> {
    /// Chunks keep their meshes in the `memory`, for pictures and for the next bake.
    pub fn new(level: &'a Level, scattered: Scattered, memory: Option<&'a Memory>) -> Self {
        let mut props = BTreeMap::<[i32; 2], ChunkProps>::new();
        let mut fitter = Fitter::new(level, &scattered);
        for instance in scattered.instances().filter(|own| matches!(own.spawn, Spawn::Prop { .. }))
        {
            let own = props
                .entry(level.chunk_near(instance.position - level.offset()).into())
                .or_default();
            let place = footing(level, instance).map(|(_, place)| place);
            let number = place.map(|_| own.places.len());
            own.places.extend(place);
            own.colliders
                .extend(fitter.colliders(instance).into_iter().map(|collider| (collider, number)));
        }
        let maps = Arc::new(overview::unpainted(level));
        let chunk = |&(chunk, tile): &(Chunk, TilePlace)| {
            let props = props.get(&chunk.index.to_array()).cloned().unwrap_or_default();
            Ok::<_, Infallible>(SceneChunk::new(level, chunk, tile, props, memory, maps.clone()))
        };
        let Ok(chunks) = each_nearby(&tiled(level), |&(chunk, _)| chunk, chunk);
        Self {
            level: level.share(Patch::reads(level.baked_rect().grown(Level::PICTURE_REACH))).into(),
            chunks,
            fixtures: Fixture::all(level),
            scattered,
            maps,
        }
    }

    /// Lowers the props onto the chunks' meshes. Their points lie on the full surface, which may be higher.
    pub fn settle_props(&mut self) {
        let gaps = self.chunks.iter().map(|own| (own.chunk.index.to_array(), own.gaps().iter()));
        let mut gaps: BTreeMap<_, _> = gaps.collect();
        for instance in self.scattered.layers.iter_mut().flat_map(|layer| &mut layer.instances) {
            let gap =
                footing(&self.level, instance).and_then(|(chunk, _)| gaps.get_mut(&chunk)?.next());
            instance.drop = gap.copied().unwrap_or(0.0);
        }
    }
}

/// The chunk that a grounded prop stands on, and its place from the level's origin.
fn footing(level: &Level, instance: &Instance) -> Option<([i32; 2], Vec3)> {
    let place = instance.position - level.offset();
    let stands = instance.is_grounded && matches!(instance.spawn, Spawn::Prop { .. });
    stands.then(|| (level.chunk_near(place).into(), place.as_vec3()))
}

/// Each chunk to bake, with the tile of its textures.
fn tiled(level: &Level) -> Vec<(Chunk, TilePlace)> {
    let chunks = level.chunks();
    if level.mesh.split || !level.mesh.written {
        return chunks.into_iter().map(|chunk| (chunk, TilePlace::alone(chunk.rect))).collect();
    }
    let tiles = textures::tiles(level);
    let mut tiled = Vec::new();
    for (number, indices) in tiles.iter().enumerate() {
        let members = || chunks.iter().filter(|chunk| indices.contains(chunk.index));
        let rect = members().map(|chunk| chunk.rect).reduce(ColumnRect::union);
        let tile = rect.map(|rect| TilePlace { number, count: tiles.len(), rect });
        tiled.extend(members().filter_map(|&chunk| Some((chunk, tile?))));
    }
    tiled
}
