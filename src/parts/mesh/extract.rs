//! Marching cubes (Lorensen and Cline, 1987) over isomesh's case table, visiting only the cubes
//! between the sign changes of four columns.

use super::Palette;
use super::sharp::Sharpener;
use crate::base::geometry::Coat;
use crate::base::geometry::{Mesh, Vertex};
use crate::terrain::field::{ColumnRect, ColumnSigns};
use crate::terrain::surface::{self, Patch};
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use isomesh::marching_cubes::table::{
    AMBIGUOUS_FACES, CASES, CENTROID_BASE, EDGE_AXIS, EDGE_CORNERS, EDGE_COUNT, MAX_CENTROIDS,
    face_bit, segment_links, triangulate,
};

const UNMADE: u32 = u32::MAX;

/// The vertices on one kind of edge along a row: for each column, a stack of Y indices.
#[derive(Default)]
struct EdgeRow {
    /// Added to a Y index, gives its slot.
    offsets: Vec<i32>,
    slots: Vec<u32>,
}

impl EdgeRow {
    /// Makes room for the half-open range of Y indices at each column.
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
    fn slot(&mut self, column: usize, y_index: i32) -> &mut u32 {
        &mut self.slots[(self.offsets[column] + y_index) as usize]
    }
}

struct Extractor<'a> {
    patch: &'a Patch<'a>,
    palette: &'a Palette<'a>,
    rect: ColumnRect,
    margin: f64,
    /// Whether holes in the ground are left without walls.
    open_holes: bool,
    /// Rows of edges, indexed by axis, then by whether they lie on the south side of the current row of cells.
    edges: [[EdgeRow; 2]; 3],
    sharpener: Option<Sharpener<'a>>,
    mesh: Mesh,
}

/// The full-detail surface over `rect`. Only one that will be `closed` has walls around its holes.
///
/// The top surface is left out of the cells that `skips_top` picks, where it must lie clear of all else.
/// Creases are kept if there is a rectangle for them to be `sharp_within`.
pub fn extract(
    patch: &Patch,
    rect: ColumnRect,
    palette: &Palette,
    closed: bool,
    sharp_within: Option<ColumnRect>,
    skips_top: impl Fn(IVec2) -> bool,
) -> Mesh {
    let open_holes = !closed && patch.solid.holes(rect).is_some();
    let margin = patch.lattice().edge_margin;
    let columns = rect.width() * rect.height();
    let mesh = Mesh {
        vertices: Vec::with_capacity(2 * columns),
        triangles: Vec::with_capacity(4 * columns),
        uvs: Vec::new(),
    };
    let sharpener =
        sharp_within.filter(|_| patch.solid.has_edits()).map(|limit| Sharpener::new(patch, limit));
    let mut extractor = Extractor {
        patch,
        palette,
        rect,
        margin,
        open_holes,
        edges: Default::default(),
        sharpener,
        mesh,
    };
    extractor.begin_row(rect.min.y);
    for z in rect.min.y..rect.max.y {
        extractor.begin_row(z + 1);
        let [north, south] = [z, z + 1].map(|z| extractor.row(z));
        extractor.edges[2][0]
            .reset(north.iter().zip(south).map(|(a, b)| differing_range(patch, [a, b])));
        for x in 0..rect.width() - 1 {
            let corners = [&north[x], &north[x + 1], &south[x], &south[x + 1]];
            let cell = IVec2::new(rect.min.x + x as i32, z);
            let (low, mut high) = differing_range(patch, corners);
            if skips_top(cell) {
                high = corners
                    .iter()
                    .fold(ColumnSigns::NONE, |high, column| high.max(column.underside));
            }
            if high != ColumnSigns::NONE {
                extractor.march(cell, corners, low, high);
            }
        }
    }
    let Extractor { mesh, sharpener, .. } = extractor;
    // A fan may have left out a hub of marching cubes.
    if sharpener.is_some() { mesh.select(mesh.triangles.iter().copied()) } else { mesh }
}

