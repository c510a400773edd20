//! Finds a road's way between places, within its grade.
//!
//! Each leg has a coarse `chart` of the ground round it, which says about how far every place is from the leg's end.
//! That guides a `search` among the arcs that a vehicle can drive.

mod chart;
mod search;

pub use chart::Obstacle;

use super::earthworks::course;
use super::profile::natural;
use super::road::{Knot, Road};
use crate::base::memo::Memo;
use crate::terrain::field::Ground;
use chart::Chart;
use glam::{DVec2, DVec3, Vec3Swizzles};
use search::{Leg, search};

/// The tightest bend has a radius of at least so many metres.
const TIGHTEST: f64 = 6.0;

/// One way of looking for a route.
struct Attempt {
    /// The share of the grade that it takes. Bends and the mesh's error need the rest.
    grade: f64,
    /// How many times wider than usual it looks.
    width: f64,
    /// As in a [`Leg`].
    most_lag: f64,
    lag_toll: f64,
}

/// The first makes short roads. The others keep closer to the ground, which is slower but meets fewer dead ends.
const ATTEMPTS: [Attempt; 3] = [
    Attempt { grade: 0.9, width: 1.0, most_lag: 2.5, lag_toll: 0.7 },
    Attempt { grade: 0.88, width: 3.0, most_lag: 4.0, lag_toll: 4.0 },
    Attempt { grade: 0.7, width: 3.0, most_lag: 6.0, lag_toll: 10.0 },
];

/// There is no way from the knot of this number to the next.
pub struct NoWay {
    pub knot: usize,
    /// The heights of the two.
    pub heights: [f64; 2],
}

/// Returns the knots of the way, each with the number of the last of the road's own. `pixel_size` and `cell` are as
/// for [`course`].
pub fn route(
    road: &Road,
    ground: &Ground,
    obstacles: &[Obstacle],
    (pixel_size, cell): (DVec2, f64),
    memo: &impl Memo,
) -> Result<Vec<(Knot, usize)>, NoWay> {
    let reach = road.level_reach(pixel_size.max_element());
    let end = |number: usize| {
        let Knot { place, height } = road.knots[number % road.knots.len()];
        DVec3::new(place.x, height.unwrap_or_else(|| natural(ground, place)), place.y)
    };
    let mut failed = 0;
    'attempts: for Attempt { grade, width, most_lag, lag_toll } in ATTEMPTS {
        let mut knots: Vec<(Knot, usize)> = Vec::new();
        for number in 0..road.knots.len() - usize::from(!road.is_closed) {
            let ends = [end(number), end(number + 1)];
            let arrival = knots.last().map(|(last, _)| (ends[0].xz() - last.place).normalize());
            let leg = Leg {
                ends,
                heading: arrival,
                climb: grade * road.grade,
                reach,
                radius: TIGHTEST.max(2.0 * reach),
                most_lag,
                lag_toll,
            };
            let chart = Chart::new(ground, obstacles, ends, [leg.climb, leg.radius, width]);
            let find = |leg: Leg| {
                (*memo.run("route", (&chart, leg), |(chart, leg)| search(chart, &leg))).clone()
            };
            // Where it cannot drive on from a place, it may turn a corner there.
            let Some(way) =
                find(leg).or_else(|| arrival.and_then(|_| find(Leg { heading: None, ..leg })))
            else {
                failed = number;
                continue 'attempts;
            };
            knots.push((road.knots[number], number));
            knots.extend(way.into_iter().map(|place| (Knot { place, height: None }, number)));
        }
        let last = road.knots.len() - 1;
        knots.extend((!road.is_closed).then_some((road.knots[last], last)));
        let routed = Road { knots: knots.iter().map(|own| own.0).collect(), ..road.clone() };
        if course(&[routed], ground, pixel_size, cell).is_ok() {
            return Ok(knots);
        }
    }
    Err(NoWay { knot: failed, heights: [end(failed).y, end(failed + 1).y] })
}
