//! Open ground, triangulated straight from its column heights within a vertical tolerance.
//!
//! The *stitch boundary* is where it meets marching cubes.
//!
//! Points here are columns, counted from the chunk's corner, and triangles turn from X towards Z.

mod beds;
mod border;
mod cover;
mod delaunay;
mod fans;
mod heights;
mod open_cells;
mod refine;
mod ring;
mod shores;
mod snow;
mod sums;
mod target;
mod thin;
mod triangle;
mod zones;

pub use open_cells::OpenCells;
pub use target::{Limits, tolerance};

use super::Palette;
use super::source::{MeshSource, Purpose};
use crate::base::geometry::{Mesh, Vertex};
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::occlusion::light;
use crate::terrain::surface::{self, Patch};
use beds::LevelGround;
use cover::Cover;
use glam::IVec2;
use heights::Heights;
use shores::Shores;
use snow::SnowColumns;
use target::{Backdrop, Target};
use triangle::{Triangle, area};
use zones::Zones;

/// The cells of gap that wholly wrong shade counts as: the default bound allows a twelfth.
const SHADE_CELLS: f32 = 1.2;

/// The open cells of one chunk, and the columns on their outline that every LOD keeps.
pub struct Tin<'a> {
    patch: &'a Patch<'a>,
    palette: &'a Palette<'a>,
    open: &'a OpenCells,
    rect: ColumnRect,
    source: &'a MeshSource<'a>,
    target: Target,
    outline: Vec<IVec2>,
}

impl<'a> Tin<'a> {
    /// `bound` is that of LOD 0.
    pub fn new(source: &'a MeshSource, open: &'a OpenCells, bound: f64, purpose: Purpose) -> Self {
        let &MeshSource { level, patch, ref palette, rect, .. } = source;
        let heights = Heights::new(patch, rect);
        let cell = patch.lattice().cell as f32;
        let corners = patch.lattice().corners(rect);
        let tells_materials = purpose == Purpose::Collision && level.mesh.collides_by_material;
        let shows_cover = (purpose.is_exported() || tells_materials) && source.blanket.is_none();
        let has_plain_splat = !level.terrain.splat.0.is_empty() && level.mesh.textures.is_none();
        let shows_zones = (purpose != Purpose::Collision && level.has_tilings())
            || (purpose.is_exported() && has_plain_splat)
            || tells_materials;
        let is_sheltered =
            level.terrain.shelters.iter().any(|shelter| !shelter.rect.clipped(rect).is_empty());
        let shows_shade = is_sheltered && purpose.is_exported() && level.mesh.occludes_ground;
        let mut target = Target {
            cover: shows_cover.then(|| Cover::new(patch, palette, rect)).flatten(),
            snow: source
                .blanket
                .as_ref()
                .map(|blanket| SnowColumns::new(blanket, &heights, rect, cell)),
            zones: shows_zones.then(|| Zones::new(patch, rect)).flatten(),
            beds: LevelGround::new(&level.terrain, rect),
            shores: Shores::new(patch, &heights, rect),
            backdrop: level.mesh.play_area.filter(|area| area.most_leeway(corners) > 0.0).map(
                |area| Backdrop { area, corner: corners[0], spacing: patch.lattice().spacing },
            ),
            shade: shows_shade.then(|| {
                heights.replaced(
                    rect.columns()
                        .map(|at| SHADE_CELLS * cell * light(level.terrain.exposure(at).sky)),
                )
            }),
            slack: patch
                .ledges
                .as_ref()
                .map(|ledges| heights.replaced(rect.columns().map(|at| ledges.slack(at)))),
            heights,
        };
        let mut outline = border::columns(source, open, &target, bound);
        for at in open.boundary(rect) {
            let height = boundary_vertex(patch, palette, at).position.y;
            target.set_height(at - rect.min, height);
            outline.push(at - rect.min);
        }
        Self { patch, palette, open, rect, source, target, outline }
    }

    /// A mesh that meets marching cubes along the stitch boundary, and its greatest gap at any column.
    pub fn mesh(&self, limits: Limits) -> (Mesh, f32) {
        let is_open = |[a, b, c]: Triangle| self.open.contains(self.rect.min + (a + b + c) / 3);
        let plane = refine::refine(&self.target, &self.outline, is_open, limits);
        let (points, triangles) = thin::thin(&self.target, plane, is_open, limits);

        let mut mesh = Mesh {
            vertices: Vec::with_capacity(triangles.len() / 2 + self.outline.len()),
            triangles: Vec::with_capacity(triangles.len()),
            uvs: Vec::new(),
        };
        let mut made = vec![u32::MAX; points.len()];
        triangles.as_flattened().iter().for_each(|&point| made[point as usize] = 0);
        for (index, &point) in made.iter_mut().zip(&points).filter(|(index, _)| **index == 0) {
            let at = self.rect.min + point;
            *index = mesh.push(if self.open.is_on_boundary(at) {
                boundary_vertex(self.patch, self.palette, at)
            } else {
                self.palette.vertex(&surface::top_crossing(self.patch, at))
            });
        }
        let mut error = 0.0f32;
        for [a, b, c] in triangles {
            let place = |point: u32| points[point as usize];
            let corner = |point: u32| (made[point as usize], Some(self.rect.min + place(point)));
            error = self.target.error(error, [place(a), place(b), place(c)]);
            // From X towards Z is clockwise from above.
            if self.open.is_whole() {
                mesh.triangles.push([corner(a).0, corner(c).0, corner(b).0]);
            } else {
                self.stitch(&mut mesh, [corner(a), corner(c), corner(b)]);
            }
        }
        self.source.lay_snow(&mut mesh);
        (mesh, error)
    }

    /// Adds a triangle, split at the vertices that marching cubes puts along its sides on the stitch boundary.
    fn stitch(&self, mesh: &mut Mesh, mut corners: [(u32, Option<IVec2>); 3]) {
        for _ in 0..3 {
            corners.rotate_left(1);
            let [(_, Some(from)), (_, Some(to)), apex] = corners else { continue };
            let highest = [from, to].map(|at| self.patch.signs[at].highest);
            if (to - from).length_squared() != 1
                || self.open.flanks(from, to)
                || highest[0] == highest[1]
            {
                continue;
            }
            let margin = self.patch.lattice().edge_margin;
            let falls = highest[0] > highest[1];
            let mut chain = vec![corners[0]];
            for step in 0..(highest[0] - highest[1]).abs() {
                let (inside, outside, y_index) = if falls {
                    (from, to, highest[0] - 1 - step)
                } else {
                    (to, from, highest[0] + step)
                };
                let crossing =
                    surface::horizontal_crossing(self.patch, inside, outside, y_index, margin);
                chain.push((mesh.push(self.palette.vertex(&crossing)), None));
            }
            chain.push(corners[1]);
            return chain.windows(2).for_each(|ends| self.stitch(mesh, [ends[0], ends[1], apex]));
        }
        mesh.triangles.push(corners.map(|(index, _)| index));
    }
}

/// A column's vertex exactly as marching cubes makes it.
fn boundary_vertex(patch: &Patch, palette: &Palette, at: IVec2) -> Vertex {
    palette.vertex(&surface::vertical_crossing(
        patch,
        at,
        patch.signs[at].highest,
        patch.lattice().edge_margin,
    ))
}
