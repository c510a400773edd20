//! A structure's occlusion, by rays against its own faces. Nothing around it counts, so it is the same
//! wherever it stands.

use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, Vertex, triangle};
use crate::base::math::on_sphere;
use crate::terrain::surface::occlusion::light;
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The number of directions, which are spread over the whole sphere.
const RAYS: usize = 96;
/// As shares of the structure's longest side: how far into its face a vertex looks from, and the shortest
/// edge that is split for the sake of shade.
const INSET: f32 = 0.006;
const SHORTEST: f32 = 0.03;
/// An edge is split where the light at its middle is this far from its ends' mean, at LOD 0.
const UNEVEN: f32 = 0.1;
const ROUNDS: usize = 6;

/// Spread evenly over the sphere, from the zenith down.
pub fn directions(count: usize) -> impl Iterator<Item = RayDirection> {
    (0..count).map(move |number| RayDirection::new(on_sphere(number, count).as_vec3().zyx()))
}

pub struct Shader {
    bvh: Bvh,
    rays: Vec<RayDirection>,
    size: f32,
}

impl Shader {
    pub fn new(mesh: &Mesh) -> Self {
        Self {
            bvh: Bvh::new(mesh),
            rays: directions(RAYS).collect(),
            size: mesh.bounds().size().max_element() as f32,
        }
    }

    fn light_at(&self, position: Vec3, normal: Vec3) -> f32 {
        let origin = position + normal * (0.2 * INSET * self.size);
        let facing = self
            .rays
            .iter()
            .map(|ray| (ray, ray.unit.dot(normal)))
            .filter(|&(_, weight)| weight > 0.1);
        let (open, all) = facing.fold((0.0, 0.0), |(open, all), (ray, weight)| {
            (open + weight * f32::from(!self.bvh.blocks(origin, ray)), all + weight)
        });
        light(open / all)
    }

    /// At a point on a triangle's outline, looking from a little inside that. In a concave crease, the
    /// point itself is on the other face too.
    fn light_on(&self, corners: [Vec3; 3], point: Vec3) -> f32 {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        self.light_at(
            point.move_towards(middle, INSET * self.size),
            triangle::cross(corners).normalize_or(Vec3::Y),
        )
    }

    /// Sets each vertex's light, from the largest of its triangles.
    pub fn shade(&self, mesh: &mut Mesh) {
        let mut largest = vec![(0.0, [Vec3::ZERO; 3]); mesh.vertices.len()];
        for &indices in &mesh.triangles {
            let corners = mesh.corners(indices);
            let area = triangle::cross(corners).length_squared();
            for index in indices.map(|index| index as usize) {
                if area > largest[index].0 {
                    largest[index] = (area, corners);
                }
            }
        }
        mesh.vertices.par_iter_mut().zip(largest).for_each(|(vertex, (_, corners))| {
            vertex.light = self.light_on(corners, vertex.position)
        });
    }

    /// Sets the light on the top of snow. Its hem is inside the faces, and would be black.
    pub fn shade_snow(&self, snow: &mut Mesh) {
        snow.vertices.par_iter_mut().for_each(|vertex| {
            let lifted = vertex.position + (vertex.normal + Vec3::Y) * vertex.snow;
            vertex.light = self.light_at(lifted, Vec3::Y).max(0.5).sqrt();
        });
    }

    /// Splits the edges along which light is too uneven for their ends to show, the worst first. The mesh
    /// stays closed, and grows to at most twice its triangles.
    pub fn refine(&self, mesh: &mut Mesh, lod: usize) {
        let most = 2 * mesh.triangles.len() + 50;
        for _ in 0..ROUNDS {
            let of_triangle = |&indices: &[u32; 3]| {
                let corners = mesh.corners(indices);
                let sides = (0..3).map(move |side| [side, (side + 1) % 3]);
                let long = sides.filter(move |&[from, to]| {
                    corners[from].distance(corners[to]) > SHORTEST * self.size
                });
                long.filter_map(move |[from, to]| {
                    let [near, far] = [corners[from], corners[to]];
                    let [start, middle, end] =
                        [near, near.midpoint(far), far].map(|point| self.light_on(corners, point));
                    let miss = (middle - (start + end) / 2.0).abs();
                    let ends = [indices[from].min(indices[to]), indices[from].max(indices[to])];
                    (miss > UNEVEN * (1 + lod) as f32).then_some((miss * near.distance(far), ends))
                })
            };
            let mut uneven: Vec<_> = mesh.triangles.par_iter().flat_map_iter(of_triangle).collect();
            uneven.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut middles = BTreeMap::new();
            for (_, ends) in uneven.into_iter().take(most.saturating_sub(mesh.triangles.len()) / 4)
            {
                let [a, b] = ends.map(|end| mesh.vertices[end as usize]);
                // Between a crease and a face, the middle is on the face.
                let normal = if a.is_crease == b.is_crease {
                    a.towards(&b, 0.5).normal
                } else if a.is_crease {
                    b.normal
                } else {
                    a.normal
                };
                middles
                    .entry(ends)
                    .or_insert_with(|| mesh.push(Vertex { normal, ..a.towards(&b, 0.5) }));
            }
            if middles.is_empty() {
                return;
            }
            std::mem::take(&mut mesh.triangles)
                .into_iter()
                .for_each(|corners| split(corners, &middles, &mut mesh.triangles));
        }
    }
}

fn split(mut corners: [u32; 3], middles: &BTreeMap<[u32; 2], u32>, pieces: &mut Vec<[u32; 3]>) {
    for _ in 0..3 {
        let [a, b, c] = corners;
        if let Some(&middle) = middles.get(&[a.min(b), a.max(b)]) {
            split([a, middle, c], middles, pieces);
            return split([middle, b, c], middles, pieces);
        }
        corners.rotate_left(1);
    }
    pieces.push(corners);
}
