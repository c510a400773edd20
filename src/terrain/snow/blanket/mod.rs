//! Snow as a surface of its own: the bare solid, lifted by the lesser of two smooth fields.
//!
//! ```text
//!   - - - - -,~~~~~~~~~~~~   depth, carried on past the edge
//!           /
//!          /                 lip, which is negative beyond the edge
//!   ######/###############
//!        /
//! ```
//!
//! The lip is linear over a triangle, so the edge crosses the triangles and does not follow them. On a
//! wall or a cliff, the lip falls with height, which levels the line where the snow meets it.

mod footing;
mod lying;
mod survey;

pub use footing::grip_over_edge;
pub use lying::{LIP_SLOPE, Lying, SINK, SnowTriangle};
pub use survey::REACH;

use super::{SnowLayer, SnowSite};
use crate::base::math::{lerp, ramp};
use crate::terrain::field::{Clearance, Grid, Lattice, upward};
use footing::{Footing, footings, grip};
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use survey::{Survey, Surveyor};

/// Deep snow has a steeper lip, which is no wider than so many cells.
const WIDEST_LIP: f32 = 1.5;
/// Cells by which snow reaches down over a brink, and at least up a wall.
const OVERLAP: f32 = 0.35;
/// Cells by which it keeps off a cleared road. That is more than its edge moves in simplifying,
/// and in cutting across the round end of a narrow road.
const VERGE: f32 = 0.33;

/// What is found among the columns within [`REACH`] of one.
#[derive(Clone, Copy)]
struct Neighbours {
    has_snow: bool,
    has_edge: bool,
}

pub struct Blanket {
    lattice: Lattice,
    shed: Option<[f32; 2]>,
    is_weathered: bool,
    has_cleared_road: bool,
    footings: Grid<Footing>,
    surveyor: Surveyor,
    /// On each column's top.
    pub columns: Grid<Lying>,
    cell: f32,
}

impl Blanket {
    /// `fallen` is the snow that reaches each top.
    pub fn new(site: &SnowSite, fallen: &SnowLayer) -> Self {
        let lattice = *site.solid.lattice();
        let footings = footings(site, fallen);
        let own = footings.map(|footing| Neighbours {
            has_snow: footing.presence > 0.0,
            has_edge: footing.presence < 1.0 || !footing.is_open || footing.clearance < 0.0,
        });
        let neighbours = spread(&spread(&own, IVec2::X), IVec2::Y);
        let mut blanket = Self {
            lattice,
            shed: site.snow.shed,
            is_weathered: site.snow.weathered.is_some(),
            has_cleared_road: footings.values.iter().any(|own| own.clearance < Clearance::REACH),
            surveyor: Surveyor::new(site.solid, &footings),
            footings,
            columns: Grid { rect: own.rect, values: Vec::new() },
            cell: lattice.cell as f32,
        };
        blanket.columns = Grid::from_fn(own.rect, |at| blanket.on_column(at, neighbours[at]));
        blanket
    }

    /// The snow near a point. A cleared road has an edge of its own, which the columns are too coarse to show.
    #[inline]
    fn survey(&self, p: DVec3, is_open: bool) -> Option<Survey> {
        let survey = self.surveyor.survey(p, is_open)?;
        if !self.has_cleared_road {
            return Some(survey);
        }
        let clearance = |at: IVec2| self.footings[self.footings.rect.nearest(at)].clearance;
        let around = self.lattice.columns_around(p);
        let cells: f32 = around.iter().map(|&(at, weight)| clearance(at) * weight).sum();
        if cells >= Clearance::REACH - VERGE || cells - VERGE >= survey.inset {
            return Some(survey);
        }
        let at = self.lattice.column_near(p);
        let inward =
            Vec2::from(IVec2::AXES.map(|step| clearance(at + step) - clearance(at - step)));
        Some(Survey { inset: cells - VERGE, outward: -inward.normalize_or_zero(), ..survey })
    }

    fn lip_slope(&self, depth: f32) -> f32 {
        LIP_SLOPE.max(depth / (WIDEST_LIP * self.cell))
    }

    /// Snow that is far inside its edge, or with a `side` of -1 far outside.
    fn far(&self, depth: f32, side: f32) -> Lying {
        Lying { depth, lip: side * self.lip_slope(depth) * REACH as f32 * self.cell }
    }

    #[inline]
    fn on_column(&self, at: IVec2, Neighbours { has_snow, has_edge }: Neighbours) -> Lying {
        let own = self.footings[at];
        if !has_edge {
            return self.far(own.depth, 1.0);
        }
        let p = self.lattice.point(at, 0).with_y(own.height.into());
        match has_snow.then(|| self.survey(p, own.is_open)).flatten() {
            Some(survey) => {
                self.lying(&survey, lerp(survey.depth, own.depth, own.presence), own.presence)
            }
            None => self.far(0.0, -1.0),
        }
    }

