//! The chunks of a bake, each with its keys.

use super::chunk::Footprint;
use crate::base::geometry::Material;
use crate::base::math::Key;
use crate::parts::maps::TextureTile;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level, MeshSettings, each_nearby};
use crate::terrain::surface::Patch;
use anyhow::Result;
use glam::IVec2;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub chunk: Chunk,
    /// The number and the columns of the tile whose textures it shares.
    pub tile: (usize, ColumnRect),
    /// Of the surface within its reach.
    pub surface: Key,
}

pub struct Tasks {
    /// Tile by tile, and in each row by row.
    pub all: Vec<Task>,
    /// In the order of the level's.
    pub structures: Vec<Key>,
    /// Of all the surface that is baked.
    pub surface: Key,
}

impl Tasks {
    pub fn of(level: &Level) -> Result<Self> {
        let chunks = level.chunks();
        let mut tiled = Vec::new();
        if level.mesh.split {
            tiled.extend(chunks.iter().map(|&chunk| (chunk, (0, chunk.rect))));
        } else {
            let tiles = level
                .mesh
                .textures
                .map_or(vec![level.mesh.chunks], |wanted| TextureTile::plan(level, &wanted));
            for (number, tile) in tiles.into_iter().enumerate() {
                let members = || chunks.iter().filter(|chunk| tile.contains(chunk.index));
                let rect = members().map(|chunk| chunk.rect).reduce(ColumnRect::union);
                tiled.extend(members().filter_map(|&chunk| Some((chunk, (number, rect?)))));
            }
        }
        let everywhere = level.surface_key();
        let task = |&(chunk, tile): &(Chunk, (usize, ColumnRect))| {
            let read = Patch::reads(Footprint::of(level, chunk, Some(tile.1)).patch);
            // The edge of a region is a rim to the chunks along it.
            let baked = level.baked_rect().clipped(read);
            let surface = Key::of((
                everywhere,
                level.key_of(read.clipped(level.terrain.lattice.rect)),
                baked,
            ));
            anyhow::Ok(Task { chunk, tile, surface })
        };
        let all = each_nearby(&tiled, |&(chunk, _)| chunk, task)?;
        let mut surfaces: Vec<_> = all.iter().map(|task| task.surface).collect();
        surfaces.sort_unstable();
        let structures = level.structures.par_iter().map(|structure| structure.key()).collect();
        Ok(Self { all, structures, surface: Key::of(surfaces) })
    }

    /// Of what sprites and views show of the level, at any depth of snow.
    pub fn scene_key(&self, level: &Level) -> Key {
        let terrain = &level.terrain;
        let baked = level.baked_rect();
        let read = Patch::reads(baked.grown(Level::PICTURE_REACH)).clipped(terrain.lattice.rect);
        // Around a region, pictures read farther than its chunks do.
        let sides = [
            ColumnRect { max: read.max.with_x(baked.min.x - 1), ..read },
            ColumnRect { max: read.max.with_y(baked.min.y - 1), ..read },
            ColumnRect { min: read.min.with_x(baked.max.x + 1), ..read },
            ColumnRect { min: read.min.with_y(baked.max.y + 1), ..read },
        ];
        let around = sides.map(|side| (!side.is_empty()).then(|| level.key_of(side)));
        let masks: Vec<_> =
            level.materials.iter().map(|Material { is_masked, .. }| is_masked).collect();
        let snow = level.snow.as_ref().map(|snow| (snow.map_peak, snow.deepest()));
        let MeshSettings { chunk_cells, sharp, chunks, textures, .. } = level.mesh;
        let mesh = (chunk_cells, sharp, chunks, textures.is_some());
        let extent = (terrain.lattice, terrain.floor, terrain.bounds, level.origin);
        Key::of((self.surface, &self.structures, around, masks, snow, mesh, extent, &level.name))
    }
}

/// Of how chunks are meshed and written, wherever they lie.
pub fn mesh_key(level: &Level) -> Key {
    let anywhere = ColumnRect::around(IVec2::ZERO, 0);
    let settings = MeshSettings {
        chunks: anywhere,
        max_triangles: None,
        collides: true,
        ..level.mesh.clone()
    };
    Key::of((&level.name, level.origin, settings))
}
