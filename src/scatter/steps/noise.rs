use super::prelude::*;
use crate::base::math::noise::craggy;

/// The noise seldom strays this far from 0, so this is stretched to the ends of the range.
const USUAL_PEAK: f64 = 0.6;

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
    let is_new = scope.variable(name).is_none();
    let target = scope.target(name, Kind::Number, &at.key("attribute"))?;
    let seed = scope.seed;
    let frequency = 2.0 / keys.wavelength.0;
    let [low, high] = keys.range.map_or([0.0, 1.0], |range| range.map(|end| end.0));
    adjusting(target, move |point, value| {
        let share = (0.5
            + f64::from(craggy(seed, point.position * frequency)) / (2.0 * USUAL_PEAK))
            .clamp(0.0, 1.0);
        (if is_new { DVec3::ONE } else { value }) * (low + (high - low) * share)
    })
}
