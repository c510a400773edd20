//! Puts the tracks and the ploughed roads on a level's snow.

use crate::base::geometry::{Dressing, TriangleBvh};
use crate::base::math::ramp;
use crate::base::syntax::Origin;
use crate::spec::{LevelSpec, TrackSpec};
use crate::terrain::patterns::films;
use crate::terrain::roads::Road;
use crate::terrain::snow::trail::{self, Floor, Mark, Stretch};
use anyhow::Result;
use glam::{DVec3, Vec3, Vec3Swizzles};

/// The most stretches of all tracks and ploughed roads.
const MAX_STRETCHES: f64 = 5e5;
/// Metres from a bed's edge to the middle of its bank, and over which that falls towards a road that is not ploughed.
const BANK: f64 = 1.0;
const OPENING: f32 = 1.5;

fn mark_of(road: &Road) -> Mark {
    Mark {
        film: Dressing::Packed,
        half_width: road.width / 2.0,
        floor: Floor::Ground,
        plough: road.plough,
    }
}

pub fn lay(LevelSpec { draft: level, tracks, road_keys, .. }: &mut LevelSpec) -> Result<()> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut add = |key: &Origin, line: Vec<DVec3>, is_closed: bool, mark: Mark| {
        let length = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        if (stretches.len() + line.len()) as f64 + trail::count(length, &mark) > MAX_STRETCHES {
            return Err(key.error(
                "takes the tracks and ploughed roads past what can be built; shorten them",
            ));
        }
        stretches.extend(trail::stretches(&line, is_closed, mark));
        Ok(())
    };
    for (road, (key, _)) in level.roads.iter().zip(road_keys).filter(|own| own.0.plough.is_some()) {
        add(key, road.corners(), road.is_closed, mark_of(road))?;
    }
    for TrackSpec { kind, curve, key } in tracks {
        let floor = match (curve.road, curve.is_draped) {
            (Some(_), _) => Floor::Ground,
            (_, true) => Floor::Any,
            _ => Floor::Own,
        };
        let film = Dressing::Tracks(*kind);
        let mark =
            Mark { film, half_width: f64::from(films::size(film).x) / 2.0, floor, plough: None };
        let line = curve.on(level).corners.iter().map(|corner| corner - level.offset()).collect();
        add(key, line, curve.is_closed, mark)?;
    }
    if let Some(snow) = level.snow.as_mut().filter(|_| !stretches.is_empty()) {
        open_banks(&mut stretches, &level.roads);
        snow.stretches = stretches.into();
    }
    Ok(())
}

/// Lowers the banks where a road that is not ploughed joins. One that is cuts through them anyway.
fn open_banks(stretches: &mut [Stretch], roads: &[Road]) {
    let others = roads.iter().filter(|road| road.plough.is_none());
    let others: Vec<_> = others
        .flat_map(|road| trail::stretches(&road.corners(), road.is_closed, mark_of(road)))
        .collect();
    let bvh = TriangleBvh::new(others.iter().map(|own| {
        let [from, to] = own.ends.map(|end| end.position.as_vec3());
        let reach = own.mark.half_width as f32 + OPENING;
        [from.min(to) - reach, from.max(to) + reach, from]
    }));

    for stretch in stretches.iter_mut().filter(|own| own.mark.plough.is_some()) {
        for (station, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let station = &mut stretch.ends[station];
            let place = station.position.xz()
                + station.side * (2.0 * side as f64 - 1.0) * (stretch.mark.half_width + BANK);
            let p = Vec3::new(place.x as f32, 0.0, place.y as f32);
            bvh.find(p, p, |number| {
                let outside = others[number].distance_to(place) - others[number].mark.half_width;
                station.banks[side] = station.banks[side].min(ramp(0.0, OPENING, outside as f32));
                false
            });
        }
    }
}
