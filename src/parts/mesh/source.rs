//! All that one chunk's meshes are made from.

use super::extract::extract;
use super::{Palette, borders};
use crate::base::geometry::{MaterialId, Mesh, Vertex};
use crate::terrain::field::{ColumnRect, upward};
use crate::terrain::level::Level;
use crate::terrain::snow::{Blanket, Lying};
use crate::terrain::surface::{Crossing, Patch, occlusion};
use glam::{IVec2, Vec2};

/// What a mesh is for, which decides what is worth its time and triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Seen close up, and checked for crossings.
    Display,
    /// Seen from afar.
    Distant,
    /// Seen in a picture, where a texture shows merged snow and rays find the occlusion.
    Picture,
    /// Never seen, but checked for crossings.
    Collision,
}

impl Purpose {
    /// Whether an engine draws it.
    pub fn is_exported(self) -> bool {
        matches!(self, Self::Display | Self::Distant)
    }
}

pub struct MeshSource<'a> {
    pub level: &'a Level,
    pub patch: &'a Patch<'a>,
    pub blanket: Option<&'a Blanket>,
    pub palette: Palette<'a>,
    pub rect: ColumnRect,
}

impl<'a> MeshSource<'a> {
    /// `patch` is without its snow, if that is separate.
    pub fn new(level: &'a Level, patch: &'a Patch<'a>, rect: ColumnRect) -> Self {
        Self { level, patch, blanket: patch.blanket.as_deref(), palette: Palette::new(level), rect }
    }

    /// Gives a vertex of the bare solid the separate snow that lies on it.
    #[inline]
    pub fn snowed(&self, vertex: Vertex) -> Vertex {
        let Some(blanket) = &self.blanket else { return vertex };
        let Lying { depth, lip } = blanket.at(vertex.position, vertex.normal, vertex.open);
        Vertex { snow: depth, lip, ..vertex }
    }

    /// The material under any snow, at a point on or near the surface.
    pub fn material_at(&self, point: &Vertex) -> MaterialId {
        let solid = &self.patch.solid;
        let p = point.position.as_dvec3();
        let near = solid.lattice().column_near(p);
        let mut ground = solid.ground_at(p);
        let mut normal = point.normal;
        if point.open {
            ground.height = point.position.y;
            normal = upward(ground.slope);
        }
        self.palette.look(&Crossing::bare(p, normal, solid.material(near, ground, p))).material
    }

    /// Cuts a mesh that has this bound along the borders of its materials.
    pub fn cut_borders(&self, mesh: &mut Mesh, bound: f64) {
        // The full surface gains no vertex for the mere border of an edit's plain material.
        let is_painted = !self.level.terrain.splat.0.is_empty() || self.level.has_tilings();
        let cells = if bound > 0.0 || is_painted { borders::PRECISION } else { 2.0 };
        let precision = cells * self.patch.lattice().cell as f32;
        borders::cut(mesh, &self.palette, precision, self.blanket.is_none(), |at| {
            self.material_at(at)
        });
    }

    /// The metres that are added to any bound all over the chunk, if it is in the backdrop.
    pub fn leeway(&self) -> f64 {
        self.level.mesh.leeway(self.patch.lattice().corners(self.rect))
    }

    /// The corners of the chunk, on the map.
    pub fn corners(&self) -> [Vec2; 2] {
        self.patch.lattice().corners(self.rect).map(|corner| corner.as_vec2())
    }

    pub fn lay_snow(&self, mesh: &mut Mesh) {
        if self.blanket.is_some() {
            mesh.vertices.iter_mut().for_each(|vertex| *vertex = self.snowed(*vertex));
        }
    }

    /// The full-detail surface, as [`extract`] makes it, with its snow and its occlusion. That of open
    /// ground comes later, with its pictures.
    pub fn extract(
        &self,
        closed: bool,
        purpose: Purpose,
        skips_top: impl Fn(IVec2) -> bool,
    ) -> Mesh {
        let mut mesh = extract(
            self.patch,
            self.rect,
            &self.palette,
            closed,
            self.level.sharp_within(),
            skips_top,
        );
        self.lay_snow(&mut mesh);
        if purpose.is_exported() && self.level.terrain.is_edited(self.rect) {
            let sectors = occlusion::Sectors::new(self.patch);
            for vertex in mesh.vertices.iter_mut().filter(|vertex| !vertex.open) {
                vertex.light = occlusion::light(sectors.sky_at(vertex.position, vertex.normal));
            }
        }
        mesh
    }
}
