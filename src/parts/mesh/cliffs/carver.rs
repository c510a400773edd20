//! Makes the vertices of ledges and faces.

use crate::base::geometry::{MaterialId, Mesh, OnCliff, Vertex};
use crate::base::math::{bisect, ramp};
use crate::parts::mesh::MeshSource;
use crate::terrain::snow::Lying;
use crate::terrain::surface::{Bedded, Ledges};
use foldhash::HashMap;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

/// On the map, an edge is at most so many times the finest detail long, or the mesh's error.
const LONGEST_EDGE: [f32; 2] = [11.0, 16.0];
/// A face keeps this share of the finest detail from the ends of an edge.
const LEAST_GAP: f32 = 0.03;
/// The light that is left at the foot of a face.
const AT_FOOT: f32 = 0.78;
/// Merged snow shows on a ledge from this many metres deep.
const SHOWS: f32 = 0.03;

/// Where the face of a bed crosses an edge.
#[derive(Clone, Copy)]
pub struct Step {
    pub bed: i32,
    /// The vertices of the ledges under it and over it.
    pub foot: u32,
    pub brink: u32,
    /// Where the rock ends, which under merged snow is lower than the brink.
    rim: Vec3,
    outward: Vec3,
}

pub struct Carver<'a> {
    pub mesh: Mesh,
    source: &'a MeshSource<'a>,
    ledges: &'a Ledges,
    /// The errors of the border, and of the rest.
    bounds: [f32; 2],
    /// The chunk's corners.
    corners: [Vec2; 2],
    /// The first vertices of the mesh as they were, and where those on open ground lie among the beds.
    plain: Vec<(Vertex, Option<Bedded>)>,
    /// From an edge's lower end to its upper one.
    steps: HashMap<[u32; 2], Vec<Step>>,
}

/// The point of the bare ground under a vertex.
fn bare(source: &MeshSource, vertex: &Vertex) -> DVec3 {
    let snow = if source.blanket.is_some() { 0.0 } else { vertex.snow };
    (vertex.position - Vec3::Y * snow).as_dvec3()
}

/// The level direction that the slope faces.
fn outward(at: &Bedded) -> Vec3 {
    -at.footing.slope.normalize_or_zero().extend(0.0).xzy()
}

impl<'a> Carver<'a> {
    pub fn new(source: &'a MeshSource, ledges: &'a Ledges, bounds: [f32; 2]) -> Self {
        let corners = source.corners();
        let (mesh, plain, steps) = Default::default();
        Self { mesh, source, ledges, bounds, corners, plain, steps }
    }

    /// The metres from a point to the chunk's border.
    fn inset(&self, p: Vec3) -> f32 {
        (p.xz() - self.corners[0]).min(self.corners[1] - p.xz()).min_element()
    }

    fn bound(&self, p: Vec3) -> f32 {
        self.bounds[usize::from(self.inset(p) > 0.0)]
    }

    pub fn is_too_long(&self, [from, to]: [&Vertex; 2]) -> bool {
        let length = from.position.xz().distance(to.position.xz());
        let at = |share: f32| from.position + (to.position - from.position) * share;
        let longest =
            (LONGEST_EDGE[0] * self.ledges.beds.cell).max(LONGEST_EDGE[1] * self.bound(at(0.5)));
        let samples = (length / self.source.patch.lattice().cell as f32).ceil() + 1.0;
        let is_steep =
            |number: u32| self.ledges.footing(at(number as f32 / samples).as_dvec3()).weight > 0.1;
        from.open && to.open && length > longest && (0..=samples as u32).any(is_steep)
    }

    /// Moves the vertices that the mesh has to begin with.
    pub fn start(&mut self, vertices: Vec<Vertex>) {
        for vertex in vertices {
            let at = vertex.open.then(|| self.ledges.bedded(bare(self.source, &vertex), None));
            let moved = at
                .filter(|at| self.has_face(at))
                .map(|at| self.moved(vertex, &at, OnCliff::Ledge).0);
            self.mesh.push(moved.unwrap_or(vertex));
            self.plain.push((vertex, at));
        }
    }

