//! The shapes that a model collides as.

use super::{Mesh, Vertex};
use crate::base::math::{Bounds, heading, on_sphere};
use glam::{BVec3, DVec3, Vec3, Vec3Swizzles};
use quickhull::ConvexTriangleMesh;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A trunk is as thick as what lies within this share of a model's height from its lowest point.
const FOOT: f64 = 0.05;
const TRUNK_SIDES: u8 = 10;
/// A hull holds a model's farthest points in so many directions. Engines are slow with more corners.
const HULL_CORNERS: usize = 128;
/// No fitted shape is thinner than this share of its longest side.
const THINNEST: f64 = 0.01;

#[derive(Debug, Serialize)]
pub struct Collider {
    pub mesh: Mesh,
    pub is_convex: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// An upright cylinder, as thick as the model's lowest part.
    Trunk,
    /// The box round it.
    Box,
    /// Its convex hull.
    Hull,
    /// Its own triangles.
    Mesh,
}

impl Collider {
    pub fn fitted(fit: Fit, model: &Mesh) -> Self {
        let points: Vec<_> = model.vertices.iter().map(|own| own.position.as_dvec3()).collect();
        let tight = model.bounds();
        let least = DVec3::splat(THINNEST * tight.size().max_element());
        let spare = (least - tight.size()).max(DVec3::ZERO) / 2.0;
        let Bounds { min, max } = Bounds { min: tight.min - spare, max: tight.max + spare };
        let corners = match fit {
            Fit::Trunk => {
                let highest = tight.min.y + FOOT * tight.size().y;
                let foot = || points.iter().copied().filter(|p| p.y <= highest);
                let middle = Bounds::around(foot()).center().xz();
                let radius = foot().map(|p| p.xz().distance(middle)).fold(least.x / 2.0, f64::max);
                let ring =
                    (0..TRUNK_SIDES).map(|side| 360.0 * f64::from(side) / f64::from(TRUNK_SIDES));
                let ring = ring.map(|azimuth| middle + heading(azimuth) * radius);
                ring.flat_map(|at| [min.y, max.y].map(|y| DVec3::new(at.x, y, at.y))).collect()
            }
            Fit::Hull if spare == DVec3::ZERO => {
                let farthest = |way: DVec3| {
                    points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
                };
                // The directions are spread over the model as if it were stretched to a cube.
                let ways = (0..HULL_CORNERS).map(|n| on_sphere(n, HULL_CORNERS) / tight.size());
                ways.filter_map(farthest).collect()
            }
            // A flat model has no hull but its box.
            Fit::Box | Fit::Hull => {
                let pick = |n: u8| BVec3::new(n & 1 > 0, n & 2 > 0, n & 4 > 0);
                (0..8).map(|n| DVec3::select(pick(n), max, min)).collect()
            }
            Fit::Mesh => Vec::new(),
        };
        match hull(&corners) {
            Some(mesh) => Self { mesh, is_convex: true },
            None => Self { mesh: model.clone().cleaned(), is_convex: false },
        }
    }
}

/// `None` if the points bound no solid.
fn hull(points: &[DVec3]) -> Option<Mesh> {
    let points: Vec<_> = points.iter().map(|p| p.as_vec3().to_array().into()).collect();
    let (points, triangles) = ConvexTriangleMesh::try_from_points(&points, None).ok()?.into_parts();
    let vertices = points.iter().map(|p| Vertex::plain(p.to_array().into(), Vec3::Y));
    (triangles.len() >= 4).then(|| Mesh::new(vertices.collect(), triangles).cleaned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wide crown on a thin stem.
    fn tree() -> Mesh {
        let level = |y: f32, half: f32| {
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, z]| Vec3::new(3.0 + x * half, y, z * half))
        };
        let [foot, crown] = [level(0.0, 0.2), level(6.0, 2.0)];
        Mesh::of_faces((0..4).map(|side| [foot[side], crown[side], crown[(side + 1) % 4]]))
    }

    #[test]
    fn each_fit_has_its_own_size_and_faces_outward() {
        for (fit, width) in [(Fit::Trunk, 0.55), (Fit::Box, 4.0), (Fit::Hull, 4.0)] {
            let Collider { mesh, is_convex } = Collider::fitted(fit, &tree());
            let bounds = mesh.bounds();
            assert!(is_convex && (bounds.size().x - width).abs() < 0.02, "{fit:?} {bounds:?}");
            assert!(bounds.center().distance(DVec3::new(3.0, 3.0, 0.0)) < 1e-4);
            let middle = bounds.center().as_vec3();
            assert!(
                mesh.faces()
                    .all(|own| super::super::triangle::cross(own).dot(own[0] - middle) > 0.0)
            );
        }
        assert_eq!(Collider::fitted(Fit::Mesh, &tree()).mesh.triangles.len(), 4);
    }

    #[test]
    fn a_flat_model_still_gets_a_solid() {
        let card = Mesh::of_faces([[Vec3::ZERO, Vec3::X, Vec3::Y]]);
        for fit in [Fit::Trunk, Fit::Box, Fit::Hull] {
            assert!(Collider::fitted(fit, &card).mesh.bounds().size().z > 0.0, "{fit:?}");
        }
    }
}
