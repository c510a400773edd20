//! Fills a flat outline with triangles, using every point of it and adding none.

use glam::Vec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// Anticlockwise triangles over everything that lies left of `edges`, within the convex hull of
/// those and `corners`. Without edges, that is the whole hull.
pub fn fill(edges: &[[Vec2; 2]], corners: &[Vec2]) -> Vec<[Vec2; 3]> {
    let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut insert =
        |p: Vec2| plane.insert(spade::mitigate_underflow(Point2::new(p.x.into(), p.y.into()))).ok();
    for &corner in corners {
        insert(corner);
    }
    let ends: Vec<_> =
        edges.iter().filter_map(|&[from, to]| insert(from).zip(insert(to))).collect();
    let outline: Vec<_> =
        ends.into_iter().flat_map(|(from, to)| plane.try_add_constraint(from, to)).collect();

    let mut inside = vec![edges.is_empty(); plane.num_all_faces()];
    let mut pending: Vec<_> =
        outline.iter().map(|&edge| plane.directed_edge(edge).face()).collect();
    while let Some(face) = pending.pop() {
        if let Some(face) = face.as_inner().filter(|face| !inside[face.fix().index()]) {
            inside[face.fix().index()] = true;
            let crossable =
                face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            pending.extend(crossable.map(|edge| edge.rev().face()));
        }
    }
    let faces = plane.inner_faces().filter(|face| inside[face.fix().index()]);
    faces.map(|face| face.positions().map(|p| Vec2::new(p.x as f32, p.y as f32))).collect()
}
