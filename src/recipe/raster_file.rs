//! What `heightmap` and `snow` share: reading a file of samples, and laying one over the level.

use super::{Files, read_as};
use crate::field::Terrain;
use crate::formats::heights::{
    self, Endian, Georeference, MAX_SIDE, RawLayout, RawType, Reading, Samples, Sidecars, System,
};
use crate::raster::Draped;
use crate::raster::Raster;
use crate::syntax::Cursor;
use crate::syntax::values::Integer;
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

type Side = Integer<1, { MAX_SIDE as u64 }>;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RawKeys {
    /// Samples in a row. Default: what the file's length allows, or a square.
    width: Option<Side>,
    /// Rows. Default: what the file's length allows, or a square.
    height: Option<Side>,
    /// Default: u16 for `.r16`, f32 for `.r32`, or else the only one that is plausible.
    #[serde(rename = "type")]
    kind: Option<RawType>,
    /// The order of bytes. Default `little`.
    endian: Option<Endian>,
    /// Interleaved channels: 1 gray, 2 gray and alpha, 3 RGB, 4 RGBA. Default 1, unless they show.
    channels: Option<Integer<1, 4>>,
}

impl RawKeys {
    pub fn layout(self) -> RawLayout {
        RawLayout {
            width: self.width.map(|side| side.0),
            height: self.height.map(|side| side.0),
            kind: self.kind,
            endian: self.endian.unwrap_or_default(),
            channels: self.channels.map(|count| count.0),
        }
    }
}

/// The files beside a raster that change its meaning.
pub fn sidecars(path: &Path, bytes: &[u8], files: &dyn Files) -> Result<Sidecars> {
    Sidecars::gather(path, bytes, |name| files.exists(name).then(|| files.read(name)))
}

/// Reads the file that a section names. Warnings name the section, since no path may reach a manifest.
pub fn load(
    at: &Cursor,
    files: &dyn Files,
    reading: &Reading,
    warnings: &mut Vec<String>,
) -> Result<Samples> {
    let samples = read_as(at, files, |path, bytes| {
        heights::decode(path, bytes, &sidecars(path, bytes, files)?, reading)
    })?;
    warnings
        .extend(samples.warnings.iter().map(|warning| format!("the {} file {warning}", at.path())));
    Ok(samples)
}

/// The level as something to lay rasters over.
pub struct Site<'a> {
    pub terrain: &'a Terrain,
    /// The heightmap's.
    pub georeference: Option<&'a Georeference>,
}

impl Site<'_> {
    /// Places the raster that `at` names by its georeference, if the heightmap has one too, or else
    /// corner pixel on corner pixel.
    pub fn drape<T: Copy>(
        &self,
        at: &Cursor,
        raster: Raster<T>,
        georeference: Option<&Georeference>,
        warnings: &mut Vec<String>,
    ) -> Result<Draped<T>> {
        let (Some(own), Some(heightmap), Some(ground)) =
            (georeference, self.georeference, &self.terrain.ground)
        else {
            let (min, max) = self.terrain.footprint();
            return Ok(Draped::covering(raster, min, max));
        };
        let target = match heightmap.system {
            System::Epsg(_) => heightmap.to_string(),
            _ => "HEIGHTMAP_SYSTEM".into(),
        };
        let remedy = format!("reproject it with `gdalwarp -t_srs {target} IN OUT.tif`");
        if !own.agrees_with(heightmap) {
            return Err(at.error(format_args!(
                "is in a different coordinate system ({own}) from the heightmap ({heightmap}); {remedy}"
            )));
        }
        // Through the heightmap's pixels, so that a `pixel_size` in the recipe scales both alike.
        let metres_per_unit = ground.file_pixel_size / heightmap.step;
        let first_pixel = (own.first_pixel - heightmap.first_pixel) * metres_per_unit;
        let pixel_size = own.step * metres_per_unit;
        let near = first_pixel - pixel_size / 2.0;
        let far = near + DVec2::new(raster.width as f64, raster.height as f64) * pixel_size;
        if far.cmplt(DVec2::ZERO).any() || near.cmpgt(ground.extent()).any() {
            if !own.both_known(heightmap) {
                return Err(at.error(format_args!(
                    "lies wholly outside the heightmap, so is probably in a different coordinate system; {remedy}"
                )));
            }
            warnings.push(format!("the {} file lies wholly outside the heightmap; check that they show the same place", at.path()));
        }
        Ok(Draped { raster: Arc::new(raster), first_pixel, pixels_per_metre: pixel_size.recip() })
    }
}
