use super::prelude::*;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::probe::reprobe;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "collapse_step")]
pub struct Keys {
    /// Metres.
    distance: Positive,
}

/// Keeps the points that `prune` would, and moves each to the middle of those that were near it.
pub fn lower(keys: Keys, _: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    Ok(Box::new(move |points, world| {
        let neighbours = Neighbours::new(&points, keys.distance.0);
        let gather = |point: &Point| {
            let near = neighbours.near_in_order(point);
            let mut gathered = point.clone();
            gathered.position +=
                near.iter().map(|(other, _)| point.offset_to(other)).sum::<DVec3>()
                    / near.len() as f64;
            gathered
        };
        let leaders = points
            .par_iter()
            .filter(|point| !neighbours.near(point).any(|(other, _)| other.outranks(point, seed)));
        Ok(reprobe(world.level, leaders.map(gather).collect()))
    }))
}
