//! Cuts triangles along the true border of each material that has faces of its own: one that tiles, or
//! is not matte. The rest blend into each other.

use super::source::Source;
use crate::field::upward;
use crate::geometry::{Border, MaterialId, Mesh, Vertex, divide};
use crate::surface::Crossing;
use std::collections::HashMap;

/// A border is found to within this many cells, and moves to a vertex that is as near.
const PRECISION: f32 = 0.04;

pub fn cut(source: &Source, mesh: &mut Mesh) {
    let materials = &source.level.materials;
    let own_faces = |id: MaterialId| (!id.of(materials).is_drawn_from_above()).then_some(id);
    if mesh.vertices.iter().all(|vertex| own_faces(vertex.material).is_none()) {
        return;
    }
    let precision = PRECISION * source.patch.lattice().cell as f32;
    let border = |ends @ [a, b]: [&Vertex; 2]| {
        let share = if source.blanket.is_none() && a.lip * b.lip < 0.0 {
            a.lip / (a.lip - b.lip)
        } else {
            let is_before = |share| {
                own_faces(material_at(source, &a.towards(b, share))) == own_faces(a.material)
            };
            bisect(is_before, precision / a.position.distance(b.position))
        };
        match Border::at(ends, share, precision) {
            // It keeps the look of the side that blends, if there is one.
            Border::Between(vertex) => {
                let Vertex { material, color, .. } =
                    *if own_faces(a.material).is_none() { a } else { b };
                Border::Between(Vertex { material, color, ..vertex })
            }
            end => end,
        }
    };
    let classes = divide(mesh, |vertex| own_faces(vertex.material), border);

    let mut copies = HashMap::new();
    for (number, class) in classes.into_iter().enumerate() {
        let corners = mesh.triangles[number].map(|index| mesh.vertices[index as usize]);
        let model = corners.iter().find(|corner| own_faces(corner.material) == class);
        let Some(material) = class.or(model.map(|model| model.material)) else { continue };
        for (corner, vertex) in
            corners.iter().enumerate().filter(|(_, vertex)| own_faces(vertex.material) != class)
        {
            let copy = Vertex { material, color: model.unwrap_or(vertex).color, ..*vertex };
            let copies = copies.entry((mesh.triangles[number][corner], class.map(|id| id.0)));
            mesh.triangles[number][corner] = *copies.or_insert_with(|| mesh.push(copy));
        }
    }
    *mesh = mesh.select(mesh.triangles.iter().copied());
    for vertex in mesh.vertices.iter_mut().filter(|vertex| own_faces(vertex.material).is_some()) {
        vertex.color = source.palette.color_at(vertex.material, vertex.position.as_dvec3());
    }
}

/// The material under any snow, at a point on or near the surface.
fn material_at(source: &Source, point: &Vertex) -> MaterialId {
    let solid = &source.patch.solid;
    let p = point.position.as_dvec3();
    let near = solid.lattice().column_near(p);
    let mut ground = solid.ground_at(p);
    let mut normal = point.normal;
    if point.open {
        ground.height = point.position.y;
        normal = upward(ground.slope);
    }
    source.palette.look(&Crossing::bare(p, normal, solid.material(near, ground, p))).1
}

/// Where `is_before` turns false between 0 and 1, to within `precision`.
fn bisect(is_before: impl Fn(f32) -> bool, precision: f32) -> f32 {
    let mut share = 0.5;
    let mut step = 0.25;
    while 2.0 * step > precision {
        share += if is_before(share) { step } else { -step };
        step /= 2.0;
    }
    share
}
