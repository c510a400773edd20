//! The `sprites` section.

mod clips;
mod directions;
mod overlay;
mod pixel_art;
mod sun;
mod values;

pub use clips::Subject;
pub use sun::SunKeys;

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    BoolOr, Integer, ListOr, Number, PathOr, Positive, TextOr, Vector, vector,
};
use crate::export::paths;
use crate::recipe::Files;
use crate::spec::{
    Clip, Pass, Pivot, Scale, SheetFormat, SheetLayout, SheetRules, SpriteSettings, Sun, Trim,
};
use crate::terrain::level::Green;
use anyhow::Result;
use clips::ClipKeys;
use directions::DirectionKeys;
use overlay::OverlayKeys;
use pixel_art::{IsometricKeys, PixelKeys};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;
use values::{Pixels, above_horizon};

const DEFAULT_PREVIEW: usize = 1280;
/// Degrees. Under a lower sun, a shadow would leave its subject no room on the canvas.
const LOWEST_SUN: f64 = 10.0;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteKeys {
    /// The canvas in pixels: a number, or `[width, height]`. Default 256.
    size: Option<ListOr<[Pixels<8>; 2], Pixels<8>>>,
    /// In place of `size`: one scale across a batch, on a canvas as large as the subject needs.
    pixels_per_meter: Option<Positive>,
    /// A count of even steps from yaw 0, a list of yaws, or `{"from", "to", "step"}`. Default 8.
    directions: Option<DirectionKeys>,
    /// Rounds each direction's yaw to a multiple of this. Those that meet become one.
    snap: Option<Positive>,
    /// Degrees above the horizon; 90 looks straight down. Default 30.
    pitch: Option<Number>,
    /// Rays a pixel along each axis. Default 2.
    supersample: Option<Integer<1, 8>>,
    /// How frames are cropped on a sheet. Default `uniform`.
    trim: Option<Trim>,
    /// How frames are placed on a sheet. Default `grid`.
    layout: Option<LayoutKey>,
    /// Frames in a row of a grid, or `frames` for one row a direction. Default: as many as make the page squarest.
    columns: Option<TextOr<ColumnsKey, Pixels<1>>>,
    /// Empty pixels between frames, beyond their extrusion. Default 2.
    padding: Option<Integer<0, 256>>,
    /// How many times a frame's edge pixels are repeated outward. Default 1.
    extrude: Option<Integer<0, 256>>,
    /// The longest side of a page. What does not fit goes on further pages. Default 4096.
    max_size: Option<Pixels<8>>,
    /// Rounds each side of a page up to a power of two, within `max_size`. Default `false`.
    power_of_two: Option<bool>,
    /// The point that stays put in every frame: `base`, `center`, `origin` or a world point. Default `base`.
    pivot: Option<TextOr<PivotKey, Vector>>,
    /// Default `lit`.
    lighting: Option<LightingKey>,
    /// The light that casts shadows.
    sun: Option<SunKeys>,
    /// Which way the normal maps' green points. Default `up`.
    green: Option<Green>,
    /// A picture laid over every colour frame.
    overlay: Option<PathOr<OverlayKeys>>,
    /// Animations by name. Each is a sheet of its own, with every direction.
    clips: Option<BTreeMap<String, ClipKeys>>,
    /// The descriptions written beside each sheet. Default `["json"]`.
    formats: Option<Vec<SheetFormat>>,
    /// Also write each frame as a file of its own, on the untrimmed canvas. Default `true`.
    loose: Option<bool>,
    /// `false`, or pixels along the preview's longer side. Default 1280.
    preview: Option<BoolOr<Pixels<128>>>,
    /// Adds the subject's soft shadow on a level ground through the pivot. Default `false`.
    shadow: Option<bool>,
    /// Further pictures, laid out like the normal map.
    passes: Option<Vec<Pass>>,
    /// Names of materials or nodes. Adds the pass `_mask`, which is white where they show.
    mask: Option<Vec<String>>,
    /// Makes pixel art: `true`, or its keys. Alpha is then 0 or 255, and nothing is blended.
    pixel: Option<BoolOr<PixelKeys>>,
    /// Makes tiles for an isometric grid. It sets the scale, the pitch and the pivot, and four directions from 45.
    isometric: Option<IsometricKeys>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ColumnsKey {
    /// As many as a direction has frames.
    Frames,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum LayoutKey {
    /// Equal cells, in reading order.
    Grid,
    /// Frames of any size, close together.
    Packed,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PivotKey {
    /// The centre of the bounds' floor.
    Base,
    /// The centre of the bounds.
    Center,
    /// The subject's own (0, 0, 0).
    Origin,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum LightingKey {
    /// By the sun and the sky.
    Lit,
    /// Unlit colour, for engines that light through the normal map.
    Flat,
}

impl SpriteKeys {
    pub fn lower(
        self,
        at: &Cursor,
        files: &dyn Files,
        subject: &Subject,
    ) -> Result<SpriteSettings> {
        let isometric = self.isometric.map(|keys| keys.lower(at)).transpose()?;
        let scale = isometric.map_or(self.scale(at)?, |own| {
            Scale::PixelsPerMetre(own.width as f64 / (own.size * SQRT_2))
        });
        let is_diagonal = isometric.is_some() && self.directions.is_none();
        let diagonals =
            is_diagonal.then(|| ListOr::First([45.0, 135.0, 225.0, 315.0].map(Number).into()));
        let sheet = self.sheet(at)?;
        let formats = self.formats();
        let passes = self.passes();
        let sun = self.sun.map(|sun| sun.lower(&at.key("sun"), Sun::DEFAULT)).transpose()?;
        let pixel = self.pixel.and_then(|keys| BoolOr::unless_off(Some(keys)));
        let overlay = self.overlay.map(|keys| keys.keys().lower(&at.key("overlay"), files));
        let mut settings = SpriteSettings {
            scale,
            pivot: match self.pivot {
                None if isometric.is_some() => Pivot::Point(glam::DVec3::ZERO),
                None | Some(TextOr::First(PivotKey::Base)) => Pivot::Base,
                Some(TextOr::First(PivotKey::Center)) => Pivot::Center,
                Some(TextOr::First(PivotKey::Origin)) => Pivot::Point(glam::DVec3::ZERO),
                Some(TextOr::Second(point)) => Pivot::Point(vector(point)),
            },
            is_flat: matches!(self.lighting, Some(LightingKey::Flat)),
            clips: vec![Clip::still(sun.unwrap_or(Sun::DEFAULT))],
            yaws: directions::lower(
                self.directions.or(diagonals),
                self.snap,
                &at.key("directions"),
            )?,
            pitch: above_horizon(self.pitch, &at.key("pitch"))?.unwrap_or(30.0),
            supersample: self.supersample.map_or(2, |rays| rays.0),
            sun: sun.unwrap_or(Sun::DEFAULT),
            preview_sun: sun.unwrap_or(Sun::RAKING),
            preview: match self.preview {
                Some(BoolOr::First(false)) => None,
                Some(BoolOr::Second(side)) => Some(side.0),
                _ => Some(DEFAULT_PREVIEW),
            },
            has_shadow: self.shadow == Some(true),
            passes,
            green: self.green.unwrap_or_default(),
            loose: self.loose.unwrap_or(true),
            sheet,
            overlay: overlay.transpose()?,
            pixel_art: pixel.map(|keys| keys.lower(&at.key("pixel"), files)).transpose()?,
            isometric,
            formats,
        };
        for (name, keys) in self.clips.unwrap_or_default() {
            let clip_at = at.key("clips").key(&name);
            paths::check_name(&name)
                .map_err(|error| clip_at.error(format_args!("{error}; rename it")))?;
            let clip = keys.lower(&name, &clip_at, &settings, subject)?;
            settings.clips.push(clip);
            settings.check_frame_count().map_err(|error| at.error(error))?;
        }
        let mut suns = settings.clips.iter().flat_map(|clip| &clip.states).map(|state| state.sun);
        if settings.casts_shadow()
            && (settings.pitch <= 0.0 || suns.any(|sun| sun.elevation < LOWEST_SUN))
        {
            return Err(at.error(format_args!(
                "has a shadow, which needs a `pitch` above 0 and a sun at least {LOWEST_SUN} degrees up; raise them, or drop the shadow"
            )));
        }
        if let Scale::Canvas(size) = scale {
            settings.check_canvas(size).map_err(|error| at.error(error))?;
        }
        if let Some((name, path)) = paths::list::shared_sprite_path(&settings) {
            return Err(at.key("clips").key(name).error(format_args!(
                "would share the path {path} with another output: rename it"
            )));
        }
        Ok(settings)
    }

    fn scale(&self, at: &Cursor) -> Result<Scale> {
        Ok(match (self.size, self.pixels_per_meter) {
            (Some(_), Some(_)) => {
                return Err(
                    at.error("has both `size` and `pixels_per_meter`: drop one, or set it to null")
                );
            }
            (None, Some(Positive(scale))) => Scale::PixelsPerMetre(scale),
            (Some(ListOr::First(sides)), None) => Scale::Canvas(sides.map(|side| side.0)),
            (Some(ListOr::Second(side)), None) => Scale::Canvas([side.0; 2]),
            (None, None) => Scale::Canvas([256; 2]),
        })
    }

    fn sheet(&self, at: &Cursor) -> Result<SheetRules> {
        let default = SheetRules::DEFAULT;
        let max_size = self.max_size.map_or(default.max_size, |side| side.0);
        let power_of_two = self.power_of_two.unwrap_or(default.power_of_two);
        Ok(SheetRules {
            trim: self.trim.unwrap_or(default.trim),
            layout: match (self.layout, self.columns) {
                (Some(LayoutKey::Packed), Some(_)) => {
                    return Err(at
                        .key("columns")
                        .error("needs a grid, but `layout` is packed: drop one"));
                }
                (Some(LayoutKey::Packed), None) => SheetLayout::Packed,
                (_, Some(TextOr::First(ColumnsKey::Frames))) => SheetLayout::Rows,
                (_, Some(TextOr::Second(count))) => SheetLayout::Grid { columns: Some(count.0) },
                (_, None) => SheetLayout::Grid { columns: None },
            },
            padding: self.padding.map_or(default.padding, |pixels| pixels.0),
            extrude: self.extrude.map_or(default.extrude, |pixels| pixels.0),
            max_size: if power_of_two { 1 << max_size.ilog2() } else { max_size },
            power_of_two,
        })
    }

    /// The names in `mask`, each with its place.
    pub fn masked<'a>(&self, at: &Cursor<'a>) -> Vec<(String, Cursor<'a>)> {
        self.mask.iter().flatten().cloned().zip(at.key("mask").items()).collect()
    }

    fn passes(&self) -> Vec<Pass> {
        let further = self.passes.iter().flatten().copied();
        let all =
            Pass::ALWAYS.into_iter().chain(further).chain(self.mask.as_ref().map(|_| Pass::Mask));
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn formats(&self) -> Vec<SheetFormat> {
        let formats = self.formats.as_deref().unwrap_or(&[SheetFormat::TexturePacker]);
        formats.iter().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }
}
