//! The sun melts snow in proportion to the direct light that it gets over a day.
//!
//! This is the radiation term of Hock, "A distributed temperature-index ice- and snowmelt model
//! including potential direct solar radiation" (1999). The day is an equinox: the sun rises a quarter
//! turn from where it stands at noon.

use super::bell::{self, Bell};
use super::relief::Relief;
use super::shadow::{MOST_STEPS, Ray};
use super::span::Sunward;
use super::tiles;
use crate::base::math::{heading, ramp, sin_cos, vectorised};
use crate::terrain::field::{ColumnRect, Grid, upward};
use crate::terrain::snow::settings::Melt;
use crate::terrain::snow::weathered::LEVEL_SUN;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

/// The places of the sun over the day.
const TIMES: usize = 16;
/// The longest shadow, in metres.
const REACH: f64 = 1000.0;
/// Sunlight is blurred over this many metres, since snow evens out the ground's roughness and a
/// shadow moves between one time and the next.
pub const BLUR: f64 = 1.2;

pub struct Beam {
    /// Towards the sun, and so long that level ground gets 1 from all the beams of a day.
    pub light: Vec3,
    pub ray: Ray,
    pub sunward: Sunward,
}

/// How many metres away melting reads, on cells of this size.
pub fn reach(cell: f64) -> f64 {
    REACH.min(f64::from(MOST_STEPS) * cell) + bell::EXTENT * BLUR + cell
}

/// Returns the sun on each column, where open level ground has [`LEVEL_SUN`].
pub fn apply(melt: Melt, relief: &Relief, depths: &mut Grid<f32>) -> Grid<u8> {
    let rect = depths.rect;
    let beams = beams(melt, relief);
    let bell = Bell::new(BLUR, relief.cell());
    let walls = relief.walls();
    let blurred = |_: &Grid<f32>, tile: ColumnRect| {
        bell.blur(&sunlight(&beams, relief, &walls, tile.grown(bell.reach()).clipped(rect)), tile)
    };
    let mut suns = Grid::filled(rect, 0);
    tiles::each(depths, rect, blurred, |depths, sun| {
        for (at, sun) in sun.rect.columns().zip(sun.values) {
            depths[at] = (depths[at] - melt.amount * sun).max(0.0);
            suns[at] = (sun * LEVEL_SUN + 0.5) as u8;
        }
    });
    suns
}

pub fn beams(melt: Melt, relief: &Relief) -> Vec<Beam> {
    let (rise, run) = sin_cos(melt.elevation);
    let level = heading(melt.azimuth);
    let noon = DVec3::new(level.x * run, rise, level.y * run);
    let dawn = DVec3::new(level.y, 0.0, -level.x);
    let suns = (0..TIMES).map(|time| {
        let (sin, cos) = sin_cos(180.0 * (time as f64 + 0.5) / TIMES as f64);
        noon * sin + dawn * cos
    });
    let on_level: f64 = suns.clone().map(|sun| sun.y).sum();
    let beam = |sun: DVec3| {
        let slope = sun.y / sun.xz().length();
        let ray = Ray::new(relief.spacing, sun.xz().normalize(), slope, REACH, relief.range);
        let sunward = Sunward::new(relief.spacing, sun.xz().normalize(), slope, REACH);
        Beam { light: (sun / on_level).as_vec3(), ray, sunward }
    };
    suns.map(beam).collect()
}

fn sunlight(beams: &[Beam], relief: &Relief, walls: &Grid<f32>, rect: ColumnRect) -> Grid<f32> {
    let floor = relief.floor.part(rect);
    let normals = Grid::from_fn(rect, |at| upward(slope(relief, at)));
    let mut sum = Grid::filled(rect, 0.0);
    for beam in beams {
        let mut shadow = beam.ray.shadow(walls, rect);
        beam.sunward.cast(&relief.spans, &floor, &mut shadow);
        let (light, cell) = (beam.light, relief.cell() as f32);
        let columns = floor.values.iter().zip(&normals.values).zip(&shadow.values);
        vectorised(
            #[inline(always)]
            || {
                for (sum, ((floor, &normal), shadow)) in sum.values.iter_mut().zip(columns) {
                    *sum += lit(light, normal, shadow - floor, cell);
                }
            },
        );
    }
    sum
}

/// What a beam gives to a top that lies `shade` metres under a shadow's edge.
#[inline]
pub fn lit(light: Vec3, normal: Vec3, shade: f32, cell: f32) -> f32 {
    normal.dot(light).max(0.0) * ramp(0.3 + 0.5 * cell, 0.0, shade)
}

/// Rise over run. It is the harmonic mean of the two sides, so a wall beside a column hardly counts.
#[inline]
pub fn slope(relief: &Relief, at: IVec2) -> Vec2 {
    let floor = &relief.floor;
    let along = |step: IVec2| {
        let rise = |sign: i32| {
            let to = at + step * sign;
            floor.rect.contains(to).then(|| (floor[to] - floor[at]) * sign as f32)
        };
        match (rise(1), rise(-1)) {
            (Some(a), Some(b)) if a * b > 0.0 => 2.0 * a * b / (a + b),
            (Some(one), None) | (None, Some(one)) => one,
            _ => 0.0,
        }
    };
    Vec2::from(IVec2::AXES.map(along)) / relief.spacing.as_vec2()
}
