//! The `heightmap` section.

use super::syntax::Cursor;
use super::values::{Either, ListOr, Number, Positive};
use super::{Files, read_as};
use crate::field::Ground;
use crate::formats::heights::decode_png;
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HeightmapKeys {
    /// The file of heights.
    #[serde(rename = "path")]
    _path: Option<String>,
    /// Metres between pixels: a number, or `[x, z]`. Default 1.
    pixel_size: Option<ListOr<[Positive; 2], Positive>>,
    /// World X and Z of the first pixel. Default `[0, 0]`.
    origin: Option<[Number; 2]>,
    /// The heights of black and white, in metres.
    range: Option<[Number; 2]>,
}

impl HeightmapKeys {
    /// The ground, and the level's origin.
    pub fn lower(
        self,
        at: &Cursor,
        files: &dyn Files,
        warnings: &mut Vec<String>,
    ) -> Result<(Ground, DVec2)> {
        let mut heights = read_as(at, files, |_, bytes| decode_png(bytes))?;
        if heights.width < 2 || heights.height < 2 {
            let size = format!("{} x {}", heights.width, heights.height);
            return Err(
                at.error(format_args!("has {size} pixels, and ground needs at least 2 x 2"))
            );
        }
        let pixel_size = match self.pixel_size {
            Some(Either::First([x, z])) => DVec2::new(x.0, z.0),
            Some(Either::Second(both)) => DVec2::splat(both.0),
            None => DVec2::ONE,
        };
        let [low, high] = self.range.map_or_else(
            || {
                let extent = DVec2::new((heights.width - 1) as f64, (heights.height - 1) as f64) * pixel_size;
                let high = extent.max_element() / 8.0;
                warnings.push(format!("the heightmap holds no scale, so black to white spans 0 to {high} m; set heightmap.range"));
                [0.0, high]
            },
            |range| range.map(|end| end.0),
        );
        heights
            .values
            .iter_mut()
            .for_each(|value| *value = (low + f64::from(*value) * (high - low)) as f32);
        Ok((
            Ground::new(heights, pixel_size),
            self.origin.map_or(DVec2::ZERO, |[x, z]| DVec2::new(x.0, z.0)),
        ))
    }
}
