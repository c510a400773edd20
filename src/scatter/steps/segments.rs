use super::prelude::*;
use crate::scatter::curve::{Curve, CurveKeys, heading};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "segments_step")]
pub struct Keys {
    /// The curve.
    spline: CurveKeys,
    /// About this many metres to a segment. Default: one from each corner to the next.
    length: Option<Positive>,
}

/// A segment is a point at the middle of its chord, with its X and its bounds along that.
pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let curve = keys.spline.lower(&at.key("spline"), scope.level)?;
    let seed = scope.seed;
    let even =
        move |curve: &Curve| keys.length.map(|length| (curve.length() / length.0).round().max(1.0));
    let count =
        move |curve: &Curve| even(curve).unwrap_or(curve.corner_distances().len() as f64 - 1.0);
    scope.most += count(&curve);
    scope.length += curve.length();
    source(move |level| {
        let curve = curve.on(level);
        let (even, count) = (even(&curve), count(&curve));
        let cut = |n: usize| {
            curve
                .at(even.map_or_else(
                    || curve.corner_distances()[n],
                    |count| curve.length() * n as f64 / count,
                ))
                .0
        };
        let segment = |n: usize| {
            let from = cut(n);
            let to = cut(n + 1);
            let mut point =
                Point::facing(from.midpoint(to), heading(to - from), seed.with(n as i64));
            point.bounds.x = from.distance(to) as f32;
            point
        };
        settled(level, (0..count as usize).map(segment).collect(), curve.is_draped)
    })
}
