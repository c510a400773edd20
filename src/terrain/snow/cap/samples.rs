//! Evenly spaced points on the faces that could hold snow.

use super::CapSettings;
use crate::base::geometry::{Mesh, components, triangle, weld};
use glam::Vec3;
use rayon::prelude::*;

/// Units between samples.
const SPACING: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Vec3,
    /// On the side of its face that looks to the sky.
    pub normal: Vec3,
    pub area: f32,
    pub part: u32,
    /// Names the run of joined faces that it is on, if those are steep enough to shed.
    pub steep_run: Option<u32>,
    /// The share of the full snowfall that it has.
    pub snow: f32,
}

/// Spreads samples over the faces that keep snow, sorted by part and then by unit cube. `owners` holds each triangle's part.
pub fn spread(model: &Mesh, owners: &[u32], settings: &CapSettings) -> Vec<Sample> {
    let kept = |triangle: [u32; 3]| settings.kept_on(model.vertices[triangle[0] as usize].normal);
    let is_steep = |&triangle: &[u32; 3]| kept(triangle) > 0.0 && kept(triangle) < 1.0;
    let welded = weld(&model.vertices.iter().map(|vertex| vertex.position).collect::<Vec<_>>());
    let steep = model.triangles.iter().copied().filter(is_steep);
    let runs = components(
        welded.len(),
        steep.map(|triangle| triangle.map(|index| welded[index as usize])),
    );

    let on_triangle = |(&triangle, &part): (&[u32; 3], &u32)| {
        let corners @ [a, b, c] = model.corners(triangle);
        let normal = model.vertices[triangle[0] as usize].normal;
        let area = triangle::cross(corners).length() / 2.0;
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let wanted = (4.0 * area / (SPACING * SPACING)).max(longest / SPACING).ceil();
        let count = if area > 0.0 && kept(triangle) > 0.0 { wanted as u32 } else { 0 };
        let sample = Sample {
            position: a,
            normal: if normal.dot(settings.sky) < 0.0 { -normal } else { normal },
            area: area / wanted,
            part,
            steep_run: is_steep(&triangle).then(|| runs[welded[triangle[0] as usize] as usize]),
            snow: 0.0,
        };
        triangle::spread(corners, count).map(move |position| Sample { position, ..sample })
    };
    let mut dense: Vec<Sample> =
        model.triangles.par_iter().zip(owners).flat_map_iter(on_triangle).collect();

    // Merging the points of each small cube evens out large, small and thin triangles.
    let cube = |sample: &Sample| {
        let [unit, place] =
            [1.0, SPACING].map(|side| (sample.position / side).floor().as_ivec3().to_array());
        (sample.part, unit, place, (sample.normal * 2.0).round().as_i8vec3().to_array())
    };
    dense.par_sort_by_cached_key(cube);
    dense.par_chunk_by(|a, b| cube(a) == cube(b)).map(merge).collect()
}

fn merge(samples: &[Sample]) -> Sample {
    let area: f32 = samples.iter().map(|sample| sample.area).sum();
    let mean = |of: fn(&Sample) -> Vec3| {
        samples.iter().map(|sample| of(sample) * (sample.area / area)).sum::<Vec3>()
    };
    let normal = mean(|sample| sample.normal).normalize_or(samples[0].normal);
    // The mean of the two sides of a thin board is inside it.
    let middle = mean(|sample| sample.position);
    let rise =
        samples.iter().map(|sample| (sample.position - middle).dot(normal)).fold(0.0, f32::max);
    Sample { position: middle + normal * rise, normal, area, ..samples[0] }
}
