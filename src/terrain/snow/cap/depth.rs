//! Smooths the samples' snow, and stands a ball on each that reaches its depth.
//!
//! ```text
//!      .-~~~~~~~-.__
//!    (  O  O  O  o  o`-.    Balls shrink towards a rim, which rounds the lip.
//!     `#############o###    Where snow ends on a face they sink into it, which
//!      #################    leaves a smooth line.
//! ```

use super::CapSettings;
use super::samples::Sample;
use crate::base::math::{lerp, ramp};
use foldhash::HashMap;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

/// Samples are smoothed over one unit. This is the weight of a whole plane of them.
const PLANE: f32 = std::f32::consts::PI / 3.0;
/// Snow starts, and is at full depth, where these shares of the faces around have it.
const PRESENCE: [f32; 2] = [0.4, 0.95];
/// The share of the depth that is left where snow ends. Thinner snow would graze its face, raggedly.
const HEM: f32 = 0.35;
/// The share of the depth that the narrowest ledge holds.
const NARROW: f32 = 0.3;
/// Snow fills grooves and corners: it gains so many times the mean height of the snowy faces around.
const FILL: f32 = 1.5;
/// A ball's radius as a share of its depth, and in units at the least.
const RADIUS: f32 = 0.55;
const LEAST_RADIUS: f32 = 0.38;

pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
    /// The position, normal and part of the sample that it stands on.
    pub position: Vec3,
    pub normal: Vec3,
    pub part: u32,
    /// Whether that is well inside the edge of the snow.
    pub is_whole: bool,
}

/// The balls of snow that the samples carry, in the samples' order. `depth` is in units.
pub fn balls(samples: &[Sample], settings: &CapSettings, depth: f32) -> Vec<Ball> {
    let cube = |sample: &Sample| sample.position.floor().as_ivec3();
    let mut cubes = HashMap::<IVec3, Vec<(Vec3, Vec3)>>::default();
    for sample in samples {
        // Snow lies thinner across a slope than on a level.
        let thickness = 0.5 + 0.5 * sample.normal.dot(settings.sky);
        let amounts = Vec3::new(1.0, sample.snow, sample.snow * thickness) * sample.area;
        cubes.entry(cube(sample)).or_default().push((sample.position, amounts));
    }
    let ball = |sample: &Sample, around: &[(Vec3, Vec3)]| {
        let (mut sum, mut hollow) = (Vec3::ZERO, 0.0);
        for &(position, amounts) in around {
            let offset = position - sample.position;
            let nearness = 1.0 - offset.length_squared();
            if nearness > 0.0 {
                sum += amounts * (nearness * nearness);
                hollow += amounts.y * (nearness * nearness) * offset.dot(sample.normal);
            }
        }
        let [faces, snowy, thickness] = sum.to_array();
        let presence = ramp(PRESENCE[0], PRESENCE[1], snowy / faces);
        let support = NARROW + (1.0 - NARROW) * (faces / PLANE).min(1.0);
        let depth = (depth * (thickness / snowy) * support + (FILL * hollow / snowy).max(0.0))
            * lerp(HEM, 1.0, presence * (2.0 - presence));
        let radius = (RADIUS * depth).max(LEAST_RADIUS);
        let Sample { position, normal, part, .. } = *sample;
        let center = position + (normal + 0.3 * settings.sky).normalize() * (depth - radius);
        (presence > 0.0).then_some(Ball {
            center,
            radius,
            position,
            normal,
            part,
            is_whole: presence > 0.9,
        })
    };
    let runs = samples.par_chunk_by(|a, b| cube(a) == cube(b));
    runs.flat_map_iter(|run| {
        let near = (0..27)
            .filter_map(|n| cubes.get(&(cube(&run[0]) + IVec3::new(n % 3, n / 3 % 3, n / 9) - 1)));
        let around: Vec<_> = near.flatten().copied().collect();
        run.iter().filter_map(move |sample| ball(sample, &around))
    })
    .collect()
}