    /// `None` for a vertex that is not on open ground.
    pub fn ledge_of(&self, vertex: u32) -> Option<i32> {
        self.plain[vertex as usize].1.as_ref().map(Bedded::ledge)
    }

    /// Whether any of some vertices is on a cliff.
    pub fn is_near<const N: usize>(&self, vertices: [u32; N]) -> bool {
        vertices
            .iter()
            .any(|&at| self.plain[at as usize].1.is_some_and(|at| at.footing.weight > 0.0))
    }

    fn has_face(&self, at: &Bedded) -> bool {
        at.face_height() > self.ledges.beds.cell.max(self.bound(at.p.as_vec3()))
    }

    /// A vertex on its ledge, and the point of the rock there.
    fn moved(&self, vertex: Vertex, at: &Bedded, cliff: OnCliff) -> (Vertex, Vec3) {
        let moved = self.ledges.moved(at);
        // A vertex on the border stays in it.
        let freedom = ramp(0.0, 3.0 * self.ledges.beds.relief + 1e-3, self.inset(vertex.position));
        let outward = outward(at);
        let rock = at.p.as_vec3() + Vec3::Y * moved.rise + outward * (moved.jut * freedom);
        let light = if cliff == OnCliff::Foot { 1.0 - (1.0 - AT_FOOT) * moved.share } else { 1.0 };
        let vertex = Vertex {
            position: rock,
            normal: Ledges::normal(vertex.normal, &moved),
            light,
            cliff,
            ..vertex
        };
        if self.source.blanket.is_some() {
            let Lying { depth, lip } =
                self.ledges.snow(at, &moved, Lying { depth: vertex.snow, lip: vertex.lip });
            return (Vertex { snow: depth, lip, ..vertex }, rock);
        }
        let mut snow = self.ledges.snow(at, &moved, Lying::merged(vertex.snow)).thickness();
        if cliff == OnCliff::Foot {
            snow = snow.min(0.8 * at.face_height());
        }
        if snow < SHOWS {
            return (Vertex { snow: 0.0, ..vertex }, rock);
        }
        let white = self.source.palette.coated(vertex, MaterialId::SNOW);
        (Vertex { position: rock + Vec3::Y * snow, snow, ..white }, rock)
    }

    /// The steps along an edge in order, each with whether it leads up.
    pub fn steps(&mut self, from: u32, to: u32) -> Vec<(Step, bool)> {
        let numbers =
            self.ledge_of(from).zip(self.ledge_of(to)).filter(|_| self.is_near([from, to]));
        let Some((first, last)) = numbers.filter(|(first, last)| first != last) else {
            return Vec::new();
        };
        let ends = if first < last { [from, to] } else { [to, from] };
        let steps = self.steps.remove(&ends).unwrap_or_else(|| {
            let steps = self.cross(ends, first.min(last)..first.max(last));
            self.steps.insert(ends, steps.clone());
            steps
        });
        let mut steps: Vec<_> = steps.into_iter().map(|step| (step, first < last)).collect();
        if first > last {
            steps.reverse();
        }
        steps
    }

