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

/// Sets each sample's snow, and drops those inside the model, which would count as bare ground. `cover` is
/// whatever else stands in the snow's way.
pub fn expose(samples: &mut Vec<Sample>, model: &Bvh, cover: &Bvh, sky: Vec3) {
    let (across, along) = sky.any_orthonormal_pair();
    let cone: Vec<RayDirection> = (0..RAYS)
        .map(|ray| {
            let turn = sunflower(ray).as_vec2();
            let (lean, rise) = sin_cos(DRIFT * ((ray as f64 + 0.5) / RAYS as f64).sqrt());
            RayDirection::new(sky * rise as f32 + (across * turn.x + along * turn.y) * lean as f32)
        })
        .collect();
    let straight = RayDirection::new(sky);
    let exposed = |&sample: &Sample| {
        let origin = sample.position + sample.normal * CLEARANCE;
        let roof = model.nearest(origin, &straight);
        if roof.is_none() && !cover.blocks(origin, &straight) {
            return Some(Sample { snow: 1.0, ..sample });
        }
        let open = cone.iter().filter(|ray| {
            ray.unit.dot(sample.normal) > 0.0
                && !model.blocks(origin, ray)
                && !cover.blocks(origin, ray)
        });
        let snow = (GAIN * open.count() as f32 / RAYS as f32).min(1.0);
        (snow > 0.0 || roof.is_none_or(|roof| roof.distance * sample.normal.dot(sky) > BURIED))
            .then_some(Sample { snow, ..sample })
    };
    *samples = samples.par_iter().filter_map(exposed).collect();
}
