//! The coordinate system in a GeoTIFF's keys, after OGC GeoTIFF 1.1.

use super::tags::Tiff;
use crate::read::heights::crs::{self, Axes, Crs, Mercator, System, units};
use anyhow::{Context, Result};
use tiff::tags::Tag;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const FALSE_NORTHING: u16 = 3083;
const SCALE_AT_ORIGIN: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const MERCATOR_METHOD: u16 = 7;
const USER_DEFINED: u16 = 32_767;

pub struct GeoKeys {
    /// Each key as its id, the tag that holds it, a count, and a value or an index.
    directory: Vec<u16>,
    doubles: Vec<f64>,
    text: String,
}

impl GeoKeys {
    pub fn read(tiff: &mut Tiff) -> Result<Self> {
        Ok(Self {
            directory: tiff.integers(Tag::GeoKeyDirectoryTag)?,
            doubles: tiff.doubles(Tag::GeoDoubleParamsTag)?,
            text: tiff.text(Tag::GeoAsciiParamsTag)?,
        })
    }

    fn find(&self, id: u16, tag: u16) -> Option<u16> {
        self.directory.chunks_exact(4).skip(1).find(|key| key[..2] == [id, tag]).map(|key| key[3])
    }

    /// 0 means undefined.
    fn code(&self, id: u16) -> Option<u16> {
        self.find(id, 0).filter(|&code| code != 0)
    }

    fn double(&self, id: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.find(id, Tag::GeoDoubleParamsTag.to_u16())?)).copied()
    }

    /// Whether coordinates are those of pixels' centres, not their corners.
    pub fn is_point(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    /// The size of the unit that a key names. `custom` is that of a user-defined one.
    fn unit(
        &self,
        id: u16,
        table: fn(u16) -> Option<f64>,
        custom: Option<f64>,
    ) -> Result<Option<f64>> {
        match self.code(id) {
            None => Ok(None),
            Some(USER_DEFINED) => Ok(custom),
            Some(code) => table(code).map(Some).with_context(|| {
                format!(
                    "measures in the unit EPSG:{code}, which is not read; reproject it with `gdalwarp -t_srs EPSG:CODE IN.tif OUT.tif`"
                )
            }),
        }
    }

    /// Metres in one unit of height.
    pub fn vertical_unit(&self) -> Result<Option<f64>> {
        let implied = self.code(VERTICAL_SYSTEM).map(units::of_vertical_system);
        Ok(self.unit(VERTICAL_UNIT, units::length, None)?.or(implied))
    }

    /// ArcGIS writes a system's well-known text in a citation, and may leave the keys vague.
    fn esri_system(&self) -> Option<Crs> {
        crs::from_text(self.text.split_once("ESRI PE String = ")?.1).ok()?
    }

    /// `None` if the keys say nothing of it.
    pub fn crs(&self, warnings: &mut Vec<String>) -> Result<Option<Crs>> {
        let esri = self.esri_system();
        let geographic = self.code(GEOGRAPHIC_SYSTEM);
        let projected = self.code(PROJECTED_SYSTEM);
        let is_geographic = match (self.code(MODEL_TYPE), &esri) {
            (Some(model @ (1 | 2)), _) => model == 2,
            (_, Some(esri)) => matches!(esri.axes, Axes::Angles(_)),
            _ => projected.is_none() && geographic.is_some(),
        };
        let code = if is_geographic { geographic } else { projected };
        let linear = self.unit(LINEAR_UNIT, units::length, self.double(LINEAR_UNIT_SIZE))?;
        if !is_geographic && code.is_none() && linear.is_none() && esri.is_none() {
            return Ok(None);
        }
        let defined = code.and_then(crs::from_epsg).or(esri);
        let system = match (code, defined.as_ref().map(|crs| &crs.system)) {
            (Some(code), _) if code != USER_DEFINED => System::Epsg(code),
            (_, Some(&System::Epsg(code))) => System::Epsg(code),
            (Some(_), _) => self.custom_system(),
            (None, _) => System::Unknown,
        };
        if let (System::Epsg(code), None, None, false) = (&system, &defined, linear, is_geographic)
        {
            warnings.push(format!(
                "is in EPSG:{code}, whose unit is not known here and is taken for metres; write the unit in with `gdal_translate -co GEOTIFF_VERSION=1.0 IN.tif OUT.tif`"
            ));
        }
        let stated = if is_geographic {
            let custom = self.double(ANGULAR_UNIT_SIZE).map(f64::to_degrees);
            self.unit(ANGULAR_UNIT, units::angle, custom)?.map(Axes::Angles)
        } else {
            linear.map(Axes::Lengths)
        };
        let usual = if is_geographic { Axes::Angles(1.0) } else { Axes::Lengths(1.0) };
        let defined = defined.unwrap_or_else(|| Crs::new(System::Unknown, usual));
        Ok(Some(Crs {
            system,
            axes: stated.unwrap_or(defined.axes),
            mercator: defined.mercator.or(self.mercator()),
            radius: defined.radius.or(self.double(SEMI_MAJOR_AXIS)),
            vertical_unit: self.vertical_unit()?.or(defined.vertical_unit),
        }))
    }

    fn custom_system(&self) -> System {
        let ids = [GEOGRAPHIC_SYSTEM, PROJECTION, PROJECTION_METHOD, LINEAR_UNIT];
        let codes = ids.map(|id| f64::from(self.code(id).unwrap_or(0)));
        System::Custom(self.doubles.iter().copied().chain(codes).collect())
    }

    fn mercator(&self) -> Option<Mercator> {
        let [factor, parallel, false_northing] =
            [SCALE_AT_ORIGIN, STANDARD_PARALLEL, FALSE_NORTHING].map(|id| self.double(id));
        (self.code(PROJECTION_METHOD) == Some(MERCATOR_METHOD))
            .then(|| Mercator::new(factor, parallel, false_northing))
    }
}
