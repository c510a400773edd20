//! Where the beds of a cliff take each point of the ground, and the snow that lies on it there.

use super::Crossing;
use crate::base::geometry::MaterialId;
use crate::base::math::{lerp, noise, ramp};
use crate::terrain::field::{
    BareSolid, Bed, Beds, ColumnRect, Earthwork, Grid, Lattice, Top, upward,
};
use crate::terrain::snow::{Lying, Snow, grip_over_edge, material_factor, on_ledge};
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

/// Cliffs fade out over so many columns towards a road, water, an edit or a structure.
const CLEARANCE: i32 = 3;
/// The share of the fall that a ledge holds, and the most that it holds for each metre of its width.
const HELD: f32 = 0.8;
const PER_WIDTH: f32 = 0.45;
/// Snow fills the corner under a face up to so many times its depth.
const FILLING: f32 = 2.2;

/// The ground at a place.
#[derive(Clone, Copy, Default)]
pub struct Footing {
    /// How far it is a cliff, from 0 to 1.
    pub weight: f32,
    /// Rise over run.
    pub slope: Vec2,
    /// The metres of snow that a wide ledge would have.
    fallen: f32,
}

pub struct Ledges {
    pub beds: Beds,
    lattice: Lattice,
    columns: Grid<Footing>,
    shed: Option<[f32; 2]>,
    /// Thinner snow than this, in metres, does not show.
    thinnest: f32,
}

/// A point of the ground, among the beds.
#[derive(Clone, Copy)]
pub struct Bedded {
    pub p: DVec3,
    pub footing: Footing,
    pub level: f64,
    pub bed: Bed,
    /// Whether it is over its bed's face.
    pub is_over: bool,
}

/// What becomes of a point.
pub struct Moved {
    /// The share of the way that it has moved to its bed's floor or top, and the metres that this raises it.
    pub share: f32,
    pub rise: f32,
    /// The metres by which it juts out.
    pub jut: f32,
    /// The metres across its ledge, which are negative under an overhang, and to the nearer side of that.
    pub width: f32,
    pub inset: f32,
}

impl Bedded {
    /// The ledges are numbered so that a bed's face rises from the one of its own number.
    pub fn ledge(&self) -> i32 {
        self.bed.number + i32::from(self.is_over)
    }

    /// The height of its bed's face, in metres.
    pub fn face_height(&self) -> f32 {
        self.bed.strength * (self.bed.top - self.bed.floor) as f32
    }
}

impl Ledges {
    /// `None` if there are none. They are right but for the outer [`CLEARANCE`] columns.
    pub fn new(solid: &BareSolid, tops: &Grid<Top>, snow: Option<&Snow>) -> Option<Self> {
        let terrain = solid.terrain;
        let (ground, cliffs) = terrain.ground.as_ref().zip(terrain.cliffs())?;
        let lattice = terrain.lattice;
        let footing = |at: IVec2| {
            let (place, plane) = (lattice.place(at), solid.ground[at]);
            let fallen = snow.map_or(0.0, |snow| {
                on_ledge(snow, place, plane.height)
                    * terrain.exposure(at).snow
                    * material_factor(snow, terrain, MaterialId::GROUND, place, plane.slope)
            });
            Footing {
                weight: cliffs.weights.at(place, f32::from) / 255.0,
                slope: plane.slope,
                fallen,
            }
        };
        let mut columns = Grid::from_fn(tops.rect, footing);
        let is_kept_clear = |&at: &IVec2| {
            let roof = f64::from(tops[at].height) - lattice.height(solid.signs[at].underside);
            !tops[at].is_open
                || (solid.signs[at].has_overhang()
                    && roof < cliffs.beds.thickness[1] + lattice.cell)
                || ground.earthwork_at(lattice.place(at)) != Earthwork::None
                || terrain.exposure(at).top.is_finite()
                || solid.water().is_some_and(|all| all[at].is_wet || all[at].is_bank)
        };
        let mut left = Grid::filled(tops.rect, 1.0f32);
        for clear in tops.rect.columns().filter(is_kept_clear) {
            for at in ColumnRect::around(clear, CLEARANCE).clipped(tops.rect).columns() {
                left[at] = left[at].min(ramp(
                    1.5,
                    CLEARANCE as f32 + 1.0,
                    (at - clear).as_vec2().length(),
                ));
            }
        }
        columns.values.iter_mut().zip(left.values).for_each(|(own, left)| own.weight *= left);
        columns.values.iter().any(|own| own.weight > 0.0).then(|| Self {
            beds: cliffs.beds,
            lattice,
            columns,
            shed: snow.and_then(|snow| snow.shed),
            thinnest: snow.map_or(f32::MAX, |snow| 0.33 * snow.opaque_depth() + snow.thaw()),
        })
    }

    #[inline]
    pub fn footing(&self, p: DVec3) -> Footing {
        let mut sum = Footing::default();
        for (at, share) in self.lattice.columns_around(p) {
            let own = self.columns[self.columns.rect.nearest(at)];
            sum.weight += own.weight * share;
            sum.slope += own.slope * share;
            sum.fallen += own.fallen * share;
        }
        sum
    }

