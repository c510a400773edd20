use super::prelude::*;
use crate::scatter::curve::CurveKeys;
use crate::scatter::neighbours::Neighbours;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "distance_step")]
pub struct Keys {
    /// The layer to measure from.
    layer: Option<String>,
    /// In place of `layer`: the curve to measure from.
    spline: Option<CurveKeys>,
    /// Keep the points at least this many metres away.
    min: Option<NotNegative>,
    /// Keep the points under this many metres away.
    max: Option<Positive>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let min = keys.min.map_or(0.0, |min| min.0);
    let max = keys.max.map(|max| max.0);
    match (keys.layer, keys.spline) {
        _ if keys.min.is_none() && max.is_none() => Err(at.error("needs `min`, `max` or both")),
        (None, Some(spline)) => {
            let curve = spline.lower(&at.key("spline"), scope.level)?;
            keeping(move |point| {
                (min..max.unwrap_or(f64::INFINITY)).contains(&curve.distance_to(point.position))
            })
        }
        (Some(name), None) => {
            let (layer, _) = scope.layer(&name, &at.key("layer"))?;
            Ok(Box::new(move |points, world| {
                let others = |reach: f64| Neighbours::new(&world.layers[layer], reach);
                let close = others(min);
                let in_reach = max.map(others);
                let keep = |point: &Point| {
                    close.near(point).next().is_none()
                        && in_reach
                            .as_ref()
                            .is_none_or(|others| others.near(point).next().is_some())
                };
                let verdicts = points.par_iter().map(keep).collect();
                Ok(kept(points, verdicts))
            }))
        }
        _ => Err(at.error("needs exactly one of `layer` and `spline`")),
    }
}
