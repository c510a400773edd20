//! Holds every full-detail vertex to the plain evaluator: where it lies, its normal, its material and
//! its snow.

use super::mesh::{Palette, extract};
use crate::base::geometry::{MaterialId, Vertex};
use crate::base::math::lerp;
use crate::terrain::field::{ColumnRect, Grid, GroundPlane, Lattice, upward};
use crate::terrain::level::Level;
use crate::terrain::snow::reference::PlainSnow;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, BTreeSet};

/// Cells by which a vertex may miss the surface: its margin from the lattice, and the root finder's.
const SLACK: f64 = 0.025;

/// The lower end and the axis of a lattice edge.
pub type Edge = ([i32; 3], usize);

/// The edge under a point in lattice coordinates. `None` for a point inside a cube.
pub fn edge_under(p: DVec3) -> Option<Edge> {
    let axis = (p - p.round()).abs().max_position();
    let mut corner = p.round();
    corner[axis] = p[axis].floor();
    let on_edge = (0..3).all(|other| other == axis || (p[other] - corner[other]).abs() < 1e-4);
    on_edge.then_some((corner.as_ivec3().to_array(), axis))
}

/// What a vertex lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// The top of a column, or the straight line between two tops.
    Top,
    Bare,
    /// The bare surface, lifted by the vertex's snow.
    Lifted,
    /// The rounded snow at a brink.
    Lip,
    /// The wall of a hole in the ground.
    Hole,
    /// The underside of the slab of snow, where that hangs out of a thin roof.
    Underside,
    /// Snow fills one end of its edge, but no smooth surface crosses it.
    Unexplained,
    /// Off the bare surface, as when that grazes an edge and the root finder gives up.
    Stray,
}

/// A vertex on the edge between two columns, or on one column.
struct Probe<'a> {
    vertex: &'a Vertex,
    p: DVec3,
    axis: usize,
    columns: [IVec2; 2],
    /// How far it is from the first column to the second.
    share: f32,
}

struct Oracle<'a> {
    lattice: &'a Lattice,
    plain: PlainSnow<'a>,
    depths: Grid<f32>,
}

impl<'a> Oracle<'a> {
    fn new(level: &'a Level) -> Self {
        let lattice = &level.terrain.lattice;
        let plain = PlainSnow::new(&level.terrain, level.snow.as_ref().unwrap());
        let depths = Grid::from_fn(lattice.rect, |at| plain.depth(at));
        Self { lattice, plain, depths }
    }

