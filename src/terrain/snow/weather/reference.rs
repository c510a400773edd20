//! The weather, written plainly: a column at a time, on whole grids. It shares with the rules only
//! what one column wants, and is far too slow for a real level.

use super::bell::Bell;
use super::exchange::shares;
use super::melt::Beam;
use super::nodes::spline;
use super::relief::Relief;
use super::sandpile::{self, Bed, NEIGHBOURS};
use super::shadow::Ray;
use super::{melt, settle, slide, wind};
use crate::base::math::{heading, ramp};
use crate::terrain::field::{ColumnRect, Grid, upward};
use crate::terrain::snow::settings::{Melt, Wind};
use foldhash::HashMap;
use glam::{DVec2, IVec2};

type Depths = Grid<f32>;

pub fn wind(wind: Wind, relief: &Relief, depths: &Depths) -> Depths {
    let upwind = heading(wind.from);
    let lookout = wind::lookout(relief);
    let ground = broad(relief, &relief.floor, wind::RIDGE_WIDTH * lookout, upwind * lookout);
    let depths = exchange(relief, depths, wind::RIDGE_FETCH, -upwind, |at| {
        wind::on_ridge(wind, depths[at], (relief.floor[at] - ground[at]) / lookout as f32)
    });
    let walls = relief.walls();
    let slope = broad(relief, &walls, wind::SLOPE_WIDTH, DVec2::ZERO);
    let obstacles = Grid::from_fn(depths.rect, |at| walls[at] - slope[at]);
    let rays = wind::rays(wind, relief);
    let proud = |at| relief.floor[at] - slope[at];
    let sharp = Grid::from_fn(depths.rect, |at| {
        let still = rays.iter().map(|ray| (shadow(ray, &obstacles, at) - proud(at)).max(0.0));
        let roofs = relief.shelters.iter().filter(|roof| roof.rect.contains(at));
        roofs.map(|roof| roof[at].snow).product::<f32>() * still.sum::<f32>() / rays.len() as f32
    });
    exchange(relief, &depths, wind::DRIFT_FETCH, -upwind, |at| {
        let shelter = blurred(relief, &sharp, wind::BLUR, at).min(sharp[at] + wind::BLUR_GAIN);
        wind::in_drift(wind, depths[at], shelter, proud(at))
    })
}

pub fn slide(steepest: f64, relief: &Relief, depths: &Depths) -> Depths {
    let rect = depths.rect;
    let loose = relief.loose.as_ref().unwrap();
    let mut held = Grid::from_fn(rect, |at| depths[at] * (1.0 - f32::from(loose[at]) / 255.0));
    for _ in 0..slide::BEVEL {
        held = Grid::from_fn(rect, |at| {
            let bevels = neighbours(rect, at, relief.spacing).map(|(to, run)| {
                let beside = relief.floor[to] - relief.floor[at] + held[to];
                beside.max(0.0) + slide::rise_over_run(steepest) * run
            });
            bevels.fold(held[at], f32::min)
        });
    }
    let piled = pile(
        &|at| relief.skyline()[at] + held[at],
        Grid::from_fn(rect, |at| depths[at] - held[at]),
        relief.spacing,
        slide::rise_over_run(slide::REPOSE * steepest),
    );
    Grid::from_fn(rect, |at| held[at] + piled[at])
}

pub fn settle(distance: f64, relief: &Relief, depths: &Depths) -> Depths {
    let [shape, fetch] = settle::widths(distance, relief);
    let surface = Grid::from_fn(depths.rect, |at| relief.skyline()[at] + depths[at]);
    let broad = broad(relief, &surface, shape, DVec2::ZERO);
    exchange(relief, depths, fetch, DVec2::ZERO, |at| {
        settle::want(distance, relief, depths[at], broad[at] - relief.floor[at] - depths[at])
    })
}

