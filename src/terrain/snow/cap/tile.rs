//! The snow of a model that joins others along its outline from above.
//!
//! ```text
//!   ~~~~~~~~~~~~~~|~~~~~-.     An apron leads on from the top of any bevel, and gets snow like the rest. That
//!   ###########\==|=======     is then cut off. Near the cut, the snow is set to exactly its depth, so two tiles
//!   #############\|            agree whatever lies farther in.
//!   ##############|
//! ```

use super::faces::Face;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Border, Mesh, Outline, Vertex, divide, triangle};
use crate::base::math::{nearest_share, smoothstep};
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, BTreeSet};

/// In units: the width of the apron, the spacing of probes along the outline, and how far inside it they are.
const APRON: f32 = 2.0;
const SPACING: f32 = 0.25;
const INSET: f32 = 0.01;
/// A bevel is steeper than this cosine, and no wider than this share of the tile.
const GENTLE: f32 = 0.82;
const WIDEST_BEVEL: f32 = 0.05;
const BEVEL_STEPS: usize = 48;
/// Within so many units of the outline, snow that is this near to its depth is set to it. Both fade.
const MARGIN: [f32; 2] = [1.5, 0.3];
const NEAR: [f32; 2] = [0.35, 0.15];
/// The units by which the cut may stray when it is simplified.
const STRAY: f32 = 0.006;
/// A point so many units from the outline is on it.
const ON: f32 = 1e-3;

/// All in units.
pub struct Tile {
    /// The ends of each side, and its outward normal.
    sides: Vec<[Vec2; 3]>,
    middle: Vec2,
    widest_bevel: f32,
    model: Mesh,
    bvh: Bvh,
    top: f32,
}

/// A point of the model that is seen from above.
#[derive(Clone, Copy)]
struct Probe {
    position: Vec3,
    normal: Vec3,
    triangle: usize,
}

/// Snow that has been cut to the outline.
#[derive(Default)]
pub struct Cut {
    pub snow: Mesh,
    /// The vertices that simplifying must keep, and the wall that hangs from those.
    pub pins: Vec<u32>,
    pub wall: Mesh,
}

impl Tile {
    pub fn new(outline: &Outline, model: Mesh) -> Self {
        let side = |ends: [glam::DVec2; 2]| {
            let [from, to] = ends.map(|end| end.as_vec2());
            Some([from, to, (from - to).try_normalize()?.perp()])
        };
        let [min, max] = outline.extent().map(|corner| corner.as_vec2());
        Self {
            sides: outline.sides().filter_map(side).collect(),
            middle: outline.corners().iter().sum::<glam::DVec2>().as_vec2()
                / outline.corners().len() as f32,
            widest_bevel: WIDEST_BEVEL * (max - min).max_element(),
            bvh: Bvh::new(&model),
            top: model.bounds().max.y as f32 + 1.0,
            model,
        }
    }

    /// How far inside the outline a point is.
    fn inside(&self, p: Vec3) -> f32 {
        self.sides.iter().map(|&[from, _, out]| (from - p.xz()).dot(out)).fold(f32::MAX, f32::min)
    }

    pub fn is_in_margin(&self, p: Vec3) -> bool {
        self.inside(p) < MARGIN[0]
    }

    pub fn is_on_outline(&self, p: Vec3) -> bool {
        self.inside(p) < ON
    }

    /// The first face under a point.
    fn probe(&self, from: Vec3) -> Option<Probe> {
        let from = from + (self.middle - from.xz()).normalize_or_zero().extend(0.0).xzy() * INSET;
        let hit = self.bvh.nearest(from, &RayDirection::new(Vec3::NEG_Y))?;
        let triangle = hit.triangle as usize;
        let normal = self.model.vertices[self.model.triangles[triangle][0] as usize].normal;
        Some(Probe {
            position: from - Vec3::Y * hit.distance,
            normal: normal * normal.y.signum(),
            triangle,
        })
    }

    /// The same, or the top of the bevel that it is on.
    fn over_bevel(&self, from: Vec3) -> Option<Probe> {
        let first = self.probe(from)?;
        let step = self.widest_bevel / BEVEL_STEPS as f32;
        let uphill = |own: &Probe| {
            self.probe(
                own.position.with_y(self.top) - own.normal.with_y(0.0).normalize_or_zero() * step,
            )
        };
        let mut way = std::iter::successors(Some(first), uphill).take(BEVEL_STEPS);
        Some(way.find(|own| own.normal.y > GENTLE).unwrap_or(first))
    }