/// A half-open range that holds every Y index at which some of the columns differ in sign.
#[inline]
fn differing_range<const N: usize>(patch: &Patch, columns: [&ColumnSigns; N]) -> (i32, i32) {
    let high = columns.iter().fold(ColumnSigns::NONE, |high, column| high.max(column.highest));
    let low = columns.iter().fold(high, |low, column| low.min(column.highest));
    if low != ColumnSigns::NONE
        && columns.iter().all(|column| column.underside == ColumnSigns::NONE)
    {
        return (low, high);
    }
    let changes = columns.map(|column| patch.signs.changes(column));
    if changes.iter().any(|list| list.len() % 2 != changes[0].len() % 2) {
        return (patch.lattice().bottom, high);
    }
    (
        changes.iter().filter_map(|list| list.first()).fold(high, |low, &change| low.min(change)),
        high,
    )
}

impl<'a> Extractor<'a> {
    fn row(&self, z: i32) -> &'a [ColumnSigns] {
        self.patch.signs.columns.row(IVec2::new(self.rect.min.x, z), self.rect.width())
    }

    /// Makes row `z` the south side, and the old south side the north.
    fn begin_row(&mut self, z: i32) {
        let patch = self.patch;
        let row = self.row(z);
        self.edges[..2].iter_mut().for_each(|sides| sides.swap(0, 1));
        self.edges[0][1]
            .reset(row.windows(2).map(|pair| differing_range(patch, [&pair[0], &pair[1]])));
        // A vertical edge has the Y index of its lower end.
        self.edges[1][1].reset(row.iter().map(|column| {
            patch.signs.changes(column).first().map_or((0, 0), |&first| (first - 1, column.highest))
        }));
    }

    /// Meshes the cubes over one cell that touch the Y indices from `low` up to `high`.
    #[inline]
    fn march(&mut self, cell: IVec2, corners: [&ColumnSigns; 4], low: i32, high: i32) {
        let patch = self.patch;
        let signs = |y_index: i32| {
            let bit = |corner: usize, shift: u8| {
                u8::from(patch.signs.is_inside(corners[corner], y_index)) << shift
            };
            bit(0, 0) | bit(1, 1) | bit(2, 4) | bit(3, 5)
        };
        let mut y_index = (low - 1).max(patch.lattice().bottom);
        let mut lower = signs(y_index);
        while y_index < high {
            let upper = signs(y_index + 1);
            let case = lower | upper << 2;
            if case == 0 || case == u8::MAX {
                let next_change = corners
                    .iter()
                    .filter_map(|column| {
                        patch.signs.changes(column).iter().find(|&&change| change > y_index)
                    })
                    .min();
                y_index = next_change.map_or(high, |change| change - 1);
            } else {
                if !(self.open_holes && self.is_wall_of_hole(cell, y_index)) {
                    self.cube(cell, y_index, case);
                }
                y_index += 1;
                lower = upper;
            }
        }
    }

    fn is_wall_of_hole(&self, cell: IVec2, y_index: i32) -> bool {
        let corners = || ColumnRect { min: cell, max: cell + 1 }.columns();
        corners().any(|at| !self.patch.solid.ground[at].exists())
            && corners()
                .any(|at| self.patch.is_earth(at, y_index) || self.patch.is_earth(at, y_index + 1))
    }

    #[inline]
    fn cube(&mut self, cell: IVec2, y_index: i32, case: u8) {
        let joined = if AMBIGUOUS_FACES[usize::from(case)] == 0 {
            0
        } else {
            self.joined_faces(cell, y_index, case)
        };
        let entry = if joined == 0 {
            &CASES[usize::from(case)]
        } else {
            &triangulate(segment_links(case, joined))
        };
        let first = self.mesh.triangles.len();
        let mut made = [UNMADE; EDGE_COUNT + MAX_CENTROIDS];
        for hub in CENTROID_BASE..CENTROID_BASE + entry.centroids {
            let spokes =
                entry.triangles[..usize::from(entry.count)].iter().filter(|edges| edges[0] == hub);
            let ring: Vec<u32> =
                spokes.map(|edges| self.vertex(cell, y_index, case, edges[1].into())).collect();
            made[usize::from(hub)] = self.hub(&ring);
        }
        for edges in &entry.triangles[..usize::from(entry.count)] {
            let mut triangle = [0; 3];
            for (index, &edge) in triangle.iter_mut().zip(edges) {
                let edge = usize::from(edge);
                if made[edge] == UNMADE {
                    made[edge] = self.vertex(cell, y_index, case, edge);
                }
                *index = made[edge];
            }
            self.mesh.triangles.push(triangle);
        }
        if let Some(sharpener) = &mut self.sharpener {
            sharpener.sharpen(&mut self.mesh, first, cell, y_index);
        }
    }

    /// Of the faces whose solid corners are diagonal, those that are solid in the middle. Without
    /// this, the sharp edge of a turned box breaks into specks.
    fn joined_faces(&self, cell: IVec2, y_index: i32, case: u8) -> u8 {
        let faces = (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]);
        let ambiguous = faces
            .filter(|&(axis, side)| AMBIGUOUS_FACES[usize::from(case)] & face_bit(axis, side) != 0);
        let joined = ambiguous.filter(|&(axis, side)| {
            let mut low = IVec3::ZERO;
            let mut high = IVec3::ONE;
            low[axis] = side.into();
            high[axis] = side.into();
            self.patch.is_solid_between(
                ColumnRect { min: cell + low.xz(), max: cell + high.xz() },
                [y_index + low.y, y_index + high.y],
            )
        });
        joined.fold(0, |bits, (axis, side)| bits | face_bit(axis, side))
    }

    /// Adds a vertex in the middle of a ring, where a fan from one of its corners would put a triangle
    /// in the cube's face.
    fn hub(&mut self, ring: &[u32]) -> u32 {
        let ring = || ring.iter().map(|&index| self.mesh.vertices[index as usize]);
        let mean = |part: fn(Vertex) -> Vec3| ring().map(part).sum::<Vec3>() / ring().len() as f32;
        let position = mean(|v| v.position);
        let normal = mean(|v| v.normal).normalize_or(Vec3::Y);
        let color = mean(|v| v.color);
        let coats = (1u8..).zip(ring());
        let coat = coats
            .fold(Coat::NONE, |sum, (count, v)| sum.towards(&v.coat, f32::from(count).recip()));
        let barest = ring().reduce(|a, b| if b.snow < a.snow { b } else { a });
        barest.map_or(UNMADE, |barest| {
            self.mesh.push(Vertex { position, normal, color, coat, open: false, ..barest })
        })
    }

    #[inline]
    fn vertex(&mut self, cell: IVec2, y_index: i32, case: u8, edge: usize) -> u32 {
        let corner = EDGE_CORNERS[edge][0];
        let axis = usize::from(EDGE_AXIS[edge]);
        let [east, up, south] = [0, 1, 2].map(|bit| i32::from(corner >> bit & 1));
        let at = cell + IVec2::new(east, south);
        let y_index = y_index + up;
        let slot =
            self.edges[axis][south as usize].slot((at.x - self.rect.min.x) as usize, y_index);
        if *slot == UNMADE {
            let crossing = if axis == 1 {
                surface::vertical_crossing(self.patch, at, y_index + 1, self.margin)
            } else {
                let next = at + if axis == 0 { IVec2::X } else { IVec2::Y };
                let (inside, outside) =
                    if case >> corner & 1 == 1 { (at, next) } else { (next, at) };
                surface::horizontal_crossing(self.patch, inside, outside, y_index, self.margin)
            };
            *slot = self.mesh.push(self.palette.vertex(&crossing));
            if let Some(sharpener) = &mut self.sharpener {
                let lattice = self.patch.lattice();
                let step = IVec3::AXES[axis];
                let mut ends =
                    [lattice.point(at, y_index), lattice.point(at + step.xz(), y_index + step.y)];
                ends.rotate_left(usize::from(case >> corner & 1 == 0));
                sharpener.meet(&mut self.mesh, *slot, ends);
            }
        }
        *slot
    }
}
