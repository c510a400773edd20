//! The point at which a crease passes through a cube's face.

use crate::base::geometry::Vertex;
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use glam::{DMat3, DVec3, IVec2, IVec3, Vec3, Vec3Swizzles};

/// How far, in cells, the tip of a crease that runs along a lattice axis may reach into the next cube.
pub const MOST_REACH: f64 = 0.75;
/// The field at the point is at most this share of that at the middle of the corner cut off, plus so
/// many cells. On a smooth curve the two are alike.
const SHARPNESS: f64 = 0.4;
const SLACK: f64 = 0.03;
/// The sine of the most that the way from a vertex to the point may leave its plane: 30°.
const ASKEW: f64 = 0.5;

/// A vertex with the normal of its tangent plane.
#[derive(Clone, Copy)]
pub struct Planed {
    pub vertex: Vertex,
    pub plane: Vec3,
}

pub struct Cube<'a> {
    pub patch: &'a Patch<'a>,
    /// The lattice indices of its lowest corner.
    corner: IVec3,
    pub min: DVec3,
    pub max: DVec3,
    /// Metres that a point keeps from each face that it is not on.
    pub margin: DVec3,
    limit: ColumnRect,
}

impl<'a> Cube<'a> {
    pub fn new(patch: &'a Patch<'a>, cell: IVec2, y_index: i32, limit: ColumnRect) -> Self {
        let lattice = patch.lattice();
        let min = lattice.point(cell, y_index);
        let max = lattice.point(cell + 1, y_index + 1);
        let margin =
            DVec3::new(lattice.spacing.x, lattice.cell, lattice.spacing.y) * lattice.edge_margin;
        Self { patch, corner: IVec3::new(cell.x, y_index, cell.y), min, max, margin, limit }
    }

    /// Where the tangent planes of two vertices meet the face that they share, if the surface is there.
    pub fn crease_point(&self, a: &Planed, b: &Planed) -> Option<Vec3> {
        let [from, to] = [a, b].map(|end| end.vertex.position.as_dvec3());
        let [near, far] = [a, b].map(|end| end.plane.as_dvec3());
        let is_on = |axis: usize, side: DVec3| {
            from[axis] == to[axis] && from[axis] as f32 == side[axis] as f32
        };
        let axis = (0..3).find(|&axis| is_on(axis, self.min) || is_on(axis, self.max))?;
        let mut face = self.corner;
        face[axis] += i32::from(is_on(axis, self.max));
        // With a step between them, there are two creases and no one point.
        let is_one_bend = near.dot(to - from) * far.dot(from - to) > 0.0;
        // The fans of two pieces of surface in one cube could cross.
        if !is_one_bend
            || [face, face - IVec3::AXES[axis]].into_iter().any(|cube| self.is_divided(cube))
        {
            return None;
        }
        let meeting = meet([(from, near), (to, far), (from, DVec3::AXES[axis])], 0.05)?;
        let mut point = meeting.clamp(self.min + self.margin, self.max - self.margin);
        point[axis] = from[axis];
        let is_along_axis = near[axis].abs().max(far[axis].abs()) < 0.01;
        if is_along_axis && self.may_reach(face, axis, meeting) {
            point = meeting;
            point[axis] = from[axis];
        }
        // A point that was held inside the face may have left the planes, and would fold the fans.
        let leaves = |end: DVec3, plane: DVec3| {
            (point - end).dot(plane).abs()
                > (ASKEW * point.distance(end)).max(SLACK * self.patch.lattice().cell)
        };
        // Vertices on the floor are lifted by a margin, and one could land on it.
        let is_on_floor = (point.y - self.patch.solid.terrain.floor).abs() < 4.0 * self.margin.y;
        if leaves(from, near) || leaves(to, far) || is_on_floor {
            return None;
        }
        let miss = |p: DVec3| self.patch.solid.value_at(p).abs() / self.patch.lattice().cell;
        // The wall of a hole is on no surface of the field, and any miss there is large.
        (miss(point) < SHARPNESS * miss(from.midpoint(to)).min(1.0) + SLACK)
            .then_some(point.as_vec3())
    }

    /// Whether the solid or the air at the corners of a cube, given by its lowest, is in several pieces.
    fn is_divided(&self, corner: IVec3) -> bool {
        let rect = self.patch.lattice().rect;
        if !rect.contains(corner.xz()) || !rect.contains(corner.xz() + 1) {
            return false;
        }
        let signs = &self.patch.signs;
        let inside: [bool; 8] = std::array::from_fn(|n| {
            let at = corner + IVec3::from([0, 1, 2].map(|bit| (n >> bit & 1) as i32));
            signs.is_inside(&signs[at.xz()], at.y)
        });
        let mut pieces: [usize; 8] = std::array::from_fn(|n| n);
        for (n, bit) in (0..8).flat_map(|n| [1, 2, 4].map(|bit| (n, bit))) {
            if inside[n] == inside[n ^ bit] {
                let [kept, merged] = [pieces[n], pieces[n ^ bit]];
                pieces = pieces.map(|piece| if piece == merged { kept } else { piece });
            }
        }
        (0..8).filter(|&n| pieces[n] == n).count() > 2
    }

    /// How often the sign changes round the face across `axis` that has this lowest corner.
    fn changes_around(&self, corner: IVec3, axis: usize) -> usize {
        let [u, v] = [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        let signs = &self.patch.signs;
        let round = [corner, corner + u, corner + u + v, corner + v]
            .map(|at| signs.is_inside(&signs[at.xz()], at.y));
        (0..4).filter(|&n| round[n] != round[(n + 1) % 4]).count()
    }

    /// Whether a point lies just beyond a face, in the next one, and that has no surface of its own.
    fn may_reach(&self, face: IVec3, axis: usize, point: DVec3) -> bool {
        let mut beyond = (point - point.clamp(self.min, self.max)) / (self.max - self.min);
        beyond[axis] = 0.0;
        let step = IVec3::from(beyond.cmpgt(DVec3::ZERO)) - IVec3::from(beyond.cmplt(DVec3::ZERO));
        let next = face + step;
        let last = (next + 1 - IVec3::AXES[axis]).xz();
        step.length_squared() == 1
            && (self.patch.lattice().edge_margin..MOST_REACH).contains(&beyond.abs().max_element())
            && self.limit.contains(next.xz())
            && self.limit.contains(last)
            && self.changes_around(next, axis) == 0
    }
}

/// The point on three planes, each a point and a unit normal, if those span at least this volume.
pub fn meet(planes: [(DVec3, DVec3); 3], least_volume: f64) -> Option<DVec3> {
    let origin = planes[0].0;
    let [a, b, c] = planes.map(|(_, normal)| normal);
    let normals = DMat3::from_cols(a, b, c).transpose();
    let offsets = DVec3::from(planes.map(|(point, normal)| normal.dot(point - origin)));
    (normals.determinant().abs() > least_volume).then(|| origin + normals.inverse() * offsets)
}