    fn cross(&mut self, ends: [u32; 2], beds: std::ops::Range<i32>) -> Vec<Step> {
        let [low, high] = ends.map(|end| self.plain[end as usize].0);
        let [from, to] = [low, high].map(|end| bare(self.source, &end));
        let levels = [from, to].map(|end| self.ledges.beds.level(end));
        let gap = f64::from(LEAST_GAP * self.ledges.beds.cell) / from.xz().distance(to.xz());
        let gap = gap.min(0.3 / beds.len() as f64);
        let mut last = 0.0;
        let mut steps = Vec::new();
        for number in beds.clone() {
            let at = |share: f64| self.ledges.bedded(from + (to - from) * share, Some(number));
            // The face lies within its bed, and is found closely only if it is there.
            let bed = at(0.5).bed;
            let within = [bed.floor, bed.top]
                .map(|level| ((level - levels[0]) / (levels[1] - levels[0])).clamp(0.0, 1.0));
            let within = if levels[1] > levels[0] { within } else { [0.0, 1.0] };
            let share = bisect(within, 6, |share| !at(share).is_over);
            last = share.max(last + gap).min(1.0 - gap * f64::from(beds.end - number));
            let (vertex, at) = (low.towards(&high, last as f32), at(last));
            if self.has_face(&at) {
                let (foot, _) = self.moved(vertex, &Bedded { is_over: false, ..at }, OnCliff::Foot);
                let (brink, rim) =
                    self.moved(vertex, &Bedded { is_over: true, ..at }, OnCliff::Brink);
                let outward = outward(&at);
                steps.push(Step {
                    bed: number,
                    foot: self.mesh.push(foot),
                    brink: self.mesh.push(brink),
                    rim,
                    outward,
                });
            }
        }
        steps
    }

    /// The point in the middle of some vertices, as a step of no height. Snow thins to nothing there.
    pub fn tip(&mut self, around: &[u32]) -> Step {
        let vertices = (1u16..).zip(around.iter().map(|&at| self.mesh.vertices[at as usize]));
        let first = self.mesh.vertices[around[0] as usize];
        let mut middle =
            vertices.fold(first, |mean, (count, own)| mean.towards(&own, f32::from(count).recip()));
        (middle.lip, middle.cliff) = (middle.lip.min(0.0), OnCliff::Ledge);
        if self.source.blanket.is_none() {
            middle.snow = 0.0;
        }
        let tip = self.mesh.push(middle);
        Step { bed: 0, foot: tip, brink: tip, rim: middle.position, outward: Vec3::ZERO }
    }

    /// The face between two steps, with the edge of any merged snow over it. An outline goes up the `first`.
    pub fn face(&mut self, first: Step, second: Step) {
        let ends = |step: Step| {
            let [foot, brink] = [step.foot, step.brink].map(|at| self.mesh.vertices[at as usize]);
            let rim = if step.rim == brink.position {
                brink
            } else {
                Vertex { position: step.rim, ..brink }
            };
            [foot, rim, brink].map(|vertex| (vertex, step.outward))
        };
        let [a, b] = [first, second].map(ends);
        self.quad([a[0], a[1], b[1], b[0]], MaterialId::ROCK);
        self.quad([a[1], a[2], b[2], b[1]], MaterialId::SNOW);
    }

    /// Each corner comes with the way that the slope faces there. Corners may coincide.
    fn quad(&mut self, corners: [(Vertex, Vec3); 4], material: MaterialId) {
        let [a, b, c, d] = corners.map(|(vertex, _)| vertex.position);
        let facing = (c - a).cross(d - b).normalize_or_zero();
        let halves = [(a != b).then_some([0, 1, 2]), (c != d).then_some([0, 2, 3])];
        let mut made = [None; 4];
        for half in halves.into_iter().flatten() {
            let triangle = half.map(|corner: usize| {
                let (vertex, outward) = corners[corner];
                let is_rock = material == MaterialId::ROCK;
                let normal = (facing + 0.5 * outward + if is_rock { Vec3::ZERO } else { Vec3::Y })
                    .normalize_or(Vec3::Y);
                let snow = if is_rock && self.source.blanket.is_none() { 0.0 } else { vertex.snow };
                let own = Vertex { normal, snow, cliff: OnCliff::Face, ..vertex };
                *made[corner].get_or_insert_with(|| {
                    self.mesh.push(self.source.palette.coated(own, material))
                })
            });
            self.mesh.triangles.push(triangle);
        }
    }
}
