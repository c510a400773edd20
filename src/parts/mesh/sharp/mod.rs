//! Sharp edges, after Kobbelt et al., "Feature Sensitive Surface Extraction from Volume Data" (2001).
//!
//! Marching cubes' vertices stay, and `plane` finds the face under each.
//! Where a crease passes through a cube's face, `face` adds a point there,
//! which depends on that face alone, so neighbours agree. `fan` then joins the cube's outline to a hub
//! on the crease or at the corner. Once the mesh is simplified, `normals` parts the normals.
//!
//! ```text
//!   +-------+      +-------+
//!   o       |      o---*   |
//!   |#\     |  ->  |###|   |
//!   +---o---+      +---o---+
//! ```

mod face;
mod fan;
mod normals;
mod plane;

pub use normals::part_normals;

use crate::base::geometry::{Mesh, Vertex};
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use face::{Cube, Planed};
use foldhash::HashMap;
use glam::{DVec3, IVec2, Vec3};
use plane::ROUNDED;

/// The cosine of 30°. Normals that differ by more have a crease between them.
const CREASE: f32 = 0.866;
/// A vertex within this many cells of the bare solid is on it, and not on snow.
const ON_SOLID: f64 = 0.04;

pub struct Sharpener<'a> {
    patch: &'a Patch<'a>,
    /// No point is added beyond these columns.
    limit: ColumnRect,
    /// For each vertex of marching cubes: the sharp normal, unless it is on snow or a model.
    planes: Vec<Option<Vec3>>,
    /// The point that was added between two vertices, if any, for the cube on the face's other side.
    points: HashMap<[u32; 2], Option<u32>>,
}

impl<'a> Sharpener<'a> {
    pub fn new(patch: &'a Patch<'a>, limit: ColumnRect) -> Self {
        Self { patch, limit, planes: Vec::new(), points: HashMap::default() }
    }

    /// Notes the plane of a new vertex of marching cubes, and takes any rounding out of its normal. Its
    /// lattice `edge` runs from solid to air.
    pub fn meet(&mut self, mesh: &mut Mesh, index: u32, edge: [DVec3; 2]) {
        let vertex = &mut mesh.vertices[index as usize];
        let solid = &self.patch.solid;
        let is_near_snow = vertex.lip > -0.5;
        let is_off_solid =
            || solid.value_at(vertex.position.as_dvec3()).abs() > ON_SOLID * solid.lattice().cell;
        let plane = if vertex.snow > 0.0 || (is_near_snow && is_off_solid()) {
            None
        } else if vertex.open {
            Some(vertex.normal)
        } else {
            plane::crossed(solid, vertex, edge, !is_near_snow)
        };
        // Shading that is rounded into snow stays so.
        if let Some(plane) =
            plane.filter(|plane| !is_near_snow && plane.dot(vertex.normal) < ROUNDED)
        {
            vertex.normal = plane;
        }
        self.planes.resize(index as usize, None);
        self.planes.push(plane);
    }

    /// Replaces the triangles of one cube, which are the mesh's last from `first` on, if a crease passes
    /// through it.
    pub fn sharpen(&mut self, mesh: &mut Mesh, first: usize, cell: IVec2, y_index: i32) {
        let plane = |index: &u32| self.planes.get(*index as usize).copied().flatten();
        let planes = || mesh.triangles[first..].as_flattened().iter().filter_map(plane);
        let Some(one) = planes().next() else { return };
        // Half of a crease's angle.
        if planes().all(|other| other.dot(one) > 0.966) {
            return;
        }
        let cube = Cube::new(self.patch, cell, y_index, self.limit);
        for (ring, triangles) in pieces(&mesh.triangles.split_off(first)) {
            let mut outline = Vec::with_capacity(2 * ring.len());
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                outline.push((from, self.planes[from as usize]));
                outline.extend(self.point(mesh, &cube, [from, to]).map(|point| (point, None)));
            }
            if outline.len() == ring.len() {
                mesh.triangles.extend(triangles);
            } else {
                fan::fan(mesh, &cube, &outline);
            }
        }
    }

    fn point(&mut self, mesh: &mut Mesh, cube: &Cube, mut ends: [u32; 2]) -> Option<u32> {
        let place = |end: u32| mesh.vertices[end as usize].position.to_array();
        if place(ends[0]) > place(ends[1]) {
            ends.reverse();
        }
        let [a, b] = ends.map(|end| {
            Some(Planed { vertex: mesh.vertices[end as usize], plane: self.planes[end as usize]? })
        });
        let (a, b) = a
            .zip(b)
            .filter(|(a, b)| a.plane.dot(b.plane) < CREASE && !(a.vertex.open && b.vertex.open))?;
        *self.points.entry(ends).or_insert_with(|| {
            let position = cube.crease_point(&a, &b)?;
            let normal = (a.plane + b.plane).normalize_or(a.plane);
            // It looks like the built side, and not like the ground.
            let built = if (a.vertex.open, b.vertex.material) > (b.vertex.open, a.vertex.material) {
                b
            } else {
                a
            };
            Some(mesh.push(Vertex {
                position,
                normal,
                open: false,
                is_crease: true,
                ..built.vertex
            }))
        })
    }
}

/// Each separate piece of a cube's surface: the vertices around it in order, and its triangles.
fn pieces(triangles: &[[u32; 3]]) -> Vec<(Vec<u32>, Vec<[u32; 3]>)> {
    let sides = || triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut outer: Vec<[u32; 2]> =
        sides().filter(|&[from, to]| sides().all(|side| side != [to, from])).collect();
    let mut pieces = Vec::new();
    while let Some([first, mut next]) = outer.pop() {
        let mut ring = vec![first];
        while let Some(found) = outer.iter().position(|side| side[0] == next) {
            ring.push(next);
            next = outer.swap_remove(found)[1];
        }
        let own =
            triangles.iter().filter(|corners| corners.iter().any(|corner| ring.contains(corner)));
        let own = own.copied().collect();
        pieces.push((ring, own));
    }
    pieces
}
