//! The line that a river takes, and the heights of its surface along that.

use super::Flood;
use super::channel::{Channel, FREEBOARD};
use super::drainage::{pixel_near, place_of, way_down};
use crate::base::math::spline::path;
use crate::terrain::field::Ground;
use crate::terrain::roads::Knot;
use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::collections::BTreeMap;
use std::ops::{Add, Mul};

/// Rounds of smoothing, of a traced line and of the surface's heights.
const ROUNDS: usize = 8;
/// A traced line that comes back to a square of so many pixels has made a loop.
const LOOP: i32 = 3;
/// A channel that is cut more metres deep than this gets a warning.
const GORGE: f64 = 15.0;
const MOST_STATIONS: f64 = 1e6;

pub struct River {
    pub line: RiverLine,
    pub width: f64,
    pub depth: f64,
}

pub enum RiverLine {
    /// It finds its own way down from here.
    From(DVec2),
    /// A knot's height is that of the surface.
    Through { knots: Vec<Knot>, is_smooth: bool },
}

impl River {
    /// Cuts its channel. The ground holds the water that it may run into. No side of a `cell` of the lattice is
    /// longer than that.
    pub fn cut(&self, ground: &mut Ground, cell: f64) -> Result<Flood> {
        let pixel = ground.pixel_size.max_element();
        let channel =
            Channel { half_width: (self.width / 2.0).max(pixel).max(cell), depth: self.depth };
        let mut stations = match &self.line {
            RiverLine::From(source) => traced(ground, *source)?,
            RiverLine::Through { knots, is_smooth } => drawn(ground, knots, *is_smooth)?,
        };
        stations.dedup_by_key(|station| station.place);
        ensure!(
            stations.len() > 1,
            "has no way to run, as it starts on the rim or lies off the level; move it inside"
        );
        let heights = profile(ground, &stations, &channel)?;
        let line: Vec<_> = stations
            .iter()
            .zip(heights)
            .map(|(own, y)| DVec3::new(own.place.x, y, own.place.y))
            .collect();
        let deepest =
            line.iter().map(|p| f64::from(ground.height_at(p.xz())) - p.y).fold(0.0, f64::max);
        let (surfaces, area) = channel.dig(ground, &line);
        ensure!(area > 0.0, "lies wholly in other water; move it");
        let doubt = if deepest > GORGE {
            Some(format!(
                "cuts a gorge {deepest:.0} m deep so as never to climb; put a lake in the hollow that it leaves, or move it"
            ))
        } else {
            let width = 2.0 * channel.half_width;
            (width > 1.01 * self.width).then(|| format!(
                "is {} m wide, under two cells, and is cut {} m wide; a mesh.cell_size of {} would hold it",
                self.width, width as f32, self.width / 2.0
            ))
        };
        Ok(Flood { level: None, surfaces, area, middle: line[line.len() / 2], doubt })
    }
}

/// The stations down from a source, to the rim or to water. If it rises in water, only lower water ends it.
fn traced(ground: &Ground, source: DVec2) -> Result<Vec<Knot>> {
    let start = pixel_near(ground, source);
    let water = |at: IVec2| ground.flood_at(place_of(ground, at));
    let own = water(start);
    let is_end =
        |(number, surface): (usize, f32)| own.is_none_or(|own| number != own.0 && surface < own.1);
    let way = way_down(ground, start, |at| water(at).is_some_and(is_end))?;
    // It may turn back out of a pit, and that loop is left out.
    let square = |at: IVec2| (at / LOOP).to_array();
    let latest: BTreeMap<_, _> =
        way.iter().enumerate().map(|(index, &at)| (square(at), index)).collect();
    let mut places = Vec::new();
    let mut index = 0;
    while let Some(&at) = way.get(index) {
        places.push(place_of(ground, at));
        let last = latest[&square(at)];
        index = if last > index + 2 * LOOP as usize { last } else { index + 1 };
    }
    smooth(&mut places, |_| false);
    Ok(places.into_iter().map(|place| Knot { place, height: None }).collect())
}

