//! Which samples keep their snow, where not all can.

use super::CapSettings;
use super::samples::Sample;
use crate::base::math::noise;
use glam::Vec3;
use std::collections::BTreeMap;

/// Units across a wave in the hem of snow on a steep face, and across a patch.
const WAVE: f32 = 2.2;
const PATCH: f32 = 4.0;
/// The height of those waves, in units, and at most as a share of the face's height.
const HEM: f32 = 2.0;
const HEM_SHARE: f32 = 0.35;
/// However tall a face is, snow clings to no more than so many units of it at the slope where half would stay.
const BAND: f32 = 2.0;

/// No patch opens where a sample `is_fixed`.
pub fn draw_back(samples: &mut [Sample], settings: &CapSettings, is_fixed: impl Fn(Vec3) -> bool) {
    let waves = |p: Vec3, width: f32| noise::solid(settings.seed, (p / width).as_dvec3());
    // A steep face sheds from its lower edge up. Thinning all of it would leave a pine a white cone.
    let mut runs = BTreeMap::<u32, Vec<&mut Sample>>::new();
    for sample in samples.iter_mut().filter(|sample| sample.snow > 0.0) {
        if let Some(run) = sample.steep_run {
            runs.entry(run).or_default().push(sample);
        }
    }
    for run in runs.into_values() {
        let heights = || run.iter().map(|sample| sample.position.y);
        let height = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
        let hem = HEM.min(HEM_SHARE * height);
        let rank = |p: Vec3| p.y + hem * waves(p.with_y(0.3 * p.y), WAVE);
        let area: f32 = run.iter().map(|sample| sample.area).sum();
        let kept =
            run.iter().map(|sample| settings.kept_on(sample.normal) * sample.area).sum::<f32>()
                / area;
        keep_highest(
            run,
            rank,
            kept.min(BAND * kept / ((1.0 - kept) * height).max(f32::MIN_POSITIVE)),
        );
    }
    if settings.cover < 1.0 {
        let snowy = samples
            .iter_mut()
            .filter(|sample| sample.snow > 0.0 && !is_fixed(sample.position))
            .collect();
        keep_highest(snowy, |p| waves(p, PATCH), settings.cover);
    }
}

/// Bares each sample that is not within a `share` of the area, counted from the highest `rank`.
fn keep_highest(samples: Vec<&mut Sample>, rank: impl Fn(Vec3) -> f32, share: f32) {
    let mut ranked: Vec<_> =
        samples.into_iter().map(|sample| (rank(sample.position), sample)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let weight = |sample: &Sample| f64::from(sample.area * sample.snow);
    let total: f64 = ranked.iter().map(|(_, sample)| weight(sample)).sum();
    let mut before = 0.0;
    for (_, sample) in ranked {
        let is_kept = before < total * f64::from(share);
        before += weight(sample);
        if !is_kept {
            sample.snow = 0.0;
        }
    }
}
