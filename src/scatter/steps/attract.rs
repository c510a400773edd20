use super::prelude::*;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::probe::reprobe;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "attract_step")]
pub struct Keys {
    /// The layer that pulls. Default: the other points of this one.
    layer: Option<String>,
    /// Only the nearest point within this many metres pulls.
    radius: Positive,
    /// From 0 to 1, the share of the way to it. From 0 to -1 it pushes, that share of the way out to `radius`.
    strength: Number,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let layer = keys.layer.map(|name| scope.layer(&name, &at.key("layer"))).transpose()?;
    let radius = keys.radius.0;
    let strength = keys.strength.0;
    if strength.abs() > 1.0 {
        return Err(at
            .key("strength")
            .error(format_args!("must be from -1 to 1, but is {strength}")));
    }
    Ok(Box::new(move |mut points, world| {
        let pullers = Neighbours::new(
            layer.map_or(&points[..], |(layer, _)| &world.layers[layer].points),
            radius,
        );
        pullers.check_work(points.len())?;
        let shift = |point: &Point| {
            let nearest = pullers
                .near(point)
                .filter(|&(_, distance)| distance > 0.0)
                .min_by_key(|&(other, distance)| (distance.to_bits(), other.seed));
            nearest.map_or(DVec3::ZERO, |(other, distance)| {
                point.offset_to(other)
                    * strength
                    * if strength < 0.0 { radius / distance - 1.0 } else { 1.0 }
            })
        };
        let shifts: Vec<DVec3> = points.par_iter().map(shift).collect();
        points.iter_mut().zip(shifts).for_each(|(point, shift)| point.position += shift);
        Ok(reprobe(world.level, points))
    }))
}
