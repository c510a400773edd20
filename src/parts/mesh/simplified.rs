//! One chunk within an error bound: a heightfield TIN over its open cells, joined to marching cubes elsewhere.

use super::closing::clip::Floor;
use super::decimate::{Decimation, Witness};
use super::source::{MeshSource, Purpose};
use super::tin::{Limits, OpenCells, Tin, tolerance};
use crate::base::geometry::{Mesh, Vertex};
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::{self, Patch};
use glam::{IVec2, Vec3, Vec3Swizzles};

/// However distant a mesh, the edge of separate snow stays within this many cells of its place.
const FARTHEST_EDGE: f32 = 0.5;

pub struct Simplifier<'a> {
    patch: &'a Patch<'a>,
    source: &'a MeshSource<'a>,
    /// The tolerance of the border.
    finest: f32,
    rounding: f64,
    /// Only if the mesh will be closed.
    floor: Option<Floor>,
    tin: Tin<'a>,
    /// The full-detail surface that the TIN does not cover.
    rest: Mesh,
}

impl<'a> Simplifier<'a> {
    /// Calls `work` with a simplifier whose meshes all have the border that `bound` allows.
    pub fn with<T>(
        source: &MeshSource,
        (bound, purpose): (f64, Purpose),
        closed: bool,
        work: impl FnOnce(&Simplifier) -> T,
    ) -> T {
        let &MeshSource { level, patch, rect, .. } = source;
        let floor = closed.then(|| Floor::of(&level.terrain));
        let open = OpenCells::new(patch, rect, &level.materials, bound, floor);
        let rounding = patch.rounding(rect);
        let finest = tolerance(bound, rounding);
        let tin = Tin::new(source, &open, bound, purpose);
        let mut rest = if patch.solid.is_plain() && open.is_whole() {
            Mesh::default()
        } else {
            source.extract(closed, purpose, |cell| open.contains(cell))
        };
        floor.inspect(|floor| floor.lift(&mut rest));
        work(&Simplifier { patch, source, rounding, finest, floor, tin, rest })
    }

    /// A mesh, and its measured distance from the full surface in metres.
    pub fn mesh(&self, bound: f64, purpose: Purpose) -> (Mesh, f64) {
        let tolerance = tolerance(bound, self.rounding);
        let cell = self.patch.lattice().cell as f32;
        let edge = if purpose == Purpose::Distant {
            tolerance.min(self.finest.max(FARTHEST_EDGE * cell))
        } else {
            tolerance
        };
        let (mut mesh, tin_error) = self.tin.mesh(Limits { height: tolerance, edge });
        if self.rest.triangles.is_empty() {
            return (mesh, tin_error.into());
        }
        let tin_vertices = mesh.vertices.len();
        let tin_triangles = mesh.triangles.len();
        mesh.append(&self.rest);
        let welded = mesh.weld();

        let mut removable = vec![None; mesh.vertices.len()];
        for &index in &welded[tin_vertices..] {
            removable[index as usize] = Some(self.witness(mesh.vertices[index as usize]));
        }
        // Vertices are kept a margin from lattice points, which is an error too.
        let nudge = |(witness, vertex): (&Option<Witness>, &Vertex)| {
            witness.map_or(0.0, |w| (w.vertex.position.y - vertex.position.y).abs())
        };
        let nudged = removable.iter().zip(&mesh.vertices).map(nudge).fold(0.0, f32::max);
        self.pin_at_shore(&mesh, &mut removable);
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
        let leeway = self.source.leeway() as f32;
        let job = Decimation {
            mesh: &mesh,
            removable,
            witnesses,
            tolerance: tolerance + leeway,
            cell,
            snow_edge: self.source.blanket.as_ref().map(|_| edge + leeway),
            only_flats: false,
            is_seen: purpose != Purpose::Collision,
        };
        // An outline on the floor that crossed itself could not be filled.
        let meets_floor = self.floor.is_some_and(|floor| mesh.bounds().min.y < floor.height.into());
        let is_far = matches!(purpose, Purpose::Distant | Purpose::Picture);
        let (mesh, error) = if is_far && !meets_floor { job.run() } else { job.run_checked() };
        (mesh, error.max(tin_error).max(nudged).into())
    }

    /// Keeps the vertices that the edge of any water is tucked under.
    fn pin_at_shore(&self, mesh: &Mesh, removable: &mut [Option<Witness>]) {
        let Some(water) = self.patch.solid.water() else { return };
        let cell = self.patch.lattice().cell as f32;
        for (vertex, removable) in mesh.vertices.iter().zip(removable) {
            let own = water[self.column_near(vertex.position)];
            removable.take_if(|_| {
                own.is_bank && (vertex.position.y - own.surface + own.depth).abs() < cell
            });
        }
    }

    fn column_near(&self, p: Vec3) -> IVec2 {
        self.source
            .rect
            .nearest((p.xz().as_dvec2() / self.patch.lattice().spacing).round().as_ivec2())
    }

    /// A vertex on untouched ground is measured as its column is: vertically, from the true height.
    fn witness(&self, mut vertex: Vertex) -> Witness {
        let lattice = self.patch.lattice();
        let at = self.column_near(vertex.position);
        let height = self.patch.height(at);
        let near = (2.0 * lattice.edge_margin * lattice.cell) as f32;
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
            let vertex = self.source.palette.vertex(&surface::top_crossing(self.patch, at));
            Witness::new(self.source.snowed(vertex), true)
        })
        .filter(move |witness| witness.gap([a, b, c], f32::INFINITY).is_some())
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
