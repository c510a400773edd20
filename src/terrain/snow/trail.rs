//! Lines that mark the snow: tracks, and ploughed roads. Each is cut into short stretches, so that a chunk's
//! share holds only those near it.

use super::bank::{Bank, Plough};
use crate::base::geometry::Dressing;
use crate::base::math::{nearest_on, ramp};
use crate::terrain::patterns::films;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Serialize;

/// The cosine of the sharpest turn that is mitred. A sharper one is a fan of stretches of no length.
const MITRED: f64 = 0.9;
/// The longest stretch of a ploughed road and of a track, in metres.
const ROAD_STRETCH: f64 = 1.5;
const TRACK_STRETCH: f64 = 16.0;

/// Which surface over a place is marked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Floor {
    /// Any that has snow.
    Any,
    Ground,
    /// The one at the line's own height.
    Own,
}

/// How a trail is marked.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Mark {
    pub film: Dressing,
    pub half_width: f64,
    pub floor: Floor,
    pub plough: Option<Plough>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Station {
    pub position: DVec3,
    /// Across the trail, the way that U grows. At a mitre it is longer than 1.
    pub side: DVec2,
    /// Repeats of the film's pictures from the start.
    pub along: f64,
    /// The share of the bank that stands against `side`, and along it.
    pub banks: [f32; 2],
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stretch {
    pub ends: [Station; 2],
    pub mark: Mark,
}

impl Station {
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        // Its ends must be exact, as neighbours share them.
        let mix = |a: f64, b: f64| a * (1.0 - share) + b * share;
        Self {
            position: self.position * (1.0 - share) + other.position * share,
            side: self.side * (1.0 - share) + other.side * share,
            along: mix(self.along, other.along),
            banks: [0, 1].map(|side| mix(self.banks[side].into(), other.banks[side].into()) as f32),
        }
    }
}

impl Stretch {
    /// Whether it may mark anything between two corners.
    pub fn reaches(&self, [min, max]: [DVec2; 2]) -> bool {
        let banks = if self.mark.plough.is_some() { Bank::widest(f64::INFINITY) } else { 0.0 };
        let reach = 1.1 * (self.mark.half_width + banks) + 1.0;
        let [from, to] = self.ends.map(|end| end.position.xz());
        (from.min(to) - reach).cmple(max).all() && (from.max(to) + reach).cmpge(min).all()
    }

    /// The metres by which a place is past its start, and short of its end.
    pub fn within(&self, place: DVec2) -> [f64; 2] {
        let [from, to] = self.ends.map(|end| (place - end.position.xz()).dot(end.side.perp()));
        [from, -to]
    }

    /// The metres from its middle to a place, which are negative against `side`.
    pub fn across(&self, place: DVec2) -> f64 {
        let [from, to] = self.ends.map(|end| end.position.xz());
        let side = (self.ends[0].side + self.ends[1].side).normalize();
        (place - from).dot((from - to).perp().normalize_or(side))
    }

    /// On the map.
    pub fn distance_to(&self, place: DVec2) -> f64 {
        place.distance(nearest_on(place, self.ends.map(|end| end.position.xz())))
    }
}

/// About how many stretches a line of this length has.
pub fn count(length: f64, mark: &Mark) -> f64 {
    length / if mark.plough.is_some() { ROAD_STRETCH } else { TRACK_STRETCH }
}

