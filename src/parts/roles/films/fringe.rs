//! The film beyond the edge of separate snow, where that breaks into patches and then dust.

use super::vertex::lifted;
use crate::base::geometry::{Border, Dressing, Mesh, OnCliff, Vertex, divide, triangle};
use crate::base::math::{bisect, noise, ramp};
use crate::parts::mesh::MeshSource;
use crate::parts::roles::kind::Simplified;
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::patterns::films;
use crate::terrain::snow::{Blanket, LIP_SLOPE};
use glam::{Vec3, Vec3Swizzles};

/// Metres over the solid, unless the cells are small.
const LIFT: f32 = 0.025;
/// The least cover that a vertex is given, which it has half a width beyond the fringe.
const LEAST: f32 = -0.5;
/// A triangle is left out if none of its corners has this much.
const FAINT: f32 = 0.37;

/// The cosine of the steepest face that has any, and of the steepest among the beds of a cliff.
const STEEPEST: [f32; 2] = [0.33, 0.65];

pub fn make(&Simplified { source, ref mesh, is_close, .. }: &Simplified) -> Mesh {
    let level = source.level;
    let material = level.material_of(Dressing::Fringe).filter(|_| is_close);
    let (Some(material), Some(blanket), Some(snow)) = (material, source.blanket, &level.snow)
    else {
        return Mesh::default();
    };
    let edge = Edge::new(source, blanket, snow.fringe);
    let covers: Vec<_> = mesh.vertices.iter().map(|vertex| edge.cover(vertex)).collect();
    let shows = |corners: &[u32; 3]| {
        let vertices = corners.map(|at| &mesh.vertices[at as usize]);
        vertices.iter().any(|own| own.lip <= 0.0)
            && vertices[0].cliff != OnCliff::Face
            && corners.iter().any(|&at| covers[at as usize] > FAINT)
            && triangle::cross(mesh.corners(*corners)).normalize_or_zero().y
                > STEEPEST[usize::from(vertices.iter().any(|own| own.cliff != OnCliff::No))]
    };
    let shown: Vec<_> = mesh.triangles.iter().copied().filter(shows).collect();
    let covered = mesh.vertices.iter().zip(&covers).map(|(vertex, &lip)| Vertex { lip, ..*vertex });
    let mut film = Mesh::new(covered.collect(), Vec::new()).select(shown);

    // A long edge is cut where the cover runs out, or the film would be drawn out along it.
    let border = |[a, b]: [&Vertex; 2]| {
        if a.position.distance(b.position) < 2.5 * snow.fringe {
            return Border::End(usize::from(a.lip > LEAST));
        }
        let is_before = |share: f64| {
            (edge.cover(&Vertex { lip: 0.0, ..a.towards(b, share as f32) }) > LEAST)
                == (a.lip > LEAST)
        };
        Border::Between(Vertex {
            lip: LEAST,
            ..a.towards(b, bisect([0.0, 1.0], 6, is_before) as f32)
        })
    };
    let inside = divide(&mut film, |vertex| vertex.lip > LEAST, border);
    let mut film = film.select_where(inside);

    let projections = film.project();
    let size = f64::from(films::size(Dressing::Fringe).x);
    let lift = LIFT.min(0.1 * source.patch.lattice().cell as f32);
    for (vertex, projection) in film.vertices.iter_mut().zip(projections) {
        film.uvs.push((projection.place(vertex.position) / size).as_vec2());
        // Snow fills in the roughness that it lies on, and so looks more level.
        let normal = (vertex.normal + Vec3::Y * 0.3).normalize_or(Vec3::Y);
        *vertex =
            Vertex { normal, ..lifted(source, vertex, vertex.normal * lift, material, vertex.lip) };
    }
    film
}

/// The snowy columns that have a bare one beside them.
struct Edge<'a> {
    source: &'a MeshSource<'a>,
    width: f32,
    /// For each row of columns, from west to east: their tops, and the metres from those to the edge itself.
    rows: Grid<Vec<(Vec3, f32)>>,
}

impl<'a> Edge<'a> {
    fn new(source: &'a MeshSource, blanket: &Blanket, width: f32) -> Self {
        let lattice = source.patch.lattice();
        let rect = source.level.snow_reach(source.rect).clipped(lattice.rect);
        let lip = |at| blanket.columns[lattice.rect.nearest(at)].lip;
        let row = |first: glam::IVec2| {
            let columns = ColumnRect { min: first, max: first.with_x(rect.max.x) }.columns();
            let edge = columns.filter(|&at| {
                lip(at) > 0.0 && ColumnRect::around(at, 1).columns().any(|near| lip(near) <= 0.0)
            });
            let top = |at| lattice.point(at, 0).as_vec3().with_y(source.patch.tops[at].height);
            edge.map(|at| (top(at), (lip(at) / LIP_SLOPE).min(lattice.cell as f32))).collect()
        };
        Self {
            source,
            width,
            rows: Grid::from_fn(ColumnRect { max: rect.max.with_x(rect.min.x), ..rect }, row),
        }
    }

    /// The metres from a point to the snow, if that is within `reach`.
    fn distance(&self, p: Vec3, is_open: bool, reach: f32) -> f32 {
        let lattice = self.source.patch.lattice();
        let far = reach + lattice.cell as f32;
        let [min, max] = [p - far, p + far]
            .map(|corner| self.rows.rect.nearest(lattice.column_near(corner.as_dvec3())));
        let signs = &self.source.patch.signs[lattice.column_near(p.as_dvec3())];
        // Snow on a roof does not reach the floor under it.
        let is_covered = !is_open && lattice.height(signs.underside) > p.y.into();
        let highest = if is_covered { p.y + 0.3 * self.width } else { f32::MAX };
        let near = (ColumnRect { min, max }).columns().flat_map(|at| {
            let row = &self.rows[at];
            row[row.partition_point(|own| own.0.x < p.x - far)..]
                .iter()
                .take_while(move |own| own.0.x <= p.x + far)
        });
        near.filter(|own| own.0.y < highest)
            .map(|&(top, inset)| top.distance(p) - inset)
            .fold(reach, f32::min)
    }

    /// The share of the solid that is white at a vertex.
    fn cover(&self, vertex: &Vertex) -> f32 {
        let p = vertex.position;
        let level = self.source.level;
        let mut cover = 1.0;
        if vertex.lip <= 0.0 {
            let distance =
                self.distance(p, vertex.open, (1.0 - LEAST) * self.width).max(0.0) / self.width;
            let [x, z] = (p.xz() / (3.0 * self.width)).as_dvec2().to_array();
            cover -= distance * (1.25 + 0.25 * noise::planar(level.seed, x, z))
                + ramp(0.65, 0.1, vertex.normal.y) * 0.7;
        }
        if let Some(water) = self.source.patch.solid.water() {
            let surface = water[level.terrain.lattice.column_near(p.as_dvec3())].surface;
            cover = if p.y < surface { LEAST } else { cover };
        }
        // A road that is kept clear has only a little dust along its edges.
        let cells = level
            .terrain
            .ground
            .as_ref()
            .filter(|ground| vertex.open && ground.clearances.is_some());
        let metres = cells.map(|ground| {
            ground.clearance_at(p.xz().as_dvec2()) * level.terrain.lattice.cell as f32
        });
        metres
            .filter(|&metres| metres < 0.5)
            .map_or(cover, |metres| cover.min(0.5 + metres))
            .max(LEAST)
    }
}
