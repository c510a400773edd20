//! Half-edge collapse under the link condition. Each removed vertex stays on as a witness, held by
//! a triangle that it accepts.

use super::Decimation;
use super::witness::{Tolerance, Witness, stand_in};
use crate::base::geometry::{Vertex, triangle};
use glam::Vec3;

/// Small changes go first, by these shares of the tolerance, so that the vertices on edges and
/// corners are the ones left.
const STAGES: [f32; 2] = [0.3, 1.0];

/// The least cosine of the angle that a triangle may turn by.
const MIN_TURN: f32 = 0.3;
/// A collapse may not take the cosine between a triangle and its corners' normals under this.
/// One that stood on edge in flat ground would cast a line of shadow.
const MIN_AGREEMENT: f32 = 0.7;
/// Two triangles that share a side are folded if the cosine between them is under this.
const FOLDED: f32 = -0.9;
const MAX_TRIANGLES_AROUND: usize = 24;

pub struct Collapser<'a> {
    vertices: &'a [Vertex],
    colors: Vec<Vec3>,
    removable: &'a [Option<Witness>],
    tolerance: Tolerance,
    only_flats: bool,
    /// `None` once collapsed.
    triangles: Vec<Option<[u32; 3]>>,
    /// The triangles at each vertex.
    around: Vec<Vec<u32>>,
    /// Whether each vertex is on an open edge, where a neighbouring chunk or a wall may join.
    is_border: Vec<bool>,
    witnesses: Vec<Witness>,
    /// The witnesses of each triangle.
    held: Vec<Vec<u32>>,
    /// The collapse last tried: the triangles that it would leave, and where witnesses would go.
    fan: Vec<(u32, [u32; 3])>,
    moves: Vec<(u32, u32)>,
    collapses: Vec<[u32; 2]>,
}

pub struct Attempt {
    pub triangles: Vec<[u32; 3]>,
    /// The greatest gap from a witness.
    pub error: f32,
    /// In order, each vertex that was removed and the one that it joined.
    pub collapses: Vec<[u32; 2]>,
}

/// A triangle's other two corners, in order after `vertex`.
#[inline]
fn far_side([a, b, c]: [u32; 3], vertex: u32) -> [u32; 2] {
    if a == vertex {
        [b, c]
    } else if b == vertex {
        [c, a]
    } else {
        [a, b]
    }
}

impl<'a> Collapser<'a> {
    pub fn new(job: &'a Decimation, tolerance: Tolerance) -> Self {
        let vertices = &job.mesh.vertices;
        let triangles = &job.mesh.triangles;
        let mut around: Vec<Vec<u32>> = vertices.iter().map(|_| Vec::with_capacity(8)).collect();
        for (index, triangle) in (0..).zip(triangles) {
            triangle.iter().for_each(|&vertex| around[vertex as usize].push(index));
        }
        let is_border = (0..).zip(&around).map(|(vertex, around)| {
            let sides =
                || around.iter().map(|&triangle| far_side(triangles[triangle as usize], vertex));
            sides().any(|[_, to]| sides().all(|[from, _]| from != to))
        });
        let mut held = vec![Vec::new(); triangles.len()];
        (0..)
            .zip(&job.witnesses)
            .for_each(|(index, &(_, triangle))| held[triangle as usize].push(index));
        Self {
            vertices,
            colors: vertices.iter().map(stand_in).collect(),
            removable: &job.removable,
            tolerance,
            only_flats: job.only_flats,
            triangles: triangles.iter().copied().map(Some).collect(),
            is_border: is_border.collect(),
            around,
            witnesses: job.witnesses.iter().map(|&(witness, _)| witness).collect(),
            held,
            fan: Vec::new(),
            moves: Vec::new(),
            collapses: Vec::new(),
        }
    }

    /// Repeats those of the `earlier` collapses that still hold, and searches only around the rest.
    pub fn run(mut self, earlier: &[[u32; 2]]) -> Attempt {
        let everything = || (0..self.vertices.len() as u32).collect();
        let unsettled: Vec<u32> =
            if earlier.is_empty() { everything() } else { self.repeat(earlier) };
        let distance = self.tolerance.distance;
        for &share in &STAGES[usize::from(self.only_flats)..] {
            self.tolerance.distance = distance * share;
            let mut pending = unsettled.clone();
            while !pending.is_empty() {
                pending = self.round(&pending);
            }
        }
        let left = || {
            self.triangles
                .iter()
                .zip(&self.held)
                .filter_map(|(triangle, held)| Some(((*triangle)?, held)))
        };
        let gaps = left().flat_map(|(triangle, held)| {
            held.iter()
                .filter_map(|&witness| {
                    self.witnesses[witness as usize].snowy_gap(
                        triangle.map(|corner| &self.vertices[corner as usize]),
                        &self.tolerance,
                    )
                })
                .collect::<Vec<_>>()
        });
        let error = gaps.fold(0.0, |most, (_, gap)| gap.max(most));
        let triangles = left().map(|(triangle, _)| triangle).collect();
        Attempt { triangles, error, collapses: self.collapses }
    }

