//! The keys of wind, which terrain and models share.

use super::settings::Wind;
use crate::base::syntax::values::{Azimuth, Fraction};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WindKeys {
    /// Where it blows from: degrees measured as yaw is, or a compass point such as `nw`.
    from: Azimuth,
    /// From 0 to 1. Default 0.5.
    strength: Option<Fraction>,
}

impl WindKeys {
    pub fn lower(self) -> Wind {
        Wind { from: self.from.0, strength: self.strength.map_or(0.5, |strength| strength.0) }
    }
}
