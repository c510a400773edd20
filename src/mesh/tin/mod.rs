//! Open ground, triangulated straight from its column heights within a vertical tolerance.
//!
//! The *stitch boundary* is where it meets marching cubes.
//!
//! Points here are columns, counted from the chunk's corner, and triangles turn from X towards Z.

mod border;
mod cover;
mod delaunay;
mod heights;
mod open_cells;
mod refine;
mod ring;
mod thin;
mod triangle;

pub use open_cells::OpenCells;

use super::Palette;
use crate::field::ColumnRect;
use crate::geometry::{Mesh, Vertex};
use crate::surface::{self, Patch};
use cover::Cover;
use glam::IVec2;
use heights::Heights;
use triangle::{Triangle, area};

/// The share of the tolerance that a border gets. Both sides must live with it, so they need room.
const BORDER_SHARE: f32 = 0.85;

/// The open cells of one chunk, and the columns on their outline that every LOD keeps.
pub struct Tin<'a> {
    patch: &'a Patch<'a>,
    palette: &'a Palette<'a>,
    open: &'a OpenCells,
    rect: ColumnRect,
    heights: Heights,
    outline: Vec<IVec2>,
}

impl<'a> Tin<'a> {
    /// `tolerance` is that of LOD 0.
    pub fn new(
        patch: &'a Patch,
        palette: &'a Palette,
        open: &'a OpenCells,
        rect: ColumnRect,
        tolerance: f32,
        shows_snow: bool,
    ) -> Self {
        let cover = shows_snow.then(|| Cover::new(patch, palette, rect)).flatten();
        let mut heights = Heights::new(patch, rect, cover);
        let mut outline =
            border::columns(patch, open, heights.cover.as_ref(), rect, tolerance * BORDER_SHARE);
        for at in open.boundary(rect) {
            heights.set(at - rect.min, boundary_vertex(patch, palette, at).position.y);
            outline.push(at);
        }
        outline.iter_mut().for_each(|at| *at -= rect.min);
        Self { patch, palette, open, rect, heights, outline }
    }

    /// A mesh that meets marching cubes along the stitch boundary, and its greatest gap at any column.
    pub fn mesh(&self, tolerance: f32) -> (Mesh, f32) {
        let is_open = |[a, b, c]: Triangle| self.open.contains(self.rect.min + (a + b + c) / 3);
        let (mut points, triangles) =
            refine::refine(&self.heights, &self.outline, is_open, tolerance);
        let triangles = thin::thin(&self.heights, &mut points, triangles, tolerance);

        let mut mesh = Mesh::default();
        let mut made = vec![u32::MAX; points.len()];
        let mut error = 0.0f32;
        for [a, b, c] in triangles {
            // From X towards Z is clockwise from above.
            let corners = [a, c, b].map(|point| {
                let at = self.rect.min + points[point as usize];
                let index = &mut made[point as usize];
                if *index == u32::MAX {
                    let is_on_boundary = self.open.is_on_boundary(at);
                    *index = mesh.push(if is_on_boundary {
                        boundary_vertex(self.patch, self.palette, at)
                    } else {
                        self.palette.vertex(&surface::top_crossing(self.patch, at))
                    });
                }
                (*index, Some(at))
            });
            error = error.max(self.heights.worst([a, b, c].map(|point| points[point as usize])).0);
            self.stitch(&mut mesh, corners);
        }
        (mesh, error)
    }

    /// Adds a triangle, split at the vertices that marching cubes puts along its sides on the stitch boundary.
    fn stitch(&self, mesh: &mut Mesh, mut corners: [(u32, Option<IVec2>); 3]) {
        for _ in 0..if self.open.is_whole() { 0 } else { 3 } {
            corners.rotate_left(1);
            let [(_, Some(from)), (_, Some(to)), apex] = corners else { continue };
            let highest = [from, to].map(|at| self.patch.signs[at].highest);
            if (to - from).length_squared() != 1
                || self.open.flanks(from, to)
                || highest[0] == highest[1]
            {
                continue;
            }
            let margin = self.patch.lattice().edge_margin();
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
        patch.lattice().edge_margin(),
    ))
}
