use super::prelude::*;
use crate::base::math::on_sphere;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "sphere_step")]
pub struct Keys {
    /// Its centre.
    at: Vector,
    /// Metres.
    radius: Positive,
    /// How many points. Each has its +Y outward.
    count: Integer<1, { u32::MAX as u64 }>,
}

pub fn lower(keys: Keys, _: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    let count = keys.count.0 as f64;
    scope.most += count;
    source(move |level| {
        let point = |n: i64| {
            let outward = on_sphere(n as usize, count as usize);
            Point::facing(
                vector(keys.at) + outward * keys.radius.0,
                Quat::from_rotation_arc(Vec3::Y, outward.as_vec3()),
                seed.with(n),
            )
        };
        settled(level, (0..count as i64).map(point).collect(), false)
    })
}
