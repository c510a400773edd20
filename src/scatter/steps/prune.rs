use super::prelude::*;
use crate::scatter::neighbours::Neighbours;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "prune_step")]
pub struct Keys {
    /// The least metres between two points. Without it, their bounds may not overlap.
    distance: Option<Positive>,
}

/// Drops a point when any other near it, kept or not, has a higher priority. That keeps it local.
pub fn lower(keys: Keys, _: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    Ok(Box::new(move |points, _| {
        let widest =
            || points.iter().map(|point| f64::from(point.size().length())).fold(0.0, f64::max);
        let neighbours =
            Neighbours::new(&points, keys.distance.map_or_else(widest, |distance| distance.0));
        if keys.distance.is_none() {
            neighbours.check_work(points.len())?;
        }
        let collides = |a: &Point, b: &Point| {
            keys.distance.is_some()
                || a.offset_to(b).abs().cmplt((half_box(a) + half_box(b)).as_dvec3()).all()
        };
        let verdicts = points
            .par_iter()
            .map(|point| {
                !neighbours
                    .near(point)
                    .any(|(other, _)| other.outranks(point, seed) && collides(point, other))
            })
            .collect();
        Ok(kept(points, verdicts))
    }))
}

/// Half the size of the upright box around a point's turned bounds.
fn half_box(point: &Point) -> Vec3 {
    glam::Mat3::from_quat(point.rotation).abs() * point.size() / 2.0
}
