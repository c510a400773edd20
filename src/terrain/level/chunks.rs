//! How a level is divided into chunks.

use super::{Level, Structure};
use crate::base::memo::Keyed;
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::{Patch, occlusion};
use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;

/// A square of cells at full height. It shares its outer columns with its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Chunk {
    /// X and Z, counted in chunks from the origin.
    pub index: IVec2,
    pub rect: ColumnRect,
}

/// Works through items in parallel, and returns the results in their order. Each is a task of its own, since a
/// chunk with caves may take twenty times as long as the next. They are taken along a Z-order curve of their
/// chunks, so that few tiles of a large map are needed at once.
pub fn each_nearby<T: Sync, R: Send, E: Send>(
    items: &[T],
    chunk: impl Fn(&T) -> Chunk,
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    if let [only] = items {
        return Ok(vec![work(only)?]);
    }
    let spread = |index: i32| {
        (0..32).fold(0u64, |bits, bit| bits | u64::from(index as u32 >> bit & 1) << (2 * bit))
    };
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|&number| {
        let index = chunk(&items[number]).index;
        spread(index.x) | spread(index.y) << 1
    });
    let results = order.into_iter().par_bridge().map(|number| Ok((number, work(&items[number])?)));
    let mut results = results.collect::<Result<Vec<_>, E>>()?;
    results.sort_unstable_by_key(|&(number, _)| number);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

impl Level {
    /// The most columns by which a chunk's pixels of a map can reach outside it.
    pub const MAP_REACH: i32 = 128;
    /// [`Self::MAP_REACH`], widened by the columns that those pixels average.
    pub const PICTURE_REACH: i32 = Self::MAP_REACH * 3 / 2 + 2;

    /// The chunks to bake, row by row from the north-west. Those far from any solid are left out.
    pub fn chunks(&self) -> Vec<Chunk> {
        let mut indices: Vec<IVec2> =
            self.occupied().into_iter().flat_map(ColumnRect::columns).collect();
        indices.sort_unstable_by_key(|index| (index.y, index.x));
        indices.into_iter().map(|index| self.chunk(index)).collect()
    }

    pub fn chunk_count(&self) -> usize {
        self.occupied().iter().map(|block| block.width() * block.height()).sum()
    }

    /// Blocks of chunk indices that between them hold every solid.
    fn occupied(&self) -> Vec<ColumnRect> {
        let margin = if self.maps.is_some() { 2 * Self::MAP_REACH } else { 1 };
        let columns = |block: ColumnRect| {
            self.chunk(block.min).rect.union(self.chunk(block.max).rect).grown(margin)
        };
        self.terrain.occupied(self.mesh.chunks, &columns)
    }

    /// The solid and its snow, sampled on `rect` and one column around it.
    pub fn patch(&self, rect: ColumnRect) -> Patch<'_> {
        Patch::new(&self.terrain, self.snow.as_ref(), rect)
    }

    /// The column nearest to a place in the world. The error carries on from the place's name.
    pub fn column_at(&self, place: DVec2) -> Result<IVec2> {
        let lattice = &self.terrain.lattice;
        let [min, max] = lattice.corners(lattice.rect).map(|corner| self.origin + corner);
        ensure!(
            place.cmpge(min).all() && place.cmple(max).all(),
            "is outside the level, where X runs from {} to {} and Z from {} to {}; move it inside",
            min.x,
            max.x,
            min.y,
            max.y
        );
        let place = place - self.origin;
        Ok(lattice.column_near(DVec3::new(place.x, 0.0, place.y)))
    }

    /// The columns that a patch must hold to mesh `rect`, with the occlusion of its caves and shapes, and the snow
    /// that its fringe and banks depend on.
    pub fn mesh_reach(&self, rect: ColumnRect) -> ColumnRect {
        let occlusion = if self.terrain.is_edited(rect) { occlusion::REACH } else { 0 };
        self.snow_reach(rect).union(rect.grown(occlusion))
    }

    /// The same without the occlusion.
    pub fn snow_reach(&self, rect: ColumnRect) -> ColumnRect {
        rect.grown(
            self.snow.as_ref().map_or(0, |snow| snow.dressing_reach(self.terrain.lattice.cell)),
        )
    }

    fn chunk(&self, index: IVec2) -> Chunk {
        let rect = ColumnRect {
            min: index * self.mesh.chunk_cells,
            max: (index + 1) * self.mesh.chunk_cells,
        };
        Chunk { index, rect: rect.clipped(self.terrain.lattice.rect) }
    }

    /// The index of the chunk that holds a cell.
    pub fn chunk_of(&self, cell: IVec2) -> IVec2 {
        cell.div_euclid(IVec2::splat(self.mesh.chunk_cells))
    }

    /// The index of the chunk whose cell is nearest to a point.
    pub fn chunk_near(&self, p: DVec3) -> IVec2 {
        self.chunk_of(self.terrain.lattice.columns_around(p)[0].0)
    }

    /// Whether what stands at a point is baked with these chunks. Each point is in exactly one region.
    pub fn bakes(&self, p: DVec3) -> bool {
        self.mesh.chunks.contains(self.chunk_near(p))
    }

    pub fn baked_structures(&self) -> impl Iterator<Item = &Keyed<Structure>> {
        self.structures.iter().filter(|structure| self.bakes(structure.position.as_dvec3()))
    }

    /// The columns that the tips of creases must stay within, if creases are kept.
    pub fn sharp_within(&self) -> Option<ColumnRect> {
        self.mesh.sharp.then(|| self.baked_rect())
    }

    /// The corners of the part of the baked region that is played in.
    pub fn play_corners(&self) -> [DVec2; 2] {
        let [min, max] = self.terrain.lattice.corners(self.baked_rect());
        self.mesh
            .play_area
            .map_or([min, max], |area| area.corners.map(|corner| corner.clamp(min, max)))
    }

    /// The columns of all the chunks to bake.
    pub fn baked_rect(&self) -> ColumnRect {
        self.chunk(self.mesh.chunks.min).rect.union(self.chunk(self.mesh.chunks.max).rect)
    }
}

#[cfg(test)]
impl Level {
    /// A seeded random level, at full detail.
    pub fn random(number: u64, chunk_cells: i32) -> Self {
        let (terrain, snow) = crate::terrain::snow::samples::random_snowy_terrain(number);
        let mut materials = super::built_in_materials();
        for color in [glam::Vec3::X, glam::Vec3::Z] {
            materials.push(crate::base::geometry::Material { color, ..materials[1].clone() });
        }
        let seed = crate::base::math::Seed::new(0);
        Self { snow: Some(snow), ..Self::plain(terrain, materials, seed, chunk_cells) }
    }
}
