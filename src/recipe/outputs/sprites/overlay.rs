//! `sprites.overlay`.

use super::Pixels;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{FilePath, Fraction};
use crate::read::picture;
use crate::recipe::{Files, read_as};
use crate::spec::Overlay;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OverlayKeys {
    /// A PNG, JPEG or TGA, relative to the file that names it.
    #[serde(rename = "path")]
    _path: Option<FilePath>,
    /// Its place on the untrimmed canvas. Default `bottom_right`.
    anchor: Option<Anchor>,
    /// Pixels from the edges that it is anchored to. Default 0.
    margin: Option<Pixels<0>>,
    /// Multiplies its alpha. Default 1.
    opacity: Option<Fraction>,
}

/// In reading order.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "One of nine places.")]
enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl OverlayKeys {
    pub fn lower(self, at: &Cursor, files: &dyn Files) -> Result<Overlay> {
        let place = self.anchor.unwrap_or(Anchor::BottomRight) as usize;
        Ok(Overlay {
            picture: read_as(at, files, |_, bytes| picture::decode(bytes))?,
            anchor: [place % 3, place / 3],
            margin: self.margin.map_or(0, |margin| margin.0),
            opacity: self.opacity.map_or(1.0, |opacity| opacity.0 as f32),
        })
    }
}
