//! The columns that a blanket rests on.

use crate::base::math::{Seed, noise, ramp};
use crate::terrain::field::{Clearance, Grid, Top};
use crate::terrain::snow::SnowLayer;
use crate::terrain::snow::rules::rule::SnowSite;
use crate::terrain::snow::rules::shed;
use glam::{IVec2, Vec2};

/// The blanket ends where the mean presence of the columns around is this.
pub const EDGE: f32 = 0.33;
/// It ends this far through the slopes of `shed`, and is no thinner there than this share.
const SHED_EDGE: f32 = 0.75;
const THINNEST: f32 = 0.3;
/// Presence falls over at least this many degrees of slope, or the lattice would show in the edge.
const SOFTEST_SHED: f32 = 24.0;
/// Even without `shed`, the side of an edit holds no snow.
const EDIT_SHED: [f32; 2] = [70.0, 85.0];
/// The width of the patches in which a thaw bares the ground, in cells.
const THAW_PATCH: f64 = 14.0;

/// Cells from the shore to where snow would end in water, if it did not keep off that as it does off a road.
const WADING: f32 = 0.45;
/// The height of a column without a top: under any level, and small enough to square.
const NO_TOP: f32 = -1e12;

#[derive(Clone, Copy)]
pub struct Footing {
    pub height: f32,
    pub slope: Vec2,
    pub depth: f32,
    /// 0 where the column is bare, and 1 where it is well covered.
    pub presence: f32,
    pub is_open: bool,
    /// The cells from a road that is kept clear, or from a little way out in water.
    pub clearance: f32,
}

/// The presence that a top's slope allows.
#[inline]
pub fn grip(shed: Option<[f32; 2]>, slope: Vec2, is_open: bool) -> f32 {
    let Some([from, to]) = shed.or((!is_open).then_some(EDIT_SHED)) else { return 1.0 };
    let to_edge = from + SHED_EDGE * (to - from) - shed::degrees(slope);
    (EDGE + to_edge / (to - from).max(SOFTEST_SHED)).clamp(0.0, 1.0)
}

/// The rise over run by which open ground falls away on both sides of a column, along X and Z. Its own slope is the
/// mean of those sides, and would have a needle of rock hold snow.
#[inline]
fn crest(site: &SnowSite, fallen: &SnowLayer, at: IVec2) -> Vec2 {
    let own = site.tops[at];
    let drop = |to: IVec2| {
        let to = site.tops.rect.nearest(to);
        if own.is_open && site.tops[to].is_open {
            own.height - site.tops[to].height - fallen[to].depth
        } else {
            0.0
        }
    };
    let drops = IVec2::AXES.map(|step| drop(at - step).min(drop(at + step)).max(0.0));
    Vec2::from(drops) / site.solid.lattice().spacing.as_vec2()
}

/// Above 0 if snow lies on open ground of this slope.
pub fn grip_over_edge(shed: Option<[f32; 2]>, slope: Vec2) -> f32 {
    grip(shed, slope, true) - EDGE
}

/// `fallen` is the snow that reaches each top.
pub fn footings(site: &SnowSite, fallen: &SnowLayer) -> Grid<Footing> {
    let snow = site.snow;
    let opaque = snow.opaque_depth();
    let thaw = snow.thaw();
    let lattice = site.solid.lattice();
    let water = site.solid.water();
    let footing = |at: IVec2| {
        let top @ Top { height, slope, is_open } = site.tops[at];
        if !top.exists() {
            return Footing {
                height: NO_TOP,
                slope,
                depth: 0.0,
                presence: 0.0,
                is_open,
                clearance: Clearance::REACH,
            };
        }
        let crest = crest(site, fallen, at);
        let fallen = fallen[at].depth;
        let thawed = if thaw > 0.0 {
            thaw * (0.9 + 0.9 * noise::slanted(Seed::new(0), at.as_dvec2() / THAW_PATCH))
        } else {
            0.0
        };
        let shedding = std::cmp::max_by(site.shedding_slope(at), crest, |a, b| {
            a.length_squared().total_cmp(&b.length_squared())
        });
        let presence = ramp(0.0, opaque, fallen - thawed).min(grip(snow.shed, shedding, is_open));
        let depth = shed::kept(snow, fallen, shedding).max(THINNEST * fallen);
        let is_on_ground = top.is_on(site.solid.ground[at], 0.1 * lattice.cell as f32);
        let ground = site.solid.terrain.ground.as_ref().filter(|_| is_on_ground);
        let clearance =
            ground.map_or(Clearance::REACH, |ground| ground.clearance_at(lattice.place(at)));
        let shore = water.filter(|_| is_on_ground).map_or(clearance, |all| all[at].shore + WADING);
        Footing { height, slope, depth, presence, is_open, clearance: clearance.min(shore) }
    };
    Grid::from_fn(site.tops.rect, footing)
}