    /// Returns the vertices that could not be removed as before.
    fn repeat(&mut self, collapses: &[[u32; 2]]) -> Vec<u32> {
        let fails = |&&[vertex, target]: &&[u32; 2]| {
            !(self.sides(vertex).any(|[other, _]| other == target)
                && self.try_removing(vertex, [target]))
        };
        collapses.iter().filter(fails).map(|&[vertex, _]| vertex).collect()
    }

    /// Tries each vertex once, and returns those worth trying again. A vertex next to a collapse
    /// waits for the next round, which keeps triangles growing evenly.
    fn round(&mut self, pending: &[u32]) -> Vec<u32> {
        let mut waits = vec![false; self.vertices.len()];
        let mut nearest = Vec::new();

        for &vertex in pending {
            let index = vertex as usize;
            if waits[index] || self.is_border[index] || self.removable[index].is_none() {
                continue;
            }
            let from = self.vertices[index].position;
            let by_distance = |other: u32| {
                let squared = self.vertices[other as usize].position.distance_squared(from);
                u64::from(squared.to_bits()) << 32 | u64::from(other)
            };
            nearest.clear();
            nearest.extend(self.sides(vertex).map(|[other, _]| by_distance(other)));
            nearest.sort_unstable();
            let neighbours = || nearest.iter().map(|&key| key as u32);
            if self.try_removing(vertex, neighbours()) {
                neighbours().for_each(|other| waits[other as usize] = true);
            }
        }
        (0..).zip(waits).filter_map(|(vertex, waits)| waits.then_some(vertex)).collect()
    }

    /// Collapses a vertex into the first of these neighbours that will do, if any.
    fn try_removing(&mut self, vertex: u32, targets: impl IntoIterator<Item = u32>) -> bool {
        let Some(witness) = self.removable[vertex as usize] else { return false };
        let sharpest = self
            .sides(vertex)
            .map(|[b, c]| triangle::sharpness(self.corners([vertex, b, c])))
            .fold(triangle::SLIVER, f32::min);
        let own = &witness.vertex;
        let is_alike =
            |[other, _]: [u32; 2]| self.vertices[other as usize].material == own.material;
        if self.only_flats && !self.sides(vertex).all(is_alike) {
            return false;
        }
        self.witnesses.push(witness);
        let target = targets.into_iter().find(|&target| {
            (!own.is_crease || self.vertices[target as usize].is_crease)
                && self.plan(vertex, target, sharpest)
                && (self.only_flats || self.rehouse(vertex))
                && self.keeps_topology(vertex, target)
                && !self.folds(vertex)
        });
        if self.only_flats || target.is_none() {
            self.witnesses.pop();
        }
        target.inspect(|&target| self.collapse(vertex, target)).is_some()
    }

