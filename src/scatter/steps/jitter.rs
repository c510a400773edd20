use super::prelude::*;
use crate::scatter::variable::turn;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "jitter_step")]
pub struct Keys {
    /// The most that a point moves each way: a number for X and Z, or `[x, y, z]`.
    offset: Option<Triple>,
    /// The most that it turns each way, in degrees: a number for its Y axis, or `[x, y, z]`.
    turn: Option<Triple>,
    /// The least and greatest factor on its scale.
    scale: Option<[Positive; 2]>,
}

pub fn lower(keys: Keys, _: &Cursor, scope: &mut Scope) -> Result<Step> {
    let spread = |given: Option<Triple>, axes: DVec3| {
        given.map_or(DVec3::ZERO, |given| {
            triple(given) * if let Either::First(_) = given { DVec3::ONE } else { axes }
        })
    };
    let seed = scope.seed;
    let offset = spread(keys.offset, DVec3::new(1.0, 0.0, 1.0));
    let angles = spread(keys.turn, DVec3::Y);
    changing(keys.offset.is_some(), move |point| {
        let seed = point.seed_for(seed);
        let either_way = |part: i64| random_place(seed.with(part)) * 2.0 - 1.0;
        point.position += offset * either_way(0);
        point.rotation = (point.rotation * turn(angles * either_way(1))).normalize();
        point.scale = (point.scale
            * keys.scale.map_or(1.0, |[low, high]| seed.between(low.0, high.0) as f32))
        .min(Vec3::splat(1e9));
    })
}
