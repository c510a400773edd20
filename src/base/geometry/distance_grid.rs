//! The signed distance to a mesh, sampled once so that reading it is cheap.

use super::triangle;
use super::winding::Winding;
use crate::base::math::Bounds;
use crate::base::raster::Tap;
use glam::{DVec3, UVec3, Vec3};
use rayon::prelude::*;

/// Voxels of air around the mesh. The odd part keeps its flat sides off the samples.
const PADDING: f64 = 2.37;
/// Distances are exact to this many voxels, which covers every corner of a voxel that is cut.
const BAND: f32 = 1.75;
/// Along a row, a sign is trusted for this many voxels where no triangle comes between.
const TRUSTED_RUN: usize = 8;
const MAX_VOXELS: f64 = 4e7;

#[derive(Debug)]
pub struct DistanceGrid {
    origin: DVec3,
    pub voxel: f64,
    size: [usize; 3],
    /// Signed distances in voxels, with X running fastest and Z slowest.
    values: Vec<f32>,
}

impl DistanceGrid {
    /// The value changes by at most 1 along each axis, and by 1 more outside the grid.
    pub const LIPSCHITZ_BOUND: f64 = 2.01;

    /// The smallest voxel that keeps the grid of a mesh within memory.
    pub fn finest_voxel(bounds: &Bounds) -> f64 {
        let size = bounds.size().max(DVec3::splat(bounds.size().max_element() / 100.0));
        libm::cbrt(size.element_product() / MAX_VOXELS)
    }

    pub fn new(triangles: &[[Vec3; 3]], bounds: &Bounds, voxel: f64) -> Self {
        let origin = bounds.min - PADDING * voxel;
        let size = (bounds.size() / voxel + 2.0 * PADDING + 1.0)
            .ceil()
            .to_array()
            .map(|side| side as usize);
        let in_voxels =
            |corners: &[Vec3; 3]| corners.map(|p| ((p.as_dvec3() - origin) / voxel).as_vec3());
        let triangles: Vec<[Vec3; 3]> = triangles.iter().map(in_voxels).collect();
        let mut grid = Self { origin, voxel, size, values: vec![1e9; size.iter().product()] };
        let ((), winding) =
            rayon::join(|| grid.measure_band(&triangles), || Winding::new(triangles.clone()));
        let inside = grid.classify(&winding);
        grid.seal_holes(&inside);
        for _ in 0..2 {
            grid.spread_forwards();
            grid.values.reverse();
        }
        for (value, inside) in grid.values.iter_mut().zip(inside) {
            *value = if inside { -value.max(1e-4) } else { *value };
        }
        grid
    }

    pub fn distance(&self, p: DVec3) -> f64 {
        let [width, height, depth] = self.size;
        let place = (p - self.origin) / self.voxel;
        let last = DVec3::new(width as f64, height as f64, depth as f64) - 1.0;
        let x = Tap::new(place.x, width);
        let y = Tap::new(place.y, height);
        let z = Tap::new(place.z, depth);
        let inner = z.mix(|z| y.mix(|y| x.mix(|x| self.values[(z * height + y) * width + x])));
        (f64::from(inner) + place.distance(place.clamp(DVec3::ZERO, last))) * self.voxel
    }

    fn measure_band(&mut self, triangles: &[[Vec3; 3]]) {
        let [width, height, depth] = self.size;
        let reach = |[a, b, c]: [Vec3; 3]| {
            ((a.min(b).min(c) - BAND).ceil().as_uvec3(), (a.max(b).max(c) + BAND).as_uvec3())
        };
        let mut by_slice = vec![Vec::new(); depth];
        for corners in triangles {
            let (min, max) = reach(*corners);
            by_slice[min.z as usize..=max.z as usize]
                .iter_mut()
                .for_each(|slice| slice.push(corners));
        }
        self.values.par_chunks_mut(width * height).zip(by_slice).enumerate().for_each(
            |(z, (slice, near))| {
                for &corners in near {
                    let (min, max) = reach(corners);
                    let normal = triangle::cross(corners).normalize_or_zero();
                    for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y)))
                    {
                        let p = UVec3::new(x, y, z as u32).as_vec3();
                        let value = &mut slice[y as usize * width + x as usize];
                        if (p - corners[0]).dot(normal).abs() < value.min(BAND) {
                            *value = value.min(triangle::nearest(p, corners).1.sqrt());
                        }
                    }
                }
            },
        );
    }

    fn classify(&self, winding: &Winding) -> Vec<bool> {
        let [width, height, _] = self.size;
        let mut inside = vec![false; self.values.len()];
        inside.par_chunks_mut(width).zip(self.values.par_chunks(width)).enumerate().for_each(
            |(row, (inside, distances))| {
                let test = |x: usize| {
                    winding.is_inside(Vec3::new(
                        x as f32,
                        (row % height) as f32,
                        (row / height) as f32,
                    ))
                };
                let may_cross_after = |x: usize| distances[x] + distances[x + 1] <= 1.001;
                // The first and last voxels are padding, and stay outside.
                let mut known = 0;
                for x in 1..width - 1 {
                    if may_cross_after(x - 1) || x - known == TRUSTED_RUN {
                        let before = inside[known];
                        let now = test(x);
                        // With no triangle between them, the sign can only have turned at a hole.
                        let is_plain = before == now
                            || (may_cross_after(x - 1)
                                && (known == x - 1 || test(x - 1) == before));
                        (known + 1..x).for_each(|skipped| {
                            inside[skipped] = if is_plain { before } else { test(skipped) }
                        });
                        inside[x] = now;
                        known = x;
                    }
                }
                if inside[known] {
                    (known + 1..width - 1).for_each(|skipped| inside[skipped] = test(skipped));
                }
            },
        );
        inside
    }

    /// Puts a surface half way between neighbours whose signs differ with no triangle between.
    fn seal_holes(&mut self, inside: &[bool]) {
        for stride in [1, self.size[0], self.size[0] * self.size[1]] {
            for (here, next) in (0..inside.len() - stride).map(|here| (here, here + stride)) {
                if inside[here] != inside[next] && self.values[here] + self.values[next] > 1.001 {
                    [here, next]
                        .into_iter()
                        .for_each(|end| self.values[end] = self.values[end].min(0.5));
                }
            }
        }
    }

    /// Half of a chamfer transform: each voxel takes what its 13 earlier neighbours offer.
    fn spread_forwards(&mut self) {
        let [width, height, depth] = self.size;
        for (y, z) in (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))) {
            let (done, rest) = self.values.split_at_mut((z * height + y) * width);
            let row = &mut rest[..width];
            for (dy, dz) in [(-1, 0), (-1, -1), (0, -1), (1, -1)] {
                let (Some(y), Some(z)) =
                    (y.checked_add_signed(dy).filter(|&y| y < height), z.checked_add_signed(dz))
                else {
                    continue;
                };
                let earlier = &done[(z * height + y) * width..][..width];
                for (to, from) in [(0, 0), (0, 1), (1, 0)] {
                    let step = ((dy * dy + dz * dz + to + from) as f32).sqrt();
                    for (value, offer) in
                        row[to as usize..].iter_mut().zip(&earlier[from as usize..])
                    {
                        *value = if offer + step < *value { offer + step } else { *value };
                    }
                }
            }
            (1..width).for_each(|x| row[x] = row[x].min(row[x - 1] + 1.0));
        }
    }
}
