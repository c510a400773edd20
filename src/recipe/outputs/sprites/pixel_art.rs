//! `sprites.pixel` and `sprites.isometric`.

use super::values::Pixels;
use crate::base::math::color::to_srgb;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    BoolOr, Color, Either, FilePath, Fraction, Integer, ListOr, Positive, TextOr,
};
use crate::read::palette::{self, MAX_COLORS};
use crate::recipe::{Files, read_as};
use crate::spec::{Isometric, Palette, PixelArt, Stroke};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

type ColorCount = Integer<2, { MAX_COLORS as u64 }>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PixelKeys {
    /// A count of colours, chosen once for all frames; a list of colours; or a `.png`, `.gpl` or `.hex` file. Default 32.
    palette: Option<ListOr<Vec<Color>, TextOr<FilePath, ColorCount>>>,
    /// Steps of light. Default 4.
    bands: Option<Integer<1, 16>>,
    /// One pixel round the subject: `true` for a darker shade of it, a colour, or `false`. Default `true`.
    outline: Option<BoolOr<Color>>,
    /// The strength of an ordered dither, from 0 to 1. Default 0.
    dither: Option<Fraction>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IsometricKeys {
    /// Pixels across the diamond: a multiple of 4.
    width: Pixels<4>,
    /// Metres along a side of the square of ground that it shows.
    size: Positive,
}

impl PixelKeys {
    pub fn lower(self, at: &Cursor, files: &dyn Files) -> Result<PixelArt> {
        let at = at.key("palette");
        let palette = match self.palette {
            None => Palette::Count(32),
            Some(Either::Second(Either::Second(count))) => Palette::Count(count.0),
            Some(Either::Second(Either::First(_))) => {
                Palette::Fixed(read_as(&at, files, |_, bytes| palette::decode(bytes))?)
            }
            Some(Either::First(colors)) if (1..=MAX_COLORS).contains(&colors.len()) => {
                Palette::Fixed(colors.iter().map(|color| to_srgb(color.0)).collect())
            }
            Some(_) => {
                return Err(
                    at.error(format_args!("must list 1 to {MAX_COLORS} colours; or give a count"))
                );
            }
        };
        Ok(PixelArt {
            palette,
            bands: self.bands.map_or(4, |bands| bands.0),
            outline: match self.outline.unwrap_or(Either::First(true)) {
                Either::First(is_on) => is_on.then_some(Stroke::Shade),
                Either::Second(color) => Some(Stroke::Color(to_srgb(color.0))),
            },
            dither: self.dither.map_or(0.0, |strength| strength.0 as f32),
        })
    }
}

impl IsometricKeys {
    /// `sprites` is the section that holds them.
    pub fn lower(self, sprites: &Cursor) -> Result<Isometric> {
        let settled = ["size", "pixels_per_meter", "pitch", "pivot"].map(|key| sprites.key(key));
        if let Some(key) = settled.iter().find(|key| key.node().is_some()) {
            return Err(
                key.error("cannot go with `isometric`, which sets it: drop one, or set it to null")
            );
        } else if !self.width.0.is_multiple_of(4) {
            let at = sprites.key("isometric").key("width");
            return Err(at.error("must be a multiple of 4, so that the grid falls on whole pixels"));
        }
        Ok(Isometric { width: self.width.0, size: self.size.0 })
    }
}
