//! The tags that place a TIFF on the Earth and give its values a meaning: GeoTIFF's, and GDAL's.

use super::geokeys::GeoKeys;
use super::tags::Tiff;
use crate::read::heights::metadata::{Metadata, Placement};
use crate::read::heights::{gdal_xml, text};
use anyhow::Result;
use glam::DVec2;
use tiff::tags::Tag;

const GDAL_METADATA: u16 = 42_112;

pub fn metadata(tiff: &mut Tiff, bands: usize, warnings: &mut Vec<String>) -> Result<Metadata> {
    let mut metadata = gdal_xml::tag(&tiff.text(Tag::from_u16_exhaustive(GDAL_METADATA))?)?;
    let nodata = text::number(tiff.text(Tag::GdalNodata)?.trim());
    (0..bands).for_each(|index| metadata.bands.entry(index).or_default().nodata = nodata);

    let keys = GeoKeys::read(tiff)?;
    let scale = tiff.doubles(Tag::ModelPixelScaleTag)?;
    let ties = tiff.doubles(Tag::ModelTiepointTag)?;
    let matrix = tiff.doubles(Tag::ModelTransformationTag)?;
    let placement = placement(&scale, &ties, &matrix)?;
    metadata.placement =
        if keys.is_point() { placement } else { placement.map(Placement::centred) };
    metadata.has_control_points = placement.is_none() && !ties.is_empty();
    if scale.get(1).is_some_and(|&dy| dy < 0.0) {
        warnings.push(
            "has a negative pixel height, and is read with north at the top, as GDAL reads it; set `flip_y` if it comes out mirrored".into(),
        );
    }

    metadata.vertical_unit = keys.vertical_unit()?;
    metadata.crs = keys.crs(warnings)?;
    // With a vertical system, the third axis of the placement scales the heights.
    if let (Some(_), 1, &[_, _, dz, ..], &[_, _, stored, _, _, z, ..]) =
        (metadata.vertical_unit, bands, &scale[..], &ties[..])
        && let Some(band) = metadata.bands.get_mut(&0)
        && dz != 0.0
        && band.scale.or(band.offset).is_none()
    {
        band.scale = Some(dz);
        band.offset = Some(z - stored * dz);
    }
    Ok(metadata)
}

fn placement(scale: &[f64], ties: &[f64], matrix: &[f64]) -> Result<Option<Placement>> {
    Ok(Some(match (scale, ties, matrix) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) if dx != 0.0 && dy != 0.0 => {
            let step = DVec2::new(dx, -dy.abs());
            Placement { first_pixel: DVec2::new(x, y) - DVec2::new(column, row) * step, step }
        }
        (_, _, &[dx, x_by_row, _, x, y_by_column, dy, _, y, ..]) => Placement::affine(
            DVec2::new(x, y),
            DVec2::new(dx, y_by_column),
            DVec2::new(x_by_row, dy),
        )?,
        (&[dx, dy, ..], _, _) if dx != 0.0 && dy != 0.0 => {
            Placement { first_pixel: DVec2::ZERO, step: DVec2::new(dx, -dy.abs()) }
        }
        _ => return Ok(None),
    }))
}
