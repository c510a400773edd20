use super::prelude::*;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "thin_step")]
pub struct Keys {
    /// Keep the densities from this up. Without `min` and `max`, density is the chance of staying.
    min: Option<Fraction>,
    /// Keep the densities up to this.
    max: Option<Fraction>,
    /// Then keep this share of those, at random. Default 1.
    keep: Option<Fraction>,
}

pub fn lower(Keys { min, max, keep }: Keys, _: &Cursor, scope: &mut Scope) -> Result<Step> {
    let value =
        |given: Option<Fraction>, default: f32| given.map_or(default, |given| given.0 as f32);
    let seed = scope.seed;
    let keep = value(keep, 1.0);
    let range = min.or(max).map(|_| value(min, 0.0)..=value(max, 1.0));
    keeping(move |point| {
        point.seed_for(seed).unit()
            < keep
                * range
                    .as_ref()
                    .map_or(point.density, |range| range.contains(&point.density).into())
    })
}