    fn probe<'v>(&self, vertex: &'v Vertex) -> Option<Probe<'v>> {
        let p = vertex.position.as_dvec3();
        let cells = p / self.cell_size();
        let ([x, _, z], axis) = edge_under(cells)?;
        let first = IVec2::new(x, z);
        let second = first + [IVec2::X, IVec2::ZERO, IVec2::Y][axis];
        let share = (cells.xz() - first.as_dvec2()).max_element() as f32;
        Some(Probe { vertex, p, axis, columns: [first, second], share })
    }

    fn cell_size(&self) -> DVec3 {
        DVec3::new(self.lattice.spacing.x, self.lattice.cell, self.lattice.spacing.y)
    }

    fn height(&self, at: IVec2) -> f32 {
        self.plain.tops[at].height + self.depths[at]
    }

    fn around(&self, probe: &Probe, reach: i32) -> impl Iterator<Item = IVec2> + use<> {
        let [min, max] = probe.columns;
        ColumnRect { min, max }.grown(reach).clipped(self.lattice.rect).columns()
    }

    /// The ground under a point on or beside the probe's edge.
    fn ground(&self, probe: &Probe, p: DVec3) -> GroundPlane {
        let [a, b] = probe.columns.map(|at| self.plain.solid.ground[at]);
        let share = probe.share + ((p - probe.p) / self.cell_size()).xz().element_sum() as f32;
        GroundPlane { height: lerp(a.height, b.height, share), slope: a.slope.lerp(b.slope, share) }
    }

    /// Whether the bare surface passes by `p`, along the probe's edge.
    fn is_on_solid(&self, probe: &Probe, p: DVec3) -> bool {
        let step = DVec3::AXES[probe.axis] * self.cell_size() * SLACK;
        let values = [-1.0, -0.5, 0.0, 0.5, 1.0]
            .map(|steps| p + step * steps)
            .map(|p| self.plain.solid.value(self.ground(probe, p), p));
        values.iter().any(|&value| value < 1e-4) && values.iter().any(|&value| value > -1e-4)
    }

    /// How far from the first column to the second the line between their tops meets the edge.
    fn share_on_top(&self, probe: &Probe) -> Option<f32> {
        let [a, b] = probe.columns.map(|at| self.height(at));
        let y = probe.p.y as f32;
        if probe.axis == 1 {
            return (f64::from(y - a).abs() < SLACK * self.lattice.cell).then_some(0.0);
        }
        Some((a - y) / (a - b)).filter(|share| f64::from(share - probe.share).abs() < SLACK)
    }

    /// `None` for open ground that is off its top, or has the wrong snow.
    fn kind(&self, probe: &Probe) -> Option<Kind> {
        let Probe { vertex, p, columns, .. } = *probe;
        let cell = self.lattice.cell;
        let [a, b] = columns.map(|at| self.depths[at]);
        let is_near_top = |at: IVec2| p.y > f64::from(self.plain.tops[at].height) - 2.0 * cell;
        let underside = f64::from(self.plain.tops[columns[0]].height) - cell;
        let has_top_snow = self
            .share_on_top(probe)
            .is_some_and(|share| (vertex.snow - lerp(a, b, share)).abs() < 1e-3);
        let has_ground = columns.map(|at| self.plain.solid.ground[at].exists());
        let end_with_ground = f32::from(has_ground[1]);
        Some(if has_top_snow && (vertex.open || vertex.snow > 0.0) {
            Kind::Top
        } else if vertex.open {
            return None;
        } else if has_ground[0] != has_ground[1] && (probe.share - end_with_ground).abs() < 0.02 {
            Kind::Hole
        } else if columns.iter().any(|&at| self.plain.is_rounded(at) && is_near_top(at)) {
            Kind::Lip
        } else if self.is_on_solid(probe, p - DVec3::Y * f64::from(vertex.snow)) {
            if vertex.snow == 0.0 { Kind::Bare } else { Kind::Lifted }
        } else if probe.axis == 1 && a > 0.0 && (p.y - underside).abs() < SLACK * cell {
            Kind::Underside
        } else if a.max(b) > 0.0 {
            Kind::Unexplained
        } else {
            Kind::Stray
        })
    }

    /// The normal of a column's snow, unless a wall or the rim nearby shapes it.
    fn plain_normal(&self, at: IVec2) -> Option<Vec3> {
        let tops = &self.plain.tops;
        let cross = [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|by| at + by);
        let is_same_snow = |near: IVec2| {
            let gap = f64::from(tops[near].height - tops[at].height).abs();
            tops[near].is_gentle() && self.depths[near] > 0.0 && gap < self.lattice.cell
        };
        let is_plain = |&near: &IVec2| {
            self.lattice.rect.contains(near)
                && !self.plain.is_rounded(near)
                && ((tops[at].is_open && tops[near].is_open) || is_same_snow(near))
        };
        cross.iter().all(is_plain).then(|| {
            let [_, east, west, south, north] = cross.map(|near| self.depths[near]);
            let deepening = Vec2::new(east - west, south - north) / self.lattice.spacing.as_vec2();
            upward(tops[at].slope + deepening / 2.0)
        })
    }

    /// The depth of lifted snow that runs from the top of one column to the top of the other.
    fn lifted_depth(&self, probe: &Probe) -> Option<f32> {
        let y = probe.p.y as f32;
        let cell = self.lattice.cell as f32;
        let airy = probe.columns.into_iter().find(|&at| y >= self.height(at))?;
        let [a, b] = probe.columns.map(|at| self.depths[at]);
        (y < self.height(airy) + 0.99 * cell).then(|| lerp(a, b, probe.share))
    }

    /// Whether no snow lies close enough to whiten a point or round its shading.
    fn is_clear_of_snow(&self, probe: &Probe) -> bool {
        let is_sheltered =
            |at: IVec2| probe.p.y < f64::from(self.plain.tops[at].height) - 2.0 * self.lattice.cell;
        self.around(probe, 1).all(is_sheltered)
            || self.around(probe, 5).all(|at| self.plain.snowfall(at) == 0.0)
    }

    /// `None` where shading is shaped by eye, and so has no one right value.
    fn normal(&self, probe: &Probe, kind: Kind) -> Option<Vec3> {
        match kind {
            Kind::Top if probe.vertex.open || probe.axis == 1 => {
                let [a, b] = probe.columns.map(|at| self.plain_normal(at));
                Some(a?.lerp(b?, self.share_on_top(probe)?).normalize())
            }
            Kind::Bare if self.is_clear_of_snow(probe) => {
                Some(self.plain.solid.normal(self.ground(probe, probe.p), probe.p, 0.5).as_vec3())
            }
            _ => None,
        }
    }

    /// The materials that may show at a vertex. Ground turns to rock over a range of slopes.
    fn materials(&self, probe: &Probe, kind: Kind) -> Option<Vec<MaterialId>> {
        let Probe { vertex, p, columns, .. } = *probe;
        let is_deep = |&at: &IVec2| self.depths[at] > 0.5 && self.plain.tops[at].is_gentle();
        if kind == Kind::Top && vertex.open && self.around(probe, 5).all(|at| is_deep(&at)) {
            return Some(vec![MaterialId::SNOW]);
        } else if !matches!(kind, Kind::Top | Kind::Bare) || !self.is_clear_of_snow(probe) {
            return None;
        }
        // Where two materials meet, the vertex may have been nudged across their border.
        let step = DVec3::AXES[probe.axis] * self.cell_size() * SLACK;
        let mut places: Vec<_> = [p - step, p, p + step].map(|p| (self.ground(probe, p), p)).into();
        let mut cos_slopes = vec![vertex.normal.y];
        for at in columns.into_iter().filter(|_| kind == Kind::Top) {
            let top = self.lattice.point(at, 0).with_y(self.plain.tops[at].height.into());
            places.push((self.plain.solid.ground[at], top));
            cos_slopes.push(upward(self.plain.tops[at].slope).y);
        }
        let shown = |(ground, p)| match self.plain.solid.material(ground, p) {
            MaterialId::GROUND if cos_slopes.iter().all(|&cos| cos < 0.74) => {
                vec![MaterialId::ROCK]
            }
            MaterialId::GROUND if cos_slopes.iter().any(|&cos| cos < 0.86) => {
                vec![MaterialId::GROUND, MaterialId::ROCK]
            }
            material => vec![material],
        };
        Some(places.into_iter().flat_map(shown).collect())
    }
}

