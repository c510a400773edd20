//! Stages run on their own, for `make bench` to time. Not part of the stable interface.

use crate::base::memo::Memory;
use crate::parts::lods;
use crate::recipe::{Input, Recipe};
use crate::spec::Subject;
use crate::store::Disk;
use crate::terrain::level::{Chunk, Level};
use crate::terrain::snow::reference::PlainSnow;
use crate::world;
use anyhow::{Result, anyhow};
use isomesh::marching_cubes::MarchingCubes;
use isomesh::{MeshBuffer, RuntimeShape3};
use rayon::prelude::*;
use std::path::Path;

/// A level in memory.
pub struct Loaded(Level);

impl Loaded {
    /// Reads a recipe and its files.
    pub fn new(recipe: &Path) -> Result<Self> {
        let files = Disk::default();
        let recipe = Recipe::assemble(&Input::Recipe(recipe.into()), None, &[], &files)?;
        match recipe.lower(&files, |spec| world::build(spec, &Memory::default()))?.subject {
            Subject::Terrain(world) => Ok(Self(world.level)),
            Subject::Model(_) => Err(anyhow!("a model is not meshed")),
        }
    }

    /// Evaluates and meshes every chunk as a bake does, and counts the triangles.
    pub fn mesh(&self) -> usize {
        let Self(level) = self;
        let count = |&chunk: &Chunk| lods(level, chunk.rect)[0].triangle_count();
        level.chunks().par_iter().map(count).sum()
    }

    /// Prepares the same work for isomesh on the reference field, over `cells_high` cells from Y = 0.
    /// Finding the column tops is left out of it, in the reference's favour.
    pub fn dense(&self, cells_high: u32) -> Result<impl Fn() -> Result<usize>> {
        let Self(level) = self;
        let snow = level.snow.as_ref().ok_or_else(|| anyhow!("the level has no snow"))?;
        let field = PlainSnow::new(&level.terrain, snow).into_field()?;
        Ok(move || {
            let mut extractor = MarchingCubes::new();
            let mut mesh = MeshBuffer::<f64>::new();
            let count = |Chunk { rect, .. }| {
                mesh.reset();
                let shape = RuntimeShape3::new([
                    rect.width() as u32,
                    cells_high + 1,
                    rect.height() as u32,
                ])?;
                extractor.extract(
                    &field,
                    &shape,
                    [rect.min.x.into(), 0.0, rect.min.y.into()],
                    1.0,
                    &mut mesh,
                )?;
                Ok(mesh.triangle_count())
            };
            level
                .chunks()
                .into_iter()
                .map(count)
                .sum::<isomesh::Result<usize>>()
                .map_err(|error| anyhow!("{error}"))
        })
    }
}
