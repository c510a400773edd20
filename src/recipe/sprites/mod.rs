//! The `sprites` section.

use super::Files;
use super::maps::GreenKey;
use super::syntax::Cursor;
use super::values::{Color, ListOr, Number, Whole};
use crate::level::{Clip, Pivot, Scale, SheetFormat, SheetRules, SpriteSettings, Sun};
use crate::paths;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

/// What there is for clips to move.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub has_snow: bool,
    /// The name and length in seconds of each of a model's animations.
    pub animations: Vec<(String, f64)>,
}

type Side = Whole<8, { SheetRules::DEFAULT.largest_frame() as u64 }>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpriteKeys {
    /// The canvas in pixels: a number, or `[width, height]`. Default 256.
    size: Option<ListOr<[Side; 2], Side>>,
    /// A count of even steps from yaw 0, or a list of yaws. Default 8.
    directions: Option<ListOr<Vec<Number>, Whole<1, 360>>>,
    /// Degrees above the horizon; 90 looks straight down. Default 30.
    pitch: Option<Number>,
    /// Rays a pixel along each axis. Default 2.
    supersample: Option<Whole<1, 8>>,
    /// The light that casts shadows.
    sun: Option<SunKeys>,
    /// Which way the normal maps' green points. Default `up`.
    green: Option<GreenKey>,
    /// Also write each frame as a file of its own, on the untrimmed canvas. Default `true`.
    loose: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SunKeys {
    /// Degrees, measured as yaw is. Default 315.
    azimuth: Option<Number>,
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

impl SpriteKeys {
    pub fn lower(
        self,
        at: &Cursor,
        _files: &dyn Files,
        _subject: &Subject,
    ) -> Result<SpriteSettings> {
        let size = match self.size {
            Some(ListOr::First(sides)) => sides.map(|side| side.0),
            Some(ListOr::Second(side)) => [side.0; 2],
            None => [256; 2],
        };
        let yaws = match self.directions {
            Some(ListOr::First(yaws)) => listed_yaws(&yaws, &at.key("directions"))?,
            Some(ListOr::Second(count)) => even_yaws(count.0),
            None => even_yaws(8),
        };
        let sun = self.sun.map(|sun| sun.lower(&at.key("sun"))).transpose()?;
        let settings = SpriteSettings {
            scale: Scale::Canvas(size),
            pivot: Pivot::Base,
            is_flat: false,
            clips: vec![Clip::still(sun.unwrap_or(Sun::DEFAULT))],
            overlay: None,
            formats: vec![SheetFormat::TexturePacker],
            yaws,
            pitch: above_horizon(self.pitch, &at.key("pitch"))?.unwrap_or(30.0),
            supersample: self.supersample.map_or(2, |rays| rays.0),
            sun: sun.unwrap_or(Sun::DEFAULT),
            preview_sun: sun.unwrap_or(Sun::RAKING),
            green: GreenKey::lower(self.green),
            loose: self.loose.unwrap_or(true),
            sheet: SheetRules::DEFAULT,
        };
        settings.check_canvas(size).map_err(|error| at.error(error))?;
        Ok(settings)
    }
}

impl SunKeys {
    fn lower(self, at: &Cursor) -> Result<Sun> {
        let elevation = above_horizon(self.elevation, &at.key("elevation"))?;
        Ok(Sun {
            azimuth: self.azimuth.map_or(Sun::DEFAULT.azimuth, |azimuth| azimuth.0),
            elevation: elevation.unwrap_or(Sun::DEFAULT.elevation),
            color: self.color.map_or(Sun::DEFAULT.color, |color| color.0),
            follows_camera: !matches!(self.fixed_to, Some(FixedTo::World)),
        })
    }
}

fn above_horizon(angle: Option<Number>, at: &Cursor) -> Result<Option<f64>> {
    match angle.map(|angle| angle.0) {
        Some(degrees) if degrees.abs() > 90.0 => {
            Err(at.error(format_args!("must be from -90 to 90, but is {degrees}")))
        }
        degrees => Ok(degrees),
    }
}

fn even_yaws(count: usize) -> Vec<f64> {
    (0..count).map(|step| 360.0 * step as f64 / count as f64).collect()
}

fn listed_yaws(yaws: &[Number], at: &Cursor) -> Result<Vec<f64>> {
    if yaws.is_empty() {
        return Err(at.error("is empty: list a yaw, or set `sprites` to false"));
    }
    let mut taken = std::collections::BTreeMap::new();
    for (index, &Number(yaw)) in yaws.iter().enumerate() {
        let folder = paths::angle_folder(yaw);
        if let Some(earlier) = taken.insert(folder.clone(), yaw) {
            return Err(at.item(index).error(format_args!(
                "is {yaw}, which would share the name {folder} with {earlier}: drop one of them"
            )));
        }
    }
    Ok(yaws.iter().map(|yaw| yaw.0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_steps_start_at_0_and_never_share_a_folder() {
        assert_eq!(even_yaws(3), [0.0, 120.0, 240.0]);
        for count in 1..=360 {
            let folders: std::collections::BTreeSet<_> =
                even_yaws(count).into_iter().map(paths::angle_folder).collect();
            assert_eq!(folders.len(), count);
        }
    }
}
