use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "subdivide_step")]
pub struct Keys {
    /// How many parts.
    count: Option<Integer<1, MAX_PARTS>>,
    /// In place of `count`: about this many metres to a part.
    length: Option<Positive>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let seed = scope.seed;
    let length = keys.length.map(|length| length.0);
    scope.most = match (keys.count, length) {
        (Some(count), None) => scope.most * count.0 as f64,
        (None, Some(length)) => scope.most + scope.length / length,
        _ => return Err(at.error("needs exactly one of `count` and `length`")),
    };
    dividing(move |point| {
        let whole = point.size().x;
        let count = keys.count.map_or_else(
            || (f64::from(whole) / length.unwrap_or(1.0)).round().max(1.0),
            |count| count.0 as f64,
        );
        (count, move |point: &Point, n: usize| {
            let mut part =
                point.child(seed, n, Vec3::X * whole * ((n as f64 + 0.5) / count - 0.5) as f32);
            part.bounds.x /= count as f32;
            part
        })
    })
}
