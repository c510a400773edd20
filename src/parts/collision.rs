//! What is done to a surface for play: sinking into its snow, telling its materials apart, and walling it in.

use super::mesh::{MeshSource, borders};
use crate::base::geometry::{Border, MaterialId, Mesh, Vertex, divide};
use crate::base::math::bisect;
use crate::terrain::level::Level;
use glam::{DVec2, Vec3};

/// Metres by which the walls of a play area reach under the level, and over it.
const WALL_MARGIN: f64 = 100.0;
/// Halvings of an edge, to find a border between materials on it.
const HALVINGS: u32 = 6;

/// Lowers a mesh through as much of its separate snow as one sinks into.
pub fn tread(mesh: &mut Mesh, level: &Level) {
    let sunk = 1.0 - level.mesh.firm_snow;
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position.y -= sunk * vertex.snow);
}

/// Cuts a chunk's collider along the borders of its materials. Each triangle then has corners of its own, in the
/// material that is underfoot.
pub fn labelled(source: &MeshSource, mut mesh: Mesh) -> Mesh {
    let patch = source.patch;
    let cell = patch.lattice().cell as f32;
    let underfoot = |point: &Vertex| {
        let at = patch.lattice().column_near(point.position.as_dvec3());
        let is_on_top =
            || patch.tops[at].exists() && point.position.y > patch.tops[at].height - 1.5 * cell;
        let is_snowy = match source.blanket {
            Some(_) => point.lip > 0.0,
            None => {
                is_on_top()
                    && patch.snow[at].depth > 0.0
                    && source.palette.whiteness(patch.snow[at].depth) > 0.5
            }
        };
        if is_snowy { MaterialId::SNOW } else { source.material_at(point) }
    };
    // Separate snow has been cut along its edge already.
    let bare = |point: &Vertex| {
        if source.blanket.is_some() { source.material_at(point) } else { underfoot(point) }
    };
    let border = |ends @ [a, b]: [&Vertex; 2]| {
        let own = bare(a);
        let share = bisect([0.0, 1.0], HALVINGS, |share| bare(&a.towards(b, share as f32)) == own);
        let is_buried = source.blanket.is_some() && a.lip.min(b.lip) > 0.0;
        if is_buried {
            Border::End(0)
        } else {
            Border::at(ends, share as f32, borders::PRECISION * cell)
        }
    };
    divide(&mut mesh, bare, border);
    let mut faces = Mesh::default();
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|index| mesh.vertices[index as usize]);
        let material = underfoot(&a.towards(&b, 0.5).towards(&c, 1.0 / 3.0));
        let corners = [a, b, c].map(|corner| faces.push(Vertex { material, ..corner }));
        faces.triangles.push(corners);
    }
    faces
}

/// The walls round the play area, as far as they are in the baked region. They face inwards.
pub fn walls(level: &Level) -> Mesh {
    let Some(area) = level.mesh.play_area.filter(|area| area.has_walls && level.mesh.collides)
    else {
        return Mesh::default();
    };
    let [min, max] = area.corners;
    let baked = level.terrain.lattice.corners(level.baked_rect());
    let heights = [level.terrain.floor - WALL_MARGIN, level.terrain.bounds.max.y + WALL_MARGIN];
    let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y), min];
    let sides = corners.windows(2).filter_map(|ends| {
        let [from, to] = [ends[0], ends[1]].map(|end| end.clamp(baked[0], baked[1]));
        let is_baked = from != to && (from.cmpeq(ends[0]) & ends[0].cmpeq(ends[1])).any();
        let [[a, d], [b, c]] =
            [from, to].map(|at| heights.map(|y| Vec3::new(at.x as f32, y as f32, at.y as f32)));
        is_baked.then_some([[a, b, c], [a, c, d]])
    });
    Mesh::of_faces(sides.flatten())
}
