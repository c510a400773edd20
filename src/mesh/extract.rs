//! Marching cubes (Lorensen and Cline, 1987) over isomesh's case table, visiting only the cubes
//! between the flips of four columns.

use super::Palette;
use crate::field::{Column, Patch, Span};
use crate::geometry::Mesh;
use glam::IVec2;
use isomesh::marching_cubes::table::{CASES, EDGE_AXIS, EDGE_CORNERS, EDGE_COUNT};

const UNMADE: u32 = u32::MAX;

/// The vertices on one kind of edge along a row: for each column, a stack of levels.
#[derive(Default)]
struct EdgeRow {
    /// Added to a level, gives its slot.
    offsets: Vec<i32>,
    slots: Vec<u32>,
}

impl EdgeRow {
    /// Makes room for the half-open range of levels at each column.
    fn reset(&mut self, ranges: impl Iterator<Item = (i32, i32)>) {
        let mut used = 0;
        self.offsets.clear();
        self.offsets.extend(ranges.map(|(low, high)| {
            let offset = used - low;
            used += (high - low).max(0);
            offset
        }));
        self.slots.clear();
        self.slots.resize(used as usize, UNMADE);
    }

    #[inline]
    fn slot(&mut self, column: usize, level: i32) -> &mut u32 {
        &mut self.slots[(self.offsets[column] + level) as usize]
    }
}

struct Extractor<'a> {
    patch: &'a Patch<'a>,
    palette: &'a Palette<'a>,
    span: Span,
    margin: f64,
    /// By the edge's axis, then by whether it lies on the south side of the current row of cells.
    edges: [[EdgeRow; 2]; 3],
    mesh: Mesh,
}

/// The full-detail surface over `span`.
pub fn extract(patch: &Patch, span: Span, palette: &Palette) -> Mesh {
    let (margin, columns) = (patch.terrain.lattice.edge_margin(), span.width() * span.height());
    let mesh = Mesh {
        vertices: Vec::with_capacity(2 * columns),
        triangles: Vec::with_capacity(4 * columns),
    };
    let mut extractor = Extractor { patch, palette, span, margin, edges: Default::default(), mesh };
    extractor.begin_row(span.min.y);
    for z in span.min.y..span.max.y {
        extractor.begin_row(z + 1);
        let [north, south] = [z, z + 1].map(|z| extractor.row(z));
        extractor.edges[2][0]
            .reset(north.iter().zip(south).map(|(a, b)| differing_levels(patch, [a, b])));
        for x in 0..span.width() - 1 {
            let corners = [&north[x], &north[x + 1], &south[x], &south[x + 1]];
            extractor.march(IVec2::new(span.min.x + x as i32, z), corners);
        }
    }
    extractor.mesh
}

/// A half-open range that holds every level at which some of the columns differ in sign.
#[inline]
fn differing_levels<const N: usize>(patch: &Patch, columns: [&Column; N]) -> (i32, i32) {
    let high = columns.iter().fold(Column::NO_FLIP, |high, column| high.max(column.crest));
    let low = columns.iter().fold(high, |low, column| low.min(column.crest));
    if low != Column::NO_FLIP && columns.iter().all(|column| column.underside == Column::NO_FLIP) {
        return (low, high);
    }
    let flips = columns.map(|column| patch.flips(column));
    if flips.iter().any(|list| list.len() % 2 != flips[0].len() % 2) {
        return (patch.terrain.lattice.bottom, high);
    }
    (flips.iter().filter_map(|list| list.first()).fold(high, |low, &flip| low.min(flip)), high)
}

impl<'a> Extractor<'a> {
    fn row(&self, z: i32) -> &'a [Column] {
        self.patch.row(IVec2::new(self.span.min.x, z), self.span.width())
    }

    /// Makes row `z` the south side, and the old south side the north.
    fn begin_row(&mut self, z: i32) {
        let (patch, row) = (self.patch, self.row(z));
        self.edges[..2].iter_mut().for_each(|sides| sides.swap(0, 1));
        self.edges[0][1]
            .reset(row.windows(2).map(|pair| differing_levels(patch, [&pair[0], &pair[1]])));
        // A vertical edge has the level of its lower end.
        self.edges[1][1].reset(row.iter().map(|column| {
            patch.flips(column).first().map_or((0, 0), |&first| (first - 1, column.crest))
        }));
    }

    /// Meshes the stack of cubes over one cell.
    #[inline]
    fn march(&mut self, cell: IVec2, corners: [&Column; 4]) {
        let patch = self.patch;
        let signs = |level: i32| {
            let bit = |corner: usize, shift: u8| {
                u8::from(patch.is_inside(corners[corner], level)) << shift
            };
            bit(0, 0) | bit(1, 1) | bit(2, 4) | bit(3, 5)
        };
        let (low, high) = differing_levels(patch, corners);
        let mut level = (low - 1).max(patch.terrain.lattice.bottom);
        let mut lower = signs(level);
        while level < high {
            let upper = signs(level + 1);
            let case = lower | upper << 2;
            if case == 0 || case == u8::MAX {
                let next_flip = corners
                    .iter()
                    .filter_map(|column| patch.flips(column).iter().find(|&&flip| flip > level))
                    .min();
                level = next_flip.map_or(high, |flip| flip - 1);
            } else {
                self.cube(cell, level, case);
                (level, lower) = (level + 1, upper);
            }
        }
    }

    #[inline]
    fn cube(&mut self, cell: IVec2, level: i32, case: u8) {
        let entry = &CASES[usize::from(case)];
        let mut made = [UNMADE; EDGE_COUNT];
        for edges in &entry.triangles[..usize::from(entry.count)] {
            let mut triangle = [0; 3];
            for (index, &edge) in triangle.iter_mut().zip(edges) {
                let edge = usize::from(edge);
                if made[edge] == UNMADE {
                    made[edge] = self.vertex(cell, level, case, edge);
                }
                *index = made[edge];
            }
            self.mesh.triangles.push(triangle);
        }
    }

    #[inline]
    fn vertex(&mut self, cell: IVec2, level: i32, case: u8, edge: usize) -> u32 {
        let (corner, axis) = (EDGE_CORNERS[edge][0], usize::from(EDGE_AXIS[edge]));
        let [east, up, south] = [0, 1, 2].map(|bit| i32::from(corner >> bit & 1));
        let (at, level) = (cell + IVec2::new(east, south), level + up);
        let slot = self.edges[axis][south as usize].slot((at.x - self.span.min.x) as usize, level);
        if *slot == UNMADE {
            let crossing = if axis == 1 {
                self.patch.vertical_crossing(at, level + 1, self.margin)
            } else {
                let next = at + if axis == 0 { IVec2::X } else { IVec2::Y };
                let (inside, outside) =
                    if case >> corner & 1 == 1 { (at, next) } else { (next, at) };
                self.patch.horizontal_crossing(inside, outside, level, self.margin)
            };
            *slot = self.mesh.push(self.palette.vertex(&crossing));
        }
        *slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vertex_of_the_case_table_lies_on_an_edge() {
        assert!(CASES.iter().all(|case| case.centroids == 0));
    }
}
