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

pub use lying::{LIP_SLOPE, Lying, SnowTriangle};

use super::SnowSite;
use crate::base::math::{lerp, ramp};
use crate::terrain::field::{ColumnRect, Grid, upward};
use footing::{Footing, footings, grip};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use survey::{REACH, Survey, Surveyor};

/// Deep snow has a steeper lip, which is no wider than so many cells.
const WIDEST_LIP: f32 = 1.5;
/// Cells by which snow reaches down over a brink, and at least up a wall.
const OVERLAP: f32 = 0.35;

/// What is found among the columns within [`REACH`] of one.
#[derive(Clone, Copy)]
struct Neighbours {
    has_snow: bool,
    has_edge: bool,
}

pub struct Blanket<'a> {
    site: SnowSite<'a>,
    footings: Grid<Footing>,
    surveyor: Surveyor<'a>,
    neighbours: Grid<Neighbours>,
    /// On each column's top.
    pub columns: Grid<Lying>,
    cell: f32,
}

impl<'a> Blanket<'a> {
    /// It can be asked about `rect`. The site must hold four columns more, as far as the level goes.
    pub fn new(site: SnowSite<'a>, rect: ColumnRect) -> Self {
        let rect = rect.grown(1).clipped(site.tops.rect);
        let footings = footings(&site, rect.grown(REACH).clipped(site.tops.rect));
        let own = footings.map(|footing| Neighbours {
            has_snow: footing.presence > 0.0,
            has_edge: footing.presence < 1.0 || !footing.is_open,
        });
        let neighbours = spread(&spread(&own, IVec2::X), IVec2::Y);
        let cell = site.solid.lattice().cell as f32;
        let columns = Grid { rect, values: Vec::new() };
        let surveyor = Surveyor::new(site.solid, &footings);
        let mut blanket = Self { site, footings, surveyor, neighbours, columns, cell };
        blanket.columns = Grid::from_fn(rect, |at| blanket.on_column(at));
        blanket
    }

    fn lip_slope(&self, depth: f32) -> f32 {
        LIP_SLOPE.max(depth / (WIDEST_LIP * self.cell))
    }

    /// Snow that is far inside its edge, or with a `side` of -1 far outside.
    fn far(&self, depth: f32, side: f32) -> Lying {
        Lying { depth, lip: side * self.lip_slope(depth) * REACH as f32 * self.cell }
    }

    #[inline]
    fn on_column(&self, at: IVec2) -> Lying {
        let own = self.footings[at];
        let Neighbours { has_snow, has_edge } = self.neighbours[at];
        if !has_edge {
            return self.far(own.depth, 1.0);
        }
        let p = self.site.solid.lattice().point(at, 0).with_y(own.height.into());
        match has_snow.then(|| self.surveyor.survey(p, own.is_open)).flatten() {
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
        grip(self.site.snow, slope_of(normal), is_open) * ramp(1.2, 0.5, gap)
    }

    /// The snow on a point of the bare solid.
    #[inline]
    pub fn at(&self, position: Vec3, normal: Vec3, is_open: bool) -> Lying {
        let lattice = self.site.solid.lattice();
        let p = position.as_dvec3();
        if is_open {
            let around = lattice.columns_around(p).map(|(at, weight)| (self.columns[at], weight));
            return Lying {
                depth: around.iter().map(|(lying, weight)| lying.depth * weight).sum(),
                lip: around.iter().map(|(lying, weight)| lying.lip * weight).sum(),
            };
        }
        let Some(survey) = self.surveyor.survey(p, false) else { return self.far(0.0, -1.0) };
        let lying = self.lying(&survey, survey.depth, self.hold(&survey, normal, false));
        // The underside of a thin ledge is as near to its top as a brink is.
        let underside = 2.0 * (-normal.y).max(0.0) * lying.depth.max(self.cell);
        Lying { lip: lying.lip - underside, ..lying }
    }

    /// The snow's normal over a point of the bare solid. `rounding` runs from 0 where it has its
    /// whole depth to 1 at its edge.
    pub fn normal(&self, position: Vec3, normal: Vec3, is_open: bool, rounding: f32) -> Vec3 {
        let p = position.as_dvec3();
        let at = self.site.solid.lattice().column_near(p);
        let own = || slope_of(normal) + self.deepening(at);
        let lying = self.columns[at];
        let is_far_in =
            is_open && rounding == 0.0 && lying.lip > 2.0 * lying.depth.max(OVERLAP * self.cell);
        let Some(survey) = (!is_far_in).then(|| self.surveyor.survey(p, is_open)).flatten() else {
            return upward(own());
        };
        let hold = self.hold(&survey, normal, is_open) * ramp(0.15, 0.02, survey.walls);
        let steepest = (4.0 * survey.depth / self.cell).min(1.3 * self.lip_slope(survey.depth));
        let tilt = steepest * rounding * ramp(2.5, 1.0, survey.inset);
        // A drift keeps its shape up to the wall that it lies against.
        let drift = self.site.snow.weathered.as_ref().map(|_| self.deepening(at));
        let around = drift.map_or(survey.slope, |drift| survey.slope + drift);
        upward(around.lerp(own(), hold) - survey.outward * tilt)
    }

    /// Metres of depth gained in a metre along X and Z. On edits only weather makes that matter.
    fn deepening(&self, at: IVec2) -> Vec2 {
        let own = self.footings[at];
        let is_weathered = self.site.snow.weathered.is_some();
        let depth = |to: IVec2| {
            let next = self.footings[self.footings.rect.nearest(to)];
            let is_same_top = (own.is_open && next.is_open)
                || (is_weathered && (next.height - own.height).abs() < 2.0 * self.cell);
            if is_same_top { next.presence * (next.depth - own.depth) } else { 0.0 }
        };
        let [east, south] = IVec2::AXES.map(|step| depth(at + step) - depth(at - step));
        Vec2::new(east, south) / (2.0 * self.site.solid.lattice().spacing.as_vec2())
    }
}

/// Rise over run, of a face that looks up.
fn slope_of(normal: Vec3) -> Vec2 {
    -normal.xz() / normal.y.max(0.02)
}

/// Gives each column what any has within [`REACH`] steps.
fn spread(own: &Grid<Neighbours>, step: IVec2) -> Grid<Neighbours> {
    Grid::from_fn(own.rect, |at| {
        let near = (-REACH..REACH + 1).map(|steps| own[own.rect.nearest(at + step * steps)]);
        near.fold(own[at], |all, one| Neighbours {
            has_snow: all.has_snow | one.has_snow,
            has_edge: all.has_edge | one.has_edge,
        })
    })
}