pub fn melt(melt: Melt, relief: &Relief, depths: &Depths) -> Depths {
    let rect = depths.rect;
    let beams = melt::beams(melt, relief);
    let walls = relief.walls();
    let sun = Grid::from_fn(rect, |at| {
        let normal = upward(melt::slope(relief, at));
        let shade = |ray| shadow(ray, &walls, at) - relief.floor[at];
        let is_clear = |Beam { sunward, .. }: &&Beam| {
            relief.spans.iter().all(|span| {
                let steps = (span.at - at).abs().max_element();
                let is_in_line = sunward.offsets.get(steps as usize) == Some(&(span.at - at));
                !(is_in_line && sunward.is_shaded(relief.floor[at], steps, span))
            })
        };
        beams
            .iter()
            .filter(is_clear)
            .map(|beam| melt::lit(beam.light, normal, shade(&beam.ray), relief.cell() as f32))
            .sum::<f32>()
    });
    let melted = |at| melt.amount * blurred(relief, &sun, melt::BLUR, at);
    Grid::from_fn(rect, |at| (depths[at] - melted(at)).max(0.0))
}

fn blurred(relief: &Relief, grid: &Grid<f32>, metres: f64, at: IVec2) -> f32 {
    let bell = Bell::new(metres, relief.cell());
    let near = || ColumnRect::around(at, bell.reach()).clipped(grid.rect).columns();
    let along = |offset: i32| bell.0[(offset + bell.reach()) as usize];
    let weight = |to: IVec2| along(to.x - at.x) * along(to.y - at.y);
    near().map(|to| weight(to) * grid[to]).sum::<f32>() / near().map(weight).sum::<f32>()
}

/// The columns of a ray, each with its drop.
pub fn along(ray: &Ray) -> Vec<(IVec2, f32)> {
    let Some((first, others)) = ray.0.split_first() else { return Vec::new() };
    others.iter().fold(vec![(first.offset, first.drop)], |near, hop| {
        let far = near.iter().map(|&(offset, drop)| (offset + hop.offset, drop + hop.drop));
        near.iter().copied().chain(far).collect()
    })
}

fn shadow(ray: &Ray, heights: &Grid<f32>, at: IVec2) -> f32 {
    let casters = along(ray).into_iter().filter(|&(offset, _)| heights.rect.contains(at + offset));
    casters.map(|(offset, drop)| heights[at + offset] - drop).fold(f32::NEG_INFINITY, f32::max)
}

/// The nodes that bear on a place, with their weights. Both are in columns.
fn nodes_near(place: DVec2, spacing: DVec2) -> impl Iterator<Item = (IVec2, f64)> {
    let place = place / spacing;
    let near = ColumnRect::around(place.round().as_ivec2(), 2).columns();
    near.map(move |node| (node, (place - node.as_dvec2()).map(spline).element_product()))
}

/// The smooth surface through what fits `heights` around each node, so many metres `ahead`.
fn broad(relief: &Relief, heights: &Grid<f32>, width: f64, ahead: DVec2) -> Grid<f32> {
    let rect = heights.rect;
    let spacing = (width / relief.spacing).max(DVec2::ONE);
    let fit = |node: IVec2| {
        let place = node.as_dvec2() * spacing;
        let centre = place.clamp(rect.min.as_dvec2(), rect.max.as_dvec2());
        let weight = |at: IVec2| ((at.as_dvec2() - centre) / spacing).map(spline).element_product();
        let total: f64 = rect.columns().map(weight).sum();
        let mean = |of: &dyn Fn(DVec2) -> DVec2| {
            rect.columns().map(|at| of(at.as_dvec2()) * weight(at)).sum::<DVec2>() / total
        };
        let middle = mean(&|p| p);
        let variance = mean(&|p| (p - middle) * (p - middle));
        // Least squares, in which the two axes are independent.
        let lever = (place + ahead / relief.spacing - middle) / variance;
        let share = |at: IVec2| (1.0 + lever * (at.as_dvec2() - middle)).element_product();
        rect.columns().map(|at| f64::from(heights[at]) * weight(at) * share(at)).sum::<f64>()
            / total
    };
    let mut fits = HashMap::default();
    Grid::from_fn(rect, |at| {
        let near = nodes_near(at.as_dvec2(), spacing);
        near.map(|(node, weight)| weight * *fits.entry(node).or_insert_with(|| fit(node)))
            .sum::<f64>() as f32
    })
}

