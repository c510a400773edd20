//! The line where separate snow ends, as a point on each edge that it crosses.
//!
//! On a wall or a steep bank, a small error in the lip moves that point far up or down its edge, and makes a tooth.
//! There the line is pulled straight.

use crate::base::geometry::{Mesh, OnCliff, Point, Vertex, point};
use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec3Swizzles};

const ROUNDS: usize = 4;
/// The rise over run from which an edge is steep.
const STEEP: f32 = 1.0;
/// The most cells by which a point moves on the map.
const FARTHEST: f32 = 0.3;
/// Among cliffs, snow reaches at most so many metres up or down an edge that has this rise over run.
const CLIMB: f32 = 0.8;
const SHEER: f32 = 1.7;

struct Crossing {
    /// In order of place.
    ends: [Vec3; 2],
    share: f32,
    /// The share that it keeps from the ends.
    least: f32,
    is_free: bool,
    neighbours: Vec<usize>,
}

pub struct Hem {
    crossings: Vec<Crossing>,
    numbers: HashMap<[Point; 2], usize>,
}

impl Crossing {
    fn position(&self) -> Vec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * self.share
    }
}

impl Hem {
    /// It keeps `snap` metres from any vertex.
    pub fn new(mesh: &Mesh, snap: f32) -> Self {
        let mut hem = Self { crossings: Vec::new(), numbers: HashMap::default() };
        for corners in &mesh.triangles {
            let [a, b, c] = corners.map(|corner| &mesh.vertices[corner as usize]);
            let sides = [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter(|[from, to]| (from.lip > 0.0) != (to.lip > 0.0));
            let crossed: Vec<_> = sides.map(|ends| hem.add(ends, snap)).collect();
            if let [first, second] = crossed[..] {
                hem.crossings[first].neighbours.push(second);
                hem.crossings[second].neighbours.push(first);
            }
        }
        hem
    }

    fn add(&mut self, [a, b]: [&Vertex; 2], snap: f32) -> usize {
        let [a, b] = if a.position.to_array() > b.position.to_array() { [b, a] } else { [a, b] };
        let ends = [a.position, b.position];
        *self.numbers.entry(ends.map(point)).or_insert_with(|| {
            let along = b.position - a.position;
            let least = (snap / along.length()).min(0.5);
            let is_on_cliff = [a.cliff, b.cliff] != [OnCliff::No; 2];
            let mut share = a.lip / (a.lip - b.lip);
            if is_on_cliff && along.y.abs() > SHEER * along.xz().length() {
                let most = CLIMB / along.y.abs();
                share = if a.lip > 0.0 { share.min(most) } else { share.max(1.0 - most) };
            }
            self.crossings.push(Crossing {
                ends,
                share: share.clamp(least, 1.0 - least),
                least,
                is_free: along.y.abs() > STEEP * along.xz().length() && !is_on_cliff,
                neighbours: Vec::new(),
            });
            self.crossings.len() - 1
        })
    }

    /// Points on the border between two `corners` stay, as the next chunk has them too.
    pub fn straighten(&mut self, corners: [Vec2; 2], cell: f32) {
        let firsts: Vec<_> = self.crossings.iter().map(|own| own.share).collect();
        for _ in 0..ROUNDS {
            let positions: Vec<_> = self.crossings.iter().map(Crossing::position).collect();
            for ((own, position), first) in self.crossings.iter_mut().zip(&positions).zip(&firsts) {
                let is_on_border = corners.iter().any(|corner| position.xz().cmpeq(*corner).any());
                let (&[before, after], true) = (&own.neighbours[..], own.is_free && !is_on_border)
                else {
                    continue;
                };
                let [before, after] = [positions[before], positions[after]];
                let along = own.ends[1] - own.ends[0];
                let offset = (before - *position)
                    .reject_from_normalized((after - before).normalize_or_zero());
                let reach = FARTHEST * cell / along.xz().length().max(1e-6);
                let share = own.share + 0.7 * offset.dot(along) / along.length_squared();
                own.share =
                    share.clamp(first - reach, first + reach).clamp(own.least, 1.0 - own.least);
            }
        }
    }

    /// Where it crosses an edge whose ends are in order of place.
    pub fn share(&self, ends: [&Vertex; 2]) -> f32 {
        self.numbers
            .get(&ends.map(|end| point(end.position)))
            .map_or(0.5, |&number| self.crossings[number].share)
    }
}
