//! Finds what witnesses cannot see: triangles that bridge a gap, or cross one another.

use crate::base::geometry::{Mesh, TriangleBvh, triangle};
use crate::base::math::Bounds;
use glam::Vec3;
use std::collections::BTreeSet;

/// How far, in tolerances, a sample of a triangle may be from the full surface. It leaves room
/// under 2 for what lies between samples.
const MAX_STRAY: f32 = 1.5;
/// The cosine of 23°.
const SMOOTH: f32 = 0.92;
/// A face that ends on creases is held to their planes already, and needs no more samples than this along a
/// side.
const CREASED_STEPS: f32 = 12.0;

pub struct Checker<'a> {
    full: &'a Mesh,
    bvh: TriangleBvh,
    stray: f32,
    /// Metres between samples: on a triangle over smooth surface, and on any other.
    spacings: [f32; 2],
    /// Triangles known to have no fault, sorted: the full mesh's, and then the last attempt's.
    sound: Vec<[u32; 3]>,
}

fn extent([a, b, c]: [Vec3; 3]) -> (Vec3, Vec3) {
    (a.min(b).min(c), a.max(b).max(c))
}

impl<'a> Checker<'a> {
    pub fn new(full: &'a Mesh, tolerance: f32, cell: f32) -> Self {
        let bvh = TriangleBvh::new(full.triangles.iter().map(|&triangle| full.corners(triangle)));
        let mut sound = full.triangles.clone();
        sound.sort_unstable();
        Self {
            full,
            bvh,
            stray: MAX_STRAY * tolerance,
            spacings: [1.5, 0.35].map(|cells| (tolerance * 0.7).max(cell * cells)),
            sound,
        }
    }

    /// The boxes of the faulty ones among `triangles`, which use the full mesh's vertices.
    pub fn faults(&mut self, triangles: &[[u32; 3]]) -> Vec<Bounds> {
        let full = self.full;
        let bvh = TriangleBvh::new(triangles.iter().map(|&triangle| full.corners(triangle)));
        let mut faulty = BTreeSet::new();
        // A pair is tested once.
        let mut crosses_none = vec![false; triangles.len()];
        for (index, &triangle) in triangles.iter().enumerate() {
            // Any pair that crosses holds one triangle that is new.
            if self.sound.binary_search(&triangle).is_ok() {
                continue;
            }
            let (min, max) = extent(full.corners(triangle));
            let crossed = bvh.find(min, max, |other| {
                !crosses_none[other]
                    && (self.pierces(triangle, triangles[other])
                        || self.pierces(triangles[other], triangle))
            });
            crosses_none[index] = crossed.is_none();
            // Open ground is bounded at its columns alone.
            if crossed.is_some() || (!full.is_open(triangle) && self.strays(triangle)) {
                faulty.extend(crossed.into_iter().chain([index]));
            }
        }
        let sound = triangles.iter().enumerate().filter(|(index, _)| !faulty.contains(index));
        self.sound = sound.map(|(_, &triangle)| triangle).collect();
        self.sound.sort_unstable();
        faulty
            .into_iter()
            .map(|index| Bounds::around(full.corners(triangles[index]).map(|p| p.as_dvec3())))
            .collect()
    }

    /// Whether a side of one triangle passes through another that it shares no corner with.
    fn pierces(&self, [a, b, c]: [u32; 3], other: [u32; 3]) -> bool {
        let position = |vertex: u32| self.full.vertices[vertex as usize].position;
        let mut apart = [[a, b], [b, c], [c, a]]
            .into_iter()
            .filter(|side| side.iter().all(|end| !other.contains(end)));
        apart.any(|side| triangle::is_pierced(self.full.corners(other), side.map(position)))
    }

    fn strays(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = self.full.corners(triangle);
        // One that bridges a notch has corners that face away from it.
        let facing = triangle::cross([a, b, c]).normalize_or_zero();
        let is_smooth = triangle
            .iter()
            .all(|&corner| self.full.vertices[corner as usize].normal.dot(facing) > SMOOTH);
        let spacing = self.spacings[usize::from(!is_smooth)];
        let is_creased =
            triangle.iter().any(|&corner| self.full.vertices[corner as usize].is_crease);
        let most = if is_creased { CREASED_STEPS } else { f32::MAX };
        let steps = |length: f32| (length / spacing).ceil().clamp(2.0, most) as u32;
        let rows = steps(a.distance(b).max(a.distance(c)));
        let mut last = 0;
        (1..=rows).any(|row| {
            let [from, to] = [b, c].map(|end| a.lerp(end, row as f32 / rows as f32));
            let count = steps(from.distance(to));
            (0..=count).map(|step| from.lerp(to, step as f32 / count as f32)).any(|p| {
                let is_near = |index: usize| {
                    triangle::nearest_unless_beyond(
                        p,
                        self.full.corners(self.full.triangles[index]),
                        self.stray,
                    )
                    .is_some_and(|(_, squared)| squared <= self.stray * self.stray)
                };
                let found = if is_near(last) {
                    Some(last)
                } else {
                    self.bvh.find(p - self.stray, p + self.stray, is_near)
                };
                found.inspect(|&found| last = found).is_none()
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Vertex;

    #[test]
    fn triangles_of_open_ground_can_cross_too() {
        let places = [[0, 0, 0], [0, 0, 4], [4, 0, 0], [1, -1, 1], [1, 1, 1], [2, 1, 0], [3, 1, 3]];
        let vertex = |place: [i32; 3]| Vertex {
            open: true,
            ..Vertex::plain(glam::IVec3::from(place).as_vec3(), Vec3::Y)
        };
        let full = Mesh::new(places.map(vertex).into(), vec![[0, 1, 2], [6, 4, 5]]);
        assert_eq!(Checker::new(&full, 1.0, 1.0).faults(&full.triangles).len(), 0);
        assert_eq!(Checker::new(&full, 1.0, 1.0).faults(&[[0, 1, 2], [3, 4, 5]]).len(), 2);
    }
}