    #[inline]
    fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [
            self.vertices[a as usize].position,
            self.vertices[b as usize].position,
            self.vertices[c as usize].position,
        ]
    }

    #[inline]
    fn sides(&self, vertex: u32) -> impl Iterator<Item = [u32; 2]> {
        self.around[vertex as usize]
            .iter()
            .filter_map(move |&triangle| Some(far_side(self.triangles[triangle as usize]?, vertex)))
    }

    /// Works out the new fan, unless a triangle of it would fold over, or be a sliver worse than any now.
    fn plan(&mut self, vertex: u32, target: u32, sharpest: f32) -> bool {
        self.fan.clear();
        let own = &self.vertices[vertex as usize];
        // One face is enough to hold a witness, so a corner could otherwise slide along that.
        let keeps_planes = self.only_flats || own.is_crease;
        for &index in &self.around[vertex as usize] {
            let Some([b, c]) = self.triangles[index as usize]
                .map(|triangle| far_side(triangle, vertex))
                .filter(|side| !side.contains(&target))
            else {
                continue;
            };
            let before = triangle::cross(self.corners([vertex, b, c]));
            let after = self.corners([target, b, c]);
            let facing = triangle::cross(after);
            let turn = MIN_TURN * before.length();
            if facing.dot(before) <= turn * facing.length()
                || triangle::sharpness(after) < sharpest.max(1e-7)
            {
                return false;
            }
            let lift = facing.dot(own.position - after[0]).abs();
            if keeps_planes && lift > self.tolerance.distance * facing.length() {
                return false;
            }
            let agreement =
                if self.only_flats { 1.0 } else { self.agreement([target, b, c], facing) };
            if agreement < MIN_AGREEMENT && agreement < self.agreement([vertex, b, c], before) {
                return false;
            }
            self.fan.push((index, [target, b, c]));
        }
        true
    }

    /// The cosine between the way that a triangle faces and the mean of its corners' normals.
    #[inline]
    fn agreement(&self, triangle: [u32; 3], facing: Vec3) -> f32 {
        let normal: Vec3 =
            triangle.iter().map(|&corner| self.vertices[corner as usize].normal_on(facing)).sum();
        normal.dot(facing) / (normal.length_squared() * facing.length_squared()).sqrt()
    }

    /// Whether a triangle of the new fan would lie back on a neighbour. Corners on creases have no normals
    /// to tell that by.
    fn folds(&self, vertex: u32) -> bool {
        let facing =
            |triangle: [u32; 3]| triangle::cross(self.corners(triangle)).normalize_or_zero();
        let is_creased = |triangle: &[u32; 3]| {
            triangle.iter().any(|&corner| self.vertices[corner as usize].is_crease)
        };
        let fan = || self.fan.iter().map(|&(_, triangle)| triangle);
        fan().filter(is_creased).any(|[a, b, c]| {
            let own = facing([a, b, c]);
            [[a, b], [b, c], [c, a]].into_iter().any(|[from, to]| {
                let kept = self.around[to as usize]
                    .iter()
                    .filter_map(|&index| self.triangles[index as usize]);
                let mut others = kept.filter(|other| !other.contains(&vertex)).chain(fan());
                others
                    .find(|other| other.contains(&to) && far_side(*other, to)[0] == from)
                    .is_some_and(|other| facing(other).dot(own) < FOLDED)
            })
        })
    }

    fn keeps_topology(&self, vertex: u32, target: u32) -> bool {
        let count = |vertex: u32| self.around[vertex as usize].len();
        let is_wing = |other: u32| {
            self.sides(vertex).any(|side| side == [target, other] || side == [other, target])
        };
        count(vertex) + count(target) <= MAX_TRIANGLES_AROUND + 4
            && self.sides(vertex).map(|[other, _]| other).filter(|&other| other != target).all(
                |other| {
                    let is_border = self.is_border[other as usize];
                    if is_wing(other) {
                        return is_border || count(other) > 3;
                    }
                    // The chunk next door might join the same two border vertices.
                    !(is_border && self.is_border[target as usize])
                        && self.sides(target).all(|side| !side.contains(&other))
                },
            )
    }

    /// Finds a triangle of the new fan for the vertex's own witness, which is the last, and for
    /// each that its triangles hold.
    fn rehouse(&mut self, vertex: u32) -> bool {
        self.moves.clear();
        let held =
            self.around[vertex as usize].iter().flat_map(|&triangle| &self.held[triangle as usize]);
        let mut slot = 0;
        for &index in [self.witnesses.len() as u32 - 1].iter().chain(held) {
            let accepts = |&slot: &usize| {
                let [a, b, c] = self.fan[slot].1;
                let corners = [
                    &self.vertices[a as usize],
                    &self.vertices[b as usize],
                    &self.vertices[c as usize],
                ];
                let colors =
                    [&self.colors[a as usize], &self.colors[b as usize], &self.colors[c as usize]];
                self.witnesses[index as usize].accepts(corners, colors, &self.tolerance)
            };
            // Witnesses come triangle by triangle, so the last choice is the best guess.
            let mut slots = (0..self.fan.len()).map(|step| {
                slot + step - if slot + step < self.fan.len() { 0 } else { self.fan.len() }
            });
            let Some(found) = slots.find(accepts) else {
                return false;
            };
            slot = found;
            self.moves.push((index, self.fan[slot].0));
        }
        true
    }

    fn collapse(&mut self, vertex: u32, target: u32) {
        self.collapses.push([vertex, target]);
        for index in std::mem::take(&mut self.around[vertex as usize]) {
            self.held[index as usize].clear();
            if let Some(triangle) =
                self.triangles[index as usize].take_if(|triangle| triangle.contains(&target))
            {
                triangle.iter().for_each(|&corner| {
                    self.around[corner as usize].retain(|&other| other != index)
                });
            }
        }
        for &(index, triangle) in &self.fan {
            self.triangles[index as usize] = Some(triangle);
            self.around[target as usize].push(index);
        }
        self.moves
            .iter()
            .for_each(|&(witness, triangle)| self.held[triangle as usize].push(witness));
    }
}
