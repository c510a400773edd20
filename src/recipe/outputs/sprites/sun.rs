//! `sprites.sun`, and that of a view.

use super::above_horizon;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Azimuth, Color, Number};
use crate::spec::Sun;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SunKeys {
    /// Degrees, measured as yaw is, or a compass point such as `nw`. Default 315.
    azimuth: Option<Azimuth>,
    /// Degrees above the horizon. Default 45.
    elevation: Option<Number>,
    /// Tints the sunlight. Default white, which is plain daylight.
    color: Option<Color>,
    /// What the azimuth is counted from. Default `camera`.
    fixed_to: Option<FixedTo>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FixedTo {
    /// Every direction is lit alike.
    Camera,
    /// Shadows keep their place on the ground.
    World,
}

impl SunKeys {
    pub fn lower(self, at: &Cursor, default: Sun) -> Result<Sun> {
        let elevation = above_horizon(self.elevation, &at.key("elevation"))?;
        Ok(Sun {
            azimuth: self.azimuth.map_or(default.azimuth, |azimuth| azimuth.0),
            elevation: elevation.unwrap_or(default.elevation),
            color: self.color.map_or(default.color, |color| color.0),
            follows_camera: self
                .fixed_to
                .map_or(default.follows_camera, |to| matches!(to, FixedTo::Camera)),
        })
    }
}
