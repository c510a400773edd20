//! What the chunks of one bake share.

use super::chunk::{self, Measured};
use super::ground_snap::GroundSnap;
use super::ledger::Ledger;
use super::maps::Maps;
use super::mesh_files::EncodedTile;
use super::progress::Stages;
use super::tasks::Task;
use crate::base::math::Key;
use crate::export::paths::Output;
use crate::parts::maps::TextureTile;
use crate::terrain::level::Level;
use crate::write::gltf::{EncodedChunk, TilingImages};
use anyhow::Result;

pub struct Baker<'a> {
    pub level: &'a Level,
    pub stages: &'a Stages<'a>,
    pub ledger: &'a Ledger<'a>,
    pub maps: Option<&'a Maps>,
    pub tilings: &'a TilingImages,
    pub ground_snap: &'a GroundSnap,
    /// Of how chunks are meshed and written.
    pub mesh_key: Key,
}

pub struct Done {
    pub measured: Measured,
    pub is_kept: bool,
}

impl<'a> Baker<'a> {
    /// Of a chunk's meshes and its part of the textures.
    pub fn key(&self, task: &Task) -> Key {
        Key::of((self.mesh_key, task))
    }

    pub fn blank_tile(&self, task: &Task) -> Option<TextureTile<'a>> {
        self.level.mesh.textures.map(|wanted| TextureTile::new(self.level, &wanted, task.tile.1))
    }

    pub fn bake(
        &self,
        task: &Task,
        tile: Option<&TextureTile>,
    ) -> Result<(Done, Vec<EncodedChunk>)> {
        let overview = self.maps.filter(|maps| maps.lacks(task)).map(|maps| &maps.overview);
        let tile = tile.map(|tile| (task.tile.0, tile));
        let (measured, meshes) =
            chunk::bake(self.level, task.chunk, tile, overview, Some(self.ground_snap))?;
        self.stages.step();
        Ok((Done { measured, is_kept: false }, meshes))
    }

    /// Its meshes stand, but the maps may still need it.
    pub fn keep(&self, task: &Task, measured: Measured) -> Done {
        if let Some(maps) = self.maps.filter(|maps| maps.lacks(task)) {
            chunk::paint(self.level, task.chunk, task.tile.1, &maps.overview);
        }
        self.stages.step();
        Done { measured, is_kept: true }
    }

    /// `None` if none of the `meshes` uses the tile.
    pub fn encode<'m>(
        &self,
        tile: Option<TextureTile>,
        number: usize,
        textures: Vec<Output<'static>>,
        mut meshes: impl Iterator<Item = &'m EncodedChunk>,
    ) -> Result<Option<EncodedTile>> {
        let used = tile.filter(|_| meshes.any(EncodedChunk::is_textured));
        used.map(|tile| EncodedTile::new(&self.level.name, number, textures, &tile.finish()))
            .transpose()
    }
}