/// Offers are carried half a `fetch` along `downwind`.
fn exchange(
    relief: &Relief,
    depths: &Depths,
    fetch: f64,
    downwind: DVec2,
    want: impl Fn(IVec2) -> f32,
) -> Depths {
    let wants = Grid::from_fn(depths.rect, |at| f64::from(want(at)));
    let spacing = (fetch / relief.spacing).max(DVec2::ONE);
    let side = |at: IVec2| usize::from(wants[at] >= 0.0);
    let nodes = |at: IVec2| {
        let carried = if wants[at] < 0.0 { 0.5 * fetch * downwind } else { DVec2::ZERO };
        nodes_near(at.as_dvec2() + carried / relief.spacing, spacing)
    };
    let mut totals = HashMap::<IVec2, [f64; 2]>::default();
    for at in depths.rect.columns() {
        for (node, weight) in nodes(at) {
            totals.entry(node).or_default()[side(at)] += weight * wants[at].abs();
        }
    }
    Grid::from_fn(depths.rect, |at| {
        let met = |node| shares(totals[&node][0], totals[&node][1])[side(at)];
        let share: f64 = nodes(at).map(|(node, weight)| weight * met(node)).sum();
        depths[at] + (wants[at] * share) as f32
    })
}

/// Each with the metres to it.
fn neighbours(rect: ColumnRect, at: IVec2, spacing: DVec2) -> impl Iterator<Item = (IVec2, f32)> {
    let all = NEIGHBOURS.map(|step| (at + step, (step.as_dvec2() * spacing).length() as f32));
    all.into_iter().filter(move |&(to, _)| rect.contains(to))
}

fn pile(bed: &dyn Bed, loose: Depths, spacing: DVec2, repose: f32) -> Depths {
    let rect = loose.rect;
    let relaxed = |loose: &Depths, steps| relaxed(bed, loose, steps, spacing, repose);
    if spacing.min_element() > sandpile::COARSEST {
        let steps = (sandpile::RUN / spacing.min_element()).ceil() as i32;
        let rounds = (0..steps).step_by(sandpile::STEPS as usize);
        return rounds.fold(loose, |old, done| relaxed(&old, sandpile::STEPS.min(steps - done)).0);
    }
    let (loose, running) = relaxed(&loose, sandpile::STEPS);
    let coarse_bed =
        sandpile::reduced(&Grid::from_fn(rect, |at| bed(at) + (loose[at] - running[at])));
    let coarse = pile(&|at| coarse_bed[at], sandpile::reduced(&running), 2.0 * spacing, repose);
    let handed = |at| loose[at] - running[at] + sandpile::expanded(&coarse, at);
    relaxed(&Grid::from_fn(rect, handed), sandpile::STEPS).0
}

/// The loose snow after some steps, and the part of it that is still running.
fn relaxed(
    bed: &dyn Bed,
    loose: &Depths,
    steps: i32,
    spacing: DVec2,
    repose: f32,
) -> (Depths, Depths) {
    let level = loose.rect;
    let rect = level.grown(2 * steps + 2);
    let bed = Grid::from_fn(rect, |at| sandpile::continued(&bed, level, at));
    let cell = spacing.min_element() as f32;
    let flows = |loose: &Depths, at: IVec2| -> Vec<(IVec2, f32)> {
        let flows = neighbours(rect, at, spacing).map(|(to, run)| {
            let excess = (bed[at] + loose[at]) - (bed[to] + loose[to]) - repose * run;
            (to, excess.max(0.0) * sandpile::RATE * cell / run)
        });
        flows.collect()
    };
    let total = |flows: &[(IVec2, f32)]| flows.iter().map(|flow| flow.1).sum::<f32>();
    let mut loose = Grid::from_fn(rect, |at| loose[level.nearest(at)]);
    for _ in 0..steps {
        let before = loose.clone();
        for at in rect.columns().filter(|&at| before[at] > 0.0) {
            let flows = flows(&before, at);
            let share = (before[at] / total(&flows)).min(1.0);
            for (to, flow) in flows {
                loose[at] -= share * flow;
                loose[to] += share * flow;
            }
        }
    }
    let [from, to] = sandpile::RUNNING;
    let running = Grid::from_fn(level, |at| {
        loose[at] * ramp(from, to, total(&flows(&loose, at)) / (sandpile::RATE * cell))
    });
    (loose.part(level), running)
}
