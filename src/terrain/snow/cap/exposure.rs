//! How much of the snowfall reaches each sample. Flakes drift a little, so some lie on sills and lower
//! branches.

use super::samples::Sample;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::math::{sin_cos, sunflower};
use glam::Vec3;
use rayon::prelude::*;

const RAYS: usize = 24;
/// Degrees from the fall within which flakes drift.
const DRIFT: f64 = 28.0;
/// Just under the edge of a roof half of the rays get out, and the snow there is nearly whole.
const GAIN: f32 = 1.7;
/// Units off its face at which a ray starts.
const CLEARANCE: f32 = 0.02;
/// A sample with no sky and a face this many units over it is inside the model.
const BURIED: f32 = 1.2;

/// The ways from which snow comes.
pub struct Fall {
    straight: RayDirection,
    cone: Vec<RayDirection>,
}

impl Fall {
    pub fn new(sky: Vec3) -> Self {
        let (across, along) = sky.any_orthonormal_pair();
        let ray = |number: usize| {
            let turn = sunflower(number).as_vec2();
            let (lean, rise) = sin_cos(DRIFT * ((number as f64 + 0.5) / RAYS as f64).sqrt());
            RayDirection::new(sky * rise as f32 + (across * turn.x + along * turn.y) * lean as f32)
        };
        Self { straight: RayDirection::new(sky), cone: (0..RAYS).map(ray).collect() }
    }

    /// The share of it that gets past some `obstacles` to a point just off a face.
    pub fn reaching(&self, origin: Vec3, normal: Vec3, obstacles: &[&Bvh]) -> f32 {
        let is_open = |ray: &RayDirection| !obstacles.iter().any(|bvh| bvh.blocks(origin, ray));
        if is_open(&self.straight) {
            return 1.0;
        }
        let open = self.cone.iter().filter(|ray| ray.unit.dot(normal) > 0.0 && is_open(ray));
        (GAIN * open.count() as f32 / RAYS as f32).min(1.0)
    }
}

/// Sets each sample's snow, and drops those inside the model, which would count as bare ground. `cover` is
/// whatever else stands in the snow's way.
pub fn expose(samples: &mut Vec<Sample>, model: &Bvh, cover: &Bvh, sky: Vec3) {
    let fall = Fall::new(sky);
    let exposed = |&sample: &Sample| {
        let origin = sample.position + sample.normal * CLEARANCE;
        let snow = fall.reaching(origin, sample.normal, &[model, cover]);
        let is_buried = snow == 0.0
            && model
                .nearest(origin, &fall.straight)
                .is_some_and(|roof| roof.distance * sample.normal.dot(sky) <= BURIED);
        (!is_buried).then_some(Sample { snow, ..sample })
    };
    *samples = samples.par_iter().filter_map(exposed).collect();
}
