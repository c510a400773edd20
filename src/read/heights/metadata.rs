//! What a file, or one beside it, says about its pixels.

use super::crs::Crs;
use anyhow::{Result, ensure};
use glam::DVec2;
use std::collections::BTreeMap;

/// Where the pixels lie, in the units of a coordinate system.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The centre of the first pixel, east and north.
    pub first_pixel: DVec2,
    /// From one column, and one row, to the next.
    pub step: DVec2,
}

impl Placement {
    /// From the first pixel's centre, and the moves to the next column and the next row.
    pub fn affine(first_pixel: DVec2, by_column: DVec2, by_row: DVec2) -> Result<Self> {
        ensure!(
            by_row.x.abs() + by_column.y.abs() <= by_column.x.abs() * 1e-9,
            "is rotated from north; straighten it with `gdalwarp IN OUT.tif`"
        );
        Ok(Self { first_pixel, step: DVec2::new(by_column.x, by_row.y) })
    }

    /// For a placement that was given by the first pixel's outer corner.
    pub fn centred(self) -> Self {
        Self { first_pixel: self.first_pixel + self.step / 2.0, ..self }
    }
}

/// A stored value stands for `value * scale + offset` units.
#[derive(Clone, Debug, Default)]
pub struct Band {
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub placement: Option<Placement>,
    pub crs: Option<Crs>,
    /// Metres in one unit of height, where that is given apart from `crs`.
    pub vertical_unit: Option<f64>,
    /// Counted from 0.
    pub bands: BTreeMap<usize, Band>,
    /// It is tied to the ground at scattered points, which give no placement.
    pub has_control_points: bool,
}

impl Metadata {
    /// Takes from `other` whatever this does not say.
    pub fn or(mut self, other: Self) -> Self {
        for (index, theirs) in other.bands {
            let band = self.bands.entry(index).or_default();
            band.nodata = band.nodata.or(theirs.nodata);
            band.scale = band.scale.or(theirs.scale);
            band.offset = band.offset.or(theirs.offset);
            band.unit = band.unit.take().or(theirs.unit);
        }
        Self {
            placement: self.placement.or(other.placement),
            crs: self.crs.or(other.crs),
            vertical_unit: self.vertical_unit.or(other.vertical_unit),
            bands: self.bands,
            has_control_points: self.has_control_points || other.has_control_points,
        }
    }
}
