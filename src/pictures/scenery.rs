//! What there is to draw, at each frame of a clip.

use super::films;
use super::props::{ShownProps, THAWED};
use super::render::TracedScene;
use super::solid::{meshed_solid, reusable_lods, reused_solid};
use crate::base::geometry::Mesh;
use crate::parts::maps::terrain_texture;
use crate::parts::{Piece, Role};
use crate::scene::Scene;
use crate::spec::{Authored, FrameState};
use crate::terrain::level::{Chunk, Level};
use anyhow::Result;
use glam::{DVec3, Mat4};
use std::borrow::Cow;

#[derive(Clone, Copy, serde::Serialize)]
pub enum Scenery<'a> {
    Terrain(&'a Scene<'a>),
    Model(&'a Authored),
}

/// The part of a frame's state that changes the triangles.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub snow: f64,
    pub animation: Option<(usize, f64)>,
}

impl Pose {
    pub const STILL: Self = Self { snow: 1.0, animation: None };

    pub fn of(state: &FrameState) -> Self {
        Self { snow: state.snow, animation: state.animation }
    }
}

impl Scenery<'_> {
    /// Where its own coordinates start, in world space.
    pub fn origin(self) -> DVec3 {
        if let Self::Terrain(scene) = self { scene.level.offset() } else { DVec3::ZERO }
    }

    /// All of it, for pictures whose pixels are `pixel` metres wide.
    pub fn trace(self, props: &ShownProps, pose: Pose, pixel: f64) -> Result<TracedScene> {
        match self {
            Self::Model(model) => Ok(TracedScene::new(
                Mesh::default(),
                &[],
                model.under(pose.snow).pose(pose.animation),
            )),
            Self::Terrain(scene) => {
                let wanted: Vec<_> = scene.chunks.iter().map(|own| (own.chunk, pixel)).collect();
                trace_terrain(scene, &wanted, props, pose.snow, pixel)
            }
        }
    }
}

/// Some chunks of a scene, each with the width of a pixel on it. `texel` is that of their texture.
pub fn trace_terrain(
    scene: &Scene,
    wanted: &[(Chunk, f64)],
    props: &ShownProps,
    snow_factor: f64,
    texel: f64,
) -> Result<TracedScene> {
    let level = &*snowed(&scene.level, snow_factor);
    let solid = || {
        let lods = reusable_lods(level, wanted).filter(|_| snow_factor == 1.0);
        let mut ground = match &lods {
            Some(lods) => reused_solid(scene, wanted, lods)?,
            None => meshed_solid(level, wanted),
        };
        let looks = films::looks(&level.materials);
        let films = films::take(&mut ground, &looks);
        let is_written =
            level.mesh.written && lods.is_some_and(|lods| lods.iter().all(|&lod| lod == 0));
        let mut models = props.standing_on((!is_written).then_some(&ground), snow_factor);
        models.append(&films, Mat4::IDENTITY);
        for fixture in &scene.fixtures {
            let Piece { lods, placed: Some(placed), .. } = fixture.piece(level) else { continue };
            placed
                .model
                .iter()
                .for_each(|prop| models.append(&prop.model.pose(None), placed.transform()));
            let is_shown =
                |role: Role| placed.draws(role) && (!role.is_snow || snow_factor >= THAWED);
            let mut mesh = lods[0].joined(is_shown);
            models.append(&films::take(&mut mesh, &looks), placed.transform());
            ground.append(&mesh.moved(placed.transform()));
        }
        Ok(TracedScene::new(ground, &level.materials, models))
    };
    let drawn: Vec<Chunk> = wanted.iter().map(|&(chunk, _)| chunk).collect();
    match rayon::join(solid, || terrain_texture(level, &drawn, texel)) {
        (Ok(traced), Some(texture)) => Ok(traced.with_terrain_texture(texture)),
        (traced, _) => traced,
    }
}

fn snowed(level: &Level, factor: f64) -> Cow<'_, Level> {
    let mut level = Cow::Borrowed(level);
    if factor != 1.0
        && let Some(snow) = &mut level.to_mut().snow
    {
        snow.factor = factor as f32;
    }
    level
}
