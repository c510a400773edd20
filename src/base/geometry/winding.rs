//! Tells inside from outside even where a mesh has holes or overlapping parts.
//!
//! Barill et al., "Fast Winding Numbers for Soups and Clouds" (2018).

use super::triangle;
use glam::Vec3;
use std::f32::consts::PI;
use std::ops::Range;

const LEAF_TRIANGLES: usize = 4;
/// A cluster counts as one small patch from this many of its radii away.
const FAR: f32 = 2.0;

struct Cluster {
    center: Vec3,
    far_squared: f32,
    /// The sum of normals times areas.
    flux: Vec3,
    /// Its triangles, if it is a leaf.
    leaf: Range<usize>,
    /// The first cluster that is not part of it.
    next: usize,
}

pub struct Winding {
    triangles: Vec<[Vec3; 3]>,
    /// Each is followed by its parts.
    clusters: Vec<Cluster>,
}

impl Winding {
    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let mut winding = Self { triangles, clusters: Vec::new() };
        winding.cluster(0..winding.triangles.len());
        winding
    }

    fn cluster(&mut self, range: Range<usize>) {
        let triangles = &mut self.triangles[range.clone()];
        let middle = |[a, b, c]: &[Vec3; 3]| (*a + *b + *c) / 3.0;
        let mut flux = Vec3::ZERO;
        let mut moment = Vec3::ZERO;
        let mut area = 0.0;
        let mut min = Vec3::INFINITY;
        let mut max = Vec3::NEG_INFINITY;
        for corners in &*triangles {
            let cross = triangle::cross(*corners) * 0.5;
            let middle = middle(corners);
            let weight = cross.length().max(1e-20);
            flux += cross;
            moment += middle * weight;
            area += weight;
            min = min.min(middle);
            max = max.max(middle);
        }
        let center = moment / area;
        let radius_squared =
            triangles.as_flattened().iter().map(|p| p.distance_squared(center)).fold(0.0, f32::max);
        let index = self.clusters.len();
        self.clusters.push(Cluster {
            center,
            far_squared: FAR * FAR * radius_squared,
            flux,
            leaf: range.clone(),
            next: 0,
        });
        if range.len() > LEAF_TRIANGLES {
            let axis = (max - min).max_position();
            let half = range.len() / 2;
            triangles
                .select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            self.clusters[index].leaf = 0..0;
            self.cluster(range.start..range.start + half);
            self.cluster(range.start + half..range.end);
        }
        self.clusters[index].next = self.clusters.len();
    }

    /// Whether the triangles wrap `p` more than half way, facing either in or out.
    pub fn is_inside(&self, p: Vec3) -> bool {
        let mut solid_angle = 0.0;
        let mut index = 0;
        while let Some(cluster) = self.clusters.get(index) {
            let offset = cluster.center - p;
            let distance_squared = offset.length_squared();
            if distance_squared > cluster.far_squared {
                solid_angle +=
                    cluster.flux.dot(offset) / (distance_squared * distance_squared.sqrt());
                index = cluster.next;
                continue;
            }
            for &[a, b, c] in &self.triangles[cluster.leaf.clone()] {
                let a = a - p;
                let b = b - p;
                let c = c - p;
                let la = a.length();
                let lb = b.length();
                let lc = c.length();
                solid_angle += 2.0
                    * libm::atan2f(
                        a.dot(b.cross(c)),
                        la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb,
                    );
            }
            index += 1;
        }
        solid_angle.abs() > 2.0 * PI
    }
}
