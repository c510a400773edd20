use super::prelude::*;
use crate::base::raster::Channel;

/// A picture that covers the level, or these keys.
pub type Keys = PathOr<MaskKeys>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MaskKeys {
    /// A gray picture, or one painted white on transparent. It covers the level.
    #[serde(rename = "path")]
    _path: FilePath,
    /// The channel to read, as of a splat map: `r`, `g`, `b`, `a`, or a name in an OpenEXR file.
    channel: Option<Channel>,
    /// Keep the points where it is at least this bright. Without it, brightness is the chance of staying.
    threshold: Option<Fraction>,
    /// Swap black and white. Default `false`.
    invert: Option<bool>,
}

pub fn lower(keys: Keys, at: &Cursor, scope: &mut Scope) -> Result<Step> {
    let MaskKeys { channel, threshold, invert, .. } = keys.keys();
    let mask = scope.mask(at, channel)?;
    let seed = scope.seed;
    let origin = scope.level.origin;
    keeping(move |point| {
        let value = mask
            .taps(point.position.xz() - origin)
            .map_or(0.0, |taps| mask.raster.mix(taps, |value| value));
        let value = if invert == Some(true) { 1.0 - value } else { value };
        threshold.map_or_else(
            || point.seed_for(seed).unit() < value,
            |threshold| value >= threshold.0 as f32,
        )
    })
}
