use super::prelude::*;
use crate::base::math::noise::patches;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "noise_step")]
pub struct Keys {
    /// Metres from one peak to the next.
    wavelength: Positive,
    /// The least and greatest factor. Default `[0, 1]`.
    range: Option<[Number; 2]>,
    /// What it multiplies. A new attribute is set to the noise. Default `density`.
    attribute: Option<String>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let name = keys.attribute.as_deref().unwrap_or("density");
    let is_new = scope.attributes().variable(name).is_none();
    let is_open = scope.attributes().is_open(name);
    let target = scope.target(name, Kind::Number, &at.key("attribute"))?;
    let seed = scope.seed;
    let [low, high] = keys.range.map_or([0.0, 1.0], |range| range.map(|end| end.0));
    adjusting(target, move |point, value| {
        let share = patches(seed, point.position, keys.wavelength.0);
        let is_new = is_new || (is_open && !target.is_set(point));
        (if is_new { DVec3::ONE } else { value }) * (low + (high - low) * share)
    })
}
