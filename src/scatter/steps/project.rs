use super::prelude::*;
use crate::scatter::curve::heading;
use crate::scatter::probe::surfaces_under;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "project_step")]
pub struct Keys {
    /// Where a point falls from. Default `sky`.
    from: Option<From>,
    /// Metres to stay above the surface. Default 0.
    offset: Option<Number>,
    /// Rest both ends of its length, along its X, on the surface, as a fence panel does. Default `false`.
    tilt: Option<bool>,
    /// Stand on the ground beneath the snow, and go down until the whole base touches. Default `false`.
    sink: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum From {
    /// Onto the top surface.
    Sky,
    /// Onto the first floor under it, which may be in a cave.
    Point,
}

pub fn lower(Keys { from, offset, tilt, sink }: Keys, _: &Cursor, _: &mut Scope) -> Result<Step> {
    Ok(Box::new(move |points, world| {
        let half = |point: &Point| {
            (point.rotation * Vec3::X).xz().as_dvec2().normalize_or(DVec2::X)
                * f64::from(point.size().x)
                / 2.0
        };
        let under = |along: f64, count: usize| {
            surfaces_under(world.level, count, |n| {
                (
                    points[n].position.xz() + half(&points[n]) * along,
                    if from == Some(From::Point) { points[n].position.y } else { f64::INFINITY },
                )
            })
        };
        let middles = under(0.0, points.len());
        let ends =
            [-1.0, 1.0].map(|end| under(end, if tilt == Some(true) { points.len() } else { 0 }));
        let land = |(n, mut point): (usize, Point)| {
            point.under = middles[n]?;
            point.is_grounded = true;
            point.position.y = point.under.height;
            if let [Some(Some(back)), Some(Some(front))] = [ends[0].get(n), ends[1].get(n)] {
                let run = half(&point) * 2.0;
                let chord = DVec3::new(run.x, front.height - back.height, run.y);
                point.position.y = (back.height + front.height) / 2.0;
                point.rotation = heading(chord);
                point.scale.x *= (chord.length() / run.length().max(1e-9)).max(1.0) as f32;
            }
            point.position.y += offset.map_or(0.0, |offset| offset.0);
            point.sink = (sink == Some(true)).then(|| offset.map_or(0.0, |offset| offset.0 as f32));
            Some(point)
        };
        Ok(points.into_iter().enumerate().filter_map(land).collect())
    }))
}
