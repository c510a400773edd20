//! A thing that stands on the terrain without being fused into it, meshed.

use crate::base::geometry::model::Prop;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, Vertex, triangle};
use crate::base::math::Bounds;
use glam::{DVec2, Mat4, Quat, Vec3, Vec3Swizzles};
use std::fmt;
use std::sync::Arc;

/// Metres that a ray goes on from one surface before it looks for the next.
const STEP: f32 = 1e-3;

/// What a structure is drawn as, in its own frame.
#[derive(serde::Serialize)]
pub enum StructureBody {
    /// Each LOD in the level's materials, with its error in metres. One from a volume `is_solid`.
    Meshed { lods: Vec<(Mesh, f64)>, is_solid: bool },
    /// A model that keeps its own materials.
    Authored(Arc<Prop>),
}

impl StructureBody {
    /// Whether it is watertight.
    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Meshed { is_solid: true, .. })
    }
}

#[derive(serde::Serialize)]
pub struct Structure {
    /// Legal as part of a file's name.
    pub name: String,
    /// From its own frame to the level's.
    pub rotation: Quat,
    pub position: Vec3,
    pub body: StructureBody,
    /// The body at LOD 0, and its snow, both in its own frame. All meshes are still to be painted.
    pub bare: Mesh,
    pub snow: Mesh,
    pub icicles: Mesh,
    /// The body and its snow as one mesh, and the box around that, both in the level's frame.
    pub placed: Mesh,
    pub bounds: Bounds,
    /// Built from `placed`.
    #[serde(skip)]
    bvh: Bvh,
}

impl fmt::Debug for Structure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Structure").field(&self.name).finish()
    }
}

impl Structure {
    pub fn new(
        name: String,
        rotation: Quat,
        position: Vec3,
        body: StructureBody,
        [bare, snow]: [Mesh; 2],
    ) -> Self {
        let mut placed = bare.clone();
        placed.append(&snow);
        let placed = placed.moved(Mat4::from_rotation_translation(rotation, position));
        Self {
            name,
            rotation,
            position,
            body,
            bare,
            snow,
            icicles: Mesh::default(),
            bounds: placed.bounds(),
            bvh: Bvh::new(&placed),
            placed,
        }
    }

    pub fn transform(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }

    /// Whether the next of its own faces over a point is a top, as it is inside a solid.
    pub fn holds(&self, point: Vec3) -> bool {
        let over =
            self.surfaces(point.xz().as_dvec2()).take_while(|surface| surface.position.y > point.y);
        over.filter(|surface| surface.snow == 0.0)
            .last()
            .is_some_and(|lowest| lowest.normal.y > 0.0)
    }

    /// Whether it or its snow is on a ray.
    #[inline]
    pub fn blocks(&self, origin: Vec3, direction: &RayDirection) -> bool {
        self.bvh.blocks(origin, direction)
    }

    /// Each surface of it or its snow over a place, from the highest down, with its face's own normal.
    pub fn surfaces(&self, place: DVec2) -> impl Iterator<Item = Vertex> {
        let down = RayDirection::new(Vec3::NEG_Y);
        let mut origin = Vec3::new(place.x as f32, self.bounds.max.y as f32 + 1.0, place.y as f32);
        std::iter::from_fn(move || {
            let hit = self.bvh.nearest(origin, &down)?;
            let corners = self.placed.triangles[hit.triangle as usize];
            let [a, b, c] = corners.map(|index| self.placed.vertices[index as usize]);
            let weights = hit.weights;
            let point =
                a.towards(&b, weights.y / (1.0 - weights.z).max(1e-6)).towards(&c, weights.z);
            let height = origin.y - hit.distance;
            origin.y = height - STEP.max(4.0 * f32::EPSILON * height.abs());
            let normal = triangle::cross(self.placed.corners(corners)).normalize_or(point.normal);
            Some(Vertex { position: origin.with_y(height), normal, ..point })
        })
    }
}