    /// `hold` is how far the point is itself a snowy top, from 0 to 1.
    fn lying(&self, survey: &Survey, depth: f32, hold: f32) -> Lying {
        let overlap = OVERLAP * self.cell;
        let at_wall = (1.1 * depth).max(overlap);
        let most = lerp(self.far(depth, 1.0).lip, at_wall, ramp(0.02, 0.15, survey.walls));
        let off_top = survey.over + survey.under * at_wall / overlap;
        let lip = (self.lip_slope(depth) * survey.inset * self.cell).min(most);
        Lying { depth, lip: lip - (1.0 - hold) * off_top }
    }

    /// The same for a point between columns.
    fn hold(&self, survey: &Survey, normal: Vec3, is_open: bool) -> f32 {
        let gap = (survey.over + survey.under) * upward(survey.slope).y / self.cell;
        grip(self.shed, slope_of(normal), is_open) * ramp(1.2, 0.5, gap)
    }

    /// The snow on a point of the bare solid.
    #[inline]
    pub fn at(&self, position: Vec3, normal: Vec3, is_open: bool) -> Lying {
        let p = position.as_dvec3();
        if is_open {
            let around =
                self.lattice.columns_around(p).map(|(at, weight)| (self.columns[at], weight));
            return Lying {
                depth: around.iter().map(|(lying, weight)| lying.depth * weight).sum(),
                lip: around.iter().map(|(lying, weight)| lying.lip * weight).sum(),
            };
        }
        let Some(survey) = self.survey(p, false) else { return self.far(0.0, -1.0) };
        let lying = self.lying(&survey, survey.depth, self.hold(&survey, normal, false));
        // The underside of a thin ledge is as near to its top as a brink is.
        let underside = 2.0 * (-normal.y).max(0.0) * lying.depth.max(self.cell);
        Lying { lip: lying.lip - underside, ..lying }
    }

    /// The metres of snow that are drawn on a column's top.
    #[inline]
    pub fn thickness(&self, at: IVec2) -> f32 {
        let Footing { height, slope, is_open, .. } = self.footings[at];
        let top = || self.lattice.point(at, 0).as_vec3().with_y(height);
        if is_open { self.columns[at] } else { self.at(top(), upward(slope), false) }.thickness()
    }

    /// The snow's normal over a point of the bare solid. `rounding` runs from 0 where it has its
    /// whole depth to 1 at its edge.
    pub fn normal(&self, position: Vec3, normal: Vec3, is_open: bool, rounding: f32) -> Vec3 {
        let p = position.as_dvec3();
        let at = self.lattice.column_near(p);
        let own = || slope_of(normal) + self.deepening(at);
        let lying = self.columns[at];
        let is_far_in =
            is_open && rounding == 0.0 && lying.lip > 2.0 * lying.depth.max(OVERLAP * self.cell);
        let Some(survey) = (!is_far_in).then(|| self.survey(p, is_open)).flatten() else {
            return upward(own());
        };
        let hold = self.hold(&survey, normal, is_open) * ramp(0.15, 0.02, survey.walls);
        let steepest = (4.0 * survey.depth / self.cell).min(1.3 * self.lip_slope(survey.depth));
        let tilt = steepest * rounding * ramp(2.5, 1.0, survey.inset);
        // A drift keeps its shape up to the wall that it lies against.
        let drift = self.is_weathered.then(|| self.deepening(at));
        let around = drift.map_or(survey.slope, |drift| survey.slope + drift);
        upward(around.lerp(own(), hold) - survey.outward * tilt)
    }

    /// Metres of depth gained in a metre along X and Z. On edits only weather makes that matter.
    fn deepening(&self, at: IVec2) -> Vec2 {
        let own = self.footings[at];
        let depth = |to: IVec2| {
            let next = self.footings[self.footings.rect.nearest(to)];
            let is_same_top = (own.is_open && next.is_open)
                || (self.is_weathered && (next.height - own.height).abs() < 2.0 * self.cell);
            if is_same_top { next.presence * (next.depth - own.depth) } else { 0.0 }
        };
        let [east, south] = IVec2::AXES.map(|step| depth(at + step) - depth(at - step));
        Vec2::new(east, south) / (2.0 * self.lattice.spacing.as_vec2())
    }
}

/// Rise over run, of a face that looks up.
fn slope_of(normal: Vec3) -> Vec2 {
    -normal.xz() / normal.y.max(0.02)
}

/// Gives each column what any has within [`REACH`] steps.
fn spread(own: &Grid<Neighbours>, step: IVec2) -> Grid<Neighbours> {
    let mut spread = own.clone();
    for steps in (-REACH..REACH + 1).filter(|&steps| steps != 0) {
        let rect = own.rect.clipped(own.rect.moved(step * steps));
        for start in
            (rect.min.y..=rect.max.y).map(|z| rect.min.with_y(z)).filter(|_| !rect.is_empty())
        {
            let near = own.row(start - step * steps, rect.width());
            for (all, one) in spread.row_mut(start, rect.width()).iter_mut().zip(near) {
                all.has_snow |= one.has_snow;
                all.has_edge |= one.has_edge;
            }
        }
    }
    spread
}
