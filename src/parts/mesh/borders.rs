//! Cuts triangles along the true border of each material that has faces of its own: one that tiles, or
//! is not matte. The rest blend into each other.

use super::Palette;
use crate::base::geometry::{Border, MaterialId, Mesh, Vertex, divide};
use crate::base::math::bisect;
use foldhash::HashMap;

/// A border is found to within this many cells, and moves to a vertex that is as near.
pub const PRECISION: f32 = 0.04;

/// `material_at` gives the material at a point on or near the surface, under any snow. `precision` is in
/// metres.
pub fn cut(
    mesh: &mut Mesh,
    palette: &Palette,
    precision: f32,
    is_snow_merged: bool,
    material_at: impl Fn(&Vertex) -> MaterialId,
) {
    let materials = palette.materials;
    let own_faces = |id: MaterialId| (!id.of(materials).is_drawn_from_above()).then_some(id);
    if mesh.vertices.iter().all(|vertex| own_faces(vertex.material).is_none()) {
        return;
    }
    let border = |ends @ [a, b]: [&Vertex; 2]| {
        let share = if is_snow_merged && a.lip * b.lip < 0.0 {
            a.lip / (a.lip - b.lip)
        } else {
            let is_before = |share: f64| {
                own_faces(material_at(&a.towards(b, share as f32))) == own_faces(a.material)
            };
            let precision = precision / a.position.distance(b.position);
            let steps =
                (1..64).take_while(|&step| precision * ((1u64 << step) as f32) < 1.0).count();
            bisect([0.0, 1.0], steps as u32, is_before) as f32
        };
        match Border::at(ends, share, precision) {
            // It keeps the look of the side that blends, if there is one.
            Border::Between(vertex) => {
                let Vertex { material, color, coat, .. } =
                    *if own_faces(a.material).is_none() { a } else { b };
                Border::Between(Vertex { material, color, coat, ..vertex })
            }
            end => end,
        }
    };
    let classes = divide(mesh, |vertex| own_faces(vertex.material), border);

    let mut copies = HashMap::default();
    for (number, class) in classes.into_iter().enumerate() {
        let corners = mesh.triangles[number].map(|index| mesh.vertices[index as usize]);
        let model = corners.iter().find(|corner| own_faces(corner.material) == class);
        let Some(material) = class.or(model.map(|model| model.material)) else { continue };
        for (corner, vertex) in
            corners.iter().enumerate().filter(|(_, vertex)| own_faces(vertex.material) != class)
        {
            let &Vertex { color, coat, .. } = model.unwrap_or(vertex);
            let copy = Vertex { material, color, coat, ..*vertex };
            let copies = copies.entry((mesh.triangles[number][corner], class.map(|id| id.0)));
            mesh.triangles[number][corner] = *copies.or_insert_with(|| mesh.push(copy));
        }
    }
    *mesh = mesh.select(mesh.triangles.iter().copied());
    for vertex in mesh.vertices.iter_mut().filter(|vertex| own_faces(vertex.material).is_some()) {
        *vertex = palette.coated(*vertex, vertex.material);
    }
}
