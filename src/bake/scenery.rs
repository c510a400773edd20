//! What there is to draw, at each frame of a clip.

use super::prop_scene::{PropScene, THAWED};
use crate::base::geometry::Mesh;
use crate::parts::{maps, mesh};
use crate::pictures::render::TracedScene;
use crate::spec::{FrameState, Subject};
use crate::terrain::level::{Body, Chunk, Level};
use std::borrow::Cow;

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

/// A scene for pictures whose pixels are `pixel` metres wide.
pub fn scene(subject: &Subject, prop_scene: &PropScene, pose: Pose, pixel: f64) -> TracedScene {
    match subject {
        Subject::Model(model) => {
            TracedScene::new(Mesh::default(), &[], model.under(pose.snow).pose(pose.animation))
        }
        Subject::Terrain(level) => {
            let level = &*snowed(level, pose.snow);
            let chunks: Vec<_> = level.chunks().into_iter().map(|chunk| (chunk, pixel)).collect();
            terrain_scene(level, &chunks, prop_scene, pose.snow, pixel)
        }
    }
}

/// A scene of some chunks, each with the width of a pixel on it. `texel` is that of their texture.
pub fn terrain_scene(
    level: &Level,
    chunks: &[(Chunk, f64)],
    prop_scene: &PropScene,
    snow_factor: f64,
    texel: f64,
) -> TracedScene {
    let solid = || {
        let mut ground = mesh::chunks_as_solid(level, chunks);
        let mut props = prop_scene.standing_on(&ground, snow_factor);
        for structure in level.baked_structures() {
            match &structure.body {
                Body::Meshed { .. } => ground.append(&structure.in_level(&structure.bare)),
                Body::Authored { model, .. } => {
                    props.append(&model.pose(None), structure.transform())
                }
            }
            if snow_factor >= THAWED {
                ground.append(&structure.in_level(&structure.snow));
            }
        }
        TracedScene::new(ground, &level.materials, props)
    };
    let drawn: Vec<Chunk> = chunks.iter().map(|&(chunk, _)| chunk).collect();
    match rayon::join(solid, || maps::terrain_texture(level, &drawn, texel)) {
        (scene, Some(terrain_texture)) => scene.with_terrain_texture(terrain_texture),
        (scene, None) => scene,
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
