//! What rays are traced against, and what they find there.

use super::Skin;
use super::bvh::Bvh;
use super::traverse::{Heading, Hit};
use crate::geometry::{Material, MaterialKind, Mesh};
use crate::math::Bounds;
use glam::{Vec3, Vec3Swizzles};

/// How far off its surface a ray starts, as a share of the scene's radius: well above rounding.
const CLEARANCE: f32 = 2e-5;

/// Triangles ready to trace. Scene space has its origin at the centre of their bounds, so that a
/// level far from its own origin keeps its precision.
pub struct Scene {
    mesh: Mesh,
    materials: Vec<Material>,
    bvh: Bvh,
    /// In scene space, with whether each triangle wears it.
    skin: Option<(Skin, Vec<bool>)>,
    /// Where the scene's origin is, in the space that the mesh was given in.
    center: Vec3,
    /// In scene space.
    pub bounds: Bounds,
    /// Of a sphere about the origin that holds everything.
    pub radius: f32,
}

/// A point that a ray reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    /// Where further rays start: just off the surface, on the side that was hit.
    pub origin: Vec3,
    /// The smooth normal, on the side that was hit.
    pub normal: Vec3,
    /// The triangle's own normal, likewise.
    pub facet: Vec3,
    pub albedo: Vec3,
    pub kind: MaterialKind,
}

impl Scene {
    /// `materials` must hold every material that the mesh names.
    pub fn new(mut mesh: Mesh, materials: &[Material]) -> Self {
        let given = if mesh.vertices.is_empty() {
            Bounds::around([glam::DVec3::ZERO])
        } else {
            mesh.bounds()
        };
        let center = given.center().as_vec3();
        mesh.vertices.iter_mut().for_each(|vertex| vertex.position -= center);
        Self {
            bvh: Bvh::new(&mesh),
            mesh,
            skin: None,
            center,
            materials: materials.to_vec(),
            bounds: given.moved(-center.as_dvec3()),
            radius: given.size().length() as f32 * 0.5,
        }
    }

    /// Lays a skin, placed as the mesh was given, on the triangles that take textures.
    #[must_use]
    pub fn wearing(self, mut skin: Skin) -> Self {
        skin.first -= self.center.xz().as_dvec2();
        let wears = |&triangle: &[u32; 3]| self.mesh.is_textured(triangle, &self.materials);
        let worn = self.mesh.triangles.iter().map(wears).collect();
        Self { skin: Some((skin, worn)), ..self }
    }

    /// Points whose convex hull holds all that can be seen.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.mesh.vertices.iter().map(|vertex| vertex.position)
    }

    #[inline]
    pub(super) fn blocks(&self, origin: Vec3, heading: &Heading) -> bool {
        self.bvh.blocks(origin, heading)
    }

    #[inline]
    pub(super) fn cast(&self, origin: Vec3, heading: &Heading) -> Option<Surface> {
        let [hit] = self.bvh.nearest([origin], heading);
        hit.map(|hit| self.surface(&hit, heading.direction))
    }

    /// What each of some close, parallel rays hits.
    #[inline]
    pub(super) fn hits<const N: usize>(
        &self,
        origins: [Vec3; N],
        heading: &Heading,
    ) -> [Option<Hit>; N] {
        self.bvh.nearest(origins, heading)
    }

    /// The one place where a triangle's attributes become colour and normal.
    #[inline(always)]
    pub(super) fn surface(&self, hit: &Hit, direction: Vec3) -> Surface {
        let triangle = self.mesh.triangles[hit.triangle as usize];
        let vertex = |corner: usize| &self.mesh.vertices[triangle[corner] as usize];
        let (a, b, c) = (vertex(0), vertex(1), vertex(2));
        let mix =
            |a: Vec3, b: Vec3, c: Vec3| a * hit.weights.x + b * hit.weights.y + c * hit.weights.z;
        let position = mix(a.position, b.position, c.position);
        let front =
            (b.position - a.position).cross(c.position - a.position).normalize_or(-direction);
        let side = if front.dot(direction) > 0.0 { -1.0 } else { 1.0 };
        let facet = front * side;
        // Rising to the curve that the normals imply keeps flat facets from shadowing each other:
        // Hanika, "Hacking the Shadow Terminator" (2021).
        let rise = |corner: Vec3, normal: Vec3| ((corner - position).dot(normal) * side).max(0.0);
        let rises = Vec3::new(
            rise(a.position, a.normal),
            rise(b.position, b.normal),
            rise(c.position, c.normal),
        );
        let (albedo, normal) = match &self.skin {
            Some((skin, worn)) if worn[hit.triangle as usize] => skin.at(position),
            _ => (mix(a.color, b.color, c.color), mix(a.normal, b.normal, c.normal)),
        };
        Surface {
            origin: position + facet * (rises.dot(hit.weights) + self.radius * CLEARANCE),
            normal: normal.normalize_or(front) * side,
            facet,
            albedo,
            kind: self.materials[usize::from(self.mesh.material_of(triangle).0)].kind,
        }
    }
}
