//! Icicles, on any triangles. They hang from *eaves*: the edges where faces that look down end.

use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, Vertex, point, triangle};
use crate::base::math::{Seed, noise, ramp, sin_cos};
use crate::base::syntax::values::{BoolOr, Positive};
use foldhash::HashSet;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

/// A face looks down if its normal's Y is under this.
const OVERHANG: f32 = -0.12;
/// By default there are so many along a stretch that is as long as the longest.
const DENSITY: f32 = 3.5;
/// The most that are tried on one chunk or model.
const MOST: f32 = 1e5;
/// As shares of the longest: the shortest, the width of a cluster, and how far outside an eave the sky must show.
const SHORTEST: f32 = 0.14;
const CLUSTER: f32 = 2.2;
const DRIP: f32 = 0.4;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IcicleKeys {
    /// Of the longest. Default: twice the snow's depth.
    length: Option<Positive>,
    /// How many hang along a metre of an edge. Default: 3.5 over the length.
    per_m: Option<Positive>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Icicles {
    pub length: f32,
    pub per_m: f32,
}

impl Icicles {
    /// Those that a key asks for, under snow of this depth.
    pub fn of(key: Option<BoolOr<IcicleKeys>>, depth: f32) -> Option<Self> {
        let keys = BoolOr::unless_off(Some(key?))?;
        let length = keys.length.map_or(2.0 * depth, |length| length.0 as f32);
        let per_m = keys.per_m.map_or(DENSITY / length, |count| count.0 as f32);
        (length > 0.0).then_some(Self { length, per_m })
    }
}

/// An edge, and the third corner of the face that ends on it.
pub type Eave = [Vec3; 3];

pub fn eaves(faces: impl Iterator<Item = [Vec3; 3]>) -> Vec<Eave> {
    let looks_down =
        |&corners: &[Vec3; 3]| triangle::cross(corners).normalize_or_zero().y < OVERHANG;
    let sides = faces.filter(looks_down).flat_map(|[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
    let mut sides: Vec<Eave> = sides.collect();
    let known: HashSet<_> = sides.iter().map(|&[from, to, _]| [from, to].map(point)).collect();
    // Water runs off a steep edge, and does not drip from it.
    sides.retain(|&[from, to, _]| {
        !known.contains(&[to, from].map(point)) && (to - from).normalize().y.abs() < 0.75
    });
    sides
}

/// What icicles hang among.
pub struct Site<'a> {
    /// The solid and its snow. A vertex of snow says how deep that is.
    mesh: &'a Mesh,
    bvh: Bvh,
    top: f32,
    /// The height under which nothing hangs, at a point.
    floor: &'a dyn Fn(Vec3) -> f32,
}

impl<'a> Site<'a> {
    pub fn new(mesh: &'a Mesh, floor: &'a dyn Fn(Vec3) -> f32) -> Self {
        let bounds = mesh.bounds();
        Self { mesh, bvh: Bvh::new(mesh), top: (bounds.max.y + bounds.size().y) as f32, floor }
    }

    pub fn hang(
        &self,
        eaves: &[Eave],
        Icicles { length: longest, per_m }: Icicles,
        seed: Seed,
    ) -> Mesh {
        let whole: f32 = eaves.iter().map(|[from, to, _]| from.distance(*to)).sum();
        // About half of the places are in clusters.
        let per_m = (2.0 * per_m).min(MOST / whole);
        let mut mesh = Mesh::default();
        for &eave @ [from, to, _] in eaves {
            let own = [from, to]
                .map(point)
                .as_flattened()
                .iter()
                .fold(seed, |seed, &bits| seed.with(bits.into()));
            let count = (from.distance(to) * per_m + own.unit()) as u32;
            for (number, own) in (0..count).map(|number| (number as f32, own.with(number.into()))) {
                let edge = from.lerp(to, (number + own.unit()) / count as f32);
                let cluster =
                    ramp(-0.45, 0.45, noise::solid(seed, (edge / (CLUSTER * longest)).as_dvec3()));
                if own.with(1).unit() > cluster {
                    continue;
                }
                let chance = own.with(2).unit();
                let length =
                    longest * (SHORTEST + (1.0 - SHORTEST) * chance * chance * chance * cluster);
                if let Some((root, room)) = self.root(eave, edge, longest) {
                    let length = length.min(0.7 * room);
                    if length >= 0.5 * SHORTEST * longest {
                        add(
                            &mut mesh,
                            root,
                            length,
                            0.018 * longest + 0.035 * length,
                            own.with(3).unit(),
                        );
                    }
                }
            }
        }
        mesh
    }

    /// Where one would hang that starts at a point of an eave, and the room under that.
    fn root(&self, eave @ [from, to, _]: Eave, edge: Vec3, longest: f32) -> Option<(Vec3, f32)> {
        let [up, down] = [Vec3::Y, Vec3::NEG_Y].map(RayDirection::new);
        let normal = triangle::cross(eave).normalize();
        let inward = normal.cross((to - from).normalize());
        let outside = edge + Vec3::Y.cross(to - from).normalize() * (DRIP * longest);
        if (self.floor)(outside) > outside.y || self.bvh.blocks(outside, &up) {
            return None;
        }
        let is_under_snow = |root: &Vec3| {
            self.bvh.nearest(root.with_y(self.top), &down).is_some_and(|hit| {
                let corners = self.mesh.triangles[hit.triangle as usize];
                self.top - hit.distance > root.y
                    && corners.iter().any(|&at| self.mesh.vertices[at as usize].snow > 0.0)
            })
        };
        let roots = [0.05, 0.15, 0.3].map(|share| edge + inward * (share * longest));
        let root = roots.into_iter().find(is_under_snow)?;
        let start = root + normal * (0.01 * longest);
        // A narrow face may have ended before the root.
        self.bvh
            .nearest(start, &RayDirection::new(-normal))
            .filter(|hit| hit.distance < 0.03 * longest)?;
        let mut room = root.y - (self.floor)(root);
        if let Some(hit) = self.bvh.nearest(start, &down) {
            // From within another solid, the next face looks down too.
            let facing =
                triangle::cross(self.mesh.corners(self.mesh.triangles[hit.triangle as usize]));
            room = room.min(if facing.y > 0.0 { hit.distance } else { 0.0 });
        }
        Some((root, room))
    }
}

/// A closed spike of three sides, turned by a share of the way to the next.
fn add(mesh: &mut Mesh, root: Vec3, length: f32, radius: f32, turn: f32) {
    let tip = mesh.push(Vertex::plain(root - Vec3::Y * length, Vec3::NEG_Y));
    let [a, b, c] = [0.0, 1.0, 2.0].map(|side| {
        let (sin, cos) = sin_cos(120.0 * f64::from(side + turn));
        let outward = Vec3::new(sin as f32, 0.0, cos as f32);
        mesh.push(Vertex::plain(
            root + (outward + Vec3::Y * 0.6) * radius,
            (outward + Vec3::Y * 0.3).normalize(),
        ))
    });
    mesh.triangles.extend([[a, tip, b], [b, tip, c], [c, tip, a], [a, b, c]]);
}
