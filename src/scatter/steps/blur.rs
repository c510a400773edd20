use super::prelude::*;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::probe::reprobe;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "blur_step")]
pub struct Keys {
    /// Metres. A neighbour counts for less the farther it is, and for nothing at this distance.
    radius: Positive,
    /// What is averaged. Default `density`.
    attribute: Option<String>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let target = scope.numeric(keys.attribute.as_deref(), &at.key("attribute"))?;
    let radius = keys.radius.0;
    Ok(Box::new(move |mut points, world| {
        let neighbours = Neighbours::new(&points, radius);
        neighbours.check_work(points.len())?;
        let mean = |point: &Point| {
            let weighted = neighbours
                .near_in_order(point)
                .into_iter()
                .map(|(other, distance)| target.get(other).extend(1.0) * (radius - distance));
            let sum: glam::DVec4 = weighted.sum();
            sum.truncate() / sum.w
        };
        let means: Vec<DVec3> = points.par_iter().map(mean).collect();
        points.iter_mut().zip(means).for_each(|(point, mean)| target.set(point, mean));
        Ok(if target.moves() { reprobe(world.level, points) } else { points })
    }))
}