    /// How many times farther a point is from a cliff straight up or down than across it; 1 off cliffs.
    pub fn slack(&self, at: IVec2) -> f32 {
        let Footing { weight, slope, .. } = self.columns[at];
        if weight > 0.0 { upward(slope).y.recip() } else { 1.0 }
    }

    fn bed(&self, number: i32, p: DVec3, footing: &Footing) -> Bed {
        self.beds.bed(number, p.xz(), footing.slope.length().max(0.1), footing.weight)
    }

    /// A point of the bare ground, in the bed of this number, or else in the one that holds it.
    pub fn bedded(&self, p: DVec3, number: Option<i32>) -> Bedded {
        let (footing, level) = (self.footing(p), self.beds.level(p));
        let bed = self.bed(number.unwrap_or_else(|| self.beds.number(level)), p, &footing);
        Bedded { p, footing, level, bed, is_over: level > bed.face }
    }

    pub fn moved(&self, at: &Bedded) -> Moved {
        let Bedded { p, footing, level, bed, is_over } = *at;
        let next = self.bed(bed.number + if is_over { 1 } else { -1 }, p, &footing);
        let [under, over] = if is_over { [bed, next] } else { [next, bed] };
        let [outer, inner] = [(under, 1), (over, 0)].map(|(bed, end)| bed.strength * bed.juts[end]);
        let across = ((level - under.face) / (over.face - under.face)).clamp(0.0, 1.0) as f32;
        let width =
            (over.face - under.face) as f32 / footing.slope.length().max(0.1) + outer - inner;
        let share = bed.strength;
        Moved {
            share,
            rise: share * ((if is_over { bed.top } else { bed.floor }) - level) as f32,
            jut: lerp(outer, inner, across),
            width,
            inset: width * across.min(1.0 - across) - outer.abs().max(inner.abs()),
        }
    }

    /// The normal of the ledge at a point whose own was this.
    pub fn normal(normal: Vec3, moved: &Moved) -> Vec3 {
        let level = upward(-normal.xz() / normal.y.max(0.02) * (1.0 - moved.share));
        // A ledge that has no width is part of a wall, or the underside of one.
        let wall = (normal.with_y(0.0).normalize_or_zero()
            + Vec3::Y * moved.width.clamp(-1.5, 0.5))
        .normalize_or(level);
        level.lerp(wall, ramp(0.3, 0.0, moved.width) * moved.share).normalize_or(level)
    }

    /// The snow on a point, given what would lie there without the beds.
    pub fn snow(&self, at: &Bedded, moved: &Moved, plain: Lying) -> Lying {
        let Footing { fallen, slope, .. } = at.footing;
        let [x, z] = (at.p.xz() / (1.3 * self.beds.thickness[1])).to_array();
        let luck = noise::planar(self.beds.seed.with(at.ledge().into()), x, z);
        let held = (HELD * (1.0 + 0.9 * luck) * fallen).min(PER_WIDTH * moved.width);
        let grip =
            grip_over_edge(self.shed, slope * (1.0 - moved.share)) + 0.6 * (luck - 0.35).min(0.0);
        let own = Lying {
            depth: held.max(0.0),
            lip: (4.0 * grip).min(6.0 * (held - self.thinnest)).min(held.max(0.0)),
        };
        // Deep snow keeps its own surface, and buries the beds.
        let thickness = plain.thickness();
        let buried =
            (thickness - moved.rise).min(FILLING * thickness).max(thickness.min(own.depth));
        let (depth, lip) = match [plain.lip > 0.0, own.lip > 0.0] {
            [true, _] => (
                buried.max(own.thickness()),
                own.lip.max(plain.lip + (buried - thickness).max(0.0)),
            ),
            [false, true] => (own.depth, own.lip),
            [false, false] => (own.depth, plain.lip),
        };
        let share = ramp(0.0, 0.2, moved.share);
        Lying {
            depth: lerp(plain.depth, depth, share),
            lip: lerp(plain.lip, lip.min(8.0 * (moved.width - 0.1)), share),
        }
    }

    /// A top as the beds leave it. It stays over its place, so one that is near a face counts as that.
    pub fn top(&self, top: Crossing) -> Crossing {
        if !top.open || self.footing(top.position).weight == 0.0 {
            return top;
        }
        let at = self.bedded(top.position - DVec3::Y * f64::from(top.snow), None);
        let moved = self.moved(&at);
        let snow = self.snow(&at, &moved, Lying::merged(top.snow)).thickness();
        let is_face = moved.inset < 0.7 * self.beds.cell && at.face_height() > self.beds.cell;
        let normal = if is_face {
            upward(at.footing.slope.normalize_or_zero() * 8.0)
        } else {
            Self::normal(top.normal, &moved)
        };
        let fade = if snow > top.snow { 1.0 } else { top.fade };
        let thickness = if is_face { 0.0 } else { snow * normal.y.max(0.0) };
        Crossing {
            position: at.p + DVec3::Y * f64::from(moved.rise + snow),
            normal,
            snow,
            thickness,
            fade,
            ..top
        }
    }
}
