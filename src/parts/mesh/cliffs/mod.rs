//! Cuts the beds of cliffs into a simplified mesh.
//!
//! Each triangle is sliced where the face of a bed crosses it. The slices move up or down to be ledges, and a
//! quad joins each to the next. All that happens on an edge depends on that edge alone, so chunks still fit.

mod carver;
mod refine;
mod slice;

use super::MeshSource;
use crate::base::geometry::{MaterialId, Mesh, OnCliff, Vertex};
use carver::Carver;
use glam::Vec3Swizzles;

/// An edge holds no snow if it rises by over this many metres, and by this much over its run.
const STREAK: f32 = 1.0;
const STEEP: f32 = 1.1;
/// From this rise over run, it holds none even where the ground round it does.
const SHEER: f32 = 3.0;

/// `bound` is the mesh's error, and `border` that of its border, in metres. Lower faces are left out.
pub fn carve(source: &MeshSource, mut mesh: Mesh, border: f64, bound: f64) -> Mesh {
    let ledges = source.patch.ledges.as_deref();
    let Some(ledges) = ledges.filter(|own| border < own.beds.thickness[1]) else { return mesh };
    let mut carver = Carver::new(source, ledges, [border, bound].map(|metres| metres as f32));
    // The same in every chunk, and enough for an edge across a whole one.
    let side =
        f64::from(source.level.mesh.chunk_cells) * source.patch.lattice().spacing.max_element();
    let rounds = ((side / f64::from(ledges.beds.cell)) as u32).max(1).ilog2();
    refine::refine(&mut mesh, rounds, |[from, to]| {
        carver.is_too_long([from, to]).then(|| from.towards(to, 0.5))
    });
    let Mesh { vertices, triangles, .. } = mesh;
    carver.start(vertices);
    triangles.into_iter().for_each(|corners| slice::slice(&mut carver, corners));
    let mut mesh = carver.mesh;
    refine::refine(&mut mesh, 1, |ends| bare_middle(source, ends));
    mesh
}

/// Snow would run down a steep edge from one ledge to the next, if no face parts them. This is a bare vertex for
/// the middle of such an edge.
fn bare_middle(source: &MeshSource, [from, to]: [&Vertex; 2]) -> Option<Vertex> {
    let along = to.position - from.position;
    let is_snowy =
        |end: &Vertex| if source.blanket.is_some() { end.lip > 0.0 } else { end.snow > 0.0 };
    // The edges of a face must stay whole.
    let is_free = from.cliff != to.cliff || from.cliff == OnCliff::Ledge;
    let is_steep = along.y.abs() > STREAK.max(STEEP * along.xz().length());
    (is_free && is_steep && is_snowy(from) && is_snowy(to)).then_some(())?;
    let middle = Vertex { cliff: OnCliff::Ledge, ..from.towards(to, 0.5) };
    let column = source.patch.lattice().column_near(middle.position.as_dvec3());
    let is_sheer = along.y.abs() > SHEER * along.xz().length();
    match source.blanket {
        Some(blanket) => (is_sheer || blanket.columns[column].lip <= 0.0)
            .then_some(Vertex { lip: -5.0 * from.lip.max(to.lip), ..middle }),
        None => (is_sheer || source.patch.snow[column].depth == 0.0)
            .then(|| source.palette.coated(Vertex { snow: 0.0, ..middle }, MaterialId::ROCK)),
    }
}