#[test]
fn snow_is_as_deep_as_the_plain_rules_make_it() {
    for seed in 0..150 {
        let level = Level::random(seed, 11);
        let oracle = Oracle::new(&level);
        let patch = level.patch(oracle.lattice.rect);
        for at in oracle.lattice.rect.columns() {
            let [found, expected] = [patch.snow[at].depth, oracle.depths[at]];
            assert!((found - expected).abs() < 1e-4, "seed {seed} at {at}: {found} for {expected}");
        }
    }
}

#[test]
fn vertices_have_the_place_normal_material_and_snow_of_the_plain_surface() {
    let mut counts = BTreeMap::<String, usize>::new();
    let mut faults = Vec::new();
    for seed in 0..150 {
        let level = Level::random(seed, 64);
        let oracle = Oracle::new(&level);
        let rect = oracle.lattice.rect;
        let mesh = extract(&level.patch(rect), rect, &Palette::new(&level), true, None, |_| false);
        for probe in mesh.vertices.iter().filter_map(|vertex| oracle.probe(vertex)) {
            let vertex = probe.vertex;
            let kind = oracle.kind(&probe);
            let mut check = |what: String, holds: bool| {
                faults
                    .extend((!holds).then(|| format!("seed {seed}: {what}, {kind:?}: {vertex:?}")));
                *counts.entry(what).or_default() += 1;
            };
            check("place".into(), kind.is_some());
            let Some(kind) = kind else { continue };
            check(
                format!("{kind:?}"),
                vertex.snow <= level.snow.as_ref().unwrap().deepest() + 1e-4,
            );
            if let Some(depth) = oracle.lifted_depth(&probe).filter(|_| kind == Kind::Lifted) {
                check("lifted depth".into(), (vertex.snow - depth).abs() < 0.011 * depth.max(4.0));
            }
            if let Some(normal) = oracle.normal(&probe, kind) {
                check("normal".into(), normal.dot(vertex.normal) > 0.995);
            }
            if let Some(materials) = oracle.materials(&probe, kind) {
                let MaterialId(shown) = vertex.material;
                let is_mottled = vertex.material <= MaterialId::ROCK;
                let has_color = is_mottled
                    || Palette::new(&level).color(&vertex.coat, glam::DVec2::ZERO)
                        == level.materials[usize::from(shown)].color;
                check(
                    format!("material {shown}"),
                    materials.contains(&vertex.material) && has_color,
                );
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults, such as {:#?}",
        faults.len(),
        &faults[..faults.len().min(8)]
    );
    let share =
        |what: &str| counts.get(what).map_or(0.0, |&count| count as f64 / counts["place"] as f64);
    assert!(share("Unexplained") < 0.005 && share("Stray") < 0.0003, "{counts:?}");
    // No check may pass for want of cases.
    assert!(share("normal") > 0.3 && share("lifted depth") > 0.005, "{counts:?}");
    assert!(
        [0, 1, 2, 4, 5].iter().all(|id| share(&format!("material {id}")) > 0.005),
        "{counts:?}"
    );
}

#[test]
fn separate_snow_has_the_plain_depth_on_open_ground_and_rests_on_the_solid() {
    let mut checked = 0;
    for seed in 0..150 {
        let mut level = Level::random(seed, 64);
        level.snow.as_mut().unwrap().is_separate = true;
        let oracle = Oracle::new(&level);
        let PlainSnow { tops, .. } = &oracle.plain;
        let Lattice { rect, cell, .. } = *oracle.lattice;
        let lod = super::lods(&level, rect).remove(0);
        for vertex in &lod.joined(|role| role.is_snow).vertices {
            assert!((0.0..=level.snow.as_ref().unwrap().deepest() + 1e-4).contains(&vertex.snow));
            let Some(probe) = oracle.probe(vertex).filter(|probe| probe.axis == 1) else {
                continue;
            };
            let at = probe.columns[0];
            let is_covered =
                |at| tops[at].is_open && tops[at].slope.length() < 0.6 && oracle.depths[at] > 0.15;
            if vertex.open && oracle.around(&probe, 4).all(is_covered) {
                let gap = f64::from(vertex.position.y - oracle.height(at)).abs();
                assert!(gap < SLACK * cell, "seed {seed} at {at}: {vertex:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn vertices_on_creases_lie_on_the_plain_surface() {
    let mut misses = Vec::new();
    for seed in 0..150 {
        let level = Level::random(seed, 64);
        let oracle = Oracle::new(&level);
        let rect = oracle.lattice.rect;
        let patch = level.patch(rect);
        let [round, sharp] = [None, Some(rect)]
            .map(|within| extract(&patch, rect, &Palette::new(&level), true, within, |_| false));
        let place = |vertex: &Vertex| vertex.position.to_array().map(f32::to_bits);
        let known: BTreeSet<_> = round.vertices.iter().map(place).collect();
        for vertex in &sharp.vertices {
            let is_new = !known.contains(&place(vertex));
            let p = vertex.position.as_dvec3();
            let miss = || {
                oracle.plain.solid.value(patch.solid.ground_at(p), p).abs() / oracle.lattice.cell
            };
            // The field jumps at the edge of a hole.
            let is_whole = || {
                oracle.lattice.columns_around(p).iter().all(|&(at, _)| {
                    oracle.plain.solid.ground[at].exists() == level.terrain.ground.is_some()
                })
            };
            misses.extend((is_new && is_whole()).then(miss));
        }
    }
    // In cells. A hub gives way where its fan would fold.
    misses.sort_by(f64::total_cmp);
    let [median, most] = [0.5, 0.99].map(|share| misses[(share * misses.len() as f64) as usize]);
    assert!(
        misses.len() > 5000 && median < 0.02 && most < 0.3,
        "{median} and {most} of {}",
        misses.len()
    );
}