/// Stations a pixel apart on a spline, from its higher end. Those far off the level are left out.
fn drawn(ground: &Ground, knots: &[Knot], is_smooth: bool) -> Result<Vec<Knot>> {
    let pixel = ground.pixel_size.min_element();
    let points: Vec<_> = knots.iter().map(|knot| knot.place.extend(0.0).xzy()).collect();
    let line = path(&points, false, is_smooth);
    let length: f64 = line.windows(2).map(|ends| ends[0].0.distance(ends[1].0)).sum();
    ensure!(length / pixel <= MOST_STATIONS, "is over {MOST_STATIONS} pixels long; shorten it");
    let station = |p: DVec3, between: f64| {
        let [from, to] = [between.floor(), between.ceil()].map(|at| knots[at as usize].height);
        let natural = f64::from(ground.height_at(p.xz())) - FREEBOARD;
        let [low, high] = [from, to].map(|height| height.unwrap_or(natural));
        Knot { place: p.xz(), height: from.or(to).map(|_| low + (high - low) * between.fract()) }
    };
    let mut stations = vec![station(line[0].0, 0.0)];
    for ends in line.windows(2) {
        let [(from, first), (to, last)] = [ends[0], ends[1]];
        let count = (from.distance(to) / pixel).ceil().max(1.0);
        let shares = (1..=count as usize).map(|step| step as f64 / count);
        stations.extend(
            shares.map(|t| station(from.lerp(to, t), (first + (last - first) * t).min(last))),
        );
    }
    stations.retain(|own| {
        own.place.distance(own.place.clamp(DVec2::ZERO, ground.extent())) <= 2.0 * pixel
    });
    let height =
        |end: Option<&Knot>| end.map(|end| end.height.unwrap_or(ground.top_at(end.place).into()));
    if height(stations.first()) < height(stations.last()) {
        stations.reverse();
    }
    Ok(stations)
}

/// The height of the surface at each station: a little under both banks, never climbing, and level with any water
/// that it meets.
fn profile(ground: &Ground, stations: &[Knot], channel: &Channel) -> Result<Vec<f64>> {
    let pixel = ground.pixel_size.max_element();
    let met: Vec<_> = stations.iter().map(|own| ground.flood_at(own.place)).collect();
    let lakes = met.iter().flatten().filter_map(|&(number, _)| ground.waters[number].level);
    if let Some((upper, lower)) =
        lakes.clone().zip(lakes.skip(1)).find(|(upper, lower)| upper < lower)
    {
        bail!(
            "would have to climb from water at {upper:.2} m to water at {lower:.2} m; divide it in two, or move it"
        );
    }
    // It keeps that water's level for as far as its own banks reach.
    let reach = (channel.half_width / pixel).ceil() as usize + 3;
    let held = |index: usize| {
        let near = (0..=reach).flat_map(|by| [index + by, index.saturating_sub(by)]);
        near.filter_map(|at| *met.get(at)?).next().map(|(_, surface)| f64::from(surface))
    };
    let held: Vec<_> = (0..stations.len()).map(held).collect();
    let under_banks = |index: usize| {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(stations.len() - 1)];
        let across = (stations[after].place - stations[before].place).normalize_or_zero().perp();
        let bank = |side: f64| {
            ground.height_at(stations[index].place + across * side * (channel.half_width + pixel))
        };
        // On a hillside, the lower bank is built up the rest of the way.
        let middle = f64::from(bank(0.0));
        f64::from(bank(-1.0).min(bank(1.0))).clamp(middle - 2.0 * channel.depth, middle) - FREEBOARD
    };
    let wanted =
        |index: usize| held[index].or(stations[index].height).unwrap_or_else(|| under_banks(index));
    let mut heights: Vec<_> = (0..stations.len()).map(wanted).collect();
    (1..heights.len()).for_each(|index| heights[index] = heights[index].min(heights[index - 1]));
    let mut least = f64::MIN;
    for (height, held) in heights.iter_mut().zip(&held).rev() {
        least = least.max(held.unwrap_or(least));
        *height = height.max(least);
    }
    smooth(&mut heights, |index| held[index].is_some());
    Ok(heights)
}

/// The ends stay, and so does any value that `is_fixed`. Values that never rise still never do.
fn smooth<T: Copy + Add<Output = T> + Mul<f64, Output = T>>(
    values: &mut [T],
    is_fixed: impl Fn(usize) -> bool,
) {
    for _ in 0..ROUNDS {
        let before = values.to_vec();
        for (near, index) in before.windows(3).zip(1..).filter(|&(_, index)| !is_fixed(index)) {
            values[index] = (near[0] + near[2]) * 0.25 + near[1] * 0.5;
        }
    }
}