    /// Each of its faces comes with the triangle of the model that it leads on from.
    pub fn apron(&self) -> Vec<(usize, Face)> {
        let mut ring = Vec::new();
        for &[from, to, out] in &self.sides {
            let count = (from.distance(to) / SPACING).ceil();
            ring.extend((0..=count as usize).map(|step| {
                let place = from.lerp(to, step as f32 / count);
                let spoke = |inner: Probe| {
                    let reach = APRON + (place - inner.position.xz()).dot(out);
                    (inner, inner.position + out.extend(0.0).xzy() * reach)
                };
                let above = place.extend(self.top).xzy();
                Some([self.probe(above)?, self.over_bevel(above)?].map(spoke))
            }));
        }
        // Where a bevel ends, as at the bank of a river, the apron comes down it.
        let is_bevel = |at: usize| ring[at % ring.len()].is_some_and(|[foot, top]| foot.1 != top.1);
        let spokes = ring.iter().zip(ring.len()..).flat_map(|(own, at)| {
            let [before, after] = [at - 1, at + 1].map(|other| usize::from(is_bevel(other)));
            [before, 1, after].map(|end| own.map(|own| own[end]))
        });
        let mut spokes: Vec<_> = spokes.collect();
        spokes.dedup_by_key(|own| own.map(|(_, beyond)| beyond));
        let pairs = spokes.iter().zip(spokes.iter().cycle().skip(1)).filter_map(|(a, b)| a.zip(*b));
        let quad = |((a, beyond_a), (b, beyond_b)): ((Probe, Vec3), (Probe, Vec3))| {
            let higher = if a.position.y > b.position.y { a } else { b };
            [[a.position, b.position, beyond_b], [a.position, beyond_b, beyond_a]]
                .map(|face| (higher.triangle, face))
        };
        pairs.flat_map(quad).collect()
    }

    pub fn cut(&self, mut snow: Mesh, depth: f32) -> Cut {
        for &[from, _, out] in &self.sides {
            let inside = |vertex: &Vertex| (from - vertex.position.xz()).dot(out);
            let border = |[a, b]: [&Vertex; 2]| {
                Border::Between(a.towards(b, inside(a) / (inside(a) - inside(b))))
            };
            let kept = divide(&mut snow, |vertex| inside(vertex) > 0.0, border);
            snow = snow.select_where(kept);
        }
        for vertex in snow
            .vertices
            .iter_mut()
            .filter(|own| own.normal.y > 0.0 && self.is_in_margin(own.position))
        {
            let Some(Probe { position, normal, .. }) = self.over_bevel(vertex.position) else {
                continue;
            };
            let miss = position.y + depth - vertex.position.y;
            let weight = smoothstep(MARGIN[0], MARGIN[1], self.inside(vertex.position))
                * smoothstep(NEAR[0], NEAR[1], miss.abs());
            vertex.position.y += weight * miss;
            vertex.normal = vertex.normal.lerp(normal, weight).normalize_or(normal);
        }
        let mut cut = Cut { snow: snow.cleaned(), ..Cut::default() };
        self.chains(&cut.snow).iter().for_each(|chain| self.wall_in(&mut cut, chain, depth));
        cut
    }

    /// The runs of vertices along the cut. One that goes all round ends where it starts.
    fn chains(&self, snow: &Mesh) -> Vec<Vec<u32>> {
        let is_on: Vec<_> =
            snow.vertices.iter().map(|own| self.is_on_outline(own.position)).collect();
        let edges = snow.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let edges: BTreeSet<_> =
            edges.filter(|&(a, b)| is_on[a as usize] && is_on[b as usize]).collect();
        let mut next: BTreeMap<_, _> =
            edges.iter().copied().filter(|&(a, b)| !edges.contains(&(b, a))).collect();
        let reached: BTreeSet<_> = next.values().copied().collect();
        let mut starts: Vec<_> = next.keys().copied().collect();
        starts.sort_by_key(|start| reached.contains(start));
        let follow =
            |start| std::iter::successors(Some(start), |at| next.remove(at)).collect::<Vec<_>>();
        starts.into_iter().map(follow).filter(|chain| chain.len() > 1).collect()
    }

    /// Pins the vertices at which a chain or the model under it bends, and hangs a wall between them.
    fn wall_in(&self, cut: &mut Cut, chain: &[u32], depth: f32) {
        let column = |&at: &u32| {
            let top = cut.snow.vertices[at as usize].position;
            let under = self.probe(top).map(|own| own.position.y - 2.0 * INSET);
            let lowest = top.y - 2.0 * depth - self.widest_bevel;
            [top, top.with_y(under.filter(|&y| y > lowest).unwrap_or(top.y))]
        };
        let columns: Vec<_> = chain.iter().map(column).collect();
        let is_straight = |run: &[[Vec3; 2]]| {
            [(0, STRAY), (1, 8.0 * STRAY)].into_iter().all(|(end, most)| {
                let offset = |own: &[Vec3; 2]| (own[end] - run[0][end]).as_dvec3();
                let last = offset(&run[run.len() - 1]);
                run.iter()
                    .map(offset)
                    .all(|p| p.distance(last * nearest_share(p, last)) < most.into())
            })
        };
        let mut first = 0;
        cut.pins.push(chain[0]);
        while first + 1 < chain.len() {
            let last = (first + 2..chain.len())
                .take_while(|&last| is_straight(&columns[first..=last]))
                .last();
            let last = last.unwrap_or(first + 1);
            let [[from, under_from], [to, under_to]] = [columns[first], columns[last]];
            // The underside of a lip runs the other way, and needs no wall.
            let faces = [[to, from, under_from], [to, under_from, under_to]].into_iter();
            let faces =
                faces.filter(|&face| triangle::cross(face).xz().dot(from.xz() - self.middle) > ON);
            cut.wall.append(&Mesh::of_faces(faces));
            cut.pins.push(chain[last]);
            first = last;
        }
    }
}
