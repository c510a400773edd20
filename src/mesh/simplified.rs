//! One chunk within an error bound: a heightfield TIN over its open cells, joined to marching cubes elsewhere.

use super::clip::Floor;
use super::decimate::{Job, Witness};
use super::tin::{OpenCells, Tin};
use super::{Palette, extract};
use crate::field::ColumnRect;
use crate::geometry::{Mesh, Vertex, weld};
use crate::level::Level;
use crate::surface::{self, Patch};
use glam::{IVec2, Vec3, Vec3Swizzles};

/// A chunk's mesh at one LOD.
pub struct Lod {
    pub mesh: Mesh,
    /// Its measured distance from the full surface, in metres.
    pub error: f64,
}

/// What a mesh is for, which decides what is worth its time and triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Seen close up, and checked for crossings.
    Display,
    /// Seen from afar.
    Distant,
    /// Seen in a picture, where a texture shows the snow.
    Picture,
    /// Never seen, but checked.
    Collision,
}

pub struct Simplifier<'a> {
    patch: &'a Patch<'a>,
    palette: &'a Palette<'a>,
    rect: ColumnRect,
    /// Only if the mesh will be closed.
    floor: Option<Floor>,
    tin: Tin<'a>,
    /// The full-detail surface that the TIN does not cover.
    rest: Mesh,
}

/// The part of a bound that is left once positions are rounded to 32 bits.
fn tolerance(patch: &Patch, bound: f64) -> f32 {
    let lattice = patch.lattice();
    let highest = lattice.height(lattice.bottom.abs().max(lattice.ceiling.abs()));
    let farthest = lattice.place(lattice.rect.min.abs().max(lattice.rect.max.abs())).max_element();
    (bound * 0.999 - 2.0 * f64::from(f32::EPSILON) * (highest + farthest)).max(bound / 2.0) as f32
}

impl<'a> Simplifier<'a> {
    /// Calls `work` with a simplifier whose meshes all have the border that `bound` allows.
    pub fn with<T>(
        level: &Level,
        patch: &Patch,
        rect: ColumnRect,
        (bound, purpose): (f64, Purpose),
        closed: bool,
        work: impl FnOnce(&Simplifier) -> T,
    ) -> T {
        let palette = Palette::new(level);
        let floor = closed.then(|| Floor::of(&level.terrain));
        let open = OpenCells::new(patch, rect, &level.materials, bound, floor);
        let shows_snow = matches!(purpose, Purpose::Display | Purpose::Distant);
        let tin = Tin::new(patch, &palette, &open, rect, tolerance(patch, bound), shows_snow);
        let mut rest = if patch.solid.is_plain() && open.is_whole() {
            Mesh::default()
        } else {
            extract::extract(patch, rect, &palette, closed, |cell| open.contains(cell))
        };
        floor.inspect(|floor| floor.lift(&mut rest));
        work(&Simplifier { patch, palette: &palette, rect, floor, tin, rest })
    }

    pub fn mesh(&self, bound: f64, purpose: Purpose) -> Lod {
        let tolerance = tolerance(self.patch, bound);
        let (mut mesh, tin_error) = self.tin.mesh(tolerance);
        if self.rest.triangles.is_empty() {
            return Lod { mesh, error: tin_error.into() };
        }
        let tin_vertices = mesh.vertices.len();
        let tin_triangles = mesh.triangles.len();
        mesh.append(&self.rest);
        let welded = weld(&mesh.vertices.iter().map(|vertex| vertex.position).collect::<Vec<_>>());
        mesh.triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|index| *index = welded[*index as usize]);

        let mut removable = vec![None; mesh.vertices.len()];
        for &index in &welded[tin_vertices..] {
            removable[index as usize] = Some(self.witness(mesh.vertices[index as usize]));
        }
        // Vertices are kept a margin from lattice points, which is an error too.
        let nudge = |(witness, vertex): (&Option<Witness>, &Vertex)| {
            witness.map_or(0.0, |w| (w.vertex.position.y - vertex.position.y).abs())
        };
        let nudged = removable.iter().zip(&mesh.vertices).map(nudge).fold(0.0, f32::max);
        if let Some(floor) = self.floor {
            pin_at_floor(&mesh, floor, &mut removable);
        }
        let may_change =
            |triangle: &[u32; 3]| triangle.iter().any(|&index| removable[index as usize].is_some());
        let by_the_boundary = (0..)
            .zip(&mesh.triangles[..tin_triangles])
            .filter(|(_, triangle)| may_change(triangle));
        let witnesses = by_the_boundary
            .flat_map(|(index, &triangle)| {
                self.columns_under(mesh.corners(triangle)).map(move |witness| (witness, index))
            })
            .collect();
        let cell = self.patch.lattice().cell as f32;
        let job = Job {
            mesh: &mesh,
            removable,
            witnesses,
            tolerance,
            cell,
            is_seen: purpose != Purpose::Collision,
        };
        // An outline on the floor that crossed itself could not be filled.
        let meets_floor = self.floor.is_some_and(|floor| mesh.bounds().min.y < floor.height.into());
        let is_far = matches!(purpose, Purpose::Distant | Purpose::Picture);
        let (mesh, error) = if is_far && !meets_floor { job.run() } else { job.run_checked() };
        Lod { mesh, error: error.max(tin_error).max(nudged).into() }
    }

    fn column_near(&self, p: Vec3) -> IVec2 {
        self.rect.nearest((p.xz().as_dvec2() / self.patch.lattice().spacing).round().as_ivec2())
    }

    /// A vertex on untouched ground is measured as its column is: vertically, from the true height.
    fn witness(&self, mut vertex: Vertex) -> Witness {
        let lattice = self.patch.lattice();
        let at = self.column_near(vertex.position);
        let height = self.patch.height(at);
        let near = (2.0 * lattice.edge_margin() * lattice.cell) as f32;
        let is_column = lattice.place(at).as_vec2() == vertex.position.xz()
            && self.patch.tops[at].is_on(self.patch.solid.ground[at], near)
            && (vertex.position.y - height).abs() <= near;
        if is_column {
            vertex.position.y = height;
        }
        Witness::new(vertex, is_column)
    }

    fn columns_under(&self, [a, b, c]: [Vec3; 3]) -> impl Iterator<Item = Witness> {
        let around = ColumnRect {
            min: self.column_near(a.min(b).min(c)),
            max: self.column_near(a.max(b).max(c)),
        };
        let open = around.columns().filter(|&at| self.patch.tops[at].is_open);
        open.map(|at| {
            Witness::new(self.palette.vertex(&surface::top_crossing(self.patch, at)), true)
        })
        .filter(move |witness| witness.gap([a, b, c]).is_some())
    }
}

/// Keeps the triangles that the floor will cut, so that no witness relies on what is cut away.
fn pin_at_floor(mesh: &Mesh, floor: Floor, removable: &mut [Option<Witness>]) {
    let is_cut = |triangle: &&[u32; 3]| {
        let above = mesh.corners(**triangle).map(|p| p.y > floor.height);
        above.contains(&true) && above.contains(&false)
    };
    for &index in mesh.triangles.iter().filter(is_cut).flatten() {
        removable[index as usize] = None;
    }
}
