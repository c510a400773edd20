//! What the sections that name a raster share: the layout of RAW files, and laying a map over the level.

use super::tiles::{Found, MapPixel, MapSource, Need};
use crate::base::raster::{Drape, Draped};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{BoolOr, Either, Integer};
use crate::read::heights::{Endian, Georeference, MAX_SIDE, NoData, RawLayout, RawType, System};
use crate::terrain::field::Terrain;
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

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
    /// The order of bytes. Default `little`, unless the file is plainly the other.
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
            endian: self.endian,
            channels: self.channels.map(|count| count.0),
        }
    }
}

/// The value of `nodata`: a stored value, or `false` for none.
pub type NoDataKey = BoolOr<f64>;

/// `at` is the section that holds the key.
pub fn nodata(at: &Cursor, key: Option<NoDataKey>) -> Result<NoData> {
    match key {
        None => Ok(NoData::Found),
        Some(Either::Second(value)) => Ok(NoData::Value(value)),
        Some(Either::First(false)) => Ok(NoData::Never),
        Some(Either::First(true)) => {
            Err(at.key("nodata").error("must be the value that means a void, or false for none"))
        }
    }
}

/// The level as something to lay rasters over.
pub struct MapTarget<'a> {
    pub terrain: &'a Terrain,
    /// Where the heightmap lies on the earth, if its file says.
    pub georeference: Option<&'a Georeference>,
    /// The corners of the part that the bake reads, if that is not all.
    pub window: Option<[DVec2; 2]>,
}

impl MapTarget<'_> {
    /// Loads the map that `at` names, as far as the bake or its own `need` calls for, and places it.
    pub fn drape<T: MapPixel>(
        &self,
        at: &Cursor,
        source: MapSource<T>,
        need: impl Fn(&Found) -> Need,
        warnings: &mut Vec<String>,
    ) -> Result<(Draped<T>, Found)> {
        let drape = self.place(at, source.size, source.georeference.as_ref(), warnings)?;
        let window = self.window.map(|corners| drape.under(corners, source.size));
        let (raster, found) = source.load(at, window, need, warnings)?;
        Ok((Draped { raster, drape }, found))
    }

    /// Places a map by its georeference, if the heightmap has one too, or else corner pixel on corner pixel.
    fn place(
        &self,
        at: &Cursor,
        size @ [width, height]: [usize; 2],
        georeference: Option<&Georeference>,
        warnings: &mut Vec<String>,
    ) -> Result<Drape> {
        let (Some(own), Some(heightmap), Some(ground)) =
            (georeference, self.georeference, &self.terrain.ground)
        else {
            let (min, max) = self.terrain.footprint();
            return Ok(Drape::covering(size, min, max));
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
        let far = near + DVec2::new(width as f64, height as f64) * pixel_size;
        if far.cmplt(DVec2::ZERO).any() || near.cmpgt(ground.extent()).any() {
            if !own.both_known(heightmap) {
                return Err(at.error(format_args!(
                    "lies wholly outside the heightmap, so is probably in a different coordinate system; {remedy}"
                )));
            }
            warnings.push(format!("the {} file lies wholly outside the heightmap; check that they show the same place", at.path()));
        }
        Ok(Drape { first_pixel, pixels_per_metre: pixel_size.recip() })
    }
}