/// The stretches of a line. A closed one ends where it began.
pub fn stretches(line: &[DVec3], is_closed: bool, mark: Mark) -> Vec<Stretch> {
    let mut line = line.to_vec();
    line.dedup_by_key(|corner| corner.xz());
    let sides: Vec<_> =
        line.windows(2).map(|ends| (ends[0] - ends[1]).xz().perp().normalize()).collect();
    let (Some(&first), Some(&last)) = (sides.first(), sides.last()) else { return Vec::new() };
    let repeat = f64::from(films::size(mark.film).y);
    let mut stations: Vec<Station> = Vec::new();
    for (number, &position) in line.iter().enumerate() {
        let before =
            number.checked_sub(1).map_or(if is_closed { last } else { first }, |at| sides[at]);
        let after = sides.get(number).copied().unwrap_or(if is_closed { first } else { last });
        let mut turn = turn(before, after);
        if number == 0 {
            turn.drain(..turn.len() - 1);
        }
        for side in turn {
            let along = stations.last().map_or(0.0, |last| {
                let repeats = last
                    .position
                    .xz()
                    .distance(position.xz())
                    .max(last.side.distance(side) * mark.half_width)
                    / repeat;
                // A long side ends on a whole repeat, so that moving a corner changes no far picture.
                if repeats > 3.0 { (last.along + repeats).round() } else { last.along + repeats }
            });
            stations.push(Station { position, side, along, banks: [1.0; 2] });
        }
    }
    let mut stretches = Vec::new();
    for ends in stations.windows(2) {
        let whole = ends[0].along.floor();
        let [from, to] = [ends[0], ends[1]].map(|end| Station { along: end.along - whole, ..end });
        let pieces = count(from.position.xz().distance(to.position.xz()), &mark).ceil().max(1.0);
        let at = |piece: u32| from.towards(&to, f64::from(piece) / pieces);
        stretches.extend(
            (0..pieces as u32).map(|piece| Stretch { ends: [at(piece), at(piece + 1)], mark }),
        );
    }
    if mark.plough.is_some() && !is_closed {
        open_ends(&mut stretches);
    }
    stretches
}

/// The `side` of each station at a corner.
fn turn(before: DVec2, after: DVec2) -> Vec<DVec2> {
    if before.dot(after) >= MITRED {
        return vec![(before + after) / (1.0 + before.dot(after))];
    }
    let angle = libm::atan2(before.perp_dot(after), before.dot(after));
    let steps = (angle.abs() / libm::acos(MITRED)).ceil();
    (0..=steps as u32)
        .map(|step| DVec2::from_angle(angle * f64::from(step) / steps).rotate(before))
        .collect()
}

/// Banks taper off towards a road's ends, and its packed snow runs on over the round ends of its bed.
fn open_ends(stretches: &mut Vec<Stretch>) {
    let [first, last] = [stretches[0], stretches[stretches.len() - 1]];
    let tips = [first.ends[0], last.ends[1]];
    for station in stretches.iter_mut().flat_map(|own| &mut own.ends) {
        let [from, to] = tips.map(|tip| tip.position.distance(station.position) as f32);
        station.banks = [ramp(0.0, 2.0 * ROAD_STRETCH as f32, from.min(to)); 2];
    }
    let mark = first.mark;
    let beyond = |tip: Station, sign: f64| {
        let metres = sign * (mark.half_width + 1.0);
        let tip = Station { banks: [0.0; 2], ..tip };
        let position = tip.position + (tip.side.perp() * metres).extend(0.0).xzy();
        let far = Station {
            position,
            along: tip.along + metres / f64::from(films::size(mark.film).y),
            ..tip
        };
        Stretch { ends: if sign < 0.0 { [far, tip] } else { [tip, far] }, mark }
    };
    stretches.extend([beyond(tips[0], -1.0), beyond(tips[1], 1.0)]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_join_round_gentle_and_sharp_corners() {
        let line =
            [(0.0, 0.0), (40.0, 0.0), (50.0, 2.0), (30.0, 9.0)].map(|(x, z)| DVec3::new(x, 0.0, z));
        let mark =
            Mark { film: Dressing::Packed, half_width: 1.0, floor: Floor::Any, plough: None };
        let all = stretches(&line, false, mark);
        for pair in all.windows(2) {
            let [end, start] = [pair[0].ends[1], pair[1].ends[0]];
            assert_eq!((end.position, end.side), (start.position, start.side));
            assert!((end.along - start.along).fract().abs() < 1e-9);
        }
        let place = DVec2::new(5.0, -0.5);
        assert!(all[0].within(place).iter().all(|&metres| metres > 0.0));
        assert_eq!(all[0].across(place), 0.5);
    }
}
