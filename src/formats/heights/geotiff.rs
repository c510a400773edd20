//! The tags that place a TIFF on the Earth, after OGC GeoTIFF 1.1.

use super::tiff_tags::{Tiff, damaged, doubles};
use super::{Georeference, System};
use anyhow::{Result, ensure};
use glam::DVec2;
use tiff::tags::Tag;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32_767;

/// The directory of keys, each as its id, the tag that holds it, a count and a value.
struct Keys(Vec<u16>);

impl Keys {
    fn read(tiff: &mut Tiff) -> Result<Self> {
        let keys = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(damaged)?;
        Ok(Self(keys.unwrap_or_default()))
    }

    fn get(&self, id: u16) -> Option<u16> {
        self.0.chunks_exact(4).skip(1).find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }

    fn metres_per(&self, unit: u16) -> f64 {
        match self.get(unit) {
            Some(9002) => 0.3048,
            Some(9003) => 1200.0 / 3937.0,
            Some(9036) => 1000.0,
            _ => 1.0,
        }
    }
}

pub fn nodata(tiff: &mut Tiff) -> Option<f32> {
    let text = tiff.get_tag_ascii_string(Tag::GdalNodata).ok()?;
    text.trim().parse::<f64>().ok().map(|value| value as f32)
}

/// Metres in one unit of height.
pub fn vertical_unit(tiff: &mut Tiff) -> Result<f64> {
    Ok(Keys::read(tiff)?.metres_per(VERTICAL_UNIT))
}

pub fn georeference(tiff: &mut Tiff, height: usize) -> Result<Option<Georeference>> {
    let scale = doubles(tiff, Tag::ModelPixelScaleTag)?;
    let ties = doubles(tiff, Tag::ModelTiepointTag)?;
    let matrix = doubles(tiff, Tag::ModelTransformationTag)?;
    let (corner, step) = match (&scale[..], &ties[..], &matrix[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
            let step = DVec2::new(dx, -dy);
            (DVec2::new(x, y) - DVec2::new(column, row) * step, step)
        }
        (_, _, &[dx, x_by_row, _, x, y_by_column, dy, _, y, ..]) => {
            ensure!(
                x_by_row.abs() + y_by_column.abs() <= dx.abs() * 1e-9,
                "is rotated from north; straighten it with `gdalwarp IN.tif OUT.tif`"
            );
            (DVec2::new(x, y), DVec2::new(dx, dy))
        }
        (&[dx, dy, ..], _, _) => (DVec2::ZERO, DVec2::new(dx, -dy)),
        _ => return Ok(None),
    };
    let keys = Keys::read(tiff)?;
    let is_point = keys.get(RASTER_TYPE) == Some(2);
    let is_degrees = match keys.get(MODEL_TYPE) {
        Some(model) => model == 2,
        None => keys.get(PROJECTED_SYSTEM).is_none() && keys.get(GEOGRAPHIC_SYSTEM).is_some(),
    };
    let system = match keys.get(if is_degrees { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM }) {
        None | Some(0) => System::Unknown,
        Some(USER_DEFINED) => {
            let codes = [GEOGRAPHIC_SYSTEM, PROJECTION, PROJECTION_METHOD, LINEAR_UNIT];
            let mut parameters = doubles(tiff, Tag::GeoDoubleParamsTag)?;
            parameters.extend(codes.map(|id| f64::from(keys.get(id).unwrap_or(0))));
            System::Custom(parameters)
        }
        Some(code) => System::Epsg(code),
    };
    let first_pixel = if is_point { corner } else { corner + step / 2.0 };
    let unit = (!is_degrees).then(|| keys.metres_per(LINEAR_UNIT));
    Georeference::new(first_pixel, step, height, system, unit).map(Some)
}
